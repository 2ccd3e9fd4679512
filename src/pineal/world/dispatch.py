"""Hands each mind its news when it has a use for it, and keeps the rest back while it sleeps."""

import heapq
import itertools
from collections.abc import Iterable
from typing import Literal

from pineal.contract.values import NOTHING, EntityId
from pineal.protocol.deliveries import Batch, Motions, Percept
from pineal.world.clock import Clock
from pineal.world.columns import motion_in
from pineal.world.mirror import Mirror
from pineal.world.perception import Perception
from pineal.world.ports import Host
from pineal.world.recap import recap
from pineal.world.view import View


class Dispatch:
    def __init__(self, mirror: Mirror, perception: Perception, clock: Clock, host: Host) -> None:
        self._mirror, self._perception, self._clock, self._host = mirror, perception, clock, host
        self._alarms: list[tuple[float, int, View]] = []
        self._order = itertools.count()

    def attend(self) -> None:
        """Take what the minds have said they must be woken for."""
        following = self._perception.following
        for id, new in self._host.attention().items():
            if (view := self._mirror.views.get(id)) is None:
                continue
            old, view.attention, view.unread = view.attention, new, dict(new.unread) or NOTHING
            if (old.classes, old.props, old.motion) != (new.classes, new.props, new.motion):
                following.enrol(view)
                following.attend(view)
                if view.kept or following.has_untold(view):  # It may have a use for them now.
                    view.post()
            self._set_alarm(view)

    def _set_alarm(self, view: View) -> None:
        if view.attention.until < view.alarm:
            view.alarm = view.attention.until
            heapq.heappush(self._alarms, (view.alarm, next(self._order), view))
            if len(self._alarms) > 4 * len(self._mirror.views) + 64:
                self._alarms = sorted(e for e in self._alarms if e[0] == e[2].alarm and not e[2].body.gone)

    def ring(self) -> dict[View, None]:
        """Those whose minds have a timer due."""
        woken: dict[View, None] = {}
        while self._alarms and self._clock.reached(self._alarms[0][0]):
            time, _, view = heapq.heappop(self._alarms)
            if time == view.alarm and not view.body.gone:
                view.alarm = float("inf")
                if self._clock.reached(view.attention.until):
                    woken[view] = None
                else:
                    self._set_alarm(view)
        return woken

    def step(self, woken: Iterable[View]) -> None:
        perception, roster = self._perception, self._mirror.roster
        for view in woken:
            if view.kept or perception.following.has_untold(view):
                view.post()
        # One that a listener has only just added must not wake before it has perceived itself.
        views = [view for view in roster.posted if perception.is_awake(view) and view.has_looked]
        waiting = frozenset(view.id for view in roster.turn_takers if view not in perception.seats)
        self._send(sorted(views, key=lambda view: view.body.slot), None, waiting)
        if views:
            roster.posted = dict(roster.posted)  # A dict never shrinks, and this is gone through in each step.

    def turn(self, views: Iterable[View], turn: Literal["begins", "again"]) -> None:
        self._send([view for view in views if view.has_looked and not view.body.gone], turn, frozenset())

    def _send(self, views: list[View], turn: Literal["begins", "again"] | None, waiting: frozenset[EntityId]) -> None:
        deliveries = {view.id: view.take() for view in views}
        self._host.deliver(Batch(self._clock.step, self._clock.time, deliveries, turn, waiting))

    def pull(self, id: EntityId) -> list[Percept]:
        """Hand over, out of step, the percepts that have been kept back from a sleeping mind."""
        view = self._mirror.views.get(id)
        if view is None or not self._perception.is_awake(view):
            return []
        view.flush()
        percepts, view.kept = view.kept or [], None
        return percepts

    def held_motion(self, ids: Iterable[EntityId]) -> dict[EntityId, Motions]:
        """For each agent, where a `pull` would leave each thing in view that it might move. Nothing is handed over."""
        held: dict[View, Motions] = {}
        for view in filter(None, map(self._mirror.views.get, ids)):
            if self._perception.is_awake(view):
                kept = {percept.id: view._known.get(percept.id) for percept in view.kept or ()}
                held[view] = {id: motion_in(each.values, each.live) for id, each in kept.items() if each and each.live}
        self._perception.following.untold_motion(held)
        return {view.id: motions for view, motions in held.items()}

    def recap(self, ids: list[EntityId]) -> list[list[Percept]]:
        """All that each agent should believe. It stands for every percept made so far, sent or not."""
        return recap((self._mirror.views[id] for id in ids), self._clock.time)
