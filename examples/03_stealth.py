"""A pygame-ce stealth game, in pixels. Reach the stairs on both floors: arrows move, space stuns a guard nearby.

Needs `pip install pygame-ce`.
"""

import pygame

import pineal

TILE = 32
FLOORS = [  # @ start, g guard, * the far end of its round, $ gem, > stairs
    """
    ####################
    #@.....#...........#
    #......#..g.....*..#
    #..$...#...####....#
    #..........####...>#
    #......#...........#
    ####################
    """,
    """
    ####################
    #>.........#......@#
    #..g...##..#.......#
    #......##..........#
    #..*...##..#...$...#
    #..........#.......#
    ####################
    """,
]


# The game's own sprites. Of Pineal they know only that a swing reports its ending.
class Thing(pygame.sprite.Sprite):
    colour, size = "slategray", TILE

    def __init__(self, name: str, centre: tuple[int, int], *groups: pygame.sprite.Group) -> None:
        super().__init__(*groups)
        self.name = name
        self.image = pygame.Surface((self.size, self.size))
        self.image.fill(self.colour)
        self.rect = self.image.get_rect(center=centre)


class Gem(Thing):
    colour, size = "gold", 10


class Stairs(Thing):
    colour, size = "palegreen4", 26


class Actor(Thing):
    size, health, walls = 18, 3, ()

    def slide_to(self, centre: tuple[float, float]) -> None:
        """The game's own collision: each axis in turn, as far as the walls allow."""
        for axis, value in zip(("centerx", "centery"), centre, strict=True):
            before = getattr(self.rect, axis)
            setattr(self.rect, axis, value)
            if pygame.sprite.spritecollideany(self, self.walls):
                setattr(self.rect, axis, before)


class Player(Actor):
    colour = "deepskyblue"


class Companion(Actor):
    colour, size, floor = "plum", 12, 0


class Guard(Actor):
    colour, facing, frames_left = "firebrick", 0.0, 0

    def wind_up(self, foe: Player, ending: pineal.Later) -> None:
        self.foe, self.ending, self.frames_left = foe, ending, 30

    def update(self) -> None:
        self.frames_left -= 1
        if self.frames_left == 0 and self.rect.inflate(40, 40).colliderect(self.foe.rect):
            self.foe.health -= 1
            self.ending.succeed()
        elif self.frames_left == 0:
            self.ending.fail("the blow missed")


contract = pineal.Contract()
contract.expose(Thing, id="name", pos="rect.center")
contract.expose(Gem)
contract.expose(Actor, "health", move=Actor.slide_to, sight=300, voice=150)
contract.expose(Player)
contract.expose(Companion, "floor", speed=110)
contract.expose(Guard, sight=170, cone=100, speed=55)


@contract.action(reach=30, interruptible=False)
def swing(me: Guard, foe: Player) -> pineal.Later:
    me.wind_up(foe, ending := pineal.Later())
    return ending


guards = pineal.Mind(contract)


@guards.goal("walk the round", when=True)
async def patrol(me: pineal.Agent) -> None:
    while True:
        await me.do("goto", me.params[me.progress.setdefault("stop", 1) % 2])
        me.progress["stop"] += 1


@guards.goal("strike {intruder}", when="visible(intruder)", every=0.5, priority=1)
async def attack(me: pineal.Agent, intruder: Player) -> None:
    await me.do(swing, intruder)


friend = pineal.Mind(contract)


@friend.goal("keep up with {player}", when="distance(me, player) > 48", done="distance(me, player) < 30", every=0)
async def follow(me: pineal.Agent, player: Player) -> None:
    await me.do("goto", player)


@friend.goal("speak of what was left behind", when="me.floor > 0", every=None, background=True)
async def recall(me: pineal.Agent) -> None:
    for gem in filter(me.beliefs.elsewhere, me.beliefs.all(Gem)):
        await me.tell(None, f"We left {gem.id} behind!")


class Stealth:
    def __init__(self, world: pineal.World) -> None:
        self.world, self.caption, self.won = world, "", False
        self.walls, self.scenery, self.guards = (pygame.sprite.Group() for _ in range(3))
        self.player, self.pip = world.add(Player("you", (0, 0))), world.add(Companion("pip", (0, 0)), friend)
        self.player.walls = self.pip.walls = self.walls
        self.enter(0)

    def enter(self, floor: int) -> None:
        for sprite in (*self.scenery, *self.guards):
            self.world.remove(sprite)
        for group in (self.walls, self.scenery, self.guards):
            group.empty()
        marks = {}
        for y, row in enumerate(FLOORS[floor].split()):
            for x, mark in enumerate(row):
                marks[mark] = (x * TILE + TILE // 2, y * TILE + TILE // 2)
                if mark == "#":
                    Thing("wall", marks[mark], self.walls)
        self.player.rect.center = self.pip.rect.center = marks["@"]
        self.pip.floor = floor
        self.stairs = self.world.add(Stairs(f"stairs {floor + 1}", marks[">"], self.scenery))
        self.world.add(Gem(f"gem {floor + 1}", marks["$"], self.scenery))
        guard = Guard(f"guard {floor + 1}", marks["g"], self.guards)
        guard.walls = self.walls
        self.world.add(guard, guards, params=[marks["g"], marks["*"]])
        self.world.set_level(pineal.Level.from_text(FLOORS[floor], scale=TILE, legend=dict.fromkeys("@g*$>", "floor")))

    def update(self, dx: int = 0, dy: int = 0, stun: bool = False) -> None:
        self.player.slide_to((self.player.rect.centerx + 2 * dx, self.player.rect.centery + 2 * dy))
        for guard in self.guards:
            if stun and self.player.rect.inflate(140, 140).colliderect(guard.rect):
                self.world.interrupt(guard, seconds=3)
        self.guards.update()
        for thing in pygame.sprite.spritecollide(self.player, self.scenery, dokill=False):
            if thing is not self.stairs:
                self.world.remove(thing)
                thing.kill()
            elif self.pip.floor + 1 < len(FLOORS):
                self.enter(self.pip.floor + 1)
            else:
                self.won = True
        self.world.step(1 / 60)
        for message in self.world.view(self.player).messages():
            self.caption = f"{message.sender}: {message.content}"

    def draw(self, screen: pygame.Surface, font: pygame.font.Font) -> None:
        screen.fill("gray10")
        seen = [guard for guard in self.guards if guard in self.world.view(self.player)]
        for guard in seen:
            arm = pygame.Vector2(30 if guard.frames_left > 0 else 16, 0).rotate(guard.facing)
            pygame.draw.line(screen, "white", guard.rect.center, guard.rect.center + arm, 3)
        screen.blits((s.image, s.rect) for s in (*self.walls, *self.scenery, *seen, self.pip, self.player))
        lines = [f"Health {self.player.health}   {self.caption}", *(self.world.why(guard).summary for guard in seen)]
        screen.blit(font.render("\n".join(lines), True, "white", wraplength=19 * TILE), (8, 7 * TILE + 6))


def main() -> None:
    pygame.display.init()
    pygame.font.init()
    screen, clock, font = pygame.display.set_mode((20 * TILE, 9 * TILE)), pygame.Clock(), pygame.Font(size=22)
    with pineal.World(contract) as world:
        game = Stealth(world)
        while game.player.health > 0 and not game.won and not pygame.event.get(pygame.QUIT):
            events, keys = pygame.event.get(exclude=pygame.QUIT), pygame.key.get_pressed()
            stun = any(event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE for event in events)
            game.update(keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], keys[pygame.K_DOWN] - keys[pygame.K_UP], stun)
            game.draw(screen, font)
            pygame.display.flip()
            clock.tick(60)
    print("You got away." if game.won else "You did not get away.")


if __name__ == "__main__":
    main()
