"""`pineal serve` as a command. What passes on its wire is tested in `tests/engines`."""

import json
import re
import signal

import pytest
from peers import CAST, LEVEL, Engine
from playwright.sync_api import expect
from support import ROOT, command
from wiring import SWAP, TOKEN, assert_swapped, chromium, serving

import pineal

pytestmark = pytest.mark.slow

STORY = """
organisation: 1
things: {door: Door, fire: Fire}
roles: {crew: {class: Firefighter}}
scenes:
  rescue:
    roles: {crew: {}}
    landmarks:
      open: {when: door.open}
      out: {when: not fire.burning, after: open}
"""


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["nothing.yaml"], "nothing.yaml"),
        (["swap", "--minds", "nothing.py"], "there is no file nothing.py"),
        (["swap", "--minds", "no.such.module"], "neither a file nor a module"),
        (["swap", "--minds", "json"], "has no pineal.Mind"),
        (["swap", "--minds", "tests/depot.py"], "Porter"),
        ([*SWAP, "--outside", "crew"], "cannot also be --outside"),
        ([*SWAP, "--record", "README.md"], "is there already"),
        ([*SWAP, "--cert", "nothing.pem"], "nothing.pem"),
        ([*SWAP, "--host", "thread"], "thread"),
    ],
)
def test_a_mistake_is_named_in_a_line_or_two(args, words):
    ran = command("serve", *args, "--port", 0)
    assert (ran.returncode, words in ran.stderr, ran.stderr.count("\n") <= 2) == (2, True, True), ran.stderr


def test_each_engine_gets_a_world_and_a_recording_and_a_signal_closes_the_last(tmp_path):
    contract = ROOT / "src/pineal/games/swap/contract.yaml"
    with serving(contract, *SWAP[1:], "--lockstep", "--json", "--record", tmp_path / "run.rec") as served:
        assert json.loads(served.process.stdout.readline()) == {"url": served.url, "token": TOKEN}
        with Engine(served.url) as first:
            first.play_swap()
            first.bye()
        with Engine(served.url) as second:
            second.play_swap()
            served.process.send_signal(signal.SIGTERM)
            assert second.receive() == {"type": "bye"}
        served.process.wait(60)
    assert first.received[1:-1] == second.received[1:-1]
    assert "Traceback" not in served.log
    for name in ("run.rec", "run-2.rec"):
        assert_swapped(tmp_path / name)


def test_the_inspector_shows_an_outside_engines_world():
    flags = "--lockstep", "--inspect", "--no-browser"
    with serving(*SWAP, *flags) as served, chromium() as browser, Engine(served.url) as engine:
        engine.step(level=LEVEL, added=CAST)
        for _ in range(8):
            engine.step()
        page = browser.new_page()
        page.goto(re.search(r"http://\S+", served.log)[0])
        expect(page.get_by_role("tabpanel", name="Why")).to_contain_text("hold the axe", timeout=60_000)


def test_a_story_runs_in_an_outside_engines_world(tmp_path):
    (story := tmp_path / "story.yaml").write_text(STORY)
    with serving(*SWAP, "--story", story, "--lockstep", "--once", "--record", path := tmp_path / "run.rec") as served:
        with Engine(served.url) as engine:
            engine.play_swap()
            engine.bye()
        served.finish()
    with pineal.Recording(path) as recording:
        assert [each.data["landmark"] for each in recording.happenings() if each.kind == "landmark"] == ["open", "out"]
