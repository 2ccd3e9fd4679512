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
        self._contents: dict[Entity, list[Any]] = {}  # Of those that list their own, as they last did.
        self._held: dict[object, list[Entity]] = {}  # Who lists each thing. Of several, the last to have come has it.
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
        self._catch_up()
        holders = self._held.get(_key(entity.obj)) or self._held.get(entity.id)
        return max(holders, key=lambda holder: holder.slot).id if holders else None

    def add(self, holder: Entity) -> None:
        self._contents[holder], self._outdated = [], True

    def remove(self, holder: Entity) -> None:
        self._list(holder, [])
        del self._contents[holder]

    def check(self) -> None:
        """Report whatever is wrong with the holders' lists, even if nothing has had to consult them."""
        self._outdated = False
        for holder in self._doubtful():
            self._list(holder, self._read(holder))

    def _catch_up(self) -> None:
        """Every handler outdates the lists, so one that has not changed is not read again."""
        if self._outdated:
            self._outdated = False
            for holder in self._doubtful():
                if not self._is_unchanged(holder):
                    self._list(holder, self._read(holder))

    def _doubtful(self) -> list[Entity]:
        upkeep = self._mirror.upkeep
        if len(self._contents) <= len(upkeep.polled) + len(upkeep.marked):
            return list(self._contents)
        return [entity for entity in upkeep.doubtful() if entity in self._contents]

    def _list(self, holder: Entity, things: list[Any]) -> None:
        old, new = ({_key(thing): thing for thing in each} for each in (self._contents[holder], things))
        self._contents[holder] = things
        for key, thing in (old | new).items() if old.keys() != new.keys() else ():
            if key not in new:
                self._held[key].remove(holder)
                if not self._held[key]:
                    del self._held[key]
            elif key not in old:
                self._held.setdefault(key, []).append(holder)
            if (key in old) != (key in new) and (entity := self._mirror.find(thing)):
                self._mirror.mark(entity)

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
