"""Minds that know only the cells that they have seen."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import attempt, run, script
from world.stage import Door, Item, Person, Stage, cast

import pineal
from pineal.space import Pathfinder

# The straight way to the right is a dead end.
TRAP = """
    ..............
    .###########..
    ...........#..
    .###########..
    .###########..
"""


def explorer(world, plan, pos=(0.5, 2.5), explore=True, **options):
    """Returns the body, and a list that gets what the plan comes to."""
    results = []

    async def once(me):
        results.append(await attempt(plan(me)))

    return world.add(Person("ann", pos), script(world.contract, once, explore=explore), **options), results


@pytest.mark.parametrize("explore", [False, True])
@pytest.mark.parametrize("sight", [None, 3])
def test_an_explorer_tries_the_dead_end_that_others_know_of(explore, sight):
    world = Stage(cast(speed=3, sight=sight), TRAP)
    ann, results = explorer(world, lambda me: me.do("goto", (13.5, 2.5)), explore=explore)
    places = []
    run(world, 20, until=lambda: places.append(ann.pos) or results)
    assert (results, ann.pos) == ([None], (13.5, 2.5))
    assert any(5 < x < 11 and 2 <= y < 3 for x, y in places) is explore


def test_its_routes_take_what_is_unseen_for_floor():
    world = Stage(cast(sight=3), TRAP)
    _, results = explorer(world, lambda me: me.route((13.5, 2.5)))
    run(world, 1)
    assert results[0].length == 13


def test_it_knows_what_is_in_range_in_its_cone_and_not_behind_walls_or_doors():
    world = Stage(cast(sight=4, cone=90), ".........\n" * 2 + "......#..\n" + ".........\n" * 2)
    explorer(world, lambda me: me.sleep(9), (4.5, 2.5))
    world.step(0)
    seen = world.explored("ann")
    assert seen[2].tolist() == [False] * 4 + [True] * 3 + [False] * 2
    assert seen[0, 7] and not seen[0, 5]

    world = Stage(cast(sight=9), "......")
    door = world.add(Door("door", (2.5, 0.5)))
    explorer(world, lambda me: me.sleep(9), (0.5, 0.5))
    world.step(0)
    assert world.explored("ann").sum() == 3
    door.open = True
    world.step(0)
    assert world.explored("ann").all()


def test_a_mind_that_does_not_explore_knows_every_cell():
    world = Stage(cast(), TRAP)
    world.actor(Person("bob"))
    assert world.explored("bob").all()


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from([0.1, 5]), st.sampled_from([(None, None), (4, None), (6, 90)]))
def test_exploring_finds_all_that_can_be_reached_and_walks_through_no_wall(seed, dt, eyes):
    rng = np.random.default_rng(seed)
    walkable = rng.random((10, 12)) > 0.3
    walkable[0, 0] = True
    level = pineal.Level(walkable, cost=rng.integers(1, 3, walkable.shape) if seed % 2 else None)
    world = Stage(cast(speed=5, sight=eyes[0], cone=eyes[1]), level)
    ann, results = explorer(world, lambda me: me.do("explore"), (0.5, 0.5))
    reachable = np.isfinite(Pathfinder(walkable).flow((0.5, 0.5)).distance)
    visited = []
    run(world, 100, dt, until=lambda: visited.append(reachable[int(ann.pos[1]), int(ann.pos[0])]) or results)
    assert results == [None]
    assert all(visited)
    assert world.explored("ann")[reachable].all()


def test_a_goal_is_unreachable_only_once_it_has_seen_so():
    world = Stage(cast(speed=3, sight=2), "......#.\n" * 5)
    ann, results = explorer(world, lambda me: me.do("goto", (7.5, 2.5)))
    run(world, 20, until=lambda: results)
    assert results[0].code == "unreachable"
    assert ann.pos[0] > 4


def test_exploring_ends_at_a_shut_door_and_goes_on_when_it_is_open():
    contract = cast(speed=3, sight=3)

    @contract.action(reach=1.5)
    def push(me: Person, door: Door):
        door.open = True

    mind = pineal.Mind(contract, explore=True)

    @mind.goal(when=True, every=None, done=lambda me: me.beliefs.all(Item))
    async def search(me):
        while failure := await attempt(me.do("explore")):
            await me.do(push, failure.about)

    world = Stage(contract, "....#.......\n............\n....#.......")
    door, _ = world.add(Door("door", (4.5, 1.5))), world.add(Item("key", (11.5, 0.5)))
    world.add(Person("ann"), mind)
    run(world, 10)
    assert door.open
    assert [item.id for item in world.view("ann").all(Item)] == ["key"]


def test_it_remembers_each_level_and_sees_a_changed_wall_afresh():
    first = pineal.Level.from_text(TRAP)
    world = Stage(cast(speed=5, sight=3), first)
    ann, results = explorer(world, lambda me: me.do("explore"))
    run(world, 30, until=lambda: results)
    known, ann.pos = world.explored("ann"), (0.5, 0.5)
    world.set_level(pineal.Level(np.ones((5, 14))))
    world.step(0)
    assert world.explored("ann").sum() < 15
    world.set_level(first)
    world.step(0)
    assert (world.explored("ann") == known).all()
    breached = first.walkable.copy()
    breached[2, 11] = True
    world.set_level(pineal.Level(breached))
    assert np.argwhere(world.explored("ann") != known).tolist() == [[2, 11]]


def test_a_save_keeps_what_it_has_seen():
    def begin(pos):
        world = Stage(cast(speed=3, sight=3), TRAP)
        return world, *explorer(world, lambda me: me.do("explore"), pos)

    world, ann, _ = begin((0.5, 2.5))
    run(world, 3)
    saved, known = world.save(), world.explored("ann")
    world, _, results = begin(ann.pos)
    world.load(saved)
    assert 15 < known.sum() < known.size
    assert (world.explored("ann") == known).all()
    run(world, 30, until=lambda: results)
    assert results == [None]


def test_it_explores_in_turns():
    world = Stage(cast(sight=3), TRAP)
    _, results = explorer(world, lambda me: me.do("explore"), (0, 2))
    for _ in range(80):
        world.turn("ann")
    assert results == [None]
    assert world.explored("ann")[pineal.Level.from_text(TRAP).walkable].all()
