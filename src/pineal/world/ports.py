"""The small interfaces through which the world reaches what lies outside it."""

from collections.abc import Callable, Iterable
from typing import Any, Protocol

from pineal.contract.values import EntityId
from pineal.protocol.deliveries import Batch
from pineal.protocol.faults import Faults
from pineal.protocol.happenings import Happening, Kind
from pineal.protocol.requests import Request
from pineal.world.clock import Clock

Listener = Callable[[Happening], object]


class Host(Protocol):
    def take(self) -> Iterable[Request]:
        """The requests that have arrived, each agent's in the order made. Never waits."""

    def deliver(self, batch: Batch) -> None: ...


class Journal:
    """Tells listeners what happens. It is false while nobody listens, so that costly accounts can be skipped."""

    def __init__(self, clock: Clock, faults: Faults) -> None:
        self._clock = clock
        self._faults = faults
        self._listeners: list[Listener] = []

    def __bool__(self) -> bool:
        return bool(self._listeners)

    def attach(self, listener: Listener) -> None:
        self._listeners.append(listener)

    def note(self, kind: Kind, who: EntityId, **data: Any) -> None:
        for listener in list(self._listeners):
            try:
                listener(Happening(self._clock.time, kind, who, data))
            except Exception as error:
                self._listeners = [other for other in self._listeners if other is not listener]
                self._faults.crashed("a listener (now detached)", error)
