"""A world's workers. They outlast a load, and end with the world, however that comes about."""

import itertools
import logging
import os
import sys
import time
import weakref
from collections.abc import Callable, Iterable
from typing import Any

from pineal.contract.errors import ContractError
from pineal.contract.model import Model
from pineal.hosts.process import downlink, wire
from pineal.hosts.process.berth import Berth
from pineal.hosts.process.lines import Line, Site
from pineal.hosts.process.parcels import Parcels
from pineal.hosts.process.settings import Process
from pineal.hosts.process.shipping import Shipping
from pineal.protocol.faults import Faults, describe_crash

_MOST_FAILURES = 5  # Deaths in a row that a caller who must wait for a worker puts up with.
_MOST_BY_DEFAULT = 4  # Workers.


class Crew:
    def __init__(
        self, model: Model, settings: Process, site: Callable[[], Site], faults: Faults, *, lockstep: bool, strict: bool
    ) -> None:
        self.model, self.faults, self.lockstep = model, faults, lockstep
        self.parcels = Parcels(defines=True)
        try:
            self.parcels.define_contract(model)
        except Exception as error:
            raise ContractError(f"this contract cannot be sent to a worker: {describe_crash(error)}") from error
        self.shipping = Shipping(self.parcels)
        self.tickets = itertools.count(1)
        loggers = {"": logging.root, **logging.root.manager.loggerDict}
        levels = {name: each.level for name, each in loggers.items() if isinstance(each, logging.Logger) and each.level}
        self._terms = lockstep, strict, settings.patience
        self._scene = list(map(str, sys.argv)), levels
        self.berths: list[Berth] = []
        self._dying: list[Line] = []
        self._site = site()
        self.close = weakref.finalize(self, _end, self._site, self.berths, self._dying, os.getpid())
        try:
            workers = settings.workers or min(max(self._site.cores() - 1, 1), _MOST_BY_DEFAULT)
            self.shared = [self.hire(own=False) for _ in range(workers)]
            self._await_start()
        except BaseException:
            self.close()
            raise

    def hire(self, *, own: bool) -> Berth:
        hello = wire.Hello(*self._terms, own, False, *self._scene)
        self.berths.append(Berth(self._site, self.parcels, self.faults, hello))
        return self.berths[-1]

    def dismiss(self, berth: Berth) -> None:
        self.berths.remove(berth)
        self._dying += berth.close()

    def reap(self) -> None:
        self._dying[:] = [line for line in self._dying if line.status() is None]

    def _await_start(self) -> None:
        def poll() -> None:
            for berth in self.berths:
                link, lost = berth.link, list(berth.poll())
                if (answer := berth.answers[0]) and answer.error:
                    raise answer.error
                if link and lost:
                    raise RuntimeError(f"a worker ended as it started; {link.line.hint}")

        for berth in self.berths:
            berth.answers[0] = None
        self.wait(self.berths, poll, lambda: all(berth.ready for berth in self.berths))
        for berth in self.berths:
            del berth.answers[0]

    def wait(
        self, berths: Iterable[Berth], poll: Callable[[], object], done: Callable[[], Any], seconds: float | None = None
    ) -> bool:
        """Call `poll` whenever there is news, until `done`. False if the time has run out."""
        give_up = float("inf") if seconds is None else time.monotonic() + seconds
        while True:
            poll()
            if done() or time.monotonic() >= give_up:
                return bool(done())
            if seconds is None and any(berth.failures > _MOST_FAILURES for berth in berths):
                for berth in berths:
                    berth.failures = min(berth.failures, _MOST_FAILURES)
                raise RuntimeError(
                    f"a worker has died over {_MOST_FAILURES} times running; see the log and what it printed"
                )
            downlink.sleep(self._site, [berth.link for berth in self.berths if berth.link], 0.02)


def _end(site: Site, berths: list[Berth], dying: list[Line], owner: int) -> None:
    if os.getpid() == owner:  # And not a fork of the game's.
        for line in (*dying, *(line for berth in berths for line in berth.close())):
            line.wait()
        site.close()
