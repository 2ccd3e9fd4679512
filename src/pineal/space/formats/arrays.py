"""Levels as numpy arrays, in memory or in `.npy` and `.npz` files."""

import io
import math
import warnings
import zipfile
from collections.abc import Callable
from typing import IO, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from pineal.space.formats.canvas import Canvas
from pineal.space.formats.contents import Contents
from pineal.space.formats.documents import at
from pineal.space.formats.ground import Guess, Rules, listing
from pineal.space.formats.limits import MOST_BYTES, check_size
from pineal.space.level import Level, LevelError

T = TypeVar("T")
_LAYERS = ("walkable", "opaque", "cost", "material")
_LONGEST_HEADER = 2**14


def _check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        raise LevelError(f"a level needs rows and columns of cells, but the array has the shape {shape}")
    check_size(shape[1], shape[0])


def _numbers(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype.kind not in "biuf":
        raise LevelError(f"the array must hold numbers or booleans, not {array.dtype}")
    if np.isnan(array).any():
        y, x = np.argwhere(np.isnan(array))[0]
        raise LevelError(f"the array holds NaN at [{y}, {x}]; a wall is 0 or infinity")
    return array


def from_array(source: Any, rules: Rules) -> Level:
    """Each number is a cost, unless the rules name values; one that is no cost is a wall."""
    try:
        array = np.asarray(source)
    except ValueError:
        raise LevelError("the rows of the array are not all of one length") from None
    _check_shape(array.shape)
    cost = _numbers(array).astype(float)
    walkable = (cost > 0) & (cost < math.inf)
    if not rules.given:
        return _noted(Level(walkable, cost=np.where(walkable, cost, 1)), "values that are not a cost above 0")
    canvas = Canvas(cost.shape[1], cost.shape[0], Contents(format="numpy"))
    values, which = canvas.kinds_in(cost)
    grounds = []
    for value in values:
        name, is_cost = f"{value:.15g}", 0 < value < math.inf
        properties = [{"cost": value}] if is_cost and not rules.explains(name) else []
        grounds.append(rules.judge([name], properties, None if is_cost else Guess("wall", f"the value {name}")))
    canvas.fill(grounds, which)
    return canvas.level()


def _noted(level: Level, source: str) -> Level:
    blocked = int((~level.walkable).sum())
    level._contents = Contents(format="numpy", walls={source: blocked} if blocked else {})
    return level


def _unpacked(read: Callable[[], T]) -> T:
    """numpy and zipfile have no one class for a damaged file: they pass on whatever their own parsers raise."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return read()
    except LevelError:
        raise
    except Exception as error:
        raise LevelError(f"it is damaged or cut short ({' '.join(str(error).split())[:120]})") from None


def _array_in(file: IO[bytes]) -> NDArray[Any]:
    head = io.BytesIO(file.read(_LONGEST_HEADER))
    old = np.lib.format.read_magic(head) == (1, 0)
    shape, _, dtype = (np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0)(head)
    if dtype.hasobject:
        raise LevelError("it holds pickled Python objects, which are never loaded; save numbers, booleans or text")
    _check_shape(shape)
    if math.prod(shape) * dtype.itemsize > MOST_BYTES:
        raise LevelError(f"it is too large: unpacked, it is over {MOST_BYTES // 2**20} MB")
    file.seek(0)
    return np.asarray(np.lib.format.read_array(file, allow_pickle=False))


def from_npy(data: bytes, rules: Rules) -> Level:
    return from_array(_unpacked(lambda: _array_in(io.BytesIO(data))), rules)


def from_npz(data: bytes, name: str | None, rules: Rules) -> Level:
    """Either the layers of one level under their own names, or a level in each array."""
    archive = _unpacked(lambda: zipfile.ZipFile(io.BytesIO(data)))
    members = {member.filename.removesuffix(".npy"): member for member in archive.infolist()}

    def array(key: str) -> NDArray[Any]:
        with at(f"array {key!r}"):
            # zipfile unpacks the other methods with no bound on the size.
            if members[key].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise LevelError("it is compressed in a way that numpy does not write")
            found = _unpacked(lambda: _array_in(archive.open(members[key])))
            return found if key == "material" and found.dtype.kind == "U" else _numbers(found)

    if name is None and "walkable" in members:
        if rules.given:
            raise LevelError("its array 'walkable' says where the walls are, so it takes neither walls nor legend")
        layers: dict[str, Any] = {key: array(key) for key in _LAYERS if key in members}
        return _noted(Level(**layers), "the array 'walkable'")
    if name is None and len(members) == 1:
        (name,) = members
    if name not in members:
        raise LevelError(f"it has no array {name or 'walkable'!r}; name one of {listing(list(members))}")
    level = from_array(array(name), rules)
    level._contents.name, level._contents.siblings = name, tuple(key for key in members if key != name)
    return level
