"""`setup()`, the only call in the course that changes how a notebook behaves."""

import warnings
from contextlib import suppress

import matplotlib.style
from IPython import get_ipython

from course_utils.notebook.advice import print_advice
from course_utils.notebook.figures import take_over_figures
from course_utils.plots.canvas import STYLE
from course_utils.plots.showing import draws_inline, start_pyplot
from course_utils.questions.answer_record import note_error


def setup() -> None:
    """Give plots the course's style, and add a hint under common errors.

    In a notebook, figures also become sharp, carry their descriptions, and appear without the
    text that plotting calls return. Numbers print as they always do. In a script, only the style
    changes. Calling it again does no harm.
    """
    shell = get_ipython()
    if shell is not None:
        start_pyplot()
        if draws_inline():
            take_over_figures(shell)
        for hook in (note_error, print_advice):
            with suppress(ValueError):  # IPython 7 would call it once for each registration
                shell.events.unregister("post_run_cell", hook)
            shell.events.register("post_run_cell", hook)
    matplotlib.style.use(STYLE)
    # seaborn's grids replace the style's layout with their own, which is no cause for alarm.
    warnings.filterwarnings("ignore", "The figure layout has changed to tight")
