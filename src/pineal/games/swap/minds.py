"""The firefighters' mind. It knows the contract alone, so it is the same in every engine."""

from pathlib import Path
from typing import Annotated, Any

import pineal

contract = pineal.Contract.load(Path(__file__).with_name("contract.yaml"))

crew = pineal.Mind(contract)
crew.agree("swap", when="sender.role != me.role")


@crew.goal("hold the {tool}", done="me.tool == tool")
async def hold(me: pineal.Agent, tool: str) -> None:
    mate = await me.find("Firefighter", tool=tool)
    await me.propose("swap", mate)


@crew.goal("open {door}", when="me.role == 'opener' and not door.open")
async def breach(me: pineal.Agent, door: Annotated[Any, "Door"]) -> None:
    await hold(me, "axe")
    await me.do("chop", door)


@crew.goal("put out {fire}", when="me.role == 'sprayer' and fire.burning")
async def douse(me: pineal.Agent, fire: Annotated[Any, "Fire"]) -> None:
    await hold(me, "hose")
    await me.do("spray", fire)
