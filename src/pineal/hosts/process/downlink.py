"""The game's end of one worker's line. Nothing here ever waits."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from pineal.hosts.process import wire
from pineal.hosts.process.lines import Line, Site
from pineal.hosts.process.parcels import Parcels

_MOST_READS = 4  # At one go, so that a worker that floods the game is held back instead.
_MOST_FRAMES = 500


class Downlink:
    def __init__(self, line: Line, parcels: Parcels, hello: Struct) -> None:
        self.line, self._parcels = line, parcels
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
                sent = self.line.send(self._out[0])
            except OSError:
                self._out.clear()  # Reading finds out that it has gone, after whatever it had to say.
                return
            if not sent:
                return
            if rest := self._out.popleft()[sent:]:
                self._out.appendleft(rest)
                self.moved = True

    def read(self) -> Iterator[Any]:
        """Only whole messages. Half of one, from a worker that has died, is as if it had never been sent."""
        frames = 0
        for _ in range(_MOST_READS):
            while self.has_frame:
                end = wire.HEADER.size + wire.HEADER.unpack_from(self._in)[0]
                data, self._in[:end], frames = self._in[wire.HEADER.size : end], b"", frames + 1
                yield self._parcels.loads(data)
                if frames >= _MOST_FRAMES:
                    return
            if (chunk := self.line.receive()) is None:
                return
            if not chunk:
                self.broken = True
                return
            self._in += chunk

    def close(self) -> None:
        self.broken = True
        self.line.kill()


def sleep(site: Site, links: Sequence[Downlink], seconds: float) -> None:
    """Until one of them has news, or room for what it has yet to send."""
    if not links:
        time.sleep(seconds)
    elif not any(link.has_frame for link in links):
        site.sleep([(link.line, link.backed_up) for link in links], seconds)
