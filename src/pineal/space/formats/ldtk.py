"""Reads one level of an LDtk project."""

import contextlib
import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from pineal.space.formats import documents
from pineal.space.formats.canvas import Canvas, check_near
from pineal.space.formats.contents import Contents, LevelObject, Point
from pineal.space.formats.documents import Node, at, beside, contents_of, from_json
from pineal.space.formats.ground import (
    Ground,
    Guess,
    Rules,
    guess_by_class,
    has_word,
    listing,
    names_walls,
    see_through,
    words,
)
from pineal.space.formats.limits import Allowance, check_size
from pineal.space.formats.tiled_data import integers
from pineal.space.formats.tiled_properties import colour
from pineal.space.formats.tiled_shapes import box
from pineal.space.level import Level, LevelError

# Names of IntGrid values. The first are walked on in any layer; the second are solid in a layer of collisions.
_OPEN = re.compile(
    r"(floor|path|road|door|doorway|ladder|stair|bridge|carpet|shallow|spawn|start|exit)s?|walkable|empty"
)
_SOIL = re.compile(r"ground|grass|dirt|earth|sand|mud|swamp|snow|ice|gravel|land|(room|zone|area|region|biome)s?")
_COVER = re.compile(r"bush(es)?|smoke|fog")


def is_ldtk(root: Node) -> bool:
    return any(key in root.data for key in ("__header__", "jsonVersion", "layerInstances"))


def read(root: Node, path: Path, name: str | None, rules: Rules) -> Level:
    if "layerInstances" in root.data:  # A level's own file. LDtk keeps it in a folder named after the project.
        folder = path.resolve().parent
        path = folder.parent / f"{folder.name}.ldtk"
        with at(f"its project {path}"):
            project = from_json(contents_of(path)) if path.exists() else Node({})
            levels = _levels(project)
        own = next((key for key, node in levels.items() if _identity(node) == _identity(root)), root.text("identifier"))
        levels[own], name = root, name or own
    else:
        project, levels = root, _levels(root)
    if not levels:
        raise LevelError("it has no levels")
    node = levels[name := _chosen(levels, name)]
    with at(f"level {name!r}"), contextlib.ExitStack() as places:
        if "layerInstances" not in node and node is not root:
            file = beside(path, node.text("externalRelPath"))
            places.enter_context(at(file))
            node = from_json(contents_of(file))
        contents = Contents(name, tuple(other for other in levels if other != name), "LDtk")
        return _Reader(project.child("defs"), node, rules, contents).level()


def _identity(level: Node) -> Any:
    return level.get("iid", None) or level.get("identifier", None)


def _levels(project: Node) -> dict[str, Node]:
    """By name, with the world's before it where two worlds use the same."""
    found = [
        (world.text("identifier", ""), level.text("identifier"), level)
        for world in (project, *project.children("worlds"))
        for level in world.children("levels")
    ]
    unique = len({name for _, name, _ in found}) == len(found)
    return {name if unique else f"{world}/{name}": level for world, name, level in found}


def _chosen(levels: dict[str, Node], name: str | None) -> str:
    if name is None or name in levels:
        return name or next(iter(levels))
    wanted = str(name).casefold()
    fitting = [each for each, node in levels.items() if wanted in (*each.casefold().split("/"), node.get("iid", None))]
    if len(fitting) != 1:
        count = "more than one" if fitting else "no"
        raise LevelError(f"it has {count} level {name!r}; name one of {listing(list(levels))}")
    return fitting[0]


def _meaning(name: str, *, among_walls: bool) -> str | None:
    if names_walls(name) and not see_through(name):
        return "wall"
    if has_word(name, _OPEN) or (has_word(name, _SOIL) and not among_walls):
        return "floor"
    if has_word(name, _COVER) and not among_walls:
        return "cover"
    return "fence" if see_through(name) else None


def _custom_data(entry: Node) -> dict[str, Any]:
    """A tile's free text, taken as a JSON object, or as lines of `name: value`, `name=value` or a bare name."""
    text = entry.text("data")
    try:
        properties = dict(documents.untyped(Node(json.loads(text)).data))
    except (ValueError, RecursionError):
        lines = (line.replace("=", ":", 1).partition(":") for line in text.splitlines())
        return {name.strip(): value.strip(" ,;\"'\t\xa0") for name, _, value in lines if name.strip().isidentifier()}
    with at(entry.place("the custom data of tile", "tileId")):
        documents.check_keys(text)
    return properties


class _Reader:
    def __init__(self, definitions: Node, node: Node, rules: Rules, contents: Contents) -> None:
        self._node, self._rules = node, rules
        self._definitions = {
            (part, each.whole("uid")): each
            for part in ("layers", "entities", "tilesets")
            for each in definitions.children(part)
        }
        self._layers = node.children("layerInstances", needed=True)[::-1]  # The file has the topmost first.
        grids = [layer for layer in self._layers if layer.get("__type", "") == "IntGrid"]
        self._has_collisions = any(names_walls(layer.text("__identifier")) for layer in grids)
        # A cell is that of the finest IntGrid, so that none of them loses detail.
        self._cell = min((layer.size("__gridSize") for layer in grids or self._layers), default=16)
        self._allowance = Allowance()
        self._ids: set[str] = set()
        contents.pixels = [self._cell, self._cell]
        if (place := (node.number("worldX", 0), node.number("worldY", 0))) != (-1, -1):  # As a linear world has it.
            contents.origin = self._in_cells(*place)
        self._canvas = Canvas(-(-node.size("pxWid") // self._cell), -(-node.size("pxHei") // self._cell), contents)

    def _definition(self, part: str, node: Node, key: str) -> Node:
        return self._definitions.get((part, node.whole(key, -1)), Node({}))

    def _in_cells(self, x: float, y: float) -> Point:
        return x / self._cell, y / self._cell

    def level(self) -> Level:
        self._canvas.contents.properties = self._fields(self._node, self._cell, (0, 0))
        for layer in self._layers:
            with at(layer.place("layer", "__identifier")):
                name, kind, size = layer.text("__identifier"), layer.text("__type"), layer.size("__gridSize")
                offset = layer.number("__pxTotalOffsetX", 0), layer.number("__pxTotalOffsetY", 0)
                check_near([self._in_cells(*offset), self._in_cells(size, size)])
                self._rules.notice([name])
                guess = Guess("wall", f"the layer {name!r}") if names_walls(name) else None
                if kind == "IntGrid":
                    self._lay_values(layer, name, size, offset)
                elif kind not in ("Entities", "Tiles", "AutoLayer"):
                    raise LevelError(f"its type is {documents.shown(kind)}, which is no kind of layer")
                # Tiles that rules have drawn only dress an IntGrid, whatever their layer is called.
                self._lay_tiles(layer, [name] * (kind != "IntGrid"), size, offset, guess if kind == "Tiles" else None)
                for entity in layer.children("entityInstances"):
                    with at(entity.place("entity", "__identifier")):
                        self._lay_entity(entity, name, size, offset, guess)
        return self._canvas.level()

    def _lay_values(self, layer: Node, name: str, size: int, offset: Point) -> None:
        width, height, canvas = layer.whole("__cWid"), layer.whole("__cHei"), self._canvas
        check_size(width, height)
        values = integers(layer.items("intGridCsv", needed=True), "a value")
        if len(values) != width * height:
            raise LevelError(f"it has {len(values):,} values, but {width} by {height} needs {width * height:,}")
        self._allowance.spend(canvas.width * canvas.height)
        columns, rows = (
            np.floor(((np.arange(count) + 0.5) * self._cell - shift) / size).clip(-1, most).astype(int) + 1
            for count, shift, most in ((canvas.width, offset[0], width), (canvas.height, offset[1], height))
        )
        kinds, which = canvas.kinds_in(np.pad(values.reshape(height, width), 1)[np.ix_(rows, columns)])

        definition = self._definition("layers", layer, "layerDefUid")
        groups = {each.whole("uid"): each.text("identifier", "") for each in definition.children("intGridValuesGroups")}
        named = {
            each.whole("value", index + 1): (each.text("identifier", ""), groups.get(each.whole("groupUid", 0), ""))
            for index, each in enumerate(definition.children("intGridValues"))
        }
        self._rules.notice(each for pair in named.values() for each in pair)
        grounds = []
        for value in kinds:
            own, group = named.get(value, ("", ""))
            meanings = (_meaning(each, among_walls=names_walls(name)) for each in (own, group, name))
            # A value that says nothing is a wall, unless the walls have a layer of their own.
            meaning = next(filter(None, meanings), "floor" if self._has_collisions else "wall")
            guess = Guess(meaning, f"the value {own or value!r} of the IntGrid {name!r}")
            ground = self._rules.judge([own, str(value), group, name], [], guess)
            material = "" if guess_by_class(own) or own.lower() == "floor" else own
            ground = ground._replace(material=material, bridge="bridge" in words(own) and not ground.solid)
            grounds.append(ground if value else Ground())
        canvas.fill(grounds, which)

    def _lay_tiles(self, layer: Node, names: list[str], size: int, offset: Point, guess: Guess | None) -> None:
        tileset = self._definition("tilesets", layer, "__tilesetDefUid")
        tags: dict[int, list[str]] = {}
        for tag in tileset.children("enumTags"):
            for id in integers(tag.items("tileIds"), "a tile").tolist():
                tags.setdefault(id, []).append(tag.text("enumValueId"))
        data = {each.whole("tileId"): _custom_data(each) for each in tileset.children("customData")}
        tiles = layer.children("gridTiles") + layer.children("autoLayerTiles")
        if not tiles or not (tags or data or guess or self._rules.given):
            return
        corners = (np.array([tile.pair("px") for tile in tiles]) + offset) / self._cell
        xs, ys = np.floor(corners + 0.5).astype(np.int64).T
        kinds, which = self._canvas.kinds_in(integers([tile.get("t") for tile in tiles], "a tile"))
        grounds = []
        for id in kinds:
            own = tags.get(id, [])
            tagged = next((Guess("wall", f"tiles tagged {tag!r}") for tag in own if guess_by_class(tag)), None)
            with at(f"tile {id}"):
                grounds.append(self._rules.judge([*own, *names], [data.get(id, {})], guess or tagged))
        span = max(round(size / self._cell), 1)
        self._allowance.spend(span * span * (len(tiles) + 1024))
        for dx, dy in np.ndindex(span, span):
            self._canvas.paint(xs + dx, ys + dy, grounds, which)

    def _lay_entity(self, entity: Node, layer: str, size: int, offset: Point, guess: Guess | None) -> None:
        kind, properties = entity.text("__identifier"), self._fields(entity, size, offset)
        (x, y), (across, down) = entity.pair("px"), entity.pair("__pivot")
        width, height = self._in_cells(entity.number("width", size), entity.number("height", size))
        x, y = self._in_cells(x + offset[0], y + offset[1])
        left, top = x - across * width, y - down * height
        check_near(points := box(left, top, width, height))
        id = entity.text("iid", "")
        while not id or id in self._ids:  # Before LDtk 1.0 there were none.
            id = f"{id or kind} {len(self._ids) + 1}"
        self._ids.add(id)
        name = next((value for key, value in properties.items() if key.lower() == "name" and type(value) is str), "")
        pos = left + width / 2, top + height / 2
        thing = LevelObject(id, name, kind, pos, (width, height), 0.0, "rectangle", points, layer, properties)

        tags = [documents.text(tag, "a tag") for tag in entity.items("__tags")]
        guess = guess or next(filter(None, map(guess_by_class, (kind, *tags))), None)
        definition = self._definition("entities", entity, "defUid")
        area = definition.flag("resizableX") or definition.flag("resizableY")
        ground = self._rules.judge([name, kind, *tags, layer], [properties], guess, [name], area=area)
        self._canvas.draw(points, ground)
        self._canvas.place(thing, ground, tags, area=area)

    def _fields(self, owner: Node, size: int, offset: Point) -> dict[str, Any]:
        fields = {}
        for each in owner.children("fieldInstances"):
            with at(each.place("field", "__identifier")):
                kind = each.text("__type")
                if kind.startswith("Array<"):
                    value = [self._value(kind[6:-1], item, size, offset) for item in each.items("__value")]
                else:
                    value = self._value(kind, each.get("__value", None), size, offset)
                fields[each.text("__identifier")] = value
        return fields

    def _value(self, kind: str, value: Any, size: int, offset: Point) -> Any:
        if value is None:
            return None
        if kind == "Point":
            point = Node(value, "its value")
            x, y = (point.number("cx") + 0.5) * size, (point.number("cy") + 0.5) * size
            return self._in_cells(x + offset[0], y + offset[1])
        if kind == "EntityRef":
            return Node(value, "its value").text("entityIid")
        if kind == "Color":
            return colour(value)
        read = {"Int": documents.whole, "Float": documents.number, "Bool": documents.flag}.get(kind)
        return read(value, "its value") if read else documents.untyped(value)
