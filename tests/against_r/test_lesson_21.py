"""Lesson 21's models, marginal effects and tests agree with R, as lesson_21.R recorded it."""

import json
from pathlib import Path

import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats
from sklearn.metrics import roc_auc_score

import course_utils as cu

R = json.loads(Path(__file__).with_name("lesson_21.json").read_text())


def logit(formula, name):
    return smf.logit(formula, cu.load(name)).fit(disp=False)


def test_the_callbacks():
    calls = logit("received_callback ~ race + job_city + years_experience + honors", "resume")
    effects = calls.get_margeff(dummy=True).summary_frame()["dy/dx"]
    assert calls.params.tolist() == approx(R["calls"])
    assert effects["race[T.white]"] == approx(R["name_effect"])
    assert effects["years_experience"] == approx(R["experience_effect"])
    by_city = logit("received_callback ~ race * job_city", "resume")
    assert by_city.params.tolist() == approx(R["by_city"])


def test_the_women_who_worked():
    five = "inlf ~ kidslt6 + educ + age + exper + nwifeinc"
    work, bigger = logit(five, "mroz"), logit(five + " + kidsge6 + city", "mroz")
    assert work.params.tolist() == approx(R["work"])
    assert stats.chi2.sf(2 * (bigger.llf - work.llf), 2) == approx(R["test_p_value"])
    assert roc_auc_score(work.model.endog, work.predict()) == approx(R["auc"])


def test_the_counts():
    fit = smf.poisson("art ~ ment + kid5", cu.load("biochemists")).fit(disp=False, cov_type="HC0")
    assert fit.params.tolist() == approx(R["articles"])
    assert fit.bse.tolist() == approx(R["robust_errors"])
