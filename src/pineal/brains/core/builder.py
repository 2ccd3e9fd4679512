"""Builds a brain's declaration into nodes, for a contract or for none, and checks every name that it uses."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from pineal.brains.core import formulas
from pineal.brains.core.blackboards import TEAM, Namespace, own_copy
from pineal.brains.core.nodes import Behaviour, Formula, Node, Reader, Status
from pineal.brains.core.slots import Codec, Slots
from pineal.contract.conditions import UNKNOWN
from pineal.contract.contract import Contract, model_of
from pineal.contract.errors import ContractError, near_miss, suggest
from pineal.contract.types import ValueType
from pineal.contract.values import is_number, native, show

if TYPE_CHECKING:
    from pineal.brains.core.run import Run


class Program:
    """A brain as it was built. All its runs share it."""

    root: Node
    tick: Callable[["Run"], Status]

    def __init__(self, name: str) -> None:
        self.name = name
        self.slots = Slots()
        self.defaults: dict[str, Any] = {}
        self.read: dict[str, str] = {}  # Each key that must have a source, with who reads it.
        self.known: set[str] = {TEAM}  # All keys that it reads or sets.
        self.written: set[str] = {TEAM}
        self.found: dict[str, ValueType | None] = {}  # The keys that a `find` sets.
        self.lasting: list[Node] = []  # Leaves and machines, which must be halted even after a crash.
        self.listeners: list[Any] = []  # Each has `listens(run)` and `hear(run, event, values)`.
        self.events: set[str] = set()
        self.texts: list[str] = []  # Of its formulas.
        # By the key on the blackboard that each keeps up to date. Each is called before every tick, whatever runs.
        self.upkeep: dict[str, Callable[[Run], None]] = {}

    def blackboard(self, given: Mapping[str, Any], *, check: bool = True) -> dict[str, Any]:
        """A new one. Raises ContractError for a name that nothing reads, or that nothing would give a value."""
        self.check_known(given)
        if check and self.read:
            self.check(given)
        if not (given or self.defaults):
            return {}
        return {name: v if name == TEAM else own_copy(v) for name, v in {**self.defaults, **given}.items()}

    def check_known(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.known:
                options = [key for key in self.known if "/" not in key]
                raise ContractError(f'"{self.name}" has no {name!r} on its blackboard; {suggest(name, options)}')

    def check(self, given: Iterable[str]) -> None:
        for key, where in self.read.items():
            if key not in self.written and key not in given:
                prefix, _, name = key.rpartition("/")
                peers = [
                    each.rpartition("/")[2] for each in (*self.written, *given) if each.rpartition("/")[0] == prefix
                ]
                cure = "pass it to the subtree" if prefix else f"declare it, as in blackboard={{{name!r}: None}}"
                hint = near_miss(name, peers) or f"{cure}, or write me.{name} for a property, or quotes for text"
                raise ContractError(f"{where} reads {name!r}, which nothing puts on the blackboard; {hint}")


class Builder:
    """With a contract, it builds for a mind. With none, it builds for the game's own objects."""

    def __init__(self, name: str, contract: Contract | None) -> None:
        self.contract = contract
        self.model = model_of(contract) if contract else None
        self.program = Program(name)
        self.names = Namespace()
        self.brain = name  # The innermost, for errors.
        self.afterwards: list[Callable[[], object]] = []  # Called once the whole is built.
        self._path = ""
        self._open: list[Behaviour] = []

    def build(self, behaviour: Any) -> Program:
        self.program.root = self.node(behaviour)
        return self.finish()

    def finish(self) -> Program:
        """Once its root is built."""
        for finish in self.afterwards:
            finish()
        tick, chores = self.program.root.tick, tuple(self.program.upkeep.values())

        def kept_up(run: "Run") -> Status:
            for chore in chores:
                chore(run)
            return tick(run)

        self.program.tick = kept_up if chores else tick
        return self.program

    def node(self, behaviour: Any) -> Node:
        """It may be anything that `leaves.behaviour_of` has returned."""
        if any(behaviour is each for each in self._open):
            raise ContractError(f'"{getattr(behaviour, "name", behaviour)}" holds itself, through "{self.brain}"')
        self._open.append(behaviour)
        node: Node = behaviour._build(self)
        self._open.pop()
        return node

    @contextmanager
    def within(self, part: str, names: Namespace | None = None) -> Iterator[None]:
        """`part` goes into the name of each slot that is made inside, so it must not change without cause."""
        outer = self._path, self.names, self.brain
        self._path, self.names = f"{self._path}{part}/", names or self.names
        try:
            yield
        finally:
            self._path, self.names, self.brain = outer

    def slot(self, name: str, initial: Any = None, codec: Codec | None = None) -> int:
        """A place in `run._slots`. Without a codec it must hold plain data, which is then saved as it is."""
        return self.program.slots.add(self._path + name, initial, codec)

    def private(self, part: str) -> str:
        """A prefix that no other subtree's keys have."""
        return self.program.slots.names[self.slot(f"{part} names")] + "/"

    def apart(self, slot: int) -> "Builder":
        """For a part that has runs of its own."""
        inner = Builder(self.brain, self.contract)
        inner._path, inner._open = f"{self.program.slots.names[slot]}/", self._open
        return inner

    # The blackboard.

    def key(self, name: str) -> str | None:
        """None if it is worked out, or is the team's."""
        key = self.names.resolve(name)
        if not isinstance(key, str):
            return None
        self.program.known.add(key.removeprefix("@"))
        return None if key.startswith("@") else key

    def declare(self, name: str, default: Any) -> None:
        """An outer brain's default wins."""
        if key := self.key(name):
            self.program.defaults.setdefault(key, default)
            self.program.written.add(key)

    def reader(self, name: str, where: str | None = None) -> Reader:
        """With `where`, it is an error if nothing could give the name a value."""
        if (key := self.key(name)) and where:
            self.program.read.setdefault(key, self.where(where))
        return self.names.reader(name)

    def writer(self, name: str) -> Callable[["Run", Any], None]:
        if key := self.key(name):
            self.program.written.add(key)
        return self.names.writer(name)

    def where(self, what: str) -> str:
        return f'{what} in "{self.brain}"'

    # Formulas. `what` names each in errors.

    def value(self, source: Any, what: str) -> Reader:
        """Text is a formula, a function is called, and anything else stands for itself. It may give UNKNOWN."""
        if isinstance(source, Formula):
            return source._reader(self)
        if isinstance(source, str):
            return formulas.from_text(self, source, what)
        if callable(source) and not isinstance(source, type):
            return formulas.from_function(self, source, what)
        return (lambda _: own_copy(source)) if type(source) in (list, dict, set) else lambda _: source

    def test(self, source: Any, what: str) -> Callable[["Run"], Any]:
        """What is unknown is false."""
        if direct := self.direct(source):
            return lambda run: direct(run.me)
        value = self.value(source, what)
        return lambda run: (found := value(run)) is not UNKNOWN and bool(found)

    def direct(self, source: Any) -> Callable[[Any], Any] | None:
        """The function itself, if it can simply be called with `me`. Inner loops spare a call with it."""
        plain = self.model is None and callable(source) and not isinstance(source, Behaviour | Formula | type)
        return source if plain and formulas.takes_only_me(source) else None

    def number(self, source: Any, what: str) -> Callable[["Run"], float | None]:
        """None stands for unknown. Anything else that is not a number, NaN included, is an error."""
        value, where = self.value(source, what), self.where(what)

        def number(run: "Run") -> float | None:
            found = value(run)
            found = found if type(found) is float else native(found)
            if found is UNKNOWN or found is None:
                return None
            if not (type(found) in (float, int, bool) or is_number(found)) or found != found:
                raise ContractError(f"{where} must be a number, but {formulas.text_of(source)} gave {show(found)}")
            return float(found)

        return number
