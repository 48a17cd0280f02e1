"""Recompute, through `course_utils`, each number that the five source lessons print.

A key is `statistic|argument|argument`, with R's names for terms, or else a phrase.
A key that is not known here raises.
"""

from functools import cached_property
from math import sqrt

import pandas as pd

import course_utils as cu

DATA_SETS = {
    "airbnb": "scott_airbnb",
    "apartments": "scott_apartments",
    "epa_cars": "scott_epa_cars",
    "house": "scott_house",
    "sclass2011": "scott_sclass",
    "utsat": "scott_utsat",
    "gapminder_2007": "gapminder",
    "SaratogaHouses": "saratoga",
}
TABLE = {
    "coef": "estimate",
    "se": "std_error",
    "t": "statistic",
    "p": "p_value",
    "ci_low": "lower_ci",
    "ci_high": "upper_ci",
}
SUMMARIES = {"f": "statistic", "f_p": "p_value", "df_model": "df", "n": "nobs"} | {
    name: name for name in ["r_squared", "adj_r_squared", "mse", "rmse", "sigma"]
}
SKIM = ["mean", "sd", "min", "q1", "median", "q3", "max"]
FIREPLACES = "price ~ livingArea + lotSize + fireplaces"


def prepared(entry):
    """The entry's data, after the steps in its `derive` field."""
    data = cu.load(DATA_SETS.get(entry["dataset"], entry["dataset"]))
    match entry["dataset"]:
        case "utsat":
            return data.assign(**{"SAT.Q100": data["SAT.Q"] / 100})
        case "apartments":
            return data.assign(feet_from_tower=data.distance_from_tower * 5280)
        case "epa_cars" if entry["formula"]:
            return data.query("Powertrain == 'Gasoline' and year == 2020")
        case "SAT":
            return data.assign(takers=data.frac, total=data.sat)
        case "CPS85" if entry["id"].endswith("-533"):
            return data.query("wage != 44.5")
    return data


def as_set(term):
    """A term's parts, since an interaction is the same whichever comes first."""
    r_name = term.replace(": True", "TRUE").replace(": ", "").replace("(Intercept)", "intercept")
    return frozenset(r_name.split(":"))


def pick(table, term, column):
    (value,) = table[column][[as_set(name) == as_set(term) for name in table.term]]
    return value


def parse(conditions):
    """`age=36,gender=female` as a dictionary of values."""
    pairs = (condition.split("=") for condition in conditions.split(","))
    logical = {"TRUE": True, "FALSE": False}
    return {name: int(text) if text.isdigit() else logical.get(text, text) for name, text in pairs}


def skimmed(values, statistic):
    return cu.skim(values.to_frame())[statistic].item()


class Source:
    """One entry of published-values.json."""

    def __init__(self, entry):
        self.entry, self.data = entry, prepared(entry)

    @cached_property
    def model(self):
        return cu.lm(self.entry["formula"], self.data)

    @cached_property
    def table(self):
        standardised = self.entry["id"].endswith("-standardised")
        return (cu.standardized_table if standardised else cu.get_regression_table)(self.model)

    @cached_property
    def points(self):
        points = cu.get_regression_points(self.model)
        outcome = points.columns[0]
        return {"y": points[outcome], "fitted": points[f"{outcome}_hat"], "resid": points.residual}

    def where(self, conditions):
        ((column, value),) = parse(conditions).items()
        return self.data[self.data[column] == value]

    def deviations(self, column):
        return self.data[column] - skimmed(self.data[column], "mean")

    def squares(self, column):
        return skimmed(self.data[column], "sd") ** 2 * (len(self.data) - 1)

    def products(self):
        return self.deviations("age") * self.deviations("income")

    def fireplace_drop(self, before, after):
        old, new = (
            cu.lm(FIREPLACES + more, self.data).params.fireplaces for more in (before, after)
        )
        return 100 * (old - new) / old

    def value(self, key):
        match key.split("|"):
            case [statistic, term] if statistic in TABLE:
                return pick(self.table, term, TABLE[statistic])
            case [statistic] if statistic in SUMMARIES and self.entry["formula"]:
                return cu.get_regression_summaries(self.model)[SUMMARIES[statistic]].item()
            case ["df_resid"]:
                return cu.anova_table(self.model).df.iloc[-1]
            case ["eta_squared", term]:
                return pick(cu.anova_table(self.model), term, "eta_sq")
            case ["fitted" | "resid" as column, row]:
                return self.points[column].iloc[int(row) - 1]
            case ["var_y" | "var_fitted" | "var_resid"]:
                return skimmed(self.points[key.removeprefix("var_")], "sd") ** 2
            case ["resid_min" | "resid_q1" | "resid_median" | "resid_q3" | "resid_max"]:
                return skimmed(self.points["resid"], key.removeprefix("resid_"))
            case ["predict", conditions]:
                new = pd.DataFrame([parse(conditions)])
                return (
                    cu.get_regression_points(self.model, newdata=new).filter(like="_hat").iat[0, 0]
                )
            case ["intercept" | "slope" as column, conditions]:
                ((group, level),) = parse(conditions).items()
                return cu.group_lines(self.model).set_index(group)[column][str(level)]
            case ["slope", x, conditions]:
                return cu.group_lines(self.model, x=x, at=parse(conditions)).slope.item()
            case [statistic, column] if statistic in SKIM:
                return skimmed(self.data[column], statistic)
            case ["mean", column, conditions]:
                return skimmed(self.where(conditions)[column], "mean")
            case ["n"]:
                return len(self.data)
            case ["n", "educ<5"]:
                return (self.data.educ < 5).sum()
            case ["n", conditions]:
                return len(self.where(conditions))
            case ["sum", column]:
                return self.data[column].sum()
            case ["cor", columns]:
                return cu.get_correlation(self.data, columns.replace(",", " ~ "))
            case ["cov", "age,income"]:
                return self.products().sum() / (len(self.data) - 1)
            case ["deviation", column, row]:
                return self.deviations(column).iloc[int(row) - 1]
            case ["product", row]:
                return self.products().iloc[int(row) - 1]
            case ["sum of products"]:
                return self.products().sum()
            case ["sum of squares", column]:
                return self.squares(column)
            case ["root sum of squares", column]:
                return sqrt(self.squares(column))
            case ["product of roots"]:
                return sqrt(self.squares("age") * self.squares("income"))
            case ["educ coefficient per month"]:
                return self.model.params.educ / 12
            case ["educ coefficient times 3"]:
                return self.model.params.educ * 3
            case ["percent drop in the fireplaces coefficient, lm1 to lm2"]:
                return self.fireplace_drop("", " + fuel")
            case ["percent drop in the fireplaces coefficient, lm2 to lm3"]:
                return self.fireplace_drop(" + fuel", " + fuel + age")
            case ["percent increase in r_squared, parallel slopes to interaction"]:
                old, new = (
                    cu.lm(f"score ~ age {sign} gender", self.data).rsquared for sign in "+*"
                )
                return 100 * (new - old) / old
        raise KeyError(f"No way to compute {key!r}")
