"""The protocol's version and limits, and the types that all its frames share."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

VERSION = 1

LEAST_SIZE, MOST_SIZE = 1024, 2**20  # Bytes in one WebSocket message.
MOST_BATCH = {"engine": 32 * 2**20, "minds": 4 * 2**20}  # Bytes in a peer's frame, once its parts are joined.
DEEPEST = 32  # Lists and objects inside each other.

Role = Literal["engine", "minds"]
State = Literal["succeeded", "refused", "failed", "cancelled", "expired"]

# Some engines have one type of number, and write 3 as 3.0.
Whole = Annotated[float, Meta(ge=0, le=2**53, multiple_of=1)]
Id = str | int | Annotated[float, Meta(ge=-(2**53), le=2**53, multiple_of=1)]
Seconds = Annotated[float, Meta(ge=0, le=1e12)]
Values = dict[str, Any]
Arguments = list[Any] | dict[str, Any]  # In order, or by name.


class Inbound(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True, rename={"kind": "class"}):
    """What a peer writes. A field that is not known is a mistake, so that a misspelling is never ignored."""


class Outbound(Struct, kw_only=True, rename={"kind": "class"}):
    """What the server writes. Every field is always there, and a later release may add more."""


class Ended(Outbound):
    """How a request or an order has ended. Each has exactly one."""

    id: Id
    state: State
    code: str = "ok"
    reason: str = ""
    value: Any = None


class Problem(Outbound):
    """A part of a batch that could not be taken. The rest was."""

    reason: str
    about: Id | None = None


class WireError(Exception):
    """A breach of the protocol. It ends the session."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code, self.reason = code, reason


def ident(id: Any) -> Any:
    """3.0 as 3, and anything else as it is."""
    return int(id) if type(id) is float and id.is_integer() else id
