"""Budgets, stopping, keeping the tree, and a faulty model."""

import math
import pickle
import threading
from dataclasses import dataclass

import numpy as np
import pytest
from brains.search.models import EMPTY, Crosses, Endless, Nim, Walk
from brains.yard import Worker, contract
from support import run, script

import pineal
from pineal.brains.search import Chance, Search

PATIENCE = 60  # Seconds, after which a test that waits for a thread has failed.


def test_a_seed_repeats_however_the_budget_is_split_and_through_a_pickle():
    whole, split = Search(Crosses(), EMPTY, seed=5).run(300), Search(Crosses(), EMPTY, seed=5)
    assert split.best is None
    split.run(1)
    split = pickle.loads(pickle.dumps(split))
    split.run(99)
    assert split.run(200) == split.best == whole != Search(Crosses(), EMPTY, seed=6).run(300)
    assert whole.iterations == sum(option.visits for option in whole.options) == 300


def test_a_result_says_why():
    result = Search(Nim(), (5, 0)).run()
    assert str(result).startswith('The search chose "1", worth exactly 1, over')
    assert "proven; then" in result.picture.splitlines()[0]


def test_it_keeps_the_subtree_of_the_move_that_was_made():
    thinker = Search(Crosses(), EMPTY)
    first = thinker.run(500)
    thinker.advance(first.move)
    assert thinker.state == Crosses().after(EMPTY, first.move)
    assert thinker.best.iterations == first.visits - 1
    assert thinker.run(10).iterations == first.visits + 9
    thinker.advance(0, "xo.x.o...")
    assert (thinker.best, thinker.run().move) == (None, 6)


def test_after_luck_it_must_be_told_what_happened():
    class Slippery(Walk):
        def after(self, place, step):
            return Chance((0.8, max(place + step, 0)), (0.2, place))

    thinker = Search(Slippery(), 2, depth=9)
    thinker.run(200)
    with pytest.raises(pineal.ContractError, match=r"luck decides what follows 1, .*advance\(move, state\)"):
        thinker.advance(1)
    with pytest.raises(pineal.ContractError, match="7 is not a move in 2; choose from -1, 1"):
        thinker.advance(7)
    thinker.advance(1, 3)
    assert thinker.best.iterations > 20


def test_another_thread_can_look_and_stop_it_and_it_goes_on_afterwards():
    under_way, results = threading.Event(), []
    model = Endless(lambda: model.calls == 50 and under_way.set())
    thinker = Search(model, ())
    thread = threading.Thread(target=lambda: results.append(thinker.run(10**12)), daemon=True)
    thread.start()
    assert under_way.wait(PATIENCE)
    meanwhile = thinker.best
    thinker.stop()
    thread.join(PATIENCE)
    assert 50 <= meanwhile.iterations <= results[0].iterations
    assert results[0].move == 2
    assert thinker.run(10).iterations == results[0].iterations + 10


def test_with_no_time_at_all_it_still_has_a_move():
    assert Search(Endless(), ()).run(seconds=0).iterations == 1


@pytest.mark.parametrize("host", ["inline", "process"])
def test_a_plan_thinks_with_it(host):
    async def plan(me):
        result = await me.think(Search(Nim(), (10, 0), seed=me.rng.random()).run, 3000)
        for _ in range(result.move):
            await me.do("wave")

    with pineal.World(contract, host=host, lockstep=True, strict=True) as world:
        ann = world.add(Worker("ann", (0.5, 0.5)), script(contract, plan))
        run(world, 3)
    assert ann.waves == 2


@pytest.mark.parametrize("cause", ["pre-emption", "time-out", "close"])
def test_it_really_stops_when_its_plan_no_longer_waits(cause):
    begun, threads = threading.Event(), set()

    async def plan(me):
        model = Endless(lambda: (threads.add(threading.current_thread()), begun.set()))
        await me.think(Search(model, ()).run, 10**12, timeout=0.2 if cause == "time-out" else None)

    mind = script(contract, plan)

    @mind.goal("hide", when="me.alarm", priority=1)
    async def hide(me):
        await me.sleep(100)

    with pineal.World(contract) as world:
        ann = world.add(Worker("ann", (0.5, 0.5)), mind)
        world.step(0.1)
        assert begun.wait(PATIENCE)
        [thread] = threads
        if cause == "pre-emption":
            assert thread.is_alive()
            ann.alarm = True
            world.step(0.1)
        elif cause == "close":
            world.close()
        thread.join(PATIENCE)
        assert not thread.is_alive()


def faulty(base=Walk, **methods):
    return type("Faulty", (base,), methods)()


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (object(), r"a model needs a method moves\(state\), which object lacks"),
        (faulty(outcome=None, outcomes=lambda *_: 0), "rename outcomes to outcome"),
        (faulty(evalute=lambda *_: 0), "rename evalute to evaluate"),
        (Walk, r"give an object, as in Walk\(\)"),
        (faulty(reward=lambda self, state: 0), r"called as reward\(state, move, after\)"),
        (faulty(moves=lambda self, place: [] if place == 3 else [1]), "Faulty.moves gave no move for 3, but its out"),
        (faulty(moves=lambda *_: 4), "Faulty.moves must give a list of moves, but for 0 gave 4"),
        (faulty(after=lambda *_: None), "Faulty.after returned no state"),
        (faulty(after=lambda *_: Chance((0.5, 1), (0.4, 2))), r"the chances of \[1, 2\] add up to 0.9, not 1"),
        (faulty(after=lambda *_: Chance((math.nan, 1))), "the chance of 1 is nan"),
        (faulty(after=lambda *_: Chance({1: 1})), "Chance takes pairs"),
        (faulty(reward=lambda *_: math.nan), "Faulty.reward gave nan for 0"),
        (faulty(evaluate=lambda *_: math.inf), "Faulty.evaluate gave inf"),
        (faulty(evaluate=lambda *_: None), "Faulty.evaluate must give a number"),
        (faulty(outcome=lambda self, place: place == 5), "gave False; it is None until the end"),
        (faulty(reward=lambda *_: {"x": 1}), r"for several players, add player\(state\)"),
        (faulty(player=lambda *_: "x"), "must give what each player gains"),
        (faulty(player=lambda *_: None), "Faulty.player must name who moves in 0"),
        (
            faulty(player=lambda _, p: "xo"[p % 2], reward=lambda *_: {0: 1, 1: 0}),
            r"names \['o', 'x'\], but .* \[0, 1\]",
        ),
        (faulty(highest=-1), "Faulty.outcome gave 0 for 5, above its highest"),
        (faulty(rollout=lambda *_: 9), "Faulty.rollout chose 9, which is not a move"),
        (faulty(outcome=lambda *_: None), "did not end within 10,000 moves .* depth="),
        (faulty(outcome=lambda *_: 1), "no move to search for, since 0 has an outcome"),
    ],
)
def test_a_faulty_model_is_an_error_that_names_the_cause(model, message):
    with pytest.raises(pineal.ContractError, match=message):
        Search(model, 0).run(50)


@dataclass
class Record:
    cells: list


class Plain:
    def __init__(self, cells):
        self.cells = cells


@pytest.mark.parametrize("make", [list, np.array, Record, Plain])
def test_states_may_be_of_any_class_but_must_not_be_changed(make):
    class Filling:
        def __init__(self, careless):
            self.careless = careless

        def moves(self, state):
            return {cell for cell, value in enumerate(getattr(state, "cells", state)) if not value}

        def after(self, state, cell):
            state = state if self.careless else make(list(getattr(state, "cells", state)))
            getattr(state, "cells", state)[cell] = 1
            return state

        def outcome(self, state):
            return None if len(self.moves(state)) > 1 else min(self.moves(state))

    with pytest.raises(pineal.ContractError, match=r"Filling\.after changed the state that it was given"):
        Search(Filling(True), make([0, 0, 0])).run()
    thinker = Search(Filling(False), make([0, 0, 0]))
    assert thinker.run().value == 2
    thinker.advance(0, make([1, 0, 0]))
    assert thinker.best.move == 1
    getattr(thinker.state, "cells", thinker.state)[1] = 1
    with pytest.raises(pineal.ContractError, match="has since been changed"):
        thinker.run()


def test_an_error_in_the_model_loses_nothing():
    def hiccup():
        if model.calls % 10 == 0:
            raise KeyError

    thinker, errors = Search(model := Endless(hiccup), ()), 0
    for _ in range(100):
        try:
            thinker.run(1)
        except KeyError:
            errors += 1
    assert (errors, thinker.best.iterations, thinker.best.move) == (10, 90, 2)


@pytest.mark.parametrize("terms", [{"depth": 0}, {"discount": 0}, {"exploration": math.nan}, {"seed": None}])
def test_bad_terms_are_named(terms):
    with pytest.raises(pineal.ContractError, match=f"{next(iter(terms))} must be"):
        Search(Walk(), 0, **terms)


@pytest.mark.parametrize("names", [(1, 2), (1, -1)])
def test_gains_in_a_tuple_are_refused_for_players_not_numbered_from_nought(names):
    class Named(Nim):
        def player(self, state):
            return names[state[1]]

    with pytest.raises(pineal.ContractError, match="tuple are for the players 0 to 1; give them as a dict"):
        Search(Named(), (10, 0)).run(200)


def test_a_model_may_be_written_in_numpy():
    class Arrays(Nim):
        def moves(self, state):
            return [(take,) for take in np.array(super().moves(state))]

        def after(self, state, move):
            return super().after(state, *move)

        def outcome(self, state):
            return None if state[0] else np.array(super().outcome(state))

    result = Search(Arrays(), (10, 0)).run(2000)
    assert result.move == (2,) and result.proven
    assert 'chose "(2)"' in str(result) and "np." not in str(result) + result.picture


class Corridor:
    def moves(self, state):
        return ["on"]

    def after(self, state, move):
        return state + 1

    def outcome(self, state):
        return 1 if state == 400 else None

    def evaluate(self, state):
        return 0


def test_a_deep_tree_can_be_pickled():
    search = Search(Corridor(), 0)
    search.run(399)
    copy = pickle.loads(pickle.dumps(search))
    assert copy.run(1) == search.run(1) and copy.best.proven
