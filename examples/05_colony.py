"""A colony of 300 works through 2,000 jobs on a board, while hunger calls some away and rockfalls kill others."""

import random
from dataclasses import dataclass, field

import pineal

SIZE = 120


@dataclass(eq=False)
class Coin:
    id: str


@dataclass(eq=False)
class Colonist:
    id: int
    pos: tuple[float, float]
    food: float
    pocket: list[Coin] = field(default_factory=list)


@dataclass(eq=False)
class Job:
    id: str
    pos: tuple[float, float]
    wage: Coin
    done_by: list[int] = field(default_factory=list)


contract = pineal.Contract()
contract.expose(Coin)
contract.expose(Colonist, holds="pocket", sight=5, speed=10)
contract.derive(Colonist, "hungry", "me.food <= 0", private=True)
contract.expose(Job, static=True, known_to=True, claims=True)
contract.derive(Job, "done", "len(me.done_by) > 0")


@contract.action(reach=1, takes=2)
def work(me: Colonist, job: Job) -> None:
    """Nothing here stops a job being done twice. The claims do."""
    job.done_by.append(me.id)
    me.pocket.append(job.wage)


@contract.action(takes=1)
def eat(me: Colonist) -> None:
    me.food = 15


worker = pineal.Mind(contract)


@worker.goal("do {job}", when="job.claimed_by is None", done="job.done", best="-distance(me, job)")
async def labour(me: pineal.Agent, job: Job) -> None:
    async with me.claim(job):
        await me.do(work, job)


@worker.goal("have a meal", when="me.hungry", priority=1)
async def dine(me: pineal.Agent) -> None:
    await me.do(eat)


class Colony:
    def __init__(self, world: pineal.World, colonists: int = 300, jobs: int = 2000, seed: int = 1) -> None:
        self.world, self.rng = world, random.Random(seed)
        self.jobs = [world.add(Job(f"job {n}", self.anywhere(), Coin(f"coin {n}"))) for n in range(jobs)]
        self.board = list(self.jobs)
        self.living = [
            world.add(Colonist(n, self.anywhere(), self.rng.uniform(1, 15)), worker) for n in range(colonists)
        ]

    def anywhere(self) -> tuple[float, float]:
        return self.rng.uniform(0, SIZE), self.rng.uniform(0, SIZE)

    def update(self, dt: float = 0.5) -> None:
        for colonist in self.living:
            colonist.food -= dt
        if self.world.time < 20 and self.rng.random() < dt:
            self.world.remove(self.living.pop(self.rng.randrange(len(self.living))))
        self.world.step(dt)
        for job in [job for job in self.board if job.done_by]:
            self.board.remove(job)
            self.world.remove(job)
            self.world.add(job.wage)


if __name__ == "__main__":
    with pineal.World(contract) as world:
        colony = Colony(world)
        while colony.board:
            colony.update()
            if world.time % 5 == 0 or not colony.board:
                print(f"{world.time:5.1f} s: {len(colony.board):4} jobs left, {len(world.claims()):3} claimed")
        twice = sum(len(job.done_by) > 1 for job in colony.jobs)
        print(f"{len(colony.living)} colonists are alive, and {twice} jobs were done twice.")
