"""An agent's speech and hearing: it routes each message to its conversation."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from pineal.contract.values import EntityId, plain
from pineal.mind import by_hand
from pineal.mind.agreements import Agreements
from pineal.mind.calls import Call
from pineal.mind.feeds import Feed
from pineal.mind.inbox import Inbox
from pineal.mind.link import Sent
from pineal.mind.memory import Belief
from pineal.mind.proposals import Offer, Proposal
from pineal.mind.responder import Responder
from pineal.protocol import acl, sl
from pineal.protocol.acl import Message, Report
from pineal.protocol.deliveries import Heard
from pineal.protocol.dialogues import CLOSED, OPENER, RESPONDER, Dialogue, role_of
from pineal.protocol.requests import Believe, Say

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_PATIENCE = 0.5  # Seconds to wait for an answer, on top of the channel's round trip, before repeating.


class Talk:
    """Whoever overhears a word has one, so the parts for being asked things are made only when needed."""

    __slots__ = ("_agreements", "_responder", "_runtime", "calls", "inbox", "opened", "proposal")

    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime
        self.opened = 0
        self.calls: dict[tuple[str, EntityId], Call] = {}  # By conversation and partner.
        self.proposal: Proposal | None = None  # Its own.
        self._agreements: Agreements | None = None
        self._responder: Responder | None = None
        self.inbox = Inbox(runtime)

    @property
    def agreements(self) -> Agreements:
        self._agreements = self._agreements or Agreements(self._runtime)
        return self._agreements

    @property
    def responder(self) -> Responder:
        self._responder = self._responder or Responder(self._runtime)
        return self._responder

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

    def open(self, protocol: str, who: EntityId, content: Any, channel: str, timeout: float, id: str = "") -> Call:
        terms = self.encode(content), channel, protocol, id or self.new_conversation()
        return self.begin(Message(acl.OPENERS[protocol], self._runtime.id, (who,), *terms), timeout)

    def begin(self, opener: Message, timeout: float) -> Call:
        is_offer = opener.protocol == "propose" and acl.is_by_hand(opener)
        call = (Feed if opener.protocol == "subscribe" else Offer if is_offer else Call)(self._runtime, opener, timeout)
        call.move(opener.performative, opener.content)
        return call

    def answer(self, to: Message, performative: str, content: Any, *, repeat: bool = False, serial: int = 0) -> None:
        runtime = self._runtime
        terms = content, to.channel, to.protocol, to.conversation, None if role_of(to) == OPENER else runtime.memory.now
        reply = Message(performative, runtime.id, (to.sender,), *terms, repeat, serial=serial)
        if acl.is_by_hand(to):
            about = sl.about(replace(to, content=runtime.to_world(to.content)))
            reply = replace(reply, in_reply_to=to.reply_with, ontology=to.ontology, about=about)
        runtime.link.post(Say, reply)
        # The sender needs the answer in any case, or it would go on repeating.
        if (others := tuple(id for id in to.reply_to or () if id != to.sender)) and not repeat:
            runtime.link.post(Say, replace(reply, receivers=others, protocol="tell", reply_by=None))

    def reply(self, message: Message, content: Any, refusal: str | None) -> None:
        """A plan's or a player's answer to anything in its inbox."""
        has_turns = not (acl.is_free(message) or message.overheard)
        if (
            has_turns
            and (acl.opens(message) or message.performative == "accept-proposal")
            and message.reply_by is not None
        ):
            self.responder.reply(message, content, refusal)
            return
        words = content if refusal is None else refusal
        if has_turns and (message.protocol, message.performative) == ("bids", "propose"):
            performative = "accept-proposal" if refusal is None else "reject-proposal"
            if call := self.calls.get((message.conversation, message.sender)):
                call.move(performative, call.content if refusal is None else {"code": "refused", "reason": refusal})
        elif acl.is_free(message) and acl.is_by_hand(message):
            terms = words, message.channel, message.protocol, message.conversation
            reply = Message(
                "inform" if refusal is None else "refuse", "", message.reply_to or (message.sender,), *terms
            )
            by_hand.send(self._runtime, replace(reply, in_reply_to=message.reply_with, ontology=message.ontology))
        else:
            self.tell((message.sender,), words, message.channel)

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
        if runtime.mind._forget_after is not None or runtime.model.ontology.kinds[report.kind].is_event:
            runtime.forgetting.consider(report.id)
        return Belief(runtime.memory, report.id)

    def dispatch(self, message: Message) -> None:
        if (tenant := self._runtime.tenant) and tenant.intercept(message):
            return
        if message.overheard:
            if not message.repeat:
                self.inbox.put(message)
        elif acl.is_free(message) and acl.opens(message) and (message.reply_by is None or acl.is_by_hand(message)):
            self.inbox.put(message)
        elif role_of(message) == RESPONDER:
            self._hear_answer(message)
        elif message.performative == "cancel" or not self._runtime.intentions.suspended:  # Any other is repeated.
            if message.performative == "not-understood" and message.in_reply_to:
                self.inbox.put(message)
            self.responder.hear(message)

    def _hear_answer(self, message: Message) -> None:
        runtime, call = self._runtime, self.calls.get((message.conversation, message.sender))
        was_ours = call is not None or message.conversation.startswith(f"{runtime.id}-{runtime.birth}-")
        if call and call.stage != CLOSED:
            call.hear(message)
        elif message.performative == "not-understood":
            if message.in_reply_to and not message.repeat:  # It answers a move that was made by hand.
                self.inbox.put(message)
        elif acl.is_by_hand(message) or not (was_ours or acl.is_free(message)):  # Any other is merely late.
            self.answer(
                message, "not-understood", Dialogue(message.protocol).objection(RESPONDER, message.performative)
            )
