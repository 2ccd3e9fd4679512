"""A small game for worker processes, which import it. Tests tell what minds did from what happens in the world."""

import contextlib
import os
import signal
import time
from dataclasses import dataclass, field

import pineal


@dataclass
class Hand:
    id: str
    pos: tuple = (0.5, 0.5)
    alarm: int = 0
    paid: int = 0
    diary: list = field(default_factory=list)


@dataclass
class Crate:
    id: object
    pos: tuple
    weight: int = 1


contract = pineal.Contract()
contract.expose(Hand, "alarm", private="paid", sight=8, voice=20, speed=2)
contract.expose(Crate, "weight")


@contract.action(free=True)
def jot(me: Hand, words):
    me.diary.append(words)


@contract.action(takes=0.3)
def pay(me: Hand):
    me.paid += 1
    return me.paid


def ticker():
    """A mind that jots down the time whenever its alarm changes."""
    mind = pineal.Mind(contract)

    @mind.goal(when=True)
    async def tick(me):
        while True:
            await me.until("me.alarm != last", last=me.body.alarm)
            me.start(jot, me.body.alarm)

    return mind


def pids(world):
    return [worker.pid for worker in world.stats.workers]


def is_alive(pid):
    with contextlib.suppress(OSError), open(f"/proc/{pid}/stat") as stat:  # noqa: PTH123
        return stat.read().rpartition(")")[2].split()[0] != "Z"
    return False


def wait_for(condition, seconds=60):
    """Real processes take real time."""
    give_up = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < give_up, "it never came about"
        time.sleep(0.002)


def hurry(world, until, dt=0.0):
    """Step a free-running world until something comes about. By default its clock stands still meanwhile."""
    wait_for(lambda: world.step(dt) or until())


def kill(world):
    for pid in filter(None, pids(world)):
        os.kill(pid, signal.SIGKILL)
        wait_for(lambda pid=pid: not is_alive(pid))


@contextlib.contextmanager
def stopped(world, index=0):
    os.kill(pid := pids(world)[index], signal.SIGSTOP)
    try:
        yield pid
    finally:
        if pid in pids(world):
            os.kill(pid, signal.SIGCONT)
