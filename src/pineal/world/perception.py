"""Turns what the senses allow into percepts: what came, changed, left, or is not where it was."""

from collections.abc import Collection

from pineal.contract.kinds import INSIDE, KNOWN
from pineal.contract.values import EntityId
from pineal.protocol.deliveries import Ending
from pineal.protocol.requests import Believe, Forget, Look, Subscribe
from pineal.world import absence
from pineal.world.board import Board
from pineal.world.clock import Clock
from pineal.world.entity import Entity
from pineal.world.hearsay import believed_to_block
from pineal.world.mirror import Mirror
from pineal.world.ports import Journal
from pineal.world.senses import Senses
from pineal.world.subscriptions import Wanted
from pineal.world.view import View


class Perception:
    def __init__(self, mirror: Mirror, clock: Clock, journal: Journal) -> None:
        self._mirror = mirror
        self._clock = clock
        self._journal = journal
        self.board = Board(mirror, self._wanted)
        self.events: list[Entity] = []  # Emitted, and not yet witnessed.
        self.level_changed = False
        self._looks: list[tuple[View, Look]] = []
        model = mirror.model
        formulas = [held.when for held in model.subscriptions]
        for kind in model.ontology.kinds.values():
            formulas += [f for s in kind.senses.values() for f in (s.range, s.cone, s.when) if f]
            formulas += [f for f in (kind.shows, kind.commands) if f]
        self._polled = any(formula.polled for formula in formulas)
        self._held = {
            name: [(i, held) for i, held in enumerate(model.subscriptions) if kind.is_a(held.to)]
            for name, kind in model.ontology.kinds.items()
        }

    def brief(self, view: View, entity: Entity) -> None:
        view.glimpse(entity, entity.public(on_request=True), "briefed", None, self._clock.time)
        view.version = 0
        if entity.kind.blocks:
            blocks = self._mirror.holds_of(entity.kind.blocks, entity.id, entity)
            view.note_obstacle(entity.id, self._mirror.ground.cell_of(entity) if blocks else None)

    def take(self, view: View, request: Subscribe | Look | Believe | Forget) -> None:
        view.version = 0
        if isinstance(request, Subscribe):
            view.subscriptions.change(request)
            _compare_afresh(view)
        elif isinstance(request, Look):
            self._looks.append((view, request))
        elif isinstance(request, Forget):
            view.known.pop(request.entity, None)
            view.obstacles.pop(request.entity, None)
            self.board.forget(view, request.entity)
        elif not view.lists(request.entity):
            known = view.entry(request.entity, self._mirror.model.ontology.kinds[request.kind])
            known.values.update(request.values)
            known.version = 0
            if "pos" in request.values or INSIDE in request.values:
                known.missing = known.seen_leaving = known.elsewhere = False
            if known.pos and (blocks := believed_to_block(self._mirror, request.entity, known)) is not None:
                view.note_obstacle(request.entity, self._mirror.ground.cell(known.pos) if blocks else None)

    def open(self, view: View, kind: str, seconds: float) -> None:
        view.subscriptions.open(kind, self._clock.time + seconds)
        _compare_afresh(view)

    def update(self, views: Collection[View], before: float) -> None:
        """These views look about them; the last time was `before`. Events and the board reach every view."""
        mirror = self._mirror
        if self.level_changed:
            self.level_changed = False
            for view in mirror.views.values():
                self.board.leave_behind(view, before)
                absence.change_level(mirror, view, before)
        for view in views:
            if view.subscriptions.lapse(self._clock.time):
                _compare_afresh(view)
        polled = self._polled or mirror.ground.sight is not None
        for view in mirror.views.values() if self.events else views:
            if view.body.kind.commands and (polled or view.version != mirror.version):
                self._muster(view)
        self.board.update(before)
        if due := [view for view in views if (polled or view.version != mirror.version) and not view.body.gone]:
            senses = Senses(mirror, due)
            for view, sensed in senses.sweep(list(mirror.entities.values())).items():
                view.sensed = sensed
                self._update(view, senses, before)
                absence.find_missing(mirror, view, senses)
                absence.clear_obstacles(mirror, view, senses)
                view.version = mirror.version
        self._answer_looks()
        if self.events:
            self._witness()

    def _muster(self, view: View) -> None:
        mirror, rule = self._mirror, view.body.kind.commands
        assert rule
        mirror.dismiss(view)
        others = [entity for entity in mirror.entities.values() if entity is not view.body]
        view.bodies = {entity.id: entity for entity in others if mirror.holds_of(rule, view.id, entity)}
        mirror.commanders.update(dict.fromkeys(view.bodies, view))

    def _wanted(self, view: View, entity: Entity) -> Wanted:
        held = []
        for index, subscription in self._held[entity.kind.name]:
            if view.body.kind.is_a(subscription.who):
                memo = view.memos.setdefault((index, entity.id), {}) if subscription.when.remembers else None
                if self._mirror.holds_of(subscription.when, view.id, entity, memo):
                    held.append(subscription.props)
        return view.subscriptions.wanted(entity.id, entity.kind, held)

    def _update(self, view: View, senses: Senses, before: float) -> None:
        now, watched = self._clock.time, {view.id, *view.bodies}
        for body in (view.body, *view.bodies.values()):
            known = view.known.get(body.id)
            if known is None or known.version != body.version or not known.own:
                own = {name: 0.0 for name, prop in body.kind.properties.items() if prop.access != "hidden"}
                view.watch(body, own, "self", None if body is view.body else view.id, now)
            if body is not view.body:
                view.note_obstacle(body.id, body.cell)
        for id, (entity, sense) in view.sensed.items():
            view.note_obstacle(id, entity.cell)
            known = view.known.get(id)
            same = known and known.live and known.version == entity.version and not known.own
            if same and not self._held[entity.kind.name]:
                watched.add(id)
            elif not view.lists(id) and (wanted := self._wanted(view, entity)):
                view.watch(entity, wanted, "perceived", sense, now)
                watched.add(id)
        for id in [id for id, known in view.known.items() if known.live is not None and id not in watched]:
            absence.watch_leave(self._mirror, view, senses, id, before)
        if view.memos:
            view.memos = {key: memo for key, memo in view.memos.items() if view.perceives(key[1])}

    def _answer_looks(self) -> None:
        looks, self._looks = self._looks, []
        for view, look in looks:
            listed = {e.id: (e, KNOWN) for e in self.board.entities if _is_sought(look, e) and self.board.fits(view, e)}
            found = [id for id, body in view.bodies.items() if _is_sought(look, body)]
            for id, (entity, sense) in (listed | view.sensed).items():
                if _is_sought(look, entity):
                    values = entity.public(on_request=True)
                    values = {n: v for n, v in values.items() if not look.props or n in (*look.props, "pos", INSIDE)}
                    view.glimpse(entity, values, "perceived", sense, self._clock.time)
                    found.append(id)
            view.end(Ending(look.number, "succeeded", value=found))

    def _witness(self) -> None:
        events, self.events = self.events, []
        witnesses: dict[Entity, list[EntityId]] = {event: [] for event in events}
        for view, sensed in Senses(self._mirror, self._mirror.views.values()).witness(events).items():
            known = {event.id: (event, KNOWN) for event in events if self.board.fits(view, event)}
            for event, sense in (known | sensed).values():
                if wanted := self._wanted(view, event):
                    values = {name: value for name, value in event.values.items() if name in wanted}
                    view.glimpse(event, values, "perceived", sense, self._clock.time)
                    witnesses[event].append(view.id)
        for event, ids in witnesses.items():
            self._journal.note("event", event.id, **{"class": event.kind.name}, values=event.values, witnesses=ids)


def _is_sought(look: Look, entity: Entity) -> bool:
    return entity.id == look.entity or (look.kind is not None and entity.kind.is_a((look.kind,)))


def _compare_afresh(view: View) -> None:
    view.version = 0
    for known in view.known.values():
        known.version = 0
