import math
import pickle

import numpy as np
import pytest

from pineal import Level
from pineal.space import Scent


def follow(scent, point, time, **options):
    way = [point]
    while (onward := tuple(scent.sniff("fox", way[-1], time, **options)[1].tolist())) != way[-1]:
        assert onward not in way
        way.append(onward)
    return way


@pytest.mark.parametrize("reach", [0, 2.5])
@pytest.mark.parametrize("seed", range(10))
def test_a_tangled_trail_leads_from_any_part_to_its_end(seed, reach):
    rng = np.random.default_rng(seed)
    walkable = rng.random((10, 10)) > 0.25
    walkable[4:7, 4:7] = True
    scent, (x, y) = Scent(walkable, lasts=1000), (5, 5)
    for step in range(80):
        scent.lay("fox", (x + rng.random(), y + rng.random()), step // 3)  # Some moves take no time.
        end = x + 0.5, y + 0.5
        for dx, dy in rng.choice([(1, 0), (0, 1), (-1, 0), (0, -1)], 4).tolist():
            if 0 <= x + dx < 10 and 0 <= y + dy < 10 and walkable[y + dy, x + dx]:
                x, y = x + dx, y + dy
    field = scent.field(30)
    assert np.count_nonzero(field) > 15
    assert not field[~walkable].any()
    for y, x in np.argwhere(field).tolist():
        way = follow(scent, (x + 0.5, y + 0.5), 30, reach=reach)
        assert way[-1] == end
        assert reach or (np.abs(np.diff(way, axis=0)).sum(axis=1) == 1).all()


@pytest.mark.parametrize("frames", [1, 7, 600])
def test_it_fades_evenly_whatever_the_frame_rate(frames):
    scent = Scent(Level(np.ones((1, 11)), scale=2), lasts=8)
    for time in np.linspace(0, 10, frames + 1):
        scent.lay("fox", (1 + 2 * time, 1), time)
    left_at = np.minimum(np.arange(11) + 0.5, 10)
    assert scent.field(11)[0] == pytest.approx(np.maximum(1 - (11 - left_at) / 8, 0))
    assert not scent.field(18).any()


def test_a_long_step_goes_round_the_wall_and_a_jump_leaves_a_gap():
    scent = Scent(Level.from_text(".#.#.\n...#."))
    for time, x in enumerate([0.5, 2.5, 4.5]):
        scent.lay("fox", (x, 0.5), time)
    assert follow(scent, (0.5, 0.5), 2, reach=0) == [(0.5, 0.5), (0.5, 1.5), (1.5, 1.5), (2.5, 1.5), (2.5, 0.5)]
    assert follow(scent, (0.5, 0.5), 2, reach=9)[-1] == (2.5, 0.5)
    assert scent.field(2)[0, 4] == 1


def test_shut_doors_turn_a_trail_aside_and_stop_a_nose():
    scent = Scent()
    for time, x in enumerate([-1.5, 2.5]):
        scent.lay("fox", (x, 0.5), time, blocked=[(0, 0)])
    way = follow(scent, (-1.5, 0.5), 1)
    assert (way[-1], (0.5, 0.5) in way) == ((2.5, 0.5), False)
    assert scent.sniff("fox", (4.5, 0.5), 1, reach=2)[0] == 1
    assert scent.sniff("fox", (4.5, 0.5), 1, reach=2, blocked=[(3, -1), (3, 0), (3, 1)])[0] == 0


def test_trails_are_kept_apart_and_can_be_broken_off():
    scent = Scent(np.ones((2, 5)), lasts=10)
    scent.lay("fox", (0.5, 0.5), 0)
    scent.end("fox")
    scent.lay("fox", (4.5, 0.5), 5)
    scent.lay("hare", (0.5, 0.5), 5)
    scent = pickle.loads(pickle.dumps(scent))
    assert scent.field(5, "fox")[0].tolist() == [0.5, 0, 0, 0, 1]
    assert scent.field(5)[0].tolist() == [1, 0, 0, 0, 1]
    strengths, onward = scent.sniff("fox", [(0.2, 0.2), (2.2, 1.2)], 5)
    assert (strengths.tolist(), onward.tolist()) == ([0.5, 0], [[0.5, 0.5], [2.2, 1.2]])
    assert [part.shape for part in scent.sniff("fox", [], 5)] == [(0,), (0, 2)]


def test_what_has_faded_is_not_kept():
    scent, sizes = Scent(lasts=20), []
    for time in range(2000):
        scent.lay("fox", (time, 0), time)
        if time in (300, 1999):
            sizes.append(len(pickle.dumps(scent)))
    assert sizes[1] < 1.3 * sizes[0]


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda scent: Scent(lasts=0), "above 0"),
        (lambda scent: scent.lay("fox", (math.nan, 0), 9), "finite"),
        (lambda scent: scent.lay("fox", (1, 0), 4), "cannot go back"),
        (lambda scent: scent.lay("fox", (1e9, 0), 9), "before a jump"),
        (lambda scent: scent.sniff("fox", (1, 0), math.nan), "time must be"),
        (lambda scent: scent.sniff("fox", (1, 0), 5, reach=-1), "reach must be"),
        (lambda scent: scent.sniff("fox", (1, 0), 5, reach=1e6), "too wide"),
        (lambda scent: scent.field(5), "no cells"),
    ],
)
def test_misuse_is_explained_and_changes_nothing(misuse, message):
    scent = Scent()
    scent.lay("fox", (0, 0), 5)
    before = pickle.dumps(scent)
    with pytest.raises(ValueError, match=message):
        misuse(scent)
    assert pickle.dumps(scent) == before
