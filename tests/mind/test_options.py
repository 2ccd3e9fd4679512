import enum
import itertools
import json
import math
from dataclasses import dataclass, field
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from world.stage import Door, Item, Person, Stage, cast

import pineal


class Brew(enum.Enum):
    ALE = 1
    MEAD = 2


@dataclass
class Cask:
    id: int
    pos: tuple[float, float]
    brew: Brew = Brew.ALE
    marks: set = field(default_factory=lambda: {"b", "a"})
    age_of: dict = field(default_factory=lambda: {(1, 2): math.inf})


def tavern(level=None, *, locked=False, gold=0, **person):
    contract = cast(**{"speed": 50, **person})
    contract.expose(Cask, "brew", "marks", "age_of")

    @contract.action(name="open", needs="not door.open and not door.locked", gives="door.open", reach=1.5)
    def unlatch(me: Person, door: Door):
        """Open a door."""
        door.open = True

    @contract.action(needs="cask.brew == brew")
    def draw(me: Person, cask: Cask, brew: Brew, size: Literal["pint", "half"] = "pint", chilled: bool = False):
        return [cask.id, brew, size, chilled]

    @contract.action(needs="me.gold >= 5")
    def feast(me: Person): ...

    @contract.action(needs="other.gold > 0")
    def beg(me: Person, other: Person): ...

    @contract.action(needs="count * 2 < 10 and 1 / price > 0", takes="price")
    def order(me: Person, count: int, price: float, note: str | None = None, extras: list = (), tip=None): ...

    @contract.action(reach=2)
    def throw(me: Person, at: tuple[float, float], item: Item | None = None): ...

    @contract.action(joint=True)
    def toast(me: Person, mate: Person, words: str = "Cheers"):
        return words

    @contract.action
    def creak(me: Door): ...

    world = Stage(contract, level)
    for thing in [
        Door("back", (3.5, 3.5), locked=locked),
        Door("front", (2.5, 0.5)),
        Door("ajar", (0.5, 2.5), open=True),
        Door("cellar", (40.5, 0.5)),
        Cask(7, (1.5, 1.5)),
        Item("mug", (1.5, 0.5)),
    ]:
        world.add(thing)
    mind = pineal.Mind(contract)
    mind.agree("toast")
    world.add(Person("bob", (1.5, 2.5), gold=gold, tool="mug"), mind)
    return world.actor(Person("ann"))


def offered(ann, *body):
    return {option.name: option for option in ann.me.options(*body)}


def listed(option, name):
    return option.schema["properties"][name]["enum"]


def test_options_are_json_with_valid_schemas():
    options = tavern().me.options()
    assert json.loads(json.dumps(options, allow_nan=False)) == options
    assert [option["name"] for option in options] == ["goto", "open", "draw", "beg", "order", "throw", "toast"]
    for option in options:
        Draft202012Validator.check_schema(option.schema)


def test_an_option_lists_what_is_known_and_believed_to_fit_nearest_first():
    options = offered(tavern())
    assert options["open"].description == "Open a door. It gives: door.open."
    assert listed(options["open"], "door") == ["front", "back"]
    assert (listed(options["draw"], "cask"), listed(options["draw"], "brew")) == ([7], ["ALE"])
    assert (listed(options["throw"], "item"), listed(options["toast"], "mate")) == (["mug", None], ["bob"])
    assert options["draw"].schema["required"] == ["cask", "brew"]


def test_options_follow_beliefs():
    ann = tavern()
    ann.body.gold = 5
    ann.world.remove("back")
    ann.do("open", "front")
    assert ("feast" in offered(ann), "open" in offered(ann)) == (True, False)


def test_one_who_cannot_walk_is_offered_only_what_is_in_reach():
    ann = tavern(speed=None)
    assert offered(ann).keys().isdisjoint({"goto", "open"})
    ann.body.pos = (1.5, 0.5)
    ann.world.step(0)
    assert listed(offered(ann)["open"], "door") == ["front"]


def test_a_commanded_body_has_options_of_its_own():
    ann = tavern(gold=5, commands="me.tool == 'axe' and it.id == 'bob'")
    options = offered(ann, "bob")
    assert ("feast" in options, "toast" in options, listed(options["beg"], "other")) == (True, False, ["bob"])
    assert ann.do({"name": "beg", "arguments": {"other": "bob"}}, body="bob") is None
    assert ann.do({"name": "toast", "arguments": {"mate": "bob"}}, body="bob").code == "not_allowed"
    assert ann.me.options("mug") == []


def test_nothing_hidden_private_or_unseen_shows():
    plain, secret = ([ann.me.options(), ann.beliefs.export()] for ann in (tavern(), tavern(locked=True, gold=9)))
    assert plain == secret
    assert "cellar" not in json.dumps(plain)
    assert "locked" not in json.dumps(plain)


def samples(schema):
    if "anyOf" in schema:
        return [value for part in schema["anyOf"] for value in samples(part)]
    usual = {"integer": 1, "number": 0.5, "string": "x", "array": [1.5, 0.5], "object": {"a": 1}, "null": None}
    return schema.get("enum") or [usual[schema.get("type", "null")]]


@pytest.mark.parametrize("encode", [dict, json.dumps])
def test_every_value_listed_is_accepted(encode):
    for option in tavern().me.options():
        properties = option.schema["properties"]
        for values in itertools.product(*map(samples, properties.values())):
            arguments = dict(zip(properties, values, strict=True))
            Draft202012Validator(option.schema).validate(arguments)
            result = tavern(gold=1).do({"name": option.name, "arguments": encode(arguments)})
            assert not isinstance(result, Exception), (option.name, arguments, result)


def test_arguments_may_be_named_and_defaults_skipped():
    assert tavern().do("draw", 7, chilled=True, brew="ALE") == [7, Brew.ALE, "pint", True]


def test_a_chosen_joint_action_is_proposed_within_the_time_out():
    ann, choice = tavern(), {"name": "toast", "arguments": {"mate": "bob"}}
    assert ann.do(choice) == "Cheers"
    ann.world.suspend("bob")
    assert "within 2 s" in str(ann.do(choice, timeout=2))


@pytest.mark.parametrize(
    ("choice", "code", "words"),
    [
        ({}, "unknown_action", 'needs an action\'s "name"'),
        (None, "unknown_action", "no action 'None'"),
        ({"name": "opne"}, "unknown_action", "did you mean 'open'"),
        ({"name": "creak"}, "not_allowed", "only a Door"),
        ({"name": "open"}, "bad_arguments", "needs a value for door"),
        ({"name": "open", "arguments": "{door"}, "bad_arguments", "not JSON"),
        ({"name": "open", "arguments": ["front"]}, "bad_arguments", "by name"),
        ({"name": "open", "arguments": {"dor": 1, "x": 2}}, "bad_arguments", "did you mean 'door'"),
        ({"name": "open", "arguments": {"door": "front", "timeout": -1}}, "bad_arguments", "'timeout'"),
        ({"name": "open", "arguments": {"door": "mug"}}, "bad_arguments", "must be a Door"),
        ({"name": "open", "arguments": {"door": "cellar"}}, "unknown_target", "knows of nothing called 'cellar'"),
        ({"name": "toast", "arguments": {"mate": "ann"}}, "bad_arguments", "another agent"),
        ({"name": "order", "arguments": '{"count": 1, "price": 1e999}'}, "bad_arguments", "finite"),
    ],
)
def test_a_bad_choice_fails_with_a_reason_for_the_chooser(choice, code, words):
    ann = tavern()
    failure = ann.do(choice)
    assert (failure.code, words in failure.reason) == (code, True), failure.reason
    if "toast" not in str(choice):
        handle = ann.start(choice)
        ann.world.step(0)
        assert (handle.state, handle.code) == ("refused", code)


def nested(depth):
    return json.loads("[" * depth + "]" * depth)


PARAMETERS = {
    "goto": ["target"],
    "open": ["door"],
    "draw": ["cask", "brew", "size", "chilled"],
    "order": ["count", "price", "note", "extras", "tip"],
    "throw": ["at", "item"],
    "toast": ["mate", "words"],
}
NUMBERS = st.sampled_from([0, 1, 7, -1, 2.5, 1e9, 1e200, -1.7e308, 10**400, 5e-324]) | st.floats() | st.integers()
ATOMS = st.sampled_from([None, True, "front", "bob", "ann", "mug", "ALE", "pint", "{", "\ud800", *PARAMETERS]) | NUMBERS
JSON = st.recursive(
    ATOMS | st.text(max_size=3) | st.lists(NUMBERS, min_size=2, max_size=3),
    lambda parts: st.lists(parts, max_size=3) | st.dictionaries(st.sampled_from(["name", "arguments", "x"]), parts),
    max_leaves=5,
)


@st.composite
def calls(draw):
    name = draw(st.sampled_from(list(PARAMETERS)))
    values = draw(st.lists(ATOMS | JSON, min_size=1, max_size=len(PARAMETERS[name])))
    named = dict(zip(PARAMETERS[name], values, strict=False))
    choices = [{"name": name, "arguments": each} for each in (named, json.dumps(named), values[0])]
    return draw(st.sampled_from([(name, *values), *((choice,) for choice in choices), tuple(values)]))


FAR = [("goto", [1.7e308, -1.7e308]), ("goto", [1, 1, 1e200]), ("throw", [1e200, 1]), ("throw", [1, 1, 1e200])]
HUGE = [("order", 1, 10**400), ("order", 10**400, 1), ("order", 1, 0), ("goto", [10**400, 1]), ("open", 10**400)]
DEEP = [(nested(600),), ({"x": nested(600)},), ("goto", nested(600)), ({"name": "goto", "arguments": nested(600)},)]


LEVELS = [None, ".....\n" * 5]


@pytest.mark.slow
@given(st.lists(calls(), min_size=5, max_size=10), st.sampled_from(LEVELS))
def test_no_json_value_crashes_a_strict_world(tries, level):
    survive(tries, level)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("call", FAR + HUGE + DEEP)
def test_no_huge_or_deep_value_crashes_a_strict_world(call, level):
    survive([call], level)


def survive(tries, level):
    ann = tavern(level)
    story = []
    ann.world.listen(lambda happening: story.append(str(happening)))
    for call in tries:
        results = ann.queue(lambda me, call=call: me.do(*call, timeout=1))
        for _ in range(8):
            ann.world.step(0.5)
            story.append(str(ann.world.why("ann")))
        (result,) = results
        assert getattr(result, "code", None) != "crashed"


def test_beliefs_export_as_json():
    ann = tavern()
    ann.world.remove("mug")
    ann.world.step(1)
    ann.body.pos = (-3.3, 0.5)
    ann.world.step(2)
    data = ann.beliefs.export()
    assert json.loads(json.dumps(data, allow_nan=False)) == data
    assert (data["time"], data["me"]["id"], data["me"]["properties"]["gold"]) == (3, "ann", 0)
    others = {other["id"]: other for other in data["others"]}
    assert list(others)[:2] == ["ajar", "mug"]
    assert [others[id]["status"] for id in ("ajar", "mug", "front")] == ["perceived", "missing", "remembered"]
    assert (others["ajar"]["age"], others["front"]["age"], others[7]["class"]) == (0, 2, "Cask")
    assert others[7]["properties"] == {
        "pos": [1.5, 1.5],
        "brew": "ALE",
        "marks": ["a", "b"],
        "age_of": {"(1, 2)": None},
    }
