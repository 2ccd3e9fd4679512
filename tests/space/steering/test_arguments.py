import numpy as np
import pytest
from docs.manual import prose
from docs.running import runs
from space.compiling import outcome

from pineal.space import steering

FLOOR = np.ones((9, 9), bool)
PATH = [(1, 1), (5, 1), (5, 5)]
# Each takes two sets of vectors, and a number that serves as speed and dt.
CALLS = {
    "seek": lambda a, b, x: steering.seek(a, b, x),
    "flee": lambda a, b, x: steering.flee(a, b, x),
    "arrive": lambda a, b, x: steering.arrive(a, b, x, x, target_vel=b),
    "pursue": lambda a, b, x: steering.pursue(a, b, b, x),
    "evade": lambda a, b, x: steering.evade(a, b, b, x),
    "wander": lambda a, b, x: steering.wander(a, 0, x, x, np.random.default_rng(1))[0],
    "follow_path": lambda a, b, x: steering.follow_path(a, PATH, None, x, x, ahead=1)[0],
    "follow_leader": lambda a, b, x: steering.follow_leader(a, b, b, x, x, behind=1),
    "avoid_walls": lambda a, b, x: steering.avoid_walls(a, b, b, FLOOR, ahead=x),
    "avoid_neighbours": lambda a, b, x: steering.avoid_neighbours(a, b, b, None, x, radius=0.1, level=FLOOR)[0],
    "flock": lambda a, b, x: steering.flock(a, b, x, vision=1, spacing=1),
    "separate": lambda a, b, x: steering.separate(a, x, spacing=1),
    "slots": lambda a, b, x: steering.slots(a, b, b),
    "prioritise": lambda a, b, x: steering.prioritise(a, b, speed=x),
    "advance": lambda a, b, x: steering.advance(a, b, b, x, speed=x)[0],
    "slide": lambda a, b, x: steering.advance(a, b, b, x, level=FLOOR)[0],
}
each_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


@each_call
def test_one_point_gives_one_and_rows_give_rows(call):
    a, b = np.array([(2, 3), (7, 1), (4, 8)]), np.array([(1, 2), (3, -1), (0, 2)])
    rows = call(a.tolist(), np.asfortranarray(b, np.float32), 2)
    assert (rows.shape, rows.dtype) == ((3, 2), float)
    assert call((2, 3), (1, 2), 2).shape == (2,)
    assert call((2, 3), (1, 2), 2) == pytest.approx(rows[0])
    assert call(a[:1], (1, 2), np.int8(2)) == pytest.approx(rows[:1])
    assert call([], (1, 2), 2).shape == call(np.empty((0, 2)), [], 2).shape == (0, 2)


@each_call
@pytest.mark.parametrize("shape", [2, (3, 2)])
def test_zeros_and_extremes_give_finite_answers_in_new_arrays(call, shape):
    for value in (0, 1e-310, 1e-160, 1, -1e30):
        for x in (0, 1, 1e30):
            a = np.full(shape, float(value))
            a.setflags(write=False)
            result = call(a, a, x)
            assert np.isfinite(result).all()
            assert not np.shares_memory(result, a)


@each_call
def test_bad_points_and_numbers_are_refused(call):
    for a, x, complaint in [
        ([(0, 0), (1, np.nan)], 1, r"\[1\] must be finite"),
        ([(0, 0), (-np.inf, 0)], 1, r"\[1\] must be finite"),
        ((np.inf, 0), 1, "must be finite"),
        ((1, 2, 3), 1, r"has the shape \(3,\)"),
        ([(1, 2), (3,)], 1, "must be numbers"),
        (None, 1, "not None"),
        ((1, 1), -1, "0 or more, not -1"),
        ((1, 1), np.nan, "not nan"),
    ]:
        if call is not CALLS["slots"] or x == 1:
            with pytest.raises(ValueError, match=complaint):
                call(a, (1, 1), x)


P = (1, 1)


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: steering.seek([P] * 3, [P] * 2, 1), "target is for 2 walkers, but pos is for 3"),
        (lambda: steering.seek([P] * 2, P, [[1], [2]]), "speed must be one number or one for each"),
        (lambda: steering.advance(P, P, P, [1, 2]), "dt must be one number"),
        (lambda: steering.advance(P, P, P, 1, acceleration=0), "acceleration must be above 0"),
        (lambda: steering.advance(P, P, P, 1, level=[1, 1]), "level must be a Level or rows"),
        (lambda: steering.advance(P, P, P, 1, level=FLOOR, wrap=P), "not both"),
        (lambda: steering.advance(P, P, P, 1, wrap=(4, 0)), "wrap must be a width and a height"),
        (lambda: steering.flock(P, P, 1, vision=3, spacing=1, wrap=(9, 5)), "at most half of wrap"),
        (lambda: steering.flock(P, P, 1, vision=1, spacing=2), "spacing may be at most vision"),
        (lambda: steering.flock(P, P, 1, vision=[3, 1], spacing=2), "spacing may be at most vision"),
        (lambda: steering.flock([P] * 3, P, 1, vision=1, spacing=1, groups=[1, 2]), "groups is for 2"),
        (lambda: steering.flock(P, P, 1, vision=1, spacing=1, others=([P] * 3, [P] * 2)), r"others\[1\] is for 2"),
        (lambda: steering.follow_path(P, [], 0, 1, 1, ahead=1), "path must be a list of points"),
        (lambda: steering.follow_path(P, [PATH, []], 0, 1, 1, ahead=1), r"path\[1\] must be a list of points"),
        (lambda: steering.follow_path([P] * 3, [PATH] * 2, 0, 1, 1, ahead=1), "path is for 2 walkers"),
        (lambda: steering.follow_path(P, PATH, 2.5, 1, 1, ahead=1), "past the end of the path"),
        (lambda: steering.formation("vee", 3, 1), "use one of line, column"),
        (lambda: steering.formation("line", 3, 1, columns=2), "only for a grid"),
        (lambda: steering.assign_slots([P] * 3, [P] * 2), "3 members, but only 2 slots"),
        (lambda: steering.wander(P, 0, 1, 1, 7), "rng must be"),
    ],
)
def test_mistakes_are_named(call, complaint):
    with pytest.raises((ValueError, TypeError), match=complaint):
        call()


SCRIPT = """
import json, sys
import numpy as np
from pineal.space import steering
from space.steering.test_arguments import CALLS

def compiled():
    modules = [module for name, module in sys.modules.items() if name.startswith("pineal.space.steering")]
    return sum(len(getattr(it, "signatures", ())) for module in modules for it in vars(module).values())

a, b = np.random.default_rng(1).uniform(-1, 6, (2, 40, 2))
a[0] = a[1]
answers = [call(a, b, 2).tolist() for call in CALLS.values()]
answers.append(steering.flock(a, b, 1, vision=2, spacing=1, wrap=(5, 5), groups=np.arange(40) % 2).tolist())
answers.append(b[steering.assign_slots(a, b)].tolist())
print(json.dumps([compiled(), answers]))
"""


@pytest.mark.slow
def test_the_answers_are_the_same_without_numba():
    (kernels, compiled), (none, plain) = outcome(SCRIPT, "with"), outcome(SCRIPT, "without")
    assert kernels > none == 0
    assert np.array(plain) == pytest.approx(np.array(compiled))


@runs("steering")
def test_the_examples_in_the_manual_run(doc):
    doc.run()
    assert doc.pos == pytest.approx(doc.places, abs=0.1)  # The last of them ends in formation.
    assert [name for name in steering.__all__ if f"`{name}(" not in prose("steering")] == []
