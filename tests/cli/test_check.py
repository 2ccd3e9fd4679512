import json
import pkgutil
import re
import shutil

import pytest
from support import ROOT, command

import pineal.games

FOLDER = ROOT / "tests" / "cli" / "stories"
HEAD = """\
organisation: 1
things: {gate: Gate, chest: Chest}
roles:
  {porter: {class: Person, count: 1}, guest: {class: Person}, digger: {class: Mole}}
contract: contract.yaml
"""
LONG_HEAD = HEAD.replace("  {porter", "  - {porter").replace("contract: contract.yaml\n", "") + "  -\n"
CASES = dict(re.findall(r"^== ([^\n]*)\n(.*?)(?=^==|\Z)", (FOLDER / "stories.txt").read_text(), re.M | re.S))


def whole(body):
    """Lines that start with + are more roles."""
    return LONG_HEAD + re.sub(r"(?m)^\+", "   ", body) if body.startswith("+") else HEAD + body


def check(*names, cwd):
    run = command("check", "--json", *names, cwd=cwd)
    report = json.loads(run.stdout)
    assert run.returncode == (2 if report["problems"] else 0)
    return report


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder = shutil.copytree(FOLDER, tmp_path_factory.mktemp("check") / "stories")
    for name, body in CASES.items():
        (folder / f"{name}.yaml").write_text(whole(body))
    return check("minds.py", *(f"{name}.yaml" for name in CASES), cwd=folder)["problems"]


@pytest.mark.parametrize("name", CASES)
def test_each_fault_is_found_at_its_line_and_no_other(found, name):
    lines = whole(CASES[name]).splitlines()
    expected = {number: line.partition("  # ")[2] for number, line in enumerate(lines, 1) if "  # " in line}
    problems = [each for each in found if each["file"] == f"{name}.yaml"]
    assert [each["line"] for each in sorted(problems, key=lambda each: each["line"])] == list(expected), problems
    for each in problems:
        assert expected[each["line"]] in each["message"]


def test_every_problem_is_in_a_story(found):
    assert {each["file"] for each in found} <= {f"{name}.yaml" for name in CASES}


@pytest.mark.slow
def test_the_shipped_games_and_examples_check_clean():
    games = [module.name for module in pkgutil.iter_modules(pineal.games.__path__)]
    files = [path for path in (ROOT / "src" / "pineal" / "games").glob("*/*") if path.suffix in (".yaml", ".tmx")]
    assert check(*games, *files, "examples/01_first_game.py", "examples/02_night_watch.py", cwd=ROOT) == {
        "problems": [],
        "notes": [],
    }


@pytest.fixture
def project(tmp_path):
    assert command("new", "letter", cwd=tmp_path).returncode == 0
    return tmp_path / "letter"


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


@pytest.mark.slow
def test_a_game_is_held_to_the_minds_that_it_casts(project):
    edit(project / "game.py", "world.add(self.courier, person)", "world.add(self.courier, pineal.Mind(contract))")
    run = command("check", ".", cwd=project)
    assert (run.returncode, run.stdout) == (2, "")
    assert run.stderr.startswith("story.yaml:36: cora, as courier, has no plan for the objective 'get_in'")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new", "place", "words"),
    [
        ("story.yaml", "ring_the_bell", "ring_bell", "story.yaml:43", "did you mean 'ring_the_bell'?"),
        ("contract.yaml", "blocks:", "block:", "contract.yaml:18", "did you mean 'blocks'?"),
        ("minds.py", "lord.has_letter", "lord.has_leter", "minds.py:22", "did you mean 'has_letter'?"),
        ("minds.py", "import pineal", "import pineal as", "minds.py:5", "SyntaxError"),
        ("game.py", '"duke", (21.5, 3.5), "lord"', '"duke"', "game.py:31", "TypeError"),
    ],
)
def test_a_mistake_in_any_file_of_a_game_is_named_in_that_file(project, file, old, new, place, words):
    edit(project / file, old, new)
    (problem,) = check(".", cwd=project)["problems"]
    assert f"{problem['file']}:{problem['line']}" == place
    assert words in problem["message"]


@pytest.mark.slow
def test_what_could_not_be_checked_is_noted(project):
    assert check("story.yaml", "minds.py", cwd=project)["notes"] == []
    assert "objectives were not checked" in check("story.yaml", cwd=project)["notes"][0]
    edit(project / "story.yaml", "contract: contract.yaml\n", "")
    assert "only its scenes and norms were checked" in check("story.yaml", cwd=project)["notes"][0]


@pytest.mark.slow
def test_two_projects_with_the_same_file_names_are_kept_apart(project):
    other = shutil.copytree(project, project.parent / "other")
    edit(other / "minds.py", "async def deliver", "async def carry")
    for names in (["letter", "other"], ["other", "letter"]):
        assert [each["file"] for each in check(*names, cwd=project.parent)["problems"]] == ["other/story.yaml"]
    loose = [f"{folder}/{file}" for folder in ("letter", "other") for file in ("story.yaml", "minds.py")]
    assert [each["file"] for each in check(*loose, cwd=project.parent)["problems"]] == ["other/story.yaml"]


@pytest.mark.slow
def test_every_kind_of_file_is_read_and_each_bad_one_is_named(tmp_path):
    assert command("run", "firefighters", "--seconds", 1, "--save", "good.save", cwd=tmp_path).returncode == 0
    texts = {
        "good.txt": "###\n#.#\n###\n",
        "good.yaml": "contract: 1\nclasses: [Door]\n",
        "good.json": '{"organisation": 1, "roles": {"a": {"class": "Door"}}}',
        "good.acl": '(INFORM :sender (agent-identifier :name ann) :content "hello")',
        "bad.acl": "(imform :content 1)",
        "bad.txt": "#?#\n",
        "bad.tmx": "<map",
        "bad.scen": "version 1\n0 nonsense\n",
        "bad.yaml": "contract: 1\nclases: [Door]\n",
        "bad.py": "x = 1\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "bad.save").write_bytes((tmp_path / "good.save").read_bytes()[:-5])
    names = [*sorted(path.name for path in tmp_path.iterdir()), "bad.missing.yaml"]
    problems = check(*names, cwd=tmp_path)["problems"]
    assert [each["file"] for each in problems] == [name for name in names if name.startswith("bad")]
