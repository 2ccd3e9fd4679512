"""A household of needs. Two housemates do whatever would ease them most, and share the furniture by reserving it."""

from dataclasses import dataclass

import pineal
from pineal.brains import do, utility, wait

FLAT = """
##############
#......#.....#
#............#
#......#.....#
##############
"""


@dataclass
class Housemate:
    id: str
    pos: tuple[float, float]
    appetite: float = 1.0


@dataclass
class Furniture:
    id: str
    pos: tuple[float, float]
    offers: dict[str, float]  # Its advert. The brain names no piece of furniture.
    seconds: float


contract = pineal.Contract()
contract.expose(Housemate, private="appetite", sight=8, speed=2)
contract.expose(Furniture, "offers", "seconds", known_to=True, claims=True)


@contract.action(reach=1, takes="thing.seconds")
def use(me: Housemate, thing: Furniture) -> None:
    """Nothing here keeps two people out of one bed. The reservations do."""


brain = utility.Utility("home life", inertia=0.5)
brain.need("food", decay="0.005 * me.appetite", urgency=utility.logistic(0.55, 12), weight=2)
brain.need("energy", decay=0.004, urgency=utility.power(3))
brain.need("fun", decay=0.008, urgency=utility.linear(), weight=0.4)
brain.option("use", do(use, "thing"), among={"thing": Furniture}, satisfies="thing.offers", falloff=20, reserve=True)
brain.option("potter about", wait(3), weight=0.12)


def furniture() -> list[Furniture]:
    return [
        Furniture("fridge", (1.5, 1.5), {"food": 0.6}, 4),
        Furniture("television", (5.5, 3.5), {"fun": 0.7}, 8),
        Furniture("sofa", (3.5, 3.5), {"energy": 0.2, "fun": 0.1}, 8),
        Furniture("bookshelf", (9.5, 1.5), {"fun": 0.45}, 8),
        Furniture("bed", (12.5, 3.5), {"energy": 0.9}, 15),
    ]


def move_in(world: pineal.World, ann: dict[str, float], bob: dict[str, float]) -> None:
    """Each starts with the meters given, from 0 for empty to 1 for full."""
    for thing in furniture():
        world.add(thing)
    mind = brain.mind(contract)
    world.add(Housemate("ann", (5.5, 2.5)), mind, params=ann)
    world.add(Housemate("bob", (4.5, 1.5), appetite=1.5), mind, params=bob)


if __name__ == "__main__":
    with pineal.World(contract, pineal.Level.from_text(FLAT)) as world:
        move_in(world, ann={"food": 0.35, "fun": 0.1, "energy": 0.15}, bob={"food": 0.8, "fun": 0.6, "energy": 0.1})
        doing: dict[str, str | None] = {}
        while world.time < 60:
            world.step(0.1)
            for who in ("ann", "bob"):
                why = world.why(who)
                if doing.get(who) != (chosen := why.choices[0].chosen):
                    doing[who] = chosen
                    meters = "  ".join(f"{need} {level:4.0%}" for need, level in utility.levels(why).items())
                    print(f"{world.time:5.1f} s  {who}  {meters}  {chosen}")
        first = world.why("ann", at=1).choices[0]
        print(f"\nAnn, at 1 s: {first}\n{first.picture}")
        print(f"\nAnn, at 10 s: {world.why('ann', at=10).choices[0]}")
