import math
from types import SimpleNamespace

import numpy as np
import pytest
from space import oracles
from support import probe

import pineal
from pineal import Level
from pineal.space import Tactics

YARD = Level.from_text("""
    .......
    ...#...
    .......
    ...=...
    .......
    ...%...
    .......
""")
# Walkable, opaque, material, protection.
GROUNDS = [
    *[(True, False, "", 0)] * 6,
    (True, False, "wood", 0),
    (False, True, "", 1),
    (False, False, "", 0),
    (True, True, "", 0),
    (False, True, "wood", 0.4),
    (False, False, "glass", 0.9),
]


def scene(seed):
    """A level, the arguments of a question, and for the oracle: free, opaque, protection, and threats in cells."""
    rng = np.random.default_rng(seed)
    kinds = rng.integers(len(GROUNDS), size=(6, 9))
    kinds.flat[rng.choice(kinds.size, 2, replace=False)] = -1, -2
    walkable, opaque, material, strength = (np.array(column)[kinds] for column in zip(*GROUNDS, strict=True))
    scale, shut = [1, 32, 0.5][seed % 3], rng.random(kinds.shape) < 0.05 * (seed % 2)
    level = Level(walkable, opaque=opaque, material=material, scale=scale)
    threats = rng.integers(-2, (11, 8), (1 + seed % 2, 2)) + rng.choice([0.5, 0.5, 0.25], 2)
    truth = walkable & ~shut, opaque | shut, np.where(shut, 1, strength), threats.tolist()
    return Tactics(level, protection={"wood": 0.4, "glass": 0.9}), threats * scale, shut, truth


def for_each(free, value):
    return np.array([[value(x, y) if ok else 0 for x, ok in enumerate(row)] for y, row in enumerate(free)])


def strongest(strength, threat, x, y, close=math.inf):
    ys, xs = np.indices(strength.shape)
    near = np.where(np.hypot(xs - x, ys - y) <= close, strength, 0)
    return next((p for p in (1, 0.9, 0.4) if not oracles.clear(near >= p, threat, (x + 0.5, y + 0.5))), 0)


@pytest.mark.parametrize("seed", range(12))
def test_shelter_and_cover_match_a_test_of_every_cell(seed):
    tactics, threats, shut, (free, _, strength, eyes) = scene(seed)
    for found, close in [
        (tactics.shelter(threats, blocked=shut), math.inf),
        (tactics.cover(threats, blocked=shut), 1.5),
        (tactics.cover(threats, close=2.5 * tactics.level.scale, blocked=shut), 2.5),
    ]:
        expected = for_each(free, lambda x, y, close=close: min(strongest(strength, e, x, y, close) for e in eyes))
        assert found.tolist() == expected.tolist()


@pytest.mark.parametrize("seed", range(12))
def test_exposure_and_peeking_match_a_test_of_every_cell(seed):
    tactics, threats, shut, (free, opaque, strength, eyes) = scene(seed)
    reach = 6 * tactics.level.scale
    seen = for_each(free, lambda x, y: sum(oracles.sees(opaque, e, 6, (0, 1), 270, (x + 0.5, y + 0.5)) for e in eyes))
    assert (tactics.exposure(threats, range=reach, cone=270, facing=90, blocked=shut) == seen).all()

    shot = for_each(
        free,
        lambda x, y: any(
            math.dist(e, at := (x + 0.5, y + 0.5)) <= 6
            and oracles.clear(opaque, e, at)
            and oracles.clear(strength > 0, e, at)
            for e in eyes
        ),
    )

    def can_step(x, y):
        return any(0 < far < 1.5 and shot[v, u] for (u, v), far in oracles.costs_from(free * 1.0, (x, y), True).items())

    cover = tactics.cover(threats, blocked=shut)
    assert (tactics.peek(threats, range=reach, blocked=shut) == cover * for_each(cover > 0, can_step)).all()


def test_exposure_is_what_a_world_lets_the_threat_see():
    rng = np.random.default_rng(3)
    level = Level(rng.random((14, 14)) > 0.1, opaque=rng.random((14, 14)) < 0.15, scale=0.7)
    contract = pineal.Contract()
    contract.expose("Guard", sight=6, cone=200)
    contract.expose("Coin")
    guard = SimpleNamespace(id="guard", pos=(4.13, 5.2), facing=30.0)
    with pineal.World(contract, level) as world:
        for y, x in np.argwhere(level.walkable).tolist():
            world.add(SimpleNamespace(id=y * 14 + x, pos=((x + 0.5) * 0.7, (y + 0.5) * 0.7)), kind="Coin")
        seen = sorted(coin.id for coin in probe(world, contract, guard, kind="Guard").beliefs.all("Coin"))
    assert len(seen) > 20
    assert np.flatnonzero(Tactics(level).exposure(guard, range=6, cone=200, facing=30)).tolist() == seen


@pytest.mark.parametrize(("row", "hidden", "safe"), [(1, True, True), (3, False, False), (5, True, False)])
def test_stone_protects_a_fence_does_nothing_and_a_bush_only_hides(row, hidden, safe):
    tactics, threat = Tactics(YARD), (6.5, row + 0.5)
    assert tactics.exposure(threat)[row, 2] == (not hidden)
    assert tactics.cover(threat)[row, 2] == tactics.peek(threat)[row, 2] == safe


def test_far_behind_a_wall_is_shelter_but_not_cover_and_a_flanker_spoils_both():
    tactics, threat = Tactics(YARD), (6.5, 1.5)
    assert (tactics.shelter(threat)[1, 0], tactics.cover(threat)[1, 0]) == (1, 0)
    assert tactics.cover(threat, close=3)[1, 0] == 1
    assert tactics.shelter([threat, (0.5, 6.5)])[1, 2] == 0


def test_a_distant_threat_is_traced_as_exactly_as_a_near_one():
    tactics = Tactics(YARD)
    assert np.argwhere(tactics.cover((3003.5, 3001.5))).tolist() == [[0, 2], [0, 3], [1, 2]]
    assert np.argwhere(tactics.cover((-900, 1.5))).tolist() == [[1, 4]]


def test_there_is_no_shot_from_behind_a_long_wall_or_through_thick_glass():
    wall = np.arange(35).reshape(7, 5) % 5 == 2
    glass = Tactics(Level(~wall, opaque=wall & False, material=np.where(wall, "glass", "")), protection={"glass": 1})
    for tactics in (Tactics(~wall), glass):
        assert tactics.cover((4.5, 3.5))[:, 1].all()
        assert not tactics.peek((4.5, 3.5)).any()
    assert glass.exposure((4.5, 3.5))[:, 1].all()


def test_a_shut_door_is_given_as_a_point_a_thing_or_a_map():
    tactics, threat, mask = Tactics(YARD), (6.5, 0.5), np.arange(49).reshape(7, 7) == 3
    assert tactics.cover(threat)[0, 2] == 0
    for blocked in [(3.5, 0.5), {(3, 0), (99, 0)}, [SimpleNamespace(pos=(3.2, 0.9, 5))], mask, (mask * 1).tolist()]:
        assert tactics.cover(threat, blocked=blocked)[0, 2] == 1


def test_with_no_threats_all_the_ground_is_safe():
    tactics = Tactics(YARD)
    assert (tactics.shelter([]) == YARD.walkable).all()
    assert not tactics.exposure([]).any()
    assert not tactics.peek([]).any()
    assert not Tactics([[0]]).peek((0, 0)).any()


@pytest.mark.parametrize(
    ("protection", "message"),
    [
        ({"wod": 0.5}, "no material 'wod'; did you mean 'wood'"),
        ({"lead": 1}, "there are: 'moss', 'wood'"),
        ({"wood": 40}, "protection of 'wood' must be a number from 0 to 1"),
        ({"wood": math.nan}, "from 0 to 1"),
        ({"moss": 0.1}, "open floor"),
        (["wood"], "must be a dict"),
    ],
)
def test_bad_protection_is_refused(protection, message):
    with pytest.raises(ValueError, match=message):
        Tactics(Level([[1, 0]], material=[["moss", "wood"]]), protection=protection)


@pytest.mark.parametrize(
    ("method", "threats", "options", "message"),
    [
        ("cover", "12", {}, "threats must be points"),
        ("cover", SimpleNamespace(pos=None), {}, "threats must be points"),
        ("cover", (math.nan, 1), {}, "must be finite"),
        ("cover", (1e18, 1), {}, "outside the level"),
        ("cover", (1, 1), {"close": 0.5}, "close must be a number from 1 to 16"),
        ("cover", (1, 1), {"blocked": np.zeros((2, 2), bool)}, r"blocked has the shape \(2, 2\)"),
        ("exposure", (1, 1), {"cone": 90}, "needs facing"),
        ("exposure", (1, 1), {"range": [1, 2]}, "one for each of the 1"),
        ("peek", (1, 1), {"range": -1}, "range must be"),
        ("walk", (7, 1), {}, "outside the level, which is 7 by 7"),
    ],
)
def test_bad_questions_are_refused(method, threats, options, message):
    with pytest.raises(ValueError, match=message):
        getattr(Tactics(YARD), method)(threats, **options)
