import math
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest
from support import happenings, run, script
from world.stage import Item, Person, Stage, cast

import pineal


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda w: w.add(SimpleNamespace(id="x"), kind=Item), "has no pos; give it `pos`, or say where"),
        (lambda w: w.add(SimpleNamespace(id="x", pos=(0, 0), haet=1), kind=Item), "no attribute 'heat'.*'haet'"),
        (lambda w: w.add(Item("pan", (0, 0))), "the id 'pan' is taken by an Item; give each entity its own"),
        (lambda w: w.add(w.add(Item("pot", (0, 0))), id="x"), "already in the world"),
        (lambda w: w.add(Item(None, (0, 0))), "has no id.*pass id="),
        (lambda w: w.add(Item(1.5, (0, 0))), "text or a whole number"),
        (lambda w: w.add(Item("x", (math.nan, 0))), "finite numbers.*division by zero"),
        (lambda w: w.add(Item("x", "here")), "two or three finite numbers"),
        (lambda w: w.add(Item("x", (0, 0), heat=object())), "cannot expose heat.*contract.derive"),
        (lambda w: w.add(Person("x", facing=(0, 0))), "a cone needs degrees"),
        (lambda w: w.add(Item), "is a class; add one of its objects"),
        (lambda w: w.add(SimpleNamespace(id="x", pos=(0, 0))), "call contract.expose"),
        (lambda w: w.add(Person("x"), pineal.Mind(w.contract), knows="pna"), "did you mean 'pan'"),
        (lambda w: w.add(Person("x"), params={}), "pass mind= as well"),
        (lambda w: w.add(Person("x"), "crew"), "must be a pineal.Mind"),
        (lambda w: w.remove("pna"), "did you mean 'pan'"),
        (lambda w: w.step(-1), "dt.*0 or more, not -1"),
        (lambda w: w.step(math.nan), "dt.*not nan"),
        (lambda w: w.step(math.inf), "dt.*not inf"),
        (lambda w: w.step(None), "dt.*not None"),
        (lambda w: w.select_actions(cap=-1), "0 or more"),
        (lambda w: w.listen("log"), "a listener is a function"),
        (lambda w: pineal.World(w.contract, "..."), "Level.from_text"),
        (lambda w: pineal.World(w.contract, seed="a"), "whole number"),
    ],
)
def test_misuse_is_explained_and_loses_nothing(misuse, message):
    world = Stage(cast(cone=90))
    world.add(Item("pan", (1, 1)))
    walk = world.actor(Person("ann")).start("goto", (1.5, 0.5))
    with pytest.raises((ValueError, TypeError), match=message):
        misuse(world)
    world.actor(Person("x"))
    world.step(1)
    assert (walk.state, world.time) == ("succeeded", 1)


@pytest.mark.parametrize("strict", [True, False])
def test_a_position_that_goes_bad_is_raised_after_a_whole_step(strict):
    world = Stage(cast(), strict=strict)
    pan = world.add(Item("pan", (1, 1)))
    ann = world.actor(Person("ann"))
    walk = ann.start("goto", (1.5, 0.5))
    pan.pos, pan.heat = (math.nan, 1), 5
    with pytest.raises(pineal.ContractError, match=r"Item 'pan' has pos \(nan, 1\)"):
        world.step(1)
    assert (walk.state, ann.believes("pan", "pos"), ann.believes("pan", "heat")) == ("succeeded", (1, 1), 5)
    pan.pos = (2, 2)
    world.step(1)
    assert ann.believes("pan", "pos") == (2, 2)


def test_an_object_whose_attributes_raise_does_not_stop_a_step_halfway():
    class Brittle(Person):
        broken = False

        def __getattribute__(self, name):
            if name in ("pos", "hp") and self.broken:
                raise RuntimeError("the sprite was destroyed")
            return super().__getattribute__(name)

    world = Stage(cast(blocks=True))
    bob, ann = world.actor(Brittle("bob", (2, 2))), world.actor(Person("ann"))
    results = [ann.queue(lambda me: me.tell("bob", "hello")), bob.queue(lambda me: me.route((5, 2)))]
    world.step(0)
    bob.body.broken = True
    with pytest.raises(pineal.ContractError, match="reading pos from Person 'bob' raised RuntimeError"):
        world.step(1)
    assert (results[0], results[1][0].length) == ([None], pytest.approx(3))


def test_a_closed_world_says_so():
    with Stage(cast()) as world:
        pass
    with pytest.raises(RuntimeError, match="closed"):
        world.step(1)


def test_time_does_not_drift():
    world = Stage(cast())
    run(world, 100, 1 / 60)
    assert world.time == 100


def test_a_walker_whose_pos_cannot_be_set():
    @dataclass(frozen=True)
    class Statue:
        id: str
        pos: tuple

    async def walk(me):
        await me.do("goto", (3, 3))

    contract = pineal.Contract()
    contract.expose(Statue, speed=1)
    with pineal.World(contract, strict=True) as world:
        world.add(Statue("s", (0, 0)), script(contract, walk))
        with pytest.raises(pineal.ContractError, match=r"pos cannot be set.*do not freeze"):
            run(world, 1)


def test_a_dict_must_be_given_a_kind_and_a_numpy_id_is_a_whole_number():
    contract = pineal.Contract()
    contract.expose("Box")
    with pineal.World(contract) as world:
        with pytest.raises(pineal.ContractError, match="a dict does not say what it is; pass kind="):
            world.add({"pos": (0, 0)}, id="b")
        added = happenings(world, "added")
        world.add(SimpleNamespace(id=np.int64(3), pos=(0, 0)), kind="Box")
    assert [(type(each.who), each.who) for each in added] == [(int, 3)]
