import pytest
from mind.cast import Lamp, forever
from support import attempt, happenings, run

import pineal

NEAREST = "distance(me, lamp)"


def bidders(stage, *places, **terms):
    """bob, cat and so on, each so far along the row."""
    mind = stage.mind()
    mind.agree("light", **{"cost": NEAREST, **terms})
    for id, x in zip(("bob", "cat", "dan"), places, strict=False):
        stage.person(id, mind, (x, 0.5))


def caller(stage, group=None, **options):
    async def plan(me):
        stage.log.append(await attempt(me.call_for_bids(group or await me.who(), "light", "lamp", **options)))
        stage.stamp()
        await forever(me)

    stage.lamp(pos=(9.5, 0.5))
    stage.person("ann", plan)


def moves(said, party):
    return [each.data["performative"] for each in said if party in (each.who, *each.data["to"])]


def test_the_lowest_bid_gets_the_job_and_the_others_are_told(stage):
    caller(stage)
    bidders(stage, 2.5, 7.5, 5.5)
    said = happenings(stage.world, "said")
    stage.run(5)
    assert stage.log[0] == "bright"
    assert stage.deeds == [("cat", "light", "lamp")]
    assert moves(said, "cat") == ["cfp", "propose", "accept-proposal", "agree", "inform"]
    assert moves(said, "bob") == moves(said, "dan") == ["cfp", "propose", "reject-proposal"]
    assert "to cat; the bids were cat 2, dan 4, bob 7" in str(stage.world.why("ann"))


def test_bidding_closes_at_the_deadline_with_the_bids_that_are_in(stage):
    caller(stage, timeout=3)
    bidders(stage, 2.5, 40.5)
    stage.run(2.9)
    assert stage.world.why("bob").goal is None
    stage.run(10)
    assert stage.deeds == [("bob", "light", "lamp")]


def test_with_no_bids_each_one_s_reason_is_given(stage):
    caller(stage, timeout=2)
    bidders(stage, 2.5, 40.5, when="me.mood == 'merry'", reason="I am not in the mood")
    stage.run(3)
    assert stage.log[0].code == "no_bids"
    assert "bob refuses to light: I am not in the mood; cat did not bid for" in stage.log[0].reason


def test_a_winner_who_dies_before_the_award_yields_to_the_next(stage):
    caller(stage, timeout=2)
    bidders(stage, 2.5, 7.5)
    said = happenings(stage.world, "said")
    run(stage.world, 1, until=lambda: "propose" in moves(said, "cat"))
    assert moves(said, "cat") == ["cfp", "propose"]
    stage.world.remove("cat")
    stage.run(10)
    assert (stage.log[0], stage.deeds) == ("bright", [("bob", "light", "lamp")])


def test_a_winner_who_dies_at_work_is_a_time_out_and_the_job_is_not_given_twice(stage):
    caller(stage, within=5, timeout=2)
    bidders(stage, 2.5, 4.5)
    stage.run(1)
    stage.world.remove("cat")
    stage.run(12)
    assert (str(stage.log[0]), stage.deeds) == ('cat did not report on "light lamp" in time', [])


def test_one_who_wins_two_jobs_at_once_hands_the_second_back(stage):
    async def plan(me):
        stage.log.append(await me.call_for_bids(["bob", "cat"], "light", me.params))

    for id, lamp in (("ann", "one"), ("eve", "two")):
        stage.lamp(lamp, (9.5, 0.5))
        stage.person(id, plan, params=lamp)
    bidders(stage, 7.5, 4.5)
    stage.run(5)
    assert stage.log == ["bright", "bright"]
    assert sorted(who for who, *_ in stage.deeds) == ["bob", "cat"]


def test_a_goal_can_be_put_out_to_bids_and_the_order_outlives_the_plan(stage):
    mind = stage.mind()

    @mind.goal(done="lamp.lit")
    async def brighten(me, lamp: Lamp):
        await me.do("light", lamp)

    mind.agree(brighten, cost="-me.level")

    async def plan(me):
        stage.log.append((await me.call_for_bids(["bob", "cat"], brighten, "lamp", wait=False)).who)

    stage.lamp()
    stage.person("ann", plan)
    stage.person("bob", mind, level=1)
    stage.person("cat", mind, level=3)
    stage.run(3)
    assert (stage.log, stage.deeds) == (["cat"], [("cat", "light", "lamp")])


def test_the_winner_stops_when_the_caller_is_pre_empted(stage):
    async def plan(me):
        await me.call_for_bids(["bob"], "light", "lamp")

    mind = stage.mind(plan)
    mind.goal(when="me.alarm", priority=1)(forever)
    stage.lamp(pos=(9.5, 0.5))
    ann = stage.person("ann", mind)
    bidders(stage, 1.5)
    stage.run(1)
    assert stage.world.why("bob").goal is not None
    ann.alarm = True
    stage.run(10)
    assert (stage.deeds, stage.world.why("bob").goal) == ([], None)


def test_a_channel_that_carries_no_bids_says_so(stage):
    stage.contract.channel("voice", says=["tell", "request"])
    caller(stage)
    bidders(stage, 2.5)
    stage.run(1)
    assert stage.log[0].code == "not_allowed"


def test_mistakes_are_named(stage):
    with pytest.raises(pineal.ContractError, match="levle"):
        stage.mind().agree("light", cost="me.levle")
    caller(stage, "bob")
    with pytest.raises(TypeError, match="a list of agents"):
        stage.run(1)


def test_a_delegated_goal_is_refused_with_a_reason_that_both_sides_can_quote(stage):
    mind = stage.mind()

    @mind.goal
    async def brighten(me, lamp: Lamp):
        await me.do("light", lamp)

    mind.agree(brighten, when="me.secret == 'told'", reason="it is not my job")

    async def plan(me):
        stage.log.append(await attempt(me.request("bob", brighten, "lamp")))
        await forever(me)

    stage.lamp()
    stage.person("ann", plan)
    stage.person("bob", mind)
    stage.run(1)
    assert (stage.log[0].code, stage.log[0].reason) == ("refused", "bob refuses to brighten: it is not my job")
    for why in (stage.world.why("ann"), stage.world.why("bob"), stage.world.why_not("bob", brighten)):
        assert "it is not my job" in str(why)
