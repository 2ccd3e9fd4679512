"""Turns what the senses allow into percepts: what came, changed, left, or is not where it was."""

from pineal.contract.conditions import Memo
from pineal.contract.values import EntityId
from pineal.protocol.deliveries import Ending
from pineal.protocol.requests import Believe, Forget, Look, Subscribe
from pineal.space.terrain import distance
from pineal.world.clock import Clock
from pineal.world.entity import Entity
from pineal.world.hearsay import believed_to_block
from pineal.world.mirror import Mirror
from pineal.world.ports import Journal
from pineal.world.senses import Senses
from pineal.world.subscriptions import Wanted
from pineal.world.view import View

_STRIDE = 1.5  # Cells. Whatever leaves view by a longer jump in one step has vanished, not walked away.


class Perception:
    def __init__(self, mirror: Mirror, clock: Clock, journal: Journal) -> None:
        self._mirror = mirror
        self._clock = clock
        self._journal = journal
        self._events: list[Entity] = []
        self._looks: list[tuple[View, Look]] = []
        self._memos: dict[tuple[int, View, EntityId], Memo] = {}
        self._old_memos = self._memos
        self._version = -1
        model = mirror.model
        formulas = [held.when for held in model.subscriptions]
        for kind in model.ontology.kinds.values():
            formulas += [f for s in kind.senses.values() for f in (s.range, s.cone, s.when) if f]
        self._polled = any(formula.polled for formula in formulas)
        self._held = {
            name: [(i, held) for i, held in enumerate(model.subscriptions) if kind.is_a(held.to)]
            for name, kind in model.ontology.kinds.items()
        }

    def emit(self, event: Entity) -> None:
        self._events.append(event)

    def brief(self, view: View, entity: Entity) -> None:
        view.glimpse(entity, entity.public(on_request=True), "briefed", None, self._clock.time)
        if entity.kind.blocks:
            blocks = self._mirror.holds_of(entity.kind.blocks, entity.id, entity)
            view.note_obstacle(entity.id, self._mirror.ground.cell(entity.values["pos"]) if blocks else None)

    def take(self, view: View, request: Subscribe | Look | Believe | Forget) -> None:
        view.dirty = True
        if isinstance(request, Subscribe):
            view.subscriptions.change(request)
            _compare_afresh(view)
        elif isinstance(request, Look):
            self._looks.append((view, request))
        elif isinstance(request, Forget):
            view.known.pop(request.entity, None)
            view.obstacles.pop(request.entity, None)
        else:
            known = view.entry(request.entity, self._mirror.model.ontology.kinds[request.kind])
            known.values.update(request.values)
            known.version = 0
            if "pos" in request.values:
                known.missing = known.seen_leaving = False
            if known.pos and (blocks := believed_to_block(self._mirror, request.entity, known)) is not None:
                view.note_obstacle(request.entity, self._mirror.ground.cell(known.pos) if blocks else None)

    def open(self, view: View, kind: str, seconds: float) -> None:
        view.subscriptions.open(kind, self._clock.time + seconds)
        _compare_afresh(view)

    def update(self) -> None:
        mirror = self._mirror
        for view in mirror.views.values():
            if view.subscriptions.lapse(self._clock.time):
                _compare_afresh(view)
        still = self._version == mirror.version and not self._polled and not self._events
        if still and not any(view.dirty for view in mirror.views.values()):
            return
        self._version = mirror.version
        self._old_memos, self._memos = self._memos, {}
        senses = Senses(mirror, mirror.views.values())
        sensed: dict[View, dict[EntityId, tuple[Entity, str]]] = {view: {} for view in senses.eyes}
        for view, entity, sense in senses.sweep(list(mirror.entities.values())):
            sensed[view].setdefault(entity.id, (entity, sense))
        for view, now_sensed in sensed.items():
            view.sensed = now_sensed
            self._update(view)
            self._find_missing(view, senses)
            self._clear_obstacles(view, senses)
            view.dirty = False
        self._answer_looks()
        self._witness(senses)

    def _wanted(self, view: View, entity: Entity) -> Wanted:
        held = []
        for index, subscription in self._held[entity.kind.name]:
            if view.body.kind.is_a(subscription.who):
                key = (index, view, entity.id)
                memo = self._memos[key] = self._old_memos.get(key, {})
                if self._mirror.holds_of(subscription.when, view.id, entity, memo):
                    held.append(subscription.props)
        return view.subscriptions.wanted(entity.id, entity.kind, held)

    def _update(self, view: View) -> None:
        now, body = self._clock.time, view.body
        if body.id not in view.known or view.known[body.id].version != body.version:
            own = {name: 0.0 for name, prop in body.kind.properties.items() if prop.access != "hidden"}
            view.watch(body, own, "self", None, now)
        watched = {body.id}
        for id, (entity, sense) in view.sensed.items():
            view.note_obstacle(id, entity.cell)
            known = view.known.get(id)
            if known and known.live and known.version == entity.version and not self._held[entity.kind.name]:
                watched.add(id)
            elif wanted := self._wanted(view, entity):
                view.watch(entity, wanted, "perceived", sense, now)
                watched.add(id)
        for id, known in view.known.items():
            if known.live is not None and id not in watched:
                view.lose(id, now - self._clock.dt)
                gone_to = self._mirror.entities.get(id)
                if gone_to and known.pos:
                    pace = gone_to.kind.speed.number(self._mirror, {"me": id}) if gone_to.kind.speed else None
                    stride = _STRIDE * max(self._mirror.ground.scale, (pace or 0) * self._clock.dt)
                    known.seen_leaving = 0 < distance(known.pos, gone_to.values["pos"]) <= stride

    def _find_missing(self, view: View, senses: Senses) -> None:
        entities, scale = self._mirror.entities, self._mirror.ground.scale
        moved: list[tuple[EntityId, tuple[float, ...], tuple[str, ...] | None]] = []
        for id, known in view.known.items():
            if known.missing or known.kind.is_event or id in view.sensed or known.pos is None:
                continue
            if id not in entities or entities[id].values["pos"] != known.pos:
                moved.append((id, known.pos, known.kind.sensed_by))
        if moved:
            in_view = senses.in_view(view, [(pos, sensed_by) for _, pos, sensed_by in moved])
            for index, (id, pos, _) in enumerate(moved):
                known = view.known[id]
                if index not in in_view:
                    known.seen_leaving = False
                elif not known.seen_leaving or distance(view.body.values["pos"], pos) < scale / 2:
                    view.miss(id, self._clock.time)

    def _clear_obstacles(self, view: View, senses: Senses) -> None:
        """A body sees that a cell has been vacated, whether or not its mind is told of such blockers."""
        entities, ground = self._mirror.entities, self._mirror.ground
        for id, (x, y) in list(view.obstacles.items()):
            entity = entities.get(id)
            if entity is None or ground.homes.get(entity) != (x, y):
                centre = ((x + 0.5) * ground.scale, (y + 0.5) * ground.scale, *view.body.values["pos"][2:])
                if senses.in_view(view, [(centre, ("sight",))]):
                    view.note_obstacle(id, None)

    def _answer_looks(self) -> None:
        looks, self._looks = self._looks, []
        for view, look in looks:
            found = []
            for id, (entity, sense) in view.sensed.items():
                if id == look.entity or (look.kind and entity.kind.is_a((look.kind,))):
                    values = entity.public(on_request=True)
                    values = {n: v for n, v in values.items() if not look.props or n in (*look.props, "pos")}
                    view.glimpse(entity, values, "perceived", sense, self._clock.time)
                    found.append(id)
            view.news.endings.append(Ending(look.number, "succeeded", value=found))

    def _witness(self, senses: Senses) -> None:
        events, self._events = self._events, []
        witnesses: dict[Entity, list[EntityId]] = {event: [] for event in events}
        for view, event, sense in senses.sweep(events) if events else ():
            if view.id not in witnesses[event] and (wanted := self._wanted(view, event)):
                values = {name: value for name, value in event.values.items() if name in wanted}
                view.glimpse(event, values, "perceived", sense, self._clock.time)
                witnesses[event].append(view.id)
        for event, ids in witnesses.items():
            self._journal.note("event", event.id, **{"class": event.kind.name}, values=event.values, witnesses=ids)


def _compare_afresh(view: View) -> None:
    view.dirty = True
    for known in view.known.values():
        known.version = 0
