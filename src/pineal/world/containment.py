"""What is inside what, and the ways between rooms. All of it is read from the game's objects as they now are."""

import math
import operator
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from pineal.contract.errors import ContractError
from pineal.contract.kinds import EXITS, INSIDE
from pineal.contract.values import EntityId, is_id, native
from pineal.protocol.faults import Faults
from pineal.space.terrain import Point
from pineal.world.entity import Entity

if TYPE_CHECKING:
    from pineal.world.mirror import Mirror

# Where something is: a point; or else the room, or other placeless entity, that it is in or is.
Spot = Point | Entity

_STRANGER = "(something)"  # Stands for a container that is not in the world and has no id of its own.


class Containment:
    def __init__(self, mirror: "Mirror", faults: Faults) -> None:
        self._mirror, self._faults = mirror, faults
        self.holders: dict[Entity, None] = {}  # Those that list their own contents.
        self._held: dict[object, EntityId] = {}
        self._contents: dict[Entity, list[Any]] = {}  # As each holder last listed them.
        self._outdated = True

    def outdate(self) -> None:
        """Call when the game's code may have changed what any holder lists."""
        self._outdated = True

    def inside(self, entity: Entity) -> EntityId | None:
        if (source := entity.kind.sources.get(INSIDE)) and (container := native(source.get(entity.obj))) is not None:
            if is_id(container):
                found = self._mirror.find(container)
                return found.id if found else container
            if (id := self._mirror.stand_in(container)) is None:
                raise ContractError(
                    f"{entity} is inside a {type(container).__name__}, which is no entity; expose that class, "
                    "or let inside= lead to the entity that it belongs to"
                )
            return id if is_id(id) else _STRANGER
        held = self._listed()
        return held.get(_key(entity.obj), held.get(entity.id))

    def check(self) -> None:
        """Report whatever is wrong with the holders' lists, even if nothing has had to consult them."""
        self._contents, self._outdated = {}, True
        self._listed()

    def _listed(self) -> dict[object, EntityId]:
        """Every handler outdates this, so a list that has not changed is not read again."""
        if self._outdated:
            self._outdated = False
            changed = {holder: self._read(holder) for holder in self.holders if not self._is_unchanged(holder)}
            if changed or self._contents.keys() != self.holders.keys() or not self.holders:
                self._contents = {
                    holder: changed.get(holder, self._contents.get(holder, [])) for holder in self.holders
                }
                self._held = {_key(thing): holder.id for holder, things in self._contents.items() for thing in things}
        return self._held

    def _is_unchanged(self, holder: Entity) -> bool:
        assert holder.kind.holds
        try:
            now, before = holder.kind.holds.get(holder.obj), self._contents[holder]
            return type(now) in (list, tuple, set) and len(now) == len(before) and all(map(operator.is_, now, before))
        except Exception:  # `_read` reports it.
            return False

    def _read(self, holder: Entity) -> list[Any]:
        assert holder.kind.holds
        try:
            things = list(self._flatten(holder.kind.holds.get(holder.obj)))
        except Exception as error:
            self._faults.insist(ContractError(f"reading what {holder} holds raised {type(error).__name__}: {error}"))
            return []
        for entity in map(self._mirror.find, things):
            if entity and not (entity.kind.contained or entity.kind.is_room):
                own = INSIDE in entity.kind.properties
                mend = "rename its own property `inside`" if own else "list only what never changes in its static="
                self._faults.insist(ContractError(f"{holder} holds {entity}, which cannot be inside anything; {mend}"))
        return things

    def _flatten(self, value: Any) -> Iterator[Any]:
        """The entities, or ids, in a value or a collection. A mapping gives its values, unless a key is an entity."""
        stand_in = self._mirror.stand_in
        if is_id(value := native(value)) or stand_in(value) is not None:
            yield value
        elif isinstance(value, Mapping):
            for key, part in value.items():
                yield from self._flatten(part if is_id(key) or stand_in(key) is None else key)
        elif isinstance(value, Iterable):
            for part in value:
                yield from self._flatten(part)

    def containers(self, entity: Entity) -> Iterator[Entity | None]:
        """What it is in, and what that is in, as far as a room. None stands for what is not in the world."""
        passed = {entity}
        while entity.kind.contained and not entity.kind.is_room:
            try:
                id = self.inside(entity)
            except Exception:  # The next refresh reports it.
                id = entity.values.get(INSIDE)
            if id is None:
                return
            outer = self._mirror.entities.get(id)
            if outer is None or outer in passed:
                yield None
                return
            yield outer
            passed.add(entity := outer)

    def outermost(self, entity: Entity) -> Entity | None:
        return [entity, *self.containers(entity)][-1]

    def spot(self, entity: Entity) -> Spot:
        return entity.footing or self.outermost(entity) or entity

    def ways(
        self, room: Entity, farthest: float = math.inf, avoid: Collection[Spot] = ()
    ) -> dict[Entity, Entity | None]:
        """Each room that lies fewer than `farthest` exits away, nearest first, with the room that leads to it."""
        came_from: dict[Entity, Entity | None] = {room: None}
        waiting = deque([(room, 1)])
        while waiting and waiting[0][1] < farthest:
            here, exits = waiting.popleft()
            for id in self._flatten(self._mirror.read(here.id, EXITS)) if here.kind.is_room else ():
                there = self._mirror.find(id)
                if there and there.kind.is_room and there not in came_from and there not in avoid:
                    came_from[there] = here
                    waiting.append((there, exits + 1))
        return came_from

    def path(self, start: Entity, goal: Entity, avoid: Collection[Spot] = ()) -> list[Entity] | None:
        """The rooms to enter in turn."""
        came_from, rooms = self.ways(start, avoid=avoid), [goal]
        if goal not in came_from:
            return None
        while before := came_from[rooms[-1]]:
            rooms.append(before)
        return rooms[-2::-1]


def _key(thing: Any) -> object:
    return thing if is_id(thing) else (id(thing),)
