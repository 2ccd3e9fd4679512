"""Turns whatever goes wrong in a command into a line or two for its user."""

import contextlib
import traceback
from collections.abc import Iterator

import pineal
from pineal.contract.errors import FileError
from pineal.protocol.faults import is_users

_OUR_ERRORS = (pineal.ContractError, pineal.LevelError, pineal.RecordingError, pineal.SaveError)


class UserError(Exception):
    """Shown as a line or two, with no traceback."""

    @classmethod
    def of(cls, error: Exception) -> "UserError":
        place = cls.place_of(error)
        return cls(("{}:{}: ".format(*place) if place else "") + cls.cause_of(error))

    @staticmethod
    def place_of(error: Exception) -> tuple[str, int] | None:
        """The last line of the user's own code that it passed through, unless it names a place of its own."""
        if isinstance(error, SyntaxError) and error.filename and is_users(error.filename):
            return error.filename, error.lineno or 0
        theirs = [frame for frame in traceback.extract_tb(error.__traceback__) if is_users(frame.filename)]
        return (theirs[-1].filename, theirs[-1].lineno or 0) if theirs and not isinstance(error, FileError) else None

    @classmethod
    def cause_of(cls, error: Exception) -> str:
        explains_itself = isinstance(error, _OUR_ERRORS) or (type(error) is ValueError and not cls.place_of(error))
        words = error.msg if isinstance(error, SyntaxError) else str(error)
        return words if explains_itself else f"{type(error).__name__}: {words}"


@contextlib.contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (UserError, BrokenPipeError):
        raise
    except Exception as error:
        raise UserError.of(error) from error
