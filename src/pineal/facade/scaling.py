"""The part of the public World that a large game needs."""

from typing import Any

from pineal.contract.accessors import Accessor, Getter
from pineal.contract.errors import ContractError
from pineal.contract.ontology import KindRef
from pineal.contract.values import EntityId, a_or_an, check_seconds, is_number
from pineal.facade.core import Core
from pineal.protocol.stats import Stats
from pineal.space.terrain import Point
from pineal.world import arrays as ready
from pineal.world.entity import to_position


class Scaling(Core):
    def use_marks(self, *classes: KindRef) -> None:
        """Read the objects of these classes and their subclasses, or with none named of all, only when marked."""
        self._check_open()
        mirror = self._simulation.mirror
        names = mirror.model.ontology.kind_names(classes)
        mirror.tuning.marked |= {name for name, kind in mirror.model.ontology.kinds.items() if kind.is_a(names)}
        mirror.upkeep.retune()

    def mark(self, *objects: Any) -> None:
        """Have these objects, or those with these ids, read in the next step, since the game has changed them.

        A body that acts, and the entities that its handler is given, are marked by the world.
        """
        for entity in [self._entity(each) for each in objects]:
            self._simulation.mirror.mark(entity)

    def use_arrays(self, cls: KindRef, /, row: Getter | None = None, **arrays: Any) -> None:
        """Read the named properties of a class from numpy arrays that the game keeps, and any others when marked.

        Call it before adding the first of the class, and again whenever an array is replaced by another. An entity's
        row is its id, unless `row` is a path to it, or a function of the object.
        """
        self._check_open()
        mirror = self._simulation.mirror
        kind = mirror.model.ontology.kind(cls)
        if kind.is_event:
            raise ContractError(f"{kind.name} is an event, and only entities can be read from arrays")
        ready.check(kind, arrays)
        finder = None if row is None else Accessor.of(row, "row")
        if earlier := mirror.tuning.arrays.get(kind.name):
            earlier.replace(arrays, finder)
        elif any(entity.kind is kind for entity in mirror.entities.values()):
            raise ContractError(f"the world already has {a_or_an(kind.name)}; call use_arrays before adding the first")
        else:
            mirror.tuning.arrays[kind.name] = ready.Arrays(kind, arrays, finder)

    def focus(self, *places: Any, beyond: float | None = None, every: float = 0.5) -> None:
        """Lower the level of detail of agents farther than `beyond` from all these entities and points.

        They perceive, look again at their conditions, and stride on, once in `every` seconds. With no places, all
        have full detail again.
        """
        self._check_open()
        if places and not (beyond is not None and is_number(beyond) and beyond >= 0):
            raise ValueError(f"beyond is the distance up to which agents keep full detail, 0 or more, not {beyond!r}")
        check_seconds(every, "every")
        foci: dict[EntityId | Point, Point | None] = {}
        for place in places:
            point = None if self._simulation.mirror.find(place) else to_position(place)
            foci[point or self._entity(place).id] = point
        tuning = self._simulation.mirror.tuning
        tuning.foci, tuning.beyond, tuning.every = foci, float(beyond or 0), float(every)
        self._simulation.perception.detail.outdate()

    @property
    def stats(self) -> Stats:
        """Where the time of the latest steps went, what is queued, and which agents cost most."""
        return self._simulation.stats(self._host.stats())
