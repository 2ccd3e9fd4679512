"""The game is won or lost through its rules and minds alone: these runs differ only in seed and settings."""

import itertools
import json

import pytest
from games.playing import play
from support import command

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("settings", "seeds", "fewest", "most"),
    [({}, 20, 18, 20), ({"talk": False}, 4, 0, 0), ({"talk": False, "swapped": False}, 8, 6, 8)],
    ids=["default", "silent", "silent with the right tools"],
)
def test_successes_over_many_seeds(pool, settings, seeds, fewest, most):
    results = list(pool.map(play, range(1, seeds + 1), itertools.repeat(settings)))
    successes = [result for result in results if result.outcome == "success"]
    assert fewest <= len(successes) <= most
    assert all((r.measures["victims_saved"], r.measures["fires_burning"]) == (3, 0) for r in successes)
    assert len({result.digest for result in results}) == seeds


def test_one_seed_gives_one_digest_whatever_the_hash_seed():
    arguments = ("run", "firefighters", "--json", "--seed", 3, "--set", "loss=0.3")
    results = [json.loads(command(*arguments, PYTHONHASHSEED=salt).stdout) for salt in ("0", "1", "4242")]
    assert results[0] == results[1] == results[2]
    assert results[0]["digest"] == play(3, {"loss": 0.3}).digest
    assert results[0]["digest"] != play(3, {}).digest
