"""What a search finds."""

from pineal.space.checks import Point
from pineal.space.sight import Floats, Ints


class Path:
    """A way over a grid. Later changes to the grid leave it as it is.

    `cells` has a row (x, y) for every cell of the grid path, the first included. `length` is in game units, and `cost`
    is that weighted by the ground. Unless the path is smoothed, both run from the first cell's centre to the last's.
    `arrives` is false if it only comes as near to the goal as it can.
    """

    __slots__ = ("_frame", "_points", "_turns", "arrives", "cells", "cost", "length")

    def __init__(
        self,
        cells: Ints,
        length: float,
        cost: float,
        arrives: bool,
        turns: Ints | Floats,
        frame: tuple[float, float, Point],
    ) -> None:
        self.cells, self.length, self.cost, self.arrives = cells, length, cost, arrives
        self._turns, self._frame = turns, frame
        self._points: list[Point] | None = None

    @property
    def points(self) -> list[Point]:
        """Where to walk to in turn: without the start, and ending on the goal itself or on the place to stand."""
        if self._points is None:
            shift, scale, end = self._frame
            xs, ys = ((self._turns[1:-1].T + shift) * scale).tolist()
            self._points = [*zip(xs, ys, strict=True), end]
        return self._points

    def __repr__(self) -> str:
        x, y = self._frame[2]
        return f"<Path of length {self.length:g} to ({x:g}, {y:g}){'' if self.arrives else ', short of its goal'}>"
