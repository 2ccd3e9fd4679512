"""Plans, sub-goals, failure and retrying."""

import itertools

import pytest
from mind.cast import Lamp, forever
from support import attempt

import pineal


def test_plans_are_tried_in_turn_and_only_where_they_apply(stage):
    mind = stage.mind()

    @mind.goal("cheer up", when=True, every=None)
    async def cheer(me):
        stage.log.append("first")
        await me.do("sing")

    @cheer.plan(when="me.alarm")
    async def unfit(me):
        stage.log.append("unfit")

    @cheer.plan(when="me.mood == 'calm'")
    async def fit(me):
        stage.log.append("fit")

    @cheer.plan
    async def spare(me):
        stage.log.append("spare")

    stage.person("ann", mind)
    stage.run(3)
    assert stage.log == ["first", "fit"]


def test_a_failure_cascades_outward_through_every_plan(stage):
    mind = stage.mind()

    def failing(name):
        async def plan(me):
            stage.log.append(name)
            raise pineal.ActionFailed(f"{name} broke", code=name)

        return plan

    inner = mind.goal("inner")(failing("a"))
    inner.plan(failing("b"))

    @mind.goal("middle")
    async def middle(me):
        await inner(me)

    middle.plan(failing("c"))

    @mind.goal("outer", when=True, every=None)
    async def outer(me):
        error = await attempt(middle(me))
        stage.log.append((error.code, error.reason))

    stage.person("ann", mind)
    stage.run(1)
    assert stage.log == ["a", "b", "c", ("c", "c broke")]


def test_a_sub_goal_takes_arguments_and_returns_its_result(stage):
    mind = stage.mind()

    @mind.goal("weigh {lamp}")
    async def weigh(me, lamp: Lamp, times: int = 2):
        return lamp.worth * times

    @mind.goal(when=True, every=None)
    async def main(me):
        stage.log.extend([await weigh(me, "lamp"), await weigh(me, times=3, lamp=me.beliefs.get("lamp"))])
        stage.log.append((await attempt(weigh(me, "ghost"))).code)

    stage.lamp(worth=5)
    stage.person("ann", mind)
    stage.run(0)
    assert stage.log == [10, 15, "unknown_target"]


def test_the_back_off_doubles_from_half_a_second_to_eight(stage):
    async def fail(me):
        stage.stamp()
        raise pineal.ActionFailed

    stage.person("ann", fail)
    stage.run(32)
    assert [b - a for a, b in itertools.pairwise(stage.log)] == [0.5, 1, 2, 4, 8, 8, 8]


def test_a_failed_goal_retries_when_a_belief_that_it_read_changes_and_no_other(stage):
    async def plan(me):
        stage.stamp()
        if not me.beliefs.get("lamp").lit:
            raise pineal.ActionFailed

    lamp, ann = stage.lamp(), stage.person("ann", plan)
    stage.run(8)
    lamp.worth, ann.mood = 3, "sad"
    stage.run(1)
    lamp.lit = True
    stage.run(20)
    assert stage.log == [0, 0.5, 1.5, 3.5, 7.5, 9.1]


@pytest.mark.parametrize("by_id", [False, True])
def test_a_failure_about_an_entity_is_retried_when_that_changes(stage, by_id):
    async def plan(me):
        stage.stamp()
        raise pineal.ActionFailed("in the way", about="lamp" if by_id else lamp)

    lamp = stage.lamp()
    stage.person("ann", plan)
    stage.run(2)
    lamp.worth = 1
    stage.run(0.1)
    assert stage.log == [0, 0.5, 1.5, 2.1]


def test_a_refused_action_is_retried_when_what_it_needs_changes(stage):
    async def plan(me):
        await me.do("sing")

    ann = stage.person("ann", plan)
    stage.run(9)
    ann.mood = "merry"
    stage.run(0.2)
    assert stage.deeds == [("ann", "sing")]


def test_a_lesser_goal_has_the_body_while_a_failed_one_rests(stage):
    mind = stage.mind(forever)

    @mind.goal("fail", when=True, priority=1)
    async def fail(me):
        raise pineal.ActionFailed

    stage.person("ann", mind)
    stage.run(0.2)
    assert stage.world.why("ann").goal == "follow the script"


def test_a_plan_that_returns_with_done_false_has_failed(stage):
    mind = stage.mind()

    @mind.goal("be merry", done="me.mood == 'merry'")
    async def cheer(me):
        pass

    @mind.goal(when=True, every=None)
    async def main(me):
        stage.log.append(await attempt(cheer(me)))

    stage.person("ann", mind)
    stage.run(0)
    assert stage.log[0].code == "not_done"
    assert stage.log[0].reason == "the plan ended without meeting me.mood == 'merry' (me.mood is 'calm')"


def test_a_sub_goal_that_is_already_done_runs_no_plan(stage):
    mind = stage.mind()

    @mind.goal(done="me.mood == 'calm'")
    async def calm(me):
        stage.log.append("ran")

    @mind.goal(when=True, every=None)
    async def main(me):
        await calm(me)
        stage.stamp()

    stage.person("ann", mind)
    stage.run(1)
    assert stage.log == [0]


@pytest.mark.parametrize("passed", [lambda me: me.beliefs.get("lamp"), lambda me: "lamp"], ids=["belief", "id"])
def test_done_watches_an_entity_in_a_parameter_with_no_annotation(stage, passed):
    mind = stage.mind()

    @mind.goal(done="thing.lit")
    async def watch(me, thing):
        await forever(me)

    @mind.goal(when=True, every=None)
    async def main(me):
        await watch(me, passed(me))
        stage.stamp()

    lamp = stage.lamp()
    stage.person("ann", mind)
    stage.run(1)
    lamp.lit = True
    stage.run(1)
    assert stage.log == [1.1]


def test_a_dropped_sub_goal_fails_its_caller_which_tries_again(stage):
    mind = stage.mind()
    nap = mind.goal("nap", drop="me.alarm")(forever)

    @mind.goal(when=True)
    async def main(me):
        stage.stamp()
        await nap(me)

    ann = stage.person("ann", mind)
    stage.run(1)
    ann.alarm = True
    stage.run(1)
    assert stage.log == [0, 1.6]


def test_endless_recursion_is_a_crash_that_names_the_mend(stage):
    mind = stage.mind()

    @mind.goal(when=True)
    async def again(me):
        await again(me)

    stage.person("ann", mind)
    with pytest.raises(RecursionError, match="repeat with a loop"):
        stage.run(0)


def test_the_deepest_nesting_can_be_cancelled(stage):
    mind = stage.mind()

    @mind.goal
    async def dive(me, depth: int):
        try:
            await (dive(me, depth - 1) if depth else forever(me))
        finally:
            stage.log.append(depth)

    @mind.goal(when=True, done="me.alarm")
    async def main(me):
        await dive(me, 99)

    ann = stage.person("ann", mind)
    stage.run(0)
    ann.alarm = True
    stage.run(0.1)
    assert stage.log == list(range(100))
