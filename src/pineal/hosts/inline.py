"""Runs minds inside the game's own step."""

import itertools
import time
from collections import OrderedDict
from typing import Any

from pineal.contract.errors import ContractError, suggest
from pineal.contract.model import Model
from pineal.contract.values import EntityId, is_number
from pineal.mind.foreign import loop_hidden
from pineal.mind.goals import Goal
from pineal.mind.mind import Mind
from pineal.mind.runtime import Runtime
from pineal.mind.tasks import Now, Scheduler, Timer
from pineal.mind.trace import Trace
from pineal.mind.why_not import why_not
from pineal.protocol.deliveries import Batch, Delivery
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
    def __init__(self, model: Model, seed: int, faults: Faults, budget: float | None) -> None:
        self._model, self._seed, self._faults, self._budget = model, seed, faults, budget
        self._now = Now()
        self._agents: dict[EntityId, Runtime] = {}
        self._departed: OrderedDict[EntityId, tuple[Trace, float]] = OrderedDict()
        self._births = itertools.count(1)
        self._outbox: list[tuple[Runtime, Request]] = []
        self._due: OrderedDict[Runtime, list[Delivery]] = OrderedDict()
        self._alarms = Scheduler(self._now)  # Holds each sleeping agent's earliest timer.
        self._alarm_of: dict[Runtime, tuple[float, Timer]] = {}
        self._thinking: Runtime | None = None

    def add(self, id: EntityId, mind: Mind, params: Any) -> None:
        self._departed.pop(id, None)
        runtime: Runtime = Runtime(
            id,
            mind,
            params,
            model=self._model,
            seed=self._seed,
            birth=next(self._births),
            now=self._now,
            faults=self._faults,
            send=lambda request: self._outbox.append((runtime, request)),
        )
        self._agents[id] = runtime

    def remove(self, id: EntityId) -> None:
        runtime = self._agents.pop(id, None)
        if runtime:
            self._departed[id] = runtime.trace, self._now.time
            if len(self._departed) > _MOST_DEPARTED:
                self._departed.popitem(last=False)
            self._due.pop(runtime, None)
            self._cancel_alarm(runtime)
            if runtime is not self._thinking:
                runtime.close()

    def close(self) -> None:
        """Unwind every plan. The agents can still be asked why."""
        for runtime in list(self._agents.values()):
            runtime.close()

    def take(self) -> list[Request]:
        outbox, self._outbox = self._outbox, []
        return [request for runtime, request in outbox if self._agents.get(runtime.id) is runtime]

    def deliver(self, batch: Batch) -> None:
        self._now.time = batch.time
        for id, delivery in batch.deliveries.items():
            self._due.setdefault(self._agents[id], []).append(delivery)
        for timer in self._alarms.begin_step():
            if timer.callback:
                timer.callback()
        if self._due:
            with loop_hidden():
                self._think()

    def _think(self) -> None:
        began = time.perf_counter()
        while self._due:
            self._wake(*self._due.popitem(last=False))
            if self._budget is not None and time.perf_counter() - began >= self._budget:
                break

    def _wake(self, runtime: Runtime, deliveries: list[Delivery]) -> None:
        self._thinking = runtime
        try:
            runtime.wake(deliveries)
        finally:
            self._thinking = None
        if self._agents.get(runtime.id) is not runtime:  # One of its own plans removed it.
            runtime.close()
            return
        moment = runtime.scheduler.next_time()
        if moment is not None and (runtime not in self._alarm_of or moment < self._alarm_of[runtime][0]):
            self._cancel_alarm(runtime)
            self._alarm_of[runtime] = moment, self._alarms.at(moment, lambda: self._ring(runtime))

    def _ring(self, runtime: Runtime) -> None:
        del self._alarm_of[runtime]
        self._due.setdefault(runtime, [])

    def _cancel_alarm(self, runtime: Runtime) -> None:
        if alarm := self._alarm_of.pop(runtime, None):
            alarm[1].cancel()

    def _runtime(self, id: EntityId) -> Runtime:
        if id in self._departed:
            raise ContractError(f"{id!r} has left the world")
        if id not in self._agents:
            raise ContractError(f"{id!r} is not an entity with a mind; {suggest(id, self._agents)}")
        return self._agents[id]

    def why(self, id: EntityId, at: float | None) -> Explanation:
        if id in self._departed:
            trace, left = self._departed[id]
            return trace.at(left if at is None else min(at, left))
        return self._runtime(id).trace.at(self._now.time if at is None else at)

    def why_not(self, id: EntityId, goal: Goal | str) -> Explanation:
        return why_not(self._runtime(id), goal)
