import math
from types import SimpleNamespace

import numpy as np
import pytest
from space.routing.oracle import Ground, every_kind

from pineal import Level
from pineal.space import Pathfinder


@every_kind
@pytest.mark.parametrize("size", [1, 3])
def test_a_field_holds_the_cost_to_the_nearest_goal_before_and_after_a_change(diagonal, costs, size):
    rng, reached = np.random.default_rng(1), 0
    for _ in range(6):
        ground = Ground.random(rng, diagonal, costs, (5, 9), [0.25 / size**3])
        ground.blocked, ground.size = set(ground.anywhere(rng, 1)), size
        finder, goals = ground.finder(), ground.anywhere(rng, rng.integers(1, 4))
        field = finder.flow(list(map(ground.centre, goals)), radius=size * ground.scale / 2, blocked=ground.doors())
        for x, y in ground.anywhere(rng, 2):
            free, expected = ground.free(), np.full(ground.walkable.shape, math.inf)
            ends = set(goals) & free
            for i, j in set(goals) - free:  # A large body has arrived once it covers a goal at which it does not fit.
                ends |= {(u, v) for u, v in free if max(abs(u - i), abs(v - j)) <= size // 2}
            for cell in free:
                known = ground.costs(cell)
                expected[cell[::-1]] = min((known.get(end, math.inf) for end in ends), default=math.inf)
            assert field.distance == pytest.approx(expected * ground.scale)
            reached += np.isfinite(expected).sum()
            ground.walkable[y, x] ^= True
            finder.update((x, y), ground.walkable[y, x])
            finder.find((0, 0), (1, 1), blocked=[(0, 0)])
    assert reached > 50


@every_kind
@pytest.mark.parametrize("size", [1, 2, 3])
def test_walkers_that_follow_a_field_arrive_and_touch_no_wall(diagonal, costs, size):
    rng, arrived = np.random.default_rng(2), 0
    for _ in range(5):
        ground = Ground.random(rng, diagonal, costs, (8, 12), [0.25 / size**3])
        ground.blocked, ground.size = set(ground.anywhere(rng, 1)), size
        [goal], scale, free = ground.pick(rng, 1), ground.scale, ground.free()
        field = ground.finder().flow(ground.centre(goal), radius=size * scale / 2, blocked=ground.doors())
        walkers = np.array([ground.centre(cell) for cell in ground.pick(rng, 10, ground.costs(goal))])
        walkers += rng.uniform(-0.49, 0.49, walkers.shape) * scale
        for _ in range(200):
            walkers += field.directions(walkers) * rng.uniform(0.2, 0.5) * scale
            assert set(map(tuple, np.floor(walkers / scale + (1 - size % 2) / 2).tolist())) <= free
        assert np.abs(walkers - ground.centre(goal)).max() < 1e-3 * scale
        arrived += len(walkers)
    assert arrived == 50


def test_directions_where_there_is_no_way_and_out_of_a_wall():
    field = Pathfinder(Level.from_text("..#.")).flow((0.5, 0.5))
    spots = [(1.5, 0.5), (2.5, 0.5), (3.5, 0.5), (-1, 0.5), (0.5, 0.5), (0.75, 0.5)]
    assert field.directions(spots).tolist() == [[-1, 0], [-1, 0], [0, 0], [0, 0], [0, 0], [-0.25, 0]]
    walker = SimpleNamespace(pos=(1.5, 0.5))
    assert (field.directions(walker).shape, field.directions([walker]).shape) == ((2,), (1, 2))
    assert field.directions((1.5, 0.5, 9)).tolist() == [-1, 0]
    assert field.directions([]).shape == (0, 2)
    assert not field.distance.flags.writeable


@pytest.mark.parametrize("goals", [[], (2.5, 0.5), (9, 9)])
def test_with_no_goal_on_the_floor_nobody_moves(goals):
    field = Pathfinder(Level.from_text("..#.")).flow(goals)
    assert np.isinf(field.distance).all()
    assert not field.directions([(1.5, 0.5), (2.5, 0.5)]).any()
