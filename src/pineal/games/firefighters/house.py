"""The building, as a level gives it: its rooms, its doors, and which ground is outdoors."""

import itertools
import math
from collections import Counter
from pathlib import Path

import numpy as np

import pineal
from pineal.games.firefighters.cells import cell_at, nearest, shown, steps_from, stretches
from pineal.games.firefighters.things import Point

LEVEL = pineal.Level.load(Path(__file__).with_name("house.tmx"))

_WIDEST_DOOR = 16  # Cells.
_LONGEST_DOORWAY = 2  # Cells. Enclosed ground as small as this is not a room.


class House:
    def __init__(self, level: pineal.Level) -> None:
        self.level = level
        ys, xs = np.nonzero(level.walkable)
        self._centres = xs + 0.5, ys + 0.5
        self.ground = dict.fromkeys(zip(*(axis.tolist() for axis in self._centres), strict=True))
        doorways = self._doorways()
        self._open = self.ground.keys() - doorways.values()
        self.rooms = self._drawn_rooms() or self._enclosed_rooms()
        if len(self.rooms) < 2:
            raise self.fault(
                f"it has {'only one room' if self.rooms else 'no rooms'}; draw two or more as objects of the class "
                "Room, or close them off with walls and objects of the class Door"
            )
        # Where rooms overlap, the smaller has the cell.
        largest_first = sorted(self.rooms, key=lambda name: -len(self.rooms[name]))
        self._room_of = {cell: name for name in largest_first for cell in self.rooms[name]}
        self.rooms = {name: [c for c in cells if self._room_of[c] == name] for name, cells in self.rooms.items()}
        self.outdoors = self._outdoors([cell for cell in self.ground if cell not in self._room_of])

        within_reach = self._open & steps_from(next(iter(self.outdoors)), self.ground).keys()
        self.floors = {name: [cell for cell in cells if cell in within_reach] for name, cells in self.rooms.items()}
        for name, cells in self.rooms.items():
            if not self.floors[name]:
                raise self.fault(f"the room {name!r} {'cannot be reached from outside' if cells else 'has no floor'}")

        sides = {name: self._sides(name, pos) for name, pos in doorways.items()}
        doors_of = Counter(side for pair in sides.values() for side in pair)
        self.hall = max(self.rooms, key=lambda name: (name.lower() == "hall", doors_of[name]))
        order = [*(name for name in self.rooms if name != self.hall), self.hall, None]
        self.doors: dict[str, tuple[Point, tuple[str, str | None]]] = {}
        for name, pair in sides.items():
            inner, outer = sorted(pair, key=order.index)
            if inner is None:
                raise self.fault(f"the door {name!r}, at {shown(doorways[name])}, leads into no room")
            self.doors[name] = doorways[name], (inner, outer)

    def fault(self, cause: str) -> pineal.LevelError:
        name = f"the level {self.level.name!r}" if self.level.name else "this level"
        return pineal.LevelError(f"the firefighters cannot play {name}: {cause}")

    def cells_in(self, region: str) -> list[Point]:
        return list(itertools.compress(self.ground, self.level.regions[region].contains(self._centres)))

    def room_at(self, pos: Point) -> str | None:
        return self._room_of.get(cell_at(pos))

    def centre(self, room: str) -> Point:
        xs, ys = zip(*self.rooms[room], strict=True)
        return nearest(self.floors[room], cell_at(((min(xs) + max(xs) - 1) / 2, (min(ys) + max(ys)) / 2)))

    def _of_class(self, kind: str) -> list[pineal.LevelObject]:
        return [each for each in self.level.objects() if (each.kind or each.layer).lower() in (kind, f"{kind}s")]

    def _doorways(self) -> dict[str, Point]:
        """A door fills one cell, so a wider one becomes several."""
        doorways: dict[str, Point] = {}
        for door in self._of_class("door"):
            axes = zip(*door.points, strict=True)
            xs, ys = (range(math.ceil(min(axis) - 0.5), math.ceil(max(axis) - 0.5))[:_WIDEST_DOOR] for axis in axes)
            covered = (cell_at((x, y)) for y in ys or door.pos[1:] for x in xs or door.pos[:1])
            name = door.name or "door"
            if not (cells := [cell for cell in covered if cell in self.ground]):
                raise self.fault(f"the door {name!r}, at {shown(door.pos)}, is not on floor; leave a gap in the wall")
            for cell in cells:
                names = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
                if cell not in doorways.values():
                    doorways[next(each for each in names if each not in doorways)] = cell
        return doorways

    def _drawn_rooms(self) -> dict[str, list[Point]]:
        names = [room.name or f"{room.kind or 'region'} {room.id}" for room in self._of_class("room")]
        regions = self.level.regions
        for name in names:
            if name not in regions:
                raise self.fault(f"the room {name!r} has no area; draw it as a rectangle or a polygon")
        return {name: self.cells_in(name) for name in names}

    def _enclosed_rooms(self) -> dict[str, list[Point]]:
        """What walls and doors close off, and doors lead to."""
        outdoors = self._outdoors(list(self.ground))
        within_reach = steps_from(next(iter(outdoors)), self.ground)
        inner = (cell for cell in self.ground if cell in self._open and cell in within_reach and cell not in outdoors)
        rooms = (list(stretch) for stretch in stretches(inner) if len(stretch) > _LONGEST_DOORWAY)
        return {f"room {number}": cells for number, cells in enumerate(rooms, 1)}

    def _outdoors(self, cells: list[Point]) -> dict[Point, int]:
        """The stretch of them with the engine on it; or else the largest, by choice one at the level's edge."""
        engines = {cell_at(each.pos) for each in self.level.objects() if each.name.lower() == "engine"}

        def claim(stretch: dict[Point, int]) -> tuple[bool, bool, int]:
            at_edge = any(min(x, y, self.level.width - x, self.level.height - y) < 1 for x, y in stretch)
            return not engines.isdisjoint(stretch), at_edge, len(stretch)

        if not (found := max(stretches(cell for cell in cells if cell in self._open), key=claim, default=None)):
            raise self.fault("it has no ground outside its rooms, for the crew to start from and bring victims to")
        return found

    def _sides(self, name: str, pos: Point) -> tuple[str | None, str | None]:
        for dx, dy in ((1, 0), (0, 1)):
            before, after = (pos[0] - dx, pos[1] - dy), (pos[0] + dx, pos[1] + dy)
            if before in self._open and after in self._open:
                return self._beyond(before), self._beyond(after)
        raise self.fault(f"the door {name!r}, at {shown(pos)}, needs floor on two opposite sides")

    def _beyond(self, cell: Point) -> str | None:
        """The room that a cell is in, or that it leads to, as through a thick wall."""
        if cell in self._room_of or cell in self.outdoors:
            return self._room_of.get(cell)
        return next(filter(None, map(self._room_of.get, steps_from(cell, self._open))), None)
