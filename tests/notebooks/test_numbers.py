"""Finding the numbers in a text, and judging the lines that account for them."""

import json

import numpy as np
import pandas as pd
import pytest

from tests.notebooks import claims, evaluation, mentions
from tests.notebooks.making import code, text


@pytest.mark.parametrize(
    ("markdown", "numbers"),
    [
        ("It is 0.313, then 46.7.", "0.313 46.7"),
        ("−0.018, -2, (–3) and **-.50**", "-0.018 -2 -3 -0.50"),
        (r"\$1,200 or -\$5 or \$-6 or −\$7", "1200 -5 -6 -7"),
        (r"$\hat{y} = 67{,}000 + 1\,200 x_2 + 3x^{12}$", "67000 1200 3"),
        (r"$2\times3 \approx6$ and $\frac{4}{5}$ and $a*7*b$", "2 3 6 4 5 7"),
        (r"$2.3 \times 10^{-5}$ or 4e-7", "2.3e-5 4e-7"),
        (r"4% and $12.5\%$, with a 95% interval for 95 people", "4 12.5 95"),
        ("10-20, 30–40, 5%-6%, the mid-1990s, 2007–09", "10 20 30 40 5 6 1990 2007 09"),
        ("from -3 to -2, in 1, 2,3 and 4...5", "-3 -2 2 3 4 5"),
        ("p <0.001 and $q<0.05$ but $r > 0.2$", "0.001 0.05 0.2"),
        ("| n | b |\n|--:|---|\n| 12 | -3.5 |", "12 -3.5"),
        ("[lesson 2](02-least.ipynb), [the 3 cars](x/4.csv), https://a.org/5.6", "3"),
        ("# 2. The 7 lines\n\n### Exercise 3. Title\n\n2. item\n\n> 4. quoted 8", "7 8"),
        ("Lessons 5, 6 and 7, exercise 2, homework 3; in lesson 4, 30 flats", "30"),
        ("`x = 5` and HC3, CO<sub>2</sub>, R², hw2, a 3D plot\n\n```python\n9\n```", ""),
        ("0, 1 and -1, but 1.0", "1.0"),
        ('<div style="width: 50px">\n12 &minus;4\n</div>', "12 -4"),
        ("$$\ny = 3 +\n  4.5 x\n$$\n\n<!-- 77 -->", "3 4.5"),
        ("Python 3.11.2 and a 30-year-old", "3.11.2 30"),
    ],
)
def test_finds_the_numbers_that_a_reader_sees(markdown, numbers):
    found = [each.number for each in mentions.in_markdown(markdown) if each.needs_line]
    assert found == numbers.split()


def problems(cell, **names):
    account = claims.account_for(cell)
    expressions = [claim.expression for claim in account.claims]
    results = json.loads(evaluation.evaluate(names, expressions, []))["results"]
    judged = map(claims.Claim.problem, account.claims, results)
    return account.problems + [problem for problem in judged if problem]


def quoting(prose, *lines):
    return text("\n".join([prose, "", "<!-- numbers", *lines, "-->"]))


@pytest.mark.parametrize(
    "cell",
    [
        quoting("It is −0.018.", "−0.018 = slope"),
        quoting("It falls by 0.018.", "0.018 = -slope"),
        quoting("$y = 5 - 0.018x$", "-0.018 = slope", "given: 5"),
        quoting("$y = 5 - 0.018x$", "0.018 = -slope", "given: 5"),
        quoting(
            r"About \$67,000 in 1885 or 1,000.", "67,000 = round(price, -3)", "given: 1885, 1,000"
        ),
        quoting("p < 0.001", "<0.001 = p"),
        quoting("p < 0.001", "p < 0.001"),
        quoting(r"$p = 2.3 \times 10^{-5}$", "2.3e-5 = p"),
        quoting("The table shows `-0.018`.", "-0.018 = slope"),
        quoting("Three groups.", "3 = len('abc')"),
        quoting("0.12 or 0.13", "0.12 = 1 / 8", "0.13 = 1 / 8"),
        quoting("It is 2.", "2 = pd.Series([2.0])"),
        code("cu.ask(f'Is it {slope:.3f} at 30?', answer=table['x 2'])", numbers="given: 30"),
        code("plot(5)", alt="Down 0.018 in 1885.", numbers="0.018 = -slope; given: 1885"),
    ],
)
def test_accepts_a_true_account(cell):
    assert problems(cell, slope=-0.01752, price=66_812, p=2.31e-5) == []


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (quoting("It is -0.017.", "-0.017 = slope"), "-0.01752, which rounds to -0.018"),
        (quoting("It is -0.0180.", "-0.0180 = slope"), "rounds to -0.0175"),
        (quoting("It is 0.018.", "0.018 = slope"), "rounds to -0.018"),
        (quoting("It is 0.018.", "-0.018 = slope"), "write the sign as the text does"),
        (quoting("About 67,000.", "67,000 = 66_000 + 812"), "rounds to 66,812"),
        (text("It is 0.5."), "0.5 has no line"),
        (quoting("It is 0.5.", "slope < 0.5"), "0.5 has no line"),
        (quoting("Nothing.", "given: 12"), "12 has a line, but the text does not hold it"),
        (quoting("It is 0.5.", "0.5 = 0.5"), "checks nothing"),
        (quoting("It is 0.5.", "0.5 = slop"), "NameError"),
        (quoting("It is 0.5.", "0.5 = np.nan"), "should give one number"),
        (quoting("It is 0.5.", "0.5 = np.ones(2)"), "should give one number"),
        (quoting("p < 0.001", "<0.001 = -slope"), "the value is 0.01752"),
        (quoting("It rises.", "slope > 0"), "is false. It compares -0.01752 with 0.0"),
        (quoting("It rises.", "slope"), "should be True or False"),
        (quoting("It rises.", "about 3 = x"), "should be `NUMBER = expression`"),
        (code("cu.ask('Is it 0.4?', answer='No')"), "0.4 has no line"),
        (code("plot()", alt="It rises by 3."), "3 has no line"),
    ],
)
def test_explains_a_false_account(cell, message):
    assert message in "\n".join(problems(cell, slope=-0.01752))


def test_lists_every_problem_in_a_cell():
    cell = quoting("2, 3 and 4", "2 = one", "3 = one", "5 = 5 * one")
    assert len(problems(cell, one=1)) == 4


def test_evaluating_leaves_the_lesson_as_it_was():
    lesson = {"rng": np.random.default_rng(1), "data": pd.DataFrame({"x": [1]}), "sizes": [1, 2]}
    expressions = ["rng.normal()", "data.pop('x')", "sizes.pop()", "(new := 1)"]
    answer = json.loads(evaluation.evaluate(lesson, expressions, ["other = 2"]))
    assert [result["value"] for result in answer["results"][1:]] == [1, 2, 1]
    assert lesson.pop("rng").normal() == np.random.default_rng(1).normal()
    assert list(lesson.pop("data")) == ["x"]
    assert lesson == {"sizes": [1, 2]}
