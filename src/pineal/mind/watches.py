"""Decides which conditions are worth evaluating again, so that a quiet agent costs nothing."""

from collections.abc import Callable, Collection, Iterable, Iterator

from pineal.contract.conditions import Expression
from pineal.contract.kinds import MOTION
from pineal.contract.values import NOTHING, EntityId
from pineal.mind.memory import EXISTS, Changes


class Triggers:
    """What can change the value of any of some expressions."""

    __slots__ = ("constant", "indirect", "opaque", "polled", "props", "subjects")

    def __init__(self, expressions: Iterable[Expression | None], props: Iterable[str] = ()) -> None:
        given = [expression for expression in expressions if expression]
        self.constant = not any(expression.names or expression.polled for expression in given)
        self.subjects = frozenset[str]().union(*(expression.subjects for expression in given))
        self.polled = any(expression.polled for expression in given)
        self.indirect = any(expression.indirect for expression in given)
        self.opaque = any(expression.opaque for expression in given)
        self.props = {EXISTS, *props}.union(*(expression.props for expression in given))

    def touched(self, changes: Changes) -> list[EntityId]:
        return [
            id
            for id, names in changes.items()
            if not self.props.isdisjoint(names) or (self.opaque and not names <= MOTION)
        ]


class Watch:
    __slots__ = ("callback", "ids", "kinds", "triggers")

    def __init__(
        self,
        triggers: Triggers,
        ids: Collection[EntityId] | None,
        callback: Callable[[], object],
        kinds: tuple[str, ...],
    ) -> None:
        self.triggers = triggers
        self.ids = None if ids is None or triggers.indirect else tuple(dict.fromkeys(ids))  # None is any entity.
        self.kinds = kinds  # Of any entity, only these classes can matter. No names stands for all.
        self.callback = callback


class Watches:
    __slots__ = ("_watches", "polled")

    def __init__(self) -> None:
        self._watches: dict[Watch, None] = NOTHING
        self.polled = 0

    def __iter__(self) -> Iterator[Watch]:
        return iter(self._watches)

    def add(
        self,
        triggers: Triggers,
        ids: Collection[EntityId] | None,
        callback: Callable[[], object],
        kinds: tuple[str, ...] = (),
    ) -> Watch:
        watch = Watch(triggers, ids, callback, kinds)
        self._watches = self._watches or {}
        self._watches[watch] = None
        self.polled += triggers.polled
        return watch

    def remove(self, watch: Watch | None) -> None:
        if watch and watch in self._watches:
            del self._watches[watch]
            self._watches = self._watches or NOTHING
            self.polled -= watch.triggers.polled

    def notify(self, changes: Changes, poll: bool) -> None:
        """Oldest first, so that a goal hears before its sub-goals do."""
        for watch in list(self._watches):
            relevant = changes if watch.ids is None else {id: changes[id] for id in watch.ids if id in changes}
            if watch in self._watches and ((poll and watch.triggers.polled) or watch.triggers.touched(relevant)):
                watch.callback()
