"""How the value of one property becomes numbers. What is unknown is all zeros, which no known value is."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pineal.brains.naming import words_for
from pineal.contract.kinds import Property
from pineal.contract.types import same
from pineal.contract.values import EntityId, is_number, to_point
from pineal.mind.records import Record

_LARGEST = float(np.finfo(np.float32).max)


class Viewer(NamedTuple):
    id: EntityId
    record: Record
    origin: Sequence[float]  # What points are measured from.


class Feature(NamedTuple):
    """A column for each of `amounts`, which may be any number, and then for each of `flags`, from -1 to 1."""

    name: str
    amounts: tuple[str, ...]  # What follows the property's name in the column's.
    flags: tuple[str, ...]
    numbers: Callable[[Any, Viewer], Sequence[float] | None]  # None if the value cannot be given.


def features(prop: Property, listed: Sequence[Any] | None, *, own: bool, shared: bool) -> tuple[list[Feature], str]:
    """Its features, and what they leave out, if anything. `shared` says that the viewer has the property too."""
    name, kind = prop.name, prop.type
    alike = [Feature(name, (), (f"=me.{name}",), lambda value, me: _alike(value, me, name))] * (shared and not own)
    if kind.form == "collection":
        members = listed or (kind.items.choices if kind.items else ())
        labels = (" size", *(f"[{words_for(each)}]" for each in members))
        lost = "" if members else "only its size is given, as its members are not listed"
        return [Feature(name, labels, (" known",), lambda value, _: _contents(value, members))], lost
    if choices := listed or kind.choices:
        values = [*choices, *[None] * (kind.optional and None not in choices)]
        labels = (*(f"={words_for(each)}" for each in values), *[" unlisted"] * bool(listed))
        return [Feature(name, (), labels, lambda value, _: _one_hot(value, values, bool(listed))), *alike], ""
    if name == "facing" and kind.form in ("any", "int", "float", "point"):
        return [Feature(name, (), (".x", ".y"), _heading)], ""
    if own and name == "pos":
        return [Feature(name, (".x", ".y"), (" known",), lambda value, _: value and (*value[:2], 1.0))], ""
    if kind.form == "point":
        return [Feature(name, (".dx", ".dy", ".distance"), (" known",), _offset)], ""
    if kind.form == "bool":
        return [Feature(name, (), ("",), lambda value, _: None if value is None else (1.0 if value else -1.0,))], ""
    if kind.form == "entity":
        return [Feature(name, (), ("=None", "=me", "=another"), _reference)], ""
    if kind.form == "str":
        return alike, "it is text, and its values are not listed"
    number = Feature(name, ("",), (" known",), _number)
    if kind.form == "any":
        return [number, *alike], "it has no type, so it is given only while it is a number, True or False"
    return [number], ""


def _number(value: Any, _: object = None) -> tuple[float, float] | None:
    return (value, 1.0) if (is_number(value) or isinstance(value, bool)) and abs(value) <= _LARGEST else None


def _alike(value: Any, me: Viewer, name: str) -> tuple[float] | None:
    return (1.0 if same(value, me.record.value(name)) else -1.0,) if name in me.record.facts else None


def _one_hot(value: Any, values: Sequence[Any], open_ended: bool) -> list[bool]:
    marks = [same(value, each) for each in values]
    return [*marks, not any(marks)] if open_ended else marks


def _reference(value: Any, me: Viewer) -> tuple[bool, ...]:
    return value is None, value == me.id, value not in (None, me.id)


def _offset(value: Any, me: Viewer) -> tuple[float, ...] | None:
    if (point := to_point(value)) is None:
        return None
    gaps = [part - base for part, base in zip(point, me.origin, strict=False)]
    return gaps[0], gaps[1], math.hypot(*gaps), 1.0


def _heading(value: Any, _: Viewer) -> tuple[float, float] | None:
    """A unit vector, so that 359 degrees lies beside 0."""
    if is_number(value) and math.isfinite(value):
        return math.cos(math.radians(value)), math.sin(math.radians(value))
    vector = to_point(value)
    return (vector[0] / length, vector[1] / length) if vector and (length := math.hypot(*vector[:2])) else None


def _contents(value: Any, members: Sequence[Any]) -> list[float] | None:
    """How many it holds of each member. A mapping to numbers, such as an inventory, says that itself."""
    if not isinstance(value, Collection):
        return None

    def count(item: Any) -> float:
        return number[0] if isinstance(value, Mapping) and (number := _number(value[item])) else 1.0

    return [len(value), *(sum(count(item) for item in value if same(item, member)) for member in members), 1.0]
