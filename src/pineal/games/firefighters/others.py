"""The minds of the commander, the bystanders and the police."""

import contextlib

import pineal
from pineal import Agent
from pineal.games.firefighters.contract import contract
from pineal.games.firefighters.crew import put_out
from pineal.games.firefighters.things import Bystander, Firefighter, Room, Victim

commander = pineal.Mind(contract)


@commander.goal("have the fire in the {room} put out", when="room.burning", every=None, background=True)
async def order(me: Agent, room: Room) -> None:
    sprayer = await me.find(Firefighter, role="sprayer")
    job = await me.request(sprayer, put_out, room, channel="radio", wait=False)
    await me.sleep(10)
    while not job.done:
        with contextlib.suppress(TimeoutError):
            me.note(f"{sprayer.id} says: {await me.ask(sprayer, 'what is keeping you', channel='radio')}")
        await me.sleep(10)
    await job


@commander.goal("send help to {victim}", when="not victim.outside and not visible(victim)", every=None, background=True)
async def pass_on(me: Agent, victim: Victim) -> None:
    if me.beliefs.source(victim)[0] == "told":
        rescuer = await me.find(Firefighter, role="rescuer", post="inside")
        await me.tell(rescuer, ["Someone is inside:", victim], channel="radio", confirm=True)


bystander = pineal.Mind(contract)


@bystander.goal("tell the commander about {victim}", when="not victim.outside", every=None, priority=2)
async def report(me: Agent, victim: Victim) -> None:
    if me.beliefs.source(victim)[0] == "briefed":
        chief = await me.find(Firefighter, role="commander")
        await me.tell(chief, ["My neighbour is still in there:", victim], confirm=True)


@bystander.goal("get a better look", when=True, every=25)
async def gawp(me: Agent) -> None:
    await me.sleep(me.rng.uniform(5, 50))
    along = me.rng.random()
    await me.do("goto", tuple(a + (b - a) * along for a, b in zip(*me.params["view"], strict=True)))


@bystander.goal("stand behind the railings")
async def stand_back(me: Agent) -> None:
    await me.do("goto", me.rng.choice(me.params["spots"]))


bystander.agree(stand_back, priority=3)

# A condition can name only a region that its contract has. Where the forecourt lies is for each game's copy to say.
_beat = contract.copy()
_beat.region("forecourt", (0, 0, 1, 1))
police = pineal.Mind(_beat)


@police.goal("move {onlooker} back", when="held(onlooker.region == 'forecourt', 2)")
async def move_back(me: Agent, onlooker: Bystander) -> None:
    await me.request(onlooker, stand_back, within=15)
