"""Lays the trails of the entities that leave one, as they move."""

import math
from typing import Any

import numpy as np

from pineal.contract.values import EntityId
from pineal.space.sightings import KIND, PACE, STRIDE
from pineal.space.trails import Mark, Trails
from pineal.world.columns import loose_pos
from pineal.world.entity import Entity
from pineal.world.mirror import Mirror

_LEAP = 16  # Cells. Whatever goes further in a step than this, and than its speed allows, has jumped.
_FOREVER = 1e12  # Seconds.


class Tracks:
    """A trail's maker is `(id, class)`, since a trail outlives the entity."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self.trails = mirror, Trails(mirror.ground.level)
        self._leaves = np.array([kind.trail is not None for kind in mirror.model.ontology.kinds.values()])
        self._standing: set[tuple[EntityId, str]] = set()  # These are at the heads of their trails.
        self._laid_at = mirror.now

    def is_underfoot(self, mark: Mark) -> bool:
        """Whether its maker is still there. Such a mark is fresh, whatever its time says."""
        return mark.who in self._standing and self.trails.heads[mark.who][0] is mark

    def clear(self) -> None:
        self.trails, self._standing = Trails(self._mirror.ground.level), set()
        self._laid_at = self._mirror.now
        for entity in self._mirror.entities.values():
            if entity.kind.trail:
                self._lay(entity, self._laid_at, 0.0)

    def lay(self, dt: float) -> None:
        """Call in every step and turn, before the columns forget what has changed."""
        columns, began, self._laid_at = self._mirror.columns, self._laid_at, self._mirror.now
        for ghost in columns.gone:
            if ghost.kind.trail:
                self._lift((ghost.id, ghost.kind.name), began)
        if columns.moved or columns.moved_in_bulk or columns.altered:
            slots = np.array([*columns.moved, *(entity.slot for entity in columns.altered)], np.int64)
            slots = np.concatenate((slots, *columns.moved_in_bulk))
            for slot in sorted(set(slots[self._leaves[columns.tags[slots, KIND]]].tolist())):
                if not (entity := columns.entities[slot]).gone:
                    self._lay(entity, began, dt)

    def _lift(self, who: tuple[EntityId, str], time: float) -> None:
        self._step_off(who, time)
        self.trails.end(who)

    def _step_off(self, who: tuple[EntityId, str], time: float) -> None:
        if who in self._standing:
            self._standing.remove(who)
            head, point = self.trails.heads[who]
            self.trails.stamp(who, head.place, time, head.lasts, point)

    def _lay(self, entity: Entity, began: float, dt: float) -> None:
        mirror, trails, who = self._mirror, self.trails, (entity.id, entity.kind.name)
        assert entity.kind.trail
        lasts, pos = min(entity.kind.trail.number(mirror, {"me": entity.id}) or 0.0, _FOREVER), loose_pos(entity)
        room = None if pos else next(mirror.containment.containers(entity), None)
        if lasts <= 0 or not (pos or (room and room.kind.is_room)):
            self._lift(who, began)
            return
        self._step_off(who, began)
        stride = STRIDE * float(mirror.columns.manners[entity.slot, PACE]) * dt
        head, last = trails.heads.get(who, (None, None))
        if room:
            way = self._rooms_between(head, room, stride) if head and last is None else None
            if way is None:
                trails.end(who)
            for each in (*(way or ()), room):
                trails.stamp(who, each.id, mirror.now, lasts)
        else:
            if last is None or math.dist(last, pos[:2]) > max(_LEAP * trails.scale, stride):
                trails.end(who)
            trails.move(who, pos[:2], mirror.now, lasts, mirror.ground.terrain.blocked, stride / trails.scale)
        if room or trails.is_floor(mirror.ground.cell(pos)):
            self._standing.add(who)

    def _rooms_between(self, head: Mark, room: Entity, stride: float) -> list[Entity] | None:
        containment, start = self._mirror.containment, self._mirror.entities.get(head.place)
        if start is None or room not in containment.ways(start, math.ceil(max(stride, 1)) + 1):
            return None
        return containment.path(start, room)

    def state(self) -> dict[str, Any]:
        return {**self.trails.state(), "standing": [who for who in self.trails.heads if who in self._standing]}

    def restore(self, state: dict[str, Any] | None) -> None:
        self._laid_at = self._mirror.now
        if state is None:  # It was saved under a contract with no trails.
            return
        self.trails.restore(state)
        self._standing, entities = set(state["standing"]), self._mirror.entities
        for id, name in list(state["heads"]):
            if id not in entities or entities[id].kind.name != name or not entities[id].kind.trail:
                self._lift((id, name), self._mirror.now)
