"""Follows what sleeping minds come to see and lose from view, without having the world make percepts of it."""

from collections.abc import Iterable

import numpy as np

from pineal.contract.values import EntityId
from pineal.space.sight import Ints
from pineal.world.columns import Columns
from pineal.world.following import Following
from pineal.world.view import View

Pairs = tuple[list[EntityId], list[EntityId]]  # Observers, and what each has to do with.

_LOW = 2**32 - 1
_NONE: Ints = np.zeros(0, np.int64)


class Glances:
    """A pair is one number: the observer's slot, then the entity's."""

    def __init__(self, columns: Columns, following: Following) -> None:
        self._columns, self._following = columns, following
        self._entities, self._looks = columns.entities, -1
        self._ids = np.zeros(0, object)
        self._live = self._missing = _NONE

    def ids(self, slots: Ints) -> list[EntityId]:
        found: list[EntityId] = self._ids[slots].tolist()
        return found

    def renumber(self) -> None:
        """Call first in each frame."""
        entities = self._columns.entities
        if entities is not self._entities:  # The columns have been closed up.
            slots = {entity.id: entity.slot for entity in entities}
            new = np.array([slots.get(id, -1) for id in self._ids.tolist()], np.int64)
            self._live, self._missing = (_moved(pairs, new) for pairs in (self._live, self._missing))
            self._entities, self._ids = entities, self._ids[:0]
        if len(self._ids) < len(entities):
            added = np.array([entity.id for entity in entities[len(self._ids) :]], object)
            self._ids = np.concatenate((self._ids, added))

    def changes(self, handed: Iterable[View]) -> tuple[Pairs, Pairs, Pairs] | None:
        """What has left view, is missed, and has entered. The `handed` have passed to the kernels, or from them."""
        slots = [view.body.slot for view in handed if not view.body.gone]
        if not slots and self._looks == self._following.looks:
            return None
        kept = np.ones(len(self._ids), bool)
        kept[slots] = False
        was_live, was_missing = (pairs[kept[pairs >> 32]] for pairs in (self._live, self._missing))
        self._looks, (self._live, self._missing) = self._following.looks, self._following.glances()
        return (
            self._less(was_live, self._live),
            self._less(self._missing, was_missing),
            self._less(self._live, was_live),
        )

    def _less(self, these: Ints, those: Ints) -> Pairs:
        pairs = these[those.take(np.searchsorted(those, these), mode="clip") != these] if len(those) else these
        return self.ids(pairs >> 32), self.ids(pairs & _LOW)


def _moved(pairs: Ints, new: Ints) -> Ints:
    observers, entities = new[pairs >> 32], new[pairs & _LOW]
    return np.sort((observers << 32 | entities)[(observers >= 0) & (entities >= 0)])
