"""What an agent's past costs the game's process."""

import gc
import weakref

from support import run

import pineal

contract = pineal.Contract()
contract.expose("Hen", "eggs")


@contract.action(by="Hen")
def lay(me):
    me["eggs"] += 1


@contract.action(by="Hen")
def fly(me):
    raise pineal.ActionFailed("hens cannot")


class Picture: ...


def test_a_failure_keeps_nothing_of_the_frame_in_which_it_came():
    mind = pineal.Mind(contract)

    @mind.goal()
    async def take_off(me):
        await me.do(fly)

    @mind.goal(when=True)
    async def escape(me):
        await take_off(me)

    def frame():
        picture = Picture()
        world.step(0.1)
        return weakref.ref(picture)

    with pineal.World(contract, strict=True) as world:
        world.add({"id": "hen", "pos": (0, 0), "eggs": 0}, mind, kind="Hen")
        pictures = [frame() for _ in range(4)]
        gc.collect()
        assert "hens cannot" in world.why("hen").failure
        assert [each() for each in pictures] == [None] * 4


def test_the_garbage_collector_need_not_go_through_past_decisions():
    mind, tracked = pineal.Mind(contract), []

    @mind.goal(when="me.eggs >= 0", every=0)
    async def work(me):
        await me.do(lay)

    with pineal.World(contract, strict=True) as world:
        hen = world.add({"id": "hen", "pos": (0, 0), "eggs": 0}, mind, kind="Hen")
        for seconds in (5, 50):
            run(world, seconds)
            gc.collect()
            tracked.append(len(gc.get_objects()))
        assert hen["eggs"] > 200 and "lay" in {world.why("hen", at=at).action for at in (6, 6.1, 6.2)}
        assert tracked[1] - tracked[0] < 100
