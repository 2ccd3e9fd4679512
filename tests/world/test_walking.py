"""`goto` and `reach` over ground that holds no surprises."""

import math
from collections import namedtuple

import numpy as np
import pytest
from support import run
from world.stage import Door, Item, Person, Stage, cast, ending

import pineal

BEND = ".#.\n.#.\n..."


def with_touch(reach=1, **person):
    contract = cast(**person)

    @contract.action(reach=reach)
    def touch(me, target: Item | Person | Door):
        return math.dist(me.pos, target.pos)

    return contract


@pytest.mark.parametrize("dt", [1 / 60, 0.3, 6])
@pytest.mark.parametrize("scale", [1, 0.25, 32])
def test_a_walk_takes_its_length_over_its_speed(dt, scale):
    world = Stage(cast(speed=scale), pineal.Level.from_text(BEND, scale=scale))
    ann = world.actor(Person("ann", (scale / 2, scale / 2)))
    assert ann.do("goto", (2.5 * scale, 0.5 * scale), dt=dt) is None
    assert ann.body.pos == pytest.approx((2.5 * scale, 0.5 * scale))
    assert world.time == pytest.approx(6)


def test_no_time_no_movement():
    world = Stage(cast())
    ann = world.actor(Person("ann"))
    there = ann.start("goto", (5, 5))
    for _ in range(3):
        world.step(0)
    assert (there.state, ann.body.pos) == ("pending", (0.5, 0.5))
    here = ann.start("goto", (0.5, 0.5))
    world.step(0)
    assert here.state == "succeeded"


def test_a_walker_turns_round_midway_and_faces_its_way():
    world = Stage(cast(cone=90))
    ann = world.actor(Person("ann", (0, 0)))
    ann.start("goto", (0, 9))
    world.step(2)
    assert (ann.body.pos, ann.body.facing) == ((0, 2), 90)
    ann.start("goto", (0, -9))
    world.step(0.5)
    assert (ann.body.pos, ann.body.facing) == ((0, 1.5), -90)


def test_a_list_of_places_is_visited_in_turn():
    world = Stage(cast())
    world.add(Item("pan", (3, 0)))
    ann = world.actor(Person("ann", (0, 0)))
    ann.do("goto", ["pan", (3, 4)])
    assert (ann.body.pos, world.time) == (pytest.approx((3, 4)), pytest.approx(7))


def test_a_speed_of_zero_waits():
    world = Stage(cast(speed="me.hp"))
    ann = world.actor(Person("ann", (0, 0), hp=0))
    walk = ann.start("goto", (4, 0))
    run(world, 3)
    ann.body.hp = 4
    world.step(1)
    assert (walk.state, ann.body.pos) == ("succeeded", (4, 0))


def test_a_stride_too_short_for_a_float_still_ends_the_step():
    world = Stage(cast(speed=1e-9))
    walk = world.actor(Person("ann", (1e9, 0))).start("goto", (0, 0))
    world.step(0.01)
    assert walk.state == "pending"


@pytest.mark.parametrize(
    ("level", "goal"),
    [(".#.", (2.5, 0.5)), (".=.", (2.5, 0.5)), (".#", (1.5, 0.5)), ("..", (7, 7)), (".#\n#.", (1.5, 1.5))],
)
def test_where_walls_leave_no_way_it_fails_without_moving(level, goal):
    ann = Stage(cast(), level).actor(Person("ann"))
    assert (ann.do("goto", goal).code, ann.body.pos) == ("unreachable", (0.5, 0.5))


@pytest.mark.parametrize(("level", "walks"), [(".=.\n...", False), (".#.\n...", True)])
def test_reach_passes_a_fence_but_not_a_wall(level, walks):
    world = Stage(with_touch(reach=2), level)
    ann = world.actor(Person("ann"), knows=world.add(Item("pan", (2.5, 0.5))))
    assert ann.do("touch", "pan") <= 2
    assert (ann.body.pos != (0.5, 0.5)) is walks


@pytest.mark.parametrize("reach", [1.1, 1.5])
def test_a_solid_target_off_the_centre_of_its_cell_can_be_reached(reach):
    world = Stage(with_touch(reach), "#....")
    world.add(Item("lever", (0, 0)))
    assert world.actor(Person("ann", (4, 0))).do("touch", "lever") <= reach


def test_goto_stops_beside_what_cannot_be_entered():
    world = Stage(cast(), "....")
    world.add(Door("door", (3.5, 0.5)))
    ann = world.actor(Person("ann"))
    assert (ann.do("goto", "door"), ann.body.pos) == (None, pytest.approx((2.5, 0.5)))


def test_height_is_kept_and_counts_for_reach():
    world = Stage(with_touch(reach=2.5))
    world.add(Item("shelf", (4, 0, 3)))
    world.add(Item("lamp", (0, 0, 4)))
    ann = world.actor(Person("ann", (0, 0, 1)))
    assert ann.do("touch", "lamp").code == "unreachable"
    assert (ann.do("touch", "shelf"), ann.body.pos) == (pytest.approx(2.5), pytest.approx((2.5, 0, 1)))


@pytest.mark.parametrize("level", [None, "." * 20])
@pytest.mark.parametrize("chaser_first", [True, False])
def test_a_faster_chaser_catches_up(level, chaser_first):
    world = Stage(with_touch(speed="me.hp"), level)
    ann, bob = world.actor(Person("ann", hp=2)), world.actor(Person("bob", (4.5, 0.5), hp=1))
    orders = [lambda: ann.start("touch", "bob"), lambda: bob.start("goto", (19.5, 0.5))]
    handles = [order() for order in (orders if chaser_first else orders[::-1])]
    run(world, 3.3)
    assert handles[not chaser_first].state == "succeeded"


@pytest.mark.parametrize("dt", [0.1, 30])
@pytest.mark.parametrize("seen_first", [True, False])
def test_a_walker_goes_where_it_believes_the_target_to_be(dt, seen_first):
    world = Stage(with_touch())
    pan = world.add(Item("pan", (4.5 if seen_first else 9.5, 0.5)))
    ann = world.actor(Person("ann"), knows=pan)
    handle = ann.start("touch", "pan")
    pan.pos = (0.5, 20)
    run(world, 30, dt)
    assert (ending(handle), ann.body.pos[1]) == (("failed", "missing"), 0.5)
    assert ann.beliefs.missing("pan")


def test_a_body_that_the_game_moves_walks_on_from_there():
    world = Stage(cast(), BEND)
    ann = world.actor(Person("ann"))
    walk = ann.start("goto", (2.5, 0.5))
    world.step(0.5)
    ann.body.pos = (2.5, 1.5)
    world.step(1)
    assert walk.state == "succeeded"


@pytest.mark.parametrize("make", [list, np.array, namedtuple("Vector", "x y")._make])
def test_a_position_keeps_its_type(make):
    ann = Stage(cast()).actor(Person("ann", make((0, 0))))
    ann.do("goto", (1.5, 0))
    assert type(ann.body.pos) is type(make((0, 0)))
    assert tuple(ann.body.pos) == pytest.approx((1.5, 0))


class Sprite(Person):
    """Stores whole numbers, and stops at x = 20."""

    def __setattr__(self, name, value):
        super().__setattr__(name, (min(int(value[0]), 20), int(value[1])) if name == "pos" else value)


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("asks_each_step", [True, False])
def test_fractions_are_kept_where_the_game_stores_integers(direction, asks_each_step):
    world = Stage(cast(speed=10.5))
    ann = world.actor(Sprite("ann", (0, 0)))
    for step in range(60):
        if asks_each_step or not step:
            ann.start("goto", (15 * direction, 0))
        world.step(1 / 60)
    assert ann.body.pos == (10 * direction, 0)


def test_a_body_that_the_game_holds_back_does_not_act_from_afar():
    world = Stage(with_touch(speed=10))
    ann = world.actor(Sprite("ann", (0, 0)), knows=world.add(Item("pan", (30, 0))))
    handle = ann.start("touch", "pan")
    run(world, 9)
    assert (handle.code, ann.body.pos) == ("stuck", (20, 0))


def test_a_read_only_facing_is_left_alone():
    class Turret:
        id, pos, facing = "turret", (0, 0), property(lambda self: 45)

    contract = pineal.Contract()
    contract.expose(Turret, sight=5, cone=90, speed=1)
    turret = Stage(contract).actor(Turret())
    assert (turret.do("goto", (0, 2)), turret.body.facing) == (None, 45)


@pytest.mark.parametrize("in_turns", [False, True])
@pytest.mark.parametrize("gap", [1, 2])
def test_a_chaser_with_a_reach_follows_its_target_round_a_corner(gap, in_turns):
    contract = cast()

    @contract.action(reach=1.5)
    def bite(me: Person, prey: Person):
        prey.hp -= me.pos[1] > 3

    mind = pineal.Mind(contract)

    @mind.goal(when="prey.hp == 10")
    async def kill(me, prey: Person):
        await me.do(bite, prey)

    world = Stage(contract, "######\n......\n" + "#####.\n" * 4)
    hero = world.add(Person("hero", (3.5, 1.5)))
    world.add(Person("orc", (3.5 - gap, 1.5)), mind)
    for tick in range(0, 140, 10 if in_turns else 1):
        hero.pos = (min(3.5 + tick / 10, 5.5), min(max(tick / 10 - 0.5, 1.5), 5.5))
        world.turn("orc") if in_turns else world.step(0.1)
    assert hero.hp == 9
