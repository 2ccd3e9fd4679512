"""Zombies that see, hear and smell, and whose groans draw others. First as reflex agents, then with fading memory.

A reflex agent acts only on what it perceives now, so it forgets whoever turns a corner. The other goes on to where
it last saw or heard something, until that is too long ago.
"""

from dataclasses import dataclass

import pineal
from pineal.brains import Layers, Rules, do, find

LEVEL = pineal.Level.from_text("""
    ##############################
    #............................#
    #...######...######...####...#
    #...######...######...####...#
    #...######...######...####...#
    #............................#
    #...######...######...####...#
    #...######...######...####...#
    #............................#
    ##############################
""")
Point = tuple[float, float]


@dataclass
class Zombie:
    id: str
    pos: Point
    facing: float = 0.0
    groaned: bool = False


@dataclass
class Survivor:
    id: str
    pos: Point
    scent: float = 0.0  # Seconds for which its trail lasts.
    bitten: bool = False


@dataclass
class Groan:
    pos: Point
    by: str


contract = pineal.Contract()
contract.expose(Zombie, sight=8, cone=160, speed=1.5)
contract.sense(Zombie, "hearing", range=20, walls="around")
contract.sense(Zombie, "smell", range=2)
contract.expose(Survivor, "bitten", sight=8, speed="0 if me.bitten else 3", trail="me.scent")
contract.event(Groan, "by", sensed_by="hearing", loudness=20, lasts=30)


@contract.action(needs="not prey.bitten", reach=1, takes=0.5)
def bite(me: Zombie, prey: Survivor) -> None:
    prey.bitten = True


@contract.action(free=True, takes=0.5)
def groan(me: Zombie) -> None:
    me.groaned = True


def zombie(sees: str, hears: str, smells: str) -> Layers:
    """The two kinds differ only in what counts as a percept."""
    legs = Rules("legs")
    legs.rule(find("prey", Survivor, f"not prey.bitten and {sees}"), bite, name="go for the prey")
    legs.rule(
        find("noise", Groan, f"noise.by != me and {hears}", best="-age(noise)"),
        do("goto", "noise"),
        name="follow a groan",
    )
    legs.rule(
        find("trail", pineal.Trail, f"trail.leads and {smells}"), do("goto", "trail.leads"), name="follow a scent"
    )
    legs.rule(True, do("wander", around="haunt", distance=1), name="shuffle about")
    brain = Layers("zombie", blackboard={"haunt": None, "memory": 10})
    brain.layer("hunt", legs, uses="legs")
    brain.layer("groan", groan, when=find("seen", Survivor, "visible(seen) and not seen.bitten"), uses="throat")
    return brain


# A groan, or a whiff, goes on for a second.
reflex = zombie("visible(prey)", "age(noise) < 1", "age(trail) < 1")
remembering = zombie("age(prey) < memory", "age(noise) < memory", "age(trail) < memory")

runner = Rules("runner", blackboard={"hideout": None})
runner.rule("distance(me, hideout) > 0.5", do("goto", "hideout"))


class Street:
    def __init__(self, world: pineal.World, brain: Layers, *, scent: float = 0, memory: float = 10) -> None:
        self.world, mind = world, brain.mind(contract)
        self.survivor = Survivor("sam", (5.5, 5.5), scent)
        world.add(self.survivor, runner.mind(contract), params={"hideout": (11.5, 2.5)})
        self.zombies = [
            world.add(Zombie(name, pos), mind, params={"haunt": pos, "memory": memory})
            for name, pos in (("near", (2.5, 5.5)), ("far", (6.5, 8.5)))
        ]

    def play(self, seconds: float) -> None:
        for _ in range(round(seconds * 10)):
            self.world.step(0.1)
            for each in self.zombies:
                if each.groaned:
                    self.world.emit(Groan(each.pos, each.id))
                each.groaned = False


def main() -> None:
    for title, brain, scent in (
        ("Reflex", reflex, 0),
        ("Reflex, with a scent", reflex, 20),
        ("Memory", remembering, 0),
    ):
        with pineal.World(contract, LEVEL, strict=True) as world:
            street, last = Street(world, brain, scent=scent), {}
            print(title)
            while world.time < 20 and not street.survivor.bitten:
                street.play(0.1)
                for each in street.zombies:
                    if (chosen := world.why(each).choices[-1].chosen) != last.get(each.id):
                        last[each.id] = chosen
                        print(f"  {world.time:4.1f} s  {each.id}: {chosen}")
            print(f"  {world.time:4.1f} s  sam is {'bitten' if street.survivor.bitten else 'safe'}")


if __name__ == "__main__":
    main()
