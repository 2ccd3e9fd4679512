"""A turn-based roguelike on esper. The keys round s move or hit, and s waits. Type one or several, then Enter.

Needs `pip install esper`.
"""

from dataclasses import dataclass
from typing import Annotated

import esper

import pineal

MAP = """
    ################
    #@.....#.......#
    #......#...o...#
    #..##..........#
    #..##..#.......#
    #.....o#....#..#
    ################
"""
LEVEL = pineal.Level.from_text(MAP, legend={"@": "floor", "o": "floor"})
KEYS = {key: (index % 3 - 1, index // 3 - 1) for index, key in enumerate("qweasdzxc")}


# Components. An entity is only a number.
@dataclass
class Tile:
    x: int
    y: int


@dataclass
class Fighter:
    glyph: str
    hp: int


def centre(entity: int) -> tuple[float, float]:
    tile = esper.component_for_entity(entity, Tile)
    return tile.x + 0.5, tile.y + 0.5


def hp(entity: int) -> int:
    return esper.component_for_entity(entity, Fighter).hp


def occupant(place: tuple[float, float]) -> int | None:
    return next((entity for entity, tile in esper.get_component(Tile) if tile == Tile(*map(int, place))), None)


def step_to(entity: int, place: tuple[float, float]) -> None:
    if LEVEL.walkable[int(place[1]), int(place[0])] and occupant(place) is None:
        esper.add_component(entity, Tile(*map(int, place)))


contract = pineal.Contract()
contract.expose("creature", pos=centre, get={"hp": hp}, move=step_to, sight=7, speed=1)
contract.expose("hero", base="creature")
contract.expose("orc", base="creature")


@contract.action(needs="distance(me, place) < 1.5")
def strike(me: Annotated[int, "creature"], place: tuple[float, float]) -> str:
    """A blow falls on a tile, so one aimed by old news would hit the air."""
    if (victim := occupant(place)) is None:
        return "the air"
    fighter = esper.component_for_entity(victim, Fighter)
    fighter.hp -= 1
    return "you" if fighter.glyph == "@" else "an orc"


orcs = pineal.Mind(contract)


@orcs.goal("hit {hero}", when="visible(hero) and distance(me, hero) < 1.5", priority=2)
async def fight(me: pineal.Agent, hero: Annotated[int, "hero"]) -> None:
    await me.do(strike, hero.pos)


@orcs.goal("hunt {hero}", when="age(hero) < 8", priority=1)
async def hunt(me: pineal.Agent, hero: Annotated[int, "hero"]) -> None:
    await me.do("goto", hero)


class Dungeon:
    def __init__(self, world: pineal.World) -> None:
        self.world, self.orcs = world, []
        esper.clear_database()
        for y, row in enumerate(MAP.split()):
            for x, glyph in enumerate(row):
                if glyph == "@":
                    self.hero = world.add(esper.create_entity(Tile(x, y), Fighter(glyph, 12)), kind="hero")
                elif glyph == "o":
                    self.orcs.append(world.add(esper.create_entity(Tile(x, y), Fighter(glyph, 3)), orcs, kind="orc"))

    def play(self, key: str) -> list[str]:
        """One round: the hero's turn, and then each orc's. Returns the blows."""
        (x, y), (dx, dy) = centre(self.hero), KEYS[key]
        if occupant(place := (x + dx, y + dy)) in self.orcs:
            self.world.request(self.hero, strike, place)
        else:
            step_to(self.hero, place)
        blows = []
        for entity in (self.hero, *self.orcs):
            if entity != self.hero and hp(entity) <= 0:
                self.orcs.remove(entity)
                self.world.remove(entity)
                esper.delete_entity(entity, immediate=True)
            elif (deed := self.world.turn(entity)) and deed.action == "strike":
                blows.append(f"{'You hit' if entity == self.hero else 'An orc hits'} {deed.value}.")
        return blows

    def draw(self) -> str:
        rows = [["." if floor else "#" for floor in row] for row in LEVEL.walkable]
        for entity, (tile, fighter) in esper.get_components(Tile, Fighter):
            if entity in self.world.view(self.hero):
                rows[tile.y][tile.x] = fighter.glyph
        return "\n".join(map("".join, rows))


if __name__ == "__main__":
    with pineal.World(contract, LEVEL) as world:
        dungeon = Dungeon(world)
        try:
            while dungeon.orcs and hp(dungeon.hero) > 0:
                for key in filter(KEYS.get, input(f"{dungeon.draw()}\nhp {hp(dungeon.hero)}> ")):
                    if hp(dungeon.hero) > 0 and (blows := dungeon.play(key)):
                        print(*blows)
            print("The orcs have won." if dungeon.orcs else "The dungeon is yours.")
        except (EOFError, KeyboardInterrupt):
            print("\nYou flee.")
