"""One agent's parts, and the order in which they take a step's news."""

import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

from pineal.contract.errors import ActionFailed
from pineal.contract.model import Model
from pineal.contract.values import EPSILON, NOTHING, EntityId, is_id, plain
from pineal.mind import conscience
from pineal.mind.adoption import Adoption
from pineal.mind.agent import Agent
from pineal.mind.attention import attention
from pineal.mind.commands import Commands
from pineal.mind.forgetting import Forgetting
from pineal.mind.goals import Goal
from pineal.mind.intentions import Intentions
from pineal.mind.link import Handle, Link
from pineal.mind.memory import EXISTS, Belief, Changes, Memory, Reads
from pineal.mind.mind import Mind
from pineal.mind.player import Player
from pineal.mind.pursuit import MISTAKES, Pursuit
from pineal.mind.records import Pool
from pineal.mind.talk import Talk
from pineal.mind.tasks import Now, Scheduler, Timer
from pineal.mind.tenant import Tenant
from pineal.mind.thinking import Thinker
from pineal.mind.trace import Trace, explain
from pineal.mind.watches import Watches
from pineal.protocol.acl import Report
from pineal.protocol.attention import ATTENTIVE, Attention
from pineal.protocol.deliveries import Delivery, Ending, Heard, Percept
from pineal.protocol.explanation import Explanation
from pineal.protocol.faults import Faults
from pineal.protocol.parts import Part
from pineal.protocol.streams import phase

_NO_PART = Part()


@dataclass
class Commons:
    """What all the agents of one host share."""

    model: Model
    seed: int
    faults: Faults
    thinker: Thinker
    posted: Callable[["Runtime"], object]  # Called when an agent has put a request in its outbox.
    stated: Callable[["Runtime", Attention], object]  # Called when what an agent must be woken for has changed.
    pull: Callable[["Runtime"], Sequence[Percept]]  # Fetches what has been kept back from a sleeping agent.
    now: Now = field(default_factory=Now)
    pool: Pool = field(default_factory=dict)


class Runtime:
    """An idle agent must take little room, so it makes some of its parts only when it first needs them."""

    __slots__ = (
        "_agent",
        "_attention",
        "_commands",
        "_commons",
        "_forgetting",
        "_params",
        "_poll_due",
        "_poll_timer",
        "_talk",
        "adoption",
        "arrivals",
        "asleep",
        "birth",
        "given",
        "given_keys",
        "id",
        "intentions",
        "last_turn",
        "learnt",
        "link",
        "memory",
        "mind",
        "overdue",
        "period",
        "player",
        "scheduler",
        "since_last_turn",
        "spent",
        "tenant",
        "thoughts",
        "trace",
        "wakings",
        "watches",
    )

    def __init__(self, id: EntityId, mind: Mind, params: Any, birth: int, commons: Commons) -> None:
        self.id, self.mind, self._commons = id, mind, commons
        self.birth = birth  # Tells this agent from an earlier one with the same id.
        # As the game gave them, whatever the plans have done to their copy.
        self.given = self._params = NOTHING if params == {} else params
        self.given_keys = tuple(params) if isinstance(params, dict) else ()  # Ever, in the save's past too.
        self.learnt: dict[str, dict[str, Any]] = NOTHING  # By its brains, each under its name.
        self.wakings = self.thoughts = 0
        self.spent = 0.0  # Seconds on the wall clock, which its host adds up.
        self.asleep = False  # It has woken before, and is not awake now.
        self.last_turn: float | None = None
        self.since_last_turn = 0.0  # Seconds, during a turn.
        self.arrivals: tuple[Callable[[], object], ...] = ()  # Results of thinking, to be taken at the next waking.
        self.overdue: tuple[Timer, ...] = ()  # Of re-entered plans, and due in the first step after the load.
        self.scheduler = Scheduler(commons.now)
        self.memory = Memory(commons.model, id, commons.now, commons.pool, mind._history, self)
        self.link = Link(id, self._posted)
        self.watches = Watches()
        self.intentions = Intentions(self)
        self.adoption = Adoption(self)
        self.trace = Trace(id, commons.now, mind._decisions)
        self._agent: Agent | None = None
        self.player: Player | None = None  # From when it is first given a part.
        self._talk: Talk | None = None
        self._commands: Commands | None = None
        self._forgetting: Forgetting | None = None
        self._attention = ATTENTIVE
        self.period = 0.0
        self._poll_timer: Timer | None = None
        self._poll_due = False
        self.tenant: Tenant | None = mind._tenant(self) if mind._tenant else None

    @property
    def model(self) -> Model:
        return self._commons.model

    @property
    def seed(self) -> int:
        return self._commons.seed

    @property
    def faults(self) -> Faults:
        return self._commons.faults

    @property
    def thinker(self) -> Thinker:
        return self._commons.thinker

    @property
    def params(self) -> Any:
        if self._params is self.given:
            self._params = plain(self.given)
        return self._params

    @params.setter
    def params(self, params: Any) -> None:
        self._params = params

    @property
    def agent(self) -> Agent:
        self._agent = self._agent or Agent(self)
        return self._agent

    @property
    def talk(self) -> Talk:
        self._talk = self._talk or Talk(self)
        return self._talk

    @property
    def has_talked(self) -> bool:
        return self._talk is not None

    @property
    def commands(self) -> Commands:
        self._commands = self._commands or Commands(self)
        return self._commands

    @property
    def forgetting(self) -> Forgetting:
        self._forgetting = self._forgetting or Forgetting(self)
        return self._forgetting

    @property
    def part(self) -> Part:
        return self.player.part if self.player else _NO_PART

    def play(self, part: Part) -> None:
        self.player = self.player or Player(self)
        self.player.take(part)

    @property
    def goals(self) -> list[Goal]:
        """Those that it may adopt."""
        return self.player.goals if self.player else self.mind._goals

    def __reduce__(self) -> NoReturn:
        raise TypeError("`me`, and the handles and orders that it gives, cannot be pickled")

    def _posted(self) -> None:
        self._commons.posted(self)

    def unread(self) -> dict[EntityId, int]:
        return dict(self._talk.inbox.senders) if self._talk and self._talk.inbox.senders else NOTHING

    def catch_up(self) -> None:
        for percept in self._commons.pull(self):
            self._perceive(percept)
            if self.mind._forget_after is not None:
                self.forgetting.consider(percept.id)

    def _perceive(self, percept: Percept) -> None:
        if percept.status == "faded":
            self.forgetting.fade(percept.id)
        else:
            self.memory.perceive(percept)

    def perceive(self, deliveries: Sequence[Delivery]) -> None:
        for delivery in deliveries:
            if delivery.recap:
                self.memory.recap(delivery.percepts)
            else:
                for percept in delivery.percepts:
                    self._perceive(percept)

    def overhear(self, heard: Sequence[Heard]) -> None:
        """For a runtime that only mirrors another's beliefs: learn what that has been told, and do nothing."""
        if heard:
            self.talk.absorb(heard)
            self.scheduler, self._forgetting = Scheduler(self._commons.now), None  # The other says what it forgets.
        self.link.outbox.clear()
        self.memory.changes = NOTHING

    def kept(self, name: str) -> dict[str, Any]:
        """Plain data that lasts as long as the agent, and is saved with it."""
        self.learnt = self.learnt or {}
        return self.learnt.setdefault(name, {})

    def wake(self, deliveries: Sequence[Delivery], turn: str | None = None) -> None:
        """Take the news of one step or turn, or of several steps if the agent had to wait."""
        self.asleep = False
        try:
            self._wake(deliveries, turn)
        finally:
            self.asleep = True
        self.state_attention(anyway=any(delivery.heard for delivery in deliveries))

    def state_attention(self, *, anyway: bool = False) -> None:
        if (wanted := attention(self)) != self._attention or anyway:
            self._attention = wanted
            self._commons.stated(self, wanted)

    def _wake(self, deliveries: Sequence[Delivery], turn: str | None) -> None:
        self.wakings += 1
        self.link.begin_step()
        timers = [] if turn == "again" else self.scheduler.begin_step()
        if turn != "again":
            now = self.memory.now
            self.since_last_turn = now - self.last_turn if turn and self.last_turn is not None else 0.0
            self.last_turn, self._poll_due = now if turn else None, bool(turn)
        self.perceive(deliveries)
        fades, heard = self.mind._forget_after is not None, []
        for delivery in deliveries:
            heard += delivery.heard
            for percept in delivery.percepts:
                if fades or (percept.status == "once" and self.model.ontology.kinds[percept.kind].is_event):
                    self.forgetting.catch_up(percept.id)
        messages = self.talk.absorb(heard) if heard else []
        if self.intentions.resuming:
            self._reenter()
        for delivery in deliveries:
            for ending in delivery.endings:
                self.link.deliver(ending)
        arrivals, self.arrivals = self.arrivals, ()
        for arrival in arrivals:
            arrival()
        # A plan hears how its action went before anything can cancel it, so that it is not made to repeat it.
        self.scheduler.run()
        for delivery in deliveries:
            for command in delivery.commands:
                self.commands.obey(command)
        self._settle()
        for message in messages:
            self.talk.dispatch(message)
            self._settle()
        if self.overdue:
            timers, self.overdue = [*timers, *self.overdue], ()
        for timer in timers:
            if timer.callback:
                timer.callback()
        if timers:
            self._settle()
        self._plan_poll(deliveries[-1].period if deliveries else self.period)
        if self.scheduler.ran or self.intentions.changed or self.wakings == 1 or any(d.endings for d in deliveries):
            self.scheduler.ran = self.intentions.changed = False
            self.trace.record(self.explain())

    def explain(self) -> Explanation:
        return explain(self)

    def _reenter(self) -> None:
        """Before any ending is taken, so that a plan finds its action still under way."""
        self.intentions.reenter()
        self.scheduler.run()
        if self._talk and (proposal := self._talk.proposal) and not proposal.attended:
            proposal.drop()

    def _plan_poll(self, period: float) -> None:
        """Each agent polls at its own phase, so that many who share a think rate do not all poll in one step."""
        if period < self.period and self._poll_timer:
            self._poll_timer.cancel()
            self._poll_timer = None
        self.period = period
        if (self.watches.polled or self.adoption.polled) and not self._poll_timer:
            gap, offset = max(1 / self.mind._think_rate, period), phase(self.id)
            time = (math.floor((self.memory.now + EPSILON) / gap + offset) + 1 - offset) * gap if gap else 0.0
            self._poll_timer = self.scheduler.at(time, self._poll)

    def _poll(self) -> None:
        self._poll_timer, self._poll_due = None, True

    def heed(self, changes: Changes, poll: bool) -> None:
        self.watches.notify(changes, poll)
        self.intentions.notice(changes)
        if self.tenant and changes:
            self.tenant.heed(changes)

    def _settle(self) -> None:
        while True:
            changes, self.memory.changes = self.memory.changes, NOTHING
            poll, self._poll_due = self._poll_due, False
            if changes or poll:
                self.heed(changes, poll)
            self.adoption.review(changes, poll)
            decided = self.intentions.decide()
            if not self.scheduler.run() and not decided and not (self.tenant and self.tenant.run()):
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

    def reads(self) -> Reads | None:
        return self.pursuit().root.reads if self.scheduler.current else None

    def act(self, action: str, args: tuple[Any, ...], options: dict[str, Any]) -> Handle:
        slot = self.pursuit().slot(f"do {action}", (args, options.get("body")))
        return self.attend(slot.take(lambda: self.weighed(action, args, options)._step).handle)

    def weighed(self, action: str, args: tuple[Any, ...], options: dict[str, Any]) -> Handle:
        """One that its conscience forbids is refused without being sent."""
        handle = Handle(self.link, self.scheduler, action, args, options)
        try:
            if self.player:
                conscience.weigh(self, action, args)
        except ActionFailed as failure:
            handle._ended.settle(Ending(0, "refused", failure.code, failure.reason))
        return handle

    def attend(self, handle: Handle) -> Handle:
        """Make an action the running plan's, and ask the world for it unless that has been done."""
        pursuit = self.pursuit()
        pursuit.own(handle)
        if not handle.done:
            handle._ended.then(lambda: self._report_unheard(handle, pursuit))
        # If it is refused, a change to anything that `needs` reads is a reason to try again.
        declared = self.model.find_action(handle._action)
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
        declared = self.model.find_action(handle._action)
        return declared is not None and not declared.free and handle._options.get("body") is None

    def all_of(self, id: EntityId) -> list[tuple[EntityId, str]]:
        """Every belief that there could be about an entity."""
        record = self.memory.records.get(id)
        return [(id, name) for name in (EXISTS, *(record.kind.properties if record else ()))]

    def reference(self, value: Any) -> EntityId | None:
        """The id of a belief, or of one of the game's objects."""
        return value.id if isinstance(value, Belief | Report) else self.model.ontology.own_id(value)

    def id_of(self, entity: Any) -> EntityId:
        id = entity if is_id(entity) else self.reference(entity)
        if id is None:
            hint = "; me.beliefs.get gives None for what is not known, and me.find must be awaited"
            raise TypeError(f"expected an entity or its id, not {entity!r}{hint}")
        return id

    def to_world(self, value: Any) -> Any:
        """A copy in which each entity is replaced by its id."""
        return plain(value, self.reference)
