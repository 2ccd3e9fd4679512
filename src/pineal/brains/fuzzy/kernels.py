"""Runs a program of fuzzy operations over a block of cases at a time, so that its inner loops are vectorised.

An instruction is `op, a, b, at`. It fills the register of its own number from the registers `a` and `b`, with the
parameters at `numbers[at:]`. Inside a program, NaN is an input that is not known.
"""

import math

import numpy as np
from numpy.typing import NDArray

from pineal.brains.fuzzy.defuzzifying import (
    KERNELS,
    MAX,
    MIN,
    SUM,
    Floats,
    clipped_centroid,
    combine,
    defuzzify,
    weigh,
)
from pineal.space.kernel import kernel, prepare

# The operators of `combine` are instructions too.
TRAPEZOID, POINTS, GAUSSIAN, BELL, SIGMOID, POWER, INTENSIFY, DIFFUSE, NOT = range(SUM + 1, SUM + 10)
LOAD, STORE, CONSTANT, ADD_SCALED, IF_KNOWN, HOLD, CLIPPED_CENTROID, DEFUZZIFY, WEIGH = range(NOT + 1, NOT + 10)

_BLOCK = 256  # Cases. A small system's registers then stay in the processor's nearest cache.
_SCRATCH = 3
_MOST_EXPONENT = 700.0  # Beyond it, `exp` overflows.


@kernel("f8(i8, f8[::1], i8, f8)", inline=True)
def _curve(op: int, numbers: Floats, at: int, x: float) -> float:
    if op == POINTS:  # How many, their xs, and their ys.
        size = int(numbers[at])
        k = at + 1
        while k < at + size and numbers[k + 1] <= x:
            k += 1
        if k == at + size or not x > numbers[k]:
            return float(numbers[k + size])
        share = (x - numbers[k]) / (numbers[k + 1] - numbers[k])
        return float(numbers[k + size] + share * (numbers[k + size + 1] - numbers[k + size]))
    if op == GAUSSIAN:
        z = min(abs(x - numbers[at]) / numbers[at + 1], 100.0)
        return math.exp(-0.5 * z * z)
    if op == BELL:
        z = abs(x - numbers[at]) / numbers[at + 1]
        return 1 / (1 + math.exp(min(2 * numbers[at + 2] * math.log(z), _MOST_EXPONENT))) if z > 0 else 1.0
    if op == SIGMOID:
        return 1 / (1 + math.exp(min(numbers[at + 1] * (numbers[at] - x), _MOST_EXPONENT)))
    if op == POWER:
        return x * x if numbers[at] == 2 else math.pow(x, numbers[at])
    if op == INTENSIFY:
        return 2 * x * x if x <= 0.5 else 1 - 2 * (1 - x) * (1 - x)
    if op == DIFFUSE:
        return math.sqrt(x / 2) if x <= 0.5 else 1 - math.sqrt((1 - x) / 2)
    return 1 - x


@kernel("i8(i8[:, ::1], f8[::1], f8[::1], i8)")
def execute(code: NDArray[np.int64], numbers: Floats, table: Floats, cases: int) -> int:
    """`table` has a row of `cases` for each input, and then for each result. It returns how many inputs were NaN."""
    registers, unknown = np.empty((len(code) + _SCRATCH, min(cases, _BLOCK))), 0
    for first in range(0, cases, _BLOCK):
        count = min(cases - first, _BLOCK)
        for r in range(len(code)):
            op, a, b, at = code[r, 0], code[r, 1], code[r, 2], code[r, 3]
            if op == MIN:
                for i in range(count):
                    registers[r, i] = min(registers[a, i], registers[b, i])
            elif op == MAX:
                for i in range(count):
                    registers[r, i] = max(registers[a, i], registers[b, i])
            elif op <= SUM:
                for i in range(count):
                    registers[r, i] = combine(op, registers[a, i], registers[b, i])
            elif op == TRAPEZOID:
                start, top, end_of_top, end = numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3]
                up, down = max(top - start, 1e-200), max(end - end_of_top, 1e-200)
                for i in range(count):
                    x = registers[a, i]
                    slope = (x - start if x < top else end - x) / (up if x < top else down)
                    registers[r, i] = 1.0 if (x >= top) & (x <= end_of_top) else max(slope, 0.0)
            elif op <= NOT:
                for i in range(count):
                    registers[r, i] = _curve(op, numbers, at, registers[a, i])
            elif op == IF_KNOWN:
                otherwise = numbers[at]
                for i in range(count):
                    degree = registers[a, i]
                    registers[r, i] = otherwise if math.isnan(registers[b, i]) else degree
            elif op == LOAD:
                low, high = numbers[at], numbers[at + 1]
                row = table[b * cases + first :]
                for i in range(count):
                    x = row[i]
                    unknown += math.isnan(x)
                    registers[r, i] = low if x < low else high if x > high else x
            elif op == STORE:
                results = table[b * cases + first :]
                for i in range(count):
                    results[i] = registers[a, i]
            elif op == HOLD:
                low, high, default = numbers[at], numbers[at + 1], numbers[at + 2]
                for i in range(count):
                    x = registers[a, i]
                    registers[r, i] = default if math.isnan(x) else min(max(x, low), high)
            elif op == CONSTANT:
                for i in range(count):
                    registers[r, i] = numbers[at]
            elif op == ADD_SCALED:
                for i in range(count):
                    registers[r, i] = registers[a, i] + numbers[at] * registers[b, i]
            elif op == CLIPPED_CENTROID:
                clipped_centroid(numbers, at, registers, r, count)
            elif op == DEFUZZIFY:
                defuzzify(numbers, at, registers, r, count)
            else:
                weigh(numbers, at, registers, r, count)
    return unknown


# On import, since a set or a system may be made anywhere, even by a plan inside a step.
prepare(*KERNELS, _curve, execute)
