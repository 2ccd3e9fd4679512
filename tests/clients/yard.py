"""The mind of the workers in the clients' scenarios."""

from pathlib import Path
from typing import Annotated, Any

import pineal

contract = pineal.Contract.load(Path(__file__).with_name("yard.yaml"))
hand = pineal.Mind(contract)


@hand.goal("repeat {bang}", when=True)
async def repeat(me, bang: Annotated[Any, "Bang"]):
    await me.do("work", f"{me.params['prefix']}{bang.what}")


@hand.goal("read out {crate}")
async def read_out(me, crate: Annotated[Any, "Crate"]):
    await me.do("work", crate.label)


@hand.goal("count to {last}")
async def count(me, last: int):
    for number in range(1, last + 1):
        await me.do("work", str(number))


@hand.goal("set {worker} to work")
async def set_to_work(me, worker: Annotated[Any, "Worker"]):
    await me.do("work", "on", body=worker)
