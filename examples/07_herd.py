"""Ten thousand deer in numpy arrays, a wolf, and two hundred rangers whose minds run in worker processes.

The game moves the deer and the wolf. The rangers sleep until the wolf comes into view, and then go after it.
"""

import time
from typing import Annotated

import numpy as np

import pineal

SIDE, DEER, RANGERS, DT = 500, 10_000, 200, 1 / 30

contract = pineal.Contract()
contract.expose("Deer")
contract.expose("Wolf", "tagged")
contract.expose("Ranger", sight=20, speed=6)


@contract.action(reach=2, needs="not wolf.tagged")
def tag(me: Annotated[int, "Ranger"], wolf: Annotated[dict, "Wolf"]) -> None:
    wolf["tagged"] = True  # The world marks what a handler is given.


ranger = pineal.Mind(contract)


@ranger.goal("tag the {wolf}", when="not wolf.tagged", done="wolf.tagged")
async def track(me: pineal.Agent, wolf: Annotated[dict, "Wolf"]) -> None:
    await me.do(tag, wolf)


def main() -> None:
    rng = np.random.default_rng(1)
    pos, drift = rng.uniform(0, SIDE, (DEER + RANGERS, 2)), rng.normal(0, 1, (DEER, 2))
    wolf = {"id": "wolf", "pos": (-30.0, SIDE / 2), "tagged": False}
    with pineal.World(contract, host="process") as world:
        world.use_marks("Wolf")
        for kind in ("Deer", "Ranger"):
            world.use_arrays(kind, pos=pos)
        for row in range(DEER):
            world.add(row, kind="Deer")
        for row in range(DEER, DEER + RANGERS):
            world.add(row, ranger, kind="Ranger")
        world.focus(world.add(wolf, kind="Wolf"), beyond=60)

        while not wolf["tagged"] and world.time < 60:
            began = time.monotonic()
            pos[:DEER] += drift * DT
            wolf["pos"] = (wolf["pos"][0] + (20 if wolf["pos"][0] < 20 else 2) * DT, SIDE / 2)
            world.mark(wolf)
            world.step(DT)
            time.sleep(max(began + DT - time.monotonic(), 0))  # Free-running minds think in real time.
        print(f"The wolf was {'tagged' if wolf['tagged'] else 'still free'} after {world.time:.1f} s.")
        print(world.stats)


if __name__ == "__main__":
    main()
