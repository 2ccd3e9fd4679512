"""A change of level."""

from dataclasses import dataclass
from typing import Any

import pytest
from support import run
from world.stage import Door, Item, Person, Stage, cast

import pineal

CELLAR = pineal.Level.from_text("......")


@dataclass
class Quest:
    id: Any
    pos: Any = None


def dungeon(**options):
    contract = cast(**options)
    contract.expose(Quest, known_to=True)
    return Stage(contract, "......\n......")


@pytest.mark.parametrize("level_first", [False, True])
def test_what_is_left_behind_is_elsewhere_and_counts_again_on_return(level_first):
    world = dungeon()
    gem, ann = world.add(Item("gem", (2.5, 0.5))), world.actor(Person("ann"))
    changes = [lambda: world.remove(gem), lambda: world.add(Item("rock", (4.5, 0.5))), lambda: world.set_level(CELLAR)]
    for change in changes[:: -1 if level_first else 1]:
        change()
    run(world, 1)
    assert (ann.beliefs.elsewhere("gem"), ann.beliefs.missing("gem")) == (True, False)
    assert (ann.beliefs.all(Item), ann.call(lambda me: me.find(Item))) == (["rock", "gem"], "rock")
    assert ann.do("goto", "gem").reason == "gem is on another level"
    world.add(gem)
    world.set_level(pineal.Level.from_text(".#.\n..."))
    world.step(0.1)
    assert (ann.beliefs.elsewhere("gem"), ann.beliefs.visible("gem"), ann.do("goto", "gem")) == (False, False, None)


def test_a_walk_is_interrupted_and_the_goals_of_what_was_left_behind_drop():
    world = dungeon()
    mind, log = pineal.Mind(world.contract), []

    @mind.goal("fetch {item}", when=True)
    async def fetch(me, item: Item):
        log.append(item.id)
        await me.do("goto", item)

    ann = world.add(Person("ann"), mind)
    world.add(Item("gem", (4.5, 0.5)))
    run(world, 1)
    world.remove("gem")
    ann.pos = (0.5, 0.5)
    world.set_level(CELLAR)
    run(world, 3)
    assert (log, ann.pos, world.why("ann").goal) == (["gem"], (0.5, 0.5), None)


def test_old_blockers_bar_nothing_here_and_bar_the_way_again_on_return():
    world = dungeon(sight=0)
    world.set_level(CELLAR)
    door = world.add(Door("door", (2.5, 0.5)))
    ann = world.actor(Person("ann"), knows=[door])
    for change, blockers in [(world.remove, ()), (world.add, ("door",))]:
        change(door)
        world.set_level(CELLAR)
        world.step(0.1)
        assert ann.call(lambda me: me.route((5.5, 0.5))).blockers == blockers


def test_on_the_board_what_has_a_place_is_left_behind_and_what_has_none_is_gone():
    world = dungeon()
    quests = [world.add(Quest(*each)) for each in [("placed", (2.5, 0.5)), ("placeless",), ("kept",)]]
    ann = world.actor(Person("ann"))
    world.remove("placed"), world.remove("placeless")
    world.set_level(CELLAR)
    run(world, 0.2)
    states = [(ann.beliefs.elsewhere(quest.id), ann.beliefs.missing(quest.id)) for quest in quests]
    assert states == [(True, False), (False, True), (False, False)]
    world.add(quests[0])
    world.set_level(None)
    world.step(0.1)
    assert (ann.beliefs.elsewhere("placed"), ann.sees()) == (False, {"placed", "kept"})


def test_a_pocket_comes_along_and_a_commanded_body_may_stay_behind():
    world = dungeon(commands="it.id == 'dog'", holds=lambda person: ["gem"] * (person.id == "ann"))
    world.add(Item("gem", None)), world.add(Person("dog"))
    ann = world.actor(Person("ann"))
    world.remove("dog")
    ann.body.pos = (5.5, 0.5)
    world.set_level(CELLAR)
    run(world, 0.2)
    assert (ann.believes("gem", "pos"), ann.me.bodies) == ((5.5, 0.5), [])
    assert (ann.beliefs.elsewhere("dog"), ann.beliefs.missing("dog")) == (True, False)


def test_the_new_level_may_have_another_scale():
    world = dungeon(sight=50, speed=20)
    world.add(door := Door("door", (2.5, 0.5)))
    ann = world.actor(Person("ann"))
    ann.body.pos, door.pos = (5, 5), (25, 5)
    world.set_level(pineal.Level.from_text(".....", scale=10))
    failure = ann.do("goto", (45, 5))
    assert (failure.code, failure.about) == ("blocked", "door")


def test_a_bad_level_changes_nothing():
    world = dungeon()
    ann = world.actor(Person("ann"))
    walk = ann.start("goto", (2.5, 0.5))
    world.step(0.1)
    with pytest.raises(TypeError, match="from_text"):
        world.set_level("...")
    run(world, 3)
    assert walk.state == "succeeded"


def test_a_walk_asked_for_on_the_old_level_does_not_start_on_the_new():
    world = Stage(cast())
    ann = world.actor(Person("ann"))
    walk = ann.start("goto", (4.5, 0.5))
    world.set_level(pineal.Level.from_text("......"))
    run(world, 1)
    assert (walk.code, ann.body.pos) == ("interrupted", (0.5, 0.5))
