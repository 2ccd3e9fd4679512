"""Unpacks the tiles of a Tiled layer."""

import base64
import math
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pineal.space.formats.canvas import check_near
from pineal.space.formats.documents import Node, at, shown, whole
from pineal.space.formats.limits import Allowance, check_size
from pineal.space.level import LevelError

Gids = NDArray[np.uint32]


class Chunk:
    """A rectangle of tiles. It is unpacked only on demand, so that a map's whole size can be checked first."""

    def __init__(self, node: Node, layer: Node, allowance: Allowance) -> None:
        self._node, self._layer = node, layer
        corner = f"({shown(node.data.get('x'))}, {shown(node.data.get('y'))})".replace("'", "")
        self._place = "" if node is layer else f"the chunk at {corner}"
        with at(self._place):
            self.x, self.y = node.whole("x", 0), node.whole("y", 0)
            self._size = node.whole("width"), node.whole("height")
            check_near([(self.x, self.y)])
            check_size(*self._size)
            allowance.spend(math.prod(self._size))

    def gids(self) -> Gids:
        with at(self._place):
            return _gids(self._node, self._layer, *self._size)


def chunks_of(layer: Node, allowance: Allowance, *, infinite: bool) -> list[Chunk]:
    data = layer.get("data", "")
    if "chunks" in layer or (infinite and (data == [] or (isinstance(data, str) and not data.strip()))):
        return [Chunk(node, layer, allowance) for node in layer.children("chunks")]
    return [Chunk(layer, layer, allowance)]


def _gids(chunk: Node, layer: Node, width: int, height: int) -> Gids:
    data, encoding = chunk.get("data"), layer.text("encoding", "csv")
    if isinstance(data, list):
        gids = integers(data, "a tile")
    elif encoding == "csv":
        gids = integers(chunk.text("data").replace(",", " ").split(), "a tile")
    elif encoding == "base64":
        raw = _unpack(chunk.text("data"), layer.text("compression", ""), 4 * width * height)
        gids = np.frombuffer(raw, "<u4", len(raw) // 4)
    else:
        raise LevelError(f"its encoding is {shown(encoding)}; Tiled's are csv and base64")
    if len(gids) != width * height:
        raise LevelError(f"it has {len(gids):,} tiles, but {width} by {height} needs {width * height:,}")
    return gids.reshape(height, width)


def integers(items: list[Any], what: str) -> Gids:
    """Numbers of 32 bits. Some tools write them signed."""
    try:
        if not set(map(type, items)) <= {int, str}:
            raise ValueError
        numbers = np.fromiter(map(int, items), np.int64, len(items))
    except (ValueError, OverflowError):
        numbers = np.array([whole(item, what) for item in items], dtype=np.int64)
    if (strange := numbers[(numbers < -(2**31)) | (numbers >= 2**32)]).size:
        raise LevelError(f"{what} is {strange[0]}, which does not fit in 32 bits")
    return numbers.astype(np.uint32)


def _unpack(text: str, compression: str, size: int) -> bytes:
    """Never more than one byte past `size` is made, however much is packed."""
    try:
        data = base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise LevelError("its base64 data is damaged or cut short") from None
    if compression in ("zlib", "gzip"):
        stream = zlib.decompressobj(wbits=47)  # Either header.
        try:
            data = stream.decompress(data, size + 1)
        except zlib.error as error:
            raise LevelError(f"its {compression} data is damaged ({error})") from None
        if len(data) <= size and not stream.eof:
            raise LevelError(f"its {compression} data is cut short")
    elif compression == "zstd":
        import zstandard

        try:
            data = zstandard.ZstdDecompressor().stream_reader(data).read(size + 1)
        except zstandard.ZstdError as error:
            raise LevelError(f"its zstd data is damaged ({error})") from None
    elif compression:
        raise LevelError(f"its compression is {shown(compression)}; Tiled's are zlib, gzip and zstd")
    if len(data) > size:
        raise LevelError(f"its data unpacks to more than the {size // 4:,} tiles that its size allows")
    return data
