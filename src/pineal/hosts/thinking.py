"""Runs `me.think`: a function on a thread, and a coroutine on one asyncio loop that has a thread of its own.

Python cannot stop a thread. One that is no longer waited for is left to finish, and does not keep the program alive.
"""

import contextlib
import functools
import inspect
import threading
import time
from collections import deque
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from pineal.contract.errors import ActionFailed
from pineal.mind.foreign import as_exception
from pineal.mind.runtime import Runtime
from pineal.mind.tasks import Future
from pineal.mind.thinking import CALLED_OFF, Work

if TYPE_CHECKING:
    import asyncio

MOST_AT_ONCE = 64  # Functions. Further ones queue, and their time-outs run meanwhile.
MOST_HUNG = 256  # Functions that are no longer waited for, and have not returned.
_GLANCE = 0.25  # Seconds.


class _Job:
    def __init__(self, runtime: Runtime, work: Any, name: str, timeout: float | None, outcome: Future) -> None:
        self.runtime, self.work, self.outcome = runtime, work, outcome
        self.deadline = None if timeout is None else time.monotonic() + timeout
        self.late = f"{name} did not return within {timeout or 0:g} s on the wall clock"
        self.result: tuple[Any, Exception | None] | None = None
        self.finished = threading.Event()
        self.on_thread = self.abandoned = False
        self.cancel: Callable[[], object] | None = None

    @property
    def time_left(self) -> float | None:
        return None if self.deadline is None else min(max(self.deadline - time.monotonic(), 0.0), threading.TIMEOUT_MAX)

    def finish(self, value: Any, error: Exception | None) -> None:
        if self.time_left != 0:
            self.result = value, error
        self.finished.set()


class Threads:
    def __init__(self) -> None:
        self._jobs: dict[_Job, None] = {}  # Only the game's thread touches this.
        self._lock = threading.Lock()
        self._queue: deque[_Job] = deque()
        self._working = self._hung = 0
        self._loop: asyncio.AbstractEventLoop | None = None
        self._closed = False
        self.prepare: Callable[[], object] = lambda: None  # Called on each new thread.
        self.meanwhile: Callable[[], object] = lambda: None  # Called now and then while a result is waited for.

    def start(
        self, runtime: Runtime, work: Work, name: str, timeout: float | None, outcome: Future
    ) -> Callable[[], object]:
        job = _Job(runtime, work, name, timeout, outcome)
        with self._lock:
            if inspect.iscoroutine(work):  # It needs no thread, so it never waits for one.
                job.cancel = self._await(job, work)
            elif self._hung >= MOST_HUNG:
                reason = (
                    f"{self._hung} earlier calls of me.think have never returned; give them a time-out of their own"
                )
                job.finish(None, ActionFailed(reason, code="overloaded"))
            else:
                self._queue.append(job)
                self._hire()
        self._jobs[job] = None
        return lambda: self._abandon(job)

    def collect(self, *, wait: bool) -> list[Runtime]:
        """Hand each agent what has finished or run out of time, in the order begun. Returns those to wake."""
        woken = []
        for job in list(self._jobs):
            while wait and job.time_left != 0 and not job.finished.wait(min(job.time_left or _GLANCE, _GLANCE)):
                self.meanwhile()
            if job.finished.is_set() or job.time_left == 0:
                self._abandon(job)
                value, error = job.result or (None, TimeoutError(job.late))
                job.runtime.arrivals += (functools.partial(job.outcome.settle, value, error),)
                woken.append(job.runtime)
        return woken

    def close(self) -> None:
        for job in list(self._jobs):
            self._abandon(job)
        with self._lock:
            self._closed = True
            if self._loop:
                self._loop.call_soon_threadsafe(self._loop.stop)
                self._loop = None

    def _hire(self) -> None:
        while self._queue and self._working < MOST_AT_ONCE and not self._closed:
            job = self._queue.popleft()
            try:
                threading.Thread(target=self._run, args=(job,), name="pineal-think", daemon=True).start()
            except RuntimeError as error:
                job.finish(None, ActionFailed(f"no thread can be had for me.think: {error}", code="overloaded"))
            else:
                self._working, job.on_thread = self._working + 1, True

    def _abandon(self, job: _Job) -> None:
        self._jobs.pop(job, None)
        with self._lock:
            if job.abandoned:
                return
            job.abandoned = True
            if job.on_thread:
                self._working, self._hung = self._working - 1, self._hung + 1
                self._hire()
            elif job.cancel:
                job.cancel()
            elif job in self._queue:
                self._queue.remove(job)

    def _run(self, job: _Job) -> None:
        value, error = None, None
        CALLED_OFF.set(lambda: job.abandoned or job.time_left == 0)
        try:
            self.prepare()
            value = job.work()
        except BaseException as raised:
            error = as_exception(raised)
        with self._lock:
            job.on_thread = False
            self._hung, self._working = (
                (self._hung - 1, self._working) if job.abandoned else (self._hung, self._working - 1)
            )
            self._hire()
            if not inspect.isawaitable(value):
                job.finish(value, error)
            elif not (job.abandoned or self._closed):
                job.cancel = self._await(job, value)
            elif inspect.iscoroutine(value):
                value.close()

    def _await(self, job: _Job, awaitable: Awaitable[Any]) -> Callable[[], object]:
        import asyncio  # Here, so that a game which never needs it does not pay for the import.

        async def follow() -> None:
            try:
                job.finish(await awaitable, None)
            except BaseException as error:
                job.finish(None, as_exception(error))

        if self._loop is None:
            self._loop = asyncio.new_event_loop()
            threading.Thread(target=_serve, args=(self._loop,), name="pineal-asyncio", daemon=True).start()
        loop, tasks = self._loop, []
        loop.call_soon_threadsafe(lambda: tasks.append(loop.create_task(follow())))
        # Two turns of the loop later, by when the task has begun, and so owns the coroutine.
        return lambda: loop.call_soon_threadsafe(lambda: loop.call_soon(tasks[0].cancel))


def _serve(loop: "asyncio.AbstractEventLoop") -> None:
    import asyncio

    with contextlib.closing(loop):
        loop.run_forever()
        loop.run_until_complete(asyncio.sleep(0))
        for task in (tasks := asyncio.all_tasks(loop)):
            task.cancel()
        if tasks:
            loop.run_until_complete(asyncio.wait(tasks))
