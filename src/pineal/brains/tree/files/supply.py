"""Finds what a file names in the game's code."""

import inspect
import re
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from functools import cached_property
from typing import Any

from pineal.brains.core.brain import Brain
from pineal.brains.core.nodes import Behaviour, Formula
from pineal.brains.tree.tree import Tree
from pineal.contract.binding import Code
from pineal.contract.contract import Contract
from pineal.contract.errors import ContractError, suggest
from pineal.contract.values import NOTHING


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def spellings(name: str, options: Iterable[str]) -> list[str]:
    """Those that differ from it only in case and in underscores, best first: `GoTo` finds `go_to` and `goto`."""
    bare = _bare(name)
    found = (option for option in options if option == name or (option[:1] != "_" and _bare(option) == bare))
    return sorted(found, key=lambda option: (option != name, option != option.lower()))


def can_be_leaf(found: Any) -> bool:
    """A module that says `from pineal.brains import wait` does not mean that for <Wait/>."""
    if isinstance(found, Behaviour | Formula):
        return True
    ours = inspect.isfunction(found) and (found.__module__ or "").startswith("pineal.brains.")
    return callable(found) and not (ours or inspect.isclass(found))


def _contents(source: Any) -> Mapping[str, Any]:
    if isinstance(source, Mapping):
        return {name: each for name, each in source.items() if isinstance(name, str)}
    if isinstance(source, Brain):
        return {source.name: source}
    if isinstance(source, Contract):
        return NOTHING
    if callable(source) and hasattr(source, "__name__") and (not inspect.isclass(source) or issubclass(source, Enum)):
        return {source.__name__: source}
    names = [name for name in (vars(source) if inspect.ismodule(source) else dir(source)) if name[:2] != "__"]
    worked_out = {
        name for name in names if isinstance(inspect.getattr_static(source, name, None), property | cached_property)
    }
    found = {name: getattr(source, name, None) for name in names if name not in worked_out}
    if inspect.isclass(source):
        found.setdefault(source.__name__, source)
    return {each.name: each for each in found.values() if isinstance(each, Brain)} | found


class Supply:
    """Modules, objects, dicts, classes, functions and brains. The first that has a name gives it its meaning."""

    def __init__(self, sources: Iterable[Any]) -> None:
        self.sources = [(source, _contents(source)) for source in Code(sources).sources]
        self.members: dict[str, type[Enum]] = {}
        for _, each in self.items():
            if inspect.isclass(each) and issubclass(each, Enum) and not each.__module__.startswith("pineal."):
                self.members = dict.fromkeys(each.__members__, each) | self.members

    def items(self) -> Iterator[tuple[str, Any]]:
        return (item for _, contents in self.sources for item in contents.items())

    def leaf(self, id: str, trees: Iterable[str] = ()) -> Any:
        """None if there is none. In a dict, text is a condition. One of the file's own `trees` is no leaf."""
        for source, contents in self.sources:
            for name in spellings(id, contents):
                if isinstance(found := contents[name], Tree) and spellings(found.name, trees):
                    continue
                if can_be_leaf(found) or (isinstance(found, str) and isinstance(source, Mapping)):
                    return found
        return None

    def control(self, id: str) -> Any:
        """For an element that has children. A check of a file overrides it, to stand in for what it was not given."""
        return self.leaf(id)

    def leaves(self) -> list[str]:
        return [name for name, each in self.items() if can_be_leaf(each) and not name.startswith("_")]

    def has(self, name: str) -> bool:
        return any(name in contents for _, contents in self.sources)

    def value(self, name: str) -> Any:
        for _, contents in self.sources:
            if name in contents:
                return contents[name]
        raise ContractError(f"the code that was given has no {name!r}; {suggest(name, dict(self.items()))}")
