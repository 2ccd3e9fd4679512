"""What every host offers the public World, beyond the port through which the simulation reaches it."""

import heapq
from abc import ABC, abstractmethod
from collections import OrderedDict, deque
from collections.abc import Mapping
from typing import Any, Generic, Protocol, TypeVar

from pineal.contract.errors import ContractError, suggest
from pineal.contract.values import EntityId
from pineal.mind.goals import Goal
from pineal.mind.mind import Mind
from pineal.mind.runtime import Runtime
from pineal.mind.tasks import Now
from pineal.mind.trace import Trace
from pineal.protocol.attention import Attention
from pineal.protocol.codec import Unpacker
from pineal.protocol.deliveries import Batch, Motions, Percept
from pineal.protocol.explanation import Explanation
from pineal.protocol.requests import Request
from pineal.protocol.stats import WINDOW, HostStats, Spread, Worker

_MOST_DEPARTED = 64  # Removed agents that can still be asked why.

Cast = Mapping[EntityId, tuple[Mind, Any]]  # Each agent's mind, and its params as the game gave them.


class Source(Protocol):
    """The world, as a host may call on it out of step."""

    def pull(self, id: EntityId) -> list[Percept]: ...

    def held_motion(self, ids: list[EntityId]) -> dict[EntityId, Motions]: ...

    def recap(self, ids: list[EntityId]) -> list[list[Percept]]: ...


class Resident(Protocol):
    """A host's record of one agent."""

    mind: Mind
    given: Any
    trace: Trace
    spent: float


R = TypeVar("R", bound=Resident)


class MindHost(ABC, Generic[R]):
    def __init__(self) -> None:
        self.agents: dict[EntityId, R] = {}
        self.now = Now()
        self.births = 0
        self._departed: OrderedDict[EntityId, tuple[Trace, float]] = OrderedDict()
        self._reactions: deque[int] = deque(maxlen=WINDOW)
        self._stated: dict[EntityId, Attention] = {}
        self._source: Source | None = None

    def connect(self, source: Source) -> None:
        self._source = source

    def begin(self) -> None:
        """Call once it is the host that the world goes on with, which a loaded one may never be."""
        return

    def prepare(self, mind: Mind) -> None:
        """Raises ContractError, before anything has changed, if the host cannot run this mind."""
        return

    @abstractmethod
    def add(self, id: EntityId, mind: Mind, params: Any) -> None: ...

    @abstractmethod
    def remove(self, id: EntityId) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """Unwind every plan. The agents can still be asked why."""

    @abstractmethod
    def take(self, only: EntityId | None = None) -> list[Request]: ...

    @abstractmethod
    def deliver(self, batch: Batch) -> None: ...

    @abstractmethod
    def owes(self, id: EntityId) -> bool: ...

    def attention(self) -> dict[EntityId, Attention]:
        stated, self._stated = self._stated, {}
        return stated

    @abstractmethod
    def audit(self, on: bool) -> None:
        """Have the agents give `accounts`, or stop."""

    @abstractmethod
    def accounts(self) -> list[bytes]:
        """Those since the last call, as bundles of lists of Account."""

    @abstractmethod
    def runtime(self, id: EntityId) -> Runtime:
        """One in this process that has the agent's beliefs."""

    @abstractmethod
    def why_not(self, id: EntityId, goal: Goal | str) -> Explanation: ...

    @abstractmethod
    def state(self) -> dict[str, Any]:
        """Its part of a save, as a packed tree. It is the same on every host."""

    @abstractmethod
    def restore(self, state: dict[str, Any], minds: Cast, unpack: Unpacker) -> None:
        """Give each saved agent its state. If that raises, none has it."""

    @abstractmethod
    def replace(self, successors: Mapping[Mind, Mind]) -> None:
        """Move agents to new minds, as through a save."""

    @abstractmethod
    def stats(self) -> HostStats: ...

    def resident(self, id: EntityId) -> R:
        if id in self.agents:
            return self.agents[id]
        if id in self._departed:
            raise ContractError(f"{id!r} has left the world")
        raise ContractError(f"{id!r} is not an entity with a mind; {suggest(id, self.agents)}")

    def _admit(self, id: EntityId, resident: R) -> None:
        self._departed.pop(id, None)
        self.agents[id] = resident

    def _dismiss(self, id: EntityId) -> R | None:
        self._stated.pop(id, None)
        if resident := self.agents.pop(id, None):
            self._departed[id] = resident.trace, self.now.time
            if len(self._departed) > _MOST_DEPARTED:
                self._departed.popitem(last=False)
        return resident

    def why(self, id: EntityId, at: float | None) -> Explanation:
        if id in self._departed:
            trace, left = self._departed[id]
            return trace.at(left if at is None else min(at, left))
        return self.resident(id).trace.at(self.now.time if at is None else at)

    def _stats(self, queued: int, workers: tuple[Worker, ...] = ()) -> HostStats:
        costs = ((id, resident.spent) for id, resident in self.agents.items() if resident.spent)
        costliest = tuple(heapq.nlargest(10, costs, key=lambda cost: cost[1]))
        return HostStats(Spread.of(self._reactions), costliest, queued, workers)
