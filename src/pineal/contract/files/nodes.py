"""A typed file as a tree whose every part knows its line.

A scalar keeps the text that was typed, and its reader says what it should be. So `no` or `5` can be a name.
"""

import math
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from pineal.contract.conditions import Source
from pineal.contract.errors import FileError, blamed, suggest
from pineal.contract.values import is_number

T = TypeVar("T")
D = TypeVar("D")

DEEPEST = 40
_NULLS = ("", "~", "null", "Null", "NULL")
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_ENDLESS = {".inf": math.inf, "+.inf": math.inf, "-.inf": -math.inf}


@dataclass(frozen=True)
class Node:
    """`value` is text, a list of nodes, a dict of them by key, or, from Python, any other object."""

    file: str
    line: int
    value: Any
    quoted: bool = False  # It is text, whatever it looks like.
    key_lines: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, value: Any, file: str, line: int, depth: int = 0) -> "Node":
        """Python's data, all at one place. A class or a function as a key stands for its name."""
        if depth > DEEPEST:
            raise FileError(file, line, f"this is nested more than {DEEPEST} deep")
        if isinstance(value, Mapping):
            value = {getattr(k, "__name__", str(k)): cls.of(v, file, line, depth + 1) for k, v in value.items()}
        elif isinstance(value, list | tuple | set | frozenset):
            items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
            value = [cls.of(item, file, line, depth + 1) for item in items]
        return cls(file, line, value, quoted=isinstance(value, str))

    def error(self, cause: str, key: str | None = None) -> FileError:
        """With `key`, it is at that key of this mapping."""
        return FileError(self.file, self.key_lines.get(key or "", self.line), cause)

    def blamed(self, key: str | None = None) -> AbstractContextManager[None]:
        """A ContractError from inside is given this place, unless it has one."""
        return blamed((self.file, self.key_lines.get(key or "", self.line)))

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.value, dict)

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)

    @property
    def is_null(self) -> bool:
        return self.value is None or (isinstance(self.value, str) and not self.quoted and self.value in _NULLS)

    def _wrong(self, what: str, wanted: str) -> FileError:
        shown = "a mapping" if self.is_mapping else "a list" if self.is_list else f"{self.value!r:.60}"
        return self.error(f"{what} must be {wanted}, not {'empty' if self.value in ('', None) else shown}")

    def entries(self, what: str) -> dict[str, "Node"]:
        """A mapping whose keys are the writer's own names. Nothing at all is an empty one."""
        if not (self.is_mapping or self.is_null):
            raise self._wrong(what, "a mapping of `name: value`")
        return dict(self.value) if self.is_mapping else {}

    def fields(self, what: str, known: Collection[str], required: Collection[str] = ()) -> dict[str, "Node"]:
        """A mapping with fixed keys. One that is given no value is left out."""
        found = self.entries(what)
        for key in found:
            if key not in known:
                split = key.count(")") > key.count("(") or re.search(r"\w\.\w.* | .*\w\.\w", key)
                hint = "inside { }, put a value that has a comma in quotes" if split else suggest(key, known)
                raise self.error(f"{what} has no key {key!r}; {hint}", key)
        found = {key: node for key, node in found.items() if not node.is_null}
        for key in required:
            if key not in found:
                raise self.error(f"{what} needs `{key}`", key)
        return found

    def versioned(self, what: str, known: Collection[str], key: str, latest: int) -> dict[str, "Node"]:
        """The fields of a whole file, whose version is under `key`. That is read first: a newer file may have more."""
        given = self.entries(what)
        if key in given and (version := given[key].whole(f"`{key}`, the version,", 1)) > latest:
            raise self.error(f"it has version {version} of the format, and this Pineal reads only up to {latest}", key)
        found = self.fields(what, known)
        if key not in found:
            raise self.error(f"{what} begins with the version of its format, `{key}: {latest}`")
        return found

    def items(self) -> list["Node"]:
        """A list. One value alone stands for a list of it, and nothing for an empty one."""
        return list(self.value) if self.is_list else [] if self.is_null else [self]

    def text(self, what: str) -> str:
        """From Python, a class, a function or a goal stands for its name."""
        name = self.value if isinstance(self.value, str) else getattr(self.value, "__name__", None)
        if not isinstance(name, str) or not name.strip():
            raise self._wrong(what, "a name")
        return name.strip()

    def choice(self, what: str, options: Collection[str]) -> str:
        if (name := self.text(what)) not in options:
            raise self.error(f"there is no {what} {name!r}; {suggest(name, options)}")
        return name

    def flag(self, what: str) -> bool:
        found = _FLAGS.get(self.value.strip().lower()) if isinstance(self.value, str) else self.value
        if not isinstance(found, bool):
            raise self._wrong(what, "true or false")
        return found

    def _number(self) -> float | None:
        if not isinstance(self.value, str):
            return float(self.value) if is_number(self.value) and self.value == self.value else None
        text = self.value.strip().lower()
        return float(text) if _NUMBER.fullmatch(text) else _ENDLESS.get(text)

    def number(self, what: str, least: float = -math.inf, most: float = math.inf) -> float:
        if (found := self._number()) is None or not least <= found <= most:
            span = f" from {least:g} to {most:g}" if most < math.inf else f", {least:g} or more" * (least > -math.inf)
            raise self._wrong(what, f"a number{span}")
        return found

    def seconds(self, what: str) -> float:
        if (found := self._number()) is None or not 0 <= found < math.inf:
            raise self._wrong(what, "a number of seconds, 0 or more")
        return found

    def whole(self, what: str, least: int = 0) -> int:
        if (found := self._number()) is None or not (least <= found < math.inf and found.is_integer()):
            raise self._wrong(what, f"a whole number, {least} or more")
        return int(found)

    def source(self, what: str) -> Source:
        """A condition or a formula, as `Ontology.parse` takes it."""
        if self.is_list or self.is_mapping or self.is_null:
            hint = "; put it in quotes if it has `: `, or starts with a bracket" * (not self.is_null)
            raise self.error(self._wrong(what, "a condition or a number").cause + hint)
        if not isinstance(self.value, str):
            found: Source = self.value
            return found
        number = self._number()
        return _FLAGS.get(self.value.strip().lower(), self.value) if number is None else tidy(number)

    def data(self) -> Any:
        """As plain data, typed as YAML 1.2 has it."""
        if self.is_mapping:
            return {key: node.data() for key, node in self.value.items()}
        if self.is_list:
            return [node.data() for node in self.value]
        if self.quoted or not isinstance(self.value, str):
            return self.value
        if (number := self._number()) is not None:
            return int(self.value) if re.fullmatch(r"[-+]?\d{1,30}", self.value) else number
        return None if self.is_null else {"true": True, "false": False}.get(self.value.lower(), self.value)


def tidy(number: float) -> float:
    """5 for 5.0."""
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def named(node: Node | None, what: str, repeatable: Callable[[str], bool] = lambda _: False) -> list[tuple[str, Node]]:
    """A mapping, a name, or a list of either. Each value is put on the line of its name."""
    found, lines = [], dict[str, int]()
    for item in node.items() if node else ():
        entries = item.value if item.is_mapping else {item.text(f"each of {what}"): replace(item, value=None)}
        for name, value in entries.items():
            if name in lines and not repeatable(name):
                raise item.error(f"{name!r} is given twice in {what}; it is also on line {lines[name]}", name)
            lines[name] = item.key_lines.get(name, item.line)
            found.append((name, replace(value, line=lines[name])))
    return found


def optional(fields: Mapping[str, Node], key: str, read: Callable[[Node, str], T], default: D) -> T | D:
    """As in `optional(fields, "joint", Node.flag, False)`."""
    return read(fields[key], key) if key in fields else default
