"""An innkeeper takes her choices from a slow oracle that may hang or talk nonsense. The inn never waits for it.

To use a language model, give it `beliefs` as its prompt and `options` as its tools, and return the call that it makes.
"""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import pineal


@dataclass
class Innkeeper:
    id: str
    pos: tuple[float, float]


@dataclass
class Guest:
    id: str
    pos: tuple[float, float]
    drink: Literal["ale", "cider", "water"] | None = None


contract = pineal.Contract()
contract.expose(Innkeeper, sight=12, speed=6)
contract.expose(Guest, "drink")


@contract.action(needs="guest.drink is None", gives="guest.drink == drink", reach=1, takes=0.3)
def serve(me: Innkeeper, guest: Guest, drink: Literal["ale", "cider", "water"]) -> None:
    """Bring a guest a drink."""
    guest.drink = drink


def oracle(beliefs: dict[str, Any], options: list[dict[str, Any]], luck: float) -> Any:
    """It stands in for a model. It runs on a thread, and sees only this data."""
    rng = random.Random(luck)
    time.sleep(3600 if luck < 0.25 else 0.2)
    if luck < 0.5:
        return rng.choice(["As an innkeeper, I would", {"name": "juggle"}, {"name": "serve", "arguments": "{guest"}])
    schema = next(option["schema"] for option in options if option["name"] == "serve")
    return {"name": "serve", "arguments": {name: rng.choice(p["enum"][:2]) for name, p in schema["properties"].items()}}


def innkeeper(consult: Callable[..., Any], patience: float = 1.0) -> pineal.Mind:
    mind = pineal.Mind(contract)

    @mind.goal("see to the guests", when="guest.drink is None", best="-distance(me, guest)", every=0)
    async def improvise(me: pineal.Agent, guest: Guest) -> None:
        choice = await me.think(consult, me.beliefs.export(), me.options(), me.rng.random(), timeout=patience)
        await me.do(choice)

    @improvise.plan  # Tried when the first plan fails, whatever the cause.
    async def routine(me: pineal.Agent, guest: Guest) -> None:
        await me.do(serve, guest, "water")

    return mind


def open_inn(world: pineal.World, mind: pineal.Mind) -> list[Guest]:
    world.add(Innkeeper("mab", (0, 0)), mind)
    return [world.add(Guest(f"guest {n}", (n, 3 * (-1) ** n))) for n in range(1, 7)]


if __name__ == "__main__":
    with pineal.World(contract, seed=1) as world:
        guests, longest = open_inn(world, innkeeper(oracle)), 0.0
        happenings = []
        world.listen(happenings.append)
        while any(guest.drink is None for guest in guests):
            began = time.perf_counter()
            world.step(1 / 60)
            longest = max(longest, time.perf_counter() - began)
            for started in (each for each in happenings if each.kind == "started"):
                failure = world.why("mab").chain[0].failure
                print(f"{world.time:4.1f} s: {started}" + (f", since {failure}" if failure else ""))
            happenings.clear()
            time.sleep(1 / 60)
        print(f"All are served. The longest step took {longest * 1000:.1f} ms.")
