"""How to do things. Who does which, and when, is for the story to say."""

from things import Gate, Person, Tree, contract

import pineal

person = pineal.Mind(contract)


@person.goal("get through the {gate}", done="gate.open")
async def get_in(me: pineal.Agent, gate: Gate) -> None:
    await me.do("goto", (gate.pos[0] - 2, gate.pos[1]))
    for porter in await me.who("porter"):
        await me.request(porter, open_up, gate)


@person.goal("open the {gate}", done="gate.open")
async def open_up(me: pineal.Agent, gate: Gate) -> None:
    await me.do("unbar", gate)


@person.goal("bring {lord} the letter", done="lord.has_letter")
async def deliver(me: pineal.Agent, lord: Person) -> None:
    await me.do("hand_over", lord)


@person.goal("pay respects")
async def pay_respects(me: pineal.Agent) -> None:
    await me.do("bow")


@person.goal("eat from the {tree}", when="me.hunger > 2", priority="me.hunger")
async def eat(me: pineal.Agent, tree: Tree) -> None:
    await me.do("pick", tree)
