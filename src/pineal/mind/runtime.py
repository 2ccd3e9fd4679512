"""One agent's parts, and the order in which they take a step's news."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from pineal.contract.model import Model
from pineal.contract.values import EntityId, is_id, plain
from pineal.mind.adoption import Adoption
from pineal.mind.agent import Agent
from pineal.mind.commands import Commands
from pineal.mind.forgetting import Forgetting
from pineal.mind.intentions import Intentions
from pineal.mind.link import Handle, Link
from pineal.mind.memory import EXISTS, Belief, Memory, Reads
from pineal.mind.mind import Mind
from pineal.mind.pursuit import MISTAKES, Pursuit
from pineal.mind.records import Pool
from pineal.mind.talk import Talk
from pineal.mind.tasks import Now, Scheduler
from pineal.mind.thinking import Thinker
from pineal.mind.trace import Trace, explain
from pineal.mind.watches import Watches
from pineal.protocol.deliveries import Delivery
from pineal.protocol.faults import Faults


@dataclass
class Commons:
    """What all the agents of one host share."""

    model: Model
    seed: int
    faults: Faults
    thinker: Thinker
    posted: Callable[["Runtime"], object]  # Called when an agent has put a request in its outbox.
    now: Now = field(default_factory=Now)
    pool: Pool = field(default_factory=dict)


class Runtime:
    def __init__(self, id: EntityId, mind: Mind, params: Any, birth: int, commons: Commons) -> None:
        self.id, self.mind, self.params = id, mind, plain(params)
        self.given = params  # As the game gave them, whatever the plans have done to their copy.
        self.given_keys = list(params) if isinstance(params, dict) else []  # Ever, in the save's past too.
        self.model, self.seed, self.faults, self.thinker = commons.model, commons.seed, commons.faults, commons.thinker
        self.wakings = 0
        self.last_turn: float | None = None
        self.since_last_turn = 0.0  # Seconds, during a turn.
        self.arrivals: list[Callable[[], object]] = []  # Results of thinking, to be taken at the next waking.
        self.agent = Agent(self)
        self.scheduler = Scheduler(commons.now)
        self.memory = Memory(self.model, id, commons.now, commons.pool, mind._history, self.agent, self.crashed)
        self.memory.reads = self._reads
        self.link = Link(id, lambda: commons.posted(self))
        self.watches = Watches()
        self.forgetting = Forgetting(self)
        self.intentions = Intentions(self)
        self.adoption = Adoption(self)
        self.commands = Commands(self)
        self.talk = Talk(self, birth)
        self.trace = Trace(id, commons.now)
        self._poll_set = self._poll_due = False

    def wake(self, deliveries: Sequence[Delivery], turn: str | None = None) -> None:
        """Take the news of one step or turn, or of several steps if the agent had to wait."""
        self.wakings += 1
        timers = [] if turn == "again" else self.scheduler.begin_step()
        if turn != "again":
            now = self.memory.now
            self.since_last_turn = now - self.last_turn if turn and self.last_turn is not None else 0.0
            self.last_turn, self._poll_due = now if turn else None, bool(turn)
        for delivery in deliveries:
            for percept in delivery.percepts:
                self.memory.perceive(percept)
                self.forgetting.consider(percept.id)
        messages = self.talk.absorb(heard for delivery in deliveries for heard in delivery.heard)
        if self.intentions.resuming:
            self._reenter()
        for delivery in deliveries:
            for ending in delivery.endings:
                self.link.deliver(ending)
        while self.arrivals:
            self.arrivals.pop(0)()
        # A plan hears how its action went before anything can cancel it, so that it is not made to repeat it.
        self.scheduler.run()
        for delivery in deliveries:
            for command in delivery.commands:
                self.commands.obey(command)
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

    def _reenter(self) -> None:
        """Before any ending is taken, so that a plan finds its action still under way."""
        self.intentions.reenter()
        self.scheduler.run()
        if (proposal := self.talk.proposal) and not proposal.attended:
            proposal.drop()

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
        slot = self.pursuit().slot(f"do {action}", (args, options.get("body")))
        return self.attend(slot.take(lambda: Handle(self.link, self.scheduler, action, args, options)._step).handle)

    def attend(self, handle: Handle) -> Handle:
        """Make an action the running plan's, and ask the world for it unless that has been done."""
        pursuit = self.pursuit()
        pursuit.own(handle)
        if not handle.done:
            handle._ended.then(lambda: self._report_unheard(handle, pursuit))
        # If it is refused, a change to anything that `needs` reads is a reason to try again.
        declared = self.model.actions.get(handle._action)
        if declared and declared.needs:
            body = handle._options.get("body")
            for id in (self.id if body is None else body, *filter(is_id, handle._args)):
                pursuit.root.reads.update(dict.fromkeys((id, name) for name in declared.needs.props))
        return handle

    def _report_unheard(self, handle: Handle, pursuit: Pursuit) -> None:
        """A mistake in an action that no plan awaits would otherwise pass in silence."""
        if not handle._awaited:
            self.warn_of(f'an action started for "{pursuit.goal._text}"', handle.code, handle.reason)

    def warn_of(self, where: str, code: str | None, reason: str | None) -> None:
        if code in MISTAKES:
            self.faults.warn((where, code), f"{where}, run for {self.id}, failed: {reason}")

    def takes_body(self, handle: Handle) -> bool:
        declared = self.model.actions.get(handle._action)
        return declared is not None and not declared.free and handle._options.get("body") is None

    def all_of(self, id: EntityId) -> list[tuple[EntityId, str]]:
        """Every belief that there could be about an entity."""
        record = self.memory.records.get(id)
        return [(id, name) for name in (EXISTS, *(record.kind.properties if record else ()))]

    def reference(self, value: Any) -> EntityId | None:
        """The id of a belief, or of one of the game's objects."""
        return value.id if isinstance(value, Belief) else self.model.ontology.own_id(value)

    def id_of(self, entity: Any) -> EntityId:
        id = entity if is_id(entity) else self.reference(entity)
        if id is None:
            hint = "; me.beliefs.get gives None for what is not known, and me.find must be awaited"
            raise TypeError(f"expected an entity or its id, not {entity!r}{hint}")
        return id

    def to_world(self, value: Any) -> Any:
        """A copy in which each entity is replaced by its id."""
        return plain(value, self.reference)
