"""Conditions on the game's own objects, for a brain that has no world."""

import ast
from collections.abc import Mapping
from typing import Any

from pineal.brains.core.nodes import Reader
from pineal.contract.conditions import UNKNOWN, Expression, Unknown
from pineal.contract.conditions.build import UNDEFINED, Builder
from pineal.contract.conditions.expression import tree_of
from pineal.contract.conditions.scope import Objects
from pineal.contract.errors import suggest
from pineal.contract.time_words import TimeWords
from pineal.contract.values import a_or_an, to_point
from pineal.space.terrain import distance


def read(owner: Any, name: str) -> Any:
    if owner is None:
        raise Unknown(name)
    try:
        value = owner[name] if isinstance(owner, dict) else getattr(owner, name)
    except AttributeError:
        if hasattr(type(owner), name):  # The mistake is inside a property.
            raise
        hint = suggest(name, [each for each in dir(owner) if not each.startswith("_")])
        raise AttributeError(
            f"a condition reads {name!r}, which {a_or_an(type(owner).__name__)} lacks; {hint}"
        ) from None
    return to_point(value) or value if name == "pos" else value


class ObjectScope(Objects):
    words = TimeWords()
    read = staticmethod(read)

    def __init__(self, now: float) -> None:
        self.now = now

    def since(self, owner: Any, name: str) -> float:
        return self.now


class _Direct(Builder):
    """Its closures take the run in place of a Context, which spares making one in each tick."""

    def __init__(self, readers: Mapping[str, Reader]) -> None:
        super().__init__()
        self._readers = readers

    def build(self, node: ast.expr) -> Any:
        match node:
            case ast.Name(id="me"):
                return lambda run: run.me
            case ast.Name(id=name):
                return _known(self._readers[name], name)
            case ast.Attribute(value=ast.Name(id="me"), attr=name):
                return lambda run: read(run.me, name)
            case ast.Attribute(value=value, attr=name):
                owner = self.build(value)
                return lambda run: read(owner(run), name)
            case ast.Call(func=ast.Name(id="distance"), args=[one, other]):
                here, there = self.build(one), self.build(other)
                return lambda run: distance(_place(here(run)), _place(there(run)))
        return super().build(node)


def _known(reader: Reader, name: str) -> Reader:
    def known(run: Any) -> Any:
        if (value := reader(run)) is UNKNOWN:
            raise Unknown(name)
        return value

    return known


def _place(value: Any) -> Any:
    return to_point(value) or read(value, "pos")


def quick(expression: Expression, readers: Mapping[str, Reader]) -> Reader | None:
    """None for one with a loop or a `held`, which need a Context."""
    tree = tree_of(expression.text)
    if expression.remembers or any(isinstance(node, ast.GeneratorExp) for node in ast.walk(tree)):
        return None
    code = _Direct(readers).build(tree)

    def value(run: Any) -> Any:
        try:
            return code(run)
        except UNDEFINED:
            return UNKNOWN

    return value
