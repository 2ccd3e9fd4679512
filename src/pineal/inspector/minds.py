"""One agent's goals, brains and beliefs, as the page lists them."""

import math
from collections.abc import Sequence
from typing import Any

from pineal.contract.actions import show_call
from pineal.contract.values import EntityId, show
from pineal.inspector.maps import status_of
from pineal.inspector.words import ref, worded
from pineal.mind.memory import Memory
from pineal.protocol.choices import Choice, Weighed
from pineal.protocol.explanation import Explanation, Reason, is_only_its_part, recent_refusal
from pineal.record.reading.moments import Moment

_MOST_BELIEFS = 150  # The nearest.


def _goal(reason: Reason, *, top: bool) -> dict[str, Any]:
    return {
        "goal": reason.goal,
        "priority": show(reason.priority) if top else None,
        "since": reason.since if top else None,
        "origin": reason.origin and str(reason.origin),
        "grounds": reason.grounds() if top and not is_only_its_part(reason) else None,
        "plan": reason.plan,
        "evidence": list(map(str, reason.evidence)),
        "notes": reason.notes,
        "failure": reason.failure,
        "retry": reason.retry_at,
    }


def _option(option: Weighed) -> dict[str, Any]:
    """JSON has no infinity, so a value goes as text too."""
    value = None if option.value is None else float(option.value)
    return {
        "label": option.label,
        "mark": option.mark,
        "depth": option.depth,
        "value": value if value is not None and math.isfinite(value) else None,
        "figure": "" if value is None else f"{value:.2g}" if 0 < abs(value) < 0.1 else show(value),
        "note": option.note,
        "curve": list(map(float, option.curve)) if all(map(math.isfinite, option.curve)) else [],
    }


def _brain(choice: Choice, outer: Sequence[Choice]) -> dict[str, Any]:
    """Its `key` tells it from the agent's other brains, from one moment to the next."""
    namesakes = sum((each.brain, each.name) == (choice.brain, choice.name) for each in outer)
    return {
        "key": f"{choice.brain}: {choice.name}" + f" ({namesakes + 1})" * bool(namesakes),
        "kind": choice.brain,
        "name": choice.name,
        "words": str(choice),
        "form": choice.form,
        "serves": choice.serves,
        "options": list(map(_option, choice.options)),
        "arrows": [[arrow.source, arrow.target, arrow.label, arrow.taken] for arrow in choice.arrows],
    }


def account(why: Explanation) -> dict[str, Any]:
    recent = recent_refusal(why)
    return {
        "summary": why.summary,
        "chain": [_goal(reason, top=reason is why.chain[0]) for reason in why.chain],
        "brains": [_brain(choice, why.choices[:place]) for place, choice in enumerate(why.choices)],
        "action": show_call(why.action, why.args) if why.action else why.waiting,
        "aside": [_goal(reason, top=True) for reason in why.put_aside],
        "background": why.background,
        "remarks": [
            remark
            for remark in (why.failure and f"Its last failure: {why.failure}.", why.part, recent and str(recent))
            if remark
        ],
    }


def beliefs(moment: Moment, memory: Memory, *, with_truth: bool) -> dict[str, Any]:
    """Each fact is a name, a value, and the true value if that differs."""

    def entry(id: EntityId) -> dict[str, Any]:
        record = memory.records[id]
        truth = moment.entities[id][1] if with_truth and id in moment.entities else {}
        facts = [[name, worded(fact.value), worded(truth.get(name, fact.value))] for name, fact in record.facts.items()]
        told = next((fact.via for fact in record.facts.values() if fact.source == "told"), None)
        return {
            "ref": ref(id),
            "class": record.kind.name,
            "status": status_of(record),
            "time": None if record.live else round(record.time, 3),
            "teller": None if told is None else str(told),
            "gone": with_truth and id not in moment.entities and not record.kind.is_event and record.present,
            "facts": [[name, value, None if true == value else true] for name, value, true in facts],
        }

    ids = sorted(memory.records, key=lambda id: (id != memory.me, memory.nearness(id)))
    return {"listed": list(map(entry, ids[:_MOST_BELIEFS])), "more": max(len(ids) - _MOST_BELIEFS, 0)}
