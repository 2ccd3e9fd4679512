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
_LEAST_ROOM = 50_000  # Blocks of memory.
# Seconds. With Python's 5 ms, each thread of `me.think` would cost the other minds that at every turn.
_SWITCH = 0.0005


def die_with(parent: int, *, by_signal: bool) -> None:
    """The signal comes even to a worker that is stopped; but it comes when the parent's thread ends."""

    def watch() -> None:
        with contextlib.suppress(OSError):
            if sys.platform == "win32":  # There, a thread that reads stdin can make the import of a DLL hang.
                import _winapi

                _winapi.WaitForSingleObject(_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent), _winapi.INFINITE)
            else:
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


def give_way(*, own: bool, lockstep: bool) -> None:
    """The game comes first, then the workers that many minds share, then slow thought."""
    sys.setswitchinterval(_SWITCH)
    if lockstep:  # The game only waits meanwhile.
        return
    with contextlib.suppress(OSError):
        if sys.platform == "linux" and len(cores := sorted(os.sched_getaffinity(0))) > 1:
            # With a core left free, the game never has to wait for one at the start of a frame.
            os.sched_setaffinity(0, set(cores) - {cores[os.getppid() % len(cores)]})
        elif sys.platform != "win32":
            os.nice(5)
    if own:
        stand_back(10)


def stand_back(by: int = 5) -> None:
    """Lower this thread's priority.

    Threads of `me.think` go back only a little. Any further, and two of them get too few turns on a core to leave
    the head of the queue for Python's lock, which they then pass between themselves for a tenth of a second.
    """
    if sys.platform == "linux":  # Elsewhere a priority is the whole process's.
        with contextlib.suppress(OSError):
            os.nice(by)


class Sweeper:
    """Collects garbage between batches: the young often, and all of it only when the heap has grown by half."""

    def __init__(self) -> None:
        gc.collect()
        gc.freeze()
        gc.set_threshold(100_000, 10, 2**30)  # For a plan, or a thought, that makes much garbage at one go.
        self._batches = 0
        self._frozen = self._blocks = sys.getallocatedblocks()

    def sweep(self) -> None:
        self._batches += 1
        room = max((self._blocks - self._frozen) // 2, _LEAST_ROOM)
        if self._batches % 64 == 0 and sys.getallocatedblocks() > self._blocks + room:
            gc.collect()
            self._blocks = sys.getallocatedblocks()
        else:
            gc.collect(0 if self._batches % 4 else 1)
