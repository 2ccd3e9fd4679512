"""What a mind sends to the world.

Each agent numbers its requests upward from 1. The world ignores a number that it has already passed, so a
request runs at most once however often it is repeated. What the game asks in an agent's name is numbered
downward from -1.
"""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from pineal.contract.values import EntityId
from pineal.protocol.acl import Message
from pineal.protocol.deliveries import Ending


class Stamped(Struct, frozen=True, kw_only=True):
    # The step, and its time, on whose news the mind decided. A host that cannot fall behind leaves it out.
    answers: tuple[int, float] | None = None


class Request(Stamped, frozen=True):
    agent: EntityId
    number: int


class Joint(Struct, frozen=True):
    """Marks an action as one half of what two agents have agreed."""

    lead: EntityId  # The handler's `me`.
    until: float  # How long this half waits for the other.


class After(Struct, frozen=True):
    """Another agent's action: the one that a conversation asked for, or else the next of this name to end."""

    agent: EntityId
    action: str
    conversation: str | None = None
    patient: bool = False  # If that is merely called off, it will be asked for again: go on waiting.


class Act(Request, frozen=True):
    action: str
    args: tuple[Any, ...]  # Entities appear as ids.
    priority: float = 0.0
    earliest: float | None = None
    deadline: float | None = None
    after: After | None = None
    conversation: str | None = None
    joint: Joint | None = None
    body: EntityId | None = None  # One that the agent commands, in place of its own.

    @property
    def own_args(self) -> tuple[Any, ...]:
        """The arguments as this agent would name them: in a joint action, the first is always the other agent."""
        return (self.joint.lead, *self.args[1:]) if self.joint and self.joint.lead != self.agent else self.args


class Cancel(Request, frozen=True):
    target: int


class Say(Request, frozen=True):
    message: Message


class Subscribe(Request, frozen=True):
    """Turns percepts on or off for a class, an entity, or a channel."""

    on: bool
    kind: str | None = None
    entity: EntityId | None = None
    channel: str | None = None
    props: tuple[str, ...] = ()
    threshold: float = 0.0


class Look(Request, frozen=True):
    """Asks once. The ending's value lists the ids that were perceived."""

    kind: str | None
    entity: EntityId | None
    props: tuple[str, ...]


class FindRoute(Request, frozen=True):
    """The ending's value is a Route, or None."""

    target: Any
    reach: float
    avoid: tuple[Any, ...]


class Claim(Request, frozen=True):
    """It is held until a Release names this request."""

    entity: EntityId


class Release(Request, frozen=True):
    target: int


class Conclude(Request, frozen=True):
    """Reports how a goal that the game gave has ended. The ending's number is the Adopt's."""

    ending: Ending


class Achieved(Request, frozen=True):
    """Reports an objective that the director watches, with the entities for which it was achieved."""

    objective: str
    entities: tuple[EntityId, ...]


class Who(Request, frozen=True):
    """The ending's value lists the other agents of a class, or the other players of a role."""

    role: str | None
    kind: str | None


class Believe(Request, frozen=True):
    """Tells the world what the agent has accepted from others, so that its body walks by the same beliefs."""

    entity: EntityId
    kind: str
    values: Mapping[str, Any]
    teller: EntityId | None = None
    time: float = 0.0  # When the newest of the values was true.


class Forget(Request, frozen=True):
    entity: EntityId
