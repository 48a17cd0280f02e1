"""Every page of the book has the form that docs/notebook-format.md describes."""

import pytest

from course_utils import paths
from tests.notebooks import rules


@pytest.mark.parametrize(
    "path", sorted(paths.NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem
)
def test_page_keeps_the_rules(path):
    if problems := rules.problems(path):
        pytest.fail("\n  - ".join([f"{path.name}:", *problems]), pytrace=False)
