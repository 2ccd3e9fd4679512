import heapq
import itertools
import math
import pickle
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from space import oracles

from pineal import Level
from pineal.space import Sound

ROOMS = Level.from_text("""
    ...#...
    .......
    ...#...
""")


def shortest(walls, source, targets):
    """Dijkstra over every pair among the source and the four inset corners of every open cell."""
    inset = (1 / 4096, 1 - 1 / 4096)
    padded = np.pad(walls, 1)
    nodes = [source] + [
        (x + a, y + b)
        for y, x in np.argwhere(~walls).tolist()
        for a, b in itertools.product(inset, inset)
        if padded[y + 2 * round(b), x + 2 * round(a)]
    ]
    lengths, heap = {}, [(0.0, source)]
    while heap:
        length, node = heapq.heappop(heap)
        if node not in lengths:
            lengths[node] = length
            for to in nodes:
                if to not in lengths and oracles.clear(walls, node, to):
                    heapq.heappush(heap, (length + math.dist(node, to), to))
    return [
        next(
            (
                total
                for total, node in sorted((length + math.dist(node, to), node) for node, length in lengths.items())
                if oracles.clear(walls, node, to)
            ),
            math.inf,
        )
        for to in targets
    ]


@pytest.mark.parametrize("seed", range(8))
def test_it_takes_the_shortest_way_among_random_walls(seed):
    rng = np.random.default_rng(seed)
    walls = rng.random((7, 8)) < 0.27
    spots = np.argwhere(~walls)[:, ::-1] + rng.uniform(0.05, 0.95, (np.count_nonzero(~walls), 2))
    source, *listeners = map(tuple, rng.permutation(spots).tolist())
    exact = np.array(shortest(walls, source, listeners))
    left, _ = Sound(~walls).hear(source, 100, listeners)
    assert ((left > 0) == np.isfinite(exact)).all()
    ways, exact = 100 - left[left > 0], exact[left > 0]
    assert (ways > exact - 0.01).all()
    assert (ways < exact * 1.02 + 0.01).all()


def test_in_the_open_it_falls_with_the_straight_distance():
    y, x = np.mgrid[:40, :50] + 0.5
    field = Sound(Level(np.ones((40, 50)), scale=2)).field((41.3, 37.9), 30)
    assert field == pytest.approx(np.maximum(30 - np.hypot(2 * x - 41.3, 2 * y - 37.9), 0))


def test_it_seems_to_come_from_the_corner():
    left, towards = Sound(Level.from_text(".#.\n.#.\n...")).hear((0.5, 0.5), 10, (2.5, 0.5))
    assert left == pytest.approx(10 - 1 - 2 * math.hypot(0.5, 1.5))
    assert towards == pytest.approx(np.array([-0.5, 1.5]) / math.hypot(0.5, 1.5), abs=1e-6)


@pytest.mark.parametrize(("between", "left"), [("=", 8), ("%", 8), ("#", 0)])
def test_only_walls_stop_it(between, left):
    heard, towards = Sound(Level.from_text(f".{between}.")).hear((0.5, 0.5), 10, (2.5, 0.5))
    assert (heard, *towards) == (left, -1 if left else 0, 0)


def test_it_does_not_squeeze_between_two_corners():
    assert Sound([[1, 0], [0, 1]]).hear((0.5, 0.5), 10, (1.5, 1.5))[0] == 0


def test_each_shut_door_takes_its_loss_once():
    sound, ends = Sound(ROOMS, doors=4), ((0.5, 0.2), 20, [(6.5, 0.2), (6.5, 2.8), (3.5, 1.5)])
    free = sound.hear(*ends)[0]
    assert sound.hear(*ends, blocked=[(3, 1)])[0] == pytest.approx(free - [4, 4, 0], abs=1e-5)
    assert sound.hear(*ends, blocked={(3, 1): 1.5})[0] == pytest.approx(free - [1.5, 1.5, 0], abs=1e-5)
    assert sound.hear(*ends, blocked={(3, 1): math.inf})[0][:2].tolist() == [0, 0]
    wide = Sound(Level(np.ones((1, 9)), scale=10))
    assert wide.hear((5, 5), 200, (85, 5), blocked=[SimpleNamespace(pos=(25, 5))])[0] == 200 - 80 - 50
    assert Sound(np.ones((1, 9))).hear((0.5, 0.5), 20, (8.5, 0.5), blocked=[(2, 0), (5, 0)])[0] == 20 - 8 - 2 * 5


def test_it_goes_through_or_round_whichever_is_louder():
    level, ends = Level.from_text(".#.\n.#.\n..."), ((0.5, 0.5), 10, (2.5, 0.5))
    assert Sound(level, walls=1).hear(*ends)[0] == 7
    assert Sound(level, walls=3).hear(*ends)[0] == pytest.approx(Sound(level).hear(*ends)[0])


def test_materials_have_their_own_losses():
    level = Level([[1, 0, 1, 1, 1, 0, 1]], material=[["", "wood", "", "curtain", "", "stone", ""]])
    field = Sound(level, materials={"wood": 3, "curtain": 1}).field((0.5, 0.5), 20)
    assert field[0, ::2].tolist() == [20, 15, 12, 0]


@pytest.mark.parametrize("far", [3, 1e6])
def test_on_the_plane_it_goes_round_blocked_cells(far):
    wall = [(0, y) for y in range(-2, 2)]
    left, _ = Sound(doors=math.inf).hear((-far, 0), 3 * far + 5, [(far + 1, 0), (-far, 1)], blocked=wall)
    assert 3 * far + 5 - left == pytest.approx([1 + 2 * math.hypot(far, 2), 1], abs=1e-5)


def test_height_counts():
    assert Sound().hear((0, 0, 4), 10, [(3, 0)])[0].tolist() == [5]


def test_a_question_touches_only_what_is_in_range():
    walkable = np.ones((2000, 2000), bool)
    walkable[1000, 995:1005] = False
    sound = Sound(walkable)
    tracemalloc.start()
    left, _ = sound.hear((1000, 998), 15, (1000, 1003))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert left == pytest.approx(15 - 1 - 2 * math.hypot(5, 2), abs=1e-5)
    assert peak < 500_000


def test_a_pickled_copy_copes_with_no_listeners_a_far_source_silence_and_a_huge_loudness():
    sound = pickle.loads(pickle.dumps(Sound(ROOMS)))
    assert [part.shape for part in sound.hear((1, 1), 5, [])] == [(0,), (0, 2)]
    assert not sound.field((-50, 900), 5).any()
    assert not sound.field((1, 1), 0).any()
    assert sound.hear((-2, 1.5), 1e300, (9, 1.5))[0] == 1e300


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: Sound(ROOMS, doors=-1), "doors must be"),
        (lambda: Sound(ROOMS, walls=math.nan), "walls must be"),
        (lambda: Sound(ROOMS, materials=["wood"]), "maps names to losses"),
        (lambda: Sound(ROOMS).hear((0, math.nan), 1, []), "source must be finite"),
        (lambda: Sound(ROOMS).hear([(0, 0), (1, 1)], 1, []), "one point"),
        (lambda: Sound(ROOMS).hear((0, 0), math.inf, []), "loudness must be"),
        (lambda: Sound(ROOMS).hear((0, 0), 1, [[1]]), "shape"),
        (lambda: Sound(ROOMS).field((0, 0), 1, blocked=["door"]), "blocked must be points"),
        (lambda: Sound().field((0, 0), 1), "no cells"),
        (lambda: Sound().hear((0, 0), 1e9, (1, 1), blocked=[(0, 0), (10**6, 10**6)]), "too wide"),
    ],
)
def test_misuse_is_explained(misuse, message):
    with pytest.raises(ValueError, match=message):
        misuse()
