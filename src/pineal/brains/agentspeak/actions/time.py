"""Internal actions of time and chance. Both are the game's, so that a run repeats."""

import datetime
import math
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from pineal.brains.agentspeak.actions.table import action, items, number, running, typed, wrong
from pineal.brains.agentspeak.intentions import Event, Wait
from pineal.brains.agentspeak.language.terms import Body, Lit, Term, is_list
from pineal.brains.agentspeak.language.unifying import each, renamed
from pineal.brains.agentspeak.plans import trigger_in
from pineal.brains.agentspeak.queries import MOST_TRIES, holds

if TYPE_CHECKING:
    from pineal.brains.agentspeak.reasoner import Reasoner

_EPOCH = datetime.datetime(2000, 1, 1)  # Game time 0.
_UNITS = {"ms": 0.001, "s": 1, "second": 1, "m": 60, "minute": 60, "h": 3600, "hour": 3600, "d": 86400, "day": 86400}


@action(".wait", waits=True)
def _wait(agent: "Reasoner", what: Term, limit: Term = None, elapsed: Term = None) -> None:
    milliseconds = what if type(what) is float else limit
    until = None if milliseconds is None or number(milliseconds) < 0 else agent.now + milliseconds / 1000
    if type(what) is float:
        agent.block(running(agent), Wait("time", until=until))
    elif type(what) in (Body, str):
        op, literal = trigger_in(what)
        agent.block(running(agent), Wait("event", literal, elapsed, until, label=op))
    elif not holds(agent, what):
        agent.block(running(agent), Wait("condition", what, elapsed, until))
    elif elapsed is not None:
        agent.unify(elapsed, 0.0)


def set_alarm(agent: "Reasoner", time: float, event: Event) -> None:
    def ring() -> None:
        if (time, event) in agent.alarms:
            agent.alarms = tuple(each for each in agent.alarms if each[1] is not event)
            agent.post(event)

    agent.alarms += ((time, event),)
    agent.runtime.scheduler.at(time, ring)


@action(".at")
def _at(agent: "Reasoner", when: Term, trigger: Term) -> None:
    found = re.fullmatch(r"now\s*\+\s*([0-9]{1,15}(?:\.[0-9]+)?)\s*([a-z]*)\s*", typed(when, str, "a string"))
    if not found or (unit := _UNITS.get(found[2] or "ms") or _UNITS.get(found[2].removesuffix("s"))) is None:
        raise wrong(when, 'a time such as "now +3 s"')
    op, literal = trigger_in(trigger)
    event = Event(op, renamed(typed(literal, Lit, "a literal")), cause="it had set a time for that")
    set_alarm(agent, agent.now + float(found[1]) * unit, event)


def _clock(agent: "Reasoner", args: tuple[Term, ...], *fields: str) -> bool:
    moment = _EPOCH + datetime.timedelta(seconds=agent.now)
    values = (getattr(moment, name) // (1000 if name == "microsecond" else 1) for name in fields)
    return all(arg is None or agent.unify(arg, float(value)) for arg, value in zip(args, values, strict=True))


@action(".date")
def _date(agent: "Reasoner", year: Term, month: Term, day: Term) -> bool:
    return _clock(agent, (year, month, day), "year", "month", "day")


@action(".time")
def _time(agent: "Reasoner", hour: Term, minute: Term, second: Term, millisecond: Term = None) -> bool:
    return _clock(agent, (hour, minute, second, millisecond), "hour", "minute", "second", "microsecond")


@action(".nano_time")
def _nano_time(agent: "Reasoner", result: Term) -> bool:
    return agent.unify(result, float(round(agent.now * 1e9)))


@action(".random")
def _random(agent: "Reasoner", first: Term, *rest: Term) -> Iterator[bool] | bool:
    """With a count, it gives so many on backtracking; with none, one."""
    rng, among = agent.runtime.agent.rng, items(first) if is_list(first) else None
    result, *count = (first, *rest) if among is None else rest or [None]
    if result is None or count[1:]:
        raise wrong(first, ".random(X), or .random(List, X), and perhaps a count")
    turns: Any = range(int(number(count[0]))) if count and count[0] else range(MOST_TRIES + 1) if count else [0]
    return among != [] and each(
        result, (rng.random() if among is None else rng.choice(among) for _ in turns), agent.trail
    )


@action(".set_random_seed")
def _set_random_seed(agent: "Reasoner", seed: Term) -> None:
    agent.runtime.agent.rng.seed(math.trunc(number(seed)))
