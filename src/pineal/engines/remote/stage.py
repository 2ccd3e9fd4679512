"""One engine's world. Each of its steps is taken part by part, and a mistake in one part spoils no other."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pineal.contract.contract import Contract
from pineal.contract.errors import ContractError, suggest
from pineal.contract.later import Later
from pineal.contract.values import EntityId
from pineal.engines.remote.orders import Orders
from pineal.engines.remote.puppets import HOLDS, Puppet, Reader
from pineal.engines.remote.rigging import rigged
from pineal.engines.remote.sight import Lines
from pineal.facade import World
from pineal.mind.mind import Mind
from pineal.protocol.happenings import Happening
from pineal.protocol.wire import engine as wire
from pineal.protocol.wire import notes
from pineal.protocol.wire.terms import Problem, ident
from pineal.protocol.wire.values import to_wire
from pineal.space.level import Level, LevelError
from pineal.world.entity import to_position
from pineal.world.population import needs_pos

_MOST_PROBLEMS = 100  # In one answer.


class Stage:
    """Making one raises ContractError if the engine does not fit the contract."""

    def __init__(
        self, contract: Contract, minds: Mapping[str, Mind], hello: notes.Opened, make: Callable[[Contract], World]
    ) -> None:
        self.world = world = make(rigged(contract, hello.actions, self._start))
        self._minds, self._orders = minds, Orders(world)
        self._readers = {name: Reader(kind) for name, kind in world._model.ontology.kinds.items()}
        self._puppets: dict[EntityId, Puppet] = {}
        self._lines: Lines | None = None
        self._numbers = itertools.count(1)
        self._running: dict[int, Later] = {}
        self._written: dict[Puppet, dict[str, Any]] = {}
        self._answer = wire.Stepped(seq=0, time=0.0)
        world.use_marks()
        world._watching.describe("served", True)
        if hello.speech:
            world.listen(self._overhear)

    def step(self, step: wire.Step) -> wire.Stepped:
        world, answer = self.world, wire.Stepped(seq=int(step.seq), time=0.0)
        self._answer = answer
        self._mirror(step)
        for report in step.endings:
            self._end(report)
        for event in step.events:
            with self._noting(None):
                self._emit(event)
        self._orders.before_step(step.orders)
        with self._noting(ident(step.turn)):
            if step.turn is None:
                world.step(step.dt)
            else:
                world.turn(ident(step.turn), step.dt)
        answer.time, answer.results = world.time, self._orders.after_step(step.orders)
        written, self._written = self._written, {}
        answer.changed = [
            wire.Moved(id=puppet.id, values={name: to_wire(value) for name, value in values.items()})
            for puppet, values in written.items()
            if self._puppets.get(puppet.id) is puppet
        ]
        return answer

    @contextlib.contextmanager
    def _noting(self, about: EntityId | None) -> Iterator[None]:
        try:
            yield
        except (ContractError, LevelError, ValueError) as error:
            self._note(about, str(error))

    def _note(self, about: EntityId | None, reason: str) -> None:
        problems = self._answer.problems
        if len(problems) <= _MOST_PROBLEMS:
            reason = reason if len(problems) < _MOST_PROBLEMS else "there were more problems, which are not listed"
            problems.append(Problem(reason=to_wire(reason[:1000]), about=about))

    # The engine's objects.

    def _mirror(self, step: wire.Step) -> None:
        if level := step.level:
            with self._noting(None):
                text, legend = "\n".join(level.rows), level.legend or None
                self.world.set_level(Level.from_text(text, scale=level.scale, legend=legend) if level.rows else None)
        for id in map(ident, step.removed):
            if puppet := self._puppet(id):
                self.world.remove(puppet)
                del self._puppets[id]
                if self._lines:
                    self._lines.clear.pop(id, None)
        briefings = []
        for added in step.added:
            with self._noting(ident(added.id)):
                briefings.append((self._add(added), added.knows))
        for puppet, knows in briefings:  # Afterwards, so that the order of `added` does not matter.
            for known in knows:
                with self._noting(puppet.id):
                    self._brief(puppet, ident(known))
        mirror = self.world._simulation.mirror
        for change in step.changed:
            if puppet := self._puppet(ident(change.id)):
                vars(puppet).update(self._read(puppet, change.values))
                mirror.mark(mirror.entities[puppet.id])
        self._take_sight(step.sight)

    def _puppet(self, id: EntityId) -> Puppet | None:
        if (puppet := self._puppets.get(id)) is None:
            self._note(id, f"{id!r} is not in the world; add it first")
        return puppet

    def _read(self, puppet: Puppet, given: dict[str, Any]) -> dict[str, Any]:
        faults: list[str] = []
        values = self._readers[puppet._kind.name].read(given, faults)
        if "pos" in values and to_position(pos := values["pos"]) is None and (pos or not puppet._kind.contained):
            faults.append(f"pos must be a point that is not too far out, not {values.pop('pos')}")
        for fault in faults:
            self._note(puppet.id, f"{puppet!r}: {fault}")
        return values

    def _add(self, added: wire.Added) -> Puppet:
        kind = self.world._model.ontology.kind(added.kind)
        if kind.is_event:
            raise ContractError(f"{kind.name} is an event, so send it among the events")
        if added.mind is not None and added.mind not in self._minds:
            hint = suggest(added.mind, self._minds) if self._minds else "start it with --minds or --outside"
            raise ContractError(f"the server has no mind {added.mind!r}; {hint}")
        puppet = Puppet(ident(added.id), kind, self._write)
        unless_given = {"inside": None} if kind.contained else {}
        vars(puppet).update(unless_given | {HOLDS: []}, **self._read(puppet, added.values))
        placed = needs_pos(kind, agent=added.mind is not None)
        wanted = [name for name in self._readers[kind.name].types if name != "pos" or placed]
        if lacking := [name for name in wanted if name not in vars(puppet)]:
            raise ContractError(f"{puppet!r} was not added, since it has no value for {', '.join(lacking)}")
        mind = None if added.mind is None else self._minds[added.mind]
        self.world.add(puppet, mind, id=puppet.id, kind=kind.name, params=added.params if mind else None)
        self._puppets[puppet.id] = puppet
        return puppet

    def _brief(self, puppet: Puppet, known: EntityId) -> None:
        simulation = self.world._simulation
        strangers, entity = simulation.population._briefing(known), simulation.mirror.entities[puppet.id]
        view = simulation.mirror.views.get(puppet.id) or self.world._assembly.seat(entity)
        for stranger in strangers:
            if stranger.id != puppet.id:
                simulation.perception.brief(view, stranger)

    def _write(self, puppet: Puppet, name: str, value: Any) -> None:
        self._written.setdefault(puppet, {})[name] = value
        if self._lines and name == "pos":
            self._lines.moved(puppet)

    def _take_sight(self, entries: list[wire.Sight]) -> None:
        if entries and self._lines is None:
            self._lines = Lines(
                self._puppets.values, lambda a, b: self.world._simulation.mirror.ground.terrain.clear(a, b)
            )
            self.world.set_sight(self._lines)
        if lines := self._lines:
            for entry in entries:
                if entry.clear is None:
                    lines.clear.pop(ident(entry.id), None)
                elif self._puppet(ident(entry.id)):
                    lines.clear[ident(entry.id)] = set(map(ident, entry.clear))
            lines.outdate()

    def _emit(self, event: wire.Event) -> None:
        kind = self.world._model.ontology.kind(event.kind)
        if not kind.is_event:
            raise ContractError(f"{kind.name} is not an event, so send it among the added")
        faults: list[str] = []
        values = self._readers[kind.name].read(event.values, faults)
        if faults:
            raise ContractError(f"this {kind.name} did not happen: {faults[0]}")
        vars(puppet := Puppet(kind.name, kind, self._write)).update({"inside": None} | values)
        self.world._simulation.population.happen(puppet, kind)

    # Actions and speech.

    def _start(self, action: str, names: list[str], body: Puppet, *args: Any) -> Later:
        number = next(self._numbers)
        later = self._running[number] = Later(on_cancel=lambda: self._cancel(number))
        named = dict(zip(names, to_wire(args), strict=True))
        self._answer.actions.append(wire.Started(id=number, agent=body.id, action=action, args=named))
        return later

    def _cancel(self, number: int) -> None:
        del self._running[number]
        actions = self._answer.actions
        if actions and number >= actions[0].id:  # The engine has not heard of it.
            actions[:] = [action for action in actions if action.id != number]
        else:
            self._answer.cancelled.append(number)

    def _end(self, report: wire.Report) -> None:
        if later := self._running.pop(int(report.id), None):
            if report.ok:
                later.succeed(report.value)
            else:
                later.fail(report.reason, code=report.code)

    def _overhear(self, happening: Happening) -> None:
        if happening.kind == "said" and not (data := happening.data)["repeat"]:
            terms = {name: to_wire(data[name]) for name in ("to", "performative", "channel", "content")}
            self._answer.said.append(wire.Said(agent=happening.who, text=to_wire(str(happening)), **terms))
