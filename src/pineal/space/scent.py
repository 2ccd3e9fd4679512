"""Fading trails, for use with no world."""

import math
import numbers
from collections.abc import Hashable

import numpy as np
from numpy.typing import ArrayLike

from pineal.space import checks
from pineal.space.checks import Places
from pineal.space.level import Level
from pineal.space.sight import Floats
from pineal.space.terrain import Cell, cell_at
from pineal.space.trails import Trails

_LONGEST = 100_000  # Cells, in one move or one sniff. The plane has no edge to stop a mistake.


class Scent:
    """The trails that things leave on walkable cells. With no level, it is on the open plane, in cells of one unit.

    A trail's strength falls evenly from 1 to 0 in `lasts` seconds of the game's time.
    """

    def __init__(self, level: Level | ArrayLike | None = None, *, lasts: float = 30.0) -> None:
        self._lasts = checks.positive("lasts", lasts)
        self._trails, self._now = Trails(None if level is None else checks.level(level)), -math.inf

    def lay(self, who: Hashable, point: Places, time: float, *, blocked: Places = ()) -> None:
        """`who` is here now. Its trail is joined to where it last was: straight, or by a short way round."""
        trails, here, now = self._trails, checks.near_spot("point", point)[:2], self._time(time)
        cells = self._cells(blocked)
        last = trails.heads[who][1] if who in trails.heads else None
        if trails.level is None and last and math.dist(last, here) > _LONGEST:
            raise ValueError(f"{who!r} has moved by more than {_LONGEST:,} cells; call end() before a jump")
        self._now = now
        trails.move(who, here, now, self._lasts, cells)

    def end(self, who: Hashable) -> None:
        """Break off a trail, as before a jump, or when its maker has gone. What has been laid goes on fading."""
        self._trails.end(who)

    def sniff(
        self, who: Hashable, noses: Places, time: float, *, reach: float = 0.0, blocked: Places = ()
    ) -> tuple[Floats, Floats]:
        """For each nose, the strength of the freshest part of `who`'s trail in reach, and the point that it leads to.

        `noses` is one point, or rows of them. Each smells its own cell, and those that it could walk to within `reach`.
        The point is the centre of the trail's next cell, or else of its last. With no trail it is the nose's own.
        """
        trails, (points, single), now = self._trails, checks.near_spots("noses", noses), self._time(time)
        reach, cells = checks.number("reach", reach, 0), self._cells(blocked)
        if trails.level is None and math.pi * reach**2 > _LONGEST:
            raise ValueError(f"a reach of {reach:g} is too wide for the open plane; use a Level with a larger scale")
        strengths, onward = np.zeros(len(points)), points[:, :2].copy()
        for row, point in enumerate(onward.tolist()):
            near = [m for m in trails.marks(trails.tiles_near(point, reach)) if m.who == who] if reach else ()
            places = trails.afoot(point, reach, cells) if near else [cell_at(point, trails.scale)]
            if marks := [mark for place in places if (mark := trails.at(who, place)) and mark.strength(now)]:
                best = max(marks, key=lambda mark: mark.laid)
                strengths[row], onward[row] = best.strength(now), trails.centre(best.leads or best.place)
        return (strengths[0], onward[0]) if single else (strengths, onward)

    def field(self, time: float, who: Hashable | None = None) -> Floats:
        """The strength in each cell, indexed `[y, x]`: of one trail, or of the strongest there."""
        level, now = self._trails.level, self._time(time)
        if level is None:
            raise ValueError("the open plane has no cells to fill; give Scent a level, or ask sniff() about points")
        field = np.zeros(level.walkable.shape)
        for mark in self._trails.marks():
            if who is None or mark.who == who:
                x, y = mark.place
                field[y, x] = max(field[y, x], mark.strength(now))
        return field

    def _cells(self, blocked: Places) -> frozenset[Cell]:
        trails = self._trails
        return checks.blocked(blocked, trails.scale, trails.level.walkable.shape if trails.level else None)

    def _time(self, time: float) -> float:
        if not (isinstance(time, numbers.Real) and math.isfinite(time)):
            raise ValueError(f"time must be a finite number of seconds, not {time!r}")
        if time < self._now:
            raise ValueError(f"time cannot go back: it is {float(time):g}, but scent was laid at {self._now:g}")
        return float(time)
