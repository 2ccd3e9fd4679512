"""The border is attacked, and a messenger must bring word to the capital in time. The quick roads have bandits on them.

Nobody tells her the way. At each town she plays out the days ahead, and takes the road that most often gets the news
through. With days to spare she goes round by the coast; with few, she chances the forest.
"""

import random
from dataclasses import dataclass
from typing import Any, NamedTuple

import pineal
from pineal.brains import do, search

# Each road has its days, and the chance that bandits catch whoever takes it.
ROADS = {
    ("border", "forest"): (1, 0.1),
    ("forest", "capital"): (2, 0.4),
    ("border", "mill"): (2, 0.0),
    ("forest", "mill"): (1, 0.1),
    ("mill", "pass"): (1, 0.2),
    ("pass", "capital"): (2, 0.0),
    ("mill", "harbour"): (2, 0.0),
    ("border", "marsh"): (1, 0.0),
    ("marsh", "harbour"): (4, 0.1),
    ("harbour", "abbey"): (2, 0.0),
    ("abbey", "capital"): (2, 0.0),
}


def roads_from(town: str) -> dict[str, tuple[int, float]]:
    return {there: road for ends, road in ROADS.items() if town in ends for there in ends if there != town}


class Journey(NamedTuple):
    town: str
    days_left: int
    caught: bool


class Roads:
    """The model: what she supposes would happen. It never touches the game."""

    def moves(self, now: Journey) -> list[str]:
        return list(roads_from(now.town))

    def after(self, now: Journey, town: str) -> search.Chance:
        days, risk = roads_from(now.town)[town]
        there = Journey(town, now.days_left - days, caught=False)
        return search.Chance((1 - risk, there), (risk, there._replace(caught=True)))

    def outcome(self, now: Journey) -> float | None:
        if now.caught or now.days_left < 0:
            return 0
        return 1 if now.town == "capital" else None  # So a move's value is the chance that the news gets through.


@dataclass
class Messenger:
    id: str
    days_left: int
    luck: random.Random  # The game's own dice. They are not exposed, so her mind cannot read them.
    town: str = "border"
    caught: bool = False


contract = pineal.Contract()
contract.expose(Messenger, "town", "days_left", "caught")


@contract.action(needs="not me.caught", takes=1)
def ride(me: Messenger, town: str) -> None:
    days, risk = roads_from(me.town)[town]
    me.town, me.days_left, me.caught = town, me.days_left - days, me.luck.random() < risk


def journey(me: pineal.Agent) -> Journey:
    return Journey(me.body.town, me.body.days_left, me.body.caught)


wayfinding = search.Lookahead("find a way", Roads(), journey, do(ride, "move"), iterations=500)


def send(name: str, days: int, **options: Any) -> tuple[Messenger, list[pineal.Explanation]]:
    """The messenger at her journey's end, and what she thought as she set out from each town."""
    with pineal.World(contract, seed=1, strict=True, **options) as world:
        rider, thoughts = world.add(Messenger(name, days, random.Random(name)), wayfinding.mind(contract)), {}
        while Roads().outcome(Journey(rider.town, rider.days_left, rider.caught)) is None:
            world.step(0.25)
            if (why := world.why(rider)).action == "ride":
                thoughts[rider.days_left] = why
        return rider, list(thoughts.values())


if __name__ == "__main__":
    for name, days in (("Ysolde", 8), ("Maud", 5), ("Wren", 3)):
        rider, thoughts = send(name, days)
        print(f"{name} has {days} days.\n{thoughts[0].choices[0]}\n{thoughts[0].choices[0].picture}")
        in_time = "The news got through." if rider.days_left >= 0 else "She came too late."
        fate = "Bandits caught her." if rider.caught else in_time
        print(f"She rode by {', '.join(why.args[0] for why in thoughts)}. {fate}\n")
