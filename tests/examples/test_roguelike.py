import random
import subprocess
import sys

import pytest
from support import ROOT, example

import pineal


@pytest.fixture(scope="module")
def rogue():
    return example("04_roguelike")


def test_a_monster_never_strikes_at_where_the_hero_stood_last_turn(rogue):
    blows, after_a_dodge = [], 0
    for seed in range(30):
        rng = random.Random(seed)
        with pineal.World(rogue.contract, rogue.LEVEL, strict=True) as world:
            dungeon = rogue.Dungeon(world)
            for _ in range(40):
                stood = rogue.centre(dungeon.hero)
                struck = [blow for blow in dungeon.play(rng.choice("qweasdzxcdc")) if blow.startswith("An orc")]
                blows += struck
                after_a_dodge += len(struck) * (rogue.centre(dungeon.hero) != stood)
    assert set(blows) == {"An orc hits you."}
    assert after_a_dodge > 50


def test_an_orc_moves_a_tile_or_strikes_in_each_turn_and_never_both(rogue):
    with pineal.World(rogue.contract, rogue.LEVEL, strict=True) as world:
        dungeon = rogue.Dungeon(world)
        for key in "ddd":
            dungeon.play(key)
        orc, turns = dungeon.orcs[1], []
        for _ in range(6):
            before = rogue.centre(orc)
            blows = dungeon.play("w")
            turns.append((max(abs(a - b) for a, b in zip(before, rogue.centre(orc), strict=True)), len(blows)))
    assert set(turns) == {(1, 0), (0, 1)}
    assert turns == sorted(turns, reverse=True)


def test_it_can_be_won_from_the_keyboard():
    argv = [sys.executable, ROOT / "examples" / "04_roguelike.py"]
    run = subprocess.run(argv, input="dddddxxxxxsssddd", capture_output=True, text=True, check=True)
    assert run.stdout.endswith("The dungeon is yours.\n")
    assert run.stderr == ""
