import math

import cloudpickle
import numpy as np
import pytest
from space.compiling import outcome

from pineal import Level
from pineal.games.firefighters import house
from pineal.space import Influence, Tactics


@pytest.mark.parametrize("seed", range(10))
def test_a_query_picks_what_the_whole_maps_would(seed):
    rng, scale = np.random.default_rng(seed), 3
    walkable = rng.random((30, 40)) > 0.2
    tactics, own = Tactics(Level(walkable, scale=scale)), rng.random(walkable.shape)
    start, *others = (rng.permutation(np.argwhere(walkable))[:12, ::-1] + 0.5) * scale
    foes, doors = others[:2], others[2:]
    war = Influence(tactics.level, ["us", "them"], reach=60)
    war.hold("us", start)
    war.hold("them", foes)
    ys, xs = (np.indices(walkable.shape) + 0.5) * scale
    maps = {
        "walk": (-0.01, tactics.walk(start, within=40, blocked=doors)),
        "shelter": (0, tactics.shelter(foes[0], blocked=doors)),
        "cover": (1, tactics.cover(foes, blocked=doors)),
        "peek": (2, tactics.peek(foes[1], range=50, blocked=doors)),
        "exposure": (-0.5, tactics.exposure(foes, range=45, blocked=doors)),
        "distance": (0.02, np.min([np.hypot(xs - x, ys - y) for x, y in foes], axis=0)),
        "them": (-1, war["them"]),
        "control": (1, war.control("us")),
        "tension": (3, war.tension()),
        "loot": (1, own),
    }
    query = (
        tactics.query(start, within=40, blocked=doors)
        .walk(weight=-0.01)
        .peek(foes[1], range=50, weight=2)
        .shelter(foes[0], least=1)
        .cover(foes)
        .exposure(foes, range=45, weight=-0.5)
        .distance(foes, least=9, most=90, weight=0.02)
        .influence(war, "them", weight=-1)
        .control(war, "us")
        .tension(war, weight=3)
        .map(own, name="loot")
    )
    far = maps["distance"][1]
    left = np.isfinite(maps["walk"][1]) & (maps["shelter"][1] == 1) & (far >= 9) & (far <= 90)
    assert len(query) == left.sum() > 0
    scores, expected = sum(weight * layer for weight, layer in maps.values()), []
    while left.any() and len(expected) < 4:
        expected.append(np.unravel_index(np.where(left, scores, -math.inf).argmax(), left.shape))
        left &= np.hypot(xs - xs[expected[-1]], ys - ys[expected[-1]]) >= 9
    for place, at in zip(query.best(4, apart=9), expected, strict=True):
        assert (place.pos, place.score) == ((xs[at], ys[at]), pytest.approx(scores[at]))
        assert place.values == pytest.approx({name: layer[at] for name, (_, layer) in maps.items()})
        assert place.parts == pytest.approx({name: weight * layer[at] for name, (weight, layer) in maps.items()})
        assert (place.step_out is not None) == (place.values["peek"] > 0)


def test_a_place_says_why_and_where_to_step_out():
    tactics, threat = Tactics(Level.from_text("......\n..#...\n######")), (5.5, 1.5)
    near = tactics.query((0.5, 0.5), within=2).walk(weight=-0.5)
    [place] = near.peek(threat, least=1, weight=2).best(5)
    assert str(place) == "(1.5, 1.5) scores 1.29: walk 1.41 (-0.71), peek 1 (+2)"
    assert place.step_out == (1.5, 0.5)
    assert near.best()[0].pos == (0.5, 0.5)


def test_an_empty_query_says_which_limit_emptied_it():
    query = Tactics([[1, 1, 0, 1]]).query((0, 0), within=9).cover((-5, 0.5), least=1).peek((3, 0)).exposure((3, 0))
    assert not query
    assert query.best(3, apart=1) == []
    assert str(query) == "2 places within a walk of 9; 0 with cover at least 1"


def test_a_guard_finds_the_doors_that_he_can_reach():
    tactics, drawn = Tactics(house.LEVEL), house.House(house.LEVEL).doors
    doors = tactics.query((12.5, 1.5), within=8, blocked=drawn["pantry door"][0]).chokepoint(most=0)
    assert [place.pos for place in doors.best(9)] == [drawn["kitchen door"][0]]
    beside = tactics.query((25.5, 2.5), within=0).chokepoint().best()[0]
    assert beside.values["chokepoint"] == pytest.approx(2 + 2 * math.sqrt(2))


def test_infinite_values_leave_the_other_criteria_their_say():
    near = Tactics(np.ones((1, 4))).query((0, 0), within=9)
    [place] = near.distance([], least=5, weight=1).chokepoint(weight=-1).walk().best()
    assert (place.pos, place.score, place.values["distance"]) == ((3.5, 0.5), 3, math.inf)
    assert [place.score for place in near.map([[1, math.inf, 2, -math.inf]]).best(4)] == [2, 2, 1, 1]


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda near: near.walk(wieght=1), TypeError, "did you mean 'weight'"),
        (lambda near: near.walk().walk(), ValueError, "another name="),
        (lambda near: near.walk(weight=math.nan), ValueError, "weight must be a finite number"),
        (lambda near: near.walk(least=3, most=2), ValueError, "most must be a number, 3 or more"),
        (lambda near: near.map([[1, 2]]), ValueError, "has the shape"),
        (lambda near: near.map([[1, math.nan, 1]], name="loot"), ValueError, r"'loot' has NaN at \[0, 1\]"),
        (lambda near: near.map([["a", "b", "c"]]), ValueError, "must hold numbers"),
        (lambda near: near.tension(Influence([[1]], "a", reach=1)), ValueError, "has the shape"),
        (lambda near: near.influence(np.ones((1, 3)), "a"), ValueError, "an array goes to map"),
        (lambda near: near.best(-1), ValueError, "count must be"),
    ],
)
def test_a_mistake_in_a_query_is_named(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake(Tactics(np.ones((1, 3))).query((0, 0), within=5))


ELSEWHERE = """
import json, pickle, sys
ask = pickle.loads(sys.stdin.buffer.read())
from pineal.space.tactics.maps import KERNELS
before = [len(getattr(kernel, "signatures", ())) for kernel in KERNELS]
print(json.dumps([sorted(set(before)), ask()]))
"""


@pytest.mark.parametrize(("numba", "signatures"), [("with", [1]), ("without", [0])])
def test_a_pickled_copy_arrives_compiled_and_answers_alike_with_or_without_numba(numba, signatures):
    tactics, war = Tactics(house.LEVEL), Influence(house.LEVEL, "them", reach=9, half_life=2)

    def ask():
        war.time += 1
        war.add("them", foe := (20.3, 7.1))
        query = tactics.query((13, 3), within=12).peek(foe).exposure(foe).shelter(foe).chokepoint(weight=-1)
        return [*map(str, query.influence(war, "them").best(5, apart=2)), tactics.layout().labels.tolist()]

    assert outcome(ELSEWHERE, numba, cloudpickle.dumps(ask)) == [signatures, ask()]
