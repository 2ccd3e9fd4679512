import numpy as np
import pytest
from space.steering.trials import gaps, length

from pineal import Level
from pineal.space import Pathfinder, steering


def walk(pos, goals, seconds, dt, want, **options):
    """Where they end, and the least gap after each step."""
    vel, strain, least = np.zeros_like(pos), None, []
    for _ in range(round(seconds / dt)):
        wanted, left = want(pos), length(goals - pos)
        eased, strain = steering.avoid_neighbours(pos, vel, wanted, strain, dt, ahead=left, **options)
        assert (length(eased) <= length(wanted) + 1e-6).all()
        pos, vel = steering.advance(pos, vel, eased, dt, level=options.get("level"))
        least.append(gaps(pos).min())
    return pos, np.array(least)


@pytest.mark.parametrize(("scale", "dt"), [(1, 0.05), (32, 0.05), (1, 0.4)])
def test_a_ring_of_walkers_all_cross_to_the_far_side(scale, dt):
    turn = np.arange(16) * np.pi / 8
    pos = np.c_[np.cos(turn), np.sin(turn)] * 6 * scale
    end, least = walk(pos, -pos, 20, dt, lambda at: steering.arrive(at, -pos, 2 * scale, dt), radius=0.25 * scale)
    assert end == pytest.approx(-pos, abs=0.01 * scale)
    assert least.min() > 0.25 * scale


def test_fifty_cross_a_doorway_by_two_flow_fields():
    floor = np.ones((11, 21), bool)
    floor[:5, 10] = floor[6:, 10] = False
    level, finder = Level(floor), Pathfinder(floor)
    left = np.array([(x + 1.5, y + 3.5) for x in range(5) for y in range(5)])
    pos = np.r_[left, np.add(left, (14, 0))]
    goals = np.r_[pos[25:], pos[:25]]
    east, west = finder.flow((13.5, 5.5)), finder.flow((7.5, 5.5))

    def want(at):
        through = np.r_[at[:25, 0] > 11.5, at[25:, 0] < 9.5]
        flow = np.r_[east.directions(at[:25]), west.directions(at[25:])]
        return np.where(through[:, None], steering.arrive(at, goals, 2, 0.1), 2 * flow)

    end, least = walk(pos, goals, 60, 0.1, want, radius=0.25, level=level)
    assert end == pytest.approx(goals, abs=0.01)
    assert np.percentile(least, 5) > 0.2


def test_one_with_room_goes_as_it_wants_and_one_who_stands_is_not_moved():
    pos, wanted = [(0, 0), (50, 0), (50.6, 0), (50.3, 0)], [(1, 2), (1, 0), (0, 0), (0, 3)]
    eased, _ = steering.avoid_neighbours(pos, (0, 0), wanted, None, 0.1, radius=[0.3, 0.3, 0.3, 0])
    assert eased[[0, 2, 3]].tolist() == [[1, 2], [0, 0], [0, 3]]
    assert eased[1, 0] < 0.5


def test_strain_for_other_walkers_is_refused():
    _, strain = steering.avoid_neighbours([(0, 0), (1, 1)], (0, 0), (1, 0), None, 0.1, radius=1)
    with pytest.raises(ValueError, match="what this returned for the same 3 walkers"):
        steering.avoid_neighbours([(0, 0)] * 3, (0, 0), (1, 0), strain, 0.1, radius=1)
