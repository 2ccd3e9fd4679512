"""The host inside a worker: an inline host that also keeps the game informed of each agent."""

import signal
import threading
import time
import traceback
from types import FrameType

from msgspec.structs import replace

from pineal.contract.model import Model
from pineal.contract.values import EntityId
from pineal.hosts.inline import InlineHost
from pineal.hosts.process import checkpoints, housekeeping, wire
from pineal.hosts.process.uplink import Uplink
from pineal.hosts.watchdog import Watchdog, culprit, is_ours
from pineal.mind.mind import Mind
from pineal.mind.runtime import Runtime
from pineal.protocol.deliveries import Delivery
from pineal.protocol.explanation import Explanation
from pineal.protocol.faults import Faults, describe_crash
from pineal.protocol.requests import Request

_BEAT = 0.2  # Seconds.
_MOST_UNCOVERED = 16
_CHECKPOINT_EVERY = 1.0  # Seconds on the wall clock, at the most often, for the beliefs of one agent.
_CHECKPOINT_SHARE = 0.05  # Of a worker's time.
_CHECKPOINT_BURST = 0.002  # Seconds at one go.


class Spinning(Exception):
    """Raised in a plan that has run too long without awaiting."""


class _Terrier(Watchdog):
    """A watchdog that bites: it raises Spinning, wherever that leaves Pineal's own state whole."""

    def __init__(self, faults: Faults, uplink: Uplink, hello: wire.Hello) -> None:
        super().__init__(faults)
        self._uplink, self._patience = uplink, hello.patience
        self._quarry: tuple[Runtime, int] | None = None
        if hello.own:  # Long thought is what it is for.
            self.report_after = hello.patience or float("inf")
        signal.signal(signal.SIGINT, self._bite)

    def _overdue(self, runtime: Runtime, seconds: float) -> None:
        super()._overdue(runtime, seconds)
        if self._patience is not None and seconds >= self._patience:
            self._quarry = waking = self._waking()
            for _ in range(100):
                if self._quarry and waking == self._waking():
                    if hasattr(signal, "pthread_kill"):
                        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
                    else:
                        signal.raise_signal(signal.SIGINT)
                    time.sleep(0.002)

    def _bite(self, _: int, frame: FrameType | None) -> None:
        if self._quarry is None or self._quarry != self._waking() or frame is None or not (theirs := culprit(frame)):
            return
        if next(each for each, _ in traceback.walk_stack(frame) if each is theirs or is_ours(each)) is theirs:
            (runtime, _), self._quarry = self._quarry, None
            self._uplink.send(wire.Blame(runtime.id))
            raise Spinning(f"it ran for {self._patience:g} s without awaiting")


class Lodging(InlineHost):
    def __init__(self, model: Model, seed: int, faults: Faults, uplink: Uplink, hello: wire.Hello) -> None:
        super().__init__(model, seed, faults, None, lockstep=hello.lockstep)
        self._watchdog, self._threads.prepare = _Terrier(faults, uplink, hello), housekeeping.stand_back
        self._uplink, self._parcels = uplink, uplink.parcels
        self._wary_until = time.perf_counter() + 60 if hello.wary else 0.0
        self._threads.meanwhile, self._beat_at = self._beat, 0.0
        self._tickets: dict[EntityId, int] = {}
        self._woken: dict[EntityId, None] = {}
        self._told: dict[EntityId, Explanation | None] = {}  # The latest decision that the game has.
        self._unsaved: dict[EntityId, float] = {}  # Since when each has had beliefs that no checkpoint holds.
        self._uncovered: dict[EntityId, int] = {}  # Endings, commands and messages that the game keeps meanwhile.
        self._allowance, self._allowed_at = 0.0, time.perf_counter()

    def change(self, changes: wire.Changes, minds: dict[int, Mind | Exception]) -> None:
        self.now.time = changes.time
        for id in changes.departures:
            self.remove(id)
            for table in (self._tickets, self._told, self._unsaved, self._uncovered):
                table.pop(id, None)
        for arrival in changes.arrivals:
            self._beat()
            try:
                if isinstance(mind := minds[arrival.mind], Exception):
                    raise mind
                self.install(*checkpoints.revive(self, arrival, mind, self._parcels))
            except Exception as error:  # It must keep its checkpoint, and take no other agent down with it.
                self._uplink.send(wire.Unfit(arrival.id, arrival.ticket, describe_crash(error)))
            else:
                self._tickets[arrival.id] = arrival.ticket

    def _beat(self) -> None:
        if (now := time.perf_counter()) > self._beat_at + _BEAT:
            self._beat_at = now
            self._uplink.send(wire.Alive())

    def _wake(self, runtime: Runtime, deliveries: list[Delivery], turn: str | None) -> None:
        if self._wary_until > time.perf_counter():
            self._uplink.send(wire.Waking(runtime.id))
        self._beat()
        self._woken[runtime.id] = None
        super()._wake(runtime, deliveries, turn)

    def step(self, step: wire.Step) -> wire.Report:
        batch = replace(
            step.batch, deliveries={id: news for id, news in step.batch.deliveries.items() if id in self.agents}
        )
        self._beat_at = time.perf_counter()
        for news in batch.deliveries.values():
            news.percepts = wire.unfold(news.percepts)
        self.audit(step.audit)
        self.deliver(batch)
        stamp, attention, now = (batch.step, batch.time), self.attention(), time.perf_counter()
        asked: dict[EntityId, list[Request]] = {}
        for request in self.take():
            asked.setdefault(request.agent, []).append(replace(request, answers=stamp))
        told = {id: count for id, news in batch.deliveries.items() if (count := news.size - len(news.percepts))}
        entries, woken, self._woken = [], self._woken, {}
        for id in {**woken, **asked, **attention, **told}:
            runtime = self.agents[id]
            entry = wire.Entry(id, self._tickets[id], asked.get(id, []), attention=attention.get(id))
            entry.spent, runtime.spent, entry.thinking = runtime.spent, 0.0, runtime.thoughts > 0
            uncovered = self._uncovered.pop(id, 0) + told.get(id, 0)
            if not entry.requests and uncovered < _MOST_UNCOVERED:
                self._uncovered[id] = uncovered
            else:
                entry.goals = checkpoints.of_goals(self, runtime, self._parcels)
            if (decision := runtime.trace.keep_latest()) and decision is not self._told.get(id):
                self._told[id], entry.decision = decision, (decision.time, self._parcels.dumps(decision))
            self._unsaved.setdefault(id, now)
            entries.append(entry)
        return wire.Report(entries, (step.oldest, batch.step), self.accounts())

    def checkpoint(self, id: EntityId) -> wire.Entry:
        runtime = self.agents[id]
        self._unsaved.pop(id, None)
        self._uncovered.pop(id, None)
        goals, beliefs = (
            checkpoints.of_goals(self, runtime, self._parcels),
            checkpoints.of_beliefs(runtime, self._parcels),
        )
        return wire.Entry(id, self._tickets[id], goals=goals, beliefs=beliefs, thinking=runtime.thoughts > 0)

    def checkpoint_some(self) -> list[wire.Entry]:
        """Those that have waited longest, for as long as the time allowed for it lasts."""
        began, entries = time.perf_counter(), []
        self._allowance = min(self._allowance + (began - self._allowed_at) * _CHECKPOINT_SHARE, _CHECKPOINT_BURST)
        while self._unsaved and time.perf_counter() - began < self._allowance:
            id, since = next(iter(self._unsaved.items()))
            if began - since < _CHECKPOINT_EVERY:
                break
            entries.append(self.checkpoint(id))
        self._allowed_at = time.perf_counter()
        self._allowance -= self._allowed_at - began
        return entries
