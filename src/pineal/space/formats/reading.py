"""Tells what kind of level a file holds, and hands it to the reader for that kind."""

import json
import os
import re
from pathlib import Path
from typing import Any

from pineal.space.formats import letters
from pineal.space.formats.documents import at, contents_of, from_json, text_of
from pineal.space.formats.ground import Rules
from pineal.space.level import Level, LevelError

_XML = (".tmx", ".tsx", ".tx", ".xml")
_JSON = (".tmj", ".tsj", ".tj", ".json", ".ldtk", ".ldtkl")


def load(source: Any, name: str | None, scale: Any, walls: Any, legend: Any) -> Level:
    rules = Rules(walls, legend)
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    if isinstance(source, str) and "\n" in source:
        raise LevelError("Level.load takes the path of a file; give a drawing to Level.from_text")
    with at(path):
        if path is None:
            from pineal.space.formats import arrays

            level = arrays.from_array(source, rules)
        else:
            level = _from_file(path, name, rules)
        contents = level._contents
        if not contents.name:
            contents.name = path.stem if path else ""
            if name not in (None, contents.name):
                raise LevelError(f"it has no level {name!r}; it holds only one, so leave the name out")
        rules.check_walls()
        contents.marks = rules.marks
        if scale == "pixels":
            if len(set(contents.pixels)) != 1:
                cells = "{:g} by {:g} pixels".format(*contents.pixels) if contents.pixels else "not drawn in pixels"
                raise LevelError(f"scale='pixels' needs square cells, and these are {cells}; give scale a number")
            scale = contents.pixels[0]
    return level._at(scale)


def _from_file(path: Path, name: str | None, rules: Rules) -> Level:
    data, suffix = contents_of(path), path.suffix.lower()
    if not data.strip():
        raise LevelError("it is empty")
    if suffix in (".npy", ".npz") or data.startswith((b"\x93NUMPY", b"PK\x03\x04")):
        from pineal.space.formats import arrays

        return arrays.from_npz(data, name, rules) if data.startswith(b"PK") else arrays.from_npy(data, rules)
    start = data[:1024].decode(json.detect_encoding(data), "replace").lstrip()
    if suffix in _XML + _JSON or re.match(r'<(\?xml|map\s)|\{\s*"', start):
        from pineal.space.formats import ldtk, tiled, tmx

        root = tmx.parse(data) if suffix in _XML or start.startswith("<") else from_json(data)
        if ldtk.is_ldtk(root) or suffix in (".ldtk", ".ldtkl"):
            return ldtk.read(root, path, name, rules)
        if root.get("type", "map") != "map" or not ("layers" in root or "orientation" in root):
            kind = root.get("type", None)
            what = f"a Tiled {kind}" if kind in ("tileset", "template", "world") else "something else"
            raise LevelError(f"it is not a Tiled map or an LDtk project, but {what}")
        return tiled.read(root, path, rules)
    if re.match(r"(?i)(type|height|width)\s", start):
        return letters.moving_ai(text_of(data), rules)
    if "\0" in start:
        raise LevelError("it is not a level; Pineal reads Tiled, LDtk, Moving AI, text and numpy files")
    return letters.drawing(text_of(data), rules)
