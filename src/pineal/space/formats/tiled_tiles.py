"""The tilesets and templates that a Tiled map draws on."""

import bisect
import posixpath
from dataclasses import dataclass, field
from pathlib import Path

from pineal.space.formats import tmx
from pineal.space.formats.contents import Point
from pineal.space.formats.documents import Node, at, beside, contents_of, from_json, shown, whole
from pineal.space.formats.tiled_properties import Classes, Properties
from pineal.space.formats.tiled_shapes import Shape, shape_of
from pineal.space.level import LevelError

ID_BITS = 0x0FFFFFFF  # Above them are four flags.
_FLIP_X, _FLIP_Y, _TRANSPOSE = 0x80000000, 0x40000000, 0x20000000

# The point of a tile object that its x and y give, as shares of its width and height.
_ANCHORS = {
    (row + column or "center"): (across, down)
    for row, down in (("top", 0.0), ("", 0.5), ("bottom", 1.0))
    for column, across in (("left", 0.0), ("", 0.5), ("right", 1.0))
}


def class_of(node: Node) -> str:
    """It was `type`, then `class` in Tiled 1.9, then `type` again."""
    return node.text("type", "") or node.text("class", "")


@dataclass
class Tile:
    size: Point = (0.0, 0.0)  # In pixels, as are `offset` and `shapes`.
    offset: Point = (0.0, 0.0)
    anchor: Point | None = None
    fitted: bool = False  # It is drawn at the size of a cell, whatever its own.
    kind: str = ""
    names: list[str] = field(default_factory=list)  # Of its terrains, and last of its tileset.
    properties: Properties = field(default_factory=dict)
    shapes: list[Shape] = field(default_factory=list)

    def outlines(self, gid: int, size: Point) -> list[list[Point]]:
        """Its collision shapes from its top left corner, flipped as `gid` says and stretched to `size`."""
        outlines = []
        for shape in self.shapes:
            shares = [(x / (self.size[0] or 1), y / (self.size[1] or 1)) for x, y in shape.placed()]
            shares = [(y, x) for x, y in shares] if gid & _TRANSPOSE else shares
            shares = [(1 - x if gid & _FLIP_X else x, 1 - y if gid & _FLIP_Y else y) for x, y in shares]
            outline = [(x * size[0], y * size[1]) for x, y in shares]
            outlines.append(outline + outline[-2:0:-1] if shape.name == "polyline" else outline)
        return outlines

    def size_in_layer(self, gid: int, cell: Point) -> Point:
        return cell if self.fitted or not all(self.size) else self.size[::-1] if gid & _TRANSPOSE else self.size


class Tileset:
    def __init__(self, node: Node, folder: str, classes: Classes) -> None:
        self._size = node.number("tilewidth", 0), node.number("tileheight", 0)
        self._node = node
        self.plain = self._blank(self._size)
        self.tiles: dict[int, Tile] = {}
        for entry in _entries(node):
            with at(entry.place("tile", "id")):
                # In a collection of images, each tile has its own size, and may be a part of its image.
                width = entry.number("width", entry.number("imagewidth", self._size[0]))
                height = entry.number("height", entry.number("imageheight", self._size[1]))
                tile = self.tiles[entry.whole("id")] = self._blank((width, height))
                tile.kind = class_of(entry)
                tile.properties = classes.of(entry, tile.kind, folder)
                shapes = map(shape_of, entry.child("objectgroup").children("objects"))
                tile.shapes = [shape for shape in shapes if shape.name not in ("point", "text")]
        for terrains in node.children("wangsets"):
            names = [colour.text("name", "") for colour in terrains.children("colors")]
            for entry in terrains.children("wangtiles") if names else ():
                ids = entry.get("wangid")
                used = {whole(each, "'wangid'") for each in (ids if isinstance(ids, list) else str(ids).split(","))}
                tile = self.tiles.setdefault(entry.whole("tileid"), self._blank(self._size))
                tile.names[:0] = [names[index - 1] for index in sorted(used) if 0 < index <= len(names)]

    def _blank(self, size: Point) -> Tile:
        node, offset = self._node, self._node.child("tileoffset")
        return Tile(
            size,
            (offset.number("x", 0), offset.number("y", 0)),
            _ANCHORS.get(node.text("objectalignment", "")),
            node.text("tilerendersize", "") == "grid",
            names=[node.text("name", "")],
        )


def _entries(tileset: Node) -> list[Node]:
    if not isinstance(tileset.get("tiles", {}), dict):
        return tileset.children("tiles")
    # JSON before Tiled 1.2 keeps three tables, each by the tile's id.
    tiles, properties, types = (tileset.child(key) for key in ("tiles", "tileproperties", "tilepropertytypes"))
    return [
        Node(
            tiles.child(id).data
            | {"id": id, "properties": properties.get(id, None), "propertytypes": types.get(id, None)}
        )
        for id in tiles.data | properties.data
    ]


class Palette:
    """Finds the tile for a gid. One that no tileset has is a plain tile, as Tiled too keeps it."""

    def __init__(self, tilesets: list[tuple[int, Tileset]]) -> None:
        self._tilesets = sorted(tilesets, key=lambda pair: pair[0])

    def __getitem__(self, gid: int) -> Tile:
        index = bisect.bisect_right(self._tilesets, gid & ID_BITS, key=lambda pair: pair[0])
        if not index:
            return Tile()
        first, tileset = self._tilesets[index - 1]
        return tileset.tiles.get((gid & ID_BITS) - first, tileset.plain)


@dataclass
class Template:
    node: Node
    properties: Properties
    palette: Palette


class Library:
    """Reads each file once. Files are named from the map's folder."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.classes = Classes(path)
        self._tilesets: dict[str, Tileset] = {}
        self._templates: dict[str, Template] = {}

    def _open(self, name: str, kind: str) -> Node:
        path = beside(self._path, name)
        try:
            data = contents_of(path)
        except LevelError as error:
            raise LevelError(f"{error}: {path}") from None
        is_json = data[:64].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")
        root = from_json(data) if is_json else tmx.parse(data)
        if root.get("type", kind) != kind:
            raise LevelError(f"it is not a {kind}, but a {shown(root.get('type'))}")
        return root

    def palette(self, entries: list[Node], folder: str = "") -> Palette:
        tilesets = []
        for entry in entries:
            with at(entry.place("tileset", "source", "name")):
                tilesets.append((entry.whole("firstgid", 1), self._tileset(entry, folder)))
        return Palette(tilesets)

    def _tileset(self, entry: Node, folder: str) -> Tileset:
        source = entry.text("source", "")
        if not source or source.startswith((":/", "qrc:")):  # The latter are built into Tiled.
            return Tileset(entry, folder, self.classes)
        name = _joined(folder, source)
        if name not in self._tilesets:
            self._tilesets[name] = Tileset(self._open(name, "tileset"), posixpath.dirname(name), self.classes)
        return self._tilesets[name]

    def template(self, source: str) -> Template:
        name = _joined("", source)
        if name not in self._templates:
            with at(f"template {source!r}"):
                root, folder = self._open(name, "template"), posixpath.dirname(name)
                node = Node(root.get("object"), "'object'")
                palette = self.palette([root.child("tileset")] if "tileset" in root else [], folder)
                self._templates[name] = Template(node, self.classes.own(node, folder), palette)
        return self._templates[name]


def _joined(folder: str, source: str) -> str:
    return posixpath.normpath(posixpath.join(folder, source.replace("\\", "/")))
