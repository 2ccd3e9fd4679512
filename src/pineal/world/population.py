"""Checks and reads what the game puts into the world: entities, briefings and events."""

from collections.abc import Iterable
from types import SimpleNamespace
from typing import Any

from pineal.contract.errors import ContractError, suggest
from pineal.contract.kinds import INSIDE, Kind
from pineal.contract.ontology import KindRef
from pineal.contract.values import EntityId, Reference, a_or_an, is_id, native
from pineal.world.arrays import Rider
from pineal.world.entity import Entity
from pineal.world.mirror import Mirror
from pineal.world.perception import Perception


class Population:
    def __init__(self, mirror: Mirror, perception: Perception) -> None:
        self._mirror, self._perception = mirror, perception
        self._ontology = mirror.model.ontology
        self.emitted = 0

    def describe(
        self, obj: Any, id: EntityId | None = None, kind: KindRef | None = None, *, agent: bool = False
    ) -> Entity:
        """Check and read an object. Changes nothing."""
        if isinstance(obj, type):
            raise ContractError(f"{obj.__name__} is a class; add one of its objects, {obj.__name__}(...)")
        obj = native(obj)
        found = self._ontology.kind_of(obj) if kind is None else self._ontology.kind(kind)
        if found is None and type(obj) in (int, str, dict):
            raise ContractError(f"{a_or_an(type(obj).__name__)} does not say what it is; pass kind= as well")
        found = found or self._ontology.kind(type(obj))
        if found.is_event:
            raise ContractError(f"{found.name} is an event, so pass it to world.emit")
        id = native(self._own_id(obj, found) if id is None else id)
        if id is None or not is_id(id):
            has = "no id" if id is None else f"the id {id!r}"
            raise ContractError(f"this {found.name} has {has}; give it text or a whole number as `id`, or pass id=")
        return self._mirror.describe(obj, id, found, needs_pos=needs_pos(found, agent=agent))

    def _own_id(self, obj: Any, kind: Kind) -> Any:
        source = kind.sources["id"]
        try:
            return source.get(obj)
        except Exception as error:
            if isinstance(error, AttributeError) and source.is_absent(error):
                return obj if is_id(obj) else None
            raise ContractError(f"reading the id of this {kind.name} raised {type(error).__name__}: {error}") from error

    def afresh(self, entity: Entity) -> Entity:
        """A new record of the same object, as it now is."""
        return self._mirror.describe(entity.obj, entity.id, entity.kind, needs_pos=entity.needs_pos)

    def add(self, entity: Entity, *, watched: bool, knows: Iterable[Any] = ()) -> None:
        mirror = self._mirror
        if taken := mirror.holding(entity.obj):
            raise ContractError(f"{taken} is already in the world; add each object once")
        if taken := mirror.entities.get(entity.id):
            raise ContractError(
                f"the id {entity.id!r} is taken by {a_or_an(taken.kind.name)}; give each entity its own"
            )
        if isinstance(entity, Rider) and (taken := mirror.upkeep.rider_at(entity.kind.name, entity.row)):
            raise ContractError(f"row {entity.row} of the arrays is taken by {taken}; remove that first")
        briefing = [known for ref in knows for known in self._briefing(ref)]
        if watched:
            view = mirror.watch(entity)
            for known in briefing:
                if known.id != entity.id:
                    self._perception.brief(view, known)
        self._perception.board.add(entity)
        mirror.add(entity)

    def _briefing(self, ref: Any) -> list[Entity]:
        entities = self._mirror.entities
        self._mirror.containment.outdate()
        if found := self._mirror.find(ref):
            return [self.afresh(found)]
        if isinstance(ref, type) or (isinstance(ref, str) and ref in self._ontology.kinds):
            kinds = self._ontology.kind_names(ref)
            return [self.afresh(entity) for entity in entities.values() if entity.kind.is_a(kinds)]
        if is_id(ref):
            hint = f" ({suggest(ref, entities)})" if entities else ""
            raise ContractError(f"knows= names {ref!r}, which is not in the world{hint}; add it first")
        return [self.describe(ref)]

    def entity(self, ref: Any) -> Entity:
        entity = self._mirror.find(ref.id if isinstance(ref, Reference) else ref)
        if entity is None:
            name = ref if is_id(ref) else getattr(ref, "id", ref)
            raise ContractError(f"{name!r} is not in the world; {suggest(name, self._mirror.entities)}")
        return entity

    def emit(self, event: Any, fields: dict[str, Any]) -> None:
        cls = event if isinstance(event, type) else type(event)
        if not isinstance(event, str) and not any(each in self._ontology.names for each in cls.__mro__):
            raise ContractError(
                f"the contract has no event {cls.__name__}; call contract.event({cls.__name__}, ...) first"
            )
        if isinstance(event, type | str):
            kind = self._ontology.kind(event)
            if kind.cls is None:
                paths = [path.partition(".")[0] for source in kind.sources.values() for path in source.paths]
                names = {*kind.properties, *paths} - {"id"}
                for name in fields.keys() - names:
                    raise ContractError(f"{kind.name} has no property {name!r}; {suggest(name, names)}")
                optional = kind.sources[INSIDE].paths if kind.contained else ()
                fields = {path.partition(".")[0]: None for path in optional} | fields
            event = (kind.cls or SimpleNamespace)(**fields)
        elif fields:
            raise TypeError("give emit either an event object, or a class or name with its properties")
        else:
            kind = self._ontology.kind_of(event) or self._ontology.kind(type(event))
        if not kind.is_event:
            raise ContractError(f"{kind.name} is not an event; declare it with contract.event, or use world.add")
        self.happen(event, kind)

    def happen(self, event: Any, kind: Kind) -> None:
        id = f"{kind.name.lower()}#{self.emitted + 1}"
        self._perception.events.append(self._mirror.describe(event, id, kind, needs_pos=needs_pos(kind, agent=False)))
        self.emitted += 1


def needs_pos(kind: Kind, *, agent: bool) -> bool:
    """Lacking a position is a mistake, unless the contract, or having a mind and no body, gives it a meaning."""
    if kind.placeless or (kind.contained and INSIDE in kind.sources):
        return False
    return kind.has_body or not (agent or kind.contained or kind.known_to or kind.commands)
