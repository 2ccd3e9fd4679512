import functools
import subprocess
import sys
import warnings
from dataclasses import dataclass

import cloudpickle
import numpy as np
import pytest
from orchard import Apple, Orchard, Picker, at, orchard, picker, whim
from support import command

import pineal
from pineal.engines.pettingzoo import GameEnv
from pineal.games.arena import Arena
from pineal.games.firefighters import Firefighters
from pineal.games.swap import Swap
from pineal.games.town import Town
from pineal.games.zoo import Zoo

with warnings.catch_warnings():  # Importing its tests loads some of its games by a path that it has deprecated.
    warnings.simplefilter("ignore", DeprecationWarning)
    from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
    from pettingzoo.utils.conversions import aec_to_parallel, parallel_to_aec

GAMES = {
    "orchard": (Orchard, Picker, 8),
    "swap": (Swap, "Firefighter", 8),
    "arena": (functools.partial(Arena, mode="flags"), ["red 1", "red 2"], 2),
    "firefighters": (functools.partial(Firefighters, loss=0.2), ["ann", "bob", "pia"], 3),
    "zoo": (Zoo, "red", 2),
    "town": (Town, ["smith", "Cat"], 2),
}


class Driver:
    """Plays an environment by the names of its actions and columns."""

    def __init__(self, env, seed=0):
        self.env = env
        self.seen, self.infos = env.reset(seed=seed)

    def step(self, times=1, **named):
        actions = {agent: self.env.encoding(agent).actions.index(name) for agent, name in named.items()}
        for _ in range(times):
            self.seen, self.rewards, self.terminated, self.truncated, self.infos = self.env.step(actions)

    def columns(self, agent="ann"):
        return dict(zip(self.env.encoding(agent).columns, self.seen[agent]["observation"].tolist(), strict=True))

    def allowed(self, verb="", agent="ann"):
        names = self.env.encoding(agent).actions
        return [names[i] for i in np.flatnonzero(self.seen[agent]["action_mask"]) if names[i].startswith(verb)]


def history(env, seed=None):
    seen, found = env.reset(seed=seed)[0], []
    while env.agents:
        assert all(env.observation_space(agent).contains(each) for agent, each in seen.items())
        assert env.state_space.contains(env.state())
        found += [part.tobytes() for each in seen.values() for part in each.values()]
        seen = env.step({agent: whim(seen[agent]) for agent in env.agents})[0]
    return found


@pytest.mark.parametrize("name", GAMES)
def test_it_passes_pettingzoos_own_tests(name):
    game, learners, seconds = GAMES[name]
    env = GameEnv(game, learners, seconds=seconds)
    for agent in env.possible_agents:
        env.action_space(agent).seed(1)
    parallel_api_test(env)
    assert history(env, 1)
    env.close()
    parallel_seed_test(lambda: GameEnv(game, learners, seconds=seconds))


@pytest.mark.slow
def test_the_starter_passes_them_and_a_learner_can_play_its_story(tmp_path):
    assert command("new", tmp_path / "keep").returncode == 0
    script = """
from pettingzoo.test import parallel_api_test, parallel_seed_test
from game import Letter
from pineal.engines.pettingzoo import GameEnv
parallel_api_test(GameEnv(Letter, "Person", seconds=3))
parallel_seed_test(lambda: GameEnv(Letter, "cora", seconds=3))
env = GameEnv(Letter, "cora", "coins", seconds=8)
env.reset(seed=0)
total, pick = 0, env.encoding("cora").actions.index("pick Tree[0]")
while not total and env.agents:
    total += env.step({"cora": pick})[1]["cora"]
print(total)
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path / "keep", capture_output=True, text=True)
    assert (run.stderr, run.stdout.split()[-1]) == ("", "-2.0")  # It may break a norm, and pays the fine.


@pytest.mark.filterwarnings("ignore::UserWarning")  # Its advice on names and on Dict spaces.
def test_it_converts_to_the_turn_based_interface_and_back():
    leaves = at(1, lambda game, world: world.remove("bob"))
    api_test(parallel_to_aec(orchard(Picker, meddle=leaves, render_mode="ansi")), num_cycles=30)
    parallel_api_test(aec_to_parallel(parallel_to_aec(orchard(Picker))))


def test_a_seed_repeats_its_episode_and_those_after_it_even_in_a_copy():
    env = GameEnv(Orchard, "ann", seconds=3)
    first = [history(env, 5), history(env), history(env)]
    copy = cloudpickle.loads(cloudpickle.dumps(env))
    assert [history(copy, 5), history(copy), history(copy)] == first
    assert len({tuple(each) for each in [*first, history(env, 6)]}) == 4


# Observations.


def test_columns_hold_what_their_names_say():
    def pack(game, world):
        game.ann.mood, game.bob.bag = 7, {"pear": 2, "twig": 5}

    columns = Driver(orchard(meddle=pack, choices={"Picker.bag": ["plum", "pear"]})).columns()
    wanted = {"me.pos.x": 1.5, "me.mood": 7, "me.tool=pole": 1, "me.tool=basket": 0, "Picker[0].tool=basket": 1}
    wanted |= {"Picker[0].team=me.team": 1, "Picker[0].tool=me.tool": -1, "Picker[0].pos.dy": 2}
    wanted |= {"Picker[0].bag size": 2, "Picker[0].bag[pear]": 2, "Picker[0].bag[plum]": 0}
    wanted |= {"Apple[0].pos.dx": 2, "Apple[1].pos.distance": 4, "Apple[1].ripe": 1, "Apple[2] present": 0}
    assert {name: columns[name] for name in wanted} == wanted


@pytest.mark.parametrize(
    ("thing", "name", "value", "shows"),
    [
        ("shed", "ripe", False, False),
        ("shed", "pos", (9.5, 0.5), False),
        ("near", "worms", 3, False),
        ("bob", "mood", 3, False),
        ("bob", "curse", 3, False),
        ("near", "ripe", False, True),
        ("bob", "apples", 3, True),
        ("ann", "mood", 3, True),
    ],
)
def test_only_what_it_perceives_makes_any_difference(thing, name, value, shows):
    def change(game, world):
        setattr(getattr(game, thing), name, value)

    plain, changed = (history(orchard(Picker, meddle=each, seconds=0.2), 1)[:2] for each in (None, change))
    assert (plain != changed) == shows


def test_an_unseen_change_leaves_an_old_belief_and_its_mask():
    def carry_off(game, world):
        game.ann.pos, game.near.ripe = (10.5, 4.5), False

    play = Driver(orchard(meddle=at(0.1, carry_off)))
    play.step(2)
    row = {name.removeprefix("Apple[2]"): value for name, value in play.columns().items()}
    assert (row[".pos.dx"], row[".ripe"], row[" present"], row[" visible"]) == (-7, 1, 1, 0)
    assert row[" age"] == pytest.approx(1, abs=0.11)
    assert "pick Apple[2]" in play.allowed()


def test_a_hidden_need_is_not_masked_and_its_failure_is_observed():
    play = Driver(orchard(meddle=lambda game, world: setattr(game.ann, "curse", 41)))
    play.step(ann="pick Apple[0]")
    assert (play.columns()["failed"], play.columns()["doing=pick"]) == (1, 0)
    assert "needs" in play.infos["ann"]["failure"]
    assert "41" not in play.infos["ann"]["failure"]
    play.step()
    assert (play.columns()["failed"], play.infos["ann"]["failure"]) == (0, None)


def test_values_that_do_not_fit_are_not_passed_off_as_others():
    def spoil(game, world):
        game.bob.apples, game.bob.team = float("nan"), "theirs"

    columns = Driver(orchard(meddle=spoil, choices={"Picker.team": ["ours"]})).columns()
    assert (columns["Picker[0].apples"], columns["Picker[0].apples known"], columns["me.apples known"]) == (0, 0, 1)
    assert (columns["me.team=ours"], columns["me.team unlisted"]) == (1, 0)


def test_nearest_chooses_the_rows_and_what_is_left_out_is_named():
    encoding = orchard(nearest={Apple: 1}).encoding("ann")
    assert {name.partition("]")[0] for name in encoding.columns if "[" in name} == {"Apple[0"}
    assert [name for name in encoding.actions if name.startswith("pick")] == ["pick Apple[0]"]
    assert set(encoding.left_out) == {"Picker.team", "Picker.bag", "swap", "eat", "sing"}
    assert encoding.left_out["sing"] == "its words is text, whose values are not listed"


def test_where_keeps_what_is_used_up_from_filling_the_rows():
    for where, total in ((None, 1), ({Apple: "it.ripe and distance(me, it) < 5"}, 2)):
        play = Driver(orchard(nearest={Apple: 1}, where=where))
        play.step(12, ann="pick Apple[0]")
        assert play.infos["ann"]["measures"]["ann"] == total


# Actions.


def test_an_action_lasts_over_decisions_and_then_its_mask_closes():
    play = Driver(orchard(Picker))
    assert play.allowed("pick") == ["pick Apple[0]", "pick Apple[1]"]
    play.step(2, ann="pick Apple[0]")  # Choosing it again does not start it again.
    assert (play.columns()["doing=pick"], play.columns()["Apple[0] targeted"], play.rewards["ann"]) == (1, 1, 0)
    play.step(ann="carry on")
    assert (play.rewards["ann"], play.allowed("pick")) == (1, ["pick Apple[1]"])


def test_it_walks_by_the_compass_and_stops_and_a_masked_action_changes_nothing():
    play = Driver(orchard(Picker))
    play.step(2, ann="goto east")
    assert play.env.game.ann.pos == pytest.approx((3.5, 0.5))
    play.step(ann="goto Crow[0]")
    play.step(ann="pick Apple[2]")
    assert play.columns()["doing=goto"] == 1
    stood = play.env.game.ann.pos
    play.step(2, ann="stop")
    assert play.env.game.ann.pos == stood


def test_listed_values_become_actions_which_needs_then_masks():
    choices = {"eat.count": np.arange(1, 4), "goto.target": ["far", "shed", (0.5, 0.5)]}
    play = Driver(orchard(meddle=at(0, lambda game, world: setattr(game.ann, "apples", 2)), choices=choices))
    assert (play.allowed("eat"), play.allowed("goto")) == (["eat 1", "eat 2"], ["goto far", "goto (0.5, 0.5)"])
    play.step(ann="eat 2")
    play.step(ann="goto (0.5, 0.5)")
    assert (play.env.game.ann.apples, play.env.game.ann.pos) == (0, (0.5, 0.5))


@pytest.mark.parametrize(("answer", "tool"), [("swap Picker[0]", "basket"), ("carry on", "pole")])
def test_two_learners_do_a_joint_action_once_and_only_if_both_choose_it(answer, tool):
    play, failures = Driver(orchard(Picker)), set()
    play.step(ann="swap Picker[0]", bob=answer)
    while play.env.agents:
        failures |= {agent for agent, info in play.infos.items() if info["failure"]}
        play.step()
    assert (play.env.game.ann.tool, failures) == (tool, set() if tool == "basket" else {"ann"})


def test_a_learner_and_a_mind_win_the_swap_together():
    play = Driver(GameEnv(Swap, "ann"))
    while play.env.agents:
        wanted = play.allowed("chop") or (play.allowed("swap") if play.columns()["me.tool=hose"] else ["carry on"])
        play.step(ann=wanted[0])
    assert (play.rewards, play.terminated, play.infos["ann"]["outcome"]) == ({"ann": 1}, {"ann": True}, "success")


def test_a_stunned_learner_can_do_nothing_but_still_observes():
    play = Driver(orchard(meddle=at(0.3, lambda game, world: world.interrupt("ann", 1))))
    play.step()
    assert (play.allowed(), play.columns()["Apple[0] present"]) == (["carry on"], 1)
    play.step(2, ann="goto east")
    assert (play.env.game.ann.pos, "goto east" in play.allowed()) == ((1.5, 0.5), True)


@dataclass
class Room:
    id: str
    exits: tuple[str, ...]


@dataclass
class Rat:
    id: str
    room: str


def test_among_rooms_it_goes_by_exits_that_it_has_never_taken():
    class Maze(pineal.Game):
        contract = pineal.Contract()
        contract.expose(Room, exits="exits")
        contract.expose(Rat, inside="room", sight=1, speed=4)

        @contract.action(joint=True)
        def groom(me: Rat, mate: Rat): ...

        def setup(self, world):
            for room in (Room("a", ("b", "c")), Room("b", ("a",)), Room("c", ("a",))):
                world.add(room)
            self.rat = world.add(Rat("ann", "a"))

    play = Driver(GameEnv(Maze, Rat))
    assert play.allowed("goto e") == ["goto exit[0]", "goto exit[1]"]
    play.step(ann="goto exit[1]")
    assert (play.env.game.rat.room, play.columns()["Room[0]=me.inside"]) == ("c", 1)
    assert play.env.encoding("ann").left_out["groom"] == "it is joint, and a Rat cannot propose by voice"


# Rewards and endings.


@pytest.mark.parametrize(
    ("reward", "totals"),
    [
        ("ann", [1, 1]),
        ({"ann": 0.5, "bob": 9, "outcome": 10}, [10.5, 10.5]),
        (lambda game, world, agent: getattr(game, agent).apples + 100, [1, 0]),
        ({"ann": "outcome", "bob": {"ann": -2}}, [1, -2]),
    ],
)
def test_rewards_add_up_to_the_change_in_the_score(reward, totals):
    play, sums = Driver(orchard(Picker, reward, goal=1)), np.zeros(2)
    while play.env.agents:
        play.step(ann="pick Apple[0]")
        sums += list(play.rewards.values())
    assert sums.tolist() == totals
    assert (set(play.terminated.values()), set(play.truncated.values())) == ({True}, {False})


def test_a_failure_ends_it_within_a_decision_and_the_time_limit_only_truncates():
    lost = Driver(orchard(reward="outcome", meddle=at(0.2, lambda game, world: setattr(game.ann, "mood", -1))))
    lost.step()
    assert (lost.rewards, lost.terminated, lost.env.world.time) == ({"ann": -1}, {"ann": True}, pytest.approx(0.3))
    late = Driver(orchard(reward="outcome", steps=10, seconds=2))
    late.step(2)
    assert (late.rewards, late.terminated, late.truncated) == ({"ann": 0}, {"ann": False}, {"ann": True})
    with pytest.raises(RuntimeError, match="call reset"):
        late.step()


def test_a_learner_that_is_removed_ends_alone_and_comes_back_with_the_games_own_mind():
    def meddle(game, world):
        at(0.2, lambda *_: world.remove("bob"))(game, world)
        at(1, lambda *_: world.add(game.bob, picker))(game, world)

    play = Driver(orchard(Picker, meddle=meddle))
    play.step()
    assert (play.terminated, play.env.agents) == ({"ann": False, "bob": True}, ["ann"])
    play.step(14)
    assert (list(play.seen), play.infos["ann"]["measures"]) == (["ann"], {"ann": 0, "bob": 2, "tool": "pole"})


def test_it_draws_the_game_and_closes_its_world():
    play = Driver(orchard(render_mode="ansi"))
    assert play.env.render().splitlines()[:2] == ["Orchard 0.1 s  ann 0  bob 0  tool 'pole'", ". an. ne. fa. . ##. . ."]
    world = play.env.world
    play.env.close()
    with pytest.raises(RuntimeError, match="closed"):
        world.step(0)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: GameEnv(Orchard(), "ann"), "subclass of Game"),
        (lambda: GameEnv(str, "ann"), "must make a pineal.Game"),
        (lambda: orchard("anne"), "did you mean 'ann'"),
        (lambda: orchard([]), "names nobody"),
        (lambda: orchard(Room), "no class 'Room'"),
        (lambda: orchard(reward="anm"), "no measure 'anm'"),
        (lambda: orchard(reward="tool"), "'tool' must be a finite number"),
        (lambda: orchard(Picker, {"ann": "ann"}), "not for 'bob'"),
        (lambda: orchard(reward={"crow": "ann"}), "'crow', which is no learner"),
        (lambda: orchard(reward=3), "reward is a measure's name"),
        (lambda: orchard(steps=0), "steps must be a whole number"),
        (lambda: orchard(nearest=-1), "nearest is a number of rows"),
        (lambda: orchard(nearest={"Aple": 1}), "did you mean 'Apple'"),
        (lambda: orchard(choices={"eat.cuont": [1]}), "did you mean 'eat.count'"),
        (lambda: orchard(choices={"eat.count": ["two"]}), "must be a whole number"),
        (lambda: orchard(choices={"Picker.curse": [1]}), "no Class.property"),
        (lambda: orchard(where={Apple: "it.rype"}), "did you mean 'ripe'"),
        (lambda: orchard(where={Picker: "it.curse > 0"}), "not exposed to minds"),
        (lambda: orchard(where={Apple: bool}), "conditions in text"),
        (lambda: orchard(render_mode="human"), '"ansi" or None'),
        (lambda: orchard().step({}), "call reset first"),
        (lambda: Driver(orchard()).env.step({"ann": -1}), "an index from 0 to"),
        (lambda: Driver(orchard()).env.step({"ann": 1.0}), "an index from 0 to"),
        (lambda: Driver(orchard()).env.step({"bob": 0}), "'bob' is no learner"),
        (lambda: Driver(orchard(meddle=lambda game, world: world.remove("ann"))), "no learner is in the world"),
    ],
)
def test_a_mistake_is_named(mistake, words):
    with pytest.raises((ValueError, TypeError, RuntimeError), match=words):
        mistake()
