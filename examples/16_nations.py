"""Four nations with fuzzy personalities drift between alliance and war.

Each has a stance towards each other, which is a state machine. A fuzzy system weighs its temper, its goodwill and its
odds in a war, and the machine's transitions and deeds follow those degrees. A second of game time is a year.
"""

import itertools
from dataclasses import dataclass, field
from typing import Self

from pineal import brains
from pineal.brains import fuzzy

ARMIES = {"Korvath": 140.0, "Lyssia": 100.0, "Maren": 90.0, "Ostrel": 70.0}
WARLIKE = {"Korvath": 0.9, "Lyssia": 0.1, "Maren": 0.2, "Ostrel": 0.6}
GENEROUS = {"Korvath": 0.1, "Lyssia": 0.9, "Maren": 0.7, "Ostrel": 0.3}


@dataclass
class Nation:
    name: str
    army: float


@dataclass
class Relation:
    """How one nation stands towards another. `theirs` is the same from the other side."""

    nation: Nation
    other: Nation
    goodwill: float = 50.0
    theirs: Self = field(init=False, repr=False)

    @property
    def odds(self) -> float:
        return self.nation.army / (self.nation.army + self.other.army)

    def move(self, change: float) -> None:
        """What a nation does changes what the other thinks of it."""
        self.theirs.goodwill = min(max(self.theirs.goodwill + change, 0), 100)


def trade(me: Relation) -> None:
    me.move(+6)
    me.nation.army += 0.5


def assist(me: Relation) -> None:
    me.move(+3)
    me.other.army += 2


def raid(me: Relation) -> None:
    me.move(-10)


def attack(me: Relation) -> None:
    me.move(-10)
    me.other.army *= 1 - 0.06 * me.odds
    me.nation.army *= 0.96


def forget(me: Relation) -> None:
    me.goodwill += 0.05 * (50 - me.goodwill)


def temper(warlike: dict[str, float], generous: dict[str, float]) -> fuzzy.System:
    system = fuzzy.System("temper")
    traits = {"warlike": fuzzy.discrete(warlike), "generous": fuzzy.discrete(generous)}
    system.input("nation", list(warlike), traits, source="me.nation.name")
    feelings = {"bitter": fuzzy.left_shoulder(15, 45), "warm": fuzzy.right_shoulder(50, 70)}
    system.input("goodwill", (0, 100), feelings | {"devoted": fuzzy.right_shoulder(70, 90)})
    system.input("odds", (0, 1), {"poor": fuzzy.left_shoulder(0.25, 0.45), "good": fuzzy.right_shoulder(0.45, 0.6)})
    system.output("intent", (-1, 1), "war pressure friendship")
    system.rules("""
        if nation is warlike and odds is good and goodwill is not warm then intent is pressure
        if goodwill is bitter and odds is not poor then intent is pressure
        if nation is very warlike and odds is very good and goodwill is not warm then intent is war with 0.7
        if goodwill is very bitter and nation is somewhat warlike and odds is not poor then intent is war
        if goodwill is warm or (nation is generous and goodwill is not bitter) then intent is friendship
    """)
    return system


def diplomacy(mood: fuzzy.System) -> brains.Machine:
    stance = brains.Machine("stance")
    for state in ("neutral", "cooperative", "allied", "aggressive", "hostile"):
        stance.state(state, do=forget)
    for source, target, condition in (
        ("neutral", "cooperative", "intent is friendship"),
        ("neutral", "aggressive", "intent is pressure"),
        ("cooperative", "allied", "goodwill is devoted"),
        ("cooperative", "neutral", "intent is not somewhat friendship"),
        ("allied", "cooperative", "goodwill is not warm"),
        ("aggressive", "hostile", "intent is war"),
        ("aggressive", "neutral", "intent is not somewhat pressure"),
        ("hostile", "aggressive", "intent is not somewhat war"),
    ):
        stance.go(source, target, degree=mood.degree(condition), after=3)
    stance.act(["cooperative", "allied"], trade, chance=0.9, degree=mood.degree("intent is friendship"))
    stance.act("allied", assist, chance=0.5, degree=mood.degree("nation is generous"))
    stance.act("aggressive", raid, chance=0.6, degree=mood.degree("intent is pressure"))
    stance.act("hostile", attack, chance=0.9, degree=mood.degree("nation is somewhat warlike"))
    return stance


def history(
    mood: fuzzy.System, armies: dict[str, float], years: int = 60, seed: int = 1
) -> tuple[list[tuple[int, str, str, str]], list[brains.Run]]:
    """Each change of stance as (year, nation, other, stance), and the runs as they ended."""
    nations = [Nation(name, army) for name, army in armies.items()]
    relations = {(a.name, b.name): Relation(a, b) for a, b in itertools.permutations(nations, 2)}
    for (a, b), relation in relations.items():
        relation.theirs = relations[b, a]
    stance = diplomacy(mood)
    runs = [stance.start(relation, seed=f"{seed} {a} {b}") for (a, b), relation in relations.items()]
    changes = []
    for year, run in itertools.product(range(1, years + 1), runs):
        before = run.state
        run.tick()
        if run.state != before:
            changes.append((year, run.me.nation.name, run.me.other.name, str(run.state)))
    return changes, list(runs)


def main() -> None:
    mood = temper(WARLIKE, GENEROUS)
    changes, runs = history(mood, ARMIES)
    for year, nation, other, stance in changes:
        print(f"Year {year:2}: {nation} turns {stance} towards {other}.")
    _, nation, other, _ = changes[-1]
    latest = next(run for run in runs if (run.me.nation.name, run.me.other.name) == (nation, other))
    print(f"\nHow {nation} sees {other}. {latest.why().choices[0]}")
    print(mood.why(nation=nation, goodwill=latest.me.goodwill, odds=latest.me.odds).picture)


if __name__ == "__main__":
    main()
