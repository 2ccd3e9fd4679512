"""Keeps the ground as the entities block it: doors, crates and the like."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pineal.protocol.faults import Faults
from pineal.space.terrain import Cell
from pineal.world.entity import Entity
from pineal.world.upkeep import reads_only_its_own

if TYPE_CHECKING:
    from pineal.world.mirror import Mirror


class Blockers:
    def __init__(self, mirror: "Mirror", faults: Faults) -> None:
        self._mirror, self._faults = mirror, faults
        self._settled: dict[Entity, tuple[int, Cell | None]] = {}  # Each stays as it is with this version and home.

    def blocks(self, entity: Entity) -> bool:
        condition = entity.kind.blocks
        if condition is None or entity.gone:
            return False
        return condition.holds(self._mirror, {"me": entity.id}, entity.memo("@blocks"))

    def place(self) -> None:
        """The game may have moved any that is not known to be unchanged."""
        mirror = self._mirror
        if homes := mirror.ground.homes:
            mirror.read_arrays()
            for entity in list(homes) if len(homes) < len(mirror.upkeep.polled) else mirror.upkeep.doubtful():
                mirror.ground.place(entity)

    def remove(self, entity: Entity) -> None:
        self._mirror.ground.remove(entity)
        self._settled.pop(entity, None)

    def settle(self, read: Iterable[Entity]) -> None:
        """Bring the ground up to date with those of these that may block it."""
        ground = self._mirror.ground
        for entity in [entity for entity in read if entity.kind.blocks and not entity.gone] if ground.homes else ():
            if self._settled.get(entity) != (entity.version, ground.homes.get(entity)):
                self._settle(entity)
        try:
            ground.settle()
        except ValueError as error:
            self._faults.insist(error)

    def _settle(self, blocker: Entity) -> None:
        mirror, ground, condition = self._mirror, self._mirror.ground, blocker.kind.blocks
        ground.place(blocker)
        if blocker.cell != (cell := ground.homes[blocker] if self.blocks(blocker) else None):
            blocker.cell, ground.outdated = cell, True
            blocker.version = mirror.version = next(mirror.columns.versions)
            mirror.columns.altered.setdefault(blocker, blocker.values)
        if condition and reads_only_its_own(condition):
            values = blocker.values  # A listener may have changed the object since these were read.
            if all(mirror.read(blocker.id, name) == values[name] for name in values.keys() & (*condition.props, "pos")):
                self._settled[blocker] = blocker.version, ground.homes[blocker]
