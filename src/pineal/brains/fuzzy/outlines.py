"""Membership functions as straight pieces: exactly where they are straight, and closely where they curve."""

import itertools
import math
from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np

from pineal.brains.fuzzy import kernels
from pineal.brains.fuzzy.defuzzifying import Floats
from pineal.brains.fuzzy.programs import Assembler, Program, Shape

HUGE = 1e30  # No number in a declaration is larger, and it stands in for infinity.
_MOST_HALVINGS = 24
_FAINT = 1e-8  # A degree below which a curve's tail is followed no more closely.


def program_for(shapes: Sequence[Shape], members: Sequence[Hashable] = ()) -> Program:
    assembler = Assembler()
    x = assembler.add(kernels.LOAD, numbers=(-HUGE, HUGE))
    return Program(assembler, 1, [assembler.membership(shape, x, members) for shape in shapes])


def sampler(shapes: Sequence[Shape]) -> Callable[[Floats], Floats]:
    """It gives a row of degrees for each shape."""
    program = program_for(shapes)
    return lambda xs: program.many([xs], xs.shape)[0]


def knots(shape: Shape) -> Iterator[float]:
    """Its corners, and enough places on a curve that no bend of it can hide between two."""
    numbers = shape.numbers
    if shape.op == kernels.TRAPEZOID:
        yield from (x for x in numbers if abs(x) < HUGE)
    elif shape.op == kernels.POINTS:
        yield from numbers[1 : 1 + numbers[0]]
    elif shape.op in (kernels.GAUSSIAN, kernels.BELL, kernels.SIGMOID):
        unit = 1 / numbers[1] if shape.op == kernels.SIGMOID else numbers[1]
        spread = (0, 1, 2, 4, 8, 32, *(4**k for k in range(4, 16) if shape.op == kernels.BELL))
        yield from (numbers[0] + side * unit * far for far in spread for side in (-1, 1))
    for part in shape.parts:
        yield from knots(part)


def outline(shapes: Sequence[Shape], low: float, high: float, error: float) -> tuple[Floats, Floats, Floats]:
    """The edges of strips, with each shape's degrees just inside their left edges, and just inside their right ones.

    A straight line between the two is off by at most about `error` times the square root of the degree, so that a
    curve's tail keeps its shape under a faint rule.
    """
    sample = sampler(shapes)
    edges = np.unique([low, high, *(x for shape in shapes for x in knots(shape) if low < x < high)])
    for halvings in itertools.count():
        left, right = edges[:-1], edges[1:]
        first, last = sample(np.nextafter(left, math.inf)), sample(np.nextafter(right, -math.inf))
        bent = np.zeros(len(left), bool)
        for share in (0.25, 0.5, 0.75):
            degrees = sample(left + share * (right - left))
            bent |= (abs(first + share * (last - first) - degrees) > error * np.sqrt(degrees + _FAINT)).any(axis=0)
        if halvings == _MOST_HALVINGS or not bent.any():
            break
        edges = np.union1d(edges, (left + right)[bent] / 2)
    return edges, first, last


def strips(shapes: Sequence[Shape], low: float, high: float, error: float) -> tuple[Floats, Floats, Floats]:
    """As `outline`, but no two shapes cross within a strip."""
    edges, first, last = outline(shapes, low, high, error)
    cuts = [edges]
    for a, b in itertools.combinations(range(len(shapes)), 2):
        before, after = first[a] - first[b], last[a] - last[b]
        crossed = (np.sign(before) * np.sign(after) < 0) & (np.minimum(abs(before), abs(after)) > 1e-14)
        cuts.append(edges[:-1][crossed] + np.diff(edges)[crossed] * before[crossed] / (before - after)[crossed])
    finer = np.unique(np.clip(np.concatenate(cuts), low, high))
    old = np.searchsorted(edges, finer[:-1], side="right") - 1

    def degrees(xs: Floats) -> Floats:
        share = (xs - edges[old]) / np.diff(edges)[old]
        return first[:, old] * (1 - share) + last[:, old] * share

    return finer, degrees(finer[:-1]), degrees(finer[1:])


def drawing(shape: Shape, low: float, high: float) -> tuple[float, ...]:
    """x, y, x, y..., with few enough points to send in every explanation."""
    edges, first, last = outline([shape], low, high, 0.03)
    corners = np.column_stack([edges[:-1], first[0].round(3), edges[1:], last[0].round(3)]).reshape(-1, 2).tolist()
    points = [point for point, _ in itertools.groupby(corners)]
    flats = (list(flat) for _, flat in itertools.groupby(points, key=lambda point: point[1]))
    return tuple(number for flat in flats for point in flat[:: max(len(flat) - 1, 1)] for number in point)
