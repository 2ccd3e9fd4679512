"""Starts the server, and holds the line to it."""

import contextlib
import json
import os
import select
import shutil
import sys
import threading
import weakref
import webbrowser
from pathlib import Path
from typing import Any, Self

from pineal.contract.errors import RecordingError
from pineal.hosts.process.launch import Aide

_STARTING, _STALLED = 60.0, 5.0  # Seconds.


def check_port(port: Any) -> None:
    if isinstance(port, bool) or not isinstance(port, int) or not 0 <= port < 2**16:
        raise ValueError(f"port is a whole number up to 65535, or 0 for any that is free, not {port!r}")


class Site:
    """The page is at `url` until `close`, or until the program ends."""

    def __init__(
        self, path: Path, port: int, *, scratch: str | None = None, player: str | None = None, game: Any = None
    ) -> None:
        self._server, self._unread = Aide("pineal.inspector.server"), b""
        self._finish = weakref.finalize(self, _finish, self._server, scratch, os.getpid())
        self._server.line.settimeout(_STALLED)
        self._send({"path": os.fspath(path), "port": port, "scratch": scratch, "player": player, "game": game})
        answer = next(iter(self._receive(_STARTING)), {"error": "the inspector's server did not start"})
        if "error" in answer:
            self._finish()
            raise RecordingError(answer["error"])
        self.url: str = answer["url"]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._finish()

    def wait(self) -> None:
        """Keep the page up until Ctrl-C, as after the game has ended."""
        with contextlib.suppress(KeyboardInterrupt):
            while self._finish.alive:
                self._receive(0.5)

    def _announce(self, *, browser: bool) -> None:
        """With no display, Python would start a browser in the terminal, and wait for it."""
        print(f"Pineal's inspector is at {self.url}", file=sys.stderr, flush=True)
        windowed = sys.platform in ("win32", "darwin") or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
        if browser and windowed:
            threading.Thread(target=webbrowser.open, args=(self.url,), daemon=True).start()

    def _send(self, message: Any) -> None:
        try:
            if self._finish.alive:
                self._server.line.sendall(json.dumps(message).encode() + b"\n")
        except OSError:
            self._finish()

    def _receive(self, seconds: float) -> list[Any]:
        line = self._server.line
        try:
            if not (self._finish.alive and select.select([line], [], [], seconds)[0]):
                return []
            data = line.recv(65536)
        except (OSError, ValueError):  # Another thread may have closed it.
            data = b""
        if not data:
            self._finish()
        *whole, self._unread = (self._unread + data).split(b"\n")
        return list(map(json.loads, whole))


def _finish(server: Aide, scratch: str | None, owner: int) -> None:
    if os.getpid() == owner:
        server.end(2.0)
        if scratch:
            shutil.rmtree(scratch, ignore_errors=True)
