"""In turns, a body on tiles hops from one to the next, and strikes only from beside its target."""

import itertools
import math

import pytest
from world.arena import doing
from world.stage import Door, Person, Stage, cast

import pineal

ROOM = """
    .......
    ..#....
    ..#....
    .......
"""
TILES = [(x, y) for x in range(7) for y in range(4) if (x, y) not in ((2, 1), (2, 2))]


def hunt(level, reach, orc_at, hero_at, **equipment):
    """Where the orc stood at first and after each turn, up to the one in which it bit."""
    contract = cast(sight=20, **equipment)

    @contract.action(reach=reach)
    def bite(me: Person, prey: Person):
        prey.hp -= 1

    world, mind = Stage(contract, level), pineal.Mind(contract)
    mind.goal("bite", when=True)(doing("bite", "hero"))
    hero = world.add(Person("hero", hero_at))
    orc = world.add(Person("orc", orc_at), mind, knows=[hero])
    trail = [orc.pos]
    while hero.hp == 10 and len(trail) < 20:
        world.turn(orc)
        trail.append(orc.pos)
    return trail


def snap(body, place):
    body.pos = (int(place[0]) + 0.5, int(place[1]) + 0.5)


@pytest.mark.parametrize("level", [ROOM, None], ids=["level", "plane"])
@pytest.mark.parametrize("reach", [1, 1.5])
@pytest.mark.parametrize("centred", [False, True])
def test_each_turn_is_one_hop_and_the_bite_comes_from_beside_the_target(level, reach, centred):
    shift, equipment = (0.5, {"move": snap}) if centred else (0, {})
    for pair in itertools.islice(itertools.permutations(TILES, 2), 0, None, 13):
        orc, hero = ((x + shift, y + shift) for x, y in pair)
        *walk, last = hunt(level, reach, orc, hero, **equipment)
        hops = {max(abs(a[0] - b[0]), abs(a[1] - b[1])) for a, b in itertools.pairwise(walk)}
        assert hops <= {1}, pair
        assert (last, 1 <= math.dist(last, hero) <= reach) == (walk[-1], True), pair
        assert {type(part) for place in walk for part in place} == {type(shift)}
        assert level is None or {(int(x), int(y)) for x, y in walk} <= set(TILES)


def test_a_goto_on_integer_tiles_ends_on_the_tile_of_its_point():
    world = Stage(cast(), ROOM)
    hero = world.add(Person("hero", (0, 1)))
    deed = world.request(hero, "goto", (4.5, 2.5))
    turns = next(count for count in range(1, 20) if world.turn(hero).done)
    assert (hero.pos, deed.state, turns) == ((4, 2), "succeeded", 5)


def test_a_shut_door_on_integer_tiles_bars_the_way():
    world = Stage(cast(), "###\n...\n###")
    world.add(Door("door", (1, 1)))
    hero = world.add(Person("hero", (2, 1)))
    deed = world.request(hero, "goto", (0, 1))
    world.turn(hero)
    assert (hero.pos, deed.code) == ((2, 1), "blocked")
