"""Frames as bytes: the two encodings, the checks on what a peer sends, and the cutting and joining of large frames."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import msgspec

from pineal.contract.errors import near_miss
from pineal.protocol.wire.engine import Step
from pineal.protocol.wire.link import Bye, Hello, Part, Pong
from pineal.protocol.wire.minds import Reply
from pineal.protocol.wire.terms import DEEPEST, WireError

FROM_PEERS: dict[str, type] = {"hello": Hello, "part": Part, "pong": Pong, "bye": Bye, "step": Step, "reply": Reply}

_PART_OVERHEAD = 64  # Bytes.
_MOST_PARTS = 2**16
_LONGEST_REASON = 300  # A reason may quote the peer, and must fit in the smallest message.


@dataclass(frozen=True)
class Encoding:
    name: str
    encode: Callable[[Any], bytes]
    decode: Callable[[bytes], Any]

    def cut(self, frame: Any, size: int) -> list[bytes]:
        """The messages that carry a frame, which may be given as bytes in either encoding."""
        if type(frame) is not bytes:
            data = self.encode(frame)
        else:
            data = frame if (given := encoding_of(frame)) is self else self.encode(given.decode(frame))
        if len(data) <= size:
            return [data]
        room = (size - _PART_OVERHEAD) * 3 // 4
        return [self.encode(Part(data[at : at + room], at + room >= len(data))) for at in range(0, len(data), room)]

    def tree(self, data: bytes) -> dict[str, Any]:
        try:
            tree = self.decode(data)
        except (msgspec.DecodeError, ValueError, TypeError, OverflowError, RecursionError) as error:
            raise malformed(f"this is not {self.name}: {error}") from None
        if type(tree) is not dict or type(tree.get("type")) is not str:
            raise malformed('a frame is an object with a "type"')
        return tree


JSON = Encoding("JSON", msgspec.json.encode, msgspec.json.decode)
MESSAGEPACK = Encoding("MessagePack", msgspec.msgpack.encode, msgspec.msgpack.decode)


def encoding_of(data: bytes) -> Encoding:
    """MessagePack's maps begin with bytes that no text in UTF-8 begins with, or hardly any."""
    return MESSAGEPACK if data[:1] and (0x80 <= data[0] <= 0x8F or data[0] in (0xDE, 0xDF)) else JSON


def malformed(reason: str) -> WireError:
    return WireError("malformed", reason if len(reason) <= _LONGEST_REASON else reason[:_LONGEST_REASON] + "...")


def frame_of(tree: dict[str, Any]) -> Any:
    """One of FROM_PEERS, or WireError."""
    if (cls := FROM_PEERS.get(name := tree["type"])) is None:
        hint = near_miss(name[:40], FROM_PEERS) or f"a peer sends {', '.join(FROM_PEERS)}"
        raise malformed(f"there is no frame {name[:40]!r}; {hint}")
    if cls is not Part:
        _check_plain(tree)
    try:
        return msgspec.convert(tree, cls)
    except msgspec.ValidationError as error:
        raise malformed(f"in this {name}: {error}") from None


def _check_plain(tree: dict[str, Any]) -> None:
    """Whatever passes can be written in both encodings, and copied without running out of stack."""
    level: list[Any] = [tree]
    for _ in range(DEEPEST + 1):
        below: list[Any] = []
        for item in level:
            cls = type(item)
            if cls is float:
                if not math.isfinite(item):
                    raise malformed(f"a number must be finite, and this frame holds {item}")
            elif cls is dict:
                below += item.values()
                for key in item:
                    if type(key) is not str:
                        raise malformed(f"the keys of an object are text, and this frame has the key {key!r}")
            elif cls is list:
                below += item
            elif cls is int:
                if not -(2**63) <= item < 2**63:
                    raise malformed("a whole number must fit in 64 bits")
            elif not (cls is str or cls is bool or item is None):
                raise malformed(f"this frame holds a value of the type {cls.__name__}, which JSON could not")
        if not (level := below):
            return
    raise malformed(f"this frame is nested over {DEEPEST} deep")


class Joiner:
    """Joins one connection's parts."""

    def __init__(self, most: int) -> None:
        self._most, self._data, self._parts = most, bytearray(), 0

    @property
    def is_midway(self) -> bool:
        return self._parts > 0

    def add(self, part: Part) -> bytes | None:
        """The whole frame, if this was its last part."""
        self._data += part.data
        self._parts += 1
        if len(self._data) > self._most or self._parts > _MOST_PARTS:
            raise WireError("too_large", f"a frame may have {self._most:,} bytes, in {_MOST_PARTS:,} parts")
        if not part.last:
            return None
        whole, self._data, self._parts = bytes(self._data), bytearray(), 0
        return whole
