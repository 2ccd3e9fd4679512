"""The actor. It starts one worker on its node, and passes bytes both ways.

The worker is a process of its own, so that it has a main thread to interrupt, and so that its crash can be told from
the loss of the actor.
"""

import contextlib
import os
import threading
from collections.abc import Iterator

from pineal.hosts.process import launch

_CHUNK = 2**18


class _Turns:
    """Ray keeps no order among the calls of an actor that has several threads."""

    def __init__(self) -> None:
        self._next, self._changed = 0, threading.Condition()

    @contextlib.contextmanager
    def take(self, number: int) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: self._next == number)
        try:
            yield
        finally:
            with self._changed:
                self._next += 1
                self._changed.notify_all()


class Relay:
    def __init__(self, module: str, path: list[str], environment: dict[str, str]) -> None:
        os.environ.update(environment)
        launch.look_in(path)
        self._process, self._line = launch.start(module)
        self._line.setblocking(True)
        self._reads, self._writes = _Turns(), _Turns()

    def whereabouts(self) -> tuple[int, str]:
        import ray

        return self._process.pid, ray.util.get_node_ip_address()

    def write(self, number: int, data: bytes) -> None:
        with self._writes.take(number), contextlib.suppress(OSError):  # Reading finds out that it has gone.
            self._line.sendall(data)

    def read(self, number: int) -> bytes:
        with self._reads.take(number), contextlib.suppress(OSError):
            return self._line.recv(_CHUNK)
        return b""

    def end(self) -> int:
        launch.kill(self._process)
        return self._process.wait()
