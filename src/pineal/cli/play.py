"""`pineal play`."""

import contextlib
import sys
from typing import Annotated, Any

import typer

import pineal
from pineal.cli.errors import UserError, explained
from pineal.cli.keeping import Keeper
from pineal.cli.level import chosen_level
from pineal.cli.loading import load_game, read_id, read_settings
from pineal.cli.options import (
    GameName,
    Keep,
    Legend,
    LevelName,
    Lockstep,
    NoBrowser,
    OtherLevel,
    Port,
    Record,
    Seconds,
    Seed,
    Settings,
    Walls,
)
from pineal.cli.rehearsal import rehearsed
from pineal.cli.watching import Attendant
from pineal.contract.errors import suggest
from pineal.contract.values import EntityId


def play(
    game: GameName,
    player: Annotated[
        str | None, typer.Option("--as", metavar="ID", help="The body to take. By default, the game's own choice.")
    ] = None,
    text: Annotated[bool, typer.Option("--text", help="Play in the terminal, by typing commands.")] = False,
    keep: Keep = None,
    seed: Seed = None,
    seconds: Seconds = None,
    level: OtherLevel = None,
    name: LevelName = None,
    walls: Walls = None,
    legend: Legend = None,
    settings: Settings = None,
    record: Record = None,
    host: Annotated[
        str | None,
        typer.Option(
            metavar="inline|process|ray", help="Where the other minds run. In workers, or with --text, inline."
        ),
    ] = None,
    lockstep: Lockstep = False,
    port: Port = 0,
    no_browser: NoBrowser = False,
) -> None:
    """Take one body in a game, in the browser or the terminal.

    You see what it perceives, and act and speak by its rules.
    """
    if text and (port or no_browser):
        raise UserError("--port and --no-browser are for the browser, so they do not go with --text")
    keeper = Keeper(keep)
    attendant = Attendant(port, 1.0, keeper, browser=not no_browser, paused=True)
    with explained(), contextlib.closing(attendant):
        cls = load_game(game)
        changes = read_settings(settings or [], cls.settings)
        ground = chosen_level(level, name, walls, legend)
        playing = keeper.game(cls, seed, changes, ground)
        playing.played = _body(keeper.game(cls, seed, changes, ground), player, kept=keep is not None)
        options: dict[str, Any] = {"seconds": seconds, "record": record}
        if text:
            from pineal.cli.mud.session import play_in_text  # Here, so that other commands do not pay for it.

            play_in_text(playing, keeper, host=host or "inline", lockstep=True, **options)
        else:
            result = keeper.run(playing, host=host or "process", lockstep=lockstep, watch=attendant, **options)
            ending = "Stopped" if keeper.stopped else result.outcome.capitalize()
            print(
                f"{ending} after {result.seconds:.1f} s." + " The debrief is in the browser." * (not keeper.interrupted)
            )
        keeper.finish()
        attendant.linger()


def _body(trial: pineal.Game, wanted: str | None, *, kept: bool) -> EntityId:
    """`trial` is a second copy of the game, set up so that a mistake is named before any page opens."""
    with contextlib.redirect_stdout(sys.stderr), rehearsed(trial, trial.organisation) as world:
        if kept:
            trial.save(world)
        bodies = [id for id, entity in world._simulation.mirror.entities.items() if entity.kind.has_body]
        bodies = list(dict.fromkeys([*world._host.agents, *bodies]))
    id = trial.player if wanted is None else read_id(wanted, bodies)
    if id is None:
        raise UserError(
            f"{type(trial).__name__} names no `player`, so say whom to play with --as; {suggest('', bodies)}"
        )
    if id not in bodies:
        raise UserError(f"{type(trial).__name__} has no body {id!r} to play; {suggest(id, bodies)}")
    return id
