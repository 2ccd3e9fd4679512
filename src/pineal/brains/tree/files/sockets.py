"""Matches the ports of a leaf in a file to the parameters of what it stands for."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pineal.brains.core.formulas import after_me, is_port
from pineal.brains.tree.files.documents import INPUT, OUTPUT, NodeModel
from pineal.brains.tree.files.formulas import Constant, Entry
from pineal.brains.tree.files.literals import PortType, pointer
from pineal.brains.tree.files.ports import REFERENCE, Ports
from pineal.brains.tree.files.scripts import is_entry
from pineal.brains.tree.files.supply import spellings
from pineal.contract.actions import Action
from pineal.contract.errors import FileError, Origin, suggest
from pineal.mind.goals import Goal

INTO = "into"
OPTIONS = ("timeout", "priority", "body")  # That any action takes.
TOOLS = ("blackboard", "run", "team", "dt")  # Parameters that the brain fills by itself.
PLACE = re.compile(r"arg([1-9][0-9]?)")  # An argument by its place, where its name was not known.

_EMPTY: Any = inspect.Parameter.empty


def port_for(name: str) -> str:
    """`name` and `ID` have a meaning of their own on an element, and so has all that starts with `_`."""
    return f"{name}_" if name in ("name", "ID") else f"port_{name}" if name.startswith("_") else name


def name_behind(port: str) -> str:
    return port[:-1] if port in ("name_", "ID_") else port[5:] if port.startswith("port__") else port


@dataclass(frozen=True)
class Socket:
    """A parameter that a port can fill."""

    name: str
    type: PortType = field(default_factory=PortType)
    default: Any = _EMPTY
    is_output: bool = False
    by_name: bool = False  # It has no place.

    @property
    def required(self) -> bool:
        return self.default is _EMPTY


@dataclass(frozen=True)
class Sockets:
    named: Mapping[str, Socket]
    open: bool = False  # It takes any name.
    options: tuple[str, ...] = ()

    @classmethod
    def of_action(cls, action: Action) -> "Sockets":
        return cls({p.name: Socket(p.name, PortType(p.type), p.default) for p in action.parameters}, options=OPTIONS)

    @classmethod
    def of(cls, what: Callable[..., Any] | Goal, *, has_me: bool = True) -> "Sockets":
        function = what._plans[0].function if isinstance(what, Goal) else what
        parameters = after_me(function) if has_me else list(inspect.signature(function).parameters.values())
        namespace = getattr(inspect.unwrap(getattr(function, "func", function)), "__globals__", {})
        named = {
            p.name: Socket(
                p.name, PortType.annotated(p.annotation, namespace), p.default, is_port(p), p.kind is p.KEYWORD_ONLY
            )
            for p in parameters
            if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        }
        return cls(named, any(p.kind is p.VAR_KEYWORD for p in parameters))

    def find(self, port: str) -> Socket | None:
        if names := spellings(name_behind(port), self.named):
            return self.named[names[0]]
        placed = [socket for socket in self.named.values() if not socket.by_name]
        return placed[int(place[1]) - 1] if (place := PLACE.fullmatch(port)) and int(place[1]) <= len(placed) else None


@dataclass(frozen=True)
class Plug:
    """A port as it is written. With no `formula`, its text is a literal, whose type is not yet known."""

    port: str
    text: str
    formula: Any
    what: str
    origin: Origin
    modelled: PortType
    direction: str | None  # As the model has it.

    @classmethod
    def read(cls, ports: Ports, port: str, text: str, model: NodeModel | None) -> "Plug":
        inner, modelled = pointer(text, port), PortType.modelled(model.says(port, "type") if model else "")
        if inner is not None:
            formula = ports.braced(port, inner)
        else:
            formula = Constant(ports.literal(port, text)) if REFERENCE.fullmatch(text.strip()) else None
        direction = model.ports[port].tag if model and port in model.ports else None
        return cls(port, text, formula, ports.what(port), ports.element.origin(port), modelled, direction)

    def error(self, cause: str) -> FileError:
        return FileError(*self.origin, f"{self.what} {cause}")

    def type_for(self, socket: Socket) -> PortType:
        return self.modelled if socket.type == PortType() else socket.type

    def literal(self, socket: Socket) -> Any:
        try:
            return self.type_for(socket).read(self.text)
        except ValueError as error:
            raise self.error(str(error)) from None

    def key(self) -> str:
        if not is_entry(key := pointer(self.text, self.port) or self.text.strip()):
            raise self.error(f"is set by the leaf, so it must name an entry, as {{foe}} does, not {self.text!r}")
        return key

    def source(self, socket: Socket) -> Any:
        """As `do` takes it."""
        if socket.is_output:
            return self.key()
        if isinstance(self.formula, Entry):
            return Entry(self.formula.text, self.what, self.origin, self.type_for(socket))
        return Constant(self.literal(socket)) if self.formula is None else self.formula


class Plugs:
    """All the ports of one node. The model's defaults stand in only where the code has none."""

    def __init__(self, ports: Ports, model: NodeModel | None) -> None:
        self._id = ports.id
        self.given = {port: Plug.read(ports, port, text, model) for port, text in ports.all.items()}
        defaults = {port: model.says(port, "default") for port in model.ports if port not in ports} if model else {}
        self.defaults = {port: Plug.read(ports, port, text, model) for port, text in defaults.items() if text.strip()}

    def match(self, sockets: Sockets) -> tuple[list[tuple[Socket, Plug]], str | None]:
        """Each parameter with its port, and the entry that gets the result."""
        pairs: dict[str, tuple[Socket, Plug]] = {}
        results: list[Plug] = []
        written = [plug for plug in self.given.values() if plug.text.strip()]
        for plug in written:
            socket = sockets.find(plug.port)
            if socket is None and (plug.port == INTO or plug.direction == OUTPUT):
                results.append(plug)
                continue
            if socket is None and not (sockets.open or plug.port in sockets.options):
                hint = suggest(plug.port, [name for name in sockets.named if name not in TOOLS])
                raise FileError(*plug.origin, f"<{self._id}> has no port {plug.port!r}; {hint}")
            socket = socket or Socket(name_behind(plug.port))
            if socket.name in pairs:
                raise plug.error(f"is given already, as {pairs[socket.name][1].port}")
            if plug.direction == OUTPUT and not socket.is_output:
                raise plug.error(f"is an output, so annotate the parameter: `{socket.name}: Port`")
            pairs[socket.name] = socket, plug
        for plug in (*self.defaults.values(), *self.given.values()):
            socket = sockets.find(plug.port)
            if socket is None and plug.direction == OUTPUT and plug.port in self.defaults and plug.text.strip():
                results += [] if results else [plug]
            elif socket and socket.required and (plug.text.strip() or socket.type.type.form == "str"):
                pairs.setdefault(socket.name, (socket, plug))
        if results[1:]:
            cure = f"take it as a parameter, `{results[1].port}: Port`"
            raise results[1].error(f"is a second output, and a leaf has only one result; {cure}")
        return list(pairs.values()), results[0].key() if results else None

    def check_against(self, model: NodeModel) -> None:
        """For a leaf of which only the model is known as yet."""
        for port, plug in self.given.items():
            if port not in (*model.ports, INTO, *OPTIONS):
                raise FileError(*plug.origin, f"<{self._id}> has no port {port!r}; {suggest(port, model.ports)}")
            if plug.text.strip() and plug.direction == OUTPUT:
                plug.key()
            elif plug.text.strip() and plug.formula is None and plug.direction == INPUT:
                plug.literal(Socket(port))
