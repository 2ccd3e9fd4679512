import math

import numpy as np
import pytest
from support import run
from world.arena import Arena, idle
from world.stage import Door, Item, ending

import pineal


@pytest.fixture
def world():
    with Arena() as world:
        mind = world.mind = pineal.Mind(world.contract)
        world.begun = []
        mind.goal("loaf", when=True)(idle)

        @mind.goal("work for {seconds}")
        async def labour(me, seconds: float = 1):
            world.begun.append(seconds)
            return await me.do("work", seconds)

        @mind.goal("open {door}", when="me.tool == 'key'", done="door.open")
        async def breach(me, door: Door):
            await me.do("open", door)

        world.agent("orc", mind)
        yield world


def test_an_order_wins_a_tie_and_gives_its_result(world):
    order = world.adopt("orc", "labour", 2)
    run(world, 1)
    assert (world.why("orc").goal, order.state) == ("work for 2", "pending")
    assert "because the game asked" in str(world.why("orc"))
    run(world, 2)
    assert (order.state, order.value, world.why("orc").goal) == ("succeeded", 2, "loaf")


def test_an_order_briefs_the_agent_and_does_not_ask_when(world):
    door = world.add(Door("door", (20.5, 0.5)))
    order = world.adopt("orc", "breach", door)
    run(world, 21)
    assert (order.state, door.open) == ("succeeded", True)


def test_the_latest_order_goes_first_and_the_earlier_is_kept(world):
    first = world.adopt("orc", "labour", 1)
    run(world, 0.5)
    second = world.adopt("orc", "labour", 2)
    run(world, 4)
    assert (world.begun, first.state, second.state) == ([1, 2, 1], "succeeded", "succeeded")


def test_the_same_order_again_does_not_restart_it(world):
    orders = []
    for _ in range(5):
        orders.append(world.adopt("orc", "labour"))
        world.step(0.1)
    run(world, 1)
    assert (world.begun, {order.state for order in orders}) == ([1], {"succeeded"})


@pytest.mark.parametrize(("priority", "goal"), [(-1, "loaf"), (np.int64(3), "work for 1"), (math.inf, "work for 1")])
def test_an_order_may_have_a_priority_of_its_own(world, priority, goal):
    world.adopt("orc", "labour", priority=priority)
    run(world, 0.5)
    assert world.why("orc").goal == goal


@pytest.mark.parametrize("seconds", [0, 0.5])
def test_a_cancelled_order_stops_its_action(world, seconds):
    order = world.adopt("orc", "labour")
    run(world, seconds)
    order.cancel()
    order.cancel()
    run(world, 2)
    assert (ending(order), world.log) == (("cancelled", "cancelled"), [])


def test_an_order_is_tried_until_it_is_achieved(world):
    door = world.add(Door("door", (1.5, 0.5), locked=True))
    order = world.adopt("orc", "breach", door)
    run(world, 3)
    assert not order.done
    assert "It will try again" in str(world.why_not("orc", "breach"))
    door.locked = False
    run(world, 9)
    assert order.state == "succeeded"


def test_an_order_about_something_that_has_gone_fails(world):
    order = world.adopt("orc", "breach", world.add(Door("door", (6.5, 0.5))))
    run(world, 1)
    world.remove("door")
    run(world, 1)
    assert ending(order) == ("failed", "dropped")
    assert "door is missing" in order.reason


@pytest.mark.parametrize(("end", "code"), [(lambda w: w.remove("orc"), "removed"), (Arena.close, "closed")])
def test_an_order_ends_with_its_agent_but_one_just_carried_out_has_succeeded(world, end, code):
    waiting, done = world.adopt("orc", "labour", 5), world.adopt("orc", "labour", 1)
    run(world, 2, until=lambda: world.log)
    unheard = world.adopt("orc", "labour", 3)
    end(world)
    assert list(map(ending, (done, waiting, unheard))) == [("succeeded", "ok"), *[("cancelled", code)] * 2]


def test_an_order_waits_for_a_suspended_agent(world):
    world.suspend("orc")
    order = world.adopt("orc", "labour")
    run(world, 3)
    assert (order.done, world.begun) == (False, [])
    assert "is suspended, and will turn to" in str(world.why_not("orc", "labour"))
    world.resume("orc")
    run(world, 2)
    assert order.state == "succeeded"


def test_an_order_is_carried_out_in_turns(world):
    order = world.adopt("orc", "labour", 2)
    assert world.rounds(3, "orc") == ["work", "work", None]
    assert order.value == 2


def test_a_listener_may_give_an_order_to_an_agent_that_it_hears_added(world):
    orders = []
    world.listen(lambda h: orders.append(world.adopt(h.who, "labour")) if h.kind == "added" else None)
    world.agent("imp", world.mind)
    run(world, 2)
    assert orders[0].state == "succeeded"


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (("orc", "labuor"), "did you mean 'labour'"),
        (("orc", None), "None"),
        (("orc", "labour", "long"), "seconds must be a number"),
        (("orc", "breach"), r"breach takes \(door\)"),
        (("orc", "breach", "gem"), "'gem' is of the class Item"),
        (("orc", "breach", "gate"), "'gate' is not in the world"),
        (("gem", "labour"), "'gem' is not an entity with a mind"),
    ],
)
def test_a_bad_order_names_its_cause_and_is_not_given(world, args, words):
    world.add(Item("gem", (1, 1)))
    with pytest.raises(pineal.ContractError, match=words):
        world.adopt(*args)
    run(world, 0.5)
    assert world.why("orc").goal == "loaf"


@pytest.mark.parametrize("priority", [math.nan, "high", True])
def test_a_priority_must_be_a_number(world, priority):
    with pytest.raises(ValueError, match="priority must be a number"):
        world.adopt("orc", "labour", priority=priority)


def test_an_order_about_an_object_that_has_gone_bad_is_not_given(world):
    door = world.add(Door("door", (50.5, 0.5)))
    world.step(0)
    door.pos = (math.nan, 0)
    with pytest.raises(pineal.ContractError, match="door"):
        world.adopt("orc", "breach", door)
    door.pos = (1.5, 0.5)
    run(world, 1)
    assert not door.open
