"""Where in a game's object a property is kept: under a dotted path, or behind a function."""

import inspect
from collections.abc import Callable, Mapping, MutableMapping
from dataclasses import dataclass, field
from typing import Any

from pineal.contract.errors import ContractError
from pineal.contract.types import attributes_of

# A path such as "rect.center", a path for each coordinate such as ("x", "y"), or a function of the object.
Getter = str | tuple[str, ...] | Callable[[Any], Any]


@dataclass(frozen=True)
class Accessor:
    given: Getter
    get: Callable[[Any], Any] = field(compare=False, repr=False)

    @classmethod
    def of(cls, given: Getter, where: str) -> "Accessor":
        if callable(given):
            check_takes(given, ("the object",), where)
            return cls(given, given)
        paths = tuple(given) if isinstance(given, tuple | list) else (given,)
        if not paths or not all(isinstance(p, str) and all(map(str.isidentifier, p.split("."))) for p in paths):
            raise ContractError(f'{where} must be a path such as "rect.center", or a function, not {given!r}')
        readers = [_reader(path) for path in paths]
        if isinstance(given, str):
            return cls(given, readers[0])

        def read_all(obj: Any) -> tuple[Any, ...] | None:
            parts = tuple(read(obj) for read in readers)
            return parts if any(part is not None for part in parts) else None

        return cls(paths, read_all)

    @property
    def paths(self) -> tuple[str, ...]:
        """Empty for a function, which can be read but not written."""
        return () if callable(self.given) else (self.given,) if isinstance(self.given, str) else self.given

    def is_absent(self, error: AttributeError) -> bool:
        """Whether the object has no such attribute at all, rather than one that failed to be read."""
        return bool(self.paths) and error.name in (self.paths[0].partition(".")[0], None)

    def set(self, obj: Any, value: Any) -> None:
        if not self.paths:
            raise AttributeError("it is read through a function")
        for path, part in zip(self.paths, [value] if isinstance(self.given, str) else value, strict=False):
            head, _, name = path.rpartition(".")
            owner = _reader(head)(obj) if head else obj
            if isinstance(owner, MutableMapping) and name in owner:
                owner[name] = part
            else:
                setattr(owner, name, part)

    def annotation(self, cls: type | None) -> Any:
        """The type that the game's own code gives the value, as far as it can be followed."""
        if callable(self.given):
            return getattr(self.given, "__annotations__", {}).get("return", Any)
        found: Any = cls if isinstance(self.given, str) else None
        for name in self.paths[0].split("."):
            found = attributes_of(found).get(name, Any) if isinstance(found, type) and found is not Any else Any
        return found


def check_takes(function: Any, arguments: tuple[str, ...], where: str) -> None:
    """Catch, at declaration, a function of the game's that could not be called."""
    try:
        if not callable(function) or inspect.iscoroutinefunction(function):
            raise TypeError
        inspect.signature(function).bind(*arguments)
    except TypeError:
        raise ContractError(f"{where} must be a plain function of ({', '.join(arguments)}), not {function!r}") from None
    except ValueError:  # It is written in C, and does not say.
        return


def _part(obj: Any, name: str) -> Any:
    if isinstance(obj, dict):
        if name in obj:
            return obj[name]
        if name in vars(dict):  # A missing key "items" must not be read as the method.
            raise AttributeError(f"it has no key {name!r}", name=name, obj=obj)
    try:
        return getattr(obj, name)
    except AttributeError:
        if isinstance(obj, Mapping) and name in obj:
            return obj[name]
        raise


def _reader(path: str) -> Callable[[Any], Any]:
    names = path.split(".")
    if len(names) == 1:
        return lambda obj: _part(obj, path)

    def read(obj: Any) -> Any:
        for name in names:
            if (obj := _part(obj, name)) is None:  # "weapon.damage", with no weapon.
                break
        return obj

    return read
