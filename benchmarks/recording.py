"""What a recording costs 1,000 busy agents, and seeking in an hour's recording beside a minute's."""

import multiprocessing
import random
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import mean

import pineal
from benchmarks import busy
from benchmarks.harness import alternate, at_most, check, steps, timed


def run(quick):
    with tempfile.TemporaryDirectory() as folder:
        yield cost(Path(folder) / "busy", 100 if quick else 1_000, 2 if quick else 24)
        yield seeking(Path(folder), 30 if quick else 3600, 3 if quick else 60)


_here = {}  # In each side's own process.


def _begin(count, path):
    _here["world"], _here["walkers"] = busy.town(count, record=path)
    steps(_here["world"], 20, busy.DT)


def _go_on(path):
    """The time of a step. Afterwards it lets the writer catch up, so that the other side has the machine to itself."""
    world = _here["world"]
    spent, _ = timed(lambda: steps(world, 10, busy.DT))
    if path:
        with pineal.Recording(path) as recording:
            while recording.seconds < world.time:
                time.sleep(0.05)
            check(recording.why(0).summary == world.why(0).summary, "the recording is whole")
    return spent / 10


def _end():
    _here["world"].close()
    return [walker.pos for walker in _here["walkers"]]


def cost(path, count, rounds):
    """Each world has a process, so that it pays for its own garbage collection and no other's."""
    fresh = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, fresh) as recorded, ProcessPoolExecutor(1, fresh) as plain:
        sides = {recorded: path, plain: None}
        for side, file in sides.items():
            side.submit(_begin, count, file).result()
        times = [[side.submit(_go_on, file).result() for side, file in sides.items()] for _ in range(rounds)]
        check(recorded.submit(_end).result() == plain.submit(_end).result(), "recording changed nothing")
    return at_most(1.15, "a step, recorded", *map(mean, zip(*times, strict=True)), against="unrecorded")


def seeking(folder, long, short):
    rng, seeks = random.Random(1), []
    for seconds in (long, short):
        world, _ = busy.town(20, record=folder / str(seconds))
        with steps(world, round(seconds / busy.DT), busy.DT):
            pass

        def seek(seconds=seconds):
            at = rng.uniform(0, seconds)
            with pineal.Recording(folder / str(seconds)) as recording:
                check(recording.why(3, at).time == at and len(recording.state(at)) == 20, "the moment was found")

        seeks.append(seek)
    times = alternate(200, *seeks)
    return at_most(1.5, "opening and seeking in an hour", *map(mean, times), against="a minute")
