"""Searches that are spread over steps."""

import numpy as np
import pytest
from support import run
from world.stage import Person, Stage, cast

import pineal
from pineal.space import Pathfinder

DT = 1 / 60
FAR = (299.5, 299.5)
HILLS = pineal.Level(np.ones((300, 300)), cost=np.random.default_rng(1).integers(1, 9, (300, 300)))


def steps_until(world, condition, most=200):
    for count in range(most):
        if condition():
            return count
        world.step(DT)
    raise AssertionError("it never came about")


def test_a_long_search_takes_some_steps_and_holds_up_no_short_one():
    world = Stage(cast(), HILLS)
    ann, bob = world.actor(Person("ann")), world.actor(Person("bob", (0.5, 9.5)))
    ann.start("goto", FAR), bob.start("goto", (3.5, 9.5))
    world.step(DT)
    assert ann.body.pos == (0.5, 0.5) and bob.body.pos != (0.5, 9.5)
    assert 3 < steps_until(world, lambda: ann.body.pos != (0.5, 0.5)) < 15


def test_a_question_gets_the_same_route_some_steps_later():
    world = Stage(cast(), HILLS)
    answers = world.actor(Person("ann")).queue(lambda me: me.route(FAR))
    assert steps_until(world, lambda: answers) > 4
    assert list(answers[0].points) == Pathfinder(HILLS).find((0.5, 0.5), FAR, radius=0.49, smooth=True).points


def test_many_long_searches_all_end_though_some_are_given_up():
    world = Stage(cast(), HILLS)
    actors = [world.actor(Person(id, (0.5, 5.5 * id + 0.5))) for id in range(6)]
    starts, walks = [actor.body.pos for actor in actors], [actor.start("goto", FAR) for actor in actors]
    run(world, 2 * DT, DT)
    walks[1].cancel()
    world.remove(0)
    steps_until(world, lambda: all(actor.body.pos != starts[actor.body.id] for actor in actors[2:]))
    assert actors[1].body.pos == starts[1]


def test_a_far_target_that_moves_is_still_walked_toward():
    world = Stage(cast(sight=500, speed=5), HILLS)
    bob, ann = world.add(Person("bob", FAR)), world.actor(Person("ann"))
    ann.start("goto", "bob")
    for _ in range(60):
        bob.pos = (bob.pos[0] - 0.05, FAR[1])
        world.step(DT)
    assert sum(ann.body.pos) - 1 > 3.5


def test_a_question_is_answered_for_the_level_as_it_then_is():
    world = Stage(cast(), HILLS)
    answers = world.actor(Person("ann")).queue(lambda me: me.route(FAR))
    run(world, 2 * DT, DT)
    world.set_level(pineal.Level(np.ones((300, 300))))
    steps_until(world, lambda: answers)
    assert answers[0].points == (FAR,)


def test_a_turn_never_waits():
    world = Stage(cast(), HILLS)
    ann = world.add(Person("ann", (0, 0)))
    world.request(ann, "goto", (299, 299))
    world.turn("ann")
    assert ann.pos != (0, 0)


def test_a_turn_finishes_a_long_search_and_lets_the_next_begin():
    world = Stage(cast(), HILLS)
    bodies = [world.add(Person(id, (0.5, y))) for id, y in (("ann", 0.5), ("bob", 9.5))]
    for body in bodies:
        world.request(body, "goto", FAR)
    world.step(DT)
    world.turn("ann")
    assert bodies[0].pos != (0.5, 0.5)
    assert steps_until(world, lambda: bodies[1].pos != (0.5, 9.5)) < 15


@pytest.mark.parametrize("size", [3, 40])
def test_a_wall_that_comes_and_goes_changes_the_route(size):
    def with_gap(gap):
        walkable = np.ones((size, size), bool)
        walkable[:, 1], walkable[0, 1] = False, gap
        return pineal.Level(walkable)

    world = Stage(cast(), with_gap(True))
    ann = world.actor(Person("ann"))
    for gap in (False, True, False):
        world.set_level(with_gap(gap))
        assert bool(ann.call(lambda me: me.route((2.5, 0.5)))) is gap
