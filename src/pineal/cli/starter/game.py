"""Play it with `pineal run .`, and look for faults with `pineal check .`."""

from pathlib import Path

from minds import person
from things import Gate, Person, Tree, contract

import pineal

KEEP = """
########################
#...........#..........#
#...........#..........#
#......................#
#...........#..........#
#...........#..........#
########################
"""


class Letter(pineal.Game):
    contract = contract
    organisation = pineal.Organisation.load(Path(__file__).with_name("story.yaml"))
    level = pineal.Level.from_text(KEEP)
    settings = {"hunger": 0.0, "asleep": 0}
    seconds = 60

    def setup(self, world: pineal.World) -> None:
        world.add(Gate("gate", (12.5, 3.5)))
        world.add(Tree("tree", (5.5, 1.5)))
        world.add(Person("duke", (21.5, 3.5), "lord"), person)
        self.guards = [Person("gus", (14.5, 1.5), "guard"), Person("hal", (14.5, 5.5), "guard")]
        for number, guard in enumerate(self.guards):
            guard.awake = number >= self.settings["asleep"]
            world.add(guard, person)
        self.courier = Person("cora", (1.5, 3.5), "courier", has_letter=True, hunger=self.settings["hunger"])
        world.add(self.courier, person)

    def ring_the_bell(self, world: pineal.World, cause: pineal.Happening) -> None:
        for guard in self.guards:
            guard.awake = True

    def measures(self, world: pineal.World) -> dict[str, int]:
        return {"coins": self.courier.coins, "breaches": len(world.story.violations)}
