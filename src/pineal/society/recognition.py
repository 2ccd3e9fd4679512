"""Infers another's hidden goal from what it is seen to do."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pineal.brains.core.brain import check_count
from pineal.brains.core.tables import freshen
from pineal.brains.learning.memories import as_data, begun, opened
from pineal.contract.errors import suggest
from pineal.contract.values import is_number, show
from pineal.protocol.codec import label
from pineal.society.facts import part_of

_KIND = "recogniser"
_ODD = 0.05  # How likely an act is, against its likeliest, for a goal that it does not serve.
_LEAST = -12.0  # No goal falls further behind, as a logarithm, so that a change of mind is soon seen.


@dataclass(frozen=True)
class Guess:
    """The likeliest of another's goals, and the chance of each."""

    goal: str
    chance: float
    chances: Mapping[str, float]
    reason: str

    def __str__(self) -> str:
        return f"{self.goal} ({self.chance:.0%}), as {self.reason}"


class Recogniser:
    """`cost(goal, state)` is what it would still cost to reach a goal from a state, such as a position.

    One who has brought a goal nearer by `scale` more than another is thought e times as likely to be after it. It keeps
    track of the `most` latest people in `memory`, a dict of plain data.
    """

    def __init__(
        self,
        goals: Iterable[str],
        cost: Callable[[str, Any], float],
        *,
        scale: float = 1.0,
        most: int = 100,
        memory: Any = None,
    ) -> None:
        self.goals = () if isinstance(goals, str) else tuple(goals)
        if not (self.goals and all(isinstance(goal, str) for goal in self.goals) and callable(cost)):
            raise TypeError("Recogniser takes a list of the goals' names, and then a function cost(goal, state)")
        if not (is_number(scale) and 0 < scale < math.inf):
            raise ValueError(f"scale is a cost, above 0; not {show(scale)}")
        check_count(most, "most")
        self._cost, self._scale, self._most = cost, scale, most
        self.memory = begun(opened({} if memory is None else memory, _KIND), _KIND, people={})

    def _record(self, who: Any) -> dict[str, Any]:
        blank: dict[str, Any] = {"states": [], "scores": {}, "acts": {}}
        return freshen(self.memory["people"], label(part_of(who, "who")), blank, self._most)  # type: ignore[no-any-return]

    def _weigh(self, record: dict[str, Any], evidence: Mapping[str, float]) -> None:
        scores = {goal: record["scores"].get(goal, 0.0) + evidence[goal] for goal in self.goals}
        if (best := max(scores.values())) > -math.inf:
            record["scores"] = {goal: max(score - best, _LEAST) for goal, score in scores.items()}

    def _priced(self, goal: str, state: Any) -> float:
        if not (is_number(cost := self._cost(goal, state)) and cost >= 0):
            raise ValueError(f"cost(goal, state) gives a number, 0 or more; not {show(cost)}")
        return float(cost)

    def see(self, who: Any, state: Any) -> None:
        """Both this state and the last are costed now, so what others have done meanwhile is not put down to it."""
        state, record = as_data(state, "a state"), self._record(who)
        for last in record["states"]:
            costs = {goal: (self._priced(goal, last), self._priced(goal, state)) for goal in self.goals}
            nearer = {goal: -math.inf if math.isinf(now) else min(was - now, 1e9) for goal, (was, now) in costs.items()}
            self._weigh(record, {goal: gain / self._scale for goal, gain in nearer.items()})
        record["states"] = [state]

    def see_act(self, who: Any, act: str, serves: Iterable[str]) -> None:
        """It has done something that is a step only to these goals. The same act twice running counts once."""
        serves = [serves] if isinstance(serves, str) else list(serves)
        for goal in (goal for goal in serves if goal not in self.goals):
            raise ValueError(f"there is no goal {goal!r}; {suggest(goal, self.goals)}")
        record = self._record(who)
        if record.get("act") != act:
            record["act"], record["acts"] = act, record["acts"] | dict.fromkeys(serves, str(act))
            self._weigh(record, {goal: 0 if goal in serves else math.log(_ODD) for goal in self.goals})

    def guess(self, who: Any) -> Guess | None:
        """None until something has told one goal from another."""
        record = self.memory["people"].get(label(part_of(who, "who")), {"scores": {}})
        odds = {goal: math.exp(record["scores"].get(goal, _LEAST)) for goal in self.goals}
        if len(set(odds.values())) == 1:
            return None
        chances = {goal: odds[goal] / sum(odds.values()) for goal in sorted(odds, key=lambda goal: -odds[goal])}
        act = record["acts"].get(goal := next(iter(chances)))
        return Guess(goal, chances[goal], chances, f"it was seen to {act}" if act else "its moves have led that way")
