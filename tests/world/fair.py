"""A fairground that can be run in several ways, all of which should leave the same beliefs."""

import random
from dataclasses import dataclass

import numpy as np
from support import script

import pineal

SIDE, ROWS = 14, 40


@dataclass
class Thing:
    id: int
    pos: tuple
    facing: float = 0.0
    hp: int = 5
    open: bool = False
    box: int | None = None


def make_contract(*, in_python, boxes):
    """A condition on `it`, even one that is always true, keeps the kernels out of it."""
    contract, when = pineal.Contract(), "it.id != -1" if in_python else None
    contract.region("west", (0, 0, SIDE / 2, SIDE))
    contract.expose("Rat", "hp", "facing", speed=3, **{"inside": "box"} if boxes else {})
    contract.expose("Ghost", "hp", sensed_by="smell")
    contract.expose("Door", "open", blocks="not me.open")
    contract.expose("Cage", "open", shows="me.open")
    contract.expose("Guard", "hp", "facing", speed=2, voice=6)
    contract.sense("Guard", "sight", range="me.hp + 1", cone=140, when=when)
    contract.sense("Guard", "smell", range=3, walls=False, when=when)
    contract.event("Bang", lasts=1)
    return contract


class Fair:
    """`reading` is "polled", "marks" or "arrays". Its minds sleep, or if `wakeful`, are told of everything at once.

    Each of the `thresholds` is a class, some properties and a size. The guards with odd ids subscribe to those.
    """

    def __init__(self, seed, reading="polled", *, in_python=False, wakeful=False, boxes=True, thresholds=(), **options):
        self.rng, self.reading, self.boxes = random.Random(seed), reading, boxes
        contract = make_contract(in_python=in_python, boxes=boxes)
        walls = np.array([[self.rng.random() < 0.08 for _ in range(SIDE)] for _ in range(SIDE)])
        self.world = pineal.World(contract, pineal.Level(~walls), strict=True, **options)
        self.pos, self.facing, self.hp = np.zeros((ROWS, 2)), np.zeros(ROWS), np.zeros(ROWS, int)
        if reading != "polled":
            self.world.use_marks()
        if reading == "arrays":
            for kind in ("Rat", "Guard"):
                self.world.use_arrays(kind, pos=self.pos, facing=self.facing, hp=self.hp)

        async def attend(me):
            for kind, props, size in thresholds if me.id % 2 else ():
                me.subscribe(kind, *props, threshold=size)
            while wakeful:
                await me.sleep(0)

        self.mind = script(contract, attend) if wakeful or thresholds else pineal.Mind(contract)
        self.things, self.kinds = {}, {}
        for kind in ["Guard"] * 4 + ["Rat"] * 10 + ["Ghost", "Door", "Door", "Cage"]:
            self.add(kind)

    def of(self, *kinds):
        return [thing for id, thing in self.things.items() if self.kinds[id] in kinds]

    def spot(self):
        return self.rng.uniform(0, SIDE), self.rng.uniform(0, SIDE)

    def add(self, kind):
        if free := [id for id in range(ROWS) if id not in self.things]:
            thing = Thing(self.rng.choice(free), self.spot(), self.rng.uniform(0, 360))
            self.things[thing.id], self.kinds[thing.id] = thing, kind
            self.pos[thing.id], self.facing[thing.id], self.hp[thing.id] = thing.pos, thing.facing, thing.hp
            self.world.add(thing, self.mind if kind == "Guard" else None, kind=kind)

    def change(self, thing, **values):
        vars(thing).update(values)
        self.pos[thing.id], self.facing[thing.id], self.hp[thing.id] = thing.pos, thing.facing, thing.hp
        in_arrays = self.reading == "arrays" and self.kinds[thing.id] in ("Rat", "Guard")
        if self.reading != "polled" and not (in_arrays and values.keys() <= {"pos", "facing", "hp"}):
            self.world.mark(thing)

    def step(self):
        rng, lively = self.rng, self.rng.choice([0.0, 0.1, 0.9])
        for thing in self.of("Guard", "Rat", "Ghost"):
            if rng.random() < lively:
                stride = tuple(min(max(part + rng.uniform(-0.9, 0.9), 0.0), SIDE) for part in thing.pos)
                self.change(thing, pos=self.spot() if rng.random() < 0.03 else stride)
                self.change(thing, facing=thing.facing + rng.choice([0, 0, 25, -70]))
        luck, thing = rng.random(), rng.choice(list(self.things.values()))
        if luck < 0.15:
            self.change(thing, hp=rng.randint(2, 7))
        elif luck < 0.2:
            self.change(thing, open=not thing.open)
        elif luck < 0.22:
            self.change(thing, pos=self.spot())
        elif luck < 0.3 and len(self.things) > 8:
            self.world.remove(self.things.pop(thing.id))
        elif luck < 0.38:
            self.add(rng.choice(["Rat", "Rat", "Guard", "Ghost", "Door", "Cage"]))
        elif luck < 0.44 and self.boxes and self.kinds[thing.id] == "Rat":
            self.change(thing, box=rng.choice([None, *(box.id for box in self.of("Cage", "Guard"))]))
        elif luck < 0.47:
            self.world.emit("Bang", pos=self.spot())
        self.world.step(0.1)

    def beliefs(self):
        exports = {guard.id: self.world.view(guard.id).export() for guard in self.of("Guard")}
        return {
            (id, other["id"]): other | {"age": round(other["age"], 6)}
            for id, export in exports.items()
            for other in (export["me"], *export["others"])
        }
