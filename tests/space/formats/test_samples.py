"""The editors' own examples, against their raw data."""

import base64
import json
import struct
import zlib
from xml.etree import ElementTree

import pytest

from pineal import Level, LevelError


@pytest.mark.parametrize("name", ["desert", "forest", "island"])
def test_tiled_s_examples(samples, name):
    path = samples / "tiled" / f"{name}.tmx"
    root = ElementTree.parse(path).getroot()
    layers = []
    for layer in root.iter("layer"):
        data = layer.find("data")
        if data.get("encoding") == "csv":
            gids = list(map(int, data.text.split(",")))
        else:
            gids = [gid for (gid,) in struct.iter_unpack("<I", zlib.decompress(base64.b64decode(data.text)))]
        layers.append([gid % 2**28 for gid in gids])
        assert Level.load(path, walls=layer.get("name")).opaque.ravel().tolist() == [gid > 0 for gid in gids]
    odd = [any(gid % 2 for gid in cell) for cell in zip(*layers, strict=True)]
    assert Level.load(path, walls=range(1, 1000, 2)).opaque.ravel().tolist() == odd

    level = Level.load(path, scale="pixels")
    assert (level.width, level.height, level.walkable.all()) == (int(root.get("width")), int(root.get("height")), True)
    for raw, read in zip(root.iter("object"), level.objects(), strict=True):
        x, y, width, height = (float(raw.get(key, 0)) for key in ("x", "y", "width", "height"))
        assert (read.id, read.name, read.kind) == (int(raw.get("id")), raw.get("name", ""), raw.get("type", ""))
        assert read.pos == pytest.approx((x + width / 2, y + (-height if raw.get("gid") else height) / 2))


@pytest.mark.parametrize(
    ("name", "orientation"), [("hexagonal-mini", "hexagonal"), ("isometric_staggered_grass_and_water", "staggered")]
)
def test_tiled_s_other_orientations(samples, name, orientation):
    with pytest.raises(LevelError, match=f"orientation is '{orientation}'"):
        Level.load(samples / "tiled" / f"{name}.tmx")


@pytest.mark.parametrize("name", ["SeparateLevelFiles", "Typical_TopDown_example"])
def test_ldtk_s_examples(samples, name):
    path = samples / "ldtk" / f"{name}.ldtk"
    for raw in json.loads(path.read_bytes())["levels"]:
        level = Level.load(path, name=raw["identifier"], scale="pixels")
        layers = (
            raw["layerInstances"] or json.loads((path.parent / raw["externalRelPath"]).read_bytes())["layerInstances"]
        )
        (grid,) = [layer for layer in layers if layer["__type"] == "IntGrid"]
        assert (level.width, level.walkable.ravel().tolist()) == (grid["__cWid"], [not v for v in grid["intGridCsv"]])
        entities = [entity for layer in layers for entity in layer["entityInstances"]]
        for entity, read in zip(entities, level.objects(), strict=True):
            sizes = entity["width"], entity["height"]
            centre = [
                at + (0.5 - pivot) * size
                for at, pivot, size in zip(entity["px"], entity["__pivot"], sizes, strict=True)
            ]
            assert (read.id, read.kind, list(read.pos)) == (entity["iid"], entity["__identifier"], centre)
            assert list(read.properties) == [field["__identifier"] for field in entity["fieldInstances"]]
