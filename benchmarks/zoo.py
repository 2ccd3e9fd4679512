"""The zoo, with agents in every seat, from each of 200 seeds."""

import statistics
from concurrent.futures import ProcessPoolExecutor
from unittest import mock

from benchmarks.harness import Row, Share, check
from pineal.games.zoo import Zoo, missions
from pineal.games.zoo.minds import players
from pineal.games.zoo.things import Person, Player


def reached(walkable, start, shut=()):
    """By a flood of its own, and not by the pathfinder that laid the zoo out."""
    found, edge = {start}, [start]
    while edge:
        x, y = edge.pop()
        for cell in {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} - found - {*shut}:
            if 0 <= cell[0] < walkable.shape[1] and 0 <= cell[1] < walkable.shape[0] and walkable[cell[1], cell[0]]:
                found.add(cell)
                edge.append(cell)
    return found


def survey(seed):
    """All can be reached with the gates open; and with them shut, all but the cages."""
    zoo = Zoo(seed).grounds
    walkable, start = zoo.level.walkable, tuple(map(int, zoo.spots[0]))
    gates = [tuple(map(int, each.pos)) for each in zoo.openings.values()]
    caged = sum((right - left) * (bottom - top) for left, top, right, bottom in zoo.cages.values())
    check(len(reached(walkable, start)) == walkable.sum(), f"zoo {seed} is not connected")
    check(len(reached(walkable, start, gates)) == walkable.sum() - caged - len(gates), f"zoo {seed} has a bad fence")


def alone(seed):
    survey(seed)
    return [Zoo(seed, seats=1, mission=name).run(strict=True).outcome == "success" for name in missions.TEXTS]


def together(seed, negotiate):
    """The seats; whether the warden and each rival had each mission right halfway; and what deals saved each side."""
    game, guesses, savings, strike = Zoo(seed, negotiate=negotiate), [], [], players.chores._strike

    def priced(me, *deal):
        before = players.cost(me, frozenset(players.chores.tasks(me)))
        strike(me, *deal)
        savings.append(before - players.cost(me, frozenset(players.chores.tasks(me))))

    def watch(world):
        guesses.append((world.time, {each.id: dict(each.guesses) for each in game.all(Person)}))

    with mock.patch.object(players.chores, "_strike", priced):
        game.run(strict=True, watch=watch)
    seats, warden, rivals = game.all(Player), [], []
    for seat in seats:
        halfway = next(each for time, each in guesses if time >= seat.worked / 2)
        warden.append(halfway.get("warden", {}).get(seat.id) == seat.mission)
        rivals += [halfway.get(each.id, {}).get(seat.id) == seat.mission for each in seats if each is not seat]
    return {
        "seats": seats,
        "compatible": game.office.least < missions.STRICT,
        "warden": warden,
        "rivals": rivals,
        "savings": savings,
    }


def run(quick):
    """It was tuned on seeds from 1,001 up."""
    seeds = range(1, 3 if quick else 201)
    with ProcessPoolExecutor() as pool:
        solos = list(pool.map(alone, seeds))
        dealing, silent = (list(pool.map(together, seeds, [each] * len(seeds))) for each in (True, False))
    for name, done in zip(missions.TEXTS, zip(*solos, strict=True), strict=True):
        yield Share(f"{name}: done alone", done).at_least(1)
    pairs = [pair for pair in zip(dealing, silent, strict=True) if pair[0]["compatible"]]
    for what, runs in zip(("negotiating", "not"), zip(*pairs, strict=True), strict=True):
        yield Share(f"compatible missions done, {what}", [s.result == "success" for run in runs for s in run["seats"]])
    for what, measure in (
        ("effort", lambda seats: sum(s.effort for s in seats)),
        ("time", lambda seats: max(s.worked for s in seats)),
    ):
        ours, theirs = ([measure(pair[side]["seats"]) for pair in pairs] for side in (0, 1))
        wins, mean, base = sum(a < b for a, b in zip(ours, theirs, strict=True)), *map(statistics.mean, (ours, theirs))
        target = ("under 1x", mean < base) if what == "effort" else ()
        yield Row(f"{what}; less in {wins} of {len(pairs)}", mean, base, "s", "no deals", *target)
    yield Share("sides left no worse off", [each > -1e-6 for run in dealing for each in run["savings"]]).at_least(1)
    for what, runs in (("with no deals", silent), ("after deals", dealing)):
        yield Share(f"guessed halfway by a rival, {what}", [x for run in runs for x in run["rivals"]]).at_least(0.7)
        yield Share(f"guessed halfway by the warden, {what}", [x for run in runs for x in run["warden"]])
