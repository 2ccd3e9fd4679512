"""The minds of the `wire` workload, which `pineal serve` loads too."""

from typing import Any

import pineal

contract = pineal.Contract()
contract.expose("Guard", "rounds", sight=8, speed=2)


@contract.action(by="Guard")
def report(me: Any) -> None:
    me.rounds += 1


patrol = pineal.Mind(contract)
idle = pineal.Mind(contract)


@patrol.goal("patrol", when=True)
async def go_round(me: pineal.Agent) -> None:
    while True:
        for stop in me.params["stops"]:
            await me.do("goto", tuple(stop))
            await me.do("report")
