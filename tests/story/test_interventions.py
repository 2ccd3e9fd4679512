"""Sanctions and interventions that change the course of a story."""

import pytest
from story.keep import Chest, Gate, Keep, Person
from support import run

CAST = "things: {gate: Gate, chest: Chest}\nroles: {guest: {class: Person}}\n"
JAIL = "  jail: {results: false}\n  feast: {results: false}\n"


def play(text, hooks=None):
    return Keep(CAST + text, Person("ann"), Person("bob"), Gate(), Chest(), hooks=hooks)


@pytest.mark.parametrize("onward", ["feast", "end"])
@pytest.mark.parametrize("norm", ["forbid: loot", "oblige: bow", "oblige: bow, before: looted"])
def test_a_breach_as_a_scene_ends_sends_the_story_where_its_sanction_says(norm, onward):
    keep = play(
        "scenes:\n  raid:\n    landmarks: {looted: not chest.full}\n"
        f"    norms: {{n: {{{norm}, sanction: {{go: jail}}}}}}\n"
        f"{JAIL}transitions: [{{from: raid, to: {onward}}}]"
    )
    keep.do("ann", "loot", "chest")
    assert (keep.run().begun, keep.story.scenes) == (["raid", "jail"], ("jail",))


def test_several_offenders_at_once_begin_the_scene_once():
    keep = play("norms: {n: {never: me.gold == 0, sanction: {go: jail}}}\nscenes:\n  a: {results: false}\n" + JAIL)
    assert (keep.run().begun, len(keep.broken)) == (["a", "jail"], 2)


def test_a_scene_is_replaced_by_only_one_other():
    scene = "{results: false, within: 1, overdue: {go: feast}, norms: {n: {oblige: bow, sanction: {go: jail}}}}"
    assert play(f"scenes:\n  a: {scene}\n{JAIL}").run(2).story.scenes == ("feast",)


def test_a_sanction_at_the_end_of_a_scene_means_those_who_were_in_it():
    keep = play("scenes: {a: {roles: {guest: 1}, within: 1, norms: {n: {oblige: bow, sanction: {dismiss: guest}}}}}")
    assert keep.run(2).story.cast == {"guest": ("bob",)}


def test_a_sanction_that_the_end_of_the_story_brings_is_carried_out_in_that_step():
    keep = play(
        "scenes: {a: {within: 1}, b: {results: false, norms: {n: {oblige: bow, sanction: {gives: me.gold == 9}}}}}\n"
        "start: [a, b]\ntransitions: [{from: a, to: end}]"
    )
    run(keep.world, 2, until=lambda: keep.story.ended)
    assert (keep.story.ended, keep["ann"].gold) == (True, 9)


def test_a_scene_that_only_lasts_its_time_has_all_of_it_with_its_players():
    keep = play("scenes: {a: {roles: {guest: 3}, within: 2}}").run(3)
    keep.add("cal")
    assert keep.run(1.5).story.scenes == ("a",)
    assert keep.run(1).story.ended


def test_a_scene_that_only_lasts_its_time_still_has_its_intervention():
    keep = play("scenes: {a: {within: 1, overdue: {gives: gate.open}}}")
    assert not keep.run(0.8)["gate"].open
    assert (keep.run(0.5)["gate"].open, keep.story.ended) == (True, True)
