"""`pineal export`, `pineal stubs` and `pineal schema`."""

import json
import subprocess
import sys

import pytest
from contract.files import manor
from support import ROOT, command

import pineal

GAME = """
import enum
from dataclasses import dataclass, field
import pineal

print("loading")

class Mood(enum.Enum):
    CALM = 1
    CROSS = 2

class Rank(enum.IntEnum):
    LOW = 1
    HIGH = 2

@dataclass
class Door:
    id: str
    pos: tuple[float, float]
    open: bool = False

@dataclass
class Guard:
    id: str
    pos: tuple[float, float]
    mood: Mood = Mood.CALM
    rank: Rank = Rank.HIGH
    tool: str = "hose"
    said: list[str] = field(default_factory=list)

contract = pineal.Contract()
contract.expose(Door, "open")
contract.expose(Guard, "mood", "rank", "tool", sight=lambda me: 20, voice=20, speed=4)

@contract.action(name="Open door", needs="me.tool == 'axe'", gives="door.open", reach=1, takes=1)
def force(me: Guard, door: Door, mood: Mood, helper: Guard = None, how=len):
    door.open, me.mood = how is len, mood

@contract.action(joint=True)
def swap(me: Guard, mate: Guard):
    me.tool, mate.tool = mate.tool, me.tool
"""
MINDS = """
import pineal
from stubs import Door, Guard, Mood, Rank, contract, open_door, swap

crew = pineal.Mind(contract)
crew.agree(swap)


@crew.goal("open {door}", when="me.id == 'ann'", done="door.open")
async def breach(me: pineal.Agent, door: Door) -> None:
    if me.body.tool != "axe":
        mate = await me.find(Guard, mood=Mood.CALM)
        assert mate.mood == Mood.CALM and mate.rank > Rank.LOW
        me.progress["moods"] = {mate.mood: Mood.CROSS}
        await swap(me, mate)
    await open_door(me, door, me.progress["moods"][Mood.CALM])
"""
MAIN = """
import copy, sys
import pineal
import minds
assert "game" not in sys.modules
import game

def start(things):
    world = pineal.World(game.contract, host=sys.argv[1], lockstep=True, strict=True)
    for thing in things:
        world.add(thing, minds.crew if isinstance(thing, game.Guard) else None)
    return world

def finish(world, things):
    while not things[0].open and world.time < 20:
        world.step(0.1)
    print(things[0].open, things[1].mood is game.Mood.CROSS, things[1].tool, round(world.time, 1))

if __name__ == "__main__":
    things = [game.Door("door", (9, 0)), game.Guard("ann", (0, 0)), game.Guard("bob", (0, 1), tool="axe")]
    with start(things) as world:
        while things[1].pos[0] < 3:
            world.step(0.1)
        saved, copies = world.save(), copy.deepcopy(things)
        finish(world, things)
    with start(copies) as world:
        world.load(saved)
        finish(world, copies)
"""
AWKWARD = r'''
contract: 1
types:
  Tool: [axe, 'a "b"', null]
  Point: {UP: [0, 1], DOWN: .inf}
  Odds: [0.5, 1]
  Long: [LONG]
classes:
  Any: {about: '"Quoted" \ and """ too"', properties: {Tool: Tool, other: Tool, str: str, tuple: "list[str]"}}
  Left: {base: Any, properties: {size: int, class: bool, way: Point, odds: Odds, self: entity}}
  Right: {base: Any, properties: {size: str, many: [LONG, more], bag: "set[Left]", all: collection}}
  Both: {base: [Any, Left, Right], trail: 3}
  open: {properties: {Id: any}}
  9 lives: {}
actions:
  open: {parameters: {type: open, l: {type: Point, default: UP}, dir: {type: "dict[str, int]", default: {a: 1}}}}
  contract: {about: "LONG"}
  import:
    parameters: {x: {default: [1, {a: 2}]}, z: {type: [LONG, null], default: null}, y: {type: "set[int]", default: [1]}}
'''.replace("LONG", ", ".join(f"choice_{i}" for i in range(20)))


def python(cwd, *args):
    done = subprocess.run([sys.executable, *args], cwd=cwd, capture_output=True, text=True, check=False)
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    for name, text in {"game.py": GAME, "minds.py": MINDS, "main.py": MAIN, "awkward.yaml": AWKWARD}.items():
        (folder / name).write_text(text, encoding="utf-8")
    manor.declare().save(folder / "manor.xml")
    pineal.Contract().save(folder / "empty.json")
    (folder / "stubs.py").write_text(command("stubs", "game.py", cwd=folder).stdout, encoding="utf-8")
    for source in ("manor.xml", "awkward.yaml", "empty.json", "firefighters"):
        done = command("stubs", source, f"of_{source.partition('.')[0]}.py", cwd=folder)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("host", ["inline", "process"])
def test_minds_written_on_stubs_alone_live_in_the_real_game_and_through_a_save(project, host):
    assert python(project, "main.py", host).replace("loading\n", "") == "True True axe 3.4\n" * 2


@pytest.mark.slow
def test_stubs_from_a_file_serve_a_game_that_loads_the_file(project, tmp_path):
    loads = 'contract = pineal.Contract.load("c.yaml", force, swap)\ncontract.expose("Guard", sight=20)\n'
    game = GAME.replace("lambda me: 20", "20").replace(", how=len", "").replace("how is len", "True")
    (tmp_path / "game.py").write_text(game)
    assert command("export", "game.py", "c.yaml", cwd=tmp_path).returncode == 0
    assert command("stubs", "c.yaml", "stubs.py", cwd=tmp_path).returncode == 0
    (tmp_path / "game.py").write_text(game + loads)
    (tmp_path / "minds.py").write_text(MINDS.replace("> Rank.LOW", "== Rank.HIGH"))
    (tmp_path / "main.py").write_text(MAIN)
    output = python(tmp_path, "main.py", "process")
    assert output.count("True True axe ") == 2, output


@pytest.mark.slow
def test_stubs_say_what_they_leave_out_and_can_be_imported(project):
    assert "Left out, since it is Python: the range of Guard's sight" in (project / "stubs.py").read_text()
    code = (
        "import of_manor, of_empty, of_firefighters, of_awkward as a\n"
        "print(a.import_.__name__, a.Point_.__name__, issubclass(a.Both, a.Right), a.Any_.__doc__.strip())"
    )
    assert python(project, "-W", "error", "-c", code) == 'import Point True "Quoted" \\ and """ too"\n'


@pytest.mark.slow
def test_stubs_that_are_out_of_date_are_refused(project):
    code = "import pineal, game, of_manor as s; pineal.World(game.contract).add(game.Guard('a', (0, 0)), pineal.Mind(s.contract))"  # noqa: E501
    assert "run `pineal stubs` again" in python(project, "-c", code)


@pytest.mark.slow
def test_stubs_pass_mypy_and_ruff_and_catch_a_minds_mistakes(project):
    written = ["stubs.py", *(path.name for path in project.glob("of_*.py"))]
    for settings in (["--isolated"], ["--config", ROOT / "pyproject.toml"]):
        assert python(project, "-m", "ruff", "check", "--no-cache", *settings, *written) == "All checks passed!\n"
    wrong = MINDS.replace("mate.rank", "mate.rnak").replace("swap(me, mate)", "swap(me, door)")
    (project / "wrong.py").write_text(wrong)
    files = [project / name for name in (*written, "minds.py", "wrong.py")]
    errors = [line for line in python(ROOT, "-m", "mypy", "--strict", *files).splitlines() if ": error:" in line]
    assert [(line.count("wrong.py"), line.split()[-1]) for line in errors] == [(1, "[attr-defined]"), (1, "[arg-type]")]


@pytest.mark.parametrize("source", ["firefighters", ROOT / "examples/01_first_game.py"])
def test_export_writes_a_games_contract_and_converts_a_file(cli, tmp_path, source):
    for step in [(source, "a.json"), ("a.json", "b.xml"), ("b.xml", "c.YML"), ("c.YML", "d.json")]:
        assert cli("export", *step) == (0, "", "")
    assert json.loads((tmp_path / "d.json").read_bytes())["actions"]["swap"]["joint"] is True
    assert (tmp_path / "d.json").read_bytes() == (tmp_path / "a.json").read_bytes()


@pytest.mark.parametrize("name", ["contract", "organisation"])
def test_schema_prints_a_schema(cli, name):
    status, out, _ = cli("schema", name)
    assert (status, json.loads(out)["title"]) == (0, f"A Pineal {name}")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("schema contarct", "did you mean 'contract'"),
        (
            "export mine.py c.yaml",
            "c.yaml was not written: a file cannot hold Python, and Orc.hp is a lambda (mine.py:3)",
        ),
        ("export c.yaml c.txt", "must end in .yaml"),
        ("export c.yaml ./c.yaml", "is the source itself"),
        ("export c.yaml none/c.xml", "none/c.xml: there is no such folder"),
        ("export c.yaml", "OUT"),
        ("export none.xml c.yaml", "none.xml: it cannot be read"),
        ("stubs bad.yaml", "bad.yaml:2: a contract has no key 'clases'; did you mean 'classes'"),
        ("stubs firefighter", "did you mean 'firefighters'"),
        ("stubs c.yaml mine.py", "mine.py was not written by `pineal stubs`"),
        ("stubs mine.py c.yaml", "must end in .py"),
        ("stubs pair.py", "several contracts (a, b)"),
        ("stubs blank.py", "no game, and no contract"),
    ],
)
def test_a_mistake_is_one_line_and_damages_nothing(refusal, tmp_path, args, cause):
    files = {
        "mine.py": "import pineal\nc = pineal.Contract()\nc.expose('Orc', get={'hp': lambda orc: 1})\n",
        "pair.py": "import pineal\na, b = pineal.Contract(), pineal.Contract()\n",
        "blank.py": "",
        "c.yaml": "contract: 1  # Mine.\n",
        "bad.yaml": "contract: 1\nclases: {}\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert cause in refusal(*args.split())
    assert {path.name: path.read_text() for path in tmp_path.iterdir() if path.is_file()} == files


def test_json_is_one_object_whatever_the_game_prints(cli, project, tmp_path):
    status, out, err = cli("stubs", project / "game.py", "stubs.py", "--json")
    found = json.loads(out)
    assert (status, err, found["file"], found["classes"]) == (0, "loading\n", "stubs.py", ["Door", "Guard"])
    assert found["actions"] == ["Open door", "swap"] and "Guard's sight" in found["left_out"][0]
    assert found["text"] == (tmp_path / "stubs.py").read_text(encoding="utf-8")
    assert json.loads(cli("stubs", project / "game.py", "--json")[1]) == found | {"file": None}
    (tmp_path / "c.yaml").write_text("contract: 1\nclasses: [Orc]\nactions: {rest: }")
    exported = json.loads(cli("export", "c.yaml", "c.xml", "--json")[1])
    assert exported == {"file": "c.xml", "format": "xml", "classes": ["Orc"], "actions": ["rest"]}
    assert cli("schema", "contract", "--json") == cli("schema", "contract")


def test_check_reads_xml(cli, tmp_path):
    manor.declare().save(tmp_path / "c.xml")
    assert cli("check", "c.xml")[:2] == (0, "No problems in c.xml.\n")
    (tmp_path / "c.xml").write_text('<contract version="1">\n<Agent name="Orc" sihgt="3"/>\n</contract>')
    status, _, err = cli("check", "c.xml")
    assert (status, err) == (2, "c.xml:2: <agent> has no attribute 'sihgt'; did you mean 'sight'?\n")


def test_stubs_replace_older_stubs(cli, tmp_path):
    for name in ("Orc", "Elf"):
        (tmp_path / "c.yaml").write_text(f"contract: 1\nclasses: [{name}]")
        assert cli("stubs", "c.yaml", "stubs.py") == (0, "", "")
        assert f"class {name}:" in (tmp_path / "stubs.py").read_text()
