"""Every brain holds every other, and what was saved in format 1 still loads. Never make the stored saves again."""

import itertools
import json
from pathlib import Path

import pytest
from brains.nests import KINDS, LATER_KINDS, all_round
from brains.yard import Worker, contract
from support import happenings, run

import pineal
from pineal.brains import do

STORED = Path(__file__).parent / "fixtures"
PAIRS = pytest.mark.parametrize(
    ("outer", "inner"), list(itertools.permutations(KINDS + LATER_KINDS, 2)), ids=lambda kind: kind.__name__
)


def toil(me):
    me.waves += 1
    try:
        while True:
            yield
    finally:
        me.waves -= 1


def names(why):
    return [choice.name for choice in why.choices]


@PAIRS
def test_with_no_world_it_reaches_the_leaf_explains_saves_and_halts(outer, inner):
    first = outer(inner(toil)).start(Worker("ann", (0, 0)))
    for _ in range(9):
        first.tick(0.1)
    assert (first.me.waves, names(first.why())) == (1, [outer.__name__, inner.__name__])
    second = outer(inner(toil)).load(Worker("ann", (0, 0)), json.loads(json.dumps(first.save())))
    assert (second.tick(0.1), second.me.waves) == (first.tick(0.1), 1)
    assert str(second.why()) == str(first.why())
    first.halt()
    assert first.me.waves == 0


@PAIRS
def test_in_a_world_a_load_finds_the_walk_that_was_under_way(outer, inner):
    with pineal.World(contract, strict=True) as world:
        ann = world.add(Worker("ann", (0, 0)), outer(inner(do("goto", (50, 0)))).mind(contract))
        run(world, 1)
        why, saved, requests = world.why(ann), world.save(), happenings(world, "requested")
        world.load(saved)
        run(world, 0.5)
        assert (names(why), requests, world.why(ann).action) == ([outer.__name__, inner.__name__], [], "goto")
        assert world.why(ann).choices == why.choices


def test_a_run_that_was_saved_in_format_1_goes_on(caplog):
    loaded = all_round(toil).load(Worker("ann", (0, 0)), json.loads((STORED / "format_1.json").read_text("utf-8")))
    loaded.tick(0)
    assert (loaded.me.waves, names(loaded.why()), caplog.text) == (1, [kind.__name__ for kind in KINDS], "")


def test_a_world_that_was_saved_in_format_1_goes_on(caplog):
    with pineal.World(contract, strict=True) as world:
        ann = world.add(Worker("ann", (2, 0)), all_round(do("goto", (50, 0))).mind(contract))
        world.load(STORED / "format_1.pineal")
        requests = happenings(world, "requested")
        run(world, 1)
        assert (names(world.why(ann)), requests, caplog.text) == ([kind.__name__ for kind in KINDS], [], "")
    assert ann.pos[0] > 3
