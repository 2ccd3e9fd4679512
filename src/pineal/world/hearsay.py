"""Judges whether an entity blocks from what an agent was told of it, rather than from the truth."""

from typing import Any

from pineal.contract.conditions import UNKNOWN, Unknown
from pineal.contract.values import EntityId
from pineal.world.known import Known
from pineal.world.mirror import Mirror


class _Hearsay:
    """A scope that holds one entity, as it is believed to be."""

    def __init__(self, mirror: Mirror, id: EntityId, known: Known) -> None:
        self.now, self.words = mirror.now, mirror.words
        self._id, self._values = id, known.values

    def read(self, id: EntityId, name: str) -> Any:
        if id != self._id or name not in self._values:
            raise Unknown(name)
        return self._values[name]

    def _unknown(self, *_: Any, **__: Any) -> Any:
        raise Unknown

    since = visible = age = argument = crashed = _unknown


def believed_to_block(mirror: Mirror, id: EntityId, known: Known) -> bool | None:
    """None if what is believed does not settle it."""
    if known.inside is not None:
        return False
    verdict = known.kind.blocks.value(_Hearsay(mirror, id, known), {"me": id}) if known.kind.blocks else UNKNOWN
    return None if verdict is UNKNOWN else bool(verdict)
