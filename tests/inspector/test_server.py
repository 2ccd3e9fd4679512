"""The server's guards, its hold on a live world, and what it lets a player know."""

import http.client
import json
import os
import socket
import threading
from urllib.parse import urlsplit

import pytest
from inspector.visits import ask, served, until
from record import depot
from support import ROOT, command, run
from wiring import listening, server_at

import pineal
from pineal.games.firefighters import Firefighters
from pineal.inspector import server


@pytest.fixture(scope="module")
def url(house_fire):
    with served("inspect", house_fire) as url:
        yield url


def fetch(url, path, body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    connection.request("GET" if body is None else "POST", path, body, headers)
    with connection.getresponse() as response:
        found = response.status, response.read().decode(), response.headers
    connection.close()
    return found


@pytest.mark.slow
def test_it_needs_its_token_and_checks_host_and_origin(url):
    home, port = urlsplit(url).path, urlsplit(url).port
    status, text, headers = fetch(url, home)
    assert status == 200 and "<canvas" in text and "default-src 'none'" in headers["Content-Security-Policy"]
    assert fetch(url, home + "about", "{}", Host="localhost:9", Origin="http://localhost:9")[0] == 200
    assert fetch(url, home.rstrip("/"))[0] == 302
    for path, body in [("", None), ("main.js", None), ("debrief.html", None), ("view", "{}"), ("command", "{}")]:
        for wrong in ("/", home[:-2] + "/", home[:-1] + "x/", "/%ff/", "/x" + home):
            assert fetch(url, wrong + path, body)[0] == 403
        for host in ("evil.example", f"127.0.0.1.evil.example:{port}", "localhost.evil.example", ""):
            assert fetch(url, home + path, body, Host=host)[0] == 403
        for origin in ("http://evil.example", "null", f"http://127.0.0.1:{port + 1}"):
            assert fetch(url, home + path, body, Origin=origin)[0] == 403


@pytest.mark.slow
def test_each_run_has_its_own_token_and_listens_on_loopback_alone(url, house_fire):
    with served("inspect", house_fire) as other:
        assert len(urlsplit(other).path) > 20 and fetch(other, urlsplit(url).path)[0] == 403
    assert listening(server_at(url).pid) == ["127.0.0.1"]


@pytest.mark.slow
def test_nonsense_is_refused_and_does_it_no_harm(url):
    home = urlsplit(url).path
    for body in ("", "[", "[]", '{"frame": "x"}', '{"frame": 1e999}', '{"chosen": 5}', '{"chosen": "nx"}', "[" * 9000):
        assert fetch(url, home + "view", body)[0] == 400
    for path in ("../__init__.py", "..%2fserver.py", "absent.js"):
        assert fetch(url, home + path)[0] in (404, 405)
    assert fetch(url, home + "command", '{"do": "pause"}')[0] == 404
    assert ask(url, "view", frame=-5, chosen="snobody", panel="talk")["view"]["time"] == 0


@pytest.mark.slow
def test_a_recording_is_live_only_while_it_grows(tmp_path):
    with pineal.World(depot.contract, record=tmp_path / "run") as world, served("inspect", tmp_path / "run") as url:
        world.step(0.1)
        assert not until(url, lambda answer: answer["view"]["step"] == 1)["span"]["closed"]
        os.utime(tmp_path / "run", (0, 0))
        assert ask(url, "view")["span"]["closed"]


@pytest.mark.slow
def test_a_port_that_is_taken_is_named(house_fire):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = command("inspect", house_fire, "--port", taken.getsockname()[1], "--no-browser")
        with pineal.World(depot.contract) as world:
            with pytest.raises(pineal.RecordingError, match="cannot use port"):
                pineal.inspect(world, port=taken.getsockname()[1], browser=False)
            world.step(0.1)
    assert refused.returncode == 2 and "the inspector cannot use port" in refused.stderr


@pytest.mark.slow
def test_an_open_inspector_does_not_change_the_digest():
    opened = []

    def watch(world):
        if world.time > 5 and not opened:
            opened.append(pineal.inspect(world, browser=False))
        elif opened and round(world.time * 10) % 40 == 0:
            for id in ("sann", "scal", "schief"):
                view = until(
                    opened[0].url, lambda a: a["view"]["time"] == world.time, chosen=id, goal="rescue", panel="beliefs"
                )["view"]
                assert view["why"]["summary"] == world.why(id[1:]).summary

    watched = Firefighters(4, loss=0.1).run(seconds=25, watch=watch)
    assert ask(opened[0].url, "about")["result"]["digest"] == watched.digest
    opened[0].close()
    assert watched == Firefighters(4, loss=0.1).run(seconds=25)


@pytest.mark.slow
@pytest.mark.parametrize("host", ["inline", "process"])
def test_it_joins_a_running_world_and_pauses_and_steps_it(host, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pineal.World(depot.contract, depot.LEVEL, host=host, lockstep=True) as world:
        depot.fill(world)
        run(world, 1)
        known = {each.id for each in world.view("ann").all()}
        with pineal.inspect(world, browser=False, paused=True) as inspector:
            assert inspector.url in capsys.readouterr().err
            with pytest.raises(RuntimeError, match="already has an inspector"):
                pineal.inspect(world)
            (game := threading.Thread(target=run, args=(world, 3), daemon=True)).start()
            view = until(inspector.url, lambda _: True, chosen="sann")["view"]
            assert view["step"] == 10 and {thing[0][1:] for thing in view["believed"]["things"]} == {"ann", *known}
            for _ in range(2):
                ask(inspector.url, "command", do="step")
            answer = until(inspector.url, lambda answer: answer["view"]["step"] == 12, chosen="sann")
            assert answer["game"]["paused"] and answer["view"]["why"]["chain"] and world.time == pytest.approx(1.2)
            for nonsense in (
                {"do": "speed", "speed": -1},
                {"do": "speed", "speed": "x"},
                {"do": "walk", "to": [1, 1]},
                {},
            ):
                ask(inspector.url, "command", **nonsense)
            ask(inspector.url, "command", do="speed", speed=50)
            ask(inspector.url, "command", do="resume")
            game.join(60)
            assert until(inspector.url, lambda answer: answer["view"]["step"] == 40)["game"]["speed"] == 50
        run(world, 1)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_paused_game_goes_on_if_the_server_dies(caplog):
    with pineal.World(depot.contract) as world:
        server_at(pineal.inspect(world, browser=False, paused=True).url).kill()
        run(world, 1)
    assert [each.message for each in caplog.records] == [
        "the inspector's server has stopped, and the game goes on without it"
    ]


def test_a_killed_games_folder_goes_though_its_writer_is_still_at_work(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    path, journals, rmdir = depot.record(scratch / "Live", 0.1), [scratch / "Live-journal"], os.rmdir

    def too_late(folder, **options):
        if journals:
            journals.pop().touch()
        rmdir(folder, **options)

    monkeypatch.setattr("os.rmdir", too_late)
    game, line = socket.socketpair()
    with game:
        terms = {"path": str(path), "port": 0, "scratch": str(scratch), "player": None, "game": None}
        game.sendall(json.dumps(terms).encode() + b"\n")
        game.shutdown(socket.SHUT_WR)
        server.serve(line)
    assert not journals and not scratch.exists()


@pytest.mark.slow
def test_a_live_worlds_oldest_history_makes_way(monkeypatch):
    monkeypatch.setattr("pineal.inspector.live._MOST_SCRATCH", 100_000)
    with pineal.World(depot.contract, depot.LEVEL) as world, pineal.inspect(world, browser=False) as inspector:
        depot.fill(world)
        run(world, 400)
        span = until(inspector.url, lambda answer: answer["view"]["step"] == 4000)["span"]
        oldest = ask(inspector.url, "view", frame=0, chosen="sann", panel="costs")["view"]
    assert 0 < span["first"] <= oldest["frame"] < 4000 and oldest["why"]


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"speed": 0}, ValueError, "speed is a multiple of real time"),
        ({"port": "80"}, ValueError, "port is a whole number"),
        ({"looks": {"Crat": {}}}, pineal.ContractError, "did you mean 'Crate'"),
        ({"looks": {"Crate": {"colour": "red"}}}, pineal.ContractError, "did you mean 'color'"),
        ({"looks": {"Crate": {"shape": "sqare"}}}, pineal.ContractError, "did you mean 'square'"),
        ({"looks": {"Crate": {"color": "url(x)"}}}, pineal.ContractError, "must be like"),
        ({"looks": {depot.Crate: [{"when": "me.takn"}]}}, pineal.ContractError, "did you mean 'taken'"),
        ({"looks": {"Crate": {"when": lambda me: True}}}, pineal.ContractError, "a condition in quotes"),
    ],
)
def test_a_mistake_in_its_settings_is_named(options, error, words):
    with pineal.World(depot.contract) as world, pytest.raises(error, match=words):
        pineal.inspect(world, browser=False, **options)


def step(url, count, **asked):
    target = until(url, lambda _: True)["view"]["step"] + count
    for _ in range(count):
        ask(url, "command", do="step")
    return until(url, lambda answer: answer["view"]["step"] == target, **asked)


@pytest.mark.slow
def test_a_player_is_sent_only_what_its_body_knows_and_can_do_only_what_is_offered():
    with served("play", "firefighters", "--seed", 4, "--lockstep") as url:
        step(url, 20)
        until(url, lambda answer: answer["game"]["seat"]["offers"])
        answers = [ask(url, "about")]
        for panel in ("why", "beliefs", "talk", "costs", "story"):
            for chosen in ("swalt", "sbob", "slounge", None):
                answers.append(ask(url, "view", frame=3, ahead=50, chosen=chosen, panel=panel, everyone=True))
                assert answers[-1]["view"]["step"] == 20
        sent = json.dumps(answers[1:])
        # A neighbour has told the commander of vera alone.
        assert "vera" in sent and not any(word in sent for word in ("walt", "yann", "fire 1", "health", "lowest"))
        assert answers[0]["seed"] is None and fetch(url, urlsplit(url).path + "debrief.html")[0] == 403
        for key, args in [("do//spray", ["fire 1"]), ("request/sann/rescue", ["walt"]), ("do//sound_alarm", [])]:
            ask(url, "command", do="take", key=key, args=args, channel="radio")
        notices = until(url, lambda answer: len(answer["game"]["seat"]["notices"]) == 3)["game"]["seat"]["notices"]
        assert all("no longer" in words and not good for _, words, good in notices)


@pytest.mark.slow
def test_any_body_of_a_users_game_can_be_played_and_the_run_replays(tmp_path):
    game = ROOT / "tests/record/depot.py"
    with served(
        "play", game, "--as", 7, "--set", "crates=1", "--seconds", 1.5, "--record", tmp_path / "run", "--host", "inline"
    ) as url:
        step(url, 1)
        offers = until(url, lambda answer: answer["game"]["seat"]["offers"])["game"]["seat"]["offers"]
        assert {"do//goto", "do//take", "tell//words"} <= {offer["key"] for offer in offers}
        ask(url, "command", do="take", key="tell//words", args=["Morning!"], channel="voice")
        ask(url, "command", do="take", key="do//take", args=["c4", '["light"]'], channel=None)
        ask(url, "command", do="resume")
        until(url, lambda answer: answer["span"]["closed"])
    with pineal.Recording(tmp_path / "run") as recording:
        told = list(map(str, recording.happenings()))
        assert (
            recording.agents == ["ann"] and "ann heard 7: Morning!" in told and "7 started take c4, ['light']" in told
        )
    assert command("replay", tmp_path / "run").returncode == 0
    for args, words in [
        ((game, "--as", "anne"), "did you mean 'ann'"),
        (("firefighters", "--as", "engine"), "no body"),
    ]:
        refused = command("play", *args)
        assert refused.returncode == 2 and words in refused.stderr


@pytest.mark.slow
def test_a_player_in_the_crew_is_asked_and_answers():
    with served("play", "firefighters", "--as", "ann", "--seed", 4, "--lockstep", "--host", "inline") as url:
        step(url, 1)
        until(url, lambda answer: answer["game"]["seat"]["offers"])
        ask(url, "command", do="take", key="do//goto", args=["engine"], channel=None)
        step(url, 60)
        put = until(url, lambda answer: answer["game"]["seat"]["put"])["game"]["seat"]["put"]
        number, sender, words, is_question = put[0]
        assert (sender, words, is_question) == ("sbob", "shall we swap?", False)
        ask(url, "command", do="answer", number=number, words="", agree=True)
        own = step(url, 40, panel="beliefs")["view"]["beliefs"]["listed"][0]
        assert ["tool", "axe", None] in own["facts"]
