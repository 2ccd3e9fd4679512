"""Unpacks the tiles of a Tiled layer."""

import base64
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pineal.space.formats.canvas import check_near
from pineal.space.formats.documents import Node, at, shown, whole
from pineal.space.formats.limits import Allowance, check_size
from pineal.space.level import LevelError

Gids = NDArray[np.uint32]


def chunks_of(layer: Node, allowance: Allowance, *, infinite: bool) -> Iterator[tuple[int, int, Gids]]:
    """Each rectangle of tiles, with the cell of its top left corner."""
    data = layer.get("data", "")
    if "chunks" not in layer and not (infinite and (data == [] or (isinstance(data, str) and not data.strip()))):
        yield _chunk(layer, layer, allowance)
    for chunk in layer.children("chunks"):
        with at(f"the chunk at ({shown(chunk.data.get('x'))}, {shown(chunk.data.get('y'))})".replace("'", "")):
            yield _chunk(chunk, layer, allowance)


def _chunk(chunk: Node, layer: Node, allowance: Allowance) -> tuple[int, int, Gids]:
    x, y, width, height = chunk.whole("x", 0), chunk.whole("y", 0), chunk.whole("width"), chunk.whole("height")
    check_near([(x, y)])
    check_size(width, height)
    allowance.spend(width * height)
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
    return x, y, gids.reshape(height, width)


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
