"""One agent, many bodies."""

from dataclasses import dataclass
from typing import Any

import pytest
from support import run
from world.stage import Door, Stage, ending

import pineal


@dataclass
class Nation:
    id: Any
    gold: int = 100


@dataclass
class Unit:
    id: Any
    owner: Any
    pos: Any = (0.5, 0.5)
    ammo: int = 3
    luck: float = 0.25
    carrier: Any = None


def war(level=None, more=lambda contract: None, **unit):
    contract = pineal.Contract()
    contract.expose(Unit, "owner", private="ammo", hidden="luck", inside="carrier", sight=3, speed=2, **unit)
    contract.expose(Nation, private="gold", commands="it.owner == me")
    contract.expose(Door, "open", blocks="not me.open")
    contract.event("Flare")

    @contract.action(reach=1, needs="me.ammo > 0 and foe.ammo < 9")
    def shoot(me: Unit, foe: Unit):
        me.ammo -= 1
        return me

    more(contract)
    return Stage(contract, level)


def test_a_commander_perceives_through_each_body_and_knows_only_its_own_secrets():
    world = war()
    for unit in [("a", "rome"), ("b", "rome", (20, 0)), ("x", "gaul", (22, 0)), ("y", "gaul", (10, 0))]:
        world.add(Unit(*unit))
    world.add(Unit("spy", "gaul", None, carrier="a")), world.add(Unit("rider", "gaul", None, carrier="x"))
    rome = world.actor(Nation("rome"))
    assert (rome.me.bodies, rome.sees()) == (["a", "b"], {"a", "b", "x", "spy"})
    assert set(rome.call(lambda me: me.look(Unit))) == rome.sees()
    assert [rome.believes(id, "ammo") for id in ("a", "x", "spy")] + [rome.believes("a", "luck")] == [3, *[None] * 3]


@pytest.mark.parametrize("ids", [("rome", "a", "b"), (0, 1, 2), (2, 0, 1)])
def test_bodies_act_side_by_side_and_each_does_one_thing_at_a_time(ids):
    world, (nation, a, b) = war(), ids
    units = [world.add(Unit(id, nation)) for id in (a, b)]
    rome = world.actor(Nation(nation))
    walks = [rome.start("goto", goal, body=id) for id, goal in [(a, (9, 9)), (b, (0.5, 2.5)), (a, (2.5, 0.5))]]
    run(world, 1.1)
    assert [walk.code for walk in walks] == ["preempted", "ok", "ok"]
    assert [unit.pos for unit in units] == [(2.5, 0.5), (0.5, 2.5)]
    assert rome.do("shoot", b, body=a) == a


def test_a_body_goes_by_what_another_has_seen():
    world = war(".......\n.##.##.\n.......")
    world.add(Door("gate", (3.5, 1.5)))
    world.add(Unit("scout", "rome", (3.5, 2.5))), world.add(Unit("x", "gaul", (4.5, 2.5)))
    a, rome = world.add(Unit("a", "rome", (0.5, 0.5))), world.actor(Nation("rome"))
    assert (rome.do("shoot", "x", body="a"), int(a.pos[1])) == ("a", 2)


def test_reasons_quote_its_own_bodies_and_not_the_enemys():
    world = war()
    a, _ = world.add(Unit("a", "rome", ammo=0)), world.add(Unit("x", "gaul", ammo=77))
    rome = world.actor(Nation("rome"))
    assert rome.do("shoot", "x", body="a").reason == "needs me.ammo > 0 (me.ammo is 0)"
    a.ammo = 1
    assert rome.do("shoot", "x", body="a").reason == "needs me.ammo > 0 and foe.ammo < 9"


def test_a_reason_does_not_give_away_a_hidden_reach():
    def declare(contract):
        @contract.action(reach="foe.luck")
        def hail(me: Nation, foe: Unit): ...

    world = war(more=declare)
    world.add(Unit("a", "rome"))
    failure = world.actor(Nation("rome")).do("hail", "a")
    assert (failure.code, "0.25" in failure.reason) == ("out_of_reach", False)


def test_a_foreign_body_and_one_that_does_not_exist_are_refused_alike():
    world = war()
    x, rome = world.add(Unit("x", "gaul")), world.actor(Nation("rome"))
    failures = [rome.do("goto", (5, 5), body=id) for id in ("x", "y")]
    assert [(f.code, f.reason) for f in failures] == [("not_allowed", f"rome does not command {id}") for id in "xy"]
    assert (x.pos, rome.do("goto", (5, 5)).code) == ((0.5, 0.5), "no_speed")


@pytest.mark.parametrize("known_to", [None, True])
def test_a_body_that_changes_hands_stops_and_takes_its_secrets_and_senses_along(known_to):
    world = war(known_to=known_to)
    a, rome, gaul = world.add(Unit("a", "rome")), world.actor(Nation("rome")), world.actor(Nation("gaul"))
    walk = rome.start("goto", (9, 9), body="a")
    run(world, 0.5)
    a.owner, a.ammo = "gaul", 8
    world.add(Door("gate", (1.5, 0.5)))
    world.step(0.1)
    assert (ending(walk), rome.me.bodies, gaul.me.bodies) == (("failed", "not_allowed"), [], ["a"])
    assert [(each.believes("a", "ammo"), "gate" in each.sees()) for each in (rome, gaul)] == [(3, False), (8, True)]
    assert (rome.beliefs.visible("a"), rome.beliefs.missing("a")) == (bool(known_to), False)


def test_the_loss_of_a_body_is_known_at_once():
    world = war()
    world.add(Unit("a", "rome"))
    rome = world.actor(Nation("rome"))
    walk = rome.start("goto", (9, 9), body="a")
    world.step(0.1)
    world.remove("a")
    world.step(0.1)
    assert (walk.code, rome.me.bodies, rome.beliefs.all(Unit)) == ("removed", [], [])


@pytest.mark.parametrize("loss", ["removed", "captured"])
def test_a_lost_body_witnesses_nothing_for_a_commander_that_awaits_its_turn(loss):
    world = war()
    a, rome = world.add(Unit("a", "rome")), world.actor(Nation("rome"))
    world.turn("rome")
    world.emit("Flare", pos=(1, 1))
    world.step(0)
    world.remove(a) if loss == "removed" else setattr(a, "owner", "gaul")
    world.emit("Flare", pos=(1, 2))
    world.step(0)
    world.turn("rome")
    assert [flare.pos for flare in rome.beliefs.all("Flare")] == [(1, 1)]


def test_the_bodies_of_a_removed_commander_stop_and_see_nothing_more():
    world = war(more=lambda contract: contract.derive(Unit, "alert", "visible('x')"))
    a, _ = world.add(Unit("a", "rome")), world.add(Unit("x", "gaul"))
    rome, gaul = world.actor(Nation("rome")), world.actor(Nation("gaul"))
    rome.start("goto", (9, 0.5), body="a")
    run(world, 0.5)
    assert gaul.believes("a", "alert")
    world.remove("rome")
    run(world, 0.5)
    assert (a.pos, gaul.believes("a", "alert")) == (pytest.approx((1.5, 0.5)), False)


def test_a_body_with_a_mind_of_its_own_shares_no_beliefs_with_its_commander():
    world = war()
    world.add(Unit("b", "rome", (20, 0)))
    a, rome = world.actor(Unit("a", "rome")), world.actor(Nation("rome"))
    assert rome.do("goto", "b", body="a") is None
    assert (a.sees(), a.believes("b", "ammo"), a.beliefs.get("rome")) == ({"b"}, None, None)


@pytest.mark.parametrize("a", ["a", 0])
def test_a_refused_goal_is_tried_again_as_soon_as_the_body_has_what_it_needs(a):
    world = war(more=lambda contract: contract.action(lambda me: None, name="salute", by=Unit, needs="me.ammo > 0"))
    mind, saluted = pineal.Mind(world.contract), []

    @mind.goal(when=True, every=None)
    async def honour(me):
        await me.do("salute", body=a)
        saluted.append(True)

    unit = world.add(Unit(a, "rome", ammo=0))
    world.add(Nation("rome"), mind=mind)
    run(world, 20)
    assert not saluted
    unit.ammo = 1
    run(world, 0.4)
    assert saluted
