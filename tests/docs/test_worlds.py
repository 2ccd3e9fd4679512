"""The fragments that drive a world."""

import contextlib
import functools
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from docs.running import runs
from docs.setting import house, kind, seen, settle
from hosts.yard import hurry
from inspector.visits import ask, until
from peers import Host
from support import ROOT, happenings, run
from wiring import TOKEN

import pineal
from pineal.games.swap import Swap


@runs("world", "while playing")
def test_the_loop_walks_the_route_that_it_was_given(doc):
    class Playing:
        def __bool__(self):
            return doc.world.time < 4

    h = house(doc)

    @h.crew.goal(when=True, every=None)
    async def patrol(me):
        for point in me.params["route"]:
            await me.do("goto", point)

    doc.run(playing=Playing(), dt=0.1)
    assert h.ann.pos == (8, 1)


@runs("world", "select_actions")
def test_the_policy_starts_the_boss_first_and_twenty_in_all(doc):
    h = house(doc)
    world = doc.open(h.contract)
    started = happenings(world, "started")
    for id in [*range(25), "boss"]:
        world.request(world.add(h.Firefighter(id)), "goto", (5, 5))
    doc.run()
    world.step(0.1)
    assert (started[0].who, len(started)) == ("boss", 20)


@runs("control", "deed = world.request")
def test_a_player_acts_speaks_and_sees(doc):
    h, drawn = house(doc), []
    h.contract.action(name="open", reach=1.5)(h.push)
    world = doc.open(h.contract)
    for each in (h.door, h.ann, h.bob):
        world.add(each, knows=[h.door] if each is not h.door else ())
    world.step(0)
    doc.run(player=h.ann, guard=h.bob, draw=drawn.append)
    assert {h.door.pos, h.bob.pos} <= set(drawn)
    assert (settle(world, doc.deed), h.door.open) == ("succeeded", True)
    assert [list(each.content) for each in world.view(h.bob).messages()] == [["Look at", "door"]]


@runs("control", "world.turn")
def test_each_monster_walks_in_its_turn(doc):
    h = house(doc)

    @h.crew.goal(when=True)
    async def advance(me):
        await me.do("goto", (11.5, me.body.pos[1]))

    world = doc.open(h.contract, h.level)
    doc.run(monsters=[world.add(each, h.crew) for each in (h.ann, h.bob)])
    assert (h.ann.pos, h.bob.pos) == ((4.5, 0.5), (4.5, 3.5))


@runs("saves", "slot1.pineal")
def test_a_new_world_goes_on_from_the_save(doc, monkeypatch):
    h, load = house(doc), pineal.World.load

    @h.crew.goal("cross the yard", when=True, every=None)
    async def cross(me):
        await me.do("goto", (11.5, 0.5))

    def restore_and_load(world, path):  # What the block's `...` leaves to the game.
        world.add(h.ann, h.crew)
        load(world, path)

    (first := doc.open(h.contract, h.level)).add(h.ann, h.crew)
    run(first, 1)
    monkeypatch.setattr(pineal.World, "load", restore_and_load)
    doc.run()
    assert doc.world is not first and doc.world.time == pytest.approx(1)
    run(doc.world, 2.2)
    assert h.ann.pos == (11.5, 0.5)


GUARDS = """
import pineal
from __main__ import contract

guards = pineal.Mind(contract)


@guards.goal("{}", when=True)
async def watch(me):
    await me.sleep(60)
"""


@runs("saves", "world.reload")
def test_a_mind_is_reloaded_from_its_file_and_then_replaced(doc, monkeypatch):
    h, goals = house(doc), []
    Path("night_guards.py").write_text(GUARDS.format("doze"))
    monkeypatch.syspath_prepend(Path.cwd())
    guards = __import__("night_guards").guards

    def look():
        run(world, 0.3)
        goals.append(world.why("ann").goal)

    def make_guards():
        look()
        exec(GUARDS.format("walk the walls"), names := {})
        return names["guards"]

    (world := doc.open(h.contract)).add(h.ann, guards)
    look()
    Path("night_guards.py").write_text(GUARDS.format("keep watch"))
    doc.run(guards=guards, make_guards=make_guards)
    look()
    del sys.modules["night_guards"]
    assert goals == ["doze", "keep watch", "walk the walls"]


@runs("scale", "use_marks")
def test_only_a_marked_tree_is_read(doc):
    Tree, Villager, contract = kind("Tree", fruit=5), kind("Villager"), pineal.Contract()
    contract.expose(Tree, "fruit")
    contract.expose(Villager, sight=5)
    world = doc.open(contract)
    tree, ann = world.add(Tree("tree")), world.add(Villager("ann"))
    assert seen(world, ann, "tree").fruit == 5
    doc.run(Tree=Tree, Villager=Villager, tree=tree)
    assert seen(world, ann, "tree").fruit == 4
    tree.fruit = 0
    assert seen(world, ann, "tree").fruit == 4


@runs("scale", "use_arrays")
def test_boids_are_read_from_their_arrays(doc):
    contract = pineal.Contract()
    contract.expose("Boid", "hp", sight=9, cone=180)
    world = doc.open(contract)
    doc.names.update(positions=np.array([(0.0, 0.0), (3.0, 0.0)]), headings=np.zeros(2), hit_points=np.array([5, 7]))
    doc.run(mind=pineal.Mind(contract), velocities=np.array([(0, 0), (2, 4)]), dt=0.5)
    assert (seen(world, 0, 1).pos, seen(world, 0, 1).hp, seen(world, 1, 0)) == ((4, 2), 7, None)


@runs("scale", "world.focus", "decisions=1", ">>> print(world.stats)")
def test_a_far_agent_is_distant_and_has_no_past_and_the_statistics_say_so(doc):
    h = house(doc)
    world = doc.open(h.contract)
    doc.run("world.focus", "decisions=1", player=world.add(h.ann))

    @doc.mind.goal(when=True)
    async def pace(me):
        await me.do("goto", (me.body.pos[0] + 2, 0))

    world.add(h.Firefighter("near"), doc.mind)
    world.add(h.Firefighter("far", (100, 0)), doc.mind)
    run(world, 3)
    assert (world.stats.distant, world.view("near").history("near", "pos")) == (1, [])
    shown, real = doc.text(">>> print").splitlines()[1:-1], str(world.stats).splitlines()
    assert real[0].endswith(" agents (1 distant), 30 steps") and real[1] == shown[1]
    assert [line[:12] for line in real[2:4]] == [line[:12] for line in shown[2:]]


@pytest.mark.slow
@runs("hosts")
def test_a_general_thinks_in_a_worker_of_its_own(doc):
    doc.run(contract=Swap.contract, level=Swap.level)

    @doc.general.goal("take the field", when=True, every=None)
    async def advance(me):
        await me.do("goto", (4.5, 0.5))

    body = {"id": "ann", "pos": (0.5, 0.5), "role": "opener", "tool": "axe"}
    doc.world.add(body, doc.general, kind="Firefighter")
    hurry(doc.world, lambda: body["pos"][0] > 1, dt=0.001)
    assert [worker.agents for worker in doc.world.stats.workers if worker.agents] == [1]


@runs("engines", "with_name")
def test_the_minds_file_loads_the_contract_beside_it(doc):
    Path("contract.yaml").write_bytes((ROOT / "src/pineal/games/swap/contract.yaml").read_bytes())
    doc.run(Path=Path)

    @doc.crew.goal("look busy", when=True)
    async def linger(me):
        await me.sleep(5)

    world = doc.open(Swap.contract)
    world.add({"id": "ann", "pos": (0, 0), "role": "opener", "tool": "axe"}, doc.crew, kind="Firefighter")
    world.step(0.1)
    assert world.why("ann").goal == "look busy"


@runs("engines", "pineal.accept")
def test_the_game_waits_for_a_host_which_then_walks_its_body(doc, monkeypatch):
    def host():
        with Host(servers[0].url) as peer:
            peer.ask("ann", "do", action="goto", args=[[3, 0.5]])
            while "ann" not in peer.beliefs or not peer.endings:
                peer.take()
                peer.reply()
            peer.send({"type": "bye"})

    def accept_on_a_free_port(*args):
        servers.append(server := accept(*args, port=0, token=TOKEN))
        server.wait = functools.partial(server.wait, 120)
        thread.start()
        return server

    h, accept, servers, thread = house(doc), pineal.accept, [], threading.Thread(target=host, daemon=True)
    monkeypatch.setattr(pineal, "accept", accept_on_a_free_port)
    world = doc.open(h.contract, lockstep=True)
    doc.run()
    run(world, 5, until=lambda: not thread.is_alive())
    assert h.ann.pos == (3, 0.5)


@pytest.mark.slow
@runs("inspector", "looks = ")
def test_the_inspector_takes_the_looks(doc):
    h = house(doc)
    doc.run()
    with contextlib.closing(pineal.inspect(doc.open(h.contract), browser=False, looks=doc.looks)) as page:
        doc.world.step(0.1)
        until(page.url, lambda answer: True)
        assert [look["shape"] for look in ask(page.url, "about")["looks"]] == ["flame", "none", "area"]
