"""The level, and the entities that may block its cells."""

import contextlib
from collections.abc import Callable, Iterator

from pineal.space.level import Level
from pineal.space.terrain import Cell, Point, Terrain, cell_at, crossed_among
from pineal.world.entity import Entity


class Ground:
    """`terrain` is as last mirrored. `blockers` and `clear` ask the entities as they now are."""

    def __init__(self, level: Level | None, blocks: Callable[[Entity], bool]) -> None:
        self.homes: dict[Entity, Cell | None] = {}  # Every entity that may block, open doors included.
        self._tenants: dict[Cell, list[Entity]] = {}
        self._blocks = blocks
        self.sight: Callable[[Point, Point], bool] | None = None  # The game's own test of a clear line.
        self.lay(level)

    def lay(self, level: Level | None) -> None:
        self.terrain = Terrain(level)
        self.level, self.outdated = level, True  # Set when the cells that are blocked may have changed.
        self.scale = self.terrain.scale
        for entity in list(self.homes):
            self.place(entity)

    def cell(self, point: Point) -> Cell:
        return cell_at(point, self.scale)

    def place(self, entity: Entity) -> None:
        """File an entity under the cell in which it now stands."""
        if entity.kind.blocks and not entity.gone and (cell := self.cell_of(entity)) != self.homes.get(entity, ()):
            self.remove(entity)
            self.homes[entity] = cell
            if cell:
                self._tenants.setdefault(cell, []).append(entity)

    def cell_of(self, entity: Entity) -> Cell | None:
        """None for what has no position, or is inside something."""
        loose = entity.outermost is None or entity.outermost(entity) is entity
        return self.cell(pos) if loose and (pos := entity.pos) else None

    def remove(self, entity: Entity) -> None:
        self.outdated |= entity.gone and entity.cell is not None
        if cell := self.homes.pop(entity, None):
            self._tenants[cell].remove(entity)
            if not self._tenants[cell]:
                del self._tenants[cell]

    def settle(self) -> None:
        """Bring `terrain` up to date with each entity's `cell`. Raises ValueError if the plane cannot hold them."""
        if self.outdated and (cells := {entity.cell for entity in self.homes if entity.cell}) != self.terrain.blocked:
            self.terrain = Terrain(self.level, cells)
        self.outdated = False

    def blockers(self, a: Point, b: Point) -> Iterator[tuple[Entity, Cell]]:
        """What blocks the cells that a walk from a to b enters, in order."""
        for cell in list(crossed_among(a, b, self.scale, self._tenants)):
            for entity in list(self._tenants.get(cell, ())):
                if self.cell_of(entity) == cell and self._blocks(entity):
                    yield entity, cell

    def clear(self, a: Point, b: Point) -> bool:
        """Whether nothing opaque stands between two points."""
        if self.sight:
            return self.sight(a, b)
        terrain, cells = self.terrain, {cell for _, cell in self.blockers(a, b)}
        if cells != set(crossed_among(a, b, self.scale, terrain.blocked)):
            with contextlib.suppress(ValueError):  # `settle` reports it.
                terrain = Terrain(self.level, cells)
        return terrain.clear(a, b)
