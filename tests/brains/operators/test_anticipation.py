"""Projecting an opponent by one's own operators, on a row of rooms that are each ten wide."""

import json
import random
from collections import deque
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import run

import pineal
from pineal.brains import Operators, Tree, do, parallel, subtree, wait


@dataclass
class Bot:
    id: str
    pos: tuple
    facing: float = 0.0
    health: int = 100
    limps: bool = False
    foe: "Bot | None" = None

    def sulks(self):
        return self.limps


@dataclass
class Chest:
    id: str
    pos: tuple
    full: bool = True


def hunter(move=None, hurt="me.limps", chests="chests", **terms):
    """It goes to room 0 if it is hurt, and otherwise to the nearest full chest."""
    walk = Operators("walk", until="room == goal")
    walk.operator(
        "enter {next}",
        move or wait(99),
        among={"next": "[room + (1 if goal > room else -1)]"},
        gives="room == next",
        takes=2,
    )
    fetch = Operators("fetch")
    fetch.operator("go to {goal}", walk, among={"goal": "[chest.pos[0] // 10]"})
    fetch.operator("open {chest}", wait(99), when="room == chest.pos[0] // 10", gives="not chest.full")
    brain = Operators("hunter", blackboard={"chests": ()})
    brain.elaborate(room="me.pos[0] // 10", hurt=hurt, foe="me.foe")
    brain.operator("limp home", walk, among={"goal": "[0]"}, when="hurt", priority=9)
    nearness = "-abs(chest.pos[0] // 10 - room)"
    brain.operator("fetch {chest}", fetch, among={"chest": chests}, when="chest.full and not hurt", priority=nearness)
    brain.operator("ambush in {goal}", walk, among={"goal": "[forecast['ambush']['room']]"}, priority=5)
    responses = {"travel": "2 * abs(step['room'] - room)", "deny": lambda me, step: step["operator"].startswith("open")}
    brain.anticipate("foe", **{"far": 15, **responses, "ambush": "step['next'] == step['room']", **terms})
    return brain


def started(brain=None, foe=None, x=75, chests=((55,), (95,))):
    chests = [Chest(f"chest{n}", (each[0], 0), *each[1:]) for n, each in enumerate(chests)]
    run = (brain or hunter()).start(Bot("me", (x, 0), foe=foe or Bot("foe", (15, 0), facing=180)), chests=chests)
    run.tick(0)
    return run


def projected(run):
    return [(step["operator"], step["time"]) for step in run.blackboard["forecast"]["steps"]]


def test_it_projects_what_it_would_do_and_finds_where_to_be_first():
    run = started()
    forecast, chests = run.blackboard["forecast"], run.blackboard["chests"]
    entries = [(f"enter {room}", 2.0 * room - 2) for room in (2, 3, 4, 5)]
    assert projected(run)[:6] == [*entries, ("open chest0", 9.0), ("enter 6", 11.0)]
    assert (forecast["ambush"]["room"], forecast["deny"]["chest"], forecast["hunt"]["room"]) == (5, chests[0], 8)
    assert forecast["deny"]["chest"] is chests[0]
    assert (chests[0].full, run.me.foe.pos, run.blackboard["room"]) == (True, (15, 0), 7)
    own, foresight, *_ = run.why().choices
    assert (own.chosen, foresight.options[3].note) == ("ambush in 5", "at 8.0 s, to go to 5; it could ambush here")
    assert 'expects foe to "enter 2", then "enter 3"' in str(run.why())


def test_the_model_is_the_opponents_state_and_what_is_assumed():
    assert projected(started(foe=Bot("foe", (25, 0), 180, limps=True))) == [("enter 1", 2), ("enter 0", 4)]
    assert projected(started(hunter(assume={"hurt": True}))) == [("enter 0", 2)]
    assert projected(started(hunter(assume={"me.limps": "foe.health == 100"}))) == [("enter 0", 2)]


@pytest.mark.parametrize(
    ("foe", "terms", "words"),
    [
        (Bot("foe", (65, 0), 180), {}, "that is too near"),
        (Bot("foe", (15, 0), 50), {}, "that is facing it"),
        (Bot("foe", (15, 0), (1, 0.1)), {}, "that is facing it"),
        (Bot("foe", (15, 0), None), {}, "it does not know which way that faces"),
        (Bot("foe", (15, 0), 180), {"assume": {"hurt": "foe.foe.limps"}}, 'it does not know "foe.foe.limps"'),
    ],
)
def test_it_holds_back_and_says_why(foe, terms, words):
    run = started(hunter(**terms), foe)
    assert (projected(run), run.why().choices[1].words) == ([], f"does not anticipate foe now, as {words}")


def test_a_response_lapses_after_its_step_and_the_forecast_after_the_last():
    run = started(hunter(patience=1))
    run.me.foe = None
    run.tick(8.9)
    assert run.why().choices[0].chosen == "ambush in 5"
    run.tick(0.1)
    assert (run.why().choices[0].chosen, len(projected(run))) == ("fetch chest0", 8)
    run.tick(7)
    assert (projected(run), run.blackboard["forecast"]["hunt"]) == ([], None)


def test_a_rule_ignores_what_did_not_matter_and_outlasts_a_save():
    run = started()
    first, run.me.foe = projected(run), Bot("another", (18, 3), 200, health=7)
    things = {each.id: each for each in (*run.blackboard["chests"], run.me.foe, Bot("foe", (0, 0)))}
    run = hunter().load(run.me, json.loads(json.dumps(run.save())), objects=things)
    run.tick(1)
    forecast = run.blackboard["forecast"]
    assert (forecast["recalled"], forecast["cycles"]) == (True, 0)
    assert projected(run) == [(name, time + 1) for name, time in first]
    assert "by the one rule that it has learnt" in str(run.why())
    things["chest0"].full = False
    run.tick(1)
    assert (run.blackboard["forecast"]["recalled"], projected(run)[4][0]) == (False, "enter 6")


@pytest.mark.slow
@given(st.integers(0, 2**32), st.sampled_from([3, 200]))
def test_chunks_never_change_a_forecast_and_stay_within_their_number(seed, most):
    rng, runs, recalls = random.Random(seed), [started(hunter(chunks=count)) for count in (most, 0)], 0
    for _ in range(25):
        x, limps, fulls = rng.uniform(10, 30), rng.random() < 0.2, [rng.random() < 0.8 for _ in range(2)]
        for each in runs:
            each.me.foe.pos, each.me.foe.limps = (x, 0), limps
            each.blackboard["chests"][0].full, each.blackboard["chests"][1].full = fulls
            each.tick(1)
        ours, bare = (each.blackboard["forecast"] for each in runs)
        assert (ours | {"recalled": False, "cycles": bare["cycles"]}) == bare
        recalls += ours["recalled"]
    assert recalls > 0
    assert len(runs[0].blackboard["learnt/chunks/hunter/forecast"]["rules"]) <= most


@pytest.mark.parametrize(
    "untraceable",
    [lambda me, chest: me.sulks() or 1, lambda me, run: run.time, lambda me, run: run.random(), lambda me, dt: dt],
)
def test_what_hangs_on_a_method_the_time_or_luck_is_not_remembered(untraceable):
    brain = hunter()
    brain.operator("ponder", wait(1), when=untraceable, among={"chest": "chests"}, priority=-99)
    run = started(brain)
    run.tick(1)
    assert (run.blackboard["forecast"]["made"], run.blackboard["forecast"]["recalled"]) == (1, False)


def test_rules_that_were_learnt_under_other_operators_are_dropped():
    run, changed = started(), hunter()
    changed.operator("sleep", wait(1), priority=99, when="room == 1")
    things = {each.id: each for each in (*run.blackboard["chests"], run.me.foe)}
    run = changed.load(run.me, run.save(), objects=things)
    run.tick(1)
    assert projected(run) == [("sleep", 2)]


def test_rules_are_dropped_when_a_function_is_made_with_other_constants():
    def below(limit):
        brain = hunter()
        brain.operator("sleep", wait(1), priority=99, when=lambda me, room: room < limit)
        return brain

    run = started(below(0))
    things = {each.id: each for each in (*run.blackboard["chests"], run.me.foe)}
    run = below(3).load(run.me, run.save(), objects=things)
    run.tick(1)
    assert projected(run) == [("sleep", 2)]


def test_one_brain_in_two_subtrees_keeps_its_rules_apart():
    brain, forecasts = Operators("homing"), []
    brain.elaborate(foe="me.foe")
    brain.operator("go {home}", lambda me, forecast: forecasts.append(forecast["hunt"]["operator"]))
    brain.anticipate("foe", far=0, cone=None)
    both = Tree("both", parallel(subtree(brain, home="1"), subtree(brain, home="2")))
    both.start(Bot("me", (0, 0), foe=Bot("foe", (9, 9)))).tick()
    assert forecasts == ["go 1", "go 2"]


def test_objects_in_sets_and_keys_come_back_as_themselves_and_what_is_real_is_untouched():
    class Thing:
        pass

    def taken(me, queue):
        thing = queue.popleft()
        return [{thing}, {thing: 1}]

    brain, things = Operators("picker", blackboard={"bag": None, "queue": None}), deque([Thing()])
    brain.elaborate(foe="me.foe")
    brain.operator("pick", wait(9), when="bag is None", gives={"bag": taken})
    brain.anticipate("foe", far=0, cone=None)
    run = brain.start(Bot("me", (0, 0), foe=Bot("foe", (9, 9))), queue=things)
    run.tick()
    assert run.blackboard["forecast"]["hunt"]["bag"] == [{things[0]}, {things[0]: 1}]


contract = pineal.Contract()
contract.expose(Bot, "facing", "limps", private=["health", "foe"], sight=70, speed=5)
contract.expose(Chest, "full")


@pytest.mark.parametrize("host", ["inline", "process"])
def test_in_a_mind_it_goes_by_beliefs_and_its_rules_outlast_a_save(host):
    def hurt(me):
        return me.body.health < 50

    move = do("goto", "(10 * next + 5, 0)")
    brain = hunter(move, hurt, Chest, assume={"me.health": "10 if foe.limps else 100"})
    with pineal.World(contract, strict=True, host=host, lockstep=True) as world:
        foe = world.add(Bot("foe", (15, 0), 180))
        me = world.add(Bot("me", (75, 0), foe=foe), brain.mind(contract))
        world.add(Chest("seen", (55, 0)))
        world.add(Chest("unseen", (-5, 0)))
        run(world, 0.3)
        own, foresight, *_ = world.why(me).choices
        assert (own.chosen, foresight.options[-1].label) == ("ambush in 5", "open seen")
        assert "as it would itself" in foresight.words
        world.load(world.save())
        run(world, 1)
        assert "rule that it has learnt" in world.why(me).choices[1].words
        foe.limps = True
        run(world, 1.1)
        assert [each.label for each in world.why(me).choices[1].options] == ["enter 0"]
        foe.pos = (-500, 0)
        run(world, 7)
        assert "no fresh news" in world.why(me).choices[1].words


def test_a_forecast_from_old_news_counts_from_when_that_was_had():
    brain = hunter(chests=Chest, fresh=5)
    with pineal.World(contract, strict=True) as world:
        foe = world.add(Bot("foe", (15, 0), 180))
        me = world.add(Bot("me", (75, 0), foe=foe), brain.mind(contract))
        world.add(Chest("chest", (55, 0)))
        run(world, 0.5)
        foe.pos, first = (-500, 0), []
        for _ in range(3):
            run(world, 1)
            first.append(world.why(me).choices[1].options[0].note.split(" s,")[0])
    assert first == ["at 2.5"] * 3  # It was last seen at 0.5 s, and a room takes two seconds.
