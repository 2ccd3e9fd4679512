"""`pineal run`."""

import contextlib
import json
import sys
from typing import Annotated, Any

import typer
from rich.console import Console

from pineal.cli.errors import UserError, explained
from pineal.cli.keeping import Keeper
from pineal.cli.level import chosen_level
from pineal.cli.loading import load_game, read_settings
from pineal.cli.options import (
    AsJson,
    GameName,
    Inspect,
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
from pineal.cli.view import LiveView, Transcript
from pineal.cli.watching import Attendant
from pineal.contract.values import to_json


def run(
    game: GameName,
    seed: Seed = None,
    seconds: Seconds = None,
    host: Annotated[
        str,
        typer.Option(
            metavar="inline|process|ray", help="Where minds run. Workers keep to real time, unless in lock-step."
        ),
    ] = "inline",
    lockstep: Lockstep = False,
    level: OtherLevel = None,
    name: LevelName = None,
    walls: Walls = None,
    legend: Legend = None,
    settings: Settings = None,
    save: Annotated[str | None, typer.Option(metavar="FILE", help="Save the game here when it stops.")] = None,
    load: Annotated[
        str | None, typer.Option(metavar="FILE", help="Go on from a save, with its seed, settings and level.")
    ] = None,
    keep: Keep = None,
    record: Record = None,
    inspect: Inspect = False,
    port: Port = 0,
    no_browser: NoBrowser = False,
    speed: Annotated[float, typer.Option(metavar="X", help="The live view's pace; 1 is real time.")] = 1.0,
    as_json: AsJson = False,
) -> None:
    """Play a game to its end, then debrief.

    In a terminal it is shown live. Otherwise it runs as fast as it can and prints what is said and done.
    """
    if not speed > 0:
        raise UserError(f"--speed must be above 0, not {speed:g}")
    if load is not None and (seed is not None or settings):
        raise UserError("a save has its own seed and settings, so --load goes with neither --seed nor --set")
    if load is not None and level is not None:
        raise UserError("a save has its own level, so --load does not go with --level")
    if (port or no_browser) and not inspect:
        raise UserError("--port and --no-browser are for the inspector, so they need --inspect")
    if keep is not None and (load is not None or save is not None):
        raise UserError("--keep both loads and saves, so it goes with neither --load nor --save")
    keeper = Keeper(keep)
    attendant = Attendant(port, speed, keeper, browser=not no_browser)
    console = Console(highlight=False, markup=False, emoji=False)
    with explained(), contextlib.closing(attendant):
        # With --json, whatever the game prints must not get into the one object.
        with contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout):
            cls = load_game(game)
            changes = read_settings(settings or [], cls.settings)
            ground = chosen_level(level, name, walls, legend)
            playing = keeper.game(cls, seed, changes, ground) if load is None else cls.load(load)
            options: dict[str, Any] = {"seconds": seconds, "host": host, "lockstep": lockstep, "record": record}
            if as_json:
                result = keeper.run(playing, watch=attendant if inspect else None, save=save, **options)
            else:
                live = console.is_terminal and not (console.is_dumb_terminal or inspect)
                with LiveView(playing, console, speed) if live else Transcript(playing, console) as view:
                    watchers = (view, attendant) if inspect else (view,)
                    result = keeper.run(playing, watch=lambda w: [each(w) for each in watchers], save=save, **options)
                view.debrief(result, stopped=keeper.stopped)
        if as_json:
            print(json.dumps(to_json(vars(result))))
        keeper.finish()
        attendant.linger()
