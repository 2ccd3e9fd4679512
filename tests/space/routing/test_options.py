"""Reach, radius, through, nearest, smoothing and batches."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from space import oracles
from space.routing.oracle import Ground, every_kind

from pineal import Level
from pineal.space import Pathfinder


def cases(seed, diagonal, costs, count=30, **options):
    """Grounds with a few blocked cells, each with a cell to start from."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        ground = Ground.random(rng, diagonal, costs, **options)
        ground.blocked = set(ground.anywhere(rng, rng.choice([0, 1, 5]))) - {(0, 0)}
        yield rng, ground, ground.finder(), ground.pick(rng, 1)[0]


def will_do(dark, cell, goal, reach):
    """From its centre, or if that is too far, from as near the goal as one may stand in it."""
    if cell == tuple(map(math.floor, goal)):
        return True
    spot = cell[0] + 0.5, cell[1] + 0.5
    if math.dist(spot, goal) > reach:
        spot = tuple(min(max(to, at + 0.01), at + 0.99) for at, to in zip(cell, goal, strict=True))
    return math.dist(spot, goal) <= reach and oracles.clear(dark, tuple(map(Fraction, spot)), goal)


@every_kind
@pytest.mark.parametrize(("count", "sides"), [(25, (1, 10)), (3, (40, 45))])
def test_a_path_ends_at_the_cheapest_place_in_reach_and_sight(diagonal, costs, count, sides):
    found = 0
    for rng, ground, finder, start in cases(1, diagonal, costs, count, sides=sides, walls=[0.05, 0.2]):
        dark, known, scale = ~ground.walkable, ground.costs(start), ground.scale
        for x, y in ground.blocked:
            dark[y, x] = True
        for _ in range(3):
            goal, reach = tuple(rng.uniform(-1, np.array(dark.shape[::-1]) + 1).tolist()), rng.uniform(0.2, 4)
            place = goal[0] * scale, goal[1] * scale
            path = finder.find(ground.centre(start), place, reach=reach * scale, blocked=ground.doors())
            ends = (cell for cell in sorted(known, key=known.get) if will_do(dark, cell, goal, reach))
            ground.check(path, start, known.get(next(ends, None)))
            if path:
                found += 1
                assert will_do(dark, tuple(path.cells[-1].tolist()), goal, reach)
                assert math.dist(path.points[-1], place) <= reach * scale + 1e-6
    assert found > count


def test_one_may_reach_over_a_fence_but_not_through_a_wall():
    finder = Pathfinder(Level.from_text("..=."))
    assert finder.find((0.5, 0.5), (3.5, 0.5), reach=2).points == [(1.5, 0.5)]
    finder.update((2, 0), opaque=True)
    assert finder.find((0.5, 0.5), (3.5, 0.5), reach=2) is None
    finder.update((2, 0), True)
    assert finder.find((0.5, 0.5), (3.5, 0.5), reach=math.inf).points == [(0.5, 0.5)]


@every_kind
def test_forcing_a_way_enters_as_few_blocked_cells_as_it_can(diagonal, costs):
    forced_ways = 0
    for rng, ground, finder, start in cases(2, diagonal, costs):
        ground.blocked = set(ground.anywhere(rng, ground.walkable.size // 3)) - {start}
        known = ground.search(start, through=True)
        for goal in ground.anywhere(rng, 5):
            path = finder.find(ground.centre(start), ground.centre(goal), blocked=ground.doors(), through=True)
            forced, cost = known.get(goal, (0, None))
            ground.check(path, start, cost, goal, through=True)
            if forced:
                forced_ways += 1
                assert sum(tuple(cell) in ground.blocked for cell in path.cells.tolist()) == forced
    assert forced_ways > 20


@every_kind
def test_the_nearest_place_to_a_goal_that_cannot_be_reached_is_found(diagonal, costs):
    short = 0
    for rng, ground, finder, start in cases(3, diagonal, costs):
        known = ground.costs(start)
        for goal in (rng.uniform(-3, 15, (5, 2)) * ground.scale).tolist():
            path = finder.find(ground.centre(start), goal, blocked=ground.doors(), nearest=True)
            end = min(known, key=lambda cell: math.dist(ground.centre(cell), goal))
            ground.check(path, start, known[end], end)
            assert path.arrives == (end == tuple(part // ground.scale for part in goal))
            assert path.points[-1] == (tuple(goal) if path.arrives else ground.centre(end))
            short += not path.arrives
    assert short > 50


def test_a_goal_that_is_cut_off_is_known_without_a_search():
    finder = Pathfinder(np.ones((100, 100)))
    wall = [(50, y) for y in range(100)]
    doors = finder.search((0, 0), (99, 99), blocked=wall)
    assert (doors.advance(0), doors.path, doors.spent) == (True, None, 0)
    finder.update(wall, False)
    walls = finder.search((0, 0), (99, 99), reach=3)
    assert (walls.advance(0), walls.path, walls.spent) == (True, None, 0)


def test_ends_in_walls_and_off_the_level():
    finder = Pathfinder(Level.from_text("#..#"))
    assert finder.find((0.5, 0.5), (2.2, 0.7)).points == [(1.5, 0.5), (2.2, 0.7)]
    assert finder.find((1.1, 0.1), (1.9, 0.9)).points == [(1.9, 0.9)]
    assert finder.find((1.5, 0.5), (3.5, 0.5)) is None
    assert finder.find((-0.5, 0.5), (1.5, 0.5), nearest=True) is None
    assert finder.find((1.5, 0.5), (1e9, 0.5), nearest=True).points == [(2.5, 0.5)]
    assert not finder.find((1.5, 0.5), (1e308, -1e308), nearest=True).arrives
    assert Pathfinder([[0, 0]]).find((0, 0), (1, 0)) is None


@every_kind
@pytest.mark.parametrize("radius", [0, 0.3, 0.5, 0.8, 1.5])
def test_a_smoothed_path_is_clear_and_no_dearer(diagonal, costs, radius):
    saved, size = 0, max(math.ceil(2 * radius), 1)
    for rng, ground, finder, _ in cases(4, diagonal, costs, 10, sides=(8, 14), walls=[0.2 / size**3]):
        ground.size = size
        for start, goal in itertools.pairwise(map(ground.centre, ground.pick(rng, 4))):
            options = {"radius": radius * ground.scale, "blocked": ground.doors()}
            plain, smooth = finder.find(start, goal, **options), finder.find(start, goal, smooth=True, **options)
            assert (plain is None) == (smooth is None)
            if smooth and ground.centre(plain.cells[-1].tolist()) == goal:
                points = [start, *smooth.points]
                assert points[-1] == goal
                assert smooth.length == pytest.approx(sum(map(math.dist, points, points[1:])))
                assert smooth.cost <= plain.cost * (1 + 1e-9)
                assert ground.clearance(points) > max(radius - 1e-6, 0)
                assert ground.clearance([start, *plain.points]) > size / 2 - 1e-6
                saved += smooth.length < plain.length - 1e-6
    assert saved


def test_smoothing_crosses_open_ground_but_stays_out_of_a_swamp():
    cost = np.ones((5, 9))
    assert Pathfinder(cost).find((0.2, 0.3), (8.9, 4.1), smooth=True).points == [(8.9, 4.1)]
    cost[:4, 3:6] = 20
    path = Pathfinder(cost > 0, cost=cost).find((0.5, 0.5), (8.5, 0.5), smooth=True)
    assert path.cost == pytest.approx(path.length)
    assert 12 < path.length < Pathfinder(cost > 0, cost=cost).find((0.5, 0.5), (8.5, 0.5)).length


GATES = """
...#...
.......
...#...
...#...
.......
.......
...#...
"""


def test_a_large_body_takes_the_gate_that_it_fits_and_may_begin_and_end_by_a_wall():
    finder, start, goal = Pathfinder(Level.from_text(GATES, scale=10)), (2, 15), (68, 15)
    assert finder.find(start, goal, radius=5).length == 60
    path = finder.find(start, goal, radius=6)
    assert (30, 50) in path.points
    assert path.points[-1] == goal
    assert finder.find(start, goal, radius=11) is None
    assert finder.find(start, goal, radius=11, nearest=True).points[-1] == (15, 15)
    assert finder.find(start, goal, radius=math.inf) is None


@every_kind
def test_any_mix_of_options_gives_a_way_that_enters_no_wall(diagonal, costs):
    found = 0
    for rng, ground, finder, start in cases(5, diagonal, costs, 40, sides=(3, 12), walls=[0.03, 0.15]):
        for _ in range(4):
            here = tuple((np.add(start, rng.uniform(0.01, 0.99, 2)) * ground.scale).tolist())
            goal = rng.uniform(0, ground.walkable.shape[::-1]) * ground.scale
            reach, radius = rng.choice([0, 0, 0.4, 2]) * ground.scale, rng.choice([0, 0.4, 1, 1.3]) * ground.scale
            through, nearest, smooth = (rng.random(3) < 0.5).tolist()
            options = {"reach": reach, "radius": radius, "through": through, "nearest": nearest, "smooth": smooth}
            if path := finder.find(here, goal, blocked=ground.doors(), **options):
                found += 1
                solid = Ground(ground.walkable, ground.cost, scale=ground.scale) if through else ground
                assert solid.clearance([here, *path.points]) > 0
                assert math.dist(path.points[-1], goal) <= reach + 1e-6 if path.arrives else nearest
    assert found > 80


@every_kind
def test_a_batch_gives_what_single_queries_do(diagonal, costs):
    found = 0
    for rng, ground, finder, _ in cases(6, diagonal, costs, 8):
        starts, goals = rng.uniform(0, ground.walkable.shape[::-1], (2, 6, 2)) * ground.scale
        options = {"reach": rng.random() * ground.scale, "radius": rng.random() * ground.scale}
        options |= dict(zip(("through", "nearest", "smooth"), rng.random(3) < 0.5, strict=True), blocked=ground.doors())
        for firsts, lasts in ((starts, goals), (starts[0], goals), (starts, goals[:1])):
            pairs = zip(*np.broadcast_arrays(firsts, lasts), strict=True)
            singly = [finder.find(start, goal, **options) for start, goal in pairs]
            batch = finder.find_many(firsts, lasts, **options)
            assert [path and path.points for path in batch] == [path and path.points for path in singly]
            found += sum(map(bool, batch))
    assert found > 30
    assert finder.find_many([], (0, 0)) == finder.find_many([], []) == []


def test_a_goal_far_off_the_level_may_be_in_reach():
    finder = Pathfinder(Level.from_text(".#\n.."))
    assert finder.find((0.5, 0.5), (1e12, 0.5), reach=math.inf).points == [(0.5, 1.5)]


def test_costs_may_be_laid_over_a_level():
    finder = Pathfinder(Level.from_text("..=.", scale=2), cost=[[1, 3, 1, 1]])
    assert finder.find((1, 1), (7, 1), reach=4).cost == 6
