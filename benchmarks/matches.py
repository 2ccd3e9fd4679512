"""Plays seeded matches of the arena on every core, each seed from both sides."""

from concurrent.futures import ProcessPoolExecutor

from benchmarks.harness import Share
from pineal.games.arena import Arena

SIDES = ("red", "blue")


def play(seed, side, ours, theirs, settings):
    """Our result in each match of a series."""
    game = Arena(seed, **settings, **{side: ours, SIDES[side == "red"]: theirs})
    game.run(strict=True)
    return [result if side == "red" else 1 - result for result in game.results]


def both_sides(function, seeds, *more):
    """Seeds count from 1. The bots were tuned on seeds from 5,000 up."""
    jobs = [(seed, side, *more) for seed in range(1, seeds + 1) for side in SIDES]
    with ProcessPoolExecutor() as pool:
        return list(pool.map(function, *zip(*jobs, strict=True)))


def results(seeds, ours, theirs, **settings):
    return [result for series in both_sides(play, seeds, ours, theirs, settings) for result in series]


def decided(what, outcomes):
    return Share(f"{what}; {outcomes.count(0.5)} drawn", [each for each in outcomes if each != 0.5]).at_least(0.6)
