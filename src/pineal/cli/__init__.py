"""The `pineal` command."""

import io
import sys

import typer

from pineal.cli.asl import asl
from pineal.cli.batch import batch
from pineal.cli.check import check, diagram
from pineal.cli.contracts import export, schema, stubs
from pineal.cli.errors import UserError
from pineal.cli.level import level
from pineal.cli.new import new
from pineal.cli.path import path
from pineal.cli.play import play
from pineal.cli.recordings import replay, why
from pineal.cli.run import run
from pineal.cli.serve import serve
from pineal.cli.watching import inspect

app = typer.Typer(add_completion=False, rich_markup_mode=None)
app.command()(new)
app.command()(check)
app.command()(run)
app.command()(batch)
app.command()(play)
app.command()(serve)
app.command()(inspect)
app.command()(why)
app.command()(replay)
app.command()(asl)
app.command()(diagram)
app.command()(path)
app.command()(level)
app.command()(export)
app.command()(stubs)
app.command()(schema)


@app.callback()
def pineal() -> None:
    """Minds for game characters."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding.lower() != "utf-8":  # As in a pipe on Windows.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = app(sys.argv[1:] or ["--help"], prog_name="pineal", standalone_mode=False)
    except (UserError, typer.TyperException) as error:
        message = error.format_message() if isinstance(error, typer.TyperException) else error
        print(f"pineal: {message}", file=sys.stderr)
        status = 2
    except (KeyboardInterrupt, typer.Abort):
        status = 130
    sys.exit(status)
