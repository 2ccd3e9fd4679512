"""Decides which conditions are worth evaluating again, so that a quiet agent costs nothing."""

from collections.abc import Callable, Collection, Iterable

from pineal.contract.conditions import Expression
from pineal.contract.kinds import MOTION
from pineal.contract.values import EntityId
from pineal.mind.memory import EXISTS, Changes


class Triggers:
    """What can change the value of any of some expressions."""

    def __init__(self, expressions: Iterable[Expression | None], props: Iterable[str] = ()) -> None:
        given = [expression for expression in expressions if expression]
        self.polled = any(expression.polled for expression in given)
        self.indirect = any(expression.indirect for expression in given)
        self._opaque = any(expression.opaque for expression in given)
        self._props = {EXISTS, *props}.union(*(expression.props for expression in given))

    def touched(self, changes: Changes) -> list[EntityId]:
        return [
            id
            for id, names in changes.items()
            if not self._props.isdisjoint(names) or (self._opaque and not names <= MOTION)
        ]


class Watch:
    __slots__ = ("callback", "ids", "triggers")

    def __init__(self, triggers: Triggers, ids: Collection[EntityId] | None, callback: Callable[[], object]) -> None:
        self.triggers = triggers
        self.ids = None if ids is None or triggers.indirect else set(ids)  # None is any entity.
        self.callback = callback


class Watches:
    def __init__(self) -> None:
        self._watches: dict[Watch, None] = {}
        self.polled = 0

    def add(self, triggers: Triggers, ids: Collection[EntityId] | None, callback: Callable[[], object]) -> Watch:
        watch = Watch(triggers, ids, callback)
        self._watches[watch] = None
        self.polled += triggers.polled
        return watch

    def remove(self, watch: Watch) -> None:
        if watch in self._watches:
            del self._watches[watch]
            self.polled -= watch.triggers.polled

    def notify(self, changes: Changes, poll: bool) -> None:
        """Oldest first, so that a goal hears before its sub-goals do."""
        for watch in list(self._watches):
            relevant = changes if watch.ids is None else {id: changes[id] for id in watch.ids if id in changes}
            if watch in self._watches and ((poll and watch.triggers.polled) or watch.triggers.touched(relevant)):
                watch.callback()
