"""Reads the game's objects into plain values, and keeps the ground as they block it."""

import itertools
from typing import Any

import numpy as np

from pineal.contract.conditions import UNKNOWN, Expression, Memo, Unknown
from pineal.contract.errors import ContractError, suggest
from pineal.contract.kinds import Kind, Property
from pineal.contract.model import Model
from pineal.contract.time_words import TimeWords
from pineal.contract.values import EntityId, is_id, plain, to_point
from pineal.protocol.faults import Faults
from pineal.space.level import Level
from pineal.space.sight import Floats
from pineal.space.terrain import Cell, Terrain, cell_at
from pineal.world.clock import Clock
from pineal.world.entity import Entity, direction
from pineal.world.ports import Journal
from pineal.world.view import View

_FARTHEST = 1e12  # Beyond this, floats cannot tell neighbouring cells apart well enough to trace a line.


class Mirror:
    """It is also the scope in which the world's conditions run, and there it reads the objects afresh."""

    def __init__(self, model: Model, level: Level | None, clock: Clock, faults: Faults, journal: Journal) -> None:
        self.model = model
        self.entities: dict[EntityId, Entity] = {}
        self.views: dict[EntityId, View] = {}
        self.terrain = Terrain(level)
        self.may_block: dict[Cell, list[Entity]] = {}
        self.version = 0  # Changes whenever any entity does.
        self._clock = clock
        self._faults = faults
        self._journal = journal
        self._ids: dict[int, EntityId] = {}  # By the identity of the game's object.
        self._versions = itertools.count(1)
        self._outsider: Entity | None = None

    def describe(self, obj: Any, id: EntityId, kind: Kind) -> Entity:
        """Read an object that is not in the world, or raise with what is wrong with it."""
        entity = self._outsider = Entity(id, obj, kind)
        try:
            for prop in kind.properties.values():
                if (value := self._fetch(entity, prop)) is not UNKNOWN:
                    entity.values[prop.name], entity.since[prop.name] = value, self.now
        finally:
            self._outsider = None
        return entity

    def add(self, entity: Entity) -> None:
        self.entities[entity.id] = entity
        self._ids[id(entity.obj)] = entity.id
        entity.version = self.version = next(self._versions)
        if entity.kind.blocks:
            self.may_block.setdefault(cell_at(entity.pos, self.terrain.scale), []).append(entity)
        self._journal.note("added", entity.id, **{"class": entity.kind.name, "values": dict(entity.values)})

    def remove(self, entity: Entity) -> None:
        entity.gone = True
        del self.entities[entity.id], self._ids[id(entity.obj)]
        self.views.pop(entity.id, None)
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

    def refresh(self) -> None:
        blockers: dict[Cell, list[Entity]] = {}
        for entity in list(self.entities.values()):
            self._refresh(entity)
            if entity.kind.blocks:
                cell = cell_at(entity.values["pos"], self.terrain.scale)
                blockers.setdefault(cell, []).append(entity)
                if entity.cell != (blocked := cell if self.blocks(entity) else None):
                    entity.cell = blocked
                    entity.version = self.version = next(self._versions)
        self.may_block = blockers
        cells = {cell for cell, entities in blockers.items() if any(entity.cell for entity in entities)}
        if cells != self.terrain.blocked:
            try:
                self.terrain = Terrain(self.terrain.level, cells)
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
            old = values.get(prop.name, UNKNOWN)
            if value is not UNKNOWN and value != old and (value == value or old == old):  # NaN stays NaN.
                new[prop.name] = value
        if new:
            before = {name: values.get(name) for name in new} if self._journal else {}
            values.update(new)
            entity.since.update(dict.fromkeys(new, self.now))
            entity.version = self.version = next(self._versions)
            self._journal.note("changed", entity.id, old=before, new=new)

    def _fetch(self, entity: Entity, prop: Property) -> Any:
        name = prop.name
        if prop.formula:
            raw = prop.formula.value(self, {"me": entity.id}, entity.memos.setdefault(name, {}))
            if raw is UNKNOWN:
                return raw
        elif name == "region" and self.model.ontology.has_built_in_region(entity.kind):
            return self.model.ontology.region_at(entity.pos)
        else:
            try:
                raw = getattr(entity.obj, name)
            except Exception as error:
                raise ContractError(_unreadable(entity, name, error)) from error
        if name == "pos":
            point = to_point(raw)
            if point is None or not -_FARTHEST < min(point) <= max(point) < _FARTHEST:
                raise ContractError(
                    f"{entity} has pos {raw!r}; a position must be two or three finite numbers, such as (1.5, 2.5)"
                    + ("; look for a division by zero where it is set" if "nan" in repr(raw) else "")
                )
            return point
        if name == "facing" and direction(raw) is None and any(s.cone for s in entity.kind.senses.values()):
            raise ContractError(f"{entity} has facing {raw!r}; a cone needs degrees, or a vector that is not zero")
        try:
            return plain(raw, self.id_of, frozen=True)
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
    if name == "pos":
        return f"{entity} has no pos; give it an attribute or a property `pos` that holds (x, y)"
    options = [option for option in dir(entity.obj) if not option.startswith("_")]
    return f"{entity} has no attribute {name!r}, which the contract exposes; {suggest(name, options)}"
