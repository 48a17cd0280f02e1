"""What importing the course changes in a notebook: how figures, numbers and warnings are shown.

Nothing here imports matplotlib or numpy, so a notebook that draws nothing pays nothing.
"""

import math
import os
import sys
import warnings
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from IPython.core.getipython import get_ipython

STYLE = Path(__file__).parent / "plots" / "course.mplstyle"


def prepare_kernel() -> None:
    """Give figures the course's look, and outputs a text form that is the same on any machine."""
    shell: Any = get_ipython()
    if not hasattr(shell, "kernel") or warnings.formatwarning is _warning_text:
        return
    warnings.formatwarning = _warning_text
    _use_style()
    _show_figures(shell)
    _show_plain_numbers(shell.display_formatter.formatters["text/plain"])


def number_text(value: float) -> str:
    """Six significant digits, or more if that is what it takes to show a price's cents.

    >>> [number_text(value) for value in (0.31317949999, 1234567.891, -0.0, 2.5e-20)]
    ['0.313179', '1234567.89', '0.0', '2.5e-20']
    """
    whole_digits = len(str(int(abs(value)))) if math.isfinite(value) else 0
    digits = min(max(6, whole_digits + 2), 12)
    return repr(float(f"{value:.{digits}g}") + 0.0)


def _warning_text(
    message: Warning | str,
    category: type[Warning],
    filename: str,
    lineno: int,
    line: str | None = None,
) -> str:
    return f"{category.__name__}: {message}\n"


def _use_style() -> None:
    # seaborn's grids replace the style's layout with their own, which is no cause for alarm.
    warnings.filterwarnings("ignore", "The figure layout has changed to tight")
    if "matplotlib" in sys.modules:
        import_module("matplotlib.style").use(STYLE)
    else:
        os.environ["MATPLOTLIBRC"] = str(STYLE)


def _show_plain_numbers(formatter: Any) -> None:
    def show_float(value: float, printer: Any, _cycle: bool) -> None:
        chosen = formatter.float_precision  # by the %precision magic
        printer.text(formatter.float_format % float(value) if chosen else number_text(value))

    def show_item(value: Any, printer: Any, _cycle: bool) -> None:
        printer.text(repr(value.item()))

    formatter.for_type(float, show_float)
    formatter.pop("numpy.float64", None)  # IPython's own, if numpy was imported first
    for name in ("float64", "float32"):
        formatter.for_type_by_name("numpy", name, show_float)
    for name in ("int64", "int32", "int16", "int8", "bool", "str_"):
        formatter.for_type_by_name("numpy", name, show_item)


def _show_figures(shell: Any) -> None:
    def figures() -> ModuleType:
        return import_module("course_utils.figure_display")

    def drawing() -> bool:
        return "matplotlib.figure" in sys.modules

    format_result = shell.displayhook.compute_format_data

    def format_worthwhile_result(result: object) -> object:
        if drawing():
            result = figures().worth_showing(result)
        return ({}, {}) if result is None else format_result(result)

    shell.displayhook.compute_format_data = format_worthwhile_result
    shell.display_formatter.mimebundle_formatter.for_type_by_name(
        "matplotlib.figure", "Figure", lambda figure: figures().bundle(figure)
    )
    shell.events.register("pre_execute", lambda: drawing() and figures().shown.clear())
    # First in line, because pyplot shows its open figures on the same event.
    shell.events.callbacks["post_execute"].insert(0, lambda: drawing() and figures().close_shown())
