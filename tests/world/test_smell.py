"""Trails, and the noses that follow them."""

import math
from dataclasses import dataclass

import numpy as np
import pytest
from support import run, script
from world.house import House, Npc
from world.stage import Door, Stage

import pineal
from pineal import Trail
from pineal.record.digest import Digest

MAZE = """
    ...#.....#...
    .#.#.###.#.#.
    .#...#...#.#.
    .#####.###.#.
    .....#.....#.
    .###.#####.#.
    .............
"""
FLIGHT = [(2.5, 0.5), (4.5, 0.5), (8.5, 2.5), (10.5, 6.5), (0.5, 6.5), (4.5, 4.5), (4.5, 6.5), (12.5, 6.5), (12.5, 0.5)]
LANE = "." * 30
TRAIL = "fox's trail"


@dataclass
class Fox:
    id: str = "fox"
    pos: tuple = (0.5, 0.5)
    wading: bool = False


@dataclass
class Hound:
    id: str = "hound"
    pos: tuple = (0.5, 0.5)


def hunt(trail=60, **nose):
    contract = pineal.Contract()
    contract.expose(Fox, speed=6, trail=trail, radius=0)  # So that a hound can stand where the trail ends.
    contract.expose(Hound, speed=4, voice=50, radius=0)
    contract.expose(Door, blocks="not me.open")
    contract.sense(Hound, "smell", **{"range": 2, **nose})
    return contract


async def flee(me):
    await me.do("goto", FLIGHT)


async def track(me):
    trail = await me.find("Trail", kind="Fox")
    while trail.leads:
        await me.do("goto", trail.leads)
    await me.do("goto", trail)


def chase(contract=None, dt=0.1, **options):
    """The fox has run its course, and the hound is put where it began."""
    world = Stage(contract or hunt(), MAZE, **options)
    fox = world.add(Fox(), script(world.contract, flee))
    run(world, 12, dt)
    assert fox.pos == FLIGHT[-1]
    return world, world.add(Hound(), script(world.contract, track))


def laid(world, *xs, dt=1):
    fox = world.add(Fox(pos=(xs[0], 0.5)))
    world.step(0)
    for x in xs[1:]:
        fox.pos = (x, 0.5)
        world.step(dt)
    return fox


@pytest.mark.parametrize("dt", [0.02, 0.25, 1])
@pytest.mark.parametrize("nose", [{"range": 0.1}, {}, {"range": 3, "walls": "around"}])
def test_a_hound_tracks_a_fox_that_it_has_never_seen(nose, dt):
    world, hound = chase(hunt(**nose), dt)
    run(world, 45, dt, until=lambda: hound.pos == FLIGHT[-1])
    assert hound.pos == FLIGHT[-1]
    assert world.view(hound).get("fox") is None


def test_a_goal_takes_a_trail_and_one_goto_follows_it():
    world = Stage(hunt(), MAZE)
    world.add(Fox(), script(world.contract, flee))
    run(world, 12)
    mind = pineal.Mind(world.contract)

    @mind.goal("follow {trail}", when="trail.of == 'fox' and trail.strength > 0.1")
    async def follow(me, trail: Trail):
        await me.do("goto", trail)

    hound = world.add(Hound(), mind)
    run(world, 1)
    assert "follow fox's trail" in str(world.why(hound))
    assert "smelt at" in str(world.why(hound))
    run(world, 20)
    assert hound.pos == FLIGHT[-1]


def test_it_tells_whose_how_old_and_where_to_and_then_fades():
    world = Stage(hunt(10), LANE)
    laid(world, 0.5, 10.5, dt=5)
    hound = world.actor(Hound())
    (trail,) = hound.beliefs.all(Trail)
    assert (trail.of, trail.kind, trail.pos, trail.leads) == ("fox", "Fox", (2.5, 0.5), (3.5, 0.5))
    assert (trail.laid, trail.fades, trail.strength) == pytest.approx((1.25, 11.25, 0.625))
    world.step(6.2)
    assert hound.beliefs.all(Trail) == [trail]
    world.step(0.1)
    assert hound.beliefs.all(Trail) == []
    assert hound.do("goto", trail).code == "missing"


def test_a_hound_that_comes_too_late_finds_nothing():
    world, hound = chase(hunt(5))
    run(world, 10)
    assert hound.pos == (0.5, 0.5)


def test_it_stays_fresh_under_its_maker_and_fades_once_that_has_gone():
    world = Stage(hunt(4), LANE)
    fox, hound = laid(world, 1.5), world.actor(Hound())
    run(world, 70, 0.5)
    (trail,) = hound.beliefs.all(Trail)
    assert (trail.strength, trail.leads, trail.laid >= 69) == (1, None, True)
    world.remove(fox)
    run(world, 3.5, 0.5)
    assert hound.beliefs.all(Trail) == [trail]
    run(world, 1, 0.5)
    assert hound.beliefs.all(Trail) == []


def test_walls_and_shut_doors_keep_it_from_a_nose():
    world = Stage(hunt(range=9), "...\n###\n...")
    gate = world.add(Door("gate", (1.5, 0.5)))
    laid(world, 2.5)
    near, beyond = world.actor(Hound("near")), world.actor(Hound("beyond", (2.5, 2.5)))
    assert near.beliefs.all(Trail) == []
    gate.open = True
    world.step(0)
    assert (near.beliefs.all(Trail), beyond.beliefs.all(Trail)) == ([TRAIL], [])


@pytest.mark.parametrize("escape", ["jump", "wade"])
def test_a_fox_can_break_its_trail(escape):
    world = Stage(hunt("0 if me.wading else 60"), LANE)
    fox = laid(world, 0.5, 3.5)
    fox.wading = escape == "wade"
    for x in (6.5, 9.5) if fox.wading else (25.5,):
        fox.pos = (x, 0.5)
        world.step(0.1)
    fox.wading = False
    hound = world.add(Hound(), script(world.contract, track))
    run(world, 9)
    assert hound.pos == (3.5, 0.5)
    assert (world.view(hound).get(TRAIL).pos, world.view(hound).get(TRAIL).leads) == ((3.5, 0.5), None)


def test_a_nose_can_be_choosy_and_ignores_its_own_trail():
    contract = hunt(when="it.of != 'vixen'")
    contract.expose(Hound, trail=9)
    world = Stage(contract)
    for fox in (Fox(), Fox("vixen")):
        world.add(fox)
    assert world.actor(Hound()).beliefs.all(Trail) == [TRAIL]


def test_subscriptions_looking_and_forgetting():
    world = Stage(hunt(), LANE)
    hound = world.actor(Hound())
    hound.call(lambda me: me.unsubscribe(Trail))
    laid(world, 0.5, 5.5)
    assert hound.beliefs.all(Trail) == []
    assert hound.call(lambda me: me.look(Trail)) == [TRAIL]
    hound.call(lambda me: (me.beliefs.forget(TRAIL), me.subscribe(Trail)))
    world.step(0)
    assert hound.believes(TRAIL, "pos") == (2.5, 0.5)


def test_one_hound_tells_another_who_takes_it_up():
    world = Stage(hunt(20), LANE)
    laid(world, 10.5, 20.5)
    first, second = world.actor(Hound("first", (10.5, 0.5))), world.actor(Hound("second"))
    first.tell("second", first.beliefs.get(TRAIL))
    run(world, 0.3)
    assert second.beliefs.source(TRAIL) == ("told", "first")
    assert second.do("goto", TRAIL) is None
    assert second.body.pos == (20.5, 0.5)


def test_a_new_level_has_no_trails():
    world = Stage(hunt(), LANE)
    laid(world, 0.5, 9.5)
    hound = world.actor(Hound())
    world.set_level(pineal.Level.from_text(LANE))
    world.step(0.1)
    assert hound.beliefs.elsewhere(TRAIL)
    assert world.actor(Hound("late")).beliefs.all(Trail) == []
    assert world.actor(Hound("near", (8.5, 0.5))).believes(TRAIL, "pos") == (9.5, 0.5)


def test_it_works_in_turns():
    world = Stage(hunt(), MAZE)
    fox, hound = world.add(Fox(), script(world.contract, flee)), Hound()
    for turn in range(90):
        world.turn(fox)
        if turn == 3:
            world.add(hound, script(world.contract, track))
        if turn >= 3:
            world.turn(hound)
    assert hound.pos == fox.pos == FLIGHT[-1]


def test_a_distant_hound_keeps_to_the_trail():
    world, hound = chase()
    world.focus((500, 500), beyond=10)
    run(world, 30)
    assert (hound.pos, world.stats.distant) == (FLIGHT[-1], 2)


def test_it_works_from_the_games_arrays():
    world, pos = Stage(hunt(), LANE), np.array([[0.5, 0.5]])
    world.use_arrays(Fox, pos=pos)
    world.add(0, kind=Fox)
    for pos[0, 0] in (0.5, 4.5, 8.5):
        world.step(0.1)
    hound = world.add(Hound(), script(world.contract, track))
    run(world, 4)
    assert hound.pos == (8.5, 0.5)


def test_among_rooms_it_leads_from_room_to_room():
    def more(contract):
        contract.expose(Npc, trail=30)
        contract.sense(Npc, "smell", range=1)

    async def leave(me):
        await me.do("goto", "d")

    async def follow(me):
        trail = await me.find(Trail, of="fox")
        while trail.leads:
            await me.do("goto", trail.leads)

    world = House(more, speed=2)
    world.add(Npc("fox", "a"), script(world.contract, leave))
    run(world, 4, 1)
    world.load(world.save())
    hound = world.add(Npc("hound", "a"), script(world.contract, follow))
    run(world, 4)
    assert (hound.location, world.view(hound).get(TRAIL).inside) == ("d", "d")


def story(*, reload=False, **options):
    world, hound = chase(hunt(25), **options)
    with world:
        world.listen(digest := Digest())
        told = []
        for step in range(150):
            world.step(0.1)
            if reload and step % 20 == 7:
                world.load(world.save())
            trail = world.view(hound).get(TRAIL)
            told.append((hound.pos, trail.pos, trail.laid, trail.strength))
        assert hound.pos == FLIGHT[-1]
        return told, str(digest)


def test_a_run_is_the_same_on_either_host():
    assert story(host=pineal.Process(1), lockstep=True) == story()


def test_trails_survive_a_save():
    world = Stage(hunt(), LANE)
    laid(world, 0.5, 9.5)
    other = Stage(hunt(), LANE)
    other.add(Fox(pos=(9.5, 0.5)))
    other.load(world.save())
    hound = other.add(Hound(), script(other.contract, track))
    run(other, 4)
    assert hound.pos == (9.5, 0.5)


def test_a_chase_that_is_saved_and_loaded_on_the_way_keeps_within_a_cell_of_one_that_is_not():
    (loaded, _), (unbroken, _) = story(reload=True), story()
    assert max(math.dist(a[0], b[0]) for a, b in zip(loaded, unbroken, strict=True)) < 1
    assert loaded[-1][:2] == unbroken[-1][:2]


def test_misuse_is_explained():
    contract = pineal.Contract()
    contract.expose(Fox, trail=5)
    with pytest.raises(pineal.ContractError, match="sensed by 'smell', which no class has"):
        Stage(contract)
    with pytest.raises(pineal.ContractError, match="0 or more"):
        contract.expose(Hound, trail=-1)
    contract = pineal.Contract()
    contract.expose("Trail")
    with pytest.raises(pineal.ContractError, match="rename your class Trail"):
        contract.expose(Fox, trail=5)
