"""The firefighters, saved at random moments and loaded in a new process."""

import json
import os
import random
import subprocess
import sys

import pytest

from pineal import SaveError
from pineal.games.firefighters import Firefighters

RUNS = [(1, 0.0), (2, 0.0), (3, 0.3), (4, 0.3)]  # Seed and loss.
FINISH = """
import json, sys
from pineal.games.firefighters import Firefighters
print(json.dumps([Firefighters.load(path).run(strict=True).outcome for path in sys.argv[1:]]))
"""


def saved_run(seed, loss, moments, **options):
    """The result, and a save from each of the moments."""
    game, saves = Firefighters(seed, loss=loss), []

    def watch(world):
        if len(saves) < len(moments) and world.time >= moments[len(saves)]:
            saves.append(game.save(world))

    return game.run(strict=True, watch=watch, **options), saves


@pytest.mark.slow
def test_twenty_saves_succeed_as_often_as_the_unbroken_runs(tmp_path):
    rng, unbroken, paths = random.Random(0), [], []
    for seed, loss in RUNS:
        result = Firefighters(seed, loss=loss).run(strict=True)
        # The swap and the settling of who goes in are over within seconds, so one moment is drawn from those.
        moments = sorted([rng.uniform(3, 6), *(rng.uniform(0.1, result.seconds - 1) for _ in range(4))])
        same, saves = saved_run(seed, loss, moments)
        assert same == result, "saving has changed the run"
        for data in saves:
            paths.append(tmp_path / f"{len(paths)}.pineal")
            paths[-1].write_bytes(data)
            unbroken.append(result.outcome)
    argv, env = [sys.executable, "-c", FINISH, *paths], os.environ | {"PYTHONHASHSEED": "12"}
    loaded = subprocess.run(argv, env=env, capture_output=True, text=True, check=False)
    assert loaded.stderr == ""
    assert json.loads(loaded.stdout) == unbroken == ["success"] * 20


def test_a_loaded_game_has_its_settings_and_saves_the_same_again(tmp_path):
    _, [data] = saved_run(3, 0.3, [8], seconds=8.1)
    game = Firefighters.load(data)
    game.run(seconds=0, save=tmp_path / "again")
    assert (game.seed, game.settings["loss"]) == (3, 0.3)
    assert (tmp_path / "again").read_bytes() == data


def test_another_game_s_save_is_refused():
    class Arsonists(Firefighters):
        pass

    _, [data] = saved_run(1, 0.0, [0.1], seconds=0.1)
    with pytest.raises(SaveError, match="it is a save of Firefighters, not of Arsonists"):
        Arsonists.load(data)
