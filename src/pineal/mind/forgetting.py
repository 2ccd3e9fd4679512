"""Lets events fade, and old beliefs too if the mind asks for that."""

from typing import TYPE_CHECKING

from pineal.contract.values import EPSILON, EntityId
from pineal.protocol.requests import Forget

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_GRACE = 1.0  # Seconds between looks at a belief that is overdue, but that a goal still needs.


class Forgetting:
    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime
        self._timed: set[EntityId] = set()

    def consider(self, id: EntityId) -> None:
        """Call after any news of an entity."""
        if id not in self._timed and (time := self._due(id)) is not None:
            self._timed.add(id)
            self._runtime.scheduler.at(time, lambda: self._expire(id))

    def forget(self, id: EntityId) -> None:
        self._runtime.memory.forget(id)
        self._runtime.intentions.forget(id)
        self._runtime.link.post(Forget, id)

    def _due(self, id: EntityId) -> float | None:
        record = self._runtime.memory.records.get(id)
        if record is None or record.live:
            return None
        span = record.kind.lasts if record.kind.is_event else self._runtime.mind._forget_after
        return None if span is None else record.time + span

    def _expire(self, id: EntityId) -> None:
        runtime, due = self._runtime, self._due(id)
        self._timed.discard(id)
        if due is None or due > runtime.memory.now + EPSILON:
            self.consider(id)
        elif runtime.intentions.concern(id):
            self._timed.add(id)
            runtime.scheduler.after(_GRACE, lambda: self._expire(id))
        else:
            self.forget(id)
