"""Every template on 200 seeds. It takes minutes, so it is run by name."""

import pytest

from course_tools.bank.template import bank
from tests.bank import rules


@pytest.mark.parametrize("template", bank(), ids=lambda each: f"{each.lesson:02}-{each.name}")
def test_template(template):
    items = [template.draw(seed) for seed in range(200)]
    for seed, item in enumerate(items):
        try:
            rules.check_one(template, item)
        except AssertionError as failure:
            failure.add_note(f"Seed {seed}: {rules.words(item)}")
            raise
    rules.check_many(items)
