"""Checks files of behaviour trees: by themselves, or against the code and the contract that are given with them."""

import contextlib
import inspect
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from pineal import Contract
from pineal.brains import sequence
from pineal.brains.tree.files.documents import Document
from pineal.brains.tree.files.reading import FileTree, Reader
from pineal.brains.tree.files.supply import Supply, can_be_leaf
from pineal.contract.contract import model_of
from pineal.contract.errors import ContractError, FileError, suggest


class _Lenient(Supply):
    """It has a stand-in for whatever the code lacks, and notes the name."""

    def __init__(self, sources: Iterable[Any], document: Document) -> None:
        super().__init__(sources)
        self._models = document.models
        self.missing: list[str] = []

    def value(self, name: str) -> Any:
        if self.has(name):
            return super().value(name)
        self.missing.append(name)
        return lambda me: None

    def control(self, id: str) -> Any:
        if (found := super().control(id)) or id not in self._models:
            return found
        self.missing.append(id)
        return lambda *children, **ports: sequence(*children)


def sources_of(module: ModuleType) -> list[Any]:
    """All in which its leaves might be: itself, the neighbours that it imported, and their dicts and classes."""
    home = Path(module.__file__ or "").parent
    files = ((each, getattr(each, "__file__", None)) for each in list(sys.modules.values()))
    near = [each for each, file in files if file and each is not module and Path(file).parent == home]
    found: list[Any] = [module, *near]
    for each in (module, *near):
        for name, value in vars(each).items():
            is_class = inspect.isclass(value) and value.__module__ == each.__name__
            if name[:2] != "__" and (is_class or (isinstance(value, dict) and any(map(can_be_leaf, value.values())))):
                found.append(value)
    return found


def outermost(names: list[str]) -> list[str]:
    """Without those that another includes, since they may count on it for subtrees and models."""
    included: set[Path] = set()
    for name in names:
        with contextlib.suppress(FileError):
            included.update(list(Document(name).roots)[1:])
    return [name for name in names if Path(name).resolve() not in included]


def check(name: str, sources: list[Any], contract: Contract | None, *, strict: bool) -> Iterator[FileError | str]:
    """Problems and notes. With `strict`, all that the file names must be in the sources or the contract."""
    document = Document(name)
    supply = Supply(sources) if strict else _Lenient(sources, document)
    reader, trees = Reader(document, supply), []
    for id in document.trees:
        try:
            trees.append(reader.tree(id))
        except FileError as error:
            yield error
    unknown = [leaf for tree in trees for leaf in tree._leaves() if leaf.what is None]
    modelled = [id for id, model in document.models.items() if model.kind in ("Action", "Condition")]
    lacking: list[FileError] = []
    for leaf in unknown:
        try:
            leaf.action_in(model_of(contract) if contract else None)
        except FileError as error:
            if strict:
                lacking.append(error)
            elif modelled and leaf.name not in modelled:
                cause = f"<{leaf.name}> is not in the <TreeNodesModel>; {suggest(leaf.name, modelled)}"
                lacking.append(FileError(*leaf.origin, cause))
            elif isinstance(supply, _Lenient):
                supply.missing.append(leaf.name)
    yield from lacking
    if missing := list(dict.fromkeys(supply.missing if isinstance(supply, _Lenient) else ())):
        shown = ", ".join(missing[:8]) + ", ..." * (len(missing) > 8)
        yield f"{name}: {shown} could not be checked; name this file together with its Python or its contract"
    if document.named_main:
        document.main(None)
    inner = [element.meant for tree in trees for element in tree._element.walk()]
    for tree in trees if not lacking else ():
        if not any(tree is each for each in inner):
            yield from _built(name, tree, None if missing else contract, complete=not missing)


def _built(name: str, tree: FileTree, contract: Contract | None, *, complete: bool) -> Iterator[FileError | str]:
    try:
        program = tree._program(contract)
    except FileError as error:
        if contract is None and "needs a world" in error.cause:
            yield f'{name}: "{tree.name}" is for a mind, so it was not checked in full; give its contract too'
        else:
            yield error
        return
    try:
        program.check(())
    except ContractError as error:
        if complete:  # It is no fault, since Python may give the name a value as it reads the file or starts the tree.
            yield str(error)
