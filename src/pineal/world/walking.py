"""Walks a body over the ground as its agent believes it to be."""

import math
from collections.abc import Generator

from pineal.contract.errors import ActionFailed
from pineal.contract.values import EPSILON, EntityId, show
from pineal.protocol.deliveries import Route
from pineal.space.terrain import Cell, Point, distance, toward
from pineal.world.entity import Entity
from pineal.world.ground import Ground
from pineal.world.mirror import Mirror
from pineal.world.routes import Place, believed_position, missing, name_of, plan, standing_distance
from pineal.world.view import View

_THERE = 1.0  # Cells. An entity this near to where it was believed to be has been found.
_CLOSE = 1e-6  # Cells. Places this close are the same.
_ROUNDING = 1.5  # Cells or units, whichever is longer. A position stored further off than this was overruled.


def in_reach(ground: Ground, here: Point, there: Point, reach: float) -> bool:
    return distance(here, there) <= reach + _CLOSE * ground.scale and ground.clear(here, there)


class Walker:
    """One body's walk. `spare` is the part of this step's time that it has not used."""

    def __init__(self, mirror: Mirror, view: View) -> None:
        self._mirror = mirror
        self._ground = mirror.ground
        self._view = view
        self._body = view.body
        self._ahead: list[Point] = []  # The next point is the last.
        self._expected: tuple[EntityId, ...] = ()  # The blockers that the route passes through.
        self._planned_for: object = None
        self.spare = 0.0

    def walk(self, place: Place, reach: float | None) -> Generator[None, None, None]:
        """Yields at the end of each step until the body has arrived. A reach of None is `goto`'s."""
        view, ground = self._view, self._ground
        while True:
            here, goal = self._body.footing, believed_position(self._mirror, view, place)
            if reach is None:
                goal = (*goal[:2], *here[2:])  # Walking never changes the height.
            near = standing_distance(ground, view, place, goal) if reach is None else reach
            if in_reach(ground, here, goal, near):
                self._look_for(place, goal)
                return
            speed = self._speed() if self.spare > EPSILON else 0.0
            if speed <= 0:
                yield
                continue
            if not self._ahead or self._planned_for != (here, goal, near, view.obstacles):
                route = self._plan(place, here, goal, near)
                self._ahead, self._expected = list(reversed(route.points)), route.blockers
            obstacles = dict(view.obstacles)
            if not self._bumps(place, here):
                here = self._stride(here, speed)
                if not self._ahead and not in_reach(ground, here, goal, near):
                    self.spare = 0.0  # The ground is not as believed. Look before planning again.
            self._planned_for = (here, goal, near, obstacles)

    def _speed(self) -> float:
        formula = self._body.kind.speed
        return (formula.number(self._mirror, {"me": self._body.id}) if formula else None) or 0.0

    def _plan(self, place: Place, here: Point, goal: Point, reach: float) -> Route:
        ground, view = self._ground, self._view
        rise = (*goal, 0.0)[2] - (*here, 0.0)[2]
        while True:
            route = plan(ground, view, here, goal, math.sqrt(reach**2 - rise**2)) if abs(rise) <= reach else None
            if route is None:
                raise ActionFailed(f"there is no way from {show(here)} to {name_of(place)}", code="unreachable")
            if route.length > _CLOSE * ground.scale:
                return route
            # It stands where it meant to, and still something is between: find out what.
            unseen = [(e.id, cell) for e, cell in self._blockers(here, goal) if view.obstacles.get(e.id) != cell]
            if not unseen:
                raise ActionFailed(f"{view.id} cannot get at {name_of(place)}", code="unreachable")
            view.note_obstacle(*unseen[0])

    def _blockers(self, a: Point, b: Point) -> list[tuple[Entity, Cell]]:
        # Rounded by the game, the body's own position may lie in the cell ahead.
        return [(entity, cell) for entity, cell in self._ground.blockers(a, b) if entity is not self._body]

    def _bumps(self, place: Place, here: Point) -> bool:
        """Whether the next cell's length of the way holds a surprise. Raises if it is barred, as was expected."""
        view, ground = self._view, self._ground
        for blocker, cell in self._blockers(here, toward(here, self._ahead[-1], ground.scale)):
            if view.obstacles.get(blocker.id) != cell:
                view.note_obstacle(blocker.id, cell)
                return True
            if blocker.id in self._expected:  # Any other known blocker is one that the route only grazes.
                self._body.face(here, blocker.pos)
                about = blocker.id if blocker.id in view.known or blocker.id in view.sensed else None
                reason = f"{'something' if about is None else about} blocks the way to {name_of(place)}"
                raise ActionFailed(reason, code="blocked", about=about)
        return False

    def _stride(self, here: Point, speed: float) -> Point:
        """Walk until the time is spent or the next point reached, and stop to look at least once a cell."""
        body, ground, point = self._body, self._ground, self._ahead[-1]
        length = min(math.dist(here[:2], point), ground.scale if ground.homes else math.inf)
        if length > speed * self.spare:
            length, self.spare = speed * self.spare, 0.0
        else:
            self.spare -= length / speed
        there = (*toward(here, point, length), *here[2:])
        if there[:2] == point:
            self._ahead.pop()
        body.face(here, point)
        if not body.move(there, _ROUNDING * max(ground.scale, 1.0)):
            self.spare = 0.0
        ground.place(body)
        return there

    def _look_for(self, place: Place, goal: Point) -> None:
        view = self._view
        if isinstance(place, tuple) or place == view.id or (place in view.known and view.known[place].kind.is_event):
            return
        entity = self._mirror.entities.get(place)
        if entity is None or math.dist(entity.pos[:2], goal[:2]) > _THERE * self._ground.scale:
            view.miss(place, self._mirror.now)
            raise missing(view, place)
