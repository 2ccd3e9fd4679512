import pygame
import pytest
from support import example, happenings

import pineal


@pytest.fixture
def stealth():
    return example("03_stealth")


@pytest.fixture
def game(stealth):
    with pineal.World(stealth.contract, strict=True) as world:
        yield stealth.Stealth(world)


def frames(game, count, *keys, until=lambda: False):
    for _ in range(count):
        if until():
            return
        game.update(*keys)


def guard_of(game):
    return game.guards.sprites()[0]


def test_a_guard_walks_his_round_both_ways_at_under_a_pixel_a_frame(game):
    guard, places = guard_of(game), []
    for _ in range(8 * 60):
        game.update()
        places.append(guard.rect.centerx)
    out, back = places.index(max(places)), places.index(min(places), places.index(max(places)))
    assert (min(places), max(places)) == (10 * 32 + 16, 16 * 32 + 16)
    assert out == pytest.approx(6 * 32 / 55 * 60, abs=3)
    assert back - out == pytest.approx(out, abs=3)


def test_a_stun_interrupts_a_guard_who_then_goes_on_with_his_round(game):
    guard, ended = guard_of(game), happenings(game.world, "ended")
    frames(game, 60)
    game.player.rect.center = (guard.rect.centerx - 60, guard.rect.centery)
    game.update(0, 0, True)
    stood = guard.rect.center
    frames(game, 170)
    assert guard.rect.center == stood
    assert [each.data["code"] for each in ended if each.who == guard.name] == ["interrupted"]
    frames(game, 40)
    assert guard.rect.centerx > stood[0]


def test_an_attack_cannot_be_cancelled_in_mid_swing(game):
    guard, ended = guard_of(game), happenings(game.world, "ended")
    game.player.rect.center = (guard.rect.centerx + 70, guard.rect.centery)
    frames(game, 300, until=lambda: guard.frames_left == 15)
    game.update(0, 0, True)
    frames(game, 150)
    assert [each.data["state"] for each in ended if each.data["action"] == "swing"] == ["succeeded"]
    assert game.player.health == 2


def test_a_stun_stops_an_attack_that_is_still_closing_in(game):
    guard, ended = guard_of(game), happenings(game.world, "ended")
    game.player.rect.center = (guard.rect.centerx + 75, guard.rect.centery)
    frames(game, 10)
    game.update(0, 0, True)
    assert [each.data["code"] for each in ended if each.data["action"] == "swing"] == ["interrupted"]


@pytest.mark.parametrize(("takes_the_gem", "caption"), [(False, "pip: We left gem 1 behind!"), (True, "")])
def test_the_companion_keeps_its_memory_on_the_next_floor(game, takes_the_gem, caption):
    frames(game, 32, 1, 0)
    frames(game, 32 if takes_the_gem else 0, 0, 1)
    frames(game, 30)
    game.player.rect.center = game.stairs.rect.center
    frames(game, 5)
    assert (game.pip.floor, game.caption) == (1, caption)
    assert game.world.view(game.pip).get("gem 1").pos == (112, 112)


def test_the_companion_follows_round_the_walls_and_nobody_enters_one(game):
    for count, keys in ((48, (0, 1)), (64, (1, 0)), (1, (0, 0)), (50, (1, 0)), (90, (0, 0))):
        for _ in range(count):
            game.update(*keys)
            assert not any(
                pygame.sprite.spritecollideany(s, game.walls) for s in (game.pip, game.player, guard_of(game))
            )
    assert game.player.rect.centerx > 8 * 32
    assert pygame.Vector2(game.pip.rect.center).distance_to(game.player.rect.center) <= 48


def test_the_companion_slides_past_a_door_post_that_catches_it(game):
    for count, keys in ((48, (0, 1)), (110, (1, 0)), (40, (0, -1)), (120, (0, 0))):
        frames(game, count, *keys)
    assert pygame.Vector2(game.pip.rect.center).distance_to(game.player.rect.center) <= 48


def test_it_draws_only_the_guards_that_the_player_sees(game):
    pygame.font.init()
    screen, guard = pygame.Surface((640, 288)), guard_of(game)
    for place, seen in (((48, 48), False), ((272, 80), True)):
        game.player.rect.center = place
        game.update()
        game.draw(screen, pygame.Font(size=22))
        assert (screen.get_at(guard.rect.center) == pygame.Color("firebrick")) is seen


def test_it_runs_in_a_window_until_that_is_closed(stealth, monkeypatch, capsys):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    pygame.init()
    pygame.time.set_timer(pygame.QUIT, 200)
    stealth.main()
    pygame.quit()
    assert capsys.readouterr().out == "You did not get away.\n"
