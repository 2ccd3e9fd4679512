"""Response curves. Each shape is written once, and serves for a number and for an array alike."""

import bisect
import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from pineal.contract.errors import ContractError
from pineal.contract.values import is_number

_STEEPEST = 700.0  # e to any higher power overflows.
_EDGE = 1e-300  # Stands for 0 in a logarithm.


def clip(x: float, low: float, high: float) -> float:
    """NaN stays NaN."""
    return low if x < low else high if x > high else x


class _Numbers:
    """What the shapes use of numpy, for one number, at a tenth of the cost."""

    exp, log, clip = staticmethod(math.exp), staticmethod(math.log), staticmethod(clip)

    @staticmethod
    def interp(x: float, xs: Sequence[float], ys: Sequence[float]) -> float:
        after = bisect.bisect_right(xs, x)
        if after in (0, len(xs)):
            return ys[-1] if after else ys[0]
        return (ys[after] - ys[after - 1]) / (xs[after] - xs[after - 1]) * (x - xs[after - 1]) + ys[after - 1]


def _linear(m: Any, x: Any, start: float, end: float) -> Any:
    return m.clip((x - start) / (end - start), 0.0, 1.0)


def _power(m: Any, x: Any, exponent: float, start: float, end: float) -> Any:
    return _linear(m, x, start, end) ** exponent


def _logistic(m: Any, x: Any, middle: float, steepness: float) -> Any:
    return 1.0 / (1.0 + m.exp(m.clip(steepness * (middle - x), -_STEEPEST, _STEEPEST)))


def _logit(m: Any, x: Any, start: float, end: float, steepness: float) -> Any:
    along = _linear(m, x, start, end)
    odds = m.log(m.clip(along, _EDGE, 1.0)) - m.log(m.clip(1.0 - along, _EDGE, 1.0))
    return m.clip(0.5 + odds / steepness, 0.0, 1.0)


def _bell(m: Any, x: Any, middle: float, width: float) -> Any:
    off = (x - middle) / width
    return m.exp(-m.clip(off * off * math.log(2), 0.0, _STEEPEST))


def _exponential(m: Any, x: Any, half: float) -> Any:
    return m.exp(-m.clip(x / half * math.log(2), 0.0, _STEEPEST))


def _step(m: Any, x: Any, at: float) -> Any:
    return (x >= at) * 1.0


def _points(m: Any, x: Any, xs: Sequence[float], ys: Sequence[float]) -> Any:
    return m.interp(x, xs, ys)


@dataclass(frozen=True)
class Curve:
    """Turns a reading into a response. Call it on a number, or on an array. NaN gives NaN."""

    _shape: Callable[..., Any]
    _terms: tuple[Any, ...]
    _text: str = field(compare=False)
    _low: float = 0.0
    _span: float = 1.0

    @overload
    def __call__(self, x: float, /) -> float: ...
    @overload
    def __call__(self, x: NDArray[Any] | Sequence[float], /) -> NDArray[np.float64]: ...
    def __call__(self, x: Any, /) -> Any:
        if type(x) is float or is_number(x) or isinstance(x, bool | np.bool_):
            return self._low + self._span * self._shape(_Numbers, float(x), *self._terms) if x == x else math.nan
        if (many := np.asarray(x)).dtype.kind not in "biuf":
            raise TypeError(f"{self} takes a number, or an array of numbers, not {x!r}")
        with np.errstate(over="ignore", under="ignore"):
            found = self._low + self._span * self._shape(np, many.astype(float, copy=False), *self._terms)
        return np.where(np.isnan(many), np.nan, found) if self._shape is _step else found

    def between(self, low: float, high: float) -> "Curve":
        """The same shape, giving `low` for 0 and `high` for 1. A `low` above 0 never vetoes; (1, 0) turns it over."""
        low, high = _finite("between", low=low, high=high)
        text, span = f"{self}.between({low:g}, {high:g})", high - low
        return replace(self, _text=text, _low=low + span * self._low, _span=span * self._span)

    def __repr__(self) -> str:
        return self._text


def _finite(curve: str, **terms: Any) -> tuple[float, ...]:
    for name, value in terms.items():
        if not (is_number(value) and math.isfinite(value)):
            raise ContractError(f"the {name} of {curve}() must be a finite number, not {value!r}")
    return tuple(map(float, terms.values()))


def _curve(shape: Callable[..., Any], positive: str = "", **terms: Any) -> Curve:
    name = shape.__name__[1:]
    values = _finite(name, **terms)
    if positive and terms[positive] <= 0:
        raise ContractError(f"the {positive} of {name}() must be above 0, not {terms[positive]!r}")
    if "start" in terms and terms["start"] == terms["end"]:
        raise ContractError(f"{name}() starts and ends at {terms['end']!r}; for a sudden change, use step()")
    return Curve(shape, values, f"{name}({', '.join(f'{value:g}' for value in values)})")


def linear(start: float = 0.0, end: float = 1.0) -> Curve:
    """0 at `start`, 1 at `end`, and level beyond them. With `start` above `end`, it falls."""
    return _curve(_linear, start=start, end=end)


def power(exponent: float, start: float = 0.0, end: float = 1.0) -> Curve:
    """As `linear`, raised to a power. Above 1 it rises late, and below 1 early."""
    return _curve(_power, "exponent", exponent=exponent, start=start, end=end)


def logistic(middle: float = 0.5, steepness: float = 10.0) -> Curve:
    """An S that is 0.5 at `middle`, and 0.88 at 2 / `steepness` beyond that. A negative `steepness` makes it fall."""
    if steepness == 0:
        raise ContractError("the steepness of logistic() cannot be 0")
    return _curve(_logistic, middle=middle, steepness=steepness)


def logit(start: float = 0.0, end: float = 1.0, steepness: float = 10.0) -> Curve:
    """The inverse of the logistic: steep at `start` and at `end`, and flat between them."""
    if is_number(steepness) and steepness > _STEEPEST:
        raise ContractError(f"the steepness of logit() may be {_STEEPEST:g} at most, not {steepness!r}")
    return _curve(_logit, "steepness", start=start, end=end, steepness=steepness)


def bell(middle: float = 0.5, width: float = 0.15) -> Curve:
    """A Gaussian that is 1 at `middle`, and 0.5 at `width` to either side."""
    return _curve(_bell, "width", middle=middle, width=width)


def exponential(half: float) -> Curve:
    """1 at 0, and halved by each `half` beyond that. It suits distances and ages."""
    return _curve(_exponential, "half", half=half)


def step(at: float = 0.5) -> Curve:
    """0 below `at`, and 1 from there on."""
    return _curve(_step, at=at)


def points(*corners: tuple[float, float]) -> Curve:
    """Straight lines through (x, y) corners, from left to right, and level beyond the first and the last."""
    if len(corners) < 2 or not all(isinstance(each, tuple | list) and len(each) == 2 for each in corners):
        raise ContractError(f"points() takes two or more corners, as in points((0, 1), (20, 0)), not {corners!r}")
    xs, ys = zip(*(_finite("points", x=x, y=y) for x, y in corners), strict=True)
    for left, right in itertools.pairwise(xs):
        if left >= right:
            raise ContractError(f"the corners of points() go from left to right, but {right:g} follows {left:g}")
    return Curve(_points, (xs, ys), f"points({', '.join(f'({x:g}, {y:g})' for x, y in corners)})")


def respond(curve: Callable[[Any], Any], x: float, where: str) -> float:
    """A curve may be any function of a number, so its answer is checked."""
    found = curve(x)
    if (type(found) is float or is_number(found) or isinstance(found, bool | np.bool_)) and math.isfinite(found):
        return float(found)
    raise ContractError(f"{where} must be a number, but its curve gave {found!r} for {x:g}")


def respond_all(curve: Callable[[Any], Any], xs: NDArray[Any], wanted: NDArray[np.bool_], where: str) -> NDArray[Any]:
    """A function of the user's is asked only where it is `wanted`, and for one number at a time."""
    if isinstance(curve, Curve):
        return curve(xs)
    xs, wanted = np.broadcast_arrays(xs, wanted)
    found = np.zeros(xs.shape)
    found[wanted] = [respond(curve, x, where) for x in xs[wanted].tolist()]
    return found
