"""What users pass in, checked and turned into arrays."""

import difflib
import math
from collections.abc import Collection, Iterable
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from pineal.space.sight import Floats

Places: TypeAlias = Any  # A point or anything with a `pos`, or any number of those.

_NUMBERS = (float, int, Real, np.bool_)  # The first two are quick to test for.


def number(what: str, value: object, least: float = -math.inf, most: float = math.inf, *, finite: bool = True) -> float:
    found = float(value) if isinstance(value, _NUMBERS) else math.nan
    if not least <= found <= most or (finite and math.isinf(found)):
        limits = f" from {least:g} to {most:g}" if most < math.inf else f", {least:g} or more" * (least > -math.inf)
        raise ValueError(f"{what} must be a {'finite ' * (finite and most == math.inf)}number{limits}, not {value!r}")
    return found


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


def points(what: str, places: Places) -> Floats:
    """Rows of (x, y). A third coordinate is dropped."""
    try:
        given = [places] if hasattr(places, "pos") else list(places)
        if given and isinstance(given[0], _NUMBERS):
            given = [given]
        rows = [getattr(place, "pos", place) for place in given]
        if isinstance(places, str) or any(isinstance(row, str) or len(row) not in (2, 3) for row in rows):
            raise TypeError
        found = np.array([(row[0], row[1]) for row in rows], dtype=float).reshape(len(rows), 2)
    except (TypeError, ValueError, LookupError):
        raise ValueError(f"{what} must be points (x, y), or things with a pos, not {places!r}") from None
    if not np.isfinite(found).all():
        raise ValueError(f"{what} must be finite, not {places!r}")
    return found


def unknown(what: str, name: object, names: Collection[Any]) -> str:
    """The message for a name that is not among `names`."""
    by_lower = {str(known).lower(): known for known in names}
    for nearest in difflib.get_close_matches(str(name).lower(), by_lower, n=1):
        return f"there is no {what} {name!r}; did you mean {by_lower[nearest]!r}?"
    return f"there is no {what} {name!r}; there are: {_listed(names)}"


def _listed(names: Iterable[Any]) -> str:
    return ", ".join(sorted(map(repr, names))) or "none"
