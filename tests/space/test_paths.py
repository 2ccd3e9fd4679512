import itertools
import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from space import oracles

from pineal import Level
from pineal.space.terrain import Terrain, cell_at, cells_crossed, crossed_among


def cost_of(cost, start, points):
    """Also checks that each move is to a free neighbour, and cuts no corner."""
    total = 0.0
    for (x, y), (to_x, to_y) in itertools.pairwise([start, *(cell_at(point, 1) for point in points)]):
        assert max(abs(to_x - x), abs(to_y - y)) <= 1
        assert cost[to_y, to_x] and cost[y, to_x] and cost[to_y, x]
        total += math.hypot(to_x - x, to_y - y) * cost[to_y, to_x]
    return total


def centre(cell):
    return cell[0] + 0.5, cell[1] + 0.5


def will_do(cell, goal, reach):
    """Whether some spot in the cell, just inside its edge, is within reach of the goal."""
    nearest = tuple(min(max(to, edge + 0.01), edge + 0.99) for to, edge in zip(goal, cell, strict=True))
    return math.dist(nearest, goal) <= reach


@given(oracles.grids([0, 0, 1, 1, 1, 0.25, 3], most=9), st.booleans(), st.data())
def test_every_query_on_a_grid_costs_what_dijkstra_says(cost, diagonal, data):
    free = [(int(x), int(y)) for y, x in np.argwhere(cost > 0)]
    assume(free)
    terrain = Terrain(Level(cost > 0, cost=cost, opaque=np.zeros_like(cost)))
    anywhere = st.tuples(st.integers(0, cost.shape[1] - 1), st.integers(0, cost.shape[0] - 1))
    query = st.tuples(st.sampled_from(free), anywhere, st.sampled_from([0, 0, 0.6, 1, 1.5, 3.2]))
    for start, goal, reach in data.draw(st.lists(query, min_size=4, max_size=4)):
        costs = oracles.costs_from(cost, start, diagonal)
        best = min((spent for cell, spent in costs.items() if will_do(cell, centre(goal), reach)), default=None)
        points = terrain.route(centre(start), centre(goal), reach, diagonal=diagonal)
        if best is None:
            assert points is None
        else:
            assert cost_of(cost, start, points) == pytest.approx(best)
            assert math.dist(points[-1], centre(goal)) <= reach + 1e-9


@pytest.mark.parametrize("weight", [1, 0.01])
def test_the_heuristic_heeds_the_lowest_weight(weight):
    cost = np.array([[1, 2, 1, 1], [1, 1, 1, 1]]) * weight
    points = Terrain(Level(cost > 0, cost=cost)).route((0.5, 0.5), (3.5, 0.5), diagonal=False)
    assert cost_of(cost, (0, 0), points) == pytest.approx(4 * weight)


def test_reach_needs_a_clear_line():
    assert Terrain(Level.from_text(".=.")).route((0.5, 0.5), (2.5, 0.5), 2) == [(0.5, 0.5)]
    assert Terrain(Level.from_text(".#.")).route((0.5, 0.5), (2.5, 0.5), 2) is None


def test_through_passes_the_fewest_blocked_cells():
    terrain = Terrain(Level.from_text(".....\n.###.\n....."), [(1, 0), (3, 0), (2, 2)])
    assert terrain.route((0.5, 0.5), (4.5, 0.5)) is None
    assert (2.5, 2.5) in terrain.route((0.5, 0.5), (4.5, 0.5), through=True)


@given(st.sets(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), max_size=25), st.data())
def test_a_route_on_the_plane_touches_no_blocked_cell(blocked, data):
    axis = st.integers(-9, 9) | st.floats(-9, 9)
    start, goal = data.draw(st.tuples(axis, axis)), data.draw(st.tuples(axis, axis))
    blocked -= {cell_at(start, 1)}
    points = Terrain(None, blocked).route(start, goal)
    free = np.ones((25, 25))
    for x, y in blocked:
        free[y + 12, x + 12] = 0
    first, last = (tuple(part + 12 for part in cell_at(end, 1)) for end in (start, goal))
    if points is None:
        assert last not in oracles.costs_from(free, first, True)
    else:
        assert points[-1] == goal
        assert blocked.isdisjoint(
            cell for a, b in itertools.pairwise([start, *points]) for cell in cells_crossed(a, b, 1)
        )


def test_a_goal_a_hair_outside_a_blocked_cell_can_be_reached():
    assert Terrain(None, [(0, 0)]).route((0.5, 1.5), (0.5, -1e-17))[-1] == (0.5, -1e-17)


def test_a_very_long_line_is_traced_only_near_the_cells_that_matter():
    cells = {(7, 0), (-3, 0), (2, 5)}
    assert list(crossed_among((-1e11, 0.5), (1e11, 0.5), 1, cells)) == [(-3, 0), (7, 0)]
    assert list(crossed_among((0.5, 0.5), (1e11, 0.5), 1, cells)) == [(7, 0)]
