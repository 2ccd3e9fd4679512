import pytest
from mind.cast import Lamp, Shot, Stage, forever
from support import attempt

import pineal


def lines(explanation):
    return [line.strip() for line in str(explanation).splitlines()]


def lamplighter(stage):
    mind = stage.mind()

    @mind.goal("reach {lamp}")
    async def approach(me, lamp: Lamp):
        me.note("it is a long way")
        await me.do("goto", lamp)

    @mind.goal("light {lamp}", when="not lamp.lit and me.mood == 'calm'", priority=2)
    async def brighten(me, lamp: Lamp):
        await approach(me, lamp)
        await me.do("light", lamp)

    mind.goal("rest", when=True)(forever)
    mind.goal("keep watch", when=True, background=True)(forever)
    return mind


def test_why_gives_the_action_its_goals_their_grounds_and_what_was_put_aside(stage):
    stage.person("ann", lamplighter(stage), knows=[stage.lamp(pos=(20.5, 0.5))])
    stage.run(1)
    why = stage.world.why("ann")
    assert (why.goal, why.action, why.args) == ("light lamp", "goto", ("lamp",))
    assert lines(why) == [
        'At 1.0 s, ann is walking to lamp, in order to reach lamp, and so to light lamp, which comes before "rest".',
        "It took up \"light lamp\" (priority 2) at 0.0 s because not lamp.lit and me.mood == 'calm'.",
        "It believed that lamp was not lit (briefed at 0.0 s); ann's mood was 'calm' (its own state).",
        "It noted: it is a long way",
        'It put aside "rest" (priority 0), a standing goal.',
        "Meanwhile it is trying to keep watch.",
    ]


def test_why_names_the_teller_and_the_one_whose_request_must_wait(stage):
    mind = lamplighter(stage)
    mind.agree("forever")

    async def boss(me):
        await me.tell("ann", me.beliefs.get("lamp"))
        await me.request("ann", "forever")

    stage.person("bob", boss, knows=[stage.lamp(pos=(40.5, 0.5))])
    stage.person("ann", mind)
    stage.run(1)
    why = stage.world.why("ann")
    assert why.summary.endswith('which comes before bob\'s request to "rest".')
    assert "lamp was not lit (told by bob, as of 0.0 s)" in str(why)
    assert 'It put aside "rest" (priority 0), which bob asked for.' in lines(why)
    assert stage.world.why("bob").summary == (
        'bob is waiting for ann to report on "forever", in order to follow the script.'
    )


def test_lesser_goals_are_only_named_and_none_is_put_aside_for_itself(stage):
    async def boss(me):
        await me.request("ann", "tend", me.beliefs.get("a"))

    mind = stage.mind()

    @mind.goal("tend {lamp}", when=True)
    async def tend(me, lamp: Lamp):
        await forever(me)

    mind.agree(tend)
    for id in "abcdef":
        stage.lamp(id)
    stage.person("ann", mind)
    stage.person("bob", boss)
    stage.run(1)
    why = stage.world.why("ann")
    assert why.summary == 'ann is waiting, in order to tend a, which comes before "tend b".'
    assert lines(why)[-2:] == [
        'It put aside "tend d" (priority 0), which it took up because it knew of d.',
        'It also put aside "tend e", "tend f".',
    ]


def test_why_answers_for_the_past_and_after_the_agent_has_left(stage):
    stage.lamp(pos=(4.5, 0.5))
    stage.person("ann", lamplighter(stage))
    stage.run(5)
    stage.world.remove("ann")
    assert [(why.goal, why.action) for why in (stage.world.why("ann", at) for at in (1, 2.5, 4, None))] == [
        ("light lamp", "goto"),
        ("light lamp", "light"),
        ("rest", None),
        ("rest", None),
    ]


def test_times_outside_the_window(stage):
    async def pace(me):
        while True:
            await me.do("work", 100)
            await me.sleep(100)

    stage.run(10)
    stage.person("ann", pace)
    stage.run(1)
    assert str(stage.world.why("ann", at=5)) == "At 5.0 s, ann had not yet begun to think."
    stage.run(1000, dt=10)
    assert stage.world.why("ann", at=stage.world.time - 600).goal == "follow the script"
    with pytest.raises(ValueError, match="no longer kept; an agent keeps its last 600 s"):
        stage.world.why("ann", at=20)
    with pytest.raises(ValueError, match="no later than now"):
        stage.world.why("ann", at=5000)


def test_an_idle_agent_names_its_failure_until_it_is_made_good(stage):
    mind = stage.mind()

    @mind.goal("perform", when=True, every=None)
    async def perform(me):
        await me.do("sing")

    ann = stage.person("ann", mind)
    stage.run(0.3)
    assert lines(stage.world.why("ann")) == [
        "At 0.3 s, ann is idle.",
        "\"perform\" failed at 0.1 s, since it needs me.mood == 'merry' (me.mood is 'calm'). "
        "It will try again by 0.6 s.",
    ]
    ann.mood = "merry"
    stage.run(1)
    assert lines(stage.world.why("ann")) == ["At 1.3 s, ann is idle.", "No goal needs its body."]


def test_an_idle_agent_names_a_failure_that_it_gave_up_on(stage):
    mind = stage.mind()

    @mind.goal("raise the alarm", when="me.alarm")
    async def shout(me):
        raise pineal.ActionFailed("the bell is cracked")

    ann = stage.person("ann", mind, alarm=True)
    stage.run(0.1)
    ann.alarm = False
    stage.run(5)
    assert lines(stage.world.why("ann"))[1:] == [
        'Its last failure: "raise the alarm" failed at 0.0 s, since the bell is cracked.'
    ]


def test_a_failure_that_its_caller_got_round_is_not_named(stage):
    mind = stage.mind()

    @mind.goal
    async def perform(me):
        await me.do("sing")

    @mind.goal(when=True, every=None)
    async def main(me):
        await attempt(perform(me))

    stage.person("ann", mind)
    stage.run(1)
    assert stage.world.why("ann").failure is None


def test_why_names_the_plan_chosen_and_the_one_that_failed(stage):
    mind = stage.mind()

    @mind.goal("pass {hours} hours", when=True)
    async def perform(me, hours: float = 1 / 3):
        raise pineal.ActionFailed("nobody came")

    @perform.plan(when="me.level < 1")
    async def labour(me, hours):
        await me.do("work", 2.5)

    stage.person("ann", mind)
    stage.run(1)
    assert lines(stage.world.why("ann")) == [
        'At 1.0 s, ann is doing "work 2.5", in order to pass 0.33 hours.',
        'It took up "pass 0.33 hours" (priority 0) at 0.0 s because it is a standing goal.',
        "It believed that ann's level was 0 (its own state).",
        'An earlier try at "pass 0.33 hours" failed at 0.0 s, since nobody came.',
        'For "pass 0.33 hours" it chose the plan labour.',
    ]


def test_both_sides_of_a_joint_action_explain_it(stage):
    async def offer(me):
        await me.propose("give", "bob")

    mind = stage.mind()
    mind.agree("give")
    stage.person("ann", offer)
    stage.person("bob", mind)
    stage.run(0.5)
    assert stage.world.why("ann", at=0).waiting == 'waiting for bob to agree to "give"'
    assert stage.world.why("ann").summary == 'ann is doing "give bob", in order to follow the script.'
    assert lines(stage.world.why("bob")) == [
        'At 0.5 s, bob is doing "give ann", in order to give with ann.',
        'It took up "give with ann" (priority 0) at 0.1 s because ann asked.',
    ]


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (lambda me: me.sleep(5), "waiting"),
        (lambda me: me.receive(), "listening for a message"),
        (lambda me: me.until("me.alarm"), "waiting until me.alarm"),
        (lambda me: me.until(lambda: False), "waiting until its Python condition holds"),
        (lambda me: me.find(Shot, "it.loud"), "looking for a Shot that meets it.loud"),
        (lambda me: me.ask("bob", "mood"), 'waiting for bob to answer "mood"'),
        (lambda me: me.do("goto", (9.5, 1 / 3)), "walking to (9.5, 0.33)"),
        (lambda me: me.do("goto", [(5, 5), (9, 9)]), "walking to (9, 9)"),
    ],
)
def test_each_activity_in_words(stage, step, words):
    async def plan(me):
        await step(me)
        stage.log.append("over")

    stage.person("ann", plan)
    stage.run(1)
    assert stage.world.why("ann").summary == f"ann is {words}, in order to follow the script."


def test_a_character_can_be_asked_why(stage):
    async def wonder(me):
        stage.log.append(await me.ask("ann", "why"))

    mind = stage.mind(forever)
    mind.answer("why")(lambda me, sender: me.why().summary)
    stage.person("ann", mind)
    stage.person("bob", wonder)
    stage.run(1)
    assert stage.log == ["ann is waiting, in order to follow the script."]


def story(curious):
    with Stage(seed=3) as stage:
        mind = lamplighter(stage)

        @mind.goal(when=lambda me: me.rng.random() < 0.1, done="held(me.level == 0, 3)", priority=3)
        async def dither(me):
            await me.do("goto", (me.rng.random() * 5, 0))

        stage.world.listen(stage.log.append)
        stage.lamp(pos=(6.5, 0.5))
        stage.person("ann", mind)
        for _ in range(80):
            stage.run(0.1)
            for goal in ("dither", "brighten", "rest") if curious else ():
                assert str(stage.world.why("ann")) != str(stage.world.why_not("ann", goal))
        return stage.log


def test_asking_changes_nothing_that_happens():
    assert story(curious=True) == story(curious=False)


def test_a_condition_is_quoted_as_written_and_seeing_something_counts_as_evidence(stage):
    mind, condition = stage.mind(), "me.level == 0 and not me.alarm and (visible(lamp) or me.mood == 'sad')"

    @mind.goal("admire {lamp}", when=condition)
    async def admire(me, lamp: Lamp):
        await me.sleep(5)

    stage.lamp()
    stage.person("ann", mind)
    stage.run(1)
    (reason,) = stage.world.why("ann").chain
    assert reason.condition == condition
    assert str(reason.evidence[-1]).startswith("lamp was at (1.5, 0.5) (seen")
