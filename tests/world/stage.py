"""A small cast, and agents that a test steers by hand."""

import inspect
from dataclasses import dataclass
from typing import Any

from support import attempt, run, script

import pineal


@dataclass
class Person:
    id: Any
    pos: Any = (0.5, 0.5)
    tool: str = "axe"
    hp: float = 10
    gold: int = 0
    facing: Any = 0.0


@dataclass
class Door:
    id: Any
    pos: Any
    open: bool = False
    locked: bool = False


@dataclass
class Item:
    id: Any
    pos: Any
    heat: Any = 0
    colour: str = "red"


def cast(*, item=None, **person):
    """A contract for the three classes. The keywords change how Person and Item are exposed."""
    contract = pineal.Contract()
    contract.expose(Person, "tool", "hp", **{"private": "gold", "sight": 5, "voice": 5, "speed": 1, **person})
    contract.expose(Door, "open", hidden="locked", blocks="not me.open")
    contract.expose(Item, "heat", "colour", **item or {})
    return contract


class Stage(pineal.World):
    """A strict world whose level may be given as text."""

    def __init__(self, contract, level=None, *, strict=True, **options):
        super().__init__(
            contract, pineal.Level.from_text(level) if isinstance(level, str) else level, strict=strict, **options
        )
        self.contract = contract

    def actor(self, body, *, mind=None, **options):
        return Actor(self, body, mind or (lambda _: None), options)


class Actor:
    """An agent with a real mind, whose one plan does what the test hands it. It takes no game time to do so."""

    def __init__(self, world, body, equip, options):
        self.world, self.body, self._jobs = world, body, []

        async def obey(me):
            self.me, self.beliefs = me, me.beliefs
            while True:
                while self._jobs:
                    job, results = self._jobs.pop(0)
                    result = job(me)
                    results.append(await attempt(result) if inspect.iscoroutine(result) else result)
                await me.sleep(0)

        mind = script(world.contract, obey)
        equip(mind)
        world.add(body, mind, **options)
        world.step(0)

    def queue(self, job):
        """Run `job(me)` in the next step. The list returned gets its result, or the failure that it raised."""
        self._jobs.append((job, results := []))
        return results

    def call(self, job, seconds=30, dt=0.1):
        results = self.queue(job)
        self.world.step(0)
        run(self.world, seconds, dt, until=lambda: results)
        assert results, f"still waiting after {seconds} s"
        return results[0]

    def start(self, *args, **options):
        """Request an action, which the world takes in its next step."""
        return self.call(lambda me: me.start(*args, **options))

    def do(self, *args, dt=0.1, **options):
        return self.call(lambda me: me.do(*args, **options), dt=dt)

    def tell(self, *args, **options):
        return self.call(lambda me: me.tell(*args, **options))

    def believes(self, id, name):
        return getattr(self.beliefs.get(id), name, None)

    def sees(self):
        return {belief.id for belief in self.beliefs.all() if self.beliefs.visible(belief)}


def ending(handle):
    return handle.state, handle.code
