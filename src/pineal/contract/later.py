"""An ending that the game reports when it is ready, as at the end of an animation."""

from collections.abc import Callable
from typing import Any

from pineal.contract.errors import ActionFailed


class Later:
    """Return one from a handler, keep it, and call `succeed` or `fail` on it when the action is over.

    Only the first report counts. If the action is cut short first, `on_cancel` is called, and none does.
    """

    def __init__(self, on_cancel: Callable[[], object] | None = None) -> None:
        if on_cancel is not None and not callable(on_cancel):
            raise TypeError(f"on_cancel must be a function that takes no arguments, not {on_cancel!r}")
        self._on_cancel = on_cancel
        self._outcome: tuple[Any, ActionFailed | None] | None = None
        self._cancelled = False

    @property
    def cancelled(self) -> bool:
        return self._cancelled

    @property
    def done(self) -> bool:
        return self._cancelled or self._outcome is not None

    def succeed(self, value: Any = None) -> None:
        """End the action well, unless it has ended."""
        if not self.done:
            self._outcome = value, None

    def fail(self, reason: str = "it failed", *, code: str = "failed", about: str | int | None = None) -> None:
        """End the action as failed, unless it has ended."""
        if not self.done:
            self._outcome = None, ActionFailed(reason, code=code, about=about)

    def _result(self) -> Any:
        value, failure = self._outcome or (None, ActionFailed("its handler returned a Later that was cancelled"))
        if failure:
            raise failure
        return value

    def _cancel(self) -> None:
        if not self.done:
            self._cancelled = True
            if self._on_cancel:
                self._on_cancel()
