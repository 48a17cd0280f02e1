"""Every notebook is a test: `pytest notebooks/NAME.ipynb` runs it and checks what it says."""

pytest_plugins = ["tests.notebooks.plugin"]
