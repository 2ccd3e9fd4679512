"""Which goal has the body, and what becomes of the others."""

import itertools

import pytest
from mind.cast import Lamp, forever
from support import happenings


@pytest.mark.parametrize("priority", ["me.level", lambda me: me.body.level], ids=["expression", "callable"])
def test_a_priority_follows_beliefs(stage, priority):
    mind = stage.mind()
    mind.goal("steady", when=True, priority=5)(forever)
    mind.goal("moody", when=True, priority=priority)(forever)
    ann = stage.person("ann", mind)
    for ann.level in (1, 5, 6, 5, 4):
        stage.run(0.1)
        stage.log.append(stage.world.why("ann").goal)
    assert stage.log == ["steady", "steady", "moody", "moody", "steady"]


def test_a_tie_goes_to_the_goal_in_hand_then_to_the_first_declared(stage):
    mind = stage.mind()
    mind.goal("first", when="me.alarm")(forever)
    mind.goal("second", when=True)(forever)
    ann = stage.person("ann", mind)
    stage.person("bob", mind, alarm=True)
    stage.run(1)
    ann.alarm = True
    stage.run(1)
    assert [stage.world.why(id).goal for id in ("ann", "bob")] == ["second", "first"]


def test_fickle_priorities_cannot_hang_a_step(stage):
    mind, rising = stage.mind(), itertools.count()

    def priority():
        count = next(rising)
        assert count < 1000
        return count % 3

    mind.goal("one", when=True, priority=priority)(forever)
    mind.goal("other", when=True, priority=priority)(forever)
    stage.person("ann", mind)
    stage.run(1)
    assert next(rising) == 22


def test_a_background_goal_runs_beside_the_body(stage):
    async def toil(me):
        await me.do("work", 2)

    mind = stage.mind(toil, priority=9)

    @mind.goal(when=True, background=True)
    async def hum(me):
        stage.stamp()

    stage.person("ann", mind)
    stage.run(2.5)
    assert (stage.log, stage.deeds) == ([0, 1, 2], [("ann", "work")])


def interruptible(stage, plan):
    """An agent whose plan is pre-empted at 1.1 s, for a second."""
    mind = stage.mind(plan)
    mind.goal("flee", when="me.alarm", done="not me.alarm", priority=1)(forever)
    ann = stage.person("ann", mind)
    for ann.alarm in (False, True):
        stage.run(1)
    ann.alarm = False


def test_in_a_pre_empted_plan_every_await_raises_but_tell_still_sends(stage):
    async def plan(me):
        try:
            await me.do("work", 5)
        except Exception:
            stage.log.append("caught")
        finally:
            for step in (me.sleep(1), me.do("work"), me.until(True), me.receive(), me.ask("bob", "mood")):
                try:
                    await step
                except BaseException as error:
                    stage.log.append(type(error).__name__)
            await me.tell(None, "later")
            await me.tell(None, "sorry")

    heard = happenings(stage.world, "said", "requested")
    interruptible(stage, plan)
    assert stage.log == ["Cancelled"] * 5
    assert list(map(str, heard)) == ["ann requested work 5", "ann to all: later", "ann to all: sorry"]


def test_a_plan_is_re_entered_from_the_top_with_its_progress(stage):
    legs = stage.mind()

    @legs.goal
    async def count(me, name: str):
        while me.progress.setdefault("n", 0) < 3:
            await me.sleep(0.4)
            me.progress["n"] += 1
            stage.log.append((name, me.progress["n"]))

    async def plan(me):
        stage.log.append(dict(me.progress))
        me.progress["begun"] = True
        await count(me, "a")

    interruptible(stage, plan)
    stage.run(2)
    assert stage.log == [{}, ("a", 1), ("a", 2), {"begun": True}, ("a", 3)]


def test_progress_belongs_to_one_instance_and_ends_with_it(stage):
    mind = stage.mind()

    @mind.goal(when=True)
    async def visit(me, lamp: Lamp):
        stage.log.append(dict(me.progress))
        me.progress["seen"] = lamp.id

    stage.lamp("a")
    stage.lamp("b")
    stage.person("ann", mind)
    stage.run(1)
    assert stage.log == [{}] * 4


def test_a_plan_hears_of_its_success_before_it_is_pre_empted(stage):
    async def plan(me):
        stage.log.append(await me.do("light", "lamp"))

    mind = stage.mind(plan)

    @mind.goal(when="lamp.lit", every=None, priority=1)
    async def admire(me, lamp: Lamp):
        stage.log.append("admired")

    stage.lamp()
    stage.person("ann", mind)
    stage.run(5)
    assert stage.log == ["bright", "admired"]


def test_removing_an_agent_or_closing_the_world_runs_finally(stage):
    async def plan(me):
        try:
            await forever(me)
        finally:
            stage.log.append(me.id)

    stage.person("ann", plan)
    stage.person("bob", plan)
    stage.run(1)
    stage.world.remove("bob")
    assert stage.log == ["bob"]
    stage.world.close()
    assert stage.log == ["bob", "ann"]
