"""The world's copy of what one agent has been told. Its body acts on this, so that minds cannot cheat."""

from typing import Any

from pineal.contract.conditions import Memo
from pineal.contract.kinds import INSIDE, Kind
from pineal.contract.values import EntityId, is_number
from pineal.protocol.deliveries import Delivery, Ending, Percept, Source
from pineal.space.terrain import Cell, Point, distance
from pineal.world.deeds import Deed
from pineal.world.entity import Entity
from pineal.world.subscriptions import Subscriptions, Wanted


class Known:
    __slots__ = ("elsewhere", "kind", "live", "missing", "own", "seen_leaving", "time", "values", "version")

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.values: dict[str, Any] = {}
        self.time = 0.0
        self.version = 0  # The entity's, when last compared.
        self.live: frozenset[str] | None = None  # None while it is out of view.
        self.missing = False
        self.seen_leaving = False  # It was watched walking away, so its empty place is no surprise.
        self.elsewhere = False  # It was left behind on another level.
        self.own = False  # It is the agent's body, or one that it commands.

    @property
    def pos(self) -> Point | None:
        return self.values.get("pos")

    @property
    def inside(self) -> EntityId | None:
        return self.values.get(INSIDE) if self.kind.contained else None

    @property
    def placed(self) -> bool:
        return self.pos is not None or self.inside is not None or bool(self.kind.is_room)

    def copy(self) -> "Known":
        other = Known(self.kind)
        other.values, other.time, other.live, other.missing = dict(self.values), self.time, self.live, self.missing
        return other

    def catch_up(self, entity: Entity, wanted: Wanted) -> dict[str, Any] | None:
        """Take on what is new about an entity in view, and return that. None if there is nothing to send."""
        values, properties = {}, entity.kind.properties
        for name, threshold in wanted.items():
            value = entity.values[name]
            if name not in self.values:
                values[name] = value
            elif self.live is None or name not in self.live:
                if not properties[name].static or value != self.values[name]:
                    values[name] = value
            elif _differs(self.values[name], value, threshold):
                values[name] = value
        before, self.live = self.live, frozenset(wanted)
        self.values.update(values)
        self.version = entity.version
        self.missing = self.seen_leaving = self.elsewhere = False
        return values if values or before != self.live else None


class View:
    def __init__(self, body: Entity) -> None:
        self.body = body
        self.bodies: dict[EntityId, Entity] = {}  # Those that it commands.
        self.known: dict[EntityId, Known] = {}
        self.shared: dict[EntityId, Known] = {}  # From the board. Other views hold the same objects.
        self.sensed: dict[EntityId, tuple[Entity, str]] = {}  # What its senses allow now, and which sense.
        self.obstacles: dict[EntityId, Cell] = {}  # Blockers, as last perceived.
        self.subscriptions = Subscriptions()
        self.memos: dict[tuple[int, EntityId], Memo] = {}  # For the subscriptions that the contract holds open.
        self.news = Delivery()
        self.deeds: dict[int, Deed] = {}  # The requests whose endings the game is waiting for.
        self.last_request = 0
        self.last_given = 0  # By the game, counting down.
        self.last_turn: float | None = None  # None while it lives by steps.
        self.version = 0  # The mirror's, when it last perceived. 0 makes it look again.

    @property
    def id(self) -> EntityId:
        return self.body.id

    def belief(self, id: EntityId) -> Known | None:
        return self.known.get(id) or self.shared.get(id)

    def lists(self, id: EntityId) -> bool:
        """Whether the board keeps it informed of this entity."""
        return id in self.shared and self.shared[id].live is not None

    def perceives(self, id: EntityId) -> bool:
        return id in self.sensed or id in self.bodies or id == self.id or self.lists(id)

    def end(self, ending: Ending) -> None:
        if deed := self.deeds.pop(ending.number, None):
            deed._ending = ending
        if ending.number > 0:
            self.news.endings.append(ending)

    def entry(self, id: EntityId, kind: Kind) -> Known:
        """Its own belief, to change."""
        if id in self.shared:
            self.known[id] = self.shared.pop(id).copy()
        if id not in self.known or self.known[id].kind is not kind:
            self.known[id] = Known(kind)
        return self.known[id]

    def watch(self, entity: Entity, wanted: Wanted, source: Source, via: EntityId | None, now: float) -> None:
        """Send what is new about an entity in view."""
        known = self.entry(entity.id, entity.kind)
        values, own = known.catch_up(entity, wanted), source == "self"
        if values is not None or own != known.own:
            live = known.live or frozenset()
            percept = Percept(entity.id, entity.kind.name, "in view", values or {}, source, via, live, now)
            self.news.percepts.append(percept)
        known.own = own

    def glimpse(self, entity: Entity, values: dict[str, Any], source: Source, via: str | None, now: float) -> None:
        """Send values once, with no promise of changes."""
        if not self.lists(entity.id):
            known = self.entry(entity.id, entity.kind)
            known.values.update(values)
            known.time, known.missing, known.elsewhere = now, False, False
        self.news.percepts.append(Percept(entity.id, entity.kind.name, "once", values, source, via, time=now))

    def lose(self, id: EntityId, last_seen: float) -> None:
        known = self.known[id]
        known.live, known.time, known.own = None, last_seen, False
        self.news.percepts.append(Percept(id, known.kind.name, "left", time=last_seen))

    def miss(self, id: EntityId, now: float) -> None:
        self.obstacles.pop(id, None)
        known = self.known.get(id)
        if known and not known.missing:
            known.missing, known.live, known.own = True, None, False
            self.news.percepts.append(Percept(id, known.kind.name, "missing", time=now))
            self.version = 0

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
