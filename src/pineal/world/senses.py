"""Works out what each body's senses allow: geometry in bulk, then rooms and containers."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pineal.contract.kinds import HELD, KNOWN, Kind, Sense
from pineal.contract.values import EntityId
from pineal.space.sight import SLACK, Floats
from pineal.space.terrain import Point, distance
from pineal.world.entity import Entity, direction
from pineal.world.hearing import Hearing
from pineal.world.mirror import Mirror
from pineal.world.upkeep import by_arrival
from pineal.world.view import View

Sensed = dict[EntityId, tuple[Entity, str]]


class Eye(NamedTuple):
    """One open sense of one body."""

    body: Entity
    sense: Sense
    reach: float
    row: tuple[float, ...] | None  # For `space.sight`. None if the body has no position.


Via = Eye | str  # A sense; or HELD or KNOWN, which need none.


def positions(entities: list[Entity]) -> Floats:
    return np.array([(*entity.values["pos"], 0.0)[:3] for entity in entities], dtype=float).reshape(-1, 3)


class Senses:
    """All open senses at one moment, or `only` those of one name."""

    def __init__(self, mirror: Mirror, views: Iterable[View], only: str | None = None) -> None:
        self._mirror = mirror
        self.eyes: dict[View, list[Eye]] = {
            view: [
                eye
                for body in (view.body, *view.bodies.values())
                for sense in body.kind.senses.values()
                if only in (None, sense.name) and (eye := self._eye(body, sense))
            ]
            for view in list(views)
        }
        self._reached: dict[View, dict[Entity, list[Via]]] = {}  # By `sweep`: containers that may show, and how.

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
        facing = ("facing" in body.values and direction(body.values["facing"])) or (1.0, 0.0)
        half = math.cos(math.radians(cone / 2)) if cone < 360 else -1.0
        return Eye(body, sense, reach, (*(*pos, 0.0)[:3], min(reach, 1e15), *facing, half))

    def picks_up(self, eye: Eye, entity: Entity) -> bool:
        if entity is eye.body or eye.sense.name not in (entity.kind.sensed_by or ()):
            return False
        if entity.kind.loudness and self._reach(eye, entity) <= 0:
            return False
        when = eye.sense.when
        return when is None or "it" not in when.names or self._mirror.holds_of(when, eye.body.id, entity)

    def _reach(self, eye: Eye, entity: Entity) -> float:
        """How far off this sense can pick up this entity."""
        if eye.sense.walls or entity.kind.loudness is None:
            return eye.reach
        return min(eye.reach, self._mirror.number_of(entity.kind.loudness, entity) or 0.0)

    @cached_property
    def _hearing(self) -> Hearing:
        return Hearing(self._mirror)

    def sweep(self) -> dict[View, Sensed]:
        """What each view senses of all the world's entities, and by which sense."""
        sensed: dict[View, Sensed] = {view: {} for view in self.eyes}
        self._reached = {view: {} for view in self.eyes}
        contents, columns = self._mirror.contents, self._mirror.columns
        for view, eye, entity in self._audible(self._in_range(columns.entities, columns.places, columns.sensed_by)):
            if self.picks_up(eye, entity):
                sensed[view].setdefault(entity.id, (entity, eye.sense.name))
                if entity.kind.shows:
                    self._reached[view].setdefault(entity, []).append(eye)
        if contents:
            boxes = (self._mirror.entities.get(id) for id in contents) if self._mirror.model.posts_contents else ()
            posted = sorted((box for box in boxes if box and box.kind.shows and box.kind.known_to), key=by_arrival)
            for view, found in sensed.items():
                self._look_around(view, found)
                self._look_into(view, found, posted)
        for view, found in sensed.items():
            for id in (view.id, *view.bodies):
                found.pop(id, None)
        return sensed

    def witness(self, events: list[Entity]) -> dict[View, Sensed]:
        """The same for events. One inside something gets out if that shows it, or if the sense passes walls."""
        sensed: dict[View, Sensed] = {view: {} for view in self.eyes}
        spread = {(event, walls): self._spread(event, walls=walls) for event in events for walls in (True, False)}
        placed = [event for event in events if event.values["pos"] is not None]
        senses = {name for event in placed for name in event.kind.sensed_by or ()}
        for view, eye, event in self._audible(self._in_range(placed, positions(placed), senses)):
            if None in spread[event, eye.sense.walls] and self.picks_up(eye, event):
                sensed[view].setdefault(event.id, (event, eye.sense.name))
        if indoors := [event for event in events if spread[event, False] != {None}]:
            for view, eyes in self.eyes.items():
                for eye in eyes:
                    around = [eye.body, *self.surroundings(eye)]
                    for event in indoors:
                        near = [eye.body, *self.surroundings(eye, event)] if event.kind.loudness else around
                        if not spread[event, eye.sense.walls].isdisjoint(near) and self.picks_up(eye, event):
                            sensed[view].setdefault(event.id, (event, eye.sense.name))
        return sensed

    def _spread(self, event: Entity, *, walls: bool) -> set[Entity | None]:
        """The containers that an event fills. None stands for the open."""
        filled: set[Entity | None] = set()
        inner = event
        for outer in self._mirror.containment.containers(event):
            if outer is None:
                return filled
            filled.add(outer)
            if walls and not self._shows(outer, inner):
                return filled
            inner = outer
        return filled | {None}

    def _in_range(self, entities: list[Entity], places: Floats, senses: set[str]) -> Iterator[tuple[View, Eye, Entity]]:
        ground = self._mirror.ground
        open_eyes = [(v, eye) for v, eyes in self.eyes.items() for eye in eyes if eye.row and eye.sense.name in senses]
        for walls in (True, False):
            eyes = [each for each in open_eyes if each[1].sense.walls == walls]
            if not eyes:
                continue
            rows, sight = np.array([eye.row for _, eye in eyes]), ground.sight if walls else None
            starts, found = (a.tolist() for a in ground.terrain.visible(rows, places, walls=walls and not sight))
            for index, (view, eye) in enumerate(eyes):
                for row in sorted(found[starts[index] : starts[index + 1]]):
                    entity = entities[row]
                    if sight is None or (
                        entity is not eye.body and sight(eye.body.values["pos"], entity.values["pos"])
                    ):
                        yield view, eye, entity

    def _audible(self, near: Iterable[tuple[View, Eye, Entity]]) -> Iterable[tuple[View, Eye, Entity]]:
        """Leave out what is in range as the crow flies, but too quiet, or too far by the way that sound takes."""
        if not self._mirror.model.has_acoustics:
            return near
        found = [each for each in near if each[1].sense.name in (each[2].kind.sensed_by or ())]
        slack, unheard = SLACK * self._mirror.ground.scale, set()
        # One search serves all who hear one event, or all the entities that one body hears.
        searches: dict[tuple[Entity, str], list[tuple[int, Entity, float]]] = {}
        for index, (_, eye, entity) in enumerate(found):
            if eye.sense.walls or entity is eye.body:
                continue
            if distance(eye.body.values["pos"], entity.values["pos"]) > (reach := self._reach(eye, entity)) + slack:
                unheard.add(index)
            elif eye.sense.around:
                start, end = (entity, eye.body) if entity.kind.is_event else (eye.body, entity)
                searches.setdefault((start, eye.sense.name), []).append((index, end, reach))
        for (start, _), ends in searches.items():
            farthest = max(reach if start.kind.is_event else found[index][1].reach for index, _, reach in ends)
            lengths = self._hearing.lengths(start.values["pos"], farthest, [end.values["pos"] for _, end, _ in ends])
            unheard |= {index for (index, _, reach), way in zip(ends, lengths, strict=True) if way > reach + slack}
        return [each for index, each in enumerate(found) if index not in unheard]

    def surroundings(self, eye: Eye, sought: Entity | None = None) -> list[Entity]:
        """All that a body is in, and for a sense that passes walls, the rooms within its range of what is `sought`."""
        containment = self._mirror.containment
        around = [outer for outer in containment.containers(eye.body) if outer]
        if around and around[-1].kind.is_room and not eye.sense.walls:
            around[-1:] = containment.ways(around[-1], self._reach(eye, sought) if sought else eye.reach)
        return around

    def _note(self, view: View, found: Sensed, entity: Entity, via: Via) -> bool:
        """True if this is a new way to a container that may show its contents."""
        found.setdefault(entity.id, (entity, via if isinstance(via, str) else via.sense.name))
        if not entity.kind.shows or via in (ways := self._reached[view].setdefault(entity, [])):
            return False
        ways.append(via)
        return True

    def _contents(self, id: EntityId) -> list[Entity]:
        return sorted(self._mirror.contents.get(id, ()), key=by_arrival)

    def _look_around(self, view: View, found: Sensed) -> None:
        """Add what its bodies hold, what they are in, and what else is there."""
        for id in (view.id, *view.bodies):
            for entity in self._contents(id):
                self._note(view, found, entity, HELD)
        for eye in self.eyes[view]:
            for place in self.surroundings(eye):
                for entity in (place, *self._contents(place.id)):
                    too_far = entity.kind.loudness and place not in self.surroundings(eye, entity)
                    if not too_far and self.picks_up(eye, entity):
                        self._note(view, found, entity, eye)

    def _look_into(self, view: View, found: Sensed, posted: list[Entity]) -> None:
        """Add what each perceived container shows. `posted` are those that may be on the board."""
        waiting = [(box, via) for box, ways in self._reached[view].items() for via in ways]
        waiting += [(box, KNOWN) for box in posted if view.lists(box.id)]
        while waiting:
            box, via = waiting.pop()
            for entity in self._contents(box.id):
                shown = (isinstance(via, str) or self.picks_up(via, entity)) and self._shows(box, entity)
                if shown and self._note(view, found, entity, via):
                    waiting.append((entity, via))

    def _shows(self, box: Entity, entity: Entity) -> bool:
        return box.kind.shows is not None and self._mirror.holds_of(box.kind.shows, box.id, entity)

    def sees_into(self, view: View, container: EntityId, thing: Entity) -> bool:
        """Whether the view would perceive a thing, if it were in that container. Call `sweep` first."""
        if container == view.id or container in view.bodies:
            return True
        eyes = [eye for eye in self.eyes[view] if _is_sure(eye.sense, thing.kind)]
        if any(place.id == container for eye in eyes for place in self.surroundings(eye)):
            return True
        if (box := self._mirror.entities.get(container)) is None:
            return False
        ways = self._reached[view].get(box, ())
        reached = view.lists(container) or any(isinstance(via, str) or via in eyes for via in ways)
        return reached and self._shows(box, thing)

    def sense_in(self, view: View, room: Entity, thing: Entity) -> str | None:
        """The sense that would pick a thing up, as it now is, if it were in that room."""
        eyes = (eye for eye in self.eyes[view] if room in self.surroundings(eye, thing) and self.picks_up(eye, thing))
        return next((eye.sense.name for eye in eyes), None)

    def in_view(
        self, view: View, places: Sequence[tuple[Point, tuple[str, ...] | None]], quiet: Collection[int] = ()
    ) -> set[int]:
        """The indexes of the places that lie within one of the senses named beside them.

        Those that are `quiet` count only for senses that walls stop.
        """
        seen = set()
        for eye in self.eyes[view]:
            asked = [
                index
                for index, (_, senses) in enumerate(places)
                if eye.sense.name in (senses or ()) and (eye.sense.walls or index not in quiet)
            ]
            if asked:
                seen |= {asked[each] for each in self.reached(eye, [places[index][0] for index in asked])}
        return seen

    def reached(self, eye: Eye, points: Sequence[Point]) -> list[int]:
        """The indexes of the points that lie within one sense."""
        if not (eye.row and points):
            return []
        ground, sense, here = self._mirror.ground, eye.sense, eye.body.values["pos"]
        sight, targets = ground.sight if sense.walls else None, np.array([(*point, 0.0)[:3] for point in points])
        near = ground.terrain.visible(np.array(eye.row), targets, walls=sense.walls and not sight)[1].tolist()
        if sense.around and near:
            lengths = self._hearing.lengths(here, eye.reach, [points[index] for index in near])
            return [index for index, length in zip(near, lengths, strict=True) if length < math.inf]
        return [index for index in near if sight is None or sight(here, points[index])]


def _is_sure(sense: Sense, kind: Kind) -> bool:
    """Whether not to pick up such a thing means that it is not there. Silence does not, if it can be quiet."""
    return sense.name in (kind.sensed_by or ()) and (sense.walls or kind.loudness is None)
