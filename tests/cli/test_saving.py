"""`pineal run --save` and `--load`."""

import json

import pytest
from support import command

import pineal

pytestmark = pytest.mark.slow

GAME = """
from dataclasses import asdict, dataclass

import pineal


@dataclass
class Walker:
    id: str
    pos: tuple[float, float]
    hat: str = "tall"


contract = pineal.Contract()
contract.expose(Walker, "hat", speed=1)
mind = pineal.Mind(contract)


@mind.goal("get home", when=True, every=None)
async def go(me):
    await me.do("goto", (me.params["far"], 0))


class Stroll(pineal.Game):
    settings = {"far": 4}
    contract = contract

    def setup(self, world):
        self.walker = world.add(Walker("wen", (0, 0)), mind, params=self.settings)

    def state(self):
        return asdict(self.walker)

    def restore(self, world, state):
        self.walker = world.add(Walker(**state), mind)

    def outcome(self, world):
        return "success" if round(self.walker.pos[0], 3) == self.settings["far"] else None

    def measures(self, world):
        return {"x": round(self.walker.pos[0], 3), "seed": self.seed}
"""


@pytest.fixture
def run(tmp_path):
    def run(*args, source=GAME):
        (tmp_path / "stroll.py").write_text(source)
        return command("run", "stroll.py", *args, cwd=tmp_path, PYTHONDONTWRITEBYTECODE="1")

    return run


def error_of(done):
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1), done.stderr
    return done.stderr


def test_a_game_goes_on_from_its_save_with_its_seed_and_settings(run):
    first = json.loads(run("--seed", 5, "--set", "far=7", "--seconds", 2, "--save", "slot", "--json").stdout)
    assert (first["outcome"], first["measures"]) == ("timeout", {"x": 1.9, "seed": 5})
    assert "wen is walking to (7, 0)" in run("--load", "slot", "--save", "slot", "--seconds", 4).stdout
    last = json.loads(run("--load", "slot", "--json").stdout)
    assert (last["outcome"], last["seconds"], last["measures"]) == ("success", 7.1, {"x": 7, "seed": 5})


def test_a_save_that_cannot_be_loaded_is_named_in_one_line_and_left_alone(run, tmp_path):
    run("--seconds", 1, "--save", "slot")
    data = (tmp_path / "slot").read_bytes()
    hatless = GAME.replace('Walker, "hat",', "Walker,")
    error = error_of(run("--load", "slot", "--save", "slot", "--json", source=hatless))
    assert "slot cannot be loaded: the contract no longer fits it: it holds Walker.hat" in error
    assert (tmp_path / "slot").read_bytes() == data

    (tmp_path / "slot").write_bytes(data[:100])
    assert "slot cannot be loaded: it is damaged" in error_of(run("--load", "slot"))
    pineal.World(pineal.Contract()).save(tmp_path / "slot")
    assert "it holds a world alone" in error_of(run("--load", "slot"))
    assert "nothing" in error_of(run("--load", "nothing"))


def test_mistakes_are_named_before_the_run(run):
    noisy = GAME.replace("    await me.do", "    print('off')\n    await me.do")
    assert "neither --seed nor --set" in error_of(run("--load", "slot", "--seed", 2))
    assert "no such folder" in error_of(run("--save", "nowhere/slot", "--json", source=noisy))
    stateless = noisy.replace("def state", "def mood")
    assert "give it the methods state and restore" in error_of(run("--save", "slot", "--json", source=stateless))


def test_the_firefighters_are_debriefed_after_a_load(tmp_path):
    command("run", "firefighters", "--seconds", 12, "--save", tmp_path / "slot", "--json")
    done = command("run", "firefighters", "--load", tmp_path / "slot")
    assert (done.returncode, done.stderr) == (0, "")
    assert "in order to rescue" in " ".join(done.stdout.split())
