"""Reading a formula as R does: from its text to an outcome and a list of terms."""

import ast
import functools
import re
from dataclasses import dataclass

from course_utils.columns import column_position, quote
from course_utils.errors import CourseError
from course_utils.expressions import SUMMARIES, SYNONYMS
from course_utils.terms import expand_terms
from course_utils.variables import Variable, recognise

MAX_TOKENS = 1_000
NAME = re.compile(r"`[^`]+`|(?:[^\W\d]|\.(?!\d))[\w.]*")
NUMBER = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
TOKEN = re.compile(
    rf"""{NAME.pattern}|{NUMBER.pattern}|"[^"]*"|'[^']*'|%in%|%/%|%%|\*\*|//|[<>=!]=|&&|\|\||\S"""
)
OPERATORS = {"+", "-", "*", "/", ":", "^", "**", "%in%", "(", ")"}
# `and` and `or` bind as loosely as R's & and |, where Python's own & and | do not.
PYTHON = {
    "^": "**", "&": "and", "&&": "and", "|": "or", "||": "or", "!": "not", "%in%": "in",
    "%%": "%", "%/%": "//", "and": "and", "or": "or", "not": "not", "in": "in",
}  # fmt: skip
CONSTANTS = {
    "TRUE": "True", "T": "True", "True": "True", "FALSE": "False", "F": "False", "False": "False",
    "pi": "3.141592653589793", "np.pi": "3.141592653589793", "Inf": "1e999", "np.inf": "1e999",
}  # fmt: skip


@dataclass(frozen=True)
class Formula:
    """Each term is a tuple of variables. `mentioned` includes variables that `-` took away."""

    outcome: Variable
    terms: tuple[tuple[Variable, ...], ...]
    intercept: bool
    mentioned: tuple[Variable, ...]


def spell(tokens: list[str]) -> str:
    """An expression with R's spacing, so that `I(x+1)` and `I( x + 1 )` get one label."""
    text = ""
    for before, token in zip(["(", *tokens], tokens, strict=False):
        is_sign = token in "+-" and not (before[-1].isalnum() or before[-1] in ")]`_.")
        spaced = token in {*"+-*<>=&|", "==", "!=", "<=", ">=", "%in%", "and", "or", "in"}
        text += f" {token} " if spaced and not is_sign else token + " " * (token in (",", "not"))
    return text


def read_variable(tokens: list[str], columns: tuple[str, ...]) -> Variable:
    """Turn an expression into a Python syntax tree whose names are columns and functions."""
    if len(tokens) > MAX_TOKENS / 4:
        raise CourseError(
            f"{spell(tokens[:9])}... is too long. Make it a column of the data first."
        )
    source, used = [], []
    names: dict[str, str] = {}  # Python parses stand-ins, as it can't parse `class` or `SAT.Q`
    for i, (token, following) in enumerate(zip(tokens, [*tokens[1:], ""], strict=True)):
        owner, _, method = token.rpartition(".")
        method = SYNONYMS.get(method, method)
        if token in PYTHON and token not in columns:
            source.append(PYTHON[token])
        elif token in CONSTANTS and token not in columns:
            source.append(CONSTANTS[token])
        elif not NAME.fullmatch(token):
            source.append(repr(token[1:-1]) if len(token) > 1 and token[0] in "'\"" else token)
        elif following == "(" and owner in columns and method in SUMMARIES:  # x.mean()
            source.append(f"_{i}(_{i}_)")
            names |= {f"_{i}": method, f"_{i}_": owner}
            used.append(owner)
        else:
            name = token.strip("`")
            if following == "(":
                name = method if owner in ("np", "numpy", "math") else SYNONYMS.get(name, name)
            elif following != "=":
                used.append(name)
            source.append(f"_{i}")
            names[f"_{i}"] = name
    label = spell(tokens)
    try:
        tree = ast.parse(" ".join(source).replace("_) ( )", "_)"), mode="eval").body
    except SyntaxError:
        hint = " To test for equality, write ==." if "=" in tokens else ""
        raise CourseError(f"Can't read {label} in the formula.{hint}") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = names[node.id]
        elif isinstance(node, ast.keyword):
            node.arg = names.get(str(node.arg))
    if isinstance(tree, ast.Name):
        return Variable(tree.id, (tree.id,), "identity", tree)
    return Variable(label, tuple(dict.fromkeys(used)), recognise(tree), tree)


def split_sides(text: str) -> tuple[list[str], list[str]]:
    """The tokens on either side of the ~."""
    text = text.translate(str.maketrans("˜∼", "~~"))
    text = re.sub(r"""\bQ\(\s*(["'])(.+?)\1\s*\)""", r"`\2`", text)  # Q("name") is `name`
    tokens = TOKEN.findall(text)
    if len(tokens) > MAX_TOKENS:
        raise CourseError("That formula is too long. To use every column, write y ~ .")
    if tokens.count("(") != tokens.count(")"):
        raise CourseError(f"The brackets don't pair up in {text!r}.")
    if "~" not in tokens[1:-1] or tokens[0] == "~":
        raise CourseError(f'A formula reads "outcome ~ predictors", but this one is {text!r}.')
    return tokens[: tokens.index("~")], tokens[tokens.index("~") + 1 :]


def find_variables(
    tokens: list[str], columns: tuple[str, ...], dot: list[str]
) -> tuple[str, list[Variable]]:
    """The right-hand side with each variable replaced by v0, v1, ..., and those variables."""
    variables: dict[str, Variable] = {}

    def placeholder(expression: list[str]) -> str:
        variable = read_variable(expression, columns)
        variables.setdefault(key := ast.dump(variable.tree), variable)
        return f"v{list(variables).index(key)}"

    skeleton, start = [], 0
    while start < len(tokens):
        token, end = tokens[start], start + 1
        if token == ".":
            if not 0 < len(dot) < MAX_TOKENS / 2:
                raise CourseError(f"The . stands for the other columns, and there are {len(dot)}.")
            skeleton.append(f"({' + '.join(placeholder([f'`{name}`']) for name in dot)})")
        elif NAME.fullmatch(token):
            if tokens[end : end + 1] == ["("]:
                depth, end = 1, end + 1
                while depth and end < len(tokens):
                    depth, end = depth + (tokens[end] == "(") - (tokens[end] == ")"), end + 1
            skeleton.append(placeholder(tokens[start:end]))
        elif NUMBER.fullmatch(token):
            skeleton.append(f"n{token}")
        elif token in OPERATORS:
            skeleton.append(token)
        else:
            raise CourseError(
                f"Can't read the {token} in the formula. Join predictors with +, put a sum or a "
                "comparison inside I(), and put `backticks` around an unusual column name."
            )
        start = end
    return " ".join(skeleton), list(variables.values())


@functools.lru_cache(maxsize=256)
def parse(text: str, columns: tuple[str, ...]) -> Formula:
    """Read a formula. Main effects come first, then pairs, and so on, each in the order written.

    >>> formula = parse("y ~ b:a + (a + c)^2 - 1", ("y", "a", "b", "c"))
    >>> [":".join(variable.name for variable in term) for term in formula.terms], formula.intercept
    (['a', 'c', 'b:a', 'a:c'], False)
    """
    try:
        return read_formula(text, columns)
    except CourseError:
        bare = re.sub(r"`[^`]*`|'[^']*'|\"[^\"]*\"", "", text)
        for name in sorted(columns, key=len, reverse=True):
            alone = rf"(^|[~+*:(])\s*{re.escape(name)}\s*($|[-~+*:/^,)])"
            if name.strip() and quote(name) != name and re.search(alone, bare):
                raise CourseError(f"Put backticks around the name: {quote(name)}.") from None
        raise


def read_formula(text: str, columns: tuple[str, ...]) -> Formula:
    left, right = split_sides(text)
    outcome = read_variable(left, columns)
    dot = [name for name in columns if name not in outcome.columns]
    skeleton, variables = find_variables(right, columns, dot)
    for variable in [outcome, *variables]:
        for name in variable.columns:
            column_position(columns, name)
    found, intercept = expand_terms(skeleton, [variable.name for variable in variables])
    terms = tuple(tuple(variables[i] for i in sorted(term)) for term in found)
    if any(outcome in term for term in terms):
        raise CourseError(f"{outcome.name} is the outcome, so it can't be a predictor too.")
    if not terms and not intercept:
        raise CourseError("That formula leaves nothing to estimate: no predictor, no intercept.")
    return Formula(outcome, terms, intercept, tuple(variables))
