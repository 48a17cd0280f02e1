"""The appendix checks its algebra against a fit that agrees with R's, which algebra.R recorded."""

import json
from pathlib import Path

import pytest
import statsmodels.formula.api as smf
from pytest import approx

import course_utils as cu

R = json.loads(Path(__file__).with_name("algebra.json").read_bytes())


def fit(cov_type="nonrobust"):
    return smf.ols("wage ~ educ + exper + tenure", cu.load("wage1")).fit(cov_type=cov_type)


def test_estimates_hat_values_and_joint_test():
    model = fit()
    assert model.params.tolist() == approx(R["estimates"])
    assert model.get_influence().hat_matrix_diag.max() == approx(R["largest_hat_value"])
    assert model.f_test("exper = 0, tenure = 0").fvalue == approx(R["joint_f"])


@pytest.mark.parametrize("cov_type", ["nonrobust", "HC0", "HC3"])
def test_covariance_and_contrast(cov_type):
    model = fit(cov_type)
    assert model.cov_params().to_numpy().ravel() == approx(R[cov_type]["covariance"])
    staying = model.t_test("exper + tenure")
    assert [staying.effect.item(), staying.sd.item()] == approx(R[cov_type]["staying"])
