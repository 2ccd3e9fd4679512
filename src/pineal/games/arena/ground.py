"""Finds the rooms, doors and starting places of a level."""

import functools
import math
from pathlib import Path

import pineal
from pineal.games.arena.things import Door, Item, Point
from pineal.space import Tactics

MAPS = ("foundry", "cistern", "cloister", "quarry")
_ITEMS = {"s": "shotgun", "r": "rifle", "a": "armour", "m": "medkit"}
_BASES = {"1": "red", "2": "blue"}
_GROUND = {(True, False): ".", (False, False): "=", (True, True): "%", (False, True): "#"}  # By walkable and opaque.
_HALL = 4  # Cells. What is narrower has no nook.


class Ground:
    """`marks` has the places of each kind of item, and of the bases. With none, they are spread over the rooms."""

    def __init__(self, level: pineal.Level, marks: list[tuple[str, Point]]) -> None:
        self.level, self.tactics = level, Tactics(level)
        self._layout = layout = self.tactics.layout(widest=2)
        self._passages = [self._door(number, gap.pos, gap.rooms) for number, gap in enumerate(layout.chokepoints, 1)]
        centres = [room.centre for room in layout.rooms if room.chokepoints]
        if len(centres) < 2:
            raise ValueError("an arena needs two rooms or more, with a doorway one or two cells wide between them")
        marks = marks or _spread(centres)
        self.bases = {name: pos for name, pos in marks if name in _BASES.values()}
        self._stands = [(kind, pos) for kind, pos in marks if kind in _ITEMS.values()]
        self.spawns = [*self.bases.values(), *(pos for kind, pos in self._stands if kind == "medkit")]
        if not math.isfinite(self.tactics.walk(self.bases["red"])[_cell(self.bases["blue"])]):
            raise ValueError("the arena's two bases must be joined by a way on foot")

    def room_at(self, pos: Point) -> str:
        return _named(int(self._layout.labels[_cell(pos)]))

    def drawing(self) -> str:
        """The level as text, which a mind can keep among its `params`."""
        return "\n".join(
            "".join(_GROUND[cell] for cell in zip(*row, strict=True))
            for row in zip(self.level.walkable.tolist(), self.level.opaque.tolist(), strict=True)
        )

    def doors(self) -> list[Door]:
        return [Door(**vars(door)) for door in self._passages]

    def items(self) -> list[Item]:
        counts = dict.fromkeys(_ITEMS.values(), 0)
        items = []
        for kind, pos in self._stands:
            counts[kind] += 1
            items.append(Item(f"{kind} {counts[kind]}", pos, kind, self.room_at(pos)))
        return items

    def _door(self, number: int, pos: Point, rooms: tuple[int, int]) -> Door:
        door = Door(f"door {number}", pos, {}, {})
        for label in rooms:
            ys, xs = (self._layout.labels == label).nonzero()
            cells = [(float(x) + 0.5, float(y) + 0.5) for x, y in zip(xs, ys, strict=True)]
            end = door.ends[_named(label)] = min(
                cells, key=lambda cell: (math.dist(cell, pos) < 1, math.dist(cell, pos))
            )
            # A nook is out of the sight of whoever walks in.
            across = (pos[1] - end[1], end[0] - pos[0])
            beside = [(end[0] + way * across[0], end[1] + way * across[1]) for way in (2, -2)]
            if min(len(set(xs)), len(set(ys))) > _HALL and (nooks := [cell for cell in beside if cell in cells]):
                door.nooks[_named(label)] = nooks[0]
        return door


def _cell(pos: Point) -> tuple[int, int]:
    return int(pos[1]), int(pos[0])


def _named(label: int) -> str:
    return f"room {label + 1}"


def _spread(centres: list[Point]) -> list[tuple[str, Point]]:
    bases = max(((a, b) for a in centres for b in centres), key=lambda pair: math.dist(*pair))
    others = [centre for centre in centres if centre not in bases] or centres
    kinds = ["rifle", "armour", "medkit"] * math.ceil(len(others) / 3)
    stands = [(kind, others[place % len(others)]) for place, kind in enumerate(kinds)]
    return [*zip(_BASES.values(), bases, strict=True), *(("shotgun", base) for base in bases), *stands]


@functools.cache
def shipped(name: str) -> Ground:
    text = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8")
    names = _ITEMS | _BASES
    cells = ((mark, (x + 0.5, y + 0.5)) for y, row in enumerate(text.split()) for x, mark in enumerate(row))
    level = pineal.Level.from_text(text, legend=dict.fromkeys(names, "floor"))
    return Ground(level, [(names[mark], pos) for mark, pos in cells if mark in names])
