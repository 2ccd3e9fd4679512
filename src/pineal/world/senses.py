"""Works out what each body's senses allow: geometry in bulk, then rooms and containers."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pineal.contract.kinds import HELD, INSIDE, KNOWN, Sense
from pineal.contract.values import EntityId
from pineal.space.terrain import Point
from pineal.world.entity import Entity, direction
from pineal.world.mirror import Mirror
from pineal.world.view import View

Sensed = dict[EntityId, tuple[Entity, str]]


class Eye(NamedTuple):
    """One open sense of one body."""

    body: Entity
    sense: Sense
    reach: float
    row: tuple[float, ...] | None  # For `space.sight`. None if the body has no position.


class Senses:
    """All open senses at one moment."""

    def __init__(self, mirror: Mirror, views: Iterable[View]) -> None:
        self._mirror = mirror
        self.eyes: dict[View, list[Eye]] = {
            view: [
                eye
                for body in (view.body, *view.bodies.values())
                for sense in body.kind.senses.values()
                if (eye := self._eye(body, sense))
            ]
            for view in list(views)
        }

    def _eye(self, body: Entity, sense: Sense) -> Eye | None:
        mirror, bound = self._mirror, {"me": body.id}
        for part in sense.when.parts if sense.when else ():
            if "it" not in part.names and not part.holds(mirror, bound):
                return None
        reach = sense.range.number(mirror, bound)
        cone = sense.cone.number(mirror, bound) if sense.cone else 360.0
        if reach is None or cone is None or reach <= 0 or cone <= 0:
            return None
        if (pos := body.values["pos"]) is None:
            return Eye(body, sense, reach, None)
        facing = direction(body.values.get("facing")) or (1.0, 0.0)
        half = math.cos(math.radians(cone / 2)) if cone < 360 else -1.0
        return Eye(body, sense, reach, (*(*pos, 0.0)[:3], min(reach, 1e15), *facing, half))

    def _picks_up(self, eye: Eye, entity: Entity) -> bool:
        if entity is eye.body or eye.sense.name not in (entity.kind.sensed_by or ()):
            return False
        when = eye.sense.when
        return when is None or "it" not in when.names or self._mirror.holds_of(when, eye.body.id, entity)

    def sweep(self, entities: list[Entity]) -> dict[View, Sensed]:
        """What each view senses, and by which sense. These are either all the world's entities, or events."""
        sensed: dict[View, Sensed] = {view: {} for view in self.eyes}
        loose: list[Entity] = []
        contents: dict[EntityId, list[Entity]] = {}
        for entity in entities:
            inside = entity.values[INSIDE] if entity.kind.contained else None
            if inside is not None:
                contents.setdefault(inside, []).append(entity)
            if entity.values["pos"] is not None and (inside is None or entity.kind.is_event):
                loose.append(entity)
        for view, eye, entity in self._in_range(loose):
            if self._picks_up(eye, entity):
                sensed[view].setdefault(entity.id, (entity, eye.sense.name))
        if contents:
            events = entities[0].kind.is_event
            showing = [] if events else [e for id in contents if (e := self._mirror.entities.get(id)) and e.kind.shows]
            for view, found in sensed.items():
                self._look_around(view, found, contents, events=events)
                if not events:
                    self._look_into(view, found, contents, showing)
        for view, found in sensed.items():
            for id in (view.id, *view.bodies):
                found.pop(id, None)
        return sensed

    def _in_range(self, entities: list[Entity]) -> Iterator[tuple[View, Eye, Entity]]:
        ground, positions = self._mirror.ground, self._mirror.positions(entities)
        for walls in (True, False):
            eyes = [(v, eye) for v, eyes in self.eyes.items() for eye in eyes if eye.row and eye.sense.walls == walls]
            if not eyes:
                continue
            rows, sight = np.array([eye.row for _, eye in eyes]), ground.sight if walls else None
            starts, found = (a.tolist() for a in ground.terrain.visible(rows, positions, walls=walls and not sight))
            for index, (view, eye) in enumerate(eyes):
                for row in found[starts[index] : starts[index + 1]]:
                    entity = entities[row]
                    if sight is None or (
                        entity is not eye.body and sight(eye.body.values["pos"], entity.values["pos"])
                    ):
                        yield view, eye, entity

    def _surroundings(self, eye: Eye) -> list[Entity]:
        """All that a body is in, and for a sense that passes walls, the rooms within its range."""
        containment = self._mirror.containment
        around = [outer for outer in containment.containers(eye.body) if outer]
        if around and around[-1].kind.is_room and not eye.sense.walls:
            around[-1:] = containment.ways(around[-1], eye.reach)
        return around

    def _look_around(self, view: View, found: Sensed, contents: dict[EntityId, list[Entity]], *, events: bool) -> None:
        for eye in self.eyes[view]:
            for place in self._surroundings(eye):
                for entity in contents.get(place.id, ()) if events else (place, *contents.get(place.id, ())):
                    if entity.id not in found and self._picks_up(eye, entity):
                        found[entity.id] = entity, eye.sense.name

    def _look_into(
        self, view: View, found: Sensed, contents: dict[EntityId, list[Entity]], showing: list[Entity]
    ) -> None:
        """Add what its bodies hold, and what each perceived container shows."""
        for id in (view.id, *view.bodies):
            found.update((entity.id, (entity, HELD)) for entity in contents.get(id, ()))
        waiting = [box for box in showing if box.id in found or view.lists(box.id)]
        while waiting:
            box = waiting.pop()
            via = found[box.id][1] if box.id in found else KNOWN
            eyes = [eye for eye in self.eyes[view] if eye.sense.name == via]
            for entity in contents.get(box.id, ()):
                sensed = via in (HELD, KNOWN) or any(self._picks_up(eye, entity) for eye in eyes)
                if entity.id not in found and sensed and self._shows(box, entity):
                    found[entity.id] = entity, via
                    waiting += [entity] if entity.kind.shows else []

    def _shows(self, box: Entity, entity: Entity) -> bool:
        return box.kind.shows is not None and self._mirror.holds_of(box.kind.shows, box.id, entity)

    def sees_into(self, view: View, container: EntityId, thing: Entity) -> bool:
        """Whether the view would perceive a thing, if it were in that container."""
        if container == view.id or container in view.bodies:
            return True
        eyes = [eye for eye in self.eyes[view] if eye.sense.name in (thing.kind.sensed_by or ())]
        if any(place.id == container for eye in eyes for place in self._surroundings(eye)):
            return True
        box = self._mirror.entities.get(container)
        return box is not None and view.perceives(container) and self._shows(box, thing)

    def in_view(self, view: View, places: Sequence[tuple[Point, tuple[str, ...] | None]]) -> set[int]:
        """The indexes of the places that lie within one of the senses named beside them."""
        ground, targets = self._mirror.ground, np.array([(*point, 0.0)[:3] for point, _ in places])
        seen = set()
        for body, sense, _, row in self.eyes[view]:
            if row:
                sight = ground.sight if sense.walls else None
                _, rows = ground.terrain.visible(np.array(row), targets, walls=sense.walls and not sight)
                near = (index for index in rows.tolist() if sense.name in (places[index][1] or ()))
                seen |= {index for index in near if sight is None or sight(body.values["pos"], places[index][0])}
        return seen
