"""Puts instructions together into a program, and runs it on one case or on arrays of them."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from pineal.brains.fuzzy import kernels
from pineal.brains.fuzzy.defuzzifying import Floats

MEMBERS = -1  # The op of a discrete set, which becomes POINTS once its members are numbered.


class Shape(NamedTuple):
    """A membership function: a curve with no `parts`, or a hedge or an operator over them."""

    op: int
    numbers: tuple[Any, ...] = ()
    parts: tuple["Shape", ...] = ()


class Assembler:
    """Each method returns a register. What is asked for twice is worked out once."""

    def __init__(self) -> None:
        self.code: list[tuple[int, int, int, int]] = []
        self.numbers: list[float] = []
        self._known: dict[tuple[Any, ...], int] = {}

    def add(self, op: int, a: int = 0, b: int = 0, numbers: Sequence[float] = ()) -> int:
        register = self._known.setdefault((op, a, b, *numbers), len(self.code))
        if register == len(self.code):
            self.code.append((op, a, b, len(self.numbers)))
            self.numbers += numbers
        return register

    def constant(self, value: float) -> int:
        return self.add(kernels.CONSTANT, numbers=(value,))

    def fold(self, op: int, registers: Sequence[int]) -> int:
        """Of none, it is 0."""
        result = registers[0] if registers else self.constant(0.0)
        for register in registers[1:]:
            result = self.add(op, result, register)
        return result

    def membership(self, shape: Shape, x: int, members: Sequence[Hashable] = ()) -> int:
        """With `members`, `x` holds a place among them."""
        if shape.op == MEMBERS:
            degrees = dict(shape.numbers)
            numbers = (len(members), *range(len(members)), *(degrees.get(member, 0.0) for member in members))
            return self.add(kernels.POINTS, x, numbers=numbers)
        a, b, *_ = *([self.membership(part, x, members) for part in shape.parts] or [x]), 0
        return self.add(shape.op, a, b, shape.numbers)


class Program:
    def __init__(self, assembler: Assembler, inputs: int, results: Sequence[int]) -> None:
        stores = [(kernels.STORE, register, inputs + row, 0) for row, register in enumerate(results)]
        self.code = np.array(assembler.code + stores, np.int64).reshape(-1, 4)
        self.numbers = np.array(assembler.numbers, float)
        self._inputs, self._blank = inputs, [0.0] * len(results)

    def one(self, values: list[float]) -> list[float]:
        """It makes its own table, so threads may share a program."""
        table = np.array(values + self._blank, float)
        kernels.execute(self.code, self.numbers, table, 1)
        results: list[float] = table.tolist()
        return results[self._inputs :]

    def many(self, columns: Sequence[Any], shape: tuple[int, ...]) -> tuple[Floats, bool]:
        """A row of that shape for each result, and whether an input that it read was NaN."""
        table = np.empty((self._inputs + len(self._blank), *shape))
        for row, column in enumerate(columns):
            table[row] = column
        unknown = kernels.execute(self.code, self.numbers, table.reshape(-1), int(np.prod(shape)))
        return table[self._inputs :], unknown > 0
