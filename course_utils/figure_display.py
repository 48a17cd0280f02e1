"""Show each figure in a notebook once, sharp, with its alt text and with no stray text."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from IPython.core.getipython import get_ipython
from IPython.core.pylabtools import retina_figure
from matplotlib._pylab_helpers import Gcf
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from course_utils.figure_text import figure_text

Bundle = tuple[dict[str, Any], dict[str, Any]]

# The text form of each figure that the running cell has shown.
shown: WeakKeyDictionary[Figure, str] = WeakKeyDictionary()


def bundle(figure: Figure) -> Bundle:
    """A figure's output and that output's metadata."""
    shell: Any = get_ipython()
    # pyplot registers a plainer picture when it starts, which would be preferred to this one.
    shell.display_formatter.formatters["image/png"].pop(Figure, None)
    picture = retina_figure(figure, base64=True, metadata={"Software": None})
    shown[figure] = text = figure_text(figure)
    if picture is None:
        return {"text/plain": "<Empty figure>"}, {}
    png, details = picture
    if alt := getattr(figure, "alt_text", None):
        details["alt"] = alt
    return {"text/plain": text, "image/png": png}, {"image/png": details}


def worth_showing(result: object) -> object | None:
    """What to show for a cell's last value. A part of a figure stands for the whole figure."""
    figure = _figure_behind(result)
    if figure is None:
        return result
    pyplot_will_show_it = any(figure is open_figure for open_figure in _open_figures())
    if _already_shown(figure) or (pyplot_will_show_it and result is not figure):
        return None
    return figure


def close_shown() -> None:
    """At the end of a cell, keep pyplot from showing again what has been shown."""
    for figure in filter(_already_shown, _open_figures()):
        Gcf.destroy_fig(figure)


def _open_figures() -> list[Figure]:
    return [manager.canvas.figure for manager in Gcf.get_all_fig_managers()]


def _already_shown(figure: Figure) -> bool:
    return figure in shown and shown[figure] == figure_text(figure)


def _figure_behind(result: object, depth: int = 3) -> Figure | None:
    """The figure that a plotting call drew on, from whatever the call returned."""
    if isinstance(result, Artist):
        return result.get_figure(root=True)
    if type(result).__module__ in ("seaborn.axisgrid", "seaborn.matrix"):
        return getattr(result, "figure", None)
    if isinstance(result, np.ndarray) and result.dtype == object:
        result = list(result.flat[:1])
    # `plot` returns a list of lines, `set` a list of anything, and `hist` a tuple ending in bars.
    if isinstance(result, list | tuple) and depth:
        return next(filter(None, (_figure_behind(part, depth - 1) for part in result[:10])), None)
    return None
