"""`pineal check --peer` finds each fault that it looks for. The real clients are checked among their own tests."""

import json
import os
import sys
from pathlib import Path

import pytest
from support import ROOT, command
from wiring import call, running

pytestmark = pytest.mark.slow

ENGINE = sys.executable, Path(__file__).with_name("faulty_engine.py")
PATH = {"PYTHONPATH": os.pathsep.join([str(ROOT / "tests"), *filter(None, [os.environ.get("PYTHONPATH")])])}


@pytest.mark.parametrize(
    ("fault", "check", "words"),
    [
        ("version", "hello", "version 2"),
        ("unsplit", "parts", "1,024 were agreed"),
        ("deaf", "pong", "no pong"),
        ("strict", "unknown", "closed the connection"),
        ("hasty", "one_batch", "before step 2 was answered"),
        ("forgetful", "resume", '"resume": true'),
        ("patient", "silence", "did not connect again"),
        ("repeats", "repeat", "that it had had"),
        ("misspelt", "swap", "did you mean 'open'"),
        ("rude", "bye", "closed the connection"),
        ("stubborn", "error", "connected again"),
    ],
)
def test_a_fault_fails_its_own_check(fault, check, words):
    ran = command("check", "--peer", "--json", "--", *ENGINE, fault, **PATH)
    (failed,) = [each for each in json.loads(ran.stdout)["checks"] if each["passed"] is False]
    assert (ran.returncode, failed["check"]) == (2, check)
    assert words in failed["reason"]


def test_a_sound_engine_that_is_started_by_hand_passes():
    with running("check", "--peer", "--port", 0) as check:
        call(*ENGINE, "large", env=check.env | PATH)
        *passed, last = check.finish().splitlines()
    assert [line.split()[0] for line in passed] == ["ok"] * 11
    assert last.startswith("not tried error")


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ([], "name the files"),
        (["--port", 1, "a.py"], "needs --peer"),
        (["--peer", "--", "no-such-program"], "no-such-program cannot be started"),
        (["--peer", "--", sys.executable, "-c", "exit(3)"], "ended with the status 3"),
    ],
)
def test_a_mistake_on_the_command_line_is_named(args, words):
    ran = command("check", *args)
    assert (ran.returncode, words in ran.stdout + ran.stderr) == (2, True)
