"""Reads a `gives` as the facts that it sets, among them the parts of a collection."""

import ast
from collections.abc import Collection
from typing import Any, NamedTuple

from pineal.brains.core.formulas import loosely
from pineal.brains.goap.parts import HAS, named, selection
from pineal.brains.goap.terms import Term
from pineal.contract.conditions import UNKNOWN, Expression
from pineal.contract.conditions.expression import tree_of
from pineal.contract.effects import effects_of
from pineal.contract.model import Model


class Gift(NamedTuple):
    """`owner` is empty for a name on the blackboard. `value` is worked out in the state before the action."""

    owner: str
    name: str
    how: str | None  # With `item`, it sets only a part.
    item: Expression | None
    value: Term
    constant: Any


def gifts_of(gives: Expression, variables: Collection[str], model: Model | None) -> tuple[list[Gift], list[Expression]]:
    """With the parts of it that do not say what to set."""

    def gift(owner: str, name: str, how: str | None, item: ast.expr | None, value: ast.expr) -> Gift:
        try:
            constant = ast.literal_eval(value)
        except (ValueError, TypeError):
            constant = UNKNOWN
        key = None if item is None else loosely(without_old(item), "gives")
        return Gift(owner, name, how, key, Term(loosely(without_old(value), "gives"), model), constant)

    effects, vague = effects_of(gives, variables), []
    gifts = [gift(each.owner, each.name, None, None, tree_of(each.text)) for each in effects.assignments]
    for part in effects.vague:
        target, value = (None, None) if part.opaque else _sides(tree_of(part.text))
        whole, how, item = (target and selection(target)) or (None, None, None)
        owner, name = (whole and named(whole)) or (None, "")
        if value is None or owner is None or not (owner or name in variables):
            vague.append(part)
        elif how == HAS and isinstance(target, ast.Compare) and isinstance(value, ast.Constant):
            gifts.append(gift(owner, name, how, item, ast.Constant(value.value == isinstance(target.ops[0], ast.In))))
        else:
            gifts.append(gift(owner, name, how, item, value))
    return gifts, vague


def _sides(node: ast.expr) -> tuple[ast.expr, ast.expr]:
    match node:
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return operand, ast.Constant(False)
        case ast.Compare(left=left, ops=[ast.Eq() | ast.Is()], comparators=[right]):
            return left, right
    return node, ast.Constant(True)


class _WithoutOld(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        return node.args[0] if ast.unparse(node.func) == "old" else node


def without_old(node: ast.expr) -> str:
    return ast.unparse(_WithoutOld().visit(node))
