"""A contract and minds for the tests of the wire protocol. `pineal serve` loads this file too."""

from dataclasses import dataclass
from enum import Enum

import pineal


class Mood(Enum):
    CALM = 1
    CROSS = 2


@dataclass
class Porter:
    id: str
    pos: tuple[float, float]
    mood: Mood = Mood.CALM
    pin: int = 0
    lifted: int = 0


@dataclass
class Crate:
    id: str
    pos: tuple[float, float]
    marked: bool = False
    weight: float = 1.0


@dataclass
class Bang:
    pos: tuple[float, float]
    loud: int = 1


contract = pineal.Contract()
contract.expose(Porter, "mood", "lifted", private=["pin"], sight=8, voice=10, speed=2)
contract.expose(Crate, "marked", "weight")
contract.event(Bang, "loud")


@contract.action(reach=1.5)
def lift(me: Porter, crate: Crate, times: int = 1) -> int:
    me.lifted += times
    return me.lifted


@contract.action(needs="not crate.marked", gives="crate.marked", reach=1.5, takes=0.5)
def mark(me: Porter, crate: Crate) -> None:
    crate.marked = True


@contract.action(reach=1.5, joint=True)
def shake(me: Porter, mate: Porter) -> None:
    me.lifted += 100


idle = pineal.Mind(contract)
idle.agree(shake, when="me.mood == 'CALM'")


@idle.goal("mark {crate}", done="crate.marked")
async def tag(me: pineal.Agent, crate: Crate) -> None:
    await me.do(mark, crate)


lifter = pineal.Mind(contract)


@lifter.goal("lift {crate}", when=True, every=None)
async def heave(me: pineal.Agent, crate: Crate) -> None:
    try:
        await me.tell(None, {"lifted": await me.do(lift, crate, me.params or 1)})
    except pineal.ActionFailed as failure:
        await me.tell(None, {"failed": [failure.code, failure.reason]})


watcher = pineal.Mind(contract)


@watcher.goal("report {bang}", when=True, every=None)
async def report(me: pineal.Agent, bang: Bang) -> None:
    await me.tell(None, {"bang": bang.loud})
