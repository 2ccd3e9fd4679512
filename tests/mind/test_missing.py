"""Goals that are to `include_missing` entities."""

import pytest
from mind.cast import Lamp, Stage, forever

import pineal

WHERE = (6.5, 0.5)


def searcher(stage, **terms):
    mind = stage.mind()

    @mind.goal("search for {lamp}", include_missing=True, **{"when": "not visible(lamp)", "every": None} | terms)
    async def search(me, lamp: Lamp):
        await me.do("goto", lamp.pos)
        stage.log.append((lamp.id, me.body.pos, me.beliefs.missing(lamp)))

    return mind


def steal(stage, *lamps):
    stage.run(0.5)
    for lamp in lamps:
        stage.world.remove(lamp)


@pytest.mark.parametrize("terms", [{}, {"when": "0 < age(lamp) < 2", "every": 1}, {"when": True}])
def test_it_goes_to_where_the_entity_was_last_seen(stage, terms):
    lamp = stage.lamp(pos=WHERE)
    stage.person("ann", searcher(stage, **terms))
    steal(stage, lamp)
    stage.run(10)
    assert stage.log == [("lamp", WHERE, True)]


@pytest.mark.parametrize("every", [None, 60])
def test_best_chooses_among_the_missing(stage, every):
    lamps = stage.lamp("tin", worth=1), stage.lamp("gold", WHERE, worth=9)
    stage.person("ann", searcher(stage, best="lamp.worth", every=every))
    steal(stage, *lamps)
    stage.run(10)
    assert [id for id, *_ in stage.log] == ["gold", "tin"]


def test_an_achieved_goal_does_not_come_back_because_its_entity_goes_missing(stage):
    lamp = stage.lamp()
    stage.person("ann", searcher(stage, when=True))
    stage.run(2)
    steal(stage, lamp)
    stage.run(2)
    assert stage.log == [("lamp", lamp.pos, False)]


def test_finding_it_can_end_the_search(stage):
    lamp = stage.lamp(pos=WHERE)
    stage.person("ann", searcher(stage, done="visible(lamp)"))
    steal(stage, lamp)
    stage.run(1)
    assert stage.world.why("ann").goal == "search for lamp"
    stage.world.add(lamp)
    stage.run(5)
    assert (stage.world.why("ann").goal, stage.world.why("ann").failure, stage.log) == (None, None, [])


def test_forgetting_the_entity_still_drops_it(stage):
    mind, lamp = stage.mind(), stage.lamp()

    @mind.goal("mourn {lamp}", when="not visible(lamp)", include_missing=True)
    async def mourn(me, lamp: Lamp):
        me.beliefs.forget(lamp)
        await forever(me)

    stage.person("ann", mind)
    steal(stage, lamp)
    stage.run(1)
    assert stage.world.why("ann").failure.endswith("since lamp is forgotten")


@pytest.mark.parametrize(("included", "outcome"), [(True, "lamp"), (False, "dropped")])
def test_a_sub_goal_says_so_for_itself(stage, included, outcome):
    mind, lamp = stage.mind(), stage.lamp()

    @mind.goal(include_missing=included)
    async def name(me, lamp: Lamp):
        return lamp.id

    @mind.goal(when="not visible(lamp)", every=None, include_missing=True)
    async def report(me, lamp: Lamp):
        try:
            stage.log.append(await name(me, lamp))
        except pineal.ActionFailed as failure:
            stage.log.append(failure.code)

    stage.person("ann", mind)
    steal(stage, lamp)
    stage.run(1)
    assert stage.log == [outcome]


@pytest.mark.parametrize(("seconds", "left"), [(1, [("lamp", WHERE, True)]), (5, [])])
def test_a_load_goes_on_with_a_search_and_does_not_repeat_one(stage, tmp_path, seconds, left):
    lamp = stage.lamp(pos=WHERE)
    ann = stage.person("ann", searcher(stage))
    steal(stage, lamp)
    stage.run(seconds)
    stage.world.save(tmp_path / "save")
    with Stage() as later:
        later.person("ann", searcher(later), ann.pos)
        later.world.load(tmp_path / "save")
        later.run(10)
        assert later.log == left


def test_why_not_speaks_of_the_missing_entity_and_so_does_a_recording(tmp_path):
    with Stage(record=tmp_path / "run") as stage:
        lamp = stage.lamp()
        stage.person("ann", searcher(stage, when="lamp.lit"))
        steal(stage, lamp)
        stage.run(1)
        said = str(stage.world.why_not("ann", "search"))
    assert said.startswith('ann is not trying to "search for lamp": it needs lamp.lit')
    with pineal.Recording(tmp_path / "run") as recording:
        assert str(recording.why_not("ann", "search")) == said
