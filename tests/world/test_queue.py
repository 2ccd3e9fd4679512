"""Which requests start, and when."""

import pytest
from support import attempt, happenings, run, script
from world.stage import Person, Stage, cast, ending

import pineal


def office(*names, strict=True):
    contract, log = cast(), []

    @contract.action(takes="seconds")
    def work(me, seconds: float = 0, well: bool = True):
        if not well:
            raise pineal.ActionFailed
        log.append((me.id, round(world.time, 6)))

    world = Stage(contract, strict=strict)
    return world, log, *(world.actor(Person(name)) for name in names)


def together(world, priorities):
    for actor, priority in priorities:
        actor.queue(lambda me, priority=priority: me.start("work", priority=priority))
    world.step(0)


def test_priority_goes_first_and_a_cap_makes_the_rest_wait():
    world, log, ann, bob, cy = office("ann", "bob", "cy")
    world.select_actions(cap=1)
    together(world, [(ann, 0), (bob, 5), (cy, 1)])
    run(world, 4, 1)
    assert log == [("bob", 1), ("cy", 2), ("ann", 3)]


def test_among_equals_the_first_to_come_is_served():
    world, log, *actors = office("cy", "ann", "bob")
    world.select_actions(cap=0)
    for actor in actors:
        actor.start("work")
    world.select_actions()
    world.step(1)
    assert [name for name, _ in log] == ["cy", "ann", "bob"]


def test_a_policy_chooses_and_orders():
    world, log, *actors = office("ann", "bob", "cy")
    world.select_actions(lambda waiting: sorted((r for r in waiting if r.agent != "bob"), key=lambda r: r.priority))
    together(world, zip(actors, [3, 2, 1], strict=True))
    world.step(1)
    world.select_actions()
    world.step(1)
    assert log == [("cy", 1), ("ann", 1), ("bob", 2)]


@pytest.mark.parametrize("policy", [lambda waiting: 1 / 0, lambda waiting: None, lambda waiting: ["ann"]])
def test_a_broken_policy_is_logged_and_passed_over(policy, caplog):
    world, log, ann = office("ann", strict=False)
    world.select_actions(policy)
    ann.do("work")
    assert (len(log), len(caplog.records)) == (1, 1)


@pytest.mark.parametrize("period", [2, 3, 4, 6])
def test_nobody_always_wins_a_race(period):
    world, log, *actors = office("ann", "bob", 7)
    for _ in range(30):
        together(world, [(actor, 0) for actor in actors])
        run(world, period - 1, 1)
    winners = [name for name, _ in log[::3]]
    assert all(7 <= winners.count(actor.body.id) <= 13 for actor in actors)


@pytest.mark.parametrize("priorities", [(0, 0), (0, 5), (5, 0)])
def test_of_one_bodys_requests_the_newer_wins_whatever_their_priority(priorities):
    world, _, ann = office("ann")
    older, newer = ann.call(lambda me: [me.start("work", 1, priority=priority) for priority in priorities])
    run(world, 2)
    assert (ending(older), ending(newer)) == (("cancelled", "preempted"), ("succeeded", "ok"))


def test_a_scheduled_request_takes_the_body_when_its_time_comes():
    world, log, ann = office("ann")
    ann.start("work", earliest=2)
    meanwhile = ann.start("work", 9)
    run(world, 5)
    assert (log, ending(meanwhile)) == ([("ann", 2)], ("cancelled", "preempted"))


@pytest.mark.parametrize(
    ("options", "state"),
    [({"deadline": 2}, "succeeded"), ({"deadline": 1.9}, "expired"), ({"earliest": 9, "deadline": 2}, "expired")],
)
def test_a_deadline_covers_waiting_and_running(options, state):
    world, log, ann = office("ann")
    handle = ann.start("work", 2, **options)
    run(world, 3)
    assert (handle.state, len(log)) == (state, state == "succeeded")


def test_after_waits_for_the_other_agents_action():
    world, log, ann, bob = office("ann", "bob")
    bob.start("work", after=("ann", "work"))
    run(world, 1)
    ann.start("work", 2)
    run(world, 3)
    assert log == [("ann", 3), ("bob", 3.1)]


@pytest.mark.parametrize(
    "upset", [lambda world, ann: ann.start("work", 0, False), lambda world, ann: world.remove("ann")]
)
@pytest.mark.parametrize("steps_between", [0, 1])
def test_after_fails_with_what_it_follows(upset, steps_between):
    world, log, ann, bob = office("ann", "bob")
    handle = bob.start("work", after=("ann", "work"))
    run(world, steps_between, 1)
    upset(world, ann)
    run(world, 1)
    assert (ending(handle), log) == (("failed", "after_failed"), [])


def test_a_failure_passes_down_a_long_chain_of_followers():
    contract = cast(sight=None)

    async def follow(me):
        await attempt(me.do("goto", (1, 1), **{"after": (me.id - 1, "goto")} if me.id else {"deadline": 0}))

    world, mind = Stage(contract), script(contract, follow)
    endings = happenings(world, "ended")
    for id in range(400):
        world.add(Person(id), mind)
    run(world, 1)
    assert [h.data["code"] for h in endings] == ["expired"] + ["after_failed"] * 399
