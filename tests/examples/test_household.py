from collections import Counter

import pytest
from support import example

import pineal
from pineal.brains import do, utility, wait

TIRED = {"energy": 0.1}


def live(game, ann, bob, seconds):
    """What each is doing in each step, as a piece of furniture's name or None, and how each ends up."""
    with pineal.World(game.contract, pineal.Level.from_text(game.FLAT), strict=True) as world:
        game.move_in(world, ann, bob)
        steps = []
        while world.time < seconds:
            world.step(0.2)
            whys = [world.why(who) for who in ("ann", "bob")]
            steps.append(tuple(str(why.args[0]) if why.action == "use" else None for why in whys))
        return steps, [utility.levels(why) for why in whys]


def visits(steps, who):
    return list(dict.fromkeys(step[who] for step in steps if step[who]))


@pytest.mark.parametrize(("food", "first"), [(0.35, ["fridge", "television"]), (0.7, ["television", "fridge"])])
def test_she_eats_first_though_her_fun_is_emptier_unless_she_is_hardly_hungry(food, first):
    steps, _ = live(example("14_household"), {"food": food, "fun": 0.1}, {}, 25)
    assert visits(steps, 0)[:2] == first


def test_two_tired_housemates_share_the_bed_and_the_sofa_but_only_by_reserving():
    game = example("14_household")
    steps, _ = live(game, TIRED, TIRED, 3)
    assert sorted(steps[-1]) == ["bed", "sofa"]
    game.brain = utility.Utility("rude")
    game.brain.need("energy", urgency=utility.power(3))
    aims = {"thing": game.Furniture}
    game.brain.option("use", do(game.use, "thing"), among=aims, satisfies="thing.offers", falloff=60)
    game.brain.option("idle", wait(1), weight=0.1)
    assert live(game, TIRED, TIRED, 3)[0][-1] == ("bed", "bed")


def test_over_a_long_day_nobody_goes_without_nothing_is_shared_and_the_hungrier_eats_more():
    steps, ends = live(example("14_household"), {}, {}, 400)
    assert not [step for step in steps if step[0] and step[0] == step[1]]
    assert min(level for each in ends for level in each.values()) > 0.3
    ann, bob = (Counter(step[who] for step in steps) for who in (0, 1))
    assert bob["fridge"] > ann["fridge"] > 0


def test_new_furniture_is_used_for_its_advert_alone():
    game = example("14_household")
    plain = game.furniture
    game.furniture = lambda: [*plain(), game.Furniture("picnic", (3.5, 1.5), {"food": 0.6, "fun": 0.6}, 4)]
    assert visits(live(game, {"food": 0.35, "fun": 0.1}, {}, 2)[0], 0) == ["picnic"]
