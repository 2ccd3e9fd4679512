import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from space.steering.trials import RATES, length, play

from pineal.space import steering


def test_seek_and_flee_go_at_each_walkers_own_speed():
    pos = [(0, 0), (3, 0)]
    assert steering.seek(pos, (3, 4), [5, 2]) == pytest.approx(np.array([(3, 4), (0, 2)]))
    assert steering.flee(pos, (3, 4), [5, 2]) == pytest.approx(np.array([(-3, -4), (0, -2)]))
    assert steering.flee(pos, (3, 4), 1, within=4.5).tolist() == [[0, 0], [0, -1]]
    assert steering.evade(pos, (3, 4), (0, 0), 1, within=4.5).tolist() == [[0, 0], [0, -1]]


def test_those_who_stand_on_the_threat_scatter():
    wanted = steering.flee(np.ones((5, 2)), (1, 1), 2)
    assert length(wanted) == pytest.approx([2] * 5)
    assert len(np.unique(wanted.round(3), axis=0)) == 5


@pytest.mark.parametrize("dt", [*RATES, 1])
@pytest.mark.parametrize("acceleration", [2, 50, math.inf])
@pytest.mark.parametrize("within", [0, 1.5])
def test_arrive_stops_on_time_and_does_not_overshoot(dt, acceleration, within):
    def wish(pos, vel, time):
        return steering.arrive(pos, (10, 0), 4, dt, acceleration=acceleration, within=within)

    quickest = 10 / 4 + 4 / acceleration
    x = play((0, 0), wish, quickest + 0.1 + 3 * dt, dt, acceleration=acceleration)[:, 0]
    assert x.max() <= 10 - within + 1e-9
    assert x[-1] == pytest.approx(10 - within, abs=0.01)


@pytest.mark.parametrize("dt", RATES)
def test_a_pursuer_catches_sooner_than_a_seeker(dt):
    def wish(pos, vel, time):
        return [(3, 0), steering.seek(pos[1], pos[0], 4), steering.pursue(pos[2], pos[0], vel[0], 4)]

    track = play([(0, 0), (10, 20), (10, 20)], wish, 10, dt, acceleration=20)
    seeker, pursuer = (np.flatnonzero(length(track[:, i] - track[:, 0]) < 0.5)[0] * dt for i in (1, 2))
    assert pursuer < 0.8 * seeker


@given(st.integers(0, 10**6))
def test_pursuit_aims_at_the_first_place_that_both_can_reach(seed):
    rng = np.random.default_rng(seed)
    target, drift, speed = rng.normal(0, 10, 2), rng.normal(0, 2, 2), rng.uniform(1, 5)
    roots = np.roots([drift @ drift - speed**2, 2 * target @ drift, target @ target])
    time = min((root.real for root in roots if not root.imag and root.real > 0), default=length(target) / speed)
    for horizon in (math.inf, 1):
        place = target + drift * min(time, horizon)
        wanted = steering.pursue((0, 0), target, drift, speed, horizon=horizon)
        assert wanted == pytest.approx(place / length(place) * speed, abs=1e-6)


def test_an_evader_leaves_a_charge_more_room_than_one_that_flees():
    def wish(pos, vel, time):
        return [(6, 0), steering.flee(pos[1], pos[0], 2), steering.evade(pos[2], pos[0], vel[0], 2)]

    track = play([(0, 0), (12, 0.5), (12, 0.5)], wish, 6, 1 / 30)
    fleeing, evading = (length(track[:, i] - track[:, 0]).min() for i in (1, 2))
    assert evading > 1.3 * fleeing


def test_an_evader_never_runs_at_a_fast_threat():
    assert steering.evade((1, 0), (0, 0), (100, 0), 2) == pytest.approx([2, 0])


def roam(rng, dt, count, seconds=4, **limits):
    turning = 0

    def wish(pos, vel, time):
        nonlocal turning
        wanted, turning = steering.wander(vel, turning, 2, dt, rng)
        return wanted

    return play(np.zeros((count, 2)), wish, seconds, dt, **limits)


@pytest.mark.parametrize("acceleration", [4, math.inf])
def test_wanderers_spread_every_way_and_as_far_at_any_frame_rate(acceleration):
    ends = [roam(np.random.default_rng(1), dt, 1000, acceleration=acceleration)[-1] for dt in RATES]
    spread = [length(end).mean() for end in ends]
    assert 4 < min(spread) <= max(spread) < min(7, 1.06 * min(spread))  # Straight on would be 8.
    assert max(length(end.mean(axis=0)) for end in ends) < 0.5


@pytest.mark.parametrize("generator", [np.random.default_rng, random.Random])
def test_wandering_is_smooth_and_follows_from_the_seed(generator):
    first, again, other = (roam(generator(seed), 1 / 30, 3) for seed in (1, 1, 2))
    assert (first == again).all()
    assert not np.allclose(first, other)
    assert length(np.diff(first, 2, axis=0)).max() < 0.2 * 2 / 30
