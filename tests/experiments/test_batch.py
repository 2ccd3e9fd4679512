import csv
import json
import re
import shlex
import subprocess
import sys

import numpy as np
import pytest
from experiments.dice import Dice
from support import ROOT, command

import pineal


@pytest.fixture(scope="module")
def thrown():
    return pineal.batch(Dice, 40, {"sides": [4, 6], "fault": "jackpot", "at": 7})


@pytest.mark.slow
def test_each_run_is_what_the_game_gives_alone_in_the_order_asked(thrown):
    assert [(run.settings["sides"], run.seed) for run in thrown.runs] == [(x, s) for x in (4, 6) for s in range(1, 41)]
    for run in thrown.runs:
        alone = Dice(run.seed, **run.settings).run()
        assert (run.outcome, run.seconds, run.digest) == (alone.outcome, alone.seconds, alone.digest)
        assert run.measures["total"] == alone.measures["total"]
    assert len({run.digest for run in thrown.runs}) > 40


@pytest.mark.slow
def test_nothing_that_a_run_leaves_in_the_game_s_globals_reaches_the_next(thrown):
    assert {run.measures["runs_before"] for run in thrown.runs} == {0}


class Fixed(pineal.Game):
    """Its measures are set by its seed, so that their intervals can be looked up."""

    contract = pineal.Contract()

    def setup(self, world):
        pass

    def outcome(self, world):
        return "success" if self.seed <= 8 else "failure"

    def measures(self, world):
        seed = self.seed
        return {
            "seed": seed,
            "few": seed if seed <= 3 else None,
            "once": 5 if seed == 1 else float("nan"),
            "kills": {"red": 2 * seed},
            "winner": "red" if seed > 1 else "blue",
            "remark": f"run {seed}",
            "path": [(0, seed)],
            "mixed": {1: False, 2: "never", 3: 10**400, 4: sys.float_info.max}.get(seed, 7),
            "seconds": 1000 + seed * 1e-7,
        }


@pytest.mark.slow
def test_the_intervals_are_student_s_and_wilson_s(tmp_path):
    result = pineal.batch(Fixed, 10, out=tmp_path / "fixed.csv", workers=1)
    (group,) = result.groups
    assert [run.error for run in result.runs] == [None] * 10

    def figures(estimate):
        return pytest.approx((estimate.mean, estimate.low, estimate.high, estimate.count), abs=1e-4)

    assert figures(group.outcomes["success"]) == (0.8, 0.4902, 0.9433, 10)
    assert figures(group.outcomes["timeout"]) == (0, 0, 0.2775, 10)
    assert figures(group.measures["seed"]) == (5.5, 3.3341, 7.6659, 10)  # t is 2.2622.
    assert figures(group.measures["few"]) == (2, -0.4841, 4.4841, 3)  # t is 4.3027.
    assert figures(group.measures["once"]) == (5, None, None, 1)
    assert list(group.measures) == ["seed", "few", "once", "kills.red", "winner=red", "winner=blue", "mixed", "seconds"]
    assert "5.5 (3.3 to 7.7)" in str(result)
    assert "2.0 (-0.5 to 4.5; n=3)" in str(result)
    assert "5 (n=1)" in str(result)
    assert (group.measures["mixed"].mean, group.measures["mixed"].count) == (6, 7)
    assert re.search(r"measures.seconds +1000.00000055 \(1000.00000033 to 1000.00000077\)", str(result))
    result.write(tmp_path / "fixed.json")
    assert json.loads((tmp_path / "fixed.json").read_text())["groups"][0]["measures"]["few"]["count"] == 3
    assert "80% (49% to 94%)" in str(result)
    with (tmp_path / "fixed.csv").open(newline="") as file:
        last = list(csv.DictReader(file))[-1]
    expected = {"seed": "10", "measures.seed": "10", "few": "", "kills.red": "20", "path": "[[0,10]]"}
    assert {name: last[name] for name in expected} == expected


@pytest.mark.slow
def test_a_run_that_stands_out_is_named_with_the_command_that_plays_it_again(thrown):
    totals = [(run.seed, why[0][:8]) for run, why in thrown.odd if "total" in why[0]]
    assert totals == [(7, "total 10")] * 2
    run = thrown.odd[0][0]
    assert run.command in str(thrown)
    name, *words = shlex.split(run.command)
    assert (name, json.loads(command(*words, "--json").stdout)["digest"]) == ("pineal", run.digest)


@pytest.mark.slow
def test_a_run_that_crashes_or_hangs_is_a_row_and_the_others_go_on(tmp_path):
    faults = ["raise", "quit", "exit", "kill", "spin", "lock", "plan"]
    result = pineal.batch(Dice, 3, {"fault": faults}, patience=1.5, workers=3, out=tmp_path / "dice.json")
    assert [run.digest for run in result.runs if run.seed != 2] == [Dice(x).run().digest for x in (1, 3)] * len(faults)
    rows = {run.settings["fault"]: run for run in result.runs if run.seed == 2}
    assert [run.outcome for run in rows.values()][:6] == ["crashed"] * 4 + ["hung"] * 2
    lines = (ROOT / "tests/experiments/dice.py").read_text().splitlines()

    def line_of(run):
        return lines[int(run.error.split(":")[1]) - 1].strip()

    assert (line_of(rows["raise"]), rows["raise"].seconds) == ('raise KeyError("cocked <die>")', 0.5)
    assert "in update" in rows["raise"].traceback
    assert line_of(rows["spin"]) in ('while fault == "spin":', "random.random()")
    assert rows["quit"].error.endswith("SystemExit: 3")
    assert rows["exit"].error == "its process ended (status 7)"
    assert rows["kill"].error == "its process ended (Killed), 3 times"
    assert rows["plan"].digest
    assert "the die rolled away" in rows["plan"].error
    assert [run.seed for run, _ in result.odd] == [2] * len(faults)
    assert result.groups[0].outcomes["crashed"].mean == pytest.approx(1 / 3)
    assert result.groups[0].measures["total"].count == 2
    assert [run["outcome"] for run in json.loads((tmp_path / "dice.json").read_text())["runs"]].count("hung") == 2
    assert "cocked &lt;die&gt;" in (tmp_path / "dice.html").read_text()


@pytest.mark.slow
def test_how_far_a_dead_process_got_does_not_depend_on_the_wall_clock():
    quick, slow = pineal.batch(Dice, [2], {"fault": "exit", "nap": [0.0, 0.3]}).runs
    assert (quick.outcome, quick.seconds, slow.seconds) == ("crashed", 0.5, 0.5)


@pytest.mark.slow
def test_a_run_whose_worker_is_killed_once_is_played_again(tmp_path):
    result = pineal.batch(Dice, 3, {"fault": "kill once", "diary": str(tmp_path / "diary")}, workers=1)
    assert [run.digest for run in result.runs] == [Dice(seed).run().digest for seed in (1, 2, 3)]
    assert (tmp_path / "diary").read_text().split() == ["1", "2", "2", "3"]


@pytest.mark.slow
def test_a_slow_run_that_keeps_stepping_has_not_hung():
    (run,) = pineal.batch(Dice, [5], {"nap": 0.25}, patience=1.5).runs
    assert run.digest == Dice(5).run().digest


@pytest.mark.slow
def test_a_script_needs_no_guard_and_its_runs_are_named_in_python(tmp_path):
    script = (ROOT / "tests/experiments/dice.py").read_text()
    script += "for run in pineal.batch(Dice, 3, {'sides': 4}, workers=1).runs:\n"
    script += "    print(run.command, run.digest, run.measures['runs_before'])\n"
    (tmp_path / "study.py").write_text(script)
    run = subprocess.run([sys.executable, tmp_path / "study.py"], capture_output=True, text=True, check=True)
    assert run.stdout.splitlines() == [f"Dice({x}, sides=4).run() {Dice(x, sides=4).run().digest} 0" for x in (1, 2, 3)]


@pytest.mark.slow
def test_a_script_s_subclass_of_an_imported_game_begins_each_run_afresh(tmp_path):
    (tmp_path / "dice.py").write_text((ROOT / "tests/experiments/dice.py").read_text())
    script = """import pineal
from dice import Dice, Thrower

class Crowded(Dice):
    def setup(self, world):
        super().setup(world)
        world.add(Thrower("other"))

print([(run.error, run.measures.get("runs_before")) for run in pineal.batch(Crowded, 3, workers=1).runs])
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert run.stdout.strip() == str([(None, 0)] * 3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("init", "game", "named"),
    [
        ("from .game import Dice", "hunt.game", "pineal run hunt:Dice --seed 1 --set nap=0.0"),
        ("from . import game\nclass Dice(game.Dice): pass", "hunt", "pineal run hunt:Dice --seed 1 --set nap=0.0"),
        ("", "hunt.game", "Dice(1, nap=0.0).run()"),
    ],
)
def test_a_game_in_a_package_is_named_as_the_command_can_find_it(tmp_path, init, game, named):
    (tmp_path / "hunt").mkdir()
    (tmp_path / "hunt/game.py").write_text((ROOT / "tests/experiments/dice.py").read_text())
    (tmp_path / "hunt/__init__.py").write_text(init)
    script = f"import pineal, {game}; print(pineal.batch({game}.Dice, 1, {{'nap': 0}}).runs[0].command)"
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert run.stdout.strip() == named
    assert not init or command(*named.split()[1:], cwd=tmp_path).returncode == 0


def test_the_report_replaces_no_other_page(tmp_path):
    (tmp_path / "index.html").write_text("<p>Mine</p>")
    with pytest.raises(ValueError, match="which is not one"):
        pineal.batch(Dice, 1, out=tmp_path / "index.csv")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["<p>Mine</p>"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"game": Dice(1)}, "give it Dice itself"),
        ({"game": "dice"}, "a subclass of pineal.Game"),
        ({"seeds": 0}, "seeds is how many"),
        ({"seeds": "12"}, "seeds is how many"),
        ({"seeds": 2.5}, "seeds is how many"),
        ({"seeds": 10**12}, "over 1,000,000 runs"),
        ({"settings": {"side": [4]}}, "did you mean 'sides'"),
        ({"settings": {"sides": [4, "six"]}}, "sides must be a number, not 'six'"),
        ({"settings": {"sides": 0}}, "a die needs sides"),
        ({"settings": {"sides": []}}, "sides has no values"),
        ({"settings": {"extra": [object()]}}, "the setting extra must be"),
        ({"settings": ["sides"]}, "settings is a dict"),
        ({"engine": "rey"}, "did you mean 'ray'"),
        ({"workers": 0}, "1 or more"),
        ({"patience": 0}, "above 0"),
        ({"seconds": -1}, "seconds must be"),
        ({"level": "house.tmx"}, "try Level.load"),
        ({"out": "runs.xlsx"}, ".csv, .json or .html"),
        ({"out": "nowhere/runs.csv"}, "there is no folder nowhere"),
    ],
)
def test_bad_input_is_refused(arguments, words):
    with pytest.raises((ValueError, TypeError)) as caught:
        pineal.batch(**{"game": Dice, "seeds": 1, "watch": pytest.fail} | arguments)
    assert words in str(caught.value)


@pytest.mark.slow
def test_numpy_s_seconds_can_be_typed_and_one_is_not_true(tmp_path):
    result = pineal.batch(Dice, 1, {"extra": [1, True]}, seconds=np.float64(3), out=tmp_path / "dice.html", workers=1)
    assert result.runs[0].command.endswith("--set extra=1 --seconds 3")
    assert "All have" not in (tmp_path / "dice.html").read_text()
