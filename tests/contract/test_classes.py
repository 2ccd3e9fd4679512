"""Inheritance, and how the game's values reach a mind."""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest
from world.stage import Door, Item, Person, Stage, cast

import pineal


@dataclass
class Medic(Person):
    bandages: int = 2


class Intern(Medic):
    pass


def test_a_subclass_inherits_adds_and_overrides():
    contract = cast()
    contract.expose(Medic, "bandages", sight=20)

    @contract.action
    def heal(me: Medic, patient: Person):
        return patient.id

    world = Stage(contract)
    world.add(Item("far", (15, 0)))
    ann, ivy = world.actor(Person("ann")), world.actor(Intern("ivy", (1.5, 0.5)))
    assert (ann.sees(), ivy.sees()) == ({"ivy"}, {"ann", "far"})
    assert [(b.tool, b.bandages) for b in ann.beliefs.all(Person)] == [("axe", 2)]
    assert ivy.beliefs.all(Medic) == []
    assert ivy.do(heal, "ann") == "ann"
    assert ann.do(heal, "ivy").reason == "only a Medic can heal, and ann is a Person"
    assert ivy.do("goto", (2.5, 0.5)) is None


def test_a_parent_may_be_exposed_after_its_child():
    contract = pineal.Contract()
    contract.expose(Medic, "bandages")
    contract.expose(Person, "tool", sight=5)
    world = Stage(contract)
    world.add(Medic("max"))
    assert world.actor(Medic("ivy")).believes("max", "tool") == "axe"


def test_any_object_fits_a_class_that_is_only_a_name():
    contract = cast()
    contract.expose("Rock", "size")
    world = Stage(contract)
    world.add(SimpleNamespace(pos=np.array([1, 2]), size=np.int64(3)), id=0, kind="Rock")
    assert [(b.id, b.pos, b.size) for b in world.actor(Person("ann")).beliefs.all("Rock")] == [(0, (1.0, 2.0), 3)]


def test_collections_are_frozen_copies_and_references_are_ids():
    world = Stage(cast())
    door = world.add(Door("door", (3, 3)))
    item = world.add(Item("box", (1, 1), heat={"in": [door, {2}]}))
    ann = world.actor(Person("ann"))
    believed = ann.believes("box", "heat")
    item.heat["in"].append(5)
    assert believed == {"in": ("door", {2})}
    with pytest.raises(TypeError, match="read-only"):
        believed["in"] = ()
    world.step(0)
    assert ann.believes("box", "heat") == {"in": ("door", {2}, 5)}


def test_a_reference_to_a_departed_object_with_no_id_is_none():
    world = Stage(cast())
    bob = world.add(Person(None, gold=99), id="bob")
    world.add(Item("box", (1, 1), heat=bob))
    ann = world.actor(Person("ann"))
    assert ann.beliefs.get("box").heat == "bob"
    world.remove(bob)
    world.step(0)
    assert ann.beliefs.get("box").heat is None


def test_a_class_that_is_only_a_name_is_any_python_class_of_that_name():
    contract = pineal.Contract()
    contract.expose("Person", "tool", sight=5)
    contract.expose(Medic, "bandages")

    @contract.action
    def greet(me: Person, other: Person):
        return other.id

    world = Stage(contract)
    ann = world.actor(Person("ann"))
    world.add(Intern("ivy"))
    world.step(0)
    assert [(b.id, b.tool, b.bandages) for b in ann.beliefs.all(Person)] == [("ivy", "axe", 2)]
    assert ann.do(greet, "ivy") == "ivy"


@pytest.mark.parametrize(
    ("module", "words"), [("mod", r"and this is mod\.Door"), (Door.__module__, "and it has been defined again")]
)
def test_another_class_of_an_exposed_name_is_told_apart(module, words):
    namesake = type("Door", (), {"__module__": module, "id": "door", "pos": (0, 0)})
    with pytest.raises(pineal.ContractError, match=rf"the contract's Door is the class world\.stage\.Door, {words}"):
        Stage(cast()).add(namesake())


@pytest.mark.parametrize(("kind", "prop"), [("Cadet", "gold"), ("Recruit", "gold"), ("Recruit", "bandages")])
def test_a_class_that_is_only_a_name_has_the_types_of_its_base(kind, prop):
    contract = cast()
    contract.expose(Medic, "bandages")
    contract.expose("Cadet", base=Medic)
    contract.expose("Recruit", base="Cadet")
    with pytest.raises(pineal.ContractError, match=f"`me.{prop}` is a whole number, so it cannot be compared with 'x'"):
        contract.action(name="act", by=kind, needs=f"me.{prop} == 'x'")(lambda me: None)
