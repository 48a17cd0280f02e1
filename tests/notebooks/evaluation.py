"""Runs inside a lesson's kernel: works out the text's expressions and leaves no trace."""

import ast
import copy
import json
import numbers
import sys
import warnings
from contextlib import contextmanager

import numpy as np
import pandas as pd

import course_utils as cu

CHANGEABLE = (pd.DataFrame, pd.Series, np.ndarray, list, dict, set)


def evaluate(lesson, expressions, blocks):
    """JSON for each expression's value, after running `blocks`, in a copy of the lesson's names."""
    names = {"np": np, "pd": pd, "cu": cu} | {
        name: copy.copy(value) if isinstance(value, CHANGEABLE) and name[0] != "_" else value
        for name, value in lesson.items()
    }
    with _undone(lesson):
        try:
            for block in blocks:
                exec(block, names)
        except Exception as error:
            return json.dumps({"error": f"The Python block failed: {_describe(error)}"})
        return json.dumps({"results": [_result(expression, names) for expression in expressions]})


@contextmanager
def _undone(lesson):
    """Wind back random generators, and close any figure that was drawn."""
    generators = [
        value.bit_generator for value in lesson.values() if isinstance(value, np.random.Generator)
    ]
    states, global_state = [generator.state for generator in generators], np.random.get_state()
    with warnings.catch_warnings(action="ignore"):
        yield
    for generator, state in zip(generators, states, strict=True):
        generator.state = state
    np.random.set_state(global_state)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def _result(expression, names):
    try:
        value = _plain(eval(expression, names))
        return {"value": value, "sides": _sides(expression, names) if value is False else ""}
    except Exception as error:
        return {"error": _describe(error)}


def _plain(value):
    if isinstance(value, pd.Series | pd.DataFrame | np.ndarray) and value.size == 1:
        value = np.asarray(value).item()
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, numbers.Real) and np.isfinite(value):
        return float(value)
    return f"a {type(value).__name__}, {' '.join(str(value).split())[:80]}"


def _sides(expression, names):
    tree = ast.parse(expression, mode="eval").body
    if not isinstance(tree, ast.Compare):
        return ""
    sides = [_plain(eval(ast.unparse(side), names)) for side in (tree.left, *tree.comparators)]
    return f"It compares {' with '.join(map(str, sides))}."


def _describe(error):
    return f"{type(error).__name__}: {error}"
