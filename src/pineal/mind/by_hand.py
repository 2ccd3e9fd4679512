"""Sends messages that a plan or the game has written whole. In a protocol, each is a move like any other."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from pineal.contract.errors import ContractError
from pineal.contract.values import EntityId
from pineal.mind.link import Sent
from pineal.protocol import acl
from pineal.protocol.acl import Message
from pineal.protocol.deliveries import Ending
from pineal.protocol.dialogues import CLOSED, OPENER, RESPONDER, likely_role

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

# The protocol that a performative opens where none is named.
_IMPLIED = {"query-if": "ask", **{opener: protocol for protocol, opener in acl.OPENERS.items() if protocol != "vote"}}


def send(runtime: "Runtime", message: Message) -> Sent:
    """What has turns goes to each receiver apart, and ends at once: the rest of its story comes to the inbox."""
    message = _filled_in(runtime, message)
    if acl.is_free(message):
        return runtime.talk.say(message)
    if not message.receivers or runtime.id in message.receivers:
        raise ContractError(f"this {message.performative} must name its receivers, and the sender cannot be one")
    for who in message.receivers:
        _move(runtime, replace(message, receivers=(who,)), who)
    return Sent(runtime.link, 0, Ending(0, "succeeded", "sent"))


def _filled_in(runtime: "Runtime", message: Message) -> Message:
    if not isinstance(message, Message):
        raise TypeError(f"send takes a Message, such as from Message.from_acl; to say {message!r}, use tell")
    acl.check(message)
    talk, me, now = runtime.talk, runtime.id, runtime.memory.now
    runtime.model.channel(message.channel)
    if message.sender not in ("", me):
        raise ContractError(f"{me} cannot send a message in the name of {message.sender}; leave the sender out")
    receivers, reply_to = (
        None if ids is None else tuple(dict.fromkeys(map(runtime.id_of, ids)))
        for ids in (message.receivers, message.reply_to)
    )
    label = talk.new_conversation()
    message = replace(
        message,
        sender=me,
        receivers=receivers,
        reply_to=reply_to,
        conversation=message.conversation or label,
        reply_with=message.reply_with or label,
        reply_by=message.reply_by if message.reply_within is None else now + message.reply_within,
        reply_within=None,
        repeat=False,
        overheard=False,
    )
    message = replace(message, protocol=_protocol(runtime, message))
    in_sl = acl.is_sl(message.language) and isinstance(message.content, str) and message.content.lstrip()[:1] == "("
    if in_sl and not acl.is_free(message):
        from pineal.protocol.text.reading import with_content_read

        message = with_content_read(message)
    return replace(message, content=talk.encode(message.content), about=runtime.to_world(message.about))


def _protocol(runtime: "Runtime", message: Message) -> str:
    """That of the conversation which it belongs to, or the one that it names, or the one that it can open."""
    for who in message.receivers or ():
        if call := runtime.talk.calls.get((message.conversation, who)):
            return call.protocol
        if (exchange := runtime.talk.responder.find(who, message.conversation)) and exchange.opener:
            return exchange.dialogue.protocol
    return _IMPLIED.get(message.performative, "tell") if message.protocol == "tell" else message.protocol


def _move(runtime: "Runtime", message: Message, who: EntityId) -> None:
    talk, now, performative = runtime.talk, runtime.memory.now, message.performative
    call, exchange = talk.calls.get((message.conversation, who)), talk.responder.find(who, message.conversation)
    exchange = exchange if exchange and exchange.opener else None
    timeout = acl.TIMEOUT if message.reply_by is None else max(message.reply_by - now, 0.0)
    if call and call.dialogue.allows(OPENER, performative):
        if call.by_hand or performative != "cancel":
            call.move(performative, message.content)
        else:
            call.abandon()
    elif exchange and exchange.dialogue.allows(RESPONDER, performative):
        exchange.say(performative, message.content)
    elif acl.opens(message) and not exchange and (call is None or call.stage == CLOSED):
        talk.begin(message, timeout)
    else:  # It is out of turn, and the listener will say so.
        role = OPENER if call else RESPONDER if exchange else likely_role(message.protocol, performative)
        talk.say(replace(message, reply_by=now + timeout if role == OPENER else None))
