"""`follow`, `pursue`, `flee`, `wander` and `flock`."""

import math
from types import SimpleNamespace

import numpy as np
import pygame
import pytest
from support import run, script
from world.stage import Door, Item, Person, Stage, cast, ending

import pineal

OPEN = ("." * 30 + "\n") * 20
HOUSE = """
    ....#.......
    ....#.......
    ............
    ....#.......
    #########.##
    ............
    ............
"""
SPEEDS = {"speed": "me.hp", "sight": 20}


def trail(world, body, seconds, dt=0.1, until=lambda: False):
    places = []
    run(world, seconds, dt, until=lambda: places.append(body.pos) or until())
    return np.array(places, float)


def walked(places):
    return np.linalg.norm(np.diff(places, axis=0), axis=1).sum()


def test_a_follower_keeps_behind_its_leader_through_doorways_and_waits_with_it():
    world = Stage(cast(**SPEEDS), HOUSE)
    ann, bob = world.actor(Person("ann", (2.5, 0.5), hp=1.5)), world.actor(Person("bob", hp=2))
    following = bob.start("follow", "ann")
    ann.start("goto", (0.5, 6.5))
    gaps = []
    run(world, 25, until=lambda: gaps.append(math.dist(ann.body.pos, bob.body.pos)))
    assert (ann.body.pos, following.state) == ((0.5, 6.5), "pending")
    assert 0.45 < min(gaps) <= max(gaps) < 3
    assert gaps[-1] <= 1.5 + 1e-6


def test_a_follower_whose_leader_vanishes_fails():
    world = Stage(cast(**SPEEDS))
    world.add(Person("ann", (9, 0)))
    following = world.actor(Person("bob")).start("follow", "ann")
    world.remove("ann")
    run(world, 3)
    assert ending(following) == ("failed", "missing")


@pytest.mark.parametrize("level", [None, OPEN])
def test_offsets_make_a_formation_that_turns_with_the_leader(level):
    world = Stage(cast(**SPEEDS), level)
    lead = world.actor(Person("lead", (4.5, 4.5), hp=1))
    wings = [world.actor(Person(side, (1.5, 4.5 + side), hp=2)) for side in (-1, 1)]
    for wing in wings:
        wing.start("follow", "lead", offset=(-1, 2 * wing.body.id))
    lead.do("goto", (14.5, 4.5))
    assert [wing.body.pos for wing in wings] == [pytest.approx(p, abs=0.25) for p in [(13.5, 2.5), (13.5, 6.5)]]
    lead.do("goto", (14.5, 14.5))
    run(world, 1)
    assert [wing.body.pos for wing in wings] == [pytest.approx(p, abs=0.1) for p in [(16.5, 13.5), (12.5, 13.5)]]


@pytest.mark.parametrize("led_by", ["pineal", "the game"])
def test_a_formation_does_not_shake_in_whole_pixels(led_by):
    contract = pineal.Contract()
    contract.expose("Sprite", pos="rect.center", sight=300, speed="me.speed")
    world = Stage(contract, pineal.Level(np.ones((40, 60)), scale=16))
    lead, wing = (
        world.add(SimpleNamespace(id=id, speed=speed, rect=pygame.Rect(x, 200, 8, 8)), kind="Sprite")
        for id, speed, x in (("lead", 40, 200), ("wing", 60, 168))
    )
    world.request(wing, "follow", "lead", None, (-32, 32))
    if led_by == "pineal":
        world.request(lead, "goto", (900, 375))
    heights = []
    for frame in range(600):
        if led_by == "the game":
            lead.rect.topleft = 200 + frame * 0.64, 200 + frame * 0.16
        world.step(1 / 60)
        heights.append(wing.rect.centery)
    assert heights[-1] - heights[300] == pytest.approx(48, abs=3)
    assert (np.diff(heights[300:]) < 0).sum() <= (0 if led_by == "pineal" else 5)


def test_a_formation_files_through_a_doorway_and_forms_again():
    level = "\n".join("." * 8 + ("." if y == 4 else "#") * 4 + "." * 10 for y in range(9))
    world = Stage(cast(**SPEEDS), level)
    lead, wing = world.actor(Person("lead", (3.5, 4.5), hp=1)), world.actor(Person("wing", (2.5, 6.5), hp=2))
    wing.start("follow", "lead", offset=(-1, 2))
    lead.do("goto", (20.5, 4.5))
    run(world, 1)
    assert wing.body.pos == pytest.approx((19.5, 6.5), abs=0.1)


@pytest.mark.parametrize("level", [None, OPEN])
def test_a_pursuer_heads_its_quarry_off_and_so_catches_it_sooner(level):
    def chase(*action):
        contract = cast(**SPEEDS)

        @contract.action(reach=1)
        def touch(me: Person, other: Person): ...

        world = Stage(contract, level)
        hare, hound = world.actor(Person("hare", (0.5, 0.5), hp=2)), world.actor(Person("hound", (8.5, 12.5), hp=2.4))
        hare.start("goto", (29.5, 0.5))
        assert hound.do(*action) is None
        assert math.dist(hare.body.pos, hound.body.pos) < 1.3
        return world.time

    assert chase("pursue", "hare") < 0.85 * chase("touch", "hare")


def test_a_pursuer_goes_round_walls():
    world = Stage(cast(**SPEEDS), HOUSE)
    hare = world.add(Person("hare", (0.5, 6.5)))
    hound = world.actor(Person("hound", hp=3), knows=hare)
    assert hound.do("pursue", "hare") is None
    assert math.dist(hare.pos, hound.body.pos) <= 1 + 1e-6


@pytest.mark.parametrize("level", [None, OPEN])
@pytest.mark.parametrize("dt", [0.1, 2])
def test_fleeing_ends_at_a_safe_distance(level, dt):
    world = Stage(cast(**SPEEDS), level)
    wolf = world.add(Item("wolf", (9.5, 10.5)))
    ann = world.actor(Person("ann", (11.5, 10.5), hp=2))
    assert ann.do("flee", "wolf", distance=8, dt=dt) is None
    assert math.dist(ann.body.pos, wolf.pos) >= 8
    assert world.time <= 4


def test_one_who_flees_takes_the_door_and_not_the_corner():
    world = Stage(cast(**SPEEDS), HOUSE)
    ann = world.actor(Person("ann", (2.5, 3.5), hp=2))
    assert ann.do("flee", (0.5, 0.5), distance=8) is None
    assert ann.body.pos[0] > 7


def test_with_no_way_out_it_is_cornered_and_does_not_run_past_the_threat():
    world = Stage(cast(**SPEEDS), "." * 20)
    world.add(Item("wolf", (5.5, 0.5)))
    world.add(Door("door", (0.5, 0.5)))
    ann = world.actor(Person("ann", (3.5, 0.5), hp=2))
    failure = ann.do("flee", "wolf")
    assert (failure.code, failure.about, ann.body.pos) == ("cornered", "wolf", pytest.approx((1.5, 0.5), abs=0.5))


def test_fleeing_for_a_time_keeps_the_distance_from_a_threat_that_comes_on():
    world = Stage(cast(**SPEEDS))
    wolf, ann = world.actor(Person("wolf", (0, 0), hp=1)), world.actor(Person("ann", (6, 0), hp=2))
    wolf.start("follow", "ann", 0.5)
    fleeing, gaps = ann.start("flee", "wolf", 4, seconds=12), []
    run(world, 12, until=lambda: gaps.append(math.dist(ann.body.pos, wolf.body.pos)))
    assert (fleeing.state, min(gaps) > 3.5) == ("succeeded", True)


@pytest.mark.parametrize("dt", [1 / 30, 0.1, 1])
@pytest.mark.parametrize("scale", [1, 32])
def test_a_wanderer_roams_the_floor_for_its_seconds(dt, scale):
    level = pineal.Level.from_text(HOUSE, scale=scale)
    world = Stage(cast(speed=2 * scale), level)
    ann = world.actor(Person("ann", (7.5 * scale, 1.5 * scale)))
    wandering = ann.start("wander", 30)
    places = trail(world, ann.body, 40, dt, until=lambda: wandering.done) / scale
    assert (wandering.state, world.time) == ("succeeded", pytest.approx(30))
    cells = {(int(x), int(y)) for x, y in places}
    assert all(level.walkable[y, x] for x, y in cells)
    assert len(cells) > 12
    assert 40 < walked(places) <= 60 + 1e-6


@pytest.mark.parametrize("level", [None, OPEN])
def test_a_wanderer_keeps_near_its_home_and_goes_there_first(level):
    world = Stage(cast(speed=2, sight=30), level)
    fire = world.add(Item("fire", (15.5, 10.5)))
    ann = world.actor(Person("ann"))
    ann.start("wander", around="fire", distance=3)
    run(world, 10)
    places = trail(world, ann.body, 30)
    assert np.linalg.norm(places - fire.pos, axis=1).max() <= 3.01
    assert walked(places) > 45


def test_wandering_follows_from_the_seed():
    def end(seed):
        world = Stage(cast(), seed=seed)
        bodies = [world.add(Person(id, (0, 50 * id))) for id in range(2)]
        for body in bodies:
            world.request(body, "wander")
        run(world, 5)
        return [(x, y - 50 * body.id) for body in bodies for x, y in [body.pos]]

    assert end(1) == end(1) != end(2)
    assert math.dist(*end(1)) > 0.1


def test_a_flock_comes_to_move_as_one_and_keeps_its_spacing():
    world = Stage(cast(speed=2, sight=8))
    mind, rng = script(world.contract, flock), np.random.default_rng(1)
    birds = [world.add(Person(id, tuple(pos)), mind) for id, pos in enumerate((rng.random((12, 2)) * 8).tolist())]
    run(world, 15)
    before = np.array([bird.pos for bird in birds])
    run(world, 1)
    after = np.array([bird.pos for bird in birds])
    assert np.linalg.norm((after - before).mean(axis=0)) > 1.6
    assert np.linalg.norm(after - after.mean(axis=0), axis=1).max() < 6
    assert (np.linalg.norm(after[:, None] - after, axis=-1) + 9 * np.eye(12)).min() > 0.45


async def flock(me):
    await me.do("flock")


@pytest.mark.parametrize(
    ("args", "code", "words"),
    [
        (("follow", "nobody"), "unknown_target", "does not know where nobody is"),
        (("follow", "ann"), "bad_arguments", "ann cannot follow itself"),
        (("flee", (1, 1), -2), "bad_arguments", "flee's distance must be a number, 0 or more"),
        (("flee", {"x": 1}), "bad_arguments", "a place is an entity or a point"),
        (("wander", "long"), "bad_arguments", "wander's seconds must be a number"),
        (("explore",), "not_allowed", "make its mind with explore=True"),
        (("folow", "ann"), "unknown_action", "did you mean 'follow'?"),
    ],
)
def test_a_bad_move_is_refused_with_its_cause(args, code, words):
    failure = Stage(cast(), HOUSE).actor(Person("ann")).do(*args)
    assert failure.code == code
    assert words in failure.reason


def test_why_names_the_arguments_of_a_move():
    world = Stage(cast())
    mind = pineal.Mind(world.contract)

    @mind.goal(when=True)
    async def loiter(me):
        await me.do("wander", distance=3)

    world.add(Person("ann"), mind)
    run(world, 1)
    assert 'ann is doing "wander distance=3"' in str(world.why("ann"))


def test_a_class_with_no_speed_cannot_wander():
    assert Stage(cast(speed=None)).actor(Person("ann")).do("wander").code == "no_speed"


def test_the_games_own_action_or_goal_takes_the_name():
    contract = cast()

    @contract.action
    def flee(me: Person):
        return "vanished"

    def equip(mind):
        @mind.goal
        async def follow(me, way: str):
            return way

        mind.agree("follow")

    world = Stage(contract)
    ann = world.actor(Person("ann"))
    world.actor(Person("bob", (2, 0)), mind=equip)
    assert ann.do("flee") == "vanished"
    assert ann.call(lambda me: me.request("bob", "follow", "north")) == "north"


def test_moves_use_the_games_own_goto():
    contract = cast(speed=None, sight=20)

    @contract.action
    def goto(me: Person, place: tuple[float, float]):
        while (gap := math.dist(me.pos, place)) > 0:
            share = min(3 * (yield) / gap, 1)
            me.pos = tuple(a + (b - a) * share for a, b in zip(me.pos, place, strict=True))

    world = Stage(contract)
    wolf, ann = world.add(Item("wolf", (0, 0))), world.actor(Person("ann", (1, 0)))
    assert ann.do("flee", wolf.pos, 6) is None
    assert math.dist(ann.body.pos, wolf.pos) >= 6
    ann.start("wander")
    assert walked(trail(world, ann.body, 5)) > 8


def test_in_turns_a_wanderer_hops_from_tile_to_tile():
    world = Stage(cast(), HOUSE)
    ann = world.add(Person("ann", (7, 1)))
    world.request(ann, "wander")
    places = [ann.pos]
    for _ in range(30):
        world.turn("ann")
        places.append(ann.pos)
    assert all(type(x) is type(y) is int and HOUSE.split()[y][x] == "." for x, y in places)
    assert np.abs(np.diff(places, axis=0)).max() == 1
    assert len(set(places)) > 6


def test_among_rooms_one_flees_and_wanders_by_the_exits():
    contract = pineal.Contract()
    contract.expose("Room", exits="exits")
    contract.expose("Mob", inside="room", sight=1, speed=1)
    world = Stage(contract)
    for number in range(6):
        exits = [f"room {other}" for other in (number - 1, number + 1) if 0 <= other < 6]
        world.add(SimpleNamespace(id=f"room {number}", exits=exits), kind="Room")
    world.add(SimpleNamespace(id="troll", room="room 0"), kind="Mob")
    ann = world.actor(SimpleNamespace(id="ann", room="room 0"), kind="Mob")
    assert (ann.do("flee", "troll", 3), ann.body.room) == (None, "room 3")
    ann.start("wander", distance=1)
    visited = set()
    run(world, 20, until=lambda: visited.add(ann.body.room))
    assert visited == {"room 2", "room 3", "room 4"}


def test_a_save_keeps_a_moves_time_and_home():
    def begin(pos):
        world = Stage(cast(speed=3))
        return world, world.add(Person("ann", pos))

    world, ann = begin((0, 0))
    world.request(ann, "wander", 20, None, 2)
    run(world, 8)
    saved = world.save()
    world, ann = begin(ann.pos)
    world.load(saved)
    assert np.linalg.norm(trail(world, ann, 11.9), axis=1).max() <= 2.01
    last = trail(world, ann, 2)
    assert walked(last[:2]) > 0 == walked(last[1:])
