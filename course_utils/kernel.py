"""What importing the course changes in a notebook."""


def prepare_kernel() -> None:
    """Give figures the course's look, and a text form that the notebook tests can compare."""
