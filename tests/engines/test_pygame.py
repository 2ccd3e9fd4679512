"""Real pygame-ce, drawing on surfaces that no window shows."""

import os
import sys

import pytest
from support import ROOT, example, run
from wiring import assert_swapped, call, lacking

import pineal
from pineal.games.swap import Swap, minds

try:
    import pygame

    from pineal.engines.pygame import Group, Overlay, Position
except ImportError:
    pygame = None


@pytest.fixture
def game():
    return example("18_pygame_swap") if pygame else lacking("pygame-ce")


@pytest.fixture
def world():
    with pineal.World(Swap.contract, Swap.level, strict=True) as world:
        yield world


def count(surface, colour):
    return pygame.mask.from_threshold(surface, colour, (2, 2, 2, 255)).count()


@pytest.mark.slow
@pytest.mark.parametrize("host", ["inline", "process"])
def test_pygame_example_does_the_swap_and_draws_it(game, tmp_path, host):
    screen, path = pygame.Surface(game.WINDOW), tmp_path / "swap.rec"
    with pineal.World(Swap.contract, Swap.level, host=host, lockstep=True, strict=True, record=path) as world:
        house = game.House(world)
        house.debug = False
        house.draw(screen)
        assert count(screen, "#ff9d1e") > 100
        house.debug = True
        while house.fires[0].burning and world.time < 60:
            house.update(0.1)
            house.draw(screen)
        assert count(screen, "#ff9d1e") == 0
    assert_swapped(path)
    assert house.bob.rect.centerx > 7 * game.TILE


@pytest.mark.slow
def test_pygame_example_runs_its_own_loop_and_takes_clicks(game, tmp_path):
    program = """if True:
        import pygame, runpy
        pygame.display.init()
        pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(300, 300), button=1))
        frames = iter([pygame.USEREVENT, pygame.USEREVENT, pygame.QUIT])
        pygame.display.flip = lambda flip=pygame.display.flip: (flip(), pygame.event.post(pygame.Event(next(frames))))
        runpy.run_path("examples/18_pygame_swap.py", run_name="__main__")
    """
    env = os.environ | {"SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    ran = call(sys.executable, "-c", program, "--record", path := tmp_path / "swap.rec", cwd=ROOT, env=env)
    assert (ran.stdout, ran.stderr) == ("A fire still burns.\n", "")
    with pineal.Recording(path) as recording:
        assert tuple(recording.state()["fire 2"]["pos"]) == (3.5, 3.5)


@pytest.mark.parametrize("to", [(5.5, 2.5), (0.5, 2.5)])
def test_pygame_rect_of_whole_pixels_walks_at_the_same_speed_both_ways(game, world, to):
    class Firefighter(pygame.sprite.Sprite):
        id, role, tool, pos = "ann", "opener", "axe", Position(8)

    ann = Firefighter()
    ann.rect, ann.pos = pygame.Rect(0, 0, 8, 8), (3, 2.5)
    Group(world).add(ann)
    world.request(ann, "goto", to)
    run(world, 1, dt=1 / 60)  # A quarter of a pixel a frame.
    assert abs(ann.rect.centerx - 24) == pytest.approx(16, abs=1)
    ann.rect.center = (16, 8)
    assert ann.pos == (2, 1)


def test_pygame_group_and_world_keep_in_step(game, world):
    crew, things, drawn = Group(world, minds.crew), Group(world), pygame.sprite.Group()
    ann = game.Firefighter("ann", (1.5, 1.5), crew, role="opener", tool="axe")
    fires = [game.Fire(f"fire {n}", (n + 0.5, 0.5), things, drawn, burning=True) for n in range(3)]
    world.step(0.1)
    assert len(world.view(ann).all("Fire")) == 3
    fires[0].kill()
    world.remove("fire 1")
    world.step(0.1)
    assert [fire.id for fire in world.view(ann).all("Fire")] == ["fire 2"]
    assert things.sprites() == drawn.sprites() == fires[2:]
    things.add(fires[0])
    world.step(0.1)
    assert len(world.view(ann).all("Fire")) == 2


def test_pygame_sprite_that_does_not_fit_is_refused_and_left_out(game, world):
    things = Group(world)
    with pytest.raises(pineal.ContractError, match="burning"):
        things.add(game.Fire("fire", (1, 1)))
    with pytest.raises(TypeError, match="takes sprites"):
        things.add("fire")
    assert len(things) == 0


@pytest.mark.parametrize("layer", ["senses", "walls", "routes", "beliefs", "speech", "why"])
def test_pygame_overlay_draws_each_layer_and_follows_the_camera(game, world, layer):
    house = game.House(world)
    overlay, boxes = Overlay(world, 20, agent=house.bob, layers=layer), []
    run(world, 0.6)
    for offset in ((-300, -300), (-340, -300)):
        overlay.draw(glass := pygame.Surface((900, 700), pygame.SRCALPHA), offset)
        boxes.append(glass.get_bounding_rect())
    assert boxes[0].width > 0
    assert boxes[1].left - boxes[0].left == (0 if layer == "why" else 40)


def test_pygame_overlay_changes_nothing(game):
    def play(drawing):
        with pineal.World(Swap.contract, Swap.level) as world:
            house, happened = game.House(world), []
            world.listen(lambda happening: happened.append(str(happening)))
            for _ in range(60):
                house.update(0.1)
                if drawing:
                    house.overlay.draw(pygame.Surface((300, 200)), zoom=0.3)
            assert happened
            return happened, house.bob.pos

    assert play(True) == play(False)


def test_pygame_overlay_names_a_misspelt_layer(game, world):
    with pytest.raises(ValueError, match="'routes'"):
        Overlay(world, layers=["route"])
