"""`pineal export`, `pineal stubs` and `pineal schema`."""

import contextlib
import json
import sys
from collections.abc import Iterator
from importlib import resources
from pathlib import Path
from typing import Annotated

import typer

import pineal
from pineal.cli.checking import files
from pineal.cli.errors import UserError, explained
from pineal.cli.loading import load_contract
from pineal.cli.options import AsJson
from pineal.contract.contract import model_of
from pineal.contract.errors import suggest
from pineal.contract.files import disk, formats
from pineal.contract.files.stubbing import MARK, stubs_of


def export(
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A recording, a contract's file, a game, or Python with a contract.")
    ],
    out: Annotated[str, typer.Argument(metavar="OUT", help="The file to write. Its suffix says in what form.")],
    as_json: AsJson = False,
) -> None:
    """Write a contract as .yaml, .json or .xml; or a recording's events as .jsonl or .csv, or its debrief as .html.

    Classes and handlers go by name. Any other function in a contract is named, and nothing is written.
    """
    if Path(out).suffix.lower() in (".jsonl", ".csv", ".html") or files.is_recording(source):
        with _explained(out), pineal.Recording(source) as recording:
            recording.export(out)
        if as_json:
            print(json.dumps({"file": out, "format": Path(out).suffix.lower()[1:]}))
        return
    with _explained(out):
        form = formats.format_of(out)
        if Path(source).exists() and Path(out).exists() and Path(source).samefile(out):
            raise UserError(f"{out} is the source itself, and would lose its comments; name another file")
        (contract := load_contract(source)).save(out)
    if as_json:
        print(json.dumps({"file": out, "format": form, **_contents(contract)}))


def stubs(
    source: Annotated[
        str,
        typer.Argument(metavar="SOURCE", help="A contract's file, a game, or a Python file that declares a contract."),
    ],
    out: Annotated[
        str | None, typer.Argument(metavar="[OUT]", help="The .py file to write. By default, it is printed.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write typed Python for minds, so that they need not import the game.

    It has a class for each of the contract's, a function for each action, and the `contract` to declare minds on.
    """
    with _explained(out):
        if out is not None and not out.endswith(".py"):
            raise UserError(f"stubs are Python, so {out} must end in .py")
        old = Path(out).read_bytes() if out is not None and Path(out).is_file() else b""
        if old.strip() and MARK.encode() not in old[:200]:
            raise UserError(f"{out} was not written by `pineal stubs`, so it is left alone; name another file")
        text, left_out = stubs_of(model_of(contract := load_contract(source)))
        if out is not None:
            disk.write(out, text.encode())
    if as_json:
        print(json.dumps({"file": out, **_contents(contract), "left_out": left_out, "text": text}))
    elif out is None:
        sys.stdout.buffer.write(text.encode())  # Python's source is UTF-8, whatever the terminal is.


def schema(
    name: Annotated[str, typer.Argument(metavar="NAME", help="contract, organisation, or wire for the protocol.")],
    _as_json: Annotated[bool, typer.Option("--json", help="The same: a schema is one object already.")] = False,
) -> None:
    """Print a JSON Schema, from which an editor completes and checks a file."""
    stored = {each.name.removesuffix(".json"): each for each in (resources.files(pineal) / "schemas").iterdir()}
    if (wanted := name.lower().removesuffix(".json")) == "wire":
        from pineal.protocol.wire.schema import schema as of_frames

        print(json.dumps(of_frames(), indent=2))
    elif wanted in stored:
        sys.stdout.buffer.write(stored[wanted].read_bytes())
    else:
        raise UserError(f"there is no schema {name!r}; {suggest(name, [*stored, 'wire'])}")


def _contents(contract: pineal.Contract) -> dict[str, list[str]]:
    model = model_of(contract)
    return {"classes": list(model.ontology.kinds), "actions": [name for name in model.actions if name != "goto"]}


@contextlib.contextmanager
def _explained(out: str | None) -> Iterator[None]:
    with explained(), contextlib.redirect_stdout(sys.stderr):  # What a game prints must not get into the stubs.
        try:
            yield
        except OSError as error:
            if out is not None and error.filename == out:
                raise UserError(f"{out}: {error.strerror}") from None
            raise
