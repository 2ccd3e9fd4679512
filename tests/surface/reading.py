"""Finds the public surface: the exported names, their members, and the classes of what those hand back."""

import ast
import dataclasses
import enum
import functools
import importlib
import inspect
import re
import sys
import textwrap
import typing
from collections import deque

import typer.main

from pineal.cli import app

MODULES = [
    "pineal",
    "pineal.testing",
    "pineal.space",
    "pineal.space.steering",
    "pineal.brains",
    *(f"pineal.brains.{kind}" for kind in ("utility", "fuzzy", "search", "learning", "apollo", "agentspeak")),
    "pineal.society",
    *(f"pineal.engines.{kind}" for kind in ("pygame", "panda3d", "evennia", "pettingzoo")),
]

# Exported for annotations and `isinstance`. Pineal alone makes them, so their constructors are no promise.
MADE_BY_PINEAL = {
    *("Agent", "Batch", "Explanation", "Goal", "Happening", "LevelObject", "Trail", "Request", "Rumour"),
    *("Brain", "Encoding", "Plan", "Port", "Run", "Status", "Curve", "Scores", "Set", "Option", "Result"),
    *("Advice", "Prediction", "Entity"),
}

# Names that other rooms read, or that stored files spell out, so that they have no underscore.
INTERNAL = {
    "Explanation": {"verdict", "refusal"},
    "Message": {"serial"},
    "Reason": {"grounds", "failed_at"},
    "Choice": {"form", "arrows", "serves"},
    "Norm": {"opaque", "names"},
    "Region": {"of"},
    "Spread": {"of"},
    "Group": {"add_internal", "remove_internal"},
}

# Made by one public function only to be given to another.
OPAQUE = {"Behaviour", "Formula", "Linear", "Consideration", "Outcome"}

_SPECIAL = [f"__{name}__" for name in ("call", "await", "enter", "aenter", "iter", "aiter", "getitem", "len", "bool")]


@dataclasses.dataclass
class Item:
    name: str
    call: str | None = None  # Its parameters, in brackets.
    text: str = ""
    awaited: bool = False
    members: list["Item"] = dataclasses.field(default_factory=list)
    bases: tuple[str, ...] = ()
    special: tuple[str, ...] = ()  # The methods of Python's syntax that it has.
    route: str = ""  # For a class that is not exported: a member that gives one.


class _Shown(str):
    __repr__ = str.__str__


def _default(value):
    if value is inspect.Parameter.empty:
        return value
    plain = isinstance(value, bool | int | float | str | tuple | dict | None) and " at 0x" not in repr(value)
    return _Shown(repr(dict(value) if isinstance(value, dict) else value) if plain else "...")


def _call(function, *, bound=False):
    parameters = list(inspect.signature(function).parameters.values())[bound:]
    bare = [each.replace(annotation=each.empty, default=_default(each.default)) for each in parameters]
    return str(inspect.Signature(bare))


def _text(thing):
    doc = thing.__doc__ or ""
    made_up = inspect.isclass(thing) and doc.startswith(f"{thing.__name__}(")  # By `dataclass`.
    return "" if made_up else " ".join(inspect.cleandoc(doc).split("\n\n")[0].split())


def _ours(thing):
    return inspect.isclass(thing) and thing.__module__.split(".")[0] == "pineal"


@functools.cache
def _tree(module):
    return ast.parse(inspect.getsource(sys.modules[module]))


def _classes_in(annotation, module):
    """Names are looked up in the module's source, since some are imported only for the type checker."""
    if isinstance(annotation, typing.ForwardRef):
        annotation = annotation.__forward_arg__
    if _ours(annotation):
        yield annotation
    elif isinstance(annotation, str):
        imports = [node for node in ast.walk(_tree(module)) if isinstance(node, ast.ImportFrom)]
        homes = {each.name: node.module for node in imports for each in node.names}
        for word in re.findall(r"(?<![\w.])[A-Z]\w+", annotation):
            if (home := homes.get(word, module)).startswith("pineal"):
                yield from _classes_in(getattr(importlib.import_module(home), word, None), home)
    elif typing.get_origin(annotation) is not typing.Literal:
        for each in (*filter(_ours, [typing.get_origin(annotation)]), *typing.get_args(annotation)):
            yield from _classes_in(each, module)


def _set_when_made(cls):
    made = vars(cls).get("__init__")
    if inspect.isfunction(made) and made.__code__.co_filename.endswith(".py"):
        for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(made)))):
            stored = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
            if stored and ast.unparse(node.value) == "self":
                yield node.attr


class Surface:
    def __init__(self):
        exported = {
            module: {name: getattr(loaded, name) for name in loaded.__all__}
            for module, loaded in zip(MODULES, map(importlib.import_module, MODULES), strict=True)
        }
        self._known = {thing for things in exported.values() for thing in things.values() if _ours(thing)}
        self._exported, self._reached, shown = set(self._known), deque(), set()
        self.modules = {module: [] for module in MODULES}
        for module, things in exported.items():
            for name, thing in things.items():
                again = _ours(thing) and thing in shown
                self.modules[module].append(Item(name) if again else self._item(name, thing))
                shown.add(thing if _ours(thing) else None)
        self.returned = {}
        while self._reached:
            cls, route = self._reached.popleft()
            item = self._class(cls.__name__, cls, made=False)
            item.route = route
            self.returned[f"{cls.__module__.split('.')[1]} {cls.__name__}"] = item

    def _reach(self, annotation, module, route):
        for cls in _classes_in(annotation, module):
            if cls not in self._known and cls.__name__ not in OPAQUE:
                self._known.add(cls)
                self._reached.append((cls, route))

    def _item(self, name, thing):
        if inspect.isclass(thing):
            return self._class(name, thing, made=name not in MADE_BY_PINEAL and "__init__" in self._spelt(thing))
        return self._function(name, thing, name) if inspect.isfunction(thing) else Item(name)

    def _spelt(self, cls):
        fields = ["__init__"] * hasattr(cls, "__struct_fields__")
        return {name for base in filter(_ours, cls.__mro__) for name in (*vars(base), *fields)}

    def _function(self, name, function, route, *, bound=False):
        function = inspect.unwrap(function)
        returns = function.__annotations__.get("return")
        self._reach(returns, function.__module__, route)
        awaited = inspect.iscoroutinefunction(function) or bool(re.search("Awaitable|Coroutine", str(returns)[:40]))
        return Item(name, _call(function, bound=bound), _text(function), awaited)

    def _class(self, name, cls, *, made):
        shared = [base for base in cls.__mro__[1:] if base in self._exported]
        told = {each for base in shared for each in base.__mro__}
        members = {}
        for base in reversed([base for base in cls.__mro__ if _ours(base) and base not in told]):
            members |= self._members(base, name)
        hidden = INTERNAL.get(name, ())
        kept = [item() for each, item in members.items() if not each.startswith("_") and each not in hidden]
        bases = [base for base in cls.__mro__[1:] if base in shared or base in (dict, ValueError, Exception)]
        call, special = _call(cls) if made else None, tuple(each for each in _SPECIAL if each in members)
        return Item(name, call, _text(cls), members=kept, bases=tuple(b.__name__ for b in bases[:1]), special=special)

    def _members(self, cls, owner):
        """Each is a function that makes the item, so that what is left out leads nowhere."""

        def attribute(name, annotation=None, text=""):
            self._reach(annotation, cls.__module__, f"{owner}.{name}")
            return Item(name, text=text)

        later = functools.partial
        found = {name: later(attribute, name) for name in _set_when_made(cls)}
        for name, member in vars(cls).items():
            getter = getattr(member, "fget", None) or getattr(member, "func", None)
            if getter:
                found[name] = later(attribute, name, getter.__annotations__.get("return"), _text(getter))
            elif inspect.isfunction(function := getattr(member, "__func__", member)):
                bound = not isinstance(member, staticmethod)
                found[name] = later(self._function, name, function, f"{owner}.{name}", bound=bound)
            else:
                found.setdefault(name, later(attribute, name))
        if not issubclass(cls, enum.Enum):
            found |= {name: later(attribute, name, each) for name, each in inspect.get_annotations(cls).items()}
        return found


def commands():
    """Each command's arguments and flags, as an item's members."""
    for name, command in typer.main.get_command(app).commands.items():
        item = Item(name, text=" ".join(command.help.split("\n\n")[0].split()))
        for each in command.params:
            if each.param_type_name == "argument":
                word = (each.metavar or each.name.upper()).strip("[].") + "..." * (each.nargs == -1)
                item.members.append(Item(word if each.required else f"[{word}]"))
            else:
                default = "" if each.default in (None, False) else f"={each.default}"
                item.members.append(Item(each.opts[0] + default))
        yield item
