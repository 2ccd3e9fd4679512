import pytest
from mind.cast import Lamp, Stage, forever
from support import attempt, happenings

import pineal


def helper(stage, plan=None, action="work", busy=0, **terms):
    mind = stage.mind(plan, priority=busy)
    mind.agree(action, **terms)
    return mind


def asker(stage, *args, **options):
    async def plan(me):
        stage.log.append(await attempt(me.request("bob", *args, **options)))

    return plan


def outcome(stage):
    (result,) = stage.log
    return (result.code, result.reason) if isinstance(result, pineal.ActionFailed) else result


@pytest.mark.parametrize("by_id", [False, True])
def test_a_requested_action_is_done_on_an_entity_that_only_the_asker_knew(stage, by_id):
    lamp = stage.lamp(pos=(12.5, 0.5))
    stage.person("ann", asker(stage, "light", "lamp" if by_id else lamp), (5, 0.5))
    stage.person("bob", helper(stage, action="light"))
    stage.run(10)
    assert (outcome(stage), stage.deeds) == ("bright", [("bob", "light", "lamp")])


def test_a_requested_goal_is_retried_and_returns_its_result(stage):
    mind, tries = stage.mind(), []

    @mind.goal("value {lamp}")
    async def value(me, lamp: Lamp, others):
        tries.append(me.time)
        if len(tries) < 3:
            raise pineal.ActionFailed
        return lamp.worth + others[0].worth

    mind.agree(value)
    stage.person("ann", asker(stage, value, stage.lamp(worth=2), [stage.lamp("other", worth=3)]))
    stage.person("bob", mind)
    stage.run(5)
    assert (outcome(stage), len(tries)) == (5, 3)


@pytest.mark.parametrize(
    ("args", "terms", "expected"),
    [
        (["sing"], {}, ("refused", "bob does not agree to sing; its mind has no agree(sing)")),
        (["wrok"], {}, ("unknown_action", "bob does not agree to wrok; did you mean 'work'?")),
        (["work"], {"when": False}, ("refused", "bob refuses to work")),
        (
            ["work"],
            {"when": "sender.level > 1"},
            ("refused", "bob refuses to work, since it needs sender.level > 1 (sender.level is 0)"),
        ),
        (["work"], {"when": "me.secret == 'x'"}, ("refused", "bob refuses to work, since it needs me.secret == 'x'")),
        (["work", "hard"], {}, ("bad_arguments", "work's seconds must be a number, not 'hard'")),
        (["work"], {"busy": 1}, ("busy", 'bob is busy with "follow the script"')),
        (["work"], {"busy": 1, "priority": 1}, 1),
        (["sing"], {"action": "sing"}, ("needs", "needs me.mood == 'merry' (me.mood is 'calm')")),
        (["light", "ann"], {"action": "light"}, ("bad_arguments", "light's lamp must be a Lamp, but ann is a Person")),
    ],
)
def test_refusals_and_failures_carry_reasons(stage, args, terms, expected):
    stage.person("ann", asker(stage, *args))
    stage.person("bob", helper(stage, forever, **terms))
    stage.run(3)
    assert outcome(stage) == expected


def test_a_requested_goal_waits_its_turn_and_expires(stage):
    mind = stage.mind(forever, priority=1)
    mind.agree(mind.goal("rest")(forever))
    stage.person("ann", asker(stage, "forever", within=3))
    stage.person("bob", mind)
    stage.run(2.9)
    assert [reason.goal for reason in stage.world.why("bob").put_aside] == ["rest"]
    stage.run(0.3)
    assert outcome(stage) == ("expired", 'bob ran out of time for "rest"')
    assert stage.world.why("bob").put_aside == ()


def test_a_goal_that_is_already_done_interrupts_nothing(stage):
    starts = []

    async def own(me):
        starts.append(me.time)
        await forever(me)

    mind = stage.mind(own)
    mind.agree(mind.goal("calm down", done="me.mood == 'calm'")(forever))
    stage.person("ann", asker(stage, "forever"))
    stage.person("bob", mind)
    stage.run(1)
    assert (outcome(stage), starts) == (None, [0])


def test_an_agreements_priority_follows_its_sender(stage):
    mind = stage.mind(forever, priority=1)
    mind.agree(mind.goal("obey")(forever), priority="sender.level")
    ann = stage.person("ann", asker(stage, "forever"))
    stage.person("bob", mind)
    stage.run(1)
    assert stage.world.why("bob").goal == "follow the script"
    ann.level = 2
    stage.run(0.1)
    assert stage.world.why("bob").goal == "obey"


def test_requests_are_served_in_the_order_agreed(stage):
    stage.person("bob", helper(stage))
    for id, seconds in {"ann": 2, "cat": 1}.items():
        stage.person(id, asker(stage, "work", seconds))
        stage.run(0.5)
    stage.run(4)
    assert stage.log == [2, 1]


def test_an_action_can_follow_an_order(stage):
    async def plan(me):
        order = await me.request("bob", "work", 2, wait=False)
        stage.log.append(order.done)
        await me.do("work", 0, after=order)
        stage.log.append(await order)

    stage.person("ann", plan)
    stage.person("bob", helper(stage))
    stage.run(4)
    assert (stage.log, stage.deeds) == ([False, 2], [("bob", "work"), ("ann", "work")])


def test_an_action_does_not_follow_an_order_that_fails(stage):
    async def plan(me):
        order = await me.request("bob", "sing", wait=False)
        stage.log.append((await attempt(me.do("work", 0, after=order))).code)

    stage.person("ann", plan)
    stage.person("bob", helper(stage, action="sing"))
    stage.run(4)
    assert (stage.log, stage.deeds) == (["after_failed"], [])


@pytest.mark.parametrize(("cancel", "deeds"), [(False, [("bob", "work")]), (True, [])])
def test_an_order_outlives_its_plan_unless_cancelled(stage, cancel, deeds):
    async def plan(me):
        order = await me.request("bob", "work", 2, wait=False)
        if cancel:
            order.cancel()

    stage.person("ann", plan)
    stage.person("bob", helper(stage))
    stage.run(4)
    assert stage.deeds == deeds


def test_an_awaited_request_dies_with_its_plan(stage):
    mind = stage.mind()
    mind.goal(when=True, drop="me.alarm")(asker(stage, "work", 3))
    ann = stage.person("ann", mind)
    stage.person("bob", helper(stage))
    said = happenings(stage.world, "said")
    stage.run(1)
    ann.alarm = True
    stage.run(10)
    assert stage.deeds == []
    assert list(map(str, said)) == [
        "ann to bob: please work 3",
        "bob to ann: agreed",
        "ann to bob: never mind",
        "bob to ann: all right",
    ]


@pytest.mark.parametrize("seed", range(10))
def test_a_repeat_never_starts_a_second_intention(seed):
    with Stage(seed=seed) as stage:
        stage.contract.channel("voice", loss=0.5)
        requested = happenings(stage.world, "requested")
        stage.person("ann", asker(stage, "work", 0.2, timeout=30))
        stage.person("bob", helper(stage))
        stage.run(40)
        assert (outcome(stage), len(requested), stage.deeds) == (0.2, 1, [("bob", "work")])


def test_a_helper_removed_mid_way_is_a_time_out(stage):
    stage.person("ann", asker(stage, "work", 3, within=5, timeout=2))
    stage.person("bob", helper(stage))
    stage.run(1)
    stage.world.remove("bob")
    stage.run(6)
    assert (str(outcome(stage)), stage.deeds) == ('bob did not report on "work 3" in time', [])


def test_an_asker_removed_mid_way_leaves_the_helper_to_finish(stage):
    stage.person("ann", asker(stage, "work", 3))
    stage.person("bob", helper(stage))
    stage.run(1)
    stage.world.remove("ann")
    stage.person("ann", asker(stage, "work", 1))
    stage.run(5)
    assert (outcome(stage), len(stage.deeds)) == (1, 2)
