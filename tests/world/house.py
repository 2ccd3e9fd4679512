"""A world of rooms, with no geometry."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from world.stage import Stage

import pineal


@dataclass(eq=False)
class Room:
    id: Any
    exits: dict = field(default_factory=dict, repr=False)


@dataclass(eq=False)
class Npc:
    id: Any
    location: Any
    mood: str = "calm"


@dataclass(eq=False)
class Box:
    id: Any
    location: Any


@dataclass
class Crash:
    room: Any


class House(Stage):
    """Four rooms in a row, a, b, c and d, and a vault with no way in."""

    def __init__(self, more=lambda contract: None, ids=("a", "b", "c", "d", "vault"), **npc):
        contract = pineal.Contract()
        contract.expose(Room, exits="exits")
        contract.expose(Npc, "mood", **{"inside": "location", "sight": 1, "voice": 1, "speed": 1, **npc})
        contract.expose(Box, inside="location")
        contract.sense(Npc, "hearing", range=2, walls=False)
        contract.event(Crash, inside="room", sensed_by="hearing")
        contract.channel("shout", range=2, overhear=True)
        contract.channel("radio")

        @contract.action(reach=1)
        def lift(me: Npc, box: Box):
            box.location = me

        more(contract)
        super().__init__(contract)
        self.rooms = {id: Room(id) for id in ids}
        for west, east in pairwise(ids[:4]):
            self.rooms[west].exits["east"], self.rooms[east].exits["west"] = self.rooms[east], self.rooms[west]
        for room in self.rooms.values():
            self.add(room)

    def npc(self, id, room, **options):
        return self.actor(Npc(id, self.rooms[room]), **options)

    def box(self, room, id="box"):
        return self.add(Box(id, self.rooms[room]))
