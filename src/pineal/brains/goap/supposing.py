"""The scope in which a planner evaluates conditions: things as they stand, but for what it supposes."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any

from pineal.brains.core.nodes import Reader
from pineal.brains.core.objects import read
from pineal.brains.core.run import Run
from pineal.brains.core.session import by_id
from pineal.brains.goap.parts import Part, part_of, with_parts
from pineal.contract.conditions import UNKNOWN, Expression, Unknown
from pineal.contract.conditions.scope import Objects
from pineal.contract.values import NOTHING, is_id, to_point

# A fact is a property of an owner, or a name on the blackboard. These two owners are the same for every character.
ME, BOARD = ("me",), ("blackboard",)
Key = tuple[Hashable, str, Part | None]


class _Box:
    """Conditions read a dict by themselves. Boxed, it is read through the scope, as any other object is."""

    def __init__(self, held: dict[str, Any]) -> None:
        self.held = held


class Supposing:
    """For a mind, where entities are ids."""

    def __init__(self, run: Run, readers: Mapping[str, Reader]) -> None:
        self.run, self._readers = run, readers
        self.me = by_id(run._host.body(run)) if run._host.in_mind else run.me
        self.facts: dict[Key, Any] = {}
        self.doubt = False  # A belief that it lacks has been read.
        self._names: dict[str, Any] = {}
        self.items: Mapping[Part, Any] = NOTHING  # What the parts among the facts stand for.

    @cached_property
    def real(self) -> Any:
        return self.run._host.scope(self.run)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)

    def plain(self, value: Any) -> Any:
        """As it appears in a condition."""
        return by_id(value)

    def owner(self, value: Any) -> Hashable | None:
        return None if not is_id(value) else ME if value == self.me else value

    def present(self, owner: Any, name: str) -> Any:
        try:
            return self.real.read(owner, name)
        except Unknown:
            return UNKNOWN

    def named(self, name: str) -> Any:
        """What is on the blackboard."""
        if name not in self._names:
            self._names[name] = self.plain(self._readers[name](self.run)) if name in self._readers else UNKNOWN
        return self._names[name]

    def now_of(self, key: Key, owner: Any, item: Any) -> Any:
        """A fact's present value."""
        whole = self.named(key[1]) if key[0] is BOARD else self.present(owner, key[1])
        return part_of(whole, key[2].how, item, self.read) if key[2] else whole

    def _supposed(self, owner: Hashable, name: str, present: Any) -> Any:
        whole = self.facts.get((owner, name, None), present)
        if not self.items:
            return whole
        parts = [
            (p.how, self.items[p], value) for (o, n, p), value in self.facts.items() if p and (o, n) == (owner, name)
        ]
        return with_parts(whole, parts, self.read)

    def bound(self, expression: Expression, args: Mapping[str, Any]) -> dict[str, Any]:
        bound = {"me": self.me, **args}
        for name in expression.names - bound.keys():
            if (value := self._supposed(BOARD, name, self.named(name))) is not UNKNOWN:
                bound[name] = value
        return bound

    def value(self, expression: Expression, args: Mapping[str, Any]) -> Any:
        self.doubt = False
        scope: Any = self
        return expression.value(scope, self.bound(expression, args))

    def read(self, owner: Any, name: str) -> Any:
        if (value := self._derived(owner, name)) is UNKNOWN:
            value = self._supposed(self.owner(owner), name, self.present(owner, name))
        if value is UNKNOWN:
            self.doubt = True
            raise Unknown(name)
        return value

    def visible(self, viewer: Any, id: Any) -> bool:
        """It supposes that it sees what it has walked to."""
        there = to_point(self.facts.get((ME, "pos", None)))
        return bool(self.real.visible(viewer, id) or (there and there == to_point(self.present(id, "pos"))))

    def _derived(self, owner: Any, name: str) -> Any:
        record = self.real.records.get(owner) if self.facts else None
        prop = record and record.kind.properties.get(name)
        if not (prop and prop.formula) or prop.formula.opaque:
            return UNKNOWN
        doubt, scope = self.doubt, self
        value, self.doubt = prop.formula.value(scope, {"me": owner}), doubt
        return value


class SupposingAlone(Supposing, Objects):
    """For the game's own objects."""

    def plain(self, value: Any) -> Any:
        return value

    def owner(self, value: Any) -> Hashable | None:
        value = _unboxed(value)
        return None if value is None or value is UNKNOWN else ME if value is self.me else id(value)

    def present(self, owner: Any, name: str) -> Any:
        try:
            return read(owner.held if type(owner) is _Box else owner, name)
        except (Unknown, KeyError):
            return UNKNOWN

    def bound(self, expression: Expression, args: Mapping[str, Any]) -> dict[str, Any]:
        bound = super().bound(expression, args)
        return bound | {name: _Box(bound[name]) for name in expression.subjects if type(bound.get(name)) is dict}

    def read(self, owner: Any, name: str) -> Any:
        if (value := self._supposed(self.owner(owner), name, self.present(owner, name))) is UNKNOWN:
            raise Unknown(name)
        return value


def _unboxed(value: Any) -> Any:
    return value.held if type(value) is _Box else value


def supposing(run: Run, readers: Mapping[str, Reader]) -> Supposing:
    return (Supposing if run._host.in_mind else SupposingAlone)(run, readers)
