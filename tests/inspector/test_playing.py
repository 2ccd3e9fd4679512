"""Playing a game that was not written to be played, and what the player is kept from knowing."""

import contextlib
import socket

import pytest
from inspector.visits import ask, served, until
from record import depot
from support import ROOT, command

import pineal


@contextlib.contextmanager
def played(game, look):
    """Runs it to its end as ann. `look` is given the world and the page's address after each step."""
    game.played = "ann"
    with contextlib.ExitStack() as closing:
        opened = []

        def watch(world):
            if opened:
                look(world, opened[0].url)
            else:
                opened.append(closing.enter_context(pineal.inspect(world, browser=False)))

        game.run(watch=watch)
        yield opened[0].url


def shown(world, url, **asked):
    return until(url, lambda answer: answer["view"]["time"] == world.time, **asked)


class Apart(pineal.Game):
    """Ann has been told of two others, who are far out of her sight."""

    contract, seconds, dt = depot.contract, 3, 0.5

    def setup(self, world):
        world.add(depot.Porter("bob", (50, 0)), pineal.Mind(depot.contract))
        world.add(depot.Porter("cal", (60, 0)))
        world.add(depot.Porter("ann", (0, 0)), depot.mind, knows=["bob", "cal"])
        world.request("cal", "goto", (90, 0))


def test_a_player_does_not_learn_that_one_out_of_sight_has_left_the_world():
    seen = []

    def look(world, url):
        if world.time in (1.5, 3):
            answer = shown(world, url)
            view, seat = answer["view"], answer["game"]["seat"]
            seen.append((view["agents"], view["believed"]["things"], seat["offers"]))
        if world.time == 1.5:
            world.remove("bob")

    with played(Apart(), look):
        before, after = seen
    assert ["sbob", "Porter", None, True] in before[0] and "tell/sbob/words" in {each["key"] for each in before[2]}
    assert after == before


def test_a_player_does_not_learn_what_a_body_with_no_mind_is_doing_out_of_sight():
    during = []
    with played(Apart(), lambda world, url: during.append(shown(world, url, chosen="scal")["view"])) as url:
        afterwards = ask(url, "view", chosen="scal", frame=during[-1]["frame"])["view"]
    assert {(view["chosen"], view["doing"]) for view in during} == {("scal", None)}
    assert afterwards["doing"].startswith("goto")


@pytest.mark.slow
@pytest.mark.parametrize(("body", "scenes"), [("cora", ["at the gate"]), ("duke", [])])
def test_a_player_learns_only_of_scenes_in_which_it_has_a_part(tmp_path, body, scenes):
    assert command("new", tmp_path / "letter").returncode == 0
    with served("play", tmp_path / "letter", "--as", body, "--host", "inline") as url:
        for _ in range(10):
            ask(url, "command", do="step")
        answer = until(url, lambda answer: answer["view"]["step"] == 10)
    assert answer["game"]["seat"]["scenes"] == scenes and "scenes" not in answer["view"]


def test_a_game_may_ask_why_of_the_body_that_is_played():
    class Curious(Apart):
        def debrief(self, world):
            return [world.why("ann", at=1), world.why_not("ann", "fetch")]

    with played(Curious(), lambda *_: None) as url:
        debrief = ask(url, "about")["result"]["debrief"]
    assert debrief == [f"At {time} s, ann was in the hands of a player." for time in (1.0, 3.0)]


@pytest.mark.slow
@pytest.mark.parametrize("how", [("play", "--host", "inline"), ("run", "--inspect")])
def test_a_page_that_cannot_open_leaves_no_recording_in_the_way(tmp_path, how):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        options = "--record", tmp_path / "run", "--no-browser", "--port", taken.getsockname()[1]
        refused = command(how[0], ROOT / "tests/record/depot.py", *how[1:], *options)
    assert refused.returncode == 2 and "cannot use port" in refused.stderr
    assert not list(tmp_path.iterdir())
