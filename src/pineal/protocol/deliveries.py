"""What the world sends to a mind."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct, field

from pineal.contract.values import EntityId
from pineal.protocol.acl import Message, Report
from pineal.protocol.limits import STALE
from pineal.protocol.parts import Part
from pineal.space.terrain import Point

State = Literal["succeeded", "refused", "failed", "cancelled", "expired"]
Source = Literal["self", "perceived", "briefed", "told"]
Motions = dict[EntityId, dict[str, Any]]  # Each entity's `pos` and `facing`, as far as an agent is told of them.


# Plain data is in no cycle. Were it tracked, what waits for a while would bring on the game's full collections.
class Percept(Struct, frozen=True, gc=False):
    """The statuses "elsewhere" and "here" say on which level it is.

    "faded" has the mind forget one that left the world long ago, as the world's copy already has.
    """

    id: EntityId
    kind: str
    status: Literal["in view", "left", "missing", "once", "elsewhere", "here", "faded"]
    values: Mapping[str, Any] = {}
    source: Source = "perceived"
    via: EntityId | None = None  # The sense.
    live: frozenset[str] = frozenset()  # While in view: the properties whose changes will be sent.
    time: float = 0.0  # When it was last true.
    shared: bool = False  # This very object goes to many agents, who can then share what they make of it.
    since: float | None = None  # When it came into view, if that was before `time` and is only now told.


class Ending(Struct, frozen=True, gc=False):
    number: int
    state: State
    code: str = "ok"
    reason: str = ""
    value: Any = None
    about: EntityId | None = None

    @property
    def called_off(self) -> bool:
        """A plan may ask just before it learns that it is suspended, or be heard too late. Neither is its failure."""
        return self.state == "cancelled" or (self.state, self.code) in (("refused", "suspended"), ("expired", STALE))


class Heard(Struct, frozen=True):
    message: Message
    sender: Report


class Route(Struct, frozen=True):
    """A way as the agent believes it. `blockers` are the ids that stand in it; with none, it is open."""

    points: tuple[Point | EntityId, ...]  # Among rooms, their ids.
    length: float
    blockers: tuple[EntityId, ...] = ()

    def __bool__(self) -> bool:
        return not self.blockers


class Adopt(Struct, frozen=True):
    """The game gives the agent a goal."""

    number: int
    goal: str
    args: tuple[Any, ...]
    priority: float | None


class Withdraw(Struct, frozen=True):
    number: int  # Of an Adopt.


class Interrupt(Struct, frozen=True):
    """The plan that has the body is to start again."""


class Suspend(Struct, frozen=True):
    on: bool


Command = Adopt | Withdraw | Interrupt | Suspend | Part
INTERRUPTED = "interrupted"  # The code of an action that the game has cut short.


class Delivery(Struct):
    """One agent's news from one step, to be taken in this order."""

    percepts: list[Percept] = field(default_factory=list)
    endings: list[Ending] = field(default_factory=list)
    commands: list[Command] = field(default_factory=list)
    heard: list[Heard] = field(default_factory=list)
    recap: bool = False  # The percepts are all that the agent should believe, in place of some that were lost.
    period: float = 0.0  # While it is far from the player: the least time between its polls.

    @property
    def size(self) -> int:
        return len(self.percepts) + len(self.endings) + len(self.commands) + len(self.heard)

    def __bool__(self) -> bool:
        return bool(self.percepts or self.endings or self.commands or self.heard or self.recap)


class Batch(Struct, frozen=True):
    """One step's news for one host. Agents with no news are left out."""

    step: int
    time: float
    deliveries: Mapping[EntityId, Delivery]
    # In a turn, only the agents named are woken. "again" is more news within one turn, so no timer is due.
    turn: Literal["begins", "again"] | None = None
    waiting: frozenset[EntityId] = frozenset()  # In a step, those that wait for their turns, and are not woken.
