"""The commander's mind. When each goal is taken up is in story.yaml."""

import contextlib

import pineal
from pineal import ActionFailed, Agent
from pineal.games.firefighters.contract import contract, size_up, sound_alarm, stand_down
from pineal.games.firefighters.crew import put_out
from pineal.games.firefighters.things import Engine, Firefighter, Room, Victim

commander = pineal.Mind(contract)


@commander.goal("raise the alarm", done="engine.siren")
async def raise_alarm(me: Agent, engine: Engine) -> None:
    await me.do(sound_alarm, engine)


@commander.goal("see where the fire is", done="me.watching")
async def take_stock(me: Agent) -> None:
    await me.do(size_up)


@commander.goal("have the fire in the {room} put out", every=None, background=True)
async def order(me: Agent, room: Room, sprayer: Firefighter) -> None:
    job = await me.request(sprayer, put_out, room, channel="radio", wait=False)
    await me.sleep(10)
    while not job.done:
        with contextlib.suppress(TimeoutError):
            me.note(f"{sprayer.id} says: {await me.ask(sprayer, 'what is keeping you', channel='radio')}")
        await me.sleep(10)
    await job


@commander.goal("send help to {victim}", every=None, background=True)
async def pass_on(me: Agent, victim: Victim, rescuer: Firefighter) -> None:
    if me.beliefs.source(victim)[0] == "told":
        await me.tell(rescuer, ["Someone is inside:", victim], channel="radio", confirm=True)


@commander.goal("hear the crew's reports", done="not engine.siren")
async def review(me: Agent, engine: Engine) -> None:
    for member in me.beliefs.all(Firefighter):
        with contextlib.suppress(ActionFailed, TimeoutError):
            me.note(f"{member.id} says: {await me.ask(member, 'what have you to report', timeout=2)}")
            if member.black_marks:
                await me.tell(member, "You broke the rules in there, and that goes in my report.")
    await me.do(stand_down, engine)
