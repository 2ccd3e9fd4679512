"""The game is won or lost through its rules and minds alone: these runs differ only in seed and settings."""

import itertools
import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest
from support import command, play

SEEDS = range(1, 21)


@pytest.fixture(scope="module")
def pool():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        yield pool


@pytest.mark.parametrize(
    ("settings", "fewest", "most"),
    [({}, 18, 20), ({"loss": 0.3}, 16, 20), ({"talk": False}, 0, 2), ({"talk": False, "swapped": False}, 15, 20)],
    ids=["default", "lossy", "silent", "silent with the right tools"],
)
def test_successes_over_twenty_seeds(pool, settings, fewest, most):
    results = list(pool.map(play, SEEDS, itertools.repeat(settings)))
    successes = [result for result in results if result.outcome == "success"]
    assert fewest <= len(successes) <= most
    assert all((r.measures["victims_saved"], r.measures["fires_burning"]) == (3, 0) for r in successes)
    assert len({result.digest for result in results}) == len(SEEDS)


def test_one_seed_gives_one_digest_whatever_the_hash_seed():
    arguments = ("run", "firefighters", "--json", "--seed", 3, "--set", "loss=0.3")
    results = [json.loads(command(*arguments, PYTHONHASHSEED=salt).stdout) for salt in ("0", "1", "4242")]
    assert results[0] == results[1] == results[2]
    assert results[0]["digest"] == play(3, {"loss": 0.3}).digest
    assert results[0]["digest"] != play(3, {}).digest
