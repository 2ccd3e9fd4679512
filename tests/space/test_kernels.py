import json
import subprocess
import sys

import pytest

SCRIPT = """
import json, sys
if sys.argv[1] == "without":
    sys.modules["numba"] = None
from types import SimpleNamespace
import numpy as np
import pineal
from pineal.space import paths, sight, sightings
from pineal.space.terrain import Terrain

def compiled():
    return [len(getattr(kernel, "signatures", ())) for kernel in (*sight.KERNELS, *sightings.KERNELS, *paths.KERNELS)]

contract = pineal.Contract()
contract.expose("Walker", sight=9, speed=3)
mind = pineal.Mind(contract)

@mind.goal(when=True, every=None)
async def go(me):
    await me.do("goto", (2, 0))

world = pineal.World(contract, pineal.Level.from_text(".#.\\n..."), strict=True)
before = compiled()
ann = world.add(SimpleNamespace(id="ann", pos=(0, 0)), mind, kind="Walker")
for _ in range(5):
    world.step(1)
after = compiled()

rng = np.random.default_rng(1)
terrain = Terrain(pineal.Level(rng.random((12, 12)) > 0.2, cost=rng.integers(1, 4, (12, 12))), [(3, 3)])
spots = rng.random((30, 3)) * (12, 12, 1)
seen = terrain.visible([(*spot, 6, 1, 0, -0.5) for spot in spots], spots)
ends = list(map(tuple, spots.tolist()))
routes = [terrain.route(start, ends[i - 1], i % 3) for i, start in enumerate(ends)]
print(json.dumps({"before": before, "after": after, "answers": [ann.pos, [a.tolist() for a in seen], routes]}))
"""


def outcome(numba):
    done = subprocess.run([sys.executable, "-c", SCRIPT, numba], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def compiled():
    return outcome("with")


def test_making_a_world_compiles_every_kernel_and_stepping_none(compiled):
    assert set(compiled["before"]) == set(compiled["after"]) == {1}
    assert compiled["answers"][0] == [2, 0]


def test_the_answers_are_the_same_without_numba(compiled):
    plain = outcome("without")
    assert set(plain["after"]) == {0}
    assert plain["answers"] == compiled["answers"]
