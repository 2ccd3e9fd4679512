from pathlib import Path

import pineal

contract = pineal.Contract.load(Path(__file__).with_name("contract.yaml"))
folk = pineal.Mind(contract)


@folk.goal("open {gate}", done="gate.open")
async def open_up(me, gate: "Gate"):  # noqa: F821
    await me.do("unbar", gate)


@folk.goal("pay respects")
async def greet(me):
    await me.do("bow")
