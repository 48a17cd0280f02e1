"""Multiplying out a formula's right-hand side: `a * b` is `a + b + a:b`, and so on."""

from formulaic.errors import FormulaParsingError
from formulaic.parser import DefaultFormulaParser, DefaultOperatorResolver
from formulaic.parser.types import ASTNode, Operator, Token

from course_utils.errors import CourseError

MAX_COEFFICIENTS = 2_000
Terms = list[frozenset[int]]


class Algebra:
    """R's rules for + - * / : ^ and %in%. A term is a set of variables, by their numbers."""

    def __init__(self, names: list[str]) -> None:
        self.names, self.intercept = names, True

    def name(self, term: frozenset[int]) -> str:
        return ":".join(self.names[i] for i in sorted(term))

    def cross(self, left: Terms, right: Terms) -> Terms:
        if len(left) * len(right) > 100 * MAX_COEFFICIENTS:
            raise CourseError(f"That formula has more than {MAX_COEFFICIENTS:,} terms.")
        return list(dict.fromkeys(a | b for a in left for b in right))

    def expand(self, node: ASTNode | Token, adding: bool = True) -> Terms:
        if isinstance(node, Token):
            if node.token.startswith("v"):
                return [frozenset([int(node.token[1:])])]
            if node.token not in ("n0", "n1"):
                raise CourseError(
                    f"Outside I(), a formula does no arithmetic, so it can't use {node.token[1:]}. "
                    "Write, for example, I(x / 10) or I(x + 5)."
                )
            self.intercept = (node.token == "n1") == adding
            return []
        symbol, (*first, last) = node.operator.symbol, node.args
        left = self.expand(first[0], adding) if first else []
        if symbol in ("^", "**"):
            return self.power(left, str(last)[1:] if str(last).startswith("n") else "")
        right = self.expand(last, adding != (symbol == "-"))
        if symbol == "+":
            return left + right
        if symbol == "-":
            if right and len(right[0]) == 1 and not {*left} & {*right}:
                raise CourseError(
                    f"In a formula, - removes a term, and {self.name(right[0])} is not there to "
                    "remove. To subtract one column from another, write I(a - b)."
                )
            return [term for term in left if term not in right]
        if not left or not right:
            raise CourseError(
                "Outside I(), 0 and 1 stand for the intercept: join them with + or -."
            )
        if left == right and len(left) == 1:
            return self.power(left, "2")
        if symbol == "/":
            return left + self.cross([frozenset().union(*left)], right)
        if symbol == "in":
            return self.cross(left, [frozenset().union(*right)])
        return (left + right if symbol == "*" else []) + self.cross(left, right)

    def power(self, terms: Terms, exponent: str) -> Terms:
        if len({*terms}) < 2 or not exponent.isdigit() or int(exponent) < 1:
            base = self.name(terms[0]) if terms else "x"
            raise CourseError(
                f"Outside I(), a formula does no arithmetic, so that power of {base} would "
                f"vanish. Write I({base}^{exponent or 2})."
            )
        crossed = terms
        for _ in range(min(int(exponent), len(terms)) - 1):
            crossed = self.cross(terms, crossed)
        return crossed


class Operators(DefaultOperatorResolver):
    """formulaic's operators, with %in% binding as in R: tighter than *, looser than :."""

    @property
    def operators(self) -> list[Operator]:
        others = [operator for operator in super().operators if operator.symbol != "in"]
        return [*others, Operator("in", arity=2, precedence=250, associativity="left")]


PARSER = DefaultFormulaParser(Operators(), include_intercept=False)


def expand_terms(skeleton: str, names: list[str]) -> tuple[Terms, bool]:
    """The terms in R's order, and whether there is an intercept.

    In `skeleton`, v0 stands for the variable `names[0]`, and n1 for the number 1.

    >>> expand_terms("v0 / v1 - n1", ["school", "age"])
    ([frozenset({0}), frozenset({0, 1})], False)
    """
    try:
        tree = PARSER.get_ast(skeleton)
    except FormulaParsingError:
        tree = None
    if tree is None:
        raise CourseError("Can't read the formula: look for a missing or a spare + in it.")
    algebra = Algebra(names)
    terms = sorted(dict.fromkeys(algebra.expand(tree)), key=len)
    return terms, algebra.intercept
