"""`pineal new`."""

from pathlib import Path
from typing import Annotated

import typer

import pineal
from pineal.cli.checking.files import kind_of, sketched_contract
from pineal.cli.errors import UserError
from pineal.cli.skeleton import skeleton
from pineal.story.sketch import Sketch

_HOME = Path(pineal.__file__).parent


def new(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="Where to make it. No file is ever overwritten.")],
    story: Annotated[
        str | None, typer.Option("--from", metavar="FILE", help="An organisation, whose contract and minds to sketch.")
    ] = None,
) -> None:
    """Make a small game that runs; or, from an organisation, the skeleton of one."""
    target = Path(folder)
    if target.is_file():
        raise UserError(f"{folder} is a file; name a folder to make, as in `pineal new mygame --from {folder}`")
    try:
        files = _starter() if story is None else _skeleton(story)
    except pineal.ContractError as error:
        raise UserError(error) from None
    files |= {f"schemas/{path.name}": path.read_bytes() for path in sorted((_HOME / "schemas").glob("*.json"))}
    try:
        files = {name: data for name, data in files.items() if not _holds(target / name, data)}
        if taken := [name for name in files if (target / name).exists()]:
            raise UserError(f"{folder} already has {', '.join(taken)}; nothing was written")
        for name, data in files.items():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (target / name).write_bytes(data)
    except OSError as error:
        raise UserError(f"{error.filename or folder} cannot be written: {error.strerror or error}") from None
    made = ", ".join(name for name in files if "/" not in name) or "nothing new"
    place = f'"{folder}"' if " " in folder else folder
    print(f"Wrote {made} in {folder}. Next:\n  pineal check {place}\n  pineal run {place}")


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.read_bytes() == data


def _starter() -> dict[str, bytes]:
    paths = sorted((_HOME / "cli" / "starter").iterdir())
    return {path.name: path.read_bytes() for path in paths if path.suffix in (".py", ".yaml")}


def _skeleton(story: str) -> dict[str, bytes]:
    if kind_of(story) != "organisation":
        raise UserError(f"{story} is not an organisation's file")
    organisation, path = pineal.Organisation.load(story), Path(story)
    plot = organisation._plot(sketched_contract(organisation))
    texts = skeleton(Sketch(organisation._root), plot, path.name)
    if path.name in texts:
        raise UserError(f"the skeleton has a {path.name} of its own; give the organisation another name")
    return {path.name: path.read_bytes()} | {name: text.encode() for name, text in texts.items()}
