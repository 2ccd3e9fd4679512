import pytest
from mind.cast import Lamp, Person, Shot
from support import probe

import pineal


def ann(stage, **options):
    return probe(stage.world, stage.contract, Person("ann"), **options)


def test_each_belief_has_a_source(stage):
    async def gossip(me):
        await me.tell("ann", me.beliefs.get("told"))

    stage.lamp("seen")
    stage.person("bob", gossip, knows=[stage.lamp("told", (60, 0))])
    me = ann(stage, knows=[stage.lamp("briefed", (50, 0))])
    stage.run(0.2)
    assert {id: me.beliefs.source(id) for id in ("ann", "seen", "briefed", "told")} == {
        "ann": ("self", None),
        "seen": ("perceived", "sight"),
        "briefed": ("briefed", None),
        "told": ("told", "bob"),
    }


def test_seeing_a_static_fact_confirms_a_briefing(stage):
    class Sign:
        id, pos, text = "sign", (2, 2), "exit"

    stage.contract.expose(Sign, static="text")
    me = ann(stage, knows=[stage.world.add(Sign())])
    assert me.beliefs.source("sign", "text") == ("perceived", "sight")


def test_a_belief_out_of_view_stays_and_ages_in_the_games_own_words(stage):
    stage.contract.time_words(a_while=2, long_ago=6, stale=4)
    lamp, body = stage.lamp(), Person("ann")
    me = probe(stage.world, stage.contract, body)
    stage.run(3)
    assert (me.beliefs.age(lamp), me.beliefs.visible(lamp)) == (0, True)
    body.pos, lamp.lit = (50, 50), True
    for seconds in (1, 1, 2, 2):
        stage.run(seconds)
        stage.log.append((round(me.beliefs.age(lamp, "lit"), 3), me.beliefs.ago(lamp), me.beliefs.stale(lamp)))
    assert stage.log == [(1, "just now", False), (2, "a while", False), (4, "a while", True), (6, "long ago", True)]
    assert (me.beliefs.get(lamp).lit, me.beliefs.visible(lamp)) == (False, False)


def test_history_tells_what_was_witnessed_from_what_was_found(stage):
    stage.contract.region("kitchen", (4, 0, 6, 2))
    walker = stage.world.add(Person("cat", (3.5, 0.5)))
    me = ann(stage)
    stage.run(1)
    for walker.pos in ((4.5, 0.5), (6.5, 0.5)):
        stage.run(1)
    assert [(round(each.time, 3), str(each)) for each in me.beliefs.history("cat", "region")] == [
        (0, "cat is in no region"),
        (1.1, "cat entered the kitchen"),
        (2.1, "cat left the kitchen"),
    ]


@pytest.mark.parametrize(("history", "kept"), [(0, []), (2, [3, 4])])
def test_history_is_bounded(stage, history, kept):
    async def catch(me):
        stage.log.append(me)

    lamp = stage.lamp()
    stage.person("ann", stage.mind(catch, history=history))
    for lamp.worth in range(5):
        stage.run(0.1)
    assert [each.new for each in stage.log[0].beliefs.history(lamp, "worth")] == kept


def test_all_gives_others_nearest_first_and_skips_the_missing(stage):
    for id, x in {"c": 3, "a": 5, "b": 2, "gone": 1}.items():
        stage.lamp(id, (x, 0.5), lit=id != "c")
    me = ann(stage)
    stage.world.remove("gone")
    stage.run(0.1)
    assert me.beliefs.all() == me.beliefs.all("Lamp") == ["b", "c", "a"]
    assert me.beliefs.all(Lamp, lit=True) == ["b", "a"]
    assert me.beliefs.missing("gone")
    assert me.beliefs.get("gone").lit
    assert me.beliefs.get("never") is None


def test_beliefs_are_read_only_and_keep_secrets(stage):
    stage.world.add(Person("bob"))
    me = ann(stage)
    assert me.body.secret == "hush"
    with pytest.raises(AttributeError, match=r"read-only; change ann\.mood with an action"):
        me.body.mood = "merry"
    with pytest.raises(AttributeError, match=r"ann does not know bob\.secret: it is private"):
        _ = me.beliefs.get("bob").secret
    with pytest.raises(pineal.ContractError, match="did you mean 'lit'"):
        me.beliefs.all(Lamp, litt=True)


def test_old_beliefs_and_events_fade_but_not_what_is_in_view(stage):
    async def plan(me):
        for _ in range(3):
            stage.log.append(sorted(each.id for each in me.beliefs.all()))
            await me.sleep(4)

    stage.lamp("near")
    stage.person("ann", stage.mind(plan, forget_after=3), knows=[stage.lamp("far", (50, 0))])
    stage.world.emit(Shot((1, 1)))
    stage.run(9)
    assert stage.log == [["far", "near", "shot#1"], ["near", "shot#1"], ["near"]]


def test_what_is_forgotten_while_in_view_is_perceived_afresh(stage):
    stage.lamp(worth=3)
    me = ann(stage)
    me.beliefs.forget("lamp")
    assert me.beliefs.get("lamp") is None
    stage.run(0.1)
    assert me.beliefs.get("lamp").worth == 3


def teller(stage, lamp, at):
    """bob is briefed on the lamp now, never sees it, and tells ann of it at the time `at`."""

    async def gossip(me):
        await me.sleep(at - me.time)
        await me.tell("ann", me.beliefs.get("lamp"))

    stage.person("bob", gossip, (-12, 0.5), knows=[lamp])


def has_heard_from_the_teller(me):
    """He is out of sight, so only a message can have introduced him."""
    return me.beliefs.get("bob") is not None


def test_its_own_senses_beat_what_it_is_told(stage):
    lamp, me = stage.lamp(), ann(stage)
    stage.run(1)
    lamp.worth = 1
    teller(stage, lamp, at=2)
    lamp.worth = 2
    stage.run(2)
    assert has_heard_from_the_teller(me)
    assert (me.beliefs.get("lamp").worth, me.beliefs.source("lamp", "worth")) == (2, ("perceived", "sight"))


def test_newer_hearsay_beats_older_news_and_keeps_its_date(stage):
    lamp = stage.lamp(pos=(50, 0))
    me = ann(stage, knows=[lamp])
    stage.run(1)
    lamp.worth = 1
    teller(stage, lamp, at=2)
    stage.run(4)
    assert (me.beliefs.get("lamp").worth, me.beliefs.source("lamp", "worth")) == (1, ("told", "bob"))
    assert me.beliefs.age("lamp") == pytest.approx(4)


def test_older_hearsay_does_not_bring_back_what_was_found_missing(stage):
    lamp, me = stage.lamp(), ann(stage)
    stage.run(1)
    teller(stage, lamp, at=3)
    stage.run(1)
    stage.world.remove(lamp)
    stage.run(2)
    assert has_heard_from_the_teller(me)
    assert me.beliefs.missing("lamp")


def test_hearsay_of_an_earlier_bearer_of_an_id_is_ignored(stage):
    lamp = stage.lamp()
    teller(stage, lamp, at=1)
    stage.world.remove(lamp)
    stage.world.add(Person("lamp", mood="odd"))
    me = ann(stage)
    stage.run(2)
    assert has_heard_from_the_teller(me)
    assert me.beliefs.get("lamp").mood == "odd"


def test_a_private_property_is_told_only_on_purpose(stage):
    async def confide(me):
        await me.tell("ann", me.body)
        await me.sleep(1)
        await me.tell("ann", me.beliefs.report(me.body, "secret"))

    stage.person("bob", confide, secret="gold")
    me = ann(stage)
    stage.run(0.5)
    assert not hasattr(me.beliefs.get("bob"), "secret")
    stage.run(1)
    assert me.beliefs.get("bob").secret == "gold"
