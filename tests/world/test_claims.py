import asyncio
import gc
import weakref

import pytest
from support import attempt, happenings, run
from world.arena import Arena, idle
from world.stage import Item

import pineal


@pytest.fixture
def world():
    with Arena() as world:
        world.add(Item("job", (1.5, 0.5)))
        yield world


async def hold(me):
    async with me.claim("job"):
        await idle(me)


def test_a_second_claimant_is_refused_and_all_see_who_has_it(world):
    world.agent("orc", hold)
    run(world, 0.2)
    elf = world.actor(Item("eye", (0, 0)), knows=["job"])
    failure = elf.call(hold)
    assert (failure.code, failure.about, world.claims()) == ("claimed", "job", {"job": "orc"})
    assert world.view("orc").get("job").claimed_by == "orc"


@pytest.mark.parametrize("error", [None, pineal.ActionFailed(), TimeoutError(), KeyError()])
def test_a_claim_ends_with_its_block(error):
    async def plan(me):
        async with me.claim("job"):
            await me.sleep(1)
            if error:
                raise error
        await idle(me)

    world = Arena(strict=False)
    world.add(Item("job", (1, 1)))
    world.agent("orc", plan)
    run(world, 1.2)
    assert world.claims() == {"job": "orc"}
    world.step(0)
    assert world.claims() == {}


@pytest.mark.parametrize("steps", [1, 2, 5])
@pytest.mark.parametrize("fate", ["pre-empted", "done", "suspended", "stunned", "removed"])
def test_no_job_stays_claimed_by_one_who_has_stopped(world, fate, steps):
    mind = pineal.Mind(world.contract)
    mind.goal("hold", when=True, done="me.gold > 0")(hold)
    mind.goal("flee", when="me.hp < 5", priority=1)(idle)
    orc = world.agent("orc", mind)
    run(world, steps / 10)
    if fate in ("pre-empted", "done"):
        setattr(orc, "gold" if fate == "done" else "hp", 1)
        run(world, 0.2)
    else:
        {"suspended": world.suspend, "removed": world.remove, "stunned": lambda id: world.interrupt(id, 9)}[fate](orc)
    for _ in range(3):
        assert world.claims() == {}
        world.step(0.1)


def test_a_listener_who_hears_of_a_death_finds_the_job_free(world):
    world.agent("orc", hold)
    run(world, 0.2)
    found = []
    world.listen(lambda h: found.append(world.claims()) if h.kind == "removed" else None)
    world.remove("orc")
    assert found == [{}]


def test_a_nested_claim_lasts_until_the_outer_block_ends(world):
    async def plan(me):
        async with me.claim("job") as job:
            async with me.claim(job):
                await me.sleep(0.1)
            await me.sleep(1)

    world.agent("orc", plan)
    run(world, 1)
    assert world.claims() == {"job": "orc"}
    run(world, 1)
    assert world.claims() == {}


def test_a_new_entity_with_the_same_id_is_not_claimed(world):
    world.agent("orc", hold)
    run(world, 0.2)
    world.remove("job")
    world.add(Item("job", (1.5, 0.5)))
    world.agent("elf", hold)
    run(world, 0.2)
    world.remove("orc")
    assert world.claims() == {"job": "elf"}


def test_what_is_unknown_or_gone_cannot_be_claimed(world):
    async def plan(me):
        for id in ("far", "job"):
            codes.append((await attempt(me.claim(id).__aenter__())).code)

    codes = []
    world.add(Item("far", (50, 50)))
    world.agent("orc", plan)
    world.step(0)
    world.remove("job")
    run(world, 0.5)
    assert codes == ["unknown_target", "missing"]


def test_a_claim_outlasts_the_asyncio_loop_in_which_the_game_stepped(world):
    async def frames():
        run(world, 0.2)

    world.agent("orc", hold)
    asyncio.run(frames())
    run(world, 0.2)
    assert world.claims() == {"job": "orc"}


@pytest.mark.parametrize("turns", [False, True])
def test_a_colony_does_each_job_once_though_a_worker_dies(world, turns):
    mind = pineal.Mind(world.contract)

    @mind.goal("lift {job}", when="job.claimed_by is None and job.heat == 0", best="-distance(me, job)")
    async def labour(me, job: Item):
        async with me.claim(job):
            await me.do("lift", job)

    def finish(happening):
        if happening.kind == "ended" and happening.data["state"] == "succeeded":
            jobs[happening.data["args"][0]].heat += 1

    world.remove("job")
    jobs = {x: world.add(Item(x, (x + 0.5, 2.5))) for x in range(6)}
    world.listen(finish)
    started, crew = happenings(world, "started"), [world.agent(id, mind).id for id in "abc"]
    for tick in range(30):
        world.rounds(1, *crew) if turns else run(world, 1)
        if tick == 1:
            assert sorted(world.claims().values()) == crew
            world.remove(crew.pop())
    assert ([job.heat for job in jobs.values()], len(started), world.claims()) == ([1] * 6, 7, {})


@pytest.mark.parametrize("shuffles", [(), (0,), (1,), (2,), (3,), (4,), (0, 4), (1, 2), (0, 1, 3)])
def test_a_world_that_is_discarded_unclosed_goes_quietly(caplog, shuffles):
    def play():
        world = Arena(strict=False)
        mind = pineal.Mind(world.contract)
        goal = mind.goal("hold")(hold)

        @mind.goal("delegate", when=True)
        async def delegate(me):
            await me.sleep(0.1)
            await goal(me)

        world.add(Item("job", (1, 1)))
        world.agent("orc", mind)
        for step in range(5):
            world.step(0.1)
            if step in shuffles:
                gc.collect(0)  # It changes the order in which Python will close the plan and the sub-goal's plan.
        assert world.claims() == {"job": "orc"}
        return weakref.ref(world)

    gc.freeze()  # Sets aside what other tests have left, which is slow to sift and may log as it goes.
    gc.disable()
    try:
        discarded = play()
        gc.collect()
    finally:
        gc.enable()
        gc.unfreeze()
    assert (discarded(), caplog.text) == (None, "")


@pytest.mark.parametrize("trouble", ["suspend", "pre-empt"])
@pytest.mark.parametrize("saved", [False, True])
def test_a_claim_lasts_while_an_uninterruptible_action_works_on_its_entity(trouble, saved):
    world = Arena()
    mind = pineal.Mind(world.contract)

    @mind.goal(when=True, every=None)
    async def haul(me):
        async with me.claim("crate"):
            await me.do("lift", "crate")

    mind.goal("idle")(idle)
    world.add(Item("crate", (1.5, 0.5)))
    world.agent("ann", mind)
    run(world, 0.5)
    world.suspend("ann") if trouble == "suspend" else world.adopt("ann", "idle", priority=1)
    run(world, 1)
    if saved:
        world.load(world.save())
    run(world, 0.3)
    assert (world.claims(), world.log) == ({"crate": "ann"}, [])
    run(world, 0.8)
    assert (world.claims(), world.log) == ({}, [("ann", "lift")])
