from itertools import combinations

import numpy as np
import pytest
from matplotlib.text import Text

from course_utils import plot_dag
from course_utils.errors import CourseError

LOOKS = [
    "looks -> score",
    "looks <- gender -> score; looks <- ethnicity -> score; course type -> score",
    "looks -> response rate <- score; looks -> tenure <- score",
]


def boxes(figure):
    return {words(box)[0].get_text(): box for box in figure.axes[0].artists}


def words(box):
    """A variable's name, then its roles."""
    return box.findobj(Text)


def arrows(figure):
    at = {box.xy: name for name, box in boxes(figure).items()}
    drawn = [t for t in figure.axes[0].texts if getattr(t, "arrow_patch", None)]
    return {(at[tuple(arrow.xyann)], at[tuple(arrow.xy)]) for arrow in drawn}


@pytest.mark.parametrize(
    "typed", [["x <- z -> y"], ["z->x", "z --> y"], ["z → x; y ← z"], ["\n z -> x\n z -> y\n"]]
)
def test_arrows_point_from_cause_to_effect(typed):
    assert arrows(plot_dag(*typed)) == {("z", "x"), ("z", "y")}


def test_a_confounder_sits_above_and_a_collider_below():
    figure = plot_dag("x -> y", "x <- z -> y", "x -> c <- y")
    x, y, z, c = (boxes(figure)[name].xy for name in "xyzc")
    assert x[0] < y[0]
    assert c[1] < x[1] == y[1] < z[1]


def test_no_box_touches_another_box_or_a_passing_arrow():
    figure = plot_dag(*LOOKS, exposure="looks", outcome="score")
    figure.draw_without_rendering()
    frames = {name: box.patch.get_window_extent() for name, box in boxes(figure).items()}
    assert len(arrows(figure)) == 10
    assert not any(a.overlaps(b) for a, b in combinations(frames.values(), 2))
    for ends in arrows(figure):
        path = np.linspace(*(frames[end].get_points().mean(0) for end in ends))
        assert not any(frames[name].count_contains(path) for name in frames.keys() - set(ends))


@pytest.mark.parametrize(
    "positions",
    [None, {"x": (0, 1), "y": (2, 1), "a": (0, 0), "b": (2, 2), "c": (2, 0), "m": (1, 2)}],
)
def test_no_arrow_runs_through_a_role_s_tag(positions):
    typed = ["x -> y", "x -> m -> y", *(f"x <- {cause} -> y" for cause in "abc")]
    figure = plot_dag(*typed, exposure="x", outcome="y", positions=positions)
    figure.draw_without_rendering()
    panel = figure.axes[0]
    tags = [words(boxes(figure)[name])[1].get_window_extent() for name in "xy"]
    assert len(panel.texts) == 9
    for arrow in panel.texts:
        shaft = arrow.arrow_patch.get_path().vertices[[0, 2]]  # in pixels
        assert not any(tag.count_contains(np.linspace(*shaft, 200)) for tag in tags)


def test_roles_are_written_out_and_positions_are_kept():
    places = {"x": (0, 0), "y": (10, 0), "$u$": (3, 7), "z": (6, -2)}
    roles = {"exposure": "x", "outcome": "y", "adjusted": ["z"], "unmeasured": "$u$"}
    figure = plot_dag("x <- $u$ -> y <- z", positions=places, **roles)
    assert {name: box.xy for name, box in boxes(figure).items()} == places
    tags = {words(box)[1].get_text(): name for name, box in boxes(figure).items()}
    assert tags == {"exposure": "x", "outcome": "y", "adjusted for": "z", "unmeasured": "$u$"}
    assert not words(boxes(figure)["$u$"])[0].get_parse_math()
    assert "Adjusted for: z." in figure.alt_text


@pytest.mark.parametrize(
    ("typed", "options", "message"),
    [
        ([], {}, "Write arrows as text"),
        ([("a", "b")], {}, "Write arrows as text"),
        (["a - b"], {}, "Can't read 'a - b'"),
        (["a ->"], {}, "Can't read"),
        (["a <-> b"], {}, "one head"),
        (["a -> b -> a"], {}, "loop, and this has b -> a -> b"),
        (["a -> b"], {"adjusted": "c"}, "No arrow mentions 'c'"),
        (["a -> b"], {"adjusted": "a", "unmeasured": "a"}, "can't adjust"),
        (["a -> b"], {"positions": {"a": (0, 0)}}, "for b too"),
        ([" -> ".join("abcdefghijklmnop")], {}, "more than 15"),
    ],
)
def test_bad_input_is_explained(typed, options, message):
    with pytest.raises(CourseError, match=message):
        plot_dag(*typed, **options)
