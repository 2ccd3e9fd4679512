"""Writes a message in FIPA's string form."""

import contextlib
from collections.abc import Iterator
from typing import Any

from pineal.contract.errors import FileError
from pineal.contract.values import EntityId, Reference, is_number, plain
from pineal.protocol import sl
from pineal.protocol.acl import SL, Message, Report, check, is_call, is_sl
from pineal.protocol.text import terms
from pineal.protocol.text.fields import LABELS, OWN, PROTOCOLS, write_date
from pineal.protocol.text.reading import parse
from pineal.protocol.text.syntax import is_word, quote

_BLANK = Message("inform")


def write(message: Message) -> str:
    """Content has its usual form in SL if that reads back the same, and otherwise goes whole, as `(value ...)`."""
    check(message)
    content = message.content
    plain(content, lambda part: part if isinstance(part, Report | Reference) else None)  # It raises for what is not.
    if not is_sl(message.language) or (content is None and message.about is None):
        return _text(message, content, {})
    is_text = type(content) is str and (message.language == SL or not content.lstrip().startswith("("))
    if is_text and message.about is None:
        return _text(message, content, {})
    expressions = sl.express(message)
    own = {"until": content["until"]} if is_call(content) and is_number(content.get("until")) else {}
    if message.about is not None and expressions in ([message.about], [("not", message.about)]):
        own["holds"] = bool(content)
    with contextlib.suppress(FileError):
        text = _text(message, f"({' '.join(map(terms.write, expressions))})", own, in_sl=True)
        if ((back := parse(text)).content, back.about) == (content, message.about):
            return text
    return _text(message, f"((value {terms.write(content)}))", {}, in_sl=True)


def _text(message: Message, content: str | None, own: dict[str, Any], *, in_sl: bool = False) -> str:
    lines = "".join(f"\n :{name} {value}" for name, value in _parameters(message, content, dict(own), in_sl))
    return f"({message.performative}{lines})"


def _parameters(message: Message, content: str | None, own: dict[str, Any], in_sl: bool) -> Iterator[tuple[str, str]]:
    if message.sender != _BLANK.sender:
        yield "sender", terms.write_agent(message.sender)
    for name, ids in (("receiver", message.receivers), ("reply-to", message.reply_to)):
        if ids is not None:
            yield name, _agents(ids)
    if content is not None:
        yield "content", quote(content)
    for name, field in LABELS.items():
        if (value := getattr(message, field)) != getattr(_BLANK, field) or (in_sl and name == "language"):
            yield name, _label(value)
    if message.protocol != _BLANK.protocol:
        yield "protocol", _label(PROTOCOLS.get(message.protocol, message.protocol))
    dated = False
    for name, seconds in (("reply-by", message.reply_by), ("reply-within", message.reply_within)):
        if seconds is not None and (dated or seconds != round(seconds, 3) or not 0 <= seconds < 1e6):
            own[name] = seconds  # The date cannot hold it exactly.
        if seconds is not None and not dated:
            dated = True
            yield "reply-by", write_date(seconds, relative=name == "reply-within")
    for name, value in message.extras.items():
        yield f"X-{name}", _label(value)
    for name in ("channel", "repeat", "overheard", "serial"):
        if getattr(message, name) != getattr(_BLANK, name):
            own[name] = getattr(message, name)
    for name, value in own.items():
        yield OWN + name, _label(value) if name == "channel" else terms.write(value)


def _label(text: str) -> str:
    return text if is_word(text) else quote(text)


def _agents(ids: tuple[EntityId, ...]) -> str:
    return f"({' '.join(['set', *map(terms.write_agent, ids)])})"
