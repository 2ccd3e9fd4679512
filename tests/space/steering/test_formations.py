import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from space.steering.trials import RATES, gaps, length, play

from pineal.space import steering

SHAPES = ["line", "column", "wedge", "circle", "grid"]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("count", [0, 1, 2, 5, 6, 13])
def test_slots_are_the_spacing_apart_and_leave_room_for_the_leader(shape, count):
    offsets = steering.formation(shape, count, 2)
    assert offsets.shape == (count, 2)
    if count:
        assert gaps(np.vstack([offsets, (0, 0)])).min() == pytest.approx(2)


def test_each_shape_has_its_slots_in_order():
    assert steering.formation("line", 3, 1).tolist() == [[0, 1], [0, -1], [0, 2]]
    assert steering.formation("column", 2, 1).tolist() == [[-1, 0], [-2, 0]]
    assert steering.formation("wedge", 3, 2**0.5) == pytest.approx(np.array([(-1, 1), (-1, -1), (-2, 2)]))
    assert steering.formation("grid", 4, 1, columns=3).tolist() == [[-1, -1], [-1, 0], [-1, 1], [-2, 0]]
    assert length(steering.formation("circle", 6, 1)) == pytest.approx([1] * 6)


def test_slots_turn_with_the_leader():
    assert steering.slots([(2, 0), (0, 1)], (10, 10), (0, -5)) == pytest.approx(np.array([(10, 8), (11, 10)]))
    assert steering.slots((2, 1), (10, 10), (0, 0)).tolist() == [12, 11]


@given(st.integers(0, 10**6), st.integers(1, 5), st.integers(0, 2), st.sampled_from([2, 100]))
def test_no_assignment_has_less_to_walk(seed, count, spare, side):
    rng = np.random.default_rng(seed)
    pos, slots = rng.integers(0, side, (count, 2)), rng.integers(0, side, (count + spare, 2))
    chosen = steering.assign_slots(pos, slots)
    every = np.array(list(itertools.permutations(range(len(slots)), count)))
    assert len(set(chosen)) == count
    assert ((slots[chosen] - pos) ** 2).sum() == ((slots[every] - pos) ** 2).sum(axis=(1, 2)).min()


@pytest.mark.parametrize(("shape", "dt"), list(zip(SHAPES, itertools.cycle(RATES))))
def test_a_formation_forms_about_a_leader_on_the_march(shape, dt):
    start, march = np.random.default_rng(1).normal(0, 5, (7, 2)), np.array([1.2, 1.6])
    offsets = steering.formation(shape, 7, 1.5)
    offsets = offsets[steering.assign_slots(start, steering.slots(offsets, (0, 0), march))]

    def wish(pos, vel, time):
        return steering.arrive(
            pos, steering.slots(offsets, march * time, march), 4, dt, acceleration=8, target_vel=march
        )

    track = play(start, wish, 10, dt, acceleration=8)
    assert track[-1] == pytest.approx(steering.slots(offsets, march * 10, march), abs=0.01)
    assert length(np.diff(track, axis=0)).max() <= 4 * dt + 1e-9


@pytest.mark.parametrize("dt", RATES)
def test_followers_get_out_of_the_way_and_fall_in_behind(dt):
    def wish(pos, vel, time):
        return steering.follow_leader(pos, (2 * time, 0), (2, 0), 4, dt, behind=2, acceleration=10)

    track = play([(4, 0), (15, 0), (9, -0.3), (0, 2), (3, 9), (-9, 0)], wish, 12, dt, acceleration=10)
    leader = np.arange(len(track))[:, None, None] * dt * np.array([2, 0])
    assert length(track - leader).min() > 1
    assert track[-1] == pytest.approx(np.array([(22, 0)] * 6), abs=0.05)


@pytest.mark.parametrize("tremble", [0, 1e-3])
def test_followers_wait_on_their_own_side_of_a_leader_that_stands(tremble):
    def wish(pos, vel, time):
        return steering.follow_leader(pos, (0, 0), (tremble, 0), 4, 0.1, behind=2)

    end = play([(9, 0), (0, -1), (0, 0)], wish, 3, 0.1)[-1]
    assert end == pytest.approx(np.array([(2, 0), (0, -2), (-2, 0)]), abs=0.01)
