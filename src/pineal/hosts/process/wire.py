"""What the game's process and its own worker say to each other, and how it is framed. Both run the same Pineal."""

import struct
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from pineal.contract.values import EntityId
from pineal.protocol.attention import Attention
from pineal.protocol.deliveries import Batch, Percept
from pineal.protocol.requests import Request

HEADER = struct.Struct("<Q")  # A frame's length.


def fold(percepts: list[Percept]) -> list[Any]:
    """A tuple is pickled several times faster, and that is the game's time. What is shared must stay one object."""
    return [percept if percept.shared else astuple(percept) for percept in percepts]


def unfold(percepts: list[Any]) -> list[Percept]:
    return [Percept(*percept) if type(percept) is tuple else percept for percept in percepts]


# To the worker.


class Hello(Struct):
    lockstep: bool
    strict: bool
    patience: float | None
    own: bool  # It serves one mind, which has asked for that.
    wary: bool  # An earlier worker died, so this one says whom it is about to wake.
    argv: list[str]
    log_levels: dict[str, int]


class Define(Struct):
    """Classes, or the contract, to be known by number from now on."""

    parcel: bytes


class Load(Struct):
    key: int
    parcel: bytes  # A mind.
    path: list[str]
    unload: int | None


class Begin(Struct):
    """A new world, or a loaded one."""

    seed: int


class Arrival(Struct):
    """With a checkpoint and a recap, the agent goes on from those."""

    id: EntityId
    ticket: int  # Tells it from an earlier agent with the same id.
    mind: int
    params: Any
    birth: int
    goals: bytes | None
    beliefs: bytes | None
    recap: list[Percept] | None


class Changes(Struct):
    departures: list[EntityId]
    arrivals: list[Arrival]
    time: float


class Step(Struct):
    batch: Batch  # Its percepts are folded.
    oldest: int  # The first of the steps that it covers.
    audit: bool = False


class Replace(Struct):
    minds: dict[EntityId, int]


class Ask(Struct):
    number: int
    question: str  # "state", "why_not", "checkpoint" or "close".
    args: tuple[Any, ...] = ()


# From the worker.


class Entry(Struct):
    """What one agent has done. Its requests never come without the checkpoint of its goals that covers them."""

    id: EntityId
    ticket: int
    requests: list[Request] = []
    goals: bytes | None = None
    beliefs: bytes | None = None
    decision: tuple[float, bytes] | None = None
    attention: Attention | None = None
    spent: float = 0.0
    thinking: bool = False


class Report(Struct):
    entries: list[Entry]
    answers: tuple[int, int] | None = None  # The oldest and the latest step of the batch, if it is for one.
    accounts: list[bytes] = []


class Answer(Struct):
    number: int  # Of an Ask; or below 0, the key of a Load, negated.
    value: Any = None
    error: Exception | None = None


class Ready(Struct):
    """It has the contract."""


class Alive(Struct):
    """It is getting on with a long batch, or waiting for `me.think`."""


class Unfit(Struct):
    """An agent that it has been sent cannot be started."""

    id: EntityId
    ticket: int
    cause: str


class Waking(Struct):
    id: EntityId


class Blame(Struct):
    """This agent has held the worker up for too long, or ended it."""

    id: EntityId


class Crash(Struct):
    where: str
    who: Any
    error: bytes | None
    summary: str
    traceback: str
    lines: Any


class Warned(Struct):
    key: Any
    text: str


class Printed(Struct):
    stream: str
    text: str


class Logged(Struct):
    fields: dict[str, Any]  # Of a LogRecord.
