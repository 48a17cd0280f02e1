import re

import pytest

from tests.bank.reference import as_printed, least_squares, mentions
from tests.bank.solvers.lesson_07 import fitted


def slopes(sample):
    """Overall, partial, the second predictor's partial slope, and its slope on the first."""
    x, z = sample.numbers
    link = least_squares(sample.data[z], sample.data[x]).b[1]
    return fitted(sample, x).b[1], *fitted(sample, x, z).b[1:], link


def confounder_or_mediator_in_a_diagram(item, sample, x, z):
    arrows = set(re.findall(r"from (\w+) to (\w+)", item.scene[-1].alt))
    assert f"the effect of `{x}`" in item.question
    (third,) = arrows - {(x, sample.outcome), (z, sample.outcome)}
    role, terms = {(x, z): ("mediator", [x]), (z, x): ("confounder", [x, z])}[third]
    return lambda option: role in option and mentions(option, fitted(sample, *terms).b[1])


def add_up_the_borrowed_part(item, sample):
    overall, *parts = slopes(sample)
    assert list(item.scene[2].slope) == pytest.approx(parts)
    assert item.right.value == pytest.approx(overall, rel=0.1)
    partial, per_z, link = map(as_printed, parts)
    return partial + per_z * link


def is_it_simpsons_paradox(item, xs, ys):
    (rises_within,) = {least_squares(y, x).b[1] > 0 for x, y in zip(xs, ys, strict=True)}
    overall = least_squares(ys.ravel(), xs.ravel())
    assert overall.r_squared > 0.3
    rises = overall.b[1] > 0
    verdict = "is not" if rises == rises_within else "is"
    return f"{'positive' if rises else 'negative'}, and this {verdict} the paradox"


def better_guess_after_a_reversal(item, sample):
    overall, partial, *_ = slopes(sample)
    assert overall * partial < 0
    model, slope = (2, partial) if "have the same" in item.question else (1, overall)
    more, less = re.findall(r"\b[AB]\b", item.question)
    return f"{more if slope > 0 else less}, according to model {model}"


def direction_of_omitted_variable_bias(item, sample):
    overall, partial, per_z, link = slopes(sample)
    assert mentions(item.scene[1], overall)
    assert f"tend to have a {'higher' if link > 0 else 'lower'}" in item.scene[1]
    assert f"goes with a {'higher' if per_z > 0 else 'lower'}" in item.scene[1]
    side, part = ("Above", "negative") if partial > overall else ("Below", "positive")
    return lambda option: option.startswith(side) and part in option


def explain_why_two_slopes_differ(item, sample):
    overall, partial, per_z, link = slopes(sample)
    assert mentions(item.right.value, overall)
    assert mentions(item.right.value, partial)
    assert f"tends to {'rise' if link > 0 else 'fall'}" in item.right.value
    assert f"{'positive' if per_z > 0 else 'negative'} partial slope" in item.right.value
    assert ("would close" in item.rubric[-1]) == ("not correlated" in item.question)
    return "pushed up" if overall > partial else "pushed down"
