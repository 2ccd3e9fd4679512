"""Takes times in turns, so that a machine which speeds up or slows down does so for both sides."""

import gc
import math
import time
import tracemalloc
from dataclasses import dataclass


class WrongAnswer(Exception):
    pass


def check(holds, what):
    if not holds:
        raise WrongAnswer(what)


@dataclass
class Row:
    what: str
    ours: float
    theirs: float
    unit: str = "ms"
    against: str = "the baseline"
    target: str = ""
    met: bool | None = None  # None where there is no target.

    def __str__(self):
        verdict = "" if self.met is None else f"  {self.target}: {'met' if self.met else 'MISSED'}"
        ratio = self.ours / self.theirs if self.theirs else float("inf")
        shown = f"1/{1 / ratio:.1f}" if 0 < ratio < 0.25 else f"{ratio:.2f}x"
        return (
            f"{self.what:<46}{self.ours:9.3g} {self.unit:<5} {shown:>7} of {self.against} ({self.theirs:.3g}){verdict}"
        )


@dataclass
class Share:
    """Outcomes from 0 to 1, with Wilson's 95% interval. That is a little too wide where some are draws."""

    what: str
    outcomes: list
    target: str = ""
    met: bool | None = None

    @property
    def mean(self):
        return sum(self.outcomes) / max(len(self.outcomes), 1)

    @property
    def interval(self):
        count, z = max(len(self.outcomes), 1), 1.96
        middle = (self.mean + z * z / (2 * count)) / (1 + z * z / count)
        half = z * math.sqrt(self.mean * (1 - self.mean) / count + (z / (2 * count)) ** 2) / (1 + z * z / count)
        return max(middle - half, 0), min(middle + half, 1)

    def at_least(self, share):
        self.target, self.met = f"at least {share:.1%}", self.mean >= share
        return self

    def __str__(self):
        verdict = "" if self.met is None else f"  {self.target}: {'met' if self.met else 'MISSED'}"
        low, high = self.interval
        return f"{self.what:<56}{self.mean:7.1%} ({low:.1%} to {high:.1%}) of {len(self.outcomes)}{verdict}"


def at_most(times, what, ours, theirs, **more):
    target = f"at most {times:g}x" if times >= 0.25 else f"at most 1/{1 / times:g}"
    return Row(what, ours, theirs, target=target, met=ours <= times * theirs, **more)


def timed(function):
    """In milliseconds, with the result."""
    began = time.perf_counter()
    result = function()
    return 1000 * (time.perf_counter() - began), result


def alternate(rounds, *functions):
    """Each function's times, in milliseconds."""
    times = [[] for _ in functions]
    for _ in range(rounds):
        for own, function in zip(times, functions, strict=True):
            own.append(timed(function)[0])
    return times


def weigh(make):
    """The bytes that are still in use after `make`, numpy's included, with its result."""
    gc.collect()
    tracemalloc.start()
    try:
        result = make()
        gc.collect()
        return tracemalloc.get_traced_memory()[0], result
    finally:
        tracemalloc.stop()


def steps(world, count, dt=1 / 60):
    for _ in range(count):
        world.step(dt)
    return world
