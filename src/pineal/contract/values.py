"""The plain data that may cross between the game and a mind."""

import dataclasses
import math
from collections.abc import Callable, Collection, Iterator, Mapping, Set
from enum import Enum
from typing import Any, NoReturn

import numpy as np

from pineal.space.terrain import Point

EntityId = str | int

EPSILON = 1e-9  # Seconds. Times this close are the same moment, however the steps were summed.
NOBODY = object()  # From `plain`'s `swap`: an entity that has no id to travel by. It becomes None.
_DEEPEST = 32
_ATOMS = frozenset({type(None), bool, int, float, str, bytes})


class FrozenDict(dict[Any, Any]):
    """A dict that cannot be changed."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("this is a read-only copy; copy it with dict(...) to change it")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)


# Stands for an empty dict until there is something to put in one, since thousands of idle agents each have many.
NOTHING: dict[Any, Any] = FrozenDict()


class FrozenSet(frozenset[Any]):
    """A frozenset whose order does not depend on PYTHONHASHSEED."""

    def __iter__(self) -> Iterator[Any]:
        return iter(sorted(super().__iter__(), key=repr))

    def __repr__(self) -> str:
        return "{" + ", ".join(map(repr, self)) + "}" if self else "set()"


class Reference:
    """Stands for an entity, and travels as its id."""

    __slots__ = ("id",)
    id: EntityId


def is_id(value: object) -> bool:
    return isinstance(value, str | int) and not isinstance(value, bool)


def native(value: Any) -> Any:
    """A numpy integer as Python's own, so that it can serve as an id. Anything else as it is."""
    return int(value) if isinstance(value, np.integer) else value


_NUMBERS = (float, int, np.integer, np.floating)  # A union would be built at each call.


def is_number(value: object) -> bool:
    return isinstance(value, _NUMBERS) and not isinstance(value, bool)


def id_order(id: EntityId) -> tuple[bool, EntityId]:
    """A sort key that lets whole-number and text ids mix."""
    return isinstance(id, str), id


def to_point(value: Any) -> Point | None:
    """Two or three finite numbers as a tuple of floats, or None if the value is anything else."""
    if type(value) is tuple and len(value) == 2 and type(value[0]) is type(value[1]) is float:  # The usual case.
        return value if math.isfinite(value[0] + value[1]) else None
    if isinstance(value, str | bytes | Mapping | Set):
        return None
    try:
        if len(value) not in (2, 3) or not all(type(part) is float or is_number(part) for part in value):
            return None
        point = tuple(map(float, value))
    except (TypeError, OverflowError):
        return None
    return point if math.isfinite(sum(point)) else None


def check_seconds(value: Any, what: str, *, optional: bool = False) -> None:
    if not (optional and value is None) and not (is_number(value) and 0 <= value < math.inf):
        raise ValueError(f"{what} must be a number of seconds, 0 or more, not {value!r}")


def check_priority(value: Any) -> None:
    if not is_number(value) or value != value:
        raise ValueError(f"priority must be a number, not {value!r}")


def plain(value: Any, swap: Callable[[Any], Any] = lambda _: None, *, frozen: bool = False, depth: int = 0) -> Any:
    """A deep copy that holds only plain data. `swap` gives the stand-in for an entity, and None otherwise.

    Lists, tuples and dicts keep their type, unless `frozen` asks for forms that cannot be changed.
    """
    if type(value) in _ATOMS or isinstance(value, Enum):
        return value
    if isinstance(value, np.generic):
        return value.item()
    if (stand_in := swap(value)) is not None:
        return None if stand_in is NOBODY else stand_in
    if isinstance(value, str | int | float):
        return value
    if depth > _DEEPEST:
        raise TypeError(f"data that holds itself, or is nested over {_DEEPEST} deep, cannot be sent")

    def copy(part: Any) -> Any:
        return plain(part, swap, frozen=frozen, depth=depth + 1)

    if frozen and dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return (FrozenDict if frozen else dict)({copy(key): copy(item) for key, item in value.items()})
    if isinstance(value, Set):
        return FrozenSet(map(copy, value))
    if (hasattr(type(value), "__len__") and hasattr(type(value), "__getitem__")) or isinstance(value, Collection):
        return (list if isinstance(value, list) and not frozen else tuple)(map(copy, value))
    raise TypeError(
        f"a {type(value).__name__} is not plain data; use numbers, text, None, enums, entities, "
        "or lists, tuples, sets and dicts of them"
    )


def to_json(value: Any) -> Any:
    """Plain data in the forms that JSON has. An enum becomes its name, and a number that is not finite, None."""
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {key if type(key) is str else show(key): to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple | Set):
        return [to_json(item) for item in value]
    return value.hex() if isinstance(value, bytes) else value


def show(value: Any) -> str:
    """A value as a person would read it: short, with floats rounded."""
    if isinstance(value, float):
        return f"{round(value, 2):.12g}"
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, tuple | list):
        brackets = "[]" if isinstance(value, list) else "()"
        text = brackets[0] + ", ".join(map(show, value)) + brackets[1]
    else:
        text = repr(value)
    return text if len(text) <= 120 else text[:117] + "..."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def a_or_an(noun: str) -> str:
    return f"{'an' if noun[:1].lower() in 'aeio' else 'a'} {noun}"
