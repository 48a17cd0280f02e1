"""Small notebooks for the tests."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook


def code(source, **metadata):
    return new_code_cell(source, metadata=metadata)


def text(source, **metadata):
    return new_markdown_cell(source, metadata=metadata)


def save(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells)), path)
    return path
