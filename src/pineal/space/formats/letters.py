"""Levels with a letter for each cell: drawings in text, and the maps of the Moving AI path-finding benchmarks."""

import re
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from pineal.space.formats.canvas import Canvas
from pineal.space.formats.contents import Contents
from pineal.space.formats.documents import Node
from pineal.space.formats.ground import Guess, Rules
from pineal.space.formats.limits import check_size
from pineal.space.level import Level, LevelError

# Letter: (meaning, material).
_DRAWN = {".": ("floor", ""), " ": ("floor", ""), "#": ("wall", ""), "=": ("fence", ""), "%": ("cover", "")}
_MOVING_AI = {
    ".": ("floor", ""),
    "G": ("floor", ""),
    "@": ("wall", ""),
    "O": ("wall", ""),
    "T": ("wall", "tree"),
    "S": ("floor", "swamp"),
    "W": ("fence", "water"),  # It cannot be entered from land.
}
_NUMBERS = re.compile(r"\s*-?\d[\d.]*(?:(?:[,;\t] ?| )-?\d[\d.]*)++[,;]?\s*")


def _rows(text: str) -> list[str]:
    """Not `textwrap.dedent`, which would empty a row of floor that is drawn with spaces."""
    lines = text.removeprefix("\ufeff").splitlines()
    drawn = [index for index, line in enumerate(lines) if line.strip()]
    if not drawn:
        return []
    indent = min(len(lines[index]) - len(lines[index].lstrip()) for index in drawn)
    return [line[indent:] for line in lines[drawn[0] : drawn[-1] + 1]]


def _level(
    rows: Sequence[str], table: Mapping[str, tuple[str, str]], rules: Rules, form: str, place: Callable[[int, int], str]
) -> Level:
    canvas = Canvas(len(rows[0]), len(rows), Contents(format=form))
    codes = np.frombuffer("".join(rows).encode("utf-32-le", "surrogatepass"), "<u4").reshape(len(rows), -1)
    kinds, which = canvas.kinds_in(codes)
    letters = list(map(chr, kinds))
    if strange := [ord(letter) for letter in letters if letter not in table and not rules.explains(letter)]:
        y, x = np.argwhere(np.isin(codes, strange))[0].tolist()
        known = ", ".join(repr(letter) for letter in table if letter != " ")
        raise LevelError(
            f"{place(x, y)} is {rows[y][x]!r}, which has no meaning; "
            f"use {known}, or pass legend={{{rows[y][x]!r}: 'floor'}}"
        )
    grounds = []
    for letter in letters:
        meaning, material = table.get(letter, ("floor", ""))
        ground = rules.judge([letter, material], [], Guess(meaning, f"the character {letter!r}"))
        grounds.append(ground._replace(material=material))
    canvas.fill(grounds, which)
    return canvas.level()


def drawing(text: str, rules: Rules) -> Level:
    if not (rows := _rows(text)):
        raise LevelError("the level is empty: draw rows of '.' for floor and '#' for wall")
    if all(map(_NUMBERS.fullmatch, rows)):  # Its separators would be taken for cells.
        raise LevelError("it is a table of numbers, not a drawing; read it with numpy.loadtxt, and load that array")
    width = max(len(row.rstrip()) for row in rows)
    for y, row in enumerate(rows):
        if len(row) < width:
            raise LevelError(
                f"row {y + 1} of the level has {len(row)} cells, but the longest has {width}; "
                "fill it out with '.' or '#'"
            )
    rows = [row[:width] for row in rows]
    return _level(rows, _DRAWN, rules, "text", lambda x, y: f"row {y + 1}, column {x + 1} of the level")


def moving_ai(text: str, rules: Rules) -> Level:
    lines = [line.strip() for line in text.rstrip().splitlines()]
    top = next((index + 1 for index, line in enumerate(lines[:16]) if line.lower() == "map"), 0)
    if not top:
        raise LevelError("a Moving AI map begins with the lines 'type octile', 'height H', 'width W' and 'map'")
    header = Node({words[0].lower(): words[-1] for words in map(str.split, lines[: top - 1]) if words})
    if header.text("type", "").lower() == "hex":
        raise LevelError("it is a hexagonal map, and only square cells can be read")
    width, height, rows = header.whole("width"), header.whole("height"), lines[top:]
    check_size(width, height)
    for y, row in enumerate(rows):
        if len(row) != width:
            raise LevelError(f"line {top + y + 1} has {len(row)} cells, but the width is {width}")
    if len(rows) != height:
        raise LevelError(f"it ends at line {len(lines)} after {len(rows)} rows, but the height is {height}")
    return _level(rows, _MOVING_AI, rules, "Moving AI", lambda x, y: f"line {top + y + 1}, column {x + 1}")
