import json
import os
import re
import subprocess
import sys

import pytest
from support import ROOT, command

GAME = """
from dataclasses import dataclass

import pineal
from speeds import WALK


@dataclass
class Walker:
    id: str
    pos: tuple[float, float]


contract = pineal.Contract()
contract.expose(Walker, speed=WALK)
mind = pineal.Mind(contract)


@mind.goal("get [bold]home[/bold]", when=True, every=None)
async def go(me):
    print("setting off")
    await me.do("goto", (me.params["far"], 0))


class Stroll(pineal.Game):
    settings = {"far": 4, "label": "plain", "windy": False}
    contract = contract

    def setup(self, world):
        self.walker = world.add(Walker("wen", (0, 0)), mind, params=self.settings)

    def outcome(self, world):
        return "success" if self.walker.pos[0] == self.settings["far"] else None

    def measures(self, world):
        return dict(self.settings)
"""


@pytest.fixture
def game(tmp_path):
    folder = tmp_path / "mes jeux d'été"
    folder.mkdir()
    (folder / "speeds.py").write_text("WALK = 2\n")
    (folder / "stroll.py").write_text(GAME)
    return folder / "stroll.py"


@pytest.mark.slow
def test_json_is_one_object_even_if_the_game_prints(game):
    run = command("run", game, "--json", "--set", "far=6", "--set", "label=007", "--set", "windy=Yes", "--lockstep")
    result = json.loads(run.stdout)
    assert re.fullmatch("[0-9a-f]{32}", result.pop("digest"))
    assert result == {"outcome": "success", "seconds": 3.1, "measures": {"far": 6, "label": "007", "windy": True}}
    assert (run.returncode, run.stderr) == (0, "setting off\n")


@pytest.mark.slow
def test_a_time_out_is_an_outcome_and_the_debrief_quotes_why(game):
    run = command("run", game, "--seconds", 1)
    assert run.returncode == 0
    assert "get [bold]home[/bold]" in run.stdout
    assert "Timeout after 1.0 s" in run.stdout


@pytest.mark.slow
def test_without_a_terminal_the_demo_prints_a_transcript_and_a_debrief():
    transcript, debrief = command("run", "firefighters").stdout.split("Debrief")
    assert "ann to bob: shall we swap?" in transcript
    assert "bob did spray fire 1" in transcript
    assert "rescue vera" in debrief
    assert "victims saved 3, fires burning 0" in debrief


@pytest.mark.slow
def test_the_transcript_shows_what_the_story_refuses_and_why():
    transcript = command("run", "firefighters", "--set", "disobeys=ann", "--seconds", 8).stdout
    assert 'ann may not push front door: ann is held to the norm "no freelancing"' in transcript
    assert 'ann may not check_in chief: "check_in chief" would reach the landmark "checked in"' in transcript
    assert "bob may not" not in transcript


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("columns", [50, 80, 132])
def test_in_a_terminal_the_map_is_drawn_with_who_says_and_does_what(columns):
    import pty

    ours, theirs = pty.openpty()
    argv = [sys.executable, "-m", "pineal", "run", "firefighters", "--seconds", "5", "--speed", "1000"]
    env = os.environ | {"TERM": "xterm-256color", "COLUMNS": str(columns), "LINES": "30"}
    with subprocess.Popen(argv, stdout=theirs, env=env) as process, os.fdopen(ours, "rb", buffering=0) as screen:
        os.close(theirs)
        output = b""
        try:
            while chunk := screen.read(65536):
                output += chunk
        except OSError:  # How Linux says that the other end has closed.
            pass
    last_frame = output.decode().split("Debrief")[0].rsplit("Firefighters", 1)[1]
    lines = re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", last_frame).splitlines()
    assert process.returncode == 0
    assert sum("█" in line for line in lines) >= 8
    assert "5.0 s  assess" in lines[0]
    assert any("ann did swap bob" in line for line in lines)
    assert any("dee: settle who" in line for line in lines)
    assert max(map(len, lines)) <= columns


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["run", "firefigters"], "did you mean 'firefighters'?"),
        (["run", "firefighters", "--set", "los=0.3"], "did you mean 'loss'?"),
        (["run", "firefighters", "--set", "loss=30"], "from 0 to 1"),
        (["run", "firefighters", "--set", "talk=maybe"], "true or false"),
        (["run", "firefighters", "--set", "talk"], "NAME=VALUE"),
        (["run", "firefighters", "--seed", "one"], "--seed"),
        (["run", "firefighters", "--seconds", "-1"], "0 or more"),
        (["run", "firefighters", "--host", "moon"], "no host 'moon'"),
        (["run", ROOT / "examples" / "01_first_game.py"], "no subclass of pineal.Game"),
        (["run", ROOT / "README.md"], "not a Python file"),
        (["runn"], "runn"),
    ],
)
def test_a_mistake_is_one_line(refusal, arguments, expected):
    assert expected in refusal(*arguments)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("speed=WALK", "'poss', speed=WALK", "stroll.py:15: Walker has no attribute 'poss'; did you mean 'pos'?"),
        ("return dict(self.settings)", "return 1 / 0", "stroll.py:36: ZeroDivisionError"),
        ("class Walker:", "class Walker", "stroll.py:9: SyntaxError"),
    ],
)
def test_a_fault_in_a_users_game_is_named_with_its_line(game, old, new, expected):
    game.write_text(GAME.replace(old, new).replace('print("setting off")', "pass"))
    run = command("run", game, "--json")
    assert run.returncode == 2
    assert expected in run.stderr
    assert "Traceback" not in run.stderr


@pytest.mark.slow
def test_one_of_several_games_is_picked_by_name(game):
    game.write_text(GAME + "\nclass Short(Stroll):\n    seconds = 1\n\nclass Long(Stroll):\n    pass\n")
    assert "several games" in command("run", game).stderr
    assert json.loads(command("run", f"{game}:Short", "--json").stdout)["outcome"] == "timeout"


BANK = """
import enum
import math

import pineal

Rating = enum.Enum("Rating", "GOOD BAD")
contract = pineal.Contract()
contract.expose("Bank", placeless=True)
contract.expose("Loan", placeless=True)
mind = pineal.Mind(contract)


@contract.action(by="Bank", takes=0.5)
def audit(me):
    pass


@mind.goal("keep the books", when=True, every=0)
async def work(me):
    await me.do(audit)


class Credit(pineal.Game):
    contract, seconds = contract, 1

    def setup(self, world):
        world.add({}, mind, id="bank", kind="Bank")
        world.add({}, id="loan", kind="Loan")

    def update(self, world, dt):
        if round(world.time, 1) == 0.2:
            world.remove("loan")

    def measures(self, world):
        return {"rating": Rating.GOOD, "limit": math.inf, "debtors": {"bob", "ann"}}
"""


def test_entities_with_no_place_may_leave_and_are_debriefed(cli, tmp_path, caplog):
    (tmp_path / "bank.py").write_text(BANK)
    status, out, errors = cli("run", "bank.py")
    transcript, debrief = out.split("Debrief")
    assert (status, errors, caplog.messages) == (0, "", [])
    assert "bank did audit" in transcript and "keep the books" in debrief


def test_json_holds_any_measure_that_is_plain_data(cli, tmp_path):
    (tmp_path / "bank.py").write_text(BANK)
    status, out, errors = cli("run", "bank.py", "--json")
    assert (status, errors) == (0, "")
    assert json.loads(out)["measures"] == {"rating": "GOOD", "limit": None, "debtors": ["ann", "bob"]}


@pytest.mark.parametrize("how", [("check",), ("run",), ("play", "--text", "--as", "bank")])
@pytest.mark.parametrize(
    ("flaw", "cause"),
    [
        ("seconds = 1", "Credit needs a contract"),
        ("contract, dt = contract, 0", "Credit.dt must be above 0"),
        ("contract, looks = contract, {'Bnak': {}}", "did you mean 'Bank'"),
    ],
)
def test_each_command_says_the_same_of_a_game_that_cannot_begin(refusal, tmp_path, how, flaw, cause):
    (tmp_path / "bank.py").write_text(BANK.replace("contract, seconds = contract, 1", flaw))
    assert cause in refusal(*how, "bank.py")


@pytest.mark.parametrize(("arguments", "expected"), [([], "run"), (["run", "--help"], "--set K=V")])
def test_help_lists_the_commands_and_each_one_s_flags(arguments, expected):
    run = command(*arguments)
    assert run.returncode == 0
    assert expected in run.stdout
