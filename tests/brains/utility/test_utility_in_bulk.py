import math
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pineal import ContractError
from pineal.brains import wait
from pineal.brains.utility import Utility, bell, consider, linear, logistic, logit, outcome, points, power, step

OWN = ["me.a", "me.count", "me.flag", "food", "mood", "me.pos[0]", "distance(me, (1, 2))", "0", "2", "0.5"]
OTHER = ["it.a", "distance(me, it)", "distance(it.pos, me.pos)"]
FORMS = [
    *(f"({{}} {op} {{}})" for op in ["+", "-", "*", "/", "//", "%", "<", ">=", "==", "!=", "and", "or"]),
    "(abs({}) ** min({}, 2))",
    "({} ** 0.5)",
    "(not {})",
    "(-{})",
    "({} if {} else {})",
    "({} < {} <= {})",
    "({} in (0, {}))",
    "max({}, {})",
    "round({})",
    "known({})",
    "({} if me.kind == 'elf' else {})",
    "({} + len(me.kind))",
    "({} * me.maybe)",
]
CURVES = [None, linear(-2, 3), power(2, 3, -1), logistic(0, 1), logit(-4, 4), bell(1, 2), step(0.3), math.tanh]
CURVES += [points((-1, 0.2), (0, 1), (3, 0))]
HALVES = st.integers(-4, 6).map(lambda n: n / 2)
# Along one line, distances are exact, so that no comparison turns on the last digit of a square root.
PLACES = HALVES.map(lambda x: (x, 2.0))


def formulas(leaves):
    def grow(parts):
        return st.tuples(st.sampled_from(FORMS), parts, parts, parts).map(lambda each: each[0].format(*each[1:]))

    return st.recursive(st.sampled_from(leaves), grow, max_leaves=4)


def by_function(me, mood):
    return me.a * mood


def options(aimed):
    formula = formulas(OWN + OTHER * 2 * aimed)
    considerations = st.builds(
        consider, formula | st.just(by_function), st.sampled_from(CURVES), weight=st.sampled_from([1, 0.5, 3])
    )
    outcomes = st.tuples(formula, formula, formula).map(
        lambda f: [outcome("win", f"min(1, abs({f[0]}))", f[1]), outcome("lose", None, f[2])]
    )
    offers = st.fixed_dictionaries({"food": formula, "rest": HALVES})
    optional = {"when": formula, "weight": formula, "satisfies": offers | st.just("it.offers") if aimed else offers}
    settings = st.fixed_dictionaries(
        {"among": st.just({"it": "me.things"})} if aimed else {},
        optional=optional | ({"falloff": st.just(3)} if aimed else {}),
    )
    return st.tuples(st.lists(considerations, max_size=3), st.just([]) | outcomes, settings)


OPTIONS = st.lists(options(True) | options(False), min_size=1, max_size=3)
PEOPLE = st.fixed_dictionaries(
    {
        "a": HALVES,
        "count": st.integers(-1, 3),
        "flag": st.booleans(),
        "kind": st.sampled_from(["elf", "troll"]),
        "maybe": st.none() | HALVES,
        "pos": PLACES,
    }
)
ADVERTS = st.none() | st.dictionaries(st.sampled_from(["food", "rest", "ink"]), HALVES)
THINGS = st.fixed_dictionaries({"a": HALVES, "pos": PLACES, "offers": ADVERTS})


def columns(rows):
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


@given(
    OPTIONS,
    st.sampled_from(["geometric", "mean", "product"]),
    st.lists(st.tuples(PEOPLE, st.sampled_from([0.0, 0.25, 1.0])), min_size=1, max_size=4),
    st.lists(THINGS, min_size=1, max_size=3),
    st.booleans(),
)
def test_columns_give_the_same_scores_as_one_character_at_a_time(declared, combine, crowd, things, as_objects):
    brain = Utility("b", combine=combine, blackboard={"mood": 1.5})
    brain.need("food", urgency=power(2), weight="me.count")
    brain.need("rest", level="me.maybe", empty=3, full=-1, urgency=math.sqrt)
    for place, (considerations, outcomes, named) in enumerate(declared):
        brain.option(f"o{place}", lambda me: None, *considerations, *outcomes, **named)
    objects = [SimpleNamespace(id=f"t{n}", **thing) for n, thing in enumerate(things)]
    people = [SimpleNamespace(things=objects, **person) for person, _ in crowd]
    aimed = any("among" in named for *_, named in declared)
    bulk = brain.score(
        people if as_objects else columns([person for person, _ in crowd]),
        food=np.array([food for _, food in crowd]),
        **({"it": objects if as_objects else columns(things)} if aimed else {}),
    )
    for row, (person, (_, food)) in enumerate(zip(people, crowd, strict=True)):
        run = brain.start(person, food=food)
        run.tick(0)
        choice = run.why().choices[0]
        singly = {
            each.label: -math.inf if each.value is None else each.value for each in choice.options if not each.depth
        }
        together = {
            name if bulk[name].ndim == 1 else f"{name} t{n}": score
            for name in bulk
            for n, score in enumerate(np.atleast_1d(bulk[name][row]))
        }
        assert together == pytest.approx(singly, rel=1e-9, abs=1e-12)
        best = f"{bulk.best[row]} t{bulk.target[row]}".removesuffix(" t-1") or None
        assert best == choice.chosen or singly[best] == pytest.approx(singly[choice.chosen], rel=1e-9, abs=1e-12)
        assert bulk.score[row] == max(together.values())


def archer(**settings):
    brain = Utility("archer", **settings)
    brain.option("flee", "flee", consider("me.health", linear(50, 0)))
    brain.option("shoot", "shoot", consider("distance(me, foe)", linear(10, 0)), among={"foe": SimpleNamespace})
    return brain


def test_it_takes_columns_a_structured_array_one_object_or_bare_points():
    crowd = np.array([(10, (0, 0)), (90, (9, 0)), (90, (99, 0))], [("health", "i4"), ("pos", "f4", 2)])
    spots = np.array([[5.0, 0.0], [8.0, 0.0]])
    scores = archer().score(crowd, foe={"pos": spots})
    assert (scores.best.tolist(), scores.target.tolist()) == (["flee", "shoot", ""], [-1, 1, -1])
    np.testing.assert_allclose(scores["shoot"], [[0.5, 0.2], [0.6, 0.9], [-np.inf, -np.inf]])
    one = archer().score(SimpleNamespace(health=90, pos=(9, 0)), foe=spots)
    np.testing.assert_allclose(one["shoot"], [[0.6, 0.9]])
    assert archer().score(crowd, foe=[]).best.tolist() == ["flee", "", ""]
    assert archer().score([], foe=spots).best.tolist() == []


@pytest.mark.parametrize("inertia", [0, 0.1, math.inf])
def test_the_previous_scores_give_the_same_inertia_as_a_run_has(inertia):
    brain, noise = Utility("b", inertia=inertia), np.random.default_rng(1)
    brain.option("own", wait(100), "me.a")
    brain.option("other", wait(100), "it.a * me.b", among={"it": "me.things"})
    things = [SimpleNamespace(id=n) for n in range(2)]
    runs, scores = [brain.start(SimpleNamespace(things=things)) for _ in range(10)], None
    for _ in range(20):
        for each in [*things, *(run.me for run in runs)]:
            each.a, each.b = noise.uniform(0.4, 0.6) * (noise.random() > 0.1), noise.uniform(0.9, 1.1)
        scores = brain.score([run.me for run in runs], scores, it=things)
        for run, best, target in zip(runs, scores.best, scores.target, strict=True):
            run.tick()
            assert run.why().choices[0].chosen == (f"{best} {target}".removesuffix(" -1") or None)


@pytest.mark.parametrize(
    ("me", "values", "words"),
    [
        ({"helth": [1], "pos": [(0, 0)]}, {"foe": []}, "no column 'health'; did you mean 'helth'"),
        ({"health": [1, 2], "pos": [(0, 0)]}, {"foe": []}, "health has 2, pos has 1"),
        ({"health": [1]}, {}, "targets called foe"),
        ({"health": [1]}, {"foe": None}, "foe must be columns by property"),
        ({"health": [1]}, {"fo": []}, "did you mean 'foe'"),
        ({"health": np.array([1, 2, np.nan])}, {"foe": []}, '"me.health" of the option "flee".*nan, in row 2'),
    ],
)
def test_bad_columns_are_named(me, values, words):
    with pytest.raises(ContractError, match=words):
        archer().score(me, **values)
