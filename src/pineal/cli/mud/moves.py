"""What a verb is given, and what it gives back."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from pineal import World
from pineal.cli.mud import blanks, sights
from pineal.cli.mud.words import UnclearError, Words
from pineal.contract.values import EntityId
from pineal.inspector.console import Console
from pineal.inspector.offers import Offer
from pineal.inspector.words import worded
from pineal.mind.memory import Memory

PAUSE = 2.0  # Seconds, for answers to arrive.


class Move(NamedTuple):
    lines: Iterable[str] = ()  # To show at once.
    command: dict[str, Any] | None = None  # For the Console.
    seconds: float = 0.0  # That pass, at the least.
    quits: bool = False


class Situation:
    """How the player stands while one line is read."""

    def __init__(self, world: World, console: Console) -> None:
        self.world, self.console = world, console
        self.level, self.seat = world._simulation.mirror.ground.level, console.seat()
        self.offers = {each.key: each for each in console.possible()}

    @property
    def memory(self) -> Memory:
        if self.seat is None:
            raise UnclearError('You are not in the world. You can "wait" or "quit".')
        return self.seat.memory

    def known(self) -> list[tuple[str, EntityId]]:
        return [(worded(id), id) for id in sights.known(self.memory)]

    def fill(self, offer: Offer, words: Words) -> Move:
        """Take an offer, with the rest of the line as its arguments."""
        return take(offer, blanks.fill(offer, words, [name for name, _ in self.known()]))


Verb = Callable[[Situation, Words], Move]  # It raises UnclearError.


def take(offer: Offer, args: list[str], channel: str | None = None) -> Move:
    command = {"do": "take", "key": offer.key, "args": args, "channel": channel or next(iter(offer.channels), None)}
    return Move(command=command, seconds=0.0 if offer.kind == "do" else PAUSE)
