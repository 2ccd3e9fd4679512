"""The five-part step, and the coming and going of entities."""

import math
from collections.abc import Iterable
from types import SimpleNamespace
from typing import Any

import numpy as np

from pineal.contract.errors import ActionFailed, ContractError, suggest
from pineal.contract.model import Model
from pineal.contract.ontology import KindRef
from pineal.contract.values import EntityId, id_order, is_id
from pineal.protocol.deliveries import Batch, Delivery, Ending
from pineal.protocol.faults import Faults
from pineal.protocol.requests import Act, Believe, Cancel, FindRoute, Forget, Look, Request, Say, Subscribe
from pineal.space.level import Level
from pineal.world.actions import ActionQueue
from pineal.world.clock import Clock
from pineal.world.entity import Entity
from pineal.world.mirror import Mirror
from pineal.world.perception import Perception
from pineal.world.ports import Host, Journal
from pineal.world.routes import find_route
from pineal.world.speech import SpeechQueue
from pineal.world.view import View

_GOLDEN = (math.sqrt(5) - 1) / 2


class Simulation:
    def __init__(self, model: Model, level: Level | None, seed: int, faults: Faults, host: Host) -> None:
        self.clock = Clock()
        self.journal = Journal(self.clock, faults)
        self.mirror = Mirror(model, level, self.clock, faults, self.journal)
        self.perception = Perception(self.mirror, self.clock, self.journal)
        self.actions = ActionQueue(self.mirror, self.perception, self.clock, faults, self.journal)
        self.speech = SpeechQueue(self.mirror, self.clock, seed, faults, self.journal)
        self._ontology = model.ontology
        self._host = host
        self._emitted = 0

    def step(self, dt: float) -> None:
        self.clock.advance(dt)
        self.mirror.ground.place_all()
        self._take_requests()
        self.actions.step()
        self.speech.step()
        self.mirror.refresh()
        self.perception.update()
        deliveries = {}
        for id, view in self.mirror.views.items():
            # An agent that a listener has only just added must not wake before it has perceived itself.
            if view.news and id in view.known:
                deliveries[id], view.news = view.news, Delivery()
        self._host.deliver(Batch(self.clock.step, self.clock.time, deliveries))

    def _take_requests(self) -> None:
        by_agent: dict[EntityId, list[Request]] = {}
        for request in self._host.take():
            by_agent.setdefault(request.agent, []).append(request)
        ids = sorted(by_agent, key=id_order)
        # The golden ratio spreads the first place evenly, whatever the rhythm at which a race recurs.
        first = int(len(ids) * (self.clock.step * _GOLDEN % 1))
        # Looked up beforehand, since a listener may hand an id on to a new agent.
        views = [self.mirror.views.get(id) for id in ids[first:] + ids[:first]]
        for view in filter(None, views):
            for request in by_agent[view.id]:
                if not view.body.gone and request.number > view.last_request:
                    view.last_request = request.number
                    self._take(view, request)

    def _take(self, view: View, request: Request) -> None:
        match request:
            case Act():
                self.actions.submit(view, request)
            case Cancel():
                self.actions.cancel(view, request.target)
            case Say():
                self.speech.submit(view, request)
            case Subscribe() | Look() | Believe() | Forget():
                self.perception.take(view, request)
            case FindRoute():
                view.news.endings.append(self._find_route(view, request))

    def _find_route(self, view: View, request: FindRoute) -> Ending:
        try:
            return Ending(request.number, "succeeded", value=find_route(self.mirror, view, request))
        except ActionFailed as failure:
            return Ending(request.number, "refused", failure.code, failure.reason, about=failure.about)

    def describe(self, obj: Any, id: EntityId | None = None, kind: KindRef | None = None) -> Entity:
        """Check and read an object. Changes nothing."""
        if isinstance(obj, type):
            raise ContractError(f"{obj.__name__} is a class; add one of its objects, {obj.__name__}(...)")
        found = self._ontology.kind_of(obj) if kind is None else self._ontology.kind(kind)
        found = found or self._ontology.kind(type(obj))
        if found.is_event:
            raise ContractError(f"{found.name} is an event, so pass it to world.emit")
        id = getattr(obj, "id", None) if id is None else id
        id = int(id) if isinstance(id, np.integer) else id
        if id is None or not is_id(id):
            has = "no id" if id is None else f"the id {id!r}"
            raise ContractError(f"this {found.name} has {has}; give it text or a whole number as `id`, or pass id=")
        return self.mirror.describe(obj, id, found)

    def add(self, entity: Entity, *, agent: bool, knows: Iterable[Any]) -> None:
        mirror = self.mirror
        if taken := mirror.entities.get(entity.id) or mirror.find(entity.obj):
            if taken.obj is entity.obj:
                raise ContractError(f"{taken} is already in the world; add each object once")
            raise ContractError(f"the id {entity.id!r} is taken by a {taken.kind.name}; give each entity its own")
        briefing = [known for ref in knows for known in self._briefing(ref)]
        if agent:
            view = mirror.views[entity.id] = View(entity)
            for known in briefing:
                if known.id != entity.id:
                    self.perception.brief(view, known)
        mirror.add(entity)

    def _briefing(self, ref: Any) -> list[Entity]:
        entities = self.mirror.entities
        if found := self.mirror.find(ref):
            return [self.mirror.describe(found.obj, found.id, found.kind)]
        if isinstance(ref, type) or (isinstance(ref, str) and ref in self._ontology.kinds):
            kinds = self._ontology.kind_names(ref)
            return [self.mirror.describe(e.obj, e.id, e.kind) for e in entities.values() if e.kind.is_a(kinds)]
        if is_id(ref):
            hint = f" ({suggest(ref, entities)})" if entities else ""
            raise ContractError(f"knows= names {ref!r}, which is not in the world{hint}; add it first")
        return [self.describe(ref)]

    def entity(self, ref: Any) -> Entity:
        entity = self.mirror.find(ref)
        if entity is None:
            name = ref if is_id(ref) else getattr(ref, "id", ref)
            raise ContractError(f"{name!r} is not in the world; {suggest(name, self.mirror.entities)}")
        return entity

    def remove(self, entity: Entity) -> None:
        if entity.gone:  # Its own plan's `finally` has removed it meanwhile.
            return
        view = self.mirror.views.get(entity.id)
        self.mirror.remove(entity)
        if view:
            self.speech.body_removed(view)
            self.actions.body_removed(view)

    def emit(self, event: Any, fields: dict[str, Any]) -> None:
        if isinstance(event, type | str):
            kind = self._ontology.kind(event)
            if kind.cls is None:
                for name in fields.keys() - kind.properties.keys():
                    raise ContractError(f"{kind.name} has no property {name!r}; {suggest(name, kind.properties)}")
            event = (kind.cls or SimpleNamespace)(**fields)
        elif fields:
            raise TypeError("give emit either an event object, or a class or name with its properties")
        else:
            kind = self._ontology.kind_of(event) or self._ontology.kind(type(event))
        if not kind.is_event:
            raise ContractError(f"{kind.name} is not an event; declare it with contract.event, or use world.add")
        described = self.mirror.describe(event, f"{kind.name.lower()}#{self._emitted + 1}", kind)
        self._emitted += 1
        self.perception.emit(described)
