"""Turns what the senses allow into percepts: what came, changed, left, or is not where it was."""

from collections.abc import Collection

from pineal.contract.kinds import INSIDE, KNOWN
from pineal.contract.trails import TRAIL, leaves_trails
from pineal.contract.values import EntityId
from pineal.protocol.deliveries import Ending
from pineal.protocol.requests import Believe, Forget, Look, Subscribe
from pineal.world import absence, hearing
from pineal.world.board import Board
from pineal.world.clock import Clock
from pineal.world.columns import loose_pos
from pineal.world.detail import Detail
from pineal.world.entity import Entity
from pineal.world.following import Following
from pineal.world.hearsay import believed_to_block
from pineal.world.mirror import Mirror
from pineal.world.outlooks import outlooks
from pineal.world.ports import Journal
from pineal.world.senses import Senses, positions
from pineal.world.smell import Smell
from pineal.world.subscriptions import Wanted
from pineal.world.view import View

_WEARY = 8  # Steps for which a view is not followed, after the kernels have handed it back twice running.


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
        self._outlooks = outlooks(model)
        self.following = Following(mirror, self._outlooks)
        self.detail = Detail(mirror, self.following.pairs)
        hearing.prepare_for(model)
        self.smell = Smell(mirror, self._outlooks, self._wanted) if leaves_trails(model.ontology) else None
        self.seats: dict[View, None] = {}  # The views of bodies with no mind. They keep up between turns.
        self.opened: dict[View, None] = {}  # Those with a subscription that time will close.
        self._polled: dict[View, None] = {}
        self._settled = 0  # The mirror's version, when no view that is not followed had yet to look.
        self._held = {
            name: [(i, held) for i, held in enumerate(model.subscriptions) if kind.is_a(held.to)]
            for name, kind in model.ontology.kinds.items()
        }

    def brief(self, view: View, entity: Entity) -> None:
        view.glimpse(entity, entity.public(on_request=True), "briefed", None, self._clock.time)
        if entity.kind.blocks:
            blocks = self._mirror.holds_of(entity.kind.blocks, entity.id, entity)
            view.note_obstacle(entity.id, self._mirror.ground.cell_of(entity) if blocks else None)

    def take(self, view: View, request: Subscribe | Look | Believe | Forget) -> None:
        if self.smell:
            self.smell.stir(view, request.entity if isinstance(request, Believe) and request.kind == TRAIL else None)
        if isinstance(request, Subscribe):
            view.subscribe().change(request)
            _compare_afresh(view)
        elif isinstance(request, Look):
            view.stir()
            self._looks.append((view, request))
        elif isinstance(request, Forget):
            self.board.forget(view, request.entity)
            view.forget(request.entity)
            view.note(request)
        elif not view.lists(request.entity):
            view.stir()
            view.note(request)
            known = view.entry(request.entity, self._mirror.model.ontology.kinds[request.kind])
            known.values.update(request.values)
            known.version = 0
            if known.live is None:
                known.source, known.via, known.told_at = "told", request.teller, request.time
            if "pos" in request.values or INSIDE in request.values:
                known.missing = known.seen_leaving = known.elsewhere = False
            if known.pos and (blocks := believed_to_block(self._mirror, request.entity, known)) is not None:
                view.note_obstacle(request.entity, self._mirror.ground.cell(known.pos) if blocks else None)

    def open(self, view: View, kind: str, seconds: float) -> None:
        view.subscribe().open(kind, self._clock.time + seconds)
        self.opened[view] = None
        if self.smell:
            self.smell.stir(view)
        _compare_afresh(view)

    def remove(self, view: View) -> None:
        for group in (self.seats, self.opened, self._polled):
            group.pop(view, None)
        if self.smell:
            self.smell.remove(view)

    def is_awake(self, view: View) -> bool:
        """Whether it perceives in a step, and not only in its turns."""
        return view.last_turn is None or view in self.seats

    def step(self, before: float, woken: Collection[View]) -> None:
        """All who live by steps look about them, if there may be anything new. The `woken` have a timer due."""
        mirror, roster = self._mirror, self._mirror.roster
        self._prepare([view for view in self.opened if self.is_awake(view)], before)
        self.detail.update()
        if mirror.ground.sight is not None or self._settled != mirror.version:
            views = list(roster.unfollowed)
        else:
            views = list(roster.stirred | self._polled)
        self._keep_up([view for view in views if self.is_awake(view)], before)
        self.following.look((*roster.posted, *woken), before)
        due = [view for view in dict.fromkeys((*views, *roster.stirred)) if self.is_awake(view) and self._is_due(view)]
        now = [view for view in due if not view.version or view in woken or self.detail.is_due(view, before)]
        self._settled = mirror.version if len(now) == len(due) else 0
        self._look(now, before, follow=True)
        if self.smell:
            self.smell.step(lambda view: self.is_awake(view) and (view in woken or self.detail.is_due(view, before)))

    def update(self, views: Collection[View], before: float) -> None:
        """These views look about them, out of step; the last time was `before`."""
        self._prepare(views, before)
        for view in views:
            if view.followed:
                view.stir()
        self._keep_up(views, before)
        self._look([view for view in views if self._is_due(view)], before, follow=False)
        if self.smell:
            self.smell.sniff(views)

    def _prepare(self, views: Collection[View], before: float) -> None:
        mirror = self._mirror
        if self.smell and self.level_changed:
            self.smell.clear()
        elif self.smell:
            self.smell.tracks.lay(self._clock.dt)
        self.following.catch_up()
        if self.level_changed:
            self.level_changed = False
            for view in mirror.views.values():
                view.stir()
                self.board.leave_behind(view, before)
                absence.change_level(mirror, view, before)
        for view in views:
            if view in self.opened:
                view.flush()
                if view.subscriptions.lapse(self._clock.time):
                    _compare_afresh(view)
                if not view.subscriptions.is_open:
                    del self.opened[view]

    def _keep_up(self, views: Collection[View], before: float) -> None:
        """Events and the board reach every view."""
        for view in self._mirror.roster.unfollowed if self.events else views:
            if view.body.kind.commands and self._is_due(view):
                self._muster(view)
        self.board.update(before)

    def _is_due(self, view: View) -> bool:
        mirror = self._mirror
        polled = self._outlooks[view.body.kind.name].polled or mirror.ground.sight is not None
        return (polled or view.version != mirror.version) and not (view.body.gone or view.followed)

    def _look(self, views: list[View], before: float, *, follow: bool) -> None:
        mirror = self._mirror
        if views:
            senses = Senses(mirror, views)
            for view, sensed in senses.sweep().items():
                last = before if not view.period else min(before, self._clock.time - view.period)
                view.sensed = sensed
                self._update(view, senses, max(last, 0.0))
                absence.find_missing(mirror, view, senses)
                absence.clear_obstacles(mirror, view, senses)
                view.version = mirror.version
                mirror.roster.stirred.pop(view, None)
                self._file(view)
                if follow and self._is_worth_following(view):
                    self.following.follow(view, senses.eyes[view])
            mirror.roster.stirred = dict(mirror.roster.stirred)  # A dict never shrinks, and this is gone through.
        self._answer_looks()
        if self.events:
            self._witness()

    def _file(self, view: View) -> None:
        self.following.enrol(view)
        if self.smell:
            self.smell.enrol(view)
        self.detail.allow(view, view.last_turn is None and not (view in self.seats or view.body.kind.commands))
        if self._outlooks[view.body.kind.name].polled:
            self._polled[view] = None

    def _is_worth_following(self, view: View) -> bool:
        """Handing it over costs as much as a look, which is wasted on one that the kernels keep handing back."""
        step, last = self._clock.step, view.followed_in
        if view in self.seats or step < last:
            return False
        view.followed_in = step + _WEARY if last == step - 1 else step
        return last != step - 1

    def _muster(self, view: View) -> None:
        mirror, rule = self._mirror, view.body.kind.commands
        assert rule
        mirror.dismiss(view)
        others = [entity for entity in mirror.entities.values() if entity is not view.body]
        view.bodies = {entity.id: entity for entity in others if mirror.holds_of(rule, view.id, entity)}
        mirror.commanders.update(dict.fromkeys(view.bodies, view))
        mirror.roster.unlisted[view] = None

    def _wanted(self, view: View, entity: Entity) -> Wanted:
        held = []
        for index, subscription in self._held[entity.kind.name]:
            if view.body.kind.is_a(subscription.who):
                memo = None
                if subscription.when.remembers:
                    view.memos = view.memos or {}
                    memo = view.memos.setdefault((index, entity.id), {})
                if self._mirror.holds_of(subscription.when, view.id, entity, memo):
                    held.append(subscription.props)
        return view.subscriptions.wanted(entity.id, entity.kind, held)

    def _update(self, view: View, senses: Senses, before: float) -> None:
        now, beliefs, watched = self._clock.time, view.known, {view.id, *view.bodies}
        for body in (view.body, *view.bodies.values()):
            known = beliefs.get(body.id)
            if known is None or known.version != body.version or not known.own:
                own = self._outlooks[body.kind.name].own
                view.watch(body, own, "self", None if body is view.body else view.id, now)
            if body is not view.body:
                view.note_obstacle(body.id, body.cell)
        for id, (entity, sense) in view.sensed.items():
            if entity.cell or id in view.obstacles:
                view.note_obstacle(id, entity.cell)
            known = beliefs.get(id)
            current = known.live if known and known.version == entity.version and not known.own else None
            if current and not self._held[entity.kind.name]:
                watched.add(id)
            elif not view.lists(id) and (wanted := self._wanted(view, entity)):
                if current != wanted.names:
                    view.watch(entity, wanted, "perceived", sense, now)
                watched.add(id)
        for id in [id for id, known in beliefs.items() if known.live is not None and id not in watched]:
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
            if self.smell and look.kind in (TRAIL, None):
                found += [id for id in self.smell.look(view) if look.kind or id == look.entity]
            view.end(Ending(look.number, "succeeded", value=found))

    def _witness(self) -> None:
        events, self.events = self.events, []
        witnesses: dict[Entity, list[EntityId]] = {event: [] for event in events}
        for view, sensed in Senses(self._mirror, self._audience(events)).witness(events).items():
            known = {event.id: (event, KNOWN) for event in events if self.board.fits(view, event)}
            for event, sense in (known | sensed).values():
                if wanted := self._wanted(view, event):
                    values = {name: value for name, value in event.values.items() if name in wanted}
                    view.glimpse(event, values, "perceived", sense, self._clock.time)
                    witnesses[event].append(view.id)
        for event, ids in witnesses.items():
            self._journal.note("event", event.id, **{"class": event.kind.name}, values=event.values, witnesses=ids)

    def _audience(self, events: list[Entity]) -> list[View]:
        """All who might notice any of these."""
        views = self._mirror.views.values()
        if any(event.kind.known_to or loose_pos(event) is None for event in events):
            return list(views)
        near = {*self._mirror.roster.unfollowed, *self.following.near(positions(events))}
        return sorted(near, key=lambda view: view.body.slot)


def _is_sought(look: Look, entity: Entity) -> bool:
    return entity.id == look.entity or (look.kind is not None and entity.kind.is_a((look.kind,)))


def _compare_afresh(view: View) -> None:
    view.stir()
    for known in view.known.values():
        known.version = 0
