import numpy as np
import pytest
from matplotlib.figure import Figure

from course_utils import lm, plot_coefficients, standardized_table
from course_utils.display import CourseWarning
from course_utils.errors import CourseError
from tests.plots.artists import caption, lines, simulated, tagged, texts

DATA = simulated()
SMALL, LARGE = lm("y ~ x", DATA), lm("y ~ g + x", DATA, se="HC1")


def test_each_models_estimates_and_intervals_are_on_their_terms_rows():
    figure = plot_coefficients(SMALL, LARGE, conf_level=0.9)
    (ax,) = figure.axes
    names = np.array(texts(ax.get_yticklabels()))
    assert names.tolist() == ["x", "g: b", "g: c"]
    drawn = zip((SMALL, LARGE), lines(ax, "estimate"), tagged(ax, "interval"), strict=True)
    for model, (estimates, rows), intervals in drawn:
        terms = names[rows.round().astype(int)]
        np.testing.assert_allclose(estimates, model.params[terms])
        ends = np.array(intervals.get_segments())[:, :, 0]
        np.testing.assert_allclose(ends, model.conf_int(0.1).loc[terms])
    assert texts(figure.legends[0].get_texts()) == ["y ~ x", "y ~ g + x"]


def test_very_different_sizes_get_their_own_scales_each_showing_zero():
    figure = plot_coefficients(lm("y ~ x + g + z", DATA.assign(z=DATA.z * 1e4)))
    assert [texts(ax.get_yticklabels()) for ax in figure.axes] == [["x", "g: b", "g: c"], ["z"]]
    assert all(ax.get_xlim()[0] < 0 < ax.get_xlim()[1] for ax in figure.axes)
    assert figure.axes[1].get_xlim()[1] < 1e-4


def test_one_term_gives_each_model_a_row():
    ax = plot_coefficients(SMALL, LARGE, terms="x", names=["Overall", "Adjusted"]).axes[0]
    assert texts(ax.get_yticklabels()) == ["Overall", "Adjusted"]
    expected = [[[SMALL.params["x"]], [0]], [[LARGE.params["x"]], [1]]]
    np.testing.assert_allclose(lines(ax, "estimate"), expected)


def test_a_category_stands_for_its_offsets_and_can_be_standardised():
    ax = plot_coefficients(LARGE, terms="g", standardized=True).axes[0]
    expected = standardized_table(LARGE).set_index("term").estimate[["g: b", "g: c"]]
    np.testing.assert_allclose(lines(ax, "estimate")[0][0], expected)


def test_a_missing_estimate_keeps_its_row_and_is_named():
    with pytest.warns(CourseWarning):
        figure = plot_coefficients(lm("y ~ x + w", DATA.assign(w=2 * DATA.x)))
    assert texts(figure.axes[0].get_yticklabels()) == ["x", "w"]
    assert "No estimate for w" in caption(figure)


def test_models_of_other_rows_or_outcomes_are_flagged():
    words = caption(plot_coefficients(lm("y ~ x", DATA[1:]), lm("log(y) ~ x", DATA[:-1])))
    assert "different rows" in words
    assert "different outcomes" in words
    assert caption(plot_coefficients(SMALL, LARGE)) == ""


@pytest.mark.parametrize(
    ("models", "options", "message"),
    [
        ([], {}, "from 1 to 8 models"),
        ([SMALL], {"terms": "g"}, "No coefficient 'g'"),
        ([SMALL, LARGE], {"names": "one"}, "one name for each"),
    ],
)
def test_bad_input_is_explained(models, options, message):
    with pytest.raises(CourseError, match=message):
        plot_coefficients(*models, **options)


def test_a_categorys_offsets_share_a_scale():
    data = DATA.assign(y=DATA.z / 100 + 1000 * (DATA.g == "c"))
    assert len(plot_coefficients(lm("y ~ g", data)).axes) == 1


def test_a_legend_on_a_lent_panel_stands_above_the_first_row():
    ax = Figure(figsize=(5, 3)).subplots()
    plot_coefficients(SMALL, LARGE, ax=ax).draw_without_rendering()
    assert ax.yaxis_inverted()
    assert ax.get_legend().get_window_extent().y0 > ax.transData.transform((0, -0.5))[1]
