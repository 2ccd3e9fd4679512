"""The time that a running action is given, and how a handler that lasts spends it."""

from collections.abc import Callable, Generator
from typing import Any

from pineal.contract.later import Later
from pineal.contract.values import EPSILON
from pineal.world.clock import Clock

Lasting = Generator[None, None, Any]  # Yields whenever its time is spent.


class Pace:
    __slots__ = ("banked", "clock", "dt", "in_turn", "later", "moved_in", "spare", "way_left")

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.dt = 0.0  # Of this step or turn.
        self.spare = 0.0  # The part of that which is not yet used.
        self.in_turn = False
        self.banked = 0.0  # The share of a move, from cell to cell or room to room, that is paid for.
        self.moved_in = -1  # The step in which the body last moved.
        self.way_left = 0.0  # Seconds, at the least, until the built-in walk arrives.
        self.later: Later | None = None  # While the ending is left to the game.

    def pay(self, speed: float) -> bool:
        """Spend time toward one whole move, at so many a second. True once it is paid for."""
        owed = (1 - self.banked) / speed
        if owed > self.spare + EPSILON:
            self.banked, self.spare = self.banked + self.spare * speed, 0.0
            return False
        self.banked, self.spare = 0.0, max(self.spare - owed, 0.0)
        return True

    def follow(
        self, result: Any, check: Callable[[], Callable[[], object]], idle: Callable[[], bool] = lambda: False
    ) -> Lasting:
        """See what a handler returned through to its value.

        `check` is called before each wait, and what it returns, after. A generator is resumed once a step; but
        also in its first, if `idle` says that it has done nothing yet.
        """
        if isinstance(result, Generator):
            result = yield from self._resume(result, check, idle)
        if isinstance(result, Later):
            self.later = result
            try:
                while not result.done:
                    yield
                return result._result()
            finally:
                self.later = None
                result._cancel()
        return result

    def _resume(
        self, handler: Generator[Any, float, Any], check: Callable[[], Callable[[], object]], idle: Callable[[], bool]
    ) -> Lasting:
        try:
            next(handler)
            step = None if idle() else self.clock.step
            while True:
                recheck = check()
                while self.clock.step == step or (step is None and not self.spare):
                    yield
                recheck()
                step = self.clock.step
                handler.send(self.dt)
        except StopIteration as stop:
            return stop.value
        finally:
            handler.close()
