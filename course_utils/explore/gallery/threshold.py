"""Lesson 21: a threshold trades one kind of mistake for the other, along the ROC curve."""

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from sklearn.metrics import roc_auc_score, roc_curve

from course_utils.data.catalogue import load
from course_utils.explore import marks
from course_utils.explore.inputs import Choice, Slider
from course_utils.explore.panels import Axis, Frame, Panel, axis
from course_utils.explore.widget import Explorer
from course_utils.explore.wording import fixed
from course_utils.palette import BLUE, GREY, VERMILION

FITTED = 500
MODELS = {
    "All five": "inlf ~ kidslt6 + educ + age + exper + nwifeinc",
    "Age only": "inlf ~ age",
}


def held_out_predictions() -> tuple[np.ndarray, pd.DataFrame]:
    """Whether each held-out woman worked, and her probability under each of the models."""
    women = load("mroz")
    training = women.sample(FITTED, random_state=1)
    held_out = women.drop(training.index)
    predictions = {
        name: smf.logit(formula, training).fit(disp=False).predict(held_out)
        for name, formula in MODELS.items()
    }
    return held_out["inlf"].to_numpy() == 1, pd.DataFrame(predictions)


def threshold() -> Explorer:
    """Move the probability above which a model says "yes", and count both kinds of mistake."""
    worked, predictions = held_out_predictions()
    height = worked + np.random.default_rng(21).uniform(-0.25, 0.25, len(worked))
    curves = {name: roc_curve(worked, p)[:2] for name, p in predictions.items()}
    areas = {name: roc_auc_score(worked, p) for name, p in predictions.items()}
    probability = axis("Predicted probability of working", 0, 1, pad=0.02)
    outcome = Axis("Did she work?", -0.55, 1.55, [(0, "No"), (1, "Yes")], named=True)
    false_alarms = axis("1 − specificity", -0.001, 1, pad=0.03)
    found = axis("Sensitivity", -0.001, 1, pad=0.03)

    def draw(cut: float, model: str) -> Frame:
        p = predictions[model].to_numpy()
        says_yes = p >= cut
        right = says_yes == worked
        sensitivity, specificity = right[worked].mean(), right[~worked].mean()
        missed, wasted = (~right[worked]).sum(), (~right[~worked]).sum()
        women = [
            marks.points(p[right], height[right], colour=BLUE, size=3, label="Right"),
            marks.points(
                p[~right], height[~right], colour=VERMILION, size=3, hollow=True, label="Wrong"
            ),
            marks.vline(cut, width=2, label="Threshold"),
            marks.text(0.02, 1.42, f"{missed} missed", anchor="start"),
            marks.text(1, -0.42, f"{wasted} wasted visits", anchor="end"),
        ]
        roc = [
            marks.line([0, 1], [0, 1], colour=GREY, dashed=True, width=1, label="Guessing"),
            marks.line(*curves[model], colour=BLUE, width=2, label="ROC curve"),
            marks.points(1 - specificity, sensitivity, size=6, opacity=1),
        ]
        return Frame(
            [Panel(probability, outcome, women), Panel(false_alarms, found, roc)],
            {
                "Sensitivity": fixed(sensitivity),
                "Specificity": fixed(specificity),
                "Accuracy": fixed(right.mean()),
                "AUC": fixed(areas[model]),
            },
            f"You visit {says_yes.sum()} of the {len(worked)} women, and find "
            f"{worked.sum() - missed} of the {worked.sum()} who worked.",
        )

    return Explorer(
        "threshold",
        "Predicted probabilities for women who did and did not work, beside the ROC curve; a "
        "higher threshold wastes fewer visits, and misses more of the women who worked.",
        {
            "cut": Slider("Threshold", np.arange(51) / 50, 0.5),
            "model": Choice("Predictors", MODELS),
        },
        draw,
        note=f"Each model was fitted to {FITTED} women. These are the other {len(worked)}. You "
        "visit everyone to the right of the threshold.",
    )
