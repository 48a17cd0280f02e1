"""A cell that fails leaves a name as it was, and the last cell of a homework says so."""

from tests.notebooks.making import run


def test_a_cell_that_failed_before_the_first_check_is_noticed(tmp_path):
    cells = {
        "setup": "import course_utils as cu\ncu.setup()",
        "first try": "slope = 5",
        "second try": "slope = misspelt / 2",
        "check": 'cu.check(slope, "number")',
        "review": 'cu.review_answers("slope")',
    }
    (review,) = run(tmp_path, cells)["review"]
    assert review.data["text/plain"].startswith("! slope  May be out of date")
