"""`when`, `done`, `drop`, `best` and `every`."""

import pytest
from mind.cast import Lamp, Person, Shot, forever
from support import happenings

import pineal


def test_when_adopts_a_goal_for_each_entity_that_fits_nearest_first(stage):
    mind = stage.mind()

    @mind.goal("light {lamp}", when="not lamp.lit")
    async def brighten(me, lamp: Lamp):
        await me.do("light", lamp)

    stage.lamp("far", (6.5, 0.5))
    stage.lamp("near", (2.5, 0.5))
    stage.lamp("lit", lit=True)
    stage.lamp("unseen", (90.5, 0.5))
    stage.person("ann", mind)
    stage.run(10)
    assert stage.deeds == [("ann", "light", "near"), ("ann", "light", "far")]


def test_two_parameters_take_every_pair_of_other_entities(stage):
    mind = stage.mind()

    @mind.goal(when="a.level < b.level", every=None)
    async def compare(me, a: Person, b: Person):
        stage.log.append((a.id, b.id))

    stage.person("ann", mind)
    for level, id in enumerate("xyz", 1):
        stage.world.add(Person(id, level=level))
    stage.run(1)
    assert sorted(stage.log) == [("x", "y"), ("x", "z"), ("y", "z")]


def test_a_goal_with_no_when_is_never_adopted(stage):
    mind = stage.mind()
    mind.goal("wait")(forever)
    stage.person("ann", mind)
    stage.run(1)
    assert stage.world.why("ann").goal is None


def test_when_does_not_cut_a_running_plan_short(stage):
    mind = stage.mind()

    @mind.goal(when="me.alarm")
    async def react(me):
        await me.do("work", 2)

    ann = stage.person("ann", mind, alarm=True)
    stage.run(0.5)
    ann.alarm = False
    stage.run(5)
    assert stage.deeds == [("ann", "work")]


def test_when_is_checked_at_each_start(stage):
    mind = stage.mind()

    @mind.goal(when="me.mood == 'calm'")
    async def rest(me):
        stage.stamp()
        await forever(me)

    mind.goal("flee", when="me.alarm", done="not me.alarm", priority=1)(forever)
    ann = stage.person("ann", mind)
    stage.run(1)
    ann.alarm, ann.mood = True, "shaken"
    stage.run(1)
    ann.alarm = False
    stage.run(1)
    assert stage.log == [0]
    assert stage.world.why("ann").goal is None


@pytest.mark.parametrize(
    ("options", "times"), [({}, [0, 1, 2, 3]), ({"every": 1.5}, [0, 1.5, 3]), ({"every": None}, [0])]
)
def test_an_achieved_goal_comes_back_after_every(stage, options, times):
    mind = stage.mind()

    @mind.goal(when=True, **options)
    async def tick(me):
        stage.stamp()

    stage.person("ann", mind)
    stage.run(3)
    assert stage.log == times


def test_every_zero_comes_back_once_a_step(stage):
    mind = stage.mind()

    @mind.goal(when=True, every=0)
    async def tick(me):
        stage.stamp()

    stage.person("ann", mind)
    stage.run(0.3)
    assert stage.log == [0, 0.1, 0.2, 0.3]


def test_every_none_waits_until_when_has_been_false(stage):
    mind = stage.mind()

    @mind.goal(when="me.alarm", every=None)
    async def react(me):
        stage.stamp()

    ann = stage.person("ann", mind)
    for ann.alarm in (True, True, False, True):
        stage.run(2)
    assert stage.log == [0, 6.1]


@pytest.mark.parametrize("ending", ["done", "drop"])
def test_done_and_drop_cancel_the_plan_and_its_requests(stage, ending):
    mind = stage.mind()

    @mind.goal(when=True, **{ending: "me.alarm"})
    async def toil(me):
        try:
            await me.do("work", 5)
        finally:
            stage.stamp()

    ann, ended = stage.person("ann", mind), happenings(stage.world, "ended")
    stage.run(1)
    ann.alarm = True
    stage.run(10)
    assert (stage.log, stage.deeds) == ([1.1], [])
    assert [each.data["state"] for each in ended] == ["cancelled"]


def test_a_dropped_goal_comes_back_when_drop_is_false(stage):
    mind = stage.mind()
    mind.goal("rest", when=True, drop="me.alarm")(forever)
    ann = stage.person("ann", mind)
    for ann.alarm in (False, True, False):
        stage.run(0.1)
        stage.log.append(stage.world.why("ann").goal)
    assert stage.log == ["rest", None, "rest"]


def test_best_takes_one_at_a_time_with_no_gap_for_a_lesser_goal(stage):
    async def idle(me):
        stage.log.append("idle")

    mind = stage.mind(idle)

    @mind.goal(when="not lamp.lit", best="lamp.worth", priority=1)
    async def brighten(me, lamp: Lamp):
        stage.log.append(lamp.id)
        await me.do("light", lamp)

    for id, worth in {"tin": 1, "gold": 9, "brass": 4}.items():
        stage.lamp(id, worth=worth)
    stage.person("ann", mind)
    stage.run(5)
    assert stage.log == ["gold", "brass", "tin", "idle"]


def test_a_best_that_fails_makes_way_for_the_next(stage):
    mind = stage.mind()

    @mind.goal(when="not lamp.lit", best=lambda me, lamp: lamp.worth)
    async def brighten(me, lamp: Lamp):
        if lamp == "gold":
            raise pineal.ActionFailed
        await me.do("light", lamp)

    stage.lamp("gold", worth=9)
    stage.lamp("tin", worth=1)
    stage.person("ann", mind)
    stage.run(1.5)
    assert stage.deeds == [("ann", "light", "tin")]


def test_a_missing_entity_drops_its_goal_and_a_returning_one_brings_it_back(stage):
    mind = stage.mind()

    @mind.goal("guard {lamp}", when=True)
    async def guard(me, lamp: Lamp):
        await forever(me)

    lamp = stage.lamp()
    stage.person("ann", mind)
    stage.run(1)
    stage.world.remove(lamp)
    stage.run(1)
    assert stage.world.why("ann").goal is None
    assert stage.world.why("ann").failure == '"guard lamp" was dropped at 1.1 s, since lamp is missing'
    stage.world.add(lamp)
    stage.run(0.1)
    assert stage.world.why("ann").goal == "guard lamp"


def test_a_goal_answers_each_event_once_and_outlasts_it(stage):
    mind = stage.mind()

    @mind.goal(when="shot.loud")
    async def investigate(me, shot: Shot):
        await me.sleep(7)
        stage.log.append(shot.pos)

    stage.person("ann", mind)
    stage.world.emit(Shot((2, 2)))
    stage.world.emit(Shot((3, 3)))
    stage.world.emit(Shot((4, 4), loud=False))
    stage.run(30)
    assert stage.log == [(2, 2), (3, 3)]


def test_held_starts_again_after_a_break(stage):
    mind = stage.mind()

    @mind.goal(when="held(me.alarm, 2)", every=None)
    async def react(me):
        stage.stamp()

    ann = stage.person("ann", mind, alarm=True)
    stage.run(1.5)
    ann.alarm = False
    stage.run(0.1)
    ann.alarm = True
    stage.run(5)
    assert stage.log == [3.7]


def test_an_age_is_polled_at_the_think_rate_and_each_agent_at_its_own_moment(stage):
    mind = stage.mind(think_rate=1)

    @mind.goal(when="age(lamp) > 1.25", every=None)
    async def miss(me, lamp: Lamp):
        stage.stamp()

    lamp = stage.lamp(pos=(50, 50))
    for number in range(100):
        stage.person(f"p{number}", mind, knows=[lamp])
    stage.run(5)
    assert len(stage.log) == 100
    assert sorted(set(stage.log)) == [round(1.3 + tenth / 10, 1) for tenth in range(10)]
    assert max(map(stage.log.count, stage.log)) <= 20


def test_a_goal_for_an_event_is_achieved_once_even_if_its_when_comes_and_goes(stage):
    mind = stage.mind()

    @mind.goal("duck", when="me.alarm")
    async def duck(me, shot: Shot):
        stage.log.append("duck")
        await me.sleep(0.5)

    ann = stage.person("ann", mind)
    stage.world.emit(Shot((1, 1)))
    for alarm in (True, False, True, False, True):
        ann.alarm = alarm
        stage.run(0.4)
    assert stage.log == ["duck"]


@pytest.mark.parametrize(
    ("best", "worths", "chosen"),
    [
        ("lamp.worth * 2 - distance(me, lamp)", [1, 3, 3], "lamp1"),
        ("-distance(lamp, (3.5, 0.5)) + me.level", [0, 0, 0], "lamp2"),
        ("6 / lamp.worth", [0, 3, 2], "lamp2"),
        ("lamp.worth + 1", [None, "much", -5], "lamp2"),
        ("lamp.worth * 2", ["a", -1, -2], "lamp1"),
        ("lamp.worth", [float("nan"), 1, 2], "lamp2"),
        ("lamp.worth", [True, 0, -1], "lamp1"),
        ("1 / lamp.worth if lamp.worth else 9", [2, 0, 1], "lamp1"),
    ],
)
def test_best_passes_over_what_comes_to_no_number(stage, best, worths, chosen):
    mind = stage.mind()

    @mind.goal(when=True, best=best)
    async def admire(me, lamp: Lamp):
        stage.log.append(lamp.id)
        await me.sleep(9)

    for number, worth in enumerate(worths):
        stage.world.add(Lamp(f"lamp{number}", (1.5 + number, 0.5), worth=worth))
    stage.person("ann", mind)
    stage.run(1)
    assert stage.log == [chosen]
