"""`tell`, `receive` and overhearing."""

import enum

import pytest
from mind.cast import Stage
from support import attempt


class Colour(enum.Enum):
    RED = 1


def listener(stage, **options):
    async def listen(me):
        while True:
            stage.log.append(await me.receive(**options))

    return listen


CONTENTS = ["go", "", "1", 1, 1.0, True, None, b"\0", Colour.RED, [], (), ("at", 1), ["at", (1, [2.5])], {"a": {1: ()}}]


@pytest.mark.parametrize("confirm", [False, True])
def test_content_survives_with_its_types_and_in_order(stage, confirm):
    async def speak(me):
        for content in CONTENTS:
            await me.tell("bob", content, confirm=confirm)

    stage.person("ann", speak)
    stage.person("bob", listener(stage))
    stage.run(4)
    assert repr([message.content for message in stage.log]) == repr(CONTENTS)
    assert {message.sender for message in stage.log} == {"ann"}


def test_nobody_can_change_what_another_was_sent(stage):
    stage.contract.channel("voice", delay=1)

    async def speak(me):
        content = {"route": [1]}
        await me.tell(["bob", "cat"], content)
        content["route"].append("ann")

    async def scribble(me):
        route = (await me.receive()).content["route"]
        route.append(me.id)
        stage.log.append(route)

    for id, plan in {"ann": speak, "bob": scribble, "cat": scribble}.items():
        stage.person(id, plan)
    stage.run(2)
    assert stage.log == [[1, "bob"], [1, "cat"]]


def test_an_entity_in_a_message_arrives_as_the_listeners_own_belief(stage):
    async def speak(me):
        await me.tell("bob", ("see", me.beliefs.get("lamp")))

    stage.person("ann", speak, knows=[stage.lamp(pos=(50, 0), worth=4)])
    stage.person("bob", listener(stage))
    stage.run(1)
    lamp = stage.log[0].content[1]
    assert (lamp.id, lamp.pos, lamp.worth) == ("lamp", (50, 0), 4)


@pytest.mark.parametrize("seed", range(10))
def test_a_confirmed_message_gets_through_loss_once(seed):
    with Stage(seed=seed) as stage:
        stage.contract.channel("voice", loss=0.4, delay=0.2)

        async def speak(me):
            for number in range(5):
                assert await me.tell("bob", number, confirm=True, timeout=30) == ("bob",)

        stage.person("ann", speak)
        stage.person("bob", listener(stage))
        stage.run(40)
        assert [message.content for message in stage.log] == [0, 1, 2, 3, 4]


def test_out_of_earshot_a_tell_is_sent_and_a_confirmed_one_times_out(stage):
    async def speak(me):
        stage.log.append(await me.tell("bob", "hi"))
        stage.log.append(str(await attempt(me.tell("bob", "hi", confirm=True, timeout=2))))

    stage.person("ann", speak)
    stage.person("bob", listener(stage), (50, 0))
    stage.run(3)
    assert stage.log == [None, "bob did not confirm a message within 2 s"]


@pytest.mark.parametrize(("overheard", "got"), [(False, [("all", False)]), (True, [("psst", True), ("all", False)])])
def test_overhearing_is_asked_for(stage, overheard, got):
    async def speak(me):
        await me.tell("bob", "psst")
        await me.tell(None, "all")

    stage.person("ann", speak)
    stage.person("bob")
    stage.person("eve", listener(stage, overheard=overheard))
    stage.run(1)
    assert [(message.content, message.overheard) for message in stage.log] == got


def test_others_chatter_does_not_put_off_a_time_out(stage):
    async def chatter(me):
        while True:
            await me.tell("bob", "and another thing")

    async def wait(me):
        stage.log.append(type(await attempt(me.receive(timeout=1))))
        stage.stamp()

    stage.person("ann", chatter)
    stage.person("eve", wait)
    stage.run(3)
    assert stage.log == [TimeoutError, 1]


def test_messages_wait_for_a_plan_that_listens_later(stage):
    async def speak(me):
        await me.tell("bob", "early")

    async def late(me):
        await me.sleep(3)
        stage.log.append((await me.receive(timeout=0)).content)

    stage.person("ann", speak)
    stage.person("bob", late)
    stage.run(3)
    assert stage.log == ["early"]


def test_heavy_sending_does_not_starve_receiving(stage):
    async def flood(me):
        while True:
            await me.tell(None, me.time)

    mind = stage.mind(listener(stage))
    for _ in range(20):
        mind.goal(when=True, background=True)(flood)
    stage.person("ann", mind)
    stage.person("bob", mind)
    stage.run(1)
    assert len(stage.log) == 2 * 20 * 10


def test_replying_to_a_tell_tells_the_sender(stage):
    async def greet(me):
        await me.tell("bob", "hello")
        stage.log.append((await me.receive()).content)

    async def answer(me):
        me.reply(await me.receive(), "hello yourself")

    stage.person("ann", greet)
    stage.person("bob", answer)
    stage.run(1)
    assert stage.log == ["hello yourself"]
