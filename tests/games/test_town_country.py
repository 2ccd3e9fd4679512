"""The town with more people than its ten. The benchmark `population` holds 100,000 to the same."""

import json

import pytest
from support import command

from benchmarks import population
from benchmarks.harness import WrongAnswer
from benchmarks.town import audit
from pineal.games.town import Town, land
from pineal.games.town.country import life
from pineal.games.town.things import Villager


@pytest.mark.slow
def test_in_a_day_the_villagers_walk_work_trade_eat_talk_and_sleep_and_the_books_balance():
    assert population.live(170).actions > 8 * 160


@pytest.mark.slow
def test_the_benchmark_finds_villagers_who_do_nothing(monkeypatch):
    monkeypatch.setattr(life.Bells, "ring", lambda self: None)
    with pytest.raises(WrongAnswer, match="of the villagers have done"):
        population.live(170)


def test_ten_people_are_the_town_as_it_is_without_the_setting():
    assert Town(1, people=10).run(seconds=10) == Town(1).run(seconds=10)


@pytest.mark.slow
def test_a_hamlet_keeps_itself_and_one_that_lacks_a_baker_forages():
    game, foragers = Town(2, people=15), set()

    def watch(world):
        if not world.time:
            world.listen(lambda each: each.data.get("action") == "forage" and foragers.add(each.who))

    result = game.run(seconds=4 * land.DAY, strict=True, watch=watch)
    audit(game.realm)
    assert (result.measures["villagers"], foragers) == (5, {"hob 2"})
    assert all(each.hunger < 6 and each.gold >= 10 for each in game.realm.all(Villager))


def test_a_villager_says_why_and_has_full_detail_once_the_player_is_near():
    game, strides, whys = Town(1, people=30), {True: set(), False: set()}, set()
    game.played = "visitor"

    def note(happening):
        if happening.kind == "changed" and happening.who == "hob 1" and "pos" in happening.data["new"]:
            strides[happening.time > 20].add(happening.time)

    def watch(world):
        if not world.time:
            world.listen(note)
            return
        whys.add(world.why("hob 1").goal)
        if world.time == 20:
            game.realm.things["visitor"].pos = game.realm.things["hamlet 1"].pos

    game.run(seconds=30, strict=True, watch=watch)
    assert {"do the day's work", "go to market"} <= whys
    far, near = sorted(strides[False]), sorted(strides[True])
    assert (far[1] - far[0] > Town.dt, near[1] - near[0]) == (True, Town.dt)


@pytest.mark.slow
def test_it_runs_the_same_in_workers():
    here, there = (Town(3, people=26).run(seconds=50, host=host, lockstep=True) for host in ("inline", "process"))
    assert here == there


@pytest.mark.slow
def test_the_country_goes_on_though_it_is_saved_and_loaded():
    game, saves = Town(4, people=30, days=0.13), []
    for _ in range(8):
        game.run(strict=True, watch=lambda world: world.time >= game.seconds and saves.append(game.save(world)))  # noqa: B023
        audit(game.realm)
        realm, game = game.realm, Town.load(saves[-1])
    assert realm.tally["village deals"] >= 2 * 20
    assert all(each.fatigue < 4 for each in realm.all(Villager))


@pytest.mark.slow
def test_the_player_walks_to_a_hamlet_and_buys_there(tmp_path):
    file = tmp_path / "town.pineal"
    ran = command("run", "town", "--set", "people=14", "--seconds", 12, "--keep", file, "--json")
    assert json.loads(ran.stdout)["measures"]["villagers"] == 4
    typed = "go hamlet 1\nbuy maud 1 1\nbuy maud 1 90\nbuy maud 1 -1"
    ran = command("play", "town", "--text", "--keep", file, typed=typed)
    for words in ("visitor pays maud 1 4 gold for 1 bread", "maud 1 has not 90 bread", "one buys 1 or more"):
        assert words.lower() in ran.stdout.lower(), ran.stdout + ran.stderr


@pytest.mark.parametrize("people", [9, 10.5, 2_000_000, "many"])
def test_a_bad_number_of_people_is_named(people):
    with pytest.raises(ValueError, match=f"the setting people .* not {people!r}$"):
        Town(people=people)
