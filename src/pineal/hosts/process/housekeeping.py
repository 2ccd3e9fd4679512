"""Makes a worker a good neighbour: it yields the processor to the game, pauses seldom, and never outlives the game."""

import contextlib
import ctypes
import gc
import os
import signal
import sys
import threading
import time

_SET_DEATH_SIGNAL = 1  # Linux's PR_SET_PDEATHSIG.
_SWITCH = (
    0.0005  # Seconds. With Python's 5 ms, each thread of `me.think` would cost the other minds that at every turn.
)


def die_with(parent: int, *, by_signal: bool) -> None:
    """The signal comes even to a worker that is stopped; but it comes when the parent's thread ends."""

    def watch() -> None:
        with contextlib.suppress(OSError):
            os.read(0, 1)  # The game holds the other end, and writes nothing more.
        os._exit(0)

    def watch_parent() -> None:  # A process that the game has forked may hold that end too.
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(0)

    if by_signal and sys.platform == "linux":
        ctypes.CDLL(None).prctl(_SET_DEATH_SIGNAL, signal.SIGKILL)
    for guard in (watch, watch_parent) if os.name == "posix" else (watch,):
        threading.Thread(target=guard, name="pineal-orphan", daemon=True).start()


def give_way(*, own: bool) -> None:
    """The game comes first, then the workers that many minds share."""
    sys.setswitchinterval(_SWITCH)
    with contextlib.suppress(AttributeError, OSError):
        os.nice(15 if own else 5)
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))  # Being woken must not push the game off its core.


class Sweeper:
    """Collects garbage between batches: the young often, and all of it only when the heap has doubled."""

    def __init__(self) -> None:
        gc.collect()
        gc.freeze()
        gc.set_threshold(100_000, 10, 2**30)  # For a plan, or a thought, that makes much garbage at one go.
        self._batches, self._blocks = 0, sys.getallocatedblocks()

    def sweep(self) -> None:
        self._batches += 1
        if self._batches % 256 == 0 and sys.getallocatedblocks() > 2 * self._blocks:
            gc.collect()
            self._blocks = sys.getallocatedblocks()
        else:
            gc.collect(0 if self._batches % 4 else 1)
