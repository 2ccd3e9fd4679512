import itertools
import json
import math
import pickle
import subprocess
import sys

import numpy as np
import pytest

from pineal import ContractError
from pineal.brains import fuzzy


def tipping(**options):
    system = fuzzy.System("tipping")
    for name in ("quality", "service"):
        system.input(name, (0, 10), "poor average good")
    tips = {"low": fuzzy.triangle(0, 0, 13), "medium": fuzzy.triangle(0, 13, 25), "high": fuzzy.triangle(13, 25, 25)}
    system.output("tip", (0, 25), tips, **options)
    system.rules("""
        if quality is poor or service is poor then tip is low
        if service is average then tip is medium  # A comment, if you like.
        IF service IS good
           OR quality IS good THEN tip IS high
    """)
    return system


def test_the_tipping_problem():
    assert tipping().infer(quality=6.5, service=9.8) == {"tip": pytest.approx(19.858, abs=0.001)}
    assert pickle.loads(pickle.dumps(tipping())).infer(service=5, quality=5) == {"tip": pytest.approx(38 / 3)}


@pytest.mark.parametrize(
    ("method", "tip"), [("smallest of maxima", 24.52), ("mean of maxima", 24.76), ("largest of maxima", 25)]
)
def test_maxima_are_exact(method, tip):
    assert tipping(defuzzifier=method).infer(quality=6.5, service=9.8)["tip"] == pytest.approx(tip)


@pytest.mark.parametrize("method", ["centroid", "bisector", "mean of maxima"])
@pytest.mark.parametrize("strength", [1, 0.5, 1e-6, 1e-40])
def test_two_equal_humps_balance_however_faint(method, strength):
    system = fuzzy.System("swerving")
    system.input("x", (0, 1), "off on")
    humps = {"left": fuzzy.triangle(1, 2, 3), "right": fuzzy.triangle(5, 6, 7)}
    system.output("turn", (0, 20), humps, defuzzifier=method)
    system.rules("if x is on then turn is left and turn is right")
    assert system.infer(x=strength)["turn"] == pytest.approx(4)


def test_a_faint_plateau_keeps_both_its_ends():
    system = fuzzy.System("faint")
    system.input("x", (0, 1), "off on")
    for end in ("smallest", "largest"):
        system.output(end, (0, 9), {"t": fuzzy.triangle(1, 2, 5)}, defuzzifier=f"{end} of maxima")
        system.rules(f"if x is on then {end} is t")
    strengths = np.geomspace(1e-18, 1, 200)
    found = system.infer(x=strengths)
    assert found["smallest"] == pytest.approx(1 + strengths)
    assert found["largest"] == pytest.approx(5 - 3 * strengths)


def test_arrays_broadcast_and_inputs_are_held_in_range():
    system = tipping()
    tips = system.infer(quality=np.arange(600).reshape(-1, 1) / 50, service=[0, 9.8, math.inf])["tip"]
    assert tips.shape == (600, 3)
    assert tips[325, 1] == pytest.approx(19.858, abs=0.001)
    assert tips[599, 2] == pytest.approx(system.infer(quality=10, service=10)["tip"])
    assert system.infer(quality=[], service=1)["tip"].shape == (0,)
    assert system.infer(quality=np.float32(5), service=True) == system.infer(quality=5, service=1)
    assert system.fuzzify("service", 9) == pytest.approx({"poor": 0, "average": 0.2, "good": 0.8})


@pytest.mark.parametrize("terms", ["low high", {"low": 1, "high": fuzzy.linear(9)}])
def test_when_no_rule_fires_an_output_is_its_default(terms):
    system = fuzzy.System("quiet")
    system.input("noise", (0, 10), {"loud": fuzzy.right_shoulder(5, 8)})
    system.output("alarm", (0, 10), terms, default=-1)
    system.output("fear", (0, 10), terms)
    system.output("unruled", (2, 4), "low high")
    system.rules("if noise is loud then alarm is high, fear is high")
    assert system.infer(noise=1) == {"alarm": -1, "fear": 5, "unruled": 3}
    assert np.sign(system.infer(noise=[1, 9])["alarm"]).tolist() == [-1, 1]
    assert "left alarm at its default of -1, as no rule for it fired" in str(system.why(noise=1))


def test_540_rules():
    system, sizes = fuzzy.System("large"), {"a": 3, "b": 4, "c": 5, "d": 9}
    for name, size in sizes.items():
        system.input(name, (0, size - 1), [f"t{k}" for k in range(size)])
    system.output("total", (-1, 18), {f"t{k}": fuzzy.triangle(k - 1, k, k + 1) for k in range(18)})
    cases = np.array(list(itertools.product(*map(range, sizes.values()))))
    for case in cases:
        condition = " and ".join(f"{name} is t{k}" for name, k in zip(sizes, case, strict=True))
        system.rules(f"if {condition} then total is t{sum(case)}")
    assert system.infer(**dict(zip(sizes, cases.T, strict=True)))["total"] == pytest.approx(cases.sum(axis=1))
    rules = [each for each in system.why(a=0.5, b=1, c=2.5, d=3).options if not each.curve]
    assert [each.value for each in rules] == [0.5] * 4


def test_a_rule_can_read_what_others_conclude_in_any_order():
    system = fuzzy.System("chain")
    system.input("gap", (0, 10), "near far")
    system.output("threat", (0, 1), "low high")
    system.output("speed", (0, 10), {"walk": 0, "run": 10})
    system.act("hide", print)
    system.rules("if threat is very high then speed is run and hide", "if not hide then speed is walk")
    system.rules("if gap is near then threat is high")
    found = system.infer(gap=2)
    assert (found["speed"], found["hide"]) == pytest.approx((6.4, 0.64))
    with pytest.raises(ContractError, match="go in a circle: speed -> threat -> speed"):
        system.rules("if speed is run then threat is low")
    assert system.infer(gap=2) == found


def test_an_input_over_named_members():
    system = fuzzy.System("going")
    system.input("ground", ["road", "grass", "bog"], {"soft": fuzzy.discrete({"grass": 0.25, "bog": 1})})
    system.output("speed", (0, 8), {"slow": 0, "fast": 8})
    system.rules("if ground is soft then speed is slow", "if ground is not soft then speed is fast")
    assert system.infer(ground="grass") == {"speed": 6}
    assert system.infer(ground=np.array(["road", "bog"]))["speed"].tolist() == [8, 0]
    assert system.fuzzify("ground", "grass") == {"soft": 0.25}
    assert system.why(ground="bog").options[0].note == "'bog'"
    for wrong in ("gras", 1):
        with pytest.raises(ContractError, match=f'the input ground of "going" cannot be {wrong!r}'):
            system.infer(ground=wrong)


def test_a_plain_call_is_explained():
    why = tipping().why(quality=6.5, service=12)
    words = 'set tip to 21, as "service IS good OR quality IS good" held to 1'
    assert (str(why), why.form) == (f'Its fuzzy system "tipping" {words}.', "sets")
    drawn = [(each.label, each.depth, round(each.value, 2), each.curve) for each in why.options]
    assert drawn[:3] == [
        ("quality", 0, 6.5, (0, 10)),
        ("poor", 1, 0, (0, 1, 5, 0, 10, 0)),
        ("average", 1, 0.7, (0, 0, 5, 1, 10, 0)),
    ]
    assert (why.options[4].value, why.options[4].note) == (10, "held there, from 12")
    assert drawn[9] == ("if service is average then tip is medium", 0, 0, ())
    assert drawn[11:] == [
        ("tip", 0, 21, (0, 25)),
        ("low", 1, 0, (0, 1, 13, 0, 25, 0)),
        ("medium", 1, 0, (0, 0, 13, 1, 25, 0)),
        ("high", 1, 1, (0, 0, 13, 0, 25, 1)),
    ]


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("if servise is good then tip is high", "there is no variable 'servise'; did you mean 'service'"),
        ("if service is god then tip is high", "service has no term 'god'; did you mean 'good'"),
        ("if service is good then tip is huge", "tip has no term 'huge'"),
        ("if service is verry good then tip is high", "there is no hedge 'verry'; did you mean 'very'"),
        ("if service is good tip is high", "'and', 'or' or 'then' should come where 'tip' is"),
        ("if service good then tip is high", "'is' should come where 'good' is"),
        ("if service is then tip is high", "a term of service should come where 'then' is"),
        ("if (service is good then tip is high", r"'\)' should come where 'then' is"),
        ("if service is good then high", "write 'tip is high'"),
        ("if service is good then", "a variable should come at the end"),
        ("if service is good then quality is good", "quality is an input, so no rule can set it"),
        ("if service is good then tip is high or tip is low", "should come where 'or' is"),
        ("if service is good then tip is high with 2", "a weight from 0 to 1 should come where '2' is"),
        ("when service is good then tip is high", "'if' should come where 'when' is"),
        (f"if {'(' * 999}", "nested over 50 deep"),
        (["if service is good then tip is high"], r"write \*rules"),
    ],
    ids=lambda each: str(each)[:40],
)
def test_a_wrong_rule_is_named_and_none_is_added(rule, words):
    system = tipping()
    with pytest.raises(ContractError, match=words):
        system.rules("if service is good then tip is low", rule)
    assert system.infer(quality=6.5, service=9.8) == tipping().infer(quality=6.5, service=9.8)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda s: s.infer(quality=math.nan, service=1), 'the input quality of "tipping" is NaN'),
        (lambda s: s.infer(quality=1, service=[1, 2, math.nan]), r'the input service of "tipping" is NaN at \[2\]'),
        (lambda s: s.why(quality=1, service=math.nan), "service .* is NaN"),
        (lambda s: s.fuzzify("service", math.nan), "service .* is NaN"),
        (lambda s: s.infer(quality=1), "needs a value for service"),
        (lambda s: s.infer(quality=1, service=1, qualty=1), "no input 'qualty'; did you mean 'quality'"),
        (lambda s: s.infer(quality=1, service=None), "service .* must be a number"),
        (lambda s: s.infer(quality=[1, 2], service=[1, 2, 3]), r"quality \(2,\), service \(3,\)"),
        (lambda s: s.why(quality=[1], service=1), "one case at a time"),
        (lambda s: s.input("tip", (0, 1), "a b"), "already has"),
        (lambda s: s.input("x", (1, 1), "a b"), r"must be \(low, high\)"),
        (lambda s: s.input("x", (0, 1), "a"), "two or more different names"),
        (lambda s: s.input("x", (0, 1), {"very low": fuzzy.gaussian(0, 1)}), "must be one word"),
        (lambda s: s.input("x", (0, 1), "and b"), "meaning of its own in rules"),
        (lambda s: s.input("x", (0, 1), {"low": (0, 0, 1)}), "must be a fuzzy set"),
        (lambda s: s.input("x", ["ab"], {"t": fuzzy.discrete({"abc": 1})}), "'abc', which is not a member"),
        (lambda s: s.output("x", (0, 1), {"t": fuzzy.triangle(2, 3, 4)}), "has no area from 0 to 1"),
        (lambda s: s.output("x", (0, 1), {"t": 1, "u": fuzzy.gaussian(0, 1)}), "use one kind"),
        (lambda s: s.output("x", (0, 1), {"t": 2}), "outside its range"),
        (lambda s: s.output("x", (0, 1), {"t": fuzzy.linear(servise=1)}), "did you mean 'service'"),
        (lambda s: s.output("x", (0, 1), "a b", defuzzifier="centriod"), "did you mean 'centroid'"),
        (lambda s: s.degree("service is god"), "no term 'god'"),
        (lambda s: s.value("tips"), "did you mean 'tip'"),
        (lambda s: fuzzy.System("x", conjunction="prod"), "did you mean 'product'"),
    ],
)
def test_mistakes(mistake, words):
    with pytest.raises(ContractError, match=words):
        mistake(tipping())


PROGRAM = """
import json, sys
import pineal.brains
assert not any(name.startswith("pineal.brains.fuzzy") for name in sys.modules)
from pineal.brains import fuzzy
from pineal.brains.fuzzy.kernels import execute
compiled = len(getattr(execute, "signatures", ()))
system = fuzzy.System("all")
curves = {"g": fuzzy.gaussian(0, 1), "b": fuzzy.bell(2, 1), "s": fuzzy.sigmoid(4, 900), "t": fuzzy.triangle(0, 0, 5)}
system.input("x", (-1e20, 1e20), curves | {"p": fuzzy.points((0, 0), (3, 1))})
for name, method in zip("abc", ["centroid", "bisector", "mean of maxima"]):
    system.output(name, (0, 9), "low mid high", defuzzifier=method)
system.output("d", (0, 9), {"low": 1, "mid": 2, "high": fuzzy.linear(x=2)})
for condition, term in [("very g or x is t", "low"), ("seldom b and x is indeed p", "mid"), ("somewhat s", "high")]:
    system.rules(f"if x is {condition} then " + ", ".join(f"{name} is {term}" for name in "abcd"))
found = system.infer(x=[-1e30, 0, 2, 2.5, 4, 1e30])
print(json.dumps([compiled, [value for row in found.values() for value in row]]))
"""


@pytest.mark.slow
def test_it_is_loaded_on_demand_compiled_on_import_and_the_same_without_numba():
    def answer(first):
        command = [sys.executable, "-W", "error", "-c", first + PROGRAM]
        return json.loads(subprocess.run(command, capture_output=True, text=True, check=True).stdout)

    compiled, plain = answer(""), answer("import sys; sys.modules['numba'] = None")
    assert (compiled[0], plain[0]) == (1, 0)
    assert plain[1] == pytest.approx(compiled[1])


def dial():
    system = fuzzy.System("dial")
    system.input("x", (0, 1), "low high")
    system.output("y", (0, 0.004), "low high")
    return system


@pytest.mark.parametrize(
    "layout",
    [
        "{} # the first\r{}\r",
        "\ufeff{}\r\n{}\r\n",
        "RULE 1 : {};\nRULE 2 :\n\t{};",
        "Rule one: {}; rule two: {};",
        "1. {}.\n2) {} .",
        "  - {},\n  * {}",
        "R1: {}\nR2: {}",
        "// if it is low\n{} (* and\nif not # *) {}",
    ],
)
def test_rules_are_read_as_people_lay_them_out(layout):
    plain, typed = dial(), dial()
    plain.rules("if x is low then y is low with 0.5", "if x is high then y is high")
    typed.rules(layout.format("IF x IS low THEN y IS low WITH 0.5", "If x is high, then y is high"))
    assert typed.infer(x=0.7) == plain.infer(x=0.7)
    assert str(typed.why(x=0.7)) == str(plain.why(x=0.7))


def test_an_output_with_a_narrow_range_is_not_explained_as_nought():
    system = dial()
    system.rules("if x is high then y is high")
    assert "set y to 0.00267," in str(system.why(x=1))
    assert "default of 0.002," in str(system.why(x=0))
