import pytest
from support import example

import pineal


def play(module, seed=1, veterans=True, **options):
    """The result, and every explanation that the soldiers gave, by name."""
    game, said = module.Ambush(seed, veterans=veterans), {"ada": "", "ben": ""}

    def watch(world):
        for name in said if world.time else ():
            said[name] += str(world.why(name))

    return game.run(strict=True, watch=watch, **options), said


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_veterans_pass_the_fence_for_stone_win_and_say_why(seed):
    result, said = play(example("08_ambush"), seed)
    assert result.outcome == "success"
    assert "Stone stops bullets, and I can step out to shoot. (12.5, 2.5) scores" in said["ada"]
    assert "(12.5, 10.5) scores" in said["ben"]
    assert "cover 1, peek 1" in said["ben"]


def test_recruits_are_shot_through_the_bushes():
    result, said = play(example("08_ambush"), veterans=False)
    assert result.outcome == "failure"
    assert "exposure 0, cover 0" in said["ada"]


def test_with_iron_in_place_of_the_stone_veterans_find_no_cover_and_lose():
    module = example("08_ambush")
    module.Ambush.level = pineal.Level(module.LEVEL.walkable, opaque=module.LEVEL.opaque & module.LEVEL.walkable)
    module.tactics = module.Tactics(module.Ambush.level)
    result, said = play(module)
    assert result.outcome == "failure"
    assert "0 with cover at least 1" in said["ada"]


def test_minds_in_a_worker_play_the_same_game():
    inline = example("08_ambush").Ambush(1).run(strict=True)
    assert example("08_ambush").Ambush(1).run(host="process", lockstep=True, strict=True) == inline
