"""Brains in minds: as leaves of each other, pre-empted, saved, and explained."""

import copy
import gc
import weakref

import pytest
from brains.waking import wakings
from brains.yard import Log, Wolf, Worker, boast, contract, fill, saw, wave
from support import attempt, happenings, run, script

import pineal
from pineal.brains import Machine, Planner, Tree, check, do, find, parallel, selector, sequence, timeout, wait


def told(requests):
    return [str(each).partition("requested ")[2] for each in requests]


def layered(log):
    """A planner in a tree in a state in a goal."""
    planner = Planner("woodwork", "me.carried >= 3")
    tree = Tree("day", sequence(wave, planner, do("goto", "me.home")))
    machine = Machine("life")
    machine.state("wake", do=wait(0.5))
    machine.state("work", enter=lambda me: log.append("enter"), do=tree, exit=lambda me: log.append("exit"))
    machine.state("rest", final=True)
    machine.go("wake", "work", on="done")
    machine.go("work", "rest", on="done")
    mind = pineal.Mind(contract)

    @mind.goal("earn a living", when=True, every=None)
    async def earn(me):
        await machine(me)

    @mind.goal("sit out the alarm", when="me.alarm", done="not me.alarm", priority=5)
    async def cower(me):
        await me.sleep(99)

    return mind


@pytest.mark.slow
@pytest.mark.parametrize("host", [{}, {"host": "process", "lockstep": True}], ids=["inline", "process"])
def test_a_search_in_a_tree_in_a_state_in_a_goal_is_pre_empted_saved_loaded_and_explained(tmp_path, host):
    log = []
    with pineal.World(contract, strict=True) as world:
        ann, logs = fill(world, layered(log), logs=4)
        before = happenings(world, "requested")
        run(world, 20, until=lambda: ann.carried == 1)
        run(world, 0.5)
        ann.alarm = True
        run(world, 3)
        assert (world.why(ann).goal, world.why(ann).choices, log) == ("sit out the alarm", (), ["enter", "exit"])
        assert (told(before), ann.carried) == (["wave", "saw log0", "saw log1"], 1)
        world.save(tmp_path / "save")
    ann, logs = copy.deepcopy((ann, logs))
    with pineal.World(contract, strict=True, record=tmp_path / "rec", **host) as world:
        for each in logs:
            world.add(each)
        world.add(ann, layered(log))
        world.load(tmp_path / "save")
        after, ann.alarm = happenings(world, "requested"), False
        run(world, 0.5)
        why = world.why(ann)
        run(world, 20)
    assert (why.goal, why.action) == ("earn a living", "saw")
    assert [(choice.brain, choice.name, choice.chosen) for choice in why.choices] == [
        ("state machine", "life", "work"),
        ("behaviour tree", "day", "woodwork"),
        ("planner", "woodwork", "saw log1"),
    ]
    assert 'by "saw log0", "saw log1" and "saw log2", at a cost of 6.5, and is at step 2' in str(why)
    assert all(str(choice) in str(why) for choice in why.choices)
    assert (told(after), ann.waves, ann.pos) == (["saw log1", "saw log2", "goto (0.5, 0.5)"], 1, (0.5, 0.5))
    assert log == ["enter", "exit"] * (1 if host else 2)  # A worker has its own copy of the list.
    with pineal.Recording(tmp_path / "rec") as recording:
        assert recording.why("ann", at=why.time).choices == why.choices


WORK = sequence(find("log", Log, "not log.cut"), do(saw, "log"))
FLEE = sequence(find("wolf", Wolf, "visible(wolf)"), do("flee", "wolf", distance=15))


def test_a_reactive_tree_cancels_the_action_of_the_leaf_that_it_halts():
    with pineal.World(contract, strict=True) as world:
        ann, logs = fill(world, Tree("t", selector(FLEE, WORK, reactive=True)).mind(contract))
        run(world, 1.5)
        world.add(Wolf("wolf", (6.5, 0.5)))
        run(world, 1)
        assert (world.why(ann).action, logs[0].cut) == ("flee", False)
        assert "wolf was at (6.5, 0.5)" in str(world.why(ann))
        assert "log0" not in str(world.why(ann))


def test_a_tree_that_waits_is_not_woken():
    with pineal.World(contract, strict=True) as world:
        ann, _ = fill(world, Tree("t", selector(sequence("me.alarm", wave), wait(60), reactive=True)).mind(contract))
        run(world, 1)
        assert wakings(world, 5) == []
        ann.alarm = True
        run(world, 0.3)
        assert world.why(ann).action == "wave"


def test_why_a_nested_brain_failed_is_told_beside_the_fallback():
    with pineal.World(contract, strict=True) as world:
        ann, _ = fill(world, Tree("t", selector(Planner("p", "me.carried > 0"), wave)).mind(contract), logs=0)
        run(world, 0.3)
        assert world.why(ann).action == "wave"
        assert 'has no plan for "me.carried > 0": me.carried > 0 takes "saw", but it knows of no log' in str(
            world.why(ann)
        )


def test_a_name_given_as_an_argument_is_still_a_belief_and_a_repeated_choice_cites_todays_beliefs():
    seen = []
    note = do(lambda me, thing: seen.append(thing.cut), "log")
    with pineal.World(contract, strict=True) as world:
        ann, _ = fill(world, Tree("t", sequence(find("log", Log), note, "me.waves < 9", wave)).mind(contract))
        run(world, 5, until=lambda: ann.waves == 2)
        world.step(0.1)
        assert (seen[0], "waves was 2" in str(world.why(ann))) == (False, True)


@pytest.mark.parametrize(("last", "waves"), [(wait(5), 1), (sequence(wait(5), wait(5)), 2)])
def test_a_reloaded_tree_keeps_its_place_unless_its_shape_has_changed(last, waves, caplog):
    with pineal.World(contract) as world:
        ann, _ = fill(world, mind := Tree("t", sequence(wave, wait(9))).mind(contract))
        run(world, 1)
        world.reload(mind, Tree("t", sequence(wave, last)).mind(contract))
        run(world, 2)
    assert (ann.waves, "starts afresh" in caplog.text) == (waves, waves == 2)


def test_a_tree_gives_the_reason_why_a_leaf_failed():
    with pineal.World(contract, strict=True) as world:
        ann, _ = fill(world, Tree("t", selector(boast, wait(9))).mind(contract))
        run(world, 1)
        assert 'as "boast" failed (needs me.carried > 100 (me.carried is 0))' in str(world.why(ann))


def test_a_python_condition_is_polled():
    switch = []
    with pineal.World(contract, strict=True) as world:
        ann, _ = fill(world, Tree("t", sequence(check(lambda me: switch), wave)).mind(contract))
        run(world, 2)
        assert ann.waves == 0
        switch.append("on")
        run(world, 2)
        assert ann.waves > 0


def test_a_failure_reaches_the_plan_with_its_cause():
    results = []

    async def brag(me):
        results.append(await attempt(Tree("brag", boast)(me)))
        results.append(await attempt(Tree("dawdle", timeout(do("goto", (90, 0)), 1))(me)))

    with pineal.World(contract, strict=True) as world:
        ann, _ = fill(world, script(contract, brag))
        run(world, 5)
    assert (results[0].code, "me.carried > 100" in results[0].reason) == ("needs", True)
    assert "dawdle" in results[1].reason
    assert ann.pos[0] < 3


def test_plans_and_goals_are_leaves_and_run_side_by_side():
    mind, log = pineal.Mind(contract), []

    @mind.goal("cut {log}", done="log.cut")
    async def cut(me, log: Log):
        await me.do(saw, log)

    async def hum(me, tune):
        try:
            await me.sleep(99)
        finally:
            log.append(tune)

    tree = Tree("t", parallel(hum, sequence(find("log", Log), cut), succeed=1), blackboard={"tune": "la"})

    @mind.goal("work", when=True, every=None)
    async def work(me):
        await tree(me)

    with pineal.World(contract, strict=True) as world:
        ann, logs = fill(world, mind, params={"tune": "tum"})
        run(world, 1)
        assert [reason.goal for reason in world.why(ann).chain] == ["work", "cut log0"]
        run(world, 3)
    assert (logs[0].cut, log) == (True, ["tum"])


def test_a_leaf_that_crashes_fails_and_the_tree_goes_on(caplog):
    async def stumble(me):
        raise ValueError("a root")

    with pineal.World(contract) as world:
        ann, _ = fill(world, Tree("t", selector(stumble, wave)).mind(contract))
        run(world, 2)
    assert (ann.waves > 1, caplog.text.count("ValueError: a root")) == (True, 1)


def test_a_team_in_a_world_is_an_entity_that_is_only_read():
    tree = Tree("t", sequence("team.alarm", wave))
    with pineal.World(contract, strict=True) as world:
        chief = world.add(Worker("chief", (1, 1)))
        ann, _ = fill(world, tree.mind(contract), params={"team": "chief"})
        run(world, 1)
        assert ann.waves == 0
        chief.alarm = True
        run(world, 1)
        assert ann.waves == 1


def test_in_turns_it_does_one_action_a_turn():
    with pineal.World(contract, strict=True) as world:
        ann, _ = fill(world, Tree("t", sequence(wave, wave)).mind(contract))
        waves = []
        for _ in range(4):
            world.turn(ann)
            waves.append(ann.waves)
    assert waves == [1, 2, 3, 4]


def test_a_world_that_is_dropped_unclosed_makes_no_noise(caplog):
    """An error in a finaliser would be a warning, and so fail this test."""
    world = pineal.World(contract, strict=True)
    ann, _ = fill(world, layered([]), logs=4)
    run(world, 2)
    assert len(world.why(ann).choices) == 3
    dropped = weakref.ref(world)
    del world
    gc.collect()
    assert (dropped(), caplog.text) == (None, "")


@pytest.mark.parametrize(
    ("root", "words"),
    [
        (do("sow", "me"), "no action 'sow'.*saw"),
        ("me.alarum", "alarm"),
        (sequence(find("log", Log), "log.cutt"), "cut"),
        (saw, "reads 'log', which nothing puts on the blackboard"),
        (do(saw, 1, 2), "is given 2 arguments"),
    ],
)
def test_mistakes_are_found_when_the_mind_is_made(root, words):
    with pytest.raises(pineal.ContractError, match=words):
        Tree("t", root).mind(contract)
