"""`pineal level`."""

import collections
import json
import sys
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from pineal.cli.errors import UserError
from pineal.cli.options import AsJson, Legend, LevelName, Walls
from pineal.space.formats.contents import LevelObject
from pineal.space.level import Level, LevelError

_MOST_LISTED = 40


def _entry(text: str) -> tuple[str, str | float]:
    name, _, meaning = text.rpartition("=")  # The name may itself be the character =.
    if not name:
        raise UserError(f"--legend takes NAME=MEANING, such as water=fence or mud=3, not {text!r}")
    try:
        return name, float(meaning)
    except ValueError:
        return name, meaning


def open_level(file: str, name: str | None, walls: list[str] | None, legend: list[str] | None) -> Level:
    """Load it, and warn of what is probably a mistake."""
    try:
        level = Level.load(file, name=name, walls=walls or None, legend=dict(map(_entry, legend or [])))
    except LevelError as error:
        raise UserError(error) from None
    if level.walkable.all():
        marks = level._contents.marks
        names = f", such as {', '.join(map(repr, marks[:8]))}" if marks else ""
        print(f"pineal: warning: no walls were found in {file}; name them with --walls{names}", file=sys.stderr)
    elif not level.walkable.any():
        print(f"pineal: warning: all of {file} is wall; name the real walls with --walls", file=sys.stderr)
    return level


def chosen_level(file: str | None, name: str | None, walls: list[str] | None, legend: list[str] | None) -> Level | None:
    """What --level and the options that go with it come to."""
    if file is None and (name is not None or walls or legend):
        raise UserError("--name, --walls and --legend say how to read a level, so they need --level")
    return None if file is None else open_level(file, name, walls, legend)


def level(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A Tiled, LDtk, Moving AI, text or numpy level.")],
    name: LevelName = None,
    walls: Walls = None,
    legend: Legend = None,
    png: Annotated[str | None, typer.Option(metavar="FILE", help="Draw the level here.")] = None,
    as_json: AsJson = False,
) -> None:
    """Say what Pineal makes of a level. Places are in cells."""
    if png is not None and not png.lower().endswith(".png"):  # It may be a level, which would be lost.
        raise UserError(f"--png writes a picture, so {png} must end in .png")
    found = open_level(file, name, walls, legend)
    if png is not None:
        from pineal.cli.picture import picture

        try:
            picture(found).save(png, "PNG")
        except OSError as error:
            raise UserError(f"{png} cannot be written: {error.strerror or error}") from None
    text = json.dumps(_summary(found)) if as_json else "\n".join(_report(found))
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))


def _summary(level: Level) -> dict[str, Any]:
    objects = [
        {"id": o.id, "name": o.name, "class": o.kind, "x": o.pos[0], "y": o.pos[1], "properties": o.properties}
        for o in level.objects()
    ]
    blocked = int((~level.walkable).sum())
    return {
        "width": level.width,
        "height": level.height,
        "blocked": blocked,
        "origin": level.origin,
        "objects": objects,
    }


def _place(point: tuple[float, float]) -> str:
    return "({:g}, {:g})".format(*(round(part, 2) for part in point))


def _section(title: str, lines: list[str]) -> Iterator[str]:
    if lines:
        yield f"{title}:"
        yield from (f"  {line}" for line in lines[:_MOST_LISTED])
    if len(lines) > _MOST_LISTED:
        yield f"  and {len(lines) - _MOST_LISTED:,} more"


def _cells(count: float) -> str:
    return f"{round(count, 1):,.10g} cell{'' if count == 1 else 's'}"


def _report(level: Level) -> Iterator[str]:
    contents, solid = level._contents, ~level.walkable
    pixels = " of {:g} by {:g} pixels".format(*contents.pixels) if contents.pixels else ""
    yield f"{level.name} ({contents.format}): {level.width} by {level.height} cells{pixels}"
    if any(level.origin):
        yield f"Origin: cell (0, 0) here is the editor's cell {_place(level.origin)}"
    fences, cover = int((solid & ~level.opaque).sum()), int((level.walkable & level.opaque).sum())
    yield f"Blocked: {_cells(int(solid.sum()))}" + (f", of which {fences:,} can be seen through" if fences else "")
    yield from (f"  {count:,} from {source}" for source, count in contents.walls.items())
    if cover:
        yield f"Cover: {_cells(cover)} that can be walked through, but not seen through"
    costs = level.cost[level.walkable]
    if (costs != 1).any():
        yield f"Cost: from {costs.min():g} to {costs.max():g}, and not 1 in {_cells(int((costs != 1).sum()))}"
    materials = collections.Counter(level.material[level.material != ""].tolist())
    yield from _section("Materials", [f"{name}: {_cells(count)}" for name, count in materials.most_common()])
    yield from _section("Properties", [f"{name} = {value!r}" for name, value in level.properties.items()])
    yield from _section("Regions", [f"{name}: {_cells(region.area)}" for name, region in level.regions.items()])
    objects = level.objects()
    yield from _section(f"Objects ({len(objects):,})", [_describe(each, level) for each in objects])
    if level.siblings:
        yield f"Other levels, for --name: {', '.join(level.siblings)}"


def _describe(thing: LevelObject, level: Level) -> str:
    x, y = thing.pos
    words = [str(thing.id), thing.kind, repr(thing.name) if thing.name else "", thing.shape, "at", _place(thing.pos)]
    if not (0 <= x < level.width and 0 <= y < level.height):
        words.append("[off the level]")
    elif thing.shape == "point" and not level.walkable[int(y), int(x)]:
        words.append("[in a wall]")
    words += [f"{name}={value!r}" for name, value in thing.properties.items()]
    return " ".join(filter(None, words))
