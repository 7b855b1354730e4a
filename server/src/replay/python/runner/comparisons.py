"""Finds the comparisons in Python source, and rewrites it so that a run shows their operands."""

from __future__ import annotations

import ast
from typing import NamedTuple

#: Called with a comparison's place, an operand's position and its value, which it gives back.
HOOK = "__windowlint_operand__"

OPERATORS = {ast.Gt: "gt", ast.GtE: "ge", ast.Lt: "lt", ast.LtE: "le", ast.Eq: "eq", ast.NotEq: "ne"}
#: For each argument after the readings: its keyword, and how they are compared with it.
METHODS = {
    **{name: [("other", name)] for name in OPERATORS.values()},
    "between": [("left", "ge"), ("right", "le")],
    "clip": [("lower", "ge"), ("upper", "le")],
    "isin": [("values", "eq")],
    "cut": [("bins", "gt")],
    "digitize": [("bins", "ge")],
    "greater": [("", "gt")],
    "greater_equal": [("", "ge")],
    "less": [("", "lt")],
    "less_equal": [("", "le")],
}
LIBRARIES = ("np", "numpy", "pd", "pandas")
#: A limit hides nothing unless every reading is past it.
LIMITS = ("clip",)


class Pair(NamedTuple):
    operator: str
    #: The position of the other operand. With none, the value is tested for truth.
    left: int | None


class Place(NamedTuple):
    file: str
    line: int
    source: str
    is_limit: bool
    #: By the position of the right operand.
    pairs: dict[int, Pair]


class Instrumenter(ast.NodeTransformer):
    """Only operands are wrapped, so the script computes what it always does."""

    def __init__(self) -> None:
        self.places: list[Place] = []
        self.strings: dict[str, None] = {}
        self.file = self.text = ""

    def instrument(self, text: str, file: str) -> ast.Module:
        self.file, self.text = file, text
        return ast.fix_missing_locations(self.visit(ast.parse(text)))

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if isinstance(node.value, str) and len(node.value) < 50:
            self.strings[node.value] = None
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        pairs = {at + 1: Pair(OPERATORS[type(op)], at) for at, op in enumerate(node.ops) if type(op) in OPERATORS}
        if pairs:
            place = self.add(node, pairs)
            node.left, *node.comparators = (wrap(place, *it) for it in enumerate([node.left, *node.comparators]))
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        method = node.func
        if not isinstance(method, ast.Attribute) or any(isinstance(it, ast.Starred) for it in node.args):
            return node
        if method.attr == "astype" and [ast.unparse(it).strip("'") for it in node.args] == ["bool"]:
            method.value = self.tested_for_truth(method.value)
        if method.attr not in METHODS:
            return node
        parameters = METHODS[method.attr]
        pairs = {at + 1: Pair(operator, 0) for at, (_, operator) in enumerate(parameters)}
        place = self.add(node, pairs, method.attr in LIMITS)
        is_function = isinstance(method.value, ast.Name) and method.value.id in LIBRARIES
        if not is_function:
            method.value = wrap(place, 0, method.value)
        node.args = [wrap(place, *it) for it in enumerate(node.args, 0 if is_function else 1)]
        positions = {name: at + 1 for at, (name, _) in enumerate(parameters)}
        for keyword in node.keywords:
            if keyword.arg in positions:
                keyword.value = wrap(place, positions[keyword.arg], keyword.value)
        return node

    def visit_If(self, node: ast.If | ast.IfExp) -> ast.AST:
        is_plain = isinstance(node.test, (ast.Name, ast.Subscript, ast.Attribute))
        self.generic_visit(node)
        if is_plain:
            node.test = self.tested_for_truth(node.test)
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        return self.visit_If(node)

    def tested_for_truth(self, node: ast.expr) -> ast.expr:
        return wrap(self.add(node, {0: Pair("ne", None)}), 0, node)

    def add(self, node: ast.expr, pairs: dict[int, Pair], is_limit: bool = False) -> int:
        source = " ".join((ast.get_source_segment(self.text, node) or "").split())
        self.places.append(Place(self.file, node.lineno, source[:80], is_limit, pairs))
        return len(self.places) - 1


def wrap(place: int, position: int, operand: ast.expr) -> ast.expr:
    call = ast.Call(ast.Name(HOOK, ast.Load()), [ast.Constant(place), ast.Constant(position), operand], [])
    return ast.copy_location(call, operand)
