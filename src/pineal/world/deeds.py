"""What the game holds of something that it has asked a body or an agent to do."""

from collections.abc import Callable
from typing import Any

from pineal.contract.actions import show_call
from pineal.protocol.deliveries import Ending


class Deed:
    """`action` is the name of the action or the goal, or "say".

    `state` is "pending" until it has ended, then "succeeded", "refused", "failed", "cancelled" or "expired".
    """

    def __init__(self, action: str, args: tuple[Any, ...], cancel: Callable[[], object]) -> None:
        self.action = action
        self.args = args
        self._cancel = cancel
        self._ending: Ending | None = None

    @property
    def done(self) -> bool:
        return self._ending is not None

    @property
    def state(self) -> str:
        return self._ending.state if self._ending else "pending"

    @property
    def code(self) -> str | None:
        return self._ending.code if self._ending else None

    @property
    def reason(self) -> str | None:
        return self._ending.reason if self._ending else None

    @property
    def value(self) -> Any:
        """The result, once it has succeeded."""
        return self._ending.value if self._ending else None

    def cancel(self) -> None:
        """Stop it in the next step or turn, unless it ends first."""
        if not self.done:
            self._cancel()

    def __repr__(self) -> str:
        return f"<{show_call(self.action, self.args)}: {self.state}>"
