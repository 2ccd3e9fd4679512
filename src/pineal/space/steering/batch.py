"""Checks a call's arguments, and holds points as complex numbers: one formula then serves a walker or an array."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Complexes = NDArray[np.complex128]
# A Python number that all the walkers share, or an array with one for each.
Vectors = Any
Numbers = Any

HUGE = 1e30  # No input is larger, and it stands in for infinity, so that no product overflows or is NaN.
TINY = 1e-100  # The least divisor.
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def unit(z: Vectors) -> Vectors:
    """Of length 1, or 0."""
    return z * (1 / (abs(z) + TINY))


def limited(z: Vectors, most: Numbers) -> Vectors:
    return z * np.minimum(most / (abs(z) + TINY), 1.0)


def floats(name: str, value: Any) -> Floats:
    try:
        if value is not None:
            return np.asarray(value, dtype=float, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be numbers, in rows of one length: {error}") from None
    raise ValueError(f"{name} must be numbers, not None")


def points(name: str, value: ArrayLike) -> Vectors:
    array = floats(name, value)
    if array.shape == (2,):
        x, y = array.tolist()
        if abs(x) <= HUGE and abs(y) <= HUGE:
            return complex(x, y)
    elif array.shape in ((0,), (0, 2)):
        return np.empty(0, complex)
    elif array.ndim != 2 or array.shape[1] != 2:
        raise ValueError(f"{name} must be one (x, y) or rows of them, but has the shape {array.shape}")
    elif array.item(array.argmin()) >= -HUGE and array.item(array.argmax()) <= HUGE:  # Both find any NaN, and fast.
        return array.view(complex)[:, 0]
    rows = array.reshape(-1, 2)
    row = int(np.argmin((np.abs(rows) <= HUGE).all(axis=1)))
    where = f"{name}[{row}]" if array.ndim == 2 else name
    raise ValueError(f"{where} must be finite and within {HUGE:g}, not {tuple(rows[row].tolist())}")


def numbers(name: str, value: ArrayLike, *, least: float = 0.0, endless: bool = False) -> Numbers:
    """`least=TINY` means above 0. An `endless` number may be infinite."""
    most = math.inf if endless else HUGE
    if isinstance(value, (float, int)) and least <= value <= most:
        return float(value) if value < HUGE else HUGE
    array = floats(name, value)
    if array.ndim > 1:
        raise ValueError(f"{name} must be one number or one for each walker, but has the shape {array.shape}")
    good = (array >= least) & (array <= most)
    if not good.all():
        rules = ["finite"] * (not endless) + ["above 0" if least else "0 or more"] * (least >= 0)
        raise ValueError(f"{name} must be {' and '.join(rules)}, not {array[~good][0]:g}")
    return np.minimum(array, HUGE) if array.ndim else min(float(array), HUGE)


def number(name: str, value: float, *, least: float = 0.0) -> float:
    checked = numbers(name, value, least=least)
    if not isinstance(checked, float):
        raise ValueError(f"{name} must be one number, but has the shape {checked.shape}")
    return checked


def wrapping(wrap: ArrayLike | None) -> tuple[float, float]:
    """The width and height of a world whose edges meet, or zeros."""
    if wrap is None:
        return 0.0, 0.0
    size = points("wrap", wrap)
    if not isinstance(size, complex) or min(size.real, size.imag) <= 0:
        raise ValueError(f"wrap must be a width and a height above 0, not {wrap!r}")
    return size.real, size.imag


def pairs(z: Complexes) -> Floats:
    return z.view(float).reshape(-1, 2)


class Batch:
    """Learns from the arguments how many walkers there are. With no array among them, there is a single one."""

    __slots__ = ("_counted_by", "count")

    def __init__(self) -> None:
        self.count = 1
        self._counted_by = ""

    def include(self, name: str, count: int) -> None:
        if not self._counted_by or self.count == 1:
            self.count, self._counted_by = count, name
        elif count not in (1, self.count):
            raise ValueError(f"{name} is for {count} walkers, but {self._counted_by} is for {self.count}")

    def points(self, name: str, value: ArrayLike) -> Vectors:
        checked = points(name, value)
        if not isinstance(checked, complex):
            self.include(name, len(checked))
        return checked

    def numbers(self, name: str, value: ArrayLike, *, least: float = 0.0, endless: bool = False) -> Numbers:
        checked = numbers(name, value, least=least, endless=endless)
        if not isinstance(checked, float):
            self.include(name, len(checked))
        return checked

    def table(self, dtype: type, *rows: Any) -> NDArray[Any]:
        """A new array for a kernel, with a column for each walker."""
        if not self._counted_by:
            return np.array(rows, dtype).reshape(-1, 1)
        table: NDArray[Any] = np.empty((len(rows), self.count), dtype)
        for index, row in enumerate(rows):
            table[index] = row
        return table

    def settings(self, *rows: Numbers) -> Floats:
        """A table with just one column, if that serves them all."""
        return self.table(float, *rows) if np.ndarray in map(type, rows) else np.array(rows).reshape(-1, 1)

    def give(self, z: Vectors) -> Floats:
        """As the caller gave them: one (x, y), or rows. `z` must not be one of the caller's own arrays."""
        if type(z) is not np.ndarray or z.shape != (self.count,):
            z = self.table(complex, z)[0] if self._counted_by else np.array([z], complex)
        result: Floats = z.view(float)
        return result.reshape(-1, 2) if self._counted_by else result

    def give_numbers(self, values: Numbers) -> Numbers:
        result = self.table(float, values)[0] if self._counted_by else np.asarray(values)
        return result if self._counted_by else result.item()
