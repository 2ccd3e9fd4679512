"""An agent's part in a story: it turns objectives into goals, and dependencies into agreements."""

from typing import TYPE_CHECKING

from pineal.contract.errors import ActionFailed, ContractError
from pineal.contract.values import EntityId
from pineal.mind.goals import Goal
from pineal.mind.mind import Agreement
from pineal.mind.pursuit import DROPPED
from pineal.protocol.parts import Objective, Part
from pineal.protocol.requests import Achieved

if TYPE_CHECKING:
    from pineal.mind.adoption import Key
    from pineal.mind.runtime import Runtime


class Player:
    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime
        self.part = Part()
        self.objectives: dict[str, Goal] = {}
        self.settled: set[Key] = set()  # Shared objectives that need nobody any more.
        self._reported: set[Key] = set()
        self._goals: list[Goal] = []
        self._own = -1  # How many goals its mind had when `_goals` was made.

    @property
    def goals(self) -> list[Goal]:
        """Those that it may adopt now. An objective takes the place of the goal that it is a copy of."""
        own = self._runtime.mind._goals
        if self._own != len(own):
            served = {goal._declared for goal in self.objectives.values()}
            goals = [*self.objectives.values(), *(goal for goal in own if goal not in served)]
            self._goals, self._own = [goal for goal in goals if not self.sets_aside(goal)], len(own)
        return self._goals

    def sets_aside(self, goal: Goal) -> bool:
        return self.part.waits and goal._needs_scene

    def take(self, part: Part) -> None:
        runtime, before, self.part = self._runtime, self.objectives, part
        made = {each.key: self._goal(each, before.get(each.key)) for each in part.objectives}
        self.objectives, self._own = {key: goal for key, goal in made.items() if goal}, -1
        self.settled = {
            (self.objectives[key], ids) for key, done in part.settled.items() if key in self.objectives for ids in done
        }
        gone = set(before.values()) - set(self.objectives.values())
        self._reported = {key for key in self._reported if key[0] not in gone}
        for intention in list(runtime.intentions.held.values()):
            if intention.asked_by is None and (
                intention.pursuit.goal not in self.goals or intention.key in self.settled
            ):
                runtime.intentions.end(intention, failure=ActionFailed("it is no longer its part", code=DROPPED))
        runtime.adoption.start_over(gone)

    def _goal(self, objective: Objective, earlier: Goal | None) -> Goal | None:
        if earlier and earlier._objective == objective:
            return earlier
        try:
            return self._runtime.mind._serving(self._runtime.id, objective)
        except ContractError as error:
            self._runtime.crashed(f"the objective at {objective.place}", error)
            return None

    def achieved(self, key: "Key") -> None:
        objective = key[0]._objective
        if objective and objective.watched and key not in self._reported:
            self._reported.add(key)
            self._runtime.link.post(Achieved, objective.key, key[1])

    def agreements(self, name: str, sender: EntityId) -> list[Agreement]:
        """What it owes to the sender's role. Raises ActionFailed if its mind cannot do that."""
        goal = self._runtime.mind._find_goal(name)
        names = (name, goal._text) if goal else (name,)
        owed = [service for service in self.part.services if service.name in names and sender in service.clients]
        try:
            return [self._runtime.mind._agreement(name, True, each.priority or 0, each.origin) for each in owed]
        except ContractError:
            reason = f"{self._runtime.id} ought to {name} when asked, but its mind has no such goal"
            raise ActionFailed(reason, code="unknown_action") from None
