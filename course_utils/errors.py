"""The error that is shown without a traceback, by a `course` command and in a notebook."""

NO_SUCH_FILE = "There is no file called"  # how read_data's message starts; grading looks for it


class CourseError(ValueError):
    """Something that the user can put right. The message says what, and how."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a walk through the helper's insides."""
        return [f"CourseError: {self}"]
