import json
import os
import pty
import re
import shlex
import subprocess
import sys

import pytest
from support import ROOT, command

pytestmark = pytest.mark.slow

DICE = ROOT / "tests/experiments/dice.py"


def test_json_is_one_object_with_each_run_as_run_gives_it():
    batch = command("batch", DICE, "--seeds", "4-5", "--set", "sides=4, 8", "--set", "sides=4", "--json")
    assert (batch.returncode, batch.stderr) == (0, "")
    runs = json.loads(batch.stdout)["runs"]
    assert [(run["seed"], run["settings"]) for run in runs] == [(s, {"sides": x}) for x in (4, 8) for s in (4, 5)]
    alone = json.loads(command("run", DICE, "--seed", 5, "--set", "sides=8", "--json").stdout)
    assert alone.items() <= runs[-1].items()


def test_values_may_hold_commas_and_each_command_gives_them_back():
    batch = command(
        "batch", DICE, "--seeds", 1, "--set", 'extra=[1,2],{"a":[3,4]},word', "--set", 'fault="a, b"', "--json"
    )
    runs = json.loads(batch.stdout)["runs"]
    assert [run["settings"] for run in runs] == [{"extra": x, "fault": "a, b"} for x in ([1, 2], {"a": [3, 4]}, "word")]
    for run in runs[1:]:
        assert json.loads(command(*shlex.split(run["command"])[1:], "--json").stdout)["measures"] == run["measures"]


def test_another_level_goes_to_the_workers_and_into_the_command(tmp_path):
    house = (ROOT / "src/pineal/games/firefighters/house.tmx").read_text()
    (tmp_path / "tiles.png").write_bytes((ROOT / "src/pineal/games/firefighters/tiles.png").read_bytes())
    (tmp_path / "my house.tmx").write_text(house.replace('name="ann"', 'name="nobody"'))
    words = "batch", "firefighters", "--seeds", 1, "--seconds", 3, "--json"
    (own,) = json.loads(command(*words).stdout)["runs"]
    (other,) = json.loads(command(*words, "--level", tmp_path / "my house.tmx").stdout)["runs"]
    assert own["digest"] != other["digest"]
    assert json.loads(command(*shlex.split(other["command"])[1:], "--json").stdout)["digest"] == other["digest"]


def test_a_terminal_gets_a_progress_bar():
    ours, theirs = pty.openpty()
    argv = [sys.executable, "-m", "pineal", "batch", DICE, "--seeds", "4", "--set", "nap=0.1", "--workers", "1"]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=theirs, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(theirs)
        shown = b""
        while b"4/4" not in shown:
            shown += os.read(ours, 4096)
        table = process.communicate()[0]
    os.close(ours)
    assert re.search(rb"[123]/4", shown)
    assert b"\x1b" not in table
    assert b"95% confidence intervals" in table


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--seeds", "many"], "--seeds takes how many"),
        (["--seeds", "0"], "--seeds takes how many"),
        (["--seeds", "9-3"], "--seeds takes how many"),
        ([], "--seeds"),
        (["--seeds", 1, "--set", "loss"], "NAME=VALUE"),
        (["--seeds", 1, "--set", "loss=0.1,"], "a comma with no value beside it"),
        (["--seeds", 1, "--set", "loss=[4,4],[8,8"], "a bracket that is never closed, in '[8,8'"),
        (["--seeds", 1, "--address", "127.0.0.1:0"], "need --engine ray"),
        (["--seeds", 1, "--engine", "cloud"], "there is no engine 'cloud'"),
    ],
)
def test_a_mistake_is_one_line(refusal, words, said):
    assert said in refusal("batch", "firefighters", *words)


def test_a_setting_that_the_game_refuses_is_one_line():
    run = command("batch", DICE, "--seeds", 1, "--set", "sides=4,0")
    assert (run.returncode, run.stdout, len(run.stderr.splitlines())) == (2, "", 1)
    assert "a die needs sides" in run.stderr
