import pytest
from support import attempt

WAYS = ["left", "right"]


def voters(stage, **ballots):
    """Each votes as given, and logs the outcome that it is told."""

    async def listen(me):
        stage.log.append((me.id, (await me.receive()).content["winner"]))

    mind = stage.mind(listen)
    mind.answer("which way")(lambda me, sender, options: me.params[0])
    for id, ballot in ballots.items():
        stage.person(id, mind, params=[ballot])


def chair(stage, options=WAYS, **terms):
    outcome = []

    async def plan(me):
        outcome.extend([await attempt(me.vote(await me.who(), "which way", options, **terms)), me.time])

    stage.person("ann", plan)
    return outcome


def test_the_most_votes_win_and_all_are_told(stage):
    outcome = chair(stage, choice="left")
    voters(stage, bob="right", cat="right", dan=None)
    stage.run(1)
    assert outcome[0] == ("right", {"ann": "left", "bob": "right", "cat": "right"})
    assert sorted(stage.log) == [("bob", "right"), ("cat", "right"), ("dan", "right")]


@pytest.mark.parametrize(
    ("choice", "ballots", "winner"),
    [("right", {"bob": "left"}, "right"), (None, {"bob": "right", "cat": "left"}, "left")],
)
def test_a_tie_goes_the_caller_s_way_or_else_to_the_earliest(stage, choice, ballots, winner):
    outcome = chair(stage, choice=choice)
    voters(stage, **ballots)
    stage.run(1)
    assert outcome[0][0] == winner


def test_the_caller_votes_by_its_own_answer(stage):
    async def plan(me):
        stage.log.append(await me.vote([], "which way", WAYS))

    mind = stage.mind(plan)
    mind.answer("which way")(lambda me, sender, options: options[-1])
    stage.person("ann", mind)
    stage.run(1)
    assert stage.log == [("right", {"ann": "right"})]


def test_one_who_misses_the_question_is_not_counted_but_is_told(stage):
    outcome = chair(stage, timeout=2)
    voters(stage, bob="right", cat="left")
    stage.world.suspend("cat")
    stage.run(3)
    assert outcome[0] == ("right", {"bob": "right"})
    assert outcome[1] == pytest.approx(2.1)
    stage.world.resume("cat")
    stage.run(1)
    assert stage.log == [("bob", "right"), ("cat", "right")]


def test_entities_can_be_the_options(stage):
    async def plan(me):
        winner, _ = await me.vote(["bob"], "which lamp", me.beliefs.all("Lamp"))
        stage.log.append((winner.id, winner.worth))

    mind = stage.mind()
    mind.answer("which lamp")(lambda me, sender, lamps: max(lamps, key=lambda lamp: lamp.worth))
    stage.lamp("plain", worth=1)
    stage.lamp("gilt", (2.5, 0.5), worth=9)
    stage.person("ann", plan)
    stage.person("bob", mind, (14.5, 0.5))  # Too far off to see either.
    stage.run(1)
    assert stage.log == [("gilt", 9)]


def test_a_plan_can_cast_the_vote(stage):
    async def ponder(me):
        question = await me.receive()
        await me.sleep(1)
        with pytest.raises(ValueError, match="did you mean 'right'"):
            me.reply(question, "rihgt")
        me.reply(question, question.content["args"][0][1])

    outcome = chair(stage)
    stage.person("bob", ponder)
    stage.run(2)
    assert outcome[0] == ("right", {"bob": "right"})


def test_with_no_votes_each_one_s_reason_is_given(stage):
    outcome = chair(stage)
    voters(stage, bob=None, cat="up")
    stage.run(1)
    assert outcome[0].code == "no_votes"
    assert "bob abstains; cat chose 'up', which is not an option" in outcome[0].reason


@pytest.mark.parametrize(
    ("options", "choice", "words"), [([], None, "a list of options"), ("ab", None, "a list"), (WAYS, "lfet", "'left'")]
)
def test_mistakes_are_named(stage, options, choice, words):
    chair(stage, options, choice=choice)
    with pytest.raises(ValueError, match=words):
        stage.run(1)
