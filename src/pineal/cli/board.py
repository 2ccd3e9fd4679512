"""Draws a level and marks on it as coloured text."""

import math
from collections.abc import Iterable

from rich.text import Text

from pineal.space.level import Level
from pineal.space.terrain import cell_at

Mark = tuple[tuple[float, ...], str, str]

# By (walkable, opaque).
_GROUND = {
    (True, False): ("  ", ""),
    (False, True): ("██", "grey42"),
    (False, False): ("==", "grey62"),
    (True, True): ("%%", "green"),
}


class Board:
    """Shrinks what does not fit. On the open plane it frames everywhere that a mark has been."""

    def __init__(self, level: Level | None) -> None:
        self._level = level
        self._box = (0, 0, level.width, level.height) if level else None

    def draw(self, marks: Iterable[Mark], columns: int, rows: int) -> Text:
        scale = self._level.scale if self._level else 1.0
        placed = [(*cell_at(pos, scale), text, style) for pos, text, style in marks]
        if self._level is None:
            for x, y, _, _ in placed:
                left, top, right, bottom = self._box or (x, y, x, y)
                self._box = min(left, x - 1), min(top, y - 1), max(right, x + 2), max(bottom, y + 2)
        left, top, right, bottom = self._box or (0, 0, 1, 1)
        stride = max(math.ceil((right - left) / max(columns, 1)), math.ceil((bottom - top) / max(rows, 1)))
        xs, ys = range(left, right, stride), range(top, bottom, stride)
        wide = 2 if 2 * len(xs) <= columns else 1  # Two characters make a cell about square.
        cells = [[self._ground(x, y) for x in xs] for y in ys]
        for x, y, text, style in placed:
            if left <= x < right and top <= y < bottom:
                cells[(y - top) // stride][(x - left) // stride] = text, style
        lines = [Text.assemble(*((text[:wide].ljust(wide), style) for text, style in row)) for row in cells]
        return Text("\n", no_wrap=True).join(lines)

    def _ground(self, x: int, y: int) -> tuple[str, str]:
        level = self._level
        return _GROUND[(bool(level.walkable[y, x]), bool(level.opaque[y, x])) if level else (True, False)]
