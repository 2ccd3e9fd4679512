"""Every entity's whereabouts, side by side in arrays for the kernels, and what has changed since the last look."""

import itertools
import math
from collections.abc import Container
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from pineal.contract.kinds import INSIDE, MOTION, Kind
from pineal.contract.model import Model
from pineal.contract.values import EntityId, is_number, to_point
from pineal.space.sight import Floats, Ints
from pineal.space.sightings import MOVED_AT, MOVED_IN, ROW
from pineal.world.entity import Entity, direction

A = TypeVar("A", bound=NDArray[Any])

MOST_BITS = 52  # Classes beyond this many share bits, which is safe. A sense's bit is kept in a float.
_NOWHERE = (math.nan,) * 3


def grown(array: A, rows: int) -> A:
    """The array itself if it has so many rows, or else a longer copy."""
    if rows <= len(array):
        return array
    longer: Any = np.zeros((rows + rows // 4 + 16, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer  # type: ignore[no-any-return]


def loose_pos(entity: Entity) -> Any:
    """Its position as last mirrored, unless it is inside something."""
    values = entity.values
    return None if entity.kind.contained and values[INSIDE] is not None else values["pos"]


def is_plain_motion(old: Any, new: Any) -> bool:
    """Whether both are floats, or vectors of as many, so that the new one can be made again from the columns."""
    if type(old) is not tuple or type(new) is not tuple:
        return type(old) is type(new) is float
    return len(old) == len(new) in (2, 3) and {*map(type, old), *map(type, new)} == {float}


def is_only_motion(old: dict[str, Any], new: dict[str, Any]) -> bool:
    """Whether the columns can hold all of a change."""
    if not MOTION.issuperset(new) or ("pos" in new and len(old["pos"] or ()) != len(new["pos"])):
        return False
    turn = (old["facing"], new["facing"]) if "facing" in new else None
    return turn is None or (is_plain_motion(*turn) and all(map(direction, turn)))


def with_motion(values: dict[str, Any], place: list[float], facing: list[float]) -> dict[str, Any]:
    """A copy of an entity's values, with its motion as the columns had it."""
    values = dict(values)
    if (pos := values["pos"]) and pos != (seen := tuple(place[: len(pos)])):  # Otherwise all observers share one.
        values["pos"] = seen
    old = values.get("facing")
    if is_plain_motion(old, old) and direction(old):
        values["facing"] = tuple(facing[: len(old)]) if isinstance(old, tuple) else facing[0]
    return values


def facing_row(facing: Any) -> tuple[float, ...]:
    """A facing as the columns hold it."""
    if facing is None or (type(facing) is float and math.isfinite(facing)):
        return facing or 0.0, math.nan, 0.0
    if direction(facing) is None:
        return 0.0, math.nan, 0.0
    return (float(facing), math.nan, 0.0) if is_number(facing) else (*(to_point(facing) or ()), 0.0)[:3]


def motion_in(values: dict[str, Any], names: Container[str]) -> dict[str, Any]:
    return {name: values[name] for name in ("pos", "facing") if name in names}


class Columns:
    """Slots are in the order of arrival. What has left the world keeps one, as a ghost, until `compact`."""

    def __init__(self, model: Model) -> None:
        kinds = model.ontology.kinds
        senses = dict.fromkeys(name for kind in kinds.values() for name in kind.senses)
        self.sense_bits = {name: 1 << index for index, name in enumerate(senses) if index < MOST_BITS}
        # The senses that can pick up any of these, and not only events.
        self.sensed_by = {name for kind in kinds.values() if not kind.is_event for name in kind.sensed_by or ()}
        self.numbers = {name: number for number, name in enumerate(kinds)}
        self.bits = {name: 1 << number % MOST_BITS for name, number in self.numbers.items()}
        sensed = [sum(self.sense_bits.get(name, 0) for name in set(kind.sensed_by or ())) for kind in kinds.values()]
        self.kinds: Ints = np.array([*zip(self.bits.values(), sensed, strict=True)], np.int64).reshape(-1, 2)
        self.entities: list[Entity] = []
        self.ghosts: dict[EntityId, Entity] = {}
        self.dead = 0
        self._places: Floats = np.zeros((0, 3))
        self._manners: Floats = np.zeros((0, 5))
        self._tags: Ints = np.zeros((0, 5), np.int64)
        self._cut()
        self.tick = 1  # Counts the looks. What has moved is stamped with it.
        self.reads = 0  # Counts the times that the game's arrays have moved anything.
        self.versions = itertools.count(1)
        # Since the last look.
        self.moved: list[int] = []
        self.moved_in_bulk: list[Ints] = []
        self.altered: dict[Entity, dict[str, Any]] = {}  # In more than motion. With its values at that look.
        self.gone: list[Entity] = []
        self.heirs: dict[int, int] = {}  # The slot of each ghost whose id has passed to another, and that one's.

    def _cut(self) -> None:
        count = len(self.entities)
        self.places, self.manners, self.tags = self._places[:count], self._manners[:count], self._tags[:count]
        self._flat: Any = self._places.data, self._manners.data

    def _append(self, entity: Entity) -> None:
        slot = entity.slot = len(self.entities)
        self.entities.append(entity)
        arrays = self._places, self._manners, self._tags
        self._places, self._manners, self._tags = (grown(array, slot + 1) for array in arrays)  # type: ignore[assignment]
        self._cut()
        self.tags[slot] = self.numbers[entity.kind.name], 0, -1, 0, -1
        self.places[slot], self.manners[slot] = _NOWHERE, 0.0

    def add(self, entity: Entity, now: float) -> None:
        self._append(entity)
        if ghost := self.ghosts.pop(entity.id, None):
            self.heirs[ghost.slot] = entity.slot
        self.move(entity, now)

    def move(self, entity: Entity, now: float) -> None:
        """Copy its motion in."""
        slot, pos, facing = entity.slot, loose_pos(entity), entity.values.get("facing")
        places, manners = self._flat  # A memoryview takes one number several times faster than an array does.
        places[slot, 0], places[slot, 1], places[slot, 2] = _NOWHERE if pos is None else (*pos, 0.0)[:3]
        manners[slot, 0], manners[slot, 1], manners[slot, 2] = facing_row(facing)
        manners[slot, MOVED_AT], self.tags[slot, MOVED_IN] = now, self.tick
        self.moved.append(slot)

    def remove(self, entity: Entity) -> None:
        """Its ghost does not keep the game's object alive."""
        slot, ghost = entity.slot, Entity.ghost(entity.id, entity.kind, self.altered.pop(entity, entity.values))
        ghost.slot, self.entities[slot], self.ghosts[entity.id] = slot, ghost, ghost
        self.places[slot], self.tags[slot, ROW] = _NOWHERE, -1
        self.gone.append(ghost)
        self.dead += 1

    def ghost_of(self, id: EntityId, kind: Kind) -> Entity:
        """A slot for what an agent believes in, but is not in the world."""
        if id not in self.ghosts:
            self._append(self.ghosts.setdefault(id, Entity.ghost(id, kind, {})))
            self.dead += 1
        return self.ghosts[id]

    def compact(self, wanted: NDArray[np.int32]) -> Ints:
        """Drop the ghosts whose slots are not `wanted`, between looks. Returns the new slot for each old one."""
        keep = np.array([not entity.gone for entity in self.entities])
        keep[wanted] = True
        self.entities = [entity for entity, kept in zip(self.entities, keep.tolist(), strict=True) if kept]
        self.ghosts = {entity.id: entity for entity in self.entities if self.ghosts.get(entity.id) is entity}
        for slot, entity in enumerate(self.entities):
            entity.slot = slot
        self._places, self._manners, self._tags = self.places[keep], self.manners[keep], self.tags[keep]
        self._cut()
        self.dead = 0
        slots: Ints = np.cumsum(keep) - 1
        return slots
