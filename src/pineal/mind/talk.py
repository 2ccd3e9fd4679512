"""An agent's speech and hearing: it routes each message to its conversation."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from pineal.contract.values import EntityId, plain
from pineal.mind.agreements import Agreements
from pineal.mind.calls import Call
from pineal.mind.inbox import Inbox
from pineal.mind.link import Sent
from pineal.mind.memory import Belief
from pineal.mind.proposals import Proposal
from pineal.mind.responder import Responder
from pineal.protocol import acl
from pineal.protocol.acl import Message, Report
from pineal.protocol.deliveries import Heard
from pineal.protocol.requests import Believe, Say

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_PATIENCE = 0.5  # Seconds to wait for an answer, on top of the channel's round trip, before repeating.


class Talk:
    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime
        self.opened = 0
        self.calls: dict[str, Call] = {}
        self.proposal: Proposal | None = None  # Its own.
        self.agreements = Agreements(runtime)
        self.responder = Responder(runtime)
        self.inbox = Inbox(runtime)

    def new_conversation(self) -> str:
        self.opened += 1
        return f"{self._runtime.id}-{self._runtime.birth}-{self.opened}"

    def patience(self, channel: str) -> float:
        return _PATIENCE + 2 * self._runtime.model.channels[channel].delay

    def encode(self, content: Any) -> Any:
        """A copy to send, in which each entity is replaced by what the agent believes of it."""
        runtime = self._runtime

        def swap(part: Any) -> Any:
            if isinstance(part, Report):
                return part
            id = runtime.reference(part)
            return runtime.memory.report(id) if id in runtime.memory.records else id

        return plain(content, swap)

    def say(self, message: Message) -> Sent:
        return Sent(self._runtime.link, self._runtime.link.post(Say, message).number)

    def tell(self, receivers: tuple[EntityId, ...] | None, content: Any, channel: str) -> Sent:
        me, conversation = self._runtime.id, self.new_conversation()
        return self.say(Message("inform", me, receivers, self.encode(content), channel, "tell", conversation))

    def answer(self, to: Message, performative: str, content: Any, *, repeat: bool = False) -> None:
        me = self._runtime.id
        reply = Message(performative, me, (to.sender,), content, to.channel, to.protocol, to.conversation, None, repeat)
        self._runtime.link.post(Say, reply)

    def absorb(self, heard: Iterable[Heard]) -> list[Message]:
        """Learn what the messages say of entities, their senders included, and put beliefs in their content."""
        messages = []
        for each in heard:
            sender = each.sender.id
            self._believe(each.sender, sender)

            def swap(part: Any, teller: EntityId = sender) -> Belief | None:
                return self._believe(part, teller) if isinstance(part, Report) else None

            messages.append(replace(each.message, content=plain(each.message.content, swap)))
        return messages

    def _believe(self, report: Report, teller: EntityId) -> Belief:
        runtime = self._runtime
        new = report.id not in runtime.memory.records
        if (accepted := runtime.memory.hear(report, teller)) or new:
            runtime.link.post(
                Believe, report.id, report.kind, accepted, teller, max(report.times.values(), default=0.0)
            )
        runtime.forgetting.consider(report.id)
        return Belief(runtime.memory, report.id)

    def dispatch(self, message: Message) -> None:
        if message.overheard:
            if not message.repeat:
                self.inbox.put(message)
        elif message.reply_by is not None:
            if message.performative == "cancel" or not self._runtime.intentions.suspended:  # Any other is repeated.
                self.responder.hear(message)
        elif acl.opens(message):
            self.inbox.put(message)
        elif call := self.calls.get(message.conversation):
            call.hear(message)
