import pytest
from brains.reloading import reloaded
from brains.waking import wakings
from brains.yard import Log, Wolf, Worker, contract, fill, saw, wave
from support import happenings, run

import pineal
from pineal.brains import Layers, Rules, Table, do, find, sequence, wait


@pytest.fixture
def world():
    with pineal.World(contract, strict=True) as world:
        yield world


def woodcutter():
    brain = Rules("woodcutter", blackboard={"nerve": 3})
    brain.rule(find("wolf", Wolf, "distance(me, wolf) < nerve"), do("goto", "me.home"), hold=1)
    brain.rule(find("log", Log, "not log.cut"), saw)
    return brain


def layered():
    brain = Layers("layered")
    brain.layer("chores", sequence(wave, do("goto", (2.5, 3.5)), wait(1), woodcutter()))
    brain.layer("run home", do("goto", "me.home"), when="me.alarm", hold=0.5)
    return brain


def tabled():
    brain = Table("tabled", "me.alarm")
    brain.row([False, True], do("goto", (3.5, 3.5)))
    brain.row([True, False], do("goto", "me.home"))
    brain.row([False, False], wave)
    brain.row([], do("goto", (1.5, 0.5)))
    return brain


def history(make, every=0, **options):
    """What happens in 12 s, with a save and a load into a new world after `every` steps."""
    world, mind, seen = pineal.World(contract, strict=True, **options), make().mind(contract), []
    ann, logs = fill(world, mind)
    for step in range(1, 121):
        ann.alarm = 12 < step < 25
        world.step(0.1)
        seen.append((round(ann.pos[0], 6), round(ann.pos[1], 6), ann.carried, ann.waves))
        if every and step % every == 0:
            world = reloaded(world, contract, ann, mind, logs)
    world.close()
    return seen


@pytest.mark.parametrize("make", [woodcutter, layered, tabled])
def test_saving_and_loading_changes_nothing(make):
    unbroken = history(make)
    assert sum(unbroken[-1][2:]) >= 2
    assert history(make, every=3) == unbroken


def test_they_run_the_same_in_a_worker():
    def all_three():
        brain = Rules("all")
        brain.rule("me.waves < 2", tabled())
        brain.rule(True, layered())
        return brain

    assert history(all_three, host="process", lockstep=True) == history(all_three)


@pytest.mark.parametrize(("params", "carried"), [(None, 0), ({"nerve": 1}, 2)])
def test_traits_come_from_params(world, params, carried):
    ann, _ = fill(world, woodcutter().mind(contract), params=params)
    world.add(Wolf("wolf", (3.5, 2.0)))
    run(world, 6)
    assert ann.carried == carried


def test_a_refused_action_rests_while_the_next_rule_has_the_body(world):
    brain = Rules("r", rest=2)
    brain.rule(True, "boast")
    brain.rule(True, wave)
    ann, _ = fill(world, brain.mind(contract))
    ended = happenings(world, "ended")
    run(world, 5)
    assert [each.data["action"] for each in ended].count("boast") == 3
    assert ann.waves >= 6


def test_a_subsumed_layer_does_not_repeat_what_it_had_done():
    seen = history(layered)
    assert seen[10][:2] != seen[26][:2] == (0.5, 0.5)
    assert next(waves for *_, carried, waves in seen if carried == 2) == 1


def test_a_table_counts_a_percept_once_for_each_action(world):
    brain = Table("t", "me.waves > 0")
    brain.row([False], wave)
    brain.row([False, True], wave)
    brain.row([False, True, True], do("goto", (2.5, 0.5)))
    ann, _ = fill(world, brain.mind(contract))
    run(world, 4)
    assert (ann.waves, ann.pos) == (2, (2.5, 0.5))


def test_in_turns_it_acts_in_each(world):
    ann, _ = fill(world, woodcutter().mind(contract))
    deeds = [world.turn(ann) for _ in range(5)]
    assert ([deed and deed.action for deed in deeds], ann.carried) == (["saw"] * 4 + [None], 2)


def test_rules_with_nothing_to_do_are_not_woken(world):
    brain = Rules("r")
    brain.rule(find("log", Log, "not log.cut"), saw)
    ann = world.add(Worker("ann", (0.5, 0.5)), brain.mind(contract))
    run(world, 0.5)
    assert wakings(world, 10) == []
    world.add(Log("log", (1, 0.5)))
    run(world, 2)
    assert ann.carried == 1


def test_with_no_rest_a_rule_that_failed_is_tried_again(world):
    brain, requests = Rules("proud", rest=0), happenings(world, "requested")
    brain.rule(True, do("boast"))
    brain.rule(True, wait(100))
    fill(world, brain.mind(contract))
    run(world, 3)
    assert len(requests) > 3
