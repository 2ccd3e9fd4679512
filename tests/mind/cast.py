"""A small game that the tests of minds share."""

import math
from dataclasses import dataclass

import pineal


@dataclass
class Person:
    id: str
    pos: tuple[float, float] = (0.5, 0.5)
    mood: str = "calm"
    alarm: bool = False
    level: float = 0
    secret: str = "hush"


@dataclass
class Lamp:
    id: str
    pos: tuple[float, float] = (1.5, 0.5)
    lit: bool = False
    worth: float = 0


@dataclass
class Shot:
    pos: tuple[float, float]
    loud: bool = True


class Stage:
    """A contract, a world made on first use, and a log of what plans and handlers did."""

    def __init__(self, **options):
        self.options = {"strict": True, **options}
        self.log = []
        self.deeds = deeds = []
        self._world = None
        self.contract = contract = pineal.Contract()
        contract.expose(Person, "mood", "alarm", "level", private="secret", sight=10, voice=15, speed=2)
        contract.expose(Lamp, "lit", "worth")
        contract.event(Shot, "loud", lasts=5)

        @contract.action(needs="not lamp.lit", gives="lamp.lit", reach=1.5, takes=1)
        def light(me: Person, lamp: Lamp):
            lamp.lit = True
            deeds.append((me.id, "light", lamp.id))
            return "bright"

        @contract.action(takes="seconds")
        def work(me: Person, seconds: float = 1):
            deeds.append((me.id, "work"))
            return seconds

        @contract.action(needs="me.mood == 'merry'")
        def sing(me: Person):
            deeds.append((me.id, "sing"))

        @contract.action(joint=True, reach=1.5, takes=1)
        def give(me: Person, mate: Person):
            deeds.append((me.id, "give", mate.id))
            return "thanks"

    @property
    def world(self):
        if self._world is None:
            self._world = pineal.World(self.contract, **self.options)
        return self._world

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self._world:
            self._world.close()

    def mind(self, plan=None, *, priority=0, **options):
        """A mind, which runs `plan` once if one is given."""
        mind = pineal.Mind(self.contract, **options)
        if plan:
            mind.goal("follow the script", when=True, every=None, priority=priority)(plan)
        return mind

    def person(self, id, mind=None, pos=(0.5, 0.5), *, knows=(), params=None, **props):
        """Add an agent, given its mind or its one plan."""
        mind = mind if isinstance(mind, pineal.Mind) else self.mind(mind)
        return self.world.add(Person(id, pos, **props), mind, knows=knows, params=params)

    def lamp(self, id="lamp", pos=(1.5, 0.5), **props):
        return self.world.add(Lamp(id, pos, **props))

    def run(self, seconds, dt=0.1):
        """The very first step takes no time, so that minds begin at 0."""
        if self.world.time == 0:
            self.world.step(0)
        for _ in range(round(seconds / dt)):
            self.world.step(dt)

    def stamp(self):
        """Log the time."""
        self.log.append(round(self.world.time, 3))


async def forever(me):
    await me.sleep(math.inf)
