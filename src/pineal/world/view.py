"""The world's copy of what one agent has been told. Its body acts on this, so that minds cannot cheat."""

import math
from collections.abc import Collection
from typing import Any

from pineal.contract.conditions import Memo
from pineal.contract.kinds import HELD, KNOWN, MOTION, Kind
from pineal.contract.values import NOTHING, EntityId
from pineal.protocol.attention import ATTENTIVE
from pineal.protocol.deliveries import Delivery, Ending, Percept, Source
from pineal.space.terrain import Cell, Point
from pineal.world import tape
from pineal.world.atlas import Atlas
from pineal.world.columns import loose_pos
from pineal.world.deeds import Deed
from pineal.world.entity import Entity
from pineal.world.known import Known
from pineal.world.roster import Roster
from pineal.world.subscriptions import Subscriptions, Wanted

_MOST_KEPT = 64  # Percepts that a sleeping mind has no use for. With more, it is woken to take them.


class View:
    """While it is `followed`, its latest sightings are in arrays, and `known` and `sensed` fetch them when read."""

    __slots__ = (
        "_flushed",
        "_known",
        "_last_turn",
        "_news",
        "_roster",
        "_sensed",
        "alarm",
        "atlas",
        "attention",
        "bodies",
        "body",
        "deeds",
        "followed",
        "followed_in",
        "kept",
        "last_given",
        "last_request",
        "memos",
        "obstacles",
        "period",
        "row",
        "shared",
        "subscriptions",
        "unread",
        "version",
    )

    def __init__(self, body: Entity, roster: Roster) -> None:
        self.body, self._roster = body, roster
        self.bodies: dict[EntityId, Entity] = NOTHING  # Those that it commands.
        self._known: dict[EntityId, Known] = {}
        self.shared: dict[EntityId, Known] = NOTHING  # From the board. Other views hold the same objects.
        self._sensed: dict[EntityId, tuple[Entity, str]] = NOTHING
        self.obstacles: dict[EntityId, Cell] = NOTHING  # Blockers, as last perceived.
        self.atlas: Atlas | None = None  # Unless it knows all the walls.
        self.subscriptions: Subscriptions = roster.no_subscriptions  # Until `subscribe`, many share one.
        self.memos: dict[tuple[int, EntityId], Memo] = NOTHING  # For the subscriptions that the contract holds open.
        self._news: Delivery | None = None
        self.kept: list[Percept] | None = None  # Not yet sent.
        self.attention = ATTENTIVE
        self.alarm = math.inf  # The time for which its mind's timer has been noted.
        self.unread: dict[EntityId, int] = NOTHING  # Messages to it that no plan has taken, by sender.
        self.deeds: dict[int, Deed] = NOTHING  # The requests whose endings the game is waiting for.
        self.last_request = 0
        self.last_given = 0  # By the game, counting down.
        self._last_turn: float | None = None
        self.version = 0  # The mirror's, when Python last worked out what it perceives.
        self.period = 0.0  # Seconds between its looks, while it is far from the player.
        self.row, self.followed, self._flushed = -1, False, 0
        self.followed_in = -2  # The step in which it was last handed to the kernels, or may be again.
        self.note(tape.BORN)
        self.stir()

    @property
    def id(self) -> EntityId:
        return self.body.id

    def note(self, item: object) -> None:
        """For a recording, if there is one."""
        if self._roster.tape is not None:
            self._roster.tape += self, item

    def flush(self) -> None:
        if self.followed and self._flushed != self._roster.follower.looks:
            self._flushed = self._roster.follower.looks
            self._roster.follower.flush(self)

    @property
    def known(self) -> dict[EntityId, Known]:
        self.flush()
        return self._known

    @property
    def sensed(self) -> dict[EntityId, tuple[Entity, str]]:
        """What its senses allow now, and which sense."""
        self.flush()
        return self._sensed

    @sensed.setter
    def sensed(self, sensed: dict[EntityId, tuple[Entity, str]]) -> None:
        self._sensed = sensed or NOTHING

    @property
    def has_looked(self) -> bool:
        return self.body.id in self._known

    @property
    def last_turn(self) -> float | None:
        """None while it lives by steps."""
        return self._last_turn

    @last_turn.setter
    def last_turn(self, time: float | None) -> None:
        if (time is None) != (self._last_turn is None):
            self.stir()
            self._roster.turn_takers.pop(self, None)
            if time is not None:
                self._roster.turn_takers[self] = None
            else:
                self.post()  # A timer may have come due while it waited.
        self._last_turn = time

    def stir(self) -> None:
        """Have Python look again. Call it before any change to what the view believes that geometry has not made."""
        if self.followed:
            self.flush()
            self._roster.follower.release(self)
            self.note(tape.RELEASED)
        self.version = 0
        if not self.body.gone:
            self._roster.unfollowed[self] = self._roster.stirred[self] = self._roster.unlisted[self] = None

    def subscribe(self) -> Subscriptions:
        """Its own subscriptions, to change."""
        self.stir()
        if self.subscriptions is self._roster.no_subscriptions:
            self.subscriptions = Subscriptions()
        return self.subscriptions

    def belief(self, id: EntityId) -> Known | None:
        return self.known.get(id) or self.shared.get(id)

    def lists(self, id: EntityId) -> bool:
        """Whether the board keeps it informed of this entity."""
        return id in self.shared and self.shared[id].live is not None

    def sighting(self, id: EntityId) -> tuple[Entity, Point] | None:
        """What it sees and where, if the kernels can say. A chaser asks in every step, and must not flush a crowd."""
        return self._roster.follower.sighting(self, id) if self.followed else None

    def in_sight(self) -> list[Entity]:
        """What it senses that has a place of its own."""
        if self.followed:
            return self._roster.follower.in_sight(self)
        return [entity for entity, sense in self.sensed.values() if sense not in (HELD, KNOWN) and loose_pos(entity)]

    def perceives(self, id: EntityId) -> bool:
        return bool(self.sighting(id)) or id in self.sensed or id in self.bodies or id == self.id or self.lists(id)

    # News.

    def post(self) -> None:
        """Have its mind woken in this step, or the next."""
        if not self.body.gone:
            self._roster.posted[self] = None

    @property
    def is_posted(self) -> bool:
        return self in self._roster.posted

    @property
    def news(self) -> Delivery:
        """To add an ending, a command or a message to."""
        self.post()
        if self._news is None:
            self._news = Delivery()
        return self._news

    def send(self, percept: Percept, kind: Kind, changed: Collection[str] | None = None) -> None:
        """`changed` is None if the entity has come or gone. What the mind has no use for is kept until it wakes."""
        if self.kept is None:
            self.kept = []
        self.kept.append(percept)
        if self._roster.tape is not None:
            self._roster.tape += self, percept
        if self not in self._roster.posted and (
            percept.status == "once" or len(self.kept) > _MOST_KEPT or self.heeds(percept.id, kind, changed)
        ):
            self.post()

    def heeds(self, id: EntityId, kind: Kind, changed: Collection[str] | None) -> bool:
        classes, props = self.attention.classes, self.attention.props
        if classes is not None and id != self.body.id and classes.isdisjoint(kind.lineage):
            return False
        return changed is None or any(
            self.attention.motion if name in MOTION else props is None or name in props for name in changed
        )

    def peek(self) -> Delivery:
        """All that it has yet to be sent."""
        self.flush()
        news = self._news or Delivery()
        return Delivery(self.kept or [], news.endings, news.commands, news.heard, period=self.period)

    def take(self) -> Delivery:
        delivery, self._news, self.kept = self.peek(), None, None
        self._roster.posted.pop(self, None)
        return delivery

    def end(self, ending: Ending) -> None:
        if ending.number in self.deeds:
            self.deeds.pop(ending.number)._ending = ending
        if ending.number > 0:
            self.news.endings.append(ending)

    def expect(self, number: int, deed: Deed) -> Deed:
        self.deeds = self.deeds or {}
        return self.deeds.setdefault(number, deed)

    # Learning.

    def entry(self, id: EntityId, kind: Kind) -> Known:
        """Its own belief, to change."""
        if id in self.shared:
            self._known[id] = self.shared.pop(id).copy()
        if id not in self._known or self._known[id].kind is not kind:
            self._known[id] = Known(kind)
        return self._known[id]

    def watch(
        self,
        entity: Entity,
        wanted: Wanted,
        source: Source,
        via: EntityId | None,
        now: float,
        seen: dict[str, Any] | None = None,
        since: float | None = None,
    ) -> None:
        """Send what is new about an entity in view; or as it was `seen`, if it has been in view `since` earlier."""
        known = self.entry(entity.id, entity.kind)
        before, own = known.live, source == "self"
        values = known.catch_up(entity, wanted, seen)
        if values is not None or own != known.own:
            percept = Percept(
                entity.id, entity.kind.name, "in view", values or {}, source, via, wanted.names, now, False, since
            )
            self.send(percept, entity.kind, values if before == wanted.names and own == known.own else None)
        known.own, known.source, known.via = own, source, via

    def glimpse(self, entity: Entity, values: dict[str, Any], source: Source, via: str | None, now: float) -> None:
        """Send values once, with no promise of changes."""
        if not entity.kind.is_event:
            self.stir()
        if not self.lists(entity.id):
            known = self.entry(entity.id, entity.kind)
            known.values.update(values)
            known.time, known.missing, known.elsewhere, known.source, known.via = now, False, False, source, via
        self.send(Percept(entity.id, entity.kind.name, "once", values, source, via, time=now), entity.kind)

    def lose(self, id: EntityId, last_seen: float) -> None:
        known = self._known[id]
        known.live, known.time, known.own = None, last_seen, False
        self.send(Percept(id, known.kind.name, "left", time=last_seen), known.kind)

    def miss(self, id: EntityId, now: float) -> None:
        self.note_obstacle(id, None)
        if (known := self.known.get(id)) and not known.missing:
            self.stir()
            self.note_missing(id, now)

    def note_missing(self, id: EntityId, time: float) -> None:
        known = self._known[id]
        known.missing, known.live, known.own = True, None, False
        self.send(Percept(id, known.kind.name, "missing", time=time), known.kind)

    def forget(self, id: EntityId) -> None:
        known = self.belief(id)
        if not (known and known.kind.is_event):
            self.stir()
        self._known.pop(id, None)
        self.note_obstacle(id, None)
        if id in self.shared:
            del self.shared[id]

    def note_obstacle(self, id: EntityId, cell: Cell | None) -> None:
        if self.obstacles.get(id) != cell:
            if self.followed:
                self.stir()
            if cell is None:
                del self.obstacles[id]
            else:
                self.obstacles = self.obstacles or {}
                self.obstacles[id] = cell
