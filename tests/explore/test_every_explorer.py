"""What every explorer promises. A name added to the stub is covered with no change here."""

import gzip
import json
import re
from functools import cache
from importlib.util import find_spec

import pytest

import course_utils as cu
from course_utils.explore.inputs import Slider
from tests.book.reading import serious_violations
from tests.explore.pages import open_static, state_of

NAMES = [name for name in cu.explore.__all__ if find_spec(f"course_utils.explore.gallery.{name}")]
every = pytest.mark.parametrize("name", NAMES)
OVERFLOWING = """root => {
    const box = root.getBoundingClientRect();
    return [...root.querySelectorAll("text, label, button, dd, p")].filter(node => {
        const {left, right, width} = node.getBoundingClientRect();
        return width && (left < box.left || right > box.right);
    }).map(node => node.textContent);
}"""


@cache
def made(name):
    return getattr(cu.explore, name)()


def stored(explorer):
    """Its state, with the random model ids numbered in order of appearance."""
    ids = {}
    text = json.dumps(state_of(explorer))
    return re.sub(r"[0-9a-f]{32}", lambda found: str(ids.setdefault(found[0], len(ids))), text)


def view(shown):
    return shown.picture, shown.numbers, shown.words


def test_every_name_in_the_stub_has_its_module():
    assert sorted(set(cu.explore.__all__) - set(NAMES)) == []


@every
def test_it_is_small_described_and_the_same_every_time(name):
    explorer = made(name)
    assert re.fullmatch(rf"<Explorer {name}, digest [0-9a-f]{{8}}>", repr(explorer))
    assert len(explorer.description.split()) >= 8
    assert len(gzip.compress(stored(explorer).encode())) < 60_000
    assert stored(getattr(cu.explore, name)()) == stored(explorer)


@every
def test_each_control_works_by_keyboard_and_reset_undoes_it(name, show):
    explorer = made(name)
    shown = show(explorer, width=1200)
    first = view(shown)
    assert shown.numbers or shown.words
    assert shown.root.bounding_box()["height"] <= 640, "too tall for a slide"
    assert shown.root.locator(".cu-x-label:visible, .cu-mark-text").count(), "no axis label"
    for key in explorer.widgets:
        control, before = explorer.controls[key], view(shown)
        last = len(control.values) - 1
        step = 3 if control.start < last else -3
        shown.set(**{key: control.values[max(0, min(control.start + step, last))]})
        assert view(shown) != before, f"{key} changed nothing"
        assert "NaN" not in str(view(shown))
    for button in explorer.buttons[:-1]:
        shown.press("Reset")
        shown.press(button.label)
        assert view(shown) != first, f"{button.label} changed nothing"
    shown.press("Reset")
    assert view(shown) == first
    for key, control in explorer.controls.items():
        if isinstance(control, Slider):
            assert shown.slider(key).get_attribute("aria-valuetext") == control.shown[control.start]


@every
def test_it_fits_a_phone_in_the_dark_and_follows_a_finger(name, shared_phone, site):
    explorer = made(name)
    shown = open_static(shared_phone, explorer, site, theme="dark")
    assert shared_phone.evaluate("document.documentElement.scrollWidth") <= 375
    assert shown.root.evaluate(OVERFLOWING) == []
    red, *_ = re.findall(r"\d+", shown.root.evaluate("root => getComputedStyle(root).color"))
    assert int(red) > 200
    assert serious_violations(shared_phone) == []
    for key, control in explorer.controls.items():
        if isinstance(control, Slider):
            before = view(shown)
            shown.swipe(
                shown.slider(key), 170 if 2 * control.start < len(control.values) else -170, 0
            )
            assert view(shown) != before, f"{key} ignored the finger"
