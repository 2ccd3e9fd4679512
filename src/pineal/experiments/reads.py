"""Notes which of the user's files a run has read, and what they held."""

import contextlib
import hashlib
import importlib.util
import os
import sys
from pathlib import Path
from typing import Any

from pineal.protocol.faults import is_users

Files = dict[str, str | None]  # Each path's hash, or None where there was no such file.

_PASSING = ("/proc/", "/sys/", "/dev/")
_CACHES = (".pyc", ".nbi", ".nbc")  # Python's and numba's.


def hash_of(path: Path) -> str | None:
    with contextlib.suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    return None


class Reader:
    """Notes the user's files as this process opens them. Those that it writes are its output, and do not count."""

    def __init__(self) -> None:
        self._read: Files = {}
        self._written: set[str] = set()
        self._known: dict[tuple[str, int, int], str | None] = {}
        self._busy = False
        sys.addaudithook(self._notice)

    def take(self) -> Files:
        """Those since it was last asked."""
        read, self._read = self._read, {}
        return {path: found for path, found in read.items() if path not in self._written}

    def _notice(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or self._busy or isinstance(arguments[0], int):
            return
        self._busy = True
        try:
            with contextlib.suppress(OSError, ValueError, TypeError):
                self._note(os.fsdecode(arguments[0]), bool(arguments[2] & (os.O_WRONLY | os.O_RDWR)))
        finally:
            self._busy = False

    def _note(self, name: str, writing: bool) -> None:
        if name.endswith(".pyc") and not writing:
            name = importlib.util.source_from_cache(name)
        name = str(path := Path(name).absolute())
        if name in self._read and not writing:
            return
        if not is_users(name) or name.startswith(_PASSING) or name.endswith(_CACHES) or path.is_dir():
            return
        if writing:
            self._written.add(name)
        elif not path.exists():
            self._read[name] = None
        else:
            stamp = name, path.stat().st_mtime_ns, path.stat().st_size
            self._read[name] = self._known[stamp] = self._known.get(stamp) or hash_of(path)
