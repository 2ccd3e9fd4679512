"""The world's account of what happens in it, for listeners."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

from pineal.contract.actions import show_call
from pineal.contract.kinds import CLAIMED_BY, INSIDE
from pineal.contract.values import EntityId, show

Kind = Literal["added", "removed", "changed", "requested", "started", "ended", "said", "heard", "event"]
StoryKind = Literal["cast", "scene", "landmark", "overdue", "violation"]


class Happening(Struct, frozen=True):
    """One thing that happened. `who` is an entity's id; `data` depends on `kind`. Its `str` is a sentence."""

    time: float
    kind: Kind | StoryKind
    who: EntityId
    data: Mapping[str, Any]

    def __str__(self) -> str:
        who, data = self.data.get("body", self.who), self.data
        match self.kind:
            case "added" | "removed":
                return f"{who} was {self.kind}"
            case "changed":
                return ", ".join(describe_change(who, n, data["old"].get(n), v) for n, v in data["new"].items())
            case "requested" | "started":
                return f"{who} {self.kind} {show_call(data['action'], data['args'])}"
            case "ended":
                reason = f": {data['reason']}" if data["reason"] else ""
                state = f"was {data['state']}" if data["state"] in ("refused", "cancelled") else data["state"]
                return f"{who}'s {show_call(data['action'], data['args'])} {state}{reason}"
            case "said":
                to = ", ".join(map(str, data["to"])) if data["to"] is not None else "all"
                return f"{who} to {to}: {_speech(data)}"
            case "heard":
                return f"{who} {'overheard' if data['overheard'] else 'heard'} {data['sender']}: {_speech(data)}"
            case "cast" | "scene" | "landmark" | "overdue" | "violation":
                return _story(self.kind, who, data)
        witnesses = ", ".join(map(str, data["witnesses"])) or "nobody"
        pos, room = data["values"]["pos"], data["values"].get(INSIDE)
        place = f" at {show(pos)}" if pos else "" if room is None else f" in {room}"
        return f"{data['class']}{place}, noticed by {witnesses}"


def _story(kind: StoryKind, who: EntityId, data: Mapping[str, Any]) -> str:
    match kind:
        case "cast":
            return f"{who} {'plays' if data['plays'] else 'no longer plays'} {data['role']}"
        case "scene" if data["scene"] is None:
            return f'the story "{who}" has ended'
        case "scene":
            return f'the scene "{data["scene"]}" {"begins" if data["begins"] else "ends"}'
        case "landmark":
            return f'the landmark "{data["landmark"]}" is {"skipped" if data["skipped"] else "reached"}'
        case "overdue":
            what = "landmark" if data["landmark"] else "scene"
            return f'the {what} "{data[what]}" is overdue'
    deed = f"by doing {show_call(data['action'], data['args'])}" if data["action"] else f"since {data['reason']}"
    return f'{who}, as {data["role"]}, breaks the norm "{data["norm"]}" {deed}'


def _speech(data: Mapping[str, Any]) -> str:
    content, performative = data["content"], data["performative"]
    match performative:
        case "request":
            return f"please {show_call(content['name'], content['args'])}"
        case "propose":
            return f"shall we {show_call(content['name'], content['args'][1:])}?"
        case "query-ref":
            return f"{show_call(content['name'], content['args'])}?"
        case "agree" | "accept-proposal":
            return "agreed"
        case "refuse" | "reject-proposal" | "not-understood":
            return f"no: {content['reason']}"
        case "failure":
            return "all right" if content["code"] == "cancelled" else f"I could not: {content['reason']}"
        case "cancel":
            return "never mind"
        case "confirm":
            return "understood"
    if data["protocol"] == "request" and content is None:
        return "done"
    if isinstance(content, list | tuple) and content and isinstance(content[0], str):  # Words, then what they name.
        return f"{content[0]} {', '.join(map(show, content[1:]))}".strip()
    return content if isinstance(content, str) else show(content)


# For a flag's prefix and a tense: the verb when it is false, and when it is true.
_VERBS = {
    ("is", "is"): ("is not", "is"),
    ("is", "was"): ("was not", "was"),
    ("has", "is"): ("has no", "has"),
    ("has", "was"): ("had no", "had"),
    ("can", "is"): ("cannot", "can"),
    ("can", "was"): ("could not", "could"),
}


def describe_value(who: object, name: str, value: Any, tense: Literal["is", "was"] = "is") -> str:
    words = name.replace("_", " ")
    if name == "pos":
        return f"{who} {tense} {'in no place' if value is None else f'at {show(value)}'}"
    if name in (INSIDE, CLAIMED_BY) and not isinstance(value, bool):
        nothing = "nothing" if name == INSIDE else "nobody"
        return f"{who} {tense} {words} {nothing if value is None else value}"
    if name == "region":
        return f"{who} {tense} in {'no region' if value is None else f'the {value}'}"
    if value is None:
        return f"{who} {_VERBS['has', tense][False]} {words}"
    if isinstance(value, bool):
        prefix, _, rest = words.partition(" ")
        if not rest or (prefix, tense) not in _VERBS:
            prefix, rest = "is", words
        return f"{who} {_VERBS[prefix, tense][value]} {rest}"
    return f"{who}'s {words} {tense} {show(value)}"


def describe_change(who: object, name: str, old: Any, new: Any) -> str:
    if name == "region":
        return f"{who} left the {old}" if new is None else f"{who} entered the {new}"
    if (
        name in ("pos", INSIDE, CLAIMED_BY)
        or isinstance(new, bool)
        or old is None
        or new is None
        or show(old) == show(new)
    ):
        return describe_value(who, name, new)
    return f"{who}'s {name.replace('_', ' ')} went from {show(old)} to {show(new)}"
