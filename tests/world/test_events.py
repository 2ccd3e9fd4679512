from dataclasses import dataclass

import pytest
from support import happenings, run
from world.stage import Item, Person, Stage, cast

import pineal


@dataclass
class Shot:
    pos: tuple
    by: object = None


def test_an_event_is_perceived_by_the_senses_and_fades():
    contract = cast()
    contract.event(Shot, "by", lasts=2)
    world = Stage(contract, "..#.")
    ann, bob = world.actor(Person("ann")), world.actor(Person("bob", (3.5, 0.5)))
    events = happenings(world, "event")
    world.emit(Shot((1.5, 0.5), bob.body))
    run(world, 2)
    assert [(shot.pos, shot.by) for shot in ann.beliefs.all(Shot)] == [((1.5, 0.5), "bob")]
    assert bob.beliefs.all(Shot) == []
    assert [event.data["witnesses"] for event in events] == [["ann"]]
    run(world, 0.2)
    assert ann.beliefs.all(Shot) == []


def test_a_sound_passes_walls_and_can_be_walked_to():
    contract = cast()
    contract.sense(Person, "hearing", range=9, walls=False)
    contract.event("Cry", "word", sensed_by=["sight", "hearing"])
    world = Stage(contract, ".#.\n...")
    ann = world.actor(Person("ann"))
    world.emit("Cry", pos=(2.5, 0.5), word="help")
    world.step(0)
    (cry,) = ann.beliefs.all("Cry", word="help")
    assert ann.do("goto", cry) is None
    assert ann.body.pos == (2.5, 0.5)


def test_only_the_opener_is_told_of_what_its_action_sets_off():
    contract = cast()
    contract.event(Shot, on_request=True)

    @contract.action(subscribes=Shot)
    def trip(me):
        world.emit(Shot, pos=me.pos)

    world = Stage(contract)
    ann, bob = world.actor(Person("ann")), world.actor(Person("bob"))
    ann.do(trip)
    assert (len(ann.beliefs.all(Shot)), len(bob.beliefs.all(Shot))) == (1, 0)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda world: world.emit("Cyr", pos=(0, 0)), "did you mean 'Cry'"),
        (lambda world: world.emit("Cry", pos=(0, 0), wrod="x"), "did you mean 'word'"),
        (lambda world: world.emit("Cry", word="x"), "has no pos"),
        (lambda world: world.emit(Item("pan", (0, 0))), "not an event"),
        (lambda world: world.add(Shot((0, 0))), "pass it to world.emit"),
    ],
)
def test_misuse_is_explained(misuse, message):
    contract = cast()
    contract.event("Cry", "word")
    contract.event(Shot)
    with pytest.raises(pineal.ContractError, match=message):
        misuse(Stage(contract))


def test_an_undeclared_event_is_told_to_be_declared_as_one():
    with pytest.raises(pineal.ContractError, match=r"call contract.event\(complex, ...\) first"):
        Stage(cast()).emit(1j)
