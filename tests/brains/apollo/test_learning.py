import json
import math
import random
from statistics import mean
from types import SimpleNamespace

import pytest
from brains.apollo.cellar import rule
from support import example

from pineal import ContractError, SaveError
from pineal.brains.apollo import Apollo

rats = example("21_rats")

PLANS = {"a": "wait 99", "b": "wait 99"}
TEXT = rule(
    "plan a priority 1; plan b priority 1", PLANS, "learn begin; watch this.x + 0; watch this.sky; watch this.wet end;"
)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 2, 4])
def test_rats_that_learn_outlive_the_fixed_and_their_printed_rule_helps_others(seed):
    brain, lore = Apollo.from_file(rats.RULES, memory="team.lore"), {}
    learnt = mean(rats.lifespans(brain, 12, seed, lore))
    text = brain.learnt(lore)
    only_priorities = text[: text.index("  evaluate")] + text[text.index("  learn\n") :]
    fixed, shifted, printed = (
        mean(rats.lifespans(rats.with_rule(each), 10, seed + 9)) for each in (rats.FIXED, only_priorities, text)
    )
    assert "cat_here" in text
    assert (learnt > 5 * fixed, printed > 5 * fixed, printed > 2 * shifted) == (True, True, True)


def taught(outcome, count=100, seed=1):
    brain, lore, rng = Apollo(TEXT, memory="team.lore"), {}, random.Random(seed)
    for _ in range(count):
        x, sky, wet = rng.uniform(-50, 50), rng.choice(["sun", 'a "fog"', "snow"]), rng.random() < 0.5
        seen, result = {"(this.x + 0)": x, "this.sky": sky, "this.wet": wet}, outcome(x, sky, wet)
        brain.take(lore, {"who": 1, "plan": "a", "seen": seen, "outcome": result + rng.uniform(-0.2, 0.2)})
    return brain, lore


@pytest.mark.parametrize(
    ("outcome", "words"),
    [
        (lambda x, sky, wet: -0.8 * (x < -20), "if ((this.x + 0) < -20)"),
        (lambda x, sky, wet: 0.8 * (sky == 'a "fog"'), """if (this.sky == 'a "fog"')"""),
        (lambda x, sky, wet: -0.8 * (not wet and x >= 0), "not this.wet"),
    ],
)
def test_the_printed_rule_gives_the_priorities_that_were_learnt(outcome, words):
    brain, lore = taught(outcome)
    text, rng = brain.learnt(lore), random.Random(2)
    assert words in text
    printed = Apollo(TEXT + text)
    for _ in range(30):
        me = SimpleNamespace(
            x=rng.choice([None, -40, -5, 5, 40]), sky=rng.choice(["sun", 'a "fog"']), wet=rng.random() < 0.5
        )
        runs = brain.start(me, team={"lore": lore}), printed.start(me)
        runs[0].tick(), runs[1].tick()
        live, fixed = ({each.label: each.value for each in run.why().choices[0].options}["a"] for run in runs)
        assert live - 5 * (math.log(102) / 101) ** 0.5 == pytest.approx(fixed, abs=0.02)  # Less its doubt.
        if me.x is not None:
            assert fixed == pytest.approx(1 + 10 * outcome(me.x, me.sky, me.wet), abs=1.2)


def test_noise_gives_no_rule_and_the_memory_is_bounded():
    assert (
        sum("if (" in brain.learnt(lore) for brain, lore in (taught(lambda *_: 0, 40, seed) for seed in range(20))) <= 1
    )
    early, late = (len(json.dumps(taught(lambda *_: 0, count)[1])) for count in (100, 400))
    assert late < 1.05 * early


def test_with_no_welfare_it_learns_from_how_plans_end_and_a_save_keeps_that():
    plans = {"bad": "failed", "good": "achieved"}
    more = "learn begin; end; evaluate begin; reset; end;"
    brain = Apollo(rule("plan bad priority 6; plan good priority 1", plans, more))
    run, chosen = brain.start(None), []
    for _ in range(8):
        run.tick()
        chosen.append(run.why().choices[0].chosen)
        run = brain.load(None, json.loads(json.dumps(run.save())))
    assert chosen == ["bad"] * 2 + ["good"] * 6
    assert "plan bad priority -5.00;  // after 2 trials" in brain.learnt(run)


@pytest.mark.parametrize(
    ("lesson", "error", "words"),
    [
        ({"plan": "c"}, ContractError, "no plan 'c'"),
        ({"plan": None}, ContractError, "no plan None"),
        ({"plan": ["a"]}, ContractError, r"no plan .'a'"),
        ({"outcome": 2}, ValueError, "from -1 to 1, not 2"),
        ({"seen": {"x": [1]}}, ValueError, "numbers, truths and texts"),
        (None, ValueError, "a lesson is what"),
    ],
)
def test_a_bad_lesson_changes_nothing(lesson, error, words):
    brain, lore = taught(lambda *_: 0, 3)
    before = json.dumps(lore)
    with pytest.raises(error, match=words):
        brain.take(lore, lesson and {"who": 1, "plan": "a", "seen": {}, "outcome": 0, **lesson})
    assert json.dumps(lore) == before


def test_a_memory_in_format_1_opens_and_a_later_one_is_refused():
    verdict = {"trials": 9, "usually": 0.1, "rules": [[[["this.wet", "==", True]], -0.5, 4]]}
    lore = {"format": "pineal apollo", "version": 1, "trials": {"a": [[{"this.wet": True}, -1.0]]}, "open": {}}
    brain = Apollo(TEXT)
    assert "if (this.wet)\n      plan a priority -6.00;" in brain.learnt(lore | {"verdicts": {"a": verdict}})
    with pytest.raises(SaveError, match="version 2"):
        brain.learnt(lore | {"version": 2})
