"""A duellist that learns, against three scripted styles; a predictor; and the size of what they have learnt."""

import json
import random

from benchmarks.harness import Share, at_most
from benchmarks.matches import both_sides, play, results
from pineal.brains.learning import Experience, Patterns
from pineal.games.arena.duel import TACTICS


def duels(quick):
    best = {}
    for style in TACTICS:
        seeds, series = (1, {"matches": 1}) if quick else (10, {"matches": 10})
        fixed = [Share(f"{t} against {style}", results(seeds, t, style, mode="duel", **series)) for t in TACTICS]
        first, second, third = sorted(fixed, key=lambda share: -share.mean)
        best[style] = first
        yield from (first.at_least(second.mean + 0.2), second, third)
        if not quick and len({share.what.split()[0] for share in best.values()}) < len(best):
            first.target, first.met = "a different best tactic for each style", False
            yield first
    # Each series has a spell of one style, then one of another. The second half of each spell is counted.
    spell = 2 if quick else 60
    late = {(style, switched): [] for style in TACTICS for switched in (False, True)}
    for style, other in ((a, b) for a in TACTICS for b in TACTICS if a != b):
        settings = {"mode": "duel", "matches": 2 * spell, "switch": spell}
        for played in both_sides(play, 1 if quick else 2, "learns", f"{style}+{other}", settings):
            late[style, False] += played[spell // 2 : spell]
            late[other, True] += played[spell + spell // 2 :]
    for (style, switched), outcomes in late.items():
        what = f"the learner against {style}" + ", after a switch" * switched
        yield Share(what, outcomes).at_least(best[style].mean - 0.05)


def guesses(moves):
    patterns, right = Patterns(), []
    for move in moves:
        guess = patterns.predict()
        right.append(guess is not None and guess.move == move)
        patterns.observe(move)
    return right


def predictions(seeds):
    rng, repeating, unruly = random.Random(1), [], []
    for _ in range(seeds):
        repeating += guesses((rng.choices("abcd", k=rng.randint(3, 12)) * 70)[:200])
        unruly += guesses(rng.choices("abcd", k=200))
    yield Share("moves of a repeating pattern, from the first", repeating).at_least(0.9)
    chance = Share("moves that are random among four", unruly)
    chance.target, chance.met = "no better than 25%", chance.interval[0] <= 0.25
    yield chance


def sizes(count):
    """Every opponent is new, and every pattern nearly so."""
    rng, patterns, experience, found = random.Random(1), Patterns(), Experience(TACTICS), []
    for number in range(1, count + 1):
        patterns.observe(rng.randrange(100))
        experience.record(rng.choice(TACTICS), rng.random() < 0.5, number, rng.randrange(5))
        if number in (count // 10, count):
            found.append([len(json.dumps(each.memory)) / 1000 for each in (patterns, experience)])
    for name, early, late in zip(("patterns", "experience"), *found, strict=True):
        yield at_most(1.1, f"{name}, after {count:,}", late, early, unit="kB", against="a tenth as many")


def run(quick):
    yield from duels(quick)
    yield from predictions(2 if quick else 200)
    yield from sizes(1000 if quick else 100_000)
