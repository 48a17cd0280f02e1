import re

import numpy as np

from tests.bank.reference import as_printed, least_squares, numbers_in


def ridge_error(x, y, held_out, alpha):
    """Ridge regression is least squares with one made-up row for each slope."""
    z = (x - x[~held_out].mean(axis=0)) / x[~held_out].std(axis=0)
    y = y - y[~held_out].mean()
    rows = np.vstack([z[~held_out], np.sqrt(alpha) * np.eye(x.shape[1])])
    slopes = np.linalg.lstsq(rows, np.r_[y[~held_out], np.zeros(x.shape[1])])[0]
    return np.sqrt(np.mean((y - z @ slopes)[held_out] ** 2))


def which_way_to_move_the_penalty(item, sample, now):
    rows = sample.data.drop_duplicates()
    x, y = rows[list(sample.numbers)].to_numpy(), rows[sample.outcome].to_numpy()
    folds = [np.arange(len(y)) % 5 == k for k in range(5)]
    errors = [np.mean([ridge_error(x, y, f, a) for f in folds]) for a in np.logspace(-7, 2, 10)]
    number, *shown = numbers_in(item.scene[1].alt)
    assert number == now + 1
    assert np.allclose(shown[:10], errors, rtol=0.006)
    if np.argmin(errors) > now:
        return "Raise it, to reduce the variance"
    return "Lower it, to reduce the bias"


def find_the_leak(item):
    account = " ".join(item.scene)
    added = re.search(r"is added: ([^.]*)", account)[1]
    leaks = {
        "near copies": "The rows are divided" in account,
        "had a part": "in both sets" in account,
        "would not be known": re.search("billed|refund|during", added),
    }
    (found,) = [words for words, leaked in leaks.items() if leaked] or ["no sign of a leak"]
    return found


def compare_by_aic_or_bic(item, sample):
    table, scores = item.scene[-1], []
    for _, formula, n, shown in table.to_numpy():
        left, right = formula.split(" ~ ")
        rows = sample.data.tail(n)
        y = rows[sample.outcome] if left == sample.outcome else np.log(rows[sample.outcome])
        line = least_squares(y, rows[right.split(" + ")])
        charge = 2 if "AIC" in table else np.log(n)
        scores.append(n * np.log(2 * np.pi * np.e * line.residuals.var()) + charge * len(line.b))
        assert abs(scores[-1] - shown) < 0.051
    if table["rows"].nunique() > 1 or "np.log" in "".join(table["formula"]):
        return "can't be used"
    if abs(scores[0] - scores[1]) < 2:
        return "equally good"
    return f"prefers model {'AB'[np.argmin(scores)]}"


def size_of_a_penalty(item, sample, alpha):
    assert f"alpha = {alpha}," in item.question
    x = sample.data[list(sample.numbers)]
    line = least_squares(sample.data[sample.outcome], (x - x.mean()) / x.std(ddof=0))
    b = np.array([as_printed(each) for each in line.b])
    assert np.allclose(item.scene[-1]["coefficient"], b)
    return alpha * (np.linalg.norm(b[1:], 1) if "lasso" in item.question else b[1:] @ b[1:])


def p_values_after_a_search(item, sample):
    half, table = len(sample.data) // 2, item.scene[-1]
    searched, chosen = sample.data[:half], []
    for _ in range(3):
        fits = {
            name: least_squares(searched.Salary, searched[[*chosen, name]]).r_squared
            for name in sample.numbers
            if name not in chosen
        }
        chosen.append(max(fits, key=fits.get))
    assert list(table["term"])[1:] == chosen
    fresh = "the other" in item.scene[0]
    rows = sample.data[half:] if fresh else searched
    assert np.allclose(table["p_value"], least_squares(rows.Salary, rows[chosen]).p)
    return "has not made" if fresh else "tend to be too small"
