import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from space.steering.trials import RATES, length, play

from pineal import Level
from pineal.space import steering

ROOMS = """
    ###########
    #....#....#
    #....#.#..#
    #.........#
    #....#....#
    ###########
"""


def clearance(level, pos):
    """To the nearest wall or edge."""
    corners = (np.argwhere(~np.pad(level.walkable, 1))[:, ::-1] - 1) * level.scale
    pos = np.reshape(pos, (-1, 1, 2))
    return length(pos - np.clip(pos, corners, corners + level.scale)).min(axis=1)


def room_of(walkable, cell):
    room, edge = set(), [cell]
    while edge:
        x, y = edge.pop()
        if (x, y) not in room and 0 <= y < len(walkable) and 0 <= x < len(walkable[0]) and walkable[y, x]:
            room.add((x, y))
            edge += [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
    return room


def test_advance_keeps_to_each_walkers_limits():
    pos, vel = steering.advance((1, 1), (0, 0), (30, 40), 0.5, speed=[5, 50, 50], acceleration=[100, 20, np.inf])
    assert vel == pytest.approx(np.array([(3, 4), (6, 8), (30, 40)]))
    assert pos == pytest.approx(1 + vel / 2)


def test_a_knock_wears_off_at_the_acceleration():
    assert steering.advance((0, 0), (10, 0), (0, 0), 1, speed=2, acceleration=3)[1] == pytest.approx([7, 0])


def test_no_time_changes_nothing():
    assert np.array(steering.advance((1, 2), (3, 4), (5, 6), 0)).tolist() == [[1, 2], [3, 4]]


def test_edges_wrap():
    pos, _ = steering.advance([(9, 1), (0, 0)], (0, 0), [(23, -2), (-1e-20, 0)], 1, wrap=(10, 5))
    assert pos.tolist() == [[2, 4], [0, 0]]


def test_the_most_urgent_wish_is_served_first():
    blended = steering.prioritise([(0, 0), (0, 3), (0, 9)], (4, 0), (-9, 0), speed=5)
    assert blended == pytest.approx(np.array([(3, 0), (2, 3), (0, 5)]))


@pytest.mark.parametrize("dt", [*RATES, 2])
@pytest.mark.parametrize("radius", [0, 0.3, 1.2])
def test_a_walker_slides_along_a_wall(dt, radius):
    track = play((2, 2), lambda *_: (2, -3), 2, dt, level=np.ones((5, 9)), radius=radius)
    assert track[-1] == pytest.approx([6, radius], abs=1e-4)


@pytest.mark.parametrize("dt", [*RATES, 3])
@pytest.mark.parametrize(("radius", "fits"), [(0.3, True), (0.49, True), (0.52, False), (0.8, False)])
def test_a_door_lets_through_those_that_fit_though_they_clip_its_frame(dt, radius, fits):
    level = Level.from_text(ROOMS)
    track = play((3, 3.25), lambda *_: (2, 0), 3, dt, level=level, radius=radius)
    assert (track[-1, 0] > 6) == fits
    assert clearance(level, track).min() > radius - 0.002


@given(st.integers(0, 10**6), st.sampled_from([0.02, 1, 1e9]), st.sampled_from([0, 0.1, 0.5]), st.floats(0.1, 32))
def test_nobody_enters_or_passes_a_wall_at_any_dt(seed, dt, radius, scale):
    rng = np.random.default_rng(seed)
    walkable = rng.random((7, 9)) > 0.4
    walkable[3, 3] = True
    level, cells = Level(walkable, scale=scale), np.argwhere(walkable)[:, ::-1]
    rooms = [room_of(walkable, tuple(cell)) for cell in cells.tolist()]
    pos = (cells + 0.5) * scale
    for _ in range(6):
        wanted = rng.integers(-2, 3, pos.shape) * 9 * scale  # Often straight at a corner.
        pos, vel = steering.advance(pos, (0, 0), wanted, dt, level=level, radius=radius * scale)
        assert all(tuple(cell) in room for cell, room in zip((pos // scale).tolist(), rooms, strict=True))
        assert clearance(level, pos).min() >= (radius - 0.002) * scale
        assert (length(vel) <= length(wanted) * (1 + 1e-9)).all()


def test_one_that_starts_where_it_does_not_fit_can_walk_out():
    floor = np.ones((5, 9), bool)
    floor[[1, 3], :4] = False
    assert play((1.5, 2.5), lambda *_: (2, 0.1), 3, 1 / 30, level=floor, radius=0.8)[-1, 0] > 6


def test_one_in_a_wall_or_off_the_level_is_put_on_the_nearest_floor():
    pos, _ = steering.advance([(5.2, 1.5), (5.9, 1.5), (-40, 2.5)], (0, 0), (0, 0), 0.1, level=Level.from_text(ROOMS))
    assert pos == pytest.approx(np.array([(5, 1.5), (6, 1.5), (1, 2.5)]), abs=1e-4)
    assert steering.advance((1, 1), (0, 0), (1, 0), 1, level=np.zeros((3, 3)))[0].tolist() == [1, 1]


@pytest.mark.parametrize("dt", RATES)
def test_wanderers_keep_off_the_walls_and_keep_going(dt):
    level, rng, turning = Level.from_text(ROOMS, scale=16), np.random.default_rng(1), 0

    def wish(pos, vel, time):
        nonlocal turning
        wanted, turning = steering.wander(vel, turning, 24, dt, rng)
        return steering.avoid_walls(pos, vel, wanted, level, radius=4)

    track = play([(40, 40)] * 20, wish, 20, dt, acceleration=200)  # With no level here, only steering keeps them out.
    assert clearance(level, track).min() > 2
    assert length(np.diff(track, axis=0)).mean(axis=0).min() > 0.9 * 24 * dt
    assert (track[..., 0] > 100).any()


def test_a_seeker_goes_round_a_pillar_at_which_it_would_stick():
    floor = np.ones((9, 12), bool)
    floor[3:6, 5] = False

    def wish(pos, vel, time):
        wanted = steering.seek(pos, (10, 4.5), 2)
        return [wanted[0], steering.avoid_walls(pos[1], vel[1], wanted[1], floor, radius=0.3)]

    stuck, round_it = play([(1, 4.5)] * 2, wish, 8, 1 / 30, acceleration=10, level=floor, radius=0.3)[-1]
    assert stuck == pytest.approx([4.7, 4.5])
    assert round_it == pytest.approx([10, 4.5], abs=0.3)


def test_only_a_wall_within_the_look_ahead_turns_a_walker():
    near, far = steering.avoid_walls((2, 2), (1, 0), (3, 0), np.ones((4, 4)), ahead=[1, 2.5])
    assert near.tolist() == [3, 0]
    assert length(far) == pytest.approx(3)
    assert abs(far[1]) > 1
