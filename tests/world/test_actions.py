"""One action, from its checks to its ending."""

import pytest
from support import happenings, run
from world.stage import Door, Item, Person, Stage, cast, ending

import pineal


def workshop(handler=None, level=None, **options):
    """Ann, a pan at the edge of her sight, and an action `use` that warms it."""
    contract = cast()

    def use(me: Person, item: Item, by: int = 1):
        item.heat += by
        return [item, item.heat]

    contract.action(name="use", **options)(handler or use)
    world = Stage(contract, level)
    pan = world.add(Item("pan", (5.5, 0.5)))
    return world, world.actor(Person("ann")), pan


def test_a_request_is_taken_in_the_next_step_and_its_result_comes_after_its_effects():
    world, ann, pan = workshop()
    story = happenings(world, "requested", "started", "ended")

    async def use(me):
        return await me.do("use", "pan", 2), me.beliefs.get("pan").heat

    results = ann.queue(use)
    world.step(1)
    assert pan.heat == 0
    world.step(1)
    assert results == [(["pan", 2], 2)]
    assert [h.kind for h in story] == ["requested", "started", "ended"]


@pytest.mark.parametrize(
    ("request_", "code", "reason"),
    [
        (("uze", "pan"), "unknown_action", "did you mean 'use'"),
        (("use",), "bad_arguments", "takes (item, by), but was given 0"),
        (("use", "pan", 1.5), "bad_arguments", "by must be a whole number"),
        (("use", "ann"), "bad_arguments", "but ann is a Person"),
        (("use", "ghost"), "unknown_target", "knows of nothing called 'ghost'"),
        (("use", "far"), "unknown_target", "knows of nothing called 'far'"),
        (("goto", "far"), "unknown_target", "does not know where far is"),
        (("goto", (1, float("nan"))), "bad_arguments", "finite numbers"),
        (("goto", (1e300, 0)), "bad_arguments", "finite numbers"),
        (("goto", (10**400, 0)), "bad_arguments", "finite numbers"),
        (("goto", []), "bad_arguments", "a place is"),
    ],
)
def test_refusals(request_, code, reason):
    world, ann, _ = workshop()
    world.add(Item("far", (50, 0)))
    endings = happenings(world, "ended")
    failure = ann.do(*request_)
    assert [(each.data["state"], each.data["code"]) for each in endings] == [("refused", code)]
    assert failure.code == code
    assert reason in failure.reason


def test_a_body_without_speed_cannot_walk_or_reach():
    contract = cast(speed=None)

    @contract.action(reach=1)
    def dig(me, spot: tuple[float, float]):
        return spot

    ann = Stage(contract).actor(Person("ann"))
    assert ann.do(dig, (1, 1)) == (1, 1)
    assert (ann.do(dig, (3, 3)).code, ann.do("goto", (3, 3)).code) == ("out_of_reach", "no_speed")


def test_a_handler_fails_its_action_in_its_own_words():
    def use(me, item: Item):
        raise pineal.ActionFailed("too hot", code="burnt", about=item)

    failure = workshop(use)[1].do("use", "pan")
    assert (failure.code, failure.reason, failure.about) == ("burnt", "too hot", "pan")


@pytest.mark.parametrize("dt", [1 / 60, 0.1, 0.25, 7])
def test_walking_and_working_take_their_time(dt):
    world, ann, _ = workshop(reach=1, takes="2 + by")
    assert ann.do("use", "pan", dt=dt) == ["pan", 1]
    assert world.time == pytest.approx(4 + 3)


def test_what_needs_says_of_the_body_is_checked_before_walking():
    _, ann, _ = workshop(reach=1, needs="item.heat > 5 and me.tool == 'hose'")
    assert ann.do("use", "pan").reason == "needs me.tool == 'hose' (me.tool is 'axe')"
    assert ann.body.pos == (0.5, 0.5)


def test_what_needs_says_of_the_target_is_checked_on_arrival():
    world, ann, _ = workshop(reach=1, takes=9, needs="item.heat > 5")
    assert ann.do("use", "pan").reason == "needs item.heat > 5 (item.heat is 0)"
    assert world.time == pytest.approx(4)


def test_what_needs_says_of_where_the_body_stands_is_checked_on_arrival():
    assert workshop(reach=1, needs="me.pos[0] > 4")[1].do("use", "pan") == ["pan", 1]


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda world, pan: setattr(pan, "colour", "blue"), "needs"),
        (lambda world, pan: setattr(pan, "pos", (8, 0)), "out_of_reach"),
        (lambda world, pan: world.remove(pan), "missing"),
        (lambda world, pan: (world.remove(pan), world.add(Item("pan", pan.pos))), "missing"),
    ],
)
def test_all_is_checked_again_before_the_handler(change, code):
    world, ann, pan = workshop(reach=1, takes=2, needs="item.colour == 'red'")
    handle = ann.start("use", "pan")
    run(world, 5)
    change(world, pan)
    run(world, 2)
    assert (ending(handle), pan.heat) == (("failed", code), 0)


def test_a_door_shut_since_the_last_step_is_already_in_the_way():
    world, ann, pan = workshop(level="......", reach=9)
    door = world.add(Door("door", (1.5, 0.5), open=True))
    handle = ann.start("use", "pan")
    door.open = False
    run(world, 1)
    assert (ending(handle), pan.heat) == (("failed", "blocked"), 0)


@pytest.mark.parametrize("needs", ["not door.locked", "mate.gold > 50", "item.heat > 5", "distance(me, item) < 5"])
def test_a_reason_quotes_nothing_that_the_agent_cannot_perceive(needs):
    contract = cast()

    @contract.action(needs=needs)
    def pry(me, door: Door, mate: Person, item: Item): ...

    world = Stage(contract)
    things = [Door("door", (1.5, 3.5), locked=True), Person("bob", gold=7), Item("far", (50, 0), heat=3)]
    ann = world.actor(Person("ann"), knows=[world.add(thing) for thing in things])
    assert ann.do(pry, "door", "bob", "far").reason == f"needs {needs}"


def test_a_generator_is_resumed_once_a_step_with_dt():
    def use(me):
        return [(yield), (yield)]

    world, ann, _ = workshop(use)
    handle = ann.start("use")
    for dt in (1, 2, 3):
        assert not handle.done
        world.step(dt)
    assert ann.call(lambda me: handle.wait()) == [2, 3]


@pytest.mark.parametrize(
    ("stop", "end"),
    [
        (lambda world, ann, handle: ann.start("goto", (1, 1)), ("cancelled", "preempted")),
        (lambda world, ann, handle: ann.call(lambda me: handle.cancel()), ("cancelled", "cancelled")),
        (lambda world, ann, handle: run(world, 9), ("expired", "expired")),
        (lambda world, ann, handle: world.remove("pan"), ("failed", "missing")),
        (lambda world, ann, handle: world.remove("ann"), ("cancelled", "removed")),
    ],
)
def test_a_generator_is_closed_once_however_it_is_stopped(stop, end):
    closed = []

    def use(me, item: Item):
        try:
            while True:
                yield
        finally:
            closed.append(me.id)

    world, ann, _ = workshop(use)
    endings = happenings(world, "ended")
    handle = ann.start("use", "pan", deadline=5)
    world.step(1)
    stop(world, ann, handle)
    run(world, 1)
    assert closed == ["ann"]
    assert [(h.data["state"], h.data["code"]) for h in endings if h.data["action"] == "use"] == [end]


def test_a_generator_may_use_up_its_target_and_go_on():
    def use(me, item: Item):
        world.remove(item)
        yield
        return "eaten"

    world, ann, _ = workshop(use)
    assert ann.do("use", "pan") == "eaten"


@pytest.mark.parametrize("action", [("use", "pan"), ("use", "ghost")])
def test_a_free_or_refused_action_does_not_stop_a_walk(action):
    world, ann, _ = workshop(free=action[1] == "pan", takes=1)
    walk = ann.start("goto", (3.5, 0.5))
    world.step(1)
    other = ann.start(*action)
    run(world, 2)
    assert (walk.state, other.state) == ("succeeded", "succeeded" if action[1] == "pan" else "refused")
