"""One action from its checks to its result: walk, take the time, check again, call the handler."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from pineal.contract.actions import GOTO, Action, bind, check_kind
from pineal.contract.conditions import UNKNOWN, Expression, Reading
from pineal.contract.errors import ActionFailed
from pineal.contract.kinds import PLACE
from pineal.contract.types import ValueType
from pineal.contract.values import EPSILON, EntityId, a_or_an, plain, show
from pineal.protocol.faults import Faults
from pineal.space.terrain import Point
from pineal.world import effects
from pineal.world.absence import is_stowed
from pineal.world.clock import Clock
from pineal.world.entity import Entity
from pineal.world.legs import Legs
from pineal.world.moves import Move
from pineal.world.pace import Lasting, Pace
from pineal.world.ports import Story
from pineal.world.routes import Place, believed_spot, in_reach, slipped_away, to_place, to_places
from pineal.world.traffic import Traffic
from pineal.world.travel import Traveller
from pineal.world.view import View


class Performance:
    """Making one checks the request against the world as it now is, and raises ActionFailed to refuse it.

    `saved` is the `state` of one that a save caught under way.
    """

    def __init__(
        self,
        traffic: Traffic,
        clock: Clock,
        faults: Faults,
        story: Story | None,
        view: View,
        body: Entity,
        action: Action,
        args: tuple[Any, ...],
        saved: dict[str, Any] | None = None,
    ) -> None:
        self._mirror, self._clock, self._faults, self._view, self._body = traffic.mirror, clock, faults, view, body
        self.action, self._story = action, story
        self._bound = {"me": body.id, **bind(action.name, action.parameters, args)}
        self._pace = Pace(clock)
        self._traveller = Traveller(traffic, view, body, self._pace)
        self._entities: dict[EntityId, Entity] = {}
        self._must_walk = True
        self._left: float | None = None  # Of what it `takes`, once the walk is over.
        self._stops = 0  # The places of a `goto` that it has been to.
        # A generator that a load starts afresh is owed the step that the old one would have had.
        self._owed_a_step = bool(saved and saved["left"] == 0)
        if saved:
            self._pace.banked, self._left, self._stops = saved["banked"], saved["left"], saved["stops"]
        self._memo: dict[str, Any] = dict(saved.get("memo", {})) if saved else {}  # Of a built-in move.
        if saved and saved["report"]:
            self._script = self._report(*saved["report"])
        else:
            self._check_actor()
            if story and action.built_in and not saved:
                story.begun(view.id, action, self._bound)
            if not action.built_in or action.name == GOTO:
                self._script = self._go() if action.built_in else self._perform()
            else:
                legs = Legs(traffic, view, body, self._pace, self._traveller)
                self._script = Move(legs, action.name, self._bound, self._memo).run()

    @property
    def walking(self) -> bool:
        return self._traveller.under_way or bool(self._memo)

    @property
    def route(self) -> list[Point]:
        """What is left of its walk, for drawing."""
        walker = self._traveller.walker
        return walker.route if walker and self._traveller.under_way else []

    @property
    def can_wait(self) -> float:
        """For how long it may be left alone, and then catch up in one stride with nothing but its walk delayed."""
        return self._pace.way_left

    @property
    def committed(self) -> bool:
        """Nothing short of its body leaving the world can stop it now."""
        return not self.action.interruptible and (self._left is not None or not self._must_walk)

    @property
    def reported(self) -> bool:
        """The game has said how it ended, and only the taking of that is left."""
        return self._pace.later is not None and self._pace.later.done and not self.walking

    def state(self) -> dict[str, Any]:
        report = None
        if self._pace.later and self.reported:
            try:
                report = [plain(self._pace.later._result(), self._mirror.stand_in), None]
            except ActionFailed as failure:
                report = [None, failure]
        own = {"left": self._left, "stops": self._stops, "memo": dict(self._memo)}
        return {"banked": self._pace.banked, "report": report, **own}

    def advance(self, dt: float, *, in_turn: bool) -> None:
        """Raises StopIteration with the result, or ActionFailed."""
        pace = self._pace
        pace.dt, pace.spare, pace.in_turn = dt, dt, in_turn
        self._mark()
        try:
            next(self._script)
        except StopIteration:
            if self._story:
                self._story.succeeded(self._view.id, self.action, self._bound)
            raise
        finally:
            if self._left == 0:  # Until then, no handler has run.
                self._mirror.containment.outdate()

    def _mark(self) -> None:
        """The game need not mark the body, nor the entities that a handler is given."""
        self._mirror.mark(self._body)
        for entity in self._entities.values():
            self._mirror.mark(entity)

    def stop(self) -> None:
        self._mark()
        self._script.close()

    def _places(self) -> list[Place]:
        return to_places(self._bound["target"], in_rooms=isinstance(self._traveller.spot, Entity))

    def _check_actor(self) -> None:
        action, view, kind = self.action, self._view, self._body.kind
        if not kind.is_a(action.by):
            allowed = " or ".join(map(a_or_an, action.by))
            reason = f"only {allowed} can {action.name}, and {self._body.id} is {a_or_an(kind.name)}"
            raise ActionFailed(reason, code="not_allowed")
        if action.built_in:
            if not self._mirror.model.walks(kind):
                reason = f"{a_or_an(kind.name)} cannot walk; give it speed= in contract.expose"
                raise ActionFailed(reason, code="no_speed")
            for place in self._places()[self._stops :] if action.name == GOTO else ():
                believed_spot(self._mirror, view, place)
            self._vet(None)
            return
        for name, wanted, id in self._targets:
            believed = view.belief(id) or (view.sensed[id][0] if id in view.sensed else None)
            check_kind(action.name, name, wanted, id, believed.kind if believed else None, view.id)
        self._must_walk = self._is_far()
        if self._must_walk:
            # Nothing of the target can be checked from afar without giving it away, and the walk will change the rest.
            far = {name for name, _, _ in self._targets}
            self._vet(far)
            for part in action.needs.parts if action.needs else ():
                if part.names.isdisjoint(far) and part.props.isdisjoint(PLACE) and not (part.polled or part.indirect):
                    self._require(part)
            if not self._mirror.model.walks(kind):
                raise self._out_of_reach()
        else:
            self._check_here()

    def _vet(self, far: set[str] | None) -> None:
        # A generator that a load starts afresh has been allowed already.
        if self._story and not self._owed_a_step:
            self._story.vet(self._view.id, self.action, self._bound, far)

    @cached_property
    def _targets(self) -> list[tuple[str, ValueType, EntityId]]:
        """Each entity among the arguments, with the name and the type of its parameter."""
        return [(p.name, *pair) for p in self.action.parameters for pair in p.type.entities(self._bound[p.name])]

    @property
    def _place(self) -> Any:
        index = self.action.target
        value = None if index is None or not self.action.reach else self._bound[self.action.parameters[index].name]
        return None if value is None else to_place(value)

    def _amount(self, formula: Expression | None, what: str) -> float:
        amount = formula.number(self._mirror, self._bound) if formula else 0.0
        if amount is None or amount < 0:
            raise ActionFailed(f"{self.action.name}'s {what} does not come to a number, 0 or more", code="needs")
        return amount

    def _is_far(self) -> bool:
        if (place := self._place) is None:
            return False
        there = believed_spot(self._mirror, self._view, place)
        if slipped_away(self._view, place) and self._mirror.model.walks(self._body.kind):
            return True
        return not in_reach(self._mirror.ground, self._traveller.spot, there, self._reach())

    def _reach(self) -> float:
        if isinstance(place := self._place, str | int) and place not in self._mirror.entities and self.action.reach:
            return self.action.reach.number(self._mirror, self._bound) or 0.0  # It may read what has gone.
        return self._amount(self.action.reach, "reach")

    def _out_of_reach(self) -> ActionFailed:
        place = self._place
        about = None if isinstance(place, tuple) else place
        reason = f"{show(place) if about is None else about} is out of {self._body.id}'s reach"
        readings: list[Reading] = []
        if (reach := self.action.reach) and not reach.opaque:
            reach.value(self._mirror, self._bound, None, readings)
            reason += f" of {show(self._reach())}" if all(map(self._may_tell, readings)) else ""
        return ActionFailed(reason, code="out_of_reach", about=about)

    def _check_here(self) -> None:
        self._check_present()
        if (place := self._place) is not None:
            target = None if isinstance(place, tuple) else self._mirror.entities[place]
            if target and is_stowed(self._mirror, self._view, target):
                raise self._gone(place)
            there = self._mirror.containment.spot(target) if target else place
            if not in_reach(self._mirror.ground, self._traveller.spot, there, self._reach()):
                if target and not self._view.perceives(place):
                    self._view.miss(place, self._clock.time)
                raise self._out_of_reach()
        if self.action.needs:
            self._require(self.action.needs)
        self._vet(None)

    def _check_present(self) -> None:
        for _, wanted, id in self._targets:
            entity = self._entities.get(id) or self._mirror.entities.get(id)
            if entity is None or entity.gone or not entity.kind.is_a(wanted.kinds):
                raise self._gone(id)
            self._entities[id] = entity

    def _gone(self, id: EntityId) -> ActionFailed:
        known = self._view.belief(id)
        if id == self._place or (known and not known.placed):  # It has no other way to find that out.
            self._view.miss(id, self._clock.time)
        return ActionFailed(f"{id} is no longer there", code="missing", about=id)

    def _require(self, needs: Expression) -> None:
        if not needs.holds(self._mirror, self._bound):
            raise ActionFailed(f"needs {needs.quote(self._mirror, self._bound, None, self._may_tell)}", code="needs")

    def _may_tell(self, reading: Reading) -> bool:
        entity = self._mirror.entities.get(reading.id)
        if entity is None or reading.name not in entity.kind.properties:
            return reading.name == "id" or reading.name.startswith("@")
        access = entity.kind.properties[reading.name].access
        if entity is self._view.body or entity.id in self._view.bodies:
            return access != "hidden"
        return access == "public" and self._view.perceives(entity.id)

    def _report(self, value: Any, failure: ActionFailed | None) -> Lasting:
        if failure:
            raise failure
        yield from ()
        return value

    def _go(self) -> Lasting:
        for place in self._places()[self._stops :]:
            yield from self._traveller.go(place, None)
            self._stops += 1

    def _approach(self) -> Lasting:
        self._left = None
        while True:
            yield from self._traveller.go(self._place, self._reach())
            if not (self._pace.in_turn and self._pace.moved_in == self._clock.step):
                break
            while self._pace.moved_in == self._clock.step:  # Walking has used up the turn.
                yield
        self._check_here()

    def _perform(self) -> Lasting:
        action, mirror = self.action, self._mirror
        if self._must_walk:
            yield from self._approach()
        if self._left is None:
            self._left = self._amount(action.takes, "takes")
        if self._left > 0:
            while (left := self._left - self._pace.spare) > EPSILON:
                self._left = left
                yield
                self._check_present()
            self._left = 0.0
            self._check_here()
        before = action.gives.snapshot(mirror, self._bound) if action.gives else {}
        args = (p.type.with_entities(self._bound[p.name], lambda id: self._entities[id].obj) for p in action.parameters)
        self._mark()
        if self._story and not self._owed_a_step:
            self._story.begun(self._view.id, action, self._bound)
        if action.handler is None:
            if action.effects:
                effects.apply(mirror, action.effects, self._bound)
            return None
        begun = action.handler(self._body.obj, *args)
        result = yield from self._pace.follow(begun, self._watch_targets, lambda: self._owed_a_step)
        mirror.containment.outdate()
        if action.gives:
            given = action.gives.value(mirror, self._bound, before=before)
            if given is not UNKNOWN and not given:
                self._faults.warn(
                    ("gives", action.name),
                    f"{action.name} succeeded, but its handler did not make `{action.gives.text}` true; "
                    "mend the handler or its gives, or raise ActionFailed",
                )
        return plain(result, mirror.stand_in)

    def _watch_targets(self) -> Callable[[], None]:
        # What the handler itself has removed is no loss to it.
        present = [entity for entity in self._entities.values() if not entity.gone]

        def check() -> None:
            for entity in present:
                if entity.gone:
                    raise self._gone(entity.id)

        return check
