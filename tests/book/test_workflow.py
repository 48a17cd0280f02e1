import shutil
import subprocess

import pytest

from course_utils import paths


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_the_pages_workflow_passes_actionlint():
    workflow = paths.ROOT / ".github/workflows/pages.yml"
    result = subprocess.run(["actionlint", workflow], capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout
