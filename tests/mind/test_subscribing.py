import pytest
from mind.cast import forever
from support import attempt, happenings


def follower(stage, question="level", *args, **terms):
    async def read(me):
        async with me.subscribe_to("bob", question, *args, **terms) as news:
            async for value in news:
                stage.log.append(value)

    async def plan(me):
        stage.log.append(await attempt(read(me)))

    mind = stage.mind(plan)
    mind.goal(when="me.alarm", priority=1)(forever)
    return stage.person("ann", mind)


def test_each_change_comes_once_and_in_order_for_as_long_as_it_is_held(stage):
    follower(stage)
    bob = stage.person("bob", pos=(14.5, 0.5))
    for bob.level in (0, 1, 1, 2, 1):
        stage.run(15, 0.25)
    assert stage.log == [0, 1, 2, 1]


def test_a_mind_s_own_answer_is_followed(stage):
    mind = stage.mind()
    mind.answer("lamps worth")(lambda me, sender, least: sum(it.worth >= least for it in me.beliefs.all("Lamp")))
    follower(stage, "lamps worth", 5)
    stage.person("bob", mind)
    lamp = stage.lamp()
    for lamp.worth in (0, 1, 7, 8):
        stage.run(2)
    assert stage.log == [0, 1]


def test_a_plan_can_send_the_news(stage):
    async def report(me):
        message = await me.receive()
        for word in ("one", "two"):
            me.reply(message, word)
            await me.sleep(3)
        me.reply(message, refuse="that is all")

    follower(stage, "count")
    stage.person("bob", report)
    stage.run(8)
    assert (stage.log[:2], stage.log[2].reason) == (["one", "two"], "that is all")


def test_a_change_that_was_lost_is_fetched_by_the_next_renewal(stage):
    follower(stage)
    bob = stage.person("bob")
    stage.run(1)
    bob.pos, bob.level = (50.5, 0.5), 3
    stage.run(3)
    assert stage.log == [0]
    bob.pos = (1.5, 0.5)
    stage.run(1)
    assert stage.log == [0, 3]


def test_a_private_property_is_refused(stage):
    follower(stage, "secret")
    stage.person("bob")
    stage.run(1)
    assert [each.code for each in stage.log] == ["refused"]


@pytest.mark.parametrize("fate", ["dies", "leaves"])
def test_the_subscriber_learns_that_the_source_has_gone(stage, fate):
    follower(stage, timeout=4)
    bob = stage.person("bob")
    stage.run(1)
    if fate == "dies":
        stage.world.remove(bob)
    bob.pos = (50.5, 0.5)
    stage.run(5)
    assert [type(each) for each in stage.log[1:]] == [TimeoutError]


@pytest.mark.parametrize(("fate", "seconds"), [("is pre-empted", 1), ("dies", 21)])
def test_the_source_stops_when_the_subscriber_has_gone(stage, fate, seconds):
    ann, bob = follower(stage), stage.person("bob")
    stage.run(1)
    if fate == "dies":
        stage.world.remove(ann)
    ann.alarm = True
    stage.run(seconds)
    said, bob.level = happenings(stage.world, "said"), 5
    stage.run(5)
    assert (said, stage.log) == ([], [0])


def test_a_suspended_source_is_silent_and_then_catches_up(stage):
    follower(stage)
    bob = stage.person("bob")
    stage.run(1)
    stage.world.suspend(bob)
    stage.run(0.2)
    bob.level = 4
    stage.run(3)
    assert stage.log == [0]
    stage.world.resume(bob)
    stage.run(3)
    assert stage.log == [0, 4]


def test_next_can_time_out_and_the_subscription_stands(stage):
    async def plan(me):
        async with me.subscribe_to("bob", "level") as news:
            stage.log.extend([news.latest, await news.next(), type(await attempt(news.next(1))), await news.next()])

    stage.person("ann", plan)
    bob = stage.person("bob")
    stage.run(2)
    bob.level = 2
    stage.run(1)
    assert stage.log == [0, 0, TimeoutError, 2]


def test_awaiting_it_says_how_it_is_used(stage):
    async def plan(me):
        await me.subscribe_to("bob", "level")

    stage.person("ann", plan)
    with pytest.raises(TypeError, match="async with"):
        stage.run(1)
