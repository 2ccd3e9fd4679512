"""Regions, derived properties and words for time."""

from dataclasses import dataclass

import pytest
from support import attempt, happenings, run, script
from world.stage import Door, Item, Person, Stage, cast

import pineal


def test_coordinates_become_rooms():
    contract = cast()
    contract.region("hall", (0, 0, 2, 2))
    contract.region("kitchen", (2, 0, 4, 2))
    world = Stage(contract)
    bob, ann = world.actor(Person("bob")), world.actor(Person("ann"))
    ann.do("goto", (4.5, 0.5))
    told = [str(change) for change in bob.beliefs.history("ann", "region")]
    assert told == ["ann is in the hall", "ann entered the kitchen", "ann left the kitchen"]


@pytest.mark.parametrize(
    ("pos", "region"),
    [((0, 0), "hall"), ((4, 0), None), ((0, 4), None), ((1.2, 1.2), "nook"), ((1.9, 1.9), "hall"), ((9, 9), "hall")],
)
def test_the_smallest_region_wins_and_far_edges_are_outside(pos, region):
    contract = cast()
    contract.region("hall", (0, 0, 4, 4))
    contract.region("nook", [(1, 1), (2, 1), (1, 2)])
    contract.region("hall", (8, 8, 10, 10))
    assert Stage(contract).actor(Person("ann", pos)).me.body.region == region


def test_a_derived_property_is_perceived_and_its_inputs_are_not():
    contract = cast()
    contract.derive(Door, "stuck", "me.locked and not me.open")
    contract.derive(Person, "turned", lambda me: me.facing > 0, private=True)
    world = Stage(contract)
    door = world.add(Door("door", (2.5, 0.5)))
    world.add(Person("bob"))
    ann = world.actor(Person("ann", facing=9))
    assert ann.believes("door", "stuck") is False
    door.locked = True
    world.step(0)
    assert (ann.believes("door", "stuck"), ann.believes("door", "locked")) == (True, None)
    assert (ann.me.body.turned, ann.believes("bob", "turned")) == (True, None)


def test_a_derived_property_does_not_keep_its_value_once_its_input_is_gone():
    contract = cast()
    contract.derive(Item, "guarded", "me.heat.hp > 0")
    contract.derive(Item, "guard_hp", "me.heat.hp")
    world = Stage(contract)
    item = world.add(Item("box", (1, 1), heat=world.add(Person("bob"))))
    box = world.actor(Person("ann")).beliefs.get("box")
    assert (box.guarded, box.guard_hp) == (True, 10)
    item.heat = None
    world.step(0)
    assert (box.guarded, box.guard_hp) == (False, None)


def test_derived_properties_that_read_each_other_in_a_ring_are_unknown():
    contract = cast()
    contract.derive(Item, "depth", "me.heat.depth + 1")
    world = Stage(contract)
    a, b = world.add(Item("a", (1, 1))), world.add(Item("b", (1, 1)))
    a.heat, b.heat = b, a
    assert world.actor(Person("ann")).beliefs.get("a").depth is None


def test_held_survives_changing_inputs_but_not_a_break():
    contract = cast()
    contract.time_words(a_while=3)
    contract.derive(Item, "scorched", "me.colour == 'red' and held(me.heat > 5)")
    world = Stage(contract)
    item = world.add(Item("pan", (1, 1)))
    changes = happenings(world, "changed")
    for item.heat, item.colour in [(6, "red"), (7, "red"), (0, "blue"), *((heat, "red") for heat in range(6, 12))]:
        world.step(1)
    assert [change.time for change in changes if "scorched" in change.data["new"]] == [7]


def test_the_game_sets_the_words_for_time():
    contract = cast()
    contract.time_words(a_while=1, long_ago=3, stale=2)
    world = Stage(contract)
    world.add(Item("far", (50, 0)))
    beliefs, words = world.actor(Person("ann"), knows="far").beliefs, []
    for _ in range(4):
        words.append((beliefs.ago("far"), beliefs.stale("far")))
        run(world, 1)
    assert words == [("just now", False), ("a while", False), ("a while", True), ("long ago", True)]


def test_exposing_again_adds_so_that_a_derived_property_can_block():
    @dataclass
    class Gate:
        id: str
        pos: tuple
        angle: float = 0

    @dataclass
    class Walker:
        id: str
        pos: tuple
        name: str = "w"

    contract = pineal.Contract()
    contract.expose(Walker, sight=9, speed=2)
    contract.expose(Walker, "name")
    contract.expose(Gate)
    contract.derive(Gate, "open", "me.angle > 30")
    contract.expose(Gate, blocks="not me.open")
    results = []

    async def cross(me):
        results.append((await attempt(me.do("goto", (4.5, 0.5)))).code)
        await me.until("gate.open", gate=me.beliefs.get("gate"))
        await me.do("goto", (4.5, 0.5))
        results.append(me.body.name)

    with pineal.World(contract, pineal.Level.from_text("....."), strict=True) as world:
        gate = world.add(Gate("gate", (2.5, 0.5)))
        world.add(Walker("w", (0.5, 0.5)), script(contract, cross))
        run(world, 3)
        gate.angle = 90
        run(world, 3)
    assert results == ["blocked", "w"]
