"""Writes a contract to a file, but only once the text has been read back and found to say the same."""

import os
from collections.abc import Iterator, Mapping, Set
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

from pineal.contract.conditions import Expression
from pineal.contract.contract import Contract
from pineal.contract.errors import ContractError, FileError
from pineal.contract.files import disk, formats
from pineal.contract.files.describing import Description
from pineal.contract.files.nodes import Node
from pineal.contract.files.reading import LARGEST, Location
from pineal.contract.kinds import Property
from pineal.contract.model import Model

_BOUND_BY_NAME = ("cls", "handler")


def save(model: Model, path: Location) -> None:
    formats.format_of(name := os.fspath(path))
    try:
        description = Description(model)
        if description.left_out:
            raise ContractError(
                f"a file cannot hold Python, and {'; '.join(description.left_out)}. "
                "Write a condition or a path in its place, or give it from Python once the file is loaded"
            )
        text = formats.write(description.data, name)
        if len(data := text.encode("utf-8", "replace")) > LARGEST:
            raise ContractError(f"it would be larger than {LARGEST:,} bytes")
        again = Contract._read(formats.parse(data, name))._model
        for place in (
            *differences(essence(model), essence(again)),
            *differences(description.data, Description(again).data),
        ):
            raise ContractError(f"it would not read back the same, at {'.'.join(map(str, place))}")
    except ContractError as error:
        cause = f"it would not read back: {error.cause}" if isinstance(error, FileError) else error
        raise ContractError(f"{name} was not written: {cause}") from None
    disk.write(path, data)


def essence(model: Model) -> Any:
    """All that bears on how a world behaves, short of the game's own code, as data that can be compared."""
    parts = {"classes": model.ontology.kinds, "regions": model.ontology.regions, "time_words": model.words}
    parts |= {"subscriptions": model.subscriptions, "channels": model.channels}
    return comparable(parts | {"actions": model.actions, "goto": model.gotos, "order": list(model.actions)})


def comparable(value: Any) -> Any:
    if isinstance(value, Expression):
        return Node("", 0, value.source).source("")
    if isinstance(value, Enum):
        return type(value).__name__, value.name
    if is_dataclass(value) and not isinstance(value, type):
        # What a formula's type is known to be depends on how much was declared before it.
        skipped = (*_BOUND_BY_NAME, *["type"] * (isinstance(value, Property) and value.formula is not None))
        value = {f.name: getattr(value, f.name) for f in fields(value) if f.compare and f.name not in skipped}
    if isinstance(value, Mapping):
        return {key: comparable(item) for key, item in value.items()}
    if isinstance(value, Set):
        value = sorted(value, key=repr)
    return dict(enumerate(map(comparable, value))) if isinstance(value, list | tuple) else value


def differences(one: Any, other: Any, place: tuple[Any, ...] = ()) -> Iterator[tuple[Any, ...]]:
    if isinstance(one, dict) and isinstance(other, dict):
        for key in one | other:
            yield from differences(one.get(key, ...), other.get(key, ...), (*place, key))
    elif one != other:
        yield place
