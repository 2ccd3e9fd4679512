"""One worker's place in the crew: it keeps a process there, and starts another when that dies or falls silent."""

import logging
import sys
import time
from collections import OrderedDict
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from pineal.contract.values import EntityId
from pineal.hosts.process import wire
from pineal.hosts.process.downlink import Downlink
from pineal.hosts.process.lines import FROM_OUTSIDE, Line, Site, manner
from pineal.hosts.process.parcels import Parcels
from pineal.hosts.process.shipping import Shipment
from pineal.protocol.faults import Faults, log

MOST_IN_FLIGHT = 2  # Batches.
MOST_MINDS = 256  # That a worker holds ready, besides those that its agents use.
_STARTING = 60.0  # Seconds, at the least, that a worker may take over its imports.
_LONGEST_PAUSE = 30.0  # Before a worker that keeps dying is started again.


class Lost(Struct):
    """The worker has died, or been ended."""


class _Corpse(NamedTuple):
    line: Line
    suspect: EntityId | None  # The agent that it was waking, if that is known.
    died: bool  # By itself, and not at our hands.


class WorkerTraceback(Exception):
    """Shown as the cause of an error from a worker."""


class Berth:
    def __init__(self, site: Site, parcels: Parcels, faults: Faults, hello: wire.Hello) -> None:
        self._site, self._parcels, self._faults, self._hello = site, parcels, faults, hello
        self.link: Downlink | None = None
        self.restarts = self.in_flight = 0
        self.failures = 0  # Deaths since a worker last answered a batch.
        self.ready = False
        self.answers: dict[int, wire.Answer | None] = {}  # None while it is awaited.
        self._seed = 0
        self._minds: OrderedDict[int, None] = OrderedDict()
        self._loading = 0
        self._suspect: EntityId | None = None
        self._silence, self._polled_at, self._start_at = 0.0, time.monotonic(), 0.0
        self._dying: list[_Corpse] = []
        self._start()

    @property
    def has_room(self) -> bool:
        return self.ready and self.in_flight < MOST_IN_FLIGHT

    def _start(self) -> None:
        line = self._site.start("pineal.hosts.process.worker")
        self.link = Downlink(line, self._parcels, replace(self._hello, wary=self.restarts > 0))
        self.begin(self._seed)

    def begin(self, seed: int) -> None:
        self._seed = seed
        self.send(wire.Begin(seed))

    def send(self, message: Struct) -> None:
        if self.link:
            self.in_flight += isinstance(message, wire.Step)
            self.link.send(message)

    def load(self, shipment: Shipment) -> bool:
        """True if the worker did not have this mind."""
        if new := self.link is not None and shipment.key not in self._minds:
            oldest = self._minds.popitem(last=False)[0] if len(self._minds) >= MOST_MINDS else None
            self._loading += 1
            self.send(wire.Load(shipment.key, shipment.parcel, self._site.path(), oldest))
            self._minds[shipment.key] = None
        elif self.link:
            self._minds.move_to_end(shipment.key)
        return new

    def poll(self) -> Iterator[wire.Report | wire.Blame | wire.Unfit | Lost]:
        now = time.monotonic()
        # A game that has been paused, or a machine that has slept, says nothing about the worker.
        self._silence, self._polled_at = self._silence + min(now - self._polled_at, 0.5), now
        for corpse in [corpse for corpse in self._dying if corpse.line.status() is not None]:
            self._dying.remove(corpse)
            if (culprit := _inquest(corpse)) is not None:
                yield wire.Blame(culprit)
        if (link := self.link) is None:
            if now >= self._start_at:
                self._restart()
            return
        link.write()
        for message in link.read():
            if heard := self._hear(message):
                yield heard
        busy = self.in_flight or self._loading or not self.ready or None in self.answers.values()
        if link.moved or not busy:
            self._silence, link.moved = 0.0, False
        patience = self._hello.patience
        if link.broken:
            yield self.lose(None, died=True)
        elif patience and self._silence > max(2 * patience + 1, _STARTING if self._loading or not self.ready else 0):
            yield self.lose(f"has not answered for {self._silence:.0f} s, and is replaced")

    def _restart(self) -> None:
        self.restarts += 1
        try:
            self._start()
        except OSError as error:
            self._faults.warn("restart", f"a worker cannot be started, and will be tried again: {error}")
            self._pause()

    def _pause(self) -> None:
        self._start_at = time.monotonic() + min(0.25 * (2 ** min(self.failures, 8) - 1), _LONGEST_PAUSE)
        self.failures += 1

    def _hear(self, message: Any) -> wire.Report | wire.Blame | wire.Unfit | None:
        match message:
            case wire.Report(answers=answers):
                if answers:
                    self.in_flight, self.failures, self._silence, self._suspect = self.in_flight - 1, 0, 0.0, None
                return message
            case wire.Blame():
                self._suspect = message.id
                return message
            case wire.Unfit():
                return message
            case wire.Alive():
                self._silence = 0.0
            case wire.Waking():
                self._suspect, self._silence = message.id, 0.0
            case wire.Ready():
                self.ready, self._silence = True, 0.0
            case wire.Answer():
                self._silence, self._loading = 0.0, self._loading - (message.number < 0)
                if message.number in self.answers:
                    self.answers[message.number] = message
                elif message.error and message.number <= 0:
                    self._faults.crashed("starting a worker", message.error, again=True)
            case wire.Crash():
                self._faults.crashed(message.where, self._error(message), who=message.who, lines=message.lines)
            case wire.Warned():
                self._faults.warn(message.key, message.text)
            case wire.Printed():
                print(message.text, end="", file=getattr(sys, message.stream))
            case wire.Logged():
                if (logger := logging.getLogger(message.fields["name"])).isEnabledFor(message.fields["levelno"]):
                    logger.handle(logging.makeLogRecord(message.fields))
        return None

    def _error(self, crash: wire.Crash) -> Exception:
        error: Exception
        try:
            error = self._parcels.loads(crash.error or b"")
        except Exception:
            error = RuntimeError(crash.summary)
        error.__cause__ = WorkerTraceback(f"\n{crash.traceback.rstrip()}")
        return error

    def lose(self, why: str | None, *, died: bool = False) -> Lost:
        """End the process. `why` is logged."""
        if link := self.link:
            if why:
                log.warning("%s %s", _name(link.line), why)
            link.close()
            self._dying.append(_Corpse(link.line, self._suspect, died))
        self._suspect, self.link, self.ready = None, None, False
        self.in_flight = self._loading = 0
        self._silence = 0.0
        self._minds.clear()
        self._pause()
        return Lost()

    def close(self) -> list[Line]:
        """Returns the processes that have yet to be reaped."""
        self.lose(None)
        self._start_at, dying, self._dying = float("inf"), self._dying, []
        return [corpse.line for corpse in dying]


def _name(line: Line) -> str:
    return "a worker" if line.pid is None else f"the worker {line.pid}{f' on {line.node}' if line.node else ''}"


def _inquest(corpse: _Corpse) -> EntityId | None:
    """Log a death, and return the agent to blame. None is, for what can only have come from outside."""
    line = corpse.line
    if corpse.died:
        log.warning("%s has died (%s); its agents go on from their checkpoints", _name(line), manner(line))
    return None if line.lost or (corpse.died and line.status() in FROM_OUTSIDE) else corpse.suspect
