"""A rat writes plans of its own. It potters at random, and keeps any run of moves that ends in a meal.

Each find is written out as an Apollo plan, with a rule that proposes it, so a designer can read it, edit it or give it
to other rats. When the miller moves the grain, the old plan is out of context, and the rat finds another.
"""

from dataclasses import dataclass, field

from pineal.brains import Run
from pineal.brains.apollo import Apollo

INSTINCT = """
rule rat_0 begin; init begin; plan potter priority 1; end; end;
plan potter begin; body begin; execute try_anything; continued; end; end;
"""
FIND = """
plan way_{number}
begin;
  context begin; this.store == "{store}"; end;
  body begin; {steps} continued; end;
end;
rule rat_{number} extends rat_{last} begin; init begin; plan way_{number} priority 5; end; end;
"""
MOVES = ["climb", "burrow", "come_back", "tip", "gnaw", "eat"]


@dataclass
class Rat:
    store: str  # Where the grain is: the "jar" on the shelf, or the "bin" with a wooden bottom.
    place: str = "floor"
    spilt: bool = False
    fed: bool = False
    moves: int = 0
    trail: list[tuple[tuple[str, bool], str]] = field(default_factory=list)  # How things stood, and what it tried.

    def _move(self, possible: bool, **change: object) -> bool:
        self.moves += 1
        if possible:
            vars(self).update(change)
        return possible

    def climb(self) -> bool:
        return self._move(self.place == "floor", place="shelf")

    def burrow(self) -> bool:
        return self._move(self.place == "floor", place="under the bin")

    def come_back(self) -> bool:
        return self._move(self.place != "floor", place="floor")

    def tip(self) -> bool:
        return self._move((self.place, self.store) == ("shelf", "jar"), spilt=True)

    def gnaw(self) -> bool:
        return self._move((self.place, self.store) == ("under the bin", "bin"), spilt=True)

    def eat(self) -> bool:
        return self._move(self.place == "floor" and self.spilt, fed=True)


def try_anything(me: Rat, run: Run) -> None:
    """Moves that have only brought it back to how things stood before are cut from its trail."""
    now, move = (me.place, me.spilt), MOVES[int(run.random() * len(MOVES))]
    earlier = [state for state, _ in me.trail]
    if now in earlier:
        del me.trail[earlier.index(now) :]
    me.trail.append((now, move))
    getattr(me, move)()


class Nest:
    """What the rats know is one Apollo text, which grows."""

    def __init__(self, seed: int = 1) -> None:
        self.text, self.finds, self.seed = INSTINCT, 0, seed

    def forage(self, store: str) -> int:
        """Returns the moves that a meal took."""
        run = Apollo(self.text, try_anything).start(rat := Rat(store), seed=self.seed + self.finds)
        while not rat.fed:
            run.tick()
        if rat.trail:
            steps = " ".join(f"execute this.{move}();" for _, move in rat.trail)
            self.text += FIND.format(number=self.finds + 1, last=self.finds, store=store, steps=steps)
            self.finds += 1
        return rat.moves


def main() -> None:
    nest = Nest()
    for night, store in enumerate(["jar", "jar", "bin", "bin", "jar"], 1):
        print(f"Night {night}: the grain is in the {store}, and a meal takes {nest.forage(store)} moves.")
    print(nest.text.removeprefix(INSTINCT))


if __name__ == "__main__":
    main()
