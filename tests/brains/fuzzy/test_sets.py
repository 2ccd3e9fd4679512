import enum
import math
import pickle

import numpy as np
import pytest

from pineal import ContractError
from pineal.brains import fuzzy

warm, hot = fuzzy.triangle(10, 20, 30), fuzzy.right_shoulder(20, 30)
old, smart = fuzzy.discrete({"Jane": 0.7, "Tom": 0.2}), fuzzy.discrete({"Jane": 0.6, "Ann": 1})


@pytest.mark.parametrize(
    ("made", "degrees"),
    [
        (warm, {5: 0, 10: 0, 17: 0.7, 20: 1, 29: 0.1, math.inf: 0}),
        (fuzzy.triangle(0, 0, 4), {-0.001: 0, 0: 1, 1: 0.75}),
        (fuzzy.triangle(3, 3, 3), {2.999: 0, 3: 1, 3.001: 0}),
        (fuzzy.trapezoid(0, 2, 4, 4), {1: 0.5, 3: 1, 4: 1, 4.001: 0}),
        (fuzzy.left_shoulder(0, 4), {-math.inf: 1, 0: 1, 3: 0.25, 9: 0}),
        (hot, {-1e300: 0, 22: 0.2, math.inf: 1}),
        (fuzzy.gaussian(1, 2), {1: 1, 3: math.exp(-0.5), 1e300: 0}),
        (fuzzy.bell(1, 2, 3), {1: 1, -1: 0.5, 5: 1 / 65, math.inf: 0}),
        (fuzzy.sigmoid(1, -2), {1: 0.5, 2: 1 / (1 + math.exp(2)), -1e9: 1, 1e9: 0}),
        (fuzzy.points((0, 0.2), (1, 1), (3, 0.5)), {-1: 0.2, 0.5: 0.6, 1: 1, 2: 0.75, 9: 0.5}),
    ],
    ids=lambda each: repr(each) if isinstance(each, fuzzy.Set) else "",
)
def test_shapes(made, degrees):
    assert {x: made(x) for x in degrees} == pytest.approx(degrees)
    assert made(list(degrees)) == pytest.approx(list(degrees.values()))
    assert pickle.loads(pickle.dumps(made)) == made


def test_an_array_keeps_its_shape():
    assert warm(np.full((2, 300), 15)).tolist() == [[0.5] * 300] * 2
    assert warm([]).shape == (0,)
    assert type(warm(np.float32(15))) is float


def test_complement_union_and_intersection():
    assert [(~warm)(22), (warm | hot)(22), (warm & hot)(22)] == pytest.approx([0.2, 0.8, 0.2])
    assert ~(warm | hot) == ~warm & ~hot
    assert repr(~fuzzy.very(warm) | hot) == "(~very(triangle(10, 20, 30)) | right_shoulder(20, 30))"
    with pytest.raises(TypeError, match="join sets with &"):
        bool(warm)


def test_hedges():
    hedges = (fuzzy.very, fuzzy.extremely, fuzzy.somewhat, fuzzy.slightly, fuzzy.indeed, fuzzy.seldom)
    assert [hedge(hot)(21.25) for hedge in hedges] == pytest.approx([1 / 64, 1 / 512, 8**-0.5, 0.5, 1 / 32, 0.25])
    assert fuzzy.seldom(fuzzy.indeed(warm)) == warm
    assert fuzzy.very(fuzzy.very(warm)) == warm**4


def test_containment():
    assert fuzzy.very(warm) < warm < fuzzy.somewhat(warm)
    assert warm & hot <= hot <= warm | hot
    assert not warm <= hot
    assert not hot <= warm
    assert not warm < warm
    assert fuzzy.gaussian(0, 1) < fuzzy.gaussian(0, 1.01)
    assert not fuzzy.gaussian(0.01, 1) <= fuzzy.gaussian(0, 1)
    assert not fuzzy.triangle(40, 40, 40) <= warm
    assert not warm & hot <= fuzzy.points((0, 0.499), (99, 0.499))
    assert (fuzzy.left_shoulder(0, 10) & warm).empty
    assert not (warm & ~warm).empty


def test_discrete_sets():
    assert (old | smart).members == {"Jane": 0.7, "Tom": 0.2, "Ann": 1}
    assert (old & smart).members == {"Jane": 0.6, "Tom": 0, "Ann": 0}
    assert (old("Bob"), (~old)("Bob")) == (0, 1)
    assert fuzzy.very(old)(["Jane", "Bob"]) == pytest.approx([0.49, 0])
    assert old & smart < old
    assert not old <= smart
    assert ~old != fuzzy.discrete({"Jane": 0.3, "Tom": 0.8})
    assert old != warm
    assert old(enum.Enum("Person", "Jane").Jane) == 0.7


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: fuzzy.triangle(0, 5, 3), r"triangle\(0, 5, 3\) must have its corners in order"),
        (lambda: fuzzy.left_shoulder(0, math.nan), "a corner of a left shoulder must be a finite number"),
        (lambda: fuzzy.gaussian(0, 0), "deviation must be above 0"),
        (lambda: fuzzy.sigmoid(0, 0), "steepness cannot be 0"),
        (lambda: fuzzy.points((1, 0), (1, 1)), "from left to right"),
        (lambda: fuzzy.points([(0, 0), (1, 1)]), "two or more pairs"),
        (lambda: fuzzy.discrete({"Jane": 7}), "the degree of 'Jane' must be from 0 to 1"),
        (lambda: fuzzy.very(0.5), r"very\(\) takes a fuzzy set"),
        (lambda: warm | old, "one is over named members"),
        (lambda: warm & 0.5, "only with another fuzzy set"),
        (lambda: warm(math.nan), "is NaN"),
        (lambda: warm([1, math.nan]), r"is NaN at \[1\]"),
        (lambda: warm("15"), "must be a number"),
    ],
)
def test_mistakes(mistake, words):
    with pytest.raises(ContractError, match=words):
        mistake()
