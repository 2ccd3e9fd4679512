"""Tiled's two file forms, its objects, and its geometry."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import pineal
from pineal import Level, LevelError

CORNERS = Path(__file__).with_name("corners")
TILES = ["b64", "csv_flip", "gzip", "xml", "zlib", "zstd"]
# The file: its one object's name, class, place in pixels, and properties.
OBJECTS = {
    "class": ("", "Guard", (1, 2), {}),
    "type": ("", "Guard", (1, 2), {}),
    "classprop": ("", "", (1, 2), {"s": {"range": 7}}),
    "group": ("", "Guard", (101, 52), {}),
    "multiline": ("", "", (1, 2), {"s": "a\nb"}),
    "objref": ("", "", (1, 2), {"target": 1}),
    "propname": ("", "", (1, 2), {"name": "Ann"}),
    "template": ("npc", "Guard", (9, 10), {"hp": 9, "tool": "axe"}),
    "tileobj": ("", "Wall", (8, 24), {"hp": 5}),
}


@pytest.fixture(scope="module", params=["as written", "with a BOM and CRLF"])
def corners(request, tmp_path_factory):
    if request.param == "as written":
        return CORNERS
    folder = tmp_path_factory.mktemp("levels") / "rez de chaussée"
    shutil.copytree(CORNERS, folder, ignore=shutil.ignore_patterns("*.png"))
    for path in folder.iterdir():
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    return folder


@pytest.mark.parametrize("suffix", ["tmx", "tmj"])
def test_every_encoding_of_tiles_gives_the_same_cells(corners, drawn, suffix):
    for name in [*TILES, "hexrot", "infinite"]:
        assert drawn(Level.load(corners / f"{name}.{suffix}")) == ".# #.", name
    assert drawn(Level.load(corners / f"tsj.{suffix}", walls=1)) == "#. .#"
    assert Level.load(corners / f"infinite.{suffix}", scale="pixels").origin == (-32, -32)


@pytest.mark.parametrize("name", OBJECTS)
def test_an_object_is_the_same_in_both_forms(corners, name):
    (a,), (b,) = (Level.load(corners / f"{name}.{suffix}", scale="pixels").objects() for suffix in ("tmx", "tmj"))
    assert (a.name, a.kind, a.pos, a.properties) == OBJECTS[name]
    assert vars(a) == vars(b)


def test_properties_have_their_types_in_both_forms(tiled):
    senses = {"range": 7, "eye": {"tint": "#80102030", "open": True}}
    plain = [("i", "int", -3), ("f", "float", 2), ("b", "bool", True), ("c", "color", "#ff0080"), ("d", "color", "")]
    plain += [("file", "file", "../a.ogg"), ("to", "object", 4), ("nobody", "object", 0), ("s", "string", "7")]
    xml = "".join(f'<property name="{n}" type="{t}" value="{str(v).lower()}"/>' for n, t, v in plain)
    xml += """<property name="senses" type="class"><properties><property name="range" type="int" value="7"/>
        <property name="eye" type="class"><properties><property name="tint" type="color" value="#80102030"/>
        <property name="open" type="bool" value="true"/></properties></property></properties></property>
        <property name="list" type="list"><item type="int" value="1"/><item value="x"/></property>"""
    plain += [("senses", "class", senses), ("list", "list", [{"type": "int", "value": 1}, {"value": "x"}])]
    root = json.loads((CORNERS / "type.tmj").read_text())
    root["properties"] = [{"name": n, "type": t, "value": v} for n, t, v in plain]
    expected = {"i": -3, "f": 2.0, "b": True, "c": (255, 0, 128, 255), "d": None, "file": "../a.ogg", "to": 4}
    expected |= {"nobody": None, "s": "7", "senses": {"range": 7, "eye": {"tint": (16, 32, 48, 128), "open": True}}}
    for level in (tiled.load(f"<properties>{xml}</properties>"), Level.load(tiled.write("map.json", root))):
        assert repr(level.properties) == repr(expected | {"list": [1, "x"]})


def test_json_from_before_1_2_has_its_properties_in_tables(tiled, drawn):
    root = json.loads((CORNERS / "csv_flip.tmj").read_text())
    root["properties"], root["propertytypes"] = {"floors": "2"}, {"floors": "int"}
    root["tilesets"][0] |= {"tiles": {"1": {"type": "Rug"}}, "tileproperties": {"0": {"collides": "true"}}}
    level = Level.load(tiled.write("old.json", root))
    assert (drawn(level), level.properties) == ("#. .#", {"floors": 2})


def test_an_instance_overrides_its_template_then_its_tile_then_its_class(tiled):
    members = [{"name": name, "type": "string", "value": "class"} for name in "abcd"]
    members.append({"name": "eye", "type": "class", "propertyType": "Eye", "value": {"cone": 90}})
    eye = [{"name": "range", "type": "int", "value": 5}, {"name": "cone", "type": "int", "value": 360}]
    tiled.write(
        "game.tiled-project",
        {"propertyTypes": [{"name": "Guard", "members": members}, {"name": "Eye", "members": eye}]},
    )
    tile = tiled.properties(a="tile", b="tile", c="tile")
    tiled.write(
        "art/people.tsx", f'<tileset tilewidth="16" tileheight="32"><tile id="2" class="Guard">{tile}</tile></tileset>'
    )
    own = [{"name": "a", "value": "template"}, {"name": "b", "value": "template"}]
    own.append({"name": "voice", "type": "file", "value": "../sounds/halt.ogg"})
    template = {
        "tileset": {"firstgid": 1, "source": "..\\people.tsx"},
        "object": {"id": 9, "gid": 3, "properties": own},
    }
    tiled.write("art/templates/guard.tj", template)
    instance = f'<object id="1" template="art/templates/guard.tj" x="16" y="48">{tiled.properties(a="own")}</object>'
    (guard,) = tiled.load(f"<objectgroup>{instance}</objectgroup>").objects("Guard")
    assert (guard.id, guard.pos, guard.size, guard.shape) == (1, (1.5, 2), (1, 2), "tile")
    assert [guard.a, guard.b, guard.c, guard.d] == ["own", "template", "tile", "class"]
    assert (guard.voice, guard.eye) == ("art/sounds/halt.ogg", {"range": 5, "cone": 90})


@pytest.mark.parametrize(
    ("attributes", "inner", "shape", "pos", "size"),
    [
        ('width="32" height="16"', "", "rectangle", (48, 40), (32, 16)),
        ('width="32" height="16" rotation="90"', "", "rectangle", (24, 48), (32, 16)),
        ('width="32" height="16"', "<ellipse/>", "ellipse", (48, 40), (32, 16)),
        ('width="32" height="16"', "<capsule/>", "capsule", (48, 40), (32, 16)),
        ('width="32" height="16"', "<text>Hello</text>", "text", (48, 40), (32, 16)),
        ('gid="2147483649" width="32" height="16"', "", "tile", (48, 24), (32, 16)),
        ('gid="1" width="32" height="16" rotation="90"', "", "tile", (40, 48), (32, 16)),
        ('gid="50" width="32" height="16"', "", "tile", (32, 32), (32, 16)),
        ('gid="60"', "", "tile", (26, 44), (16, 16)),
        ('rotation="180"', '<polygon points="0,0 16,0 16,-32"/>', "polygon", (24, 48), (16, 32)),
        ("", "<point/>", "point", (32, 32), (0, 0)),
    ],
)
def test_pos_is_the_centre(tiled, attributes, inner, shape, pos, size):
    sets = '<tileset firstgid="50" objectalignment="center" tilewidth="16" tileheight="16"/>'
    sets += '<tileset firstgid="60" objectalignment="topright" tilewidth="16" tileheight="16">'
    sets += '<tileoffset x="2" y="4"/></tileset>'
    body = f'{sets}<objectgroup><object x="32" y="32" {attributes}>{inner}</object></objectgroup>'
    (thing,) = tiled.load(body, options={"scale": "pixels"}).objects()
    assert (thing.shape, thing.pos, thing.size) == (shape, pos, size)


def test_an_isometric_map_is_a_square_grid_seen_aslant(tiled, drawn):
    things = '<object x="48" y="16"/><object x="32" y="32" width="64" height="32"/>'
    things += '<object gid="1" x="96" y="64" width="64" height="96"/>'  # A tall picture, standing on cell (2, 1).
    things += '<object x="32" y="32" rotation="90"><polyline points="0,0 32,32"/></object>'  # Down the screen, turned.
    lowered = '<objectgroup offsetx="32" offsety="16"><object x="16" y="16"/></objectgroup>'
    body = tiled.layer("Walls", "0100 0000 0000") + f"<objectgroup>{things}</objectgroup>{lowered}"
    level = tiled.load(body, orientation="isometric", tilewidth=64, tileheight=32)
    point, box, tile, line, moved = level.objects()
    assert drawn(level) == ".#.. .... ...."
    assert (point.pos, box.pos, box.size, tile.pos, moved.pos) == ((1.5, 0.5), (2, 1.5), (2, 1), (2.5, 1.5), (1.5, 0.5))
    assert line.points == [(1, 1), (0.5, 1.5)]


@pytest.mark.parametrize("orientation", ["hexagonal", "staggered", "oblique"])
def test_other_orientations_are_refused_by_name(tiled, orientation):
    with pytest.raises(LevelError, match=f"its orientation is '{orientation}'"):
        tiled.load("", orientation=orientation)


def test_oblong_cells_have_no_one_size_in_pixels(tiled):
    body = '<objectgroup><object x="24" y="12"/></objectgroup>'
    assert tiled.load(body, tileheight=8).objects()[0].pos == (1.5, 1.5)
    with pytest.raises(LevelError, match="these are 16 by 8 pixels"):
        tiled.load(body, options={"scale": "pixels"}, tileheight=8)


def test_an_infinite_map_holds_its_tiles_and_its_objects(tiled, drawn):
    chunks = '<chunk x="-4" y="0" width="2" height="1">0,1</chunk><chunk x="0" y="1" width="2" height="1">1,0</chunk>'
    body = f'<layer name="Walls"><data encoding="csv">{chunks}</data></layer>'
    body += '<layer name="Empty" width="4" height="3"><data encoding="base64" compression="zlib"/></layer>'
    body += '<objectgroup><object name="yard" x="-16" y="-16" width="48" height="16"/></objectgroup>'
    level = tiled.load(body, infinite=1)
    assert (drawn(level), level.origin, level.objects()[0].pos) == ("..... #.... ...#.", (-3, -1), (3.5, 0.5))
    assert level.regions["yard"].contains((2.5, 0.5))


def test_ids_are_unique_though_the_file_s_are_not(tiled):
    level = tiled.load('<objectgroup><object/><object id="2"/><object id="2"/><object id="1"/></objectgroup>')
    assert [each.id for each in level.objects()] == [3, 2, 4, 1]


def test_named_areas_are_regions(tiled):
    big, small = 'width="32" height="32"', 'width="16" height="16"'
    things = f'<object name="yard" {big}/><object name="yard" x="16" y="16" {big}/><object name="door" {small}/>'
    things += f'<object name="niche" type="Room" {small}/><object {big}/><object name="tree" gid="1" {big}/>'
    things += f'<object name="gate" {big}>{tiled.properties(region=False)}</object>'
    regions = tiled.load(f"<objectgroup>{things}</objectgroup>").regions
    assert list(regions) == ["yard", "niche"]
    xs, ys = np.array([0.5, 1.5, 2.5, 2.5]), np.array([0.5, 1.5, 2.5, 0.5])
    assert regions["yard"].contains((xs, ys)).tolist() == [True, True, True, False]


def test_objects_and_regions_go_straight_into_a_world(tiled):
    route = '<property name="route" type="object" value="2"/><property name="hp" type="int" value="3"/>'
    things = f'<object id="1" type="Guard" x="8" y="8"><properties>{route}</properties></object>'
    things += '<object id="2" x="8" y="40"><polyline points="0,0 48,0"/></object>'
    things += '<object id="3" name="yard" x="32" width="32" height="48"/>'
    level = tiled.load(f"<objectgroup>{things}</objectgroup>", options={"scale": "pixels"})
    level = pickle.loads(pickle.dumps(level))
    contract, seen = pineal.Contract(), []
    contract.expose("Guard", "hp", speed=32)
    for name, shape in level.regions.items():
        contract.region(name, shape)
    mind = pineal.Mind(contract)

    @mind.goal("patrol", when=True, every=None)
    async def patrol(me):
        for point in me.params["route"]:
            await me.do("goto", point)
            seen.append((me.body.region, me.body.hp))

    guard, line, _ = level.objects()
    guard.hp -= 1
    with pineal.World(contract, level, strict=True) as world:
        world.add(guard, mind, kind=guard.kind, params={"route": {line.id: line}[guard.route].points})
        for _ in range(60):
            world.step(0.1)
    assert (seen, guard.pos, guard.properties["hp"]) == ([(None, 2), ("yard", 2)], pytest.approx((56, 40)), 2)
    assert (level.objects()[0].pos, level.objects()[0].hp, level.walkable.flags.writeable) == ((8, 8), 3, False)


@pytest.mark.parametrize("split", [True, False])
def test_a_wide_door_blocks_in_pieces_that_open_together(tiled, split, caplog):
    things = '<object id="1" type="Guard" x="8" y="8"/><object id="2" type="Gate" x="16" width="16" height="48">'
    level = tiled.load(
        f"<objectgroup>{things}{tiled.properties(open=False)}</object></objectgroup>", options={"scale": 2}
    )
    contract = pineal.Contract()
    contract.expose("Guard", speed=4)
    contract.expose("Gate", "open", blocks="not me.open")
    with pineal.World(contract, level, strict=True) as world:
        guard, *gate = (world.add(each, kind=each.kind) for each in level.objects(split=split))

        def cross():
            walk = world.request(guard, "goto", (7, 1))
            while not walk.done:
                world.step(0.1)
            return walk.code

        assert ("split=True" in caplog.text, cross()) == ((False, "blocked") if split else (True, "ok"))
        assert [(each.id, each.pos[1]) for each in gate] == ([(2, 1), ("2/2", 3), ("2/3", 5)] if split else [(2, 3)])
        gate[-1].open = True
        assert (gate[0].open, cross()) == (True, "ok")
