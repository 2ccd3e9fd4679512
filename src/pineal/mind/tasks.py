"""The one scheduler: coroutines, the things that they wait for, and timers on game time."""

import functools
import heapq
import math
import sys
import types
from collections.abc import Awaitable, Callable, Coroutine, Generator
from dataclasses import dataclass
from typing import Any, Protocol

from pineal.contract.values import EPSILON
from pineal.mind.foreign import ForeignAwait, explained

_MOST_TURNS = 1000  # Per task and step. A plan whose awaits are all ready at once must not hang the game.
_FEW_TIMERS = 64
_NONE: list[Any] = []  # Stands for each empty list, and is never added to: thousands of idle agents have two.


class Cancelled(BaseException):
    """Raised in a plan that is pre-empted or no longer needed. Not an Exception, so `except Exception` lets it by."""


@dataclass
class Now:
    """Game time, shared by all the agents of a host."""

    time: float = 0.0


class Future:
    __slots__ = ("_callbacks", "done", "error", "value")

    def __init__(self) -> None:
        self.done = False
        self.value: Any = None
        self.error: Exception | None = None
        self._callbacks: list[Callable[[], object]] = _NONE

    def settle(self, value: Any = None, error: Exception | None = None) -> None:
        """Only the first call counts."""
        if not self.done:
            self.done, self.value, self.error = True, value, error
            callbacks, self._callbacks = self._callbacks, _NONE
            for callback in callbacks:
                callback()

    def then(self, callback: Callable[[], object]) -> None:
        if self.done:
            callback()
        elif self._callbacks:
            self._callbacks.append(callback)
        else:
            self._callbacks = [callback]

    def discard(self, callback: Callable[[], object]) -> None:
        if callback in self._callbacks:
            self._callbacks.remove(callback)

    def state(self) -> list[Any] | None:
        return [self.value, self.error] if self.done else None

    def restore(self, state: list[Any] | None) -> None:
        if state:
            self.settle(*state)

    def __await__(self) -> Generator["Future", None, Any]:
        yield self
        if self.error:
            raise self.error
        return self.value

    def __repr__(self) -> str:
        return "<something that only a Pineal plan can await>"


def ready(error: Exception | None = None) -> Future:
    """Awaiting this takes a turn and no time, so that a loop around it cannot hang the game."""
    future = Future()
    future.settle(error=error)
    return future


# The one thing that a cancelled task may await without raising.
LAST_WORDS = ready()


class Wait(Future):
    """A future of one task's own, which it awaits through `Scheduler.hold`."""

    __slots__ = ()

    def time_out(self, late: str, seconds: float) -> None:
        self.settle(error=TimeoutError(f"{late} within {seconds:g} s"))

    def close(self) -> None:
        """The task waits no longer, for whatever reason."""


class _Gate(Wait):
    """Follows a future that may last, so that a wait which is given up leaves nothing behind on that."""

    __slots__ = ("_future",)

    def __init__(self, future: Future) -> None:
        super().__init__()
        self._future = future
        future.then(self._open)

    def _open(self) -> None:
        self.settle(self._future.value, self._future.error)

    def close(self) -> None:
        self._future.discard(self._open)


class Timer:
    __slots__ = ("callback", "time")

    def __init__(self, time: float, callback: Callable[[], object]) -> None:
        self.time = time
        self.callback: Callable[[], object] | None = callback

    def cancel(self) -> None:
        self.callback = None


class Owner(Protocol):
    """What a task runs for."""

    def open_task(self) -> Coroutine[Any, Any, Any]:
        """Called in the task's first turn."""

    def task_ended(self, result: Any, error: Exception | None) -> None:
        """Not called for a task that is cancelled."""


class Task:
    __slots__ = ("_scheduler", "cancelled", "coroutine", "over", "owner", "step", "strayed", "turns", "waiting")

    def __init__(self, scheduler: "Scheduler", owner: Owner) -> None:
        self._scheduler = scheduler
        self.coroutine: Coroutine[Any, Any, Any] | None = None
        self.owner: Any = owner
        self.waiting: str | None = None  # In words, for `why`.
        self.cancelled = False
        self.over = False
        self.strayed = False  # It has awaited something that is not Pineal's, and is yet to be told.
        self.step = self.turns = 0  # The latest step in which it ran, and the turns that it took then.

    def resume(self) -> None:
        self._scheduler.resume(self)


class Scheduler:
    __slots__ = ("_made", "_now", "_ready", "_room", "_step", "_timers", "current", "ran")

    def __init__(self, now: Now) -> None:
        self.current: Task | None = None
        self.ran = False  # Set whenever a task takes a turn.
        self._now = now
        self._ready: list[Task] = _NONE
        self._timers: list[tuple[float, int, Timer]] = _NONE
        self._made = 0
        self._room = _FEW_TIMERS
        self._step = 0

    def at(self, time: float, callback: Callable[[], object]) -> Timer:
        """Call back in the first later step whose time is at least `time`."""
        timer = Timer(time, callback)
        self._made += 1
        self._timers = self._timers or []
        heapq.heappush(self._timers, (time, self._made, timer))
        if len(self._timers) > self._room:  # Cancelled timers that lie far ahead would pile up.
            self._timers = sorted(entry for entry in self._timers if entry[2].callback)
            self._room = 2 * len(self._timers) + _FEW_TIMERS
        return timer

    def after(self, seconds: float, callback: Callable[[], object]) -> Timer:
        return self.at(self._now.time + seconds, callback)

    def next_time(self) -> float | None:
        while self._timers and self._timers[0][2].callback is None:
            heapq.heappop(self._timers)
        self._timers = self._timers or _NONE
        return self._timers[0][0] if self._timers and self._timers[0][0] < math.inf else None

    def begin_step(self) -> list[Timer]:
        """The timers that are due. The caller fires them, once it has dealt with the step's news."""
        self._step += 1
        due = []
        while self._timers and self._timers[0][0] <= self._now.time + EPSILON:
            due.append(heapq.heappop(self._timers)[2])
        return due

    def spawn(self, owner: Owner) -> Task:
        task = Task(self, owner)
        self.resume(task)
        return task

    def resume(self, task: Task) -> None:
        self._ready = self._ready or []
        self._ready.append(task)

    def run(self) -> bool:
        """Run tasks until all are waiting. False if none was ready."""
        any_ready = bool(self._ready)
        while self._ready:
            task = self._ready.pop(0)
            if not task.over:
                self._turn(task)
        self._ready = _NONE
        return any_ready

    def _turn(self, task: Task) -> None:
        self.current, self.ran = task, True
        task.step, task.turns = self._step, task.turns + 1 if task.step == self._step else 1
        try:
            coroutine = task.coroutine = task.coroutine or task.owner.open_task()
            awaited = coroutine.throw(ForeignAwait()) if task.strayed else coroutine.send(None)
        except StopIteration as stop:
            outcome: tuple[Any, Exception | None] = stop.value, None
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:
            outcome = None, explained(error)
        else:
            task.strayed = not isinstance(awaited, Future)
            if task.strayed:
                awaited = ready()
            if task.turns >= _MOST_TURNS:
                self.after(0, functools.partial(awaited.then, task.resume))
            else:
                awaited.then(task.resume)
            return
        finally:
            self.current = None
        task.over = True
        task.owner.task_ended(*outcome)

    def cancel(self, task: Task) -> Exception | None:
        """Unwind a task now: each await in it raises at once. Returns what it raised instead, if anything."""
        coroutine = task.coroutine
        if task.over:
            return None
        task.cancelled = task.over = self.ran = True
        if coroutine is None or getattr(coroutine, "cr_frame", True) is None:  # Ctrl-C may have ended it.
            return None
        # When a world is discarded unclosed, Python closes its frames in any order, so some of these may have gone.
        discarded = isinstance(sys.exception(), GeneratorExit)
        outer, self.current = self.current, task
        try:
            awaited = None
            for _ in range(_MOST_TURNS):
                awaited = coroutine.send(None) if awaited is LAST_WORDS else coroutine.throw(Cancelled())
        except (Cancelled, StopIteration):
            return None
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:
            return None if discarded and type(error) is RuntimeError else explained(error)
        finally:
            self.current = outer
        return RuntimeError("it goes on after being cancelled; catch Exception, not BaseException or everything")

    def wait(self, future: Future, words: str | None, timeout: float | None = None, late: str = "") -> Awaitable[Any]:
        """Await a future on behalf of the running task, which `why` then describes as `words`."""
        return self.hold(_Gate(future), words, timeout, late)

    @types.coroutine
    def hold(self, wait: Wait, words: str | None, timeout: float | None, late: str) -> Generator[Future, None, Any]:
        """The same for a Wait, which it closes. Thousands of plans stand here, so it has no closure or inner frame."""
        task, timer = self.current, None
        if timeout is not None and not wait.done:
            timer = self.after(timeout, functools.partial(wait.time_out, late, timeout))
        if task:
            task.waiting = words
        try:
            yield wait
            if wait.error:
                raise wait.error
            return wait.value
        finally:
            wait.error = None  # Its traceback holds this frame, and so the two would be a cycle.
            wait.close()
            if timer:
                timer.cancel()
            if task:
                task.waiting = None
