"""Whole programs on the process host: how they are written, and how they end."""

import os
import signal
import subprocess
import sys

import pytest
from hosts.yard import is_alive, wait_for
from support import ROOT, command

GAME = """
import enum, functools, threading
from dataclasses import dataclass
import pineal

screen = threading.Lock()  # Like a window, it cannot be pickled.

class Mood(enum.Enum):
    CALM = 1
    CROSS = 2

@dataclass
class Cat:
    id: str
    pos: tuple
    mood: Mood = Mood.CALM
    LIVES = 9

    def draw(self):
        return screen

contract = pineal.Contract()
contract.expose(Cat, "mood", get={"drawn": lambda cat: bool(screen)}, sight=5)

@contract.action(name="hiss", needs=lambda me: bool(screen))
def make_a_noise(me: Cat, mood: Mood, lives: int):
    me.mood = mood if screen and lives == 9 else None

@functools.cache
def count(n):
    return n and count(n - 1) + 1

mind = pineal.Mind(contract)

@mind.goal(when=True, every=None)
async def sulk(me):
    other = await me.find(Cat, mood=Mood.CALM)
    await me.do(make_a_noise, Mood.CROSS if other.mood is Mood.CALM else Mood.CALM, count(Cat.LIVES))
"""
PLAY = """
with pineal.World(contract, host="process", lockstep=True, strict=True) as world:
    world.add(Cat("tom", (0, 0)))
    kit = world.add(Cat("kit", (1, 0)), mind)
    for _ in range(3):
        world.step(0.1)
print(kit.mood is Mood.CROSS, Cat.draw(kit) is screen)
"""
# Each cell is run in the main module, from text that is in no file, inside a running asyncio loop.
NOTEBOOK = f"""
import asyncio
async def kernel():
    for cell in {[GAME, PLAY]!r}:
        exec(compile(cell, "<cell>", "exec"), globals())
asyncio.run(kernel())
"""


def python(*args, cwd):
    return subprocess.run([sys.executable, "-W", "error", *args], cwd=cwd, capture_output=True, text=True, check=False)


@pytest.mark.slow
@pytest.mark.parametrize("how", [["script.py"], ["-m", "play"], ["-c", NOTEBOOK]], ids=["script", "module", "notebook"])
def test_it_runs_with_no_guard_round_the_main_code(how, tmp_path):
    (tmp_path / "script.py").write_text(GAME + PLAY)
    (tmp_path / "cats.py").write_text(GAME)
    (tmp_path / "play.py").write_text("from cats import *" + PLAY)
    done = python(*how, cwd=tmp_path)
    assert (done.stdout, done.stderr) == ("True True\n", "")


def test_a_module_that_plays_when_it_is_imported_is_told_so(tmp_path):
    (tmp_path / "cats.py").write_text(GAME + PLAY)
    done = python("-c", "import cats", cwd=tmp_path)
    assert "cats.py raised, at line" in done.stderr
    assert 'put that under `if __name__ == "__main__":`' in done.stderr


@pytest.mark.slow
def test_the_first_game_needs_only_the_arguments(tmp_path):
    source = (original := ROOT / "examples/01_first_game.py").read_text()
    assert "seed=7" in source
    (tmp_path / "game.py").write_text(source.replace("seed=7", 'seed=7, host="process", lockstep=True'))
    assert python("game.py", cwd=tmp_path).stdout == python(original, cwd=tmp_path).stdout != ""


@pytest.mark.slow
def test_the_command_runs_a_free_running_game_in_workers():
    done = command("run", "firefighters", "--host", "process", "--seconds", "1.5")
    assert (done.returncode, done.stderr) == (0, "")
    assert "nina to chief" in done.stdout


LINGER = """
import sys
hermit = pineal.Mind(contract, own_worker=True)

@hermit.goal(when=True)
async def brood(me):
    sum(range(10**15))  # In C, and holding Python's lock, so that no thread of the worker's can run.

world = pineal.World(contract, host="process")
world.add(Cat("tom", (0, 0)), hermit)
world.add(Cat("kit", (1, 0)), mind)
world.step(0.1)
print(*(worker.pid for worker in world.stats.workers), flush=True)
sys.stdin.read()
"""


@pytest.mark.slow
@pytest.mark.parametrize("end", [None, signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_the_game(end):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", GAME + LINGER], text=True, **pipes) as game:
        workers = [int(pid) for pid in game.stdout.readline().split()]
        assert len(workers) >= 2
        assert all(map(is_alive, workers))
        os.kill(workers[0], signal.SIGSTOP)
        game.stdin.close() if end is None else game.send_signal(end)
        wait_for(lambda: not any(map(is_alive, workers)), 20)
