"""Brings a body to a place: over the ground, from room to room, or by the game's own `goto`."""

import contextlib
import math

from pineal.contract.actions import Action
from pineal.contract.errors import ActionFailed, ContractError
from pineal.contract.kinds import INSIDE
from pineal.contract.values import EPSILON, EntityId, is_id
from pineal.world.absence import is_stowed
from pineal.world.containment import Spot
from pineal.world.entity import Entity
from pineal.world.pace import Lasting, Pace
from pineal.world.routes import Place, believed_spot, in_reach, missing, name_of, no_way, slipped_away
from pineal.world.traffic import Traffic
from pineal.world.view import View
from pineal.world.walking import Walker, speed_of

_THERE = 1.0  # Cells. An entity this near to where it was believed to be has been found.
STEADY = 0.25  # Seconds for which a steered body, or the game's own goto, keeps its course.


class Traveller:
    __slots__ = ("_body", "_mirror", "_pace", "_traffic", "_view", "under_way", "walker")

    def __init__(self, traffic: Traffic, view: View, body: Entity, pace: Pace) -> None:
        self._traffic, self._mirror, self._view, self._body, self._pace = traffic, traffic.mirror, view, body, pace
        self.under_way = False
        self.walker: Walker | None = None  # Of its latest walk over the ground.

    @property
    def spot(self) -> Spot:
        return self._mirror.containment.spot(self._body)

    def go(self, place: Place, reach: float | None) -> Lasting:
        """A reach of None is `goto`'s."""
        self.under_way = True
        if own := self._mirror.model.goto_for(self._body.kind):
            goal = yield from self._go_own_way(own, place, reach)
        elif isinstance(self.spot, Entity):
            goal = yield from self._go_through_rooms(place)
        else:
            self.walker = Walker(self._traffic, self._view, self._body, self._pace)
            goal = yield from self.walker.walk(place, reach)
        self.under_way = False
        if goal is not None:
            self._look_for(place, goal)

    def _go_through_rooms(self, place: Place) -> Lasting:
        mirror, body, pace = self._mirror, self._body, self._pace
        while (here := self.spot) is not (goal := believed_spot(mirror, self._view, place)):
            free = isinstance(here, Entity) and next(mirror.containment.containers(body), None) is here
            rooms = (
                mirror.containment.path(here, goal) if isinstance(here, Entity) and isinstance(goal, Entity) else None
            )
            if not rooms or not free:
                raise no_way(here, place)
            if pace.spare > EPSILON and (speed := speed_of(mirror, body)) > 0 and pace.pay(speed):
                self._enter(rooms[0], place)
            else:
                yield
        return goal

    def _enter(self, room: Entity, place: Place) -> None:
        body, source = self._body, self._body.kind.sources.get(INSIDE)
        for end in (self.spot, room):  # Either may list what is in it.
            if isinstance(end, Entity):
                self._mirror.mark(end)
        if body.kind.move:
            body.kind.move(body.obj, room.obj)
        elif source and source.paths:
            source.set(body.obj, room.id if is_id(source.get(body.obj)) else room.obj)
        else:
            raise ContractError(f"{body} cannot be put in another room; give expose a move=function(object, room)")
        self._mirror.containment.outdate()
        self._pace.moved_in = self._pace.clock.step
        if self.spot is not room:
            raise ActionFailed(f"{body.id} cannot enter {room.id} on the way to {name_of(place)}", code="blocked")

    def _go_own_way(self, goto: Action, place: Place, reach: float | None) -> Lasting:
        """The handler is started afresh when the place has moved, and closed as soon as the place is in reach."""
        mirror, pace, ground = self._mirror, self._pace, self._mirror.ground
        while True:
            start, goal, began = self.spot, believed_spot(mirror, self._view, place), pace.clock.time
            if self._is_near(place, goal, reach):
                return goal
            finished, now = False, goal
            with contextlib.closing(
                self._leg(goto, start, goal, None if slipped_away(self._view, place) else reach)
            ) as leg:
                while not (finished := self._advance(leg)):
                    if self._is_near(place, now, reach):
                        break
                    yield
                    now = believed_spot(mirror, self._view, place)
                    if now != goal and pace.clock.time - began + EPSILON >= STEADY:
                        break
            arrived = in_reach(ground, self.spot, goal, _THERE * ground.scale if reach is None else reach)
            if finished and now == goal and (reach is None or arrived or self.spot == start):
                return goal if arrived else None
            step = pace.clock.step
            while finished and pace.clock.step == step:
                yield

    def _is_near(self, place: Place, goal: Spot, reach: float | None) -> bool:
        close = reach is not None and in_reach(self._mirror.ground, self.spot, goal, reach)
        return close and not slipped_away(self._view, place)

    def _leg(self, goto: Action, start: Spot, goal: Spot, reach: float | None) -> Lasting:
        mirror, body = self._mirror, self._body
        wanted = goto.parameters[0].type.form
        if wanted == ("point" if isinstance(goal, Entity) else "entity"):
            raise no_way(start, goal.id if isinstance(goal, Entity) else goal)
        given = (goal.id if isinstance(goal, Entity) else goal, reach or 0.0)
        bound = {"me": body.id, **{p.name: value for p, value in zip(goto.parameters, given, strict=False)}}
        if goto.needs and not goto.needs.holds(mirror, bound):
            raise ActionFailed(f"needs {goto.needs.text}", code="needs")
        assert goto.handler
        args = (goal.obj if isinstance(goal, Entity) else goal, reach or 0.0)[: len(goto.parameters)]
        result = goto.handler(body.obj, *args)
        yield from self._pace.follow(result, lambda: lambda: None, lambda: self.spot == start)

    def _advance(self, leg: Lasting) -> bool:
        """True once the game's handler has ended."""
        before = self.spot
        finished = next(leg, True) is True
        self._mirror.containment.outdate()
        if self.spot != before:
            self._pace.moved_in, self._pace.spare = self._pace.clock.step, 0.0
            self._mirror.ground.place(self._body)
        return finished

    def _outside(self, id: EntityId) -> EntityId:
        """All that arriving can show of a thing that is believed to be shut in: the container."""
        passed = {id}
        while not self._view.perceives(id) and (known := self._view.belief(id)) and known.inside is not None:
            outer = self._mirror.entities.get(known.inside)
            if known.inside in passed or (outer and outer.kind.is_room):
                break
            passed.add(id := known.inside)
        return id

    def _look_for(self, place: Place, goal: Spot) -> None:
        mirror, view = self._mirror, self._view
        known = None if isinstance(place, tuple) or view.sighting(place) else view.belief(place)
        if isinstance(place, tuple) or place == self._body.id or (known and known.kind.is_event):
            return
        entity = mirror.entities.get(self._outside(place))
        there = mirror.containment.spot(entity) if entity and not is_stowed(mirror, view, entity) else None
        if isinstance(there, tuple) and isinstance(goal, tuple):
            found = math.dist(there[:2], goal[:2]) <= _THERE * mirror.ground.scale
        else:
            found = there is goal
        if not found:
            view.miss(place, mirror.now)
            raise missing(view, place)
