"""Reads a `gives` as assignments: for an action with no handler, and to foresee what one would bring about."""

import ast
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from pineal.contract.conditions import Expression
from pineal.contract.conditions.build import UNDEFINED, Builder, Code, Context
from pineal.contract.conditions.scope import UNKNOWN, Scope
from pineal.contract.errors import ContractError
from pineal.contract.ontology import Ontology
from pineal.contract.types import ValueType
from pineal.contract.values import EntityId, is_id


@dataclass(frozen=True)
class Effect:
    """One part of a `gives` that sets a property."""

    owner: str  # The name that the entity has in the condition. Empty for a variable.
    name: str
    text: str  # Of its value.
    constant: Any  # Its value, or UNKNOWN if that must be worked out.
    _code: Code = field(compare=False, repr=False)


@dataclass(frozen=True)
class Effects:
    gives: Expression
    assignments: tuple[Effect, ...]
    vague: tuple[Expression, ...]  # The parts that set no one value. With none, `gives` says everything.

    def values(self, scope: Scope, bound: Mapping[str, Any]) -> dict[tuple[EntityId, str], Any]:
        """The new value of each property, worked out before any is set. It may be UNKNOWN."""
        context = Context(scope, bound, before=self.gives.snapshot(scope, bound))
        found: dict[Any, Any] = {}
        for effect in self.assignments:
            if is_id(id := bound.get(effect.owner)):
                try:
                    found[id, effect.name] = effect._code(context)
                except UNDEFINED:
                    found[id, effect.name] = UNKNOWN
        return found


def effects_of(gives: Expression, variables: Collection[str] = ()) -> Effects:
    """`x.p`, `not x.p`, `x.p is None` and `x.p == value` set one, unless the value reads what is being set.

    Each of `variables` is a bare name that can be set as `x.p` can.
    """
    if not isinstance(gives.source, str):
        return Effects(gives, (), () if gives.source is True else (gives,))
    parts = [(part, _assignment(ast.parse(part.text, mode="eval").body, variables)) for part in _conjuncts(gives)]
    written = {found[:2] for _, found in parts if found}
    written |= {("*", name) for owner, name in written if owner}
    assignments, vague = [], []
    for part, found in parts:
        if found is None or found[1] == "id" or not written.isdisjoint(_read_afterwards(found[2])):
            vague.append(part)
            continue
        try:
            constant = ast.literal_eval(found[2])
        except (ValueError, TypeError):
            constant = UNKNOWN
        assignments.append(Effect(*found[:2], ast.unparse(found[2]), constant, Builder().build(found[2])))
    return Effects(gives, tuple(assignments), tuple(vague))


def settable(gives: Expression, names: Mapping[str, ValueType], ontology: Ontology) -> Effects:
    """Its effects, if Pineal can make them true with no handler. Otherwise it raises with the reason."""
    effects = effects_of(gives)
    for part in effects.vague:
        raise ContractError(
            f"`{part.text}` does not say what to set; write `x.p`, `not x.p` or `x.p == value`, with old() round "
            "anything in the value that is being set"
        )
    for effect in effects.assignments:
        if names[effect.owner].form != "entity":
            raise ContractError(f"{effect.owner} is {names[effect.owner]}, so its {effect.name} cannot be set")
        for kind in (kind for kind in ontology.kinds.values() if kind.is_a(names[effect.owner].kinds)):
            if prop := kind.properties.get(effect.name):
                source = kind.sources.get(effect.name)
                if prop.static or not ((source and source.paths) or (effect.name == "pos" and kind.move)):
                    what = "static" if prop.static else "worked out, not stored"
                    raise ContractError(f"{kind.name}.{effect.name} is {what}, so it cannot be set")
    return effects


def _conjuncts(expression: Expression) -> list[Expression]:
    parts = expression.parts
    return [leaf for part in parts for leaf in _conjuncts(part)] if parts[1:] else [expression]


def _assignment(node: ast.expr, variables: Collection[str]) -> tuple[str, str, ast.expr] | None:
    ways: list[tuple[ast.expr, ast.expr]]
    match node:
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            ways = [(operand, ast.Constant(False))]
        case ast.Compare(left=left, ops=[ast.Eq() | ast.Is()], comparators=[right]):
            ways = [(left, right), (right, left)]
        case _:
            ways = [(node, ast.Constant(True))]
    for target, value in ways:
        if isinstance(target, ast.Attribute) and isinstance(target.value, ast.Name):
            return target.value.id, target.attr, value
        if isinstance(target, ast.Name) and target.id in variables:
            return "", target.id, value
    return None


def _read_afterwards(node: ast.AST) -> set[tuple[str, str]]:
    """What it reads outside any `old(...)`: each with its owner's name, which is "*" if that could be anyone."""
    match node:
        case ast.Call(func=ast.Name(id="old")):
            return set()
        case ast.GeneratorExp():
            return {
                ("*" if owner else "", name)
                for part in ast.iter_child_nodes(node)
                for owner, name in _read_afterwards(part)
            }
    own = {(getattr(node.value, "id", "*"), node.attr)} if isinstance(node, ast.Attribute) else set()
    own |= {("", node.id)} if isinstance(node, ast.Name) else set()
    return own.union(*map(_read_afterwards, ast.iter_child_nodes(node)))
