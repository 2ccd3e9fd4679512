"""A 60 Hz game with 4 ms of its own work and 200 light minds, joined by two that think for 200 ms at a time."""

import contextlib
import time
from dataclasses import dataclass, field

import numpy as np

import pineal
from benchmarks.harness import Row, check

DT, WORK, THOUGHT = 1 / 60, 0.004, 0.2
LIGHT, EVERY = 200, 20  # Each light mind is signalled once in so many frames.


@dataclass
class Body:
    id: int
    pos: tuple
    signal: int = 0
    answers: list = field(default_factory=list)
    playing: bool = False


contract = pineal.Contract()
contract.expose(Body, "signal", private="playing", sight=5)
light = pineal.Mind(contract)
frame = [0]


@contract.action(free=True)
def answer(me: Body, signal: int):
    me.answers.append((signal, frame[0]))


@light.goal(when=True)
async def react(me):
    last = 0
    while True:
        await me.until("me.signal != last", last=last)
        me.start(answer, last := me.body.signal)


def burn(seconds):
    """Pure Python, for so much of this thread's own processor time."""
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        sum(number * number for number in range(2000))


def thinker(*, aside, own_worker=False):
    mind = pineal.Mind(contract, own_worker=own_worker)

    @mind.goal(when="me.playing", every=0)
    async def ponder(me):
        await me.think(burn, THOUGHT) if aside else burn(THOUGHT)
        await me.do(answer, 0)

    return mind


class Game:
    def __init__(self, stack, host, **thinking):
        self.world = stack.enter_context(pineal.World(contract, host=host, strict=True))
        self.light = [self.world.add(Body(n, (n % 20 * 3.0, n // 20 * 3.0)), light) for n in range(LIGHT)]
        self.heavy = [self.world.add(Body(-n, (-50.0 * n, 0.0)), thinker(**thinking)) for n in (1, 2) if thinking]
        self.steps, self.lateness, self.frame, self.signals = [], [], 0, 0

    def play(self, frames):
        for body in self.heavy:
            body.playing = True
        due = time.perf_counter()
        for _ in range(frames):
            time.sleep(max(due - time.perf_counter(), 0))
            began = time.perf_counter()
            self.lateness.append(1000 * (began - due))
            while time.perf_counter() < began + WORK:
                pass
            for body in self.light[self.frame % EVERY :: EVERY]:
                body.signal, self.signals = self.frame + 1, self.signals + 1
            self.steps.append(self.step())
            due = max(due, began) + DT if began - due > DT else due + DT
        self.rest()

    def step(self):
        frame[0] = self.frame = self.frame + 1
        began = time.perf_counter()
        self.world.step(DT)
        return 1000 * (time.perf_counter() - began)

    def rest(self):
        """Let all thought come to an end, so that none runs on into another game's turn."""
        for body in self.heavy:
            body.playing = False
        for _ in range(60):
            self.step()
            time.sleep(DT)

    def reactions(self):
        answers = [each for body in self.light for each in body.answers]
        check(len(answers) == self.signals, "one answer a signal")
        check(all(body.answers[-1][0] == body.signal for body in self.light), "each mind's last answer")
        check(all(body.answers for body in self.heavy), "the slow minds got to think")
        return [answered - signal for signal, answered in answers]


def run(quick):
    with contextlib.ExitStack() as stack:
        alone, inline_alone = Game(stack, "process"), Game(stack, "inline")
        games = {
            "workers, me.think": Game(stack, "process", aside=True),
            "workers, own_worker": Game(stack, "process", aside=False, own_worker=True),
            "inline, me.think": Game(stack, "inline", aside=True),
            "inline": Game(stack, "inline", aside=False),
        }
        for game in (alone, inline_alone, *games.values()):
            game.rest()
        for _ in range(1 if quick else 5):
            for game in (alone, inline_alone, *games.values()):
                game.play(EVERY if game is games["inline"] else 60 if quick else 240)
        for name, game in games.items():
            in_workers = name.startswith("workers")
            base, against = (alone if in_workers else inline_alone), "light minds alone"
            for what, times in (("step", "steps"), ("frame lateness", "lateness")):
                ours, theirs = (np.percentile(getattr(each, times), 99) for each in (game, base))
                met = bool(ours <= max(1.5 * theirs, theirs + 1)) if in_workers else None
                yield Row(f"{name}: {what}, p99", ours, theirs, "ms", against, "within 1.5x or 1 ms", met)
            ours, theirs = max(game.reactions()), max(base.reactions())
            yield Row(
                f"{name}: worst reaction",
                ours,
                theirs,
                "steps",
                against,
                "at most 3",
                ours <= 3 if in_workers else None,
            )
