"""Each projection of a long series of deathmatches, made with chunks and again without."""

import math
import time
from typing import NamedTuple

from benchmarks.harness import Row, Share, at_most, check
from benchmarks.matches import both_sides
from pineal.brains.operators.anticipation import Anticipator
from pineal.brains.operators.chunks import Chunks
from pineal.games.arena import Arena
from pineal.games.arena.deathmatch import CHUNKS

PROJECT = Anticipator._project
COSTS = {"decision cycles": "", "values read": "", "time": "ms"}


class Projection(NamedTuple):
    """Each cost is a pair: with chunks, and without."""

    match: int
    recalled: bool
    agrees: bool
    rules: int
    costs: dict


def series(seed, side, matches):
    game, log = Arena(seed, matches=matches, **{"red": "plain", "blue": "plain", side: "anticipates"}), []

    def both_ways(self, run, opponent, model, chunks):
        found, costs = [None, None], [None, None]
        for way in (0, 1) if len(log) % 2 else (1, 0):  # Whichever is second runs warm.
            began = time.thread_time()
            found[way] = PROJECT(self, run, opponent, model, Chunks({}, "", 0) if way else chunks)
            costs[way] = found[way][2].cycles, found[way][2].work, 1000 * (time.thread_time() - began)
        pairs = dict(zip(COSTS, zip(*costs, strict=True), strict=True))
        log.append(Projection(len(game.results), found[0][1], found[0][0] == found[1][0], len(chunks), pairs))
        return found[0]

    Anticipator._project = both_ways
    game.run(strict=True)
    return log


def spread(pairs):
    """The 95% interval of a ratio of sums, from each match's two sums."""
    ours, bare = map(sum, zip(*pairs, strict=True))
    error = 1.96 * math.sqrt(sum((a - ours / bare * b) ** 2 for a, b in pairs)) / bare
    return f"1/{1 / (ours / bare + error):.1f} to 1/{1 / max(ours / bare - error, 1e-9):.1f}"


def run(quick):
    matches = 2 if quick else 100
    logs = both_sides(series, 1, matches)
    check(all(each.agrees for log in logs for each in log), "a rule gave other steps than projecting did")
    check(any(each.recalled for log in logs for each in log), "no rule was ever used")
    for name, kept in (("first tenth", range(math.ceil(matches / 10))), ("second half", range(matches // 2, matches))):
        played = [own for log in logs for match in kept if (own := [each for each in log if each.match == match])]
        yield Share(f"{name}: projections that a rule gave", [each.recalled for own in played for each in own])
        for what, unit in COSTS.items():
            sums = [[sum(each.costs[what][way] for each in own) for way in (0, 1)] for own in played]
            means = [sum(part) / len(sums) for part in zip(*sums, strict=True)]
            row = f"  {what} a match ({spread(sums)})", *means
            terms = {"unit": unit, "against": "no chunks"}
            yield at_most(1 / 5, *row, **terms) if kept.start else Row(*row, **terms)
    yield Row("rules at the end", max(log[-1].rules for log in logs), CHUNKS, unit="", against="the limit")
