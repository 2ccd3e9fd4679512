"""How a message's parameters are spelt."""

import re
from datetime import datetime, timedelta

from pineal.protocol.text.syntax import Item

# Those that are text, with the field of `Message` that holds each.
LABELS = {
    "language": "language",
    "encoding": "encoding",
    "ontology": "ontology",
    "conversation-id": "conversation",
    "reply-with": "reply_with",
    "in-reply-to": "in_reply_to",
}
PROTOCOLS = {
    "ask": "fipa-query",
    "request": "fipa-request",
    "propose": "fipa-propose",
    "subscribe": "fipa-subscribe",
    "bids": "fipa-contract-net",
    "vote": "pineal-vote",
}
OWN = "X-pineal-"  # Starts the name of each parameter for what FIPA has no place for.

_EPOCH = datetime(1970, 1, 1)  # The game's time 0.
_DATE = re.compile(r"([+-]?)(\d{4})(\d\d)(\d\d)[tz](\d\d)(\d\d)(\d\d)(\d{3})?[a-z]?", re.ASCII)
_DAY = 86_400


def read_date(item: Item) -> tuple[float, bool]:
    """Seconds, and whether they count from the moment of sending."""
    if not (found := _DATE.fullmatch(item.text.lower())):
        raise item.error(f"{item.shown} is not a date; write +00000000T000010000 for 10 seconds from now")
    year, month, day, hour, minute, second, milli = (int(part or 0) for part in found.groups()[1:])
    if found[1]:
        whole = (year * 365 + month * 30 + day) * _DAY + hour * 3600 + minute * 60 + second
        return (whole * 1000 + milli) / (-1000 if found[1] == "-" else 1000), True
    try:
        return (datetime(year, month, day, hour, minute, second, milli * 1000) - _EPOCH).total_seconds(), False
    except ValueError as error:
        raise item.error(f"{item.shown} is not a date: {error}") from None


def write_date(seconds: float, *, relative: bool) -> str:
    """To the millisecond, and within what the form can hold."""
    if relative:
        span = _EPOCH + timedelta(milliseconds=round(min(abs(seconds), 30 * _DAY) * 1000))
        return f"{'-' if seconds < 0 else '+'}000000{span.day - 1:02}T{span:%H%M%S}{span.microsecond // 1000:03}"
    date = _EPOCH + timedelta(milliseconds=round(min(max(seconds, 0), 1e11) * 1000))
    return f"{date:%Y%m%dT%H%M%S}{date.microsecond // 1000:03}Z"
