"""Entities that keep their id, place and properties in the game's own way."""

from collections import deque
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Annotated, Any

import numpy as np
import pytest
from support import run
from world.stage import Item, Person, Stage, cast

import pineal


@dataclass
class Stats:
    hp: int = 10
    view: float = 5


@dataclass
class Knight:
    name: str
    x: float = 0.5
    y: float = 0.5
    stats: Stats = field(default_factory=Stats)
    weapon: Any = None


def knights(*props, **options):
    contract = pineal.Contract()
    contract.expose(Knight, *props, **{"id": "name", "pos": ("x", "y"), "sight": 5, "speed": 2, **options})
    return contract


def mobs(*props, **options):
    contract = pineal.Contract()
    contract.expose("mob", *props, **{"private": "secret", "sight": 5, "speed": 1, **options})
    return contract


def mob(id, **keys):
    return {"id": id, "pos": [0.5, 0.5], "secret": f"{id}'s secret", "foe": None, **keys}


def test_paths_and_getters_are_read_at_every_step_and_a_gap_in_a_path_is_none():
    world = Stage(knights("stats.hp", "weapon.damage", get={"armed": lambda k: k.weapon is not None}))
    bob, ann = world.add(Knight("bob", 2.5)), world.actor(Knight("ann"))
    assert [ann.believes("bob", name) for name in ("pos", "hp", "damage", "armed")] == [(2.5, 0.5), 10, None, False]
    bob.stats.hp, bob.weapon = 3, SimpleNamespace(damage=7)
    world.step(0.1)
    assert [ann.believes("bob", name) for name in ("hp", "damage", "armed")] == [3, 7, True]


@pytest.mark.parametrize("options", [{"private": "stats.hp"}, {"get": {"hp": "stats.hp"}, "private": "hp"}])
def test_a_path_can_be_private(options):
    world = Stage(knights(**options))
    world.add(Knight("bob"))
    ann = world.actor(Knight("ann"))
    assert (ann.believes("ann", "hp"), ann.believes("bob", "hp"), ann.sees()) == (10, None, {"bob"})


def test_a_place_whose_coordinates_are_all_none_is_no_place():
    contract = cast()
    contract.expose("job", pos=("site.x", "site.y"), known_to=True)
    world = Stage(contract)
    world.add({"id": "here", "site": Knight("bob")}, kind="job"), world.add({"id": "any", "site": None}, kind="job")
    assert [job.pos for job in world.actor(Person("ann")).beliefs.all("job")] == [(0.5, 0.5), None]


def test_a_walk_writes_each_coordinate():
    ann = Stage(knights()).actor(Knight("ann"))
    ann.do("goto", (3.0, 2.0))
    assert (ann.body.x, ann.body.y) == (3, 2)


@pytest.mark.parametrize("paths", [("weapon.pos",), ("weapon.id",), ("stats.x", "x"), ("stats.hp", "weapon.hp")])
def test_a_path_never_silently_takes_the_place_of_another_property(paths):
    with pytest.raises(pineal.ContractError, match=r"already has a property.*get="):
        pineal.Contract().expose(Knight, *paths)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"pos": "stat.x"}, "no attribute 'stat'.*stats"),
        ({"pos": "stats..x"}, "must be a path"),
        ({"pos": lambda: 0}, r"function of \(the object\)"),
        ({"move": lambda k: 0}, r"function of \(the object, the place\)"),
        ({"get": ["hp"]}, "get= maps names"),
        ({"base": "Knite"}, "no class 'Knite'"),
        ({"pos": lambda k: (k.x, k.y)}, "move=function"),
    ],
)
def test_a_bad_declaration_names_its_cause(options, words):
    with pytest.raises(pineal.ContractError, match=words):
        Stage(knights(**options))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"get": {"hp": "stats.hq"}}, r'hp \("stats.hq"\) from Knight \'ann\''),
        ({"get": {"hp": lambda k: 1 / 0}}, "hp from Knight 'ann' raised ZeroDivisionError"),
        ({"id": lambda k: {}[k.name]}, "id of this Knight raised KeyError"),
        ({"id": "stats.nmae"}, "id of this Knight.*nmae"),
        ({"pos": "stats.centre", "inside": "weapon"}, "centre"),
        ({"pos": lambda k: k.centre, "known_to": True, "sight": None, "speed": None}, "centre"),
    ],
)
def test_an_object_that_cannot_be_read_is_refused_with_the_cause(options, words):
    world = Stage(knights(**options))
    with pytest.raises(pineal.ContractError, match=words):
        world.add(Knight("ann"))


def test_a_getter_that_breaks_later_loses_nothing_else_of_that_step():
    world = Stage(knights("stats.hp", get={"ratio": lambda k: 10 / k.stats.hp}))
    bob, ann = world.add(Knight("bob")), world.actor(Knight("ann"))
    bob.stats.hp = 0
    with pytest.raises(pineal.ContractError, match="ratio from Knight 'bob'"):
        world.step(0.1)
    assert (ann.believes("bob", "hp"), ann.believes("bob", "ratio")) == (0, 1)


def test_a_dict_is_an_entity_and_walks():
    world = Stage(mobs("items"))
    world.add(mob("bob", items=["rope"]), kind="mob")
    ann = world.actor(mob("ann", items=[]), kind="mob")
    ann.do("goto", (2.5, 0.5))
    assert (ann.body["pos"], ann.believes("bob", "items")) == ([2.5, 0.5], ("rope",))
    with pytest.raises(pineal.ContractError, match="pass kind="):
        world.add(mob("cy"))
    with pytest.raises(pineal.ContractError, match="'cy' has no attribute 'items'"):
        world.add(mob("cy"), kind="mob")


def test_a_formula_reads_the_keys_of_a_class_of_dict():
    class Mob(dict):
        pass

    contract = pineal.Contract()
    contract.expose(Mob, sight="me.view")
    world = Stage(contract)
    world.add(Mob(id="bob", pos=(3, 0), view=0))
    assert world.actor(Mob(id="ann", pos=(0, 0), view=4)).sees() == {"bob"}


@dataclass
class Unexposed:
    id: str
    pos: Any
    secret: str
    foe: Any


@pytest.mark.parametrize("make", [dict, Unexposed, SimpleNamespace])
def test_a_reference_to_an_object_added_by_kind_is_its_id_before_during_and_after_its_stay(make):
    world = Stage(mobs("foe"))
    cy = make(**mob("cy"))
    bob = make(**mob("bob", foe=cy))
    (cy if make is dict else vars(cy))["foe"] = bob
    world.add(bob, kind="mob")
    ann = world.actor(make(**mob("ann")), kind="mob")
    seen = [ann.believes("bob", "foe")]
    for change in (lambda: world.add(cy, kind="mob"), lambda: world.remove(cy)):
        change()
        world.step(0.1)
        seen.append(ann.believes("bob", "foe"))
    assert seen == ["cy"] * 3


def test_a_dict_of_data_is_not_taken_for_an_entity():
    world = Stage(mobs("foe"))
    ann = world.actor(mob("ann", foe={"id": "x", "pos": (1, 2)}), kind="mob")
    assert ann.believes("ann", "foe") == {"id": "x", "pos": (1, 2)}


def test_collections_are_copied_with_ids_in_place_of_entities():
    world = Stage(cast())
    gem = world.add(Item("gem", (1, 1)))
    world.add(Item("bag", (1, 1), heat={"a": [gem], "b": {1}, "c": deque([gem]), "d": {1: gem}.values()}))
    heat = world.actor(Person("ann")).believes("bag", "heat")
    assert heat == {"a": ("gem",), "b": {1}, "c": ("gem",), "d": ("gem",)}


def test_an_id_given_at_add_is_used_for_references_and_an_object_without_one_is_none():
    contract = pineal.Contract()
    contract.expose(Knight, "weapon", pos=("x", "y"), sight=5)
    world, bob = Stage(contract), Knight("bob")
    world.add(bob, id=7)
    ann = world.actor(Knight("ann", weapon=bob), id=0)
    assert (ann.believes(0, "weapon"), ann.sees()) == (7, {7})
    world.remove(bob)
    world.step(0.1)
    assert ann.believes(0, "weapon") is None


def test_a_subclass_inherits_sources_and_may_replace_one():
    @dataclass
    class Lord(Knight):
        pass

    class Squire(Knight):
        pass

    contract = knights("stats.hp")
    contract.expose(Lord, get={"hp": lambda k: k.stats.hp * 2}, private="hp", sight=1)
    world = Stage(contract)
    world.add(Squire("bob", 3.5))
    lord, ann = world.actor(Lord("lord")), world.actor(Knight("ann"))
    assert (lord.believes("lord", "hp"), lord.sees()) == (20, {"ann"})
    assert (ann.believes("lord", "hp"), ann.believes("bob", "hp")) == (None, 10)
    assert [b.id for b in ann.beliefs.all(Knight)] == ["lord", "bob"]


def test_sight_and_speed_follow_the_objects_as_they_change():
    contract = knights(get={"view": "stats.view"}, hidden="view", sight="me.view", speed="me.stats.hp / 10")
    world = Stage(contract)
    world.add(Knight("bob", 0.5, 4.5))
    ann = world.actor(Knight("ann"))
    assert ann.sees() == {"bob"}
    ann.body.stats.view = 1
    walk = ann.start("goto", (20.5, 0.5))
    for hp, x in [(10, 1.5), (0, 1.5), (30, 4.5)]:
        ann.body.stats.hp = hp
        run(world, 1)
        assert ann.body.x == pytest.approx(x)
    assert (ann.sees(), walk.done, ann.believes("ann", "view")) == (set(), False, None)


class Ecs:
    """Whole numbers from 0, with their components in tables."""

    def __init__(self):
        self.pos, self.hp, self.bag = {}, {}, {}
        contract = self.contract = pineal.Contract()
        contract.expose(
            "creature", pos=self.pos.get, get={"hp": self.hp.__getitem__}, inside=self.bag.get, move=self.put
        )
        contract.expose("monster", base="creature", sight=6, speed=2, voice=6)

        @contract.action(reach=1, needs="foe.hp > 0")
        def strike(me: "monster", foe: Annotated[int, "creature"]):  # noqa: F821
            self.hp[foe] -= 1
            return me

    def put(self, e, place):
        self.pos[e] = place

    def spawn(self, x):
        e = len(self.hp)
        self.pos[e], self.hp[e] = (x, 0.5), 1
        return e


@pytest.mark.parametrize("hunter", [0, 1])
def test_ecs_numbers_act_and_are_acted_on_even_the_number_zero(hunter):
    ecs, prey = Ecs(), 1 - hunter
    world, _ = Stage(ecs.contract), [ecs.spawn(0.5), ecs.spawn(4.5)]
    world.add(np.int64(prey), kind="creature")
    actor = world.actor(hunter, kind="monster")
    assert actor.call(lambda me: me.find("creature")) == prey
    assert actor.do("strike", prey) == hunter
    assert actor.do("strike", prey).reason == "needs foe.hp > 0 (foe.hp is 0)"
    assert world.why(hunter).goal
    world.remove(np.int64(prey))
    world.step(0.1)
    assert (actor.beliefs.missing(prey), actor.do("goto", prey).about) == (True, prey)


@pytest.mark.parametrize("zero", [0, np.int64(0)])
def test_the_number_zero_can_hold_things(zero):
    ecs = Ecs()
    world = Stage(ecs.contract)
    holder, other = (world.actor(ecs.spawn(x), kind="monster") for x in (0.5, 1.5))
    rat = world.add(ecs.spawn(1.5), kind="creature")
    ecs.bag[rat] = zero
    world.step(0.1)
    assert (holder.believes(rat, "inside"), holder.believes(rat, "pos"), other.sees()) == (0, (0.5, 0.5), {0})


def test_a_bare_number_says_how_to_read_it():
    world = Stage(mobs())
    with pytest.raises(pineal.ContractError, match=r"bare id.*pos=function"):
        world.add(3, kind="mob")


def test_knows_takes_one_entity_that_is_a_dict():
    world = Stage(mobs())
    bob = world.add(mob("bob", pos=(50, 0)), kind="mob")
    assert world.actor(mob("ann"), kind="mob", knows=bob).believes("bob", "pos") == (50, 0)


def test_a_cone_with_no_facing_and_a_box_for_a_place_say_what_to_write():
    class Box:
        center = (1.0, 2.0)

    class Sentry:
        def __init__(self, pos):
            self.id, self.pos = "sam", pos

    contract = pineal.Contract()
    contract.expose(Sentry, sight=5, cone=90)
    with pytest.raises(pineal.ContractError, match="no attribute 'facing', which a cone needs"):
        pineal.World(contract).add(Sentry((1, 2)))
    with pytest.raises(pineal.ContractError, match=r'pos="rect\.center"'):
        pineal.World(contract).add(Sentry(Box()))
