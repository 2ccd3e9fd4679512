"""Random systems, beside the textbook's definitions worked out on a fine grid."""

import functools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pineal.brains import fuzzy

LOW, HIGH, CELLS = -5.0, 15.0, 40_000
GRID = LOW + (np.arange(CELLS) + 0.5) * (HIGH - LOW) / CELLS
OPERATORS = {
    "min": np.minimum,
    "product": np.multiply,
    "bounded difference": lambda a, b: np.maximum(a + b - 1, 0),
    "max": np.maximum,
    "probabilistic sum": lambda a, b: a + b - a * b,
    "bounded sum": lambda a, b: np.minimum(a + b, 1),
    "sum": np.add,
}
HEDGES = {
    "very": lambda y: y**2,
    "extremely": lambda y: y**3,
    "somewhat": np.sqrt,
    "slightly": np.cbrt,
    "indeed": lambda y: np.where(y < 0.5, 2 * y**2, 1 - 2 * (1 - y) ** 2),
    "seldom": lambda y: np.where(y < 0.5, np.sqrt(y / 2), 1 - np.sqrt((1 - y) / 2)),
    "not": lambda y: 1 - y,
}


def some_set(rng, *, straight):
    """With its definition."""
    a, b, c, d = sorted(rng.sample(range(-5, 16), 4))
    width, slope, ys = rng.uniform(1, 4), rng.uniform(1, 3), [rng.random() for _ in range(3)]
    shapes = [
        (fuzzy.triangle(a, b, d), lambda x: np.interp(x, [a, b, d], [0, 1, 0])),
        (fuzzy.triangle(a, a, d), lambda x: np.interp(x, [a, d], [1, 0], left=0)),
        (fuzzy.trapezoid(a, b, c, d), lambda x: np.interp(x, [a, b, c, d], [0, 1, 1, 0])),
        (fuzzy.trapezoid(a, a, c, c), lambda x: 1.0 * ((a <= x) & (x <= c))),
        (fuzzy.left_shoulder(a, c), lambda x: np.interp(x, [a, c], [1, 0])),
        (fuzzy.right_shoulder(b, d), lambda x: np.interp(x, [b, d], [0, 1])),
        (fuzzy.points(*zip((a, b, d), ys, strict=True)), lambda x: np.interp(x, [a, b, d], ys)),
        (fuzzy.gaussian(b, width), lambda x: np.exp(-((x - b) ** 2) / (2 * width**2))),
        (fuzzy.bell(c, width, slope), lambda x: 1 / (1 + abs((x - c) / width) ** (2 * slope))),
        (fuzzy.sigmoid(b, -slope), lambda x: 1 / (1 + np.exp(slope * (x - b)))),
    ]
    made, degree = rng.choice(shapes[:7] if straight else shapes)
    if straight or rng.random() < 0.8:
        return made, degree
    other, its = rng.choice(shapes)
    return made | (other & ~made), lambda x: np.maximum(degree(x), np.minimum(its(x), 1 - degree(x)))


def some_claim(rng, name, terms, *, hedged=True):
    term, hedges = rng.choice(list(terms)), rng.choices(list(HEDGES), k=rng.choice([0, 0, 1, 2]) * hedged)

    def degree(x):
        return functools.reduce(lambda y, hedge: HEDGES[hedge](y), reversed(hedges), terms[term][1](x))

    return " ".join([name, "is", *hedges, term]), degree


def some_condition(rng, inputs, operators, depth):
    if depth == 0 or rng.random() < 0.3:
        name = rng.choice(list(inputs))
        text, degree = some_claim(rng, name, inputs[name])
        return text, lambda case: degree(np.clip(case[name], LOW, HIGH))
    (one, a), (two, b), (three, c) = (some_condition(rng, inputs, operators, depth - 1) for _ in range(3))
    both, either = OPERATORS[operators["conjunction"]], OPERATORS[operators["disjunction"]]
    return rng.choice(
        [
            (f"({one} and {two})", lambda case: both(a(case), b(case))),
            (f"({one} or {two} and {three})", lambda case: either(a(case), both(b(case), c(case)))),
            (f"(not {one} or {two})", lambda case: either(1 - a(case), b(case))),
        ]
    )


def some_system(rng, **fixed):
    operators = {
        "conjunction": rng.choice(["min", "product", "bounded difference"]),
        "disjunction": rng.choice(["max", "probabilistic sum", "bounded sum"]),
        "implication": rng.choice(["min", "product"]),
        "aggregation": rng.choice(["max", "max", "sum", "probabilistic sum", "bounded sum"]),
    } | fixed
    system = fuzzy.System("random", **operators)
    inputs = {name: {f"t{k}": some_set(rng, straight=False) for k in range(3)} for name in "xy"}
    for name, terms in inputs.items():
        system.input(name, (LOW, HIGH), {term: made for term, (made, _) in terms.items()})
    rules = [(*some_condition(rng, inputs, operators, 2), rng.choice([1, 0.3, 0.77])) for _ in range(rng.randint(1, 6))]
    return system, operators, rules


def answers(system, rng):
    """Each case with its answer, which is the same singly and in a batch."""
    cases = [{name: rng.uniform(LOW - 2, HIGH + 2) for name in "xy"} for _ in range(5)]
    batch = system.infer(**{name: [case[name] for case in cases] for name in "xy"})["z"]
    assert batch == pytest.approx([system.infer(**case)["z"] for case in cases], abs=1e-9)
    return zip(cases, batch, strict=True)


def shapes(seed, method, *, straight, **fixed):
    """Each aggregated shape on the grid, with the system's answer."""
    rng = random.Random(seed)
    system, operators, rules = some_system(rng, **fixed)
    terms = {f"t{k}": some_set(rng, straight=straight) for k in range(4)}
    system.output("z", (LOW, HIGH), {t: made for t, (made, _) in terms.items()}, default=99, defuzzifier=method)
    claims = [some_claim(rng, "z", terms, hedged=not straight) for _ in rules]
    system.rules(*(f"if {rule[0]} then {text} with {rule[2]}" for rule, (text, _) in zip(rules, claims, strict=True)))
    imply, aggregate = OPERATORS[operators["implication"]], OPERATORS[operators["aggregation"]]
    degrees = [degree(GRID) for _, degree in claims]
    for case, answer in answers(system, rng):
        strengths = [weight * strength(case) for _, strength, weight in rules]
        shape = functools.reduce(aggregate, map(imply, strengths, degrees))
        if shape.max() > 1e-4:  # Below that, the grid is too coarse to judge by.
            yield shape, answer
        elif not any(strengths):
            assert answer == 99 or max(each.value for each in system.why(**case).options if not each.curve) < 1e-4


seeds = st.integers(0, 2**32)


@given(seeds, st.booleans(), st.sampled_from([{}, {"implication": "min", "aggregation": "max"}]))
def test_the_centroid(seed, straight, operators):
    for shape, answer in shapes(seed, "centroid", straight=straight, **operators):
        assert answer == pytest.approx(shape @ GRID / shape.sum(), abs=0.001 if straight else 0.01)


@given(seeds, st.booleans())
def test_the_bisector_halves_the_area(seed, straight):
    for shape, answer in shapes(seed, "bisector", straight=straight):
        assert shape[answer > GRID].sum() / shape.sum() == pytest.approx(0.5, abs=0.002)


@given(seeds, st.sampled_from(["min", "product"]), st.sampled_from(["max", "sum"]))
def test_the_maxima(seed, implication, aggregation):
    each = [
        shapes(seed, f"{which} of maxima", straight=True, implication=implication, aggregation=aggregation)
        for which in ("smallest", "mean", "largest")
    ]
    for (shape, smallest), (_, mean), (_, largest) in zip(*each, strict=True):
        near, flat = GRID[shape >= shape.max() - 0.002], GRID[shape >= shape.max() * (1 - 1e-12)]
        assert abs(near - smallest).min() < 0.001
        assert abs(near - largest).min() < 0.001
        assert smallest - 1e-9 <= mean <= largest + 1e-9
        # A sharp peak between two cells may top a plateau by less than the grid can show.
        if smallest < largest and len(flat) > 200 and np.ptp(flat) == pytest.approx(np.ptp(near), abs=0.1):
            assert (smallest, largest) == pytest.approx((flat[0], flat[-1]), abs=0.1)
            assert mean == pytest.approx(flat.mean(), abs=0.05)


@given(seeds, st.sampled_from(["weighted average", "weighted sum"]))
def test_sugeno(seed, method):
    rng = random.Random(seed)
    system, _, rules = some_system(rng)
    lines = [[rng.uniform(-9, 9), *(rng.choice([0, rng.uniform(-2, 2)]) for _ in "xy")] for _ in rules]
    terms = {f"t{k}": fuzzy.linear(c, x=a, y=b) if a or b else c for k, (c, a, b) in enumerate(lines)}
    system.output("z", (-30, 30), terms, default=99, defuzzifier=method)
    system.rules(*(f"if {text} then z is t{k} with {weight}" for k, (text, _, weight) in enumerate(rules)))
    for case, answer in answers(system, rng):
        strengths = np.array([weight * strength(case) for _, strength, weight in rules])
        if strengths.sum() > 1e-4:
            total = strengths @ (np.array(lines) @ [1, *np.clip([case["x"], case["y"]], LOW, HIGH)])
            expected = total / strengths.sum() if method == "weighted average" else total
            assert answer == pytest.approx(np.clip(expected, -30, 30), abs=1e-4)
