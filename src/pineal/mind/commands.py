"""Obeys the game: the goals that it gives, and its stuns and cutscenes."""

from typing import TYPE_CHECKING, Any

from pineal.contract.actions import bind
from pineal.contract.errors import ActionFailed
from pineal.mind.intentions import Intention
from pineal.mind.memory import Belief
from pineal.protocol.deliveries import Adopt, Command, Ending, Interrupt, Suspend, Withdraw
from pineal.protocol.parts import Part
from pineal.protocol.requests import Conclude

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

THE_GAME = "the game"  # Stands where `why` names who asked.


class Commands:
    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime
        self.orders: dict[Intention, list[Adopt]] = {}  # The same goal may be given again while it is held.

    def obey(self, command: Command) -> None:
        intentions = self._runtime.intentions
        match command:
            case Adopt():
                self.adopt(command)
            case Withdraw():
                for intention, orders in list(self.orders.items()):
                    if any(order.number == command.number for order in orders):
                        intentions.end(intention, failure=ActionFailed("the game called it off", code="cancelled"))
            case Interrupt():
                intentions.interrupt(background=False)
            case Suspend():
                intentions.suspend(command.on)
            case Part():
                self._runtime.play(command)

    def adopt(self, order: Adopt) -> Intention | None:
        runtime, goal = self._runtime, self._runtime.mind._goal(order.goal)
        try:
            if goal is None:
                raise ActionFailed(f"{runtime.id}'s mind no longer has the goal {order.goal}", code="unknown_action")
            bound = bind(goal.__name__, goal._parameters, order.args)
        except ActionFailed as failure:
            runtime.link.post(Conclude, Ending(order.number, "refused", failure.code, failure.reason))
            return None
        for p in goal._parameters:  # A plan gets a lone entity as a belief in any case.
            if p.type.items:
                bound[p.name] = p.type.with_entities(bound[p.name], lambda id: Belief(runtime.memory, id))
        same = (i for i, (first, *_) in self.orders.items() if _terms(first) == _terms(order))
        if (intention := next(same, None)) is None:
            formula = None if order.priority is None else runtime.model.ontology.parse(order.priority, {}, "priority")
            intention = Intention(
                runtime,
                order.number,
                goal,
                bound,
                dict,
                lambda result, failure: self._ended(order.number, result, failure),
                asked_by=THE_GAME,
                priority=(formula, {}) if formula else None,
            )
            runtime.intentions.adopt(intention)
        self.orders.setdefault(intention, []).append(order)
        intention.given = order.number
        runtime.intentions.reconsider()
        return intention

    def _ended(self, key: int, result: Any, failure: ActionFailed | None) -> None:
        runtime = self._runtime
        try:
            result = runtime.to_world(result)
        except TypeError as error:
            runtime.crashed("reporting a goal's result", error)
            result = None
        for order in self.orders.pop(next(intention for intention in self.orders if intention.key == key)):
            ending = Ending(order.number, "succeeded", value=result)
            if failure:
                state: Any = "cancelled" if failure.code in ("cancelled", "removed") else "failed"
                ending = Ending(order.number, state, failure.code, failure.reason)
            runtime.link.post(Conclude, ending)


def _terms(order: Adopt) -> tuple[Any, ...]:
    return order.goal, order.args, order.priority
