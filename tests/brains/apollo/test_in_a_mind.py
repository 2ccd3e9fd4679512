"""Rats in rooms, whose rules read only what they believe."""

from dataclasses import dataclass, field

import pytest
from brains.apollo.cellar import rule
from brains.waking import wakings
from support import run

import pineal
from pineal.brains import do
from pineal.brains.apollo import Apollo


@dataclass
class Room:
    id: str
    exits: list = field(default_factory=list)
    grain: int = 0


@dataclass
class Rat:
    id: str
    place: Room
    hunger: int = 2


@dataclass
class Cat:
    id: str
    place: Room


@dataclass
class Town:
    id: str
    rats: int = 90
    lore: dict = field(default_factory=dict)


def declared():
    contract = pineal.Contract()
    contract.expose(Room, "grain", exits="exits")
    contract.expose(Rat, private="hunger", inside="place", sight=1, speed=2)
    contract.expose(Cat, inside="place")
    contract.expose(Town, "rats", "lore", placeless=True, known_to=True)

    @contract.action(needs="room.grain > 0", takes=1)
    def raid(me: Rat, room: Room):
        me.hunger, room.grain = me.hunger - 1, room.grain - 1

    return contract


TEXT = "model m begin; scarce := ithaca.rats < 50 end;" + rule(
    "n := 0; plan feed priority 5; plan idle priority 2",
    {
        "feed": ("this.hunger > 0", "execute this.room.raid(); if (this.hunger = 0) fed := true; else continued endif"),
        "flee": "execute this.goto('hole'); wait 99",
        "idle": "wait 99",
        "breed": ("scarce", "wait 99"),
    },
    """model m; evaluate begin; n := n + 1; plan breed priority 3;
         if (this.room.contains(objtype(cat))) plan flee priority +9; endif end;""",
)


def filled(world, mind, **options):
    barn, hole, loft = Room("barn", grain=5), Room("hole"), Room("loft")
    barn.exits, hole.exits = [hole], [barn]
    for room in (barn, hole, loft):
        world.add(room)
    return world.add(Rat("rat", barn), mind, **options), world.add(Cat("cat", loft)), world.add(Town("ithaca"))


@pytest.mark.parametrize("host", ["inline", "process"])
def test_it_acts_by_the_contract_on_what_it_perceives(host):
    contract = declared()
    with pineal.World(contract, strict=True, host=host, lockstep=True) as world:
        rat, cat, town = filled(world, Apollo(TEXT).mind(contract))
        run(world, 1.5)
        world.load(world.save())
        run(world, 1.5)
        assert (rat.hunger, rat.place.grain, world.why(rat).choices[0].chosen) == (0, 3, "idle")
        town.rats = 10
        run(world, 0.2)
        assert world.why(rat).choices[0].chosen == "breed"
        cat.place = rat.place
        run(world, 0.2)
        assert 'selected "flee", at priority 9 (0, +9 as this.room.contains(objtype(cat)))' in str(world.why(rat))
        run(world, 1)
        assert rat.place.id == "hole"


def test_it_sleeps_until_what_its_model_reads_changes():
    contract, chosen = declared(), []
    watch = rule("plan p priority 1", {"p": "wait 99"}, "model m; evaluate begin; if (scarce) drop p; endif end;")
    with pineal.World(contract, strict=True) as world:
        rat, _, town = filled(world, Apollo(TEXT.partition("rule")[0] + watch).mind(contract))
        for town.rats in (90, 90, 10):
            run(world, 0.5)
            chosen.append(world.why(rat).choices[0].chosen)
            assert wakings(world, 2) == []
    assert chosen == ["p", "p", None]


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("this.hunger > 0", "this.hungre > 0", r"<apollo>:3: .*did you mean 'hunger'"),
        ("raid()", "riad()", r"<apollo>:3: .*did you mean 'raid'"),
        ("objtype(cat)", "objtype(cats)", r"<apollo>:2: .*did you mean 'Cat'"),
    ],
)
def test_names_are_held_to_the_contract(right, wrong, words):
    with pytest.raises(pineal.ContractError, match=words):
        Apollo(TEXT.replace(right, wrong)).mind(declared())


@pytest.mark.parametrize("host", ["inline", "process"])
def test_a_rat_that_comes_later_knows_what_another_has_learnt(host):
    contract = declared()

    @contract.action(free=True)
    def report(me: Rat, town: Town, lesson: dict):
        brain.take(town.lore, lesson)

    plans = {"raid": "execute this.raid(this.room)", "rest": "wait 0.5; continued"}
    text = rule("plan raid priority 5; plan rest priority 1", plans, "learn begin; end;")
    brain = Apollo(text, memory="team.lore", report=do(report, "team", "lesson"))
    mind = brain.mind(contract)
    with pineal.World(contract, strict=True, host=host, lockstep=True) as world:
        rat, _, town = filled(world, mind, params={"team": "ithaca"})
        rat.place.grain = 0
        run(world, 5)
        assert brain.conclude(town.lore, rat, 0.5)
        world.remove(rat)
        young = world.add(Rat("young", rat.place), mind, params={"team": "ithaca"})
        run(world, 0.2)
        first, second = world.why(young).choices[0].options
        assert (first.label, second.label, second.mark, "learnt" in second.note) == ("rest", "raid", "", True)
