"""What a recording costs 1,000 busy agents, and seeking in an hour's recording beside a minute's."""

import random
import tempfile
import time
from pathlib import Path
from statistics import mean

import pineal
from benchmarks import busy
from benchmarks.apart import Apart
from benchmarks.harness import alternate, at_most, check, steps


def run(quick):
    with tempfile.TemporaryDirectory() as folder:
        yield cost(Path(folder) / "busy", 100 if quick else 1_000, 2 if quick else 24)
        yield seeking(Path(folder), 30 if quick else 3600, 3 if quick else 60)


class Recorded(busy.Side):
    def catch_up(self, path):
        """Wait for the writer, so that the other side has the machine to itself."""
        with pineal.Recording(path) as recording:
            while recording.seconds < self.world.time:
                time.sleep(0.05)
            check(recording.why(0).summary == self.world.why(0).summary, "the recording is whole")


def cost(path, count, rounds):
    times = []
    with Apart(Recorded, count, path) as recorded, Apart(busy.Side, count) as plain:
        for _ in range(rounds):
            ours = recorded.call("go_on", 10)
            recorded.call("catch_up", path)
            times.append((ours, plain.call("go_on", 10)))
        check(recorded.call("end") == plain.call("end"), "recording changed nothing")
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
