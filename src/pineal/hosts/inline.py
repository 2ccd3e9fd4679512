"""Runs minds inside the game's own step."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from pineal.contract.errors import ContractError, suggest
from pineal.contract.model import Model
from pineal.contract.values import EntityId, is_number
from pineal.hosts.reloading import enums_beside
from pineal.hosts.thinking import Threads
from pineal.mind.foreign import loop_hidden
from pineal.mind.memory import Belief
from pineal.mind.mind import Mind
from pineal.mind.records import Record
from pineal.mind.runtime import Commons, Runtime
from pineal.mind.saving import Restorer, Saver
from pineal.mind.tasks import Scheduler, Timer
from pineal.mind.trace import Trace
from pineal.protocol.attention import ATTENTIVE, Attention
from pineal.protocol.codec import Unpacker, pack
from pineal.protocol.deliveries import Batch, Delivery, Percept
from pineal.protocol.explanation import Explanation
from pineal.protocol.faults import Faults
from pineal.protocol.requests import Request

_MOST_DEPARTED = 64  # Removed agents that can still be asked why.


class Inline:
    """The default host, as `World(host=...)` takes it when it needs a setting.

    With a `budget`, in wall-clock seconds, no further agent is woken in a step once that much has been spent.
    Those left go first in the next step, and lose no news. Such a run does not repeat exactly.
    """

    def __init__(self, *, budget: float | None = None) -> None:
        if budget is not None and not (is_number(budget) and budget >= 0):
            raise ValueError(f"budget is wall-clock seconds per step, 0 or more, not {budget!r}")
        self.budget = budget


class InlineHost:
    def __init__(self, model: Model, seed: int, faults: Faults, budget: float | None, *, lockstep: bool) -> None:
        self._budget, self._lockstep = budget, lockstep
        self._threads = Threads()
        self._sending: dict[Runtime, None] = {}
        self._commons = Commons(
            model, seed, faults, self._threads, self._sending.setdefault, self._state_attention, self._pull
        )
        self._kept_back: Callable[[EntityId], list[Percept]] | None = None
        self._thread = 0  # The one that steps.
        self._now = self._commons.now
        self.agents: dict[EntityId, Runtime] = {}
        self._departed: OrderedDict[EntityId, tuple[Trace, float]] = OrderedDict()
        self._births = 0
        self._due: OrderedDict[Runtime, list[Delivery]] = OrderedDict()
        self._alarms = Scheduler(self._now)  # Holds each sleeping agent's earliest timer.
        self._alarm_of: dict[Runtime, Timer] = {}
        self._thinking: Runtime | None = None
        self._stated: dict[EntityId, Attention] = {}

    def add(self, id: EntityId, mind: Mind, params: Any) -> None:
        self._departed.pop(id, None)
        self._births += 1
        self.agents[id] = Runtime(id, mind, params, self._births, self._commons)

    def remove(self, id: EntityId) -> None:
        if runtime := self.agents.pop(id, None):
            self._departed[id] = runtime.trace, self._now.time
            if len(self._departed) > _MOST_DEPARTED:
                self._departed.popitem(last=False)
            self._retire(runtime)

    def _retire(self, runtime: Runtime) -> None:
        self._due.pop(runtime, None)
        self._stated.pop(runtime.id, None)
        self._cancel_alarm(runtime)
        if runtime is not self._thinking:
            runtime.close()
            self._sending.pop(runtime, None)

    def close(self) -> None:
        """Unwind every plan. The agents can still be asked why."""
        for runtime in list(self.agents.values()):
            runtime.close()
        self._threads.close()

    def take(self, only: EntityId | None = None) -> list[Request]:
        requests: list[Request] = []
        for runtime in list(self._sending) if only is None else filter(None, [self.agents.get(only)]):
            self._sending.pop(runtime, None)
            outbox, runtime.link.outbox = runtime.link.outbox, []
            requests += outbox if self.agents.get(runtime.id) is runtime else ()
        return requests

    def _state_attention(self, runtime: Runtime, attention: Attention) -> None:
        if self.agents.get(runtime.id) is runtime:
            self._stated[runtime.id] = attention

    def attention(self) -> dict[EntityId, Attention]:
        stated, self._stated = self._stated, {}
        return stated

    def pull_from(self, kept_back: Callable[[EntityId], list[Percept]]) -> None:
        self._kept_back = kept_back

    def _pull(self, runtime: Runtime) -> list[Percept]:
        current = self.agents.get(runtime.id) is runtime and not self._due.get(runtime)
        return (
            self._kept_back(runtime.id) if self._kept_back and current and self._thread == threading.get_ident() else []
        )

    def owes(self, id: EntityId) -> bool:
        return self._lockstep and id in self.agents and self._threads.busy_for(self.agents[id])

    def deliver(self, batch: Batch) -> None:
        self._now.time, self._thread = batch.time, threading.get_ident()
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

    def _think(self, runtimes: list[Runtime], turn: str | None, budget: float | None) -> None:
        if not runtimes:
            return
        began = time.perf_counter()
        with loop_hidden():
            for runtime in runtimes:
                if runtime in self._due:  # Another's plan may have removed it.
                    self._wake(runtime, self._due.pop(runtime), turn)
                if budget is not None and time.perf_counter() - began >= budget:
                    break

    def _wake(self, runtime: Runtime, deliveries: list[Delivery], turn: str | None) -> None:
        outer, self._thinking = self._thinking, runtime
        try:
            runtime.wake(deliveries, turn)
        finally:
            self._thinking = outer
        if self.agents.get(runtime.id) is not runtime:  # One of its own plans removed it.
            self._retire(runtime)
            return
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

    def runtime(self, id: EntityId) -> Runtime:
        if id in self._departed:
            raise ContractError(f"{id!r} has left the world")
        if id not in self.agents:
            raise ContractError(f"{id!r} is not an entity with a mind; {suggest(id, self.agents)}")
        return self.agents[id]

    def why(self, id: EntityId, at: float | None) -> Explanation:
        if id in self._departed:
            trace, left = self._departed[id]
            return trace.at(left if at is None else min(at, left))
        return self.runtime(id).trace.at(self._now.time if at is None else at)

    # Saves and reloads.

    def state(self, runtimes: Iterable[Runtime] | None = None) -> dict[str, Any]:
        """A packed tree. With `runtimes`, it is of those alone, and stays in memory."""
        keep = runtimes is not None
        shared: dict[Record, tuple[int, EntityId]] = {}
        agents = [
            [pack(each.id), pack(Saver(each, shared, keep=keep).state() | {"news": self._due.get(each, [])}, keep=keep)]
            for each in (self.agents.values() if runtimes is None else runtimes)
        ]
        records = [[id, record.state()] for record, (_, id) in shared.items()]
        return {"births": self._births, "time": self._now.time, "shared": pack(records, keep=keep), "agents": agents}

    def restore(self, state: dict[str, Any], minds: Mapping[EntityId, tuple[Mind, Any]], unpack: Unpacker) -> None:
        """Give each saved agent a new runtime, from its mind and its params. If that raises, none has one."""
        self._now.time, kinds = state["time"], self._commons.model.ontology.kinds
        shared = [Record.restore(id, kinds[saved["class"]], saved) for id, saved in unpack(state["shared"])]
        for record in shared:
            record.shared = True
        trees = {unpack(id): tree for id, tree in state["agents"]}
        made = [self._revive(id, *minds[id], tree, shared, unpack) for id, tree in trees.items()]
        self._births = max(self._births, state["births"])
        for runtime, news in made:
            old, self.agents[runtime.id] = self.agents.get(runtime.id), runtime
            if old:
                runtime.trace = old.trace
                self._retire(old)
            self._sending[runtime], self._stated[runtime.id] = None, ATTENTIVE
            if runtime.id in runtime.memory.records or news:  # It must not wake before it has perceived itself.
                self._due[runtime] = news

    def _revive(
        self, id: EntityId, mind: Mind, params: Any, tree: Any, shared: list[Record], unpack: Unpacker
    ) -> tuple[Runtime, list[Delivery]]:
        runtime = Runtime(id, mind, params, 0, self._commons)
        state = unpack(tree, lambda entity: Belief(runtime.memory, entity))
        Restorer(runtime, shared).restore(state)
        return runtime, state["news"]

    def replace(self, successors: Mapping[Mind, Mind]) -> None:
        """The old plans are unwound unheard, so their actions and claims stand for the new ones to find."""
        runtimes = [runtime for runtime in self.agents.values() if runtime.mind in successors]
        minds = {runtime.id: (successors[runtime.mind], runtime.given) for runtime in runtimes}
        self.restore(self.state(runtimes), minds, Unpacker(enums_beside(successors.values()), trusted=True))
        for id in minds:  # The new code may be the mend for whatever failed.
            self.agents[id].intentions.end_rests()
