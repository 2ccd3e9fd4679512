"""Checks a condition's syntax tree against the whitelist and the contract, and notes what it reads."""

import ast
from collections.abc import Mapping
from enum import Enum

from pineal.contract.conditions.scope import Vocabulary
from pineal.contract.errors import ContractError, near_miss, suggest
from pineal.contract.time_words import WORDS
from pineal.contract.types import ANY, BOOL, NUMBER, TEXT, ValueType

VISIBLE = "@visible"  # Stands among property names for "is in view".

# Name: (fewest arguments, most, result).
_FUNCTIONS = {
    "abs": (1, 1, NUMBER),
    "age": (1, 1, NUMBER),
    "ago": (1, 1, ValueType("str", choices=WORDS)),
    "distance": (2, 2, NUMBER),
    "held": (1, 2, BOOL),
    "known": (1, 1, BOOL),
    "len": (1, 1, NUMBER),
    "max": (1, 16, ANY),
    "min": (1, 16, ANY),
    "old": (1, 1, ANY),
    "round": (1, 1, NUMBER),
    "stale": (1, 1, BOOL),
    "visible": (1, 1, BOOL),
}
QUANTIFIERS = ("all", "any", "sum")
_MOST_LOOPS = 2  # One inside another. Each multiplies the cost.
_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow)
_NUMERIC = ("bool", "int", "float")


class Checker:
    def __init__(self, names: Mapping[str, ValueType], vocabulary: Vocabulary, *, allow_old: bool) -> None:
        self._types = names
        self._loops: list[str] = []
        self._vocabulary = vocabulary
        self._allow_old = allow_old
        self.names: set[str] = set()
        self.props: set[str] = set()
        self.polled = False  # It can change with no property changing, or changes with every move.
        self.indirect = False  # It reads an entity that none of its names is bound to.

    def check(self, node: ast.expr) -> ValueType:
        match node:
            case ast.Constant(value=None):
                return ANY
            case ast.Constant(value=bool() | int() | float() | str() as value):
                return TEXT if isinstance(value, str) else BOOL if isinstance(value, bool) else NUMBER
            case ast.Name(id=name):
                return self._name(name)
            case ast.Attribute(value=owner, attr=name):
                return self._attribute(owner, name)
            case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
                self._all(items)
                return ValueType("collection")
            case ast.Subscript(value=owner, slice=index):
                self._all([owner, index])
                return ANY
            case ast.BoolOp(values=items):
                self._all(items)
                return ANY
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                self.check(operand)
                return BOOL
            case ast.UnaryOp(op=ast.USub() | ast.UAdd(), operand=operand):
                return self._numbers([operand])
            case ast.BinOp(left=left, op=op, right=right) if isinstance(op, _ARITHMETIC):
                return self._numbers([left, right])
            case ast.IfExp(test=test, body=body, orelse=orelse):
                self._all([test, body, orelse])
                return ANY
            case ast.Compare():
                return self._compare(node)
            case ast.Call(func=ast.Name(id=name), args=[ast.GeneratorExp() as loop], keywords=[]) if (
                name in QUANTIFIERS
            ):
                return self._loop(name, loop)
            case ast.Call(func=ast.Name(id=name), args=args, keywords=[]):
                return self._call(name, args)
        raise ContractError(
            f"`{ast.unparse(node)}` is not allowed in a condition; use names, properties, subscripts, "
            "comparisons, arithmetic, and/or/not/in and the built-in functions, or pass a Python function"
        )

    def _all(self, nodes: list[ast.expr]) -> list[ValueType]:
        return [self.check(node) for node in nodes]

    def _name(self, name: str) -> ValueType:
        if name not in self._types:
            hint = near_miss(name, [*self._types, "True", "False", "None"])
            if hint is None:
                hint = f"use {', '.join(self._types)}, a property such as me.{name}, or quotes for text"
            raise ContractError(f"{name!r} is not a name here; {hint}")
        if name not in self._loops:
            self.names.add(name)
        return self._types[name]

    def _loop(self, function: str, loop: ast.GeneratorExp) -> ValueType:
        match loop.generators:
            case [ast.comprehension(target=ast.Name(id=name), iter=source, ifs=tests, is_async=0)]:
                over, outer = self.check(source), self._types
            case _:
                raise ContractError(
                    f"{function}() takes one `for` with one name, as in {function}(x.lit for x in lamps)"
                )
        if over.form not in ("collection", "any"):
            raise ContractError(f"`{ast.unparse(source)}` is {over}, so `for` cannot go through it")
        if name in outer:
            raise ContractError(f"{name!r} already has a meaning here; give `for` another name")
        if len(self._loops) >= _MOST_LOOPS:
            raise ContractError(f"a condition may nest at most {_MOST_LOOPS} `for`s")
        self._types, self.indirect = {**outer, name: over.items or ANY if over.container is not dict else ANY}, True
        self._loops.append(name)
        self._all(tests)
        found = self._numbers([loop.elt]) if function == "sum" else self.check(loop.elt)
        self._types = outer
        self._loops.pop()
        return found if function == "sum" else BOOL

    def _attribute(self, owner: ast.expr, name: str) -> ValueType:
        if name.startswith("_"):
            raise ContractError(f"a condition cannot read {name!r}, or any name that starts with '_'")
        owner_type = self.check(owner)
        if owner_type.form not in ("entity", "any", "collection"):
            raise ContractError(f"`{ast.unparse(owner)}` is {owner_type}, so it has no property {name!r}")
        self.props.add(name)
        self.indirect |= not isinstance(owner, ast.Name)
        if owner_type.form == "entity" or (owner_type.form == "any" and isinstance(owner, ast.Name)):
            return self._vocabulary(owner_type.kinds, name)
        return ANY

    def _numbers(self, nodes: list[ast.expr]) -> ValueType:
        for node, found in zip(nodes, self._all(nodes), strict=True):
            if found.form not in ("any", *_NUMERIC):
                raise ContractError(f"`{ast.unparse(node)}` is {found}, but arithmetic needs numbers")
        return NUMBER

    def _compare(self, node: ast.Compare) -> ValueType:
        sides = [node.left, *node.comparators]
        types = self._all(sides)
        for i, op in enumerate(node.ops):
            right = sides[i + 1]
            if isinstance(op, ast.In | ast.NotIn):
                for item in right.elts if isinstance(right, ast.Tuple | ast.List | ast.Set) else []:
                    self._comparable(sides[i], types[i], item)
            else:
                self._comparable(sides[i], types[i], right)
                self._comparable(right, types[i + 1], sides[i])
        return BOOL

    def _comparable(self, node: ast.expr, found: ValueType, other: ast.expr) -> None:
        """Catch a comparison with a literal that could never come out true."""
        if not isinstance(other, ast.Constant) or other.value is None:
            return
        value, text = other.value, ast.unparse(node)
        if found.choices:
            try:
                found.accept(value)
            except ValueError:
                options = [choice.name if isinstance(choice, Enum) else choice for choice in found.choices]
                raise ContractError(f"`{text}` is never {value!r}; {suggest(value, options)}") from None
        elif found.form in (_NUMERIC if isinstance(value, str) else ("str",)):
            raise ContractError(f"`{text}` is {found}, so it cannot be compared with {value!r}")

    def _call(self, name: str, args: list[ast.expr]) -> ValueType:
        if name in QUANTIFIERS:
            raise ContractError(f"{name}() takes a `for`, as in {name}(x.lit for x in lamps)")
        if name in ("held", "old") and self._loops:
            raise ContractError(f"{name}() cannot stand inside a `for`; put it round the whole")
        if name not in _FUNCTIONS:
            raise ContractError(f"conditions have no function {name!r}; {suggest(name, [*_FUNCTIONS, *QUANTIFIERS])}")
        fewest, most, result = _FUNCTIONS[name]
        if not fewest <= len(args) <= most:
            wanted = f"{fewest}" if fewest == most else f"{fewest} to {most}"
            raise ContractError(f"{name}() takes {wanted} argument{'s' * (most > 1)}, not {len(args)}")
        if name == "old" and not self._allow_old:
            raise ContractError("old() is the value before an action, so it belongs only in `gives`")
        types = self._all(args)
        if name in ("age", "ago", "stale", "visible", "distance"):
            forms = ("entity", "any", "str", "int", *(("point", "collection") if name == "distance" else ()))
            for arg, found in zip(args, types, strict=True):
                if found.form not in forms:
                    raise ContractError(f"{name}() needs an entity, but `{ast.unparse(arg)}` is {found}")
                self.indirect |= not isinstance(arg, ast.Name | ast.Tuple)
        if name == "held" and len(args) == 2 and types[1].form == "str":
            self._comparable(ast.Name("a span of time"), _FUNCTIONS["ago"][2], args[1])
        if name == "visible":
            self.props.add(VISIBLE)
        self.polled |= name in ("age", "ago", "stale", "distance", "held")
        return types[0] if name == "old" else result
