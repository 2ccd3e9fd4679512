import json
import subprocess
import sys

import pytest
from docs.manual import blocks
from support import ROOT, command


def python(*args):
    return subprocess.run([sys.executable, *args], capture_output=True, text=True, check=True, cwd=ROOT)


def test_the_first_game_puts_the_fire_out_as_the_readme_shows():
    run = python("examples/01_first_game.py")
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert run.stdout.startswith("fire out after")
    assert run.stderr == ""
    assert run.stdout in readme
    source = (ROOT / "examples" / "01_first_game.py").read_text(encoding="utf-8")
    assert {each.text in source for each in blocks("README", "python")} == {True}


@pytest.mark.slow
@pytest.mark.parametrize(("clumsy", "outcome"), [("true", "success"), ("false", "failure")])
def test_the_watchman_catches_only_a_thief_whom_he_hears(clumsy, outcome):
    run = command("run", "examples/02_night_watch.py", "--json", "--set", f"clumsy={clumsy}")
    assert json.loads(run.stdout)["outcome"] == outcome


def test_the_boxer_is_hit_early_in_each_round_and_not_late():
    rounds = [line[:30] for line in python("examples/20_sparring.py").stdout.splitlines()[:2]]
    assert [("X" in marks[:5], "X" in marks[20:]) for marks in rounds] == [(True, False)] * 2


def test_importing_pineal_loads_no_command_line_or_game():
    loaded = python("-c", "import sys, pineal; print(*sys.modules)").stdout.split()
    assert "pineal.facade" in loaded
    assert not {"typer", "rich", "pineal.cli", "pineal.games", "aiohttp", "sqlite3", "pineal.inspector"} & set(loaded)
