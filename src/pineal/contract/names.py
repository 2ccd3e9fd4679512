"""How Python's classes are matched with a contract's, whether or not the contract has ever seen them."""

import keyword
import re
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from typing import Any

from pineal.contract.kinds import Kind

STUB = "__pineal_class__"  # On a class that `pineal stubs` wrote: the name of the class that it stands for.


def class_name(name: str) -> str:
    """What a file's class is called in Python: `Door-opener` is `DoorOpener`."""
    return name if is_name(name) else _legal("".join(word[0].upper() + word[1:] for word in _words(name)))


def function_name(name: str) -> str:
    """What a file's action is called in Python: `Open door` is `open_door`."""
    return name if is_name(name) else _legal("_".join(_words(name)).lower())


def is_name(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name)


def _legal(name: str) -> str:
    return name if is_name(name) else f"{name}_" if name.isidentifier() else f"_{re.sub(r'[^A-Za-z0-9]', '', name)}"


class StandIn(Enum):
    """An enum known only from a file. Each member equals the one of the same name in the game's own enum.

    It equals its name and its value too, since the game may keep either, and have no enum.
    """

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Enum):
            return (type(other).__name__, other.name) == (type(self).__name__, self.name)
        return isinstance(other, str | int | float | tuple) and other in (self.name, self.value)

    def __hash__(self) -> int:
        return hash(self.name)


class Names(Mapping[Any, str]):
    """From each class, and each name, to the name.

    A stub stands for the class that it names. A class that came with no code is any class of its name.
    """

    def __init__(self, kinds: Iterable[Kind]) -> None:
        self._exact: dict[Any, str] = {}
        self._unbound: dict[str, str] = {}
        self._nearest: dict[type, str | None] = {}
        for kind in kinds:
            self._exact[kind.name] = self._exact[kind.cls or kind.name] = kind.name
            if not kind.cls:
                self._unbound[class_name(kind.name)] = kind.name

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_nearest": {}}

    def __iter__(self) -> Iterator[Any]:
        return iter(self._exact)

    def __len__(self) -> int:
        return len(self._exact)

    def __contains__(self, ref: object) -> bool:
        return self._find(ref) is not None

    def __getitem__(self, ref: Any) -> str:
        if (name := self._find(ref)) is None:
            raise KeyError(ref)
        return name

    def _find(self, ref: object) -> str | None:
        name = self._exact.get(ref)
        if name is not None or not isinstance(ref, type) or ref.__module__ == "builtins":
            return name
        return self._exact.get(vars(ref)[STUB]) if STUB in vars(ref) else self._unbound.get(ref.__name__)

    def nearest(self, cls: type) -> str | None:
        """The name of the class, or else of its nearest ancestor that has one."""
        if cls not in self._nearest:
            self._nearest[cls] = next((name for name in map(self._find, cls.__mro__) if name is not None), None)
        return self._nearest[cls]
