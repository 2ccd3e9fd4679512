import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from space import oracles

from pineal.space.terrain import Terrain, cell_at, cells_crossed, crossed_among


@given(
    st.sets(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), max_size=25), st.sampled_from([None, 0.49]), st.data()
)
def test_a_route_on_the_plane_touches_no_blocked_cell(blocked, radius, data):
    axis = st.integers(-9, 9) | st.floats(-9, 9)
    start, goal = data.draw(st.tuples(axis, axis)), data.draw(st.tuples(axis, axis))
    blocked -= {cell_at(start, 1)}
    points = Terrain(None, blocked).cross_plane(start, goal, radius=radius)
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
    assert Terrain(None, [(0, 0)]).cross_plane((0.5, 1.5), (0.5, -1e-17))[-1] == (0.5, -1e-17)


def test_a_very_long_line_is_traced_only_near_the_cells_that_matter():
    cells = {(7, 0), (-3, 0), (2, 5)}
    assert list(crossed_among((-1e11, 0.5), (1e11, 0.5), 1, cells)) == [(-3, 0), (7, 0)]
    assert list(crossed_among((0.5, 0.5), (1e11, 0.5), 1, cells)) == [(7, 0)]
