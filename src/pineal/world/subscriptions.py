"""Which of the things that an agent's senses allow are sent to it."""

from functools import cached_property
from typing import Any

from pineal.contract.kinds import Kind
from pineal.contract.values import EPSILON, EntityId
from pineal.protocol.requests import Subscribe

_Target = tuple[str, EntityId]  # ("kind", name) or ("entity", id).


class Wanted(dict[str, float]):
    """For each property, the least change worth sending."""

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(self)


class Subscriptions:
    def __init__(self) -> None:
        # Under each target, by property or None for all: a threshold, or None for "off".
        self._rules: dict[_Target, dict[str | None, float | None]] = {}
        self._opened: dict[str, float] = {}  # By actions. Class: until when.
        self.muted: set[str] = set()  # Channels.
        self._by_class: dict[tuple[object, ...], Wanted] = {}  # Answers, for entities with no rule of their own.
        self.version = 0

    def _outdate(self) -> None:
        self._by_class.clear()
        self.version += 1

    def state(self) -> list[Any]:
        return [self._rules, self._opened, self.muted]

    def restore(self, state: list[Any]) -> None:
        self._rules, self._opened, self.muted = state

    def change(self, request: Subscribe) -> None:
        if request.channel is not None:
            (self.muted.discard if request.on else self.muted.add)(request.channel)
            return
        self._outdate()
        target = ("kind", request.kind or "") if request.entity is None else ("entity", request.entity)
        setting = request.threshold if request.on else None
        if request.props:
            self._rules.setdefault(target, {}).update(dict.fromkeys(request.props, setting))
        else:
            self._rules[target] = {None: setting}
            if not request.on and request.kind:
                self._opened.pop(request.kind, None)

    def open(self, kind: str, until: float) -> None:
        self._outdate()
        self._opened[kind] = max(until, self._opened.get(kind, until))

    @property
    def is_open(self) -> bool:
        """Whether an action has opened any, which time will close."""
        return bool(self._opened)

    @property
    def singles_out(self) -> bool:
        """Whether any rule is about one entity."""
        return any(what == "entity" for what, _ in self._rules)

    def lapse(self, now: float) -> bool:
        """Close what actions opened and time has ended. True if there was any."""
        over = [kind for kind, until in self._opened.items() if now > until + EPSILON]
        for kind in over:
            del self._opened[kind]
            self._outdate()
        return bool(over)

    def wanted(self, id: EntityId, kind: Kind, held: list[tuple[str, ...]]) -> Wanted:
        """The entity's own rule beats its class's, and that an ancestor's. Nothing closes what is `held` open."""
        if ("entity", id) in self._rules:
            return self._work_out(id, kind, held)
        key = (kind.name, *held)
        if key not in self._by_class:
            self._by_class[key] = self._work_out(id, kind, held)
        return self._by_class[key]

    def _work_out(self, id: EntityId, kind: Kind, held: list[tuple[str, ...]]) -> Wanted:
        targets: list[_Target] = [("entity", id), *(("kind", name) for name in kind.lineage)]
        rules = [self._rules[target] for target in targets if target in self._rules]
        held = [*held, *(() for name in kind.lineage if name in self._opened)]
        wanted = Wanted()
        for name, prop in kind.properties.items():
            if prop.access != "public":
                continue
            setting = None if prop.on_request or kind.on_request else 0.0
            for rule in rules:
                if name in rule or None in rule:
                    setting = rule[name if name in rule else None]
                    break
            if setting is None and any(not props or name in props for props in held):
                setting = 0.0
            if setting is not None:
                wanted[name] = setting
        return wanted
