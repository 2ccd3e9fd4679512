"""Messages, each with who heard it, put together from a recording's lines."""

from typing import Any, NamedTuple

from pineal.contract.values import EntityId
from pineal.inspector.words import ref
from pineal.record.format import id_of, key_of
from pineal.record.reading.file import File

_SPEECH = ("said", "heard", "overheard")


class Line(NamedTuple):
    order: int
    frame: int
    time: float
    kind: str
    who: Any
    other: Any
    text: str
    channel: str
    conversation: str
    performative: str
    repeat: bool


def _lines(file: File, frame: int, where: str, value: Any, most: int) -> list[Line]:
    query = f"SELECT rowid, * FROM lines WHERE {where} = ? AND frame <= ? ORDER BY frame DESC, rowid DESC LIMIT ?"
    return [line for line in map(Line._make, file.rows(query, value, frame, most)) if line.kind in _SPEECH]


def messages(file: File, frame: int, agent: EntityId | None, most: int, *, own: bool = False) -> list[dict[str, Any]]:
    """The latest up to a frame, oldest first: all, or one agent's. With `own`, only what that agent can know."""
    if agent is None:
        found = _lines(file, frame, "kind", "said", most) + _lines(file, frame, "kind", "heard", 4 * most)
    else:
        found = _lines(file, frame, "who", key_of(agent), 2 * most)
        others = [] if own else _lines(file, frame, "other", key_of(agent), 4 * most)
        found += [line for line in others if line.kind != "overheard"]
    listed: list[dict[str, Any]] = []
    sent: dict[tuple[Any, ...], list[dict[str, Any]]] = {}
    for line in sorted(set(found)):
        delay = file.outline["delays"].get(line.channel, 0.0)
        if line.kind == "said":
            listed.append(_message(line, line.who, line.other, line.time) | {"due": None if own else line.time + delay})
            sent.setdefault((line.who, line.conversation, line.performative, line.other), []).append(listed[-1])
            continue
        keys = ((line.other, line.conversation, line.performative, to) for to in (line.who, None))
        fitting = [each for key in keys for each in sent.get(key, ()) if each["time"] + delay <= line.time + 1e-6]
        if fitting:
            fitting[-1]["heard"].append([ref(id_of(line.who)), line.frame])
        elif agent is not None and line.who == key_of(agent):
            heard = {"heard": [[ref(agent), line.frame]], "overheard": line.kind == "overheard"}
            listed.append(_message(line, line.other, line.who, line.time) | heard)
    return listed[-most:]


def _message(line: Line, sender: Any, to: Any, time: float) -> dict[str, Any]:
    return {
        "frame": line.frame,
        "time": time,
        "from": ref(id_of(sender)),
        "to": None if to is None else ref(id_of(to)),
        "text": line.text,
        "channel": line.channel,
        "conversation": line.conversation,
        "performative": line.performative,
        "repeat": bool(line.repeat),
        "heard": [],
    }


def bubbles(said: list[dict[str, Any]], now: float) -> dict[str, Any]:
    """What each speaker has just said. Longer words stay for longer."""
    return {
        each["from"]: [each["text"][:120], each["channel"]]
        for each in said
        if 0 <= now - each["time"] <= 1.2 + min(len(each["text"]), 60) / 30
        and not each["repeat"]
        and each["performative"] != "cancel"
    }
