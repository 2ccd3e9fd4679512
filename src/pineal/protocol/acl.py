"""FIPA ACL messages, and the legal moves of each kind of conversation."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from pineal.contract.values import EntityId


class Report(Struct, frozen=True):
    """What a speaker believes of one entity. It stands in a message wherever the entity was named."""

    id: EntityId
    kind: str
    values: Mapping[str, Any]
    times: Mapping[str, float]  # When each value was last known to be true.

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return str(self.id)


class Message(Struct, frozen=True):
    """Something said. `sender` is an id, and `content` is plain data, with beliefs where entities were named."""

    performative: str
    sender: EntityId
    receivers: tuple[EntityId, ...] | None  # None is everyone in earshot.
    content: Any
    channel: str
    protocol: str
    conversation: str
    reply_by: float | None = None  # On an opening move that wants an answer: when the sender gives up.
    repeat: bool = False
    overheard: bool = False


OPENERS = {"tell": "inform", "ask": "query-ref", "request": "request", "propose": "propose"}
OPEN, AGREED, CANCELLING, CLOSED = "open", "agreed", "cancelling", "closed"

_ANSWERS = {
    "tell": {OPEN: {"confirm": CLOSED}},
    "ask": {OPEN: {"inform": CLOSED, "refuse": CLOSED, "not-understood": CLOSED}},
    "request": {
        # The `agree` may be lost, so a result can come first.
        OPEN: {"agree": AGREED, "refuse": CLOSED, "not-understood": CLOSED, "inform": CLOSED, "failure": CLOSED},
        AGREED: {"inform": CLOSED, "failure": CLOSED},
        CANCELLING: {"refuse": CLOSED, "not-understood": CLOSED, "inform": CLOSED, "failure": CLOSED},
    },
    "propose": {
        OPEN: {"accept-proposal": CLOSED, "reject-proposal": CLOSED, "not-understood": CLOSED, "failure": CLOSED},
        CANCELLING: {"reject-proposal": CLOSED, "not-understood": CLOSED, "failure": CLOSED},
    },
}


def advance(protocol: str, state: str, performative: str) -> str | None:
    """The opener's state after hearing an answer. None if it is no legal move, as with a late repeat."""
    return _ANSWERS[protocol].get(state, {}).get(performative)


def can_cancel(protocol: str) -> bool:
    return CANCELLING in _ANSWERS[protocol]


def opens(message: Message) -> bool:
    return OPENERS[message.protocol] == message.performative
