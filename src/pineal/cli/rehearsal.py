"""Sets a game up without playing it, to see what is in it and whether it can begin."""

import contextlib
from collections.abc import Iterator

from pineal import Game, Organisation, World


@contextlib.contextmanager
def rehearsed(game: Game, organisation: Organisation | None) -> Iterator[World]:
    """Its world before the first step, under this organisation. The game cannot be run afterwards."""
    game._check_playable()
    with game._open() as world:
        if organisation is not None:
            world.direct(organisation, game)
        if game._saved:
            game.restore(world, game._saved.state)
        else:
            game.setup(world)
        yield world
