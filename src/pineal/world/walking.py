"""Walks a body over the ground as its agent believes it to be."""

import math
from typing import NamedTuple

from pineal.contract.errors import ActionFailed
from pineal.contract.values import EPSILON, EntityId
from pineal.space.terrain import Cell, Point, toward
from pineal.world import routes, tape, tiles
from pineal.world.entity import Entity
from pineal.world.footwork import Footwork
from pineal.world.mirror import Mirror
from pineal.world.pace import Lasting, Pace
from pineal.world.routes import Place, believed_spot, in_reach, name_of, no_way, slipped_away, standing_distance
from pineal.world.traffic import Traffic
from pineal.world.view import View

_PATIENCE = 2.0  # Seconds for which a body pushes against something of the game's own.
_HEADWAY = 0.1  # The share of the way tried that it must gain in that time.
_NEAR, _DRIFT = 12.0, 0.1  # Beyond so many cells, a goal may move by this share of the rest before it is planned anew.


def speed_of(mirror: Mirror, body: Entity) -> float:
    formula = body.kind.speed
    return (formula.number(mirror, {"me": body.id}) if formula else None) or 0.0


class _Plan(NamedTuple):
    """What a route was planned for."""

    goal: Point
    reach: float
    obstacles: dict[EntityId, Cell]
    surprises: int  # Of an explorer's chart.


class Walker:
    def __init__(self, traffic: Traffic, view: View, body: Entity, pace: Pace) -> None:
        self._traffic = traffic
        self._mirror = traffic.mirror
        self._ground = traffic.mirror.ground
        self._footwork = Footwork(traffic, body)
        self._view = view
        self._body = body
        self._pace = pace
        self._ahead: list[Point] = []  # The next point is the last.
        self._expected: tuple[EntityId, ...] = ()  # The blockers that the route passes through.
        self._length = 0.0  # What is left of the route, or less.
        self._planned_for: _Plan | None = None
        self._left_at: Point | None = None  # Where its last stride ended.
        self._stance: float | None = None  # While it hops from tile to tile.
        self._held_at: tuple[Point, float] | None = None  # Where and when the game first overruled it.
        self._tried = 0.0  # The length walked since.

    @property
    def route(self) -> list[Point]:
        """The points that it has yet to pass."""
        return self._ahead[::-1]

    def walk(self, place: Place, reach: float | None) -> Lasting:
        """Yields at the end of each step until the body has arrived. A reach of None is `goto`'s."""
        view, ground, pace, footwork = self._view, self._ground, self._pace, self._footwork
        while True:
            here, spot = self._footing(), believed_spot(self._mirror, view, place)
            if isinstance(spot, Entity):
                raise no_way(here, place)
            stance = tiles.stance(ground, self._body, spot) if pace.in_turn else None
            if stance != self._stance:
                self._stance, self._ahead = stance, []
            target = None if isinstance(place, tuple) or not view.perceives(place) else self._mirror.entities.get(place)
            footwork.prepare(target, dodges=not pace.in_turn)
            goal, near = self._aim(place, here, spot, reach)
            if in_reach(ground, here, goal, near) or (reach is None and footwork.is_beside_heap(here, goal)):
                footwork.halt()
                return spot
            speed = speed_of(self._mirror, self._body) if pace.spare > EPSILON else 0.0
            if speed <= 0:
                pace.way_left = self._time_left(here, near) if view.period else 0.0
                yield
                pace.way_left = 0.0
                continue
            if chart := self._traffic.ways.chart(view):
                chart.feel(here, footwork.radius)
            wanted = _Plan(goal, near, view.obstacles, chart.surprises if chart else 0)
            if self._left_at not in (None, here):
                self._push(place, here)
            if not self._still_serves(here, wanted, speed):
                self._planned_for = wanted._replace(obstacles=dict(view.obstacles))
                self._left_at, step = here, pace.clock.step
                yield from self._plan(place, here, goal, near)
                if pace.clock.step != step:
                    continue
            if most := self._feel_ahead(place, here):
                self._left_at = here = self._stride(here, speed, most)
                if not self._ahead and self._planned_for == wanted and not in_reach(ground, here, goal, near):
                    pace.spare = 0.0  # The ground is not as believed. Look before planning again.

    def _still_serves(self, here: Point, wanted: _Plan, speed: float) -> bool:
        """A long route outlasts small changes at its ends, or one that took steps to find might never be used."""
        planned, scale = self._planned_for, self._ground.scale
        if not self._ahead or planned is None or self._left_at is None or planned[1:] != wanted[1:]:
            return False
        if (self._left_at, planned.goal) != (here, wanted.goal):
            slack = _DRIFT * (self._length - _NEAR * scale) if self._stance is None else -1.0
            moved = math.dist(here[:2], self._left_at[:2])
            if math.dist(planned.goal[:2], wanted.goal[:2]) > slack or moved > min(slack, scale / 2):
                return False
            self._footwork.astray |= moved > 0
        return self._footwork.regains(here, self._ahead, speed * self._pace.spare, barred=bool(self._expected))

    def _time_left(self, here: Point, reach: float) -> float:
        """It errs on the short side, and looks no further than the longest coarse step can take it."""
        speed, length = speed_of(self._mirror, self._body), -reach
        for point in reversed(self._ahead):
            length, here = length + math.dist(here[:2], point), point
            if length >= speed * self._view.period:
                break
        return length / speed if speed > 0 and self._ahead else 0.0

    def _aim(self, place: Place, here: Point, spot: Point, reach: float | None) -> tuple[Point, float]:
        """The point to come near, and how near."""
        if reach is not None and not slipped_away(self._view, place):
            return spot, reach
        flat = self._ground.cell(spot) if self._stance == tiles.CORNER else spot[:2]
        goal = (*map(float, flat), *here[2:])  # Walking never changes the height.
        beside = 0.0 if slipped_away(self._view, place) else self._footwork.beside_target
        return goal, max(standing_distance(self._ground, self._view, place, goal), beside)

    def _footing(self) -> Point:
        body = self._body
        for outer in self._mirror.containment.containers(body):
            reason = f"{body.id} cannot walk while it is inside {outer.id if outer else 'something'}"
            raise ActionFailed(reason, code="unreachable", about=outer.id if outer else None)
        if (here := body.footing) is None:
            raise ActionFailed(f"{body.id} is in no place, so it cannot walk", code="unreachable")
        return here

    def _push(self, place: Place, here: Point) -> None:
        """The game has put the body somewhere else than it walked to. Give up if that gets it nowhere."""
        now = self._pace.clock.time
        if self._held_at and now - self._held_at[1] + EPSILON < _PATIENCE:
            return
        if self._held_at and math.dist(here[:2], self._held_at[0][:2]) < _HEADWAY * self._tried:
            raise ActionFailed(f"{self._body.id} is stuck on the way to {name_of(place)}", code="stuck")
        self._held_at, self._tried = (here, now), 0.0

    def _plan(self, place: Place, here: Point, goal: Point, reach: float) -> Lasting:
        traffic, ground, view = self._traffic, self._ground, self._view
        self._footwork.astray, self._ahead = False, []
        rise = (*goal, 0.0)[2] - (*here, 0.0)[2]
        flat = math.sqrt(reach**2 - rise**2) if abs(rise) <= reach else None
        while True:
            if flat is None:
                route = None
            elif self._stance is None:
                route = yield from routes.plan(traffic, view, here, goal, flat, routes.room_for(traffic, self._body))
            else:
                route = yield from tiles.plan_hops(traffic, view, here, goal, flat, self._stance)
            if route is None:
                raise routes.no_route(ground, here, place, goal)
            if route.length > routes.CLOSE * ground.scale:
                self._ahead = [point for point in reversed(route.points) if isinstance(point, tuple)]
                self._expected, self._length = route.blockers, route.length
                view.note(tape.Way(self._body.id, (here, *route.points)))
                return
            # It stands where it meant to, and still something is between: find out what.
            if unseen := [(e.id, cell) for e, cell in self._blockers(here, goal) if view.obstacles.get(e.id) != cell]:
                view.note_obstacle(*unseen[0])
            elif ground.sight and flat:  # The level does not show what the game's own line of sight has met.
                flat = 0.0
            else:
                raise ActionFailed(f"{self._body.id} cannot get at {name_of(place)}", code="unreachable")

    def _blockers(self, a: Point, b: Point) -> list[tuple[Entity, Cell]]:
        # Rounded by the game, the body's own position may lie in the cell ahead.
        return [(entity, cell) for entity, cell in self._ground.blockers(a, b) if entity is not self._body]

    def _feel_ahead(self, place: Place, here: Point) -> float:
        """How far it may go before it feels again: 0 if it has met a surprise. Raises if it is barred, as expected."""
        view, ground, scale = self._view, self._ground, self._ground.scale
        if not (ground.homes or view.atlas):
            return math.inf
        way = here, toward(here, self._ahead[-1], 1.5 * scale)
        if self._stance == tiles.CORNER:
            way = (here[0] + 0.5, here[1] + 0.5), (self._ahead[-1][0] + 0.5, self._ahead[-1][1] + 0.5)
        for blocker, cell in self._blockers(*way):
            gaps = (max(at * scale - part, part - (at + 1) * scale, 0.0) for at, part in zip(cell, here, strict=False))
            if self._stance is None and (free := math.hypot(*gaps) - scale / 2) > scale / 100:
                return min(free, scale)
            if view.obstacles.get(blocker.id) != cell:
                view.note_obstacle(blocker.id, cell)
                return 0.0
            if blocker.id in self._expected:  # Any other known blocker is one that the route only grazes.
                self._body.face(here, blocker.pos or here)
                about = blocker.id if view.belief(blocker.id) or view.perceives(blocker.id) else None
                reason = f"{'something' if about is None else about} blocks the way to {name_of(place)}"
                raise ActionFailed(reason, code="blocked", about=about)
        return scale

    def _stride(self, here: Point, speed: float, most: float) -> Point:
        """Walk until the time is spent, the next point is reached, or it has gone as far as it may."""
        body, ground, pace, point = self._body, self._ground, self._pace, self._ahead[-1]
        gap = length = math.dist(here[:2], point)
        there = None
        if self._stance is None:
            length = min(gap, speed * pace.spare, most)
            length, there = self._footwork.stride(here, self._ahead, speed, length, speed * pace.spare)
            # Dodging knows only of doors that were shut before.
            if there and ground.homes and self._blockers(here, there):
                there = here[:2]
            pace.spare = max(pace.spare - length / speed, 0.0) if length < speed * pace.spare else 0.0
        elif not pace.pay(speed / ground.scale):
            return here
        # A hair short of a whole number would be a whole unit short in a game that cuts off fractions.
        short = gap - length > routes.CLOSE * ground.scale
        there = (*(there or (toward(here, point, length) if short else point)), *here[2:])
        if there[:2] == point:
            self._ahead.pop()
        body.face(here, point)
        given = (int(there[0]), int(there[1]), *there[2:]) if self._stance == tiles.CORNER else there
        if not body.move(given, ground.scale):
            pace.spare = 0.0
        ground.place(body)
        self._footwork.land(there)
        pace.moved_in = pace.clock.step
        self._tried, self._length = self._tried + length, self._length - length
        return there
