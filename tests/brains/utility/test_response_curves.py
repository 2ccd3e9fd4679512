import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pineal import ContractError
from pineal.brains import utility
from pineal.brains.utility import bell, exponential, linear, logistic, logit, points, power, step

SHAPES = [
    (linear(10, 20), {0: 0, 10: 0, 12.5: 0.25, 20: 1, 99: 1}),
    (linear(20, 10), {0: 1, 12.5: 0.75, 99: 0}),
    (power(2, 0, 10), {-5: 0, 5: 0.25, 20: 1}),
    (power(0.5), {0.25: 0.5}),
    (logistic(30, 0.2), {30: 0.5, 40: 1 / (1 + math.exp(-2)), -1e9: 0, 1e9: 1}),
    (logistic(30, -0.2), {20: 1 / (1 + math.exp(-2))}),
    (logit(), {0: 0, 0.5: 0.5, 1: 1, 1 / (1 + math.exp(-2)): 0.7}),
    (bell(5, 2), {5: 1, 3: 0.5, 7: 0.5, 9: 1 / 16}),
    (exponential(4), {-1: 1, 0: 1, 4: 0.5, 12: 0.125}),
    (step(3), {2.999: 0, 3: 1}),
    (points((0, 1), (10, 0.5), (20, 0.75)), {-1: 1, 5: 0.75, 10: 0.5, 12: 0.55, 30: 0.75}),
    (step(3).between(1, 0), {2: 1, 3: 0}),
    (linear().between(0.2, 0.6).between(1, 0), {0: 0.8, 1: 0.4}),
]
CURVES = [curve for curve, _ in SHAPES]


@pytest.mark.parametrize(("curve", "known"), SHAPES, ids=repr)
def test_each_curve_passes_through_its_known_points_singly_and_in_an_array(curve, known):
    assert [curve(x) for x in known] == pytest.approx(list(known.values()))
    assert curve(np.array([list(known)])).tolist()[0] == pytest.approx(list(known.values()))
    assert type(curve(np.float32(1))) is float
    assert pickle.loads(pickle.dumps(curve)) == curve


@given(st.sampled_from(CURVES), st.lists(st.floats() | st.floats(-1, 41), max_size=8))
def test_an_array_gives_what_its_numbers_do_and_only_nan_gives_nan(curve, xs):
    singly = [curve(x) for x in xs]
    np.testing.assert_allclose(curve(np.array(xs)), singly, rtol=1e-12, atol=1e-15)
    assert all(math.isnan(y) if math.isnan(x) else 0 <= y <= 1 for x, y in zip(xs, singly, strict=True))


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: linear(3, 3), "starts and ends at 3"),
        (lambda: power(0), "exponent of power.* above 0"),
        (lambda: bell(0, math.nan), "width of bell.* finite"),
        (lambda: logistic("me.health"), "middle of logistic"),
        (lambda: points((1, 0), (0, 1)), "0 follows 1"),
        (lambda: points([(0, 0), (1, 1)]), "two or more corners"),
        (lambda: utility.consider("me.health", linear), r"call it, as in linear\("),
        (lambda: utility.consider(linear(0, 5)), "only a curve"),
    ],
)
def test_a_curve_that_makes_no_sense_is_refused(mistake, words):
    with pytest.raises(ContractError, match=words):
        mistake()
