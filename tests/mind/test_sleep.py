"""A mind that has slept wakes to the beliefs of one that has not."""

import pytest
from support import run, script
from world.stage import Item, Person, Stage, cast

import pineal


def sleeper(world, seconds, name="ann", **options):
    """Returns a list that gets the heat of each item as the plan finds it on waking."""
    found = []

    async def nap(me):
        await me.sleep(seconds)
        found.append([item.heat for item in me.beliefs.all(Item)])

    world.add(Person(name), script(world.contract, nap, **options))
    return found


def test_after_its_turns_have_ended():
    world = Stage(cast())
    item, found = world.add(Item("item", (1.0, 1.0))), sleeper(world, 1)
    world.turn("ann")
    run(world, 2)
    item.heat = 5
    world.end_turns()
    world.step(0.1)
    assert found == [[5]]


def test_when_a_budget_has_kept_it_waiting():
    world = Stage(cast(), host=pineal.Inline(budget=0))
    item, found = world.add(Item("item", (1.0, 1.0))), [sleeper(world, 1, f"p{n}") for n in range(4)]
    for _ in range(4):
        world.step(0)
    for heat in (1, 2, 3, 4):
        item.heat = heat
        world.step(1)
    assert sorted(found) == [[[1]], [[2]], [[3]], [[4]]]


@pytest.mark.parametrize("peek", [False, True])
def test_what_it_should_have_forgotten_is_forgotten_whether_or_not_the_game_has_looked(peek):
    world = Stage(cast())
    item, found = world.add(Item("item", (4.5, 0.5))), sleeper(world, 5, forget_after=2)
    run(world, 1)
    item.pos = (5.6, 0.5)
    run(world, 0.5)
    assert not peek or world.view("ann").all(Item) == [item.id]
    run(world, 3)
    assert not peek or world.view("ann").all(Item) == []
    run(world, 1)
    assert found == [[]]


def test_a_move_is_dated_by_when_it_was_made():
    world = Stage(cast())
    item, _ = world.add(Item("item", (1.0, 1.0))), sleeper(world, 99)
    other = world.add(Item("other", (2.0, 2.0)))
    run(world, 0.3)
    item.pos = (2.0, 1.0)
    for step in range(30):
        other.pos = (2.0, 2 + step / 100)
        world.step(0.1)
    assert [round(change.time, 6) for change in world.view("ann").history(item, "pos")] == [0.1, 0.4]


def test_a_heading_of_zero_is_remembered_as_it_was_seen():
    contract = cast()
    contract.expose("Rat", "facing")
    world = Stage(contract)
    rat, _ = world.add({"id": "rat", "pos": (4.0, 0.5), "facing": (0.0, 0.0)}, kind="Rat"), sleeper(world, 99)
    for change in ({}, {"pos": (5.0, 0.5)}, {"pos": (6.0, 0.5)}, {"facing": (1.0, 0.0)}):
        rat.update(change)
        run(world, 0.2)
    assert world.view("ann").get("rat").facing == (0, 0)


def test_a_goal_that_is_declared_later_is_taken_up():
    world, done = Stage(cast()), []
    world.add(Person("ann"), mind := pineal.Mind(world.contract))
    run(world, 1)

    @mind.goal(when=True, every=None)
    async def wave(me):
        done.append(me.id)

    world.step(0.1)
    assert done == ["ann"]
