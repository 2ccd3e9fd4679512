import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st
from story.keep import Chest, Gate, Keep, Person, people

import pineal

HEAD = "things: {gate: Gate, chest: Chest}\nroles: {folk: {class: Person}}\n"


def play(text, *more, **options):
    lines = [line.removeprefix("        ") for line in text.splitlines()]
    return Keep(HEAD + "\n".join(lines), *(more or ["ann"]), Gate(), Chest(), **options).run(0.1)


RAID = """
        scenes:
          raid:
            landmarks:
              opened: gate.open
              looted: {when: not chest.full, after: opened%s}
"""


def test_an_action_that_would_reach_a_landmark_out_of_turn_is_refused():
    keep = play(RAID % "")
    deed = keep.do("ann", "loot", "chest")
    assert (deed.code, keep["chest"].full) == ("too_early", True)
    assert deed.reason == '"loot chest" would reach the landmark "looted", but "opened" comes first'
    assert 'The landmark "opened" is next: it needs gate.open (gate.open is False).' in str(keep.story)
    keep.do("ann", "unbar", "gate")
    keep.do("ann", "loot", "chest")
    assert (list(keep.story.reached), keep.story.ended) == (["opened", "looted"], True)


def test_an_early_landmark_may_come_about_first_but_is_marked_in_order():
    keep = play(RAID % ", early: true")
    assert keep.do("ann", "loot", "chest").state == "succeeded"
    assert keep.story.reached == {}
    keep.do("ann", "unbar", "gate")
    assert list(keep.story.reached) == ["opened", "looted"]


def test_a_deed_that_is_a_landmark_waits_its_turn_and_counts_only_for_its_role():
    keep = Keep(
        """
        roles: {lord: {class: Person, count: 1}, folk: {class: Person}}
        scenes:
          court:
            landmarks:
              homage: {did: bow, by: folk, everyone: true}
              anthem: {did: sing, by: lord, after: homage}
        """,
        "ann",
        "bob",
        "cal",
    )
    assert [keep.do(id, "sing").state for id in ("ann", "bob")] == ["refused", "succeeded"]
    keep.do("bob", "bow")
    assert "cal has yet to bow" in str(keep.story)
    keep.do("cal", "bow")
    keep.do("ann", "sing")
    assert keep.story.ended


def test_a_pattern_is_a_landmark_when_the_right_role_hears_it():
    keep = Keep(
        """
        roles: {lord: {class: Person, count: 1}, scout: {class: Person}}
        scenes:
          news:
            patterns: {report: {from: scout, to: lord, about: Gate}}
            landmarks: {told: {said: report}}
        """,
        "ann",
        "bob",
        "cal",
        gate := Gate(),
    ).run()
    for speaker, content, listener in [("bob", "hello", "ann"), ("bob", gate, "cal"), ("ann", gate, "bob")]:
        keep.world.say(speaker, content, to=listener)
    assert not keep.run().story.ended
    keep.world.say("bob", {"look": [gate]}, to="ann")
    assert keep.run().story.ended


def test_an_achieved_objective_is_a_landmark():
    text = "        scenes: {a: {roles: {folk: {objectives: open_up}}, landmarks: {in: {achieved: open_up}}}}"
    keep = play(text)
    assert not keep.story.ended
    assert keep.run(3).story.ended


def test_a_scene_waits_for_its_head_count_and_seats_no_more():
    keep = play("        scenes: {duet: {roles: {folk: {count: 2, objectives: perform}}, results: false}}")
    assert 'The scene "duet" cannot begin: it needs 2 of folk, and has 1.' in str(keep.story)
    assert keep.run().done("sing") == []
    keep.add("bob"), keep.add("cal")
    assert sorted(keep.run().done("sing")) == ["ann", "bob"]
    keep.world.remove("ann")
    assert keep.run().done("sing")[2:] == ["cal"]


def test_a_scene_ends_only_when_its_results_hold():
    keep = play("        scenes: {a: {landmarks: {x: gate.open}, results: all(p.gold > 0 for p in folk)}}")
    keep.do("ann", "unbar", "gate")
    assert keep.story.scenes == ("a",)
    keep.do("ann", "loot", "chest")
    assert keep.story.ended


def test_transitions_split_and_join():
    keep = play("""
        scenes:
          plan: {within: 1}
          front: {landmarks: {opened: gate.open}}
          vault: {landmarks: {looted: not chest.full}}
          feast: {within: 1}
        transitions:
          - {from: plan, to: [front, vault]}
          - {from: [front, vault], to: feast}
          - {from: feast, to: end}
    """).run(1.5)
    assert keep.story.scenes == ("front", "vault")
    keep.do("ann", "loot", "chest")
    assert 'The scene "vault" is over: "front" must end too.' in str(keep.story)
    keep.do("ann", "unbar", "gate")
    assert keep.story.scenes == ("feast",)
    assert keep.run(1.5).story.ended
    assert [h.kind for h in keep.log].count("overdue") == 0


def test_scenes_that_run_side_by_side_take_different_players():
    text = """
        scenes:
          a: {roles: {folk: {count: 1, objectives: greet}}, within: 2}
          b: {roles: {folk: {count: 1, objectives: perform}}, within: 2}
        start: [a, b]
    """
    keep = play(text, "ann", "bob").run()
    assert (keep.done("bow"), keep.done("sing")) == (["ann"], ["bob"])


@pytest.mark.parametrize(("opened", "scenes"), [(True, ["try", "in"]), (False, ["try", "try", "try", "out"])])
def test_transitions_choose_and_repeat(opened, scenes):
    keep = play("""
        scenes: {try: {roles: {folk: {objectives: greet}}, within: 1}, in: {results: false}, out: {results: false}}
        transitions:
          - {from: try, to: in, when: gate.open}
          - {from: try, to: try, most: 2}
          - {from: try, to: out}
    """)
    keep["gate"].open = opened
    assert keep.run(5).begun == scenes
    assert len(keep.done("bow")) == scenes.count("try")


def test_a_ring_of_empty_scenes_does_not_hang_a_step():
    keep = play("        scenes: [a, b]\n        transitions: [{from: a, to: b}, {from: b, to: a}]").run(0.3)
    assert keep.begun == ["a", "b", "a", "b", "a"]


LATE = """
        scenes:
          a:
            landmarks:
              rich: any(p.gold > 0 for p in folk)
              opened: {when: gate.open, after: rich, within: 2, overdue: %s}
          b: {results: false}
          c: {results: false}
"""


@pytest.mark.parametrize(
    ("remedy", "scene", "opened"),
    [("{gives: gate.open}", "b", True), ("{skip: true}", "b", False), ("{go: c}", "c", False)],
)
def test_an_overdue_landmark_brings_the_designers_intervention(remedy, scene, opened):
    keep = play(LATE % remedy).run(5)
    keep["ann"].gold = 1
    assert keep.run(1.9).story.scenes == ("a",)
    assert (keep.run(0.5).story.scenes, keep["gate"].open) == ((scene,), opened)


def test_an_intervention_calls_the_games_function_once():
    calls = []
    keep = play(LATE % "nudge", Person("ann", gold=1), hooks={"nudge": lambda world, why: calls.append(str(why))})
    keep.run(9)
    assert calls == ['the landmark "opened" is overdue']


def test_an_intervention_that_raises_stops_nothing(caplog):
    hooks = {"nudge": lambda world, why: 1 / 0}
    with caplog.at_level(logging.ERROR):
        keep = play(LATE % "{call: nudge, skip: true}", Person("ann", gold=1), hooks=hooks, strict=False).run(3)
    assert (keep.story.scenes, "ZeroDivisionError" in caplog.text) == (("b",), True)


def test_an_intervention_briefs_a_role_that_cannot_find_its_way():
    text = """
        things: {chest: Chest}
        roles: {thief: {class: Person, objectives: rob}}
        scenes: {a: {landmarks: {looted: {when: not chest.full, within: 2, overdue: {brief: {thief: chest}}}}}}
    """
    keep = Keep(text, "ann", Chest(pos=(12, 0))).run(1.9)
    assert keep["ann"].pos == (0, 0)
    assert keep.run(5).story.ended


def test_a_story_runs_in_turns():
    keep = Keep(
        HEAD + "scenes: {a: {roles: {folk: {objectives: open_up}}, results: gate.open}}", "ann", Gate(), Chest()
    )
    for _ in range(4):
        keep.world.turn("ann")
    assert keep.story.ended


def test_a_world_with_no_story_says_so():
    with pytest.raises(RuntimeError, match=r"world\.direct"):
        str(pineal.World(pineal.Contract()).story)


@given(st.permutations(range(4)), st.sets(st.tuples(st.integers(0, 3), st.integers(0, 3))))
def test_nobody_can_bring_landmarks_about_out_of_order(tries, pairs):
    earlier = {n: [a for a, b in pairs if a < b == n] for n in range(4)}
    story = pineal.Organisation("raid", things={f"c{n}": Chest for n in range(4)})
    story.scene(
        "a", landmarks={f"l{n}": {"when": f"not c{n}.full", "after": [f"l{a}" for a in earlier[n]]} for n in range(4)}
    )
    keep, looted = Keep(story, "ann", *(Chest(f"c{n}", (0, 0)) for n in range(4)), mind=people()), []
    for n in [*tries] * 4:
        if n not in looted:
            allowed = set(earlier[n]) <= set(looted)
            assert (keep.do("ann", "loot", f"c{n}").state == "succeeded") == allowed
            looted += [n] * allowed
    assert list(keep.story.reached) == [f"l{n}" for n in looted]
    assert keep.story.ended
