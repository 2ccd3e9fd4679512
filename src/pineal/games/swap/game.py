"""The swap as a Python game. With `--set crew=outside`, its firefighters wait for a host of minds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import pineal
from pineal.games.swap import minds

HOUSE = """
......######
......#....#
...........#
......#....#
......######
"""


@dataclass
class Firefighter:
    id: str
    pos: tuple[float, float]
    role: str
    tool: str


@dataclass
class Door:
    id: str
    pos: tuple[float, float]
    open: bool = False


@dataclass
class Fire:
    id: str
    pos: tuple[float, float]
    burning: bool = True


def chop(me: Firefighter, door: Door) -> None:
    door.open = True


def spray(me: Firefighter, fire: Fire) -> None:
    fire.burning = False


def swap(me: Firefighter, mate: Firefighter) -> None:
    me.tool, mate.tool = mate.tool, me.tool


def populate(world: pineal.World, crew: pineal.Mind) -> tuple[Door, Fire, Firefighter, Firefighter]:
    door = world.add(Door("door", (6.5, 2.5)))
    fire = world.add(Fire("fire", (9.5, 1.5)))
    ann = world.add(Firefighter("ann", (1.5, 0.5), "opener", "hose"), mind=crew)
    bob = world.add(Firefighter("bob", (1.5, 4.5), "sprayer", "axe"), mind=crew, knows=[fire])
    return door, fire, ann, bob


class Swap(pineal.Game):
    settings = {"crew": "python", "port": 7463}
    contract = minds.contract.copy()
    contract.bind(chop, spray, swap)
    level = pineal.Level.from_text(HOUSE)
    seconds = 60.0

    def setup(self, world: pineal.World) -> None:
        if self.settings["crew"] not in ("python", "outside"):
            raise ValueError(f'the setting crew is "python" or "outside", not {self.settings["crew"]!r}')
        crew = minds.crew
        if self.settings["crew"] == "outside":
            server = pineal.accept(world, "crew", port=self.settings["port"])
            server.wait()
            crew = server.mind("crew")
        self.door, self.fire, self.ann, self.bob = populate(world, crew)

    def outcome(self, world: pineal.World) -> Literal["success"] | None:
        return None if self.fire.burning else "success"

    def measures(self, world: pineal.World) -> Mapping[str, Any]:
        return {"swapped": self.ann.tool == "axe", "door open": self.door.open, "fire out": not self.fire.burning}
