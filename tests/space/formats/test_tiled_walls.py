"""What makes a cell of a Tiled map a wall, and what else a cell can be."""

import math
import random

import numpy as np
import pytest

from pineal import LevelError

ONE, NONE = "#... .... ....", ".... .... ...."
SHAPE = '<objectgroup><object x="0" y="0" width="3" height="16"/></objectgroup>'


@pytest.mark.parametrize(
    "name", ["Walls", "COLLISION", "collisionLayer", "outer_wall 2", "Obstacles", "Wall and water"]
)
def test_a_layer_named_for_walls_is_walls_even_when_hidden(tiled, drawn, name):
    assert drawn(tiled.load(tiled.layer(name, extra='visible="0"'))) == ONE


@pytest.mark.parametrize(
    "name", ["Ground", "Wallpaper", "Wall_tops", "no collision", "NonSolid", "wall shadows", "Water"]
)
def test_other_layers_are_not(tiled, drawn, name):
    assert drawn(tiled.load(tiled.layer(name))) == NONE


def test_a_group_speaks_for_its_layers_and_moves_them(tiled, drawn):
    inner = tiled.layer("north", extra='offsetx="16"') + tiled.layer("wall shadows", "0000 1000 0000")
    assert drawn(tiled.load(f'<group name="Walls" offsetx="16" offsety="15">{inner}</group>')) == ".... ..#. ...."


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"solid": True}, "#"),
        ({"Collides": "true"}, "#"),
        ({"blocked": ""}, "#"),
        ({"isWalkable": False}, "#"),
        ({"collides": 1}, "#"),
        ({"solid": False}, "."),
        ({"solid": "false"}, "."),
        ({"solid": True, "opaque": False}, "="),
        ({"solid": True, "material": "water"}, "="),
        ({"opaque": True}, "%"),
    ],
)
def test_a_property_counts_on_a_tile_a_layer_or_an_object(tiled, drawn, values, expected):
    said = tiled.properties(**values)
    levels = [
        tiled.load(tiled.layer("a"), f'<tile id="0">{said}</tile>'),
        tiled.load(tiled.layer("a", inner=said)),
        tiled.load(f'<objectgroup><object width="16" height="16">{said}</object></objectgroup>'),
        tiled.load(f'<objectgroup>{said}<object width="16" height="16"/></objectgroup>'),
    ]
    assert list(map(drawn, levels)) == [expected + ONE[1:]] * 4


def test_a_tile_may_excuse_itself_but_only_a_bridge_undoes_what_is_beneath(tiled, drawn):
    tiles = f'<tile id="1">{tiled.properties(solid=False)}</tile><tile id="2">{tiled.properties(bridge=True)}</tile>'
    layers = tiled.layer("Walls", "1211 0000 0000") + tiled.layer("Above", "0023 0000 0000")
    assert drawn(tiled.load(layers, tiles)) == "#.#. .... ...."


def test_the_topmost_cost_and_material_hold_but_a_wall_keeps_its_own(tiled):
    tiles = f'<tile id="0">{tiled.properties(cost=2, material="grass")}</tile>'
    tiles += f'<tile id="1">{tiled.properties(solid=True, material="stone")}</tile>'
    mud = f'<object x="16" width="32" height="16">{tiled.properties(cost=4.5, material="mud")}</object>'
    sword = f'<object gid="9" y="16">{tiled.properties(cost="10 gold", material="iron")}</object>'
    level = tiled.load(tiled.layer("a", "1120 0000 0000") + f"<objectgroup>{mud}{sword}</objectgroup>", tiles)
    assert level.material[0].tolist() == ["grass", "mud", "stone", ""]
    assert level.cost[0, [0, 1, 3]].tolist() == [2, 4.5, 1]


def test_a_collision_shape_blocks_its_tile_and_scenery_but_not_an_entity(tiled, drawn):
    things = '<object gid="1" x="16" y="32"/><object gid="1" type="Guard" x="48" y="48"/>'
    level = tiled.load(tiled.layer("a") + f"<objectgroup>{things}</objectgroup>", f'<tile id="0">{SHAPE}</tile>')
    assert drawn(level) == "#... .#.. ...."


@pytest.mark.parametrize(
    ("flags", "expected"),
    [(0, ".... .... ..#."), (8, ".... .... .#.."), (4, "..#. .... ...."), (2, ".... .... ...#")],
)
def test_a_large_tile_blocks_where_its_shape_is(tiled, drawn, flags, expected):
    trunk = '<objectgroup><object x="18" y="36" width="12" height="12"/></objectgroup>'
    data = ",".join(["0"] * 9 + [str(flags << 28 | 1), "0", "0"])
    layer = f'<layer width="4" height="3"><data encoding="csv">{data}</data></layer>'
    assert drawn(tiled.load(layer, f'<tile id="0"><image width="32" height="48"/>{trunk}</tile>')) == expected


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ('<object x="14" y="-2" width="36" height="20"/>', ".##. .... ...."),
        ('<object x="17" y="0" width="2" height="48"/>', ".#.. .#.. .#.."),
        ('<object x="34" y="18" width="3" height="3"/>', ".... ..#. ...."),
        ('<object x="32" y="0" width="48" height="16" rotation="90"/>', ".#.. .#.. .#.."),
        ('<object width="64" height="48"><ellipse/></object>', ".##. #### .##."),
        ('<object x="8" y="8"><polyline points="0,0 32,0 32,32"/></object>', "###. ..#. ..#."),
        ('<object x="-999" y="32" width="9999" height="99"/>', ".... .... ####"),
        ('<object x="8" y="8"><point/></object>', NONE),
    ],
)
def test_shapes_in_a_collision_layer(tiled, drawn, shape, expected):
    assert drawn(tiled.load(f'<objectgroup name="collisions">{shape}</objectgroup>')) == expected


@pytest.mark.slow
def test_a_polygon_takes_every_centre_in_it_and_no_step_crosses_it(tiled):
    rng = random.Random(1)
    for _ in range(40):
        corners = [(rng.uniform(-20, 150), rng.uniform(-20, 150)) for _ in range(rng.randint(3, 6))]
        shape = f'<object name="p"><polygon points="{" ".join(f"{x},{y}" for x, y in corners)}"/></object>'
        walkable = tiled.load(f'<objectgroup name="walls">{shape}</objectgroup>', width=8, height=8).walkable

        def inside(x, y, corners=corners):
            """By the winding number, which has the parity of a count of crossings."""
            angles = [np.arctan2(b - 16 * y, a - 16 * x) for a, b in corners]
            turns = sum((angles[i] - angles[i - 1] + math.pi) % math.tau - math.pi for i in range(len(angles)))
            return np.round(turns / math.tau) % 2 == 1

        along = np.linspace(0, 1, 33)
        for y, x in np.argwhere(walkable):
            assert not inside(x + 0.5, y + 0.5)
            assert x == 7 or not walkable[y, x + 1] or not inside(x + 0.5 + along, y + 0.5).any()
            assert y == 7 or not walkable[y + 1, x] or not inside(x + 0.5, y + 0.5 + along).any()
        fine = np.linspace(0, 1, 200)
        for y, x in np.argwhere(~walkable):
            assert inside(x + fine[None], y + fine[:, None]).any()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "#..."),
        ({"walls": "trees"}, ".###"),
        ({"walls": ["Oak", "Walls"]}, "##.."),
        ({"walls": "thorny"}, "..#."),
        ({"walls": 4}, "...#"),
        ({"walls": "Hedge"}, "...#"),
        ({"walls": []}, "...."),
        ({"legend": {"Oak": "cover", "Trees": "fence"}}, "#%=="),
    ],
)
def test_the_user_can_say_otherwise(tiled, drawn, options, expected):
    tiles = f'<tile id="1" type="Oak">{tiled.properties(thorny=False)}</tile>'
    tiles += f'<tile id="2">{tiled.properties(thorny=True)}</tile>'
    tiles += '<wangsets><wangset><wangcolor name="Hedge"/><wangtile tileid="3" wangid="0,1,0,1"/></wangset></wangsets>'
    layers = tiled.layer("Walls", "1000") + tiled.layer("Trees", "0234")
    assert drawn(tiled.load(layers, tiles, options, height=1)) == expected


def test_a_terrain_says_what_a_wall_is_made_of_but_a_tileset_does_not(tiled, drawn):
    terrain = '<wangsets><wangset><wangcolor name="Water"/><wangtile tileid="0" wangid="0,1"/></wangset></wangsets>'
    body = f'<tileset firstgid="5" name="brick_water">{terrain}</tileset>' + tiled.layer("Collision", "5600")
    assert drawn(tiled.load(body, height=1)) == "=#.."


def test_a_misspelt_name_for_the_walls_is_an_error(tiled):
    with pytest.raises(LevelError, match=r"nothing in it is called 'Tres'.*did you mean 'Trees'"):
        tiled.load(tiled.layer("Trees"), options={"walls": "Tres"})
