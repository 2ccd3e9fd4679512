"""What the game's process and its gateway say to each other. Sessions are numbered from 1."""

from msgspec import Struct

from pineal.protocol.wire.link import Outline
from pineal.protocol.wire.terms import Role


class House(Struct, frozen=True):
    """Who may come in, and on what terms."""

    engine: str | None  # The engine's token, if the server takes one.
    minds: dict[str, str]  # The token of each outside mind.
    outlines: dict[Role, Outline]
    lockstep: bool
    patience: float

    @property
    def heartbeat(self) -> float:
        return self.patience / 6


# To the gateway.


class Listen(Struct, tag=True):
    house: House
    address: str
    port: int
    origins: list[str]
    certificate: str | None
    key: str | None


class End(Struct, tag=True):
    """With no code, nothing went wrong."""

    session: int
    code: str | None = None
    reason: str = ""


class Stop(Struct, tag=True):
    pass


# Both ways.


class Batch(Struct, tag=True):
    session: int
    data: bytes  # The frame. One from a peer has been checked, and is in MessagePack; one to a peer is in either.


# To the game.


class Listening(Struct, tag=True):
    url: str = ""
    failure: str | None = None


class Opened(Struct, tag=True):
    session: int
    role: Role
    name: str
    minds: list[str]
    actions: list[str]
    speech: bool
    in_json: bool = False  # Batches that are written so need not be read by the gateway.


class Closed(Struct, tag=True):
    """It is not sent for a session that the game has ended."""

    session: int
    fault: str | None


ToGateway = Listen | End | Stop | Batch
ToGame = Listening | Opened | Closed | Batch
