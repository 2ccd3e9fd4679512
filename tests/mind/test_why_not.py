import pytest
from mind.cast import Lamp, forever

import pineal


async def tend(me, lamp: Lamp):
    await forever(me)


async def finish(me, lamp: Lamp):
    pass


async def fail(me, lamp: Lamp):
    await me.do("sing")


def is_dark(me, lamp):
    return lamp.lit


NOT = 'ann is not trying to "tend lamp": '


@pytest.mark.parametrize(
    ("plan", "terms", "answer"),
    [
        (tend, {"priority": 2}, 'ann is trying to "tend lamp" now.'),
        (tend, {"priority": 0}, 'ann has put aside "tend lamp" (priority 0) for "follow the script" (priority 1).'),
        (
            tend,
            {"priority": 1},
            'ann has put aside "tend lamp" (priority 1) for "follow the script" (priority 1), which won the tie.',
        ),
        (
            fail,
            {"priority": 2},
            "ann tried to \"tend lamp\", but it needs me.mood == 'merry' (me.mood is 'calm'). "
            "It will try again by 0.6 s.",
        ),
        (tend, {"when": "not lamp.lit and lamp.worth > 1"}, NOT + "it needs lamp.worth > 1 (lamp.worth is 0)."),
        (tend, {"done": "not lamp.lit"}, NOT + "it is already done, since not lamp.lit."),
        (tend, {"drop": "me.level == 0"}, NOT + "it is dropped while me.level == 0."),
        (tend, {"when": is_dark}, NOT + "its `when`, is_dark(me, lamp), was false."),
        (tend, {"when": lambda: False}, NOT + "its `when` was false."),
        (finish, {"priority": 2}, NOT + "it achieved that at 0.0 s, and the goal comes back after 1 s."),
        (finish, {"priority": 2, "every": None}, NOT + "it achieved that at 0.0 s, and the goal does not come back."),
        (
            finish,
            {"priority": 2, "every": None, "when": "me.level == 0"},
            NOT + "it achieved that at 0.0 s, and the goal comes back only after me.level == 0 has been false.",
        ),
        (tend, {"when": None}, NOT + "it has no `when`, and no plan or other agent is asking for it."),
    ],
)
def test_each_kind_of_answer(stage, plan, terms, answer):
    mind = stage.mind(forever, priority=1)
    mind.goal("tend {lamp}", **{"when": True, **terms})(plan)
    stage.lamp()
    stage.person("ann", mind)
    stage.run(0.3)
    assert str(stage.world.why_not("ann", "tend lamp")) == answer


def gardener(stage, knows=(), **terms):
    mind = stage.mind()
    goal = mind.goal("tend {lamp}", **{"when": "lamp.lit", **terms})(tend)
    stage.person("ann", mind, knows=knows)
    stage.run(1)
    return goal


def test_a_goal_may_be_named_in_any_way(stage):
    stage.lamp()
    goal = gardener(stage)
    answers = {str(stage.world.why_not("ann", name)) for name in (goal, "tend", "tend {lamp}", "tend lamp")}
    assert answers == {NOT + "it needs lamp.lit (lamp.lit is False)."}
    with pytest.raises(pineal.ContractError, match="has no goal 'tned'; did you mean 'tend'"):
        stage.world.why_not("ann", "tned")


def test_old_news_is_dated(stage):
    lamp = stage.lamp(pos=(50, 0))
    gardener(stage, knows=[lamp])
    lamp.lit = True
    stage.run(1)
    assert str(stage.world.why_not("ann", "tend")) == (
        NOT + "it needs lamp.lit (lamp.lit is False); its latest news is that lamp was not lit (briefed at 0.0 s)."
    )


def test_an_unknown_or_missing_entity(stage):
    gardener(stage)
    assert str(stage.world.why_not("ann", "tend")) == 'ann is not trying to "tend {lamp}": it knows of no Lamp.'
    stage.lamp()
    stage.run(1)
    stage.world.remove("lamp")
    stage.run(1)
    assert str(stage.world.why_not("ann", "tend lamp")) == NOT + "it knows of no such Lamp (lamp went missing)."


def test_another_was_best(stage):
    stage.lamp(lit=True)
    stage.lamp("gold", lit=True, worth=9)
    gardener(stage, best="lamp.worth")
    assert str(stage.world.why_not("ann", "tend lamp")) == (
        NOT + 'it takes one at a time, the best by lamp.worth, and chose "tend gold".'
    )


def test_a_long_answer_is_cut_short(stage):
    for number in range(10):
        stage.lamp(f"lamp{number}")
    gardener(stage)
    assert str(stage.world.why_not("ann", "tend")).splitlines()[5:] == ["There are 5 more like it."]
