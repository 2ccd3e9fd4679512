"""Works out a formula for many entities at once, a column at a time, with the very operations used for one.

It covers arithmetic on properties and distances, which is what `best=` spends its time on. Whatever branches is left
out, since a column cannot be short-circuited.
"""

import ast
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from pineal.contract.conditions.build import ARITHMETIC, Builder, Context, place_of
from pineal.contract.values import EntityId

Reader = Callable[[Sequence[EntityId], str], list[Any]]  # One property of each entity. It raises if any lacks that.
Column = Callable[[Context, Sequence[EntityId], Reader], Iterable[Any]]

_NUMBERS = {bool, int, float}


def _numbers(column: Iterable[Any]) -> list[Any]:
    if not set(map(type, values := list(column))) <= _NUMBERS:
        raise TypeError
    return values


def _is(node: ast.expr, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def _varies(node: ast.expr, name: str) -> bool:
    return any(isinstance(part, ast.Name) and part.id == name for part in ast.walk(node))


def build_column(node: ast.expr, name: str) -> Column | None:
    """`name` stands for each entity in turn. The column may raise wherever one entity's value would be unknown."""
    if not _varies(node, name):
        code = Builder().build(node)
        return lambda c, ids, _: itertools.repeat(code(c), len(ids))
    match node:
        case ast.Attribute(value=owner, attr=prop) if _is(owner, name) and prop != "id":
            return lambda _, ids, read: read(ids, prop)
        case ast.Call(func=ast.Name(id="distance"), args=[a, b]) if _varies(a, name) != _varies(b, name):
            if _is(a, name) or _is(b, name):
                fixed = Builder().build(b if _is(a, name) else a)
                return lambda c, ids, read: map(
                    math.dist, itertools.repeat(place_of(c, "", fixed(c))), read(ids, "pos")
                )
        case ast.UnaryOp(op=op, operand=operand) if type(op) in ARITHMETIC:
            return _apply(ARITHMETIC[type(op)], [operand], name)
        case ast.BinOp(op=op, left=left, right=right):
            return _apply(ARITHMETIC[type(op)], [left, right], name)
    return None


def _apply(operation: Callable[..., Any], operands: list[ast.expr], name: str) -> Column | None:
    columns = [column for operand in operands if (column := build_column(operand, name))]
    if len(columns) < len(operands):
        return None
    return lambda c, ids, read: map(operation, *(_numbers(column(c, ids, read)) for column in columns))


def scores(column: Column, context: Context, ids: Sequence[EntityId], read: Reader) -> list[float]:
    values = _numbers(column(context, ids, read))
    if any(map(math.isnan, values)) or bool in map(type, values):
        raise ValueError
    return values
