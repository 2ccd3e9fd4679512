"""What users pass to paths, senses and tactical maps, checked and turned into arrays."""

import difflib
import math
from collections.abc import Collection, Iterable
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from pineal.space.level import Level
from pineal.space.sight import Floats, Mask
from pineal.space.sightings import FARTHEST

Cell = tuple[int, int]
Point = tuple[float, float]
Places: TypeAlias = Any  # A point or anything with a `pos`, or any number of those.

_NUMBERS = (float, int, Real, np.bool_)  # The first two are quick to test for.


class CellSet(frozenset[Cell]):
    """For the library's own callers: as `blocked`, it is taken as cells (x, y) of Python ints, unchecked.

    Set operations give a plain frozenset, which is taken as points.
    """

    __slots__ = ()


_NO_CELLS = CellSet()


def level(given: Level | ArrayLike) -> Level:
    return given if isinstance(given, Level) else Level(given)


def number(what: str, value: object, least: float = -math.inf, most: float = math.inf, *, finite: bool = True) -> float:
    found = float(value) if isinstance(value, _NUMBERS) else math.nan
    if not least <= found <= most or (finite and math.isinf(found)):
        limits = f" from {least:g} to {most:g}" if most < math.inf else f", {least:g} or more" * (least > -math.inf)
        raise ValueError(f"{what} must be a {'finite ' * (finite and most == math.inf)}number{limits}, not {value!r}")
    return found


def length(what: str, value: object) -> float:
    """It may be infinite."""
    return value if type(value) is float and value >= 0 else number(what, value, 0, finite=False)


def positive(what: str, value: object, *, finite: bool = True) -> float:
    if not (isinstance(value, Real) and float(value) > 0):
        raise ValueError(f"{what} must be a number above 0, not {value!r}")
    return number(what, value, finite=finite)


def each(what: str, value: ArrayLike, count: int, least: float, most: float, *, finite: bool = True) -> list[float]:
    """One number for all of `count` places, or one apiece."""
    if isinstance(value, _NUMBERS):
        return [number(what, value, least, most, finite=finite)] * count
    given = np.asarray(value, dtype=object)
    if given.shape not in ((), (count,)):
        raise ValueError(f"{what} must be one number, or one for each of the {count} places, not {value!r}")
    return [number(what, item, least, most, finite=finite) for item in np.broadcast_to(given, count)]


def cell(what: str, value: Any) -> Cell:
    try:
        x, y = value
        if int(x) == x and int(y) == y:
            return int(x), int(y)
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError(f"{what} must hold cells (x, y) of whole numbers, not {value!r}")


def point(what: str, place: Any) -> Point:
    """A third coordinate is dropped."""
    value = getattr(place, "pos", place)
    try:
        if 2 <= len(value) <= 3 and math.isfinite(value[0]) and math.isfinite(value[1]):
            return float(value[0]), float(value[1])
    except (TypeError, LookupError, OverflowError):
        pass
    raise ValueError(f"{what} must be a point (x, y) of finite numbers, or have one as its pos, not {place!r:.80}")


def spots(what: str, places: Places) -> tuple[Floats, bool]:
    """Rows of (x, y, z), and whether a single place was given."""
    try:
        given = _coordinates(places)
    except (TypeError, ValueError, LookupError, OverflowError):
        raise ValueError(f"{what} must be points (x, y), or things with a pos, not {places!r:.80}") from None
    if given.shape == (0,):
        return np.zeros((0, 3)), False
    if given.ndim not in (1, 2) or given.shape[-1] not in (2, 3):
        raise ValueError(f"{what} must be points (x, y), or things with a pos, but has the shape {given.shape}")
    rows = np.zeros((given.size // given.shape[-1], 3))
    rows[:, : given.shape[-1]] = given
    if not np.isfinite(rows).all():
        row = int(np.argmin(np.isfinite(rows).all(axis=1)))
        raise ValueError(f"{what} must be finite, but row {row} is {tuple(rows[row, : given.shape[-1]].tolist())}")
    return rows, given.ndim == 1


def _coordinates(places: Places) -> Floats:
    if isinstance(places, np.ndarray) and places.dtype.kind in "fiu":
        return np.asarray(places, dtype=float)
    given = list(places.pos if hasattr(places, "pos") else places)
    if given and not isinstance(given[0], _NUMBERS):
        given = [tuple(getattr(place, "pos", place)) for place in given]
        if {len(row) for row in given} == {2, 3}:
            given = [(*row, 0.0)[:3] for row in given]
    found = np.array(given)
    if isinstance(places, str | bytes) or found.dtype.kind in "SUc":
        raise TypeError
    return found.astype(float)


def near_spots(what: str, places: Places) -> tuple[Floats, bool]:
    """`spots`, for the senses, which count cells from the origin."""
    rows, single = spots(what, places)
    if not (np.abs(rows) < FARTHEST).all():
        raise ValueError(f"{what} must be finite, and within {FARTHEST:g} of the origin")
    return rows, single


def near_spot(what: str, place: Any) -> tuple[float, ...]:
    rows, single = near_spots(what, place)
    if not single:
        raise ValueError(f"{what} must be one point, (x, y)")
    return tuple(rows[0].tolist())


def points(what: str, places: Places) -> Floats:
    """Rows of (x, y)."""
    return np.ascontiguousarray(spots(what, places)[0][:, :2])


def blocked(places: Places, scale: float, shape: tuple[int, ...] | None) -> CellSet:
    """The cells that hold some places, or are true in a map. The open plane has no `shape`, and so no outside."""
    if isinstance(places, CellSet):
        return places
    if isinstance(places, tuple | list) and not places:
        return _NO_CELLS
    if (mask := as_map(places, shape)) is not None:
        ys, xs = np.nonzero(mask)
        return CellSet(zip(xs.tolist(), ys.tolist(), strict=True))
    cells = [(math.floor(x / scale), math.floor(y / scale)) for x, y in points("blocked", places).tolist()]
    return CellSet(cells if shape is None else [(x, y) for x, y in cells if 0 <= x < shape[1] and 0 <= y < shape[0]])


def as_map(value: Any, shape: tuple[int, ...] | None) -> Mask | None:
    """None if `blocked` is places. On a level 2 or 3 cells wide, only its dtype tells a map from rows of points."""
    if not (isinstance(value, np.ndarray) or (isinstance(value, list) and value and isinstance(value[0], list))):
        return None
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    if array.ndim != 2 or not (array.dtype == bool or array.shape[1] > 3):
        return None
    if array.shape != shape:
        raise ValueError(f"blocked has the shape {array.shape}, but the level has {shape or 'none'}")
    return array.astype(bool)


def unknown(what: str, name: object, names: Collection[Any]) -> str:
    """The message for a name that is not among `names`."""
    by_lower = {str(known).lower(): known for known in names}
    for nearest in difflib.get_close_matches(str(name).lower(), by_lower, n=1):
        return f"there is no {what} {name!r}; did you mean {by_lower[nearest]!r}?"
    return f"there is no {what} {name!r}; there are: {_listed(names)}"


def _listed(names: Iterable[Any]) -> str:
    return ", ".join(sorted(map(repr, names))) or "none"
