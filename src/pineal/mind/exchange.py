"""One conversation that another agent has opened, and the moves that this agent can make in it."""

from typing import TYPE_CHECKING, Any

from pineal.contract.errors import ActionFailed
from pineal.mind.intentions import Intention
from pineal.mind.tasks import Future
from pineal.protocol.acl import Message
from pineal.protocol.limits import TOO_LARGE, TOO_MUCH, is_too_large

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_SAVED = ("until", "opener", "heard_at", "last", "crossed", "agreement")


class Exchange:
    def __init__(self, runtime: "Runtime", until: float) -> None:
        self._runtime = runtime
        self.until = until  # When its opener must have given up.
        self.opener: Message | None = None
        self.heard_at = 0.0
        self.last: tuple[str, Any] | None = None  # The performative and content of the last answer.
        self.intention: Intention | None = None
        self.agreement = 0  # Which of the mind's agreements to the same thing covered it.
        self.crossed = False  # It is a proposal that came while the agent was making one.
        self.over = Future()

    def state(self) -> dict[str, Any]:
        return {"over": self.over.done, **{name: getattr(self, name) for name in _SAVED}}

    def restore(self, state: dict[str, Any]) -> None:
        for name in _SAVED:
            setattr(self, name, state[name])
        if state["over"]:
            self.over.settle()

    def say(self, performative: str, content: Any = None) -> None:
        assert self.opener
        self.last = performative, self._runtime.talk.encode(content)
        if is_too_large(self.last[1]):
            self._runtime.warn_of("an answer", TOO_LARGE, TOO_MUCH)
            negative = "refuse" if self.opener.protocol == "ask" else "failure"
            self.last = negative, {"code": TOO_LARGE, "reason": f"{self._runtime.id}'s answer is too large: {TOO_MUCH}"}
        self._runtime.talk.answer(self.opener, *self.last)

    def conclude(self, performative: str, content: Any = None) -> None:
        self.say(performative, content)
        self.over.settle()

    def decline(self, failure: ActionFailed) -> None:
        assert self.opener
        if self.last:
            performative = "failure"
        elif failure.code in ("not_understood", "bad_arguments"):
            performative = "not-understood"
        else:
            performative = "reject-proposal" if self.opener.protocol == "propose" else "refuse"
        self.conclude(performative, {"code": failure.code, "reason": failure.reason})
