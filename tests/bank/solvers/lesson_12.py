import re

import numpy as np
import pytest
from scipy import stats

from tests.bank.reference import as_printed, least_squares, mentions, numbers_in
from tests.bank.solvers.lesson_01 import assert_verdict
from tests.bank.solvers.lesson_11 import dummies


def design(sample, formula):
    """The columns of a formula's right side, where `*` crosses everything that it joins."""
    blocks = []
    for term in formula.partition(" ~ ")[2].split(" + "):
        products = [np.ones(len(sample.data))]
        for name in term.split(" * "):
            columns = dummies(sample, name).T if name in sample.groups else [sample.data[name]]
            products += [old * np.asarray(new, float) for old in products for new in columns]
        blocks += products[1:]
    return np.column_stack(blocks)


def fit(sample, formula):
    return least_squares(sample.data[sample.outcome], design(sample, formula))


def formulas_in(text):
    return re.findall(r"`([^`]+ ~ [^`]+)`", text)


def ssr(line):
    return line.residuals @ line.residuals


def held_out_error(sample, formula):
    y, columns = sample.data[sample.outcome].to_numpy(float), design(sample, formula)
    squares = 0
    for turn in range(5):
        out = slice(turn, None, 5)
        b = least_squares(np.delete(y, out), np.delete(columns, out, axis=0)).b
        squares += sum((y[out] - b[0] - columns[out] @ b[1:]) ** 2)
    return (squares / len(y)) ** 0.5


def adjusted(sample, line):
    return 1 - ssr(line) / line.df / sample.data[sample.outcome].var()


def choose_by_cross_validation(item, sample):
    errors = [held_out_error(sample, each) for each in formulas_in(item.scene[1])]
    assert all(mentions(item.scene[2].alt, each) for each in errors)
    return f"Model {np.argmin(errors) + 1}"


def nested_f_from_residuals(item, sample):
    simple, full = (fit(sample, each) for each in item.scene[2].model)
    assert list(item.scene[2].SSR) == pytest.approx([ssr(simple), ssr(full)])
    ratio = as_printed(ssr(simple)) / as_printed(ssr(full))
    return (ratio - 1) * full.df / (simple.df - full.df)


def what_a_new_term_can_do_to_a_score(item, sample):
    """Try two new columns: one that explains nothing, and one that explains nearly everything."""
    text, y = item.scene[1], sample.data[sample.outcome].to_numpy(float)
    (formula,) = formulas_in(text)
    x, line = design(sample, formula), fit(sample, formula)
    if "cross-validated" in text:
        assert mentions(text, held_out_error(sample, formula))
        return "or it may fall"
    scores = {
        "adjusted R²": lambda line: adjusted(sample, line),
        "R²": lambda line: line.r_squared,
        "RMSE": lambda line: np.sqrt(np.mean(line.residuals**2)),
        "sum of squared": ssr,
    }
    score = next(score for name, score in scores.items() if name in text)
    assert mentions(text, score(line))
    noise = np.random.default_rng(0).normal(size=len(y))
    useless = least_squares(noise, x, y).residuals
    ratios = [score(least_squares(y, x, new)) / score(line) for new in (useless, y + useless)]
    rises, falls = max(ratios) > 1 + 1e-6, min(ratios) < 1 - 1e-6
    words = {(True, True): "or it may", (True, False): "cannot fall", (False, True): "cannot rise"}
    return words[rises, falls]


def adjusted_r_squared_by_hand(item, sample):
    line = fit(sample, *formulas_in(item.scene[1]))
    assert numbers_in(item.scene[1]) == [as_printed(line.r_squared)]
    return adjusted(sample, line)


def do_two_models_suit_a_nested_test(item, sample):
    blank = re.search(r"`(\w+)` is missing", item.scene[1])[1]
    (y1, *simple), (y2, *full) = (re.split(" [~+*] ", f) for f in formulas_in(item.scene[1]))
    faults = {
        "lacks": not set(simple) <= set(full),
        "different scales": y1 != y2,
        "sets of rows": (blank in simple) != (blank in full),
    }
    (found,) = [words for words, is_there in faults.items() if is_there] or ["Yes"]
    return found


def reply_to_a_higher_r_squared(item, sample):
    table = item.scene[1]
    simple, full = (fit(sample, each) for each in table.model)
    assert list(table["R²"]) == pytest.approx([simple.r_squared, full.r_squared])
    rises = adjusted(sample, full) > adjusted(sample, simple)
    assert f"Adjusted R² {'rises' if rises else 'falls'}" in item.right.value
    assert_verdict(item, "even if the true slopes were equal" in item.question)
    f_value = (full.b[3] / full.se[3]) ** 2
    assert mentions(item.scene[2], f_value)
    return "keep the interaction" if stats.f.sf(f_value, 1, full.df) < 0.05 else "parallel model"
