"""Stand-ins for the engine's objects."""

from collections.abc import Callable
from typing import Any

from pineal.contract.errors import suggest
from pineal.contract.kinds import Kind
from pineal.contract.types import ENTITY, ValueType
from pineal.contract.values import EntityId, Reference
from pineal.protocol.wire.outline import is_stored
from pineal.protocol.wire.values import with_ids

HOLDS = "holds"
_CONTENTS = ValueType("collection", container=list, items=ENTITY)

Written = Callable[["Puppet", str, Any], object]


class Puppet(Reference):
    """It has an attribute for each stored property. `written` is told of each that the world sets."""

    __slots__ = ("__dict__", "_kind", "_written")
    _kind: Kind
    _written: Written

    def __init__(self, id: EntityId, kind: Kind, written: Written) -> None:
        for name, value in (("id", id), ("_kind", kind), ("_written", written)):
            object.__setattr__(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        vars(self)[name] = value
        self._written(self, name, value)

    def __repr__(self) -> str:
        return f"{self._kind.name} {self.id!r}"


class Reader:
    """Reads the values that an engine gives for one class."""

    def __init__(self, kind: Kind) -> None:
        self._kind = kind
        self.types = {name: prop.type for name, prop in kind.properties.items() if is_stored(kind, name)}
        if kind.holds:
            self.types[HOLDS] = _CONTENTS

    def read(self, values: dict[str, Any], faults: list[str]) -> dict[str, Any]:
        """Those that fit. Why any other does not is added to `faults`."""
        read = {}
        for name, value in values.items():
            if (wanted := self.types.get(name)) is None:
                derived = name in self._kind.properties
                cause = "the world works that out" if derived else suggest(name[:80], self.types)
                faults.append(f"an engine cannot set {name[:80]!r} on the class {self._kind.name}; {cause}")
                continue
            try:
                read[name] = None if value is None else wanted.accept(with_ids(wanted, value))
            except ValueError as error:
                faults.append(f"{name} {error}")
        return read
