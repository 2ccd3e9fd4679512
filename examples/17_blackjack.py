"""A blackjack dealer is two rules, and needs no world. Where the house stands is a trait of each dealer."""

import random
from collections import Counter
from dataclasses import dataclass, field

from pineal.brains import RUNNING, Rules, Run

DECK = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10] * 4  # An ace is 1.


@dataclass
class Dealer:
    shoe: list[int]
    cards: list[int] = field(default_factory=list)

    @property
    def soft(self) -> bool:
        """An ace counts as 11."""
        return 1 in self.cards and sum(self.cards) <= 11

    @property
    def total(self) -> int:
        return sum(self.cards) + 10 * self.soft

    def hit(self) -> None:
        self.cards.append(self.shoe.pop(0))


house = Rules("house", blackboard={"stands_on": 17, "hits_soft": False})
house.rule("me.total < stands_on", "hit")
house.rule("hits_soft and me.soft and me.total == stands_on", "hit", name="hit a soft hand")


def play(shoe: list[int], **traits: object) -> Run:
    """The dealer stands when no rule applies."""
    run = house.start(Dealer(shoe), **traits)
    while run.tick() is RUNNING:
        pass
    return run


def totals(hands: int, seed: int = 1, **traits: object) -> dict[int, float]:
    """The share of hands that end on each total. Any bust is 22."""
    rng = random.Random(seed)
    ends = Counter(min(play(rng.sample(DECK, 12), **traits).me.total, 22) for _ in range(hands))
    return {total: count / hands for total, count in sorted(ends.items())}


def main() -> None:
    run = house.start(Dealer([6, 9], cards=[1, 6]), hits_soft=True)
    while True:
        hand = f"With {run.me.cards}, a {'soft' if run.me.soft else 'hard'} {run.me.total}:"
        status = run.tick()
        print(hand, run.why().choices[0], sep="\n  ")
        if status is not RUNNING:
            break
    print()
    for traits in ({"stands_on": 17}, {"stands_on": 17, "hits_soft": True}, {"stands_on": 18}):
        print(f"{totals(3000, **traits)[22]:.0%} of hands are bust with {traits}")


if __name__ == "__main__":
    main()
