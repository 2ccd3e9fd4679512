"""The steps that a re-entered plan repeats do not undo those that the save caught under way."""

import pytest
from support import script
from world.stage import Item, Person, Stage, cast


def play(contract, plan, cast_list, loads, seconds=12):
    world = Stage(contract)
    world.add(cast_list[0], script(contract, plan))
    for thing in cast_list[1:]:
        world.add(thing)
    for step in range(4 * seconds):
        world.step(0.25)
        yield world.time
        if step in loads:
            world.load(world.save())


@pytest.mark.parametrize("loads", [(), (14,), range(99)], ids=["never", "once", "every step"])
def test_a_walk_before_a_once_does_not_pre_empt_the_payment(loads):
    contract, ann = cast(), Person("ann", gold=10)

    @contract.action(takes=5)
    def pay(me: Person):
        me.gold -= 5

    async def buy(me):
        await me.do("goto", (0.5, 0.5))
        await me.once("pay", lambda: me.do(pay))

    paid_at = [time for time in play(contract, buy, [ann], loads) if ann.gold < 10]
    assert (paid_at[0], ann.gold) == (5.5, 5)


def test_one_unit_s_repeated_action_does_not_restart_another_s():
    contract, quick, slow = cast(), Item("quick", (1, 0), 1), Item("slow", (2, 0), 10)
    contract.expose(Person, commands="it.heat > 0")

    @contract.action(takes="me.heat")
    def build(me: Item):
        me.colour = "built"

    async def works(me):
        for job in [me.start(build, body=unit) for unit in me.bodies]:
            await job

    built_at = [time for time in play(contract, works, [Person("king"), quick, slow], [31]) if slow.colour == "built"]
    assert built_at[0] == 10.25


@pytest.mark.parametrize(("detour", "loads", "wakes_at"), [(0, [11], 5.5), (4, [11], 12.25), (4, [11, 24], 12.25)])
def test_a_sleep_goes_on_after_a_repeated_step_unless_it_has_run_out_meanwhile(detour, loads, wakes_at):
    contract, woken = cast(), []

    @contract.action(takes="seconds")
    def yawn(me: Person, seconds: float):
        pass

    async def doze(me):
        await me.do(yawn, detour if me.time > 1 else 0)
        await me.sleep(5)
        woken.append(me.time)

    list(play(contract, doze, [Person("ann")], loads, seconds=13))
    assert woken == [wakes_at]
