"""A leaf in a file: what the game supplied under its ID, or else an action, or with no world a method."""

import inspect
import re
from collections.abc import Callable, Generator, MutableMapping
from dataclasses import replace
from typing import Any

from pineal.brains.core import calls
from pineal.brains.core.blackboards import Port
from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import Arguments, after_me, text_of
from pineal.brains.core.leaves import Do
from pineal.brains.core.nodes import RUNNING, SUCCESS, Behaviour, Formula, Node, Reader, Status
from pineal.brains.core.run import Run
from pineal.brains.tree.files.documents import INPUT, OUTPUT
from pineal.brains.tree.files.formulas import Entry, Written, fitted, placed
from pineal.brains.tree.files.ports import Ports
from pineal.brains.tree.files.sockets import INTO, OPTIONS, PLACE, Plug, Plugs, Socket, Sockets
from pineal.brains.tree.files.supply import spellings
from pineal.brains.tree.nodes import Check, Shape
from pineal.contract.actions import MOVES
from pineal.contract.conditions import UNKNOWN, Unknown
from pineal.contract.errors import ContractError, FileError, suggest
from pineal.contract.model import Model

_BLACKBOARD = inspect.Parameter("blackboard", inspect.Parameter.KEYWORD_ONLY)

Wiring = tuple[list[tuple[Socket, Plug]], str | None]


class Fitting(Builder):
    """Builds a tree only to check it. The methods of `me` tell which ports are outputs."""

    me: Any = None


class Leaf(Behaviour):
    """`what` is None if nothing was supplied. `others` are the names that a misspelt ID may have meant."""

    def __init__(self, ports: Ports, plugs: Plugs, what: Any, is_condition: bool, others: tuple[str, ...]) -> None:
        self.name, self.what, self.plugs, self.origin = ports.id, what, plugs, ports.element.origin()
        self._title, self._is_condition, self._others = ports.name, is_condition, others
        if what is not None:  # It may yet turn out to be an action's handler.
            self._do(what, replace(Sockets.of(what), options=OPTIONS))

    def __repr__(self) -> str:
        return f"<{self.name}>"

    def _do(self, what: Any, sockets: Sockets) -> Do:
        pairs, into = self.plugs.match(sockets)
        return Do(what, (), {socket.name: plug.source(socket) for socket, plug in pairs}, into)

    def _unknown(self, kind: str, options: list[str]) -> FileError:
        cause = f"<{self.name}> is not built in, nor in the code that was given, nor {kind}"
        return FileError(*self.origin, f"{cause}; {suggest(self.name, [*options, *self._others])}")

    def action_in(self, model: Model | None) -> str:
        actions = [*model.actions, *MOVES] if model else []
        if not (names := spellings(self.name, actions)):
            raise self._unknown("an action of the contract" if model else "a method of one of its classes", actions)
        return names[0]

    def method_of(self, me: Any) -> str:
        for name in spellings(self.name, dir(me)):
            if not name.startswith("__") and callable(getattr(me, name, None)):
                return name
        methods = [name for name in dir(type(me)) if name[0] != "_" and callable(getattr(type(me), name, None))]
        raise self._unknown(f"a method of {type(me).__name__}", methods)

    def wiring(self, method: Callable[..., Any]) -> Wiring:
        try:
            sockets = Sockets.of(method, has_me=False)
        except ValueError:  # It is written in C, and does not say.
            sockets = Sockets({}, open=True)
        open_places = any(p.kind is p.VAR_POSITIONAL for p in _parameters(method))
        pairs, into = self.plugs.match(replace(sockets, open=sockets.open or open_places))
        filled = [socket.name for socket, _ in pairs]
        for socket in (each for each in sockets.named.values() if each.required and each.name not in filled):
            raise FileError(*self.origin, f'<{self.name}> needs {socket.name}="..."')
        for socket, plug in pairs:
            plug.source(socket)
        return pairs, into

    def _build(self, builder: Builder) -> Node:
        with placed(builder, self.origin):
            node = self._method(builder) if self.what is None and builder.model is None else self._called(builder)
        node.label = self._title or node.label
        return node

    def _called(self, builder: Builder) -> Node:
        what: Any = self.action_in(builder.model) if builder.model and self.what is None else self.what
        action = Do(what, (), {}, None)._action(builder) if builder.model else None
        do = self._do(what, Sockets.of_action(action) if action else Sockets.of(what))
        if self._is_condition and not (action or do.lasts or do.into):
            plain = not (after_me(what) or do.named) and builder.model is None
            return Check(builder, Shape("check", Check, settings={"condition": _Asked(do, self, plain)}))
        node = builder.node(do)
        if isinstance(node, calls.Leaf):
            _note_keys(builder, node._arguments, do.named.values())
        return node

    def _method(self, builder: Builder) -> Node:
        """Only the character's class can tell which ports are outputs, so any may be unless the model says not."""
        given = {port: plug for port, plug in self.plugs.given.items() if plug.text.strip()}
        plugs = self.plugs.defaults | given
        outputs = [plug.key() for plug in plugs.values() if _may_be_set(plug)]
        if isinstance(builder, Fitting):
            pairs, into = self.wiring(getattr(builder.me, self.method_of(builder.me)))
            plugs = {plug.port: plug for socket, plug in pairs if not socket.is_output}
            outputs = [plug.key() for socket, plug in pairs if socket.is_output] + ([into] if into else [])
        builder.program.written.update(filter(None, map(builder.key, outputs)))
        sources = {port: plug.formula for port, plug in plugs.items() if plug.formula is not None}
        arguments = Arguments(builder, [_BLACKBOARD], {"known": _Known(sources)}, self.name)
        _note_keys(builder, arguments, sources.values())
        do = Do("act", (), {}, None)
        do.name = re.sub(r"[\W_]+|(?<=[a-z0-9])(?=[A-Z])", " ", self.name).strip().lower()
        shown = (f"{port}={text_of(sources[port]) if port in sources else plug.text}" for port, plug in given.items())
        do.label = f"{do.name} {', '.join(shown)}".strip()
        return calls.Process(builder, do, arguments, _Method(self))

    def result(self, found: Any) -> Any:
        """A condition that gives None does not hold."""
        return False if found is None and self._is_condition else found


def _may_be_set(plug: Plug) -> bool:
    return (
        plug.direction == OUTPUT or plug.port == INTO or (isinstance(plug.formula, Entry) and plug.direction != INPUT)
    )


def _parameters(method: Callable[..., Any]) -> list[inspect.Parameter]:
    try:
        return list(inspect.signature(method).parameters.values())
    except ValueError:
        return []


def _note_keys(builder: Builder, arguments: Arguments, sources: Any) -> None:
    """So that a running leaf starts afresh when a `find` changes what it was given."""
    arguments.keys.update(builder.key(name) for each in sources if isinstance(each, Written) for name in each.names)


class _Asked(Formula):
    """A function that the file calls a Condition."""

    def __init__(self, do: Do, leaf: Leaf, plain: bool) -> None:
        self._do, self._leaf, self._plain, self.text = do, leaf, plain, do.label

    def _reader(self, builder: Builder) -> Reader:
        function = self._do.what
        arguments = None if self._plain else self._do._arguments(builder, after_me(function))

        def ask(run: Run) -> Any:
            run._host.ran_code()
            try:
                found = (
                    function(run.me, **arguments.data(run), **arguments.tools(run)) if arguments else function(run.me)
                )
            except Unknown:
                return UNKNOWN
            if found is RUNNING:
                raise FileError(*self._leaf.origin, f"<{self._leaf.name}> is a Condition, so it cannot be RUNNING")
            return found is SUCCESS if type(found) is Status else found

        return ask


class _Known(Formula):
    """The value of each port that has one."""

    def __init__(self, sources: dict[str, Any]) -> None:
        self._sources = sources

    def _reader(self, builder: Builder) -> Reader:
        readers = [(port, builder.value(source, port)) for port, source in self._sources.items()]
        return lambda run: {port: value for port, read in readers if (value := read(run)) is not UNKNOWN}


class _Method:
    def __init__(self, leaf: Leaf) -> None:
        self._leaf = leaf
        self._wirings: dict[type, tuple[str, Wiring]] = {}

    def __call__(self, me: Any, known: dict[str, Any], blackboard: MutableMapping[str, Any]) -> Any:
        leaf = self._leaf
        if type(me) not in self._wirings or not hasattr(me, self._wirings[type(me)][0]):
            self._wirings[type(me)] = (name := leaf.method_of(me)), leaf.wiring(getattr(me, name))
        name, (pairs, into) = self._wirings[type(me)]
        named = {}
        for socket, plug in pairs:
            if socket.is_output:
                named[socket.name] = Port(blackboard, plug.key())
            elif plug.formula is None:
                named[socket.name] = plug.literal(socket)
            elif plug.port not in known:
                raise Unknown(f"{text_of(plug.formula)} is not known")
            elif isinstance(plug.formula, Entry):
                named[socket.name] = fitted(plug.type_for(socket), known[plug.port], plug.what, plug.origin)
            else:
                named[socket.name] = known[plug.port]
        method = getattr(me, name)
        found = (
            method(*_by_place(method, named), **named)
            if any(PLACE.match(p.port) for _, p in pairs)
            else method(**named)
        )
        if inspect.iscoroutine(found):
            found.close()
            raise ContractError(f"{name} is `async`, which needs a world; with none, write a generator")

        def ended(result: Any) -> Any:
            if into is None or type(result) is Status:
                return leaf.result(result)
            blackboard[into] = result
            return SUCCESS

        def lasting() -> Generator[Any, Any, Any]:
            return ended((yield from found))

        return lasting() if isinstance(found, Generator) else ended(found)


def _by_place(method: Callable[..., Any], named: dict[str, Any]) -> list[Any]:
    """Takes from `named` the leading arguments, for a method that may have `*args`."""
    leading = [p.name for p in _parameters(method) if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    args: list[Any] = []
    while (name := leading[len(args)] if len(args) < len(leading) else f"arg{len(args) + 1}") in named:
        args.append(named.pop(name))
    return args
