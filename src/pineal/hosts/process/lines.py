"""Where workers are started, and the bytes to and from each. Here it is this machine; `hosts.ray` is the other site."""

import os
import selectors
import signal
import socket
import sys
from collections.abc import Iterable
from typing import Protocol

from pineal.hosts.process import launch

FROM_OUTSIDE = (-1, -9, -15)  # The statuses of SIGHUP, SIGKILL and SIGTERM.
_CHUNK = 2**18

Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class Line(Protocol):
    """Only `wait` waits."""

    pid: int | None  # None until the worker has been heard from.
    node: str | None  # The address of its machine, in a cluster.
    lost: bool  # It can no longer be reached, which is no fault of the code that it ran.
    hint: str  # Where to look, if it ends as it starts.

    def send(self, data: memoryview) -> int:
        """How many bytes it has taken. Raises OSError if the worker has gone."""

    def receive(self) -> bytes | None:
        """None if nothing has come yet, and no bytes once the worker has gone."""

    def kill(self) -> None: ...

    def status(self) -> int | None:
        """After `kill`: how the process ended, once that is known."""

    def wait(self) -> object: ...


class Site(Protocol):
    def start(self, module: str) -> Line:
        """Run the module's `main`. Raises OSError."""

    def path(self) -> list[str]:
        """What a worker there must add to its import path to find the game."""

    def cores(self) -> int: ...

    def sleep(self, lines: Iterable[tuple[Line, bool]], seconds: float) -> None:
        """Until one has something to read; or, if it is flagged, room to write."""

    def close(self) -> None: ...


def manner(line: Line) -> str:
    """Of its end."""
    status = line.status() or 0
    if line.lost:
        return "its actor or its node was lost"
    return f"status {status}" if status >= 0 else signal.strsignal(-status) or f"signal {-status}"


class SocketLine:
    node: str | None = None
    lost = False
    hint = f"it was run with {sys.executable}; see what it printed"

    def __init__(self, module: str) -> None:
        self._process, self.socket = launch.start(module)
        self.pid: int | None = self._process.pid

    def send(self, data: memoryview) -> int:
        try:
            return self.socket.send(data, getattr(socket, "MSG_NOSIGNAL", 0))
        except BlockingIOError:
            return 0

    def receive(self) -> bytes | None:
        try:
            return self.socket.recv(_CHUNK)
        except BlockingIOError:
            return None
        except OSError:
            return b""

    def kill(self) -> None:
        launch.kill(self._process)
        self.socket.close()

    def status(self) -> int | None:
        return self._process.poll()

    def wait(self) -> int:
        return self._process.wait()


class ThisMachine:
    def __init__(self) -> None:
        launch.check_possible()

    def start(self, module: str) -> Line:
        return SocketLine(module)

    def path(self) -> list[str]:
        return launch.import_path()

    def cores(self) -> int:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 2

    def sleep(self, lines: Iterable[tuple[Line, bool]], seconds: float) -> None:
        with Selector() as selector:
            for line, writing in lines:
                assert isinstance(line, SocketLine)
                selector.register(line.socket, selectors.EVENT_READ | selectors.EVENT_WRITE * writing)
            selector.select(seconds)

    def close(self) -> None:
        pass
