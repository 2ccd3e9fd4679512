"""Tells agents of the entities that are `known_to` them.

Those who want the same properties of an entity share one belief about it and get the same percepts, so that a
thousand jobs known to hundreds of workers cost little more than the jobs do.
"""

from collections.abc import Callable, Collection
from typing import Any

from pineal.contract.conditions.check import VISIBLE
from pineal.contract.kinds import KNOWN, MOTION, Kind
from pineal.contract.values import EntityId
from pineal.protocol.deliveries import Percept
from pineal.world.entity import Entity
from pineal.world.known import Known
from pineal.world.mirror import Mirror
from pineal.world.subscriptions import Wanted
from pineal.world.view import View


class _Feed(Known):
    __slots__ = ("members", "wanted")

    def __init__(self, kind: Kind, wanted: Wanted) -> None:
        super().__init__(kind)
        self.wanted = wanted
        self.members: dict[View, None] = {}


class _Notice:
    """One entity's feeds, and its state when its audience was last worked out."""

    __slots__ = ("feeds", "mark", "version")

    def __init__(self) -> None:
        self.feeds: dict[tuple[Any, ...], _Feed] = {}
        self.mark: list[Any] | None = None
        self.version = 0


class Board:
    def __init__(self, mirror: Mirror, wanted: Callable[[View, Entity], Wanted]) -> None:
        self._mirror, self._wanted = mirror, wanted
        self._notices: dict[Entity, _Notice] = {}
        self._marks: dict[View, tuple[Any, ...]] = {}  # What each was like when its place was last worked out.
        self._lost_track = False  # Of which views may have changed.
        self._version = 0  # The mirror's, at the last update.
        model = mirror.model
        rules = {name: kind.known_to for name, kind in model.ontology.kinds.items() if kind.known_to}
        self._props = sorted({name for rule in rules.values() for name in rule.props})
        # No list of properties tells when the audience of these may have changed.
        self._volatile = {
            name
            for name, rule in rules.items()
            if rule.polled
            or rule.indirect
            or VISIBLE in rule.props
            or any(model.ontology.kinds[name].is_a(held.to) for held in model.subscriptions)
        }

    @property
    def entities(self) -> list[Entity]:
        return [entity for entity in self._notices if not entity.gone]

    def add(self, entity: Entity) -> None:
        if entity.kind.known_to:
            self._notices[entity] = _Notice()

    def fits(self, view: View, entity: Entity) -> bool:
        rule = entity.kind.known_to
        if rule is None or entity is view.body or entity.id in view.bodies:
            return False
        return rule.source is True or self._mirror.holds_of(rule, view.id, entity)

    def forget(self, view: View, id: EntityId) -> None:
        if isinstance(feed := view.shared.get(id), _Feed) and feed.live is not None:
            del feed.members[view]
            self._marks[view], self._mirror.roster.unlisted[view] = (), None

    def leave_behind(self, view: View, before: float) -> None:
        """On a change of level, what had a place and has gone is not missing, but only out of sight."""
        for id, known in list(view.shared.items()):
            if known.placed and id not in self._mirror.entities:
                self._leave(view, id, before, told=True)

    def update(self, before: float) -> None:
        """`before` is when the last look was taken."""
        mirror, stirred = self._mirror, self._mirror.roster.stirred
        if not self._notices and not any(view.shared for view in stirred):
            mirror.roster.unlisted, self._lost_track = {}, True
            return
        if self._version == mirror.version and not (stirred or self._volatile):
            return
        self._version = mirror.version
        for entity in [entity for entity in self._notices if entity.gone]:
            self._take_down(entity)
        everyone, changed = mirror.views.values(), self._changed_views()
        for entity, notice in list(self._notices.items()):
            whom = everyone if entity.kind.name in self._volatile else changed
            if notice.version != entity.version:
                mark = [entity.values.get(name) for name in self._props]
                whom = whom if mark == notice.mark else everyone
                notice.mark, notice.version = mark, entity.version
            elif not whom:
                continue
            self._send(entity, notice, whom, before)

    def _changed_views(self) -> list[View]:
        """In their order of arrival."""
        views, roster, marks, changed = self._mirror.views, self._mirror.roster, self._marks, set()
        doubted, roster.unlisted = roster.unlisted, {}
        if self._lost_track or not MOTION.isdisjoint(self._props):
            doubted, self._lost_track = dict.fromkeys((*marks, *views.values())), False
        for view in doubted:
            if view.body.gone:
                self._strike_off(view)
                continue
            if view not in marks:
                self._drop_absent(view)
            mark = (view.subscriptions.version, tuple(view.bodies), *map(view.body.values.get, self._props))
            if marks.get(view) != mark:
                marks[view] = mark
                changed.add(view)
        return [view for view in views.values() if view in changed] if changed else []

    def _strike_off(self, view: View) -> None:
        self._marks.pop(view, None)
        for feed in view.shared.values():
            if isinstance(feed, _Feed):
                feed.members.pop(view, None)

    def _drop_absent(self, view: View) -> None:
        """A loaded view may list what the game has not put back."""
        for id, known in list(view.shared.items()):
            if known.live is not None and self._mirror.entities.get(id) not in self._notices:
                view.entry(id, known.kind)
                view.miss(id, self._mirror.now)

    def _take_down(self, entity: Entity) -> None:
        percept = Percept(entity.id, entity.kind.name, "missing", time=self._mirror.now, shared=True)
        for feed in self._notices.pop(entity).feeds.values():
            feed.live, feed.missing, feed.time = None, True, percept.time
            for view in feed.members:
                view.send(percept, entity.kind)
                view.note_obstacle(entity.id, None)
            feed.members = {}

    def _send(self, entity: Entity, notice: _Notice, whom: Collection[View], before: float) -> None:
        # Leavers go first and joiners last, so that nobody learns of a change that it was not party to.
        joining: dict[_Feed, list[View]] = {}
        for view in whom:
            feed = self._feed(entity, notice, view)
            if feed is None or feed is not view.shared.get(entity.id):
                self._leave(view, entity.id, before, told=feed is None)
                if feed:
                    joining.setdefault(feed, []).append(view)
        for key, feed in list(notice.feeds.items()):
            values = feed.catch_up(entity, feed.wanted)
            if values is not None:
                self._tell(feed.members, entity, feed, values, values)
            if views := joining.get(feed):
                self._tell(views, entity, feed, dict(feed.values), None)
                for view in views:
                    if entity.id in view.known:
                        view.stir()
                        del view.known[entity.id]
                    view.shared = view.shared or {}
                    view.shared[entity.id], feed.members[view] = feed, None
                    if entity.kind.shows:
                        view.stir()
            if entity.kind.blocks:
                for view in feed.members:
                    view.note_obstacle(entity.id, entity.cell)
            if not feed.members:
                del notice.feeds[key]

    def _feed(self, entity: Entity, notice: _Notice, view: View) -> _Feed | None:
        if not self.fits(view, entity) or not (wanted := self._wanted(view, entity)):
            return None
        # A threshold counts from what each was last sent, so such a belief cannot be shared.
        if (key := (any(wanted.values()) and view, *wanted.items())) not in notice.feeds:
            notice.feeds[key] = _Feed(entity.kind, wanted)
        return notice.feeds[key]

    def _leave(self, view: View, id: EntityId, before: float, *, told: bool) -> None:
        if not view.lists(id):
            return
        if isinstance(feed := view.shared[id], _Feed):
            del feed.members[view]
        if told:
            view.stir()  # Its senses may still allow it.
            view.entry(id, feed.kind)
            view.lose(id, before)

    def _tell(
        self,
        views: Collection[View],
        entity: Entity,
        feed: _Feed,
        values: dict[str, Any],
        changed: Collection[str] | None,
    ) -> None:
        live, now = feed.live or frozenset(), self._mirror.now
        percept = Percept(entity.id, entity.kind.name, "in view", values, "perceived", KNOWN, live, now, shared=True)
        for view in views:
            view.send(percept, entity.kind, changed)
