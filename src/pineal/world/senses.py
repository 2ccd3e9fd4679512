"""Works out what each body's senses allow: geometry in bulk, then each sense's own condition."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from pineal.contract.kinds import Sense
from pineal.space.terrain import Point
from pineal.world.entity import Entity, direction
from pineal.world.mirror import Mirror
from pineal.world.view import View

Eye = tuple[float, ...]  # A row for `space.sight`.


class Senses:
    """All open senses at one moment."""

    def __init__(self, mirror: Mirror, views: Iterable[View]) -> None:
        self._mirror = mirror
        self.eyes: dict[View, list[tuple[Sense, Eye]]] = {
            view: [(sense, eye) for sense in view.body.kind.senses.values() if (eye := self._eye(view.body, sense))]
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
        facing = direction(body.values.get("facing")) or (1.0, 0.0)
        half = math.cos(math.radians(cone / 2)) if cone < 360 else -1.0
        return *(*body.values["pos"], 0.0)[:3], min(reach, 1e15), *facing, half

    def sweep(self, entities: list[Entity]) -> Iterator[tuple[View, Entity, str]]:
        """Every view, entity that it senses, and sense by which it does."""
        mirror, positions = self._mirror, self._mirror.positions(entities)
        for walls in (True, False):
            open_eyes = [(v, s, eye) for v, eyes in self.eyes.items() for s, eye in eyes if s.walls == walls]
            if not open_eyes:
                continue
            rows = np.array([eye for _, _, eye in open_eyes])
            starts, found = (a.tolist() for a in mirror.ground.terrain.visible(rows, positions, walls=walls))
            for index, (view, sense, _) in enumerate(open_eyes):
                when = sense.when if sense.when and "it" in sense.when.names else None
                for row in found[starts[index] : starts[index + 1]]:
                    entity = entities[row]
                    if entity is view.body or sense.name not in (entity.kind.sensed_by or ()):
                        continue
                    if when is None or mirror.holds_of(when, view.id, entity):
                        yield view, entity, sense.name

    def in_view(self, view: View, places: Sequence[tuple[Point, tuple[str, ...] | None]]) -> set[int]:
        """The indexes of the places that lie within one of the senses named beside them."""
        targets = np.array([(*point, 0.0)[:3] for point, _ in places])
        seen = set()
        for sense, eye in self.eyes[view]:
            _, rows = self._mirror.ground.terrain.visible(np.array(eye), targets, walls=sense.walls)
            seen |= {row for row in rows.tolist() if sense.name in (places[row][1] or ())}
        return seen
