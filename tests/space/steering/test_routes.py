import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from space.steering.trials import RATES, length, play

from pineal.space import steering

SQUARE = [(0, 0), (8, 0), (8, 8), (0, 8)]


def walk(pos, path, seconds, dt, *, progress=0, ahead=0.5, loop=False, acceleration=np.inf):
    def wish(pos, vel, time):
        nonlocal progress
        wanted, progress = steering.follow_path(
            pos, path, progress, 4, dt, ahead=ahead, loop=loop, acceleration=acceleration
        )
        return wanted

    return play(pos, wish, seconds, dt, acceleration=acceleration), progress


def visits(track, points, within):
    """Whether it comes near each in turn."""
    for point in points:
        near = np.flatnonzero(length(track - point) <= within + 1e-6)
        if not len(near):
            return False
        track = track[near[0] :]
    return True


@settings(max_examples=30)
@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=7),
    st.sampled_from([1 / 20, 0.3]),
    st.sampled_from([8, np.inf]),
)
def test_every_point_is_passed_in_order_however_the_path_doubles_back(path, dt, acceleration):
    track, progress = walk((0, 0), path, 3 + 3 * len(path), dt, acceleration=acceleration)
    assert visits(track, path, 0.5)
    assert track[-1] == pytest.approx(path[-1], abs=1e-3)
    assert progress == len(path) - 1


@pytest.mark.parametrize("dt", RATES)
def test_a_walker_slows_for_bends_and_keeps_to_the_path(dt):
    track, _ = walk((0, 0), SQUARE, 9.5, dt, acceleration=6)
    assert (abs(abs(track - 4).max(axis=1) - 4) < 0.4).all()
    assert length(np.diff(track, axis=0)).max() == pytest.approx(4 * dt, rel=0.01)
    assert track[-1] == pytest.approx([0, 8], abs=0.01)


def test_points_in_a_row_do_not_slow_it():
    track, _ = walk((0, 0), [(x / 4, x / 3) for x in range(100)], 5, 1 / 30, acceleration=4)
    assert length(track[-1]) == pytest.approx(18, abs=0.1)


def test_a_loop_goes_round_and_round():
    track, progress = walk((0, 0), SQUARE, 24, 1 / 30, loop=True)
    assert visits(track, SQUARE * 3, 0.5)
    assert 0 <= progress < 4


@pytest.mark.parametrize("path", [[(1, 1)], [(1, 1), (1, 1)], [(1, 1), (1.1, 1)]])
def test_a_loop_smaller_than_the_look_ahead_is_a_place_to_stand(path):
    assert walk((0, 0), path, 2, 1 / 30, loop=True)[0][-1] == pytest.approx([1, 1], abs=0.11)


def test_each_may_have_its_own_path():
    paths = [SQUARE, [(3, 3)], np.array([(1, 0), (-4, 0)])]
    track, progress = walk(np.zeros((3, 2)), paths, 7, 1 / 30)
    for index, path in enumerate(paths):
        assert track[:, index] == pytest.approx(walk((0, 0), path, 7, 1 / 30)[0])
    assert progress.tolist() == [3, 0, 1]


def test_with_no_progress_it_joins_where_the_path_is_first_nearest():
    assert steering.follow_path((9, 4), SQUARE, None, 1, 0.1, ahead=0.5)[1] == 1.5
    assert steering.follow_path((-1, 4), SQUARE, None, 1, 0.1, ahead=0.5, loop=True)[1] == 3.5
    assert steering.follow_path((2, 1), [(0, 0), (8, 0), (0, 0)], None, 1, 0.1, ahead=0.5)[1] == 0.25
