"""Through the command, since a user's next try is a new process."""

import contextlib
import importlib
import json
import shutil
import signal
import sqlite3
import subprocess
import sys

import psutil
import pytest
from hosts.yard import is_alive, wait_for
from support import ROOT, command

import pineal


@pytest.fixture
def folder(tmp_path):
    shutil.copy(ROOT / "tests/experiments/dice.py", tmp_path)
    (tmp_path / "diary.txt").touch()
    return tmp_path


def words(seeds, *more):
    return ["batch", "dice.py", "--seeds", str(seeds), "--set", "diary=diary.txt", "--out", "runs.json", *more]


def begun(folder):
    return [int(seed) for seed in (folder / "diary.txt").read_text().split()]


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_batch_that_is_stopped_leaves_no_worker_and_goes_on_from_there(folder, stop):
    given = words(8, "--set", "fault=stall once", "--set", "at=4", "--workers", "1")
    argv = [sys.executable, "-m", "pineal", *given]
    with subprocess.Popen(argv, cwd=folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        wait_for(lambda: len(begun(folder)) >= 4)
        (worker,) = psutil.Process(process.pid).children()
        process.send_signal(stop)
        table, said = process.communicate()
    wait_for(lambda: not is_alive(worker.pid))
    if stop == signal.SIGINT:
        assert (process.returncode, "total" in table) == (130, True)
        assert "of 8 runs. The same command goes on from here." in said
    assert not (folder / "runs.json").exists()
    again = command(*given, cwd=folder)
    assert "of 8 runs are already in runs.batch" in again.stderr
    assert [begun(folder).count(seed) for seed in (1, 2, 4, 8)] == [1, 1, 2, 1]
    whole = command("batch", "dice.py", "--seeds", 8, "--json", cwd=folder)
    resumed, fresh = (json.loads(text)["runs"] for text in ((folder / "runs.json").read_text(), whole.stdout))
    assert [run["digest"] for run in resumed] == [run["digest"] for run in fresh]


@pytest.mark.slow
def test_more_seeds_add_to_the_store_and_an_edit_sets_it_aside_until_it_is_undone(folder):
    command(*words(2, "--workers", "1"), cwd=folder)
    command(*words(3), cwd=folder)
    assert begun(folder) == [1, 2, 3]
    before, code = (folder / "runs.json").read_text(), (folder / "dice.py").read_text()
    (folder / "dice.py").write_text(code.replace("+= pips", "+= 2 * pips"))
    assert "dice.py has changed; starting afresh" in command(*words(1), cwd=folder).stderr
    doubled = json.loads((folder / "runs.json").read_text())["runs"][0]["measures"]["total"]
    assert doubled == 2 * json.loads(before)["runs"][0]["measures"]["total"]
    (folder / "dice.py").write_text(code)
    command(*words(3), cwd=folder)
    assert (begun(folder), (folder / "runs.json").read_text()) == ([1, 2, 3, 1], before)
    assert "starting afresh" in command(*words(1, "--seconds", "0.5"), cwd=folder).stderr


@pytest.mark.slow
@pytest.mark.parametrize("name", ["contract", "story"])
def test_an_edit_to_a_file_that_the_game_loads_from_elsewhere_counts_too(tmp_path, name):
    command("new", tmp_path / "game")
    (tmp_path / f"game/{name}.yaml").rename(moved := tmp_path / f"{name}.yaml")
    for file in (tmp_path / "game").glob("*.py"):
        file.write_text(file.read_text().replace(f'with_name("{name}.yaml")', f'parent.with_name("{name}.yaml")'))
    given = "batch", "game", "--seeds", 1, "--seconds", 1, "--out", "runs.csv"
    assert command(*given, cwd=tmp_path).returncode == 0
    assert "already in" in command(*given, cwd=tmp_path).stderr
    moved.write_text(moved.read_text() + "# Edited.\n")
    assert "starting afresh" in command(*given, cwd=tmp_path).stderr


@pytest.mark.slow
def test_whatever_a_run_reads_counts_for_that_run_alone(folder):
    (folder / "late.py").write_text("BONUS = 1")
    (folder / "tables").mkdir()
    for name in "ab":
        (folder / f"tables/{name}.csv").write_text("10")
    late = "import late; table = Path('tables', self.settings['extra'] + '.csv')"
    late += "; total = late.BONUS + int(table.read_text()); _ ="
    (folder / "dice.py").write_text(
        (folder / "dice.py").read_text().replace("total = self.thrower", f"{late} self.thrower")
    )

    def totals():
        runs = json.loads(command(*words(1, "--set", "extra=a,b", "--json"), cwd=folder).stdout)["runs"]
        return [run["measures"]["total"] for run in runs], len(begun(folder))

    assert totals() == ([11, 11], 2)
    (folder / "tables/b.csv").write_text("20")
    assert totals() == ([11, 21], 3)
    (folder / "late.py").write_text("BONUS = 100")
    assert totals() == ([110, 120], 5)


@pytest.mark.slow
def test_an_edit_in_mid_batch_is_warned_of_and_its_runs_are_kept_apart(folder, monkeypatch, caplog):
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setitem(sys.modules, "dice", None)
    del sys.modules["dice"]
    game, code = importlib.import_module("dice").Dice, (folder / "dice.py").read_text()

    def totals(watch=None):
        result = pineal.batch(game, 4, out=folder / "runs.csv", workers=1, watch=watch)
        return [run.measures["total"] for run in result.runs]

    def edit(_):
        (folder / "draft").write_text(code.replace("+= pips", "+= 100 * pips"))
        (folder / "draft").replace(folder / "dice.py")

    first, *_, last = totals(edit)
    assert first < 100 < last
    assert "dice.py was not the same for all runs" in caplog.text
    (folder / "dice.py").write_text(code)
    assert totals() == [game(seed).run().measures["total"] for seed in range(1, 5)]


@pytest.mark.slow
def test_a_run_that_crashed_is_tried_again(folder):
    for _ in range(2):
        command(*words(2, "--set", "fault=raise", "--workers", "1"), cwd=folder)
    assert begun(folder) == [1, 2, 2]


@pytest.mark.slow
def test_a_store_of_format_1_is_read(folder):
    command(*words(1), cwd=folder)
    with contextlib.closing(sqlite3.connect(folder / "runs.batch")) as base:
        ((edition,),) = base.execute("SELECT edition FROM sources")
    (folder / "runs.batch").unlink()
    with contextlib.closing(sqlite3.connect(folder / "runs.batch")) as base:
        base.executescript((ROOT / "tests/experiments/format_1.sql").read_text().replace("EDITION", edition))
    (run,) = json.loads(command(*words(1, "--json"), cwd=folder).stdout)["runs"]
    assert (run["digest"], run["broken"], begun(folder)) == ("stored", {"no cheating": 2}, [1])


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        (None, "runs.batch is damaged, or holds no runs"),
        ("CREATE TABLE mine (x)", "another program's database"),
        ("PRAGMA application_id = 1349403233; PRAGMA user_version = 2", "in format 2, and this Pineal knows only 1"),
    ],
)
def test_what_is_not_a_store_is_refused_and_left_as_it_is(folder, statement, said):
    if statement:
        with contextlib.closing(sqlite3.connect(folder / "runs.batch")) as base:
            base.executescript(statement)
    else:
        (folder / "runs.batch").write_text("my own notes\n" * 100)
    before = (folder / "runs.batch").read_bytes()
    run = command(*words(1), cwd=folder)
    assert (run.returncode, (folder / "runs.batch").read_bytes(), begun(folder)) == (2, before, [])
    assert said in run.stderr
