"""Decides which of the game's objects must be read in a step: all, or those marked, or those whose arrays say so."""

import operator
from collections.abc import Iterable

import numpy as np

from pineal.contract.conditions import Expression
from pineal.contract.kinds import EXITS, MOTION, PLACE, Kind
from pineal.contract.model import Model
from pineal.space import sightings
from pineal.space.sight import Ints
from pineal.space.sightings import EAGER, REGION, ROW
from pineal.world.arrays import Rider
from pineal.world.columns import Columns, loose_pos
from pineal.world.entity import Entity, direction
from pineal.world.tuning import Tuning

by_arrival = operator.attrgetter("slot")


def reads_only_its_own(formula: Expression) -> bool:
    """Whether the values of its `props`, of the entities that it is given, are all that it goes by."""
    return not (formula.polled or formula.indirect or any(name[0] == "@" for name in formula.props))


def _is_restless(kind: Kind) -> bool:
    """Whether a formula of its own can change though its object does not. No mark can tell of that."""
    formulas = (kind.blocks, *(prop.formula for prop in kind.properties.values() if not prop.static))
    return not all(map(reads_only_its_own, filter(None, formulas)))


def _hangs_on_motion(kind: Kind) -> bool:
    """Whether a move has effects that only Python can work out."""
    formulas = (prop.formula for prop in kind.properties.values())
    return bool(kind.blocks or kind.known_to) or any(f and not MOTION.isdisjoint(f.props) for f in formulas)


def unnoticed(model: Model) -> dict[str, frozenset[str]]:
    """For each class, the hidden properties on which nothing that anyone perceives depends, unless by deriving."""
    kinds = model.ontology.kinds
    owners = (*kinds.values(), *(sense for kind in kinds.values() for sense in kind.senses.values()))
    parts = (part for owner in (*owners, *model.subscriptions) for part in vars(owner).values())
    formulas = [part for part in parts if isinstance(part, Expression)]
    read, known = PLACE.union({EXITS}, *(f.props for f in formulas)), not any(f.opaque for f in formulas)
    return {
        name: frozenset(p.name for p in kind.properties.values() if known and p.access == "hidden") - read
        for name, kind in kinds.items()
    }


class Upkeep:
    def __init__(self, model: Model, columns: Columns, tuning: Tuning) -> None:
        self._columns, self._tuning = columns, tuning
        kinds = model.ontology.kinds
        self._restless = {name for name, kind in kinds.items() if _is_restless(kind)}
        self._eager = {name for name, kind in kinds.items() if _hangs_on_motion(kind)}
        self._regions = model.ontology.regions
        self._region_numbers = {region.name: number for number, region in enumerate(self._regions)}
        self.polled: dict[Entity, None] = {}  # In order of arrival.
        self.marked: dict[Entity, None] = {}
        self._riders: dict[str, dict[int, Rider]] = {}  # By class and row.

    def add(self, entity: Entity) -> None:
        name = entity.kind.name
        if name in self._restless or not (name in self._tuning.marked or name in self._tuning.arrays):
            self.polled[entity] = None
        self.mark(entity)  # The game often finishes making an object after it has added it.
        if isinstance(entity, Rider):
            entity.columns, self._riders.setdefault(name, {})[entity.row] = self._columns, entity

    def rider_at(self, kind: str, row: int) -> Rider | None:
        return self._riders.get(kind, {}).get(row)

    def remove(self, entity: Entity) -> None:
        self.polled.pop(entity, None)
        self.marked.pop(entity, None)
        if isinstance(entity, Rider):
            entity.columns = None
            del self._riders[entity.kind.name][entity.row]

    def retune(self) -> None:
        """More classes are read only when marked. What has changed by now is still read."""
        still = self._tuning.marked - self._restless
        for entity in [e for e in self.polled if e.kind.name in still]:
            self.marked[entity] = self.polled.pop(entity)

    def mark(self, entity: Entity) -> None:
        if entity not in self.polled and not entity.gone:
            self.marked[entity] = None

    def doubtful(self) -> Iterable[Entity]:
        """Those that may have changed since they were read."""
        return (*self.polled, *self.marked)

    def take(self) -> list[Entity]:
        marked, self.marked = self.marked, {}
        return sorted((*self.polled, *marked), key=by_arrival) if marked else [*self.polled]

    def note(self, entity: Entity, *, holding: bool) -> None:
        """Call when Python has read it, or something was put in it."""
        if isinstance(entity, Rider):
            tags, eager = self._columns.tags, holding or entity.kind.name in self._eager or loose_pos(entity) is None
            aimless = "facing" in self._tuning.arrays[entity.kind.name].given and not direction(entity.values["facing"])
            tags[entity.slot, ROW], tags[entity.slot, EAGER] = entity.row, eager or aimless or entity in self.polled
            tags[entity.slot, REGION] = self._region_numbers.get(entity.values.get("region", ""), -1)

    def read_arrays(self, now: float, *, quiet: bool) -> bool:
        """Copy motion into the columns, and mark whatever has changed otherwise. True if it has moved anything.

        It is not `quiet` while there is a listener, who must be told of each move.
        """
        columns, any_moved = self._columns, False
        for name, riders in self._riders.items():
            arrays, store = self._tuning.arrays[name], (columns.places, columns.manners, columns.tags)
            moved, left = sightings.read_motion(
                *store, columns.numbers[name], *arrays.motion(), quiet, columns.tick, now
            )
            if len(moved):
                any_moved = True
                columns.moved_in_bulk.append(moved)
                if self._regions and arrays.kind.properties["region"].built_in:
                    left = np.concatenate((left, self._crossers(moved)))
            for slot in left.tolist():
                self.mark(columns.entities[slot])
            for row in arrays.changed_rows() & riders.keys():
                self.mark(riders[row])
        columns.reads += any_moved
        return any_moved

    def _crossers(self, moved: Ints) -> Ints:
        """Those that are now in another region."""
        points, found = self._columns.places[moved].T.copy(), np.full(len(moved), -1)
        for region in reversed(self._regions):
            found[region.contains(points)] = self._region_numbers[region.name]  # type: ignore[arg-type]
        crossers: Ints = moved[found != self._columns.tags[moved, REGION]]
        return crossers
