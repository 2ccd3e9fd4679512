"""Turns plain data, and the protocol's own messages, into a tree that MessagePack can hold, and back.

Every type comes back as itself. Nothing in a tree can name code to import or to run: a tag picks one of the
fixed types below, and an enum is looked up among those that the program has already defined.
"""

import contextlib
import dataclasses
import random
import struct
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Set
from enum import Enum, Flag
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from pineal.contract.errors import ActionFailed, SaveError
from pineal.contract.values import EntityId, FrozenDict, FrozenSet, Reference, a_or_an
from pineal.protocol import acl, attention, choices, deliveries, explanation, parts, requests, standing

_DEEPEST = 100
_AS_THEY_ARE = frozenset({type(None), bool, float, bytes})
_SEQUENCES: dict[str, type] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset, "fixed set": FrozenSet}
_MAPPINGS: dict[str, type] = {"dict": dict, "fixed dict": FrozenDict}
_TAGS = {cls: tag for tag, cls in (_SEQUENCES | _MAPPINGS).items()}
# Their names and their fields' names are part of the save format. A field that is added needs a default.
_STRUCTS: dict[str, type[Struct]] = {
    name: cls
    for module in (acl, attention, choices, deliveries, explanation, parts, requests, standing)
    for name, cls in vars(module).items()
    if isinstance(cls, type) and issubclass(cls, Struct) and cls is not Struct
}


class Packed:
    """Stands in data for a part that has been packed already."""

    def __init__(self, tree: Any) -> None:
        self.tree = tree

    def __repr__(self) -> str:
        return repr(self.tree)

    def __reduce__(self) -> tuple[Any, ...]:
        return Packed, (self.tree,)


def pack(value: Any, *, keep: bool = False, depth: int = 0) -> Any:
    """Raises TypeError for what is not data, unless `keep` lets it through, for a tree that stays in memory."""
    cls = type(value)
    if cls in _AS_THEY_ARE or (cls is str and value.isascii()) or (cls is int and -(2**63) <= value < 2**63):
        return value
    if depth > _DEEPEST:
        if keep:
            return ["kept", value]
        raise TypeError(f"data that holds itself, or is nested over {_DEEPEST} deep, cannot be saved")

    if cls is tuple or cls is list:
        return [_TAGS[cls], *_each(value, keep, depth)]
    if _STRUCTS.get(cls.__name__) is cls:
        return [cls.__name__, dict(zip(cls.__struct_fields__, _each(astuple(value), keep, depth), strict=True))]
    if cls is dict and all(type(key) is str and key.isascii() for key in value):
        return dict(zip(value, _each(value.values(), keep, depth), strict=True))
    if cls in (dict, FrozenDict):
        return [_TAGS[cls], _each(value, keep, depth), _each(value.values(), keep, depth)]
    if cls in _TAGS:
        return [_TAGS[cls], *_each(sorted(value, key=repr) if cls in (set, frozenset) else value, keep, depth)]
    if cls is Packed:
        return value.tree
    if cls is deque:
        return ["deque", value.maxlen, *_each(value, keep, depth)]
    if isinstance(value, Reference):
        return ["belief", *_each([value.id], keep, depth)]
    if isinstance(value, ActionFailed):
        about = value.about.id if isinstance(value.about, Reference) else value.about
        terms = value.reason, value.code, about if isinstance(about, str | int) else None
        return ["failure", *_each(terms, keep, depth)]
    if cls is TimeoutError:
        return ["timeout", *_each([str(value)], keep, depth)]
    if keep:
        return ["kept", value]
    if isinstance(value, np.generic):
        return _each([value.item()], keep, depth)[0]
    return _pack_rarity(value)


def _each(items: Iterable[Any], keep: bool, depth: int) -> list[Any]:
    """Nearly all items are atoms, and those skip the call."""
    return [
        x
        if (cls := type(x)) in _AS_THEY_ARE or (cls is str and x.isascii()) or (cls is int and 0 <= x < 2**63)
        else pack(x, keep=keep, depth=depth + 1)
        for x in items
    ]


def _pack_rarity(value: Any) -> list[Any]:
    cls = type(value)
    if isinstance(value, Enum):
        return ["enum", cls.__module__, cls.__qualname__, value.value if isinstance(value, Flag) else value.name]
    if isinstance(value, str):
        return ["text", value.encode("utf-8", "surrogatepass")]
    if isinstance(value, int):
        return ["int", hex(value)]
    if isinstance(value, float):
        return ["float", float(value)]
    if cls is random.Random:
        _, words, gauss = value.getstate()
        return ["random", struct.pack(f"<{len(words)}I", *words), gauss]
    raise TypeError(
        f"{a_or_an(cls.__name__)} is not plain data; use numbers, text, None, enums, beliefs, "
        "or lists, tuples, sets, deques and dicts of them"
    )


def is_data(value: Any) -> bool:
    try:
        pack(value)
    except TypeError:
        return False
    return True


def label(value: Any, depth: int = 0) -> str:
    """Text by which equal data is known again in another process. Saves hold it, so its spelling is fixed.

    An entity is its id. Only what is neither data nor named code falls back on its own `repr`.
    """
    if type(value) in _AS_THEY_ARE or type(value) in (str, int):
        return ascii(value)
    if depth > _DEEPEST:
        return "..."

    def part(item: Any) -> str:
        return label(item, depth + 1)

    if isinstance(value, Enum):
        return f"{type(value).__qualname__}.{value.value if isinstance(value, Flag) else value.name}"
    if isinstance(value, Reference | acl.Report):
        return part(value.id)
    if isinstance(value, np.generic | np.ndarray):
        return part(value.tolist())
    if isinstance(value, list | tuple | deque):
        return "(" + ", ".join(map(part, value)) + ")"
    if isinstance(value, Mapping):
        return "{" + ", ".join(sorted(f"{part(key)}: {part(item)}" for key, item in value.items())) + "}"
    if isinstance(value, Set):
        return "{" + ", ".join(sorted(map(part, value))) + "}"
    if isinstance(value, acl.Message):
        return f"Message{part((value.sender, value.conversation))}"
    if callable(value) and hasattr(value, "__name__"):
        return str(value.__name__)
    if dataclasses.is_dataclass(value):
        return type(value).__name__ + part([getattr(value, field.name) for field in dataclasses.fields(value)])
    return repr(value)


class Unpacker:
    """`likely` are the enums to prefer, where several classes have one name. `check` is shown each message.

    Only a `trusted` one takes what `pack(keep=True)` let through. It moves an enum's member to the `likely` class
    of the same name, since reloading a module defines its enums anew.
    """

    def __init__(
        self, likely: Iterable[type[Enum]] = (), check: Callable[[Struct], object] = id, *, trusted: bool = False
    ) -> None:
        self._likely = set(likely)
        self._check = check
        self._trusted = trusted
        self._enums: dict[tuple[str, str], type[Enum]] = {}

    def __call__(self, tree: Any, belief: Callable[[EntityId], Any] = lambda id: id) -> Any:
        if type(tree) is dict:
            return {key: item if type(item) is int else self(item, belief) for key, item in tree.items()}
        if type(tree) is not list:
            return tree
        tag, *rest = tree
        if tag in _SEQUENCES:
            return _SEQUENCES[tag](self(item, belief) for item in rest)
        if tag in _MAPPINGS:
            return _MAPPINGS[tag]((self(key, belief), self(item, belief)) for key, item in zip(*rest, strict=True))
        if tag in _STRUCTS:
            self._check(message := _STRUCTS[tag](**self(rest[0], belief)))
            return message
        match tag:
            case "deque":
                return deque((self(item, belief) for item in rest[1:]), rest[0])
            case "belief":
                return belief(self(rest[0]))
            case "failure":
                return ActionFailed(self(rest[0]), code=self(rest[1]), about=self(rest[2]))
            case "timeout":
                return TimeoutError(self(rest[0]))
            case "enum":
                return self._member(*rest)
            case "text":
                return rest[0].decode("utf-8", "surrogatepass")
            case "int":
                return int(rest[0], 16)
            case "float":
                return float(rest[0])
            case "random":
                stream = random.Random(0)
                stream.setstate((3, struct.unpack(f"<{len(rest[0]) // 4}I", rest[0]), rest[1]))
                return stream
            case "kept" if self._trusted:
                return self._renewed(rest[0]) if isinstance(rest[0], Enum) else rest[0]
        raise ValueError(f"there is no type {tag!r}")

    def _renewed(self, old: Enum) -> Enum:
        for cls in self._likely:
            if (cls.__module__, cls.__qualname__) == (type(old).__module__, type(old).__qualname__):
                with contextlib.suppress(KeyError, ValueError):
                    return cls(old.value) if isinstance(old, Flag) else cls[old.name]
        return old

    def _member(self, module: str, name: str, member: Any, *_: Any) -> Enum:
        if (module, name) not in self._enums:
            # The module may differ: a script is `__main__` only when it is the one run.
            found = [cls for cls in _descendants(Enum) if cls.__qualname__ == name]
            if not found:
                raise SaveError(f"it holds a value of the enum {name}, which this program has not defined")
            self._enums[module, name] = max(reversed(found), key=lambda c: (c in self._likely, c.__module__ == module))
        cls = self._enums[module, name]
        try:
            return cls[member] if isinstance(member, str) else cls(member)
        except (KeyError, ValueError):
            raise SaveError(f"it holds {name}.{member}, which that enum no longer has") from None


def _descendants(cls: type[Enum]) -> list[type[Enum]]:
    return [each for child in cls.__subclasses__() for each in (child, *_descendants(child))]
