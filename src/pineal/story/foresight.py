"""What an action's `gives` says that it would bring about."""

from collections.abc import Iterable, Mapping
from typing import Any

from pineal.contract.conditions import UNKNOWN, Expression, Unknown
from pineal.contract.model import Model
from pineal.contract.time_words import TimeWords
from pineal.contract.values import EntityId
from pineal.world.mirror import Mirror


class Foreseen:
    """The world, as a scope for conditions, with some values changed."""

    def __init__(self, mirror: Mirror, changes: Mapping[tuple[EntityId, str], Any]) -> None:
        self._mirror, self._changes = mirror, changes

    @property
    def now(self) -> float:
        return self._mirror.now

    @property
    def words(self) -> TimeWords:
        return self._mirror.words

    def read(self, id: EntityId, name: str) -> Any:
        entity = self._mirror.entities.get(id)
        formula = prop.formula if entity and (prop := entity.kind.properties.get(name)) else None
        if (id, name) in self._changes:
            value = self._changes[id, name]
        elif formula and not (formula.opaque or formula.remembers):
            value = formula.value(self, {"me": id})
        else:
            return self._mirror.read(id, name)
        if value is UNKNOWN:
            raise Unknown(name)
        return value

    def since(self, id: EntityId, name: str) -> float:
        return self.now if (id, name) in self._changes else self._mirror.since(id, name)

    def visible(self, viewer: EntityId, id: EntityId) -> bool:
        return self._mirror.visible(viewer, id)

    def age(self, viewer: EntityId, id: EntityId) -> float:
        return self._mirror.age(viewer, id)

    def argument(self, name: str, id: EntityId) -> Any:
        return self._mirror.argument(name, id)

    def crashed(self, text: str, error: Exception) -> None:
        self._mirror.crashed(text, error)


def underlying(model: Model, props: Iterable[str]) -> set[str]:
    """These names of properties, and those from which any of them is derived."""
    found, formulas = set(props), [p for kind in model.ontology.kinds.values() for p in kind.properties.values()]
    while more := {name for p in formulas if p.formula and p.name in found for name in p.formula.props} - found:
        found |= more
    return found


def leading_to(model: Model, actions: Iterable[str], state: Expression | None) -> set[str]:
    """These actions, those whose `gives` touches the state, and those whose `gives` touches what any of them needs."""
    found = set(actions)
    while True:
        needs = [state, *(model.action(name).needs for name in found)]
        wanted = underlying(model, (name for each in needs if each for name in each.props))
        more = {name for name, each in model.actions.items() if each.gives and not wanted.isdisjoint(each.gives.props)}
        if more <= found:
            return found
        found |= more
