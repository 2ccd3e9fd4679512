"""Refuses an action that would reach a landmark out of turn, unless the way to that landmark lies through it."""

from collections.abc import Mapping
from typing import Any

from pineal.contract.actions import Action
from pineal.story.duties import Duties, meets, names_of
from pineal.story.foresight import Foreseen
from pineal.story.plot import Landmark, Rule
from pineal.story.setting import Setting
from pineal.story.stage import Stage
from pineal.story.state import DutyKey

Bound = Mapping[str, Any]


class Order:
    def __init__(self, setting: Setting, stage: Stage, duties: Duties) -> None:
        self._setting, self._stage, self._duties = setting, stage, duties

    def objection(self, action: Action, bound: Bound, doers: list[Bound]) -> tuple[Landmark, str] | None:
        """A landmark that it would reach too early, and what comes first. `doers` has the arguments of each."""
        setting, effects = self._setting, action.effects
        touched = [mark for mark, _ in self._stage.pending() if effects or action.name in mark.did]
        if not (guarded := [mark for mark in touched if not mark.early and self._stage.out_of_turn(mark)]):
            return None
        after = Foreseen(setting.mirror, effects.values(setting.mirror, bound) if effects else {})
        brought = {mark.name for mark in touched if self._brings(mark, action, doers, after)}

        def outlasts(rule: Rule, key: DutyKey) -> bool:
            if rule.state:
                return not setting.holds(rule.state, rule.scene, names_of(rule, key), after)
            return not any(meets(rule, key, action, own) for own in doers)

        for mark in (mark for mark in guarded if mark.name in brought):
            earlier = self._before(mark.name)
            waiting = [name for name in earlier if name not in brought]
            # A deed is spent on the earlier landmark. A state must come about once already for one in between.
            spent_on = earlier if mark.did else [name for each in waiting for name in self._before(each)]
            if not brought.isdisjoint(spent_on):
                continue
            if waiting:
                return mark, f'"{waiting[0]}" comes first'
            if cause := self._duties.holding_up(lambda r, key: r.before == mark.name and outlasts(r, key)):  # noqa: B023 - it is called at once
                return mark, cause
        return None

    def _before(self, name: str) -> list[str]:
        """The landmarks that must be reached before it and have not been, nearest first."""
        landmarks, reached, found = self._setting.plot.landmarks, self._setting.state.reached, [name]
        for each in found:
            found += [other for other in landmarks[each].after if other not in reached and other not in found]
        return found[1:]

    def _brings(self, landmark: Landmark, action: Action, doers: list[Bound], after: Foreseen) -> bool:
        if landmark.did:
            return any(self.counts(landmark, action, own, after) for own in doers)
        if landmark.said or landmark.achieved or (when := landmark.when) is None:
            return False
        return self._setting.holds(when, landmark.scene, scope=after) and not self._setting.holds(when, landmark.scene)

    def counts(self, landmark: Landmark, action: Action, bound: Bound, scope: Foreseen | None = None) -> bool:
        """Whether it is the deed that the landmark asks for."""
        if action.name not in landmark.did:
            return False
        if landmark.by and bound["me"] not in self._setting.concerned(landmark.by, landmark.scene):
            return False
        return (when := landmark.did[action.name]) is None or self._setting.holds(when, landmark.scene, bound, scope)
