"""A formula as a planner needs it: with the facts that it may read, known before it is evaluated."""

import ast
from collections.abc import Callable, Mapping
from typing import Any

from pineal.brains.core.formulas import free_names, loosely
from pineal.contract.conditions import Expression
from pineal.contract.conditions.expression import tree_of
from pineal.contract.model import Model

POS = "pos"
_PURE = frozenset({"abs", "len", "max", "min", "round", "old"})


class Term:
    """`direct` has each `name.property`. `loose` has the properties that it may read of any entity at all."""

    def __init__(self, expression: Expression, model: Model | None) -> None:
        self.expression, self.text = expression, expression.text
        nodes = list(ast.walk(tree_of(self.text)))
        self.names = frozenset(free_names(self.text))
        attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
        owners = {node: getattr(node.value, "id", None) for node in attributes}
        self.direct = frozenset((name, node.attr) for node, name in owners.items() if name in (*self.names, "me"))
        loose = {node.attr for node, name in owners.items() if name not in (*self.names, "me")}
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        self.calls = frozenset(ast.unparse(call.func) for call in calls) - _PURE
        # What the character could walk to, to make it true.
        pairs = ([*map(ast.unparse, call.args)] for call in calls if ast.unparse(call.func) == "distance")
        self.places = tuple(loosely(pair[pair[0] == "me"], "a place") for pair in pairs if pair.count("me") == 1)
        loose |= {POS} if "distance" in self.calls else set()
        self.loose = frozenset(loose | _behind({node.attr for node in attributes}, model))
        self.props = self.loose | {name for _, name in self.direct}

    def about(self, args: Mapping[str, Any], label: Callable[[Any], str]) -> str:
        """Its text, with what each name stands for."""
        tree = tree_of(self.text)
        named = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in args]
        for node in named:
            node.id = label(args[node.id])
        return ast.unparse(tree) if named else self.text


def _behind(names: set[str], model: Model | None) -> set[str]:
    """The properties that these are derived from."""
    found: set[str] = set()
    formulas = (
        [(p.name, p.formula) for kind in model.ontology.kinds.values() for p in kind.properties.values()]
        if model
        else []
    )
    while more := {read for name, f in formulas if f and name in names | found for read in f.props} - found:
        found |= more
    return found


def terms_of(expression: Expression | None, model: Model | None) -> list[Term]:
    """Its parts between `and`s. Python code cannot be planned with, so it has none."""
    if expression is None or not isinstance(expression.source, str):
        return []
    parts = expression.parts
    return [term for part in parts for term in terms_of(part, model)] if parts[1:] else [Term(expression, model)]
