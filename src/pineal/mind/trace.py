"""Keeps the decisions that an agent really made, so that it can be asked about them afterwards."""

import bisect
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from pineal.contract.values import EPSILON, EntityId
from pineal.mind.intentions import Intention
from pineal.mind.mind import MOST_DECISIONS
from pineal.mind.pursuit import Pursuit, as_clause, as_fact
from pineal.mind.tasks import Now
from pineal.protocol.explanation import Explanation, Reason, Refusal
from pineal.protocol.requests import Act

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

WINDOW = 600.0  # Seconds of decisions that are kept, unless there are more than the mind allows.
_MOST_ASIDE = 8


class Sealed(Struct, frozen=True, gc=False):
    """A decision from another process. Few are ever asked for, so it stays in bytes until it is."""

    time: float
    data: bytes
    read: Callable[[bytes], Explanation]


def _opened(decision: Explanation | Sealed) -> Explanation:
    return decision.read(decision.data) if isinstance(decision, Sealed) else decision


class Trace:
    __slots__ = ("_complete", "_decisions", "_me", "_most", "_now", "_set_back", "failure", "refusal")

    def __init__(self, me: EntityId, now: Now, most: int = MOST_DECISIONS) -> None:
        self._me = me
        self._most = most
        self._now = now
        self._decisions: list[Explanation | Sealed] = []
        self._complete = True
        self.failure: str | None = None
        self.refusal: Refusal | None = None  # The latest.
        self._set_back: Collection[str] = ()  # The goal that failed, and those that it served.

    @property
    def latest(self) -> Explanation | None:
        return _opened(self._decisions[-1]) if self._decisions else None

    def state(self) -> dict[str, Any]:
        """Only the latest decision is saved."""
        return {
            "latest": self.latest,
            "failure": self.failure,
            "set_back": set(self._set_back),
            "refusal": self.refusal,
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.failure, self._set_back = state["failure"], state["set_back"]
        self.refusal = state.get("refusal")
        if latest := state["latest"]:
            self._decisions, self._complete = [latest], False

    def failed(self, pursuit: Pursuit, cause: str, verb: str = "failed") -> None:
        self.failure = f'"{pursuit.text}" {verb} at {self._now.time:.1f} s, since {cause}'
        self._set_back = {pursuit.text, *(each.text for each in pursuit.callers())}

    def refused(self, name: str, request: str, reason: str) -> None:
        self.refusal = Refusal(self._now.time, name, request, reason)

    def achieved(self, pursuit: Pursuit) -> None:
        """A failure that has been made good is no longer worth naming."""
        if pursuit.text in self._set_back:
            self.failure, self._set_back = None, ()

    def record(self, decision: Explanation | Sealed) -> None:
        decisions = self._decisions
        if (
            decisions
            and isinstance(last := decisions[-1], Explanation)
            and replace(last, time=decision.time) == decision
        ):
            return
        decisions.append(decision)
        while len(decisions) > self._most or (len(decisions) > 1 and decisions[1].time < decision.time - WINDOW):
            del decisions[0]
            self._complete = False

    def keep_latest(self) -> Explanation | None:
        """Drop all but the latest, where another keeps the history, and return that."""
        del self._decisions[:-1]
        return self.latest

    def at(self, time: float) -> Explanation:
        index = bisect.bisect_right(self._decisions, time + EPSILON, key=lambda decision: decision.time)
        if index:
            return replace(_opened(self._decisions[index - 1]), time=time)
        if self._complete:
            return unborn(self._me, time)
        raise ValueError(
            f"{self._me}'s decisions before {self._decisions[0].time:.1f} s are no longer kept; "
            f"an agent keeps its last {WINDOW:g} s, at most {self._most} decisions, and none from before a load"
        )


def unborn(me: EntityId, time: float) -> Explanation:
    return Explanation(me, time, verdict=f"At {time:.1f} s, {me} had not yet begun to think.")


def reason_for(intention: Intention) -> Reason:
    when, entities = intention.pursuit.goal._when, intention.pursuit.entities
    condition = None if when is None or when.source is True else as_fact(when)
    if when and when.source is True and entities:
        condition = f"it knew of {' and '.join(map(str, entities))}"
    return replace(
        _reason(intention.pursuit),
        priority=intention.priority,
        since=intention.since,
        asked_by=intention.asked_by,
        origin=intention.origin,
        condition=condition,
        retry_at=intention.retry[0] if intention.retry else None,
    )


def _reason(pursuit: Pursuit) -> Reason:
    return Reason(
        pursuit.text,
        evidence=pursuit.evidence,
        plan=pursuit.plan.name if pursuit.plan and len(pursuit.goal._plans) > 1 else None,
        notes=tuple(pursuit.notes),
        failure=as_clause(pursuit.failure) if pursuit.failure else None,
        failed_at=pursuit.failed_at if pursuit.failure else None,
    )


def _focus(runtime: "Runtime") -> tuple[Intention | None, Act | None, list[Pursuit]]:
    """The goal, action and sub-goals to speak of. The newest request has the body, unless it leaves the body free."""
    current = runtime.intentions.current
    acting = [
        (runtime.takes_body(handle), handle._request, intention, pursuit)
        for intention in runtime.intentions.held.values()
        for pursuit in intention.pursuit.family()
        for handle in pursuit.handles
        if handle._request and not handle._cancelled and not handle._recalled
    ]
    acting.sort(key=lambda each: (each[0], each[1].number), reverse=True)
    for takes_body, request, intention, pursuit in acting:
        if takes_body or current is None or intention is current:
            return intention, request, pursuit.chain()
    return current, None, current.pursuit.chain() if current else []


def explain(runtime: "Runtime") -> Explanation:
    """The present state of mind. Reads only; evaluates nothing."""
    return runtime.tenant.explain(_of_goals(runtime)) if runtime.tenant else _of_goals(runtime)


def _of_goals(runtime: "Runtime") -> Explanation:
    held = list(runtime.intentions.held.values())
    focus, request, whole = _focus(runtime)
    chain = [pursuit for pursuit in whole if not pursuit.goal._unspoken]
    named = {pursuit.text for pursuit in chain}  # One goal may be held twice, as its own and on request.
    aside = []
    for intention in sorted(held, key=lambda each: (-each.priority, each.asked_by is None)):
        if intention.pursuit.text not in named and (not intention.background or intention.retry):
            aside.append(intention)
            if intention.asked_by is not None:
                named.add(intention.pursuit.text)
    return Explanation(
        runtime.id,
        runtime.memory.now,
        goal=chain[0].text if chain else None,
        action=request.action if request else None,
        args=request.own_args if request else (),
        chain=(reason_for(focus), *map(_reason, chain[1:])) if focus else (),
        put_aside=tuple(map(reason_for, aside[:_MOST_ASIDE])),
        background=tuple(i.pursuit.text for i in held if i.background and i.running and i is not focus),
        waiting=whole[-1].task.waiting if whole and whole[-1].task else None,
        failure=runtime.trace.failure,
        verdict=f"{runtime.id} is suspended by the game." if runtime.intentions.suspended else None,
        body=request.body if request else None,
        refusal=runtime.trace.refusal,
        part=None if chain else runtime.part.describe(),
        choices=tuple(replace(c, serves=n) if n else c for n, pursuit in enumerate(chain) for c in pursuit.choices),
    )
