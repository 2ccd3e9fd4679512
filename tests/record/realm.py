"""A scene with no geometry: a job board, a commander, rooms and a chest."""

import enum
from dataclasses import dataclass, field

import pineal


class Side(enum.Enum):
    RED = 1
    BLUE = 2


@dataclass
class Nation:
    id: str
    side: Side


@dataclass
class Job:
    id: str
    side: Side
    done: bool = False


@dataclass
class Room:
    id: str
    exits: list


@dataclass
class Unit:
    id: str
    room: str
    owner: str | None = None


@dataclass
class Chest:
    id: str
    room: str
    open: bool = False


@dataclass
class Gem:
    id: str
    holder: str
    tags: list = field(default_factory=list)


def realm(market):
    contract = market.contract
    contract.expose(Unit, "owner", inside="room", sight=1, speed=2)
    contract.expose(Nation, "side", placeless=True, commands="it.owner == me")
    contract.expose(Job, "side", "done", known_to="me.side == it.side", claims=True)
    contract.expose(Room, exits="exits")
    contract.expose(Chest, "open", inside="room", shows="me.open")
    contract.expose(Gem, "tags", inside="holder")

    @contract.action(reach=1, takes=0.3)
    def unlock(me: Unit, chest: Chest):
        chest.open = True

    @contract.action(takes=0.6)
    def finish(me: Nation, job: Job):
        job.done = True

    mind = pineal.Mind(contract)

    @mind.goal(when="not job.done and job.claimed_by is None")
    async def labour(me, job: Job):
        async with me.claim(job):
            await me.do(finish, job)

    @mind.goal(when="not chest.open", background=True)
    async def loot(me, chest: Chest):
        await me.do(unlock, chest, body=me.bodies[0])

    for room in (Room("hall", ["yard"]), Room("yard", ["hall", "vault"]), Room("vault", ["yard"])):
        market.add(room)
    for thing in (Chest("chest", "vault"), Gem("gem", "chest", ["red"]), Unit("scout", "hall", "rome")):
        market.add(thing)
    for n in range(4):
        market.add(Job(f"job{n}", Side.RED if n else Side.BLUE))
    market.add(Nation("rome", Side.RED), mind, knows=[Room, "chest"])
    market.add(Nation("gaul", Side.RED), mind)

    def act(market, step):
        if step == 8:
            market["job0"].side = Side.RED
        if step == 20:
            market.remove("job1")

    return act
