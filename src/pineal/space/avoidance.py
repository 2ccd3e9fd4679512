"""Kernels that move round bodies past each other, one body at a time, so that each sees where the others have gone.

A body looks a few widths ahead and takes the heading that gets it furthest, keeping right by preference. One that gets
nowhere builds up *strain*, and counts others as slimmer: first those who stand in its way or come against it, and
later those whom it queues behind. In the end it passes through.
So a queue keeps its spacing, and nothing jams for good.

Lengths are in game units. `solid` and its frame, (scale, x, y, 1 if all outside it is solid), are the walls.
"""

import math

import numpy as np

from pineal.space.kernel import kernel
from pineal.space.sight import Floats, Ints, Mask

# A row of `bodies`. Its aim is the unit vector of where it wants to go, and zero while it stands. NaN for x is absent.
# Its snag is where its strain last grew.
X, Y, Z, RADIUS, SNAG_X, SNAG_Y, VX, VY, AIM_X, AIM_Y, STRAIN = range(11)
BODY = 11
# A row of `links`: its bucket, and the bodies before and after it in the chain of all with the same hash.
_COLUMN, _ROW, _NEXT, _PREVIOUS = range(4)
LINK = 4

Walls = tuple[float, float, float, float]

LOOK = 8.0  # Radii for which a body looks ahead.
STRIDE = 1.4  # Radii. A longer move than this could pass through another body.
_NEAREST = 10  # Bodies that are heeded.
_TURNS = np.radians(np.array([0.0, 8, -8, 18, -18, 30, -30, 45, -45, 62, -62, 80, -80]))  # To the right first.
_SLOW = 0.6  # The share of its speed at which a body lets one alongside cross ahead.
_HEADWAY = 0.35  # The share of its speed below which a body strains.
# Strain is counted in body widths of walking lost. Each pair is the strain over which others thin: first to `_SLIM` of
# their width, and then to nothing.
_EDGING, _CRAMPED, _DESPERATE = (0.3, 1.5), (3.0, 6.0), (8.0, 20.0)
_RUDE = (2.5, 5.0)  # In place of `_DESPERATE`, for one who stands: no waiting will move it.
_SLIM = 0.6
_CLEAR = 3.0  # Radii from its snag. Only beyond this does strain ease: to shuffle to and fro is no headway.
_PATIENT = 0.1  # The share of the strain that counts while it queues.


@kernel("i8(i8, i8, i8)", inline=True)
def _hash(column: int, row: int, size: int) -> int:
    return ((column & 0xFFFFF) * 73856093 + (row & 0xFFFFF) * 19349663) % size


@kernel("i8(f8, f8)", inline=True)
def _bucket(value: float, size: float) -> int:
    return math.floor(min(max(value / size, -1e15), 1e15))


@kernel("none(i8[:, ::1], i8[::1], i8, i8, i8)")
def _link(links: Ints, heads: Ints, me: int, column: int, row: int) -> None:
    chain = _hash(column, row, len(heads))
    links[me, _COLUMN], links[me, _ROW], links[me, _NEXT], links[me, _PREVIOUS] = column, row, heads[chain], -1
    if heads[chain] >= 0:
        links[heads[chain], _PREVIOUS] = me
    heads[chain] = me


@kernel("UniTuple(f8, 2)(f8[:, ::1], i8[:, ::1], i8[::1])")
def file(bodies: Floats, links: Ints, heads: Ints) -> tuple[float, float]:
    """Sort all bodies into buckets. Returns their spacing: the size of a bucket, and the largest radius."""
    largest = 0.0
    for me in range(len(bodies)):
        if bodies[me, X] == bodies[me, X]:
            largest = max(largest, bodies[me, RADIUS])
    size = (LOOK + 2) * largest / 2 if largest > 0 else 1.0
    for chain in range(len(heads)):
        heads[chain] = -1
    for me in range(len(bodies)):
        links[me, _PREVIOUS] = -2
        if bodies[me, X] == bodies[me, X] and bodies[me, RADIUS] > 0:
            _link(links, heads, me, _bucket(bodies[me, X], size), _bucket(bodies[me, Y], size))
    return size, largest


@kernel("none(f8[:, ::1], i8[:, ::1], i8[::1], f8, i8, f8, f8)")
def put(bodies: Floats, links: Ints, heads: Ints, size: float, me: int, x: float, y: float) -> None:
    bodies[me, X], bodies[me, Y] = x, y
    column, row, before, after = _bucket(x, size), _bucket(y, size), links[me, _PREVIOUS], links[me, _NEXT]
    if before == -2 or (column == links[me, _COLUMN] and row == links[me, _ROW]):
        return
    if before >= 0:
        links[before, _NEXT] = after
    else:
        heads[_hash(links[me, _COLUMN], links[me, _ROW], len(heads))] = after
    if after >= 0:
        links[after, _PREVIOUS] = before
    _link(links, heads, me, column, row)


@kernel("i8[::1](f8[:, ::1], i8[:, ::1], i8[::1], UniTuple(f8, 2), i8, i8, f8, f8, f8)")
def around(
    bodies: Floats,
    links: Ints,
    heads: Ints,
    spacing: tuple[float, float],
    me: int,
    but: int,
    x: float,
    y: float,
    within: float,
) -> Ints:
    """The nearest few others, at about the height of `me`, whose rims are within so much of a point."""
    size, span = spacing[0], min(within, (LOOK + 1) * spacing[1]) + spacing[1]
    found, gaps, count = np.empty(_NEAREST + 1, np.int64), np.empty(_NEAREST + 1), 0
    for row in range(_bucket(y - span, size), _bucket(y + span, size) + 1):
        for column in range(_bucket(x - span, size), _bucket(x + span, size) + 1):
            other = heads[_hash(column, row, len(heads))]
            while other >= 0:
                if other != me and other != but and links[other, _COLUMN] == column and links[other, _ROW] == row:
                    gap = math.sqrt((bodies[other, X] - x) ** 2 + (bodies[other, Y] - y) ** 2) - bodies[other, RADIUS]
                    level = abs(bodies[other, Z] - bodies[me, Z]) <= 4 * (bodies[other, RADIUS] + bodies[me, RADIUS])
                    if gap < within and level:
                        at = count
                        while at > 0 and (gaps[at - 1] > gap or (gaps[at - 1] == gap and found[at - 1] > other)):
                            found[at], gaps[at] = found[at - 1], gaps[at - 1]
                            at -= 1
                        found[at], gaps[at], count = other, gap, min(count + 1, _NEAREST)
                other = links[other, _NEXT]
    return found[:count]


@kernel("b1(b1[:, ::1], UniTuple(f8, 4), i8, i8)", inline=True)
def _is_solid(solid: Mask, walls: Walls, column: int, row: int) -> bool:
    x, y = column - int(walls[1]), row - int(walls[2])
    return bool(solid[y, x]) if 0 <= y < solid.shape[0] and 0 <= x < solid.shape[1] else walls[3] != 0


@kernel("f8(b1[:, ::1], UniTuple(f8, 4), f8, f8, f8, f8, f8)")
def run_to_wall(solid: Mask, walls: Walls, x: float, y: float, aim_x: float, aim_y: float, most: float) -> float:
    """How far a point can go, up to `most`, before it enters a solid cell or slips between two by their corners."""
    scale = walls[0]
    column, row = _bucket(x, scale), _bucket(y, scale)
    for _ in range(int(min(2 * most / scale, 1e4)) + 3):
        across = ((column + (aim_x > 0)) * scale - x) / aim_x if aim_x != 0 else math.inf
        down = ((row + (aim_y > 0)) * scale - y) / aim_y if aim_y != 0 else math.inf
        if min(across, down) > most:
            break
        if across < down:
            column += 1 if aim_x > 0 else -1
        else:
            row += 1 if aim_y > 0 else -1
        if _is_solid(solid, walls, column, row):
            return max(min(across, down), 0.0)
    return most


@kernel("UniTuple(f8, 2)(b1[:, ::1], UniTuple(f8, 4), f8, f8, f8)")
def _off_walls(solid: Mask, walls: Walls, x: float, y: float, radius: float) -> tuple[float, float]:
    """The nearest place to a free point at which a body is clear of the walls, or nearer to being so."""
    scale = walls[0]
    left, right = _bucket(x - radius, scale), _bucket(x + radius, scale)
    for row in range(_bucket(y - radius, scale), _bucket(y + radius, scale) + 1):
        for column in range(left, right + 1):
            if _is_solid(solid, walls, column, row):
                dx = x - min(max(x, column * scale), (column + 1) * scale)
                dy = y - min(max(y, row * scale), (row + 1) * scale)
                apart = math.sqrt(dx * dx + dy * dy)
                if 0 < apart < radius:
                    x, y = x + dx * (radius / apart - 1), y + dy * (radius / apart - 1)
    return x, y


@kernel("UniTuple(f8, 2)(b1[:, ::1], UniTuple(f8, 4), f8, f8, f8, f8, f8)")
def _within_reach(
    solid: Mask, walls: Walls, x: float, y: float, to_x: float, to_y: float, stride: float
) -> tuple[float, float]:
    """As far toward a point as one stride goes, stopping well short of any wall."""
    whole = math.sqrt((to_x - x) ** 2 + (to_y - y) ** 2)
    if whole == 0:
        return x, y
    dx, dy, length, skin = (to_x - x) / whole, (to_y - y) / whole, min(whole, stride), 1e-6 * walls[0]
    free = run_to_wall(solid, walls, x, y, dx, dy, length + skin)
    if free < length + skin:
        length = min(free / 2, length) if free > skin else 0.0
    return x + dx * length, y + dy * length


@kernel("b1(f8[:, ::1], i8, i8)")
def _opposes(bodies: Floats, me: int, other: int) -> bool:
    return bool(bodies[me, AIM_X] * bodies[other, AIM_X] + bodies[me, AIM_Y] * bodies[other, AIM_Y] < -0.3)


@kernel("b1(f8[:, ::1], i8, i8)")
def _is_behind(bodies: Floats, me: int, other: int) -> bool:
    """Whether both go the same way, with the other in front."""
    both_x, both_y = bodies[me, AIM_X] + bodies[other, AIM_X], bodies[me, AIM_Y] + bodies[other, AIM_Y]
    ahead = (bodies[other, X] - bodies[me, X]) * both_x + (bodies[other, Y] - bodies[me, Y]) * both_y > 0
    return bool(ahead and bodies[me, AIM_X] * bodies[other, AIM_X] + bodies[me, AIM_Y] * bodies[other, AIM_Y] > 0)


@kernel("f8(f8, UniTuple(f8, 2))", inline=True)
def _share(strain: float, span: tuple[float, float]) -> float:
    return min(max((strain - span[0]) / (span[1] - span[0]), 0.0), 1.0)


@kernel("f8(f8[:, ::1], i8, i8)")
def _spacing(bodies: Floats, me: int, other: int) -> float:
    """What `me` keeps between its own centre and another's."""
    strain = bodies[me, STRAIN]
    slimmed = _share(strain, _CRAMPED if _is_behind(bodies, me, other) else _EDGING)
    stands = bodies[other, AIM_X] == 0 and bodies[other, AIM_Y] == 0
    firmness = 1 - (1 - _SLIM) * slimmed - _SLIM * _share(strain, _RUDE if stands else _DESPERATE)
    return float(firmness * (bodies[me, RADIUS] + bodies[other, RADIUS]))


@kernel("f8(f8, f8, f8, f8, f8, f8)", inline=True)
def _run_to_body(dx: float, dy: float, closing_x: float, closing_y: float, apart: float, most: float) -> float:
    """How far a body can go before it touches another at (dx, dy). `closing` is their approach for each unit."""
    toward, rate = dx * closing_x + dy * closing_y, closing_x * closing_x + closing_y * closing_y
    room = toward * toward - rate * (dx * dx + dy * dy - apart * apart)
    return most if toward <= 0 or room <= 0 else min(max((toward - math.sqrt(room)) / rate, 0.0), most)


@kernel("UniTuple(f8, 3)(f8[:, ::1], i8[::1], b1[:, ::1], UniTuple(f8, 4), i8, f8, f8)")
def _heading(
    bodies: Floats, others: Ints, solid: Mask, walls: Walls, me: int, speed: float, look: float
) -> tuple[float, float, float]:
    """The direction whose free run, of at most `look`, gains most along its aim; and the share of its speed to use."""
    x, y, radius, aim_x, aim_y = bodies[me, X], bodies[me, Y], bodies[me, RADIUS], bodies[me, AIM_X], bodies[me, AIM_Y]
    leftward = 0.05  # What it costs to turn left. With traffic against it, a body keeps right.
    for other in others:
        if _opposes(bodies, me, other):
            leftward = 0.4
    best, highest = (aim_x, aim_y, 0.0), -math.inf
    pace = 1.0
    for turn in _TURNS:
        along, across = math.cos(turn), math.sin(turn)
        to_x, to_y = aim_x * along - aim_y * across, aim_y * along + aim_x * across
        run = look
        if turn != 0:  # The way that it wants is the route's concern.
            run = max(run_to_wall(solid, walls, x, y, to_x, to_y, look + radius) - radius, 0.0)
        for other in others:
            closing_x, closing_y = to_x - bodies[other, VX] / speed, to_y - bodies[other, VY] / speed
            apart = _spacing(bodies, me, other)
            free = _run_to_body(bodies[other, X] - x, bodies[other, Y] - y, closing_x, closing_y, apart, look)
            keeps_up = math.hypot(bodies[other, VX], bodies[other, VY]) > 0.8 * speed
            if turn == 0 and free < look / 2 and keeps_up and _is_behind(bodies, me, other):
                pace = _SLOW
            run = min(run, free)
        if turn == 0 and run >= look:
            return aim_x, aim_y, 1.0
        kept = (to_x * bodies[me, VX] + to_y * bodies[me, VY]) / speed  # Against dithering.
        worth = run / look * along - (leftward if turn < 0 else 0.0) - 0.03 * abs(turn) + 0.1 * kept
        if worth > highest:
            best, highest = (to_x, to_y, min(0.3 + run / (1.5 * radius), pace)), worth
    return best


@kernel("UniTuple(f8, 2)(f8[:, ::1], i8[::1], b1[:, ::1], UniTuple(f8, 4), i8, f8, f8, f8)")
def dodge(
    bodies: Floats, others: Ints, solid: Mask, walls: Walls, me: int, speed: float, stride: float, way: float
) -> tuple[float, float]:
    """Where `me` goes in place of a `stride` along its aim, which it means to keep for the length `way`.

    It is never further than the stride, nor through a wall. Sets its velocity and strain, but does not move it.
    """
    x, y, radius, aim_x, aim_y = bodies[me, X], bodies[me, Y], bodies[me, RADIUS], bodies[me, AIM_X], bodies[me, AIM_Y]
    to_x, to_y, pace = _heading(bodies, others, solid, walls, me, speed, max(min(LOOK * radius, way), stride))
    new_x, new_y = x + to_x * stride * pace, y + to_y * stride * pace
    queues, slim = False, radius * (1 - (1 - _SLIM) * _share(bodies[me, STRAIN], _EDGING))
    for sweep in range(3):
        for other in others:
            dx, dy = new_x - bodies[other, X], new_y - bodies[other, Y]
            apart, least = math.sqrt(dx * dx + dy * dy), _spacing(bodies, me, other)
            queues |= apart < 1.2 * least and _is_behind(bodies, me, other)
            if apart < least:
                if apart < 1e-9 * radius:  # On the very spot.
                    dx, dy, apart = -aim_y * 1e-9 * radius, aim_x * 1e-9 * radius, 1e-9 * radius
                share = (least / apart - 1) * (0.5 if sweep == 0 else 0.8)
                new_x, new_y = new_x + dx * share, new_y + dy * share
                head_on = dx * aim_x + dy * aim_y < -0.97 * apart and not _is_behind(bodies, me, other)
                if sweep == 0 and (head_on or _opposes(bodies, me, other)):  # It slides off to the right.
                    new_x, new_y = new_x - aim_y * (least - apart), new_y + aim_x * (least - apart)
        new_x, new_y = _within_reach(solid, walls, x, y, new_x, new_y, stride)
        new_x, new_y = _off_walls(solid, walls, new_x, new_y, min(slim, way))
    new_x, new_y = _within_reach(solid, walls, x, y, new_x, new_y, stride)
    lost = _HEADWAY * stride - (new_x - x) * aim_x - (new_y - y) * aim_y
    if lost > 0:
        lost *= _PATIENT if queues else 1.0
        bodies[me, SNAG_X], bodies[me, SNAG_Y] = x, y
    elif (
        bodies[me, STRAIN] > _EDGING[0] and math.hypot(x - bodies[me, SNAG_X], y - bodies[me, SNAG_Y]) < _CLEAR * radius
    ):
        lost = 0.0
    bodies[me, STRAIN] = min(max(bodies[me, STRAIN] + lost / (2 * radius), 0.0), _DESPERATE[1] + 2)
    bodies[me, VX], bodies[me, VY] = (new_x - x) / stride * speed, (new_y - y) / stride * speed
    return new_x, new_y


KERNELS = (
    *(_hash, _bucket, _link, file, put, around),
    *(
        _is_solid,
        run_to_wall,
        _off_walls,
        _within_reach,
        _opposes,
        _is_behind,
        _share,
        _spacing,
        _run_to_body,
        _heading,
        dodge,
    ),
)
