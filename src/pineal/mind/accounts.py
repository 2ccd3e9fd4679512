"""Reads off an agent what a recording needs, to answer "why?" and "why not?" without it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pineal.contract.values import NOTHING, EntityId, show
from pineal.mind.intentions import Intention
from pineal.mind.mind import Mind
from pineal.mind.pursuit import as_clause
from pineal.protocol.explanation import Explanation
from pineal.protocol.standing import Account, Standing

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime


def standing_of(runtime: "Runtime") -> Standing:
    """Of two goals with one text, the running one comes last."""
    adoption, player, part = runtime.adoption, runtime.player, runtime.part
    held = tuple(
        (pursuit.goal._serves or pursuit.goal._name, pursuit.text, _status(runtime, intention, pursuit.text))
        for intention in sorted(runtime.intentions.held.values(), key=lambda each: each.running)
        for pursuit in intention.pursuit.family()
        if not pursuit.goal._unspoken
    )
    if not (adoption.achieved or adoption.memos or player):
        return Standing(held)
    return Standing(
        held,
        {(goal._name, ids): time for (goal, ids), time in adoption.achieved.items()} or NOTHING,
        {(goal._name, ids): dict(memo) for (goal, ids), memo in adoption.memos.items() if memo} or NOTHING,
        frozenset((goal._name, ids) for goal, ids in player.settled) if player else frozenset(),
        part.waits,
        part.roles,
        part.scenes,
    )


def _status(runtime: "Runtime", intention: Intention, text: str) -> str:
    me, current = runtime.id, runtime.intentions.current
    if intention.running and not intention.pursuit.lending:
        return f'{me} is trying to "{text}" now.'
    if intention.retry and (failure := intention.pursuit.failure):
        return f'{me} tried to "{text}", but {as_clause(failure)}. It will try again by {intention.retry[0]:.1f} s.'
    if runtime.intentions.suspended:
        return f'{me} is suspended, and will turn to "{text}" when the game resumes it.'
    if current is None:
        return f'{me} is about to "{text}".'
    loser = f'"{text}" (priority {show(intention.priority)})'
    winner = f'"{current.pursuit.text}" (priority {show(current.priority)})'
    tie = ", which won the tie" if current.priority == intention.priority else ""
    return f"{me} has put aside {loser} for {winner}{tie}."


@dataclass(slots=True)
class _Noted:
    """What an agent last gave. It is changed in place, since what lives for some steps brings on full collections."""

    birth: int
    decision: Explanation | None = None
    standing: Standing | None = None
    goals: tuple[Any, ...] | None = None


class Auditor:
    """Shown each agent after it has woken, it keeps what has changed."""

    def __init__(self) -> None:
        self.accounts: list[Account] = []
        self._last: dict[EntityId, _Noted] = {}
        self._charters: dict[tuple[Mind, int], tuple[dict[str, Any], ...]] = {}

    def note(self, runtime: "Runtime") -> None:
        last, mind = self._last.get(runtime.id), runtime.mind
        if last is None or last.birth != runtime.birth:
            last = self._last[runtime.id] = _Noted(runtime.birth)
        decision = standing = charters = None
        if (latest := runtime.trace.latest) is not last.decision:
            decision = last.decision = latest
        if (present := standing_of(runtime)) != last.standing:
            standing = last.standing = present
        objectives = tuple(runtime.player.objectives.values()) if runtime.player else ()
        if (goals := (mind, len(mind._goals), objectives)) != last.goals:
            last.goals, charters = goals, self._own(mind) + tuple(goal._as_data() for goal in objectives)
        if not (decision is None and standing is None and charters is None):
            self.accounts.append((runtime.id, decision, standing, charters))

    def _own(self, mind: Mind) -> tuple[dict[str, Any], ...]:
        if (key := (mind, len(mind._goals))) not in self._charters:
            self._charters[key] = tuple(goal._as_data() for goal in mind._goals)
        return self._charters[key]

    def forget(self, id: EntityId) -> None:
        self._last.pop(id, None)
