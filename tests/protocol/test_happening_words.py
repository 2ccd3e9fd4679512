import pytest
from mind.cast import Shot, Stage
from support import attempt, happenings

from pineal.protocol.happenings import describe_change, describe_value


@pytest.mark.parametrize(
    ("name", "value", "present", "past"),
    [
        ("pos", (1.234, 2.0), "ann is at (1.23, 2)", "ann was at (1.23, 2)"),
        ("region", "hall", "ann is in the hall", "ann was in the hall"),
        ("on_fire", True, "ann is on fire", "ann was on fire"),
        ("is_awake", False, "ann is not awake", "ann was not awake"),
        ("has_gold", False, "ann has no gold", "ann had no gold"),
        ("can_swim", True, "ann can swim", "ann could swim"),
        ("tool", None, "ann has no tool", "ann had no tool"),
        ("top_speed", 2 / 3, "ann's top speed is 0.67", "ann's top speed was 0.67"),
    ],
)
def test_a_value_in_words(name, value, present, past):
    assert (describe_value("ann", name, value), describe_value("ann", name, value, "was")) == (present, past)


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("region", None, "hall", "ann entered the hall"),
        ("region", "hall", None, "ann left the hall"),
        ("gold", 1, 2, "ann's gold went from 1 to 2"),
        ("heat", 1.001, 1.002, "ann's heat is 1"),
        ("tool", None, "axe", "ann's tool is 'axe'"),
    ],
)
def test_a_change_in_words(name, old, new, words):
    assert describe_change("ann", name, old, new) == words


def test_a_scene_reads_as_a_script():
    async def plan(me):
        await me.tell("bob", "hello", confirm=True)
        await me.ask("bob", "level")
        await attempt(me.request("bob", "work"))
        await attempt(me.request("bob", "sing"))
        await attempt(me.propose("give", "bob"))

    with Stage() as stage:
        mind = stage.mind()
        mind.agree("work")
        mind.agree("sing")
        script = happenings(stage.world, "said", "ended", "event")
        stage.person("ann", plan)
        stage.person("bob", mind)
        stage.run(4)
        stage.world.emit(Shot((99, 99)))
        stage.run(0.1)
    assert list(map(str, script)) == [
        "ann to bob: hello",
        "bob to ann: understood",
        "ann to bob: level?",
        "bob to ann: 0",
        "ann to bob: please work",
        "bob to ann: agreed",
        "bob's work succeeded",
        "bob to ann: 1",
        "ann to bob: please sing",
        "bob's sing was refused: needs me.mood == 'merry' (me.mood is 'calm')",
        "bob to ann: agreed",
        "bob to ann: I could not: needs me.mood == 'merry' (me.mood is 'calm')",
        "ann to bob: shall we give?",
        "bob to ann: no: bob does not agree to give; its mind has no agree(give)",
        "Shot at (99, 99), noticed by nobody",
    ]


def test_words_lead_what_they_name_and_each_half_of_a_joint_action_names_the_other():
    async def plan(me):
        await me.tell("bob", ["Look:", me.body, 2])
        await me.propose("give", "bob")

    with Stage() as stage:
        mind = stage.mind()
        mind.agree("give")
        script = happenings(stage.world, "said", "ended")
        stage.person("ann", plan)
        stage.person("bob", mind)
        stage.run(3)
    words = list(map(str, script))
    assert words[0] == "ann to bob: Look: ann, 2"
    assert words[-2:] == ["ann's give bob succeeded", "bob's give ann succeeded"]
