import numpy as np
import patsy

from tests.bank.reference import as_printed, least_squares, mentions


def columns(sample):
    return sample.data[sample.numbers[0]], sample.data[sample.outcome]


def read_a_slope_with_logs(item, sample):
    x, y = columns(sample)
    left, right = (side.count("np.log") for side in item.scene[1].split("`")[1].split("~"))
    slope = least_squares(np.log(y) if left else y, np.log(x) if right else x).b[1]
    assert mentions(item.right.value, slope)
    start, verb = "Multiplying" if right else "Adding", "multiplies" if left else "changes"
    return lambda option: option.startswith(start) and f" {verb} the fitted" in option


def percentage_between_groups(item, sample, start, end):
    x, y = columns(sample)
    assert f"is `{end}` than where it is `{start}`?" in item.question
    step = least_squares(np.log(y), x, sample.data[sample.groups[0]] == end).b[2]
    return 100 * np.expm1(as_printed(step))


def shape_of_a_quadratic(item, sample):
    x, y = columns(sample)
    assert mentions(item.question, x.min())
    assert mentions(item.question, x.max())
    steps = np.diff(np.polyval(np.polyfit(x, y, 2), np.linspace(x.min(), x.max())))
    first, last = ("rises" if step > 0 else "falls" for step in steps[[0, -1]])
    return f"{first} all the way" if first == last else f"{first} at first, and then {last}"


def slope_of_a_quadratic(item, sample, at):
    assert mentions(item.question, at)
    curve = [as_printed(b) for b in np.polyfit(*columns(sample), 2)]
    return np.polyval(curve, at + 0.5) - np.polyval(curve, at - 0.5)


def typical_value_or_mean(item, sample, at):
    x, y = columns(sample)
    line = least_squares(np.log(y), x)
    log = line.b @ [1, at]
    smearing = (y / np.exp(line.b[0] + line.b[1] * x)).mean()
    assert mentions(item.scene[1], log)
    assert mentions(item.scene[1], smearing)
    assert as_printed(smearing) > 1
    ending = f"exp({log:.3f})"
    if "geometric" not in item.question:
        ending += f" × {smearing:.2f}"
    return lambda option: option.endswith(ending)


def check_a_turn_with_a_spline(item, x, y):
    curve = np.polyfit(x, y, 2)
    turn = np.roots(np.polyder(curve))[0]
    assert f"turning point is at {turn:.0f}." in item.scene[0]
    assert ("and then falls" in item.question) == (curve[0] < 0)
    spline = y - least_squares(y, np.asarray(patsy.bs(x, df=5))).residuals
    assert f"the spline at {spline[-1]:.0f}." in item.scene[1].alt
    change = spline[-1] - np.interp(turn, x, spline)
    claimed = np.polyval(curve, x[-1]) - np.polyval(curve, turn)
    return "is supported" if change / claimed > 0.5 else "is not supported"
