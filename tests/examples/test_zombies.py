import math

import pytest
from support import example

import pineal

town = example("12_zombies")


def play(brain, seconds=12, contract=town.contract, **settings):
    with pineal.World(contract, town.LEVEL, strict=True) as world:
        street = town.Street(world, brain, **settings)
        street.play(seconds)
        return street


@pytest.mark.parametrize(
    ("brain", "settings", "bitten"),
    [
        (town.reflex, {}, False),
        (town.reflex, {"scent": 20}, True),
        (town.remembering, {}, True),
        (town.remembering, {"memory": 1}, False),
    ],
    ids=["out of sight", "by smell", "by memory", "forgotten"],
)
def test_one_who_turns_a_corner_is_found_only_by_smell_or_by_memory(brain, settings, bitten):
    assert play(brain, **settings).survivor.bitten is bitten


@pytest.mark.parametrize(("hearing", "drawn"), [(20, True), (1, False)])
def test_a_groan_draws_a_zombie_that_has_seen_nothing(hearing, drawn):
    contract = town.contract.copy()
    contract.sense(town.Zombie, "hearing", range=hearing, walls="around")
    far = play(town.remembering, 4, contract).zombies[1]
    assert (math.dist(far.pos, (6.5, 8.5)) > 3) is drawn


def test_a_zombie_groans_as_it_runs():
    with pineal.World(town.contract, town.LEVEL, strict=True) as world:
        street = town.Street(world, town.reflex)
        street.play(1.5)
        assert len(world.view("far").all(town.Groan)) == 2
        assert street.zombies[0].pos[0] == pytest.approx(2.5 + 1.5 * 1.4)


def test_it_prints_the_three_stories(capsys):
    town.main()
    fates = [line.split()[-1] for line in capsys.readouterr().out.splitlines() if "sam is" in line]
    assert fates == ["safe", "bitten", "bitten"]
