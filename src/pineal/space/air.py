"""The air over a level or the open plane, and the lengths of ways through it, in game units."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from pineal.space import airways
from pineal.space.kernel import prepare
from pineal.space.level import Level
from pineal.space.sight import SLACK, Floats
from pineal.space.terrain import MOST_PLANE_CELLS, Cell

DOOR_LOSS = 5.0  # Cells. What a shut door takes from a sound, unless the game says otherwise.

Box = tuple[int, int, int, int]  # Left, top, right, bottom, in cells. The last two lie outside it.


def prepare_kernels() -> None:
    prepare(*airways.KERNELS)
    airways.shortest(np.zeros((1, 1)), 0.0, 0.0, 0.0, np.zeros((0, 2)))  # The first call has numba import more.


@dataclass(frozen=True)
class Air:
    """It keeps no table, so a question costs what its range does. A wall is a cell that stops walking and sight."""

    level: Level | None
    walls: float = math.inf  # The loss in each cell of wall.
    materials: Mapping[str, float] = field(default_factory=dict)

    @property
    def scale(self) -> float:
        return self.level.scale if self.level else 1.0

    def box(self, source: Sequence[float], reach: float) -> Box:
        """The cells that can matter to a sound. It may be empty."""
        x, y, span = source[0] / self.scale, source[1] / self.scale, min(reach / self.scale, 1e15) + airways.MARGIN
        left, top, right, bottom = (math.floor(edge) for edge in (x - span, y - span, x + span + 1, y + span + 1))
        if self.level is None:
            return left, top, right, bottom
        left, top = max(left, 0), max(top, 0)
        return left, top, max(min(right, self.level.width), left), max(min(bottom, self.level.height), top)

    def ways(
        self, source: Sequence[float], reach: float, points: Floats, doors: Mapping[Cell, float]
    ) -> tuple[Floats, Floats]:
        """The length of the way to each (x, y, z), losses included, and the (x, y) at which it last bends.

        The length is infinite beyond `reach`. Raises ValueError if the plane cannot hold the doors.
        """
        scale = self.scale
        left, top, tolls = self._tolls(self.box(source, reach), doors)
        x, y = source[0] / scale - left, source[1] / scale - top
        if 0 <= x < tolls.shape[1] and 0 <= y < tolls.shape[0]:
            tolls[int(y), int(x)] = 0.0
        found = airways.shortest(tolls, x, y, reach / scale, np.ascontiguousarray(points[:, :2] / scale - (left, top)))
        lengths = np.hypot(found[:, 0] * scale, points[:, 2] - (*source, 0.0)[2])
        lengths[lengths > reach + SLACK * scale] = math.inf
        return lengths, (found[:, 1:] + (left, top)) * scale

    def _tolls(self, box: Box, doors: Mapping[Cell, float]) -> tuple[int, int, Floats]:
        left, top, right, bottom = box
        near = [(x, y, loss) for (x, y), loss in doors.items() if left <= x < right and top <= y < bottom]
        if level := self.level:
            window = np.s_[top:bottom, left:right]
            tolls = np.where(level.opaque[window] & ~level.walkable[window], self.walls, 0.0)
            for name, loss in self.materials.items():
                tolls[level.material[window] == name] = loss
        elif near:  # The plane has no grid, so one is laid round the doors.
            xs, ys, _ = zip(*near, strict=True)
            left, top = min(xs) - 1, min(ys) - 1
            width, height = max(xs) + 2 - left, max(ys) + 2 - top
            if width * height > MOST_PLANE_CELLS:
                raise ValueError(
                    f"the blocked cells in range are spread over {width} by {height} units, too wide for the open "
                    "plane; use a Level with a larger scale"
                )
            tolls = np.zeros((height, width))
        else:
            return 0, 0, np.zeros((0, 0))
        for x, y, loss in near:
            tolls[y - top, x - left] = loss
        return left, top, np.ascontiguousarray(tolls / self.scale)
