"""Lets events fade, and old beliefs too if the mind asks for that."""

from typing import TYPE_CHECKING

from pineal.contract.values import EPSILON, EntityId
from pineal.protocol.requests import Forget

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_GRACE = 1.0  # Seconds between looks at a belief that is overdue, but that a goal still needs.


class Forgetting:
    __slots__ = ("_runtime", "_timed")

    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime
        self._timed: dict[EntityId, None] = {}

    def consider(self, id: EntityId) -> None:
        """Call after any news of an entity."""
        if id not in self._timed and (time := self._due(id)) is not None:
            self._timed[id] = None
            self._runtime.scheduler.at(time, lambda: self._expire(id))

    def catch_up(self, id: EntityId) -> None:
        """The same for a percept, which may have been kept back for so long that it has already faded."""
        if (time := self._due(id)) is None:
            return
        overdue = time < self._runtime.memory.now - EPSILON and not self._runtime.memory.records[id].kind.is_event
        if overdue and not self._runtime.intentions.concern(id):
            self.forget(id)
        else:
            self.consider(id)

    def fade(self, id: EntityId) -> None:
        """Forget it without telling the world."""
        if id in self._runtime.memory.records:
            self._runtime.memory.forget(id)
            self._runtime.intentions.forget(id)

    def forget(self, id: EntityId) -> None:
        self.fade(id)
        self._runtime.link.post(Forget, id)

    def _due(self, id: EntityId) -> float | None:
        record = self._runtime.memory.records.get(id)
        if record is None or record.live:
            return None
        span = record.kind.lasts if record.kind.is_event else self._runtime.mind._forget_after
        return None if span is None else record.time + span

    def _expire(self, id: EntityId) -> None:
        runtime, due = self._runtime, self._due(id)
        self._timed.pop(id, None)
        if due is None or due > runtime.memory.now + EPSILON:
            self.consider(id)
        elif runtime.intentions.concern(id):
            self._timed[id] = None
            runtime.scheduler.after(_GRACE, lambda: self._expire(id))
        else:
            self.forget(id)
