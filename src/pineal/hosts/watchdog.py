"""Notices a plan that runs on and on without awaiting, and says where it is."""

import sys
import sysconfig
import threading
import time
import traceback
from types import FrameType

from pineal.mind.runtime import Runtime
from pineal.protocol.faults import HOME, Faults

TICK = 0.25  # Seconds. Ticks are counted in place of the clock, which runs on while a process is stopped.
REPORT_AFTER = 1.0

_OURS, _GAMES = str(HOME / "_")[:-1], str(HOME / "games")


def is_ours(frame: FrameType) -> bool:
    name = frame.f_code.co_filename
    return name.startswith(_OURS) and not name.startswith(_GAMES)


def is_library(frame: FrameType) -> bool:
    name = frame.f_code.co_filename
    return not name.startswith(_GAMES) and name.startswith(("<frozen", *map(sysconfig.get_path, ("stdlib", "purelib"))))


def culprit(innermost: FrameType | None) -> FrameType | None:
    """The innermost frame of the user's own, within the waking of an agent."""
    inside: list[FrameType] = []
    for frame, _ in traceback.walk_stack(innermost) if innermost else ():
        if frame.f_code is Runtime.wake.__code__:
            return next((each for each in inside if not is_library(each)), next(iter(inside), None))
        if not is_ours(frame):
            inside.append(frame)
    return None


class Watchdog:
    """Its thread lives only while agents are being woken."""

    def __init__(self, faults: Faults) -> None:
        self._faults = faults
        self.watched: Runtime | None = None  # The host sets this round each waking.
        self.report_after = REPORT_AFTER
        self._thread = self._rounds = 0
        self._running = False

    def rouse(self) -> None:
        """Call before waking any agents, on the thread that will."""
        self._thread, self._rounds = threading.get_ident(), self._rounds + 1
        if not self._running:
            self._running = True
            try:
                threading.Thread(target=self._watch, name="pineal-watchdog", daemon=True).start()
            except RuntimeError:  # No thread can be had, and the game matters more.
                return

    def _waking(self) -> tuple[Runtime, int] | None:
        return (runtime, runtime.wakings) if (runtime := self.watched) else None

    def _watch(self) -> None:
        ticks = 0
        while True:
            rounds, waking = self._rounds, self._waking()
            time.sleep(TICK)
            ticks = ticks + 1 if waking and waking == self._waking() else 0
            if waking and ticks:
                self._overdue(waking[0], ticks * TICK)
            elif rounds == self._rounds and self.watched is None:
                self._running = False
                return

    def _overdue(self, runtime: Runtime, seconds: float) -> None:
        frame = culprit(sys._current_frames().get(self._thread))
        if frame and seconds >= self.report_after:
            code, task = frame.f_code, runtime.scheduler.current
            what = f"plan {task.owner.plan.name}" if task else f"function {code.co_name}"
            self._faults.warn(
                ("spinning", runtime.id, what),
                f"{runtime.id}'s {what} has run for {seconds:g} s without awaiting, and is at {code.co_filename}, "
                f"line {frame.f_lineno}; a loop must await something, and slow work belongs in me.think",
            )
