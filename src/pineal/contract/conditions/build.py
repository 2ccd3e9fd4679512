"""Turns a checked syntax tree into closures. Nothing is ever handed to `eval`."""

import ast
import math
import operator
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pineal.contract.conditions.check import VISIBLE
from pineal.contract.conditions.cost import MOST_STEPS
from pineal.contract.conditions.scope import UNKNOWN, Objects, Scope, Unknown
from pineal.contract.types import same
from pineal.contract.values import EPSILON, EntityId, is_id, to_point
from pineal.space.terrain import Point, distance

# What a sound condition can still raise on odd values: None < 3, 1 / 0, a missing key, entities whose derived
# properties read each other in a ring. All count as unknown.
UNDEFINED = (Unknown, ArithmeticError, LookupError, RecursionError, TypeError, ValueError)

# For each `held(...)`, the time since which it has been true. Kept by whoever evaluates at every change.
Memo = dict[str, float]

_IDS = (str, int)


@dataclass(frozen=True, slots=True)
class Reading:
    """One thing that an evaluation read."""

    text: str
    id: EntityId
    name: str
    value: Any


@dataclass(slots=True)
class Context:
    scope: Scope
    bound: Mapping[str, Any]
    memo: Memo | None = None
    readings: list[Reading] | None = None
    before: Mapping[str, Any] | None = None  # The value of each `old(...)`.

    def read(self, text: str, id: Any, name: str) -> Any:
        if type(id) not in _IDS and not is_id(id) and not isinstance(self.scope, Objects):
            raise Unknown(text)
        if self.readings is None:
            return id if name == "id" and is_id(id) else self.scope.read(id, name)
        value = UNKNOWN
        try:
            value = id if name == "id" else self.scope.read(id, name)
        finally:
            self.note(text, id, name, value)
        return value

    def note(self, text: str, id: EntityId, name: str, value: Any) -> Any:
        if self.readings is not None:
            self.readings.append(Reading(text, id, name, value))
        return value


Code = Callable[[Context], Any]


def _contains(item: Any, collection: Any) -> bool:
    return item in collection if isinstance(collection, str) else any(same(item, each) for each in collection)


def _times(a: Any, b: Any) -> Any:
    """Whole numbers overflow where floats do, so that squaring one again and again cannot fill the memory."""
    if type(product := a * b) is int and product.bit_length() > sys.float_info.max_exp:
        raise OverflowError
    return product


def _bounded(items: tuple[Any, ...]) -> tuple[Any, ...]:
    """A list that is made of two of itself, again and again, would double each time."""
    level: list[Any] = [items]
    count = 0
    while level := [item for each in level for item in each if isinstance(item, tuple | list)]:
        if (count := count + sum(map(len, level))) > MOST_STEPS:
            raise OverflowError
    return items


_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: same,
    ast.Is: same,
    ast.NotEq: lambda a, b: not same(a, b),
    ast.IsNot: lambda a, b: not same(a, b),
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: _contains,
    ast.NotIn: lambda a, b: not _contains(a, b),
}
ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: _times,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,  # In floats, so that it overflows instead of running for ever.
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_PURE: dict[str, Callable[..., Any]] = {"abs": abs, "len": len, "max": max, "min": min, "round": round}


def _number(value: Any) -> Any:
    if type(value) is not float and not isinstance(value, int | float):
        raise TypeError(value)
    return value


class Builder:
    def __init__(self) -> None:
        self.held: list[Code] = []  # Run first, so that a short circuit cannot hide a break from the memo.
        self.old: dict[str, Code] = {}

    def build(self, node: ast.expr) -> Code:
        match node:
            case ast.Constant(value=value):
                return lambda _: value
            case ast.Name(id=name):
                return lambda c: c.bound[name]
            case ast.Attribute():
                return self._attribute(node)
            case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
                parts = [self.build(item) for item in items]
                if all(isinstance(item, ast.Constant) for item in items):
                    return lambda c: tuple(part(c) for part in parts)
                return lambda c: _bounded(tuple(part(c) for part in parts))
            case ast.Subscript():
                owner, index = self.build(node.value), self.build(node.slice)
                return lambda c: owner(c)[index(c)]
            case ast.BoolOp():
                return self._either(node)
            case ast.UnaryOp(op=ast.Not()):
                negated = self.build(node.operand)
                return lambda c: not negated(c)
            case ast.UnaryOp():
                sign, operand = ARITHMETIC[type(node.op)], self.build(node.operand)
                return lambda c: sign(_number(operand(c)))
            case ast.BinOp():
                op, left, right = ARITHMETIC[type(node.op)], self.build(node.left), self.build(node.right)
                return lambda c: op(_number(left(c)), _number(right(c)))
            case ast.IfExp():
                test, body, orelse = self.build(node.test), self.build(node.body), self.build(node.orelse)
                return lambda c: body(c) if test(c) else orelse(c)
            case ast.Compare():
                return self._compare(node)
            case ast.Call(func=ast.Name(id=name), args=[ast.GeneratorExp() as loop]):
                return self._loop(name, loop)
            case ast.Call(func=ast.Name(id=name)):
                return self._call(name, node)
        raise AssertionError(f"the checker let {ast.dump(node)} through")

    def _attribute(self, node: ast.Attribute) -> Code:
        owner, name, text = self.build(node.value), node.attr, ast.unparse(node)

        def attribute(c: Context) -> Any:
            value = owner(c)
            return value[name] if isinstance(value, dict) else c.read(text, value, name)

        return attribute

    def _either(self, node: ast.BoolOp) -> Code:
        parts, stop_on = [self.build(value) for value in node.values], isinstance(node.op, ast.Or)

        def either(c: Context) -> Any:
            for part in parts:
                value = part(c)
                if bool(value) is stop_on:
                    break
            return value

        return either

    def _compare(self, node: ast.Compare) -> Code:
        first = self.build(node.left)
        rest = [(_COMPARISONS[type(op)], self.build(n)) for op, n in zip(node.ops, node.comparators, strict=True)]
        if not rest[1:] and isinstance(limit := node.comparators[0], ast.Constant):  # The commonest of all.
            only, constant = rest[0][0], limit.value
            return lambda c: bool(only(first(c), constant))

        def compare(c: Context) -> bool:
            left = first(c)
            for test, code in rest:
                right = code(c)
                if not test(left, right):
                    return False
                left = right
            return True

        return compare

    def _loop(self, function: str, loop: ast.GeneratorExp) -> Code:
        clause = loop.generators[0]
        name, source, item = ast.unparse(clause.target), self.build(clause.iter), self.build(loop.elt)
        tests = [self.build(test) for test in clause.ifs]

        def values(c: Context) -> Iterator[Any]:
            """What is read of each member is noted under the member's own name."""
            if isinstance(members := source(c), str):
                raise TypeError(members)
            bound = dict(c.bound)
            inner = Context(c.scope, bound, c.memo, None if c.readings is None else [], c.before)
            for bound[name] in members:
                try:
                    found = [item(inner)] if all(test(inner) for test in tests) else []
                except UNDEFINED:
                    found = [UNKNOWN]
                while inner.readings:
                    read = inner.readings.pop(0)
                    c.note(
                        f"{read.id}.{read.name}" if read.name[0] != "@" else read.text, read.id, read.name, read.value
                    )
                yield from found

        def settle(c: Context) -> bool:
            """One member can settle it, though others are unknown."""
            doubt = False
            for value in values(c):
                if value is UNKNOWN:
                    doubt = True
                elif bool(value) is (function == "any"):
                    return function == "any"
            if doubt:
                raise Unknown(function)
            return function == "all"

        return (lambda c: sum(map(_number, values(c)))) if function == "sum" else settle

    def _call(self, name: str, node: ast.Call) -> Code:
        args, text = [self.build(arg) for arg in node.args], ast.unparse(node)
        first = args[0]
        if name in _PURE:
            return lambda c: _PURE[name](*[arg(c) for arg in args])
        if name == "distance":
            here, there = (f"{ast.unparse(arg)}.pos" for arg in node.args)
            return lambda c: distance(place_of(c, here, first(c)), place_of(c, there, args[1](c)))
        if name == "visible":
            return lambda c: c.note(text, id := first(c), VISIBLE, c.scope.visible(c.bound["me"], id))
        if name == "known":
            return lambda c: _attempt(first, c) is not UNKNOWN
        if name == "held":
            self.held.append(_held(text, first, args[1] if args[1:] else lambda _: "a while"))
            return self.held[-1]
        if name == "old":
            self.old[text] = first
            return lambda c: (c.before or {})[text]

        def age(c: Context) -> Any:
            id = first(c)
            seconds = c.scope.age(c.bound["me"], id)
            words = c.scope.words
            value = seconds if name == "age" else words.ago(seconds) if name == "ago" else words.is_stale(seconds)
            return c.note(text, id, f"@{name}", value)

        return age


def place_of(c: Context, text: str, value: Any) -> Point:
    point: Point | None
    if type(value) in _IDS and c.readings is None:  # The usual case, and the inner loop of `best=`.
        point = c.scope.read(value, "pos")
    elif isinstance(c.scope, Objects):
        point = to_point(value) or c.scope.read(value, "pos")
    else:
        point = c.read(text, value, "pos") if is_id(value) else to_point(value)
    if point is None:
        raise Unknown(text)
    return point


def _attempt(code: Code, c: Context) -> Any:
    try:
        return code(c)
    except UNDEFINED:
        return UNKNOWN


def _held(key: str, inner: Code, span: Code) -> Code:
    def held(c: Context) -> bool:
        memo = {} if c.memo is None else c.memo
        readings: list[Reading] = []
        true = False
        try:
            true = bool(inner(Context(c.scope, c.bound, c.memo, readings, c.before)))
        finally:
            if c.readings is not None:
                c.readings += readings
            if not true:
                memo.pop(key, None)
        if not true:
            return False
        if key not in memo:
            # With no earlier look to go by, it has held at least since the last of its inputs changed.
            inputs = (r for r in readings if r.name != "id")
            changes = (c.scope.now if r.name[0] == "@" else c.scope.since(r.id, r.name) for r in inputs)
            memo[key] = max(changes, default=c.scope.now)
        wanted = span(c)
        seconds = c.scope.words.seconds(wanted) if isinstance(wanted, str) else wanted
        return bool(c.scope.now - memo[key] + EPSILON >= seconds)

    return held
