"""What a recording keeps of the Game that it was made of, beyond its world."""

import contextlib
import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pineal.contract.values import EPSILON
from pineal.protocol.faults import Faults
from pineal.record.saves import Location

_SHIPPED = "pineal.games."
_MEASURE_EVERY = 0.25  # Seconds of game time.


def source_of(game: type, recording: Location | None) -> str | None:
    """A shipped game's name; or its file, from the recording's folder, so that the two can be moved together."""
    if game.__module__.startswith(_SHIPPED):
        return game.__module__.split(".")[2]
    with contextlib.suppress(TypeError, ValueError, OSError):  # It has no file, or that is on another drive.
        file = Path(inspect.getfile(game)).resolve()
        file = file.parent if file.name == "__init__.py" else file
        for _ in game.__module__.split(".")[1:]:
            file = file.parent if (file.parent / "__init__.py").exists() else file
        return Path(os.path.relpath(file, Path(recording or "x").resolve().parent)).as_posix()
    return None


class Gauge:
    """Reads a game's measures now and then. If that crashes, it is logged and they are left out."""

    def __init__(self, read: Callable[[], dict[str, Any]], now: Callable[[], float], faults: Faults) -> None:
        self._read, self._now, self._faults = read, now, faults
        self._at: float | None = None
        self._last: dict[str, Any] | None = None

    def __call__(self) -> dict[str, Any]:
        if self._at is not None and 0 <= self._now() - self._at < _MEASURE_EVERY - EPSILON:
            return {}
        self._at, before = self._now(), self._last
        self._last = safely(self._read, "the game's measures", self._faults)
        return {} if self._last == before else {"measures": self._last}


def safely(read: Callable[[], Any], what: str, faults: Faults) -> Any:
    try:
        return read()
    except Exception as error:
        faults.warn(what, f"{what} cannot be recorded: {type(error).__name__}: {error}")
        return None
