import pytest
from support import run
from world.arena import Arena, doing, idle
from world.stage import Person, ending

import pineal

UPSETS = {
    "cancelled": lambda world, deed: deed.cancel(),
    "interrupted": lambda world, _: world.interrupt("hero"),
    "preempted": lambda world, _: world.request("hero", "work"),
    "removed": lambda world, _: world.remove("hero"),
    "closed": lambda world, _: world.close(),
}


def punching(**options):
    world = Arena(**options)
    deed = world.request(world.add(Person("hero")), "punch")
    run(world, 5)
    return world, deed, world.laters[0]


def test_the_first_report_is_taken_in_the_next_step():
    world, deed, later = punching()
    later.succeed(world.add(Person("foe")))
    later.fail("too late")
    assert not deed.done
    world.step(0)
    assert (deed.state, deed.value, world.log) == ("succeeded", "foe", [])


def test_a_failure_keeps_its_code_and_reason():
    world, deed, later = punching()
    later.fail("dodged", code="missed")
    world.step(0)
    assert (deed.state, deed.code, deed.reason) == ("failed", "missed", "dodged")


@pytest.mark.parametrize("code", UPSETS)
def test_an_action_cut_short_stops_its_animation_once(code):
    world, deed, later = punching()
    UPSETS[code](world, deed)
    run(world, 0.1, until=lambda: deed.done)
    later.succeed()
    assert (ending(deed), later.cancelled, world.log) == (("cancelled", code), True, [("hero", "stop")])


@pytest.mark.parametrize("code", UPSETS)
def test_a_report_that_came_first_stands(code):
    world, deed, later = punching()
    later.succeed()
    UPSETS[code](world, deed)
    run(world, 0.1, until=lambda: deed.done)
    assert (deed.state, later.cancelled, world.log) == ("succeeded", False, [])


def test_a_report_made_inside_the_handler_ends_the_action_at_once():
    world, later = Arena(), pineal.Later()
    later.succeed(7)
    world.hook = lambda: later
    deed = world.request(world.add(Person("hero")), "trigger")
    world.step(0)
    assert deed.value == 7


def test_a_report_of_something_that_is_not_data_is_a_crash_of_that_action():
    world, deed, later = punching()
    later.succeed(object())
    with pytest.raises(TypeError, match="not plain data"):
        world.step(0)
    assert ending(deed) == ("failed", "crashed")


def test_on_cancel_may_call_the_world_or_crash():
    def collapse():
        world.remove("hero")
        raise KeyError("no such clip")

    world = Arena()
    world.hook = lambda: pineal.Later(collapse)
    deed = world.request(world.add(Person("hero")), "trigger")
    world.step(0)
    with pytest.raises(KeyError, match="no such clip"):
        world.interrupt("hero", 1)
    assert deed.code == "interrupted"
    again = world.request(world.add(Person("hero")), "work")
    run(world, 1)
    assert again.state == "succeeded"


@pytest.mark.parametrize("advance", [lambda world: world.step(0), lambda world: world.turn("elf")])
def test_a_turn_based_game_can_wait_for_the_animation(advance):
    world = Arena()
    world.agent("orc", doing("punch"), standing=True)
    world.agent("elf", idle)
    deed = world.turn("orc")
    assert world.turn("orc") is deed
    world.laters[0].succeed()
    advance(world)
    assert (deed.state, len(world.laters)) == ("succeeded", 1)
    assert (world.turn("orc").state, len(world.laters)) == ("pending", 2)
