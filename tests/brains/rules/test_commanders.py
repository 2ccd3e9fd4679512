"""`each`: one brain, many bodies."""

import json
from dataclasses import dataclass, field
from uuid import UUID

import numpy as np
import pytest
from brains.reloading import reloaded
from brains.waking import wakings
from support import run

import pineal
from pineal import ContractError
from pineal.brains import FAILURE, RUNNING, SUCCESS, Machine, Rules, Tree, do, each, find, sequence


@dataclass
class Nation:
    id: str
    units: list = field(default_factory=list)
    at_war: bool = False


@dataclass
class Unit:
    id: str
    pos: tuple = (0.5, 0.5)
    owner: str = "rome"
    hurt: bool = False
    log: list = field(default_factory=list)


@dataclass
class Fort:
    id: str
    pos: tuple
    walls: int = 4


contract = pineal.Contract()
contract.expose(Unit, "owner", "hurt", sight=20, speed=2, radius=0)
contract.expose(Nation, "at_war", commands="it.owner == me")
contract.expose(Fort, "walls")
contract.channel("radio")


@contract.action(needs="fort.walls > 0", reach=1, takes=1)
def batter(me: Unit, fort: Fort):
    fort.walls -= 1


def say(word):
    return lambda me: me.log.append(word)


def commanding(behaviour, among=None, **options):
    brain = Rules("commander", **options)
    brain.rule(True, each(behaviour, among))
    return brain


def sentry():
    machine = Machine("sentry")
    for name in ("calm", "roused"):
        machine.state(name, enter=say(f"+{name}"), exit=say(f"-{name}"))
    machine.go("calm", "roused", on="horn", when="not me.hurt")
    machine.go("roused", "calm", after="watch")
    return machine


def test_each_body_has_its_own_place_and_comes_and_goes():
    a, b, c = Unit("a"), Unit("b", hurt=True), Unit("c")
    brain = commanding(sentry(), "me.units", blackboard={"watch": 9})
    commander = brain.start(Nation("rome", [a, b]), watch=2)
    commander.tick()
    assert commander.send("horn")
    commander = brain.load(commander.me, json.loads(json.dumps(commander.save())), objects={"a": a, "b": b})
    commander.me.units[1] = c
    commander.tick(2)
    assert [choice.chosen for choice in commander.why().choices[1:]] == ["a", "calm"]
    commander.halt()
    assert [" ".join(unit.log) for unit in (a, b, c)] == [
        "+calm -calm +roused -roused +calm -calm",
        *["+calm -calm"] * 2,
    ]


def test_an_event_that_a_body_sends_to_itself_does_not_nest():
    machine = Machine("m")
    machine.state("a")
    machine.state("b", enter=lambda me, run: (run.send("on"), me.log.append("+b")), exit=say("-b"))
    machine.state("c")
    machine.go("a", "b", on="on")
    machine.go("b", "c", on="on")
    commander = commanding(machine, "me.units").start(Nation("rome", [unit := Unit("a")]))
    commander.tick()
    commander.send("on")
    assert unit.log == ["+b", "-b"]


def test_an_exit_that_crashes_spares_no_other_body():
    machine = Machine("m")
    machine.state("a", exit=lambda me: (me.log.append("exit"), 1 / 0))
    commander = commanding(machine, "me.units").start(Nation("rome", [Unit("a"), Unit("b")]))
    commander.tick()
    with pytest.raises(ZeroDivisionError):
        commander.halt()
    assert [unit.log for unit in commander.me.units] == [["exit"]] * 2


def test_bodies_may_be_the_numbers_of_an_ecs():
    started = []

    def work(me):
        started.append(me)
        yield
        yield

    commander = commanding(work, lambda me: (int(text) for text in ("1000", "1001"))).start(None)
    commander.tick()
    commander.tick()
    assert started == [1000, 1001]


@pytest.mark.parametrize(("hurt", "status"), [(False, SUCCESS), (True, FAILURE)])
def test_what_runs_once_ends_when_it_has_for_all(hurt, status):
    def march(me):
        for _ in me.id:
            yield
        return not me.hurt

    commander = Tree("t", each(march, "me.units")).start(Nation("rome", [Unit("a", hurt=hurt), Unit("bb")]))
    assert [commander.tick() for _ in range(3)] == [RUNNING, RUNNING, status]


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: commanding(say("")).start(None), "give it among="),
        (lambda: commanding(say(""), "me.id").start(Nation("rome")).tick(), "several bodies, not 'rome'"),
        (lambda: commanding(sentry(), "me.units").start(None), "reads 'watch'"),
    ],
)
def test_a_mistake_is_named(mistake, words):
    with pytest.raises(ContractError, match=words):
        mistake()


def general():
    soldier = Rules("soldier")
    soldier.rule("me.hurt", do("goto", "camp"))
    soldier.rule(True, do(batter, "fort"))
    brain = Rules("general", blackboard={"camp": (0.5, 0.5)})
    brain.rule(find("fort", Fort, "fort.walls > 0"), each(soldier))
    return brain


def muster(world, brain):
    units = [world.add(Unit(id, (0.5, y))) for id, y in (("a", 1.5), ("b", 2.5))]
    forts = [world.add(Fort(f"fort{x}", (x + 0.5, 1.5))) for x in (4, 8)]
    return world.add(Nation("rome"), brain.mind(contract)), units, forts


@pytest.fixture
def world():
    with pineal.World(contract, strict=True) as world:
        yield world


def test_in_a_world_each_body_acts_on_its_own_state_and_its_commanders_finds(world):
    _, (a, b), forts = muster(world, general())
    run(world, 1)
    b.hurt = True
    run(world, 6)
    assert ([fort.walls for fort in forts], b.pos) == ([0, 4], (0.5, 0.5))
    assert "steers 2 bodies" in str(world.why("rome"))
    run(world, 7)
    assert (forts[1].walls, round(a.pos[0])) == (0, 8)


def test_bodies_turn_at_once_when_the_commander_finds_another(world):
    _, units, forts = muster(world, general())
    run(world, 0.5)
    forts[0].walls = 0
    run(world, 4.4)
    assert forts[1].walls < 4
    assert all(unit.pos[0] > 7 for unit in units)


def test_bodies_that_are_recruited_lost_or_turned_are_noticed(world):
    _, (a, b), _ = muster(world, commanding(sequence(do("goto", (20.5, 0.5)))))
    spy = world.add(Unit("spy", owner="gaul"))
    run(world, 1)
    world.remove(a)
    b.owner, spy.owner, stood = "gaul", "rome", b.pos
    recruit = world.add(Unit("c"))
    run(world, 2)
    assert [unit.pos[0] for unit in (b, spy, recruit)] == pytest.approx([stood[0], 4.3, 4.3], abs=0.25)
    assert [option.label for option in world.why("rome").choices[1].options] == ["spy", "c"]


def test_among_picks_some_and_a_sequence_waits_for_them_all(world):
    def fit(me):
        return [body for body in me.bodies if not body.hurt]

    plan = Machine("plan")
    plan.state("gather", do=each(do("goto", (0.5, 6.5))))
    plan.state("advance", do=each(do("goto", (4.5, 6.5)), among=fit))
    plan.go("gather", "advance", on="done")
    _, (a, b), _ = muster(world, plan)
    a.hurt = True
    run(world, 2.4)
    assert b.pos == (0.5, 6.5)
    run(world, 3)
    assert (a.pos, b.pos) == ((0.5, 6.5), (4.5, 6.5))


def test_a_message_is_an_event_for_each_body_at_the_present_time(world):
    machine = Machine("m")
    machine.state("wait")
    machine.state("march", do=do("goto", "content[1]"))
    machine.go("wait", "march", on="go")
    machine.go("march", "wait", after=1)
    _, (a, _), _ = muster(world, commanding(machine))
    envoy = world.add(Unit("envoy", (99, 99), "gaul"))
    run(world, 0.5)
    assert wakings(world, 5) == []
    world.say(envoy, ["go", (9.5, 1.5)], to="rome", channel="radio")
    run(world, 3)
    assert a.pos == pytest.approx((2.5, 1.5))


def history(every=0, turns=False, **options):
    world, seen = pineal.World(contract, strict=True, **options), []
    rome, units, forts = muster(world, general())
    for step in range(1, 9 if turns else 81):
        units[1].hurt = 20 < step < 30
        if step == 40:
            world.interrupt(rome, 0.5)
        world.turn(rome) if turns else world.step(0.1)
        seen.append([*(round(x, 6) for unit in units for x in unit.pos), *(fort.walls for fort in forts)])
        if every and step % every == 0:
            world = reloaded(world, contract, rome, general().mind(contract), [*units, *forts])
    world.close()
    return seen


@pytest.mark.parametrize("options", [{"every": 3}, {"host": "process", "lockstep": True}], ids=["saved", "in a worker"])
def test_a_campaign_goes_the_same_way(options):
    unbroken = history()
    assert unbroken[-1][-2] == 0
    assert history(**options) == unbroken


def test_in_turns_every_body_acts():
    assert history(turns=True)[-1][-2:] == [0, 0]


@pytest.mark.parametrize(
    "among", [lambda me: np.arange(2), lambda me: [(n, 0) for n in range(2)], lambda me: [UUID(int=n) for n in (0, 1)]]
)
def test_a_handle_that_is_made_anew_in_each_tick_is_the_same_body(among):
    started = []

    def march(me):
        started.append(me)
        yield from range(9)

    commander = commanding(march, among).start(Nation("rome"))
    for _ in range(3):
        commander.tick()
    assert len(started) == 2


def test_what_the_commander_unsets_is_gone_for_its_bodies():
    grunt = Rules("grunt")
    grunt.rule("order == 'charge'", say("charge"))
    grunt.rule(True, say("rest"))
    commander = commanding(grunt, "me.units").start(Nation("rome", [unit := Unit("a")]), order="charge")
    commander.tick()
    del commander.blackboard["order"]
    commander.tick()
    assert unit.log == ["charge", "rest"]


def test_why_speaks_of_a_body_that_does_something_and_names_it_readably():
    class Mule:
        def __init__(self, hurt):
            self.hurt = hurt

        def carry(self):
            pass

    commander = commanding(sequence("not me.hurt", do("carry")), "me.units").start(
        Nation("rome", [Mule(True), Mule(False)])
    )
    commander.tick()
    assert commander.why().action == "carry"
    assert commander.why().choices[1].words == "steers 2 bodies, among them a Mule"
