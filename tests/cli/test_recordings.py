"""`pineal why`, `export` and `run --record`, as they are typed."""

import json

import pytest
from inspector.visits import ask, served, until
from support import ROOT, command

pytestmark = pytest.mark.slow

GAME = ROOT / "tests/record/depot.py"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """It has a recording, and none of its game's code."""
    home = tmp_path_factory.mktemp("recorded")
    assert command("run", GAME, "--record", "run.rec", cwd=home).returncode == 0
    return home


def test_why_answers_from_the_file_alone(home):
    assert command("why", "run.rec", "ann", "--at", 0.5, cwd=home).stdout.startswith('At 0.5 s, ann is doing "take c0')
    assert "(me.mood is CALM)" in command("why", "run.rec", 7, "--at", 0.2, "--not", "grumble", cwd=home).stdout
    answer = json.loads(command("why", "run.rec", 7, "--at", 0.5, "--json", cwd=home).stdout)
    assert (answer["agent"], answer["action"]) == (7, "take") and answer["summary"] in answer["text"]
    assert answer["chain"][0]["evidence"][0]["name"] == "weight"


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (("why", "run.rec", "an"), "no agent 'an'; did you mean 'ann'"),
        (("why", "run.rec", "ann", "--at", 99), "covers the game time from 0 to"),
        (("why", "run.rec", "ann", "--not", "grumbel"), "did you mean 'grumble'"),
        (("why", "absent.rec", "ann"), "absent.rec cannot be read: there is no such file"),
        (("inspect", GAME), "it is not a Pineal recording"),
        (("replay", "."), "it is not a file"),
        (("export", "run.rec", "out.yaml"), "exported as .jsonl, .csv or .html"),
        (("export", "run.rec", "absent/out.csv"), "no such folder"),
        (("export", GAME, "out.csv"), "it is not a Pineal recording"),
        (("run", "firefighters", "--record", "run.rec"), "run.rec already exists"),
        (("play", "firefighters", "--record", "run.rec", "--no-browser"), "run.rec already exists"),
        (("run", "firefighters", "--port", 8000), "need --inspect"),
    ],
)
def test_a_mistake_is_one_line_and_changes_no_file(refusal, home, monkeypatch, args, words):
    monkeypatch.chdir(home)
    before = {path: path.read_bytes() for path in home.iterdir()}
    assert words in refusal(*args)
    assert {path: path.read_bytes() for path in home.iterdir()} == before


def test_a_run_can_be_watched_live():
    with served("run", GAME, "--inspect", "--speed", 20, "--json") as url:
        until(url, lambda answer: answer["span"]["closed"])
        assert ask(url, "about")["result"]["digest"] == json.loads(command("run", GAME, "--json").stdout)["digest"]
