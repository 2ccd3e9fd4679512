"""Conditions as the world evaluates them, seen through an action's `needs`."""

import enum
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pytest
from support import run
from world.stage import Stage

import pineal


class Mood(enum.Enum):
    CALM = 1
    ANGRY = 2


@dataclass
class Hero:
    id: str = "ann"
    pos: tuple = (0, 0)
    tool: str = "hose"
    gold: int = 3
    mood: Mood = Mood.CALM
    bag: list = field(default_factory=lambda: ["key", "map"])
    stats: dict = field(default_factory=lambda: {"hp": 7})
    friend: Any = None
    secret: int = 42


def contract_with(**options):
    contract = pineal.Contract()
    contract.expose(Hero, "tool", "gold", "mood", "bag", "stats", "friend", hidden="secret", sight=9)

    @contract.action(**options)
    def act(me: Hero, other: Hero, count: int = 2):
        me.gold += 1
        return "done"

    return contract


def staged(*, strict=True, **options):
    world = Stage(contract_with(**options), strict=strict)
    hero = Hero()
    world.add(Hero("bob", (3, 4), friend=hero))
    return world, world.actor(hero)


def outcome(needs):
    result = staged(needs=needs)[1].do("act", "bob")
    return getattr(result, "reason", result)


@pytest.mark.parametrize(
    "condition",
    [
        "me.tool == 'hose' and (me.gold > 5 or not me.friend)",
        "1 < me.gold <= 3 != count",
        "me.gold * 2 - 1 == 5 and me.gold // 2 == me.gold % 2 and -me.gold ** 2 == -9 and me.gold / 2 == 1.5",
        "'key' in me.bag and 'axe' not in me.bag and me.bag[-1] == 'map' and me.bag == ['key', 'map']",
        "me.tool in ('axe', 'hose') and 'os' in me.tool",
        "me.stats['hp'] == me.stats.hp == 7 and 'hp' in me.stats",
        "len(me.bag) == 2 and abs(-1) == min(1, 2) and max(me.gold, count) == round(2.9)",
        "distance(me, other) == 5 == distance(other.pos, (0, 0))",
        "visible(other) and age(other) == 0 and ago(other) == 'just now' and not stale(other)",
        "other.friend == me and other.friend.tool == 'hose' and other.id == 'bob'",
        "me.friend is None and not known(me.friend.tool) and known(me.tool)",
        "me.mood == 'CALM' and me.mood == 1 and me.mood != 'ANGRY' and me.mood in ['CALM']",
        "(1 if me.gold else 0) == 1",
        "me.secret == 42",
        "any(x == 'map' for x in me.bag) and not all(x == 'map' for x in me.bag) and all(x for x in ())",
        "sum(h.gold for h in (me, other) if h.friend) == 3 and sum(h.gold > 1 for h in (me, other)) == 2",
        "all(any(a == b for b in me.bag) for a in ('key', 'map'))",
        "any(h.friend.gold == 3 for h in (me, other)) and not all(h.friend.gold == 4 for h in (me, other))",
        "me.gold == 3\n    and count == 2",
    ],
)
def test_a_true_condition_lets_the_action_run(condition):
    assert outcome(condition) == "done"


@pytest.mark.parametrize(
    "unknown",
    [
        *("me.friend.tool == 'axe'", "me.bag[9]", "me.stats.mp", "1 / 0", "me.friend < 1", "9 ** 9 ** 9"),
        *(
            f"{each}(h.friend.gold - {less} for h in (me, other))"
            for each, less in (("all", 0), ("any", 3), ("sum", 0))
        ),
    ],
)
@pytest.mark.parametrize("form", ["{}", "not ({})"])
def test_the_unknown_is_false_even_under_not(unknown, form):
    assert outcome(form.format(unknown)).startswith("needs ")


@pytest.mark.parametrize(
    ("condition", "reason"),
    [
        ("me.tool == 'axe'", "me.tool == 'axe' (me.tool is 'hose')"),
        ("me.gold == 3 and other.gold > me.gold", "other.gold > me.gold (other.gold is 3, me.gold is 3)"),
        ("me.mood == 'ANGRY'", "me.mood == 'ANGRY' (me.mood is CALM)"),
        ("me.secret == 1", "me.secret == 1"),
        ("all(h.gold > 3 for h in (other, me))", "all(h.gold > 3 for h in (other, me)) (bob.gold is 3)"),
        ("me.gold == 3  # enough\n and count == 5", "count == 5"),
    ],
)
def test_the_false_part_is_quoted_with_its_values(condition, reason):
    assert outcome(condition) == f"needs {reason}"


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("open('notes')", "no function 'open'"),
        ("me.__class__", "starts with '_'"),
        ("me.tool.upper()", "not allowed"),
        ("[x for x in me.bag]", "not allowed"),
        ("any(me.bag)", "takes a `for`"),
        ("len(x for x in me.bag)", "not allowed"),
        ("any(x for x in me.gold)", "cannot go through it"),
        ("any(me for me in other.bag)", "already has a meaning"),
        ("any(x for x in me.bag) and x", "'x' is not a name"),
        ("any(x for x in me.bag for y in me.bag)", "one `for` with one name"),
        ("any(any(any(z for z in y) for y in x) for x in me.bag)", "at most 2"),
        ("any(held(x) for x in me.bag)", "put it round the whole"),
        ("lambda: 1", "not allowed"),
        ("(x := 1)", "not allowed"),
        ("f'{me}'", "not allowed"),
        ("me.gold << 2", "not allowed"),
        ("me.bag[1:]", "not allowed"),
        ("me.tool = 'axe'", "compare with =="),
        ("  ", "it is empty"),
        ("not " * 60 + "True", "nested at most"),
        ("1 + " * 600 + "1", "at most 2000 characters"),
        ("me.tol == 'axe'", "did you mean 'tool'"),
        ("othr.gold", "did you mean 'other'"),
        ("me.tool == axe", "quotes for text"),
        ("me.gold == true", "did you mean 'True'"),
        ("distnce(me, other)", "did you mean 'distance'"),
        ("distance(me)", "takes 2 arguments, not 1"),
        ("visible(me.gold > 1)", "needs an entity"),
        ("me.mood == 'ANGREY'", "did you mean 'ANGRY'"),
        ("me.mood in ('CALM', 'SAD')", "is never 'SAD'"),
        ("ago(other) == 'long-ago'", "did you mean 'long ago'"),
        ("held(me.gold > 1, 'awhile')", "did you mean 'a while'"),
        ("me.gold == '3'", "cannot be compared with '3'"),
        ("me.tool + 1", "arithmetic needs numbers"),
        ("me.gold.size", "has no property 'size'"),
        ("old(me.gold) == 1", "only in `gives`"),
        (["me.gold"], "a condition in quotes"),
        (lambda me, other, count, more: True, r"called with \(me, other, count\)"),
    ],
)
def test_a_bad_condition_is_refused_when_declared(condition, message):
    with pytest.raises(pineal.ContractError, match=f"act's needs.*{message}"):
        contract_with(needs=condition)


@pytest.mark.parametrize("condition", ["held(me.gold == 9, 2)", "held(me.id == 'ann' and me.gold == 9, 2)"])
def test_held_counts_from_the_change(condition):
    world, ann = staged(needs=condition)
    run(world, 5)
    ann.body.gold = 9
    run(world, 1.8)
    assert ann.do("act", "bob").code == "needs"
    run(world, 0.1)
    assert ann.do("act", "bob") == "done"


@pytest.mark.parametrize(("gain", "warnings"), [(1, 0), (2, 1)])
def test_a_handler_that_breaks_its_gives_is_reported_once(gain, warnings, caplog):
    _, ann = staged(gives=f"me.gold == old(me.gold) + {gain}")
    assert [ann.do("act", "bob"), ann.do("act", "bob")] == ["done", "done"]
    assert caplog.text.count("did not make") == warnings


def test_a_callable_gets_the_leading_arguments_of_the_handler():
    calls = []
    _, ann = staged(needs=lambda me, other, calls=calls: calls.append((me, other.id)) or True)
    assert ann.do("act", "bob") == "done"
    assert calls[0][0] is ann.body and calls[0][1] == "bob"


def test_a_named_callable_is_named_in_the_reason():
    def is_rich(me):
        return me.gold > 100

    assert outcome(is_rich) == "needs is_rich(me)"


@pytest.mark.parametrize("needs", [lambda me: 1 / 0, lambda me: np.array([1, 2]) > 1])
def test_a_callable_that_crashes_is_false_and_logged_once(needs, caplog):
    _, ann = staged(needs=needs, strict=False)
    assert [ann.do("act", "bob").code, ann.do("act", "bob").code] == ["needs", "needs"]
    assert len(caplog.records) == 1
