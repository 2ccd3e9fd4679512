"""Files that are broken, or made to do harm."""

import base64
import gzip
import json
import random
import re
import shutil
import tracemalloc
import zlib
from pathlib import Path

import numpy as np
import pytest
import zstandard

from pineal import Level, LevelError

HERE = Path(__file__).parent
ODD = [None, True, -1, 0, 1.5, 2**31, 10**30, 1e308, float("nan"), "", "x", "-7", "\ud800", "a\0b", [], [[]], {}, [{}]]


def refused(path, expected):
    """Without taking much memory."""
    tracemalloc.start()
    try:
        with pytest.raises(LevelError, match=expected):
            Level.load(path)
        assert tracemalloc.get_traced_memory()[1] < 20 * 2**20
    finally:
        tracemalloc.stop()


def packed(data, compression, size='width="4" height="3"'):
    text = base64.b64encode(data).decode()
    return f'<layer name="Walls" {size}><data encoding="base64" compression="{compression}">{text}</data></layer>'


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<tileset firstgid="9" source="lost.tsx"/>', r"tileset 'lost.tsx' \(line 3\): there is no such file"),
        ('<tileset firstgid="9" source="cut.tsx"/>', r"tileset 'cut.tsx' \(line 3\): line 2, column 1: .* cut short"),
        ('<tileset firstgid="9" source="map.tmx"/>', "it is not a tileset, but a 'map'"),
        (
            '<objectgroup name="Cast">\n<object id="7" template="lost.tx"/></objectgroup>',
            r"layer 'Cast' \(line 3\): object '7' \(line 4\): template 'lost.tx': there is no such file",
        ),
        ('<objectgroup><object x="left"/></objectgroup>', "'x' must be a number, not 'left'"),
        ('<objectgroup><object x="1e12"/></objectgroup>', "too far out"),
        ('<properties><property name="n" type="int" value="1.5"/></properties>', "property 'n'.* a whole number"),
        ('<layer name="A" width="4" height="3"><data encoding="csv">1,2</data></layer>', "'A'.* 2 tiles, but 4 by 3"),
        ('<layer width="1" height="1"><data encoding="csv">x</data></layer>', "a tile must be a number, not 'x'"),
        (packed(zlib.compress(bytes(48))[:-3], "zlib"), r"layer 'Walls' \(line 3\): its zlib data is cut short"),
        (packed(b"nonsense", "gzip"), "its gzip data is damaged"),
        (packed(b"nonsense", "zstd"), "its zstd data is damaged"),
        (packed(b"nonsense", "lzma"), "its compression is 'lzma'"),
        ("<layer></objectgroup>", r"line 3, column 10: the XML is broken \(mismatched tag\)"),
    ],
)
def test_a_fault_is_named_with_its_file_and_place(tiled, body, expected):
    tiled.write("cut.tsx", "<tileset>\n<tile")
    refused(tiled.file(body), f"map.tmx: .*{expected}")


@pytest.mark.parametrize("name", ["corners/zlib.tmx", "corners/group.tmj", "cellar.ldtk"])
def test_a_truncated_file_is_named_with_the_line(tmp_path, name):
    data, path = (HERE / name).read_bytes().strip(), tmp_path / Path(name).name
    for length in range(1, len(data), 23):
        path.write_bytes(data[:length])
        with pytest.raises(LevelError, match=rf"{path.name}: line \d+, column \d+: .*cut short"):
            Level.load(path)


@pytest.mark.parametrize(
    ("name", "key"), [("corners/group.tmj", "tilewidth"), ("corners/group.tmj", "name"), ("cellar.ldtk", "pxWid")]
)
def test_a_key_that_is_given_twice_is_named_with_both_places(tiled, name, key):
    before, _, after = (HERE / name).read_text().partition(f'"{key}"')
    path, line = tiled.write(Path(name).name, f'{before}\n"{key}": 1,\n  "{key}"{after}'), before.count("\n") + 2
    refused(
        path, f"{path.name}: line {line + 1}, column 3: '{key}' is given twice; it is also at line {line}, column 1$"
    )


def test_keys_are_told_apart_as_json_reads_them_in_any_file_that_a_map_names(tiled):
    path = tiled.file('<tileset firstgid="9" source="a.tsj"/>')
    sound = r'{"name": "\"name\": } { \\", "a": [{"name": "name"}, {"name": ""}]'
    tiled.write("a.tsj", sound + "}")
    assert Level.load(path).width == 4
    tiled.write("a.tsj", sound + ',\n"n\\u0061me" : ""}')
    refused(path, "tileset 'a.tsj'.*: line 2, column 1: 'name' is given twice; it is also at line 1, column 2$")


@pytest.mark.parametrize(
    ("compression", "compress"), [("zlib", zlib.compress), ("gzip", gzip.compress), ("zstd", zstandard.compress)]
)
def test_a_compression_bomb_is_never_unpacked(tiled, compression, compress):
    refused(tiled.file(packed(compress(bytes(40 * 2**20)), compression)), "unpacks to more than the 12 tiles")


def test_what_is_too_large_is_refused_before_it_is_made(tiled):
    refused(tiled.file("", width=100_000, height=100_000), "too large: 100,000 by 100,000 cells")
    refused(tiled.file(packed(b"", "zlib", 'width="9999" height="9999"')), "layer 'Walls'.*too large")
    for far, expected in ((900_000, "too large: 900,001 by 900,001"), (-2_000_000_000, "chunk at .* too far out")):
        chunk = f'<chunk x="{far}" y="{far}" width="1" height="1">1</chunk>'
        refused(tiled.file(f'<layer><data encoding="csv">{chunk}</data></layer>', infinite=1), expected)
    project = json.loads((HERE / "cellar.ldtk").read_text())
    project["levels"][0] |= {"pxWid": 10**6, "pxHei": 10**6}
    refused(tiled.write("a.ldtk", project), "too large")


def test_many_large_layers_are_refused_before_any_is_unpacked(tiled):
    layer = packed(zstandard.compress(bytes(4 * 4096 * 4096)), "zstd", 'width="4096" height="4096"')
    refused(tiled.file(layer * 9, width=4096, height=4096), "more than 8 layers")


def test_deep_nesting_is_refused(tiled):
    refused(tiled.file("<group>" * 100_000 + "</group>" * 100_000), "line 3: it is nested too deeply")
    refused(tiled.write("a.tmj", '{"layers": ' + "[" * 100_000), "nested too deeply")
    root = json.loads((HERE / "corners/type.tmj").read_text())
    for _ in range(100):
        root["layers"] = [{"type": "group", "layers": root["layers"]}]
    refused(tiled.write("a.tmj", root), "nested too deeply")
    members = [{"name": name, "type": "class", "propertyType": "Guard", "value": {}} for name in "ab"]
    tiled.write("a.tiled-project", {"propertyTypes": [{"name": "Guard", "members": members}]})
    refused(tiled.file('<objectgroup><object type="Guard"/></objectgroup>'), "class 'Guard': it is nested too deeply")


def test_entities_are_refused_but_old_tiled_s_doctype_is_not(tiled, drawn):
    root = tiled.file(tiled.layer("Walls")).read_text()
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for entities in (f'<!ENTITY e0 "ha">{laughs}', '<!ENTITY e9 SYSTEM "map.tmx">'):
        refused(tiled.write("a.tmx", f"<!DOCTYPE map [{entities}]>{root.replace('Walls', '&e9;')}"), "an XML entity")
    old = f'<?xml version="1.0"?>\n<!DOCTYPE map SYSTEM "map.dtd">\n{root}'
    assert drawn(Level.load(tiled.write("a.tmx", old))) == "#... .... ...."


def slots(tree):
    for key in list(tree) if isinstance(tree, dict) else range(min(len(tree), 8)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from slots(tree[key])


def mutated(data, rng):
    if data.startswith(b"{"):
        owner, key = rng.choice(list(slots(tree := json.loads(data))))
        if rng.random() < 0.2:
            del owner[key]
        else:
            owner[key] = rng.choice(ODD)
        return json.dumps(tree).encode()
    if data.startswith(b"<") and rng.random() < 0.8:
        found = rng.choice(list(re.finditer(rb' (\w+)="[^"]*"', data)))
        other = rng.choice([b"", b' %s="%a"' % (found[1], rng.choice(ODD)), b' %s=""' % found[1]])
        return data[: found.start()] + other + data[found.end() :]
    at = rng.randrange(len(data))
    return data[:at] + rng.randbytes(rng.randint(0, 2)) + data[at + rng.randint(0, 2) :]


@pytest.mark.slow
def test_a_mutated_file_loads_or_is_refused_and_never_crashes(tmp_path):
    folder = shutil.copytree(HERE / "corners", tmp_path / "corners")
    shutil.copy(HERE / "cellar.ldtk", folder)
    np.save(folder / "a.npy", np.eye(3))
    np.savez_compressed(folder / "a.npz", walkable=np.eye(3), cost=np.ones((3, 3)))
    (folder / "a.map").write_text("type octile\nheight 1\nwidth 2\nmap\n.@\n")
    users = {"n.tx": "template.tmx", "t.tsj": "tsj.tmx", "t.png": "t.png"}
    rng, loaded, failed = random.Random(0), 0, 0
    for path in sorted(folder.iterdir()):
        data = path.read_bytes()
        for _ in range(400 if path.suffix == ".ldtk" else 40):
            path.write_bytes(mutated(data, rng))
            try:
                level = Level.load(folder / users.get(path.name, path.name))
                json.dumps([vars(each) for each in level.objects()], allow_nan=False, ensure_ascii=False).encode()
                loaded += 1
            except LevelError as error:
                assert str(error).startswith(str(folder))
                failed += 1
        path.write_bytes(data)
    assert min(loaded, failed) > 400
