"""`pineal batch`."""

import contextlib
import re
import sys
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import typer

from pineal import Ray
from pineal.cli.errors import UserError, explained
from pineal.cli.level import chosen_level
from pineal.cli.loading import load_game, read_settings
from pineal.cli.options import AsJson, GameName, Legend, LevelName, OtherLevel, Seconds, Walls
from pineal.cli.view import printable


def batch(
    game: GameName,
    seeds: Annotated[str, typer.Option(metavar="N", help="Play seeds 1 to N; or as FIRST-LAST, those.")],
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="K=V1,V2", help="Try each of these values. Repeatable.")
    ] = None,
    out: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="A .csv or .json file. The report, and the runs to resume from, go beside it."
        ),
    ] = None,
    seconds: Seconds = None,
    level: OtherLevel = None,
    name: LevelName = None,
    walls: Walls = None,
    legend: Legend = None,
    engine: Annotated[str, typer.Option(metavar="local|ray", help="This machine's cores, or a cluster's.")] = "local",
    address: Annotated[
        str | None,
        typer.Option(metavar="HOST:PORT", help="The Ray cluster to join. By default a local one is started."),
    ] = None,
    send: Annotated[str | None, typer.Option(metavar="FOLDER", help="Copy the game's folder to each node.")] = None,
    workers: Annotated[int | None, typer.Option(metavar="N", help="Runs at a time. One a core by default.")] = None,
    patience: Annotated[
        float, typer.Option(metavar="S", help="A run has hung when a step has taken this long on the wall clock.")
    ] = 60,
    as_json: AsJson = False,
) -> None:
    """Play many seeds and settings, and sum them up."""
    from pineal.experiments.plan import Plan  # Here, so that other commands do not pay for the imports.
    from pineal.experiments.running import Experiment

    if engine != "ray" and (address is not None or send is not None):
        raise UserError("--address and --send are for a cluster, so they need --engine ray")
    ground = chosen_level(level, name, walls, legend)
    with explained(), contextlib.redirect_stdout(sys.stderr):  # What the game prints must not get into the results.
        cls = load_game(game)
        plan = Plan.of(cls, _seeds(seeds), _values(settings or [], cls.settings), seconds, ground)
        options = [("--level", level), ("--name", name)]
        options += [("--walls", each) for each in walls or ()] + [("--legend", each) for each in legend or ()]
        plan.words = [game, *(word for flag, given in options if given is not None for word in (flag, given))]
        experiment = Experiment(
            plan, out, Ray(address=address, send=send) if engine == "ray" else engine, workers, patience
        )
        try:
            result, stopped = experiment.run(progress=True), False
        except KeyboardInterrupt:
            result, stopped = experiment.so_far, True
        except (OSError, RuntimeError, ImportError) as error:
            if len(experiment.so_far.runs) == len(plan.jobs):  # Only the writing has failed.
                print(_shown(experiment.so_far), file=sys.stderr)
            raise UserError(error) from None
    if result.runs and not (as_json and stopped):
        print(result._json() if as_json else _shown(result))
    if stopped:
        onward = "The same command goes on from here." if out else "With --out, a batch can be resumed."
        print(f"\nStopped after {len(result.runs)} of {len(plan.jobs)} runs. {onward}", file=sys.stderr)
        raise typer.Exit(130)
    if experiment.files and not as_json:
        print(f"\nWrote {' and '.join(map(str, experiment.files))}.")


def _shown(result: object) -> str:
    return "\n".join(map(printable, str(result).split("\n")))


def _seeds(text: str) -> range:
    found = re.fullmatch(r"\s*(?:(\d{1,30})\s*-\s*)?(\d{1,30})\s*", text)
    if not (found and (seeds := range(int(found[1] or 1), int(found[2]) + 1))):
        raise UserError(f"--seeds takes how many, as in 100, or the first and the last, as in 101-200; not {text!r}")
    return seeds


def _values(pairs: list[str], defaults: Mapping[str, Any]) -> dict[str, list[Any]]:
    values: dict[str, list[Any]] = {}
    for pair in pairs:
        (name,) = read_settings([pair], defaults)
        texts = list(_split(pair.partition("=")[2]))
        if len(texts) > 1 and not all(map(str.strip, texts)):
            raise UserError(f"--set {pair} has a comma with no value beside it; write the values with no spaces")
        if isinstance(defaults.get(name), str):  # Quotes let it hold a comma.
            texts = [re.sub(r'^\s*"(.*)"\s*$', r"\1", text) for text in texts]
        values.setdefault(name, []).extend(read_settings([f"{name}={text}"], defaults)[name] for text in texts)
    return values


def _split(text: str) -> Iterator[str]:
    """At commas, except those within brackets or quotes."""
    start = depth = 0
    for mark in re.finditer(r'"(?:[^"\\]|\\.)*"|[\[\]{},]', text):
        depth = max(depth + (mark[0] in "[{") - (mark[0] in "]}"), 0)
        if mark[0] == "," and not depth:
            yield text[start : mark.start()]
            start = mark.end()
    if depth:
        raise UserError(f"--set has a bracket that is never closed, in {text[start:]!r}")
    yield text[start:]
