"""Facts that are part of a property: whether a collection has an item, or what it holds under a key or a name."""

import ast
import copy
from collections.abc import Callable, Hashable, Iterable, Mapping, MutableMapping
from typing import Any, NamedTuple

from pineal.contract.conditions import UNKNOWN
from pineal.contract.conditions.build import UNDEFINED
from pineal.contract.types import same

HAS, AT = "has", "at"

Reader = Callable[[Any, str], Any]


def token(value: Any) -> Hashable:
    """What a value is looked up by. It stays as it is if the value is changed afterwards."""
    try:
        hash(value)
    except TypeError:
        if isinstance(value, Mapping):
            return frozenset((key, token(item)) for key, item in value.items())
        if isinstance(value, set):
            return frozenset(value)
        return tuple(map(token, value)) if isinstance(value, list | tuple) else (id, id(value))
    hashable: Hashable = value
    return hashable


class Part(NamedTuple):
    how: str
    item: Hashable  # Its token.


def selection(node: ast.AST) -> tuple[ast.expr, str, ast.expr] | None:
    """The whole, the way in and the item, of `item in whole`, `whole[item]` or `owner.whole.item`."""
    match node:
        case ast.Compare(left=item, ops=[ast.In() | ast.NotIn()], comparators=[whole]):
            how = HAS
        case ast.Subscript(value=whole, slice=item):
            how = AT
        case ast.Attribute(value=ast.Attribute() as whole, attr=name):
            how, item = AT, ast.Constant(name)
        case _:
            return None
    return (whole, how, item) if named(whole) else None


def named(node: ast.AST) -> tuple[str, str] | None:
    """The owner's name, which is empty for the blackboard, and the property's."""
    if isinstance(node, ast.Attribute):
        return (node.value.id, node.attr) if isinstance(node.value, ast.Name) else None
    return ("", node.id) if isinstance(node, ast.Name) else None


def part_of(whole: Any, how: str, item: Any, read: Reader) -> Any:
    if whole is UNKNOWN:
        return UNKNOWN
    try:
        if how == HAS:
            return any(same(item, each) for each in whole)
        return whole[item] if isinstance(whole, Mapping | list | tuple) else read(whole, item)
    except UNDEFINED:
        return UNKNOWN


class _Changed(dict[str, Any]):
    """An object with some other attributes. Conditions read a dict's keys as they do those."""

    def __init__(self, whole: Any, read: Reader) -> None:
        self._whole, self._read = whole, read

    def __missing__(self, name: str) -> Any:
        return self._read(self._whole, name)


def with_parts(whole: Any, parts: Iterable[tuple[str, Any, Any]], read: Reader) -> Any:
    """A copy, with a value for each way in and item."""
    for how, item, value in parts:
        if whole is UNKNOWN or whole is None or value is UNKNOWN:
            continue
        if how == HAS:
            if value != part_of(whole, HAS, item, read):
                items = [*whole, item] if value else [each for each in whole if not same(item, each)]
                whole = type(whole)(items) if type(whole) in (set, frozenset, tuple) else items
            continue
        if isinstance(whole, Mapping):
            whole = copy.copy(whole) if isinstance(whole, MutableMapping) else dict(whole)
        else:
            whole = list(whole) if isinstance(whole, list | tuple) else _Changed(whole, read)
        whole[item] = value
    return whole
