"""Joint actions, one case at a time. `test_proposals_at_large` sweeps seeds and step lengths."""

import pytest
from mind.cast import forever
from support import attempt, happenings


def giver(stage, mate, then=None, *, priority=0, wait=0):
    async def plan(me):
        if wait:
            await me.sleep(wait)
        stage.log.append(await attempt(me.propose("give", mate)))
        if then:
            await then(me)

    return willing(stage, plan, priority)


def willing(stage, plan=None, priority=0, **terms):
    mind = stage.mind(plan, priority=priority)
    mind.agree("give", **terms)
    return mind


def test_the_proposer_leads_walks_over_and_gets_the_result(stage):
    ann = stage.person("ann", giver(stage, "bob"))
    stage.person("bob", willing(stage), (6.5, 0.5))
    stage.run(5)
    assert (stage.log, stage.deeds) == (["thanks"], [("ann", "give", "bob")])
    assert ann.pos[0] >= 5


def test_agreeing_wins_a_tie_and_the_plan_is_re_entered_afterwards(stage):
    starts = []

    async def own(me):
        starts.append(round(me.time, 1))
        await forever(me)

    stage.person("ann", giver(stage, "bob"))
    stage.person("bob", willing(stage, own))
    stage.run(3)
    assert (stage.log, starts) == (["thanks"], [0, 1.2])


@pytest.mark.parametrize(("terms", "code"), [({"priority": 1}, "busy"), ({"when": "sender.alarm"}, "refused")])
def test_a_mate_may_refuse(stage, terms, code):
    stage.person("ann", giver(stage, "bob"))
    stage.person("bob", willing(stage, forever, **terms))
    stage.run(3)
    assert (stage.log[0].code, stage.deeds) == (code, [])


def test_a_joint_action_goes_before_a_requested_goal_of_the_same_priority(stage):
    async def boss(me):
        await me.request("bob", "forever")

    mind = willing(stage)
    mind.agree(mind.goal("stand guard")(forever))
    stage.person("bob", mind)
    stage.person("cat", boss)
    stage.person("ann", giver(stage, "bob", wait=1))
    stage.run(3)
    assert (stage.log, stage.world.why("bob").goal) == (["thanks"], "stand guard")


@pytest.mark.parametrize("moment", [0, 0.1, 0.2, 0.3, 0.6])
@pytest.mark.parametrize("delay", [0, 0.2])
def test_a_proposal_dies_with_its_plan_and_frees_the_mate(stage, moment, delay):
    stage.contract.channel("voice", delay=delay)
    mind = stage.mind()

    @mind.goal(when=True, drop="me.alarm")
    async def offer(me):
        await me.propose("give", "bob")

    ann = stage.person("ann", mind)
    stage.person("bob", willing(stage))
    stage.run(moment)
    ann.alarm = True
    stage.run(1)
    assert stage.world.why("bob").goal is None
    stage.run(15)
    assert stage.deeds == []


def test_a_mate_that_turns_to_a_higher_goal_withdraws(stage):
    mind = willing(stage)
    mind.goal("flee", when="me.alarm", done="not me.alarm", priority=1)(forever)
    stage.person("ann", giver(stage, "bob"))
    bob = stage.person("bob", mind)
    for bob.alarm in (False, True, False):
        stage.run(0.5)
    stage.run(5)
    assert (stage.log[0].code, stage.deeds, stage.world.why("bob").goal) == ("mate_withdrew", [], None)


@pytest.mark.parametrize("moment", [0, 0.1, 0.2, 0.6])
@pytest.mark.parametrize(("leaver", "stayer"), [("ann", "bob"), ("bob", "ann")])
def test_a_party_removed_mid_way_leaves_the_other_free(stage, moment, leaver, stayer):
    stage.person("ann", giver(stage, "bob"))
    stage.person("bob", willing(stage))
    stage.run(moment)
    stage.world.remove(leaver)
    stage.run(11)
    assert (stage.deeds, stage.world.why(stayer).goal) == ([], None)


def test_a_plan_that_has_proposed_lends_its_body_and_then_walks_on(stage):
    async def stroll(me):
        await me.do("goto", (8.5, 0.5))
        stage.log.append("arrived")

    ann = stage.person("ann", giver(stage, "bob", stroll))
    stage.person("bob", giver(stage, "ann", wait=1))
    stage.run(3)
    assert stage.world.why("ann").goal == "give with bob"
    stage.run(10)
    assert stage.deeds == [("ann", "give", "bob"), ("bob", "give", "ann")]
    assert (stage.log, ann.pos) == (["thanks", "thanks", "arrived"], (8.5, 0.5))


def test_a_higher_goal_pre_empts_both_lender_and_borrower(stage):
    async def toil(me):
        try:
            await me.do("work", 5)
        finally:
            stage.log.append("stopped")

    mind = giver(stage, "bob", toil)
    mind.goal("flee", when="me.alarm", priority=1)(forever)
    ann = stage.person("ann", mind)
    stage.person("bob", giver(stage, "ann", wait=1))
    stage.run(2.6)
    ann.alarm = True
    stage.run(10)
    assert stage.deeds == [("ann", "give", "bob")]
    assert (stage.log[1], stage.log[2].code) == ("stopped", "mate_withdrew")


def test_one_agents_proposals_are_made_one_after_the_other(stage):
    mind = giver(stage, "bob")

    @mind.goal(when=True, every=None, background=True)
    async def also(me):
        stage.log.append(await attempt(me.propose("give", "cat")))

    stage.person("ann", mind)
    stage.person("bob", willing(stage))
    stage.person("cat", willing(stage))
    stage.run(1.5)
    assert stage.log == ["thanks"]
    stage.run(2.5)
    assert stage.log == ["thanks", "thanks"]
    assert sorted(stage.deeds) == [("ann", "give", "bob"), ("ann", "give", "cat")]


def test_an_unanswered_proposal_is_repeated_then_called_off(stage):
    said = happenings(stage.world, "said")
    stage.person("ann", giver(stage, "bob"))
    stage.run(60)
    assert str(stage.log[0]) == 'bob did not agree to "give" within 10 s'
    assert [each.data["performative"] for each in said] == ["propose"] * 20 + ["cancel"] * 8
