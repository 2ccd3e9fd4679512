"""Entities are added and removed at any moment."""

import gc
import math
import weakref

import pytest
from support import happenings, run, script
from world.stage import Door, Item, Person, Stage, cast, ending


def test_a_handler_may_add_an_agent_and_remove_its_own_body():
    contract, woke = cast(), []

    async def wake(me):
        woke.append((me.body.tool, await me.do("goto", (1, 1))))

    @contract.action
    def respawn(me):
        world.remove(me)
        world.add(Person(me.id, tool="hose"), script(contract, wake))

    world = Stage(contract)
    endings = happenings(world, "ended")
    world.actor(Person("ann")).start(respawn)
    run(world, 2)
    assert woke == [("hose", None)]
    assert [(h.data["action"], h.data["state"]) for h in endings] == [("respawn", "succeeded"), ("goto", "succeeded")]


def test_one_may_follow_an_action_by_which_its_doer_leaves():
    contract = cast()

    @contract.action
    def leave(me):
        world.remove(me)

    world = Stage(contract)
    ann, bob = world.actor(Person("ann")), world.actor(Person("bob"))
    walk = bob.start("goto", (1, 1), after=("ann", leave))
    ann.start(leave)
    run(world, 2)
    assert walk.state == "succeeded"


def test_a_generator_that_removes_its_body_is_closed_at_its_next_yield():
    contract, log = cast(), []

    @contract.action
    def fade(me):
        try:
            world.remove(me)
            log.append("removed")
            yield
            log.append("resumed")
        finally:
            log.append("closed")

    world = Stage(contract)
    world.actor(Person("ann")).start(fade)
    run(world, 1)
    assert log == ["removed", "closed"]


def test_of_two_who_strike_in_one_step_only_the_first_acts():
    contract, struck = cast(), []

    @contract.action(takes=1)
    def strike(me, foe: Person):
        struck.append(foe.id)
        world.remove(foe)

    world = Stage(contract)
    ann, bob = world.actor(Person("ann")), world.actor(Person("bob"))
    ann.start(strike, "bob")
    bob.start(strike, "ann")
    run(world, 2)
    assert struck == ["bob"]


@pytest.mark.parametrize("stop", [lambda world: world.close(), lambda world: world.remove("ann")])
def test_a_generator_may_tidy_up_as_it_is_closed(stop):
    contract = cast()

    @contract.action
    def weld(me):
        spark = world.add(Item("spark", me.pos))
        try:
            while True:
                yield
        finally:
            world.remove(spark)

    world = Stage(contract)
    removed = happenings(world, "removed")
    world.actor(Person("ann")).start(weld)
    world.step(1)
    stop(world)
    assert removed[-1].who == "spark"


@pytest.mark.parametrize("kind", ["requested", "started", "ended", "changed", "said", "heard"])
def test_a_listener_may_remove_whoever_it_hears_of(kind):
    world = Stage(cast())
    actors = [world.actor(Person(id)) for id in ("ann", "bob", "cy")]
    world.listen(lambda h: world.remove(h.who) if h.kind == kind and h.who == "bob" and not gone else None)
    gone, story = happenings(world, "removed"), happenings(world, "requested", "ended")
    for actor in actors:
        actor.queue(lambda me: me.start("goto", (2, 2)))
    actors[kind == "said"].queue(lambda me: me.tell(None, "hello"))
    run(world, 3)
    assert [h.who for h in gone] == ["bob"]
    assert sorted(h.who for h in story) == ["ann", "ann", "bob", "bob", "cy", "cy"]
    assert all(math.dist(actor.body.pos, (2, 2)) < 0.6 for actor in (actors[0], actors[2]))


def test_all_listeners_hear_a_cause_before_its_effect_and_nothing_of_the_departed():
    world = Stage(cast())
    a, b = world.add(Item("a", (0, 0))), world.add(Item("b", (0, 0)))
    world.listen(lambda h: world.remove(b) if h.kind == "changed" else None)
    story = happenings(world, "changed", "removed")
    a.heat = b.heat = 1
    world.step(1)
    assert [(h.kind, h.who) for h in story] == [("changed", "a"), ("removed", "b")]


def test_an_agent_added_at_the_very_end_of_a_step_knows_its_body_when_it_wakes():
    contract, woke = cast(), []
    contract.event("Gong")

    async def wake(me):
        woke.append((me.body.tool, me.beliefs.get("pan").colour))

    world = Stage(contract)
    pan = world.add(Item("pan", (50, 0)))
    world.listen(lambda h: world.add(Person("ann"), script(contract, wake), knows=pan) if h.kind == "event" else None)
    world.emit("Gong", pos=(0, 0))
    run(world, 1)
    assert woke == [("axe", "red")]


@pytest.mark.parametrize("earliest", range(3))
def test_a_new_agent_does_not_inherit_the_requests_of_an_old_one_with_its_id(earliest):
    contract = cast()

    async def go(me):
        await me.do("goto", (0.5, 1.5))

    def replace_the_other(happening):
        if happening.kind == "requested" and not heirs:
            other = "bob" if happening.who == "ann" else "ann"
            world.remove(other)
            heirs.append(world.add(Person(other), script(contract, go)))

    world, heirs = Stage(contract), []
    for actor in [world.actor(Person("ann")), world.actor(Person("bob"))]:
        actor.queue(lambda me: me.start("goto", (9, 0.5), earliest=earliest))
    world.listen(replace_the_other)
    run(world, 5)
    assert heirs[0].pos == pytest.approx((0.5, 1.5))


def test_an_id_may_pass_to_another_class():
    world = Stage(cast())
    world.add(Item("thing", (2.5, 0.5)))
    ann = world.actor(Person("ann"))
    world.remove("thing")
    world.add(Door("thing", (2.5, 2.5)))
    world.step(0)
    assert (ann.beliefs.all(Item), ann.beliefs.all(Door, open=False)) == ([], ["thing"])


def test_a_target_removed_on_the_way_is_missing():
    world = Stage(cast())
    world.add(Item("pan", (4.5, 0.5)))
    walk = world.actor(Person("ann")).start("goto", "pan")
    run(world, 1)
    world.remove("pan")
    run(world, 0.2)
    assert ending(walk) == ("failed", "missing")


def test_the_world_lets_go_of_what_has_left():
    contract = cast(blocks=True)
    contract.subscribe(Person, Person, when="held(it.hp > 0)")
    contract.channel("voice", loss=0.1)
    world = Stage(contract)
    world.actor(Person("ann"))

    async def chatter(me):
        me.start("goto", (99, 99))
        while True:
            await me.tell(None, "hello")

    bob = weakref.ref(world.add(Person("bob", (2, 2)), script(contract, chatter)))
    run(world, 1)
    world.remove("bob")
    run(world, 1)
    gc.collect()
    assert bob() is None
