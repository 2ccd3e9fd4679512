"""`pineal serve`."""

import contextlib
import itertools
import json
import logging
import os
import re
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

import pineal
from pineal.cli.errors import UserError, explained
from pineal.cli.level import chosen_level
from pineal.cli.loading import load_minds
from pineal.cli.options import Inspect, Legend, LevelName, NoBrowser, Record, Walls
from pineal.contract.contract import model_of
from pineal.contract.files import disk
from pineal.hosts.choice import settings_of
from pineal.protocol.faults import log


def serve(
    contract: Annotated[
        str, typer.Argument(metavar="CONTRACT", help="A contract's file, a game, or Python that declares a contract.")
    ],
    minds: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Python whose minds the engine can name, by their variables. Repeatable."),
    ] = None,
    outside: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A mind that a host of minds will run. Repeatable.")
    ] = None,
    story: Annotated[str | None, typer.Option(metavar="FILE", help="An organisation to run.")] = None,
    level: Annotated[str | None, typer.Option(metavar="FILE", help="The level, until the engine sends one.")] = None,
    name: LevelName = None,
    walls: Walls = None,
    legend: Legend = None,
    seed: Annotated[int, typer.Option(metavar="N", help="In lock-step, the same seed gives the same run.")] = 1,
    host: Annotated[str, typer.Option(metavar="inline|process|ray", help="Where the Python minds run.")] = "inline",
    lockstep: Annotated[
        bool, typer.Option("--lockstep", help="Make the engine and all minds wait for each other.")
    ] = False,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="With 0, any that is free.")] = 7463,
    bind: Annotated[str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other machines connect.")] = "127.0.0.1",
    origin: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="Let pages from here connect, besides loopback. Repeatable.")
    ] = None,
    cert: Annotated[str | None, typer.Option(metavar="FILE", help="A certificate in PEM, for TLS.")] = None,
    key: Annotated[str | None, typer.Option(metavar="FILE", help="Its key, unless that is in the same file.")] = None,
    patience: Annotated[float, typer.Option(metavar="S", help="How long a peer has to reply or reconnect.")] = 30.0,
    record: Record = None,
    inspect: Inspect = False,
    no_browser: NoBrowser = False,
    once: Annotated[bool, typer.Option("--once", help="Stop when the engine leaves.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the url and the token, as one object.")] = False,
) -> None:
    """Run a world for an engine in another program, until Ctrl-C.

    Each engine that joins gets a new world. The token is PINEAL_TOKEN, or else is made up and printed. An outside mind
    has a token of its own if PINEAL_TOKEN_NAME is set.
    """
    from pineal.engines.remote.server import EngineServer
    from pineal.hosts.remote.door import Address

    if no_browser and not inspect:
        raise UserError("--no-browser is for the inspector, so it needs --inspect")
    out = sys.stdout
    with explained(), contextlib.redirect_stdout(sys.stderr if as_json else out), _as_a_service():
        settings_of(host)
        address = Address(port, bind, None, origin or (), cert, key, patience)
        ground = chosen_level(level, name, walls, legend)
        declared, own, modules = load_minds(contract, minds or [])
        organisation = None if story is None else pineal.Organisation.load(story)
        if both := [each for each in outside or () if each in own]:
            raise UserError(f"{both[0]} is a mind in --minds, so it cannot also be --outside")
        tokens = {
            name: os.environ.get(f"PINEAL_TOKEN_{re.sub(r'[^A-Z0-9]', '_', name.upper())}") for name in outside or ()
        }
        paths, pages = _recordings(record), list[Any]()
        if record is not None:
            disk.check_target(record)
            if Path(record).exists():
                raise UserError(f"{record} is there already; name a new file for the recording")

        def make(rigged: pineal.Contract) -> pineal.World:
            model_of(rigged, freeze=True)  # Before a recording is begun.
            world = pineal.World(rigged, ground, seed=seed, host=host, lockstep=lockstep, record=next(paths))
            try:
                if organisation:
                    world.direct(organisation, {k: v for module in reversed(modules) for k, v in vars(module).items()})
                if inspect:
                    while pages:
                        pages.pop().close()
                    pages.append(pineal.inspect(world, browser=not no_browser))
            except BaseException:
                world.close()
                raise
            return world

        server = EngineServer(declared, own, tokens, address, make, lockstep=lockstep)
        try:
            server.door.announce("an engine" + (f", and a host of {', '.join(tokens)}," if tokens else ""))
            if as_json:
                print(json.dumps({"url": server.door.url, "token": server.door.token}), file=out, flush=True)
            while not (server.serve_one() and once):
                pass
        finally:
            server.door.close()
            for page in pages:
                page.close()


def _recordings(first: str | None) -> Iterator[str | None]:
    """run.rec, and for later engines, whichever of run-2.rec, run-3.rec and so on are not there."""
    yield first
    for number in itertools.count(2):
        path = None if first is None else Path(first).with_stem(f"{Path(first).stem}-{number}")
        if path is None or not path.exists():
            yield None if path is None else str(path)


@contextlib.contextmanager
def _as_a_service() -> Iterator[None]:
    """Say who comes and goes, and close the recording when told to stop."""
    handler, level = logging.StreamHandler(), log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
        log.setLevel(level)
        log.removeHandler(handler)
