"""A scripted event among characters with minds. When the player enters the crypt, a monk glides by, and is gone.

The script is a generator that the game resumes in each step. It takes the guide's body for the scene, and gives it
back. His mind has gone on perceiving, so he then acts on the chill that he felt, which no script told him to.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pineal

Point = tuple[float, float]


@dataclass
class Person:
    id: str
    pos: Point


class Monk(Person):
    pass


@dataclass
class Chill:
    pos: Point


contract = pineal.Contract()
contract.region("crypt", (10, 0, 20, 10))
contract.expose(Person, sight=9, voice=15, speed=3)
contract.expose(Monk, speed=2)
contract.event(Chill, lasts=10)

guide = pineal.Mind(contract)


@guide.goal("keep up with the visitor", when=True)
async def escort(me: pineal.Agent) -> None:
    await me.do("follow", await me.find(Person, where="it.id == 'pat'"))


@guide.goal("get out of here", when="me.region == 'crypt'", priority=1)
async def bolt(me: pineal.Agent, chill: Chill) -> None:
    await me.do("goto", (0, 5))
    await me.sleep(60)


def until_done(deed: Any) -> Iterator[None]:
    while not deed.done:
        yield


def haunting(world: pineal.World) -> Iterator[None]:
    while world.view("pat").body.region != "crypt":
        yield
    world.suspend("guide")
    yield from until_done(world.request("guide", "goto", (13, 4)))
    world.say("guide", "Did you hear that?")
    monk = world.add(Monk("monk", (16, 2)))
    world.emit(Chill(monk.pos))
    yield from until_done(world.request(monk, "goto", (16, 8)))
    yield from until_done(world.say(monk, "Turn back."))
    world.remove(monk)
    world.resume("guide")


def tour(to: Point) -> tuple[Person, list[str]]:
    """The player walks to a place. Returns the guide, and what the player hears."""
    with pineal.World(contract, strict=True) as world:
        pat, man = world.add(Person("pat", (2, 5))), world.add(Person("guide", (1, 5)), guide)
        script, heard = haunting(world), []
        world.request(pat, "goto", to)
        while world.time < 12:
            world.step(0.1)
            next(script, None)
            heard += [f"{world.time:4.1f} s  {m.sender}: {m.content}" for m in world.view(pat).messages()]
        return man, [*heard, str(world.why(man))]


if __name__ == "__main__":
    print(*tour((12, 5))[1], sep="\n")
