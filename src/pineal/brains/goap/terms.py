"""A formula as a planner needs it: with the facts that it may read, known before it is evaluated."""

import ast
from collections.abc import Callable, Mapping
from typing import Any

from pineal.brains.core.formulas import free_names, loosely
from pineal.brains.goap.parts import named, selection
from pineal.contract.conditions import Expression
from pineal.contract.conditions.expression import tree_of
from pineal.contract.kinds import INSIDE
from pineal.contract.model import Model

POS = "pos"
_PURE = frozenset({"abs", "len", "max", "min", "round"})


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
        self.places = tuple(loosely(text, "a place") for text in filter(None, map(_place, nodes)))
        loose |= {POS} if self.calls & {"distance", "visible"} else set()
        self.parts = _parts(nodes)
        self.loose = frozenset(loose | _behind({node.attr for node in attributes}, model))
        self.props = self.loose | {name for _, name in self.direct}

    def members(self, model: Model | None) -> "tuple[str, Term, list[Term]] | None":
        """Of `all(...)` or `not any(...)`: the name, the collection, and what must hold for each member."""
        tree = tree_of(self.text)
        negated = isinstance(tree, ast.UnaryOp) and isinstance(tree.op, ast.Not)
        match tree.operand if isinstance(tree, ast.UnaryOp) and negated else tree:
            case ast.Call(func=ast.Name(id=name), args=[ast.GeneratorExp(elt=body, generators=[loop])]):
                if name == ("any" if negated else "all"):
                    texts = [
                        *(f"not ({ast.unparse(test)})" for test in loop.ifs),
                        f"{'not ' * negated}({ast.unparse(body)})",
                    ]
                    each = terms_of(loosely(" or ".join(texts), "a goal"), model)
                    return ast.unparse(loop.target), Term(loosely(ast.unparse(loop.iter), "a goal"), model), each
        return None

    def about(self, args: Mapping[str, Any], label: Callable[[Any], str]) -> str:
        """Its text, with what each name stands for."""
        tree = tree_of(self.text)
        named = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in args]
        for node in named:
            node.id = label(args[node.id])
        return ast.unparse(tree) if named else self.text


def _place(node: ast.AST) -> str | None:
    """What the character could walk to, to make this true."""
    match node:
        case ast.Call(func=ast.Name(id="visible"), args=[target]):
            return ast.unparse(target)
        case ast.Call(func=ast.Name(id="distance"), args=[one, other]):
            own = "me"
        case ast.Compare(left=one, ops=[ast.Eq() | ast.Is()], comparators=[other]):
            own = f"me.{INSIDE}"
        case _:
            return None
    pair = [ast.unparse(one), ast.unparse(other)]
    return pair[pair[0] == own] if pair.count(own) == 1 else None


def _parts(nodes: list[ast.AST]) -> dict[tuple[str, str], list[tuple[str, Expression]]]:
    """For each property of which it reads only certain parts: those."""
    found: dict[tuple[str, str], list[tuple[str, Expression]]] = {}
    wholes = set()
    for whole, how, item in filter(None, map(selection, nodes)):
        if isinstance(item, ast.Constant | ast.Name) and (name := named(whole)):
            found.setdefault(name, []).append((how, loosely(ast.unparse(item), "an item")))
            wholes.add(whole)
    read_whole = {named(node) for node in nodes if node not in wholes}
    return {name: parts for name, parts in found.items() if name not in read_whole}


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
