"""What one exploring agent has seen of each level that it has been on."""

import zlib

import numpy as np

from pineal.space.charts import Chart
from pineal.space.level import Level
from pineal.space.terrain import changed_cells


def _key(level: Level) -> str:
    """Saves hold it, so its spelling is fixed."""
    return f"{level.width}x{level.height} {zlib.crc32(np.packbits(level.walkable).tobytes()):08x}"


class Atlas:
    def __init__(self, pages: dict[str, bytes] | None = None) -> None:
        self._pages = dict(pages or {})  # A bit for each cell.
        self._chart: Chart | None = None
        self.looked: object = None  # With which eyes, and at what, it last looked.

    def chart(self, level: Level) -> Chart:
        """A level that differs from the last in a few cells is the same place, and only those are unseen again."""
        if (last := self._chart) is not None and last.level is level:
            return last
        self._pages, seen = self.state(), None
        if last and (changed := changed_cells(last.level, level)) is not None:
            del self._pages[_key(last.level)]
            seen = last.seen.copy()
            seen[changed] = False
        elif page := self._pages.get(_key(level)):
            seen = np.unpackbits(np.frombuffer(page, np.uint8), count=level.walkable.size).astype(bool)
            seen = seen.reshape(level.walkable.shape)
        self._chart, self.looked = Chart(level, seen), None
        return self._chart

    def state(self) -> dict[str, bytes]:
        chart = self._chart
        return self._pages | ({_key(chart.level): np.packbits(chart.seen).tobytes()} if chart else {})
