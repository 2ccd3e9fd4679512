"""What a Tree's methods for files do."""

import os
from collections.abc import Mapping
from typing import Any

from pineal.brains.tree.files.documents import TEXT, Document
from pineal.brains.tree.files.reading import Reader
from pineal.brains.tree.files.supply import Supply
from pineal.brains.tree.files.writing import Writer
from pineal.brains.tree.tree import Tree
from pineal.contract.errors import ContractError


def read(
    path: str | os.PathLike[str], text: str | None, code: tuple[Any, ...], main: str | None, blackboard: Any
) -> Tree:
    """A tree among the code supplies all that its own file would name, lambdas included."""
    if text is None and os.fspath(path).lstrip().startswith("<"):
        raise ContractError("from_file takes a path; for XML itself, use Tree.from_xml")
    if not isinstance(blackboard, Mapping):
        raise ContractError(f"a tree takes blackboard={{name: default}}, not {blackboard!r}")
    trees, rest = [each for each in code if isinstance(each, Tree)], [c for c in code if not isinstance(c, Tree)]
    named = [Writer(tree, Supply(rest)).palette.named for tree in trees]
    document = Document(path, text)
    return Reader(document, Supply((*rest, *named, *trees))).tree(document.main(main), blackboard)


def read_text(text: Any, code: tuple[Any, ...], main: str | None, blackboard: Any) -> Tree:
    if not isinstance(text, str) or (text.strip() and "<" not in text):
        raise ContractError(f"from_xml takes XML as text, not {text!r:.80}; for a path, use Tree.from_file")
    return read(TEXT, text, code, main, blackboard)


def write(tree: Tree, code: tuple[Any, ...]) -> str:
    return Writer(tree, Supply(code)).text()
