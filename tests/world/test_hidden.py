"""A change to a hidden property is passed over, unless what someone perceives depends on it."""

from types import SimpleNamespace

import pytest
from support import run

import pineal

RULES = {
    "sight": ({"sight": "1 + 9 * me.on"}, {}),
    "sight, by a function": ({"sight": lambda me: 1 + 9 * me.on}, {}),
    "known_to": ({"sight": 1}, {"known_to": "it.on == 1"}),
    "subscription": ({"sight": 9}, {"on_request": True}),
}


@pytest.mark.parametrize("rule", RULES)
def test_what_is_perceived_follows_a_hidden_property(rule):
    contract, (guard, lamp) = pineal.Contract(), RULES[rule]
    contract.expose("Guard", hidden="on", **guard)
    contract.expose("Lamp", hidden="on", **lamp)
    if rule == "subscription":
        contract.subscribe("Guard", "Lamp", when="it.on == 1")
    world = pineal.World(contract, strict=True)
    things = [SimpleNamespace(id=id, pos=(x, 0.0), on=0) for id, x in (("ann", 0.0), ("lamp", 5.0))]
    world.add(things[0], pineal.Mind(contract), kind="Guard")
    world.add(things[1], kind="Lamp")
    seen = []
    for on in (0, 1, 0):
        things[0].on = things[1].on = on
        run(world, 2)
        seen.append([each["status"] for each in world.view("ann").export()["others"]])
    assert seen == [[], ["perceived"], ["remembered"]]
