"""Makers of small level files."""

import json
import os
from pathlib import Path

import pytest

from pineal import Level


class Tiled:
    """Writes a map of 16-pixel cells round some XML."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text if isinstance(text, str) else json.dumps(text), encoding="utf-8")
        return path

    def file(self, body, tiles="", **attributes):
        attributes = {
            "orientation": "orthogonal",
            "width": 4,
            "height": 3,
            "tilewidth": 16,
            "tileheight": 16,
        } | attributes
        head = " ".join(f'{key}="{value}"' for key, value in attributes.items())
        tileset = f'<tileset firstgid="1" name="set" tilewidth="16" tileheight="16">{tiles}</tileset>'
        return self.write("map.tmx", f"<map {head}>\n{tileset}\n{body}\n</map>")

    def load(self, body, tiles="", options=None, **attributes):
        return Level.load(self.file(body, tiles, **attributes), **options or {})

    @staticmethod
    def layer(name, rows="1000 0000 0000", inner="", extra=""):
        """Each digit is a gid."""
        size = f'width="{len(rows.split()[0])}" height="{len(rows.split())}"'
        data = ",".join("".join(rows.split()))
        return f'<layer name="{name}" {size} {extra}>{inner}<data encoding="csv">{data}</data></layer>'

    @staticmethod
    def properties(**values):
        types = {bool: "bool", int: "int", float: "float", str: "string"}
        entries = (
            f'<property name="{name}" type="{types[type(value)]}" value="{str(value).lower()}"/>'
            for name, value in values.items()
        )
        return f"<properties>{''.join(entries)}</properties>"


@pytest.fixture
def tiled(tmp_path):
    return Tiled(tmp_path)


@pytest.fixture
def drawn():
    """A level as `Level.from_text` would have it, with spaces between the rows."""

    def drawn(level):
        rows = zip(level.walkable.tolist(), level.opaque.tolist(), strict=True)
        return " ".join("".join("=#.%"[2 * w + o] for w, o in zip(*row, strict=True)) for row in rows)

    return drawn


@pytest.fixture
def samples():
    """A folder with Tiled's examples in `tiled/` and LDtk's in `ldtk/`."""
    if "PINEAL_DATA" not in os.environ:
        pytest.skip("set PINEAL_DATA to the folder of sample levels")
    return Path(os.environ["PINEAL_DATA"])
