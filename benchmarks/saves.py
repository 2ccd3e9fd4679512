"""The firefighters with seed 1, saved once a second, and each save loaded into a new game and world."""

from statistics import median

from benchmarks.harness import Row, check, timed
from pineal.games.firefighters import Firefighters


def run(quick):
    Firefighters(1).run(seconds=1)  # So that neither side loads the kernels.
    seconds, game, saves = 3 if quick else None, Firefighters(1), []
    playing, result = timed(lambda: Firefighters(1).run(seconds=seconds))

    def watch(world):
        if world.time >= len(saves) + 1:
            saves.append((*timed(lambda: game.save(world)), round(world.time, 6), dict(game.measures(world))))

    check(game.run(seconds=seconds, watch=watch) == result, "saving changed the game")
    loading = []
    for _, data, time, measures in saves:
        took, loaded = timed(lambda data=data: Firefighters.load(data).run(seconds=0))
        check((loaded.seconds, loaded.measures) == (time, measures), f"what was loaded at {time} s")
        loading.append(took)
    second, sizes = playing / result.seconds, [len(each[1]) / 1000 for each in saves]
    yield Row("saving", median(each[0] for each in saves), second, against="playing for a second")
    yield Row("loading", median(loading), second, against="playing for a second")
    yield Row("the largest save", max(sizes), min(sizes), "kB", "the smallest")
