"""Applies subscriptions' thresholds to what the kernels have seen.

A pair is *gauged* if its observer has a threshold on the position of its class. It holds the motion that was last told,
and so is put back after a look that has found too small a change. All other news of it is told at once, since the next
change counts from there, and a recording could not work it out.
"""

import math

import numpy as np

from pineal.space import sightings as s
from pineal.space.sight import Floats, Ints
from pineal.world.known import least_change
from pineal.world.pairs import Pairs
from pineal.world.subscriptions import Wanted

PROMPT = 2 * s.BEHIND  # Among the results of a look: the view must be flushed now.

_ANY = math.ulp(0.0)


def on_motion(wanted: Wanted) -> tuple[float, float]:
    """The least move and the least turn that are news. Both are above 0."""
    move, turn = (max(least_change(wanted.get(name, math.inf)), _ANY) for name in ("pos", "facing"))
    return move, turn


class Gauge:
    """Made before the observers who are `due` look, and applied after."""

    def __init__(self, pairs: Pairs, due: Ints) -> None:
        self._pairs, self._due = pairs, due
        self._gauging = pairs.thresholds[due].any(axis=(1, 2))
        rows, at = self._gauged()
        live = pairs.links[at, s.FLAGS] & s.LIVE != 0
        rows, at = rows[live], at[live]
        self._rows, self._offsets = rows, at - pairs.observers[rows, s.START]  # A look may move an observer's pairs.
        self._least = pairs.thresholds[rows, pairs.links[at, s.SEEN_KIND]]
        self._spots, self._facings = pairs.spots[at], pairs.notes[at, :3]

    def _gauged(self) -> tuple[Ints, Ints]:
        rows, at = self._pairs.of_rows(self._due[self._gauging])
        gauged = self._pairs.are_gauged(rows, self._pairs.links[at, s.SEEN_KIND])
        return rows[gauged], at[gauged]

    def apply(self, results: Ints) -> None:
        pairs, due = self._pairs, self._due
        at = pairs.observers[self._rows, s.START] + self._offsets
        flags = pairs.links[at, s.FLAGS]
        stayed = flags & (s.LIVE | s.ENTERED) == s.LIVE
        unmoved = stayed & (_gaps(self._spots, pairs.spots[at]) < self._least[:, 0])
        unturned = stayed & (_gaps(self._facings, pairs.notes[at, :3]) < self._least[:, 1])
        pairs.spots[at[unmoved]], pairs.notes[at[unturned], :3] = self._spots[unmoved], self._facings[unturned]
        pairs.links[at[unmoved & unturned], s.FLAGS] &= ~(s.SIGHTED | s.CHANGED)

        # The kernels take a long way from its spot for a jump, though it may have been walked within the threshold.
        vanished = flags & s.MISSING != 0
        pairs.links[at[vanished], s.FLAGS] = s.LIVE
        results[np.searchsorted(due, self._rows[vanished])] |= s.INTRICATE

        # A mind that heeds motion may have been sent none. The flush wakes it, if it has.
        results[self._gauging & (results & s.HEEDED != 0)] ^= s.HEEDED | PROMPT
        rows, at = self._gauged()
        results[np.searchsorted(due, rows[pairs.links[at, s.FLAGS] & s.CHANGED != 0])] |= PROMPT


def _gaps(old: Floats, new: Floats) -> Floats:
    """Between points, or facings as the columns hold them. It is NaN between degrees and a vector."""
    apart = new - old
    apart[np.isnan(old) & np.isnan(new)] = 0.0
    gaps: Floats = np.sqrt(np.einsum("ij,ij->i", apart, apart))
    return gaps
