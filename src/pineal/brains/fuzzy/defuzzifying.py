"""Kernels that turn the strengths of an output's rules into a number, with no grid.

`numbers[at:]` describes a Mamdani output. Its range is cut into strips, in which every term is a straight line and no
two terms cross:

    method, implication, aggregation, room, strips,
    then for each strip: left, right, steps, lines,
    then for each line, the highest first: the register of its strength, its degree at the left, and at the right.

`room` is the most corners that the aggregated shape can have. A result is NaN where no rule fires.
"""

import math

import numpy as np
from numpy.typing import NDArray

from pineal.space.kernel import kernel

Floats = NDArray[np.float64]

CENTROID, BISECTOR, MEAN_OF_MAXIMA, SMALLEST_OF_MAXIMA, LARGEST_OF_MAXIMA = range(5)
MIN, PRODUCT, BOUNDED_DIFFERENCE, MAX, PROBABILISTIC_SUM, BOUNDED_SUM, SUM = range(7)
NIL = 1e-200  # An area or a strength below this is none, as dividing by it would lose all precision.
_TIE = 1e-11  # Areas and heights that differ by less than this share are the same.

_OUTPUT = "void(f8[::1], i8, f8[:, ::1], i8, i8)"


@kernel("f8(i8, f8, f8)", inline=True)
def combine(operator: int, a: float, b: float) -> float:
    if operator == MIN:
        return min(a, b)
    if operator == MAX:
        return max(a, b)
    if operator == PRODUCT:
        return a * b
    if operator == PROBABILISTIC_SUM:
        return min(a + b - a * b, 1.0)
    if operator == BOUNDED_DIFFERENCE:
        return max(a + b - 1.0, 0.0)
    return min(a + b, 1.0) if operator == BOUNDED_SUM else a + b


@kernel("UniTuple(f8, 2)(f8, f8, f8, f8)", inline=True)
def _clipped(level: float, low: float, rise: float, steepness: float) -> tuple[float, float]:
    """The area and the moment of min(level, low + rise * u), for u from 0 to 1. `steepness` is 1 / rise."""
    u = min(max((level - low) * steepness, 0.0), 1.0)
    area = u * (low + 0.5 * rise * u) + level * (1.0 - u)
    return area, u * u * (0.5 * low + rise * u * (1 / 3)) + 0.5 * level * (1.0 - u * u)


@kernel(_OUTPUT)
def clipped_centroid(numbers: Floats, at: int, registers: Floats, into: int, count: int) -> None:
    """For min and max, the usual case, in closed form. The last three registers are its scratch space.

    In a strip, a line shows only between its own strength and the greatest strength of the lines above it.
    """
    areas, moments, covered = len(registers) - 3, len(registers) - 2, len(registers) - 1
    for i in range(count):
        registers[areas, i] = registers[moments, i] = 0.0
    strips, at = int(numbers[at + 4]), at + 5
    for _ in range(strips):
        left, right, lines = numbers[at], numbers[at + 1], int(numbers[at + 3])
        at += 4
        for i in range(count):
            registers[covered, i] = 0.0
        for _ in range(lines):
            strength, first, last = int(numbers[at]), numbers[at + 1], numbers[at + 2]
            at += 3
            start, run = (left, right - left) if first <= last else (right, left - right)
            low, rise, width = min(first, last), abs(last - first), right - left
            steepness = 1.0 / max(rise, 1e-300)
            for i in range(count):
                below = registers[covered, i]
                level = registers[covered, i] = max(below, registers[strength, i])
                area, moment = _clipped(level, low, rise, steepness)
                hidden, its_moment = _clipped(below, low, rise, steepness)
                registers[areas, i] += width * (area - hidden)
                registers[moments, i] += width * (start * (area - hidden) + run * (moment - its_moment))
    for i in range(count):
        registers[into, i] = registers[moments, i] / registers[areas, i] if registers[areas, i] > NIL else math.nan


@kernel("i8(f8[::1], i8, i8, f8, f8)", inline=True)
def _cut(cuts: Floats, first: int, end: int, before: float, after: float) -> int:
    """If a difference changes its sign within the strip, put the place, from 0 to 1, among `cuts[first:end]`."""
    if not (before < 0 < after or after < 0 < before):
        return end
    place, k = before / (before - after), end
    while k > first and cuts[k - 1] > place:
        cuts[k] = cuts[k - 1]
        k -= 1
    cuts[k] = place
    return end + 1


@kernel("i8(f8[::1], i8, f8[:, ::1], i8, f8[::1], f8[::1], f8[:, ::1])")
def _aggregate(numbers: Floats, at: int, registers: Floats, i: int, xs: Floats, ys: Floats, live: Floats) -> int:
    """Put the corners of the aggregated shape in `xs` and `ys`, and return how many they are."""
    implication, aggregation, strips = int(numbers[at + 1]), int(numbers[at + 2]), int(numbers[at + 4])
    end = 0
    at += 5
    for _ in range(strips):
        left, right, steps, lines = numbers[at], numbers[at + 1], int(numbers[at + 2]), int(numbers[at + 3])
        at += 4
        firing = 0
        first = end
        for _ in range(lines):
            strength = registers[int(numbers[at]), i]
            if strength > NIL:
                scale = strength if implication == PRODUCT else 1.0
                live[firing, 0] = strength  # Where it is clipped. A scaled line never rises above that.
                live[firing, 1], live[firing, 2] = scale * numbers[at + 1], scale * numbers[at + 2]
                firing += 1
            at += 3
        for step in range(steps + 1):
            xs[end] = step / steps
            end += 1
        for a in range(firing):
            for b in range(0 if aggregation == MAX else a, firing if aggregation == MAX else a + 1):
                if implication == MIN:
                    end = _cut(xs, first, end, live[a, 1] - live[b, 0], live[a, 2] - live[b, 0])
                elif a < b:
                    end = _cut(xs, first, end, live[a, 1] - live[b, 1], live[a, 2] - live[b, 2])
        for k in range(first, end):
            u, height = xs[k], 0.0
            for a in range(firing):
                degree = live[a, 1] + u * (live[a, 2] - live[a, 1])
                # At a cut, rounding must not leave a faint rule's plateau a little short of its height.
                clipped = degree > live[a, 0] - 1e-15 * (live[a, 1] + live[a, 2])
                height = combine(aggregation, height, live[a, 0] if clipped else degree)
            xs[k], ys[k] = left + u * (right - left), height
    return end


@kernel("f8(f8[::1], f8[::1], i8, f8)")
def _reaching(xs: Floats, ys: Floats, corners: int, wanted: float) -> float:
    """Where the area to the left comes to `wanted`."""
    for k in range(corners - 1):
        width, height = xs[k + 1] - xs[k], max(ys[k], ys[k + 1])
        area = 0.5 * width * (ys[k] + ys[k + 1])
        if area >= wanted:
            first, last, share = ys[k] / height, ys[k + 1] / height, wanted / (width * height)
            root = math.sqrt(max(first * first + 2 * (last - first) * share, 0.0))
            return float(xs[k] + width * 2 * share / (first + root))
        wanted -= area
    return float(xs[corners - 1])


@kernel("f8(f8[::1], f8[::1], i8, i8)")
def _of_maxima(xs: Floats, ys: Floats, corners: int, method: int) -> float:
    top = 0.0
    for k in range(corners):
        top = max(top, ys[k])
    top *= 1 - _TIE
    length, moment, peaks, total, last = 0.0, 0.0, 0, 0.0, 0.0
    speck = _TIE * (xs[corners - 1] - xs[0])
    for k in range(corners):
        if ys[k] < top:
            continue
        if method == SMALLEST_OF_MAXIMA:
            return float(xs[k])
        if k and ys[k - 1] >= top:
            length += xs[k] - xs[k - 1]
            moment += (xs[k] - xs[k - 1]) * 0.5 * (xs[k] + xs[k - 1])
        if not peaks or xs[k] - last > speck:
            peaks, total = peaks + 1, total + xs[k]
        last = xs[k]
    if method == LARGEST_OF_MAXIMA:
        return last
    return moment / length if length > speck else total / peaks


@kernel(_OUTPUT)
def defuzzify(numbers: Floats, at: int, registers: Floats, into: int, count: int) -> None:
    """For any operators and any method."""
    method, room = int(numbers[at]), int(numbers[at + 3])
    xs, ys, live = np.empty(room), np.empty(room), np.empty((room, 3))
    for i in range(count):
        corners, area, moment = _aggregate(numbers, at, registers, i, xs, ys, live), 0.0, 0.0
        for k in range(corners - 1):
            width = xs[k + 1] - xs[k]
            area += width * 0.5 * (ys[k] + ys[k + 1])
            moment += width * (xs[k] * (2 * ys[k] + ys[k + 1]) + xs[k + 1] * (ys[k] + 2 * ys[k + 1])) / 6
        if area <= NIL:
            registers[into, i] = math.nan
        elif method == CENTROID:
            registers[into, i] = moment / area
        elif method == BISECTOR:  # Between two equal humps, it is the middle of the gap.
            lower, upper = 0.5 * area * (1 - _TIE), 0.5 * area * (1 + _TIE)
            registers[into, i] = 0.5 * (_reaching(xs, ys, corners, lower) + _reaching(xs, ys, corners, upper))
        else:
            registers[into, i] = _of_maxima(xs, ys, corners, method)


@kernel(_OUTPUT)
def weigh(numbers: Floats, at: int, registers: Floats, into: int, count: int) -> None:
    """A Sugeno output: whether to average, how many rules, then the registers of each one's strength and value."""
    weights = len(registers) - 1
    for i in range(count):
        registers[into, i] = registers[weights, i] = 0.0
    for rule in range(int(numbers[at + 1])):
        strength, value = int(numbers[at + 2 + 2 * rule]), int(numbers[at + 3 + 2 * rule])
        for i in range(count):
            if not math.isnan(registers[value, i]):
                registers[into, i] += registers[strength, i] * registers[value, i]
                registers[weights, i] += registers[strength, i]
    for i in range(count):
        weight = registers[weights, i]
        registers[into, i] = math.nan if weight <= NIL else registers[into, i] / (weight if numbers[at] else 1.0)


KERNELS = (combine, _clipped, clipped_centroid, _cut, _aggregate, _reaching, _of_maxima, defuzzify, weigh)
