"""`pineal check` and `pineal diagram`."""

import contextlib
import json
import sys
from typing import Annotated

import typer

from pineal.cli.checking.files import sketched_contract
from pineal.cli.checking.inspection import Inspection
from pineal.cli.errors import UserError
from pineal.cli.options import AsJson
from pineal.contract.errors import ContractError
from pineal.story.diagram import mermaid


def check(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE...",
            help="Games, minds, organisations, contracts, trees, Apollo, AgentSpeak, levels, scenarios, ACL, saves or "
            "recordings.",
        ),
    ] = None,
    peer: Annotated[
        bool, typer.Option("--peer", help="Test a client of the wire protocol. Its command may follow, after --.")
    ] = False,
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="For --peer: by default 7463, or any with a command."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find faults before anything runs.

    An organisation is held to the contract and the minds that are given with it, and a tree to the contract and the
    leaves. Python files are imported, and a game is set up. The exit status is 2 if anything is wrong.
    """
    if peer:
        from pineal.cli.conformance.running import check_peer

        raise typer.Exit(0 if check_peer(names or [], port, as_json=as_json) else 2)
    if port is not None:
        raise UserError("--port is where a client is awaited, so it needs --peer")
    if not names:
        raise UserError("name the files to check, or use --peer to test a client")
    with contextlib.redirect_stdout(sys.stderr):
        inspection = Inspection(names)
        inspection.check_stories()
        inspection.check_trees()
        inspection.check_programs()
    problems, notes = inspection.problems, list(dict.fromkeys(inspection.notes))
    if as_json:
        listed = [{"file": each.file, "line": each.line or None, "message": each.cause} for each in problems]
        print(json.dumps({"problems": listed, "notes": notes}))
    else:
        for line in (*problems, *(f"note: {note}" for note in notes)):
            print(line, file=sys.stderr)
        if not problems:
            print(f"No problems in {', '.join(names)}.")
    raise typer.Exit(2 if problems else 0)


def diagram(
    name: Annotated[str, typer.Argument(metavar="FILE", help="An organisation, or a game that has one.")],
    roles: Annotated[bool, typer.Option("--roles", help="Draw its roles, groups and dependencies instead.")] = False,
) -> None:
    """Print a story's scenes and landmarks as a Mermaid flowchart."""
    with contextlib.redirect_stdout(sys.stderr):
        inspection = Inspection([name])
    if inspection.problems or not inspection.stories:
        raise UserError(next(iter(inspection.problems), f"{name} has no organisation"))
    _, organisation, own = inspection.stories[0]
    try:
        plot = organisation._plot(inspection.company(organisation, own).model or sketched_contract(organisation))
    except ContractError as error:
        raise UserError(error) from None
    sys.stdout.buffer.write(mermaid(plot, roles=roles).encode())
