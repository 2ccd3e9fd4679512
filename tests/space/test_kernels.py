import pytest
from space.compiling import outcome

SCRIPT = """
import json, sys
from types import SimpleNamespace
import numpy as np
import pineal
from pineal.space import Pathfinder
from pineal.space.terrain import Terrain

def compiled():
    modules = [module for name, module in sys.modules.items() if name.startswith("pineal.")]
    found = [(f"{module.__name__}.{name}", value) for module in modules for name, value in vars(module).items()]
    kernels = [(name, value) for name, value in found if hasattr(value, "only_signature")]
    return {name: len(kernel.signatures) for name, kernel in kernels if kernel.signatures}

contract = pineal.Contract()
contract.expose("Walker", sight=9, speed=3)
mind = pineal.Mind(contract, explore=True)

@mind.goal(when=True, every=None)
async def go(me):
    await me.do(*me.params["move"])

world = pineal.World(contract, pineal.Level.from_text(".#....\\n......\\n......\\n......"), strict=True)
moves = [("goto", (2, 0)), ("follow", 0), ("pursue", 0), ("flee", 0, 3, 9), ("wander",), ("flock",), ("explore",)]
bodies = [SimpleNamespace(id=i, pos=(0.5 + i // 4, 3.5 - i % 4)) for i in range(len(moves))]
for body, move in zip(bodies, moves):
    world.add(body, mind, kind="Walker", params={"move": move})
before = compiled()
for _ in range(20):
    world.step(0.1)
after = compiled()

rng = np.random.default_rng(1)
level = pineal.Level(rng.random((12, 12)) > 0.2, cost=rng.integers(1, 4, (12, 12)))
spots = rng.random((30, 3)) * (12, 12, 1)
seen = Terrain(level, [(3, 3)]).visible([(*spot, 6, 1, 0, -0.5) for spot in spots], spots)
finders = Pathfinder(level), Pathfinder(level.walkable)
paths = [finder.find(start, spots[i - 1], reach=i % 3) for finder in finders for i, start in enumerate(spots)]
places = np.round([body.pos for body in bodies], 6).tolist()
answers = [places, [a.tolist() for a in seen], [p and p.points for p in paths]]
print(json.dumps({"before": before, "after": after, "answers": answers}))
"""


@pytest.fixture(scope="module")
def compiled():
    return outcome(SCRIPT, "with")


def test_no_kernel_is_compiled_in_a_step(compiled):
    assert compiled["before"] == compiled["after"]
    assert set(compiled["before"].values()) == {1}
    assert "pineal.space.avoidance.dodge" in compiled["before"]


def test_the_answers_are_the_same_without_numba(compiled):
    plain = outcome(SCRIPT, "without")
    assert plain["after"] == {}
    assert plain["answers"] == compiled["answers"]
