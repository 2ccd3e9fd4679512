"""A step of 1,000 boids beside Mesa's BoidFlockers, and of 10,000 beside 1,000. A step is `flock` and `advance`."""

import math
from statistics import median

import numpy as np
from mesa.examples.basic.boid_flockers.model import BoidFlockers

from benchmarks.harness import Row, at_most, check, timed
from pineal.space import steering

# Mesa's own defaults, with its step as the unit of time: 100 boids in 100 by 100.
SPEED, VISION, SPACING, DENSITY = 1.0, 10.0, 2.0, 0.01
ACCELERATION = 0.1
SAMPLE = 1000


class Flock:
    def __init__(self, count, density=DENSITY, *, wrap=True):
        rng = np.random.default_rng(1)
        self.side = math.sqrt(count / density)
        self.wrap = (self.side, self.side) if wrap else None
        self.pos, self.vel = rng.random((count, 2)) * self.side, rng.uniform(-1, 1, (count, 2))

    def next(self):
        wanted = steering.flock(self.pos, self.vel, SPEED, vision=VISION, spacing=SPACING, wrap=self.wrap)
        return steering.advance(self.pos, self.vel, wanted, 1, speed=SPEED, acceleration=ACCELERATION, wrap=self.wrap)

    def step(self):
        """In milliseconds: the mean of the next ten steps, as one is too short to time. Only the first is kept."""
        kept = self.next()
        took = timed(self.fly)[0]
        self.pos, self.vel = kept
        return took / 10

    def fly(self):
        for _ in range(10):
            self.pos, self.vel = self.next()

    def verify(self):
        """The next step of the first boids, each worked out against every other."""
        pos, vel = self.next()
        for i in range(SAMPLE):
            offsets = np.delete(self.pos, i, axis=0) - self.pos[i]
            if self.wrap:
                offsets -= self.side * np.round(offsets / self.side)
            gaps = np.hypot(*offsets.T)
            seen, close = gaps < VISION, gaps < SPACING
            aim = self.vel[i] / np.hypot(*self.vel[i]) - 3 * (1 / gaps[close] - 1 / SPACING) @ offsets[close]
            if seen.any():
                aim += offsets[seen].mean(axis=0) / VISION + np.delete(self.vel, i, axis=0)[seen].mean(axis=0) / SPEED
            change = aim * SPEED / np.hypot(*aim) - self.vel[i]
            expected = self.vel[i] + change * ACCELERATION / max(np.hypot(*change), ACCELERATION)
            place = (self.pos[i] + expected) % self.side if self.wrap else self.pos[i] + expected
            check(math.dist(vel[i], expected) < 1e-9 and math.dist(pos[i], place) < 1e-6, f"boid {i} of {len(pos)}")


def beside_mesa(density, rounds):
    flock = Flock(1000, density)
    model = BoidFlockers(1000, flock.side, flock.side, speed=SPEED, vision=VISION, separation=SPACING, seed=1)
    flock.pos = np.array([boid.position for boid in model.agents])
    flock.vel = np.array([boid.direction for boid in model.agents])
    flock.verify()
    ours, theirs = zip(*[(flock.step(), timed(model.step)[0]) for _ in range(rounds)], strict=True)
    flock.verify()
    return median(ours), median(theirs)


def beside_ours(times, what, flock, plain, rounds):
    flock.verify()
    ours, theirs = zip(*[(flock.step(), plain.step()) for _ in range(rounds)], strict=True)
    return at_most(times, what, median(ours), median(theirs), against="1,000 boids")


def run(quick):
    rounds = 2 if quick else 30
    yield at_most(1 / 500, "1,000 boids, as dense as Mesa's example", *beside_mesa(DENSITY, rounds), against="Mesa")
    yield Row("1,000 boids, ten times as dense", *beside_mesa(10 * DENSITY, rounds), against="Mesa")
    yield beside_ours(20, "10,000 boids, as dense", Flock(10_000), Flock(1000), rounds)
    strayed = Flock(1000, wrap=False)
    strayed.pos[0] = 1e9, -1e9
    yield beside_ours(1.5, "1,000 boids, one of them far away", strayed, Flock(1000, wrap=False), rounds)
