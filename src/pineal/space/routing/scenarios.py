"""Reads the scenario files of the Moving AI benchmarks."""

import json
import math
import os
from pathlib import Path
from typing import NamedTuple

_FIELDS = "bucket, map, map width, map height, start x, start y, goal x, goal y, length"


class Scenario(NamedTuple):
    """`start` and `goal` are cells (x, y), `length` is the published one, and `line` is its line in the file."""

    bucket: int
    map: str
    width: int
    height: int
    start: tuple[int, int]
    goal: tuple[int, int]
    length: float
    line: int


def read_scenarios(path: str | os.PathLike[str]) -> list[Scenario]:
    """The scenarios of a `.scen` file, in order. Raises ValueError, naming the line, for what is not one."""
    scenarios: list[Scenario] = []
    data = Path(path).read_bytes()
    lines = data.decode(json.detect_encoding(data), "replace").splitlines()
    rows = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    number, heading = rows[0] if rows else (1, "")
    try:
        if heading.split() not in (["version", "1"], ["version", "1.0"]):
            raise ValueError(f"a scenario file begins with 'version 1', not {heading[:40]!r}")
        for number, row in rows[1:]:
            scenarios.append(_parse(row, number))
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}, line {number}: {error}") from None
    return scenarios


def _parse(row: str, line: int) -> Scenario:
    fields = row.rsplit(maxsplit=7)
    fields[:1] = fields[0].split(maxsplit=1)  # The map's name may have spaces in it.
    if len(fields) != 9:
        raise ValueError(f"a scenario has 9 fields with tabs or spaces between, not {len(fields)}: {_FIELDS}")
    numbers = []
    for name, field in zip(_FIELDS.split(", "), fields, strict=True):
        if name != "map":
            try:
                numbers.append(float(field) if name == "length" else int(field))
            except ValueError:
                kind = "number" if name == "length" else "whole number"
                raise ValueError(f"the {name} must be a {kind}, not {field[:40]!r}") from None
    bucket, width, height, start_x, start_y, goal_x, goal_y = map(int, numbers[:-1])
    for name, x, y in (("start", start_x, start_y), ("goal", goal_x, goal_y)):
        if not (0 <= x < width and 0 <= y < height):
            raise ValueError(f"the {name} {x, y} is outside the map, which is {width} by {height}")
    if not 0 <= numbers[-1] < math.inf:
        raise ValueError(f"the length must be finite and 0 or more, not {fields[-1][:40]}")
    return Scenario(bucket, fields[1], width, height, (start_x, start_y), (goal_x, goal_y), numbers[-1], line)
