"""The fragments that declare a contract and its actions."""

import math
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Annotated

import esper
import pytest
from docs.running import runs
from docs.setting import house, kind, perform, seen, settle
from support import run

import pineal

CORNER = """
    ...#....
    ...#....
    ........
"""


@runs("actions", "def pour")
def test_a_handler_that_lasts_fills_the_pot_in_five_seconds(doc):
    Cook, Pot, contract = kind("Cook"), kind("Pot", level=0.0), pineal.Contract()
    contract.expose(Cook, sight=5)
    contract.expose(Pot, "level")
    doc.run(contract=contract, Cook=Cook, Pot=Pot)
    world = doc.open(contract)
    pot = world.add(Pot("pot"))
    assert settle(world, world.request(world.add(Cook("cook")), "pour", pot)) == "succeeded"
    assert pot.level >= 1 and world.time == pytest.approx(5, abs=0.35)


@runs("actions", "def pick")
def test_gives_alone_picks_the_lock(doc):
    Thief, Door, contract = kind("Thief", picks=3), kind("Door", locked=True), pineal.Contract()
    contract.expose(Thief, "picks", sight=5)
    contract.expose(Door, "locked")
    doc.run(contract=contract, Thief=Thief, Door=Door)
    world = doc.open(contract)
    thief, door = world.add(Thief("thief")), world.add(Door("door"))
    settle(world, world.request(thief, doc.pick, door))
    assert (door.locked, thief.picks) == (False, 2)


@runs("actions", "def punch")
def test_an_animation_ends_the_punch_and_a_cancel_stops_it(doc):
    class Animated:
        def animate(self, name, when_done):
            self.playing, self.finish = name, when_done

        def stop_animation(self):
            self.playing = None

    Boxer, contract = kind("Boxer", Animated), pineal.Contract()
    contract.expose(Boxer, sight=50)
    doc.run(contract=contract, Boxer=Boxer)
    world = doc.open(contract)
    ali, joe = world.add(Boxer("ali")), world.add(Boxer("joe"))
    first = world.request(ali, "punch", joe)
    run(world, 1)
    assert (first.done, ali.playing) == (False, "punch")
    ali.finish()
    assert settle(world, first) == "succeeded"
    second = world.request(ali, "punch", joe)
    run(world, 1)
    second.cancel()
    assert (settle(world, second), ali.playing) == ("cancelled", None)


@runs("actions", "walk = me.start")
def test_a_plan_chops_and_then_walks(doc):
    h = house(doc)
    doc.open(h.contract).add(h.door)
    perform(doc.world, h.contract, h.ann, doc.plan())
    assert (h.door.open, h.ann.pos, doc.walk.state) == (True, (3, 4), "succeeded")


@runs("contract")
def test_the_contract_s_page_is_one_contract(doc):
    Guard = kind("Guard", alert=0, faction="red", hunger=1, pace=2.0, facing=0.0, asleep=False, hiding=False)
    Door, Room = kind("Door", open=False, locked=True), kind("Room", heat=200)

    @dataclass
    class Shot:
        pos: tuple
        weapon: str

    doc.run('static="faction"', contract=(contract := pineal.Contract()), Guard=Guard, Door=Door, Shot=Shot)
    world = doc.open(contract.copy())
    ann, _, _ = map(world.add, [Guard("ann"), Guard("bob", (3.5, 1.5)), Guard("behind", (-2, 0.5))])
    world.add(Door("door", (5.5, 0.5)))
    assert (seen(world, ann, "bob").faction, seen(world, ann, "behind")) == ("red", None)
    assert not hasattr(seen(world, ann, "bob"), "hunger") and not hasattr(seen(world, ann, "door"), "locked")

    contract.expose(Guard, "hiding")

    def emit(shot):  # The block emits into a world of the contract that it has just declared.
        world = doc.open(contract.copy())
        world.view(world.add(Guard("ann", asleep=True)))
        world.add(Guard("bob", (2.5, 0.5)))
        world.emit(shot)

    doc.run("world.emit", world=SimpleNamespace(emit=emit))
    assert seen(doc.world, "ann", "bob") is None
    assert [shot.weapon for shot in doc.world.view("ann").all(Shot)] == ["rifle"]

    Door, contract = kind("Door", angle=45), pineal.Contract()
    contract.expose(Guard, "alert", sight=20)
    contract.expose(Door)
    contract.expose(Room)
    doc.run("contract.derive", contract=contract, Door=Door, Room=Room)
    world = doc.open(contract)
    ann, _, _ = map(world.add, [Guard("ann"), Door("door", (12, 2)), Room("hall")])
    door, hall = seen(world, ann, "door"), seen(world, ann, "hall")
    assert (door.open, door.region, hall.feel, world.view(ann).body.dozing) == (True, "kitchen", "hot", False)
    run(world, 5.5)
    assert world.view(ann).body.dozing


@runs("entities", '"stats.hp"')
def test_paths_and_getters_read_a_sprite(doc):
    class Guard:
        name, alert, gun = "gus", 2, "pistol"
        stats, rect = SimpleNamespace(hp=7), SimpleNamespace(center=(3, 4))

    doc.run(contract=pineal.Contract(), Guard=Guard)
    doc.open(doc.contract).add(Guard())
    gus = seen(doc.world, "gus", "gus")
    assert (gus.pos, gus.alert, gus.hp, gus.armed) == ((3, 4), 2, 7, True)


@runs("entities", 'base="creature"')
def test_a_monster_that_is_a_number_walks_up_and_strikes(doc):
    @dataclass
    class Tile:
        x: float
        y: float

        centre = property(lambda tile: (tile.x + 0.5, tile.y + 0.5))

    def put(entity, place):
        esper.add_component(entity, Tile(place[0] - 0.5, place[1] - 0.5))

    def add(monster, _, kind):  # The block adds to a world of the contract that it has just declared.
        world = doc.open(doc.contract)
        hero = world.add(esper.create_entity(Tile(7, 4)), kind="creature")

        async def attack(me):
            assert me.beliefs.get(hero).hp == 5
            await me.do("strike", hero)

        perform(world, doc.contract, monster, attack, kind=kind)
        places.extend(esper.component_for_entity(each, Tile).centre for each in (monster, hero))

    places = []
    doc.names.update(esper=esper, Annotated=Annotated, Tile=Tile, put=put, hp_of=lambda entity: 5, brute=None)
    doc.run(contract=pineal.Contract(), world=SimpleNamespace(add=add))
    esper.clear_database()
    assert math.dist(*places) <= 1.5


@runs("entities", 'inside="holder"')
def test_a_coin_is_seen_once_its_chest_is_open(doc):
    Coin, Chest, Gem = kind("Coin", holder=None), kind("Chest", open=False, contents=[]), kind("Gem")
    h = house(doc)
    h.contract.expose(Gem)
    doc.run(Coin=Coin, Chest=Chest)
    world, gem = doc.open(h.contract), Gem("gem")
    chest = Chest("chest", (2, 2), contents=[gem])
    for each in (h.ann, chest, gem, Coin("coin", holder=chest)):
        world.add(each)
    assert [seen(world, "ann", id) for id in ("coin", "gem")] == [None, None]
    chest.open = True
    assert [seen(world, "ann", id).inside for id in ("coin", "gem")] == ["chest", "chest"]


@runs("entities", 'exits="exits"')
def test_a_character_goes_by_exits_and_hears_a_crash_next_door(doc):
    class Named:
        def __init__(self, id, **more):
            vars(self).update(more, id=id, name=id)

    class Room(Named): ...

    class Npc(Named): ...

    @dataclass
    class Crash:
        room: Room

    doc.run(contract=pineal.Contract(), Room=Room, Npc=Npc, Crash=Crash)
    doc.contract.sense(Npc, "hearing", range=2, walls=False)
    world, hall, cellar = doc.open(doc.contract), Room("hall"), Room("cellar")
    hall.exits, cellar.exits = {"down": cellar}, {"up": hall}
    for each in (hall, cellar):
        world.add(each)
    ned = world.add(Npc("ned", location=hall), knows=[Room])
    world.emit(Crash(cellar))
    world.step(0)
    assert [crash.inside for crash in world.view(ned).all(Crash)] == ["cellar"]
    settle(world, world.request(ned, "goto", cellar))
    assert ned.location is cellar and world.time == pytest.approx(2, abs=0.25)


@runs("entities", "placeless=True")
def test_a_job_is_known_to_its_guild_alone(doc):
    Worker, Job, contract = kind("Worker", guild=""), kind("Job", site=3, done=False, guild="masons"), pineal.Contract()
    contract.expose(Worker, "guild")
    doc.run(contract=contract, Job=Job, Bank=kind("Bank", rate=0.1))
    world = doc.open(contract)
    for each in (Worker("mason", guild="masons"), Worker("smith"), Job("wall", (900, 900)), doc.Bank("bank")):
        world.add(each)
    assert (seen(world, "mason", "wall").claimed_by, seen(world, "smith", "wall")) == (None, None)
    assert seen(world, "bank", "bank").pos is None


@runs("entities", "def conquer")
def test_a_nation_marches_all_its_units(doc):
    Nation, Unit, City = kind("Nation", gold=5), kind("Unit", owner="rome"), kind("City", owner="gaul", foes=[])
    contract = pineal.Contract()
    contract.expose(Unit, "owner", sight=9, speed=3)
    contract.expose(City, "owner")

    @contract.action(reach=1)
    def attack(me: Unit, city: City):
        city.foes.append(me.id)
        city.owner = me.owner if len(city.foes) == 2 else city.owner

    doc.run(contract=contract, ruler=pineal.Mind(contract), Nation=Nation, City=City, attack=attack)
    world = doc.open(contract)
    city, _, _ = map(world.add, [City("paris", (6, 0)), Unit("one"), Unit("two", (0, 3))])
    world.add(Nation("rome"), doc.ruler)
    run(world, 5)
    assert (city.owner, sorted(city.foes)) == ("rome", ["one", "two"])


@runs("entities", "def goto")
def test_the_game_s_own_goto_does_the_walking(doc):
    class Steered:
        def arrived_at(self, place):
            return self.pos == place

        def steer(self, place, dt):
            self.pos = min(self.pos[0] + 10 * dt, place[0]), place[1]

    Guard, contract = kind("Guard", Steered), pineal.Contract()
    contract.expose(Guard)
    doc.run(contract=contract, Guard=Guard)
    world = doc.open(contract)
    assert settle(world, world.request(gus := world.add(Guard("gus")), "goto", (5.0, 2.0))) == "succeeded"
    assert gus.pos == (5, 2)


@runs("senses", "loudness=25", "me.running")
def test_a_shot_and_a_runner_are_heard_round_a_corner(doc):
    Guard, Thief, contract = kind("Guard"), kind("Thief", running=False), pineal.Contract()
    Shot, Step = kind("Shot"), kind("Step", weight=60)
    contract.expose(Guard, sight=9, voice=9)
    doc.run(contract=contract, Guard=Guard, Thief=Thief, Shot=Shot, Step=Step, Door=kind("Door", open=False))
    world = doc.open(contract, pineal.Level.from_text(CORNER))
    view, thief = world.view(world.add(Guard("gus", (2.5, 0.5)))), world.add(Thief("tom", (4.5, 0.5)))
    for event in (Shot("shot", thief.pos), Step("light", thief.pos), Step("heavy", thief.pos, 120)):
        world.emit(event)
    assert seen(world, "gus", "tom") is None
    assert (len(view.all(Shot)), len(view.all(Step))) == (1, 1)
    thief.running = True
    assert seen(world, "gus", "tom").pos == thief.pos


@runs("senses", "def track")
def test_a_hound_follows_the_trail_to_a_fox_that_it_cannot_see(doc):
    Fox, Hound, contract = kind("Fox"), kind("Hound"), pineal.Contract()
    contract.expose(Hound, speed=4)
    doc.run(contract=contract, mind=pineal.Mind(contract), Fox=Fox, Hound=Hound)
    world = doc.open(contract, pineal.Level.from_text(CORNER))
    settle(world, world.request(fox := world.add(Fox("fox")), "goto", (7.5, 0.5)))
    hound = world.add(Hound("hound"), doc.mind)
    run(world, 6)
    assert math.dist(hound.pos, fox.pos) < 1


@runs("senses", "Scent(level")
def test_sound_and_scent_give_what_the_comments_say(doc):
    doc.run()
    assert (doc.left, *doc.towards, doc.strength, *doc.onward) == pytest.approx((2, -1, 0, 0.9125, 4.5, 1.5))
    assert "# 2.0, and (-1, 0)\n" in doc.blocks[0].text and "# 0.9125, and (4.5, 1.5)\n" in doc.blocks[0].text
