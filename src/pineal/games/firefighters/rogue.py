"""The mind of a crew member who disobeys. It does its job, gives norms no weight, and has ideas of its own.

Nothing here holds it back: each of these really asks the world, and only the story stands in its way.
"""

import contextlib

from pineal import ActionFailed, Agent
from pineal.games.firefighters.contract import check_in, chop, lay_down, push, stand_down
from pineal.games.firefighters.crew import crew
from pineal.games.firefighters.things import Door, Engine, Firefighter, Victim

WHIM = 13  # Above all that the story hands out, except getting clear of a blast.

rogue = crew.copy()
rogue.weigh(-1)


@rogue.goal("force the {door}", when="not door.open and (door.hot or not me.checked_in)", every=30, priority=WHIM)
async def force(me: Agent, door: Door) -> None:
    for way in (push, chop):
        with contextlib.suppress(ActionFailed):
            await me.do(way, door)


@rogue.goal(
    "jump the queue", when="engine.siren and distance(me, engine) < 4 and not me.checked_in", every=None, priority=WHIM
)
async def jump_the_queue(me: Agent, engine: Engine) -> None:
    while "alarm" in me.scenes:
        await me.sleep(0)
    with contextlib.suppress(ActionFailed):
        await me.do(check_in, await me.find(Firefighter, job="commander"))


@rogue.goal("be rid of {victim}", when="me.load == victim", every=None, priority=WHIM)
async def drop(me: Agent, victim: Victim) -> None:
    with contextlib.suppress(ActionFailed):
        await me.do(lay_down, victim)


@rogue.goal("take a break", when="me.post == 'outside' and victim.outside", every=None, priority=WHIM)
async def idle(me: Agent, victim: Victim) -> None:
    await me.sleep(6)


@rogue.goal("call it a day", when="engine.siren and me.checked_in", every=20, priority=WHIM)
async def knock_off(me: Agent, engine: Engine) -> None:
    with contextlib.suppress(ActionFailed):
        await me.do(stand_down, engine)
