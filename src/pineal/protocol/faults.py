"""Where crashes in users' code go, so that one never stops a step half-way."""

import functools
import logging
import os
import sys
import sysconfig
import traceback
from pathlib import Path

log = logging.getLogger("pineal")
# Pineal's folder as frames name it. In a frozen program, that is not as `__file__` does.
HOME = Path(sys._getframe().f_code.co_filename).parent.parent


class Faults:
    """Logs each distinct crash once. In strict mode the first is raised instead, when the step is over."""

    def __init__(self, strict: bool) -> None:
        self._strict = strict
        self._seen: set[object] = set()
        self._due: Exception | None = None

    def crashed(
        self, where: str, error: Exception, *, who: object = None, again: bool = False, lines: object = None
    ) -> None:
        """`where` names the code, and `who` the agent. A crash is the same one whichever agent meets it.

        With `again`, it is logged even if it has been before. `lines` stands for the traceback of one from afar.
        """
        place = where if who is None else f"{where.removesuffix(',')}, run for {who},"
        if self._strict and self._due is None:
            error.add_note(f"Raised because the world is strict: {place} crashed.")
            self._due = error
            return
        if again or self._is_new((where, type(error), lines or lines_of(error))):
            log.error("%s crashed: %s", place, error, exc_info=error)

    def warn(self, key: object, text: str) -> None:
        if self._is_new(key):
            log.warning("%s", text)

    def forget(self) -> None:
        """The code has changed, so a crash on the same line is a new one."""
        self._seen.clear()

    def insist(self, error: Exception) -> None:
        """Raise this when the step is over, strict or not."""
        self._due = self._due or error

    def raise_due(self) -> None:
        error, self._due = self._due, None
        if error is not None:
            raise error

    def _is_new(self, key: object) -> bool:
        new = key not in self._seen
        self._seen.add(key)
        return new


def lines_of(error: BaseException) -> tuple[tuple[str, int], ...]:
    return tuple((frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__))


def is_users(file: str) -> bool:
    """Neither Pineal's, nor Python's, nor an installed package's."""
    return not file.startswith(_not_users())


@functools.cache
def _not_users() -> tuple[str, ...]:
    folders = [str(HOME), *map(sysconfig.get_path, ("stdlib", "purelib", "platlib"))]
    folders += [entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
    return "<", *(f"{folder}{os.sep}" for folder in folders)


def describe_crash(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
