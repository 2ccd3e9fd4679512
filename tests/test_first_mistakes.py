"""What goes wrong in the first hour with a game in pixels."""

from types import SimpleNamespace

import pytest
from support import run, script

import pineal

ROWS = ["#####", "#.#.#", "#####"]


def walker(plan, pos=(48, 48), scale=32):
    contract = pineal.Contract()
    contract.expose("Guard", speed=60)
    world = pineal.World(contract, pineal.Level.from_text("\n".join(ROWS), scale=scale))
    world.add(SimpleNamespace(id="gus", pos=pos), script(contract, plan), kind="Guard")
    return world


@pytest.mark.parametrize(
    ("steps", "warnings"),
    [
        ([0, 16, 17, 17, 16, 17, 16, 17], 1),
        ([33, 34, 33, 33, 34], 1),
        ([16] * 9, 0),
        ([1, 2, 1, 2, 1], 0),
        ([10, 60, 5, 30, 10], 0),
        ([0.016, 0.017] * 4, 0),
    ],
)
def test_a_frame_timer_s_milliseconds_are_warned_of_once(caplog, steps, warnings):
    with pineal.World(pineal.Contract()) as world:
        for dt in steps:
            world.step(dt)
        assert world.time == pytest.approx(sum(steps))
    assert caplog.text.count("pass dt / 1000") == warnings


@pytest.mark.parametrize(
    ("scale", "place", "words"),
    [
        (1, (112, 48), ": (48, 48) is outside the level, which is 5 by 3 at scale=1."),
        (32, (500, 48), ": (500, 48) is outside the level, which is 160 by 96 at scale=32."),
        (32, (112, 48), "there is no way from (48, 48) to (112, 48)."),
    ],
)
def test_a_walk_off_the_level_says_how_large_that_is(scale, place, words):
    async def walk(me):
        await me.do("goto", place)

    with walker(walk, scale=scale) as world:
        run(world, 0.3)
        assert words in str(world.why("gus"))


@pytest.mark.parametrize("move", ["goto", "flee"])
def test_a_move_is_not_a_method(caplog, move):
    async def walk(me):
        await getattr(me, move)((1, 1))

    with walker(walk) as world:
        world.step(0)
    assert f'write await me.do("{move}", ...)' in caplog.text


def test_a_drawing_given_as_rows():
    with pytest.raises(TypeError, match=r'not list; for a list of rows, pass "\\n".join\(rows\)'):
        pineal.Level.from_text(ROWS)
