"""Reads a Tiled map, from its JSON or from its XML put into that shape."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from pineal.space.formats.canvas import Canvas, check_near
from pineal.space.formats.contents import Contents, LevelObject, Point
from pineal.space.formats.documents import Node, at, check_depth, shown
from pineal.space.formats.ground import Ground, Guess, Rules, denies_walls, guess_by_class, names_walls, words
from pineal.space.formats.limits import Allowance, check_size
from pineal.space.formats.tiled_data import Chunk, Gids, chunks_of
from pineal.space.formats.tiled_properties import Properties, merged
from pineal.space.formats.tiled_shapes import KINDS, Grid, extent, shape_of
from pineal.space.formats.tiled_tiles import ID_BITS, Library, Tile, class_of
from pineal.space.level import Level, LevelError

_SHAPES = Guess("wall", "tiles' collision shapes")


@dataclass
class _Thing:
    object: LevelObject
    tile: Tile
    shapes: list[list[Point]]  # Its tile's collision shapes, as placed.
    place: str


@dataclass
class _Layer:
    """With what it inherits from its groups. The lists go from its own outward."""

    name: str = ""
    place: str = ""
    names: list[str] = field(default_factory=list)
    properties: list[Properties] = field(default_factory=list)
    offset: Point = (0.0, 0.0)
    chunks: list[Chunk] = field(default_factory=list)
    things: list[_Thing] = field(default_factory=list)

    @property
    def guess(self) -> Guess | None:
        for name in self.names:
            if names_walls(name) or words(name) in (("fence",), ("fences",)):
                return Guess("wall", f"the layer {name!r}")
            if denies_walls(name):
                break  # "Wall shadows" says that it is no wall, even in a group of walls.
        return None


def read(root: Node, path: Path, rules: Rules) -> Level:
    orientation = root.text("orientation")
    if orientation not in ("orthogonal", "isometric"):
        raise LevelError(f"its orientation is {shown(orientation)}, and only orthogonal and isometric maps can be read")
    grid = Grid((root.size("tilewidth"), root.size("tileheight")), orientation == "isometric")
    return _Map(root, path, rules, grid).level(f"Tiled, {orientation}")


class _Map:
    def __init__(self, root: Node, path: Path, rules: Rules, grid: Grid) -> None:
        self._root, self._rules, self._grid = root, rules, grid
        self._infinite = root.flag("infinite")
        if not self._infinite:
            check_size(root.whole("width"), root.whole("height"))
        self._library = Library(path)
        self._palette = self._library.palette(root.children("tilesets"))
        self._allowance = Allowance()
        self._layers = list(self._flattened(root.children("layers", needed=True), _Layer(), 0))
        self._things = [thing for layer in self._layers for thing in layer.things]

    def _flattened(self, nodes: list[Node], group: _Layer, depth: int) -> Iterator[_Layer]:
        check_depth(depth)
        for node in nodes:
            place = node.place("layer", "name")
            with at(place):
                name, kind, form = node.text("name", ""), node.text("class", ""), node.text("type")
                offset = group.offset[0] + node.number("offsetx", 0), group.offset[1] + node.number("offsety", 0)
                properties = [self._library.classes.of(node, kind), *group.properties]
                layer = _Layer(name, place, [name, kind, *group.names], properties, offset)
                check_near([self._grid.from_screen(offset)])
                self._rules.notice([name, kind])
                if form == "tilelayer":
                    layer.chunks = chunks_of(node, self._allowance, infinite=self._infinite)
                elif form == "objectgroup":
                    layer.things = [self._thing(each, layer) for each in node.children("objects", needed=True)]
                elif form not in ("group", "imagelayer"):
                    raise LevelError(f"its type is {shown(form)}, which is no kind of layer")
                children = node.children("layers") if form == "group" else []
            yield layer
            yield from self._flattened(children, layer, depth + 1)

    def _thing(self, own: Node, layer: _Layer) -> _Thing:
        """An instance overrides its template, which overrides its tile, which overrides its class."""
        with at(place := own.place("object", "name", "id")):
            node, palette, inherited, kind = own, self._palette, {}, class_of(own)
            if source := own.text("template", ""):
                template = self._library.template(source)
                dropped = ("id", *(KINDS if any(key in own for key in KINDS) else ()))
                node = Node({key: value for key, value in template.node.data.items() if key not in dropped} | own.data)
                palette = palette if "gid" in own else template.palette
                inherited, kind = template.properties, kind or class_of(template.node)
            gid, grid, classes = node.whole("gid", 0), self._grid, self._library.classes
            tile = palette[gid] if gid else Tile()
            kind, shape, shapes = kind or tile.kind, shape_of(node), []
            if gid:
                size = node.number("width", 0) or tile.size[0], node.number("height", 0) or tile.size[1]
                across, down = tile.anchor or (0.5 if grid.isometric else 0.0, 1.0)
                left, top = -across * size[0], -down * size[1]
                if not grid.isometric:
                    left += tile.offset[0] * size[0] / (tile.size[0] or 1)
                    top += tile.offset[1] * size[1] / (tile.size[1] or 1)
                    shapes = [[(left + x, top + y) for x, y in outline] for outline in tile.outlines(gid, size)]
                shape = replace(shape, name="tile", outline=grid.footprint(left, top, *size))
            centre, size = extent(shape.outline)
            pos, *points = grid.place(shape, [centre, *shape.outline], layer.offset)
            shapes = [grid.place(shape, outline, layer.offset) for outline in shapes]
            check_near(itertools.chain(points, *shapes))
            properties = merged(classes.defaults(kind), tile.properties, inherited, classes.own(own))
            if shape.name == "text":
                properties.setdefault("text", node.child("text").text("text", ""))
            id, name, size = node.whole("id", 0), node.text("name", ""), grid.in_cells(size)
            made = LevelObject(id, name, kind, pos, size, shape.rotation, shape.name, points, layer.name, properties)
            return _Thing(made, tile, shapes, place)

    def _tiles(self, layer: _Layer) -> Iterator[tuple[int, int, Gids]]:
        """Each rectangle of tiles, with the cell of its top left corner."""
        right, down = (math.floor(part + 0.5) for part in self._grid.from_screen(layer.offset))
        return ((chunk.x + right, chunk.y + down, chunk.gids()) for chunk in layer.chunks)

    def _bounds(self) -> tuple[int, int, int, int]:
        """Left, top, width and height. An infinite map keeps the editor's origin, unless something lies before it."""
        cells = []
        for layer in self._layers if self._infinite else ():
            with at(layer.place):
                for x, y, gids in self._tiles(layer):
                    columns, rows = np.flatnonzero(gids.any(axis=0)), np.flatnonzero(gids.any(axis=1))
                    if len(rows):
                        cells += [(x + int(columns[end]), y + int(rows[end])) for end in (0, -1)]
            for thing in layer.things:
                points = np.round(thing.object.points, 9)
                first = np.floor(points.min(axis=0))
                cells += [(int(x), int(y)) for x, y in (first, np.maximum(np.ceil(points.max(axis=0)) - 1, first))]
        if not cells:
            return 0, 0, self._root.whole("width"), self._root.whole("height")
        xs, ys = zip(*cells, strict=True)
        left, top = min(0, *xs), min(0, *ys)
        return left, top, max(xs) + 1 - left, max(ys) + 1 - top

    def level(self, form: str) -> Level:
        left, top, width, height = self._bounds()
        properties = self._library.classes.of(self._root, self._root.text("class", ""))
        contents = Contents(format=form, pixels=list(self._grid.cell), origin=(left, top), properties=properties)
        canvas = Canvas(width, height, contents)
        # Old maps have no ids, and a merge can leave one twice.
        taken, spare = {0}, itertools.count(max([0, *(int(thing.object.id) for thing in self._things)]) + 1)
        for thing in self._things:
            each = thing.object
            each.id = next(spare) if each.id in taken else each.id
            taken.add(int(each.id))
            each.pos, *each.points = [(x - left, y - top) for x, y in (each.pos, *each.points)]
            thing.shapes = [[(x - left, y - top) for x, y in outline] for outline in thing.shapes]
        for layer in self._layers:
            with at(layer.place):
                if layer.chunks:
                    self._lay_tiles(canvas, layer, left, top)
                for thing in layer.things:
                    with at(thing.place):
                        self._lay_thing(canvas, layer, thing)
        return canvas.level()

    def _lay_tiles(self, canvas: Canvas, layer: _Layer, left: int, top: int) -> None:
        parts = []
        for x, y, gids in self._tiles(layer):
            rows, columns = np.nonzero(gids & ID_BITS)
            parts.append((columns + x - left, rows + y - top, gids[rows, columns]))
        xs, ys, gids = map(np.concatenate, zip(*parts, strict=True))
        kinds, which = canvas.kinds_in(gids)
        grounds, stamps, cell = [], [], self._grid.cell
        for index, gid in enumerate(kinds):
            tile = self._palette[gid]
            names, labels = [str(gid & ID_BITS), tile.kind, *tile.names, *layer.names], tile.names[-1:]
            guess = layer.guess or (_SHAPES if tile.shapes else guess_by_class(tile.kind))
            with at(f"tile {gid & ID_BITS}"):
                ground = self._rules.judge(names, [tile.properties, *layer.properties], guess, labels)
            size = tile.size_in_layer(gid, cell)
            if ground.solid and tile.shapes and not self._grid.isometric and (size[0] > cell[0] or size[1] > cell[1]):
                # A large tile stands on the bottom left corner of its cell, and blocks wherever its shapes are.
                dx, dy = tile.offset[0], tile.offset[1] + cell[1] - size[1]
                for outline in tile.outlines(gid, size):
                    stamps.append((index, [self._grid.in_cells((x + dx, y + dy)) for x, y in outline], ground))
                ground = Ground()
            grounds.append(ground)
        canvas.paint(xs, ys, grounds, which)
        for index, outline, ground in stamps:
            check_near(outline)
            self._allowance.spend(len(which) // 64)
            canvas.stamp(xs[which == index], ys[which == index], outline, ground)

    def _lay_thing(self, canvas: Canvas, layer: _Layer, thing: _Thing) -> None:
        each, tile, ground = thing.object, thing.tile, Ground()
        guess = layer.guess or guess_by_class(each.kind)
        if not guess and tile.shapes and not (each.name or each.kind):  # With either it is an entity, not scenery.
            guess = _SHAPES
        properties = [each.properties, *layer.properties]
        area = each.shape not in ("point", "polyline", "tile")
        if each.shape != "text":
            names = [each.name, each.kind, *tile.names, *layer.names]
            ground = self._rules.judge(names, properties, guess, [each.name, *tile.names[-1:]], area=area)
        if each.shape == "point" and layer.guess and ground.source == layer.guess.source:
            ground = Ground()  # A marker that happens to be among the walls.
        for outline in (ground.solid and thing.shapes) or [each.points]:
            canvas.draw(outline, ground, line=each.shape == "polyline")
        canvas.place(each, ground, layer.names, area=area)
