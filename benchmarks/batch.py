"""A batch of the firefighters on two cores, beside the same on one. Starting the workers is counted."""

import pineal
from benchmarks.harness import Row, check, timed
from pineal.games.firefighters import Firefighters


def run(quick):
    seeds, times, digests = 2 if quick else 24, {1: 0.0, 2: 0.0}, set()
    Firefighters().run(seconds=1)  # So that neither side compiles the kernels.
    for workers in (1, 2) if quick else (1, 2, 2, 1):
        taken, result = timed(
            lambda workers=workers: pineal.batch(Firefighters, seeds, workers=workers, progress=False)
        )
        times[workers] += taken / 1000
        digests.add(tuple(run.digest for run in result.runs))
    check(len(digests) == 1 and None not in (first := digests.pop()) and len(set(first)) == seeds, "the digests")
    one, two = (60 * seeds * (1 if quick else 2) / times[workers] for workers in (1, 2))
    yield Row("runs on two cores", two, one, "a minute", "one core", "at least 1.7x", two >= 1.7 * one)
