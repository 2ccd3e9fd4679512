"""Reads the game's objects into plain values, and keeps the ground as they block it."""

import itertools
from typing import Any

import numpy as np

from pineal.contract.conditions import UNKNOWN, Expression, Memo, Unknown
from pineal.contract.errors import ContractError, suggest
from pineal.contract.kinds import Kind, Property
from pineal.contract.model import Model
from pineal.contract.time_words import TimeWords
from pineal.contract.values import NOBODY, EntityId, is_id, plain
from pineal.protocol.faults import Faults
from pineal.space.level import Level
from pineal.space.sight import Floats
from pineal.world.clock import Clock
from pineal.world.entity import Entity, direction, to_position
from pineal.world.ground import Ground
from pineal.world.ports import Journal
from pineal.world.view import View


class Mirror:
    """It is also the scope in which the world's conditions run, and there it reads the objects afresh."""

    def __init__(self, model: Model, level: Level | None, clock: Clock, faults: Faults, journal: Journal) -> None:
        self.model = model
        self.entities: dict[EntityId, Entity] = {}
        self.views: dict[EntityId, View] = {}
        self.ground = Ground(level, self.blocks)
        self.version = 0  # Changes whenever any entity does.
        self._clock = clock
        self._faults = faults
        self._journal = journal
        self._ids: dict[int, EntityId] = {}  # By the identity of the game's object.
        self._versions = itertools.count(1)
        self._outsider: Entity | None = None

    def describe(self, obj: Any, id: EntityId, kind: Kind) -> Entity:
        """Read an object that is not in the world, or raise with what is wrong with it."""
        entity = Entity(id, obj, kind)
        outer, self._outsider = self._outsider, entity
        try:
            for prop in kind.properties.values():
                entity.values[prop.name] = self._fetch(entity, prop)
                entity.since[prop.name] = self.now
        finally:
            self._outsider = outer
        return entity

    def add(self, entity: Entity) -> None:
        self.entities[entity.id] = entity
        self._ids[id(entity.obj)] = entity.id
        entity.version = self.version = next(self._versions)
        self.ground.place(entity)
        self._journal.note("added", entity.id, **{"class": entity.kind.name, "values": dict(entity.values)})

    def remove(self, entity: Entity) -> None:
        entity.gone = True
        del self.entities[entity.id], self._ids[id(entity.obj)]
        self.views.pop(entity.id, None)
        self.ground.remove(entity)
        self.version = next(self._versions)
        self._journal.note("removed", entity.id)

    def find(self, ref: Any) -> Entity | None:
        """By the game's object, or by id."""
        found = self._ids.get(id(ref), ref if is_id(ref) else None)
        return None if found is None else self.entities.get(found)

    def id_of(self, obj: Any) -> EntityId | None:
        """How a reference travels. An object that has left the world, or not yet come, keeps its own id."""
        if id(obj) in self._ids:
            return self._ids[id(obj)]
        own: EntityId | None = getattr(obj, "id", None)
        return own if is_id(own) and self.model.ontology.kind_of(obj) else None

    def stand_in(self, obj: Any) -> Any:
        """For `plain`. An entity with no id to travel by must not be copied out, private fields and all."""
        id = self.id_of(obj)
        return NOBODY if id is None and self.model.ontology.kind_of(obj) else id

    def refresh(self) -> None:
        for entity in list(self.entities.values()):
            if not entity.gone:  # A listener may have removed it.
                self._refresh(entity)
        self.ground.place_all()
        for entity, home in list(self.ground.homes.items()):
            if entity.cell != (cell := home if self.blocks(entity) else None):
                entity.cell = cell
                entity.version = self.version = next(self._versions)
        try:
            self.ground.settle()
        except ValueError as error:
            self._faults.insist(error)

    def positions(self, entities: list[Entity]) -> Floats:
        return np.array([(*entity.values["pos"], 0.0)[:3] for entity in entities], dtype=float)

    def blocks(self, entity: Entity) -> bool:
        condition = entity.kind.blocks
        if condition is None or entity.gone:
            return False
        return condition.holds(self, {"me": entity.id}, entity.memos.setdefault("@blocks", {}))

    def holds_of(self, condition: Expression, me: EntityId, it: Entity, memo: Memo | None = None) -> bool:
        """Evaluate a condition of `me` and `it`, where `it` may be an event or not yet in the world."""
        outer, self._outsider = self._outsider, it
        try:
            return condition.holds(self, {"me": me, "it": it.id}, memo)
        finally:
            self._outsider = outer

    def _refresh(self, entity: Entity) -> None:
        values, new = entity.values, {}
        for prop in entity.kind.properties.values():
            if prop.static:
                continue
            try:
                value = self._fetch(entity, prop)
            except ContractError as error:
                self._faults.insist(error)
                continue
            old = values[prop.name]
            if value != old and (value == value or old == old):  # NaN stays NaN.
                new[prop.name] = value
        if new:
            before = {name: values[name] for name in new} if self._journal else {}
            values.update(new)
            entity.since.update(dict.fromkeys(new, self.now))
            entity.version = self.version = next(self._versions)
            self._journal.note("changed", entity.id, old=before, new=new)

    def _fetch(self, entity: Entity, prop: Property) -> Any:
        """A property's present value. Whatever the game's object does wrong is raised as ContractError."""
        name = prop.name
        if name == "region" and self.model.ontology.has_built_in_region(entity.kind):
            return entity.region(self.model.ontology)
        try:
            raw = self._derive(entity, prop, prop.formula) if prop.formula else getattr(entity.obj, name)
            return self._checked(entity, name, raw)
        except ContractError:
            raise
        except Exception as error:
            raise ContractError(_unreadable(entity, name, error)) from error

    def _derive(self, entity: Entity, prop: Property, formula: Expression) -> Any:
        value = formula.value(self, {"me": entity.id}, entity.memos.setdefault(prop.name, {}))
        if value is UNKNOWN:
            return False if prop.type.form == "bool" else None
        return value

    def _checked(self, entity: Entity, name: str, raw: Any) -> Any:
        if name == "pos":
            if point := to_position(raw):
                return point
            raise ContractError(
                f"{entity} has pos {raw!r}; a position must be two or three finite numbers, such as (1.5, 2.5)"
                + ("; look for a division by zero where it is set" if "nan" in repr(raw) else "")
            )
        if name == "facing" and direction(raw) is None and any(s.cone for s in entity.kind.senses.values()):
            raise ContractError(f"{entity} has facing {raw!r}; a cone needs degrees, or a vector that is not zero")
        try:
            return plain(raw, self.stand_in, frozen=True)
        except TypeError as error:
            raise ContractError(f"{entity} cannot expose {name}: {error}; or use contract.derive") from None

    # The scope for conditions.

    @property
    def now(self) -> float:
        return self._clock.time

    @property
    def words(self) -> TimeWords:
        return self.model.words

    def _entity(self, id: EntityId) -> Entity:
        entity = self._outsider if self._outsider and self._outsider.id == id else self.entities.get(id)
        if entity is None:
            raise Unknown(id)
        return entity

    def read(self, id: EntityId, name: str) -> Any:
        entity = self._entity(id)
        prop = entity.kind.properties.get(name)
        try:
            value = entity.values.get(name, UNKNOWN) if prop is None or prop.static else self._fetch(entity, prop)
        except ContractError:  # The next refresh raises it.
            value = entity.values.get(name, UNKNOWN)
        if value is UNKNOWN:
            raise Unknown(name)
        return value

    def since(self, id: EntityId, name: str) -> float:
        entity = self._entity(id)
        unchanged = name in entity.values and self.read(id, name) == entity.values[name]
        return entity.since[name] if unchanged else self.now

    def visible(self, viewer: EntityId, id: EntityId) -> bool:
        return viewer == id or (viewer in self.views and id in self.views[viewer].sensed)

    def age(self, viewer: EntityId, id: EntityId) -> float:
        if self.visible(viewer, id):
            return 0.0
        if viewer not in self.views or id not in self.views[viewer].known:
            raise Unknown(id)
        return self.now - self.views[viewer].known[id].time

    def argument(self, name: str, id: EntityId) -> Any:
        return self._entity(id).obj

    def crashed(self, text: str, error: Exception) -> None:
        self._faults.crashed(text, error)


def _unreadable(entity: Entity, name: str, error: Exception) -> str:
    if not isinstance(error, AttributeError) or error.name not in (name, None):
        return f"reading {name} from {entity} raised {type(error).__name__}: {error}"
    if isinstance(entity.obj, dict):
        return f"{entity} is a dict, and only attributes are read; wrap it, as in types.SimpleNamespace(**data)"
    if name == "pos":
        return f"{entity} has no pos; give it an attribute or a property `pos` that holds (x, y)"
    options = [option for option in dir(entity.obj) if not option.startswith("_")]
    return f"{entity} has no attribute {name!r}, which the contract exposes; {suggest(name, options)}"
