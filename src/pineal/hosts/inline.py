"""Runs minds inside the game's own step."""

import functools
import math
import threading
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping, Sequence
from time import perf_counter
from typing import Any

from pineal.contract.model import Model
from pineal.contract.values import EntityId, is_number
from pineal.hosts.base import Cast, MindHost
from pineal.hosts.reloading import enums_beside
from pineal.hosts.thinking import Threads
from pineal.hosts.watchdog import Watchdog
from pineal.mind.accounts import Auditor
from pineal.mind.foreign import loop_hidden
from pineal.mind.goals import Goal
from pineal.mind.memory import Belief
from pineal.mind.mind import Mind
from pineal.mind.records import Record
from pineal.mind.runtime import Commons, Runtime
from pineal.mind.saving import Restorer, Saver, Shared
from pineal.mind.tasks import Scheduler, Timer
from pineal.mind.why_not import why_not
from pineal.protocol.attention import ATTENTIVE, Attention
from pineal.protocol.bundles import bundle
from pineal.protocol.codec import Unpacker, pack
from pineal.protocol.deliveries import Batch, Delivery, Motions, Percept
from pineal.protocol.explanation import Explanation
from pineal.protocol.faults import Faults
from pineal.protocol.requests import Request
from pineal.protocol.stats import HostStats


class Inline:
    """The default host, as `World(host=...)` takes it when it needs a setting.

    With a `budget`, in wall-clock seconds, no further agent is woken in a step once that much has been spent.
    Those left go first in the next step, and lose no news. Such a run does not repeat exactly.
    """

    def __init__(self, *, budget: float | None = None) -> None:
        if budget is not None and not (is_number(budget) and budget >= 0):
            raise ValueError(f"budget is wall-clock seconds per step, 0 or more, not {budget!r}")
        self.budget = budget


class Relay(ABC):
    """Reaches the programs that run outside minds. Their agents live in a host within the game's own process."""

    @abstractmethod
    def runtime(self, id: EntityId, mind: Mind, params: Any, birth: int, commons: Commons) -> Runtime: ...

    @abstractmethod
    def collect(self, host: "InlineHost") -> None:
        """Before the world takes requests."""

    @abstractmethod
    def report(self, host: "InlineHost", batch: Batch) -> None:
        """After the agents have had their news."""


class InlineHost(MindHost[Runtime]):
    def __init__(self, model: Model, seed: int, faults: Faults, budget: float | None, *, lockstep: bool) -> None:
        super().__init__()
        self._budget, self._lockstep = budget, lockstep
        self._threads, self._watchdog = Threads(), Watchdog(faults)
        self._sending: dict[Runtime, None] = {}
        hooks = self._sending.setdefault, self._state_attention, self._pull
        self._commons = Commons(model, seed, faults, self._threads, *hooks, self.now)
        self._thread = threading.get_ident()  # The one that steps.
        self._step = 0
        self._due: OrderedDict[Runtime, list[Delivery]] = OrderedDict()
        self._late: dict[Runtime, int] = {}  # The step in which the budget first left each waiting.
        self._alarms = Scheduler(self.now)  # Holds each sleeping agent's earliest timer.
        self._alarm_of: dict[Runtime, Timer] = {}
        self._auditor: Auditor | None = None
        self.outsiders: dict[Runtime, None] = {}  # The agents of outside minds.
        self._relays: dict[Relay, None] = {}

    def add(self, id: EntityId, mind: Mind, params: Any) -> None:
        self.births += 1
        self._admit(id, self.blank(id, mind, params, self.births))

    def _admit(self, id: EntityId, resident: Runtime) -> None:
        super()._admit(id, resident)
        resident.mind._hosts.add(self)
        if relay := resident.mind._relay:
            self.outsiders[resident] = self._relays[relay] = None

    def rouse(self, mind: Mind) -> None:
        """It has a new goal, which its sleeping agents must consider."""
        for runtime in self.agents.values():
            if runtime.mind is mind and runtime.wakings:
                self._due.setdefault(runtime, [])
                self._late.setdefault(runtime, self._step)

    def remove(self, id: EntityId) -> None:
        if runtime := self._dismiss(id):
            self._retire(runtime)
        if self._auditor:
            self._auditor.forget(id)

    def _retire(self, runtime: Runtime) -> None:
        self._due.pop(runtime, None)
        self._late.pop(runtime, None)
        self.outsiders.pop(runtime, None)
        self._cancel_alarm(runtime)
        if runtime is not self._watchdog.watched:
            runtime.close()
            self._sending.pop(runtime, None)

    def close(self) -> None:
        self._relays = {}
        for runtime in list(self.agents.values()):
            runtime.close()
        self._threads.close()

    def take(self, only: EntityId | None = None) -> list[Request]:
        requests: list[Request] = []
        for relay in self._relays if only is None else ():
            relay.collect(self)
        for runtime in list(self._sending) if only is None else filter(None, [self.agents.get(only)]):
            self._sending.pop(runtime, None)
            outbox, runtime.link.outbox = runtime.link.outbox, []
            requests += outbox if self.agents.get(runtime.id) is runtime else ()
        if only is None:
            self._sending.clear()  # Which gives back its room: a dict is gone through at the size that it once had.
        return requests

    def _state_attention(self, runtime: Runtime, attention: Attention) -> None:
        if self.agents.get(runtime.id) is runtime:
            self._stated[runtime.id] = attention

    def _pull(self, runtime: Runtime) -> list[Percept]:
        current = self.agents.get(runtime.id) is runtime and not self._due.get(runtime)
        return (
            self._source.pull(runtime.id) if self._source and current and self._thread == threading.get_ident() else []
        )

    def held_motion(self, ids: list[EntityId]) -> dict[EntityId, Motions]:
        """What the world is keeping back from each."""
        return self._source.held_motion(ids) if self._source else {}

    def next_time(self) -> float:
        """When an agent next has anything to do, unless the game changes: now, at its timer, or never."""
        if self._due or any(runtime.link.outbox for runtime in self._sending):
            return self.now.time
        return math.inf if (time := self._alarms.next_time()) is None else time

    def owes(self, id: EntityId) -> bool:
        return self._lockstep and id in self.agents and self.agents[id].thoughts > 0

    def deliver(self, batch: Batch) -> None:
        self._deliver(batch)
        for relay in list(self._relays):
            relay.report(self, batch)

    def prompt(self, work: Mapping[Runtime, Sequence[Callable[[], object]]]) -> None:
        """Wake each agent out of step, to make some calls. No timer is due."""
        for runtime, calls in work.items():
            runtime.arrivals += tuple(calls)
            runtime.intentions.changed = True
            self._due.setdefault(runtime, [])
        self._think(list(work), "again", None)

    def _deliver(self, batch: Batch) -> None:
        self.now.time, self._step, self._thread = batch.time, batch.step, threading.get_ident()
        self._commons.pool.clear()
        for runtime in self._threads.collect(wait=self._lockstep):
            self._due.setdefault(runtime, [])
        for id, delivery in batch.deliveries.items():
            self._due.setdefault(self.agents[id], []).append(delivery)
        if batch.turn:
            self._think([self.agents[id] for id in batch.deliveries], batch.turn, None)
            return
        for timer in self._alarms.begin_step():
            if timer.callback:
                timer.callback()
        self._think([runtime for runtime in self._due if runtime.id not in batch.waiting], None, self._budget)
        if not self._due:
            self._due.clear()  # Which gives back its room.

    def _think(self, runtimes: list[Runtime], turn: str | None, budget: float | None) -> None:
        if not runtimes:
            return
        self._watchdog.rouse()
        began = perf_counter()
        with loop_hidden():
            for index, runtime in enumerate(runtimes):
                if runtime in self._due:  # Another's plan may have removed it.
                    self._wake(runtime, self._due.pop(runtime), turn)
                if budget is not None and perf_counter() - began >= budget:
                    self._late = {each: self._late.get(each, self._step) for each in runtimes[index + 1 :]}
                    break

    def _wake(self, runtime: Runtime, deliveries: list[Delivery], turn: str | None) -> None:
        began, since = perf_counter(), self._late.pop(runtime, self._step)
        if since < self._step and self._source:  # The world has taken it for asleep since.
            period = deliveries[-1].period if deliveries else runtime.period
            deliveries.append(Delivery(self._source.pull(runtime.id), period=period))
        outer, self._watchdog.watched = self._watchdog.watched, runtime
        try:
            runtime.wake(deliveries, turn)
        finally:
            self._watchdog.watched = outer
        runtime.spent += perf_counter() - began
        if self.agents.get(runtime.id) is not runtime:  # One of its own plans removed it.
            self._retire(runtime)
            return
        if self._auditor:
            self._auditor.note(runtime)
        if runtime.link.outbox:
            self._reactions.append(self._step + 1 - since)
        moment = runtime.scheduler.next_time()
        if moment is not None and (runtime not in self._alarm_of or moment < self._alarm_of[runtime].time):
            self._cancel_alarm(runtime)
            self._alarm_of[runtime] = self._alarms.at(moment, lambda: self._ring(runtime))

    def _ring(self, runtime: Runtime) -> None:
        del self._alarm_of[runtime]
        self._due.setdefault(runtime, [])

    def _cancel_alarm(self, runtime: Runtime) -> None:
        if alarm := self._alarm_of.pop(runtime, None):
            alarm.cancel()

    def audit(self, on: bool) -> None:
        if on and self._auditor is None:
            self._auditor = Auditor()
            for runtime in self.agents.values():
                self._auditor.note(runtime)
        elif not on:
            self._auditor = None

    def accounts(self) -> list[bytes]:
        if not (self._auditor and self._auditor.accounts):
            return []
        accounts, self._auditor.accounts = self._auditor.accounts, []
        return [bundle(accounts)]

    def has_news(self, runtime: Runtime) -> bool:
        return bool(self._due.get(runtime))

    def runtime(self, id: EntityId) -> Runtime:
        return self.resident(id)

    def why_not(self, id: EntityId, goal: Goal | str) -> Explanation:
        return why_not(self.resident(id), goal)

    def stats(self) -> HostStats:
        return self._stats(sum(delivery.size for news in self._due.values() for delivery in news))

    # Saves and reloads.

    def state(self, runtimes: Iterable[Runtime] | None = None, first_shared: int = 0) -> dict[str, Any]:
        """With `runtimes`, it is of those alone, and stays in memory. Shared records count from `first_shared`."""
        keep, shared = runtimes is not None, Shared(first_shared)
        agents = [
            [pack(each.id), pack(self.state_of(each, keep=keep) | {"beliefs": shared.beliefs(each)}, keep=keep)]
            for each in (self.agents.values() if runtimes is None else runtimes)
        ]
        return {
            "births": self.births,
            "time": self.now.time,
            "shared": pack(shared.state(), keep=keep),
            "agents": agents,
        }

    def state_of(self, runtime: Runtime, *, keep: bool) -> dict[str, Any]:
        """All of one agent but its beliefs."""
        return Saver(runtime, keep=keep).state() | {"news": self._due.get(runtime, [])}

    def restore(self, state: dict[str, Any], minds: Cast, unpack: Unpacker) -> None:
        self.now.time, kinds = state["time"], self._commons.model.ontology.kinds
        shared = [Record.restore(id, kinds[saved["class"]], saved) for id, saved in unpack(state["shared"])]
        for record in shared:
            record.shared = True
        trees = {unpack(id): tree for id, tree in state["agents"]}
        made = [self.revive(id, *minds[id], functools.partial(unpack, tree), shared) for id, tree in trees.items()]
        self.births = max(self.births, state["births"])
        for runtime, news in made:
            self.install(runtime, news)

    def blank(self, id: EntityId, mind: Mind, params: Any, birth: int = 0) -> Runtime:
        """A runtime that is not yet one of the host's agents."""
        make: Callable[..., Runtime] = mind._relay.runtime if mind._relay else Runtime
        return make(id, mind, params, birth, self._commons)

    def revive(
        self,
        id: EntityId,
        mind: Mind,
        params: Any,
        read: Callable[[Callable[[EntityId], Belief]], dict[str, Any]],
        shared: list[Record],
        recap: Sequence[Percept] | None = None,
    ) -> tuple[Runtime, list[Delivery]]:
        """The same from what `read` gives, with the news that it had yet to take. A `recap` updates its beliefs."""
        runtime = self.blank(id, mind, params)
        state = read(lambda entity: Belief(runtime.memory, entity))
        Restorer(runtime, shared).restore(state, recap)
        return runtime, state["news"]

    def install(self, runtime: Runtime, news: list[Delivery]) -> None:
        old = self.agents.get(runtime.id)
        self._admit(runtime.id, runtime)
        if old:
            runtime.trace, runtime.spent = old.trace, old.spent
            self._retire(old)
        self._sending[runtime], self._stated[runtime.id] = None, ATTENTIVE
        if runtime.id in runtime.memory.records or news:  # It must not wake before it has perceived itself.
            self._due[runtime] = news

    def replace(self, successors: Mapping[Mind, Mind]) -> None:
        """The old plans are unwound unheard, so their actions and claims stand for the new ones to find."""
        runtimes = [runtime for runtime in self.agents.values() if runtime.mind in successors]
        minds = {runtime.id: (successors[runtime.mind], runtime.given) for runtime in runtimes}
        self.restore(self.state(runtimes), minds, Unpacker(enums_beside(successors.values()), trusted=True))
        for id in minds:  # The new code may be the mend for whatever failed.
            self.agents[id].intentions.end_rests()
