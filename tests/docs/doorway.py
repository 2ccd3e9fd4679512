"""For `pineal serve`: the game that the clients' READMEs show, whose only action is `chop`."""

from typing import Annotated

import pineal

contract = pineal.Contract()
contract.expose("Firefighter", "tool", sight=8, speed=2)
contract.expose("Door", "open")


@contract.action(needs="me.tool == 'axe'", reach=1.5)
def chop(me: Annotated[object, "Firefighter"], door: Annotated[object, "Door"]): ...


crew = pineal.Mind(contract)


@crew.goal("open {door}", when="not door.open")
async def breach(me, door: Annotated[object, "Door"]):
    await me.do(chop, door)
