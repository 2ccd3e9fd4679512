import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from space import oracles
from world.stage import Item, Person, Stage

import pineal
from pineal.space.terrain import Terrain

FACINGS = st.sampled_from([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (3, -4)])
RANGES = st.sampled_from([Fraction(1), Fraction(5, 2), Fraction(5), Fraction(100)])


@st.composite
def scenes(draw):
    opaque = draw(oracles.grids([False, False, True]))
    eye = st.tuples(oracles.points(opaque), RANGES, FACINGS, st.sampled_from([360, 360, *oracles.CONES]))
    eyes = draw(st.lists(eye, min_size=1, max_size=3))
    targets = draw(st.lists(oracles.points(opaque), min_size=5, max_size=20))
    return opaque, draw(st.sampled_from([1, 0.5, 16, 24])), eyes, targets


def expected(opaque, eye, targets):
    return [index for index, target in enumerate(targets) if oracles.sees(opaque, *eye, target)]


def scaled(point, scale):
    return float(point[0]) * scale, float(point[1]) * scale


@given(scenes())
def test_the_kernel_agrees_with_brute_force(scene):
    opaque, scale, eyes, targets = scene
    rows = [
        (*scaled(at, scale), 0, reach * scale, *np.divide(to, math.hypot(*to)), math.cos(math.radians(cone / 2)))
        for at, reach, to, cone in eyes
    ]
    terrain = Terrain(pineal.Level(~opaque, scale=scale))
    starts, found = terrain.visible(rows, [(*scaled(target, scale), 0) for target in targets])
    seen = [sorted(found[a:b].tolist()) for a, b in itertools.pairwise(starts)]
    assert seen == [expected(opaque, eye, targets) for eye in eyes]


@given(scenes())
def test_an_agent_sees_what_brute_force_says(scene):
    opaque, scale, (eye, *_), targets = scene
    at, reach, facing, cone = eye
    contract = pineal.Contract()
    contract.expose(Person, sight=float(reach) * scale, cone=cone)
    contract.expose(Item)
    world = Stage(contract, pineal.Level(np.ones(opaque.shape), opaque=opaque, scale=scale))
    for index, target in enumerate(targets):
        world.add(Item(index, scaled(target, scale)))
    assert sorted(world.actor(Person("ann", scaled(at, scale), facing=facing)).sees()) == expected(opaque, eye, targets)


@given(scenes())
def test_blocked_cells_of_the_plane_hide_as_walls_do(scene):
    opaque, _, ((at, *_), *_), targets = scene
    terrain = Terrain(None, [(int(x) - 40, int(y) + 9) for y, x in np.argwhere(opaque)])
    for target in targets:
        a, b = ((float(x) - 40, float(y) + 9) for x, y in (at, target))
        assert terrain.clear(a, b) == oracles.clear(opaque, at, target)


@given(oracles.grids([False, True]), st.data())
def test_sight_is_mutual_even_on_edges_and_corners(opaque, data):
    axis = st.integers(-1, 8) | st.floats(-1, 8)
    terrain = Terrain(pineal.Level(~opaque))
    for a, b in itertools.combinations(data.draw(st.lists(st.tuples(axis, axis), min_size=6, max_size=6)), 2):
        assert terrain.clear(a, b) == terrain.clear(b, a)


@pytest.mark.parametrize(
    ("drawing", "clear"), [(".#\n#.", False), (".#\n..", True), (".=\n=.", True), ("#.\n.#", True)]
)
def test_a_line_through_a_corner(drawing, clear):
    assert Terrain(pineal.Level.from_text(drawing)).clear((0.5, 0.5), (1.5, 1.5)) is clear


def test_a_crowd_in_one_spot_and_one_far_away():
    targets = [(0, 0, 0)] * 200 + [(1e9, 0, 0)]
    starts, found = Terrain(None).visible([(0, 0, 0, 1, 1, 0, -1)] * 50, targets)
    assert starts.tolist() == list(range(0, 10001, 200))
    assert np.sort(found.reshape(50, 200)).tolist() == [list(range(200))] * 50


@pytest.mark.parametrize("grain", [1, 2, 1000])
def test_lines_traced_in_bulk_agree_with_each_alone_through_corners_and_off_the_level(grain):
    rng = np.random.default_rng(grain)
    terrain = Terrain(pineal.Level(rng.random((30, 40)) > 0.06))
    spots = np.c_[rng.integers(-2 * grain, 42 * grain, (120, 2)) / grain, np.zeros(120)]
    starts, found = terrain.visible([(*spot, 99, 1, 0, -1) for spot in spots], spots)
    alone = [[index for index, there in enumerate(spots) if terrain.clear(here, there)] for here in spots]
    assert [sorted(found[a:b].tolist()) for a, b in itertools.pairwise(starts)] == alone


def test_sight_is_right_among_more_walls_than_16_bits_can_count():
    floor = np.ones((600, 600), bool)
    floor[1:257, 1:257] = floor[300, 20] = False  # The first are 2**16.
    eyes = [(x, y, 0, 1000, 1, 0, -1) for x, y in [(0.5, 0.5), (20.5, 290.5), (300.5, 300.5)]]
    targets = [(257.5, 257.5, 0), (20.5, 310.5, 0), (599.5, 599.5, 0)]
    starts, found = Terrain(pineal.Level(floor)).visible(eyes, targets)
    assert [sorted(found[a:b].tolist()) for a, b in itertools.pairwise(starts)] == [[], [0, 2], [0, 1, 2]]
