"""A collection that an action takes is checked item by item, and arrives as its annotation says."""

from collections.abc import Sequence
from typing import Literal

import jsonschema
import pytest
from world.stage import Item, Person, Stage, cast

import pineal

PAN, POT = Item("pan", (1, 0)), Item("pot", (2, 0))


def offer(annotation, value):
    """What the handler got, or how the action failed; and whether the option's schema allows the value."""
    contract, got = cast(), []

    def use(me, things):
        got.append(things)

    use.__annotations__ = {"me": Person, "things": annotation}
    contract.action(use)
    world = Stage(contract)
    for item in (PAN, POT, Item("moon", (99, 0))):
        world.add(item)
    ann = world.actor(Person("ann"))
    failure = ann.do({"name": "use", "arguments": {"things": value}})
    schema = next(option.schema for option in ann.me.options() if option.name == "use")
    jsonschema.Draft202012Validator.check_schema(schema)
    return got[0] if got else failure.code, jsonschema.Draft202012Validator(schema).is_valid({"things": value})


@pytest.mark.parametrize(
    ("annotation", "value", "expected"),
    [
        (list[str], ["a", "b"], ["a", "b"]),
        (Sequence[float], [1, 2.5], [1, 2.5]),
        (set[Literal["a", "b"]], ["a", "a"], {"a"}),
        (tuple[int, int], [1, 2.0], (1, 2)),
        (tuple[int, str], [1, "x"], (1, "x")),
        (dict[str, int], {"a": 1}, {"a": 1}),
        (list[tuple[float, float]], [[1, 2]], [(1.0, 2.0)]),
        (list[Item], ["pot", "pan"], [POT, PAN]),
        (dict[str, Item], {"left": "pan"}, {"left": PAN}),
        (list[Item] | None, None, None),
    ],
)
def test_what_fits_arrives_in_the_annotated_form(annotation, value, expected):
    got, allowed = offer(annotation, value)
    assert (got, type(got), allowed) == (expected, type(expected), True)


@pytest.mark.parametrize(
    ("annotation", "value", "code"),
    [
        (list[str], [1], "bad_arguments"),
        (list[str], {"a": "b"}, "bad_arguments"),
        (list[str], "ab", "bad_arguments"),
        (dict[str, int], [1], "bad_arguments"),
        (dict[str, int], {"a": "b"}, "bad_arguments"),
        (set[Literal["a"]], ["c"], "bad_arguments"),
        (list[Item], ["pan", "ann"], "bad_arguments"),
        (list[Item], ["pan", "moon"], "unknown_target"),
    ],
)
def test_what_does_not_fit_is_refused_and_the_schema_says_so(annotation, value, code):
    assert offer(annotation, value) == (code, False)


def test_an_order_that_names_several_entities_gives_the_plan_beliefs_of_them():
    contract, places = cast(), []
    mind = pineal.Mind(contract)

    @mind.goal
    async def inspect(me, things: list[Item]):
        places.extend(thing.pos for thing in things)

    world = Stage(contract)
    things = [world.add(PAN), world.add(Item("moon", (99, 0)))]
    world.adopt(world.add(Person("ann"), mind), inspect, things)
    world.step(0)
    assert places == [(1, 0), (99, 0)]


def test_the_game_can_request_a_choice_among_a_players_options():
    world = Stage(cast())
    hero = world.add(Person("hero"))
    world.request(hero, {"name": world.view(hero).options()[0].name, "arguments": {"target": [2.5, 0.5]}})
    world.step(5)
    assert hero.pos == (2.5, 0.5)
    with pytest.raises(pineal.ContractError, match="did you mean 'target'"):
        world.request(hero, {"name": "goto", "arguments": {"tagret": [1, 1]}})
