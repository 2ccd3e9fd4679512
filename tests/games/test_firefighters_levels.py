"""The firefighters in other buildings than their own."""

import json

import pytest
from support import command

import pineal
from pineal.games.firefighters import Firefighters

# D is a door. The way in is from the south, through a double door; one wall is two cells thick.
SCHOOL = """
######################
#......#......##.....#
#......D......##.....#
#......#......D......#
#......#......##.....#
###D######D#######D###
#....................#
#....................#
########DD#####D######
............#........#
............#........#
............#........#
............##########
......................
......................
......................
......................
"""
ROOMS = {
    "art room": (1, 1, 6, 4),
    "library": (8, 1, 6, 4),
    "lab": (16, 1, 5, 4),
    "corridor": (1, 6, 20, 2),
    "office": (13, 9, 8, 3),
}


def school(folder, plan=SCHOOL, rooms=ROOMS, more=()):
    rows = plan.split()
    things = [{"name": name, "type": "Room", "box": box} for name, box in rooms.items()]
    for y, row in enumerate(rows):
        for x, letter in enumerate(row):
            if letter == "D" and row[x - 1] != "D":
                things.append({"type": "Door", "box": (x, y, 1 + (row[x + 1] == "D"), 1)})
    objects = [
        {
            "id": id,
            **thing,
            **{key: 32 * n for key, n in zip(("x", "y", "width", "height"), thing["box"], strict=False)},
        }
        for id, thing in enumerate([*things, *more], 1)
    ]
    size = {"width": len(rows[0]), "height": len(rows)}
    layers = [
        {"type": "tilelayer", "name": "Collision", "data": [int(letter == "#") for letter in "".join(rows)], **size},
        {"type": "objectgroup", "name": "Things", "objects": objects},
    ]
    path = folder / "school.tmj"
    path.write_text(
        json.dumps({"orientation": "orthogonal", "tilewidth": 32, "tileheight": 32, "layers": layers, **size})
    )
    return path


def test_the_shipped_map_gives_the_rooms_the_doors_and_the_places():
    game = Firefighters(1)
    doors = {door.id: (door.pos, door.sides) for door in game.blaze.doors}
    assert len(game.blaze.rooms) == 7
    assert doors["front door"] == ((10.5, 7.5), ("hall", None))
    assert doors["pantry door"] == ((18.5, 2.5), ("kitchen", "lounge"))
    assert (game.chief.pos, game.engine.pos) == ((5.5, 7.5), (6.5, 2.5))
    assert (game.level.walkable[2, 3], game.level.opaque[2, 3], game.level.material[2, 3]) == (False, False, "iron")


def test_what_a_map_leaves_out_is_derived(tmp_path):
    game = Firefighters.on(pineal.Level.load(school(tmp_path, more=[{"name": "Bob", "box": (2.5, 14.5)}])))
    sides = {door.pos: door.sides for door in game.blaze.doors}
    assert sides[8.5, 8.5] == sides[9.5, 8.5] == ("corridor", None)
    assert sides[14.5, 3.5] == ("library", "lab")
    assert sides[15.5, 8.5] == ("office", "corridor")
    cast = [game.chief, *game.crew, game.engine, *game.bystanders, game.officer]
    assert game.crew[1].pos == (2.5, 14.5)
    assert len({each.pos for each in cast}) == 9
    assert all(y > 9 and (x < 12 or y > 13) for x, y in (each.pos for each in cast))


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "rooms", "scale"), [(1, ROOMS, 1), (2, ROOMS, "pixels"), (3, {}, 1)])
def test_the_crew_saves_another_building(tmp_path, seed, rooms, scale):
    game = Firefighters.on(pineal.Level.load(school(tmp_path, rooms=rooms), scale=scale), seed)
    result = game.run(strict=True)
    assert len(game.blaze.rooms) == 5
    assert (result.outcome, result.measures["victims_saved"], result.measures["fires_burning"]) == ("success", 3, 0)


@pytest.mark.slow
def test_a_save_holds_its_level_and_needs_the_file_no_more(tmp_path):
    path = school(tmp_path)
    first = command("run", "firefighters", "--level", path, "--seconds", 8, "--save", tmp_path / "s", "--json")
    assert (first.stderr, json.loads(first.stdout)["outcome"]) == ("", "timeout")
    path.unlink()
    game = Firefighters.load(tmp_path / "s")
    assert list(game.blaze.rooms) == list(ROOMS)
    assert game.run(strict=True).outcome == "success"


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"rooms": {}, "plan": SCHOOL.replace("D", ".")}, "it has no rooms; draw two or more"),
        ({"rooms": {"lab": ROOMS["lab"]}}, "only one room"),
        ({"rooms": ROOMS | {"attic": (2, 2)}}, "the room 'attic' has no area"),
        ({"rooms": ROOMS | {"flue": (14, 0, 2, 2)}}, "the room 'flue' has no floor"),
        ({"rooms": ROOMS | {"all": (0, 0, 22, 17)}}, "no ground outside"),
        ({"plan": SCHOOL.replace("#####D######\n.", "############\n.")}, "'office' cannot be reached"),
        (
            {"more": [{"type": "Door", "name": "hatch", "box": (0, 2, 1, 1)}]},
            r"'hatch', at cell \(0, 2\), is not on fl",
        ),
        ({"more": [{"type": "Door", "name": "gate", "box": (3, 14, 1, 1)}]}, "'gate'.* leads into no room"),
        ({"more": [{"name": "chief", "box": (3.5, 2.5)}]}, r"'chief', at cell \(3, 2\), is not on the ground outdoors"),
        ({"rooms": ROOMS | {"ann": (1, 1, 2, 2)}}, "'ann' is the name of two"),
    ],
)
def test_what_a_map_lacks_is_named(tmp_path, changes, expected):
    with pytest.raises(pineal.LevelError, match=f"cannot play the level 'school': .*{expected}"):
        Firefighters.on(pineal.Level.load(school(tmp_path, **changes)))
