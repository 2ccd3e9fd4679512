"""A Ray cluster as a site for workers.

Every call to Ray is made only while it is connected, since a call made after a shutdown would start a new cluster
with Ray's own defaults.
"""

import itertools
import sys
import time
from collections import deque
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pineal.hosts.process import launch
from pineal.hosts.process.lines import FROM_OUTSIDE, Line
from pineal.hosts.ray.joining import Connection, ray
from pineal.hosts.ray.relay import Relay
from pineal.hosts.ray.settings import Ray

_READS = 4  # Asked for ahead, so that an answer does not wait for the game's next frame to be asked for.
_WRITES = 8  # That may be under way. With the reads, they bound the actor's threads.
_LAST_WORD = 10.0  # Seconds after which an actor that does not say how its worker ended is taken to be lost.


class ActorLine:
    def __init__(self, actor: Any) -> None:
        self.pid: int | None = None
        self.node: str | None = None
        self.lost = False
        self.hint = "the cluster may have no core free; otherwise see Ray's logs"
        self._actor = actor
        self._status: int | None = None
        self._greeting: Any = actor.whereabouts.remote()
        self._ending: Any = None
        self._give_up = 0.0
        self._read, self._written = itertools.count(), itertools.count()
        self._reads: deque[Any] = deque()
        self._writes: deque[Any] = deque()

    def _is_ready(self, call: Any, seconds: float = 0.0) -> bool:
        self.lost |= not ray.is_initialized()
        return not self.lost and bool(ray.wait([call], timeout=seconds)[0])

    def _result(self, call: Any, seconds: float = 0.0) -> Any:
        """None if there is none yet, or never will be."""
        try:
            return ray.get(call) if self._is_ready(call, seconds) else None
        except ray.exceptions.RayError as error:
            self.lost = True
            if self.pid is None:
                said = [line.strip() for line in str(error).splitlines() if line.strip()]
                self.hint = f"each node needs the same Python and Pineal as this one, and Ray says: {said[-1]}"
            return None

    def awaited(self, writing: bool) -> list[Any]:
        if self.pid is None:
            return [self._greeting]
        return [*itertools.islice(self._reads, 1), *itertools.islice(self._writes, int(writing))]

    def send(self, data: memoryview) -> int:
        while len(self._writes) >= _WRITES and self._is_ready(self._writes[0]):
            self._writes.popleft()
        if self.lost or not ray.is_initialized():
            raise ConnectionError
        if len(self._writes) >= _WRITES:
            return 0
        self._writes.append(self._actor.write.remote(next(self._written), bytes(data)))
        return len(data)

    def receive(self) -> bytes | None:
        if self.pid is None and (found := self._result(self._greeting)):
            self.pid, self.node = found
            self._ask(_READS)
        chunk: bytes | None = self._result(self._reads[0]) if self._reads else None
        if chunk:
            self._reads.popleft()
            self._ask(1)
        return b"" if self.lost else chunk

    def _ask(self, count: int) -> None:
        self._reads.extend(self._actor.read.remote(next(self._read)) for _ in range(count))

    def kill(self) -> None:
        self.lost |= self.pid is None or not ray.is_initialized()
        if not self.lost and self._ending is None:
            self._ending, self._give_up = self._actor.end.remote(), time.monotonic() + _LAST_WORD

    def status(self, seconds: float = 0.0) -> int | None:
        if self._status is None:
            self._status = None if self.lost else self._result(self._ending, seconds)
            if self._status is None and (self.lost or time.monotonic() > self._give_up):
                self.lost, self._status = True, FROM_OUTSIDE[1]
            if self._status is not None and ray.is_initialized():
                ray.kill(self._actor)
        return self._status

    def wait(self) -> None:
        while self.status(0.1) is None:
            pass


class Cluster:
    """Each worker reserves `share` of a core."""

    def __init__(self, settings: Ray, share: float) -> None:
        launch.check_possible()
        self._connection: Connection | None = Connection.to(settings)
        self._send, self._environment = self._connection.send, self._connection.environment
        # The first word says where a worker is, and the last ends it: a thread each.
        self._relay = ray.remote(num_cpus=share, max_concurrency=_READS + _WRITES + 2, scheduling_strategy="SPREAD")(
            Relay
        )

    def start(self, module: str) -> Line:
        if not ray.is_initialized():
            raise ConnectionError("the connection to Ray has been shut down")
        return ActorLine(self._relay.remote(module, self.path(), self._environment))

    def path(self) -> list[str]:
        """A node has its own Python and packages. The folder that is sent becomes its working directory."""
        entries = [Path(entry) for entry in launch.import_path()]
        pythons = {sys.prefix, sys.base_prefix} - {"/", "/usr", "/usr/local"} | {"/usr/lib", "/usr/local/lib"}
        theirs = [entry for entry in entries if not any(map(entry.is_relative_to, pythons))]
        if (sent := self._send) is None:
            return list(map(str, theirs))
        resolved = [entry.resolve() for entry in theirs]
        return [(each.relative_to(sent) if each.is_relative_to(sent) else each).as_posix() for each in resolved]

    def cores(self) -> int:
        return max(int(ray.cluster_resources().get("CPU", 0)), 1) if ray.is_initialized() else 1

    def sleep(self, lines: Iterable[tuple[Line, bool]], seconds: float) -> None:
        calls = [call for line, writing in lines if isinstance(line, ActorLine) for call in line.awaited(writing)]
        if calls and ray.is_initialized():
            ray.wait(calls, timeout=seconds)
        else:
            time.sleep(seconds)

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.release()
