import math
from dataclasses import dataclass

import pytest
from world.stage import Door, Item, Person, Stage, cast

import pineal


@dataclass
class Crate:
    id: str
    pos: tuple
    weight: float = 1
    label: str = ""


def use(me: Person, door: Door): ...
def wave(me: Person): ...
def lift(me: Person, crate: Crate): ...
def creak(me: Crate): ...
def nobody(): ...
def many(me, *things): ...
async def later(me): ...


def sniff(contract):
    contract.event(Crate)
    contract.action(lift)


MISTAKES = [
    (lambda c: c.expose(Crate, "wieght"), "Crate has no attribute 'wieght'; did you mean 'weight'"),
    (lambda c: c.expose(Crate, static="lable"), "did you mean 'label'"),
    (lambda c: c.expose(Crate, ["weight"]), "cannot be a property"),
    (lambda c: c.expose(Crate, "weight", private=True), "take the names of attributes"),
    (lambda c: c.expose(Crate, hidden="pos"), "pos comes with seeing"),
    (lambda c: c.expose(Crate("c", (0, 0))), "give the class itself, Crate"),
    (lambda c: c.expose(Door, private="open"), "Door already exposes 'open'"),
    (lambda c: c.expose(type("Door", (), {})), "already has a class Door"),
    (lambda c: c.event(Door), "already has a class Door"),
    (lambda c: c.expose(Crate, blocks="me.wieght > 1"), "did you mean 'weight'"),
    (lambda c: c.expose(Crate, sight=-1), "sight must be a number, 0 or more"),
    (lambda c: c.expose(Crate, speed=math.nan), "speed must be a number"),
    (lambda c: c.expose(Crate, speed="me.label"), "speed must come to a number, but `me.label` is text"),
    (lambda c: c.expose(Crate, cone=90), "a cone but no sight"),
    (lambda c: c.expose(Crate, sight=1, cone=400), "from 0 to 360"),
    (lambda c: c.expose(Crate, sight=1, cone=90), "an attribute `facing`"),
    (lambda c: c.event("Bang", lasts=-1), "lasts must be a number of seconds"),
    (lambda c: c.sense("Persn", "smell", range=1), "did you mean 'Person'"),
    (lambda c: c.sense(Crate, "smell", range=1), r"call contract.expose\(Crate, ...\) first"),
    (lambda c: c.sense(Person, "smell", range=1, when="it.haet"), "did you mean 'heat'"),
    (lambda c: c.derive(Door, "open", "True"), "already has 'open'"),
    (lambda c: c.derive(Door, "shut", "not me.opne"), "did you mean 'open'"),
    (lambda c: c.region("hall", (3, 3, 1, 1)), "has no area"),
    (lambda c: c.region("hall", [(0, 0), (1, 1)]), "has no area"),
    (lambda c: c.time_words(a_while=90), "must not exceed long_ago"),
    (lambda c: c.time_words(stale=-1), "stale must be a number of seconds"),
    (lambda c: c.subscribe(Person, Item, "haet"), "did you mean 'heat'"),
    (lambda c: c.action(needs="door.opne")(use), "use's needs.*did you mean 'open'"),
    (lambda c: c.action(needs="me.facing > 0")(use), "Person.facing is not exposed.*add 'facing'"),
    (lambda c: c.action(by="Persn")(use), "did you mean 'Person'"),
    (lambda c: c.action(takes=-1)(use), "takes must be a number"),
    (lambda c: c.action(reach="me.tool")(use), "reach must come to a number"),
    (lambda c: c.action(reach=1, free=True)(use), "cannot leave the body free"),
    (lambda c: c.action(subscribes="Iten")(use), "did you mean 'Item'"),
    (lambda c: c.action(reach=1)(wave), "nothing to reach"),
    (lambda c: c.action(joint=True)(wave), "must be the mate"),
    (lambda c: c.action(lift), r"call contract.expose\(Crate, ...\) first"),
    (lambda c: c.action(creak), r"call contract.expose\(Crate, ...\) first"),
    (sniff, "crate is an event.*take its place instead"),
    (lambda c: c.action(nobody), "needs a first parameter"),
    (lambda c: c.action(many), "only plain positional"),
    (lambda c: c.action(later), "not `async def`"),
    (lambda c: c.action(lambda me: None), "pass name="),
    (lambda c: c.action(c.action(wave)), "already has an action 'wave'"),
    (lambda c: c.channel("radio", loss=30), "a chance from 0 to 1"),
    (lambda c: c.channel("radio", delay=-1), "delay must be a number of seconds"),
    (lambda c: c.channel("radio", says="tel"), "did you mean 'tell'"),
    (lambda c: c.channel("radio", by=Person, needs="me.tol"), "did you mean 'tool'"),
    (lambda c: c.channel("radio", by=Person, range="me.tool"), "range must come to a number"),
    (lambda c: [c.expose(Crate, sensed_by="sihgt"), pineal.World(c)], "did you mean 'sight'"),
    (lambda c: [c.expose(Crate, static=True, speed=1), pineal.World(c)], "a speed but a static pos"),
]


@pytest.mark.parametrize(("declare", "message"), MISTAKES, ids=[message for _, message in MISTAKES])
def test_a_mistake_names_its_cause_and_mend(declare, message):
    with pytest.raises(ValueError, match=message):
        declare(cast())


def test_a_failed_declaration_changes_nothing():
    contract = cast()
    with pytest.raises(pineal.ContractError, match="pace"):
        contract.expose(Crate, "label", speed="me.pace")
    contract.expose(Crate, "weight")
    world = Stage(contract)
    world.add(Crate("crate", (1, 1), label="fragile"))
    ann = world.actor(Person("ann"))
    assert (ann.believes("crate", "weight"), ann.believes("crate", "label")) == (1, None)


@pytest.mark.parametrize(
    "declare",
    [
        lambda c: c.expose(Crate),
        lambda c: c.action(wave),
        lambda c: c.channel("voice", loss=0.5),
        lambda c: c.region("hall", (0, 0, 1, 1)),
        lambda c: c.time_words(stale=1),
        lambda c: c.subscribe(Person, Item),
    ],
)
def test_a_world_freezes_its_contract_but_not_a_copy(declare):
    contract = cast()
    pineal.World(contract)
    declare(contract.copy())
    with pytest.raises(pineal.ContractError, match=r"frozen.*contract.copy\(\)"):
        declare(contract)


def test_a_mind_fits_a_copy_and_no_other_contract():
    contract = cast()
    copy = contract.copy()
    copy.action(wave)
    for each, code in [(copy, None), (contract, "unknown_action")]:
        world = Stage(each)
        world.contract = contract
        assert getattr(world.actor(Person("ann")).do("wave"), "code", None) == code
    with pytest.raises(pineal.ContractError, match="another contract"):
        pineal.World(cast()).add(Person("ann"), pineal.Mind(contract))
