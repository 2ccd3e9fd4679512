"""A recording's format. The names of its tables, columns and fields are fixed, and a new field needs a default.

Values are kept as the trees of `protocol.codec`, and are unpacked only when somebody asks for them.
"""

from collections.abc import Mapping
from typing import Any, get_args

import msgspec
import zstandard
from msgspec import Raw, Struct

from pineal.contract.values import EntityId
from pineal.protocol.codec import pack
from pineal.protocol.happenings import StoryKind

FORMAT = 1  # SQLite's user_version.
APPLICATION = 0x50494E4C  # SQLite's application_id: "PINL".
MARKS = tuple(kind for kind in get_args(StoryKind) if kind != "cast")  # The story's kinds among `lines`.
MOTION_WIDTH = 6  # A place and a facing, three numbers each.
_LARGEST = 2**30  # Bytes, of one blob once it is expanded.

_encode = msgspec.msgpack.Encoder().encode
_NIL = Raw(b"\xc0")

SCHEMA = (
    "CREATE TABLE about (name TEXT PRIMARY KEY, data BLOB NOT NULL)",
    # What is large and seldom changes, by its hash: levels, plots, and the goals of minds.
    "CREATE TABLE parts (hash TEXT PRIMARY KEY, data BLOB NOT NULL)",
    # An era runs from the start, or a load, to the next load. Within one, time never goes back.
    "CREATE TABLE chunks (first INTEGER PRIMARY KEY, last INTEGER, era INTEGER, began REAL, ended REAL, data BLOB)",
    "CREATE INDEX chunks_by_time ON chunks (era, began)",
    "CREATE TABLE keyframes (frame INTEGER PRIMARY KEY, data BLOB NOT NULL)",
    "CREATE TABLE agents (id NOT NULL, born INTEGER, gone INTEGER, minded INTEGER)",
    "CREATE INDEX agents_by_id ON agents (id, born)",
    # Speech and the story again, in words, so that they can be found without reading the frames.
    "CREATE TABLE lines (frame INTEGER, time REAL, kind TEXT, who, other, text TEXT, channel TEXT, "
    "conversation TEXT, performative TEXT, repeat INTEGER)",
    "CREATE INDEX lines_by_kind ON lines (kind, frame)",
    "CREATE INDEX lines_by_who ON lines (who, frame)",
    "CREATE INDEX lines_by_other ON lines (other, frame)",
)

Key = str | int | bytes  # An id. One that MessagePack or SQLite cannot hold is spelt out in bytes.
Tree = Any


class Section(Struct, omit_defaults=True):
    """One agent's part of a frame.

    `news` is in order. Each item is the index of one of the frame's shared percepts, or a list that begins with
    "percept", "told", "forgot", "wants" or "released". The next three are what it has seen and not yet been told.
    """

    news: list[Any] = []
    left: list[Any] = []
    missed: list[Any] = []
    entered: list[Any] = []
    decision: Tree = None
    standing: Tree = None
    goals: str | None = None  # A part's hash.


class Frame(Struct, omit_defaults=True):
    """What has changed in one step or turn, with whatever the game did before it."""

    number: int
    step: int
    time: float
    stepped: bool = True
    cast: list[tuple[Any, str, dict[str, Tree]]] | None = None  # It opens an era, with these entities.
    happenings: list[tuple[float, str, Any, dict[str, Tree]]] = []  # All but those of motion alone.
    moved: list[Any] = []
    motion: bytes = b""  # For those: MOTION_WIDTH columns of little-endian 32-bit floats.
    check: int = 0  # The CRC-32 of the same at full precision.
    stowed: dict[Any, dict[str, Tree]] = {}  # The motion of those that are inside something, or nowhere.
    routes: dict[Any, list[float]] = {}  # x, y, x, y...
    born: dict[Any, bool] = {}  # Who has begun to perceive, and whether it has a mind.
    aims: dict[Any, Tree] = {}  # The new top goal of each that has one, or None.
    shared: list[Any] = []
    agents: dict[Any, Raw] = {}  # Each a Section.
    notes: dict[str, Tree] = {}  # Each replaces the last of its name: level, plot, story, measures, costliest.
    laps: list[float] = []  # Seconds on the wall clock, for each part of the step.
    feed: Raw = _NIL  # What the host gave the world, as a tree.


class Keyframe(Struct):
    """All that the frames up to one have added up to."""

    world: dict[str, Any]
    shared: list[Raw]  # The beliefs that several agents hold.
    agents: dict[Any, Raw]


read_section = msgspec.msgpack.Decoder(Section).decode


def key_of(id: EntityId) -> Key:
    if isinstance(id, int):
        return id if -(2**63) <= id < 2**63 else b"#" + hex(id).encode()
    if isinstance(id, str) and not (id.isascii() or id.isprintable()):
        return b"'" + id.encode("utf-8", "surrogatepass")
    return id


def id_of(key: Key) -> EntityId:
    if not isinstance(key, bytes):
        return key
    return int(key[1:], 16) if key[:1] == b"#" else key[1:].decode("utf-8", "surrogatepass")


def fields(values: Mapping[str, Any]) -> dict[str, Tree]:
    """Packed one by one, so that each can be replaced without unpacking the rest."""
    return {name: pack(value) for name, value in values.items()}


def raw(value: Any) -> Raw:
    return Raw(_encode(value))


def squeeze(value: Any) -> bytes:
    return zstandard.ZstdCompressor(3, write_checksum=True).compress(msgspec.msgpack.encode(value))


def expand(blob: bytes, shape: Any = Any) -> Any:
    if not 0 <= zstandard.frame_content_size(blob) <= _LARGEST:
        raise ValueError("a part of it claims an impossible size")
    return msgspec.msgpack.decode(zstandard.ZstdDecompressor().decompress(blob), type=shape)
