"""Pixel units, with pygame's own sprites, rects, vectors and collision."""

import math

import pygame
import pytest
from support import run
from world.stage import Stage, ending

import pineal

TILE = 32
HALL = "........\n........\n........"


class Hero(pygame.sprite.Sprite):
    def __init__(self, centre, rect=pygame.Rect, size=20):
        super().__init__()
        self.rect = rect(0, 0, size, size)
        self.rect.center = centre
        self.heading = pygame.Vector2(1, 0)
        self.friends = pygame.sprite.Group()


def stage(*props, level=HALL, **options):
    contract = pineal.Contract()
    contract.expose(Hero, *props, **{"pos": "rect.center", "sight": 200, "speed": 60, **options})
    return Stage(contract, level and pineal.Level.from_text(level, scale=TILE))


@pytest.mark.parametrize("rect", [pygame.Rect, pygame.FRect])
@pytest.mark.parametrize("goal", [(148, 48), (52, 48), (100, 0), (100, 96), (-20, -42)])
def test_a_slow_walk_takes_the_same_time_in_every_direction(rect, goal):
    world = stage(level=None, speed=20)
    ann = world.actor(Hero((100, 48), rect, 21), id="ann")
    assert ann.do("goto", goal, dt=1 / 60) is None
    assert world.time == pytest.approx(math.dist((100, 48), goal) / 20, abs=0.04)
    assert ann.body.rect.center == pytest.approx(goal, abs=1e-3)


def test_walls_and_ranges_are_in_pixels():
    world = stage(level="..#..\n..#..\n.....")
    world.add(Hero((112, 16)), id="bob")
    ann = world.actor(Hero((48, 16)), id="ann")
    assert ann.sees() == set()
    assert ann.do("goto", pygame.Vector2(144, 16), dt=1 / 30) is None
    assert (ann.body.rect.center, ann.sees()) == ((144, 16), {"bob"})


def test_a_vector_stays_a_vector_and_walking_turns_the_cone():
    world = stage(pos="spot", get={"facing": "heading"}, cone=90)
    ann, bob = Hero((0, 0)), Hero((0, 0))
    ann.spot, bob.spot = pygame.Vector2(112, 48), pygame.Vector2(16, 48)
    world.add(bob, id="bob")
    actor = world.actor(ann, id="ann")
    assert actor.sees() == set()
    actor.do("goto", (80, 48))
    assert (type(ann.spot), type(ann.heading)) == (pygame.Vector2, pygame.Vector2)
    assert (ann.spot, ann.heading, actor.sees()) == ((80, 48), (-1, 0), {"bob"})


def test_a_facing_from_a_getter_is_the_games_to_turn():
    world = stage(get={"facing": lambda hero: hero.heading}, cone=90)
    world.add(Hero((16, 48)), id="bob")
    ann = world.actor(Hero((112, 48)), id="ann")
    ann.do("goto", (80, 48))
    assert ann.sees() == set()
    ann.body.heading.rotate_ip(180)
    world.step(0.1)
    assert ann.sees() == {"bob"}


def test_a_heading_of_zero_leaves_the_cone_where_it_was():
    world = stage(get={"facing": "heading"}, cone=90)
    world.add(Hero((16, 48)), id="bob")
    ann = world.actor(Hero((112, 48)), id="ann")
    for heading in [(-1, 0), (0, 0)]:
        ann.body.heading.update(heading)
        world.step(0.1)
        assert ann.sees() == {"bob"}


def test_a_rect_and_a_group_are_properties():
    world = stage("rect", "friends")
    ann = Hero((16, 16))
    ann.friends.add(world.add(Hero((48, 16)), id="bob"))
    actor = world.actor(ann, id="ann")
    assert (actor.believes("ann", "rect"), actor.believes("ann", "friends")) == ((6, 6, 20, 20), ("bob",))


def slide(crate):
    def move(hero, place):
        for axis, value in zip(("centerx", "centery"), place, strict=True):
            before = getattr(hero.rect, axis)
            setattr(hero.rect, axis, value)
            if hero.rect.colliderect(crate):
                setattr(hero.rect, axis, before)

    return move


@pytest.mark.parametrize("speed", [20, 60, 200])
@pytest.mark.parametrize("size", [20, 32, 64])  # The last two stop on a cell's centre, and on its edge.
@pytest.mark.parametrize("beyond", [20, 100])
def test_a_body_held_back_by_the_games_move_is_stuck_and_never_said_to_arrive(speed, size, beyond):
    crate = pygame.Rect(96, 0, 32, 96)
    world = stage(move=slide(crate), speed=speed)
    ann = world.actor(Hero((48, 48), size=size), id="ann")
    stop = 96 - size // 2
    ann.do("goto", (stop, 48), dt=1 / 60)
    began = world.time
    failure = ann.do("goto", (stop + beyond, 48), dt=1 / 60)
    assert (failure.code, ann.body.rect.center) == ("stuck", (stop, 48))
    assert 2 <= world.time - began < 3.5


def test_collision_after_the_step_counts_too_and_a_short_hold_up_does_not():
    world = stage()
    ann = world.actor(Hero((16, 48)), id="ann")
    for held_for, expected in [(1.5, ("succeeded", "ok")), (5, ("failed", "stuck"))]:
        ann.body.rect.center = 16, 48
        walk, until = ann.start("goto", (80, 48)), world.time + held_for
        while not walk.done and world.time < until + 5:
            world.step(1 / 60)
            if world.time < until:
                ann.body.rect.right = min(ann.body.rect.right, 40)
        assert ending(walk) == expected


def test_a_body_that_slides_along_an_obstacle_gets_past_it():
    world = stage(level=None, move=slide(pygame.Rect(40, 0, 10, 40)))
    ann = world.actor(Hero((16, 16)), id="ann")
    assert ann.do("goto", (100, 100), dt=1 / 60) is None
    assert ann.body.rect.center == (100, 100)


@pytest.mark.parametrize("offset", [0, TILE // 2])
def test_a_game_that_snaps_to_tiles_is_not_stuck(offset):
    def snap(hero, place):
        hero.rect.center = [part // TILE * TILE + offset for part in place]

    world = stage(move=snap, speed=10)
    ann = world.actor(Hero((96 + offset, 32 + offset)), id="ann")
    for goal in [(144, 48), (48, 16)]:
        assert ann.do("goto", goal) is None
        assert ann.body.rect.center == (goal[0] - 16 + offset, goal[1] - 16 + offset)


def test_a_knock_back_is_walked_off():
    world = stage()
    ann = world.actor(Hero((16, 48)), id="ann")
    walk = ann.start("goto", (208, 48))
    run(world, 1)
    ann.body.rect.move_ip(-40, 20)
    run(world, 4)
    assert (walk.state, ann.body.rect.center) == ("succeeded", (208, 48))
