"""Example 05, in which 300 workers all know of 2,000 jobs, beside real time."""

import runpy
from pathlib import Path

import pineal
from benchmarks.harness import Row, check, timed

EXAMPLE = Path(__file__).parents[1] / "examples" / "05_colony.py"


def run(quick):
    example = runpy.run_path(str(EXAMPLE))
    with pineal.World(example["contract"], strict=True) as world:
        colony = example["Colony"](world, *((30, 100) if quick else (300, 2000)))

        def work():
            while colony.board and world.time < 200:
                colony.update()

        took, _ = timed(work)
        check(all(len(job.done_by) == 1 for job in colony.jobs), "each job was done once")
        yield Row("until the board is empty", took / 1000, world.time, "s", "real time")
