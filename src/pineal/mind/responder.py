"""Keeps track of the conversations that others open. Each is acted on once; a repeat gets the last answer again."""

from typing import TYPE_CHECKING, Any

from pineal.contract.errors import ActionFailed
from pineal.contract.values import EPSILON
from pineal.mind import answers
from pineal.mind.exchange import Exchange
from pineal.protocol.acl import Message

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_MARGIN = 60.0  # Seconds for which a conversation is remembered after its opener must have given up.


class Responder:
    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime
        self.exchanges: dict[str, Exchange] = {}
        self._next_pruning = 0.0

    def exchange(self, conversation: str, until: float) -> Exchange:
        now = self._runtime.memory.now
        if now > self._next_pruning:
            self._next_pruning = now + _MARGIN
            self.exchanges = {key: e for key, e in self.exchanges.items() if e.intention or e.until + _MARGIN > now}
        exchange = self.exchanges.setdefault(conversation, Exchange(self._runtime, until))
        exchange.until = max(exchange.until, until)
        return exchange

    def hear(self, message: Message) -> None:
        assert message.reply_by is not None
        runtime, exchange = self._runtime, self.exchange(message.conversation, message.reply_by)
        if message.performative == "cancel":
            self._cancel(exchange, message)
        elif exchange.last:
            runtime.talk.answer(message, *exchange.last, repeat=True)
        elif exchange.opener and message.protocol == "ask":
            answers.give_up_if_unread(runtime, exchange, message)
        elif runtime.memory.now <= message.reply_by + EPSILON:
            exchange.opener, exchange.heard_at = message, runtime.memory.now
            try:
                self._open(exchange, message)
            except ActionFailed as failure:
                exchange.decline(failure)

    def reply(self, message: Message, content: Any, refusal: str | None) -> None:
        """A plan's answer to a question. Only the first counts."""
        exchange = self.exchanges.get(message.conversation)
        if exchange is None or exchange.over.done:
            return
        if refusal is None:
            exchange.conclude("inform", content)
        else:
            exchange.decline(ActionFailed(refusal, code="refused"))

    def _open(self, exchange: Exchange, message: Message) -> None:
        talk = self._runtime.talk
        if message.protocol == "tell":
            talk.inbox.put(message)
            exchange.conclude("confirm")
        elif message.protocol == "ask":
            answers.answer(self._runtime, exchange, message)
        elif message.protocol == "request":
            talk.agreements.hear_request(exchange, message)
        else:
            talk.agreements.hear_proposal(exchange, message)

    def _cancel(self, exchange: Exchange, message: Message) -> None:
        failure = ActionFailed(f"{message.sender} called it off", code="cancelled")
        if exchange.intention:
            self._runtime.intentions.end(exchange.intention, failure=failure)
        else:
            exchange.last = "failure", {"code": failure.code, "reason": failure.reason}
            self._runtime.talk.answer(message, *exchange.last, repeat=message.repeat)
            exchange.over.settle()
