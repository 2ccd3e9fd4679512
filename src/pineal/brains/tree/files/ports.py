"""Reads the attributes of one element as values, formulas and scripts."""

import ast
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from pineal.brains.core.formulas import checked, text_of
from pineal.brains.core.nodes import Status
from pineal.brains.tree.files import scripts
from pineal.brains.tree.files.documents import KINDS, id_of
from pineal.brains.tree.files.formulas import Constant, Entry, Script, Seconds, Translated
from pineal.brains.tree.files.literals import JSON, PYTHON, PortType, pointer
from pineal.brains.tree.files.markup import Element
from pineal.brains.tree.files.supply import Supply
from pineal.contract.errors import ContractError, Origin, blamed, suggest
from pineal.contract.types import BOOL, NUMBER, ValueType

REFERENCE = re.compile(rf"{PYTHON}\s*(?!(?:None|True|False)\b)([^\W\d]\w*+)(?![('\"])(\.\w+)?")  # To the game's code.
IN_SECONDS = " * 1000"

_ANYTHING, _WHOLE, _FRACTION = PortType(), PortType(ValueType("int")), PortType(NUMBER)


@dataclass
class Scope:
    """The code that a file is read with, and what the file has taken from it besides leaves."""

    supply: Supply
    taken: dict[str, Any]

    def take(self, name: str, member: str | None = None) -> Any:
        """`member` is one of an enum's, with its dot."""
        found = self.taken[name] = self.supply.value(name)
        if member is None or not self.supply.has(name):
            return found
        if member[1:] not in (members := getattr(found, "__members__", {})):
            raise ContractError(f"{name} is no enum with a member {member[1:]!r}; {suggest(member[1:], members)}")
        return members[member[1:]]

    def is_member(self, name: str) -> bool:
        if enum := self.supply.members.get(name):
            self.taken[enum.__name__] = enum
        return enum is not None


class Ports:
    """Groot2 writes a port that was left blank as "", so that counts as not given."""

    def __init__(self, element: Element, scope: Scope) -> None:
        self.element, self.scope, self.id = element, scope, id_of(element)
        reserved = ("name", "ID") if element.tag in KINDS else ("name",)
        self.all = {port: text for port, text in element.attributes.items() if port not in reserved and port[0] != "_"}
        self.name = element.attributes.get("name", "").strip() or None

    def __contains__(self, port: str) -> bool:
        return bool(self.element.attributes.get(port, "").strip())

    def only(self, known: Collection[str]) -> None:
        for port in self.all:
            if port not in known:
                raise self.element.error(f"<{self.id}> has no port {port!r}; {suggest(port, known)}", port)

    def text(self, port: str, default: str | None = None) -> str:
        if port in self:
            return self.element.attributes[port]
        if default is None:
            raise self.element.error(f'<{self.id}> needs {port}="..."')
        return default

    def what(self, port: str) -> str:
        return f"the {port} of <{self.id}>"

    @contextmanager
    def at(self, port: str) -> Iterator[Origin]:
        with blamed(origin := self.element.origin(port)):
            try:
                yield origin
            except ValueError as error:
                raise (
                    error if isinstance(error, ContractError) else ContractError(f"{self.what(port)} {error}")
                ) from None

    def literal(self, port: str, text: str, wanted: PortType = _ANYTHING) -> Any:
        with self.at(port):
            return (
                self.scope.take(*found.groups()) if (found := REFERENCE.fullmatch(text.strip())) else wanted.read(text)
            )

    def formula(self, port: str, text: str) -> Any:
        """A Formula, or a function from the game's code."""
        text, what = text.strip(), self.what(port)
        with self.at(port) as origin:
            if text.startswith((JSON, PYTHON)):
                value = self.literal(port, text)
                return Constant(value) if isinstance(value, str) else checked(value, what)
            if scripts.is_entry(text) and not self.scope.is_member(text):
                return Entry(text, what, origin)
            return Translated(text, *scripts.translate(text, self.scope.is_member), what, origin)

    def braced(self, port: str, inner: str, wanted: PortType | None = None) -> Any:
        """Here a lone word is an entry, even if an enum has such a member."""
        if scripts.is_entry(inner):
            return Entry(inner, self.what(port), self.element.origin(port), wanted)
        return self.formula(port, inner)

    def source(self, port: str, wanted: PortType = _ANYTHING, default: str | None = None) -> Any:
        """A formula if it has braces, and otherwise a Constant."""
        text = self.text(port, default)
        inner = pointer(text, port)
        return Constant(self.literal(port, text, wanted)) if inner is None else self.braced(port, inner, wanted)

    def expression(self, port: str) -> Any:
        """For a port that always holds a formula, with braces or with none."""
        return self.formula(port, pointer(text := self.text(port), port) or text)

    def condition(self, port: str) -> Any:
        """For one of BehaviorTree.CPP's own, where braces would mean that an entry holds the script."""
        return self.formula(port, self._fixed(port))

    def count(self, port: str, default: str | None = None) -> Any:
        source = self.source(port, _WHOLE, default)
        return source.value if isinstance(source, Constant) else source

    def seconds(self, port: str, zero: float = 0.0) -> Any:
        """Of a port in milliseconds. `zero` is what 0 stands for."""
        if (inner := pointer(self.text(port), port)) and (seconds := _in_seconds(inner)):
            return self.formula(port, seconds)
        source = self.source(port, _FRACTION)
        if not isinstance(source, Constant):
            return Seconds(source, text_of(source), zero)
        if not (isinstance(source.value, int | float) and source.value >= 0):
            raise self.element.error(f"{self.what(port)} must be milliseconds, 0 or more, not {source.text}", port)
        return source.value / 1000 or zero

    def flag(self, port: str, default: str) -> bool:
        return bool(self.literal(port, self._fixed(port, default), PortType(BOOL)))

    def status(self, port: str, default: str) -> Status:
        if (word := self._fixed(port, default).strip().upper()) not in Status.__members__:
            raise self.element.error(f"{self.what(port)} is no status; {suggest(word, Status.__members__)}", port)
        return Status[word]

    def _fixed(self, port: str, default: str | None = None) -> str:
        if pointer(text := self.text(port, default), port) is not None:
            raise self.element.error(f"taking {self.what(port)} from the blackboard is not supported", port)
        return text

    def key(self, port: str, text: str | None = None) -> str:
        """The name of an entry, with braces or with none."""
        text = self.text(port) if text is None else text
        if not scripts.is_entry(key := pointer(text, port) or text.strip()):
            raise self.element.error(f"{self.what(port)} must name an entry, as {{foe}} does, not {text!r}", port)
        return key

    def assignments(self, port: str) -> list[tuple[str, bool, Any]]:
        """Each entry, whether it is made if it is not there, and its new value."""
        steps = []
        with self.at(port):
            for name, operator, value in map(scripts.assignment, scripts.statements(self._fixed(port))):
                value = value if operator in (":=", "=") else f"{name} {operator[0]} ({value})"
                steps.append((name, operator == ":=", self.formula(port, value)))
        return steps

    def script(self, port: str) -> Script:
        return Script(self.text(port), self.assignments(port), self.what(port), self.element.origin(port))


def _in_seconds(text: str) -> str | None:
    """`pause` for `pause * 1000`, so that a tree that was written in seconds gets the very same times back."""
    if (rest := text.removesuffix(IN_SECONDS)) == text:
        return None
    try:
        whole = REFERENCE.fullmatch(rest) or isinstance(ast.parse(text, mode="eval").body.op, ast.Mult)  # type: ignore[attr-defined]
    except (SyntaxError, ValueError, AttributeError, RecursionError, MemoryError):
        return None
    return rest if whole else None
