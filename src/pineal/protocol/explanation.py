"""The one form in which an agent accounts for itself: data, whose `str` is plain English."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from pineal.contract.actions import show_call
from pineal.contract.kinds import HELD, KNOWN
from pineal.contract.values import EntityId, plain, show, to_json
from pineal.protocol.choices import Choice
from pineal.protocol.deliveries import Source
from pineal.protocol.happenings import describe_value
from pineal.protocol.parts import Origin

_SENSED: dict[object, str] = {"sight": "seen", "hearing": "heard", "smell": "smelt", KNOWN: "known", HELD: "felt"}
_MOST_IN_FULL = 3  # Goals put aside. Beyond these, one that was neither asked for nor failed is only named.


# An agent keeps up to a thousand decisions. They are plain data, in no cycle, so the garbage collector may skip them.
class Evidence(Struct, frozen=True, gc=False):
    """A belief, as it stood when it decided something."""

    entity: EntityId
    name: str
    value: Any
    source: Source
    via: EntityId | None
    time: float

    def __str__(self) -> str:
        return f"{describe_value(self.entity, self.name, self.value, 'was')} ({self._origin()})"

    def _origin(self) -> str:
        if self.source == "self":
            return "its own state" if self.via is None else "under its command"
        if self.source == "told":
            return f"told by {self.via}, as of {self.time:.1f} s"
        how = "briefed" if self.source == "briefed" else _SENSED.get(self.via, f"noticed by {self.via}")
        return f"{how} at {self.time:.1f} s"


class Reason(Struct, frozen=True, gc=False):
    """One goal, and the grounds on which it was held."""

    goal: str
    priority: float = 0.0
    since: float = 0.0
    asked_by: EntityId | None = None
    condition: str | None = None
    evidence: tuple[Evidence, ...] = ()
    plan: str | None = None  # Named only if the goal has several.
    notes: tuple[str, ...] = ()
    failure: str | None = None  # How its last plan failed.
    retry_at: float | None = None
    failed_at: float | None = None
    origin: Origin | None = None  # If an organisation gave it: its `role`, `scene` and `norm`.

    def grounds(self) -> str:
        """Its origin, to follow "because"."""
        if self.asked_by is not None:
            return f"{self.asked_by} asked"
        return self.condition or ("that is its part" if self.origin else "it is a standing goal")

    def _setback(self) -> str:
        when = "" if self.failed_at is None else f" at {self.failed_at:.1f} s"
        return f"failed{when}, since {self.failure}"


class Refusal(Struct, frozen=True):
    """Another agent's request that it turned down. `name` is the action's or the goal's."""

    time: float
    name: str
    request: str
    reason: str

    def __str__(self) -> str:
        return f"At {self.time:.1f} s it turned down {self.request}: {self.reason.rstrip('.')}."


class Explanation(Struct, frozen=True, gc=False):
    """Why an agent is doing what it is doing.

    `goal` is the text of its top goal and `action` the name of its action; each is None if there is none.
    """

    agent: EntityId
    time: float
    goal: str | None = None
    action: str | None = None
    args: tuple[Any, ...] = ()
    chain: tuple[Reason, ...] = ()  # From the top goal down to the innermost.
    put_aside: tuple[Reason, ...] = ()
    background: tuple[str, ...] = ()
    waiting: str | None = None
    failure: str | None = None
    verdict: str | None = None  # The answer to a `why_not`, or why it is not thinking at all.
    body: EntityId | None = None  # The one that does the action, if that is not the agent's own.
    refusal: Refusal | None = None  # The latest. The `str` names it for a minute.
    part: str | None = None  # Of an idle agent that has roles: what they are, and where it stands in the story.
    choices: tuple[Choice, ...] = ()  # Of the brains that it is following, outermost first.

    @property
    def summary(self) -> str:
        """One sentence, as a character might say it."""
        if self.verdict is not None:
            return self.verdict
        if self.choices and not self.chain:  # A brain that is ticked with no world.
            doing = f'is doing "{self.action}"' if self.action else "is doing nothing"
            return f'{self.agent} {doing}, by its {self.choices[0].brain} "{self.choices[0].name}".'
        if not self.chain:
            besides = f", apart from trying to {' and to '.join(self.background)}" if self.background else ""
            return f"{self.agent} is idle{besides}."
        purposes = ", and so to ".join(reason.goal for reason in reversed(self.chain))
        sentence = f"{self.agent} is {self._activity()}, in order to {purposes}"
        outranked = [reason for reason in self.put_aside if reason.retry_at is None]
        for aside in [reason for reason in outranked if reason.asked_by is not None][:1] or outranked[:1]:
            asked = f"{aside.asked_by}'s request to " if aside.asked_by is not None else ""
            sentence += f', which comes before {asked}"{aside.goal}"'
        return sentence + "."

    def _activity(self) -> str:
        if self.body is not None:
            return f'having {self.body} do "{show_call(self.action or "", self.args)}"'
        if self.action == "goto":
            return f"walking to {show_call('', (_destination(self.args[0]),) if self.args else ())}"
        return f'doing "{show_call(self.action, self.args)}"' if self.action else self.waiting or "thinking"

    def __str__(self) -> str:
        if self.verdict is not None:
            return _tidy(self.verdict)
        lines = [f"At {self.time:.1f} s, {self.summary}"]
        for place, reason in enumerate(self.chain):
            lines += _pursued(reason, top=place == 0)
            lines += [str(choice) for choice in self.choices if choice.serves == place]
        if not self.chain:
            lines += map(str, self.choices)
        lesser = [r for r in self.put_aside[_MOST_IN_FULL:] if r.asked_by is None and r.retry_at is None]
        lines += [_put_aside(reason) for reason in self.put_aside if reason not in lesser]
        if lesser:
            lines.append("It also put aside " + ", ".join(f'"{reason.goal}"' for reason in lesser) + ".")
        if self.background and self.chain:
            lines.append(f"Meanwhile it is trying to {' and to '.join(self.background)}.")
        if not (self.chain or self.put_aside or self.choices):
            lines.append(f"Its last failure: {self.failure}." if self.failure else "No goal needs its body.")
        lines += [self.part] if self.part else []
        if refusal := recent_refusal(self):
            lines.append(str(refusal))
        return _tidy("\n  ".join(lines))


def recent_refusal(why: Explanation) -> Refusal | None:
    return why.refusal if why.refusal and why.time - why.refusal.time <= 60 else None


def is_only_its_part(reason: Reason) -> bool:
    """Whether its origin says all that its grounds would."""
    return reason.origin is not None and reason.asked_by is None and not reason.condition


def played(id: EntityId, time: float) -> Explanation:
    """For a body whose mind a player has displaced. A game that asks about it need not know that."""
    return Explanation(id, time, verdict=f"At {time:.1f} s, {id} was in the hands of a player.")


def as_json(why: Explanation) -> dict[str, Any]:
    """Its fields, with its `summary` and its `text`."""

    def opened(part: Any) -> Any:
        return plain(asdict(part), opened) if isinstance(part, Struct) else None

    found: dict[str, Any] = to_json(opened(why))
    return found | {"summary": why.summary, "text": str(why)}


def _tidy(text: str) -> str:
    """A quoted reason may end its sentence itself."""
    return text.replace("?.", "?").replace("!.", "!")


def _destination(place: Any) -> Any:
    """The last of a list of places, or the only one."""
    several = isinstance(place, list | tuple) and place and not any(isinstance(part, int | float) for part in place)
    return place[-1] if several else place


def _pursued(reason: Reason, *, top: bool) -> Iterator[str]:
    goal = f'"{reason.goal}"'
    if top:
        rank = f"priority {show(reason.priority)}"
        part = f", {reason.origin}" if reason.origin else ""
        grounds = "" if is_only_its_part(reason) else f"{',' * bool(part)} because {reason.grounds()}"
        yield f"It took up {goal} ({rank}) at {reason.since:.1f} s{part}{grounds}."
    if reason.evidence:
        lead = "It believed" if top else f"For {goal} it believed"
        yield f"{lead} that {'; '.join(map(str, reason.evidence))}."
    if reason.failure:
        yield f"An earlier try at {goal} {reason._setback()}."
    if reason.plan:
        yield f"For {goal} it chose the plan {reason.plan}."
    yield from (f"It noted: {note}" for note in reason.notes)


def _put_aside(reason: Reason) -> str:
    if reason.retry_at is not None:
        return f'"{reason.goal}" {reason._setback()}. It will try again by {reason.retry_at:.1f} s.'
    if reason.asked_by is not None:
        origin = f"which {reason.asked_by} asked for"
    elif reason.origin:
        origin = f"which it has {reason.origin}"
    else:
        origin = f"which it took up because {reason.condition}" if reason.condition else "a standing goal"
    return f'It put aside "{reason.goal}" (priority {show(reason.priority)}), {origin}.'
