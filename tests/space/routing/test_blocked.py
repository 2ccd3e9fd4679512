from types import SimpleNamespace

import numpy as np
import pytest

from pineal import Level
from pineal.space import Pathfinder
from pineal.space.checks import CellSet

TWO_DOORS = """
.....
#.#.#
.....
"""
DOOR = SimpleNamespace(pos=(24.0, 31.9))
START, GOAL = (24, 8), (24, 40)


@pytest.fixture
def finder():
    return Pathfinder(Level.from_text(TWO_DOORS, scale=16))


@pytest.mark.parametrize(
    "blocked",
    [
        DOOR,
        [DOOR],
        (16, 16),
        [(24, 24, 5)],
        [[24, 24]],
        {(24, 24), (25, 25)},
        [DOOR, (-1, 8), (8, 1e308)],
        np.array([24, 24]),
        np.array([[24.0, 24.0]]),
        np.arange(15).reshape(3, 5) == 6,
        [[0] * 5, [0, 1, 0, 0, 0], [0] * 5],
        CellSet({(1, 1)}),
    ],
    ids=repr,
)
def test_a_blocked_place_shuts_the_cell_that_it_is_in_for_that_query_alone(finder, blocked):
    search = finder.search(START, GOAL, blocked=blocked)
    assert search.advance()
    assert search.path.length == finder.find(START, GOAL, blocked=blocked).length == 6 * 16
    assert finder.find_many([START], [GOAL], blocked=blocked)[0].length == 6 * 16
    assert finder.flow(GOAL, blocked=blocked).distance[0, 1] == 6 * 16
    assert finder.find(START, GOAL).length == 2 * 16


def test_a_generator_of_doors_serves_a_whole_batch(finder):
    paths = finder.find_many([START, START], GOAL, blocked=(door for door in [DOOR]))
    assert [path.length for path in paths] == [96, 96]


@pytest.mark.parametrize("blocked", [(), [], set(), np.zeros((0, 2)), [(-0.5, 8)]], ids=repr)
def test_nothing_is_shut_by_no_place_in_the_level(finder, blocked):
    assert finder.find((24, 8), (8, 8), blocked=blocked).length == 16


@pytest.mark.parametrize(
    "blocked",
    [None, 3, "door", ["ab"], [(1,)], [(1, np.nan)], SimpleNamespace(pos=None), np.ones((5, 3), bool), [[1, 2], [3]]],
    ids=repr,
)
def test_what_is_no_place_is_refused(finder, blocked):
    with pytest.raises(ValueError, match="blocked"):
        finder.find(START, GOAL, blocked=blocked)
