"""One variable of a formula, such as `age` or `log(price)`, and what kind of thing it is."""

import ast
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course_utils.columns import did_you_mean
from course_utils.errors import CourseError

LOG_BASES = {"log": math.e, "log2": 2.0, "log10": 10.0}
TRANSFORMS = {*LOG_BASES, "sqrt", "factor", "scale", "poly"}


@dataclass(frozen=True)
class Variable:
    """A column, or an expression such as `log(price)`. A category has levels, baseline first."""

    name: str
    columns: tuple[str, ...]
    transform: str | None
    tree: ast.expr = field(compare=False, repr=False)
    levels: tuple[str, ...] = field(default=(), compare=False)

    @property
    def short_name(self) -> str:
        """What to call it in words: `factor(beds)` is just beds."""
        return self.columns[0] if self.transform in ("factor", "identity") else self.name

    @property
    def power(self) -> int | None:
        """1 for `x`, 2 for `I(x^2)`, and so on; None if it is no whole power of a column."""
        match self.tree:
            case ast.Call(
                ast.Name("I"), [ast.Call(ast.Name("^"), [ast.Name(), ast.Constant(int(n))])]
            ):
                return n
        return 1 if self.transform == "identity" else None

    @property
    def is_log(self) -> bool:
        return self.transform in LOG_BASES

    def unlog(self, value: Any) -> Any:
        """A value of this variable in its column's units if it is a log, and otherwise as it is."""
        return np.power(LOG_BASES[str(self.transform)], value) if self.is_log else value


def as_variable(tree: ast.expr, label: str) -> Variable:
    """The variable that a tree stands for. A bare column is known by its own name."""
    name = tree.id if isinstance(tree, ast.Name) else label
    return Variable(name, tuple(dict.fromkeys(columns_in(tree))), recognise(tree), tree)


def columns_in(tree: ast.expr) -> list[str]:
    if isinstance(tree, ast.Call):
        arguments = [*tree.args, *(keyword.value for keyword in tree.keywords)]
        return [name for argument in arguments for name in columns_in(argument)]
    return [tree.id] if isinstance(tree, ast.Name) else []


def recognise(tree: ast.expr) -> str | None:
    """The name of the transformation, if this is a well-known one of a single column."""
    match tree:
        case ast.Name():
            return "identity"
        case ast.Call(ast.Name("I"), [inner], []):
            return recognise(inner)
        case ast.Call(ast.Name("factor" | "relevel"), [inner, *_]):
            return "factor" if recognise(inner) in ("identity", "factor") else None
        case ast.Call(ast.Name("poly"), [inner, *_]) if columns_in(inner):
            return "poly"
        case ast.Call(ast.Name("log"), [ast.Name(), ast.Constant(2 | 10 as base)], []):
            return f"log{base!r}"
        case ast.Call(
            ast.Name("log"), [ast.Name()], [ast.keyword(_, ast.Constant(2 | 10 as base))]
        ):
            return f"log{base!r}"
        case ast.Call(ast.Name(name), [ast.Name()], []) if name in TRANSFORMS:
            return name
    return None


def find_variable(name: object, variables: Sequence[Variable], kind: str) -> Variable:
    """The variable written this way, or else the first that is made from this column."""
    known = {v.columns[0]: v for v in reversed(variables) if len(v.columns) == 1}
    known |= {variable.name: variable for variable in variables}
    if str(name) not in known:
        raise CourseError(f"{name} is not a {kind} of this model{did_you_mean(str(name), known)}")
    return known[str(name)]


def sharing(variable: Variable, variables: Sequence[Variable]) -> list[Variable]:
    """The other variables that read one of this one's columns, as `I(x^2)` does for `x`."""
    return [v for v in variables if v != variable and {*v.columns} & {*variable.columns}]
