"""A small world for the tests of recordings: porters fetch crates, and talk about it."""

import enum
from dataclasses import dataclass, field

import pineal


class Mood(enum.Enum):
    CALM = 1
    CROSS = 2


@dataclass
class Porter:
    id: object
    pos: tuple
    mood: Mood = Mood.CALM
    carried: int = 0
    secret: str = "pin"
    pockets: dict = field(default_factory=dict)


@dataclass
class Crate:
    id: str
    pos: tuple
    taken: bool = False
    weight: int = 1


contract = pineal.Contract()
contract.expose(Porter, "mood", "carried", "pockets", hidden="secret", sight=6, speed=2, voice=20)
contract.expose(Crate, "taken", "weight")
contract.event("Bell", lasts=1)
mind = pineal.Mind(contract)


@contract.action(needs="not crate.taken", gives="crate.taken", reach=1, takes=0.3)
def take(me: Porter, crate: Crate, tags: list):
    tags.append("mine")
    crate.taken, me.carried, me.mood = True, me.carried + len(tags), Mood.CROSS
    me.pockets[crate.id] = {"é", (1, 2)}


@mind.goal("fetch {crate}", when="crate.weight < 5", done="crate.taken", best="-distance(me, crate)")
async def fetch(me, crate: Crate):
    await me.do(take, crate, ["fragile"] * me.rng.randint(0, 2))
    await me.sleep(0.2)


@mind.goal("grumble", when="me.mood == 2", every=3, priority=2)
async def grumble(me):
    await me.tell(None, [me.params.get("words", "So heavy:"), *me.beliefs.all(Crate, taken=False)[:1]])
    await me.sleep(0.4)


@mind.goal("pray", when=lambda me: False)
async def pray(me):
    pass


@mind.goal("loiter", when="held(me.carried > 1, 2)", every=None, priority=-1)
async def loiter(me):
    await me.do("goto", (1.5, 1.5))


LEVEL = pineal.Level.from_text("""
    ....................
    ....................
    .......#............
    .......#............
    .......#............
    ....................
""")
GOALS = ("fetch", "grumble", "pray", "loiter", "fetch c1")


def fill(world, names=("ann", 7), **params):
    things = [Crate(f"c{n}", (2.5 + 3 * n, 0.5 + 4 * (n % 2)), weight=9 if n == 2 else 1) for n in range(6)]
    for thing in things:
        world.add(thing)
    for number, name in enumerate(names):
        things.append(world.add(Porter(name, (1.5 + 12 * number, 3.5)), mind, params=params))
    return things


def record(path, seconds=8, names=("ann", 7), params=None, **options):
    with pineal.World(contract, LEVEL, seed=3, record=path, **options) as world:
        fill(world, names, **params or {})
        for _ in range(round(seconds * 10)):
            world.step(0.1)
    return path


class Depot(pineal.Game):
    contract, level, seconds = contract, LEVEL, 8.0
    settings = {"crates": 5, "words": "So heavy:", "name": "ann"}
    player = "ann"

    def setup(self, world):
        self.things = fill(world, (self.settings["name"], 7), words=self.settings["words"])

    def measures(self, world):
        return {"taken": sum(getattr(thing, "taken", 0) for thing in self.things)}

    def outcome(self, world):
        return "success" if self.measures(world)["taken"] >= self.settings["crates"] else None

    def score(self, world):
        return {"crates": 10 * self.measures(world)["taken"], "time": -round(world.time)}
