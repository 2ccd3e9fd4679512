"""Searches that are spread over steps."""

import itertools

import numpy as np
import pytest
from space.routing.oracle import Ground, every_kind

from pineal.space import Pathfinder


@every_kind
@pytest.mark.parametrize("jumps", [True, False])
def test_searches_that_take_turns_keep_their_budgets_and_find_what_one_call_does(diagonal, costs, jumps):
    rng = np.random.default_rng(1)
    ground = Ground.random(rng, diagonal, costs, (50, 60), [0.2])
    finder, waiting, longest = ground.finder(jumps=jumps), [], 0
    for budget in (1, 7, 33, 100, 1000):
        start, goal = ground.pick(rng, 2, [cell for cell in ground.floor() if cell[0] < 10])
        ends = ground.centre(start), ground.centre((goal[0] + 40, goal[1]))
        blocked = rng.random((30, 2)) * 50 * ground.scale
        options = {"blocked": blocked, "nearest": True, "through": budget == 33, "reach": budget % 2 * ground.scale}
        waiting.append((finder.search(*ends, **options), budget, finder.find(*ends, **options)))
    while waiting:
        search, budget, whole = turn = waiting.pop(0)
        before = search.spent
        if search.advance(budget):
            assert search.spent <= before + budget
            assert (search.path.points, search.path.cost) == (whole.points, whole.cost)
            longest = max(longest, search.spent)
        else:
            assert (search.spent, search.path) == (before + budget, None)
            waiting.append(turn)
    assert longest > 50


@every_kind
def test_a_change_in_the_middle_of_a_search_is_heeded(diagonal, costs):
    rng = np.random.default_rng(2)
    for fraction in (0.1, 0.5, 0.9):
        ground = Ground.random(rng, diagonal, costs, (40, 40), [0.1])
        ground.walkable[:3, :3] = ground.walkable[-3:, -3:] = True
        finder, ends = ground.finder(), (ground.centre((0, 0)), ground.centre((39, 39)))
        whole, search = finder.search(*ends), finder.search(*ends)
        assert whole.advance()
        assert not search.advance(whole.spent * fraction)
        x, y = whole.path.cells[5]
        ground.walkable[y, x] = False
        finder.update((x, y), False)
        assert search.advance()
        ground.check(search.path, (0, 0), ground.costs((0, 0)).get((39, 39)), (39, 39))


def test_an_update_that_changes_nothing_loses_no_work():
    finder = Pathfinder(np.ones((1, 30)), jumps=False)
    search = finder.search((0, 0), (29, 0))
    for _ in itertools.takewhile(lambda _: not search.advance(2), range(100)):
        finder.update((5, 0), True)
    assert (search.spent, search.path.length) == (30, 29)


def test_a_finished_search_stays_as_it_is():
    finder = Pathfinder(np.ones((1, 5)))
    search = finder.search((0, 0), (4, 0))
    assert not search.advance(0)
    assert search.advance()
    finder.update((2, 0), False)
    assert search.advance(0)
    assert search.path.length == 4


def test_a_search_whose_front_outgrows_its_first_room_is_still_the_cheapest():
    rng = np.random.default_rng(3)
    cost = rng.uniform(50, 500, (170, 170))
    cost[0, 0] = 1
    ground = Ground(cost > 0, cost)
    search = ground.finder().search((85, 85), (169, 169))
    while not search.advance(5000):
        pass
    ground.check(search.path, (85, 85), ground.costs((85, 85))[169, 169], (169, 169))
