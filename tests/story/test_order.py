"""Holding landmarks to their order never bars the only way forward, and never lets one slip by."""

import pytest
from story.keep import Chest, Gate, Keep, Person

CAST = "things: {gate: Gate, chest: Chest}\nroles: {guest: {class: Person}}\n"


def play(text, *more):
    return Keep(CAST + text, Person("ann"), Gate(), Chest(), *more)


def test_one_action_may_be_several_landmarks_in_a_row():
    keep = play("scenes: {a: {landmarks: {one: {did: bow}, two: {did: bow, after: one}, all: {did: bow, after: two}}}}")
    for count in (1, 2, 3):
        assert (keep.do("ann", "bow").state, len(keep.story.reached)) == ("succeeded", count)


def test_a_state_may_come_about_twice():
    marks = "opened: gate.open, shut: {when: not gate.open, after: opened}, again: {when: gate.open, after: shut}"
    keep = play(f"scenes: {{a: {{landmarks: {{{marks}}}}}}}")
    for action, latest in (("unbar", "opened"), ("bar", "shut"), ("unbar", "again")):
        assert (keep.do("ann", action, "gate").state, [*keep.story.reached][-1:]) == ("succeeded", [latest])


def test_one_action_may_reach_a_landmark_and_the_next():
    keep = play("scenes: {a: {landmarks: {tried: {did: unbar}, opened: {when: gate.open, after: tried}}}}")
    keep.do("ann", "unbar", "gate")
    assert [*keep.story.reached] == ["tried", "opened"]


def test_reaching_one_landmark_is_no_excuse_for_jumping_another():
    marks = "tried: {did: unbar}, bowed: {did: bow}, opened: {when: gate.open, after: [tried, bowed]}"
    keep = play(f"scenes: {{a: {{landmarks: {{{marks}}}}}}}")
    assert keep.do("ann", "unbar", "gate").code == "too_early"
    keep.do("ann", "bow")
    keep.do("ann", "unbar", "gate")
    assert keep.story.ended


@pytest.mark.parametrize("duty", ["oblige: unbar", "ensure: gate.open"])
def test_the_action_that_meets_an_obligation_may_reach_its_landmark(duty):
    keep = play(
        f"norms: {{n: {{{duty}, before: opened, enforce: true}}}}\nscenes: {{a: {{landmarks: {{opened: gate.open}}}}}}"
    )
    assert keep.do("ann", "unbar", "gate").state == "succeeded"
    assert (keep.story.ended, keep.broken) == (True, [])


def test_one_players_deed_does_not_meet_anothers_obligation():
    text = "norms: {n: {oblige: [unbar, bow], before: opened, enforce: true}}\n"
    text += "scenes: {a: {landmarks: {opened: gate.open}}}"
    assert play(text, Person("bob")).do("ann", "unbar", "gate").code == "too_early"


@pytest.mark.parametrize("deadline", [", before: full", ""])
def test_an_obligation_that_a_landmark_calls_for_holds_up_what_would_follow_at_once(deadline):
    norms = f"""{{n: {{oblige: bow, when: "'opened' in reached", enforce: true{deadline}}}}}"""
    keep = play(
        f"scenes:\n  a:\n    norms: {norms}\n"
        "    landmarks: {opened: gate.open, full: {when: chest.full, after: opened}}"
    )
    keep.do("ann", "unbar", "gate")
    assert not keep.run().story.ended
    keep.do("ann", "bow")
    assert keep.story.ended


def test_an_objective_of_an_earlier_scene_is_not_this_ones():
    keep = play(
        "scenes:\n"
        "  a: {roles: {guest: {objectives: greet}}, landmarks: {first: {achieved: greet}}}\n"
        "  b: {roles: {guest: {objectives: {greet: {after: late}}}},"
        " landmarks: {late: elapsed > 1, second: {achieved: greet}}}"
    )
    assert (keep.run(3).story.ended, keep.done("bow")) == (True, ["ann", "ann"])


def test_an_obligation_is_owed_again_when_its_landmark_is_to_be_reached_again():
    keep = play(
        "norms: {n: {oblige: bow, before: dusk, enforce: true, goal: greet}}\n"
        "scenes: {day: {landmarks: {dusk: elapsed > 1}}}\n"
        "transitions: [{from: day, to: day, most: 2}, {from: day, to: end}]"
    )
    assert (keep.run(5).story.ended, keep.done("bow")) == (True, ["ann"] * 3)


@pytest.mark.parametrize("first", ["did: loot", "when: not chest.full"])
def test_one_action_reaches_landmarks_in_a_row_only_if_the_first_is_in_turn(first):
    marks = f"opened: gate.open, first: {{{first}, after: opened}}, second: {{when: not chest.full, after: first}}"
    keep = play(f"scenes: {{a: {{landmarks: {{{marks}}}}}}}")
    assert keep.do("ann", "loot", "chest").code == "too_early"
    keep.do("ann", "unbar", "gate")
    assert keep.do("ann", "loot", "chest").state == "succeeded"
    assert [*keep.story.reached] == ["opened", "first", "second"]
