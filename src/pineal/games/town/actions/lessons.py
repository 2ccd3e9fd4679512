"""A player who has taken a rat's or a dragon's body can report anything at all."""

import contextlib
from collections.abc import Iterator

import pineal


@contextlib.contextmanager
def only_lessons() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise pineal.ActionFailed(str(error)) from None
