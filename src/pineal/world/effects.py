"""Makes a `gives` true, by writing to the game's objects."""

from collections.abc import Mapping
from enum import Enum
from typing import Any

from pineal.contract.conditions import UNKNOWN
from pineal.contract.effects import Effects
from pineal.contract.errors import ActionFailed
from pineal.contract.names import StandIn
from pineal.contract.types import ANY, ValueType
from pineal.contract.values import EntityId, is_id, plain, show
from pineal.world.mirror import Mirror


def apply(mirror: Mirror, effects: Effects, bound: Mapping[str, Any]) -> None:
    """Raises ActionFailed, and changes nothing, unless every value can be worked out and fits its property."""
    changes = [
        (id, name, _stored(mirror, id, name, value)) for (id, name), value in effects.values(mirror, bound).items()
    ]
    for id, name, value in changes:
        entity = mirror.entities[id]
        if name == "pos" and value is not None:
            entity.move(value, mirror.ground.scale)
        else:
            entity.sources[name].set(entity.obj, value)
        mirror.mark(entity)
    mirror.containment.outdate()


def _stored(mirror: Mirror, id: EntityId, name: str, value: Any) -> Any:
    """The value as the game's object keeps it: with objects in place of ids, unless it keeps ids."""
    entity = mirror.entities.get(id)
    if entity is None:
        raise ActionFailed(f"{id} is no longer there", code="missing", about=id)
    if name not in entity.kind.properties or value is UNKNOWN:
        raise ActionFailed(f"{id}'s new {name} cannot be worked out", code="needs")
    wanted = entity.kind.properties[name].type
    try:
        value = None if value is None else wanted.accept(plain(value))
    except ValueError as error:
        raise ActionFailed(f"{id}'s {name} {error}", code="needs") from None
    if name == "pos":
        return value
    old = entity.sources[name].get(entity.obj)
    if isinstance(old, Enum) and value is not None and type(value) is not type(old):
        try:
            return ValueType(choices=tuple(type(old))).accept(value.name if isinstance(value, Enum) else value)
        except ValueError:
            raise ActionFailed(f"{id}'s {name} cannot be {show(value)}", code="needs") from None
    if isinstance(value, StandIn):  # The game has no enum for it.
        return value.name if isinstance(old, str) and old in type(value).__members__ else value.value
    annotated = mirror.model.ontology.annotated(entity.kind, entity.sources[name]) or ANY
    if (annotated.items or annotated).form in ("str", "int"):
        return value
    if is_id(old) and not is_id(getattr(mirror.find(old), "obj", old)):
        return value
    return wanted.with_entities(value, lambda other: getattr(mirror.entities.get(other), "obj", other))
