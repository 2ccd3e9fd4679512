"""Where the hamlets lie, and what lies in each."""

import math
from pathlib import Path

import numpy as np

import pineal
from pineal.games.town import land
from pineal.games.town.land import Point

HOUSEHOLD = 4  # The people of one hamlet.
GATE = (8.5, land.LEVEL.height + 0.5)  # Where the lane from the town comes out.

_PLAN = pineal.Level.from_text(Path(__file__).with_name("hamlet.txt").read_text(encoding="utf-8"))

# Left, top, right and bottom, from the hamlet's corner.
_PARTS = {
    "bakehouse": (2, 2, 4, 4),
    "alehouse": (9, 2, 11, 4),
    "green": (5, 3, 8, 6),
    "cottage": (2, 5, 4, 7),
    "field": (9, 5, 11, 7),
}


def hamlets_for(villagers: int) -> int:
    return -(-villagers // HOUSEHOLD)


def _across(hamlets: int) -> int:
    """So many to a row that the country is about square, and no narrower than the town."""
    return max(math.ceil(land.LEVEL.width / _PLAN.width), math.ceil(math.sqrt(hamlets * _PLAN.height / _PLAN.width)))


def corners(hamlets: int) -> list[Point]:
    places = (divmod(number, _across(hamlets)) for number in range(hamlets))
    return [(1.0 + column * _PLAN.width, float(land.LEVEL.height + row * _PLAN.height)) for row, column in places]


def level(hamlets: int) -> pineal.Level:
    """The town keeps its place at the top left, and gains a gate in its south wall."""
    town, across = land.LEVEL, _across(hamlets)
    shape = town.height + -(-hamlets // across) * _PLAN.height + 1, across * _PLAN.width + 2
    walkable, opaque = np.zeros(shape, bool), np.ones(shape, bool)
    for part, (x, y) in [(town, (0.0, 0.0)), *((_PLAN, corner) for corner in corners(hamlets))]:
        box = np.s_[int(y) : int(y) + part.height, int(x) : int(x) + part.width]
        walkable[box], opaque[box] = part.walkable, part.opaque
    gate = np.s_[town.height - 1, int(GATE[0]) : int(GATE[0]) + 2]
    walkable[gate], opaque[gate] = True, False
    return pineal.Level(walkable, opaque=opaque)


def middle(corner: Point, part: str) -> Point:
    left, top, right, bottom = _PARTS[part]
    return corner[0] + (left + right) / 2, corner[1] + (top + bottom) / 2


def spot(corner: Point, part: str, seat: int) -> Point:
    """One of four places to stand."""
    (x, y), (row, column) = middle(corner, part), divmod(seat, 2)
    return x + column - 0.5, y + row - 0.5


def within(corner: Point, part: str, pos: Point) -> bool:
    left, top, right, bottom = _PARTS[part]
    return left <= pos[0] - corner[0] < right and top <= pos[1] - corner[1] < bottom
