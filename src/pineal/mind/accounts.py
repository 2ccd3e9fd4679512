"""Reads off an agent what a recording needs, to answer "why?" and "why not?" without it."""

from typing import TYPE_CHECKING, Any

from pineal.contract.values import NOTHING, EntityId, show
from pineal.mind.intentions import Intention
from pineal.mind.mind import Mind
from pineal.mind.pursuit import as_clause
from pineal.protocol.standing import Account, Standing

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_NEVER = (None,) * 4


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


class Auditor:
    """Shown each agent after it has woken, it keeps what has changed."""

    def __init__(self) -> None:
        self.accounts: list[Account] = []
        self._last: dict[EntityId, tuple[Any, ...]] = {}
        self._charters: dict[tuple[Mind, int], tuple[dict[str, Any], ...]] = {}

    def note(self, runtime: "Runtime") -> None:
        decision, standing, mind = runtime.trace.latest, standing_of(runtime), runtime.mind
        objectives = tuple(runtime.player.objectives.values()) if runtime.player else ()
        goals = mind, len(mind._goals), objectives
        last = self._last.get(runtime.id, _NEVER)
        last = last if last[0] == runtime.birth else _NEVER
        changed = decision is not last[1], standing != last[2], goals != last[3]
        if any(changed):
            self._last[runtime.id] = runtime.birth, decision, standing, goals
            charters = self._own(mind) + tuple(goal._as_data() for goal in objectives) if changed[2] else None
            self.accounts.append(
                Account(runtime.id, decision if changed[0] else None, standing if changed[1] else None, charters)
            )

    def _own(self, mind: Mind) -> tuple[dict[str, Any], ...]:
        if (key := (mind, len(mind._goals))) not in self._charters:
            self._charters[key] = tuple(goal._as_data() for goal in mind._goals)
        return self._charters[key]

    def forget(self, id: EntityId) -> None:
        self._last.pop(id, None)
