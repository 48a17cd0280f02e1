import statistics

from tests.bank.reference import mentions, numbers_in


def mean_and_median_from_a_histogram(item, sample):
    values = sample.data[sample.outcome].tolist()
    mean, median = statistics.fmean(values), statistics.median(values)
    assert sum(numbers_in(item.scene[1].alt)) == len(values)
    assert mentions(item.right.why, mean) and mentions(item.right.why, median)
    gap = (mean - median) / statistics.stdev(values)
    assert not 0.05 < abs(gap) < 0.15
    return "close to" if abs(gap) < 0.1 else "above" if gap > 0 else "below"


def rows_that_meet_conditions(item, sample, code):
    """Run the very code that the student reads, on the table that the student sees."""
    assert f"`{code}`" in item.question
    assert len(item.scene[2]) == len(sample.data)
    return eval(code, {"data": item.scene[2]})


def what_one_row_stands_for(item, data, column):
    owners = len(set(data[column]))
    assert numbers_in(item.scene[2]) == [*data.shape, owners]
    assert item.scene[1][column].duplicated().any()
    return "report is right" if numbers_in(item.question) == [owners] else "report is wrong"
