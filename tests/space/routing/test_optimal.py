"""Paths cost what Dijkstra's do, before and after changes."""

import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from space.routing.oracle import COSTS, Ground, every_kind

from pineal import Level
from pineal.space import Pathfinder


@every_kind
@pytest.mark.parametrize("jumps", [None, True, False])
def test_paths_are_the_cheapest(diagonal, costs, jumps):
    rng, found = np.random.default_rng(1), 0
    for _ in range(30):
        ground = Ground.random(rng, diagonal, costs)
        found += ground.compare(ground.finder(jumps=jumps), rng)
    assert found > 80


@every_kind
@pytest.mark.parametrize("size", [1, 2, 3])
def test_paths_are_the_cheapest_after_changes_and_among_blocked_cells(diagonal, costs, size):
    rng, found = np.random.default_rng(2), 0
    for _ in range(5):
        ground = Ground.random(rng, diagonal, costs, (8, 40), [0.3 / size**3, 0.1 / size**3])
        ground.size, finder = size, ground.finder()
        for _ in range(6):
            found += ground.compare(finder, rng, 3)
            cells = ground.anywhere(rng, rng.choice([1, 1, 3, 30]))
            opened, prices = rng.random(len(cells)) < 0.5, rng.choice(COSTS[costs], len(cells))
            for (x, y), is_open, price in zip(cells, opened, prices, strict=True):
                ground.walkable[y, x], ground.cost[y, x] = is_open, price
            finder.update(np.array(cells) if rng.random() < 0.5 else cells, opened, cost=prices)
            ground.blocked = set(ground.anywhere(rng, rng.choice([0, 1, 4])))
    assert found > 30


@pytest.mark.parametrize("diagonal", [True, False])
@pytest.mark.parametrize("shape", [(4, 400), (400, 4), (60, 70)])
def test_jumps_longer_than_the_table_holds_follow_changes(diagonal, shape):
    rng, ground = np.random.default_rng(3), Ground(np.ones(shape, bool), np.ones(shape), diagonal)
    finder, walls = ground.finder(), ground.anywhere(rng, 5)
    for x, y in walls + walls:
        assert ground.compare(finder, rng, 4)
        ground.walkable[y, x] ^= True
        finder.update((x, y), ground.walkable[y, x])


@every_kind
def test_long_searches_are_the_cheapest(diagonal, costs):
    rng = np.random.default_rng(4)
    for walls in (0.05, 0.3):
        ground = Ground.random(rng, diagonal, costs, (60, 80), [walls])
        assert sum(ground.compare(ground.finder(jumps=False), rng, 12) for _ in range(2))


@pytest.mark.parametrize("diagonal", [True, False])
@pytest.mark.parametrize("dearest", [1.01, 1.5])
def test_of_very_many_ways_and_ends_that_cost_nearly_the_same_the_cheapest_is_found(diagonal, dearest):
    rng = np.random.default_rng(8)
    ground = Ground(np.ones((60, 60), bool), rng.uniform(1, dearest, (60, 60)), diagonal)
    ground.walkable[30, :45] = False
    finder, costs = ground.finder(), ground.costs((0, 0))
    for x, y in rng.integers((0, 40), 60, (15, 2)).tolist():
        ground.check(finder.find((0, 0), (x, y)), (0, 0), costs[x, y], (x, y))
        gaps = {(i, j): math.hypot(max(abs(i - x) - 0.49, 0), max(abs(j - y) - 0.49, 0)) for i, j in costs}
        least = min(costs[cell] for cell, gap in gaps.items() if gap <= 7)
        ground.check(finder.find((0, 0), (x + 0.5, y + 0.5), reach=7), (0, 0), least)


def test_costs_of_very_different_sizes_are_told_apart():
    rng = np.random.default_rng(5)
    for prices in ([1e-9, 2e-9], [1e12, 3e12], [1e-9, 1, 1e9]):
        ground = Ground(np.ones((30, 30), bool), rng.choice(prices, (30, 30)))
        assert ground.compare(ground.finder(), rng, 20) == 20


def test_jumps_are_used_whenever_the_ground_is_even():
    def effort():
        search = finder.search((0, 0), (39, 0))
        search.advance()
        return search.spent, "jump" in repr(finder)

    walkable, cost = np.ones((40, 40), bool), np.ones((40, 40))
    walkable[:-1, 20], cost[5, 5] = False, 3
    finder = Pathfinder(walkable, cost=cost)
    slow, jumping = effort()
    assert not jumping
    finder.update((5, 5), cost=1)
    quick, jumping = effort()
    assert jumping
    assert quick < slow / 10
    finder.update((5, 5), cost=0.5)
    assert not effort()[1]
    finder.update((5, 5), False)
    assert effort()[1]


def test_every_query_works_and_not_only_the_first():
    finder = Pathfinder(Level.from_text(".#.\n..."))
    assert [finder.find((0, 0), (2, 0)).length for _ in range(50)] == [4] * 50


def test_a_diagonal_costs_its_length_and_cuts_no_corner():
    assert Pathfinder([[1, 1], [1, 1]]).find((0, 0), (1, 1)).length == math.sqrt(2)
    assert Pathfinder([[1, 0], [1, 1]]).find((0, 0), (1, 1)).cells.tolist() == [[0, 0], [0, 1], [1, 1]]
    assert Pathfinder([[1, 0], [0, 1]]).find((0, 0), (1, 1)) is None


@pytest.mark.parametrize("times", [1, 0.01])
def test_the_estimate_heeds_the_lowest_cost(times):
    finder = Pathfinder(np.ones((2, 4)), cost=np.array([[1, 2, 1, 1], [1, 1, 1, 1]]) * times, diagonal=False)
    assert finder.find((0, 0), (3, 0)).cost == pytest.approx(4 * times)


def test_a_road_that_is_built_later_is_taken():
    finder = Pathfinder(np.ones((3, 9)), diagonal=False)
    finder.update([(x, 2) for x in range(9)], cost=0.1)
    assert finder.find((0, 0), (8, 0)).cost == pytest.approx(1 + 0.9 + 2)


def test_a_walker_finds_a_new_way_when_a_door_closes_across_its_path():
    finder = Pathfinder(Level.from_text(".....\n#.#.#\n....."))
    path = finder.find((0.5, 0.5), (0.5, 2.5))
    finder.update((1, 1), False)
    assert path.points == [(1.5, 0.5), (1.5, 1.5), (1.5, 2.5), (0.5, 2.5)]
    assert finder.find(path.points[0], (0.5, 2.5)).length == 7
    finder.update((3, 1), False)
    assert finder.find(path.points[0], (0.5, 2.5)) is None


def test_a_pathfinder_keeps_its_own_copy_of_the_ground():
    walkable = np.ones((1, 3), bool)
    first, second = Pathfinder(walkable), Pathfinder(walkable)
    second.update((1, 0), False)
    assert walkable.all()
    walkable[0, 1] = False
    assert first.find((0, 0), (2, 0)).length == 2


@pytest.mark.parametrize("costs", ["even", "mixed"])
def test_a_pickled_pathfinder_goes_on_by_itself(costs):
    rng = np.random.default_rng(6)
    ground = Ground.random(rng, True, costs, (20, 20), [0.1])
    ground.blocked, finder = {(3, 3)}, ground.finder()
    ground.compare(finder, rng)
    copy = pickle.loads(pickle.dumps(finder))
    finder.update([(x, 10) for x in range(20)], False)
    ground.blocked = {(4, 4)}
    assert ground.compare(copy, rng, 10)


def test_threads_may_share_a_pathfinder():
    rng = np.random.default_rng(7)
    ground = Ground.random(rng, True, "mixed", (50, 50), [0.1])
    finder, queries = ground.finder(), rng.random((100, 12, 2)) * 50 * ground.scale

    def cost(points):
        path = finder.find(points[0], points[1], blocked=points[2:])
        return path and path.cost

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(cost, queries))
    assert together == list(map(cost, queries))
    assert together.count(None) < 50
