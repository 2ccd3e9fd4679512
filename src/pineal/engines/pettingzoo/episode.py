"""One run of a game, stepped from outside."""

from collections.abc import Mapping
from typing import Any

from pineal.brains.policy.encoding import Layout
from pineal.contract.values import EntityId, plain
from pineal.engines.pettingzoo.seats import Seat
from pineal.game import Ending, Game


class Episode:
    def __init__(self, game: Game, layouts: Mapping[EntityId, Layout], seconds: float | None) -> None:
        game._check_playable()
        if game.played in layouts:
            raise ValueError(f"{game.played!r} is the game's player, so it cannot be a learner too")
        self.game, self.seats = game, {id: Seat(id, layout) for id, layout in layouts.items()}
        self.ending: Ending | None = None
        self.world = world = game._open(lockstep=True)
        try:
            world._replacements |= {id: seat.mind(game.contract) for id, seat in self.seats.items()}
            self._limit = game._set_up(world, seconds)
            self.ending = game._ending(world, self._limit)
        except BaseException:
            world.close()
            raise

    def advance(self, steps: int) -> None:
        for _ in range(steps):
            if self.ending:
                return
            self.game._advance(self.world)
            self.ending = self.game._ending(self.world, self._limit)

    def has(self, id: EntityId) -> bool:
        return id in self.world._simulation.mirror.entities

    def release(self, id: EntityId) -> None:
        """If a body of that id comes later, it has the game's own mind: a learner's episode cannot begin twice."""
        self.world._replacements.pop(id, None)

    def measures(self) -> dict[str, Any]:
        found: dict[str, Any] = plain(dict(self.game.measures(self.world)))
        return found
