"""The small interfaces through which the world reaches what lies outside it."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Protocol

from pineal.contract.actions import Action
from pineal.contract.values import EntityId
from pineal.protocol.acl import Message
from pineal.protocol.attention import Attention
from pineal.protocol.deliveries import Batch
from pineal.protocol.faults import Faults
from pineal.protocol.happenings import Happening, Kind, StoryKind
from pineal.protocol.requests import Achieved, Request
from pineal.world.clock import Clock
from pineal.world.tape import Tape

Listener = Callable[[Happening], object]


class Host(Protocol):
    def take(self, only: EntityId | None = None) -> Iterable[Request]:
        """The requests that have arrived, from all agents or from one, in the order made. Never waits."""

    def deliver(self, batch: Batch) -> None: ...

    def attention(self) -> Mapping[EntityId, Attention]:
        """The latest that each mind has stated since the last call. Until its first, a mind is sent everything."""

    def owes(self, id: EntityId) -> bool:
        """Whether, in lock-step, the agent has thinking under way that its turn should wait for."""


class Story(Protocol):
    """A director. `bound` is an action's `me` and arguments, and `agent` whoever asked for it."""

    def prepare(self) -> None:
        """Before any request of a step or a turn."""

    def review(self) -> bool:
        """After the game's objects have been mirrored. True if it has changed any."""

    def vet(self, agent: EntityId, action: Action, bound: Mapping[str, Any], far: Collection[str] | None) -> None:
        """Raises ActionFailed to refuse. With `far`, a walk comes first, so those parameters cannot be judged yet."""

    def begun(self, agent: EntityId, action: Action, bound: Mapping[str, Any]) -> None:
        """Its handler is about to be called, or the body to set off."""

    def succeeded(self, agent: EntityId, action: Action, bound: Mapping[str, Any]) -> None: ...

    def heard(self, listener: EntityId, message: Message) -> None: ...

    def achieved(self, report: Achieved) -> None: ...

    def players(self, party: str) -> Collection[EntityId]:
        """Raises ActionFailed if there is no such role or group."""


class Journal:
    """Tells listeners what happens. It is false while nobody listens or records, so that accounts are skipped."""

    def __init__(self, clock: Clock, faults: Faults) -> None:
        self._clock = clock
        self._faults = faults
        self.listeners: list[Listener] = []
        self.tape: Tape | None = None  # For a recording: each happening's four fields, one after another.
        self._untold: deque[Happening] = deque()
        self._telling = False

    def __bool__(self) -> bool:
        return bool(self.listeners) or self.tape is not None

    def note(self, kind: Kind | StoryKind, who: EntityId, **data: Any) -> None:
        if self.tape is not None:
            self.tape += self._clock.time, kind, who, data
        if self.listeners:
            self.announce(kind, who, **data)

    def announce(self, kind: Kind | StoryKind, who: EntityId, **data: Any) -> None:
        """To listeners alone. What one of them causes is told after its cause, so that all hear the same order."""
        if self.listeners:
            self._untold.append(Happening(self._clock.time, kind, who, data))
            self._catch_up()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Listeners hear of a change in several parts only when it is whole."""
        outer, self._telling = self._telling, True
        try:
            yield
        finally:
            self._telling = outer
            self._catch_up()

    def _catch_up(self) -> None:
        if not self._telling:
            self._telling = True
            try:
                while self._untold:
                    self._tell(self._untold.popleft())
            finally:
                self._telling = False

    def _tell(self, happening: Happening) -> None:
        for listener in list(self.listeners):
            try:
                listener(happening)
            except Exception as error:
                self.listeners = [other for other in self.listeners if other is not listener]
                self._faults.crashed("a listener (now detached)", error)
