"""`pineal path`."""

import json
import math
from collections.abc import Iterator
from typing import Annotated

import typer

from pineal.cli.errors import UserError
from pineal.cli.level import open_level
from pineal.cli.options import AsJson, Legend, LevelName, Walls
from pineal.space.level import Level
from pineal.space.routing import Path, Pathfinder, Scenario, read_scenarios

Cell = tuple[int, int]

_TOLERANCE = 0.01  # Some published lengths have only two decimals.


def path(
    file: Annotated[str, typer.Argument(metavar="MAP", help="A Moving AI map, or any other level.")],
    scen: Annotated[
        str | None, typer.Option(metavar="FILE", help="Moving AI scenarios, to check against their lengths.")
    ] = None,
    start: Annotated[str | None, typer.Option("--from", metavar="X,Y", help="The cell where one path starts.")] = None,
    goal: Annotated[str | None, typer.Option("--to", metavar="X,Y", help="The cell where it ends.")] = None,
    name: LevelName = None,
    walls: Walls = None,
    legend: Legend = None,
    as_json: AsJson = False,
) -> None:
    """Find the cheapest paths in a level.

    They go eight ways and cut no corners. Lengths are in cells. X is the column and Y the row, from 0 at the top left.
    """
    if (start is None, goal is None) != (scen is not None,) * 2:
        raise UserError("give either --scen FILE, or both --from X,Y and --to X,Y")
    level = open_level(file, name, walls, legend)
    finder = Pathfinder(level)
    if scen is not None:
        scenarios = _read(scen, level, file)
        paths = (_find(finder, level, each.start, each.goal) for each in scenarios)
        lengths = [found.length if found else None for found in paths]
        print(json.dumps({"lengths": lengths}) if as_json else "\n".join(_compare(level, scenarios, lengths)))
        return
    ends = _cell("--from", str(start), level), _cell("--to", str(goal), level)
    found = _find(finder, level, *ends)
    if as_json:
        length, cost, cells = (found.length, found.cost, found.cells.tolist()) if found else (None, None, None)
        print(json.dumps({"length": length, "cost": cost, "cells": cells}))
    else:
        print(f"From {ends[0]} to {ends[1]}: {_describe(found) if found else _no_way(level, *ends)}")


def _read(scen: str, level: Level, file: str) -> list[Scenario]:
    try:
        scenarios = read_scenarios(scen)
    except OSError as error:
        raise UserError(f"{scen} cannot be read: {error.strerror or error}") from None
    except ValueError as error:
        raise UserError(error) from None
    for each in scenarios:
        if (each.width, each.height) != (level.width, level.height):
            raise UserError(
                f"{scen}, line {each.line}: the scenario is for {each.map}, of {each.width} by {each.height} cells, "
                f"but {file} is {level.width} by {level.height}"
            )
    return scenarios


def _cell(option: str, text: str, level: Level) -> Cell:
    """A fraction names the cell that it is in, so that an object's place will do."""
    try:
        x, y = (math.floor(float(part)) for part in text.split(","))
    except (ValueError, OverflowError):
        raise UserError(f"{option} takes a cell as X,Y, such as 3,4, not {text!r}") from None
    if not (0 <= x < level.width and 0 <= y < level.height):
        raise UserError(f"{option} {text} is outside the level, which is {level.width} by {level.height} cells")
    return x, y


def _find(finder: Pathfinder, level: Level, start: Cell, goal: Cell) -> Path | None:
    """A walker may step out of a wall, but here a start in one is more likely a mistake."""
    return finder.find(start, goal) if level.walkable[start[::-1]] else None


def _no_way(level: Level, start: Cell, goal: Cell) -> str:
    shut = [name for name, (x, y) in (("start", start), ("goal", goal)) if not level.walkable[y, x]]
    return f"no way, as the {shut[0]} is not walkable" if shut else "no way"


def _describe(found: Path) -> str:
    cells = [tuple(cell) for cell in found.cells.tolist()]
    steps = (found.cells[1:] - found.cells[:-1]).tolist()
    turns = [cell for i, cell in enumerate(cells) if i in (0, len(steps)) or steps[i - 1] != steps[i]]
    cost = "" if math.isclose(found.cost, found.length) else f", cost {found.cost:.3f}"
    return f"length {found.length:.3f}{cost}\n{' '.join(map(str, turns))}"


def _compare(level: Level, scenarios: list[Scenario], lengths: list[float | None]) -> Iterator[str]:
    right = 0
    for each, length in zip(scenarios, lengths, strict=True):
        if length is not None and abs(length - each.length) <= _TOLERANCE:
            right += 1
        else:
            found = _no_way(level, each.start, each.goal) if length is None else f"{length:.3f}"
            yield f"Line {each.line}, from {each.start} to {each.goal}: published {each.length:.3f}, found {found}"
    yield f"{right:,} of {len(scenarios):,} scenarios match their published length."
