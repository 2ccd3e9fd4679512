import math

import numpy as np
import pytest
from space import oracles

from pineal import Level
from pineal.space import Influence, Tactics

LANE = np.ones((1, 11))


def walks(free, x, y):
    far = np.full(free.shape, math.inf)
    for (u, v), length in oracles.costs_from(free * 1.0, (x, y), True).items():
        far[v, u] = length
    return far


@pytest.mark.parametrize("seed", range(10))
def test_influence_and_walking_distance_match_dijkstra(seed):
    rng = np.random.default_rng(seed)
    walkable, shut = rng.random((12, 15)) > 0.25, rng.random((12, 15)) < 0.05
    cells = rng.permutation(np.argwhere(walkable & ~shut))[:3, ::-1]
    far = np.array([walks(walkable & ~shut, x, y) for x, y in cells.tolist()]) * 4
    level, places = Level(walkable, cost=rng.integers(1, 5, walkable.shape), scale=4), (cells + 0.3) * 4
    nearest = np.where(far.min(axis=0) <= 20, far.min(axis=0), math.inf)
    assert Tactics(level).walk(places, within=20, blocked=shut) == pytest.approx(nearest)

    influence, strengths, reaches = Influence(level, ["a", "b"], reach=1), [1, 2, 0.5], [10, 30, 22]
    influence.add("a", places, strengths, reach=reaches, blocked=shut)
    influence.hold("b", places, strengths, reach=reaches, blocked=shut)
    expected = sum(s * np.maximum(1 - f / r, 0) for s, r, f in zip(strengths, reaches, far, strict=True))
    assert influence["a"] == pytest.approx(expected)
    assert influence["b"] == pytest.approx(expected)


@pytest.mark.parametrize("rate", [1, 7, 120])
def test_the_frame_rate_changes_nothing(rate):
    influence = Influence(LANE, ["here", "gone"], reach=4, half_life=2)
    for frame in range(6 * rate + 1):
        influence.time = frame / rate
        influence.hold("here", (0.5, 0.5), 3)
        influence.hold("gone", [(0.5, 0.5)] if influence.time <= 2 else [], 3)
    assert influence["here"][0, :3] == pytest.approx([3, 2.25, 1.5])
    assert influence["gone"] == pytest.approx(influence["here"] / 4)


def test_deaths_add_up_and_fade_over_any_length_of_time():
    memory = Influence(LANE, "deaths", reach=2, half_life=1)
    for time in [*range(0, 3000, 10), 1e9]:
        memory.time = time
        memory.add("deaths", (5.5, 0.5), 8)
    memory.time += 1
    memory.add("deaths", (5.5, 0.5))
    assert memory["deaths"][0, 3:8] == pytest.approx([0, 2.5, 5, 2.5, 0])


def test_control_tension_and_the_front_lie_between_two_armies():
    war = Influence(LANE, ["red", "blue", "green"], reach=8)
    war.hold("red", (0.5, 0.5))
    assert not war.front("red").any()
    assert not war.tension().any()
    war.hold("blue", (10.5, 0.5))
    assert np.sign(war.control("red"))[0].tolist() == [1] * 5 + [0] + [-1] * 5
    assert war.tension()[0] * 8 == pytest.approx([0, 0, 0, 1, 2, 3, 2, 1, 0, 0, 0])
    assert [np.flatnonzero(war.front(side)).tolist() for side in war.sides] == [[4], [6], []]
    assert not war.front("red", least=0.6).any()
    war.hold("green", (5.5, 0.5))
    assert (war.control("green")[0, 5], war.tension()[0, 5]) == pytest.approx((2 / 8, 6 / 8))


def test_a_map_can_be_saved_and_put_back():
    first, second = (Influence(LANE, "a", reach=5, half_life=3) for _ in range(2))
    first.add("a", (2, 0))
    first.time = second.time = 4
    second["a"] = first["a"].tolist()
    first.time = second.time = 7
    assert second["a"][0, 2] == pytest.approx(0.5 ** (7 / 3))
    assert second["a"] == pytest.approx(first["a"])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda war: war.add("rde", (1, 0)), "no side 'rde'; did you mean 'red'"),
        (lambda war: war.add("red", [(1, 0), (11, 0)]), "outside the level"),
        (lambda war: war.add("red", [(1, 0), (2, 0)], [1, -1]), "strength must be"),
        (lambda war: war.hold("red", [(1, 0), (2, 0)], reach=[1, 0]), "reach must be a number above 0"),
        (lambda war: war.__setitem__("red", LANE.T), "has the shape"),
        (lambda war: war.__setitem__("red", LANE * math.nan), "must be finite"),
        (lambda war: setattr(war, "time", -1), "cannot go back"),
        (lambda war: setattr(war, "time", math.nan), "time must be"),
        (lambda _: Influence(LANE, ["a", "a"], reach=1), "all different"),
        (lambda _: Influence(LANE, "a", reach=1, half_life=0), "half_life must be"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(mistake, message):
    war = Influence(LANE, "red", reach=3)
    with pytest.raises(ValueError, match=message):
        mistake(war)
    assert war.time == 0
    assert not war["red"].any()
