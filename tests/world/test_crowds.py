"""Walkers among each other."""

import math
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import run
from world.stage import Door, Item, Person, Stage, cast

import pineal
from pineal.space import Pathfinder


def doorway(depth=1, scale=1):
    walkable = np.ones((11, 20 + depth), bool)
    walkable[:, 10 : 10 + depth] = False
    walkable[5] = True
    return pineal.Level(walkable, scale=scale)


def send(world, trips):
    """Add a walker for each (start, goal), with a mind that goes there. Returns the bodies, and how each walk ended."""
    endings, mind = {}, pineal.Mind(world.contract)

    @mind.goal(when=True, every=None)
    async def cross(me):
        try:
            await me.do("goto", me.params)
            endings[me.id] = "arrived"
        except pineal.ActionFailed as failure:
            endings[me.id] = failure.code

    return [world.add(Person(id, start), mind, params=goal) for id, (start, goal) in enumerate(trips)], endings


def watch(world, bodies, endings, seconds, dt=0.1):
    """Where all are before each step, until all have ended."""
    frames = []
    run(world, seconds, dt, until=lambda: frames.append([b.pos for b in bodies]) or len(endings) == len(bodies))
    return np.array(frames, float)


def nearest(frames):
    """The least distance between any two, in each frame."""
    apart = np.linalg.norm(frames[:, :, None] - frames[:, None], axis=-1)
    return (apart + np.eye(frames.shape[1]) * 1e9).min(axis=(1, 2))


def on_floor(level, frames):
    x, y = np.floor(frames / level.scale).astype(int).reshape(-1, 2).T
    return (x >= 0).all() and (y >= 0).all() and level.walkable[y, x].all()


@pytest.mark.parametrize(("depth", "scale", "dt"), [(1, 1, 0.1), (1, 32, 1 / 30), (4, 1, 0.1), (1, 1, 0.5)])
def test_fifty_walkers_cross_a_one_cell_doorway_from_both_sides(depth, scale, dt):
    level, rng = doorway(depth, scale), random.Random(depth)
    left = rng.sample([((x + 0.5) * scale, (y + 0.5) * scale) for x in range(1, 7) for y in range(1, 10)], 25)
    right = [(level.width * scale - x, y) for x, y in left]
    goals = rng.sample(right, 25) + rng.sample(left, 25)
    world = Stage(cast(speed=2 * scale, sight=0), level)
    bodies, endings = send(world, zip(left + right, goals, strict=True))
    frames = watch(world, bodies, endings, 70, dt)
    assert list(endings.values()) == ["arrived"] * 50
    assert np.allclose(frames[-1], goals)
    assert on_floor(level, frames)
    assert np.linalg.norm(np.diff(frames, axis=0), axis=-1).max() <= 2 * scale * dt + 1e-6
    assert np.percentile(nearest(frames), 5) > 0.2 * scale  # Each is half a cell wide.


@pytest.mark.parametrize("level", [None, "." * 12, ("." * 12 + "\n") * 3])
def test_two_who_meet_head_on_pass_each_other(level):
    world, y = Stage(cast(), level), 1.5 if level and "\n" in level else 0.5
    bodies, endings = send(world, [((0.5, y), (11.5, y)), ((11.5, y), (0.5, y))])
    frames = watch(world, bodies, endings, 13)
    assert [body.pos for body in bodies] == [(11.5, y), (0.5, y)]
    assert nearest(frames).min() > 0.45


def test_a_walker_goes_round_one_who_stands_and_does_not_shove_it():
    world = Stage(cast())
    bob = world.add(Person("bob", (5, 0)))
    (ann,), endings = send(world, [((0, 0), (10, 0))])
    frames = watch(world, [ann], endings, 11)
    assert (ann.pos, bob.pos) == ((10, 0), (5, 0))
    assert np.linalg.norm(frames[:, 0] - bob.pos, axis=1).min() > 0.49


@pytest.mark.parametrize("radius", [None, 0.5])
def test_one_who_stands_in_a_doorway_is_squeezed_past(radius):
    world = Stage(cast(speed=2, radius=radius), doorway())
    world.add(Person("guard", (10.5, 5.5)))
    (ann,), endings = send(world, [((7.5, 5.5), (13.5, 5.5))])
    assert on_floor(doorway(), watch(world, [ann], endings, 15))
    assert ann.pos == (13.5, 5.5)


@pytest.mark.parametrize("level", [None, doorway()])
@pytest.mark.parametrize("dt", [0.1, 1])
def test_many_sent_to_one_point_gather_round_it(level, dt):
    world = Stage(cast(speed=2, sight=0), level)
    bodies, endings = send(world, [((x + 0.5, y + 0.5), (15.5, 5.5)) for x in range(5) for y in range(3, 8)])
    last = watch(world, bodies, endings, 60, dt)[-1:]
    assert list(endings.values()) == ["arrived"] * 25
    assert nearest(last) > 0.2
    assert np.linalg.norm(last - (15.5, 5.5), axis=-1).max() < 3


def test_a_shut_door_is_found_at_once_though_somebody_stands_before_it():
    world = Stage(cast(speed=2), doorway())
    world.add(Door("door", (10.5, 5.5))), world.add(Person("guard", (9.4, 5.5)))
    bodies, endings = send(world, [((6.5, 7.5), (14.5, 3.5))])
    watch(world, bodies, endings, 2.5)
    assert endings == {0: "blocked"}


@pytest.mark.parametrize("seconds", [0.5, 1.2], ids=["swerving", "passing"])
def test_a_save_keeps_how_walkers_were_dodging(seconds):
    """A load plans each walk again. At these times the new routes are the old ones, which is not always so."""

    def crowd(starts):
        world = Stage(cast(speed=2, sight=0), doorway())
        return world, *send(world, zip(starts, [(16.5, 5.5), (4.5, 5.5)], strict=True))

    world, bodies, endings = crowd([(8.5, 5.5), (12.5, 5.5)])
    run(world, seconds)
    loaded, twins, twin_endings = crowd([body.pos for body in bodies])
    loaded.load(world.save())
    assert watch(loaded, twins, twin_endings, 9) == pytest.approx(watch(world, bodies, endings, 9), abs=0.01)
    assert twin_endings == endings == {0: "arrived", 1: "arrived"}


def test_distant_walkers_do_not_jam_in_a_corridor():
    world = Stage(cast(speed=4, sight=0), doorway(4))
    world.focus((900, 900), beyond=8)
    left = [(x + 0.5, y + 0.5) for x in range(1, 4) for y in range(3, 8)]
    right = [(24 - x, y) for x, y in left]
    bodies, endings = send(world, zip(left + right, right + left, strict=True))
    watch(world, bodies, endings, 60)
    assert (list(endings.values()), world.stats.distant) == (["arrived"] * 30, 30)


@pytest.mark.parametrize("dt", [0.25, 1])
def test_nobody_dodges_into_a_door_that_has_just_been_shut(dt):
    entries = Counter()  # Into the door's cell, by whether it was open.
    for seed in range(6):
        world, rng = Stage(cast(speed="me.hp"), doorway(3)), random.Random(seed)
        door = world.add(Door("door", (11.5, 5.5)))
        left = [(x + 0.5, y + 0.5) for x in range(6, 9) for y in range(4, 8)]
        right = [(23 - x, y) for x, y in left]
        bodies, _ = send(world, zip(left + right, right + left, strict=True))
        for body in bodies:
            body.hp = rng.randint(1, 5)
        while world.time < 12:
            door.open, before = world.time % 3 < 2, [body.pos[0] for body in bodies]
            world.step(dt)
            for was, body in zip(before, bodies, strict=True):
                entries[door.open] += was < 11 <= body.pos[0] or body.pos[0] < 12 <= was
    assert entries[True] > 0 == entries[False]


def test_two_who_race_for_one_point_end_side_by_side():
    world = Stage(cast())
    bodies, endings = send(world, [((0, 0), (4, 0)), ((8, 0), (4, 0))])
    last = watch(world, bodies, endings, 5.5)[-1:]
    assert list(endings.values()) == ["arrived"] * 2
    assert (4, 0) in [body.pos for body in bodies]
    assert 0.39 < nearest(last) < 0.7


def test_those_who_start_on_one_spot_spread_out():
    world = Stage(cast())
    bodies, endings = send(world, [((0, 0), (20, 0))] * 6)
    assert nearest(watch(world, bodies, endings, 10))[-1] > 0.4


def test_goto_stops_beside_another_body_but_a_short_reach_is_still_met():
    contract = cast()

    @contract.action(reach=0.1)
    def hug(me: Person, other: Person):
        return math.dist(me.pos, other.pos)

    world = Stage(contract, "......")
    world.add(Person("bob", (4.5, 0.5)))
    ann = world.actor(Person("ann"))
    assert (ann.do("goto", "bob"), ann.body.pos) == (None, pytest.approx((4, 0.5)))
    assert ann.do("hug", "bob") <= 0.1 + 1e-6


def test_with_no_radius_walkers_pass_through_each_other():
    world = Stage(cast(radius=0))
    bodies, endings = send(world, [((0, 0), (4, 0)), ((4, 0), (0, 0)), ((2, 2), (4, 0))])
    assert not watch(world, bodies, endings, 5)[:, :2, 1].any()
    assert bodies[0].pos == bodies[2].pos


def test_a_thing_with_a_radius_is_walked_round_and_one_far_overhead_is_not():
    world = Stage(cast(item={"radius": "me.heat"}))
    world.add(Item("pillar", (5, 0, 0), heat=1))
    world.add(Item("lamp", (5, 9, 20), heat=1))
    bodies, endings = send(world, [((0, 0, 0), (10, 0)), ((0, 9, 0), (10, 9))])
    frames = watch(world, bodies, endings, 12)
    assert list(endings.values()) == ["arrived"] * 2
    assert np.linalg.norm(frames[:, 0] - (5, 0, 0), axis=1).min() > 1.2
    assert (frames[:, 1, 1] == 9).all()


@pytest.mark.parametrize(("radius", "through"), [(0.4, 1), (1.0, 5), (1.6, None)])
def test_a_wide_body_takes_the_gap_that_it_fits(radius, through):
    rows = ["....#....", ".........", "....#....", "....#....", ".........", ".........", "....#....", "....#...."]
    world = Stage(cast(radius=radius), "\n".join(rows))
    (ann,), endings = send(world, [((2, 2), (7, 2))])
    frames = watch(world, [ann], endings, 20)[:, 0]
    assert endings == {0: "arrived" if through else "unreachable"}
    assert {round(y - 0.01) for x, y in frames if 4 <= x < 5} == ({through} if through else set())


def test_a_route_is_straight_where_the_ground_is_open():
    world = Stage(cast(), ("." * 13 + "\n") * 6)
    ann = world.actor(Person("ann"))
    route = ann.call(lambda me: me.route((12.5, 5.5)))
    assert (route.points, route.length) == (((12.5, 5.5),), 13)
    began = world.time
    ann.do("goto", (12.5, 5.5))
    assert world.time - began == pytest.approx(13)


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from([0.05, 0.1, 0.4, 3]), st.sampled_from([None, 0.1, 0.45]))
def test_in_any_maze_all_arrive_and_none_enters_a_wall_or_a_shut_door(seed, dt, radius):
    rng = np.random.default_rng(seed)
    level = pineal.Level(rng.random((9, 9)) > 0.25)
    floor = [(x + 0.5, y + 0.5) for y, x in rng.permutation(np.argwhere(level.walkable)).tolist()]
    world = Stage(cast(speed=3, radius=radius, sight=2), level)
    doors = [world.add(Door(f"door {n}", floor.pop())).pos for n in range(2)]
    bodies, endings = send(world, [(floor[n], floor[-1 - n % 7]) for n in range(12)])
    frames = watch(world, bodies, endings, 60, dt)
    shut = level.walkable.copy()
    for x, y in doors:
        shut[int(y), int(x)] = False
    finder = Pathfinder(shut)
    for n in range(12):
        assert (endings[n] == "arrived") == (finder.find(floor[n], floor[-1 - n % 7]) is not None)
    assert on_floor(pineal.Level(shut), frames)
