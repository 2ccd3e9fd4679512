"""A small world for the tests of brains in minds: a worker, some logs and a wolf."""

from dataclasses import dataclass

import pineal


@dataclass
class Worker:
    id: str
    pos: tuple
    home: tuple = (0.5, 0.5)
    alarm: bool = False
    carried: int = 0
    waves: int = 0
    courage: float = 0.5


@dataclass
class Log:
    id: str
    pos: tuple
    cut: bool = False


@dataclass
class Wolf:
    id: str
    pos: tuple


contract = pineal.Contract()
contract.expose(Worker, "home", "alarm", "carried", "waves", "courage", sight=10, speed=2, voice=20)
contract.expose(Log, "cut")
contract.expose(Wolf)


@contract.action(needs="not log.cut", gives="log.cut and me.carried == old(me.carried) + 1", reach=1, takes=1)
def saw(me: Worker, log: Log):
    log.cut, me.carried = True, me.carried + 1


@contract.action(takes=0.5)
def wave(me: Worker):
    me.waves += 1


@contract.action(needs="me.carried > 100")
def boast(me: Worker):
    pass


def fill(world, mind, logs=2, **options):
    things = [world.add(Log(f"log{n}", (3.5 + 2 * n, 0.5))) for n in range(logs)]
    return world.add(Worker("ann", (0.5, 0.5)), mind, **options), things
