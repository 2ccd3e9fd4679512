"""Plans made from a contract's `needs` and `gives`, over what a mind believes."""

import copy
import math
from dataclasses import dataclass

import pytest
from support import attempt, happenings, run, script

import pineal
from pineal.brains import Planner, find


@dataclass
class Hand:
    id: str
    pos: tuple
    tool: str = "none"
    wood: int = 0


@dataclass
class Thing:
    id: str
    pos: tuple


@dataclass
class Rack(Thing):
    tool: str = "axe"


@dataclass
class Door(Thing):
    open: bool = False
    jammed: bool = False


@dataclass
class Fire(Thing):
    burning: bool = True


@dataclass
class Log(Thing):
    cut: bool = False


contract = pineal.Contract()
contract.expose(Hand, "tool", "wood", sight=12, speed=2, voice=20)
contract.derive(Hand, "armed", "me.tool == 'axe'")
contract.expose(Rack, "tool")
contract.expose(Door, "open", hidden="jammed", blocks="not me.open")
contract.expose(Fire, "burning")
contract.expose(Log, "cut")


@contract.action(gives="me.tool == rack.tool", reach=1, takes=0.5, handler=False)
def take(me: Hand, rack: Rack): ...


@contract.action(needs="me.armed and not door.open", gives="door.open", reach=1.5, takes=2)
def chop(me: Hand, door: Door):
    door.open = True


@contract.action(needs="not door.open", gives="door.open", reach=1.5, takes=0.2)
def push(me: Hand, door: Door):
    if door.jammed:
        raise pineal.ActionFailed("it is jammed")
    door.open = True


@contract.action(needs="me.tool == 'hose' and fire.burning", gives="not fire.burning", reach=1.5, handler=False)
def spray(me: Hand, fire: Fire): ...


@contract.action(needs="not log.cut", gives="log.cut and me.wood == old(me.wood) + 1", reach=1, takes=1, handler=False)
def saw(me: Hand, log: Log): ...


@contract.action(gives="me.tool == old(mate.tool) and mate.tool == old(me.tool)", joint=True, reach=1.5)
def swap(me: Hand, mate: Hand):
    me.tool, mate.tool = mate.tool, me.tool


HOUSE = pineal.Level.from_text("""
    ......#...
    ..........
    ......#...
""")


def play(mind, things, seconds=30, level=None, knows=(), **options):
    with pineal.World(contract, level, strict=True, **options) as world:
        requests = happenings(world, "requested")
        for thing in things:
            world.add(thing)
        ann = world.add(Hand("ann", (0.5, 1.5)), mind, knows=knows)
        run(world, seconds)
        return ann, [str(each).partition("requested ")[2] for each in requests], str(world.why(ann))


def firefighter(**options):
    mind, planner = pineal.Mind(contract), Planner("firefighting", "not fire.burning", **options)

    @mind.goal("put out {fire}", when="fire.burning", done="not fire.burning")
    async def put_out(me, fire: Fire):
        await planner(me)

    return mind


def house(jammed):
    racks = [Rack("axes", (1.5, 0.5)), Rack("hoses", (2.5, 2.5), "hose")]
    return [*racks, Door("door", (6.5, 1.5), jammed=jammed), Fire("fire", (9.5, 1.5))]


@pytest.mark.parametrize("options", [{}, {"host": "process", "lockstep": True}], ids=["inline", "process"])
def test_it_learns_of_a_blocker_and_of_a_jam_and_plans_round_each(options):
    things = house(jammed=True)
    _, done, _ = play(firefighter(), things, level=HOUSE, knows=things[-1:], **options)
    assert done == ["take hoses", "spray fire", "push door", "take axes", "chop door", "take hoses", "spray fire"]
    assert not things[-1].burning


def test_it_does_not_plan_with_what_it_has_not_perceived_and_says_what_it_lacks():
    _, done, why = play(firefighter(), [Fire("fire", (3.5, 1.5)), Rack("far", (90, 1), "hose")], 3)
    assert done == []
    assert """takes "spray fire", which needs me.tool == 'hose', which takes "take", but it knows of no rack""" in why


def test_it_keeps_to_the_actions_that_it_is_given():
    things = house(jammed=False)
    _, done, _ = play(firefighter(actions=[take, "chop", spray]), things, level=HOUSE, knows=things[-1:])
    assert "chop door" in done
    assert "push door" not in done


def test_walking_counts_so_the_order_is_the_shortest():
    logs = [Log(f"at{x}", (x + 0.5, 1.5)) for x in (5, -2, 4, 3, -9)]
    ann, done, why = play(Planner("woodwork", "me.wood >= 3").mind(contract), logs)
    assert (done, ann.wood) == (["saw at3", "saw at4", "saw at5"], 3)
    assert 'has achieved "me.wood >= 3"' in why


def test_it_turns_back_as_soon_as_it_sees_that_a_step_is_doomed():
    with pineal.World(contract, strict=True) as world:
        near, _ = world.add(Log("near", (8.5, 0.5))), world.add(Log("far", (-8.5, 0.5)))
        ann = world.add(Hand("ann", (0.5, 0.5)), Planner("woodwork", "me.wood >= 1").mind(contract))
        run(world, 1)
        near.cut = True
        run(world, 0.5)
        assert 'is doing "saw far"' in world.why(ann).summary
        assert 'planned again because "not near.cut" no longer held' in str(world.why(ann))


def test_a_goal_about_distance_is_walked_to():
    planner = Planner("fetch", "me.armed and distance(me, (0.5, 6.5)) < 1")
    ann, done, _ = play(planner.mind(contract), [Rack("axes", (5.5, 1.5))])
    assert (done, ann.tool) == (["take axes", "goto (0.5, 6.5)"], "axe")
    assert math.dist(ann.pos, (0.5, 6.5)) < 1


def test_a_joint_action_is_proposed():
    willing = pineal.Mind(contract)
    willing.agree(swap)
    with pineal.World(contract, strict=True) as world:
        fire, bob = world.add(Fire("fire", (5, 5))), world.add(Hand("bob", (3, 0), "hose"), willing)
        world.add(Hand("ann", (0, 0), "axe"), firefighter())
        run(world, 10)
    assert (fire.burning, bob.tool) == (False, "axe")


def test_a_plan_can_ask_without_doing_and_costs_can_be_set():
    plans, planner = [], Planner("entry", "all(door.open for door in Door)", walking=0)
    planner.action(push, cost=9)

    async def ponder(me):
        plans.append(planner.plan(me))

    _, done, _ = play(script(contract, ponder), house(jammed=False), 1)
    assert (done, [str(step) for step in plans[0].steps], plans[0].cost) == ([], ["take axes", "chop door"], 2.5)


def test_it_does_not_plan_what_an_enforced_norm_forbids(tmp_path):
    law = "organisation: 1\nroles:\n  hand: {class: Hand}\nnorms:\n  manners: {forbid: push, enforce: true}\n"
    (tmp_path / "law.yaml").write_text(law, encoding="utf-8")
    with pineal.World(contract, strict=True) as world:
        requests = happenings(world, "requested")
        for thing in (Rack("axes", (1, 1)), Door("door", (4, 1))):
            world.add(thing)
        world.add(Hand("ann", (0, 0)), Planner("entry", "all(door.open for door in Door)").mind(contract))
        world.direct(pineal.Organisation.load(tmp_path / "law.yaml"))
        run(world, 9)
    assert [str(each) for each in requests] == ["ann requested take axes", "ann requested chop door"]


def test_it_looks_further_when_the_nearest_are_too_few():
    logs = [Log(f"log{n}", (1 + n % 5, 1 + n // 5)) for n in range(20)]
    ann, _, _ = play(Planner("woodwork", "me.wood >= 9", nearest=4, budget=2000).mind(contract), logs)
    assert ann.wood == 9


def test_a_walk_for_a_need_ends_when_the_need_holds():
    planner = Planner("p", "seen")
    planner.action(lambda me: None, name="peer", among={"log": Log}, needs="distance(me, log) < 6", gives="seen")
    ann, done, why = play(planner.mind(contract), [Log("log", (11.5, 1.5))], 10)
    assert (done, "has achieved" in why, 5.5 < ann.pos[0] < 7) == (["goto log"], True, True)


@pytest.mark.parametrize("vanishes", [False, True])
def test_it_succeeds_once_the_last_that_it_finds_is_dealt_with(vanishes):
    results, planner = [], Planner("p")
    planner.goal("log.cut", when=find("log", Log, "not log.cut"))

    async def work(me):
        results.append(await attempt(planner(me)))

    with pineal.World(contract, strict=True) as world:
        logs = [world.add(Log(f"log{n}", (2 * n, 1))) for n in range(3)]
        ann = world.add(Hand("ann", (0, 0)), script(contract, work))
        for _ in range(100):
            world.step(0.1)
            for log in [log for log in logs if log.cut and vanishes]:
                world.remove(log)
                logs.remove(log)
    assert (results, ann.wood) == ([None], 3)


@dataclass
class Room:
    id: str
    exits: tuple


@dataclass
class Guest:
    id: str
    room: str
    fed: bool = False


@dataclass
class Pie:
    id: str
    room: str


def test_among_rooms_it_counts_exits_and_walks_to_a_room_as_a_goal():
    inn = pineal.Contract()
    inn.expose(Room, exits="exits")
    inn.expose(Guest, "fed", inside="room", speed=1)
    inn.expose(Pie, inside="room")

    @inn.action(gives="me.fed", reach=1, handler=False)
    def eat(me: Guest, pie: Pie): ...

    names = "abcde"
    with pineal.World(inn, strict=True) as world:
        requests = happenings(world, "requested")
        things = [Room(name, tuple(names[max(n - 1, 0) : n + 2].replace(name, ""))) for n, name in enumerate(names)]
        things += [Pie("apple", "e"), Pie("plum", "a")]
        for thing in things:
            world.add(thing)
        ann = world.add(Guest("ann", "b"), Planner("p", "me.fed and me.inside == 'c'").mind(inn), knows=things)
        run(world, 10)
    assert ([str(each) for each in requests], ann.room) == (["ann requested eat plum", "ann requested goto c"], "c")


@pytest.mark.parametrize("tenths", range(2, 130, 9))
def test_a_save_at_any_moment_goes_on_the_same(tenths, tmp_path):
    def begin(world, things):
        for thing in things[:-1]:
            world.add(thing)
        world.add(things[-1], firefighter(), knows=["fire"])

    def finish(world):
        requests = happenings(world, "requested")
        run(world, 20)
        return [(round(each.time, 3), str(each)) for each in requests]

    things = [*house(jammed=True), Hand("ann", (0.5, 1.5))]
    with pineal.World(contract, HOUSE, strict=True) as world:
        begin(world, things)
        run(world, tenths / 10)
        world.save(tmp_path / "save")
        things, unbroken = copy.deepcopy(things), finish(world)
    with pineal.World(contract, HOUSE, strict=True) as world:
        begin(world, things)
        world.load(tmp_path / "save")
        assert finish(world) == unbroken
    assert not things[3].burning


@pytest.mark.parametrize(
    ("planner", "words"),
    [
        (Planner("p", "me.wod > 1"), "wood"),
        (Planner("p", "me.wood > 1", actions=["sow"]), "saw"),
        (Planner("p"), "has no goal"),
    ],
)
def test_mistakes_are_found_when_the_mind_is_made(planner, words):
    with pytest.raises(pineal.ContractError, match=words):
        planner.mind(contract)
