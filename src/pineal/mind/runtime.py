"""One agent's parts, and the order in which they take a step's news."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from pineal.contract.errors import ActionFailed
from pineal.contract.model import Model
from pineal.contract.values import EntityId, is_id, plain
from pineal.mind.adoption import Adoption
from pineal.mind.agent import Agent
from pineal.mind.forgetting import Forgetting
from pineal.mind.intentions import Intentions
from pineal.mind.link import Handle, Link
from pineal.mind.memory import EXISTS, Belief, Memory, Reads
from pineal.mind.mind import Mind
from pineal.mind.pursuit import MISTAKES, Pursuit
from pineal.mind.talk import Talk
from pineal.mind.tasks import Now, Scheduler
from pineal.mind.trace import Trace, explain
from pineal.mind.watches import Watches
from pineal.protocol.deliveries import Delivery
from pineal.protocol.faults import Faults
from pineal.protocol.requests import Request


class Runtime:
    def __init__(
        self,
        id: EntityId,
        mind: Mind,
        params: Any,
        *,
        model: Model,
        seed: int,
        birth: int,
        now: Now,
        faults: Faults,
        send: Callable[[Request], object],
    ) -> None:
        self.id, self.mind, self.params, self.model, self.seed, self.faults = id, mind, params, model, seed, faults
        self.wakings = 0
        self.agent = Agent(self)
        self.scheduler = Scheduler(now)
        self.memory = Memory(model, id, now, mind._history, self.agent, self.crashed)
        self.memory.reads = self._reads
        self.link = Link(id, send)
        self.watches = Watches()
        self.forgetting = Forgetting(self)
        self.intentions = Intentions(self)
        self.adoption = Adoption(self)
        self.talk = Talk(self, birth)
        self.trace = Trace(id, now)
        self._poll_set = self._poll_due = False

    def wake(self, deliveries: Sequence[Delivery]) -> None:
        """Take the news of one step, or of several if the agent had to wait its turn."""
        self.wakings += 1
        timers = self.scheduler.begin_step()
        for delivery in deliveries:
            for percept in delivery.percepts:
                self.memory.perceive(percept)
                self.forgetting.consider(percept.id)
        messages = self.talk.absorb(heard for delivery in deliveries for heard in delivery.heard)
        for delivery in deliveries:
            for ending in delivery.endings:
                self.link.deliver(ending)
        # A plan hears how its action went before anything can cancel it, so that it is not made to repeat it.
        self.scheduler.run()
        self._settle()
        for message in messages:
            self.talk.dispatch(message)
            self._settle()
        for timer in timers:
            if timer.callback:
                timer.callback()
        if timers:
            self._settle()
        if (self.watches.polled or self.adoption.polled) and not self._poll_set:
            self._poll_set = True
            self.scheduler.after(1 / self.mind._think_rate, self._poll)
        if self.scheduler.ran or self.intentions.changed or self.wakings == 1 or any(d.endings for d in deliveries):
            self.scheduler.ran = self.intentions.changed = False
            self.trace.record(explain(self))

    def _poll(self) -> None:
        self._poll_set, self._poll_due = False, True

    def _settle(self) -> None:
        while True:
            changes, self.memory.changes = self.memory.changes, {}
            poll, self._poll_due = self._poll_due, False
            if changes or poll:
                self.watches.notify(changes, poll)
                self.intentions.notice(changes)
            self.adoption.review(changes, poll)
            decided = self.intentions.decide()
            if not self.scheduler.run() and not decided:
                return

    def close(self) -> None:
        self.intentions.close()

    def crashed(self, where: str, error: Exception) -> None:
        self.faults.crashed(where, error, who=self.id)

    def pursuit(self) -> Pursuit:
        """The goal whose plan is running."""
        if self.scheduler.current is None:
            raise self.no_plan()
        pursuit: Pursuit = self.scheduler.current.owner
        return pursuit

    def no_plan(self) -> RuntimeError:
        """The error for using `me` outside its plans."""
        if isinstance(sys.exception(), GeneratorExit):
            raise GeneratorExit  # A world was discarded unclosed, and Python is running a plan's `finally`.
        return RuntimeError(f"only a plan of {self.id}'s own can do that, and none is running")

    def _reads(self) -> Reads | None:
        return self.pursuit().root.reads if self.scheduler.current else None

    def act(self, action: str, args: tuple[Any, ...], **options: Any) -> Handle:
        pursuit = self.pursuit()
        handle = Handle(self.link, self.scheduler, action, args, options)
        pursuit.own(handle)
        handle._ended.then(lambda: self._report_unheard(handle, pursuit))
        # If it is refused, a change to anything that `needs` reads is a reason to try again.
        declared = self.model.actions.get(action)
        if declared and declared.needs:
            for id in (self.id, *filter(is_id, args)):
                pursuit.root.reads.update(dict.fromkeys((id, name) for name in declared.needs.props))
        return handle

    def _report_unheard(self, handle: Handle, pursuit: Pursuit) -> None:
        """A mistake in an action that no plan awaits would otherwise pass in silence."""
        if handle.code in MISTAKES and not handle._awaited:
            error = ActionFailed(handle.reason or "", code=handle.code)
            self.crashed(f'an action started for "{pursuit.goal._text}"', error)

    def takes_body(self, handle: Handle) -> bool:
        declared = self.model.actions.get(handle._action)
        return declared is not None and not declared.free

    def all_of(self, id: EntityId) -> list[tuple[EntityId, str]]:
        """Every belief that there could be about an entity."""
        record = self.memory.records.get(id)
        return [(id, name) for name in (EXISTS, *(record.kind.properties if record else ()))]

    def reference(self, value: Any) -> EntityId | None:
        """The id of a belief, or of one of the game's objects."""
        if isinstance(value, Belief):
            return value.id
        id: EntityId | None = getattr(value, "id", None) if self.model.ontology.kind_of(value) else None
        return id if is_id(id) else None

    def id_of(self, entity: Any) -> EntityId:
        id = entity if is_id(entity) else self.reference(entity)
        if id is None:
            hint = "; me.beliefs.get gives None for what is not known, and me.find must be awaited"
            raise TypeError(f"expected an entity or its id, not {entity!r}{hint}")
        return id

    def to_world(self, value: Any) -> Any:
        """A copy in which each entity is replaced by its id."""
        return plain(value, self.reference)
