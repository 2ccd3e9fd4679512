"""Tells one state of a game from another, so that old runs are not taken for new ones.

The edition is what all runs of a batch share. Beyond it, each run notes the user's files that it has read.
"""

import contextlib
import hashlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pineal.experiments.plan import Plan
from pineal.experiments.reads import hash_of
from pineal.protocol.faults import is_users
from pineal.record.digest import canonical

_PINEAL = Path(__file__).parent.parent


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
