import json
import random
from types import SimpleNamespace

import pytest
from brains.yard import Worker, contract
from hypothesis import given
from hypothesis import strategies as st
from support import run

import pineal
from pineal.brains import RUNNING, Tree, parallel, subtree, wait
from pineal.brains.learning import Patterns, Predictor


def hits(patterns, moves):
    right = []
    for move in moves:
        right.append((guess := patterns.predict()) is not None and guess.move == move)
        patterns.observe(move)
    return right


@pytest.mark.parametrize("pattern", ["ab", "aab", "aaaab", "abacabad", "abcabdabe"])
def test_it_gets_a_repeating_pattern_and_then_another(pattern):
    patterns = Patterns()
    assert sum(hits(patterns, (pattern * 100)[:200])) >= 180
    assert all(hits(patterns, "bbaca" * 30)[-50:])


def test_it_does_no_better_than_chance_on_random_moves():
    assert sum(hits(Patterns(), random.Random(1).choices("abcd", k=4000))) / 4000 == pytest.approx(0.25, abs=0.02)


def test_it_forgets():
    def after_a_change(half_life):
        return sum(hits(Patterns(longest=1, half_life=half_life), "ab" * 200 + "ac" * 40)[-40:])

    assert (after_a_change(20), after_a_change(float("inf"))) == (40, 20)


@given(st.lists(st.sampled_from(["a", "b", 1, None, (1, "x")]), min_size=1, max_size=60), st.integers(1, 30))
def test_its_chances_add_up_its_size_is_bounded_and_json_keeps_it(moves, most):
    patterns = Patterns(most=most)
    hits(patterns, moves)
    guess, again = patterns.predict(), Patterns(memory=json.loads(json.dumps(patterns.memory))).predict()
    assert sum(chance for _, chance in guess.chances) == pytest.approx(1)
    assert (len(patterns.memory["patterns"]) <= most, again.chance) == (True, guess.chance)


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        (lambda: Patterns(half_life=0), ValueError, "half_life"),
        (lambda: Patterns().observe(object()), TypeError, "a move must be plain data"),
        (lambda: Patterns(memory={"gold": 3}), pineal.SaveError, "not a memory of patterns"),
        (lambda: Patterns(memory={"format": "pineal patterns", "version": 9}), pineal.SaveError, "version 9"),
    ],
)
def test_a_mistake_is_named(mistake, error, words):
    with pytest.raises(error, match=words):
        mistake()


def test_a_predictor_keeps_each_opponent_apart_and_counts_repeats_by_their_turn():
    def parry(me, guess):
        me.guard = guess

    brain = Predictor("boxer", "me.foe.move", parry, turn="me.foe.turn", against="me.foe")
    foes = {id: SimpleNamespace(id=id, move=None, turn=0, combo=combo) for id, combo in (("a", "jjk"), ("b", "hk"))}
    run, blocked = brain.start(SimpleNamespace(foe=None)), []
    for foe in [foes["a"]] * 12 + [foes["b"]] * 12 + [foes["a"]] * 6:
        run.me.foe = foe
        run.tick()
        run = brain.load(run.me, json.loads(json.dumps(run.save())))
        foe.move, foe.turn = foe.combo[foe.turn % len(foe.combo)], foe.turn + 1
        blocked.append(run.me.guard == foe.move)
        run.tick()
    assert all(blocked[-10:])
    assert str(run.why().choices[0]).startswith('Its predictor "boxer" expects j (')


def test_two_watchers_with_one_predictor_keep_their_patterns_apart():
    guesses = []
    brain = Predictor("watcher", "seen", lambda me, guess: guesses.append(guess) or RUNNING)
    run = Tree("both", parallel(subtree(brain, seen="'a'"), subtree(brain, seen="'b'"))).start(None)
    for _ in range(4):
        run.tick()
    assert guesses == ["a", "b"] * 4


def test_in_a_mind_what_it_has_learnt_outlasts_its_plan_and_a_save():
    brain, mind = Predictor("watcher", "me.carried", wait(0.5)), pineal.Mind(contract)

    @mind.goal("watch", when=True)
    async def watch(me):
        while True:
            await brain(me)

    with pineal.World(contract, strict=True) as world:
        ann = world.add(Worker("ann", (0, 0)), mind)
        for ann.carried in [1, 2, 3] * 4 + [1]:
            run(world, 0.3)
        world.load(world.save())
        ann.carried = 2
        run(world, 0.2)
        assert world.why(ann).choices[0].chosen == "3"
