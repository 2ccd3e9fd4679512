import copy
import json
from pathlib import Path

import pytest

from pineal import Level, LevelError

CELLAR = Path(__file__).with_name("cellar.ldtk")


@pytest.fixture
def project():
    return json.loads(CELLAR.read_text())


def test_values_and_tiles_mean_what_they_are_called(drawn):
    level = Level.load(CELLAR)
    assert drawn(level) == "#=..#. #..%.."
    assert level.material.tolist() == [["stone", "Water", "", "dirt", "", "rubble"], ["", "", "moss", "", "", ""]]
    assert level.cost[1].tolist() == [1, 1, 3, 1, 1, 1]


@pytest.mark.parametrize(
    "data",
    [
        '{"cost": 4, "material": "wet moss"}',
        "cost:\xa04\r\nmaterial: wet moss ",
        'Slow!\ncost = 4,\nmaterial="wet moss"',
    ],
)
def test_a_tile_s_custom_data_is_read_as_people_type_it(tiled, project, data):
    project["defs"]["tilesets"][0]["customData"][0]["data"] = data
    level = Level.load(tiled.write("a.ldtk", project))
    assert (level.cost[1, 2], level.material[1, 2]) == (4, "wet moss")


def test_a_key_that_is_given_twice_in_custom_data_is_refused(tiled, project):
    project["defs"]["tilesets"][0]["customData"][0] = {"tileId": 7, "data": '{"cost": 4, "cost": 2}'}
    with pytest.raises(LevelError, match="the custom data of tile 7: line 1, column 13: 'cost' is given twice"):
        Level.load(tiled.write("a.ldtk", project))


def test_the_user_can_say_otherwise(drawn):
    assert drawn(Level.load(CELLAR, walls=["dirt", 6, "water"])) == ".=.#.# ...%.."
    level = Level.load(CELLAR, legend={"water": 5})
    assert (drawn(level), level.cost[0, 1]) == ("#...#. #..%..", 5)


def test_where_walls_have_a_layer_of_their_own_the_others_are_not_walls(tiled, drawn, project):
    layers = project["levels"][0]["layerInstances"]
    del layers[:3]
    layers.append(layers[0] | {"__identifier": "Collisions", "intGridCsv": [0] * 6 + [1, 2, 3, 4, 5, 6]})
    assert drawn(Level.load(tiled.write("a.ldtk", project))) == ".=.... #=.##."


def test_a_coarser_layer_covers_several_cells(tiled, drawn, project):
    coarse = {"__identifier": "Walls", "__type": "IntGrid", "__gridSize": 32, "__cWid": 3, "__cHei": 1}
    layers = project["levels"][0]["layerInstances"]
    layers[:3] = [coarse | {"intGridCsv": [0, 1, 0], "__pxTotalOffsetX": 16}]
    assert drawn(Level.load(tiled.write("a.ldtk", project))) == ".=.##. ...##."


def test_entities_have_their_centres_and_typed_fields():
    level = Level.load(CELLAR, scale="pixels")
    guard, room = level.objects()
    assert (guard.id, guard.name, guard.kind, guard.pos, guard.size) == ("g-1", "Gus", "Guard", (24, 20), (16, 24))
    assert repr(guard.properties) == repr(
        {"Name": "Gus", "cost": 50, "pace": 2.0, "tint": (255, 0, 128, 255), "holds": ["Key", None]}
        | {"route": [(12.0, 20.0), (52.0, 28.0)], "post": room.id, "mate": None}
    )
    assert {name: region.area for name, region in level.regions.items()} == {"vault": 32 * 16}
    assert (level.name, level.origin, level.properties) == ("Cellar", (96, -16), {"dark": True})


def test_levels_may_be_in_worlds_and_in_files_of_their_own(tiled, drawn, project):
    (cellar,), project["levels"] = project["levels"], []
    attic = copy.deepcopy(cellar) | {"identifier": "Attic", "iid": "a-1"}
    attic["layerInstances"][-1]["intGridCsv"][:6] = [0, 0, 0, 0, 2, 2]
    own = tiled.write("inn/Attic.ldtkl", attic)
    stub = attic | {"layerInstances": None, "externalRelPath": "inn/Attic.ldtkl"}
    project["worlds"] = [{"identifier": "Inn", "levels": [cellar]}, {"identifier": "Barn", "levels": [stub]}]
    path = tiled.write("inn.ldtk", project)
    assert (Level.load(path).name, Level.load(path).siblings) == ("Cellar", ("Attic",))
    for level in (Level.load(path, name="Attic"), Level.load(path, name="a-1"), Level.load(own)):
        assert (drawn(level), level.name) == ("....== #..%..", "Attic")
    with pytest.raises(LevelError, match="no level 'Loft'; name one of 'Cellar', 'Attic'"):
        Level.load(path, name="Loft")

    project["worlds"][1]["levels"].append(cellar)
    tiled.write("inn.ldtk", project)
    assert Level.load(path, name="Barn/Cellar").siblings == ("Inn/Cellar", "Barn/Attic")
    assert Level.load(own).siblings == ("Inn/Cellar", "Barn/Cellar")
    assert drawn(Level.load(own, name="Inn/Cellar")) == drawn(Level.load(CELLAR))
    with pytest.raises(LevelError, match="more than one level 'Cellar'"):
        Level.load(path, name="Cellar")
    own.unlink()
    with pytest.raises(LevelError, match=r"inn.ldtk: level 'Barn/Attic': .*Attic.ldtkl: there is no such file"):
        Level.load(path, name="attic")
