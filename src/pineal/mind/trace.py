"""Keeps the decisions that an agent really made, so that it can be asked about them afterwards."""

import bisect
from collections import deque
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pineal.contract.errors import ActionFailed
from pineal.contract.values import EPSILON, EntityId
from pineal.mind.intentions import Intention
from pineal.mind.pursuit import Pursuit
from pineal.protocol.explanation import Explanation, Reason

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

WINDOW = 600.0  # Seconds of decisions that are kept,
MOST_DECISIONS = 1000  # unless there are more than this many.
_MOST_ASIDE = 8


class Trace:
    def __init__(self, me: EntityId) -> None:
        self._me = me
        self._decisions: deque[Explanation] = deque()
        self._complete = True
        self.failure: str | None = None

    def failed(self, goal: str, failure: ActionFailed) -> None:
        self.failure = f'"{goal}" failed, since {failure.reason}'

    def record(self, decision: Explanation) -> None:
        decisions = self._decisions
        if decisions and replace(decisions[-1], time=decision.time) == decision:
            return
        decisions.append(decision)
        while len(decisions) > MOST_DECISIONS or (len(decisions) > 1 and decisions[1].time < decision.time - WINDOW):
            decisions.popleft()
            self._complete = False

    def at(self, time: float) -> Explanation:
        index = bisect.bisect_right(self._decisions, time + EPSILON, key=lambda decision: decision.time)
        if index:
            return replace(self._decisions[index - 1], time=time)
        if self._complete:
            return Explanation(self._me, time, verdict=f"At {time:.1f} s, {self._me} had not yet begun to think.")
        raise ValueError(
            f"{self._me}'s decisions before {self._decisions[0].time:.1f} s are no longer kept; "
            f"an agent keeps its last {WINDOW:g} s, and at most {MOST_DECISIONS} decisions"
        )


def reason_for(intention: Intention) -> Reason:
    when = intention.pursuit.goal._when
    return replace(
        _reason(intention.pursuit),
        priority=intention.priority,
        since=intention.since,
        asked_by=intention.asked_by,
        condition=None if when is None or when.source is True else f"{when.text} held" if when.opaque else when.text,
        retry_at=intention.retry[0] if intention.retry else None,
    )


def _reason(pursuit: Pursuit) -> Reason:
    return Reason(
        pursuit.text,
        evidence=pursuit.evidence,
        plan=pursuit.plan.name if pursuit.plan and len(pursuit.goal._plans) > 1 else None,
        notes=tuple(pursuit.notes),
        failure=pursuit.failure.reason if pursuit.failure else None,
    )


def _chain(intention: Intention) -> list[Pursuit]:
    chain = [intention.pursuit]
    while chain[-1].child:
        chain.append(chain[-1].child)
    return chain


def explain(runtime: "Runtime") -> Explanation:
    """The present state of mind. Reads only; evaluates nothing."""
    held, focus = list(runtime.intentions.held.values()), runtime.intentions.current
    acting = [
        (handle._request, intention)
        for intention in held
        for pursuit in _chain(intention)
        for handle in pursuit.handles
        if not handle.done and not handle._cancelled
    ]
    # The newest request has the body, unless it leaves the body free.
    actions = runtime.model.actions
    acting.sort(key=lambda pair: (pair[0].action in actions and not actions[pair[0].action].free, pair[0].number))
    if acting and (focus is None or (acting[-1][0].action in actions and not actions[acting[-1][0].action].free)):
        focus = acting[-1][1]
    request = next((request for request, intention in reversed(acting) if intention is focus), None)
    chain = _chain(focus) if focus else []
    aside = [i for i in held if i is not focus and (not i.background or i.retry)]
    aside.sort(key=lambda intention: (-intention.priority, intention.asked_by is None))
    args = request.args if request else ()
    if request and request.joint and request.joint.lead != runtime.id:
        args = (request.joint.lead, *args[1:])
    return Explanation(
        runtime.id,
        runtime.memory.now,
        goal=chain[0].text if chain else None,
        action=request.action if request else None,
        args=args,
        chain=(reason_for(focus), *map(_reason, chain[1:])) if focus else (),
        put_aside=tuple(map(reason_for, aside[:_MOST_ASIDE])),
        background=tuple(i.pursuit.text for i in held if i.background and i.running and i is not focus),
        waiting=chain[-1].task.waiting if chain and chain[-1].task else None,
        failure=runtime.trace.failure,
    )
