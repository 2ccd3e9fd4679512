"""The process that writes a recording. It outlives a game that is killed, for long enough to write what it was sent."""

import contextlib
import os
import queue
import socket
import sqlite3
import struct
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from pineal.hosts.process import launch
from pineal.hosts.process.housekeeping import Sweeper
from pineal.protocol.bundles import unbundle
from pineal.protocol.faults import describe_crash
from pineal.record.writing.store import Store

HEADER = struct.Struct("<Q")  # A message's length.
READY = b"\0"  # Its only other answer is why it has stopped.
_COMMIT_EVERY, _HURRIED = 0.25, 0.04  # Seconds. The second is for a recording that an inspector is showing.
_MOST_BEHIND = 0.4  # Seconds. Further behind, it holds the game back, so that a crash can lose little.


def main() -> None:
    sys.setswitchinterval(0.0005)  # The game waits whenever the thread that listens to it does.
    serve(launch.connect(), Sweeper().sweep)
    os._exit(0)


def serve(line: socket.socket, tidy: Callable[[], object] = lambda: None) -> None:
    with line:
        try:
            _write(line, _Inbox(line), tidy)
        except Exception as error:
            cause = str(error) if isinstance(error, sqlite3.Error | OSError) else describe_crash(error)
            with contextlib.suppress(OSError):
                line.sendall(cause.encode("utf-8", "replace"))
        with contextlib.suppress(OSError):
            line.shutdown(socket.SHUT_RDWR)


def _write(line: socket.socket, inbox: "_Inbox", tidy: Callable[[], object]) -> None:
    """The messages are a store's arguments, then shots, (name, value) for `about`, "hurry", and None to end."""
    with contextlib.closing(Store(*inbox.take(None))) as store:
        line.sendall(READY)
        every, due = _COMMIT_EVERY, None
        while (message := inbox.take(None if due is None else max(due - time.monotonic(), 0))) is not None:
            if message == "hurry":
                every = _HURRIED
            elif type(message) is tuple:
                store.note(*message)
            elif message is not ...:
                store.add(message)
            due = due or time.monotonic() + every
            if time.monotonic() >= due:
                store.commit()
                tidy()
                due = None
        store.commit()


class _Inbox:
    """Takes messages off the socket as they come, so that the game does not wait for the disk."""

    def __init__(self, line: socket.socket) -> None:
        self._line = line
        self._waiting: queue.SimpleQueue[tuple[float, bytearray] | None] = queue.SimpleQueue()
        self._working_on: float | None = None  # When that message came.
        threading.Thread(target=self._listen, name="pineal-recording", daemon=True).start()

    def _listen(self) -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                data = self._read(*HEADER.unpack(self._read(HEADER.size)))
                self._waiting.put((time.monotonic(), data))
                while self._is_behind() and self._line.fileno() >= 0:
                    time.sleep(0.002)
        self._waiting.put(None)

    def _is_behind(self) -> bool:
        came = self._working_on
        return came is not None and time.monotonic() - came > _MOST_BEHIND and self._waiting.qsize() > 1

    def _read(self, size: int) -> bytearray:
        rest = memoryview(data := bytearray(size))
        while rest:
            if not (count := self._line.recv_into(rest, 0, socket.MSG_WAITALL)):
                raise EOFError
            rest = rest[count:]
        return data

    def take(self, seconds: float | None) -> Any:
        """None when the game has gone, and `...` if nothing has come in time."""
        self._working_on = None
        try:
            entry = self._waiting.get(timeout=seconds)
        except queue.Empty:
            return ...
        if entry is None:
            return None
        self._working_on = entry[0]
        return unbundle(entry[1])
