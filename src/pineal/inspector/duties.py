"""A player's part in a story: the objectives that the body's own mind would have had."""

from typing import Any

from pineal.contract.errors import ContractError
from pineal.contract.values import EntityId
from pineal.mind import arguments
from pineal.mind.adoption import candidates
from pineal.mind.goals import Goal
from pineal.mind.mind import Mind
from pineal.mind.runtime import Runtime
from pineal.protocol.parts import Objective
from pineal.protocol.requests import Achieved

Duty = tuple[str, tuple[EntityId, ...]]  # An objective's key, and the entities that it is for.

_MOST_LISTED, _MOST_TRIED = 6, 200


class Duties:
    """The director hears that one is achieved when its goal's `done` holds, or with none, when the player says so."""

    def __init__(self) -> None:
        self._goals: dict[str, tuple[Objective, Goal | None]] = {}
        self._reported: set[Duty] = set()
        self._claimable: dict[str, Duty] = {}  # By its words.

    def review(self, seat: Runtime, mind: Mind | None, objectives: tuple[Objective, ...]) -> list[list[Any]]:
        """The words for each that is due, and whether the player must say when it is done."""
        known, self._goals, self._claimable = self._goals, {}, {}
        due: dict[str, float] = {}
        for objective in objectives:
            same = objective.key in known and known[objective.key][0] == objective
            goal = known[objective.key][1] if same else _serving(mind, seat.id, objective)
            self._goals[objective.key] = objective, goal
            for ids in candidates(seat.memory, goal)[:_MOST_TRIED] if goal else [()]:
                if (objective.key, ids) not in self._reported:
                    due |= self._due(seat, objective, goal, ids)
        ranked = sorted(due, key=lambda words: (words not in self._claimable, -due[words]))[:_MOST_LISTED]
        owed = (str(norm) for norm in seat.part.norms if norm.kind == "obligation")
        return [[words, words in self._claimable] for words in (*ranked, *owed)]

    def _due(
        self, seat: Runtime, objective: Objective, goal: Goal | None, ids: tuple[EntityId, ...]
    ) -> dict[str, float]:
        memory, words, rank = seat.memory, objective.goal.replace("_", " "), 0.0
        if goal:
            bound = {"me": seat.id, **goal._bound(ids)}
            if goal._when and not goal._when.holds(memory, bound):
                return {}
            if goal._done and goal._done.holds(memory, bound):
                if objective.watched:
                    self._report(seat, (objective.key, ids))
                return {}
            words = goal._describe(arguments.with_beliefs(memory, goal._parameters, bound))
            rank = (goal._priority and goal._priority.number(memory, bound)) or 0.0
        if objective.watched and not (goal and goal._done):
            self._claimable[words] = objective.key, ids
        return {words: rank}

    def claim(self, seat: Runtime, words: str) -> None:
        if words in self._claimable:
            self._report(seat, self._claimable.pop(words))

    def _report(self, seat: Runtime, duty: Duty) -> None:
        self._reported.add(duty)
        seat.link.post(Achieved, *duty)


def _serving(mind: Mind | None, id: EntityId, objective: Objective) -> Goal | None:
    try:
        return mind._serving(id, objective) if mind else None
    except ContractError:
        return None
