"""Spells types and values as a file has them. It is the reverse of `typenames`."""

from collections.abc import Mapping, Set
from dataclasses import replace
from enum import Enum
from typing import Any

from pineal.contract.errors import ContractError
from pineal.contract.files.nodes import tidy
from pineal.contract.files.typenames import WORDS
from pineal.contract.model import Model
from pineal.contract.names import StandIn, is_name
from pineal.contract.types import ValueType
from pineal.contract.values import is_number, plain


def as_data(value: Any) -> Any:
    """In the forms that JSON has, with an enum's member as its name. Raises TypeError if it has none."""
    value = plain(value)
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {key: as_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple | Set):
        return [as_data(item) for item in value]
    if not isinstance(value, str | int | float | None) or value != value:
        raise TypeError(value)
    return value


def short(number: Any) -> Any:
    """5 for 5.0, and anything else as it is."""
    if not is_number(number) or isinstance(number := plain(number), int):
        return number
    return tidy(number)


def named_types(model: Model) -> dict[str, Any]:
    """Each enum's class, and each list of choices that the contract's own file has named."""
    found: dict[str, Any] = {}
    for cls in sorted(model.enums, key=lambda cls: (cls.__name__, issubclass(cls, StandIn))):
        first = found.setdefault(cls.__name__, cls)
        if first is not cls and not issubclass(cls, StandIn):
            both = " and ".join(f"{each.__module__}.{each.__qualname__}" for each in (first, cls))
            raise ContractError(f"a file knows an enum by its name alone, so it cannot have both {both}")
    for name, each in model.types.items():
        if each.choices and not any(isinstance(choice, Enum) for choice in each.choices):
            found.setdefault(name, each)
    return found


def members(enum: type[Enum]) -> dict[str, Any]:
    """A value that is no plain data stays with the game's own enum. No condition could spell it."""
    found = {}
    for member in enum:
        try:
            value = as_data(member.value)
        except TypeError:
            value = None
        found[member.name] = member.name if isinstance(value, dict | None) else value
    return found


def name_of(wanted: ValueType, named: dict[str, Any]) -> str | None:
    """The name of its choices, if they have one."""
    for name, it in named.items() if wanted.choices else ():
        if isinstance(it, ValueType):
            if wanted in (it, replace(it, optional=True)):
                return name
        elif list(map(_literal, wanted.choices)) == list(map(_literal, it)):
            return name
    return None


class Speller:
    def __init__(self, model: Model) -> None:
        self._named = named_types(model)

    def section(self) -> dict[str, Any]:
        return {name: _listed(it) if isinstance(it, ValueType) else members(it) for name, it in self._named.items()}

    def __call__(self, wanted: ValueType) -> str | list[Any]:
        simple = not any(isinstance(choice, Enum | None) for choice in wanted.choices)
        if wanted.choices and simple and not name_of(wanted, self._named):
            return _listed(wanted)
        if len(wanted.kinds) == 1 and not wanted.optional and wanted.kinds[0] not in WORDS:
            return wanted.kinds[0]
        return self._text(wanted)

    def _text(self, wanted: ValueType) -> str:
        if wanted.choices:
            text = name_of(wanted, self._named) or f"Literal[{', '.join(map(_literal, wanted.choices))}]"
        elif wanted.kinds:
            text = " | ".join(kind if _is_plain(kind) else repr(kind) for kind in wanted.kinds)
        elif wanted.container:
            text = wanted.container.__name__
            if wanted.items:
                shape = {"dict": "[any, {}]", "tuple": "[{}, ...]"}.get(text, "[{}]")
                text += shape.format(self._text(wanted.items))
        else:
            text = wanted.form
        return text + " | None" * wanted.optional


def _is_plain(kind: str) -> bool:
    return is_name(kind) and kind not in WORDS and kind.lower() not in ("none", "null")


def _listed(wanted: ValueType) -> list[Any]:
    return [*wanted.choices, *[None] * wanted.optional]


def _literal(choice: Any) -> str:
    return f"{type(choice).__name__}.{choice.name}" if isinstance(choice, Enum) else repr(choice)
