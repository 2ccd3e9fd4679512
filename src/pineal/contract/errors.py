"""Mistakes are raised as `ContractError`; actions that do not come off, as `ActionFailed`."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

Origin = tuple[str, int]  # The file and the line of a declaration.


class ContractError(ValueError):
    """A declaration, or a use of one, does not fit the contract."""


class FileError(ContractError):
    """A mistake at a place in a file. `line` is 0 where it has none."""

    def __init__(self, file: str, line: int, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file, self.line, self.cause = file, line, cause

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.cause}" if self.line else f"{self.file}: {self.cause}"


@contextmanager
def blamed(origin: Origin | None) -> Iterator[None]:
    """A ContractError from inside is given this place, unless it has one."""
    try:
        yield
    except ContractError as error:
        if origin is None or isinstance(error, FileError):
            raise
        raise FileError(*origin, str(error)) from None


class SaveError(ValueError):
    """A save cannot be made or loaded. The file and the world are as they were."""


class RecordingError(ValueError):
    """A recording cannot be made, read or replayed. The file is as it was."""


class ActionFailed(Exception):
    """Something that an agent tried did not succeed. `code` is stable; `reason` is for people.

    A handler raises it to fail its action, and a plan to fail itself. `about` is the id of the entity
    that stood in the way, if one did.
    """

    def __init__(self, reason: str = "it failed", *, code: str = "failed", about: str | int | None = None) -> None:
        super().__init__(reason)
        self.reason = str(reason)
        self.code = code
        self.about = about


def near_miss(name: object, options: Iterable[object]) -> str | None:
    """The end of an error that names the nearest match, if one is close."""
    by_lower = {option.lower(): option for option in sorted(map(str, options))}
    for nearest in difflib.get_close_matches(str(name).lower(), by_lower, n=1):
        return f"did you mean {by_lower[nearest]!r}?"
    return None


def suggest(name: object, options: Iterable[object]) -> str:
    """The end of an error about an unknown name: the nearest match, or else what there is."""
    names = sorted({str(option) for option in options})
    if hint := near_miss(name, names):
        return hint
    if not names:
        return "there are none"
    return "choose from " + ", ".join(names[:12]) + (", ..." if len(names) > 12 else "")


def pasted(error: Exception) -> str | None:
    """The cure, if Python's parser stopped at a character such as a word processor or a web page puts in."""
    found = re.search(r"character .*U\+([0-9A-F]+)", str(error))
    name = unicodedata.name(chr(int(found[1], 16)), "") if found else ""
    return f"retype the {name.lower()} in plain ASCII" if name else None
