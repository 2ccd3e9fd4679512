"""`pineal why` and `pineal replay`."""

import contextlib
import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import pineal
from pineal.cli.errors import UserError, explained
from pineal.cli.loading import load_game, read_id, shipped_games
from pineal.cli.options import AsJson, Recorded
from pineal.protocol import explanation
from pineal.protocol.codec import Unpacker


def why(
    name: Recorded,
    agent: Annotated[str, typer.Argument(metavar="AGENT", help="Its id.")],
    at: Annotated[float | None, typer.Option(metavar="S", help="The game time. By default, the end.")] = None,
    goal: Annotated[
        str | None, typer.Option("--not", metavar="GOAL", help="Ask what kept it from a goal, by its name or its text.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Ask a recorded agent what it was doing, and why. It needs the file alone."""
    with explained(), pineal.Recording(name) as recording:
        id = read_id(agent, recording.agents)
        answer = recording.why(id, at) if goal is None else recording.why_not(id, goal, at)
        print(json.dumps(explanation.as_json(answer)) if as_json else answer)


def replay(
    name: Recorded,
    game: Annotated[
        str | None,
        typer.Option("--game", metavar="GAME", help="The game's code, if it has moved, or to try another's."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run a game again on its recorded requests, with no minds, and check that it turns out the same.

    If it does not, the first step that differs is named, and the exit status is 2.
    """
    from pineal.record.reading.file import File

    with explained(), contextlib.redirect_stdout(sys.stderr), contextlib.closing(File(name)) as file:
        if file.about("served"):
            raise UserError(f"{name} cannot be replayed, since its game is in an outside engine; use pineal inspect")
        if (about := file.about("game")) is None:
            raise UserError(
                f"{name} was recorded from a World, not a Game; in that program, use World(host=pineal.Replay(path))"
            )
        cls = load_game(game or _source(about, file.path))
        playing = _remade(cls, file.about("game", Unpacker()))
        first, last = file.span()  # Its last frame may be of a step that Ctrl-C cut short.
        seconds = max((frame.time for frame in file.frames(max(first, last - 1), last) if frame.stepped), default=0.0)
        recorded, result = file.about("result"), playing.run(seconds=seconds, host=pineal.Replay(name))
        if result.seconds < round(seconds, 6):
            raise UserError(
                f"it differs from the recording at {result.seconds:.2f} s: the game now ends there in "
                f"{result.outcome}, and then went on to {seconds:.2f} s"
            )
        for part in ("outcome", "digest") if recorded else ():
            if recorded[part] != (now := getattr(result, part)):
                raise UserError(f"each step is as recorded, but the {part} is now {now}, and was {recorded[part]}")
    if as_json:
        print(json.dumps({"digest": result.digest, "seconds": result.seconds}))
    else:
        short = "" if recorded else " The recording stops there, before its game had ended."
        print(f"The same for all {result.seconds:.1f} s, with the digest {result.digest}.{short}")


def _source(about: dict[str, Any], recording: Path) -> str:
    """A recording may come from anyone, so it can lead only to code that defines the game which it names."""
    source, name = about["source"], about["name"]
    if source in shipped_games():
        return f"{source}:{name}"
    path = recording.resolve().parent / (source or "?")
    files = [path] if path.is_file() else sorted(path.glob("*.py")) if (path / "__init__.py").is_file() else []
    if not any(f"class {name}(".encode() in file.read_bytes() for file in files if file.suffix == ".py"):
        where = f"is no longer in {path.resolve()}" if source else "had no file"
        raise UserError(f"the game {name} {where}; say where it is with --game")
    return f"{path.resolve()}:{name}"


def _remade(cls: type[pineal.Game], about: dict[str, Any]) -> pineal.Game:
    settings = {name: value for name, value in about["settings"].items() if name in cls.settings}
    if about["save"]:
        game = cls.load(about["save"])
    elif about["level"]:
        game = cls.on(pineal.Level._from_data(about["level"]), about["seed"], **settings)
    else:
        game = cls(about["seed"], **settings)
    game.played = about["player"]
    for who in about.get("replaced", ()):  # A replay runs no mind, but each of these bodies must have one.
        game.replace_mind(who, pineal.Mind(game.contract))
    return game
