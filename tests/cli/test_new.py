import json
import subprocess
import sys

import pytest
from support import ROOT, command

ODD = """\
organisation: 1
things: {front_door: {id: front door, class: Door}}
roles:
  night watch: {class: Guard, count: 2.., when: me.rank >= 2 and me.post == 'wall', rights: [ring bell]}
  thief: {class: Thief, count: 1, depends: {night watch: look away}, perceives: Gem.taken}
groups: {all: [night watch, thief]}
norms:
  no harm: {forbid: strike, when: victim.health < 3, sanction: fine}
  report: {for: night watch, oblige: log, each: {gem: Gem}, when: gem.taken, within: 5, goal: write up}
scenes:
  heist:
    roles:
      thief: {objectives: {steal: {parts: [{class: {with: {door: front_door}}}, "take {gem}"]}}}
      night watch: {objectives: class}
    patterns: {alarm: {from: night watch, to: all, about: Thief, channel: radio}}
    landmarks:
      begun: elapsed > 0.5
      robbed: {when: all(gem.taken for gem in Gem), after: begun, within: 1, overdue: {call: hint, skip: true}}
"""


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.slow
def test_a_new_project_runs_the_same_on_either_host(tmp_path):
    command("new", "mon jeu", cwd=tmp_path)
    hosts = [["--host", host, "--lockstep", "--json"] for host in ("inline", "process")]
    inline, process = (json.loads(command("run", "mon jeu", *host, cwd=tmp_path).stdout) for host in hosts)
    assert inline == process
    assert inline["outcome"] == "success"
    assert {"contract.json", "organisation.json"} <= contents(tmp_path / "mon jeu" / "schemas").keys()


def test_no_file_is_overwritten(tmp_path):
    (tmp_path / "game.py").write_text("mine")
    run = command("new", ".", cwd=tmp_path)
    assert (run.returncode, contents(tmp_path)) == (2, {"game.py": b"mine"})
    assert "already has game.py" in run.stderr


STORIES = [ODD, *(path.read_text(encoding="utf-8") for path in sorted((ROOT / "src").rglob("story.yaml")))]


@pytest.mark.slow
@pytest.mark.parametrize("story", STORIES, ids=range(len(STORIES)))
def test_a_skeleton_runs_and_lacks_only_what_its_actions_give(tmp_path, story):
    (tmp_path / "tale.yaml").write_text(story, encoding="utf-8")
    assert command("new", ".", "--from", "tale.yaml", cwd=tmp_path).stderr == ""
    run = command("run", ".", "--seconds", 3, cwd=tmp_path)
    assert (run.returncode, run.stderr) == (0, "")
    problems = json.loads(command("check", ".", "--json", cwd=tmp_path).stdout)["problems"]
    assert problems
    assert [each for each in problems if "no action gives" not in each["message"]] == []
    lint = subprocess.run([sys.executable, "-m", "ruff", "check", "--isolated", "--select=F", tmp_path], check=False)
    assert lint.returncode == 0


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        ("organisation: 1\nroles: {a: {class: A, right: x}}\n", "tale.yaml:2: "),
        ("contract: 1\n", "tale.yaml is not an organisation's file"),
    ],
)
def test_a_bad_story_makes_nothing(tmp_path, story, expected):
    (tmp_path / "tale.yaml").write_text(story)
    run = command("new", "game", "--from", "tale.yaml", cwd=tmp_path)
    assert (run.returncode, (tmp_path / "game").exists()) == (2, False)
    assert expected in run.stderr


def test_a_diagram_needs_no_contract(tmp_path):
    (tmp_path / "tale.yaml").write_text(ODD)
    story, roles = (command("diagram", "tale.yaml", *flag, cwd=tmp_path).stdout for flag in ([], ["--roles"]))
    assert 'subgraph s0["heist"]' in story
    assert "l0 --> l1" in story
    assert 'p1 -->|"look away"| p0' in roles
