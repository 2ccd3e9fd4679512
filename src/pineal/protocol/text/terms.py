"""Plain data as SL terms, and back. `(price book 10)` is the tuple `("price", "book", 10)`."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import replace
from enum import Enum
from typing import Any

from pineal.contract.errors import FileError, suggest
from pineal.contract.values import EntityId, FrozenSet, Reference, is_id
from pineal.protocol.acl import Report
from pineal.protocol.codec import Unpacker, pack
from pineal.protocol.text.syntax import Item, is_word, parameters, quote

AID = "agent-identifier"
_AID_KEYS = ("name", "addresses", "resolvers")
_NUMBERED = "X-pineal-number"
_CONSTANTS = {"true": True, "false": False, "nil": None}
_INTEGER = re.compile(r"[+-]?(?:(0x)[0-9a-f]+|[0-9]+)")
_FLOAT = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:e[+-]?[0-9]++)?")
_COMMA = re.compile(r".*,|[+-]?[0-9.]++,.*")  # It would be taken for a word.

# What SL has no form for is a function of Pineal's own. Each is given its arguments, already read.
_MAKERS: dict[str, Callable[..., Any]] = {
    "sequence": lambda *items: list(items),
    "set": lambda *items: _set(items),
    "tuple": lambda *items: items,
    "map": lambda *items: dict(zip(items[::2], items[1::2], strict=True)),
    "float": float,
    "bytes": bytes.fromhex,
    "enum-member": lambda *names: Unpacker()(["enum", *names]),
    "entity-report": Report,
}


def _set(items: tuple[Any, ...]) -> Any:
    try:
        return FrozenSet(items)
    except TypeError:  # A set of JADE's concepts, each of which holds a dict.
        return list(items)


def read(item: Item) -> Any:
    if isinstance(item.value, str):
        return _atom(item)
    if item.head == AID:
        return read_agent(item)
    if not item.items or item.items[0].items:
        raise item.error("expected a name after this (")
    head, *rest = item.items
    if rest and rest[0].word.startswith(":"):
        named = {name: read(value) for name, (_, value) in parameters(rest, fold=False).items()}
        return named if item.head == "map" else (head.text, named)
    args = [read(each) for each in rest]
    try:
        return _MAKERS[item.head](*args) if item.head in _MAKERS else (head.text, *args)
    except (TypeError, ValueError, OverflowError):
        raise item.error(f"{item.shown} is not a valid {item.head}") from None


def _atom(item: Item) -> Any:
    word = item.word
    if word.startswith(":"):
        raise item.error(f"{item.text} is out of place; give all the arguments by name, or none")
    if _COMMA.fullmatch(word):
        raise item.error(f"{item.shown} has a comma; put only spaces between terms, and write a fraction as 1.5")
    try:
        if whole := _INTEGER.fullmatch(word):
            return int(str(int(word, 16)) if whole[1] else word)  # One that is too long to write raises too.
    except ValueError:
        raise item.error("this number is too long") from None
    return float(word) if _FLOAT.fullmatch(word) else _CONSTANTS.get(word, item.text)


def read_agent(item: Item) -> EntityId:
    """`bob@host:1099/JADE` is bob. A world is one platform, so addresses are dropped."""
    if isinstance(item.value, list):
        if item.head != AID:
            raise item.error(f"expected an agent, as in ({AID} :name bob), not {item.shown}")
        found = parameters(item.items[1:], fold=True)
        check_keys(found, _AID_KEYS, "an agent-identifier")
        if "name" not in found or isinstance(found["name"][1].value, list):
            raise item.error(f"an agent needs a name, as in ({AID} :name bob)")
        item = found["name"][1]
        if _NUMBERED.lower() in found:
            item = replace(item, quoted=False)
    name = _atom(item)
    if isinstance(name, int | float) and not isinstance(name, bool) and name % 1 == 0:
        return int(name)
    local = item.text.rpartition("@")[0] if not item.quoted or item.text.endswith("/JADE") else ""
    return local or item.text


def check_keys(found: Mapping[str, tuple[Item, Item]], known: Iterable[str], what: str) -> None:
    for name, (key, _) in found.items():
        if name not in known and not name.startswith("x-"):
            raise unknown(key, f"{what} has no parameter", [f":{each}" for each in known], "; your own start with :X-")


def unknown(item: Item, words: str, options: Iterable[str], more: str = "") -> FileError:
    hint = suggest(item.text[:40], options)
    return item.error(f"{words} {item.shown}; {hint}{'' if hint.endswith('?') else more}")


def write(value: Any) -> str:
    if isinstance(value, Reference):
        return write(value.id)
    if isinstance(value, Enum):
        return _call("enum-member", pack(value)[1:])
    if value is None or isinstance(value, bool):
        return next(word for word, constant in _CONSTANTS.items() if constant is value)
    if isinstance(value, str):
        return value if is_word(value) and value.lower() not in _CONSTANTS else quote(value)
    if isinstance(value, float):
        return repr(float(value)) if math.isfinite(value) else _call("float", [str(value)])
    if isinstance(value, int):
        return str(value)
    if isinstance(value, bytes):
        return _call("bytes", [value.hex()])
    if isinstance(value, Report):
        return _call("entity-report", [value.id, value.kind, value.values, value.times])
    if isinstance(value, Mapping):
        return _named("map", value) or _call("map", [part for pair in value.items() for part in pair])
    if isinstance(value, Set):
        return _call("set", sorted(value, key=repr))
    if isinstance(value, list):
        return _call("sequence", value)
    if not isinstance(value, tuple):
        raise TypeError(f"a {type(value).__name__} is not plain data, so it cannot be written in a message")
    return _function(*value) if is_function(value) else _call("tuple", value)


def is_function(value: Any) -> bool:
    return isinstance(value, tuple) and bool(value) and type(value[0]) is str


def _function(name: str, /, *args: Any) -> str:
    head = name if name == ";" or (is_word(name) and name.lower() not in (AID, *_MAKERS)) else quote(name)
    if name == "action" and len(args) == 2 and (is_id(args[0]) or isinstance(args[0], Reference)):
        return f"(action {write_agent(args[0])} {write(args[1])})"
    return (_named(head, args[0]) if len(args) == 1 and name != "value" else None) or _call(head, args)


def _call(head: str, args: Iterable[Any]) -> str:
    return f"({' '.join([head, *map(write, args)])})"


def _named(head: str, value: Any) -> str | None:
    if not (isinstance(value, Mapping) and value and all(type(key) is str and is_word(key) for key in value)):
        return None
    return f"({head} {' '.join(f':{key} {write(item)}' for key, item in value.items())})"


def write_agent(id: Any) -> str:
    """A name must be a word or a string, so a number is marked as one."""
    name = write(id)
    return f'({AID} :name "{name}" :{_NUMBERED} true)' if _INTEGER.fullmatch(name) else f"({AID} :name {name})"
