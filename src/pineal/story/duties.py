"""Follows obligations from when they arise until they are met, broken or lapse; and states that are forbidden."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from pineal.contract.actions import Action
from pineal.story.plot import Rule
from pineal.story.setting import Setting
from pineal.story.state import Duty, DutyKey


def names_of(rule: Rule, key: DutyKey) -> dict[str, Any]:
    return {"me": key[1], **({rule.each[0]: key[2]} if rule.each else {})}


def task_of(rule: Rule, key: DutyKey) -> str:
    """What is owed, in words that follow "must"."""
    about = "" if key[2] is None else f" {key[2]}"
    if rule.state:
        return f"bring about {rule.state.text}" + (about and f" for{about}")
    return " or ".join(rule.actions) + about


def meets(rule: Rule, key: DutyKey, action: Action, bound: Mapping[str, Any]) -> bool:
    """Whether it is the action that is owed, by the one who owes it."""
    if key[1] != bound["me"] or action.name not in rule.actions:
        return False
    named = [other for p in action.parameters for _, other in p.type.entities(bound[p.name])]
    named += [bound[p.name] for p in action.parameters if p.type.form == "any"]
    return key[2] is None or key[2] in named


class Duties:
    def __init__(self, setting: Setting) -> None:
        self._setting, self._duties, self._rules = setting, setting.state.duties, setting.plot.rules
        self._followed = [rule for rule in self._rules.values() if rule.kind == "obligation" or rule.state]
        self._roles: dict[DutyKey, str] = {}

    def owed(self) -> Iterator[tuple[Rule, DutyKey, Duty]]:
        return ((self._rules[key[0]], key, duty) for key, duty in list(self._duties.items()) if duty.status != "closed")

    def review(self, *, states: bool = True) -> None:
        """Without `states`, those that are forbidden are left for the next time."""
        setting = self._setting
        self._roles = {
            (rule.name, id, about): role
            for rule in self._followed
            if setting.in_force(rule)
            for id, role in setting.concerned(rule.parties, rule.scene).items()
            for about in (setting.members(rule.each[1:]) if rule.each else [None])
            if about != id
        }
        for key in [key for key in self._duties if key not in self._roles]:
            self._close(key)
            del self._duties[key]
        for key in self._roles:
            rule = self._rules[key[0]]
            if rule.kind == "obligation":
                self._follow_obligation(rule, key)
            elif states:
                self._follow_state(rule, key)

    def _follow_state(self, rule: Rule, key: DutyKey) -> None:
        assert rule.state
        if not self._setting.follows(rule.state, rule.scene, names_of(rule, key)):
            self._duties.pop(key, None)
        elif key not in self._duties:
            self._duties[key] = Duty(0, None, "closed")
            self._setting.violate(rule, self._roles[key], names_of(rule, key), reason=rule.state.text)

    def _follow_obligation(self, rule: Rule, key: DutyKey) -> None:
        setting, names, duty = self._setting, names_of(rule, key), self._duties.get(key)
        called_for = rule.when is None or setting.follows(rule.when, rule.scene, names)
        if duty and duty.status == "closed":
            if not called_for:
                del self._duties[key]
            return
        if duty is None and (not called_for or rule.before in setting.state.reached):
            return
        excused = rule.unless is not None and setting.follows(rule.unless, rule.scene, names)
        met = rule.state is not None and setting.follows(rule.state, rule.scene, names)
        if duty is None:
            if not (excused or met):
                deadline = None if rule.within is None else setting.clock.time + rule.within
                self._duties[key] = Duty(setting.state.next_number(), deadline)
                setting.outdate([key[1]])
        elif excused or met:
            self._close(key)
        elif duty.status == "owed" and duty.deadline is not None and setting.clock.reached(duty.deadline):
            self._break(rule, key, f"within {rule.within:g} s")

    def _close(self, key: DutyKey) -> None:
        if self._duties[key].status != "closed":
            self._duties[key].status = "closed"
            self._setting.outdate([key[1]])

    def _break(self, rule: Rule, key: DutyKey, limit: str) -> None:
        if rule.enforced:
            self._duties[key].status = "overdue"
        else:
            self._close(key)
        role = self._roles.get(key) or self._setting.concerned(rule.parties, rule.scene).get(key[1], "")
        self._setting.violate(rule, role, names_of(rule, key), reason=f"it did not {task_of(rule, key)} {limit}")

    def _expire(self, which: Callable[[Rule], bool], limit: str) -> None:
        for rule, key, duty in self.owed():
            if which(rule) and duty.status == "owed":
                self._break(rule, key, limit)
            if which(rule):
                self._close(key)

    def landmark_reached(self, name: str) -> None:
        self._expire(lambda rule: rule.before == name, f'before "{name}"')
        self.review(states=False)  # It may call for another, which then holds up what follows.

    def landmarks_lost(self, names: Collection[str]) -> None:
        """What was owed before one of them can be owed again."""
        for key in [key for key in self._duties if self._rules[key[0]].before in names]:
            del self._duties[key]

    def scene_ends(self, name: str) -> None:
        """That is the deadline of each of its obligations that has no other."""
        self._expire(lambda r: r.scene == name and r.within is None and r.before is None, "before the scene ended")
        for key in [key for key in self._duties if self._rules[key[0]].scene == name]:
            del self._duties[key]

    def holding_up(self, which: Callable[[Rule, DutyKey], bool]) -> str | None:
        """The first enforced one of these that is owed, in words."""
        held = ((rule, key) for rule, key, _ in self.owed() if rule.enforced and which(rule, key))
        return next(
            (f'{key[1]} must {task_of(rule, key)} first, by the norm "{rule.name}"' for rule, key in held), None
        )

    def done(self, action: Action, bound: Mapping[str, Any]) -> None:
        """A state that holds up a landmark is looked at too, so that the same action can count for that."""
        for rule, key, _ in self.owed():
            state = rule.state if rule.enforced and rule.before and rule.state and not rule.state.remembers else None
            if meets(rule, key, action, bound) or (
                state and self._setting.holds(state, rule.scene, names_of(rule, key))
            ):
                self._close(key)
