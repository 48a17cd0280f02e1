"""Plain statsmodels, the course's tables and R's spellings all earn the points.

Each answer meets its hidden test alone, with none of the notebook's other names.
"""

import re

import nbformat
import pytest

import course_utils as cu
from course_utils import paths
from tests.grading.classes import find

IMPORTS = """
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression, RidgeCV
from sklearn.model_selection import GridSearchCV
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.outliers_influence import variance_inflation_factor

def row(table, term):
    return table.set_index("term").loc[term]
"""
FLIPPER = 'smf.ols("body_mass_g ~ flipper_length_mm", penguins).fit()'
RHYS = 'smf.ols("compressive_strength ~ " + " + ".join(mixes.columns[1:8]), mixes).fit()'
PLANT = 'smf.ols("compressive_strength ~ cement + fly_ash + water + blast_furnace_slag", mixes)'
ONE_KNOB = 'smf.ols("life_expectancy_2022 ~ np.log(gdp_per_capita)", countries).fit()'
TWO_KNOBS = ONE_KNOB.replace(')", ', ') + continent", ')
LIVED = 'passengers.assign(lived=(passengers.survived == "yes").astype(int))'
LOGIT = f'smf.logit("lived ~ sex + age + passengerClass", {LIVED}).fit(disp=False)'
GLM = f'smf.glm("lived ~ sex + age + passengerClass", {LIVED}, family=sm.families.Binomial()).fit()'
FOLDS = "cv=KFold(5, shuffle=True, random_state=1)"
TEST_RMSE = "((test.grad_rate - fit.predict(test[facts])) ** 2).mean() ** 0.5"
# The cell that gives a question its data, where that is not the setup.
GIVEN = {
    "hw8-shuffle": "hw8-experiment",
    "hw8-resample": "hw8-experiment",
    "hw8-impute": "hw8-gaps",
    "hw8-weights": "hw8-strata",
    "hw9-everything": "hw9-colleges",
    "hw9-ridge": "hw9-colleges",
}
ROUTES = [
    ("hw1-line", 'cu.lm("weight_oz ~ num_pages", books)'),
    ("hw1-line", 'cu.lm("weight_oz ~ scale(num_pages)", books)'),
    ("hw1-extreme", '2 * cu.get_correlation(books, "weight_oz ~ num_pages")'),
    (
        "hw2-interval",
        f'10 * row(cu.get_regression_table({FLIPPER}, conf_level=0.99), "flipper_length_mm")'
        '[["lower_ci", "upper_ci"]]',
    ),
    (
        "hw2-one-bird",
        f'cu.get_regression_points({FLIPPER}, newdata=pd.DataFrame({{"flipper_length_mm": [210]}}),'
        'interval="prediction")[["lower", "upper"]]',
    ),
    (
        "hw2-years",
        'cu.get_regression_summaries(cu.lm("body_mass_g ~ factor(year)", penguins))["p_value"]',
    ),
    ("hw2-worst", """cu.lm("body_mass_g ~ relevel(island, 'Dream')", penguins).pvalues.iloc[2]"""),
    ("hw3-fair-model", 'cu.lm("total_pr ~ wheels + factor(cond)", auctions)'),
    ("hw3-fair-model", """cu.lm("total_pr ~ relevel(cond, 'used') + wheels", auctions)"""),
    ("hw3-fair-model", 'smf.ols("total_pr ~ 0 + C(cond) + wheels", auctions).fit()'),
    (
        "hw3-gap-interval",
        'row(cu.get_regression_table(smf.ols("total_pr ~ I(wheels - 2) * cond", auctions).fit()),'
        '"cond: used")[["lower_ci", "upper_ci"]]',
    ),
    (
        "hw3-elasticity",
        '100 * (10 ** cu.lm("log(total_pr) ~ log(start_pr) + cond + wheels", auctions)'
        '.params["log(start_pr)"] - 1)',
    ),
    ("hw5-inflation", f'row(cu.vif_table({RHYS}), "water")["vif"] ** 0.5'),
    ("hw5-inflation", f"variance_inflation_factor({RHYS}.model.exog, 4) ** 0.5"),
    ("hw5-slag-unique", f'row(cu.anova_table({PLANT}.fit()), "blast_furnace_slag")["eta_sq"]'),
    ("hw5-slag-unique", f"(sums := anova_lm({PLANT}.fit()).sum_sq).iloc[3] / sums.sum()"),
    (
        "hw6-monaco",
        'cu.lm("life_expectancy_2022 ~ poly(gdp_per_capita, 5)", countries.drop("Monaco"))'
        '.predict(countries.loc[["Monaco"]])',
    ),
    ("hw6-worth-the-brass", f"anova_lm({ONE_KNOB}, {TWO_KNOBS}).F[1]"),
    ("hw6-worth-the-brass", f"{TWO_KNOBS}.f_test(np.eye(7)[1:6]).fvalue"),
    ("hw6-worth-the-brass", f'row(cu.anova_table({TWO_KNOBS}), "continent")["statistic"]'),
    (
        "hw6-myanmar",
        f'cu.get_regression_points({TWO_KNOBS}, newdata=members.loc[["Myanmar"]],'
        'interval="prediction")[["lower", "upper"]]',
    ),
    ("hw7-change", 'cu.lm("rprice ~ y81 * nearinc", sales, se="HC3").conf_int().iloc[3]'),
    (
        "hw7-change",
        'smf.ols("rprice ~ y81 * nearinc", sales).fit(cov_type="HC3").conf_int().iloc[3]',
    ),
    (
        "hw8-slopes",
        "100 * np.expm1(np.diff(pay.predict(men.iloc[[0] * 4].assign(age=[25, 26, 60, 61]))))[::2]",
    ),
    (
        "hw8-mean",
        'np.exp(pay.predict(men.head(1).assign(education="College Grad", age=30)) + pay.scale / 2)',
    ),
    ("hw8-shuffle", "stats.fisher_exact(pd.crosstab(reminded, bought)).pvalue"),
    (
        "hw8-resample",
        "stats.bootstrap([bought[reminded == 1], bought[reminded == 0]],"
        "lambda a, b, axis: a.mean(axis) / b.mean(axis),"
        'method="percentile", random_state=1).confidence_interval',
    ),
    (
        "hw8-weights",
        'smf.wls("wage ~ jobclass", survey, weights=survey.education.map('
        "men.education.value_counts(normalize=True)).astype(float)).fit().params.iloc[1]",
    ),
    ("hw9-model", GLM),
    ("hw9-model", LOGIT.replace("~ sex", "~ C(sex, Treatment('male'))")),
    ("hw9-decade", f'row(cu.get_regression_table({GLM}, exponentiate=True), "age").iloc[0] ** 10'),
    ("hw9-points", f"100 * {LOGIT}.get_margeff(dummy=True).margeff[0]"),
    ("hw9-points", f"100 * {GLM}.get_margeff(dummy=True).margeff[0]"),
    (
        "hw9-classes",
        f"[{GLM}.deviance - {GLM.replace('sex + age +', 'age + sex *')}.deviance, 2]",
    ),
    (
        "hw9-everything",
        "[((train.grad_rate - (fit := LinearRegression().fit(train[facts], train.grad_rate))"
        f".predict(train[facts])) ** 2).mean() ** 0.5, {TEST_RMSE}]",
    ),
    (
        "hw9-ridge",
        f"[(fit := make_pipeline(StandardScaler(), RidgeCV(np.logspace(-2, 4, 7), {FOLDS}))"
        f".fit(train[facts], train.grad_rate))[-1].alpha_, {TEST_RMSE}]",
    ),
    (
        "hw9-ridge",
        "[(fit := GridSearchCV(make_pipeline(StandardScaler(), Ridge()),"
        f'dict(ridge__alpha=np.logspace(-2, 4, 7)), scoring="neg_mean_squared_error", {FOLDS})'
        f'.fit(train[facts], train.grad_rate)).best_params_["ridge__alpha"], {TEST_RMSE}]',
    ),
    ("project-fit", 'cu.lm("math10 ~ log(expend) + I(lnchprg^2)", cu.load("meap93"), se="HC3")'),
]


def source_of(cell):
    assignment = cell.split("-")[0]
    notebook = nbformat.read(paths.HOMEWORK / assignment / f"{assignment}.ipynb", as_version=4)
    return find(notebook, cell).source


def take_test(question, expression=None, working=""):
    """Test the expression's value, or else the answer that `working` sets."""
    names = {}
    exec(IMPORTS + source_of(f"{question.split('-')[0]}-setup").replace("cu.setup()", ""), names)
    if question in GIVEN:
        exec(source_of(GIVEN[question]), names)
    exec(working, names)
    test = source_of(f"{question}-test")
    name = test.removeprefix("cu.check(").split(",")[0]
    exec(test, {"cu": cu, name: eval(expression or name, names)})


@pytest.mark.parametrize(("question", "expression"), ROUTES, ids=[name for name, _ in ROUTES])
def test_another_right_route_earns_the_points(question, expression):
    take_test(question, expression)


@pytest.mark.parametrize("seed", [0, 42, 2027])
@pytest.mark.parametrize("question", ["hw8-shuffle", "hw8-resample", "hw8-power", "hw8-impute"])
def test_a_simulation_earns_the_points_with_another_seed(question, seed):
    working, seeds = re.subn(r"default_rng\(\d+\)", f"default_rng({seed})", source_of(question))
    assert seeds == 1
    take_test(question, working=working)


def test_a_project_needs_a_control_variable():
    with pytest.raises(AssertionError):
        take_test("project-fit", 'smf.ols("math10 ~ expend", cu.load("meap93")).fit()')
