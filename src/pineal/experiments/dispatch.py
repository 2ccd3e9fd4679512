"""Hands runs to workers, on this machine or a cluster, and replaces those that are lost."""

import time
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass

from pineal.experiments import worker
from pineal.experiments.plan import Job
from pineal.experiments.runs import Outcome, Run
from pineal.experiments.worker import Played
from pineal.hosts.process import downlink
from pineal.hosts.process.downlink import Downlink
from pineal.hosts.process.lines import FROM_OUTSIDE, Site, manner
from pineal.hosts.process.parcels import Parcels
from pineal.protocol.faults import log

_TRIES = 3  # For a run whose worker is killed from outside, which may yet be the run's doing: it may use all memory.
_FALSE_STARTS = 3  # For each worker, in a row.
_NAP = 0.1  # Seconds.
_UNHEARD = 30.0  # Seconds after which it says that it is still waiting for its first worker.


@dataclass(eq=False)
class _Hand:
    link: Downlink
    ready: bool = False
    number: int | None = None  # Of the job that it has.
    begun: bool = False
    seconds: float = 0.0  # How far into the game it was last known to be.
    silence: float = 0.0
    ended: bool = False  # It has been killed, and how it ended is not yet known.
    given_up: bool = False  # For its silence.


class Dispatcher:
    def __init__(self, site: Site, orders: worker.Orders, jobs: list[Job], workers: int | None) -> None:
        self._site, self._orders, self._jobs, self._workers = site, orders, jobs, workers
        self._waiting, self._left = deque(range(len(jobs))), len(jobs)
        self._hands: list[_Hand] = []
        self._tries: Counter[int] = Counter()
        self._false_starts = self._wanted = 0
        self._unheard = 0.0

    def __iter__(self) -> Iterator[Played]:
        """Each run as it ends."""
        polled = counted = time.monotonic()
        while self._left:
            now = time.monotonic()
            if not self._wanted or now - counted > 5:  # A cluster may grow.
                self._wanted, counted = self._workers or self._site.cores(), now
            self._hire()
            # Time in which this process was stopped says nothing about the workers.
            passed, polled = min(now - polled, 1.0), now
            for hand in list(self._hands):
                for run in self._inquest(hand) if hand.ended else self._attend(hand, passed):
                    self._left -= 1
                    yield run
            self._remark(passed)
            if self._left:
                downlink.sleep(self._site, [hand.link for hand in self._hands if not hand.ended], _NAP)

    def close(self) -> None:
        for hand in self._hands:
            hand.link.close()
        for hand in self._hands:
            hand.link.line.wait()

    def _hire(self) -> None:
        while len(self._hands) < min(self._wanted, self._left):
            line = self._site.start(worker.__name__)
            self._hands.append(_Hand(Downlink(line, Parcels(defines=False), self._orders)))
            self._hands[-1].link.write()

    def _remark(self, passed: float) -> None:
        before = self._unheard
        self._unheard = 0.0 if any(hand.link.line.pid for hand in self._hands) else before + passed
        if before < _UNHEARD <= self._unheard:
            log.warning("the batch is waiting for a node with a free core")

    def _attend(self, hand: _Hand, passed: float) -> Iterator[Played]:
        link, patience = hand.link, self._orders.patience
        link.write()
        hand.silence += passed
        runs = []
        for message in link.read():
            hand.silence = 0.0
            match message:
                case worker.Ready(refusal=None):
                    hand.ready, self._false_starts = True, 0
                case worker.Ready():
                    far = f" on {link.line.node}" if link.line.node else ""
                    mend = "; send its folder to the cluster, or install it there" if far else ""
                    raise ValueError(f"a worker{far} cannot load the game: {message.refusal}{mend}")
                case worker.Reached():
                    hand.begun, hand.seconds = True, message.seconds
                case Played():
                    hand.number, hand.ended = None, message.run.outcome == "hung"
                    runs.append(message)
        busy = hand.number is not None or (link.line.pid is not None and not hand.ready)
        if busy and patience and hand.silence > worker.allowed(patience, hand.begun) + 3 * worker.BEAT:
            hand.given_up = True
        if hand.ended or hand.given_up or link.broken:
            hand.ended = True
            link.close()
        elif not busy:
            hand.silence = 0.0
            if hand.ready and self._waiting:
                hand.number, hand.begun, hand.seconds = self._waiting.popleft(), False, 0.0
                link.send(worker.Play(self._jobs[hand.number]))
        yield from runs

    def _inquest(self, hand: _Hand) -> Iterator[Played]:
        line = hand.link.line
        if (status := line.status()) is None:
            return
        self._hands.remove(hand)
        if not hand.ready:
            self._false_starts += 1
            if self._false_starts >= _FALSE_STARTS * self._wanted:
                raise RuntimeError(f"workers keep ending as they start ({manner(line)}); {line.hint}")
        if (number := hand.number) is None:
            return
        if hand.given_up and not line.lost:
            yield self._row(hand, "hung", "it stopped answering, outside Python code")
            return
        self._tries[number] += 1
        if status in FROM_OUTSIDE and self._tries[number] < _TRIES:
            self._waiting.appendleft(number)
        else:
            times = f", {_TRIES} times" if self._tries[number] == _TRIES else ""
            yield self._row(hand, "crashed", f"its process ended ({manner(line)}){times}")

    def _row(self, hand: _Hand, outcome: Outcome, error: str) -> Played:
        assert hand.number is not None
        return Played(Run(*self._jobs[hand.number], outcome, hand.seconds, error=error))
