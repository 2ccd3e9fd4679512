"""A batch's worker. It plays one run at a time, and says so if one hangs."""

import itertools
import logging
import os
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import Any

import cloudpickle
from msgspec import Struct

from pineal.experiments.plan import Job, made
from pineal.experiments.reads import Files, Reader
from pineal.experiments.runs import Run
from pineal.experiments.witness import Witness
from pineal.hosts.process import launch
from pineal.hosts.process.parcels import Parcels
from pineal.hosts.process.uplink import Uplink
from pineal.protocol.faults import describe_crash, is_users
from pineal.space.level import Level

BEAT = 1.0  # Seconds between signs of life.
STARTING = 120.0  # Seconds, at the least, for importing a game and making its world, which may compile kernels.
_TICKS = 4  # In a beat. They are counted in place of the clock, which runs on while a machine sleeps.


class Orders(Struct):
    path: list[str]
    game: bytes
    level: Any
    seconds: float | None
    patience: float | None
    sent: str | None  # The folder of which its working directory is a copy.


class Play(Struct):
    job: Job


class Ready(Struct):
    refusal: str | None = None  # Why it cannot load the game.


class Reached(Struct):
    """The run has made its world, and has come so far."""

    seconds: float  # Of the game.


class Beat(Struct):
    """A sign of life."""


class Played(Struct):
    run: Run
    files: Files = {}
    refusal: str | None = None  # What the game said, if it would not be made with these settings.


def main() -> None:
    try:
        _Player(Uplink(launch.join(), Parcels(defines=False))).serve()
    except (EOFError, ConnectionError):
        os._exit(0)


class _Player:
    def __init__(self, uplink: Uplink) -> None:
        self._uplink = uplink
        self._orders: Orders = uplink.receive()
        self._witness: Witness | None = None
        self._lock = threading.Lock()  # A run is reported once, even if it ends just as it is given up.
        launch.look_in(self._orders.path)
        self._modules, self._reader = set(sys.modules), Reader()
        self._home = Path.cwd()
        nowhere = os.open(os.devnull, os.O_WRONLY)  # A thousand runs' printing would bury the table.
        os.dup2(nowhere, 1)
        os.dup2(nowhere, 2)

    def serve(self) -> None:
        try:
            self._game()
        except BaseException as error:
            return self._uplink.send(Ready(describe_crash(error)))
        self._uplink.send(Ready())
        first = self._reader.take()  # Some of these may never be read again.
        threading.Thread(target=self._keep_watch, args=(threading.get_ident(),), daemon=True).start()
        while True:
            played = self._play(self._uplink.receive().job)
            played.files = {self._name(path): found for path, found in (first | self._reader.take()).items()}
            with self._lock:
                self._witness = None
                self._uplink.send(played)

    def _name(self, path: str) -> str:
        """A folder that was sent to a cluster is somewhere else on each node."""
        sent = self._orders.sent and Path(path).is_relative_to(self._home)
        return f"{self._orders.sent}/{Path(path).relative_to(self._home).as_posix()}" if sent else path

    def _game(self) -> Any:
        """Imported afresh, so that nothing which a run leaves in the game's globals reaches the next."""
        packages: dict[str, list[str]] = {}
        for name in set(sys.modules) - self._modules:
            packages.setdefault(name.partition(".")[0], []).append(name)
        for top, names in packages.items():
            files = [file for name in names if (file := getattr(sys.modules[name], "__dict__", {}).get("__file__"))]
            # One with compiled parts cannot be imported twice.
            if top not in self._modules and files and all(is_users(x) and x.endswith(".py") for x in files):
                for name in names:
                    del sys.modules[name]
        # Or a script's class would be the one from before, with bases and globals that have just been dropped.
        cloudpickle.cloudpickle._DYNAMIC_CLASS_TRACKER_BY_ID.clear()
        return Parcels(defines=False).loads(self._orders.game)

    def _play(self, job: Job) -> Played:
        orders, log = self._orders, logging.getLogger("pineal")
        log.addHandler(witness := Witness(job, lambda seconds: self._uplink.send(Reached(seconds))))
        self._witness, game = witness, None
        try:
            game = made(self._game(), orders.level and Level._from_data(orders.level), job)
            return Played(witness.finished(game.run(seconds=orders.seconds, watch=witness)))
        except BaseException as error:
            refused = game is None and isinstance(error, ValueError)
            return Played(witness.crashed(error), refusal=str(error) if refused else None)
        finally:
            log.removeHandler(witness)

    def _keep_watch(self, thread: int) -> None:
        patience, still = self._orders.patience, 0
        last: object = None
        for tick in itertools.count():
            time.sleep(BEAT / _TICKS)
            with self._lock:
                if (witness := self._witness) is None:
                    continue
                last, still = (witness, witness.steps), still + 1 if last == (witness, witness.steps) else 0
                if patience and still * BEAT / _TICKS >= (most := allowed(patience, witness.steps > 0)):
                    stack = traceback.extract_stack(sys._current_frames()[thread])
                    self._uplink.send(Played(witness.hung(stack, most)))
                    os._exit(0)
                if tick % _TICKS == 0:
                    self._uplink.send(Beat())


def allowed(patience: float, started: bool) -> float:
    return patience if started else max(patience, STARTING)
