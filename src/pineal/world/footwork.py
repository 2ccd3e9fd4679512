"""One walker's strides among other bodies. With nobody near, it keeps exactly to its route."""

import math

from pineal.space.avoidance import STRIDE, run_to_wall
from pineal.space.terrain import Point
from pineal.world.entity import Entity
from pineal.world.traffic import Traffic

_WATCHED = 6.0  # Radii. Only so much of one step's walk, its last part, heeds others: the rest is never seen.


class Footwork:
    def __init__(self, traffic: Traffic, body: Entity) -> None:
        self._crowd, self._ground, self._body = traffic.crowd, traffic.mirror.ground, body
        self.radius = 0.0
        self.astray = False  # It has left the straight line to its next point.
        self._dodges = False
        self._target: Entity | None = None
        self._aim: Point = (0.0, 0.0)
        self._speed: float | None = None  # Of a plain stride.

    def prepare(self, target: Entity | None, *, dodges: bool) -> None:
        """It does not step round the `target` that it walks to."""
        self.radius, self._target = self._crowd.radius(self._body), target
        self._dodges = dodges and self.radius > 0

    @property
    def beside_target(self) -> float:
        """How far apart it and its target are when they touch."""
        other = self._crowd.radius(self._target) if self._dodges and self._target else 0.0
        return other and other + self.radius

    def is_beside_heap(self, here: Point, goal: Point) -> bool:
        return self._dodges and self._crowd.is_beside_heap(self._body, here, goal, self.radius, self._target)

    def halt(self) -> None:
        self._crowd.halt(self._body)

    def regains(self, here: Point, ahead: list[Point], length: float, *, barred: bool) -> bool:
        """Whether it can go on from here for `length`. A point that it has been jostled past is dropped.

        On a route that is `barred`, it means to come up against a blocker, so only the level's walls count.
        """
        if not self.astray:
            return True
        terrain, near = self._ground.terrain, max(self._ground.scale, 2 * self.radius)
        walls = terrain.bare_walls if barred else terrain.walls

        def is_open(point: Point, most: float) -> bool:
            if not (gap := math.dist(here[:2], point)):
                return True
            aim, most = ((point[0] - here[0]) / gap, (point[1] - here[1]) / gap), min(most, gap * (1 - 1e-9))
            return run_to_wall(*walls, here[0], here[1], *aim, most) >= most

        if len(ahead) > 1 and math.dist(here[:2], ahead[-1]) < near and is_open(ahead[-2], 3 * near):
            ahead.pop()
        return is_open(ahead[-1], max(length, near))

    def stride(
        self, here: Point, ahead: list[Point], speed: float, length: float, left: float
    ) -> tuple[float, Point | None]:
        """How much of `length` it spends toward its next point, and where it ends if it steps aside.

        `left` is all that it may still walk in this step.
        """
        point, radius, crowd, body = ahead[-1], self.radius, self._crowd, self._body
        if not (self._dodges and (gap := math.dist(here[:2], point))):
            return length, None
        self._aim, self._speed = ((point[0] - here[0]) / gap, (point[1] - here[1]) / gap), speed
        is_last = len(ahead) == 1
        unwatched = (min(left, gap) if is_last else left) - _WATCHED * radius
        if unwatched > radius:
            return min(length, unwatched), None
        others = crowd.meet(body, here, radius, self._target)
        if not (len(others) or self.astray):
            return length, None
        if is_last and gap <= 2 * radius and crowd.has_right_of_way(body, here, point, radius, self._target):
            return length, None
        length, self._speed = min(length, STRIDE * radius), None
        there = crowd.dodge(body, here, self._aim, others, speed, length, gap if is_last else gap + 4 * radius)
        plain = here[0] + self._aim[0] * length, here[1] + self._aim[1] * length
        if math.dist(there, plain) <= 1e-9 * radius:
            return length, None
        self.astray = True
        return length, there

    def land(self, there: Point) -> None:
        if self._dodges:
            self._crowd.note(self._body, there, self._aim, self._speed)
