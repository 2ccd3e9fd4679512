"""One conversation that another agent has opened, and the moves that this agent can make in it."""

from typing import TYPE_CHECKING, Any

from pineal.contract.actions import show_call
from pineal.contract.errors import ActionFailed
from pineal.mind.intentions import Intention
from pineal.mind.tasks import Future
from pineal.protocol import acl
from pineal.protocol.acl import Message
from pineal.protocol.dialogues import CANCELLING, CLOSED, OPEN, OPENER, RESPONDER, START, Dialogue
from pineal.protocol.limits import TOO_LARGE, TOO_MUCH, is_too_large

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_SAVED = ("until", "opener", "heard_at", "last", "crossed", "agreement", "serial", "consented")


class Exchange:
    def __init__(self, runtime: "Runtime", protocol: str, until: float) -> None:
        self._runtime = runtime
        self.dialogue = Dialogue(protocol)
        self.until = until  # When its opener must have given up.
        self.opener: Message | None = None
        self.heard_at = 0.0
        self.last: tuple[str, Any] | None = None  # The performative and content of the last answer.
        self.serial = 0  # How many updates it has sent, if it is a subscription.
        self.intention: Intention | None = None
        self.agreement = 0  # Which of the mind's agreements to the same thing covered it.
        self.crossed = False  # It is a proposal that came while the agent was making one.
        self.consented = False  # It was put to a player, who said yes.
        self.over = Future()

    def state(self) -> dict[str, Any]:
        dialogue = [self.dialogue.protocol, self.dialogue.state, list(self.dialogue.history)]
        return {"over": self.over.done, "dialogue": dialogue, **{name: getattr(self, name) for name in _SAVED}}

    @classmethod
    def restore(cls, runtime: "Runtime", state: dict[str, Any]) -> "Exchange":
        exchange = cls(runtime, "propose", 0.0)
        for name in _SAVED:
            setattr(exchange, name, state.get(name, getattr(exchange, name)))
        if "dialogue" in state:
            exchange.dialogue = Dialogue(*state["dialogue"])
        elif opener := exchange.opener:  # The first saves held no moves.
            exchange.dialogue = Dialogue(opener.protocol)
            exchange.dialogue.move(OPENER, opener.performative)
            exchange.dialogue.move(RESPONDER, exchange.last[0] if exchange.last else "")
        if state["over"]:
            exchange.over.settle()
        return exchange

    @property
    def stage(self) -> str:
        return self.dialogue.state

    def say(self, performative: str, content: Any = None) -> None:
        """Make a move, if it is legal."""
        assert self.opener
        runtime, content = self._runtime, self._runtime.talk.encode(content)
        if is_too_large(content):
            runtime.warn_of("an answer", TOO_LARGE, TOO_MUCH)
            self.decline(ActionFailed(f"{runtime.id}'s answer is too large: {TOO_MUCH}", code=TOO_LARGE))
        elif self.dialogue.move(RESPONDER, performative) == "legal":
            self.last = performative, content
            self.serial += (self.dialogue.protocol, performative) == ("subscribe", "inform")
            runtime.talk.answer(self.opener, *self.last, serial=self.serial)
            if self.stage == CLOSED:
                self.over.settle()

    def repeat(self) -> None:
        if self.opener and self.last:
            self._runtime.talk.answer(self.opener, *self.last, repeat=True, serial=self.serial)

    def decline(self, failure: ActionFailed) -> None:
        """Say no, in whichever way is legal now."""
        assert self.opener
        ways = ["refuse", "reject-proposal", "failure"]
        if self.stage == CANCELLING:
            ways.reverse()
        elif failure.code in ("not_understood", "bad_arguments") and self.stage == OPEN:
            ways.insert(self.dialogue.protocol == "vote", "not-understood")  # A voter is still owed the outcome.
        way = next((each for each in ways if self.dialogue.allows(RESPONDER, each)), None)
        if way == "refuse" and self.dialogue.protocol == "request" and acl.is_call(asked := self.opener.content):
            what = show_call(asked["name"], self._runtime.to_world(asked["args"]))
            self._runtime.trace.refused(asked["name"], f'{self.opener.sender}\'s request to "{what}"', failure.reason)
            self._runtime.intentions.changed = True
        if way:
            self.say(way, {"code": failure.code, "reason": failure.reason})

    def object_to(self, message: Message) -> None:
        """Answer a move that is out of turn. That ends a conversation which is under way."""
        objection = self.dialogue.objection(OPENER, message.performative)
        self._runtime.talk.answer(message, "not-understood", objection)
        if self.stage not in (START, CLOSED):
            self.last = "not-understood", objection
            self.dialogue.break_off()
            self.end(ActionFailed(objection["reason"], code=objection["code"]))

    def end(self, failure: ActionFailed) -> None:
        """Stop any work that it has led to, and say why if a move is still legal."""
        if self.intention:
            self._runtime.intentions.end(self.intention, failure=failure)
        elif self.opener:
            self._runtime.talk.inbox.withdraw(self.opener)
            self.decline(failure)
        self.over.settle()
