"""The names and the models that a file gives to the game's code, and the text that it gives to values."""

import ast
import contextlib
import inspect
import re
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any

from pineal.brains.core.brain import Brain
from pineal.brains.core.formulas import is_shared, name_of
from pineal.brains.core.nodes import Behaviour, Formula
from pineal.brains.tree.files import literals, vocabulary
from pineal.brains.tree.files.documents import INOUT, INPUT, KINDS, NodeModel
from pineal.brains.tree.files.literals import PYTHON, PortType
from pineal.brains.tree.files.sockets import TOOLS, Sockets, port_for
from pineal.brains.tree.files.supply import Supply, can_be_leaf, spellings
from pineal.contract.actions import MOVES
from pineal.contract.conditions.expression import tree_of
from pineal.contract.contract import Contract, model_of
from pineal.contract.errors import ContractError
from pineal.contract.values import native
from pineal.mind.goals import Goal

_TAKEN = (*KINDS, *vocabulary.STANDARD, *vocabulary.OWN, "root", "Root", "BehaviorTree", "TreeNodesModel", "include")


def unique(name: str, taken: Iterable[str]) -> str:
    """A word that no lookup could take for one of those."""
    name, taken, count = re.sub(r"\W", "_", name), list(taken), 1
    found = name = f"n{name}" if not name.isidentifier() or name.startswith("__") else name
    found += "_" * (found in _TAKEN)
    while spellings(found, taken):
        found = f"{name}{(count := count + 1)}"
    return found


class Palette:
    """`reserved` are the IDs that must go on finding actions and methods."""

    def __init__(self, supply: Supply, reserved: Iterable[str]) -> None:
        self.named: dict[str, Any] = {}  # All that must be supplied to read the file back.
        self.models: dict[str, NodeModel] = {}
        self._supply, self._reserved = supply, tuple(reserved)
        self._actions = {
            name: action
            for source, _ in supply.sources
            if isinstance(source, Contract)
            for name, action in (MOVES | dict(model_of(source).actions)).items()
        }

    def name(self, thing: Any, wanted: str | None = None) -> str:
        """As the code calls it, if it is there. Bound methods are made afresh, so they go by equality."""

        def among(items: Iterable[tuple[str, Any]]) -> str | None:
            return next((n for n, each in items if each is thing or (inspect.ismethod(each) and each == thing)), None)

        if name := among(self.named.items()):
            return name
        own = thing.name if isinstance(thing, Brain) else name_of(thing).replace(" ", "_") if callable(thing) else ""
        own = getattr(thing, "__name__", own) if own else own
        given = among(self._supply.items()) if wanted is None else None
        taken = [*self.named, *self._reserved]
        self.named[name := unique(wanted or given or own or "Unnamed", taken)] = thing
        return name

    def literal(self, value: Any, wanted: PortType | None = None) -> str:
        """Text that reads back as the very same value."""
        value = native(value) if type(value).__module__ == "numpy" and not getattr(value, "ndim", 0) else value
        text = literals.spell(value)
        if text and text.isprintable() and not re.match(rf"\s*($|=|{{|{PYTHON}|{literals.JSON})", text):
            with contextlib.suppress(ValueError):
                if _same_data((wanted or PortType()).read(text), value):
                    return text
        return self._data(value)

    def formula(self, source: Any) -> str:
        """For a port that always holds one."""
        if isinstance(source, str):
            return source.strip() if source.isprintable() and not re.search("[#{]", source) else _tidy(source)
        if isinstance(source, Formula) or callable(source):
            return PYTHON + self.name(source)
        if type(source) in (bool, int, float) and source == source:
            return repr(source).replace("inf", "1e999")
        return self._data(source)

    def _data(self, value: Any) -> str:
        if isinstance(value, Enum) and value.name in type(value).__members__ and value.name.isidentifier():
            return f"{PYTHON}{self.name(type(value))}.{value.name}"
        with contextlib.suppress(ValueError):
            if _same_data(literals.data(text := f"{PYTHON}{value!r}"), value):
                return text
        return PYTHON + self.name(value)

    def argument(self, source: Any, wanted: PortType | None = None) -> str:
        """For a port that holds a constant, or else a formula in braces."""
        if isinstance(source, str) and not is_shared(source) and isinstance(tree := tree_of(source), ast.Constant):
            return self.literal(tree.value, wanted)
        if isinstance(source, str | Formula) or (callable(source) and not isinstance(source, type)):
            return f"{{{self.formula(source)}}}"
        return self.literal(source, wanted)

    def sockets(self, what: Any) -> Sockets | None:
        """None for an action of a contract that was not given, and for what is not a function."""
        if isinstance(what, str):
            names = spellings(what, self._actions)
            return Sockets.of_action(self._actions[names[0]]) if names else None
        return None if what is None or isinstance(what, Behaviour | Formula) else Sockets.of(what)

    def model(self, id: str, kind: str, sockets: Sockets | None = None) -> NodeModel:
        """What is used as both an action and a condition is an action."""
        if id not in self.models:
            self.models[id] = NodeModel(kind)
            for socket in sockets.named.values() if sockets else ():
                default = None if socket.required or socket.is_output else self._default(socket.default, socket.type)
                if socket.name not in TOOLS:
                    direction = INOUT if socket.is_output else INPUT
                    self.models[id].add(port_for(socket.name), direction, type=socket.type.cpp_name, default=default)
        elif kind == "Action":
            self.models[id].kind = kind
        return self.models[id]

    def _default(self, value: Any, wanted: PortType) -> str | None:
        """It is only shown, so one that would need the game's code is left out."""
        text = Palette(Supply(()), ()).literal(value, wanted)
        return None if text.startswith(PYTHON) else text

    def offer_the_rest(self, written: Iterable[Any]) -> None:
        """What the code has and the tree does not yet use, so that a designer can pick it."""
        done = [*written]
        for source, contents in self._supply.sources:
            for name, each in contents.items():
                is_own = not inspect.ismodule(source) or _home(each) in (source.__name__, None)
                is_new = not any(each is other for other in (*done, *self.named.values()))
                if is_own and is_new and name[0] != "_" and _could_be_offered(each, source):
                    with contextlib.suppress(ContractError):  # It has no `me`.
                        sockets = None if isinstance(each, str) else self.sockets(each)
                        self.model(
                            self.name(each), "Condition" if isinstance(each, str | Formula) else "Action", sockets
                        )
        for name in self._actions:
            if name.isidentifier() and name not in _TAKEN and not spellings(name, self.models):
                self.model(name, "Action", self.sockets(name))


def _home(thing: Any) -> str | None:
    return getattr(thing, "__module__", None) if inspect.isfunction(thing) else None


def _could_be_offered(thing: Any, source: Any) -> bool:
    """Of a module's functions, only those that take the character as `me`."""
    if not can_be_leaf(thing):
        return isinstance(thing, str) and isinstance(source, Mapping)
    if not inspect.ismodule(source) or isinstance(thing, Behaviour | Formula | Goal):
        return True
    return inspect.isfunction(thing) and next(iter(inspect.signature(thing).parameters), "") == "me"


def _same_data(a: Any, b: Any) -> bool:
    return type(a) is type(b) and (a == b if type(a) is set else repr(a) == repr(b))


def _tidy(text: str) -> str:
    """On one line with no comment, and with a tuple for a set, since braces would be taken for an entry's."""

    class Sets(ast.NodeTransformer):
        def visit_Set(self, node: ast.Set) -> Any:
            return ast.Tuple([self.visit(each) for each in node.elts])

    return ast.unparse(Sets().visit(tree_of(text)))
