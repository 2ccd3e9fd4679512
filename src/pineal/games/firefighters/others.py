"""The minds of the bystanders and the police. When each goal is taken up is in story.yaml."""

import pineal
from pineal import Agent
from pineal.games.firefighters.contract import contract
from pineal.games.firefighters.things import Bystander, Firefighter, Victim

bystander = pineal.Mind(contract)


@bystander.goal("tell {commander} about {victim}", every=None)
async def report(me: Agent, victim: Victim, commander: Firefighter) -> None:
    if me.beliefs.source(victim)[0] == "briefed":
        await me.tell(commander, ["My neighbour is still in there:", victim], confirm=True)


@bystander.goal("get a better look")
async def gawp(me: Agent) -> None:
    await me.sleep(me.rng.uniform(5, 50))
    along = me.rng.random()
    await me.do("goto", tuple(a + (b - a) * along for a, b in zip(*me.params["view"], strict=True)))


@bystander.goal("stand behind the railings")
async def stand_back(me: Agent) -> None:
    await me.do("goto", me.rng.choice(me.params["spots"]))


# A condition can name only a region that its contract has. Where the forecourt lies is for each game's copy to say.
_beat = contract.copy()
_beat.region("forecourt", (0, 0, 1, 1))
police = pineal.Mind(_beat)


@police.goal("move {onlooker} back")
async def move_back(me: Agent, onlooker: Bystander) -> None:
    await me.request(onlooker, stand_back, within=15)
