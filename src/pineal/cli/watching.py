"""`pineal inspect` and `pineal play`."""

import contextlib
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

import pineal
from pineal.cli.level import open_level
from pineal.cli.loading import UserError, explained, load_game, read_settings
from pineal.cli.recordings import Recorded, read_id
from pineal.contract.errors import suggest
from pineal.contract.values import EntityId

if TYPE_CHECKING:
    from pineal.inspector.live import Inspector

Port = Annotated[
    int, typer.Option(metavar="N", min=0, max=65535, help="The page's port. By default, any that is free.")
]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")]


def inspect(name: Recorded, port: Port = 0, no_browser: NoBrowser = False) -> None:
    """Open a recording in the browser, until Ctrl-C. Its game may still be running."""
    from pineal.inspector.site import Site

    with explained(), pineal.Recording(name) as recording, Site(recording._file.path, port) as site:
        site._announce(browser=not no_browser)
        site.wait()


class Attendant:
    """As a game's `watch`, it attaches the inspector. When the game is over, it keeps the page up until Ctrl-C."""

    def __init__(self, port: int, speed: float, *, browser: bool, paused: bool = False) -> None:
        self._options: dict[str, Any] = {"port": port, "browser": browser, "paused": paused, "speed": speed}
        self._inspector: Inspector | None = None

    def __call__(self, world: pineal.World) -> None:
        recorder = world._watching.recorder
        try:
            self._inspector = self._inspector or pineal.inspect(world, **self._options)
        except Exception:
            if recorder:  # Nothing has been set up yet, and the file would stand in the way of a second try.
                world._watching.stop_recording()
                recorder.path.unlink(missing_ok=True)
            raise

    def linger(self) -> None:
        if self._inspector:
            sys.stdout.flush()
            print("The page stays up until Ctrl-C.", file=sys.stderr, flush=True)
            self._inspector.wait()

    def close(self) -> None:
        if self._inspector:
            self._inspector.close()


def play(
    game: Annotated[
        str, typer.Argument(metavar="GAME", help="A shipped game (firefighters), or the path of your own.")
    ],
    player: Annotated[
        str | None, typer.Option("--as", metavar="ID", help="The body to take. By default, the game's own choice.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same start.")] = 1,
    seconds: Annotated[float | None, typer.Option(metavar="S", help="Game time after which it times out.")] = None,
    level: Annotated[str | None, typer.Option(metavar="FILE", help="Play on this level, not the game's own.")] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="K=V", help="Change a setting. Repeatable.")
    ] = None,
    record: Annotated[str | None, typer.Option(metavar="FILE", help="Record it in this new file.")] = None,
    host: Annotated[str, typer.Option(metavar="inline|process", help="Where the other minds run.")] = "process",
    lockstep: Annotated[bool, typer.Option("--lockstep", help="Make each step wait for all minds.")] = False,
    port: Port = 0,
    no_browser: NoBrowser = False,
) -> None:
    """Take one body in a game, in the browser. You see what it perceives, and act and speak by its rules."""
    with explained(), contextlib.closing(Attendant(port, 1.0, browser=not no_browser, paused=True)) as attendant:
        cls = load_game(game)
        changes, ground = read_settings(settings or [], cls.settings), level and open_level(level, None, None, None)

        def make() -> pineal.Game:
            return cls.on(ground, seed, **changes) if ground else cls(seed, **changes)

        playing = make()
        playing.played = _body(make(), player)
        result = playing.run(seconds=seconds, host=host, lockstep=lockstep, watch=attendant, record=record)
        print(f"{result.outcome.capitalize()} after {result.seconds:.1f} s. The debrief is in the browser.")
        attendant.linger()


def _body(trial: pineal.Game, wanted: str | None) -> EntityId:
    """It sets a game up for the purpose, so that a mistake is named before any page opens."""
    with pineal.World(trial.contract, trial.level, seed=trial.seed) as world, contextlib.redirect_stdout(sys.stderr):
        if trial.organisation is not None:
            world.direct(trial.organisation, trial)
        trial.setup(world)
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
