"""Fuzzy sets: their shapes, their algebra, and hedges."""

import itertools
from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from pineal.brains.fuzzy import kernels
from pineal.brains.fuzzy.defuzzifying import MAX, MIN, Floats
from pineal.brains.fuzzy.outlines import HUGE, knots, outline, program_for, sampler
from pineal.brains.fuzzy.programs import MEMBERS, Program, Shape
from pineal.brains.fuzzy.values import check_no_nan, each_member, finite, key_of, numbers_of
from pineal.contract.errors import ContractError
from pineal.contract.values import show

HEDGES = {
    "very": Shape(kernels.POWER, (2.0,)),
    "extremely": Shape(kernels.POWER, (3.0,)),
    "somewhat": Shape(kernels.POWER, (1 / 2,)),
    "slightly": Shape(kernels.POWER, (1 / 3,)),
    "indeed": Shape(kernels.INTENSIFY),
    "seldom": Shape(kernels.DIFFUSE),
    "not": Shape(kernels.NOT),
}
_SAME = 1e-9  # Degrees that differ by less are equal.
_OTHER = "\0any other"  # Stands for all that a discrete set does not name.


class Set:
    """Call it with a value, or an array of them, for the degree from 0 to 1 to which that belongs.

    `~a`, `a | b` and `a & b` are the complement, the union and the intersection; `a <= b` is containment.
    """

    def __init__(self, shape: Shape, text: str) -> None:
        self._shape, self._text = shape, text
        self._members = tuple(dict.fromkeys(_named(shape)))

    def __repr__(self) -> str:
        return self._text

    @cached_property
    def _program(self) -> Program:
        return program_for([self._shape], (*self._members, _OTHER))

    def __call__(self, value: Any) -> Any:
        """A number for a value, and an array for an array or a list."""
        if self._members:
            places = {member: place for place, member in enumerate(self._members)}
            xs = each_member(value, lambda member: places.get(key_of(member, places), len(places)))
        else:
            xs = numbers_of(value, f"what {self} is called with")
        if isinstance(xs, np.ndarray):
            check_no_nan(xs, f"what {self} is called with")
            return self._program.many([xs], xs.shape)[0][0]
        return self._program.one([xs])[0]

    @property
    def members(self) -> dict[Any, float]:
        """Of a discrete set: each member that it names, with its degree."""
        return {member: self(member) for member in self._members}

    @property
    def empty(self) -> bool:
        """Whether nothing belongs to it at all."""
        return bool(_compared(self, self).max() <= _SAME)

    def _hedged(self, hedge: str) -> "Set":
        return Set(HEDGES[hedge]._replace(parts=(self._shape,)), f"~{self}" if hedge == "not" else f"{hedge}({self})")

    def _joined(self, op: int, sign: str, other: "Set") -> "Set":
        _check_alike(self, other)
        return Set(Shape(op, (), (self._shape, other._shape)), f"({self} {sign} {other})")

    def __invert__(self) -> "Set":
        return self._hedged("not")

    def __or__(self, other: "Set") -> "Set":
        return self._joined(MAX, "|", other)

    def __and__(self, other: "Set") -> "Set":
        return self._joined(MIN, "&", other)

    def __pow__(self, power: float) -> "Set":
        return Set(Shape(kernels.POWER, (_positive(power, "a set's power"),), (self._shape,)), f"({self} ** {power:g})")

    def __le__(self, other: "Set") -> bool:
        mine, theirs = _compared(self, other)
        return bool((mine <= theirs + _SAME).all())

    def __lt__(self, other: "Set") -> bool:
        return self <= other and not other <= self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Set) and bool(self._members) == bool(other._members) and self <= other <= self

    def __bool__(self) -> bool:
        raise TypeError("a fuzzy set is neither true nor false; join sets with &, | and ~, or ask for .empty")


def _named(shape: Shape) -> Iterator[Hashable]:
    yield from (member for member, _ in shape.numbers) if shape.op == MEMBERS else ()
    for part in shape.parts:
        yield from _named(part)


def _check_alike(a: Set, b: Any) -> None:
    if not isinstance(b, Set):
        raise ContractError(f"{a} can be joined or compared only with another fuzzy set, not with {show(b)}")
    if bool(a._members) != bool(b._members):
        raise ContractError(f"{a} and {b} do not go together: one is over named members, and the other over numbers")


def _compared(a: Set, b: Set) -> Floats:
    """The degrees of both, wherever they might differ."""
    _check_alike(a, b)
    if a._members:
        members = [*a._members, *b._members, _OTHER]
        return np.array([a(members), b(members)])
    shapes = [a._shape, b._shape]
    corners = [x for shape in shapes for x in knots(shape)]
    edges, first, last = outline(shapes, min(corners) - 1, max(corners) + 1, 1e-7)
    return np.hstack([first, last, sampler(shapes)(np.array([-HUGE, *edges, HUGE]))])


def _positive(value: Any, what: str) -> float:
    if finite(value, what) < 1 / HUGE:
        raise ContractError(f"{what} must be above 0, not {value!r}")
    return float(value)


def _degree(value: Any, of: Any) -> float:
    if not 0 <= finite(value, f"the degree of {of!r}") <= 1:
        raise ContractError(f"the degree of {of!r} must be from 0 to 1, not {value!r}")
    return float(value)


# Shapes.


def _call(name: str, *numbers: float) -> str:
    return f"{name}({', '.join(f'{number:g}' for number in numbers)})"


def _in_order(name: str, *corners: float) -> tuple[float, ...]:
    numbers = tuple(finite(x, f"a corner of a {name.replace('_', ' ')}") for x in corners)
    if list(numbers) != sorted(numbers):
        raise ContractError(f"{_call(name, *numbers)} must have its corners in order, from the least")
    return numbers


def triangle(start: float, peak: float, end: float) -> Set:
    """The peak may be at either end."""
    a, b, c = _in_order("triangle", start, peak, end)
    return Set(Shape(kernels.TRAPEZOID, (a, b, b, c)), _call("triangle", a, b, c))


def trapezoid(start: float, top: float, end_of_top: float, end: float) -> Set:
    """With upright sides, it is a crisp interval."""
    corners = _in_order("trapezoid", start, top, end_of_top, end)
    return Set(Shape(kernels.TRAPEZOID, corners), _call("trapezoid", *corners))


def left_shoulder(end_of_top: float, end: float) -> Set:
    """1 up to the first number, falling to 0 at the second."""
    corners = _in_order("left_shoulder", end_of_top, end)
    return Set(Shape(kernels.TRAPEZOID, (-HUGE, -HUGE, *corners)), _call("left_shoulder", *corners))


def right_shoulder(start: float, top: float) -> Set:
    """0 up to the first number, rising to 1 at the second."""
    corners = _in_order("right_shoulder", start, top)
    return Set(Shape(kernels.TRAPEZOID, (*corners, HUGE, HUGE)), _call("right_shoulder", *corners))


def gaussian(mean: float, deviation: float) -> Set:
    """The normal curve, scaled to be 1 at the mean."""
    numbers = finite(mean, "a gaussian's mean"), _positive(deviation, "a gaussian's deviation")
    return Set(Shape(kernels.GAUSSIAN, numbers), _call("gaussian", *numbers))


def bell(middle: float, width: float, slope: float = 2.0) -> Set:
    """1 / (1 + |(x - middle) / width| ** (2 * slope)), which is a half at `width` from the middle."""
    numbers = finite(middle, "a bell's middle"), _positive(width, "a bell's width"), _positive(slope, "a bell's slope")
    return Set(Shape(kernels.BELL, numbers), _call("bell", *numbers))


def sigmoid(middle: float, steepness: float) -> Set:
    """1 / (1 + exp(-steepness * (x - middle))). With a steepness below 0, it falls."""
    numbers = finite(middle, "a sigmoid's middle"), finite(steepness, "a sigmoid's steepness")
    if abs(steepness) < 1 / HUGE:
        raise ContractError("a sigmoid's steepness cannot be 0")
    return Set(Shape(kernels.SIGMOID, numbers), _call("sigmoid", *numbers))


def points(*corners: tuple[float, float]) -> Set:
    """Straight lines through each (x, degree). It stays level before the first and after the last."""
    if len(corners) < 2 or not all(isinstance(each, tuple | list) and len(each) == 2 for each in corners):
        raise ContractError(f"points() takes two or more pairs, as in points((0, 0), (10, 1)), not {show(corners)}")
    xs, ys = [finite(x, "the x of a point") for x, _ in corners], [_degree(y, x) for x, y in corners]
    for before, x in itertools.pairwise(xs):
        if x <= before:
            raise ContractError(f"points() must go from left to right, but {x:g} comes after {before:g}")
    text = ", ".join(_call("", x, y) for x, y in zip(xs, ys, strict=True))
    return Set(Shape(kernels.POINTS, (len(xs), *xs, *ys)), f"points({text})")


def discrete(degrees: Mapping[Any, float]) -> Set:
    """A set over named members, as in `discrete({"Jane": 0.7})`. Any other belongs to the degree 0."""
    if not isinstance(degrees, Mapping) or not degrees or None in degrees:
        raise ContractError(f"discrete() takes {{member: degree}}, with a member at least, not {show(degrees)}")
    pairs = tuple((member, _degree(degree, member)) for member, degree in degrees.items())
    return Set(Shape(MEMBERS, pairs), f"discrete({dict(pairs)})")


# Hedges.


def _hedge(name: str, given: Any) -> Set:
    if not isinstance(given, Set):
        raise ContractError(f"{name}() takes a fuzzy set, not {show(given)}")
    return given._hedged(name)


def very(given: Set, /) -> Set:
    """The square of each degree."""
    return _hedge("very", given)


def extremely(given: Set, /) -> Set:
    """The cube."""
    return _hedge("extremely", given)


def somewhat(given: Set, /) -> Set:
    """The square root."""
    return _hedge("somewhat", given)


def slightly(given: Set, /) -> Set:
    """The cube root."""
    return _hedge("slightly", given)


def indeed(given: Set, /) -> Set:
    """More contrast: degrees above a half rise, and those below it fall."""
    return _hedge("indeed", given)


def seldom(given: Set, /) -> Set:
    """Less contrast. It undoes `indeed`."""
    return _hedge("seldom", given)
