"""Walks a body over the ground as its agent believes it to be."""

import itertools
import math
from collections.abc import Generator, Iterable
from typing import Any

from pineal.contract.errors import ActionFailed
from pineal.contract.values import EPSILON, EntityId, is_id, show, to_point
from pineal.protocol.deliveries import Route
from pineal.space.terrain import Cell, Point, Terrain, cell_at, cells_crossed, distance
from pineal.world.entity import Entity
from pineal.world.mirror import Mirror
from pineal.world.view import View

Place = EntityId | Point

_THERE = 1.0  # Cells. An entity this near to where it was believed to be has been found.
_CLOSE = 1e-6  # Cells. Places this close are the same.


def to_place(value: Any) -> Place:
    place = value if is_id(value) else to_point(value)
    if place is None:
        reason = f"a place is an entity or a point of finite numbers, not {show(value)}"
        raise ActionFailed(reason, code="bad_arguments")
    return place


def to_places(value: Any) -> list[Place]:
    """What `goto` accepts: a place, or a list of places to visit in turn."""
    several = isinstance(value, list | tuple) and value and not isinstance(value[0], int | float)
    return [to_place(place) for place in value] if several else [to_place(value)]


def believed_position(view: View, place: Place) -> Point:
    if isinstance(place, tuple):
        return place
    if place == view.id:
        return view.body.pos
    if place in view.sensed and not view.sensed[place][0].gone:
        return view.sensed[place][0].pos
    known = view.known.get(place)
    if known is None or known.pos is None:
        raise ActionFailed(f"{view.id} does not know where {place} is", code="unknown_target", about=place)
    if known.missing:
        raise _missing(view, place)
    return known.pos


def _missing(view: View, id: EntityId) -> ActionFailed:
    return ActionFailed(f"{id} is not where {view.id} believed it to be", code="missing", about=id)


def in_reach(mirror: Mirror, here: Point, there: Point, reach: float) -> bool:
    scale = mirror.terrain.scale
    return distance(here, there) <= reach + _CLOSE * scale and mirror.terrain.clear(here, there)


def standing_distance(mirror: Mirror, view: View, place: Place, goal: Point) -> float:
    """How near `goto` must come: onto the place, or beside an entity whose cell cannot be entered."""
    if isinstance(place, tuple):
        return 0.0
    level, scale = mirror.terrain.level, mirror.terrain.scale
    x, y = cell = cell_at(goal, scale)
    solid = level and 0 <= x < level.width and 0 <= y < level.height and not level.walkable[y, x]
    if solid or cell in view.obstacles.values():
        return scale + math.dist(goal[:2], ((x + 0.5) * scale, (y + 0.5) * scale))
    return 0.0


def plan(
    mirror: Mirror, view: View, start: Point, goal: Point, reach: float, avoid: Iterable[Cell] = ()
) -> Route | None:
    """The best open way; failing that, the way past the fewest believed blockers."""
    scale, level, shunned = mirror.terrain.scale, mirror.terrain.level, frozenset(avoid)
    blocked = shunned.union(view.obstacles.values()) - {cell_at(start, scale)}
    ground = mirror.terrain if blocked == mirror.terrain.blocked else Terrain(level, blocked)
    points = ground.route(start, goal, reach)
    if points is None and blocked:
        points = ground.route(start, goal, reach, through=True)
    if points is None:
        return None
    legs = list(itertools.pairwise([start[:2], *points]))
    crossed = [cell for a, b in legs for cell in cells_crossed(a, b, scale) if cell in blocked] if blocked else []
    if not shunned.isdisjoint(crossed):
        return None
    blockers = [id for cell in dict.fromkeys(crossed) for id, at in view.obstacles.items() if at == cell]
    length = sum(distance(a, b) for a, b in legs)
    if points[-1] == goal[:2] and reach and level is None and length:  # The plane's last leg ends on the goal.
        short = min(reach, distance(*legs[-1]))
        points[-1], length = _toward(points[-1], legs[-1][0], short), length - short
    return Route(tuple(points), length, tuple(blockers))


def _toward(a: Point, b: Point, length: float) -> Point:
    whole = math.dist(a[:2], b[:2])
    if length >= whole:
        return b[0], b[1]
    return a[0] + (b[0] - a[0]) * length / whole, a[1] + (b[1] - a[1]) * length / whole


class Walker:
    """One body's walk. `spare` is the part of this step's time that it has not used."""

    def __init__(self, mirror: Mirror, view: View) -> None:
        self._mirror = mirror
        self._view = view
        self._body = view.body
        self._exact = self._written = view.body.pos
        self.spare = 0.0

    @property
    def rounding(self) -> float:
        """How far the position that the game stored is from the exact one."""
        return distance(self._exact, self._written)

    def walk(self, place: Place, reach: float | None) -> Generator[None, None, None]:
        """Yields at the end of each step until the body has arrived. A reach of None is `goto`'s."""
        mirror, view = self._mirror, self._view
        planned_for: object = None
        ahead: list[Point] = []
        expected: tuple[EntityId, ...] = ()
        while True:
            if self._body.pos != self._written:  # The game has moved it.
                self._exact = self._written = self._body.pos
                planned_for = None
            here, goal = self._exact, believed_position(view, place)
            if reach is None:
                goal = (*goal[:2], *here[2:])  # Walking never changes the height.
            near = standing_distance(mirror, view, place, goal) if reach is None else reach
            if in_reach(mirror, here, goal, near):
                self._look_for(place, goal)
                return
            speed = self._body.kind.speed.number(mirror, {"me": view.id}) if self._body.kind.speed else None
            if not speed or speed < 0 or self.spare <= EPSILON:
                yield
                continue
            situation = (goal, near, dict(view.obstacles))
            if situation != planned_for or not ahead:
                route = self._plan(place, goal, near)
                planned_for, ahead, expected = situation, list(reversed(route.points)), route.blockers
            if blocker := self._blocker(here, ahead[-1]):
                view.note_obstacle(blocker.id, cell_at(blocker.pos, mirror.terrain.scale))
                if blocker.id in expected:
                    self._write(here, blocker.pos)
                    name = blocker.id if blocker.id in view.known or blocker.id in view.sensed else "something"
                    raise ActionFailed(f"{name} blocks the way to {_name(place)}", code="blocked", about=blocker.id)
                planned_for = None
                continue
            # Look for blockers at least once a cell.
            stride = min(speed * self.spare, mirror.terrain.scale if mirror.may_block else math.inf)
            there = _toward(here, ahead[-1], stride)
            if there == ahead[-1]:
                ahead.pop()
            self.spare -= math.dist(here[:2], there) / speed
            self._write((*there, *here[2:]), (2 * there[0] - here[0], 2 * there[1] - here[1]))
            if ahead == [] and not in_reach(mirror, self._exact, goal, near):
                self.spare = 0.0  # The ground is not as believed. Look before planning again.
                planned_for = None

    def _plan(self, place: Place, goal: Point, reach: float) -> Route:
        here = self._exact
        rise = (*goal, 0.0)[2] - (*here, 0.0)[2]
        route = None
        if abs(rise) <= reach:
            route = plan(self._mirror, self._view, here, goal, math.sqrt(reach**2 - rise**2))
        if route is None:
            raise ActionFailed(f"there is no way from {show(here)} to {_name(place)}", code="unreachable")
        if len(route.points) == 1 and math.dist(route.points[0], here[:2]) <= _CLOSE * self._mirror.terrain.scale:
            # It stands where it meant to, and still something is between: find out what.
            unseen = self._blocker(here, goal, ahead=math.inf)
            if unseen is None or unseen.id in self._view.obstacles:
                raise ActionFailed(f"{self._view.id} cannot get at {_name(place)}", code="unreachable")
            self._view.note_obstacle(unseen.id, cell_at(unseen.pos, self._mirror.terrain.scale))
            return self._plan(place, goal, reach)
        return route

    def _blocker(self, here: Point, toward: Point, ahead: float = 1.0) -> Entity | None:
        """What really blocks the next `ahead` cells' length of the way."""
        mirror, scale = self._mirror, self._mirror.terrain.scale
        if mirror.may_block:
            for cell in cells_crossed(here, _toward(here, toward, ahead * scale), scale):
                for entity in mirror.may_block.get(cell, ()):
                    if entity is not self._body and mirror.blocks(entity):
                        return entity
        return None

    def _write(self, point: Point, facing: Point) -> None:
        self._body.turn(facing[0] - point[0], facing[1] - point[1])
        self._body.move(point)
        # The game may store it rounded, so the exact position is kept here.
        self._exact, self._written = point, self._body.pos

    def _look_for(self, place: Place, goal: Point) -> None:
        if isinstance(place, tuple) or (place in self._view.known and self._view.known[place].kind.is_event):
            return
        entity = self._mirror.entities.get(place)
        if entity is None or math.dist(entity.pos[:2], goal[:2]) > _THERE * self._mirror.terrain.scale:
            self._view.miss(place, self._mirror.now)
            raise _missing(self._view, place)


def _name(place: Place) -> str:
    return show(place) if isinstance(place, tuple) else str(place)
