"""Tells what kind of file Pineal has been given, and reads it as that."""

import contextlib
import io
import os
import re
from pathlib import Path
from typing import Literal

from pineal import Contract, Organisation
from pineal.contract.binding import Code
from pineal.contract.contract import model_of
from pineal.contract.errors import FileError
from pineal.contract.files import loading
from pineal.contract.files.nodes import Node
from pineal.contract.files.reading import is_file
from pineal.contract.model import Model
from pineal.record import saves
from pineal.story.reading import top_fields
from pineal.story.sketch import Sketch

FileKind = Literal[
    "code",
    "organisation",
    "contract",
    "messages",
    "recording",
    "save",
    "scenarios",
    "level",
    "trees",
    "apollo",
    "agentspeak",
]

_BY_SUFFIX: dict[str, FileKind] = {
    ".py": "code",
    ".apollo": "apollo",
    ".acl": "messages",
    ".scen": "scenarios",
    ".save": "save",
    ".btproj": "trees",
    ".asl": "agentspeak",
    ".mas2j": "agentspeak",
}
_ORGANISATION = re.compile(r"""(^|[{,])\s*["']?(organi[sz]ation|roles|scenes)["']?\s*:""", re.MULTILINE)
_CONTRACT = re.compile(r"""(^|[{,])\s*["']?contract["']?\s*:\s*["']?\d+["']?\s*($|[,#}])""", re.MULTILINE)
_LEVEL = re.compile(r'"(layers|tilesets?|levels|jsonVersion|tilewidth|layerInstances)"\s*:|<(map|tileset)\s')
_TREES = re.compile(rb"<(BehaviorTree|TreeNodesModel)[\s/>]|<root\s[^<>]*(BTCPP_format|main_tree_to_execute)")
_NOT_THE_GAMES = ("node_modules", "site-packages", "__pycache__")  # Folders.
_LOOKED_AT = 1_000_000  # Bytes.


def is_recording(name: str) -> bool:
    """Or whether it is meant to be one."""
    with contextlib.suppress(OSError), Path(name).open("rb") if Path(name).is_file() else io.BytesIO() as file:
        return file.read(15) == b"SQLite format 3" or Path(name).suffix.lower() == ".rec"
    return False


def kind_of(name: str) -> FileKind:
    path, suffix = Path(name), Path(name).suffix.lower()
    if path.is_dir() or (not (suffix or path.exists())) or ".py:" in name:
        return "code"
    try:
        with path.open("rb") as file:
            data = file.read(_LOOKED_AT)
    except OSError as error:
        raise FileError(name, 0, f"it cannot be read: {error.strerror or error}") from None
    if saves.SIGNATURE[1:12] not in data[:32] and is_recording(name):
        return "recording"
    if saves.SIGNATURE[1:12] in data[:32] or suffix in _BY_SUFFIX:
        return _BY_SUFFIX.get(suffix, "save")
    if suffix == ".txt" and Path(path.stem).suffix.lower() in (*_BY_SUFFIX, ".yaml", ".yml"):  # As Notepad saves it.
        raise FileError(name, 0, f"its name ends in .txt; rename it to {path.stem}")
    if suffix not in (".yaml", ".yml", ".json", ".jsonc") and _TREES.search(data.replace(b"\0", b"")):
        return "trees"
    if suffix not in (".yaml", ".yml", ".json", ".jsonc", ".xml"):
        return "level"
    text = data.replace(b"\0", b"").decode("ascii", "ignore").replace("\r", "\n")
    if suffix[1] != "y" and _LEVEL.search(text) and not re.search(r'"(contract|organisation)"\s*:\s*\d', text):
        return "level"
    return "organisation" if _ORGANISATION.search(text) and not _CONTRACT.search(text) else "contract"


def holds_trees(name: str) -> bool:
    with contextlib.suppress(FileError):
        return Path(name).is_file() and kind_of(name) == "trees"
    return False


def trees_in(folder: str) -> list[str]:
    """At any depth, but not in hidden folders."""
    found = []
    for inner, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and name not in _NOT_THE_GAMES]
        found += [str(Path(inner, name)) for name in names if name.lower().endswith((".xml", ".btproj"))]
    return sorted(filter(holds_trees, found))


def named_contract(organisation: Organisation) -> Path | None:
    """Where its `contract` key leads."""
    root = organisation._root
    if (node := top_fields(root).get("contract")) is None:
        return None
    path = Path(root.file).parent / node.text("contract")
    if path.suffix == ".py" or not is_file(path):
        hint = "give Python files on the command line" if path.suffix == ".py" else "there is no such file"
        raise node.error(f"`contract` must lead to a contract's file, not to {path}; {hint}")
    return path


def sketched_contract(organisation: Organisation) -> Model:
    """The least that it takes for granted."""
    contract, root = Contract(), organisation._root
    loading.fill(contract, Node.of(Sketch(root).contract(), root.file, 0), Code(()))
    return model_of(contract)
