"""Carries out an engine's orders, and gives each exactly one result."""

import base64
import binascii
from collections.abc import Callable
from typing import Any

from pineal.contract.errors import ActionFailed, ContractError, SaveError
from pineal.contract.values import EntityId
from pineal.facade import World
from pineal.hosts.remote.arguments import action_named, arguments_of, typed
from pineal.protocol.wire import engine as wire
from pineal.protocol.wire.terms import Ended, ident
from pineal.protocol.wire.values import to_wire
from pineal.world.deeds import Deed

_QUESTIONS = (wire.ViewOrder, wire.WhyOrder, wire.SaveOrder)  # They are about the world after the step.


class Orders:
    def __init__(self, world: World) -> None:
        self._world = world
        self._deeds: list[tuple[EntityId, Deed]] = []
        self._results: list[Ended] = []

    def before_step(self, orders: list[wire.Order]) -> None:
        for order in orders:
            if not isinstance(order, _QUESTIONS):
                self._try(order, self._obey)

    def after_step(self, orders: list[wire.Order]) -> list[Ended]:
        for order in orders:
            if isinstance(order, _QUESTIONS):
                self._try(order, self._answer)
        results, self._results = self._results, []
        for id, deed in self._deeds:
            if ending := deed._ending:
                terms = {name: to_wire(getattr(ending, name)) for name in ("state", "code", "reason", "value")}
                results.append(Ended(id=id, **terms))
        self._deeds = [(id, deed) for id, deed in self._deeds if not deed.done]
        return results

    def _try(self, order: wire.Order, work: Callable[[Any], Any]) -> None:
        id = ident(order.id)
        try:
            outcome = work(order)
        except (ActionFailed, ContractError, SaveError, TypeError, ValueError) as error:
            code = error.code if isinstance(error, ActionFailed) else "bad_arguments"
            code = "bad_save" if isinstance(error, SaveError) else code
            self._results.append(Ended(id=id, state="refused", code=code, reason=to_wire(str(error))))
            return
        if isinstance(outcome, Deed):
            self._deeds.append((id, outcome))
        else:
            self._results.append(Ended(id=id, state="succeeded", value=to_wire(outcome)))

    def _obey(self, order: wire.Order) -> Deed | None:
        world = self._world
        match order:
            case wire.RequestOrder():
                action = action_named(world._model, order.action)
                return world.request(ident(order.agent), action.name, *arguments_of(action, order.args))
            case wire.SayOrder():
                to = None if order.to is None else list(map(ident, order.to))
                return world.say(ident(order.agent), order.content, to, channel=order.channel)
            case wire.AdoptOrder():
                agent = world._host.agents.get(ident(order.agent))
                goal = agent.mind._find_goal(order.goal) if agent else None
                args = typed(goal._parameters if goal else (), tuple(order.args))
                return world.adopt(ident(order.agent), order.goal, *args, priority=order.priority)
            case wire.CancelOrder():
                for deed in [deed for id, deed in self._deeds if id == ident(order.target)]:
                    deed.cancel()
            case wire.InterruptOrder():
                world.interrupt(ident(order.agent), order.seconds)
            case wire.SuspendOrder():
                world.suspend(ident(order.agent))
            case wire.ResumeOrder():
                world.resume(ident(order.agent))
            case wire.LoadOrder():
                try:
                    world.load(base64.b64decode(order.data, validate=True))
                except binascii.Error:
                    raise SaveError("this is not the text that a save order gave, since it is not base64") from None
        return None

    def _answer(self, order: wire.ViewOrder | wire.WhyOrder | wire.SaveOrder) -> Any:
        world = self._world
        if isinstance(order, wire.SaveOrder):
            return base64.b64encode(world.save()).decode()
        if isinstance(order, wire.ViewOrder):
            return list(world.view(ident(order.agent)))
        why = world.why(ident(order.agent)) if order.goal is None else world.why_not(ident(order.agent), order.goal)
        return {"text": str(why), "summary": why.summary, "goal": why.goal, "action": why.action}
