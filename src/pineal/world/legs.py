"""The short walks that a lasting move is made of. They go through `Traveller`, so the game's own goto serves too."""

import contextlib
import math
import random
from collections.abc import Callable
from typing import Any

from pineal.contract.values import EPSILON
from pineal.protocol.streams import phase, stream
from pineal.space import steering
from pineal.space.avoidance import run_to_wall
from pineal.space.terrain import Point
from pineal.world.containment import Spot
from pineal.world.entity import Entity, direction
from pineal.world.pace import Lasting, Pace
from pineal.world.routes import Place, believed_spot, room_for
from pineal.world.traffic import Traffic
from pineal.world.travel import STEADY, Traveller
from pineal.world.view import View
from pineal.world.walking import speed_of

Test = Callable[[], object]

_SHORTEST = 0.3  # Cells. With less room than this ahead, it must turn.


class Legs:
    def __init__(self, traffic: Traffic, view: View, body: Entity, pace: Pace, traveller: Traveller) -> None:
        self.traffic, self.view, self.body, self.pace, self._traveller = traffic, view, body, pace, traveller
        self.ground = traffic.mirror.ground
        self.heading: Point = direction(body.values.get("facing")) or (0.0, 0.0)  # Of its last steered leg.
        self._rng: random.Random | None = None

    @property
    def here(self) -> Spot:
        spot = self._traveller.spot
        return spot if isinstance(spot, Entity) else (self.body.footing or spot)[:2]

    @property
    def speed(self) -> float:
        """A cell a second, if the game's own goto has not said."""
        return speed_of(self.traffic.mirror, self.body) or self.ground.scale

    @property
    def rng(self) -> random.Random:
        """A stream of its own for each move, so that a save need not hold one."""
        self._rng = self._rng or stream(self.traffic.seed, f"move {self.pace.clock.time!r}", self.body.id)
        return self._rng

    def spot_of(self, place: Place) -> Spot:
        spot = believed_spot(self.traffic.mirror, self.view, place)
        return spot if isinstance(spot, Entity) else spot[:2]

    def go(self, place: Place, reach: float | None = None, *, stale: Test = bool, done: Test = bool) -> Lasting:
        """Walk until it is there, `stale` at the start of a step, or `done` at either end. It always takes time."""
        pace = self.pace
        began = pace.clock.step, pace.spare
        with contextlib.closing(self._traveller.go(place, reach)) as walk:
            for _ in walk:
                if pace.moved_in == pace.clock.step and done():
                    break
                yield
                pace.way_left = 0.0
                if done() or stale():
                    return
        if began == (pace.clock.step, pace.spare):
            yield

    def for_a_moment(self) -> Test:
        """True once a course has been kept for long enough. Each body has its own beat, so a flock's cost is spread."""
        clock, offset = self.pace.clock, phase(self.body.id)
        until = (math.floor((clock.time + EPSILON) / STEADY + offset) + 1 - offset) * STEADY
        return lambda: clock.reached(until)

    @property
    def stretch(self) -> float:
        """A length that outlasts a moment's walk."""
        return max(1.5 * self.speed * max(STEADY, min(self.pace.dt, 2.0)), 2 * self.ground.scale)

    def room(self, here: Point, aim: Point, most: float) -> float:
        """How far it can walk in a line, up to `most`, and stop short of a wall or a shut door."""
        margin = self.ground.scale / 2
        return run_to_wall(*self.ground.terrain.walls, here[0], here[1], aim[0], aim[1], most + margin) - margin

    def course(self, here: Point, wanted: Any, most: float = math.inf) -> Point | None:
        """The end of a leg in the wanted direction, bent away from walls. None if there is no room for one."""
        level, length = self.ground.level, min(self.stretch, most)
        if level:
            radius = min(room_for(self.traffic, self.body), max(self.traffic.crowd.radius(self.body), level.scale / 3))
            wanted = steering.avoid_walls(here, self.heading, wanted, level, ahead=length + radius, radius=radius)
        if (aim := direction(tuple(map(float, wanted)))) is None:
            return None
        if (free := self.room(here, aim, length)) < min(_SHORTEST * self.ground.scale, length / 2):
            return None
        self.heading = aim
        return here[0] + aim[0] * free, here[1] + aim[1] * free


class Track:
    """How something moves, as judged from where it has been believed to be.

    Its heading is that of a cart drawn `behind` it, so that a place rounded to a pixel does not shake it.
    """

    def __init__(self, legs: Legs, place: Place, behind: float = 0.0) -> None:
        self._legs, self._place, self._behind = legs, place, max(behind, legs.ground.scale / 4)
        self._last: tuple[Point, float] | None = None
        known = None if isinstance(place, tuple) else legs.view.belief(place)
        self.velocity: Point = (0.0, 0.0)
        self.has_moved = False
        self.heading: Point = (direction(known.values.get("facing")) if known else None) or (1.0, 0.0)

    def look(self) -> Spot:
        spot, now = self._legs.spot_of(self._place), self._legs.pace.clock.time
        if isinstance(spot, Entity) or isinstance(self._place, tuple) or not self._legs.view.perceives(self._place):
            self._last, self.velocity = None, (0.0, 0.0)
            return spot
        entity = self._legs.traffic.mirror.entities.get(self._place)
        if entity and entity.walked and entity.walked[0][:2] == spot:
            spot = entity.walked[1][:2]
        if self._last is None:
            self._last = spot, now
        elif (span := now - self._last[1]) > EPSILON:
            share = 1 - math.exp(-span / STEADY)
            moved = zip(self.velocity, spot, self._last[0], strict=True)
            self.velocity = tuple(old + share * ((to - start) / span - old) for old, to, start in moved)
            if spot != self._last[0]:
                drawn = zip(self.heading, spot, self._last[0], strict=True)
                shaft = tuple(old * self._behind * self.has_moved + to - start for old, to, start in drawn)
                self.heading, self.has_moved = direction(shaft) or self.heading, True
            self._last = spot, now
        return spot
