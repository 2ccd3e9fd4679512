"""Whole matches. The win rates are in the benchmarks."""

import itertools
import math

import pytest
from games.playing import logged
from inspector.visits import served
from playwright.sync_api import expect
from wiring import chromium

import pineal
from pineal.games.arena import Arena


def doing(world, bot):
    return next((choice.chosen for choice in world.why(bot).choices if choice.brain == "operators"), None) or ""


@pytest.mark.slow
def test_only_the_bot_that_anticipates_ambushes_and_denies_and_it_uses_its_rules():
    done, words = {"red": set(), "blue": set()}, set()

    def look(world):
        for id, verbs in done.items():
            verbs.update(doing(world, id).split()[:1])
            words.update(choice.words.rpartition(", ")[2][:6] for choice in world.why(id).choices)

    game = Arena(1, blue="plain", matches=2)
    logged(game, each_step=look)
    assert done["red"] >= {"ambush", "deny", "collect", "attack", "look"}
    assert done["blue"] >= {"collect", "attack"}
    assert (done["blue"] & {"ambush", "deny", "hunt"}, "by one" in words) == (set(), True)


def test_a_bot_sees_only_what_is_ahead_and_learns_the_map_by_exploring():
    game, known, seen = Arena(2, length=60), [], set()

    def look(world):
        red, view = game.bots["red"], world.view("red")
        known.append(len(view.all("Door")))
        for thing in view:
            dx, dy = thing.pos[0] - red.pos[0], thing.pos[1] - red.pos[1]
            turn = abs((math.degrees(math.atan2(dy, dx)) - red.facing + 180) % 360 - 180)
            assert math.hypot(dx, dy) <= 32 and (turn <= 75.01 or math.hypot(dx, dy) < 1)
            seen.add(thing.id)

    logged(game, each_step=look)
    assert known[0] <= 3 < 7 <= known[-1] < len(seen)


def test_a_bot_gives_up_an_item_that_a_rival_would_reach_first():
    def heads_for(rival_at):
        """Both are held still. Red looks round, and sees the armour at the far end of its room."""
        game, last = Arena(1, red="plain", blue="plain", length=1.3), []
        red, blue = game.bots.values()
        for item in game.items.values():
            item.up, item.due = (True, None) if item.kind == "armour" else (False, 99)
        game.items["armour 1"].pos = (12.5, 5.5)
        red.pos, red.facing, blue.pos = (23.5, 1.5), 0, rival_at

        def look(world):
            red.pos, blue.pos = (23.5, 1.5), rival_at
            world.interrupt(blue, 9)
            last[:] = [choice.chosen for choice in world.why(red).choices]

        logged(game, each_step=look)
        return "get armour 1" in last

    assert (heads_for((13.5, 5.5)), heads_for((31.5, 23.5))) == (False, True)


@pytest.mark.slow
@pytest.mark.parametrize(("style", "answer"), [("rush", "camp"), ("camp", "flank"), ("flank", "rush")])
def test_the_duellist_learns_the_answer_to_a_style(style, answer):
    game, chosen = Arena(1, mode="duel", blue=style, matches=14), {}
    logged(game, each_step=lambda world: chosen.update({len(game.results): world.why("red").choices[0].chosen}))
    assert [chosen[match] for match in range(10, 14)].count(answer) >= 3
    assert game.results[8:].count(1) >= 4


@pytest.mark.slow
def test_a_difficulty_keeps_the_learner_from_winning_all():
    game = Arena(1, mode="duel", blue="rush", matches=40, difficulty=0.3)
    game.run(strict=True)
    assert sum(game.results[15:]) / 25 == pytest.approx(0.3, abs=0.1)


@pytest.mark.slow
def test_tanks_that_talk_have_one_guard_and_do_not_run_for_one_item():
    game, guards, clashes, verbs = Arena(1, mode="flags", blue="silent", length=45), [], {"red": 0, "blue": 0}, set()

    def look(world):
        for side in clashes:
            operators = [doing(world, f"{side} {n}") for n in (1, 2, 3)]
            clashes[side] += any(a == b and a.startswith("call") for a, b in itertools.combinations(operators, 2))
            guards.extend([operators.count("guard the flag")] * (side == "red" and world.time > 2))
            verbs.update(operators)

    logged(game, each_step=look)
    assert (1 in guards, verbs >= {"take cover", "fetch the flag", "carry the flag home"}) == (True, True)
    # A guard that comes back to life and its relief take a report or two to settle which stays.
    assert all(len(list(steps)) <= 10 for count, steps in itertools.groupby(guards) if count > 1)
    assert clashes["red"] <= 8 < clashes["blue"]  # Steps. A call takes three to arrive.


def test_a_players_body_takes_what_it_walks_to_and_shoots_back():
    game, lines = Arena(1, mode="duel", blue="rush"), []
    game.played = "red"

    def look(world):
        if not lines:
            world.request("red", "goto", game.items["shotgun 1"].pos)
        lines.append(game.status(world))

    logged(game, each_step=look)
    assert any(line.startswith("Health 100, armour 0, shotgun (12). Red 0, blue 0; 2") for line in lines)
    assert game.bots["blue"].health < 100


@pytest.mark.slow
def test_it_is_played_in_a_browser():
    with chromium() as browser, served("play", "arena", "--set", "mode=flags", "--set", "length=600") as url:
        page = browser.new_page()
        page.goto(url)
        page.get_by_role("button", name="Start").click()
        expect(page.locator("#status")).to_contain_text("Health 100, armour 0, blaster.", timeout=60_000)
        expect(page.locator("#radio")).to_contain_text("I am guarding our flag.", timeout=60_000)
        page.get_by_role("button", name="Look round").click()
        expect(page.locator("#notice")).not_to_be_empty(timeout=60_000)


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["deathmatch", "duel", "flags"])
def test_a_run_repeats_in_workers_and_goes_on_from_a_save(mode, tmp_path):
    settings = {"mode": mode, "length": 12, "matches": 2}
    whole = Arena(3, **settings).run(strict=True)
    assert Arena(3, **settings).run(strict=True, host="process", lockstep=True) == whole
    Arena(3, **settings).run(seconds=8, save=tmp_path / "half")
    rest = Arena.load(tmp_path / "half").run(strict=True).measures
    assert rest["red_won"] + rest["blue_won"] + rest["drawn"] == 2


@pytest.mark.parametrize("mode", ["deathmatch", "duel", "flags"])
def test_it_plays_on_a_level_of_the_users_own(mode):
    rows = ["#" * 25, *["#.......#.......#.......#"] * 3, "#.......................#"]
    game = Arena.on(pineal.Level.from_text("\n".join(rows + rows[-2::-1])), mode=mode, length=25)
    lowest = []
    logged(game, each_step=lambda world: lowest.append(min(bot.health for bot in game.bots.values())))
    assert min(lowest) < 100


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"mode": "ctf"}, "one of deathmatch, duel, flags"),
        ({"red": "rush"}, "in deathmatch, the setting red is one of anticipates, plain"),
        ({"mode": "duel", "blue": "rush+camp"}, "needs mode=duel and a switch"),
        ({"matches": 0}, "whole number, 1 or more"),
    ],
)
def test_a_bad_setting_is_named(settings, words):
    with pytest.raises(ValueError, match=words):
        Arena(**settings)


def test_a_level_with_one_room_is_refused():
    with pytest.raises(ValueError, match="two rooms or more"):
        Arena.on(pineal.Level.from_text("....\n...."))
