"""Four ghosts, each with a rule or two: one turns left, one right, one at random, and one towards the player.

Only the last knows where the player is, yet together they look like a search party. There is no world: the game ticks
each brain on its own object, and an action is the name of a method.
"""

import math
from dataclasses import dataclass, field
from statistics import mean

from pineal.brains import Rules, Run, do, find

PLAN = """
    ###################
    #........#........#
    #.##.###.#.###.##.#
    #.................#
    #.##.#.#####.#.##.#
    #....#.......#....#
    #.##.#.#####.#.##.#
    #.................#
    #.##.###.#.###.##.#
    #........#........#
    ###################
"""
MAZE = PLAN.split()

Cell = tuple[int, int]


@dataclass(eq=False)
class Runner:
    id: str
    pos: Cell
    heading: Cell = (0, -1)
    foes: list["Runner"] = field(default_factory=list, repr=False)

    def cell(self, way: str) -> Cell:
        dx, dy = self.heading
        dx, dy = {"ahead": (dx, dy), "left": (dy, -dx), "right": (-dy, dx), "back": (-dx, -dy)}[way]
        return self.pos[0] + dx, self.pos[1] + dy

    @property
    def ways(self) -> list[str]:
        """It turns back only at a dead end."""
        cells = {way: self.cell(way) for way in ("ahead", "left", "right")}
        return [way for way, (x, y) in cells.items() if MAZE[y][x] != "#"] or ["back"]

    def go(self, way: str) -> None:
        x, y = self.cell(way)
        self.pos, self.heading = (x, y), (x - self.pos[0], y - self.pos[1])


def gap(me: Runner, way: str) -> float:
    """To the nearest foe, after a step that way."""
    return min(math.dist(me.cell(way), foe.pos) for foe in me.foes)


def luck(me: Runner, run: Run) -> float:
    return run.random()


turning = Rules("turning", blackboard={"side": "left"})
turning.rule("side in me.ways", do("go", "side"), name="turn")
turning.rule(True, do("go", "me.ways[0]"), name="carry on")

roaming = Rules("roaming")
roaming.rule(find("way", "me.ways", best=luck), do("go", "way"), name="take any way")

chasing = Rules("chasing")
chasing.rule(find("way", "me.ways", best=lambda me, way: -gap(me, way)), do("go", "way"), name="close in")

dodging = Rules("dodging", blackboard={"caution": 4})
threatened = "any(distance(me, foe) < caution for foe in me.foes)"
dodging.rule(find("way", "me.ways", where=threatened, best=gap), do("go", "way"), name="run")
dodging.rule(True, roaming)

GHOSTS = {
    "Left": (turning, {"side": "left"}),
    "Right": (turning, {"side": "right"}),
    "Any": (roaming, {}),
    "Chaser": (chasing, {}),
}


class Round:
    def __init__(self, names: list[str], seed: int = 0) -> None:
        self.player, self.ticks, self.caught_by = Runner("@", (1, 9)), 0, ""
        self.player.foes = [Runner(name, (9, 5), (1, 0), [self.player]) for name in names]
        self.runs = {"@": dodging.start(self.player, seed=seed)}
        for ghost in self.player.foes:
            brain, traits = GHOSTS[ghost.id]
            self.runs[ghost.id] = brain.start(ghost, seed=f"{ghost.id} {seed}", **traits)

    def play(self, most: int = 300) -> "Round":
        while not self.caught_by and self.ticks < most:
            self.ticks += 1
            for run in self.runs.values():
                run.tick()
                self.caught_by = next((ghost.id for ghost in self.player.foes if ghost.pos == self.player.pos), "")
                if self.caught_by:
                    break
        return self

    def __str__(self) -> str:
        marks = {run.me.pos: name[0] for name, run in self.runs.items()}
        return "\n".join("".join(marks.get((x, y), c) for x, c in enumerate(row)) for y, row in enumerate(MAZE))


def survival(names: list[str], rounds: int = 20) -> float:
    return mean(Round(names, seed).play().ticks for seed in range(rounds))


def main() -> None:
    game = Round(list(GHOSTS)).play(12)
    print(game, *(f"{name}: {run.why().choices[0]}" for name, run in game.runs.items()), "", sep="\n")
    for names in (*([name] for name in GHOSTS), list(GHOSTS)):
        print(f"The player lasts {survival(names):3.0f} moves of 300 against {', '.join(names)}")


if __name__ == "__main__":
    main()
