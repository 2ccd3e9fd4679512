"""The part of the public World by which the game takes charge of bodies and agents."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pineal.contract.channels import VOICE
from pineal.contract.errors import ActionFailed, ContractError
from pineal.contract.model import ActionRef
from pineal.contract.values import EntityId, check_priority, check_seconds
from pineal.facade.core import Core
from pineal.mind.choices import in_order, read_choice
from pineal.mind.goals import Goal
from pineal.mind.viewpoint import Viewpoint, preview
from pineal.protocol.acl import Message
from pineal.world.deeds import Deed
from pineal.world.entity import Entity


class Charge(Core):
    def request(self, id: Any, action: ActionRef | Mapping[str, Any], /, *args: Any) -> Deed:
        """Have a body do an action, by the rules that hold for any mind. It starts in the next step, or its turn."""
        view = self._view(id)
        if isinstance(action, Mapping):  # A choice among the view's options.
            try:
                action, named = read_choice(action)
                args = in_order(self._model.action(action), args, named)
            except ActionFailed as failure:
                raise ContractError(failure.reason) from None
        return self._simulation.control.request(view, action, args)

    def say(self, id: Any, content: Any, to: Any = None, *, channel: str = VOICE) -> Deed:
        """Have a body tell one agent, a list of them, or with None, all in earshot.

        A body with no mind can also send any Message, as `me.send` does.
        """
        view, several = self._view(id), isinstance(to, list | tuple | set | frozenset)
        listeners = None if to is None else [self._id(each) for each in (to if several else [to])]
        if isinstance(content, Message):
            deed = Deed("say", (content,), lambda: None)
            self.view(id)._send(content, listeners, channel, lambda ending: setattr(deed, "_ending", ending))
            return deed
        return self._simulation.control.say(view, content, listeners, channel)

    def view(self, id: Any) -> Viewpoint:
        """What a body perceives and remembers, as of the latest step or turn. It has the queries of `me.beliefs`."""
        view = self._view(id)
        preview(self._host.runtime(view.id), view.kept or ())
        return Viewpoint(lambda: self._host.runtime(view.id), self._id, has_mind=self._assembly.has_mind(view.body))

    def explored(self, id: Any) -> NDArray[np.bool_]:
        """Which cells of the level an agent knows, indexed `[y, x]`. Unless its mind explores, that is all of them."""
        view, level = self._view(id), self._simulation.mirror.ground.level
        if level is None:
            raise ValueError("this world has no level, and so no cells to explore")
        chart = self._simulation.traffic.ways.chart(view)
        return chart.seen.copy() if chart else np.ones_like(level.walkable)

    def adopt(self, id: Any, goal: Goal | str, /, *args: Any, priority: float | None = None) -> Deed:
        """Give an agent one of its mind's goals. It wins ties, and lasts until achieved, dropped or cancelled."""
        entity, simulation = self._entity(id), self._simulation
        mind = self._host.resident(self._minded(entity.id)).mind
        if (found := mind._find_goal(goal)) is None:
            raise mind._no_goal(entity.id, goal)
        if priority is not None:
            check_priority(priority)
        view = self._view(entity.id)

        def brief(stranger: Entity) -> None:
            simulation.perception.brief(view, simulation.population.afresh(stranger))

        rank = None if priority is None else float(priority)
        return simulation.control.adopt(view, found._name, found._parameters, args, rank, brief)

    def interrupt(self, id: Any, seconds: float = 0.0) -> None:
        """Cut a body's actions short, and have its plan start again. With `seconds`, suspend it for that long."""
        entity = self._entity(id)
        check_seconds(seconds, "seconds")
        with self._working():
            self._simulation.control.interrupt(entity, seconds)

    def suspend(self, id: Any) -> None:
        """Stop a mind's plans until `resume`. It still perceives, and `request` and `say` still work on its body."""
        entity = self._entity(id)
        with self._working():
            self._simulation.control.suspend(entity)

    def resume(self, id: Any) -> None:
        """End a suspension or a stun."""
        self._simulation.control.resume(self._entity(id))

    def claims(self) -> dict[EntityId, EntityId]:
        """The id of each entity that is claimed, with the id of the agent that holds it."""
        held = self._simulation.claims.held
        return {entity.id: view.id for view, own in held.items() for entity in own.values() if not entity.gone}
