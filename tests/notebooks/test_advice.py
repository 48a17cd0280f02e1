"""Each common error gets its own advice, the advice works, and other errors get none."""

import numpy as np
import pytest
import statsmodels.formula
import statsmodels.formula.api as smf

import course_utils as cu
from course_utils.notebook.advice import advice_on
from course_utils.notebook.mistake import Mistake

pytestmark = pytest.mark.filterwarnings("ignore:The default of observed")

# The mistake, a part of its advice, and the code that follows the advice.
COMMON = [
    ('evals["age", "score"]', '[["age", "score"]]', 'evals[["age", "score"]]'),
    ("evals[score < 3]", 'evals["score"]', 'evals[evals["score"] < 3]'),
    ("cu.get_regresion_table", "cu.get_regression_table?", "cu.get_regression_table"),
    ("cu.zzz", "dir(cu)", "dir(cu)"),
    ('evals.groupby("rank").mean()', "]].mean()", 'evals.groupby("rank")[["age"]].mean()'),
    ('evals.groupby("age")[["text"]].mean()', "does not hold numbers", ""),
    ("evals.mean()", "does not hold numbers", ""),
    ("evals.corr()", "]].corr()", 'evals[["age", "score"]].corr()'),
    ("cu.lm(score ~ age, evals)", "in quotes", 'cu.lm("score ~ age", evals)'),
    ("smf.ols(np.log(score) ~ age, evals)", "in quotes", ""),
    ('model.params["intercept"]', 'mean "Intercept"?', 'model.params["Intercept"]'),
    ('model.params["male"]', '"Intercept", "gender[T.male]" and "age"', ""),
    ("p_meaning = B", 'quotes: "B"', 'p_meaning = "B"'),
    ('evals[["Age", "score"]]', 'no column "Age". Did you mean "age"?', ""),
    ('evals.groupby("Gender")', 'mean "gender"?', ""),
    ("evals.Score", '["score"]', 'evals["score"]'),
    ("evals[evals.age > 3 and evals.age < 50]", "&", "evals[(evals.age > 3) & (evals.age < 50)]"),
    ("sns.histplot(evals)", "import seaborn as sns", ""),
    ("modle.params", "Did you mean model?", ""),
    ("never_made", "run the cell that makes it", ""),
    ('smf.ols("score ~ age", evals).summary()', "Add .fit()", ""),
    ('smf.ols("score ~ age", evals).fit.params', "brackets", ""),
    ("model.predict(70)", "needs a table", 'model.predict(evals[["age", "gender"]])'),
    ('model.predict([70, "male"])', "needs a table", ""),
    ('smf.ols("score ~ age", data="evals")', "without quotes", ""),
    ('model.params("age")', "square ones", 'model.params["age"]'),
    ("model.params()", "Leave out the round brackets", "model.params"),
    ("model.resid^2", "x**2", "model.resid**2"),
    ("0.5^2", "x**2", "0.5**2"),
    ('evals.sort_values("Age")', 'mean "age"?', 'evals.sort_values("age")'),
    ('import seaborn; seaborn.scatterplot(evals, x="Age", y="score")', 'mean "age"?', ""),
    ('import seaborn; seaborn.histplot(x="age")', "add data=", ""),
    ("evals[“age”]", "straight quotes", 'evals["age"]'),
    (r'path = "C:\Users\ada.csv"', "write /", 'path = "C:/Users/ada.csv"'),
    ("python run.py update", "in a terminal", ""),
]
FORMULAS = [
    ("score ~ agee", 'no column "agee". Did you mean "age"?', "score ~ age"),
    ("score ~ my age", "Q('my age')", "score ~ Q('my age')"),
    ("score ~ factor(age)", "C(x)", "score ~ C(age)"),
    ("score ~ I(bty_avg^2)", "I(x**2)", "score ~ I(bty_avg**2)"),
    ("gender ~ age", "0s and 1s", "I((gender == 'male').astype(int)) ~ age"),
    ("score = age", "needs a ~", "score ~ age"),
    ("score ~ Q('my age') + rnak", 'Did you mean "rank"?', "score ~ Q('my age') + rank"),
]
ONLY_PATSY = [
    ("score ~ log(age)", "np.log(x)", "score ~ np.log(age)"),
    ("score ~ poly(age, 2)", "x + I(x**2)", "score ~ age + I(age**2)"),
    ("score ~ `my age`", "Q('my age')", "score ~ Q('my age')"),
    ("score ~ bty.avg", "Q('bty.avg')", "score ~ Q('bty.avg')"),
    ("score ~ class", "Q('class')", "score ~ Q('class')"),
]
OTHER_ERRORS = [
    "1 / 0",
    "{}['age']",
    "evals[0]",
    "evals.loc['age']",
    "evals[~evals.age.isna()",
    "smf.ols('score ~ age, evals)",
    "smf.ols('score ~ age +', evals)",
    "smf.ols('score ~ mine(age)', evals)",
    "evals.age.mean(axis=3)",
    "cu.load('evels')",
    "model.summry()",
    "model.predict([1, 2], transform=False)",
    "model.rsquared()",
]


@pytest.fixture
def names():
    evals = cu.load("evals").assign(text="a")
    evals = evals.assign(**dict.fromkeys(["my age", "bty.avg", "class"], evals["age"]))
    model = smf.ols("score ~ age + gender", evals).fit()
    return {"cu": cu, "np": np, "smf": smf, "evals": evals, "model": model}


@pytest.fixture
def engine(request, monkeypatch):
    monkeypatch.setattr(statsmodels.formula.options, "formula_engine", request.param)


def advice(code, names):
    with pytest.raises(Exception) as caught:
        exec(code, names)
    return advice_on(Mistake(caught.value, code, names))


@pytest.mark.parametrize(("wrong", "expected", "right"), COMMON)
def test_a_common_error(names, wrong, expected, right):
    assert expected in advice(wrong, names)
    exec(right, names)


@pytest.mark.parametrize(
    ("engine", "wrong", "expected", "right"),
    [("patsy", *case) for case in FORMULAS + ONLY_PATSY]
    + [("formulaic", *case) for case in FORMULAS],
    indirect=["engine"],
)
def test_a_formula(names, engine, wrong, expected, right):
    assert expected in advice(f"smf.ols({wrong!r}, evals)", names)
    exec(f"smf.ols({right!r}, evals).fit()", names)


@pytest.mark.parametrize("engine", ["patsy", "formulaic"], indirect=True)
def test_a_prediction_that_lacks_a_column(engine, names):
    assert 'uses "gender"' in advice("model.predict(evals[['age']])", names)


@pytest.mark.parametrize("code", OTHER_ERRORS)
def test_no_advice_where_there_is_none_to_give(names, code):
    assert advice(code, names) is None


@pytest.mark.parametrize(
    ("wrong", "expected"),
    [
        ('smf.logit("score ~ age", evals)', "0s and 1s"),
        ('smf.ols("score ~ bs(age)", evals)', "bs(x, df=4)"),
        ('smf.wls("score ~ age", evals, weights="age")', 'weights=data["age"]'),
        ('smf.poisson("age ~ rank", evals, exposure="ID")', 'exposure=data["ID"]'),
        ('model.model.fit(cov_type="robust")', '"HC3"'),
        ('model.model.fit(cov_type="cluster")', "each row's group"),
        ('model.model.fit(cov_type="cluster", cov_kwds={"groups": "ID"})', "each row's group"),
        (
            'smf.ols("score ~ age", evals.assign(age=evals.age.shift()))'
            '.fit(cov_type="cluster", cov_kwds={"groups": evals.prof_ID})',
            "uses 462 rows, but there are groups for 463",
        ),
        (
            'smf.poisson("age ~ score", evals[1:])'
            '.fit(cov_type="cluster", cov_kwds={"groups": evals.prof_ID})',
            "uses 462 rows",
        ),
    ],
)
def test_a_models_options(names, wrong, expected):
    assert expected in advice(wrong, names)
