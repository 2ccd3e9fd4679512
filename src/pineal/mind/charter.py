"""The terms of a goal without its plans. They can be written down, so that a recording needs no mind's code."""

import re
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any, TypeVar

from pineal.contract.conditions import UNKNOWN, Expression, parse
from pineal.contract.errors import ContractError, suggest
from pineal.contract.types import ANY, Parameter, ValueType
from pineal.contract.values import EntityId, show

_CONDITIONS = ("when", "done", "drop", "best")
_RISKY = re.compile(r"\{[^}]*(\._|:[^}]*(\d{4}|\{))")


class Charter:
    __name__: str
    _name: str  # In saves and recordings. Its mind makes it unique.
    _text: str
    _parameters: tuple[Parameter, ...]
    _entities: tuple[Parameter, ...]  # The parameters that `when` fills.
    _named: tuple[EntityId, ...]  # The entities that an objective gives to the others.
    _when: Expression | None
    _done: Expression | None
    _drop: Expression | None
    _best: Expression | None
    _every: float | None
    _include_missing = False  # An entity that is missing is still one to pursue it for.
    _serves: str | None = None  # For an objective: the name of the goal that it is a copy of.
    _needs_scene: bool  # It is set aside while its agent is to wait.

    def _bound(self, ids: tuple[EntityId, ...]) -> dict[str, Any]:
        if not self._parameters:
            return {}
        chosen = {parameter.name: id for parameter, id in zip(self._entities, ids, strict=True)}
        return {p.name: chosen.get(p.name, p.default) for p in self._parameters}

    def _describe(self, arguments: Mapping[str, Any]) -> str:
        shown = {name: show(v) if isinstance(v, tuple | list | float | Enum) else v for name, v in arguments.items()}
        for values in (shown, arguments):
            try:
                return self._text.format(**values)
            except (AttributeError, LookupError, TypeError, ValueError):
                continue
        return self._text

    def _as_data(self) -> dict[str, Any]:
        """Its keys are part of the recording format."""
        return {
            "function": self.__name__,
            "name": self._name,
            "text": self._text,
            "parameters": [
                (p.name, p.type.form, p.type.kinds, None if p.required else p.default, p in self._entities)
                for p in self._parameters
            ],
            "named": self._named,
            "every": self._every,
            "serves": self._serves,
            "needs scene": self._needs_scene,
            **({"include missing": True} if self._include_missing else {}),
            **{key: _spelt(getattr(self, f"_{key}")) for key in _CONDITIONS},
        }

    @staticmethod
    def _from_data(data: Mapping[str, Any]) -> "Charter":
        charter = Charter()
        charter.__name__, charter._name, charter._text = data["function"], data["name"], _harmless(data["text"])
        made = [(Parameter(n, ValueType(form, kinds), value), own) for n, form, kinds, value, own in data["parameters"]]
        charter._parameters, charter._entities = tuple(p for p, _ in made), tuple(p for p, own in made if own)
        charter._named, charter._every, charter._serves = data["named"], data["every"], data["serves"]
        charter._needs_scene, charter._include_missing = data["needs scene"], data.get("include missing", False)
        names = ["me", *(p.name for p in charter._parameters)]
        for key in _CONDITIONS:
            setattr(charter, f"_{key}", _read(data[key], names))
        return charter


C = TypeVar("C", bound=Charter)


def find(charters: Iterable[C], asked: object) -> C | None:
    """By its name or by its text."""
    return next((charter for charter in charters if asked in (charter._name, charter._text)), None)


def no_goal(charters: Iterable[Charter], whose: object, asked: Any) -> ContractError:
    name = getattr(asked, "__name__", asked)
    options = [option for charter in charters for option in (charter.__name__, charter._text)]
    return ContractError(f"{whose}'s mind has no goal {name!r}; {suggest(name, options)}")


def _harmless(text: str) -> str:
    """A template from a file must not walk to private attributes, nor pad without end."""
    return text.replace("{", "{{").replace("}", "}}") if _RISKY.search(text) else text


def _spelt(condition: Expression | None) -> Any:
    if condition and condition.opaque:
        return {"text": condition.text, "function": getattr(condition.source, "__name__", "<lambda>")}
    return condition and condition.source


def _read(source: Any, names: list[str]) -> Expression | None:
    if not isinstance(source, Mapping):
        return None if source is None else unchecked(source, names)

    def absent(*_: object) -> Any:
        return UNKNOWN

    absent.__name__ = source["function"]
    return Expression(source["text"], absent, absent)


def unchecked(source: Any, names: Iterable[str]) -> Expression:
    """A condition whose names were checked against the contract when it was declared."""
    return parse(source, dict.fromkeys(names, ANY), lambda *_: ANY, "a recorded condition")
