"""Where people start and stand. A map may name each place; the rest are chosen round the way in."""

import math
from collections import Counter
from typing import Any

import pineal
from pineal.games.firefighters.cells import boxes, cell_at, nearest, shown, steps_from
from pineal.games.firefighters.house import House
from pineal.games.firefighters.things import Point

VICTIMS = ("vera", "walt", "yann")

# Steps from the way in, for those that a map does not place.
_STARTS = {"chief": 4, "ann": 3, "bob": 3, "cal": 4, "dee": 4, "engine": 6, "pia": 5, "nina": 9, "otto": 10}
_AID_POST, _GOOD_VIEW, _FORECOURT = 4, 3, 6
_ROOM_NEEDED = 12  # Cells outdoors.


class Places:
    def __init__(self, house: House) -> None:
        self._house, self._objects = house, house.level.objects()
        if len(house.outdoors) < _ROOM_NEEDED:
            raise house.fault(f"it has {len(house.outdoors)} cells of ground outdoors, and needs {_ROOM_NEEDED}")
        for name, count in Counter([*house.rooms, *house.doors, *_STARTS, *VICTIMS]).items():
            if count > 1:
                raise house.fault(f"{name!r} is the name of two among its rooms, its doors and the cast; rename one")
        to_hall = steps_from(house.centre(house.hall), house.ground)
        self._steps = steps_from(min(house.outdoors, key=to_hall.__getitem__), house.outdoors)

        self.starts = {name: self._named(name)[0].pos for name in _STARTS if self._named(name)}
        for name, steps in _STARTS.items():
            if name not in self.starts:
                self.starts[name] = self._free(steps)
        self._outside = {"forecourt": [cell for cell, steps in self._steps.items() if steps <= _FORECOURT]}
        for name in ("forecourt", "street"):
            if name in house.level.regions:
                self._outside[name] = [cell for cell in house.cells_in(name) if cell in house.outdoors]

    def _named(self, name: str) -> list[pineal.LevelObject]:
        found = [each for each in self._objects if each.name.lower() == name]
        ground, words = (self._house.ground, "floor") if name == "sweep" else (self._steps, "the ground outdoors")
        for each in found:
            for pos in each.points if name == "sweep" else [each.pos]:
                if cell_at(pos) not in ground:
                    raise self._house.fault(f"{name!r}, at {shown(pos)}, is not on {words}")
        return found

    def _free(self, steps: int) -> Point:
        """About so far from the way in, and near the commander, so that people start in sight of each other."""
        taken = set(map(cell_at, self.starts.values()))
        anchor = self.starts.get("chief", next(iter(self._steps)))
        free = (cell for cell in self._steps if cell not in taken)
        return min(free, key=lambda cell: (abs(self._steps[cell] - steps), math.dist(cell, anchor), cell))

    def name_regions(self, contract: pineal.Contract) -> None:
        for name, cells in (self._outside | self._house.rooms).items():
            for box in boxes(cells):
                contract.region(name, box)

    def for_the_crew(self) -> dict[str, Any]:
        """What its minds know of the ground."""
        house = self._house
        post = next((each.pos for each in self._named("aid post")), None) or self._free(_AID_POST)
        beds: list[Point] = []
        for row in range(3):
            bed = post[0], post[1] + row
            spare = (cell for cell in house.outdoors if cell not in map(cell_at, beds))
            beds.append(bed if cell_at(bed) in house.outdoors and bed not in beds else nearest(spare, post))
        hall = house.floors[house.hall]
        far = max(hall, key=lambda cell: math.dist(cell, post))
        sweep = [point for each in self._named("sweep") for point in each.points]
        return {
            "beds": beds,
            "sweep": sweep or [far, max(hall, key=lambda cell: math.dist(cell, far))],
            "floor": [(cell, name == house.hall) for name, floor in house.floors.items() for cell in floor],
        }

    def for_bystanders(self) -> dict[str, Any]:
        view = next((each.points for each in self._named("good view")), None) or [self._free(_GOOD_VIEW)]
        forecourt = set(self._outside["forecourt"])
        behind = [cell for cell in self._steps if cell not in forecourt] or list(self._steps)[-4:]
        spots = [each.pos for each in self._named("safe spot")] or behind[:24][-4:]
        return {"view": (view[0], view[-1]), "spots": spots}
