"""Holds actions to the story: to rights, to norms, and to the order of landmarks."""

import math
from collections.abc import Collection, Iterator
from typing import Any

from pineal.contract.actions import GOTO, MOVES, Action, show_call
from pineal.contract.conditions import Expression
from pineal.contract.errors import ActionFailed
from pineal.contract.kinds import PLACE
from pineal.contract.values import EntityId
from pineal.protocol.parts import FORBIDDEN, NO_RIGHT, OVERDUE, TOO_EARLY, Norm, judge
from pineal.story.duties import Duties, task_of
from pineal.story.foresight import leading_to
from pineal.story.handouts import Handouts
from pineal.story.order import Bound, Order
from pineal.story.setting import Setting
from pineal.story.stage import Stage


class Warden:
    def __init__(self, setting: Setting, stage: Stage, duties: Duties, handouts: Handouts) -> None:
        self._setting, self._stage, self._duties, self._handouts = setting, stage, duties, handouts
        plot = self._plot = setting.plot
        self._order = Order(setting, stage, duties)
        enforced = (rule for rule in plot.rules.values() if rule.kind == "obligation" and rule.enforced)
        self._helpful = {
            rule.name: leading_to(plot.model, rule.actions, rule.state) | {GOTO, *MOVES} for rule in enforced
        }

    def _doers(self, agent: EntityId, action: Action, bound: Bound) -> Iterator[tuple[EntityId, Bound]]:
        """Each who answers for the action, with the arguments as it would name them."""
        body = self._setting.mirror.entities.get(bound["me"])
        if body and self._setting.simulation.control.suspended.get(body) == math.inf:
            return  # It is in a cutscene.
        yield agent, {**bound, "me": agent}
        if bound["me"] != agent and self._handouts.of(bound["me"]).part.roles:
            yield bound["me"], bound
        if action.joint:
            name = action.parameters[0].name
            yield bound[name], {**bound, "me": bound[name], name: bound["me"]}

    def _judge(self, action: Action, bound: Bound, far: Collection[str] | None) -> tuple[list[Norm], bool]:
        def applies(norm: Norm) -> bool:
            rule = self._plot.rules[norm.name]
            if (when := rule.when_doing.get(action.name)) is None:
                return True
            if far is not None and _must_wait(when, far):
                return norm.kind == "permission"
            return self._setting.holds(when, rule.scene, bound)

        return judge(self._handouts.of(bound["me"]).part.norms, action.name, applies)

    def vet(self, agent: EntityId, action: Action, bound: Bound, far: Collection[str] | None) -> None:
        doers = list(self._doers(agent, action, bound))
        for id, own in doers:
            (bans, permitted), handout = self._judge(action, own, far), self._handouts.of(id)
            if ban := next((ban for ban in bans if ban.enforced), None):
                raise ActionFailed(f"{id} is held to the norm {ban}", code=FORBIDDEN)
            commanded = id != agent and id == bound["me"]  # It acts on its commander's right.
            if action.name in self._plot.reserved and not (action.name in handout.rights or permitted or commanded):
                part = handout.part
                as_role = f"as {' and '.join(part.roles)}" if part.roles else "with no role"
                scene = f' in the scene "{part.scenes[0]}"' if part.scenes else ""
                raise ActionFailed(f"{id}, {as_role}{scene}, has no right to {action.name}", code=NO_RIGHT)
            self._check_overdue(id, action)
        if far is None and doers and (early := self._order.objection(action, bound, [own for _, own in doers])):
            deed, (landmark, cause) = show_call(action.name, _arguments(action, bound)), early
            raise ActionFailed(f'"{deed}" would reach the landmark "{landmark.name}", but {cause}', code=TOO_EARLY)

    def _check_overdue(self, id: EntityId, action: Action) -> None:
        owed = self._duties.owed() if self._helpful else ()
        overdue = [(rule, key) for rule, key, duty in owed if key[1] == id and duty.status == "overdue"]
        if overdue and not any(action.name in self._helpful.get(rule.name, [action.name]) for rule, _ in overdue):
            rule, key = overdue[0]
            raise ActionFailed(f'{id} must {task_of(rule, key)} first, by the norm "{rule.name}"', code=OVERDUE)

    def begun(self, agent: EntityId, action: Action, bound: Bound) -> None:
        for _, own in self._doers(agent, action, bound):
            for ban in self._judge(action, own, None)[0]:
                deed = {"action": action.name, "args": _arguments(action, own)}
                self._setting.violate(self._plot.rules[ban.name], ban.role or "", {"me": own["me"]}, **deed)

    def succeeded(self, agent: EntityId, action: Action, bound: Bound) -> None:
        """What is done in a cutscene counts too."""
        doers = list(self._doers(agent, action, bound)) or [(bound["me"], bound)]
        for _, own in doers:
            self._duties.done(action, own)
        for id, own in doers:
            for landmark, showing in self._stage.pending():
                if self._order.counts(landmark, action, own):
                    self._stage.sign(landmark, showing, id)


def _arguments(action: Action, bound: Bound) -> tuple[Any, ...]:
    return tuple(bound[parameter.name] for parameter in action.parameters)


def _must_wait(when: Expression, far: Collection[str]) -> bool:
    """Whether it can be judged only on arrival, as with `needs`."""
    return when.polled or when.indirect or not (when.names.isdisjoint(far) and when.props.isdisjoint(PLACE))
