"""The built-in moves other than `goto`. Each goes by what the agent believes."""

import contextlib
import math
from collections.abc import Mapping
from functools import partial
from typing import Any

from pineal.contract.errors import ActionFailed
from pineal.contract.values import EPSILON, EntityId, show
from pineal.space import steering
from pineal.space.terrain import Cell, Point, distance
from pineal.world.entity import Entity, direction
from pineal.world.legs import Legs, Test, Track
from pineal.world.pace import Lasting
from pineal.world.refuge import find_refuge
from pineal.world.routes import Place, in_reach, name_of, no_way, to_place
from pineal.world.travel import STEADY

# Cells. The `distance` of each move that is given none.
_BEHIND, _CAUGHT, _SAFE, _RANGE, _VISION = 1.5, 1.0, 10.0, 5.0, 6.0
_PLACES = ("leader", "target", "threat", "around")
_MOST_MATES = 12


class Move:
    """Making one raises ActionFailed for bad arguments. `memo` is plain data, which a save holds."""

    def __init__(self, legs: Legs, name: str, bound: Mapping[str, Any], memo: dict[str, Any]) -> None:
        self._legs, self._name, self._memo = legs, name, memo
        self._pace, self._view, self._scale = legs.pace, legs.view, legs.ground.scale
        self._given = {key: value for key, value in bound.items() if key not in ("me", "seconds") and value is not None}
        for key in ("distance", "seconds"):
            if (value := bound.get(key)) is not None and not (value >= 0 and (key == "seconds" or value < math.inf)):
                raise ActionFailed(
                    f"{name}'s {key} must be a number, 0 or more, not {show(value)}", code="bad_arguments"
                )
        for key in self._given.keys() & _PLACES:
            place = self._given[key] = to_place(self._given[key])
            if place == legs.body.id and key != "around":
                raise ActionFailed(f"{place} cannot {name} itself", code="bad_arguments")
            legs.spot_of(place)
        if name == "explore" and legs.traffic.ways.chart(legs.view) is None:
            why = "knows the whole level; make its mind with explore=True" if legs.ground.level else "is on no level"
            raise ActionFailed(f"{legs.view.id} {why}", code="not_allowed")
        memo.setdefault("seconds", bound.get("seconds"))

    def run(self) -> Lasting:
        """It succeeds when its `seconds` are spent, if it has not ended before."""
        pace, memo = self._pace, self._memo
        with contextlib.closing(getattr(self, f"_{self._name}")(**self._given)) as script:
            while True:
                if (left := memo["seconds"]) is not None:
                    pace.spare = min(pace.spare, left)
                    memo["seconds"] = left = left - pace.spare
                if next(script, True):
                    return
                if left is not None:
                    if left <= EPSILON:
                        return
                    pace.way_left = min(pace.way_left, left)
                yield

    def _length(self, given: float | None, cells: float) -> float:
        return cells * self._scale if given is None else given

    def _on_ground(self) -> Point:
        if isinstance(here := self._legs.here, Entity):
            raise ActionFailed(f"{self._legs.body.id} has no position, so it cannot {self._name}", code="unreachable")
        return here

    def _chase(self, id: EntityId, track: Track, reach: float, stale: Test) -> Lasting:
        """One that has gone out of view is sought a little further on, in the way that it was going."""
        legs = self._legs
        try:
            yield from legs.go(id, reach, stale=stale)
        except ActionFailed as failure:
            if failure.code != "missing" or not track.has_moved or isinstance(here := legs.here, Entity):
                raise
            track.has_moved, legs.heading = False, track.heading
            if beyond := legs.course(here, track.heading):
                yield from legs.go(beyond, stale=partial(self._view.perceives, id))
                yield
            if not self._view.perceives(id):
                raise

    def _follow(self, leader: EntityId, distance: float | None = None, offset: Point | None = None) -> Lasting:
        behind = self._length(distance, _BEHIND) if offset is None else math.hypot(*offset[:2])
        legs, track = self._legs, Track(self._legs, leader, 0.0 if offset is None else behind)

        def slot() -> Point | None:
            """Its place in the formation, unless a wall is there."""
            spot = track.look()
            if offset is None or isinstance(spot, Entity) or not self._view.perceives(leader):
                return None
            x, y = steering.slots(offset[:2], spot, track.heading).tolist()
            aim = direction((x - spot[0], y - spot[1]))
            return (x, y) if aim is None or legs.room(spot, aim, behind) >= behind - self._scale / 4 else None

        def has_moved(aimed: Point) -> bool:
            now, here = slot(), legs.here
            return now is None or isinstance(here, Entity) or math.dist(now, aimed) > math.dist(here, aimed) / 10

        while True:
            if aimed := slot():
                try:
                    yield from legs.go(aimed, stale=partial(has_moved, aimed))
                    continue
                except ActionFailed as failure:
                    if failure.code not in ("unreachable", "blocked"):
                        raise
                yield from self._chase(leader, track, behind, legs.for_a_moment())
            else:
                yield from self._chase(leader, track, behind, slot)

    def _pursue(self, target: EntityId, distance: float | None = None) -> Lasting:
        legs, track, near = self._legs, Track(self._legs, target), self._length(distance, _CAUGHT)

        def is_caught() -> bool:
            return self._view.perceives(target) and in_reach(legs.ground, legs.here, track.look(), near)

        def short_cut() -> Point | None:
            """The way to head it off, if that is across open ground."""
            here, spot = legs.here, track.look()
            if isinstance(here, Entity) or isinstance(spot, Entity) or math.hypot(*track.velocity) < legs.speed / 20:
                return None
            gap, aim = math.dist(here, spot), direction(steering.pursue(here, spot, track.velocity, legs.speed))
            straight = direction((spot[0] - here[0], spot[1] - here[1]))
            length = min(legs.stretch, gap - near)
            if not (aim and straight and length > legs.speed * max(self._pace.dt, EPSILON)):
                return None
            if legs.room(here, aim, gap) < gap - EPSILON or legs.room(here, straight, gap) < gap - self._scale:
                return None
            return here[0] + aim[0] * length, here[1] + aim[1] * length

        while not is_caught():
            if point := short_cut():
                yield from legs.go(point, stale=legs.for_a_moment(), done=is_caught)
            else:
                yield from self._chase(target, track, near, short_cut)
                unseen = not (track.has_moved or self._view.perceives(target))
                if unseen and in_reach(legs.ground, legs.here, track.look(), near):  # It has been found by touch.
                    return

    def _flee(self, threat: Place, distance: float | None = None) -> Lasting:
        legs, track, lasts = self._legs, Track(self._legs, threat), self._memo["seconds"] is not None
        safe = self._length(distance, 2.0 if isinstance(legs.here, Entity) else _SAFE)

        def gap() -> float:
            """Among rooms, in exits. What has been found to be gone is no threat."""
            try:
                here, spot = legs.here, track.look()
            except ActionFailed:
                return math.inf
            if isinstance(here, Entity) and isinstance(spot, Entity):
                rooms = legs.traffic.mirror.containment.path(spot, here)
                return math.inf if rooms is None else len(rooms)
            return math.inf if isinstance(here, Entity) or isinstance(spot, Entity) else math.dist(here, spot)

        while (threatened := gap() < safe) or lasts:
            refuge = self._refuge(track, safe) if threatened else None
            if refuge is None and not lasts:
                about = None if isinstance(threat, tuple) else threat
                raise ActionFailed(f"{legs.body.id} is cornered by {name_of(threat)}", code="cornered", about=about)
            moment = legs.for_a_moment()
            if refuge is None:
                yield
                while threatened and not moment():
                    yield
                continue
            try:
                yield from legs.go(refuge, stale=moment, done=lambda: gap() >= safe)
            except ActionFailed as failure:
                if failure.code != "blocked":  # It now knows of that door.
                    raise
                yield

    def _refuge(self, track: Track, safe: float) -> Place | None:
        legs = self._legs
        here, spot, level = legs.here, track.look(), legs.ground.level
        if isinstance(here, Entity) or isinstance(spot, Entity):
            assert isinstance(here, Entity) and isinstance(spot, Entity)
            rooms = legs.traffic.mirror.containment
            gaps = {
                room: len(way) if (way := rooms.path(spot, room)) is not None else 1e9 for room in rooms.ways(here, 2)
            }
            best = max(gaps, key=gaps.__getitem__)
            return None if best is here else best.id
        if level:
            chart, shut = legs.traffic.ways.chart(self._view), [*self._view.obstacles.values()]
            radius = legs.traffic.crowd.radius(legs.body)
            return find_refuge(level, chart.seen if chart else None, shut, here, spot, safe, radius)
        away = complex(*steering.evade(here, spot, track.velocity, 1.0))
        turned = (away * complex(math.cos(turn), math.sin(turn)) for turn in (0, 0.8, -0.8, 1.5, -1.5))
        return next(filter(None, (legs.course(here, (way.real, way.imag)) for way in turned)), None)

    def _wander(self, around: Place | None = None, distance: float | None = None) -> Lasting:
        legs, turning, last = self._legs, 0.0, self._pace.clock.time
        while isinstance(room := legs.here, Entity):
            rooms = legs.traffic.mirror.containment
            home = legs.spot_of(self._memo.setdefault("home", room.id) if around is None else around)
            if not isinstance(home, Entity):
                raise no_way(room, home)
            allowed = rooms.ways(home, (_RANGE if distance is None else distance) + 1)
            roams = around is None and distance is None
            exits = [other for other in rooms.ways(room, 2) if other is not room and (roams or other in allowed)]
            yield from legs.go((legs.rng.choice(exits) if exits else home).id)
        if around is None and distance is not None:
            around = tuple(self._memo.setdefault("home", legs.here))
        span = self._length(distance, _RANGE)
        while True:
            here, now = self._on_ground(), self._pace.clock.time
            wanted, turning = steering.wander(legs.heading, turning, 1.0, min(max(now - last, STEADY), 1.0), legs.rng)
            last, most = now, math.inf
            if around is not None:
                if isinstance(centre := legs.spot_of(around), Entity) or (out := math.dist(here, centre)) > span:
                    yield from legs.go(around, span * 0.7)
                    continue
                pull = 2 * (out / span) ** 4 if span else 0.0
                wanted = wanted + pull * steering.seek(here, centre, 1.0)
                most = _to_rim(here, direction(wanted), centre, span)
            yield from self._steer(here, wanted, most)

    def _steer(self, here: Point, wanted: Any, most: float = math.inf) -> Lasting:
        legs = self._legs
        if point := legs.course(here, wanted, most):
            try:
                yield from legs.go(point, stale=legs.for_a_moment())
                return
            except ActionFailed as failure:
                if failure.code not in ("blocked", "unreachable", "stuck"):
                    raise
        turn = legs.rng.uniform(0, math.tau)
        legs.heading = math.cos(turn), math.sin(turn)
        yield

    def _flock(self, distance: float | None = None) -> Lasting:
        legs, vision, turning = self._legs, self._length(distance, _VISION), 0.0
        crowd, kin = legs.traffic.crowd, (legs.body.kind.name,)
        while True:
            here, speed = self._on_ground(), legs.speed
            seen = [e for e in self._view.in_sight() if e.kind.is_a(kin) and e.values["pos"] and not e.gone]
            mates = sorted(seen, key=lambda mate: (math.dist(here, mate.values["pos"][:2]), mate.slot))[:_MOST_MATES]
            others = [mate.values["pos"][:2] for mate in mates], [crowd.velocity(mate) for mate in mates]
            going, turning = steering.wander(legs.heading, turning, speed, STEADY, legs.rng)
            spacing = min(max(5 * crowd.radius(legs.body), vision / 5), vision)
            wanted = steering.flock(here, going, speed, vision=vision or EPSILON, spacing=spacing, others=others)
            yield from self._steer(here, wanted)

    def _explore(self) -> Lasting:
        legs = self._legs
        spurned: set[Cell] = set()  # Places that it could not get at, or that showed it nothing.
        while chart := legs.traffic.ways.chart(self._view):
            here = self._on_ground()
            chart.feel(here, legs.traffic.crowd.radius(legs.body))
            start, shut = legs.ground.cell(here), [*self._view.obstacles.values()]
            edge = chart.nearest_edge(start, shut, spurned)
            barred = edge is None
            if (edge := edge or chart.nearest_edge(start, (), spurned)) is None:
                return
            try:
                centre = (edge[0] + 0.5) * self._scale, (edge[1] + 0.5) * self._scale
                yield from legs.go(centre, stale=partial(chart.is_surrounded, edge))
            except ActionFailed as failure:
                if failure.code == "blocked" and not barred:
                    continue
                if failure.code != "unreachable":
                    raise
            spurned.add(edge)


def _to_rim(here: Point, aim: Point | None, centre: Point, radius: float) -> float:
    """How far it is from a point within a circle to the rim."""
    if aim is None:
        return 0.0
    along = (centre[0] - here[0]) * aim[0] + (centre[1] - here[1]) * aim[1]
    return along + math.sqrt(max(along * along + radius * radius - distance(here, centre) ** 2, 0.0))
