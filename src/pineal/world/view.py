"""The world's copy of what one agent has been told. Its body acts on this, so that minds cannot cheat."""

from typing import Any

from pineal.contract.kinds import Kind
from pineal.contract.values import EntityId, is_number
from pineal.protocol.deliveries import Delivery, Percept, Source
from pineal.space.terrain import Cell, Point, distance
from pineal.world.entity import Entity
from pineal.world.subscriptions import Subscriptions, Wanted


class Known:
    __slots__ = ("kind", "live", "missing", "seen_leaving", "time", "values", "version")

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.values: dict[str, Any] = {}
        self.time = 0.0
        self.version = 0  # The entity's, when last compared.
        self.live: frozenset[str] | None = None  # None while it is out of view.
        self.missing = False
        self.seen_leaving = False  # It was watched walking away, so its empty place is no surprise.

    @property
    def pos(self) -> Point | None:
        return self.values.get("pos")


class View:
    def __init__(self, body: Entity) -> None:
        self.body = body
        self.known: dict[EntityId, Known] = {}
        self.sensed: dict[EntityId, tuple[Entity, str]] = {}  # What its senses allow now, and which sense.
        self.obstacles: dict[EntityId, Cell] = {}  # Blockers, as last perceived.
        self.subscriptions = Subscriptions()
        self.news = Delivery()
        self.last_request = 0
        self.dirty = True  # It must be looked at again even if no entity has changed.

    @property
    def id(self) -> EntityId:
        return self.body.id

    def entry(self, id: EntityId, kind: Kind) -> Known:
        if id not in self.known or self.known[id].kind is not kind:
            self.known[id] = Known(kind)
        return self.known[id]

    def watch(self, entity: Entity, wanted: Wanted, source: Source, via: str | None, now: float) -> None:
        """Send what is new about an entity in view."""
        known = self.entry(entity.id, entity.kind)
        values, properties = {}, entity.kind.properties
        for name, threshold in wanted.items():
            value = entity.values[name]
            if name not in known.values:
                values[name] = value
            elif known.live is None or name not in known.live:
                if not properties[name].static or value != known.values[name]:
                    values[name] = value
            elif _differs(known.values[name], value, threshold):
                values[name] = value
        live = frozenset(wanted)
        if values or live != known.live:
            self.news.percepts.append(Percept(entity.id, entity.kind.name, "in view", values, source, via, live, now))
        known.values.update(values)
        known.version, known.live, known.missing, known.seen_leaving = entity.version, live, False, False

    def glimpse(self, entity: Entity, values: dict[str, Any], source: Source, via: str | None, now: float) -> None:
        """Send values once, with no promise of changes."""
        known = self.entry(entity.id, entity.kind)
        known.values.update(values)
        known.time, known.missing = now, False
        self.news.percepts.append(Percept(entity.id, entity.kind.name, "once", values, source, via, time=now))

    def lose(self, id: EntityId, last_seen: float) -> None:
        known = self.known[id]
        known.live, known.time = None, last_seen
        self.news.percepts.append(Percept(id, known.kind.name, "left", time=last_seen))

    def miss(self, id: EntityId, now: float) -> None:
        self.obstacles.pop(id, None)
        known = self.known.get(id)
        if known and not known.missing:
            known.missing, known.live = True, None
            self.news.percepts.append(Percept(id, known.kind.name, "missing", time=now))
            self.dirty = True

    def note_obstacle(self, id: EntityId, cell: Cell | None) -> None:
        if cell is None:
            self.obstacles.pop(id, None)
        else:
            self.obstacles[id] = cell


def _differs(old: Any, new: Any, threshold: float) -> bool:
    if old is new or old == new:
        return False
    if threshold and is_number(old) and is_number(new):
        return not abs(new - old) < threshold
    if threshold and all(type(p) is tuple and len(p) in (2, 3) and all(map(is_number, p)) for p in (old, new)):
        return distance(old, new) >= threshold
    return True
