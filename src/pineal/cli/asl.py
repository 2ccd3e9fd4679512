"""`pineal asl`."""

import logging
import math
import sys
from pathlib import Path
from typing import Annotated

import typer

from pineal.cli.errors import UserError, explained
from pineal.protocol.faults import log


def asl(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="AgentSpeak sources, or a .mas2j project.")],
    copies: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=1_000_000, help="So many of each: ring1, ring2 and so on.")
    ] = None,
    include: Annotated[
        list[str] | None, typer.Option(metavar="DIR", help="Where else to look for sources. Repeatable.")
    ] = None,
    seconds: Annotated[float | None, typer.Option(metavar="S", min=0, help="Game time after which it stops.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="For .random and math.random.")] = 1,
) -> None:
    """Run AgentSpeak agents with no game, until all are idle.

    Each is named after its file. Time skips ahead while all are waiting.
    """
    from pineal.cli.agency import Agency  # Here, so that other commands do not pay for it.

    for folder in include or ():
        if not Path(folder).is_dir():
            raise UserError(f"--include takes a folder, and there is none at {folder}")
    log.addHandler(logging.StreamHandler(sys.stderr))
    with explained(), Agency([*map(Path, include or ())], seed) as agency:
        for file in files:
            agency.load(Path(file), copies)
        agency.run(math.inf if seconds is None else seconds)
