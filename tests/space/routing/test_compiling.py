import pytest
from space.compiling import outcome

SCRIPT = """
import json, sys
import numpy as np
from pineal.space import Pathfinder

modules = [module for name, module in sys.modules.items() if name.startswith("pineal.space.routing.")]
kernels = {kernel for module in modules for kernel in getattr(module, "KERNELS", ())}
kernels |= {value for module in modules for value in vars(module).values() if hasattr(value, "only_signature")}

def compiled():
    return [len(getattr(kernel, "signatures", ())) for kernel in kernels]

Pathfinder([[1]])
before, answers, rng, called = compiled(), [], np.random.default_rng(1), set()
sys.setprofile(lambda frame, event, _: called.add(frame.f_code))
for shape, diagonal, dearest in [((36, 34), True, 1), ((3, 140), False, 1), ((36, 34), True, 9), ((20, 20), False, 9)]:
    finder = Pathfinder(rng.random(shape) > 0.06, cost=rng.integers(1, dearest + 1, shape), diagonal=diagonal)
    for turn in range(12):
        start, goal, *doors = rng.random((8, 2)) * shape[::-1]
        options = {"radius": [0, 0.4, 1][turn % 3], "blocked": doors + [goal] * (turn % 4 == 0)}
        search = finder.search(
            start, goal, reach=turn % 2 * 2, through=turn < 5, nearest=turn > 2, smooth=turn > 6, **options
        )
        while not search.advance(50):
            pass
        path = search.path
        answers.append(path and [path.cells.tolist(), round(path.cost, 6), np.round(path.points, 6).tolist()])
        finder.update(doors[0].astype(int), False)
    field = finder.flow(goal, **options)
    answers.append([field.distance.round(6).tolist(), field.directions(doors).round(6).tolist()])
sys.setprofile(None)
idle = [kernel.__name__ for kernel in kernels if getattr(kernel, "function", kernel).__code__ not in called]
print(json.dumps({"before": before, "after": compiled(), "answers": answers, "idle": idle}))
"""


@pytest.fixture(scope="module")
def compiled():
    return outcome(SCRIPT, "with")


def test_making_a_pathfinder_compiles_every_kernel_and_queries_none(compiled):
    assert set(compiled["before"]) == set(compiled["after"]) == {1}


@pytest.mark.slow
def test_every_kernel_gives_the_same_answers_without_numba(compiled):
    plain = outcome(SCRIPT, "without")
    assert set(plain["after"]) == {0}
    assert plain["idle"] == []
    assert plain["answers"] == compiled["answers"]
