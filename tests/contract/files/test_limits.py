"""Nothing in a file can reach Python, run for ever, or blow up as it is read."""

import json
from types import SimpleNamespace
from xml.sax.saxutils import escape

import pytest
from contract.files.hall import perform

import pineal


def needing(suffix, condition):
    if suffix == "xml":
        box = '<class name="Box"><property name="bag"/></class>'
        act = f'<capability name="act"><pre>{escape(condition)}</pre></capability>'
        return f'<contract version="1">{box}\n{act}</contract>'
    box = '"classes": {"Box": {"properties": ["bag"]}}'
    act = f'"actions": {json.dumps({"act": {"needs": condition}})}'
    return f'{{"contract": 1, {box},\n{act}}}' if suffix == "json" else f"{box}\n{act}"


MANY = "[" + "1," * 400 + "]"


@pytest.mark.parametrize("suffix", ["yaml", "json", "xml"])
@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("me.__class__", "starts with '_'"),
        ("me.bag.__class__.__mro__[1]", "starts with '_'"),
        ("me.bag.\uff3fclass", "not an expression"),
        ("me._\uff3fclass__", "starts with '_'"),
        ("__import__('os')", "no function '__import__'"),
        ("import os", "not an expression"),
        ("getattr(me, 'bag')", "no function 'getattr'"),
        ("eval('1')", "no function 'eval'"),
        ("'{0.__class__}'.format(me)", "not allowed"),
        ("f'{me.bag}'", "not allowed"),
        ("(lambda: 1)()", "not allowed"),
        ("(x := 1)", "not allowed"),
        ("[x for x in me.bag]", "not allowed"),
        ("1 << 10 ** 10", "not allowed"),
        ("'a' * 10 ** 10", "needs numbers"),
        ("any(x for x in range(10 ** 12))", "no function 'range'"),
        ("any(any(any(c for c in me.bag) for b in me.bag) for a in me.bag)", "at most 2 `for`s"),
        (f"sum(sum(a + b for b in {MANY}) for a in {MANY}) > 0", "over 100,000 steps"),
        ("-" * 1500 + "1", "nested at most|not an expression"),
        ("1+" * 2000 + "1", "at most 2000 characters"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_a_condition_is_refused_with_its_line(load, suffix, condition, cause):
    with pytest.raises(pineal.ContractError, match=rf"c\.{suffix}:{3 if suffix == 'yaml' else 2}: .*({cause})"):
        load(needing(suffix, condition), name=f"c.{suffix}")


def box(id="box", bag=None):
    return SimpleNamespace(id=id, pos=(0, 0), bag=bag)


@pytest.mark.parametrize(
    ("condition", "bag", "ending"),
    [
        ("me.bag * 2 == 4", 2, None),
        ("9 ** 9 ** 9 ** 9 > 0", 0, "needs"),
        ("len(me.bag * 99999999999) > 0", "text", "needs"),
        ("known(me.bag % 1)", "%099999999999d", "needs"),
        ("known(me.bag['__class__'])", {}, "needs"),
        ("known(me.bag.keys)", {}, "needs"),
        ("known(me.bag.upper)", "text", "needs"),
    ],
)
def test_what_only_the_values_can_show_is_false(load, condition, bag, ending):
    contract = load(needing("yaml", condition), {"act": lambda me: None})
    assert perform(contract, box(bag=bag), [], ("act",), kind="Box") == [ending]


@pytest.mark.parametrize("value", ["old(me.bag) * old(me.bag)", "(old(me.bag), old(me.bag))"])
def test_an_action_cannot_double_a_value_for_ever(load, value):
    contract = load(f"classes: {{Box: {{properties: bag}}}}\nactions: {{act: {{by: Box, gives: 'me.bag == {value}'}}}}")
    endings = perform(contract, box(bag=3), [], *[("act",)] * 18, kind="Box")
    assert endings[:8] == [None] * 8 and endings[-1] == "needs"


@pytest.mark.parametrize("formula", ["me.p{0} + me.p{0}", "(me.p{0}, me.p{0})", "sum(me.p{0} for x in [1, 2])"])
def test_derived_properties_cannot_multiply_each_others_work(load, formula):
    chain = "".join(f"\n      p{i + 1}: {{derive: '{formula.format(i)}'}}" for i in range(60))
    with pytest.raises(pineal.ContractError, match=r"c\.yaml:\d\d: Box's p1\d, .*over 100,000 steps"):
        load(f"classes:\n  Box:\n    properties:\n      p0: int{chain}")


@pytest.mark.parametrize(("last", "count"), [(None, 2**39), ("box0", None)], ids=["a chain", "a ring"])
def test_a_property_that_reads_itself_on_another_entity_is_worked_out_once(load, last, count):
    formula = "me.bag.count + me.bag.count if me.bag else 1"
    world = pineal.World(load(f"classes: {{Box: {{properties: {{bag: , count: {{derive: {formula}}}}}}}}}"))
    for i in range(40):
        world.add(box(f"box{i}", f"box{i + 1}" if i < 39 else last), kind="Box")
    world.step(0)
    assert world.view("box0").get("box0").count == count


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}, *a{i}]\n" for i in range(30))
MERGES = "a0: &a0 {x: 1}\n" + "".join(f"a{i + 1}: &a{i + 1} {{<<: [*a{i}, *a{i}, *a{i}]}}\n" for i in range(15))
ENTITIES = '<!ENTITY a0 "x">' + "".join(f'<!ENTITY a{i + 1} "&a{i};&a{i};&a{i};">' for i in range(30))
IN_XML = '<contract version="1">{}</contract>'.format


@pytest.mark.parametrize(
    ("suffix", "text", "cause"),
    [
        ("yaml", ALIASES, "over 100,000 values"),
        ("yaml", MERGES, "over 100,000 values"),
        ("yaml", "classes: &a {A: *a}", "no anchor &a has been completed"),
        ("yaml", "a0: &a0 x\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}]\n" for i in range(99)), "more than 40 deep"),
        ("yaml", "classes: " + "[" * 100_000, "more than 40 deep"),
        ("yaml", "classes:\n" + "- " * 100_000, "more than 40 deep"),
        ("yaml", "about: !!python/object/apply:builtins.print [x]", "tags such as"),
        ("yaml", "#" * 1_000_001, "larger than 1,000,000 bytes"),
        ("yaml", f"types: {{T: '{'list[' * 300}int{']' * 300}'}}", "is not a type"),
        ("yaml", "types:\n  T0: int" + "".join(f"\n  T{i + 1}: list[T{i}]" for i in range(2000)), "more than 40 deep"),
        ("yaml", "classes:" + "".join(f"\n  C{i}: {{base: C{i + 1}}}" for i in range(99)) + "\n  C99:", "over 40 deep"),
        ("json", '{"a":' * 100_000, "more than 40 deep"),
        ("xml", f"<!DOCTYPE contract [{ENTITIES}]>" + IN_XML("&a30;"), "a DOCTYPE is not read"),
        ("xml", '<!DOCTYPE contract [<!ENTITY a SYSTEM "c.xml">]>' + IN_XML("&a;"), "a DOCTYPE is not read"),
        ("xml", IN_XML("<general>" * 100_000), "more than 40 deep"),
        ("xml", IN_XML("<a/>" * 100_001), "over 100,000 values"),
        ("xml", IN_XML(f'<region name="a">{"[" * 100_000}</region>'), "more than 40 deep"),
        ("xml", IN_XML('<region name="a">[&amp;a [1], *a]</region>'), "no anchor &a"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bomb_is_refused(load, suffix, text, cause):
    with pytest.raises(pineal.ContractError, match=cause):
        load(text, name=f"c.{suffix}")
