"""Turns Tiled's XML into the shape of its JSON, so that one reader serves both. Values stay text."""

from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers import expat

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from pineal.space.formats.documents import LINE, Node, at, check_depth
from pineal.space.formats.mishaps import character_at, retyping
from pineal.space.level import LevelError

_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
_LISTS = {
    "tileset": "tilesets",
    "tile": "tiles",
    "object": "objects",
    "wangset": "wangsets",
    "wangcolor": "colors",
    "wangtile": "wangtiles",
}
_CUT_SHORT = {expat.errors.codes[message] for message in ("no element found", "unclosed token", "partial character")}


class _Builder(TreeBuilder):
    """Notes each element's line, and stops as soon as the nesting is too deep."""

    expat: Any = None
    depth = 0

    def start(self, tag: Any, attrs: Any, /) -> Element:
        self.depth += 1
        line = self.expat.CurrentLineNumber
        if self.depth > 8:  # Ordinary maps never get here, and so do not pay for the check.
            with at(f"line {line}"):
                check_depth(self.depth)
        return super().start(tag.rpartition("}")[2], {**attrs, LINE: line})

    def end(self, tag: Any, /) -> Element:
        self.depth -= 1
        return super().end(tag.rpartition("}")[2])


def parse(data: bytes) -> Node:
    builder = _Builder()
    parser: Any = DefusedXMLParser(target=builder)  # It allows a DOCTYPE, which it never fetches, but no entities.
    builder.expat = parser.parser
    builder.expat.specified_attributes = True  # Defaults from a DOCTYPE would be copied into every element.
    try:
        parser.feed(data)
        root = parser.close()
    except ParseError as error:
        line, column = error.position
        cause = "cut short" if error.code in _CUT_SHORT else f"broken ({expat.ErrorString(error.code)})"
        cause = retyping(character_at(data, line, column)) or f"the XML is {cause}"
        raise LevelError(f"line {line}, column {column + 1}: {cause}") from None
    except DefusedXmlException:
        line = builder.expat.CurrentLineNumber
        raise LevelError(f"line {line}: it declares an XML entity, which is refused, as it could be a bomb") from None
    except LevelError:
        raise
    except (LookupError, ValueError) as error:
        raise LevelError(f"line 1: its encoding cannot be read ({error})") from None
    tree = _tree(root) | {"type": root.tag}
    if root.tag == "template":
        tree |= {key: tree[f"{key}s"][0] for key in ("object", "tileset") if f"{key}s" in tree}
    return Node(tree)


def _tree(element: Element) -> dict[str, Any]:
    tree: dict[str, Any] = dict(element.attrib)
    lists: dict[str, list[Any]] = {"layers": []} if element.tag == "map" else {}
    for child in element:
        tag = child.tag
        if tag == "objectgroup" and element.tag == "tile":
            tree[tag] = _tree(child)
        elif tag in _LAYERS:
            lists.setdefault("layers", []).append(_tree(child) | {"type": _LAYERS[tag]})
        elif tag in _LISTS:
            lists.setdefault(_LISTS[tag], []).append(_tree(child))
        elif tag == "wangsets":
            tree[tag] = list(map(_tree, child))
        elif tag == "properties":
            tree[tag] = list(map(_property, child.iterfind("property")))
        elif tag == "data":
            tree |= {key: child.get(key) for key in ("encoding", "compression")}
            chunks = [chunk.attrib | {"data": _data(chunk, child)} for chunk in child.iterfind("chunk")]
            tree |= {"chunks": chunks} if chunks else {"data": _data(child, child)}
        elif tag == "image":
            tree |= {"imagewidth": child.get("width"), "imageheight": child.get("height")}
        elif tag in ("polygon", "polyline"):
            tree[tag] = [dict(zip("xy", pair.split(",", 1), strict=False)) for pair in child.get("points", "").split()]
        elif tag in ("ellipse", "point", "capsule"):
            tree[tag] = True
        elif tag in ("text", "tileoffset"):
            tree[tag] = child.attrib | {"text": child.text or ""}
    return tree | lists


def _data(element: Element, data: Element) -> Any:
    return element.text or "" if data.get("encoding") else [tile.get("gid", "0") for tile in element.iterfind("tile")]


def _property(element: Element) -> dict[str, Any]:
    entry: dict[str, Any] = {"value": element.text, **element.attrib}
    if entry.get("type") == "class":
        entry["value"] = list(map(_property, element.iterfind("properties/property")))
    elif entry.get("type") == "list":
        entry["value"] = list(map(_property, element.iterfind("item")))
    return entry
