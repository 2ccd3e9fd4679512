import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from space.steering.trials import RATES, gaps, length, play

from pineal.space import steering


def oracle(pos, vel, speed, vision, spacing, separation, cohesion, alignment, groups, wrap):
    speed, vision, spacing, cohesion, groups = (
        np.broadcast_to(0 if each is None else each, len(pos)) for each in (speed, vision, spacing, cohesion, groups)
    )
    wanted = []
    for i in range(len(pos)):
        offsets = pos - pos[i]
        if wrap is not None:
            offsets -= wrap * np.round(offsets / wrap)
        gap = length(offsets)
        gap[i] = np.inf
        aim = vel[i] / length(vel[i])
        for j in np.flatnonzero(gap < spacing[i]):
            aim -= separation * offsets[j] / gap[j] * (1 - gap[j] / spacing[i])
        if (mates := (gap < vision[i]) & (groups == groups[i])).any():
            aim += cohesion[i] * offsets[mates].mean(axis=0) / vision[i]
            aim += alignment * vel[mates].mean(axis=0) / speed[i]
        wanted.append(aim / length(aim) * speed[i])
    return np.array(wanted)


@settings(max_examples=300)
@given(st.integers(0, 10**6), st.sampled_from([1, 2, 3, 5, 9, 30, 120]), st.tuples(*[st.booleans()] * 4))
def test_flocking_matches_a_look_at_every_pair(seed, count, options):
    rng, (wraps, varied, grouped, strays) = np.random.default_rng(seed), options
    size = rng.choice([2, 2.5, 7, 60], 2)
    pos, vel = rng.uniform(-1, 1, (count, 2)) * size, rng.normal(size=(count, 2))
    if strays:
        pos[::3] += rng.normal(0, 1e4, 2)
    each = count if varied else None
    vision = rng.uniform(0.1, 1, each) * (1 if wraps else rng.choice([1, 1, 3, 80], each))
    rules = {
        "speed": rng.uniform(1, 3, each),
        "vision": vision,
        "spacing": vision * rng.random(each),
        "separation": rng.uniform(0, 4),
        "cohesion": rng.uniform(-1, 2, each),
        "alignment": rng.uniform(0, 2),
        "groups": rng.choice(["crow", "gull"], count) if grouped else None,
        "wrap": size if wraps else None,
    }
    assert steering.flock(pos, vel, **rules) == pytest.approx(oracle(pos, vel, **rules), abs=1e-6)


@given(st.sets(st.tuples(st.integers(-9, 9), st.integers(-9, 9)), min_size=2, max_size=20), st.sampled_from([49, 56]))
def test_boids_on_the_very_edges_of_cells_and_of_sight_are_counted_right(cells, vision):
    pos = np.array(sorted(cells)) * 7.0
    vel = np.random.default_rng(1).normal(size=pos.shape)
    expected = oracle(pos, vel, 1, vision, 14, 3, 1, 1, None, None)
    assert steering.flock(pos, vel, 1, vision=vision, spacing=14) == pytest.approx(expected)


def test_others_are_seen_but_not_steered():
    pos, vel = np.random.default_rng(1).random((2, 30, 2)) * 6
    everyone = steering.flock(pos, vel, 2, vision=3, spacing=1)
    for ours, rest in ((0, slice(1, None)), (slice(4), slice(4, None))):
        some = steering.flock(pos[ours], vel[ours], 2, vision=3, spacing=1, others=(pos[rest], vel[rest]))
        assert some == pytest.approx(everyone[ours])
    assert steering.flock((0, 0), (1, 0), 2, vision=3, spacing=1, others=([], [])).tolist() == [2, 0]


def test_a_boid_however_far_away_changes_nothing():
    pos, vel = np.random.default_rng(1).random((2, 200, 2)) * 20
    pos[:2] = (1e29, -1e29), (-1e15, 3)
    wanted = steering.flock(pos, vel, 1, vision=3, spacing=1)
    assert wanted[2:] == pytest.approx(steering.flock(pos[2:], vel[2:], 1, vision=3, spacing=1))
    assert wanted[:2] == pytest.approx(vel[:2] / length(vel[:2])[:, None])


@pytest.mark.parametrize("dt", RATES)
def test_a_flock_forms_at_any_frame_rate(dt):
    rng = np.random.default_rng(1)

    def wish(pos, vel, time):
        return steering.flock(pos, vel, 4, vision=8, spacing=2, wrap=(30, 30))

    track = play(rng.random((60, 2)) * 30, wish, 20, dt, rng.normal(size=(60, 2)), acceleration=10, wrap=(30, 30))
    steps = (track[-1] - track[-2] + 15) % 30 - 15
    assert length(steps.mean(axis=0)) > 0.95 * 4 * dt
    assert gaps(track[-1]).min() > 0.8
    assert np.median(gaps(track[-1])) < 2


def test_a_heap_on_one_spot_spreads_out_and_comes_to_rest():
    track = play(np.ones((12, 2)), lambda pos, *_: steering.separate(pos, 3, spacing=1), 6, 1 / 30)
    assert length(track[1] - track[0]).max() <= 3 / 30 + 1e-9
    assert gaps(track[-1]).min() > 0.95
    assert length(track[-1] - track[-2]).max() < 1e-3
