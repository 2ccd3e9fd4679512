"""Reads files into trees whose every value is checked as it is taken, so that a fault is named with its place."""

import contextlib
import json
import math
import re
import reprlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pineal.space.formats.limits import DEEPEST, MOST_BYTES
from pineal.space.formats.mishaps import mishap, retyping
from pineal.space.level import LevelError

LINE = "@line"  # The key under which a tree made from XML keeps each element's line.
_NEEDED: Any = object()
_LARGEST = 1e18  # Products of a few numbers this size are still finite.
_BRACE_OR_STRING = re.compile(r'[{}]|("(?:[^"\\]++|\\.)*+")(\s*+:)?')  # With a colon, it is a key.


@contextlib.contextmanager
def at(place: object) -> Iterator[None]:
    """Put a place before the message of any LevelError."""
    try:
        yield
    except LevelError as error:
        raise LevelError(f"{place}: {error}" if place else str(error)) from None


def contents_of(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise LevelError("it is a folder, not an ordinary file")
        if not path.is_file():  # A device or a pipe might never end.
            raise LevelError("it is not an ordinary file" if path.exists() else "there is no such file")
        if (size := path.stat().st_size) > MOST_BYTES:
            raise LevelError(f"it is too large: {size:,} bytes, and the most is {MOST_BYTES // 2**20} MB")
        data = path.read_bytes()
    except (OSError, UnicodeError) as error:
        raise LevelError(f"it cannot be read: {getattr(error, 'strerror', error)}") from None
    if found := mishap(data):
        raise LevelError("line {}: {}".format(*found))
    return data


def beside(path: Path, reference: str) -> Path:
    """The file that another names."""
    return path.parent / reference.replace("\\", "/")


def text_of(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise LevelError(f"line {line} is not UTF-8 text") from None


def from_json(data: bytes) -> "Node":
    text = text_of(data)

    def as_dict(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            check_keys(text)
        return found

    try:
        return Node(json.loads(text, object_pairs_hook=as_dict))
    except LevelError:
        raise
    except json.JSONDecodeError as error:
        cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = "the JSON is cut short" if cut else f"the JSON is broken or cut short ({error.msg})"
        cause = _slip(text, error.pos) or cause
        raise LevelError(f"{_line_and_column(text, error.pos)}: {cause}") from None
    except RecursionError:
        raise LevelError("the JSON is nested too deeply") from None
    except ValueError:
        raise LevelError("the JSON holds a number that is too long") from None


def check_keys(text: str) -> None:
    """Refuse JSON in which one object has a key twice. It must be well formed up to there."""
    objects: list[dict[str, int]] = []  # For each that is open, where its keys begin.
    for token in _BRACE_OR_STRING.finditer(text):
        if token[0] == "{":
            objects.append({})
        elif token[0] == "}":
            objects.pop()
        elif token[2]:
            key, place = json.loads(token[1]), token.start()
            if (first := objects[-1].setdefault(key, place)) != place:
                also = _line_and_column(text, first)
                raise LevelError(f"{_line_and_column(text, place)}: {shown(key)} is given twice; it is also at {also}")


def _line_and_column(text: str, place: int) -> str:
    line, column = text.count("\n", 0, place) + 1, place - text.rfind("\n", 0, place)
    return f"line {line}, column {column}"


def _slip(text: str, place: int) -> str | None:
    """What an edit by hand has left at a place in JSON."""
    if text.startswith(("//", "/*"), place):
        return "JSON has no comments; remove this one"
    if text.startswith(("]", "}"), place) and text[:place].rstrip().endswith(","):
        return "remove the comma before this bracket"
    return retyping(text[place : place + 1])


def shown(value: Any) -> str:
    return "null" if value is None else reprlib.repr(value)


def number(value: Any, what: str) -> float:
    """XML has only text, so text will do for a number."""
    with contextlib.suppress(ValueError, OverflowError):
        if type(value) in (int, float, str) and abs(float(value)) < _LARGEST:
            return float(value)
    raise LevelError(f"{what} must be a number, not {shown(value)}")


def whole(value: Any, what: str) -> int:
    if not (result := number(value, what)).is_integer():
        raise LevelError(f"{what} must be a whole number, not {shown(value)}")
    return int(result)


def flag(value: Any, what: str) -> bool:
    if value not in (True, False, "true", "false", "1", "0"):
        raise LevelError(f"{what} must be true or false, not {shown(value)}")
    return value in (True, "true", "1")


def text(value: Any, what: str) -> str:
    if not isinstance(value, str):
        raise LevelError(f"{what} must be text, not {shown(value)}")
    return value.encode(errors="replace").decode()  # JSON can spell half a character, which cannot be printed.


def check_depth(depth: int) -> None:
    if depth > DEEPEST:
        raise LevelError(f"it is nested too deeply: the most is {DEEPEST} levels")


def untyped(value: Any, depth: int = 0) -> Any:
    """A checked copy of JSON about which nothing is known."""
    check_depth(depth)
    if isinstance(value, dict):
        return {text(key, "a name"): untyped(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [untyped(item, depth + 1) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        raise LevelError(f"it holds {value}, which is not a number")
    return text(value, "it") if isinstance(value, str) else value


class Node:
    """A JSON object. A key that holds null counts as missing."""

    def __init__(self, data: Any, what: str = "it") -> None:
        if not isinstance(data, dict):
            raise LevelError(f"{what} must be an object with named parts, not {shown(data)}")
        self.data: dict[str, Any] = data

    def __contains__(self, key: str) -> bool:
        return self.data.get(key) is not None

    def place(self, noun: str, *keys: str) -> str:
        """How an error names it: by the first of the keys that it has, and in XML by its line."""
        name = next((f" {shown(self.data[key])}" for key in keys if self.data.get(key) not in (None, "")), "")
        return noun + name + (f" (line {shown(self.data[LINE])})" if LINE in self.data else "")

    def get(self, key: str, default: Any = _NEEDED) -> Any:
        if key in self:
            return self.data[key]
        if default is _NEEDED:
            raise LevelError(f"{key!r} is missing")
        return default

    def number(self, key: str, default: float = _NEEDED) -> float:
        return number(self.get(key, default), repr(key))

    def whole(self, key: str, default: int = _NEEDED) -> int:
        return whole(self.get(key, default), repr(key))

    def size(self, key: str) -> int:
        if (value := self.whole(key)) <= 0:
            raise LevelError(f"{key!r} must be above 0, not {value}")
        return value

    def flag(self, key: str) -> bool:
        return flag(self.get(key, False), repr(key))

    def text(self, key: str, default: str = _NEEDED) -> str:
        return text(self.get(key, default), repr(key))

    def pair(self, key: str) -> tuple[float, float]:
        if len(items := self.items(key, needed=True)) != 2:
            raise LevelError(f"{key!r} must be two numbers, not {shown(items)}")
        return number(items[0], repr(key)), number(items[1], repr(key))

    def child(self, key: str) -> "Node":
        return Node(self.get(key, {}), repr(key))

    def items(self, key: str, *, needed: bool = False) -> list[Any]:
        if not isinstance(items := self.get(key, _NEEDED if needed else []), list):
            raise LevelError(f"{key!r} must be a list, not {shown(items)}")
        return items

    def children(self, key: str, *, needed: bool = False) -> list["Node"]:
        return [Node(item, f"each of {key!r}") for item in self.items(key, needed=needed)]
