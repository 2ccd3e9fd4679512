"""Two firefighters swap tools in pygame-ce, with the mind and the contract that every other engine's sample uses.

Needs `pip install "path/to/pineal[pygame]"`. The keys are listed in the window.
"""

import argparse
import math
from typing import Any

import pygame

import pineal
from pineal.engines.pygame import Group, Overlay, Position
from pineal.games.swap import Swap, minds

TILE = 72  # Pixels to a cell, which is the contract's unit.
WINDOW, MARGIN = (14 * TILE, 8 * TILE), pygame.Vector2(TILE, TILE)
HELP = "Click: choose, or light a fire    Right click: walk    Arrows, wheel: camera    O: overlay    Space: pause"


class Thing(pygame.sprite.Sprite):
    pos = Position(TILE)

    def __init__(self, id: str, pos: tuple[float, float], *groups: Group, **props: Any) -> None:
        super().__init__(*groups)
        self.image = pygame.Surface((TILE, TILE), pygame.SRCALPHA)
        self.rect = self.image.get_rect()
        self.id, self.pos = id, pos
        vars(self).update(props)

    def update(self, time: float) -> None:
        self.image.fill((0, 0, 0, 0))
        self.paint(self.image, time)


class Firefighter(Thing):
    def paint(self, image: pygame.Surface, time: float) -> None:
        pygame.draw.rect(image, "#27324a", (20, 30, 26, 30), border_radius=8)
        pygame.draw.rect(image, "#e8e36a", (20, 47, 26, 4))
        pygame.draw.aacircle(image, "#f0c8a0", (33, 25), 10)
        helmet = "#e0483c" if self.role == "opener" else "#f4c430"
        pygame.draw.circle(image, helmet, (33, 23), 12, draw_top_left=True, draw_top_right=True)
        pygame.draw.rect(image, helmet, (18, 20, 30, 4), border_radius=2)
        if self.tool == "axe":
            pygame.draw.line(image, "#a9743f", (50, 56), (50, 24), 4)
            pygame.draw.polygon(image, "#e6ebf0", [(47, 25), (62, 21), (62, 37), (47, 32)])
        else:
            pygame.draw.aacircle(image, "#3fa9f5", (51, 44), 11, 3)
            pygame.draw.aacircle(image, "#3fa9f5", (51, 44), 6, 3)


class Door(Thing):
    def paint(self, image: pygame.Surface, time: float) -> None:
        for plank in [(26, 0, 20, 12), (26, 62, 20, 10), (48, 50, 20, 6)] if self.open else [(26, 0, 20, TILE)]:
            pygame.draw.rect(image, "#b07a40", plank)
            pygame.draw.rect(image, "#5c3d1e", plank, 2)


class Fire(Thing):
    def paint(self, image: pygame.Surface, time: float) -> None:
        pygame.draw.ellipse(image, "#1c1a1a", (12, 46, 48, 18))
        for colour, size in (("#e8491d", 20), ("#ff9d1e", 14), ("#ffe46b", 7)) if self.burning else ():
            tip = (36 + 4 * math.sin(9 * time + size), 56 - 2.5 * size + 2 * math.sin(13 * time))
            pygame.draw.aacircle(image, colour, (36, 58 - size), size)
            pygame.draw.polygon(
                image, colour, [(36 - 0.87 * size, 58 - 1.5 * size), tip, (36 + 0.87 * size, 58 - 1.5 * size)]
            )


def ground(level: pineal.Level) -> pygame.Surface:
    image = pygame.Surface((level.width * TILE, level.height * TILE))
    for y in range(level.height):
        for x in range(level.width):
            floor = ("#3a5a40", "#365439") if x < 6 else ("#5e5044", "#584a3f")
            image.fill(floor[(x + y) % 2], cell := (x * TILE, y * TILE, TILE, TILE))
            if not level.walkable[y, x]:
                image.fill("#4a2a26", cell)
                for row in range(4):
                    for left in range(-18 * (row % 2), TILE, 36):
                        brick = pygame.Rect(x * TILE + left + 1, y * TILE + 18 * row + 1, 34, 16)
                        image.fill("#7d4238", brick.clip(cell))
    return image


class House:
    def __init__(self, world: pineal.World) -> None:
        self.world, self.ground = world, ground(Swap.level)
        self.things, self.crew = Group(world), Group(world, minds.crew)
        self.door = Door("door", (6.5, 2.5), self.things, open=False)
        self.fires = [Fire("fire", (9.5, 1.5), self.things, burning=True)]
        self.ann = Firefighter("ann", (1.5, 0.5), self.crew, role="opener", tool="hose")
        self.bob = Firefighter("bob", (1.5, 4.5), role="sprayer", tool="axe")
        self.crew.add(self.bob, knows=self.fires)
        self.overlay, self.debug, self.paused = Overlay(world, TILE, agent=self.bob), True, False
        self.offset, self.zoom, self.font = -MARGIN, 1.0, pygame.Font(size=21)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self.debug ^= event.key == pygame.K_o
            self.paused ^= event.key == pygame.K_SPACE
        elif event.type == pygame.MOUSEWHEEL:
            self.zoom = pygame.math.clamp(self.zoom * 1.1**event.y, 0.5, 2)
        elif event.type == pygame.MOUSEBUTTONDOWN:
            pixel = pygame.Vector2(event.pos) / self.zoom + self.offset
            if self.ground.get_rect().collidepoint(pixel):
                self.click(pixel, event.button)

    def click(self, pixel: pygame.Vector2, button: int) -> None:
        x, y = map(int, pixel // TILE)
        under = [sprite for sprite in self.crew if sprite.rect.collidepoint(pixel)]
        if button == pygame.BUTTON_RIGHT:
            self.world.request(self.overlay.agent, "goto", tuple(pixel / TILE))
        elif button == pygame.BUTTON_LEFT and under:
            self.overlay.agent = under[0]
        elif button == pygame.BUTTON_LEFT and Swap.level.walkable[y, x]:
            self.fires.append(Fire(f"fire {len(self.fires) + 1}", (x + 0.5, y + 0.5), self.things, burning=True))

    def update(self, dt: float) -> None:
        if not self.paused:
            self.world.step(dt)

    def draw(self, screen: pygame.Surface) -> None:
        picture = self.ground.copy()
        for group in (self.things, self.crew):
            group.update(self.world.time)
            group.draw(picture)
        screen.fill("#161a22")
        screen.blit(pygame.transform.smoothscale_by(picture, self.zoom), -self.offset * self.zoom)
        screen.blit(self.font.render(HELP, True, "#8a94a6"), (12, 10))
        if self.debug:
            self.overlay.draw(screen, self.offset, self.zoom)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", choices=["inline", "process"], default="inline", help="where the minds run")
    parser.add_argument("--record", metavar="FILE", help="make a recording")
    parser.add_argument("--inspect", action="store_true", help="open the inspector too")
    options = parser.parse_args(argv)
    pygame.display.init()
    pygame.display.set_caption("Pineal: the swap")
    screen, clock = pygame.display.set_mode(WINDOW), pygame.Clock()
    with pineal.World(Swap.contract, Swap.level, host=options.host, record=options.record) as world:
        game = House(world)
        if options.inspect:
            pineal.inspect(world)
        while not pygame.event.get(pygame.QUIT):
            for event in pygame.event.get(exclude=pygame.QUIT):
                game.handle(event)
            dt, keys = min(clock.tick(60) / 1000, 0.1), pygame.key.get_pressed()
            pan = keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], keys[pygame.K_DOWN] - keys[pygame.K_UP]
            game.offset += pygame.Vector2(pan) * 400 * dt
            game.update(dt)
            game.draw(screen)
            pygame.display.flip()
    print("A fire still burns." if any(fire.burning for fire in game.fires) else "The fire is out.")


if __name__ == "__main__":
    main()
