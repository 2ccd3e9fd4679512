"""What views note for a recording, while there is one: their percepts, what they accept and forget, and these."""

from typing import Any, NamedTuple

from pineal.contract.values import EntityId
from pineal.space.terrain import Point

BORN, FOLLOWED, RELEASED = "born", "followed", "released"

# A view, then what it notes, and so on. Pairs would last for a step, and bring on the game's full collections.
Tape = list[Any]


class Way(NamedTuple):
    """A route that a body has set out on."""

    body: EntityId
    points: tuple[Point | EntityId, ...]
