import itertools
import json
import random
from dataclasses import dataclass, field
from statistics import mean
from types import SimpleNamespace

import pytest
from support import run

import pineal
from pineal.brains import FAILURE, RUNNING, SUCCESS, Rules, do, wait
from pineal.brains.learning import Experience, Learner

TACTICS = ["rush", "camp", "flank"]


def play(experience, rng, chances, count, opponent="bob", context=None, **terms):
    """The true chance of each tactic that it chose."""
    chosen = []
    for _ in range(count):
        tactic = experience.choose(opponent, context, **terms).tactic
        experience.record(tactic, rng.random() < chances[tactic], opponent, context)
        chosen.append(chances[tactic])
    return chosen


def odds(*chances):
    return dict(zip(TACTICS, chances, strict=True))


def test_general_tactics_serve_until_there_is_history():
    experience = Experience(odds(0.4, 0.7, 0.5))
    assert str(experience.choose("bob")) == '"camp", by its general tactics'
    play(experience, random.Random(1), odds(1, 0, 0), 20)
    assert str(experience.choose("bob")).startswith('"rush", as the best that it knows: it has scored 9')
    assert experience.decisions[0] == ("bob", None, "camp", 0.0)


def test_it_comes_within_five_points_of_the_best_and_again_after_a_change_of_style():
    before, after = [], []
    for seed in range(30):
        experience, rng = Experience(TACTICS), random.Random(seed)
        before += play(experience, rng, odds(0.5, 0.7, 0.3), 100)[50:]
        after += play(experience, rng, odds(0.7, 0.3, 0.5), 100)[50:]
    assert min(mean(before), mean(after)) >= 0.65


def test_opponents_and_contexts_are_kept_apart_and_a_stranger_gets_what_works_on_most():
    experience, rng = Experience(TACTICS), random.Random(1)
    cases = {("bob", "hurt"): "camp", ("bob", "fit"): "flank", ("cy", "hurt"): "rush", ("dee", "fit"): "flank"}
    for _, ((opponent, context), best) in itertools.product(range(25), cases.items()):
        play(experience, rng, {each: each == best for each in TACTICS}, 1, opponent, context)
    again = Experience(TACTICS, memory=json.loads(json.dumps(experience.memory)))
    assert {case: again.choose(*case).tactic for case in cases} == cases
    assert str(again.choose("eve", "fit")).endswith("given fit")
    assert again.choose("eve", "fit").tactic == "flank"


def test_it_finds_the_make_up_of_an_army():
    armies = list(itertools.combinations_with_replacement(["pike", "bow", "horse"], 3))
    chances = {army: 0.1 + 0.25 * min(army.count("pike"), 2) + 0.3 * ("bow" in army) for army in armies}
    experience = Experience(armies)
    play(experience, random.Random(1), chances, 150)
    assert experience.choose("bob").estimates[0].tactic == ("pike", "pike", "bow")


@pytest.mark.parametrize("target", [0.3, 0.5, 0.7])
def test_a_target_holds_the_win_rate_though_the_player_improves(target):
    experience, rng = Experience(TACTICS), random.Random(1)
    for chances in (odds(0.2, 0.6, 0.98), odds(0.02, 0.35, 0.8)):
        assert mean(play(experience, rng, chances, 400, target=target)) == pytest.approx(target, abs=0.05)


def test_its_memory_is_bounded():
    experience, sizes = Experience(TACTICS, most=20), []
    for number in range(1, 2001):
        experience.record("rush", number % 2, number, number % 3)
        experience.take({"who": number, "tactic": "camp", "opponent": 1, "context": None, "outcome": None})
        sizes.append(len(json.dumps(experience.memory)))
    assert sizes[-1] < 1.1 * sizes[500]


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        (("rsuh", 1), pineal.ContractError, "did you mean 'rush'"),
        (("rush", 2), ValueError, "from 0 to 1, not 2"),
        (("rush", 1, object()), TypeError, "plain data"),
    ],
)
def test_a_bad_record_is_named_and_changes_nothing(arguments, error, words):
    experience = Experience(TACTICS)
    with pytest.raises(error, match=words):
        experience.record(*arguments)
    assert experience.memory == {}


def test_a_companion_learns_to_complement_each_style_of_play():
    def supports(style):
        return lambda me: me.player.style == style

    companion = Learner("companion", against="me.player", context="me.player.style")
    companion.tactic("heal", supports("charges"))
    companion.tactic("draw fire", supports("snipes"))
    run = companion.start(SimpleNamespace(player=SimpleNamespace(id="pat")))
    outcomes = []
    for run.me.player.style in ["charges", "snipes"] * 15:
        outcomes.append(run.tick())
        run = companion.load(run.me, json.loads(json.dumps(run.save())))
    assert (FAILURE in outcomes, outcomes[-16:]) == (True, [SUCCESS] * 16)


def test_a_trial_outlasts_an_interruption_and_is_scored_once():
    learner = Learner("duellist", outcome="me.result", memory="team.lore")
    learner.tactic("first", wait(1))
    learner.tactic("second", wait(1), general=0.6, when="me.armed")
    brain, team = Rules("outer"), {"lore": {}}
    brain.rule("me.alarm", wait(9))
    brain.rule(True, learner)
    run = brain.start(me := SimpleNamespace(id="me", result=None, alarm=False, armed=True), team=team)
    for change in ({}, {"armed": False, "alarm": True}, {"alarm": False}, {}, {}):
        vars(me).update(change)
        assert run.tick() is RUNNING
    assert run.why().choices[1].chosen == "second"
    me.result = 0.25
    run.tick(), run.tick()
    assert learner.experience(team["lore"]).decisions == [(None, None, "second", 0.25)]


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ({"outcome": "me.hp < 0"}, 'cannot begin until "me.hp < 0" is None'),
        ({"memory": "None"}, 'does not know "None"'),
    ],
)
def test_one_that_cannot_begin_says_why(terms, words):
    learner = Learner("learner", **terms)
    learner.tactic("wait", wait(1))
    run = learner.start(SimpleNamespace(hp=9))
    assert (run.tick(), run.why().choices[0].words) == (FAILURE, words)


@dataclass
class Dragon:
    id: str
    pos: tuple
    foe: str | None = None


@dataclass
class Lore:
    id: str
    memory: dict = field(default_factory=dict)


def dragons(reports=True):
    contract = pineal.Contract()
    contract.expose(Dragon, "foe")
    contract.expose(Lore, "memory", placeless=True, known_to=True)

    @contract.action(free=True)
    def report(me: Dragon, lore: Lore, lesson: dict):
        learner.experience(lore.memory).take(lesson)

    told = {"report": do(report, "team", "lesson")} if reports else {}
    learner = Learner("dragon", against="me.foe", memory="team.memory", **told)
    learner.tactic("breathe fire", wait(5), general=0.7)
    learner.tactic("take wing", wait(5), general=0.6)
    return contract, learner


@pytest.mark.parametrize("host", ["inline", "process"])
def test_every_dragon_learns_from_one_dragons_death(host):
    contract, learner = dragons()
    mind = learner.mind(contract)
    with pineal.World(contract, strict=True, host=host, lockstep=True) as world:
        lore = world.add(Lore("lore"))
        red, green = (world.add(Dragon(id, (0, 0)), mind, params={"team": "lore"}) for id in ("red", "green"))
        red.foe = "knight"
        run(world, 1)
        assert world.why(red).choices[0].chosen == "breathe fire"
        assert [learner.experience(lore.memory).conclude(each, 0) for each in (green, red)] == [False, True]
        world.remove(red)
        green.foe = "knight"
        run(world, 1)
        choice = world.why(green).choices[0]
        assert (choice.chosen, choice.options[1].note) == ("take wing", "against knight, counting 1.0 tries")
        run(world, 4.5)
        assert learner.experience(lore.memory).decisions[-1] == ("knight", None, "take wing", 1.0)


def test_a_shared_memory_with_no_report_is_an_error_that_says_what_to_do():
    contract, learner = dragons(reports=False)
    with pineal.World(contract, strict=True) as world:
        world.add(Lore("lore"))
        world.add(Dragon("red", (0, 0), "knight"), learner.mind(contract), params={"team": "lore"})
        with pytest.raises(pineal.ContractError, match="report="):
            run(world, 1)
