"""Turns Pineal's plain data into the values that a frame can hold, and back."""

import math
from collections.abc import Mapping, Set
from enum import Enum
from typing import Any

from pineal.contract.types import ValueType
from pineal.contract.values import Reference, show
from pineal.protocol.acl import Report
from pineal.protocol.wire.terms import ident


def to_wire(value: Any) -> Any:
    """It never fails: what no frame can hold becomes the nearest thing that one can."""
    cls = type(value)
    if cls is float:
        return value if math.isfinite(value) else None
    if value is None or cls is bool:
        return value
    if cls is str:
        return value if value.isascii() else value.encode("utf-8", "replace").decode()
    if cls is tuple or cls is list:
        if len(value) == 2 and type(x := value[0]) is float is type(y := value[1]) and math.isfinite(x + y):
            return [x, y]  # Most of all that is sent.
        return [to_wire(item) for item in value]
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, int):
        return int(value) if -(2**63) <= value < 2**63 else float(value) if value.bit_length() < 1024 else None
    if isinstance(value, Reference | Report):
        return to_wire(value.id)
    if isinstance(value, Mapping):
        return {_key(key): to_wire(item) for key, item in value.items()}
    if isinstance(value, Set | tuple | list):
        return [to_wire(item) for item in value]
    if isinstance(value, float):
        return to_wire(float(value))
    return value.hex() if isinstance(value, bytes) else to_wire(str(value))


def _key(key: Any) -> str:
    return text if isinstance(text := to_wire(key), str) else show(text)


def with_ids(wanted: ValueType, value: Any) -> Any:
    """With 3 for 3.0 wherever an entity, or a whole number, may be meant."""
    if type(value) is list:
        return [with_ids(wanted.items or wanted, item) for item in value] if wanted.form != "point" else value
    if type(value) is dict and wanted.items:
        return {key: with_ids(wanted.items, item) for key, item in value.items()}
    return ident(value) if wanted.form in ("entity", "int") or wanted.choices else value
