"""Reads messages from FIPA's string form."""

import os
from typing import Any

from msgspec.structs import replace

from pineal.contract.errors import FileError
from pineal.contract.files.reading import LARGEST, Location, read_text
from pineal.contract.values import EntityId, FrozenDict, is_number
from pineal.protocol import sl
from pineal.protocol.acl import PERFORMATIVES, Message, is_call, is_sl
from pineal.protocol.text import syntax, terms
from pineal.protocol.text.fields import LABELS, OWN, PROTOCOLS, read_date
from pineal.protocol.text.syntax import Item, Source

_KEYS = ("sender", "receiver", "reply-to", "content", "protocol", "reply-by", *LABELS)
_PROTOCOLS = {theirs: ours for ours, theirs in PROTOCOLS.items()}
_OWN_TYPES = {
    "channel": (str, "a channel's name"),
    "serial": (int, "a whole number"),
    **dict.fromkeys(("repeat", "overheard", "holds"), (bool, "true or false")),
    **dict.fromkeys(("until", "reply-by", "reply-within"), (float, "a number of seconds")),
}
_TEXT = "<text>"


def read_file(path: Location) -> list[Message]:
    """Every message in a file, of which there must be at least one. Raises FileError."""
    return [_message(item) for item in _items(Source(read_text(path), os.fspath(path)))]


def parse(text: str) -> Message:
    if not isinstance(text, str):
        raise TypeError(f"from_acl takes text, not {text!r}; for a file, use Message.read")
    if len(text) > 4 * LARGEST:
        raise FileError(_TEXT, 0, f"it is longer than {4 * LARGEST:,} characters")
    first, *others = _items(Source(text.removeprefix("\ufeff"), _TEXT))
    message = _message(first)
    if others:
        raise others[0].error("this follows the end of the message; for a file of several, use Message.read")
    return message


def with_content_read(message: Message) -> Message:
    """For content that is SL, but was left as text."""
    return _with_sl(message, _expressions(Source(message.content, _TEXT, Source(message.content, _TEXT).error)))


def _items(source: Source) -> list[Item]:
    if not (items := syntax.parse(source)):
        raise FileError(source.file, 0, 'it holds no message; one looks like (inform :content "hello")')
    return items


def _message(item: Item) -> Message:
    if not item.items:
        raise item.error(f"a message starts with ( and a performative, not with {item.shown}")
    first, *rest = item.items
    if (performative := first.word.replace("_", "-")) not in PERFORMATIVES:
        if ":" in first.word.strip(":"):
            raise first.error(f"{first.shown} needs a space before the colon")
        raise terms.unknown(first, "there is no performative", PERFORMATIVES)
    found = syntax.parameters(rest, fold=True)
    terms.check_keys(found, _KEYS, "a message")
    values = {name: value for name, (_, value) in found.items()}
    fields: dict[str, Any] = {field: values[name].text for name, field in LABELS.items() if name in values}
    if "sender" in values:
        fields["sender"] = terms.read_agent(values["sender"])
    for name, field in (("receiver", "receivers"), ("reply-to", "reply_to")):
        if name in values:
            fields[field] = _agents(values[name])
    if "protocol" in values:
        fields["protocol"] = _PROTOCOLS.get(values["protocol"].text.lower(), values["protocol"].text)
    if "reply-by" in values:
        seconds, relative = read_date(values["reply-by"])
        fields["reply_within" if relative else "reply_by"] = seconds
    ours = {name: pair for name, pair in found.items() if name.startswith(OWN.lower())}
    extras = {key.text[3:]: value.text for name, (key, value) in found.items() if name[:2] == "x-" and name not in ours}
    own = dict(_own(*pair) for pair in ours.values())
    until, holds = own.pop("until", None), own.pop("holds", None)
    message = Message(performative, **(fields | own), extras=FrozenDict(extras))
    if "content" in values:
        message = _with_content(message, values["content"], declared="language" in values)
    if holds is not None:
        negated = not holds and sl.head(message.content) == "not" and len(message.content) == 2
        message = replace(message, about=message.content[1] if negated else message.content, content=holds)
    if until is not None and is_call(message.content):
        message = replace(message, content=message.content | {"until": until})
    return message


def _agents(item: Item) -> tuple[EntityId, ...]:
    return tuple(map(terms.read_agent, item.items[1:] if item.head in ("set", "sequence") else [item]))


def _own(key: Item, item: Item) -> tuple[str, Any]:
    if (name := key.word[len(OWN) + 1 :]) not in _OWN_TYPES:
        raise terms.unknown(key, "Pineal has no parameter", [f":{OWN}{each}" for each in _OWN_TYPES])
    wanted, words = _OWN_TYPES[name]
    value: Any = item.text if wanted is str else terms.read(item)
    if not (is_number(value) and abs(value) < 1e300 if wanted is float else type(value) is wanted):
        raise item.error(f"{key.text} must be {words}, not {item.shown}")
    return name.replace("-", "_"), wanted(value)


def _with_content(message: Message, item: Item, *, declared: bool) -> Message:
    """It stays text unless it is in brackets, and is either said to be SL or given without quotes."""
    if is_sl(message.language) and isinstance(item.value, list):
        return _with_sl(message, item)
    if declared and is_sl(message.language) and item.text.lstrip().startswith("("):
        return _with_sl(message, _expressions(item.inside()))
    return replace(message, content=item.text)


def _expressions(source: Source) -> Item:
    first, *others = syntax.parse(source)
    if others:
        raise others[0].error("this follows the last ); one pair of brackets goes round all of it")
    return first


def _with_sl(message: Message, item: Item) -> Message:
    if not item.items:
        raise item.error("there is nothing in these brackets")
    # People often leave out the outer pair of brackets.
    bare = item.head and len(item.items) > 1
    content, about = sl.interpret([terms.read(each) for each in ([item] if bare else item.items)], message)
    return replace(message, content=content, about=about)
