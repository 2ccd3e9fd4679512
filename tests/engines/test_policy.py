import json
import subprocess
import sys

import numpy as np
import pytest
from orchard import Orchard, Picker, at, contract, declare, orchard, whim
from support import command, happenings

import pineal
from pineal.brains import Encoding, Policy, Tree, do, sequence
from pineal.engines.pettingzoo import GameEnv
from pineal.games.arena import Arena
from pineal.games.firefighters import Firefighters


@pytest.fixture(scope="module")
def encoding():
    return orchard().encoding("ann")


def scoring(encoding, **scores):
    """A policy that always gives these scores to the actions whose names begin so."""
    row = np.array([scores.get(name.split()[0], -np.inf) for name in encoding.actions])
    return lambda seen: row


def game_with(brain, **settings):
    return Orchard(1, **settings).replace_mind("ann", brain.mind(contract))


def stunned(seed):
    return Orchard(seed, meddle=at(1.3, lambda game, world: world.interrupt("ann", 0.9)))


@pytest.mark.parametrize(
    ("game", "learners", "options"),
    [
        (stunned, Picker, {"where": {"Apple": "it.ripe"}, "choices": {"goto.target": ["far", (0.5, 4)]}, "steps": 3}),
        (Arena, "red", {}),
        (Firefighters, ["ann", "bob"], {}),
    ],
    ids=["orchard", "arena", "firefighters"],
)
def test_as_a_brain_it_is_shown_exactly_what_it_was_in_training(game, learners, options, tmp_path):
    env, trained, played = GameEnv(game, learners, seconds=10.2, **options), [], []
    seen = env.reset(seed=3)[0]
    while env.agents:
        trained += [each for each in seen.values() if each["action_mask"][1]]
        seen, *_, infos = env.step({agent: whim(seen[agent]) for agent in env.agents})
    first = env.possible_agents[0]
    env.encoding(first).save(tmp_path / "encoding.json")

    policy = Policy("whim", Encoding.load(tmp_path / "encoding.json"), lambda seen: played.append(seen) or whim(seen))
    again = game(3)
    for agent in env.possible_agents:
        again.replace_mind(agent, policy.mind(again.contract))
    assert again.run(seconds=10.2, strict=True).measures == infos[first]["measures"]
    trained, played = (sorted(b"".join(map(bytes, each.values())) for each in both) for both in (trained, played))
    assert played == trained
    assert len(set(trained)) >= 20


@pytest.mark.slow
def test_it_plays_the_same_in_a_worker_and_through_a_save(encoding, tmp_path):
    mind = Policy("chancy", encoding, scoring(encoding, carry=1, stop=0, pick=0, swap=0), sample=True).mind(contract)

    def endings(game, **options):
        heard = []

        def watch(world):
            if not heard:
                heard.append(happenings(world, "ended"))

        game.replace_mind(Picker, mind).run(strict=True, lockstep=True, watch=watch, **options)
        found = [(round(each.time, 1), each.who, *map(each.data.get, ("action", "args", "state"))) for each in heard[0]]
        return [each for each in found if each[0] > 1.3 and each[1] != "crow"]

    whole = endings(Orchard(1))
    assert len(whole) > 5
    assert endings(Orchard(1), host=pineal.Process(workers=1)) == whole != endings(Orchard(2))
    endings(Orchard(1), seconds=1.3, save=tmp_path / "early")
    assert endings(Orchard.load(tmp_path / "early")) == whole


def test_it_takes_the_best_allowed_score_and_says_why(encoding):
    policy, whys = Policy("picking", encoding, scoring(encoding, pick=2, stop=1)), {}
    game = game_with(policy)
    game.run(watch=lambda world: world.time and whys.update({round(world.time, 1): world.why("ann")}), strict=True)
    assert game.ann.apples >= 1
    assert (whys[0.3].action, whys[0.3].args) == ("pick", ("near",))
    assert 'Its policy "picking" chose "pick near"' in str(whys[0.3])
    assert whys[0.3].choices[0].options[0].note == "pick Apple[0]"
    assert (whys[7.9].choices[0].chosen, whys[7.9].choices[0].options[0].value) == ("stop", 1)


def test_sampling_follows_the_logits_and_the_mask(encoding):
    policy = Policy("coin", encoding, scoring(encoding, carry=np.log(3), stop=0, pick=50), sample=True)
    game = game_with(policy, meddle=lambda game, world: [setattr(each, "ripe", False) for each in game.things[:3]])
    chosen = []
    game.run(seconds=100, watch=lambda world: world.time and chosen.append(world.why("ann").choices[0].chosen))
    assert set(chosen) == {"carry on", "stop"}
    assert chosen.count("stop") / len(chosen) == pytest.approx(0.25, abs=0.09)


def test_a_masked_index_is_not_done_and_why_says_so(encoding):
    whys = []
    game = game_with(Policy("stubborn", encoding, lambda seen: encoding.actions.index("pick Apple[2]")))
    game.run(seconds=1, watch=lambda world: world.time and whys.append(str(world.why("ann"))), strict=True)
    assert game.ann.pos == (1.5, 0.5)
    assert '"pick Apple[2]", which it believes impossible' in whys[-1]


def test_it_nests_in_a_tree_and_ends_by_its_until(encoding):
    picking = Policy("picking", encoding, scoring(encoding, pick=1, carry=0), until="me.apples == 1")
    game, brains = game_with(Tree("day", sequence(picking, do("goto", (0.5, 4.5))))), set()
    game.run(watch=lambda world: world.time and brains.update(each.brain for each in world.why("ann").choices))
    assert (game.ann.apples, game.ann.pos, brains) == (1, (0.5, 4.5), {"behaviour tree", "policy"})


def test_a_contract_that_has_changed_is_refused(encoding):
    policy, changed = Policy("old", encoding, whim), declare()
    policy.mind(changed.copy())
    changed.derive(Picker, "rich", "me.apples > 3")
    with pytest.raises(pineal.ContractError, match=r"another contract: column \d+ was .* would now be 'me\.rich'"):
        policy.mind(changed)


@pytest.mark.parametrize(
    ("answer", "words"),
    [(999, "returned 999"), (1.0, "returned 1.0"), ("pick", "returned 'pick'"), (np.zeros((1, 2)), r"shape \(1, 2\)")],
)
def test_an_answer_that_is_no_action_is_named(encoding, answer, words):
    with pytest.raises(pineal.ContractError, match=words):
        game_with(Policy("odd", encoding, lambda seen: answer)).run(strict=True)


def test_other_mistakes_are_named(encoding, tmp_path):
    policy = Policy("whim", encoding, whim)
    (tmp_path / "weights.json").write_text("[1, 2]")
    for mistake, words in [
        (lambda: game_with(Policy("nan", encoding, scoring(encoding, stop=np.nan))).run(strict=True), "gave nan"),
        (lambda: Orchard().replace_mind("crow", policy.mind(contract)).run(strict=True), "crow is a Crow"),
        (lambda: Orchard().replace_mind("anne", policy.mind(contract)).run(), "did you mean 'ann'"),
        (lambda: Orchard().replace_mind("ann", policy), r"brain\.mind"),
        (lambda: policy.start(object()), "needs a world"),
        (lambda: Policy("swapped", whim, encoding), "takes an Encoding"),
        (lambda: Encoding.load(tmp_path / "weights.json"), "cannot be read as an encoding"),
        (lambda: Encoding.load(tmp_path / "absent.json"), "No such file"),
    ]:
        with pytest.raises((ValueError, TypeError), match=words):
            mistake()


@pytest.mark.slow
def test_it_runs_without_the_extra_which_is_named_when_it_is_needed(tmp_path):
    GameEnv(Arena, "red").encoding("red").save(tmp_path / "bot.json")
    script = """
import sys
sys.modules["pettingzoo"] = sys.modules["gymnasium"] = None
from pineal.brains import Encoding, Policy
from pineal.games.arena import Arena
encoding = Encoding.load("bot.json")
policy, game = Policy("spin", encoding, lambda seen: encoding.actions.index("look_round")), Arena(1)
game.replace_mind("red", policy.mind(game.contract))
game.run(seconds=0.3, strict=True, watch=lambda world: world.time and print(world.why("red").action))
import pineal.engines.pettingzoo
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert set(run.stdout.split()) == {"look_round"}
    assert run.stderr.strip().endswith('install it with: pip install "path/to/pineal[pettingzoo]"')


@pytest.mark.slow
def test_a_recording_replays_when_a_body_that_had_no_mind_was_given_one(tmp_path):
    (tmp_path / "idle.py").write_text(IDLE)
    subprocess.run([sys.executable, "-c", "import idle; idle.record()"], cwd=tmp_path, check=True)
    replayed = command("replay", tmp_path / "idle.rec", "--json")
    assert (replayed.stderr, json.loads(replayed.stdout)["digest"]) == ("", (tmp_path / "digest").read_text())


IDLE = """
from pathlib import Path
from types import SimpleNamespace

import pineal

contract = pineal.Contract()
contract.expose("Walker", speed=2)


class Idle(pineal.Game):
    contract, seconds = contract, 2

    def setup(self, world):
        world.add(SimpleNamespace(id="wen", pos=(0, 0)), kind="Walker")


def record():
    mind = pineal.Mind(contract)

    @mind.goal(when=True, every=None)
    async def go(me):
        await me.do("goto", (2, 0))

    Path("digest").write_text(Idle().replace_mind("wen", mind).run(record="idle.rec").digest)
"""
