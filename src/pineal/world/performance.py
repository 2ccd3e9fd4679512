"""One action from its checks to its result: walk, take the time, check again, call the handler."""

from collections.abc import Generator
from typing import Any

from pineal.contract.actions import Action, bind
from pineal.contract.conditions import UNKNOWN, Expression, Reading
from pineal.contract.errors import ActionFailed
from pineal.contract.kinds import PLACE
from pineal.contract.values import EPSILON, EntityId, plain, show
from pineal.protocol.faults import Faults
from pineal.world.clock import Clock
from pineal.world.entity import Entity
from pineal.world.mirror import Mirror
from pineal.world.routes import believed_position, to_place, to_places
from pineal.world.view import View
from pineal.world.walking import Walker, in_reach


class Performance:
    """Making one checks the request against the world as it now is, and raises ActionFailed to refuse it."""

    def __init__(
        self, mirror: Mirror, clock: Clock, faults: Faults, view: View, action: Action, args: tuple[Any, ...]
    ) -> None:
        self._mirror, self._clock, self._faults, self._view = mirror, clock, faults, view
        self.action = action
        self._bound = {"me": view.id, **bind(action.name, action.parameters, args)}
        self._walker = Walker(mirror, view)
        self._entities: dict[str, Entity] = {}
        self._check_actor()
        self._script = self._go() if action.handler is None else self._perform()

    def advance(self, dt: float) -> None:
        """Raises StopIteration with the result, or ActionFailed."""
        self._walker.spare = dt
        next(self._script)

    def stop(self) -> None:
        self._script.close()

    def _check_actor(self) -> None:
        action, view, kind = self.action, self._view, self._view.body.kind
        if not kind.is_a(action.by):
            reason = f"only a {' or a '.join(action.by)} can {action.name}, and {view.id} is a {kind.name}"
            raise ActionFailed(reason, code="not_allowed")
        if action.handler is None:
            if kind.speed is None:
                reason = f"a {kind.name} cannot walk; give it speed= in contract.expose"
                raise ActionFailed(reason, code="no_speed")
            for place in to_places(self._bound["target"]):
                believed_position(self._mirror, view, place)
            return
        for name, id in self._targets().items():
            wanted = next(p.type for p in action.parameters if p.name == name)
            if id in view.known:
                believed = view.known[id].kind
            elif id in view.sensed:
                believed = view.sensed[id][0].kind
            else:
                raise ActionFailed(f"{view.id} knows of nothing called {id!r}", code="unknown_target", about=id)
            if not believed.is_a(wanted.kinds):
                reason = f"{action.name}'s {name} must be {wanted}, but {id} is a {believed.name}"
                raise ActionFailed(reason, code="bad_arguments")
        self._must_walk = self._is_far()
        if self._must_walk:
            # Nothing of the target can be checked from afar without giving it away, and the walk will change the rest.
            far = self._targets().keys()
            for part in action.needs.parts if action.needs else ():
                if part.names.isdisjoint(far) and part.props.isdisjoint(PLACE) and not (part.polled or part.indirect):
                    self._require(part)
            if kind.speed is None:
                raise self._out_of_reach()
        else:
            self._check_here()

    def _targets(self) -> dict[str, EntityId]:
        entities = (p.name for p in self.action.parameters if p.type.form == "entity")
        return {name: self._bound[name] for name in entities if self._bound[name] is not None}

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
        there = believed_position(self._mirror, self._view, place)
        return not in_reach(self._mirror.ground, self._view.body.footing, there, self._reach())

    def _reach(self) -> float:
        if isinstance(place := self._place, str | int) and place not in self._mirror.entities and self.action.reach:
            return self.action.reach.number(self._mirror, self._bound) or 0.0  # It may read what has gone.
        return self._amount(self.action.reach, "reach")

    def _out_of_reach(self) -> ActionFailed:
        place = self._place
        about = None if isinstance(place, tuple) else place
        reason = f"{about or show(place)} is out of {self._view.id}'s reach of {show(self._reach())}"
        return ActionFailed(reason, code="out_of_reach", about=about)

    def _check_here(self) -> None:
        self._check_present()
        if (place := self._place) is not None:
            there = place if isinstance(place, tuple) else self._mirror.entities[place].pos
            if not in_reach(self._mirror.ground, self._view.body.footing, there, self._reach()):
                if not isinstance(place, tuple) and place not in self._view.sensed:
                    self._view.miss(place, self._clock.time)
                raise self._out_of_reach()
        if self.action.needs:
            self._require(self.action.needs)

    def _check_present(self) -> None:
        for name, id in self._targets().items():
            entity = self._entities.get(name) or self._mirror.entities.get(id)
            wanted = next(p.type for p in self.action.parameters if p.name == name)
            if entity is None or entity.gone or not entity.kind.is_a(wanted.kinds):
                raise self._gone(id)
            self._entities[name] = entity

    def _gone(self, id: EntityId) -> ActionFailed:
        if id == self._place:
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
        if entity is self._view.body:
            return access != "hidden"
        return access == "public" and entity.id in self._view.sensed

    def _go(self) -> Generator[None, None, None]:
        for place in to_places(self._bound["target"]):
            yield from self._walker.walk(place, None)

    def _perform(self) -> Generator[None, None, Any]:
        action, mirror, walker = self.action, self._mirror, self._walker
        if self._must_walk:
            yield from walker.walk(self._place, self._reach())
            self._check_here()
        left = self._amount(action.takes, "takes")
        if left > 0:
            while (left := left - walker.spare) > EPSILON:
                yield
                self._check_present()
            self._check_here()
        before = action.gives.snapshot(mirror, self._bound) if action.gives else {}
        assert action.handler
        args = (
            self._entities[p.name].obj if p.name in self._entities else self._bound[p.name] for p in action.parameters
        )
        result: Any = action.handler(self._view.body.obj, *args)
        if isinstance(result, Generator):
            result = yield from self._last(result)
        if action.gives:
            given = action.gives.value(mirror, self._bound, before=before)
            if given is not UNKNOWN and not given:
                self._faults.warn(
                    ("gives", action.name),
                    f"{action.name} succeeded, but its handler did not make `{action.gives.text}` true; "
                    "mend the handler or its gives, or raise ActionFailed",
                )
        return plain(result, mirror.stand_in)

    def _last(self, handler: Generator[Any, float, Any]) -> Generator[None, None, Any]:
        """Resume a handler once a step, sending it that step's dt."""
        try:
            next(handler)
            while True:
                # What the handler itself has removed is no loss to it.
                present = [entity for entity in self._entities.values() if not entity.gone]
                step = self._clock.step
                while self._clock.step == step:
                    yield
                for entity in present:
                    if entity.gone:
                        raise self._gone(entity.id)
                handler.send(self._clock.dt)
        except StopIteration as stop:
            return stop.value
        finally:
            handler.close()
