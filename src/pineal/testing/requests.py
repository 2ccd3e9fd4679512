"""What a mind on the bench has asked for, and the answers that a test can give."""

from collections.abc import Callable
from typing import Any

from pineal.contract.actions import show_call
from pineal.contract.errors import ActionFailed
from pineal.contract.values import EntityId, show


class Request:
    """`kind` is "do", "claim", "look", "route", "who", "reply", or a way of speaking such as "tell" or "ask".

    `action` is the name of the action, goal or question; for a reply, its performative. Entities appear as ids.
    `to` is the listener, a tuple of several, or None for all. `cancelled` is set once the mind has given it up.
    """

    def __init__(
        self,
        kind: str,
        answer: Callable[[Any, ActionFailed | None], object] | None,
        action: str | None = None,
        args: tuple[Any, ...] = (),
        *,
        to: Any = None,
        content: Any = None,
        body: EntityId | None = None,
    ) -> None:
        self.kind, self.action, self.args = kind, action, args
        self.to, self.content, self.body = to, content, body
        self.cancelled = False
        self._answer = answer

    def succeed(self, value: Any = None) -> None:
        """Nothing else changes. Give the bench whatever the agent would then perceive."""
        self._end(value, None)

    def fail(self, reason: str = "it failed", *, code: str = "failed", about: EntityId | None = None) -> None:
        """End it as failed."""
        self._end(None, ActionFailed(reason, code=code, about=about))

    def _end(self, value: Any, failure: ActionFailed | None) -> None:
        if self.cancelled:
            raise AssertionError(f"{self} cannot be answered, since the mind has given it up")
        if self._answer is None:
            raise AssertionError(f"{self} {'needs no answer' if self.kind == 'reply' else 'has been answered'}")
        self._answer(value, failure)
        if failure or self.kind != "subscribe":
            self._answer = None

    def __repr__(self) -> str:
        to, content = "" if self.to is None else f"to {self.to}:", "" if self.content is None else show(self.content)
        return f"<{' '.join(filter(None, [self.kind, to, show_call(self.action or '', self.args), content]))}>"
