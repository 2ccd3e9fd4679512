"""Small helpers shared by all tests."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import pineal

ROOT = Path(__file__).resolve().parent.parent


def run(world, seconds, dt=0.1, until=lambda: False):
    """Move game time by hand, stopping early once `until` is true."""
    for _ in range(round(seconds / dt)):
        if until():
            return
        world.step(dt)


def script(contract, plan, **options):
    """A mind that runs one plan once."""
    mind = pineal.Mind(contract, **options)
    mind.goal("follow the script", when=True, every=None)(plan)
    return mind


def probe(world, contract, obj, **options):
    """Add an agent that does nothing, take one step, and return its `me`, whose beliefs a test can read."""
    caught = []

    async def catch(me):
        caught.append(me)

    world.add(obj, script(contract, catch), **options)
    world.step(0)
    return caught[0]


async def attempt(awaitable):
    """What an await comes to: its result, or the ActionFailed or TimeoutError that it raises."""
    try:
        return await awaitable
    except (pineal.ActionFailed, TimeoutError) as error:
        return error


def happenings(world, *kinds):
    """A list that fills with the world's happenings of these kinds."""
    found = []
    world.listen(lambda happening: found.append(happening) if happening.kind in kinds else None)
    return found


def example(name):
    """A fresh copy of an example, imported and not run."""
    spec = importlib.util.spec_from_file_location(name, ROOT / "examples" / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def command(*args, cwd=ROOT, typed=None, **env):
    """Run `pineal` as a real process. `typed` is its input."""
    argv = [sys.executable, "-m", "pineal", *map(str, args)]
    return subprocess.run(argv, cwd=cwd, env=os.environ | env, input=typed, capture_output=True, text=True, check=False)
