"""Tells one state of a game's code and files from another, so that old runs are not taken for new ones."""

import contextlib
import hashlib
import io
import sys
from collections.abc import Iterator
from pathlib import Path

from pineal.contract.contract import model_of
from pineal.experiments.plan import Plan, made
from pineal.protocol.faults import is_users
from pineal.record.digest import canonical

_PINEAL = Path(__file__).parent.parent
# Not .json or .txt, which are as likely to be what a game or a batch writes. Those that count are found through it.
_READ = (".yaml", ".yml", ".xml", ".asl", ".apollo", ".tmx", ".tmj", ".tsx", ".tx", ".ldtk")


def edition(plan: Plan, parcel: bytes) -> str:
    """`parcel` is the game as it is sent to workers. It stands for the code of one that has no file."""
    digest = hashlib.blake2b(repr((plan.game.__qualname__, plan.seconds and float(plan.seconds))).encode())
    files = {file for file in _PINEAL.rglob("*") if file.suffix in (".py", ".txt", *_READ)}
    file = getattr(sys.modules.get(plan.game.__module__), "__file__", None)
    if not (file and Path(file).is_file()):
        digest.update(parcel)
    elif not Path(file).is_relative_to(_PINEAL):
        files.update(_beside(Path(file), plan.game.__module__))
    # If it cannot be made, its runs will say why.
    with contextlib.suppress(Exception, SystemExit), contextlib.redirect_stdout(io.StringIO()):
        game = made(plan.game, plan.level, plan.jobs[0])
        digest.update(canonical(game.level and game.level._as_data()).encode())
        files.update(Path(kind.origin[0]) for kind in model_of(game.contract).ontology.kinds.values() if kind.origin)
        files.update([Path(game.organisation._root.file)] if game.organisation else [])
    contents = sorted(hashlib.blake2b(each.read_bytes()).digest() for each in files if each.is_file())
    digest.update(b"".join(contents))
    return digest.hexdigest()[:32]


def _beside(file: Path, name: str) -> Iterator[Path]:
    """The modules that have been imported from the game's folder or package, and the files that lie with them."""
    top = name.partition(".")[0]
    home = Path(getattr(sys.modules.get(top), "__file__", None) or file).parent
    modules = {file}
    for each, module in list(sys.modules.items()):
        found = getattr(module, "__dict__", {}).get("__file__")
        own = isinstance(found, str) and (each.partition(".")[0] == top or (is_users(found) and each != "__main__"))
        modules.update([Path(str(found))] if own and Path(str(found)).is_relative_to(home) else [])
    yield from modules
    for folder in {module.parent for module in modules}:
        yield from (each for each in folder.iterdir() if each.suffix in _READ)
