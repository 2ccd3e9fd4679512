import math

import numpy as np
import pytest

from pineal.space import Pathfinder


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda f: Pathfinder([1, 1]), "rows and columns"),
        (lambda f: Pathfinder([[1, 1]], cost=[[1, 0]]), "cost above 0"),
        (lambda f: Pathfinder([[1, 1]], cost=[[1], [1]]), "cost has the shape"),
        (lambda f: f.find((0, math.nan), (1, 0)), "start must be a point"),
        (lambda f: f.find((0, 0), "ab"), "goal must be a point"),
        (lambda f: f.find((0, 0), None), "goal must be a point"),
        (lambda f: f.find((0, 0), [(1, 0), (2, 0)]), "goal must be a point"),
        (lambda f: f.find((0, 0), (1, 0), reach=-1), "reach must be"),
        (lambda f: f.find((0, 0), (1, 0), radius=math.nan), "radius must be"),
        (lambda f: f.search((0, 0), (1, 0), radius="wide"), "radius must be"),
        (lambda f: f.search((0, 0), (1, 0)).advance(-1), "budget"),
        (lambda f: f.search((0, 0), (1, 0)).advance(math.nan), "budget"),
        (lambda f: f.search((0, 0), (1, 0)).advance(None), "budget"),
        (lambda f: f.find_many([(0, 0)] * 2, [(1, 0)] * 3), "2 starts but 3 goals"),
        (lambda f: f.find_many([(0, 0), (0, math.inf)], (1, 0)), "starts must be finite, but row 1"),
        (lambda f: f.find_many([(0, 0), (0,)], (1, 0)), "starts must be points"),
        (lambda f: f.flow([1, 2, 3, 4]), "goals must be points"),
        (lambda f: f.flow((0, 0)).directions([(math.nan, 0)]), "positions must be finite"),
        (lambda f: f.update((1, 0)), "say what changes"),
        (lambda f: f.update(1, False), "cells must"),
        (lambda f: f.update((1.5, 0.5), False), "whole numbers"),
        (lambda f: f.update([(1, 0), (3, 0)], False), r"\(3, 0\) is outside the level, which is 3 by 1"),
        (lambda f: f.update(np.array([(1, 0), (-1, 0)]), False), r"\(-1, 0\) is outside"),
        (lambda f: f.update([(1, 0), (2, 0)], [False] * 3), "one for each of the 2 cells"),
        (lambda f: f.update((1, 0), False, cost=0), "pass walkable=False"),
        (lambda f: f.update((1, 0), cost=math.inf), "pass walkable=False"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(mistake, message):
    finder = Pathfinder([[1, 1, 1]])
    with pytest.raises(ValueError, match=message):
        mistake(finder)
    assert finder.find((0, 0), (2, 0)).cost == 2


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.float32])
def test_arrays_of_any_type_and_order_will_do(dtype):
    walkable = np.array([[1, 1], [0, 1], [1, 1]], dtype).T
    finder = Pathfinder(walkable, cost=np.where(walkable, 2, math.nan).astype(np.float32))
    assert finder.find(np.zeros(2, dtype), np.array([2, 0, 7]), reach=np.float32(0)).cost == 8
    finder.update(np.array([[1, 0]], np.uint8), np.True_)
    assert finder.find((0, 0), (2, 0)).cost == 3


def test_an_update_may_name_no_cell_or_one_twice():
    finder = Pathfinder([[1, 0, 1]])
    finder.update([], False)
    finder.update([(1, 0), (1, 0)], [True, False])
    assert finder.find((0, 0), (2, 0)) is None
