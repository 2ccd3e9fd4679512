"""Pickles minds, and data, between a game and its own workers. Nothing from anywhere else is ever read here.

What a worker can import travels by name. What it cannot (a script's, a notebook's) travels by value; a class does so
once, and is known by a number from then on, so that it stays one class on both sides.
"""

import functools
import importlib
import io
import marshal
import pickle
import sys
from collections.abc import Callable, Iterable
from enum import Enum
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NoReturn

import cloudpickle
from msgspec import Struct

from pineal.contract.conditions import Expression
from pineal.contract.contract import Contract
from pineal.contract.kinds import Kind
from pineal.contract.model import Model
from pineal.contract.values import EntityId, Reference
from pineal.hosts.process import wire
from pineal.protocol import acl, attention, deliveries, explanation, requests

# Nearly all that is pickled is one of these, or its class.
_OURS = {
    cls
    for module in (acl, attention, deliveries, explanation, requests, wire)
    for cls in vars(module).values()
    if isinstance(cls, type) and issubclass(cls, Struct)
}
_OURS_BY_ID = set(map(id, _OURS))
_CACHED: Any = type(functools.cache(len))
_COPIED = ("__name__", "__qualname__", "__doc__", "__defaults__", "__kwdefaults__", "__dict__")


def _is_findable(name: str) -> bool:
    """Whether importing the module in another process, with this one's path, would find the same file."""
    module, (package, _, _) = sys.modules.get(name), name.rpartition(".")
    if module is None or name == "__main__" or (package and not _is_findable(package)):
        return False
    file, path = getattr(module, "__file__", None), getattr(sys.modules.get(package), "__path__", None)
    if package and path is None:  # Its parent makes it, as os does os.path.
        return True
    for finder in sys.meta_path:
        if spec := finder.find_spec(name, path):
            return file is None or spec.origin in (file, "frozen", "built-in")
    return False


class Absent:
    """Stands in a worker for something of the game's that cannot be sent."""

    def __init__(self, what: str) -> None:
        self.__dict__["_what"] = what

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise RuntimeError(f"{self._what} stays in the game's process, so a mind in a worker cannot use it")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        self._refuse()

    __call__ = __getitem__ = __setattr__ = __iter__ = _refuse


def _stub(name: str, doc: str | None) -> Callable[..., Any]:
    def stub(*_: Any, **__: Any) -> None:
        Absent(f"the function {name}")()

    stub.__name__, stub.__doc__ = name, doc
    return stub


def _function(code: CodeType, module: str) -> FunctionType:
    scope = vars(importlib.import_module(module))
    return FunctionType(code, scope, None, None, tuple(CellType() for _ in code.co_freevars))


def _fill(function: FunctionType, state: tuple[dict[str, Any], dict[int, Any]]) -> None:
    for name, value in state[0].items():
        setattr(function, name, value)
    for index, value in state[1].items():
        (function.__closure__ or ())[index].cell_contents = value


def _contents(function: FunctionType) -> dict[int, Any]:
    contents = {}
    for index, cell in enumerate(function.__closure__ or ()):
        if cell != CellType():
            contents[index] = cell.cell_contents
    return contents


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _belief(id: EntityId) -> EntityId:
    return id


def _symbol(number: int) -> NoReturn:
    raise pickle.UnpicklingError(f"only Parcels can look up the symbol {number}")


class Parcels:
    """One side's table of symbols. The game's side adds to it, and keeps the `definitions` for its workers."""

    def __init__(self, *, defines: bool) -> None:
        self.symbols: list[Any] = []
        self.definitions: list[bytes] = []
        self.numbers: dict[int, int] = {}
        self.defines = defines
        self._findable: dict[str, bool] = {}

    def is_findable(self, module: str) -> bool:
        if module not in self._findable:
            self._findable[module] = module.partition(".")[0] in ("pineal", "builtins") or _is_findable(module)
        return self._findable[module]

    def _add(self, symbols: list[Any]) -> None:
        for symbol in symbols:
            self.numbers[id(symbol)] = len(self.symbols)
            self.symbols.append(symbol)

    def define_contract(self, model: Model) -> None:
        """Handlers and getters are the game's, so a worker gets only their names, unless it can import them."""
        contract, actions = Contract(), (*model.actions.values(), *model.gotos)
        contract._model = model
        handlers = [function for action in actions if (function := action.handler or action.declared_by)]
        self._define([contract, model, model.ontology, *handlers], handlers)

    def _define(self, symbols: list[Any], stubbed: list[Any]) -> None:
        pickler = _Lenient(self, stubbed)
        pickler.dump(symbols)
        pickler.dump(classes := list(pickler.classes))  # The same pickler, so that they are the same objects.
        self.definitions.append(pickler.file.getvalue())
        self._add([*symbols, *classes])

    def learn(self, definition: bytes) -> None:
        unpickler = _Unpickler(self, definition, {})
        self._add([*unpickler.load(), *unpickler.load()])

    def dumps(self, value: Any, *, lenient: bool = False) -> bytes:
        """With `lenient`, whatever cannot be pickled becomes an Absent."""
        pickler = _Lenient(self, []) if lenient else _Pickler(self)
        pickler.dump(value)
        if pickler.classes and self.defines:
            self._define(list(pickler.classes), [])
        return pickler.file.getvalue()

    def loads(
        self, data: bytes | bytearray, belief: Callable[[EntityId], Any] = _belief, enums: Iterable[type[Enum]] = ()
    ) -> Any:
        """A belief travels as its id, and `belief` makes one of that again. `enums` stand in for their namesakes."""
        return _Unpickler(self, data, {_belief: belief}, enums).load()


class _Unpickler(pickle.Unpickler):
    def __init__(
        self, parcels: Parcels, data: bytes | bytearray, bound: dict[Any, Any], enums: Iterable[type[Enum]] = ()
    ) -> None:
        super().__init__(io.BytesIO(data))
        newest = {(cls.__module__, cls.__qualname__): cls for cls in enums}

        def renew(found: Any) -> Any:
            return (
                newest.get((found.__module__, found.__qualname__), found)
                if newest and isinstance(found, type)
                else found
            )

        self._renew, self._bound = renew, bound | {_symbol: lambda number: renew(parcels.symbols[number])}

    def find_class(self, module: str, name: str) -> Any:
        found = getattr(sys.modules.get(module), name, None) or super().find_class(module, name)
        return self._bound.get(found, found) if module == __name__ else self._renew(found)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, parcels: Parcels) -> None:
        self.file = io.BytesIO()
        super().__init__(self.file, pickle.HIGHEST_PROTOCOL)
        self._parcels = parcels
        self.classes: dict[type, None] = {}  # Those that it has sent by value.

    def reducer_override(self, obj: Any) -> Any:
        if type(obj) in _OURS or id(obj) in _OURS_BY_ID:
            return NotImplemented
        if isinstance(obj, Reference):
            return _belief, (obj.id,)
        parcels = self._parcels
        if (number := parcels.numbers.get(id(obj))) is not None:
            return _symbol, (number,)
        if isinstance(obj, Contract) and parcels.symbols and obj._model.family is parcels.symbols[1].family:
            return _symbol, (0,)
        if isinstance(obj, _CACHED) and not self._is_importable(obj):
            return _cached, (obj.__wrapped__, obj.cache_parameters())
        if isinstance(obj, CodeType):  # Whole, since a traceback needs the file's name, which cloudpickle may drop.
            return marshal.loads, (marshal.dumps(obj),)
        if isinstance(obj, ModuleType) and not parcels.is_findable(obj.__name__):
            names = {name: value for name, value in vars(obj).items() if not name.startswith("__")}
            return ModuleType, (obj.__name__,), names
        return self._code(obj) if isinstance(obj, type | FunctionType) else NotImplemented

    def _is_importable(self, obj: Any) -> bool:
        found = sys.modules.get(module := getattr(obj, "__module__", None) or "")
        for name in getattr(obj, "__qualname__", "?").split("."):
            found = getattr(found, name, None)
        return found is obj and self._parcels.is_findable(module)

    def _code(self, obj: Any) -> Any:
        if self._is_importable(obj):
            return NotImplemented
        home = getattr(obj, "__globals__", {}).get("__name__", "")
        if home in sys.modules and vars(sys.modules[home]) is obj.__globals__ and self._parcels.is_findable(home):
            # A plan or a closure of a module that can be imported shares that module's globals, as it does here.
            state = {name: getattr(obj, name) for name in _COPIED}, _contents(obj)
            return _function, (obj.__code__, home), state, None, None, _fill
        module = sys.modules.get(obj.__module__)
        if isinstance(obj, type) and obj.__module__ != "builtins":
            self.classes[obj] = None
        if (
            module is None
            or self._parcels.is_findable(obj.__module__)
            or module.__name__ in cloudpickle.list_registry_pickle_by_value()
        ):
            return super().reducer_override(obj)
        cloudpickle.register_pickle_by_value(module)
        try:
            return super().reducer_override(obj)
        finally:
            cloudpickle.unregister_pickle_by_value(module)


class _Lenient(_Pickler):
    """A class of the game's may have methods that draw on its window. Minds need the class, and never call those."""

    def __init__(self, parcels: Parcels, stubbed: list[Any]) -> None:
        super().__init__(parcels)
        self._stubbed = set(map(id, stubbed))

    def reducer_override(self, obj: Any) -> Any:
        if id(obj) in self._stubbed and not self._is_importable(obj):
            return _stub, (getattr(obj, "__name__", "handler"), getattr(obj, "__doc__", None))
        if isinstance(obj, Kind):
            own = [source.given for name, source in obj.sources.items() if name != "id"]
            self._stubbed.update(id(each) for each in (*own, obj.move, obj.holds and obj.holds.given) if callable(each))
        elif isinstance(obj, Expression) and obj.opaque:
            self._stubbed.add(id(obj.source))
        reduced = super().reducer_override(obj)
        if (
            reduced is NotImplemented
            and not isinstance(obj, type | FunctionType)
            and type(obj) not in self.dispatch_table
        ):
            try:
                obj.__reduce_ex__(pickle.HIGHEST_PROTOCOL)
            except Exception:
                return Absent, (f"the {type(obj).__name__}",)
        return reduced
