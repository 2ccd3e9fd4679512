"""The arrays in which the kernels keep each observer, and its pairs."""

from collections.abc import Mapping, Sequence

import numpy as np

from pineal.space import sightings
from pineal.space.sight import Counts, Floats, Ints, Mask
from pineal.space.sightings import BODY, COUNT, FLAGS, ROOM, SLOT, START
from pineal.world.columns import grown
from pineal.world.view import View

Pair = tuple[float, ...]  # A row of `links`, then a spot.


class Pairs:
    """The rows of observers have no gaps: the last takes the place of one that leaves."""

    def __init__(self, eyes: int, kinds: int) -> None:
        self.views: list[View] = []
        self._kinds = kinds
        self._observers: Ints = np.zeros((0, 9), np.int64)
        self._rhythms: Floats = np.zeros((0, 3))
        self._senses: Floats = np.zeros((0, eyes, 4))
        self._thresholds: Floats = np.zeros((0, 0, 2))  # On motion, by class. It has no width until there is one.
        self._cut()
        self.links: Counts = np.zeros((0, 4), np.int32)
        self.spots: Floats = np.zeros((0, 3))
        self.notes: Floats = np.zeros((0, 6))
        self.used = 0

    def _cut(self) -> None:
        count = len(self.views)
        self.observers, self.rhythms, self.senses = self._observers[:count], self._rhythms[:count], self._senses[:count]
        self.thresholds = self._thresholds[:count]

    @property
    def pool(self) -> tuple[Counts, Floats, Floats]:
        return self.links, self.spots, self.notes

    def add(self, view: View) -> None:
        row = view.row = len(self.views)
        self.views.append(view)
        self._observers, self._thresholds = grown(self._observers, row + 1), grown(self._thresholds, row + 1)
        self._rhythms, self._senses = grown(self._rhythms, row + 1), grown(self._senses, row + 1)
        self._cut()
        self.observers[row], self.rhythms[row], self.senses[row] = 0, 0.0, 0.0
        self.observers[row, BODY] = view.body.slot

    def remove(self, view: View) -> None:
        last = self.views.pop()
        if last is not view:
            for array in (self.observers, self.rhythms, self.senses, self.thresholds):
                array[view.row] = array[last.row]
            last.row, self.views[view.row] = view.row, last
        view.row = -1
        self._cut()

    def fill(self, row: int, pairs: Sequence[Pair]) -> None:
        self.observers[row, COUNT] = 0
        if len(pairs) > self.observers[row, ROOM]:
            if self.used + (room := 2 * len(pairs)) > len(self.links):
                self.repack(room)
            self.used = sightings.relocate(self.observers, *self.pool, row, room, self.used)
        if pairs:
            start, given = self.observers[row, START], np.array(pairs)
            self.links[start : start + len(pairs)], self.spots[start : start + len(pairs)] = given[:, :4], given[:, 4:]
            self.observers[row, COUNT] = len(pairs)

    @property
    def has_thresholds(self) -> bool:
        return bool(self._thresholds.shape[1])

    def set_thresholds(self, row: int, by_class: Mapping[int, tuple[float, float]]) -> None:
        if by_class and not self.has_thresholds:
            self._thresholds = np.zeros((len(self._observers), self._kinds, 2))
            self._cut()
        self.thresholds[row] = 0.0
        for number, least in by_class.items():
            self.thresholds[row, number] = least

    def are_gauged(self, rows: Ints, kinds: Counts) -> Mask:
        """Whether each observer has a threshold on the position of the class beside it."""
        gauged: Mask = self.thresholds[rows, kinds, 0] > 0 if self.has_thresholds else np.zeros(len(rows), bool)
        return gauged

    def _in_use(self, starts: Ints) -> Ints:
        """Where each pair lies, if the observers' begin at `starts`."""
        counts = self.observers[:, COUNT]
        places: Ints = np.repeat(starts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
        return places

    def repack(self, more: int) -> None:
        """Close the gaps that moving has left in the pool, and leave at least so much free."""
        rooms = np.minimum(self.observers[:, ROOM], 3 * self.observers[:, COUNT])
        starts, self.used = np.cumsum(rooms) - rooms, int(rooms.sum())
        old, new, pool = self._in_use(self.observers[:, START]), self._in_use(starts), self.pool
        size = 2 * (self.used + more) + 64
        self.links, self.spots, self.notes = np.zeros((size, 4), np.int32), np.zeros((size, 3)), np.zeros((size, 6))
        self.links[new], self.spots[new], self.notes[new] = (pool[0][old], pool[1][old], pool[2][old])
        self.observers[:, START], self.observers[:, ROOM] = starts, rooms

    def slots(self) -> Counts:
        slots: Counts = self.links[self._in_use(self.observers[:, START]), SLOT]
        return slots

    def flagged(self, flags: int) -> tuple[Ints, Counts]:
        """The pairs that have any of these flags: their observers' rows, and their links."""
        places = self._in_use(self.observers[:, START])
        picked = np.flatnonzero(self.links[places, FLAGS] & flags)
        return np.searchsorted(np.cumsum(self.observers[:, COUNT]), picked, "right"), self.links[places[picked]]

    def of_rows(self, rows: Ints) -> tuple[Ints, Ints]:
        """The pairs of these observers: the observer's row for each, and its place in the pool."""
        starts, counts = self.observers[rows, START], self.observers[rows, COUNT]
        return np.repeat(rows, counts), np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())

    def renumber(self, slots: Ints) -> None:
        """`slots` has the new number of each old slot."""
        sightings.renumber(self.observers, self.links, slots)
