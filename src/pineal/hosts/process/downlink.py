"""The game's end of one worker's socket. Nothing here ever waits."""

import socket
from collections import deque
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from pineal.hosts.process import launch, wire
from pineal.hosts.process.parcels import Parcels

_CHUNK = 2**18
_MOST_READ = 2**20  # Bytes at one go, so that a worker that floods the game is held back instead.
_MOST_FRAMES = 500


class Downlink:
    def __init__(self, parcels: Parcels, hello: wire.Hello) -> None:
        self._parcels = parcels
        self.process, self.line = launch.start()
        self.broken = False
        self.moved = False  # Set whenever a worker that was behind has taken more bytes.
        self._out: deque[memoryview] = deque()
        self._in = bytearray()
        self._defined = 0
        self._queue(parcels.dumps(hello))

    @property
    def backed_up(self) -> bool:
        return bool(self._out)

    @property
    def has_frame(self) -> bool:
        return (
            len(self._in) >= wire.HEADER.size
            and len(self._in) >= wire.HEADER.size + wire.HEADER.unpack_from(self._in)[0]
        )

    def _queue(self, data: bytes) -> None:
        self._out.append(memoryview(wire.HEADER.pack(len(data)) + data))

    def send(self, message: Struct) -> None:
        data, definitions = self._parcels.dumps(message), self._parcels.definitions
        for definition in definitions[self._defined :]:
            self._queue(self._parcels.dumps(wire.Define(definition)))
        self._defined = len(definitions)
        self._queue(data)
        self.write()

    def write(self) -> None:
        while self._out and not self.broken:
            try:
                sent = self.line.send(self._out[0], getattr(socket, "MSG_NOSIGNAL", 0))
            except BlockingIOError:
                return
            except OSError:
                self._out.clear()  # Reading finds out that it has gone, after whatever it had to say.
                return
            if rest := self._out.popleft()[sent:]:
                self._out.appendleft(rest)
                self.moved = True

    def read(self) -> Iterator[Any]:
        """Only whole messages. Half of one, from a worker that has died, is as if it had never been sent."""
        frames = 0
        for _ in range(_MOST_READ // _CHUNK):
            while self.has_frame:
                end = wire.HEADER.size + wire.HEADER.unpack_from(self._in)[0]
                data, self._in[:end], frames = self._in[wire.HEADER.size : end], b"", frames + 1
                yield self._parcels.loads(data)
                if frames >= _MOST_FRAMES:
                    return
            try:
                chunk = self.line.recv(_CHUNK)
            except BlockingIOError:
                return
            except OSError:
                chunk = b""
            if not chunk:
                self.broken = True
                return
            self._in += chunk

    def close(self) -> None:
        self.broken = True
        launch.kill(self.process)
        self.line.close()
