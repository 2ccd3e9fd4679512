"""Keeps asyncio out of plans, and says so when one tries it."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager


class ForeignAwait(RuntimeError):
    def __init__(self) -> None:
        super().__init__(
            "a plan awaited something from asyncio or another event loop, but plans run on Pineal's scheduler and "
            "on game time; await only me's methods and other goals: me.sleep for asyncio.sleep, timeout= for "
            "wait_for, me.start or a background goal for gather, and me.think for a coroutine that needs asyncio"
        )


def explained(error: BaseException) -> Exception:
    """What a plan raised, as its failure. Without a running loop, asyncio raises before it yields."""
    modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
    if type(error) in (RuntimeError, AttributeError) and modules[-1].startswith("asyncio"):
        return ForeignAwait().with_traceback(error.__traceback__)
    return as_exception(error)


def as_exception(error: BaseException) -> Exception:
    if isinstance(error, Exception):
        return error
    crash = RuntimeError(f"it raised {type(error).__name__}; to give up, a plan raises pineal.ActionFailed")
    return crash.with_traceback(error.__traceback__)


@contextmanager
def loop_hidden() -> Iterator[None]:
    """Hide the game's running asyncio loop, if it has one.

    Otherwise `asyncio.wait_for` in a plan would seem to work, and then cancel the game's own task.
    """
    asyncio = sys.modules.get("asyncio")
    loop = asyncio._get_running_loop() if asyncio else None
    if asyncio is None or loop is None:
        yield
        return
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        asyncio._set_running_loop(loop)
