"""The town as a whole. The benchmark `town` holds it to the same for 100 days."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import command

from benchmarks import town as soak
from benchmarks.harness import WrongAnswer
from pineal.games.town import Town, land

STORED = Path(__file__).with_name("fixtures") / "town_1.pineal"


@pytest.mark.slow
def test_with_no_player_it_goes_on_within_bounds_and_rats_that_learn_outlive_the_others():
    learning, fixed = soak.live(101, 15, "learning"), soak.live(101, 15, "fixed")
    assert [
        name for name, values in learning.hours.items() if not soak.Span(name, values, *soak.BOUNDS[name]).met
    ] == []
    assert [name for name, acts in soak.CHANGES.items() if not any(learning.tallies[-1][act] for act in acts)] == []
    assert soak.lifespan(learning, 15) > soak.lifespan(fixed, 15)


@pytest.mark.parametrize("is_entered", [False, True])
def test_the_audit_finds_gold_that_comes_from_nowhere(is_entered):
    game = Town(1)
    game.run(seconds=5)
    soak.audit(game.realm)
    if is_entered:
        game.realm.make(game.realm.things["smith"], "gold", 1, "made")
    else:
        game.realm.things["smith"].gold += 1
    with pytest.raises(WrongAnswer, match="gold"):
        soak.audit(game.realm)


@pytest.mark.slow
def test_it_runs_the_same_in_workers():
    here, there = (Town(3, days=1.5).run(host=host, lockstep=True, strict=True) for host in ("inline", "process"))
    assert (here, here.measures["day"]) == (there, 2)


@pytest.mark.slow
def test_the_books_balance_though_it_is_saved_and_loaded_at_any_hour():
    game, saves = Town(4, days=0.21), []
    for _ in range(12):
        game.run(strict=True, watch=lambda world: world.time >= game.seconds and saves.append(game.save(world)))  # noqa: B023
        soak.audit(game.realm)
        deals, game = game.realm.tally.get("deals"), Town.load(saves[-1])
    assert deals > 10


@pytest.mark.slow
def test_a_town_that_was_stored_in_its_first_format_goes_on(caplog):
    game = Town.load(STORED)
    result = game.run(seconds=1.75 * land.DAY, strict=True)
    soak.audit(game.realm)
    assert (result.measures["day"], result.measures["guards"], caplog.records) == (2, 4, [])
    assert game.realm.things["visitor"].goods == {"armour": 1, "sword": 1}


@pytest.mark.slow
def test_it_is_played_as_text_and_carries_on_between_runs_and_words_stay_text_in_the_chronicle(tmp_path):
    file, page = tmp_path / "town.pineal", tmp_path / "chronicle.html"
    shutil.copy(STORED, file)
    ran = command("run", "town", "--keep", file, "--seconds", 3 * land.DAY, "--json")
    assert json.loads(ran.stdout)["measures"]["guards"] == 2
    ran = command("play", "town", "--text", "--keep", file, typed="go bank\nwait 4\nsay Mallory will rob the bank")
    assert "Day 4, morning. You have 25 gold, 1 armour, 1 sword." in ran.stdout, ran.stdout + ran.stderr
    typed = "stand down\ndouble the guard bank <script>x</script>"
    assert command("play", "town", "--text", "--keep", file, "--as", "banker", typed=typed).returncode == 0
    subprocess.run([sys.executable, "-m", "pineal.games.town", file, page], check=True)
    feared = re.findall(r"for fear of (.*)\.</p>", page.read_text(encoding="utf-8"))
    assert sorted(feared) == ["&lt;script&gt;x&lt;/script&gt;", "mallory", "the visitor"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "typed", "words"),
    [
        ("miner", "work", "that is done in the mine"),
        ("visitor", "rob\nrob", "the vault is shut"),
        ("visitor", "attack", "You know of no dragon to attack."),
        ("visitor", "go square\nwait 5\nask crier who shall be mayor []", "crier says to you"),
        ("Ember", "recount dragon lore {}", "You cannot recount"),
        ("rat 1", "squeak {}", "You cannot squeak"),
    ],
)
def test_a_player_is_held_to_the_rules_in_any_body(body, typed, words):
    ran = command("play", "town", "--text", "--as", body, typed=typed)
    assert (words in ran.stdout, ran.stderr) == (True, ""), ran.stdout


@pytest.mark.parametrize(("settings", "words"), [({"rats": "clever"}, "learning or fixed"), ({"days": 0}, "above 0")])
def test_a_bad_setting_is_named(settings, words):
    with pytest.raises(ValueError, match=words):
        Town(**settings)
