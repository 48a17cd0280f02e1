import pytest

from course_tools.bank.chance import Draw
from course_tools.bank.item import Unsuitable
from course_tools.bank.sample import Sample
from course_tools.bank.studies import Study
from course_utils.data.catalogue import load


def test_an_introduction_says_no_word_twice():
    study = Study("saratoga", "houses", "house", "price", ("rooms",), ("fuel",))
    text = Draw(0, 0).sample(1, 1, levels=3, rows=(200, 200), studies=[study]).introduction()
    assert "with `price` (dollars), `rooms` = number of rooms and `fuel` = heating fuel (`" in text


@pytest.mark.parametrize("column", ["grad_rate", "phd"])
def test_no_sample_has_a_percentage_above_100(column):
    study, data = Study("colleges", "colleges", "college", column), load("colleges")[[column]]
    with pytest.raises(Unsuitable, match="above 100"):
        Sample(study, data, (), ())
    assert len(Sample(study, data[data[column] <= 100], (), ()).data) == len(data) - 1
