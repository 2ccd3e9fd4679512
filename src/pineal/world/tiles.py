"""Routes for turns, in which a body hops from tile to tile, and a diagonal hop counts as one."""

import itertools
import math
from numbers import Integral

from pineal.protocol.deliveries import Route
from pineal.space.terrain import Cell, Point
from pineal.world.entity import Entity
from pineal.world.ground import Ground
from pineal.world.routes import Planning, plan
from pineal.world.traffic import Traffic
from pineal.world.view import View

CORNER, CENTRE = 0.0, 0.5  # Where in its tile a body stands.

# Cells. A route may end anywhere in a cell, which is nearer than its centre by between these two.
_ALLOWANCES = (0.49, 0.7)


def stance(ground: Ground, body: Entity, goal: Point) -> float | None:
    """None if the game has no tiles. One that stores `int`s means tiles by them, and must get `int`s back."""
    stored = tuple(body.stored_pos())[:2]
    if ground.scale == 1 and all(isinstance(part, Integral) for part in stored):
        return CORNER if ground.level or all(part % 1 == 0 for part in goal[:2]) else None
    centred = body.kind.move and all(part % 1 == CENTRE for part in stored)
    return CENTRE if ground.level or centred else None


def plan_hops(traffic: Traffic, view: View, here: Point, goal: Point, reach: float, stands: float) -> Planning:
    """The tiles to a place from which the goal is in reach. With no reach, a body on centres ends on the very point."""
    ground = traffic.mirror.ground
    scale, start = ground.scale, ground.cell(here)
    first, last = (here[:2], goal[:2]) if stands else ((x + 0.5, y + 0.5) for x, y in (start, ground.cell(goal)))
    for near in dict.fromkeys((*(max(reach - less * scale, 0.0) for less in _ALLOWANCES), 0.0)):
        if (route := (yield from plan(traffic, view, first, last, near, None))) is None:
            return None
        corners = [start, *(ground.cell(point) for point in route.points if isinstance(point, tuple))]
        cells = [cell for a, b in itertools.pairwise(corners) for cell in _line(a, b)]
        if ground.level is None and reach >= scale and cells[-1:] == [ground.cell(goal)]:
            cells[-1] = cells[-1][0], [start, *cells][-2][1]  # Beside it, and not on it.
        points: list[Point] = [((x + stands) * scale, (y + stands) * scale) for x, y in cells]
        if stands and not near:
            points[-1:] = [goal[:2]]
        if points and (not near or math.dist(points[-1], goal[:2]) <= reach + 1e-9):
            return Route(tuple(points), sum(map(math.dist, [here[:2], *points], points)), route.blockers)
    return Route((), 0.0)


def _line(a: Cell, b: Cell) -> list[Cell]:
    hops = max(abs(b[0] - a[0]), abs(b[1] - a[1]))
    return [
        (a[0] + round((b[0] - a[0]) * hop / hops), a[1] + round((b[1] - a[1]) * hop / hops))
        for hop in range(1, hops + 1)
    ]
