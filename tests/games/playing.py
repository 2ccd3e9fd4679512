"""Ways to run a shipped game from a test."""

import contextlib

from pineal.games.firefighters import Firefighters


class _Over(Exception):
    pass


def play(seed, settings):
    """One run of the firefighters. It lives here so that worker processes can import it."""
    return Firefighters(seed, **settings).run(strict=True)


def logged(game, seconds=None, each_step=lambda world: None):
    """Play a game, and return its result, its world and everything that happened in it."""
    worlds, log = [], []

    def watch(world):
        if worlds:
            each_step(world)
        else:
            worlds.append(world)
            world.listen(log.append)

    return game.run(seconds=seconds, strict=True, watch=watch), worlds[0], log


def scripted(game, script):
    """`script(world)` yields seconds to let pass, or a deed to wait for. Gives None if the script ends first."""
    running = []

    def steps(world):
        for wait in script(world):
            end = world.time + (wait if isinstance(wait, int | float) else 0)
            while world.time < end or not getattr(wait, "done", True):
                yield

    def watch(world):
        if not running:  # Nothing has been set up yet.
            running.append(steps(world))
        elif next(running[0], "over"):
            raise _Over

    with contextlib.suppress(_Over):
        return game.run(strict=True, watch=watch)
