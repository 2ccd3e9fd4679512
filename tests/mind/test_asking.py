import pytest
from mind.cast import Lamp, Stage
from support import attempt

import pineal


def ask(stage, mind, *question, **options):
    """What comes of ann's asking bob."""

    async def plan(me):
        stage.log.append(await attempt(me.ask("bob", *question, **options)))

    stage.person("ann", plan)
    stage.person("bob", mind, mood="merry")
    stage.run(12)
    return stage.log.pop()


def test_a_public_property_answers_for_itself(stage):
    assert ask(stage, None, "mood") == "merry"


def test_a_private_property_is_refused(stage):
    error = ask(stage, None, "secret")
    assert (error.code, error.reason) == ("refused", "bob keeps its secret to itself")


def test_a_declared_answer_gets_the_sender_and_beliefs(stage):
    mind = stage.mind()

    @mind.answer("price of")
    def price(me, sender, lamp: Lamp, times: int = 2):
        return me.id, sender.mood, lamp.worth * times

    assert ask(stage, mind, "price of", stage.lamp(worth=4)) == ("bob", "calm", 8)


@pytest.mark.parametrize(
    ("args", "code", "reason"),
    [
        ((1,), "refused", "bob will not say, since it needs n > 1"),
        ((2,), "shy", "not now"),
        (("two",), "bad_arguments", "count's n must be a whole number, not 'two'"),
    ],
)
def test_a_declared_answer_refuses_with_a_reason(stage, args, code, reason):
    mind = stage.mind()

    @mind.answer("count", when="n > 1")
    def count(me, sender, n: int):
        raise pineal.ActionFailed("not now", code="shy")

    error = ask(stage, mind, "count", *args)
    assert (error.code, error.reason) == (code, reason)


@pytest.mark.parametrize("seed", range(8))
def test_a_plan_receives_a_repeated_question_once_and_may_think_first(seed):
    async def ponder(me):
        while True:
            message = await me.receive()
            stage.log.append(message.content)
            await me.sleep(2)
            me.reply(message, 42)
            me.reply(message, 43)

    with Stage(seed=seed) as stage:
        stage.contract.channel("voice", loss=0.3)
        assert ask(stage, ponder, "meaning", "life") == 42
        assert stage.log == [{"name": "meaning", "args": ("life",)}]


def test_a_plan_may_refuse(stage):
    async def rebuff(me):
        me.reply(await me.receive(), refuse="go away")

    error = ask(stage, rebuff, "why")
    assert (error.code, error.reason) == ("refused", "go away")


def test_a_misspelt_question_suggests_the_nearest(stage):
    error = ask(stage, None, "mod")
    assert (error.code, error.reason) == ("not_understood", "bob has no answer to 'mod'; did you mean 'mood'?")


def test_silence_times_out(stage):
    stage.contract.channel("voice", loss=1)
    error = ask(stage, None, "mood", timeout=3)
    assert (type(error), str(error)) == (TimeoutError, 'bob did not answer "mood" within 3 s')


def test_a_channel_that_carries_no_questions_refuses_at_once(stage):
    stage.contract.channel("horn", says="tell")
    assert ask(stage, None, "mood", channel="horn").code == "not_allowed"


@pytest.mark.parametrize(
    "function", [lambda me, sender: 1 / 0, lambda me, sender: object()], ids=["raises", "not data"]
)
def test_a_crash_in_an_answer_reaches_the_asker_as_a_failure(lenient, caplog, function):
    mind = lenient.mind()
    mind.answer("sum")(function)
    assert ask(lenient, mind, "sum").code == "crashed"
    assert len(caplog.records) == 1
