"""Tells one state of a game from another, so that old runs are not taken for new ones.

The edition is what all runs of a batch share. Beyond it, each run notes the user's files that it has read.
"""

import contextlib
import hashlib
import importlib.util
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pineal.experiments.plan import Plan
from pineal.protocol.faults import is_users
from pineal.record.digest import canonical

Files = dict[str, str | None]  # Each path's hash, or None where there was no such file.

_PINEAL = Path(__file__).parent.parent
_PASSING = ("/proc/", "/sys/", "/dev/")
_CACHES = (".pyc", ".nbi", ".nbc")  # Python's and numba's.


def hash_of(path: Path) -> str | None:
    with contextlib.suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    return None


def relative(path: Path, folder: Path) -> str:
    """So that a project can be moved with its results."""
    with contextlib.suppress(ValueError):  # It is on another drive.
        return Path(os.path.relpath(path, folder)).as_posix()
    return path.as_posix()


def edition(plan: Plan, parcel: bytes, folder: Path) -> str:
    """`parcel` is the game as it is sent to workers, and `folder` is where the runs are stored."""
    game = plan.game
    parts: list[Any] = [game.__qualname__, plan.seconds and float(plan.seconds), plan.level and plan.level._as_data()]
    parts += _hashes(_PINEAL)
    module, package = (sys.modules.get(name) for name in (game.__module__, game.__module__.partition(".")[0]))
    file = Path(getattr(module, "__file__", None) or "").resolve()
    if not file.is_file() or getattr(module, game.__qualname__, None) is not game:
        parts.append(parcel)  # A notebook's, or a function's. Pickles of it are the same only within one process.
    elif is_users(str(file)):
        parts += [relative(file, folder), game.__module__ == "__main__" and (hash_of(file), sys.argv[1:])]
    else:
        parts += [game.__module__, hash_of(file)]
        parts += [each for home in getattr(package, "__path__", ()) for each in _hashes(Path(home))]
    return hashlib.sha256(canonical(parts).encode()).hexdigest()[:32]


def _hashes(package: Path) -> Iterator[tuple[str, str | None]]:
    for file in sorted(package.rglob("*")):
        if "__pycache__" not in file.parts and file.is_file():
            yield file.relative_to(package).as_posix(), hash_of(file)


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
