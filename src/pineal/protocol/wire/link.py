"""The frames that open, keep and end a session, in either role."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from pineal.protocol.wire.terms import LEAST_SIZE, MOST_SIZE, Inbound, Outbound, Role


class Hello(Inbound, tag="hello", kw_only=True):
    """The first frame of each connection."""

    version: float
    role: Role
    token: str
    session: Annotated[str, Meta(min_length=16, max_length=128)]
    resume: bool = False
    name: Annotated[str, Meta(max_length=80)] = ""
    max_size: Annotated[float, Meta(ge=LEAST_SIZE, multiple_of=1)] = MOST_SIZE
    minds: list[str] = []
    actions: list[str] = []
    speech: bool = False


class Field(Outbound):
    """A property of a class, or a parameter of an action."""

    name: str
    type: str
    choices: list[Any] = []


class Property(Field):
    """`stored` is false for one that the world works out, and the engine does not send."""

    stored: bool = True
    static: bool = False


class Class(Outbound):
    """`sight` is the longest range of a sense that walls stop: 0 with none, and null if it is a formula."""

    name: str
    bases: list[str]
    event: bool
    sight: float | None
    properties: list[Property]


class Action(Outbound):
    name: str
    by: list[str]
    parameters: list[Field]
    needs: str | None
    gives: str | None
    joint: bool


class Outline(Outbound):
    """As much of the contract as a peer needs."""

    classes: list[Class]
    actions: list[Action]
    channels: list[str]


class Welcome(Outbound, tag="welcome"):
    version: int
    max_size: int
    heartbeat: float
    patience: float
    lockstep: bool
    contract: Outline


class Part(Struct, tag="part", forbid_unknown_fields=True):
    """A slice of a frame that is too large for one message."""

    data: bytes
    last: bool


class Ping(Outbound, tag="ping"):
    pass


class Pong(Inbound, tag="pong"):
    pass


class Bye(Struct, tag="bye", forbid_unknown_fields=True):
    """The session is over, and nothing went wrong."""


class Error(Outbound, tag="error"):
    """The session is over, or never began."""

    code: str
    reason: str
