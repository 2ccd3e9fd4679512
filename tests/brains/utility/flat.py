"""A small world for the tests of utility brains: people, and things that they use."""

from dataclasses import dataclass, field

import pineal
from pineal.brains import do, wait
from pineal.brains.utility import Utility


@dataclass
class Person:
    id: str
    pos: tuple
    alarm: bool = False
    tired: float = 0.0
    used: list = field(default_factory=list)


@dataclass
class Thing:
    id: str
    pos: tuple
    offers: dict
    broken: bool = False
    spent: bool = False


@dataclass
class Boss:
    id: str


def declare(claims=True):
    contract = pineal.Contract()
    contract.expose(Person, "alarm", "tired", sight=30, speed=2, radius=0)
    contract.expose(Thing, "offers", hidden="broken", claims=claims)
    contract.expose(Boss, placeless=True, commands="True")

    @contract.action(needs="not thing.broken", reach=1, takes=2)
    def use(me: Person, thing: Thing):
        me.used.append(thing.id)
        if thing.spent:
            thing.offers = {}

    return contract


def home(then=None, decay=0.001, start=0.1, **settings):
    brain = Utility("home", **settings)
    brain.need("energy", decay=decay, start=start)
    then = then or do("use", "thing")
    brain.option("use", then, among={"thing": Thing}, satisfies="thing.offers", falloff=50, reserve=True)
    brain.option("idle", wait(1000), weight=0.1)
    return brain
