"""The stand-in for a learner's mind: a policy's own node, which is given each index from outside."""

from typing import cast

import numpy as np

from pineal.brains.core.brain import Brain
from pineal.brains.core.builder import Builder
from pineal.brains.core.nodes import RUNNING, Node, Status
from pineal.brains.core.run import Run
from pineal.brains.core.session import Session
from pineal.brains.policy.acting import Acting, Moment, Observation, moment_of
from pineal.brains.policy.encoding import Layout
from pineal.brains.policy.menu import CARRY_ON
from pineal.brains.policy.minds import PolicyMind
from pineal.contract.values import EntityId
from pineal.facade import World
from pineal.hosts.inline import InlineHost
from pineal.mind.runtime import Runtime


class Seat(Brain):
    """For one learner, in one episode."""

    _mind_type = PolicyMind

    def __init__(self, id: EntityId, layout: Layout) -> None:
        super().__init__("learner")
        self._id, self._layout = id, layout
        self.steering: tuple[Acting, Run] | None = None  # None while it is stunned, or the body is on an errand.
        self.moment: Moment | None = None  # The latest at which it could choose.
        self.order: int | None = None

    def _node(self, builder: Builder) -> Node:
        return _Obeying(builder, self._layout, self)

    def observe(self, world: World) -> Observation:
        runtime = self._runtime(world)
        self.moment = self.steering[0].moment(self.steering[1]) if runtime and self.steering else None
        if self.moment:
            return self.moment.shown()
        mask = np.zeros(len(self._layout.menu.labels), np.int8)
        mask[CARRY_ON] = 1
        if runtime and self._id in runtime.memory.records:
            return {"observation": moment_of(self._layout, runtime, None, False).vector, "action_mask": mask}
        return {"observation": np.zeros(len(self._layout.observer.columns), np.float32), "action_mask": mask}

    def failure(self) -> str | None:
        return self.steering[0].failure(self.steering[1]) if self.steering else None

    def choose(self, world: World, index: int) -> None:
        """As if it had chosen so within the step that has just ended."""
        if self.moment and self.steering and (runtime := self._runtime(world)):
            self.order = index
            with world._working():
                cast(InlineHost, world._host).prompt({runtime: [cast(Session, self.steering[1]._host).rouse]})
            self.order = None

    def _runtime(self, world: World) -> Runtime | None:
        return world._host.runtime(self._id) if self._id in world._host.agents else None


class _Obeying(Acting):
    def __init__(self, builder: Builder, layout: Layout, seat: Seat) -> None:
        super().__init__(builder, layout)
        self._seat = seat

    def tick(self, run: Run) -> Status:
        seat = self._seat
        self.begin(run)
        self.follow(run)
        seat.steering, order, seat.order = (self, run), seat.order, None
        if order is not None and seat.moment:
            self.take(run, order, seat.moment)
        return RUNNING

    def halt(self, run: Run) -> None:
        super().halt(run)
        self._seat.steering = None
