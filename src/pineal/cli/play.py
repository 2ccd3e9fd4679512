"""`pineal play`."""

import contextlib
import sys
from typing import Annotated, Any

import typer

import pineal
from pineal.cli.keeping import Keep, Keeper
from pineal.cli.level import Legend, LevelName, OtherLevel, Walls, chosen_level
from pineal.cli.loading import UserError, explained, load_game, read_settings
from pineal.cli.recordings import read_id
from pineal.cli.watching import Attendant, NoBrowser, Port
from pineal.contract.errors import suggest
from pineal.contract.values import EntityId


def play(
    game: Annotated[
        str, typer.Argument(metavar="GAME", help="A shipped game (firefighters, arena, town, zoo), or a path.")
    ],
    player: Annotated[
        str | None, typer.Option("--as", metavar="ID", help="The body to take. By default, the game's own choice.")
    ] = None,
    text: Annotated[bool, typer.Option("--text", help="Play in the terminal, by typing commands.")] = False,
    keep: Keep = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The same seed gives the same start. 1 by default.")
    ] = None,
    seconds: Annotated[float | None, typer.Option(metavar="S", help="Game time after which it times out.")] = None,
    level: OtherLevel = None,
    name: LevelName = None,
    walls: Walls = None,
    legend: Legend = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="K=V", help="Change a setting. Repeatable.")
    ] = None,
    record: Annotated[str | None, typer.Option(metavar="FILE", help="Record it in this new file.")] = None,
    host: Annotated[
        str | None,
        typer.Option(
            metavar="inline|process|ray", help="Where the other minds run. In workers, or with --text, inline."
        ),
    ] = None,
    lockstep: Annotated[bool, typer.Option("--lockstep", help="Make each step wait for all minds.")] = False,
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
    """It sets a game up for the purpose, so that a mistake is named before any page opens."""
    with pineal.World(trial.contract, trial.level, seed=trial.seed) as world, contextlib.redirect_stdout(sys.stderr):
        if trial.organisation is not None:
            world.direct(trial.organisation, trial)
        if trial._saved:
            trial.restore(world, trial._saved.state)
        else:
            trial.setup(world)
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
