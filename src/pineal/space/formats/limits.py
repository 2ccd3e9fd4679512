"""How much a level file may ask for. Each limit is checked before the memory or the time is spent."""

from pineal.space.level import LevelError

MOST_CELLS = 4096 * 4096
MOST_BYTES = 256 * 2**20  # In one file, or one array once it is unpacked.
FURTHEST = 1_000_000  # Cells from the origin.
DEEPEST = 64  # Groups in groups, or classes in classes.
_MOST_LAYERS = 8  # Of the largest size.


def check_size(width: int, height: int, what: str = "it") -> None:
    if width <= 0 or height <= 0:
        raise LevelError(f"{what} is {width} by {height} cells; both must be above 0")
    if width * height > MOST_CELLS:
        raise LevelError(f"{what} is too large: {width:,} by {height:,} cells, and the most is 4,096 by 4,096 in area")


class Allowance:
    """Counts the cells that a file has had unpacked or drawn, since a small file can repeat a large layer or shape."""

    def __init__(self) -> None:
        self._left = _MOST_LAYERS * MOST_CELLS

    def spend(self, cells: int) -> None:
        self._left -= cells
        if self._left < 0:
            raise LevelError(
                f"it is too large: its layers or shapes come to more than {_MOST_LAYERS} layers of 4,096 by 4,096 cells"
            )
