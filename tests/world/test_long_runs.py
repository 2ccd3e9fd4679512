"""Memory stays flat while entities come and go."""

import gc
import itertools
import random
import sys
from collections import deque
from dataclasses import dataclass

import pytest

import pineal

pytestmark = pytest.mark.slow


@dataclass
class Thing:
    id: str
    pos: tuple


contract = pineal.Contract()
contract.expose("Visitor", sight=6, speed=3, voice=4)
contract.expose("Warden", sight=12, voice=4)
contract.expose("Notice", known_to=True, claims=True)
contract.event("Bang")
visitor, warden = pineal.Mind(contract), pineal.Mind(contract)


@visitor.goal(when=True, every=None)
async def visit(me):
    async with me.claim(await me.find("Notice")):
        await me.do("goto", (me.rng.uniform(0, 20), me.rng.uniform(0, 20)))
    await me.tell(None, ["here I am", me.body])


@pytest.mark.parametrize("host", ["inline", "process"])
def test_an_hour_of_coming_and_going(host):
    rng, names, present, blocks = random.Random(1), itertools.count(), deque(), []
    with pineal.World(contract, host=host, lockstep=True, strict=True) as world:
        for number in range(2):
            world.add(Thing(f"warden{number}", (10.0, 5.0 + 10 * number)), warden, kind="Warden")
        for second in range(1, 3601):
            if second % 2:
                for kind, mind in (("Visitor", visitor), ("Notice", None)):
                    thing = Thing(f"{kind}{next(names)}", (rng.uniform(0, 20), rng.uniform(0, 20)))
                    present.append(world.add(thing, mind, kind=kind))
                world.emit("Bang", pos=present[-1].pos)
            while len(present) > 8:
                world.remove(present.popleft())
            world.step(1)
            if second % 300 == 0:
                gc.collect()
                blocks.append(sys.getallocatedblocks())
        remembered = world.view("warden0").export()["others"]
    assert 100 <= len(remembered) < 200
    # Over 1,200 visitors have come and gone in between. The slack is for tables that fill up and are emptied.
    assert max(blocks[-3:]) - max(blocks[3:6]) < 1000, blocks
