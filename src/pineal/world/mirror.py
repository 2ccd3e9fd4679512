"""The world's entities, and their values as last read from the game's objects."""

from typing import Any

from pineal.contract.conditions import UNKNOWN, Expression, Memo, Unknown
from pineal.contract.errors import ContractError
from pineal.contract.guises import Guises
from pineal.contract.kinds import INSIDE, Kind
from pineal.contract.model import Model
from pineal.contract.time_words import TimeWords
from pineal.contract.values import NOBODY, EntityId, is_id, native
from pineal.protocol.faults import Faults
from pineal.space.formats.contents import LevelObject, pieces
from pineal.space.level import Level
from pineal.space.sightings import PACE
from pineal.world.arrays import Rider
from pineal.world.blockers import Blockers
from pineal.world.clock import Clock
from pineal.world.columns import Columns, is_only_motion, loose_pos
from pineal.world.containment import Containment
from pineal.world.entity import Entity
from pineal.world.fetching import Fetcher
from pineal.world.glance import Glance
from pineal.world.ground import Ground
from pineal.world.ports import Journal
from pineal.world.roster import Roster
from pineal.world.tuning import Tuning
from pineal.world.upkeep import Upkeep, unnoticed
from pineal.world.view import View


class Mirror:
    """It is also the scope in which the world's conditions run, and there it reads the objects afresh."""

    def __init__(
        self, model: Model, level: Level | None, clock: Clock, faults: Faults, journal: Journal, tuning: Tuning
    ) -> None:
        self.model = model
        self.entities: dict[EntityId, Entity] = {}
        self.views: dict[EntityId, View] = {}
        self.roster, self.columns, self.tuning = Roster(), Columns(model), tuning
        self.upkeep = Upkeep(model, self.columns, tuning)
        self.mark = self.upkeep.mark
        self.contents: dict[EntityId, dict[Entity, None]] = {}  # Of each container, as last mirrored.
        self.containment = Containment(self, faults)
        self.commanders: dict[EntityId, View] = {}  # Of each commanded body.
        self.blockers = Blockers(self, faults)
        self.ground = Ground(level, self.blockers.blocks)
        self.version = 0  # Changes whenever any entity does.
        self.turnover = 0  # Changes whenever an entity comes or goes, or begins to perceive.
        self._clock = clock
        self._faults = faults
        self._journal = journal
        self._ids: dict[int, EntityId] = {}  # By the identity of the game's object.
        self._handles: dict[EntityId, EntityId] = {}  # By the game's object, where that is a bare number or name.
        self._guises = Guises()
        self._glances = {name: Glance(kind) for name, kind in model.ontology.kinds.items()}
        self._unnoticed = unnoticed(model)
        self._versions = self.columns.versions
        self._outsider: Entity | None = None
        self._fetch = Fetcher(self).fetch

    def record(self, obj: Any, id: EntityId, kind: Kind, *, needs_pos: bool) -> Entity:
        """A record of an object, with nothing read yet."""
        if arrays := self.tuning.arrays.get(kind.name):
            entity: Entity = (rider := Rider(id, obj, kind))
            rider.sources, rider.row = arrays.sources, arrays.row_of(obj)
        else:
            entity = Entity(id, obj, kind)
        entity.needs_pos, entity.born = needs_pos, self.now
        entity.outermost = self.containment.outermost if kind.contained else None
        return entity

    def describe(self, obj: Any, id: EntityId, kind: Kind, *, needs_pos: bool) -> Entity:
        """Read an object that is not in the world, or raise with what is wrong with it."""
        entity = self.record(obj, id, kind, needs_pos=needs_pos)
        if not kind.is_event and self.model.ontology.kind_of(obj) is None:
            self._guises.note(obj, kind)
        if entity.outermost and needs_pos and entity.pos is None:  # It may only just have been put in something.
            self.containment.outdate()
        if (twin := self.entities.get(id)) and twin.obj is obj:
            entity.claimed_by, entity.memos = twin.claimed_by, {key: dict(memo) for key, memo in twin.memos.items()}
        outer, self._outsider = self._outsider, entity
        try:
            for prop in kind.properties.values():
                entity.values[prop.name] = self._fetch(entity, prop)
        finally:
            self._outsider = outer
        return entity

    def add(self, entity: Entity) -> None:
        self.entities[entity.id] = entity
        self.turnover += 1
        if entity.kind.blocks and isinstance(entity.obj, LevelObject) and pieces(entity.obj, self.ground.scale)[1:]:
            advice = f"add those of level.objects({entity.obj.kind!r}, split=True)"
            self._faults.warn(
                ("wide", entity.kind.name), f"{entity} covers several cells, but blocks only one; {advice}"
            )
        for thing in self.contents.get(entity.id, ()):
            self.mark(thing)
        if is_id(entity.obj):
            self._handles[entity.obj] = entity.id
        else:
            self._ids[id(entity.obj)] = entity.id
        if entity.kind.holds:
            self.containment.add(entity)
        entity.version = self.version = next(self._versions)
        self.columns.add(entity, self.now)
        self.upkeep.add(entity)
        self._file(entity, None)
        self.ground.place(entity)
        self._journal.note("added", entity.id, **{"class": entity.kind.name, "values": dict(entity.values)})

    def watch(self, entity: Entity) -> View:
        """Let a body perceive from now on."""
        if entity.id not in self.views:
            self.views[entity.id] = View(entity, self.roster)
            self.turnover += 1
        return self.views[entity.id]

    def remove(self, entity: Entity) -> None:
        if view := self.views.get(entity.id):
            self.roster.leave(view)
        self._unfile(entity, entity.values.get(INSIDE))
        for thing in self.contents.get(entity.id, ()):
            self.mark(thing)
        self.columns.remove(entity)
        self.upkeep.remove(entity)
        entity.gone = True
        del self.entities[entity.id]
        self.turnover += 1
        if is_id(entity.obj):
            del self._handles[entity.obj]
        else:
            del self._ids[id(entity.obj)]
        if entity.kind.holds:
            self.containment.remove(entity)
        self.commanders.pop(entity.id, None)
        if view := self.views.pop(entity.id, None):
            self.dismiss(view)
        self.blockers.remove(entity)
        self.version = next(self._versions)
        self._journal.note("removed", entity.id)

    def dismiss(self, view: View) -> None:
        """Its bodies no longer count as commanded by it."""
        for id in view.bodies:
            if self.commanders.get(id) is view:
                del self.commanders[id]

    def find(self, ref: Any) -> Entity | None:
        """By id, or by the game's object."""
        ref = native(ref)
        return (self.entities.get(ref) if is_id(ref) else None) or self.holding(ref)

    def holding(self, obj: Any) -> Entity | None:
        found = self._handles.get(obj) if is_id(obj) else self._ids.get(id(obj))
        return None if found is None else self.entities.get(found)

    def id_of(self, obj: Any) -> EntityId | None:
        """How a reference travels. An object that has left the world, or not yet come, keeps its own id."""
        found = self.stand_in(obj)
        return None if found is NOBODY else found

    def stand_in(self, obj: Any) -> Any:
        """For `plain`. An entity with no id to travel by must not be copied out, private fields and all."""
        if id(obj) in self._ids:
            return self._ids[id(obj)]
        ontology = self.model.ontology
        if (kind := ontology.kind_of(obj) or self._guises.kind_of(obj)) is None:
            return None
        own = ontology.own_id(obj, kind)
        return NOBODY if own is None else own

    def touch(self) -> None:
        """Make every view look again."""
        for view in self.views.values():
            view.stir()

    def read_arrays(self) -> None:
        if self.tuning.arrays and self.upkeep.read_arrays(self.now, quiet=not self._journal.listeners):
            self.version = next(self._versions)

    def refresh(self) -> None:
        self.read_arrays()
        self.containment.check()
        read: dict[Entity, None] = {}
        due = self.upkeep.take()
        while due:  # What is inside a thing moves with it, and so is marked in turn.
            for entity in due:
                if not entity.gone:  # A listener may have removed it.
                    self._refresh(entity)
            read |= dict.fromkeys(due)
            due = [entity for entity in self.upkeep.marked if entity not in read]
            for entity in due:
                del self.upkeep.marked[entity]
        self.blockers.settle(read)

    def holds_of(self, condition: Expression, me: EntityId, it: Entity, memo: Memo | None = None) -> bool:
        """Evaluate a condition of `me` and `it`, where `it` may be an event or not yet in the world."""
        outer, self._outsider = self._outsider, it
        try:
            return condition.holds(self, {"me": me, "it": it.id}, memo)
        finally:
            self._outsider = outer

    def number_of(self, formula: Expression, me: Entity) -> float | None:
        """Evaluate a formula of `me`, which may be an event."""
        outer, self._outsider = self._outsider, me
        try:
            return formula.number(self, {"me": me.id})
        finally:
            self._outsider = outer

    def _refresh(self, entity: Entity) -> None:
        values, new = entity.values, {}
        for prop in self._glances[entity.kind.name].doubtful(entity):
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
            # A recording takes plain motion from the columns.
            note = self._journal.announce if self.update(entity, new) else self._journal.note
            entity.changed(new, self.now)
            note("changed", entity.id, old=before, new=new)

    def update(self, entity: Entity, new: dict[str, Any]) -> bool:
        """Take on changed values, and say whether the columns hold them all.

        The old dict is left as it is, for whoever last saw the entity so.
        """
        old, columns = entity.values, self.columns
        entity.values = old | new
        self.version = next(self._versions)
        if self._unnoticed[entity.kind.name].issuperset(new):
            return False
        entity.version = self.version
        only_motion = bool(loose_pos(entity)) and is_only_motion(old, new)
        if not only_motion:
            columns.altered.setdefault(entity, old)
            self._file(entity, old.get(INSIDE))
            if view := self.views.get(entity.id):
                self.roster.unlisted[view] = None
        if "pos" in new or "facing" in new or INSIDE in new:
            columns.move(entity, self.now)
            for thing in self.contents.get(entity.id, ()):
                self.mark(thing)
        return only_motion

    def _file(self, entity: Entity, was_in: Any) -> None:
        """Keep up what the columns and the containers note of an entity, apart from its motion."""
        if speed := entity.kind.speed:
            self.columns.manners[entity.slot, PACE] = speed.number(self, {"me": entity.id}) or 0.0
        self.upkeep.note(entity, holding=entity.id in self.contents)
        if entity.kind.contained:
            self._unfile(entity, was_in)
            if (inside := entity.values[INSIDE]) is not None:
                self.contents.setdefault(inside, {})[entity] = None
                self._disturb(inside)

    def _unfile(self, entity: Entity, was_in: Any) -> None:
        if entity.kind.contained and entity in self.contents.get(was_in, ()):
            del self.contents[was_in][entity]
            if not self.contents[was_in]:
                del self.contents[was_in]
            self._disturb(was_in)

    def _disturb(self, container: EntityId) -> None:
        """What it holds has changed, which whoever perceives it may notice."""
        if box := self.entities.get(container):
            self.upkeep.note(box, holding=container in self.contents)
            if box.kind.shows:
                self.columns.altered.setdefault(box, box.values)
        if view := self.views.get(container):
            view.stir()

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
            fixed = prop is None or prop.static or entity.gone or (entity.kind.is_event and name in entity.values)
            value = self._fetch(entity, prop) if prop and not fixed else entity.values.get(name, UNKNOWN)
        except ContractError:  # The next refresh raises it.
            value = entity.values.get(name, UNKNOWN)
        if value is UNKNOWN:
            raise Unknown(name)
        return value

    def since(self, id: EntityId, name: str) -> float:
        entity = self._entity(id)
        unchanged = name in entity.values and self.read(id, name) == entity.values[name]
        return entity.since.get(name, entity.born) if unchanged else self.now

    def visible(self, viewer: EntityId, id: EntityId) -> bool:
        view = self.views.get(viewer) or self.commanders.get(viewer)
        return viewer == id or (view is not None and view.perceives(id))

    def age(self, viewer: EntityId, id: EntityId) -> float:
        if self.visible(viewer, id):
            return 0.0
        view = self.views.get(viewer) or self.commanders.get(viewer)
        if view is None or (known := view.belief(id)) is None:
            raise Unknown(id)
        return self.now - known.time

    def argument(self, name: str, id: EntityId) -> Any:
        return self._entity(id).obj

    def crashed(self, text: str, error: Exception) -> None:
        self._faults.crashed(text, error)
