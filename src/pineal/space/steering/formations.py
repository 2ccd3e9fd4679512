"""Moving with a leader: behind it, or in slots about it."""

import math
import operator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pineal.space.kernel import kernel
from pineal.space.steering.batch import TINY, Batch, Floats, Vectors, limited, number, pairs, points, unit
from pineal.space.steering.targets import closing

_SHAPES = ("line", "column", "wedge", "circle", "grid")
_WARNING = 2.0  # Seconds before the leader would reach it that a follower steps aside.


def follow_leader(
    pos: ArrayLike,
    leader: ArrayLike,
    leader_vel: ArrayLike,
    speed: ArrayLike,
    dt: float,
    *,
    behind: ArrayLike,
    acceleration: ArrayLike = math.inf,
) -> Floats:
    """Keep pace at the distance `behind` the leader. One that is in front steps aside, and lets it pass.

    A leader that stands has no back, so followers wait at that distance on whichever side they are.
    """
    batch = Batch()
    here, there = batch.points("pos", pos), batch.points("leader", leader)
    drift, pace = batch.points("leader_vel", leader_vel), batch.numbers("speed", speed)
    gap, dt = batch.numbers("behind", behind, least=TINY), number("dt", dt)
    brake = batch.numbers("acceleration", acceleration, least=TINY, endless=True)
    offset = here - there
    # A leader that only creeps or trembles counts as standing, or its followers would rush from side to side.
    moving = abs(drift) > pace / 50
    heading = unit(np.where(moving, drift, (offset == 0) - offset)[()])
    seen = offset * heading.conjugate()  # Forward of the leader, and to its right.
    side = 1j - 2j * (seen.imag < 0)
    # The place to make for is off to one side until the follower has fallen behind, so it does not cut through.
    flank = np.minimum(np.maximum(1 + seen.real / gap * 2, 0.0), 1.0) * moving
    place = gap * (side * flank - 1)
    wanted = limited(drift + closing((place - seen) * heading, pace + abs(drift), dt, brake), pace)
    in_front = moving & (seen.real > 0) & (seen.real < gap + abs(drift) * _WARNING)
    urgency = np.minimum(np.maximum(2 - 2 * abs(seen.imag) / gap, 0.0), 1.0) * in_front
    aside = closing(side * heading * gap, pace, dt, brake)
    return batch.give(wanted + (aside - wanted) * urgency)


def formation(shape: str, count: int, spacing: float, *, columns: int | None = None) -> Floats:
    """Offsets (forward, right) for `count` members, `spacing` apart. The leader is at (0, 0), and is not among them.

    The shapes are line, column, wedge, circle and grid. A grid is about square, unless given its `columns`.
    """
    if shape not in _SHAPES:
        raise ValueError(f"there is no formation {shape!r}; use one of {', '.join(_SHAPES)}")
    if operator.index(count) < 0:
        raise ValueError(f"count must be 0 or more, not {count}")
    if columns is not None and (shape != "grid" or operator.index(columns) < 1):
        raise ValueError(f"columns must be 1 or more, and is only for a grid, but is {columns} for a {shape}")
    spacing, index = number("spacing", spacing, least=TINY), np.arange(count)
    rank, side = index // 2 + 1, 1j - 2j * (index % 2)
    offsets: Vectors
    if shape == "line":
        offsets = rank * side
    elif shape == "column":
        offsets = -1 - index + 0j
    elif shape == "wedge":
        offsets = rank * (side - 1) / math.sqrt(2)
    elif shape == "circle":
        offsets = np.exp(1j * math.tau * index / max(count, 1)) / (2 * math.sin(math.pi / max(count, 6)))
    else:
        columns = columns or max(math.ceil(math.sqrt(count)), 1)
        row, column = np.divmod(index, columns)
        offsets = -1 - row + 1j * (column - (np.minimum(count - row * columns, columns) - 1) / 2)
    return pairs(offsets * spacing)


def slots(offsets: ArrayLike, leader: ArrayLike, heading: ArrayLike) -> Floats:
    """Where offsets (forward, right) lie about a leader. `heading` is a vector of any length; zero counts as +x."""
    batch = Batch()
    places, there = batch.points("offsets", offsets), batch.points("leader", leader)
    forward = batch.points("heading", heading)
    return batch.give(there + places * unit(forward + (forward == 0)))


@kernel("void(f8[:, ::1], i8[:, ::1], f8[:, ::1], i8[::1])")
def _match(cost: Floats, links: NDArray[np.int64], values: Floats, chosen: NDArray[np.int64]) -> None:
    """The Hungarian method: each member in turn takes the cheapest chain of swaps that ends at a free slot."""
    owner, reached_by, settled = links[0], links[1], links[2]
    price, distance = values[0], values[1]
    for newcomer in range(len(chosen)):
        for slot in range(len(owner)):
            distance[slot] = math.inf
        member, base, nearest = newcomer, 0.0, 0
        while member >= 0:
            least = math.inf
            for slot in range(len(owner)):
                if settled[slot] != newcomer:
                    through = base + cost[member, slot] + price[slot]
                    if through < distance[slot]:
                        distance[slot], reached_by[slot] = through, member
                    if distance[slot] < least:
                        least, nearest = distance[slot], slot
            settled[nearest], member = newcomer, owner[nearest]
            if member >= 0:
                base = least - cost[member, nearest] - price[nearest]
        for slot in range(len(owner)):
            if settled[slot] == newcomer:
                price[slot] += distance[nearest] - distance[slot]
        while nearest >= 0:
            member = owner[nearest] = reached_by[nearest]
            chosen[member], nearest = nearest, chosen[member]


def assign_slots(pos: ArrayLike, slots: ArrayLike) -> NDArray[np.int64]:
    """The index of each member's slot, for the least sum of squared distances, so that none has far to go."""
    given = points("pos", pos)
    members, places = np.atleast_1d(given), np.atleast_1d(points("slots", slots))
    if len(members) > len(places):
        raise ValueError(f"there are {len(members)} members, but only {len(places)} slots")
    chosen, links = np.full(len(members), -1, np.int64), np.full((3, len(places)), -1, np.int64)
    _match(np.abs(members[:, None] - places) ** 2, links, np.zeros((2, len(places))), chosen)
    return chosen.reshape(np.shape(given))
