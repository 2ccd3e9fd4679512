"""The `.map` files of the Moving AI path-finding benchmarks."""

import numpy as np

from pineal.space.level import Level, LevelError

# Letter: (walkable, opaque, material). Water cannot be entered from land, so to a walker it is a fence.
_TERRAIN = {
    ".": (True, False, ""),
    "G": (True, False, ""),
    "@": (False, True, ""),
    "O": (False, True, ""),
    "T": (False, True, "tree"),
    "S": (True, False, "swamp"),
    "W": (False, False, "water"),
}


def read(text: str, scale: float) -> Level:
    lines = [line.strip() for line in text.rstrip().splitlines()]
    if "map" not in lines[:8]:
        raise LevelError("a Moving AI map begins with the lines 'type octile', 'height H', 'width W' and 'map'")
    top = lines.index("map") + 1
    header = {words[0]: words[-1] for words in map(str.split, lines[: top - 1]) if words}
    width, height, rows = int(header["width"]), int(header["height"]), lines[top:]
    for y, row in enumerate(rows):
        if len(row) != width:
            raise LevelError(f"line {top + y + 1} has {len(row)} cells, but the width is {width}")
        if strange := set(row) - set(_TERRAIN):
            x = min(map(row.index, strange))
            raise LevelError(f"line {top + y + 1}, column {x + 1} is {row[x]!r}; use one of {' '.join(_TERRAIN)}")
    if len(rows) != height:
        raise LevelError(f"it has {len(rows)} rows, to line {len(lines)}, but the height is {height}")
    index = np.zeros(128, np.uint8)
    index[list(map(ord, _TERRAIN))] = range(len(_TERRAIN))
    cells = index[np.frombuffer("".join(rows).encode(), np.uint8)].reshape(height, width)
    walkable, opaque, material = np.array(list(_TERRAIN.values()), dtype=object).T
    return Level(
        walkable.astype(bool)[cells],
        opaque=opaque.astype(bool)[cells],
        material=material[cells] if material.astype(bool)[cells].any() else None,
        scale=scale,
    )
