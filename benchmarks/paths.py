"""Paths on maps of the Moving AI kinds, beside pyastar2d, which cuts corners and counts a diagonal as 1.

Each side gets one public call for each query, and gives the path's cells.
"""

import math
from statistics import geometric_mean, median

import numpy as np
import pyastar2d
from scipy import ndimage, sparse

from benchmarks.harness import Row, alternate, at_most, check
from pineal import Level
from pineal.space.routing import Pathfinder, read_scenarios

PEER = "pyastar2d"


def scattered(rng, side):
    return rng.random((side, side)) > 0.1


def rooms(rng, side, room=16):
    walkable = np.ones((side, side), bool)
    walkable[::room] = walkable[:, ::room] = False
    for y in range(0, side, room):
        for x in range(0, side, room):
            walkable[y, x + rng.integers(1, room)], walkable[y + rng.integers(1, room), x] = rng.random(2) < 0.8
    return walkable


def maze(rng, side, wide=32):
    walkable, count = np.ones((side, side), bool), side // wide
    walkable[::wide] = walkable[:, ::wide] = False
    trail, unseen = [(0, 0)], {(x, y) for x in range(count) for y in range(count)} - {(0, 0)}
    while trail:
        x, y = trail.pop()
        if onward := [cell for cell in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)) if cell in unseen]:
            to_x, to_y = to = onward[rng.integers(len(onward))]
            rows = slice(min(y, to_y) * wide + 1, (max(y, to_y) + 1) * wide)
            walkable[rows, min(x, to_x) * wide + 1 : (max(x, to_x) + 1) * wide] = True
            unseen.remove(to)
            trail += [(x, y), to]
    return walkable


def caves(rng, side):
    noise = ndimage.gaussian_filter(rng.random((side, side)), side / 50)
    return noise > np.quantile(noise, 0.4)


def city(rng, side):
    walkable = np.ones((side, side), bool)
    for x, y, wide, high in rng.integers((0, 0, 4, 4), (side, side, 20, 20), (side * side // 400, 4)):
        walkable[y : y + high, x : x + wide] = False
    return walkable


def dijkstra(cost, starts):
    """scipy's cost from each start to every cell, as `[start, y, x]`. An infinite cost is a wall."""
    height, width = cost.shape
    floor, index = np.pad(cost < math.inf, 1), np.arange(cost.size).reshape(cost.shape)
    edges = []
    for dx, dy in [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]:
        sides = [floor[1 + j : 1 + j + height, 1 + i : 1 + i + width] for i in (0, dx) for j in (0, dy)]
        here = index[np.logical_and.reduce(sides)]
        there = here + dy * width + dx
        edges.append((cost.ravel()[there] * math.hypot(dx, dy), here, there))
    weights, here, there = map(np.concatenate, zip(*edges, strict=True))
    graph = sparse.csr_array((weights, (here, there)), shape=(cost.size, cost.size))
    return sparse.csgraph.dijkstra(graph, indices=[y * width + x for x, y in starts]).reshape(-1, height, width)


def made_up(quick):
    """Each map's name, its walkable cells, and its queries as (start, goal, length)."""
    rng = np.random.default_rng(1)
    for make, side in ((caves, 512), (caves, 256), (city, 256), (rooms, 512), (maze, 512), (scattered, 512)):
        walkable = make(rng, side // 4 if quick else side)
        parts = ndimage.label(walkable)[0]
        cells = np.argwhere(parts == np.bincount(parts[walkable]).argmax())[:, ::-1]
        starts, queries = rng.choice(cells, 4 if quick else 20).tolist(), []
        for start, lengths in zip(starts, dijkstra(np.where(walkable, 1.0, math.inf), starts), strict=True):
            queries += [(tuple(start), (x, y), lengths[y, x]) for x, y in rng.choice(cells, 10).tolist()]
        yield f"{make.__name__} {len(walkable)}", walkable, queries


def published(folder):
    files = sorted(folder.glob("*.map.scen"))
    check(files, f"there is no .map.scen file in {folder}")
    for file in files:
        queries = [(each.start, each.goal, each.length) for each in read_scenarios(file)]
        yield file.name.removesuffix(".map.scen"), Level.load(file.with_suffix("")).walkable, queries


def race(finder, cost, queries, rounds):
    """Our mean time for a query, and the peer's."""
    weights = cost.astype(np.float32)
    pairs = [(start, goal) for start, goal, _ in queries]
    flipped = [(start[::-1], goal[::-1]) for start, goal in pairs]
    times = alternate(
        rounds,
        lambda: [finder.find(start, goal).cells for start, goal in pairs],
        lambda: [pyastar2d.astar_path(weights, start, goal, allow_diagonal=True) for start, goal in flipped],
    )
    return [min(each) / len(pairs) for each in times]


def spread(queries, count):
    """An even sample, as scenario files are in order of length."""
    return [queries[i] for i in np.linspace(0, len(queries) - 1, count).astype(int)]


def upkeep(name, walkable, queries, rounds):
    rng, finder = np.random.default_rng(3), Pathfinder(walkable)
    build = median(alternate(rounds, lambda: Pathfinder(walkable))[0])
    peer = race(finder, np.where(walkable, 1.0, math.inf), queries, 1)[1]
    yield Row(f"{name}: building the tables", build, peer, against=f"a query of {PEER}")
    # Cells on paths, so that doorways are among them. The query makes the update's whole cost fall due.
    cells = [tuple(rng.choice(finder.find(start, goal).cells).tolist()) for start, goal, _ in queries]
    here = queries[0][0]

    def change():
        for cell in cells:
            for opened in (False, True):
                finder.update(cell, opened)
                finder.find(here, here)

    took = min(alternate(rounds, change)[0]) / 2 / len(cells)
    yield Row(f"{name}: an update, and a step's query", took, build, against="building")
    beliefs = [set(cells) - set(cells[i : i + 2]) for i in range(len(cells))]
    times = alternate(
        rounds,
        lambda: [finder.find(*query[:2], blocked=own) for query, own in zip(queries, beliefs, strict=True)],
        lambda: [finder.find(*query[:2]) for query in queries],
    )
    yield Row(f"{name}: each with its own doors", *(min(each) / len(cells) for each in times), against="none")
    check(all(abs(finder.find(*query[:2]).length - query[2]) <= 0.01 for query in queries), "lengths after updates")


def run(quick, maps):
    rounds, even, weighted, last = 1 if quick else 3, [], [], []
    for name, walkable, queries in published(maps) if maps else made_up(quick):
        finder = Pathfinder(walkable)
        for start, goal, length in queries:
            path = finder.find(start, goal)
            check(path and abs(path.length - length) <= 0.01, f"{name}: from {start} to {goal} is {length}, not {path}")
        sample = spread(queries, 5 if quick else 100)
        even.append(race(finder, np.where(walkable, 1.0, math.inf), sample, rounds))
        yield Row(f"{name}: {len(queries):,} lengths right", *even[-1], against=PEER)

        # Patches of ground, 8 cells wide, that cost from 1 to 4.
        patches = np.random.default_rng(2).integers(1, 5, [side // 8 + 1 for side in walkable.shape])
        cost = np.kron(patches, np.ones((8, 8)))[: walkable.shape[0], : walkable.shape[1]]
        finder, cost, few = Pathfinder(walkable, cost=cost), np.where(walkable, cost, math.inf), sample[::5]
        for (start, (x, y), _), costs in zip(few, dijkstra(cost, [query[0] for query in few]), strict=True):
            check(math.isclose(finder.find(start, (x, y)).cost, costs[y, x]), f"{name}: a cost on weighted ground")
        weighted.append(race(finder, cost, few, rounds))
        yield Row(f"{name}: weighted", *weighted[-1], against=PEER)
        last += upkeep(name, walkable, sample[::3], rounds)
    yield from last
    for most, what, times in ((0.1, "even", even), (1, "weighted", weighted)):
        means = map(geometric_mean, zip(*times, strict=True))
        yield at_most(most, f"{what} ground, geometric mean", *means, against=PEER)
