"""A state that is supposed, laid over the real one. It changes nothing real, and notes all that it reads of that."""

import contextlib
import marshal
import random
from collections import deque
from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any

from pineal.brains.core.hosts import Host
from pineal.brains.core.nodes import Reader
from pineal.brains.core.objects import ObjectScope, read
from pineal.brains.core.run import Run
from pineal.brains.core.session import by_id
from pineal.brains.operators.standins import Figure, ImaginedAgent, ImaginedBoard, ImaginedMemory, ImaginedRun
from pineal.contract.conditions import UNKNOWN, Expression, Memo, Unknown
from pineal.contract.errors import ContractError
from pineal.contract.values import NOTHING, FrozenSet, id_order, is_id, is_number, show, to_point
from pineal.mind.memory import Belief

Probe = tuple[Any, ...]  # A question to the real state. Chunks hold these, so they are part of the save format.

_ATOMS = (type(None), bool, int, float, str, bytes)


def flat_bytes(value: Any) -> bytes | None:
    """None unless it holds only Python's own types. This is far quicker than going through a large one."""
    try:
        return marshal.dumps(value, 2)  # Later versions differ by which parts are shared.
    except ValueError:
        return None


class _OnDemand(dict[str, Any]):
    """A name that a condition never comes to must not become a condition of a chunk."""

    def __init__(self, run: Run, readers: Mapping[str, Reader], convert: Callable[[Any], Any]) -> None:
        self._run, self._readers, self._convert = run, readers, convert

    def __missing__(self, name: str) -> Any:
        if (value := self._readers[name](self._run)) is UNKNOWN:
            raise KeyError(name)
        return self.setdefault(name, self._convert(value))


class Imagination(Host):
    """With an `other`, that one is `me`. `names` and `own`, its properties, then stand in for real values."""

    def __init__(
        self, real: Run, other: Any = None, names: Mapping[str, Any] = NOTHING, own: Mapping[str, Any] = NOTHING
    ) -> None:
        self.real, self._assumed, self._own = real, names, own
        self.in_mind, self._of_another = real._host.in_mind, other is not None
        self.answers: dict[Probe, Any] = {}
        self.repeatable = True  # What it comes to follows from `answers` alone.
        self.work = self.cycles = 0  # Values read, and operators selected.
        self.objects: list[Any] = []
        self._figures: dict[int, Figure] = {}
        self._chances: random.Random | None = None
        # What is supposed.
        self.names = ImaginedBoard(self)
        self.facts: dict[tuple[Any, str], Any] = {}
        self.given: set[str] = set()  # Names that were set outright, which no elaboration overrules.
        self.goals: dict[Any, Any] = {}  # The abstract operator that each level is following.
        self.elapsed = 0.0
        body = real._host.body(real) if other is None else other
        if self.in_mind:
            self._beliefs = real._host.scope(real)
            self.subject, self._memory = by_id(body), ImaginedMemory(self, self._beliefs)
            me: Any = ImaginedAgent(self, self._memory)
        else:
            self.subject, me = 0, self.wrap(body)
            for name in own:
                read(body, name)  # To have it checked.
        self.run = ImaginedRun(real._program, me, self.names, 0, self)
        self.run._slots = real._slots.copy()

    def settle(self) -> None:
        """Take the names that have been worked out as if they were real, and forget what lay behind them."""
        self._assumed = {**self._assumed, **dict(self.names.items())}
        self.names.clear()
        self.answers, self.repeatable = {("me",): self.subject} if self.in_mind else {}, True

    def snapshot(self) -> tuple[Any, ...]:
        return dict(self.names.items()), self.facts.copy(), self.given.copy(), self.goals.copy(), self.elapsed

    def restore(self, snapshot: tuple[Any, ...]) -> None:
        """A snapshot serves once."""
        names, self.facts, self.given, self.goals, self.elapsed = snapshot
        self.names.clear()
        self.names.update(names)

    def clock(self) -> float:
        self.repeatable = False
        return self.real.time + self.elapsed

    def read(self, owner: Any, name: str) -> Any:
        self.work += 1
        return self.facts[owner, name] if (owner, name) in self.facts else self.ask(("prop", owner, name))

    def set(self, owner: Any, name: str, value: Any) -> None:
        if isinstance(owner, Figure):
            read(self.objects[owner._number], name)  # To have it checked.
            self.facts[owner._number, name] = value
        elif is_id(id := by_id(owner)):
            self.facts[id, name] = by_id(value)
        elif owner is not None and owner is not UNKNOWN:
            raise ContractError(f"`gives` can set the {name} of an object or an entity, and not of {show(owner)}")

    # Reading what is real.

    def ask(self, probe: Probe) -> Any:
        if probe not in self.answers:
            try:
                self.answers[probe] = self.wrap(self._answer(*probe))
            except Unknown:
                self.answers[probe] = UNKNOWN
        return self.answers[probe]

    def _answer(self, question: str, about: Any = None, name: str = "") -> Any:
        match question:
            case "name":
                return (self._assumed if about in self._assumed else self.real.blackboard).get(about, UNKNOWN)
            case "prop" if about == self.subject and name in self._own:
                return by_id(self._own[name])
            case "prop" if self.in_mind:
                return self._beliefs.read(about, name)
            case "prop":
                value = getattr(self.objects[about], name, UNKNOWN)
                return to_point(value) or value if name == "pos" else value
            case "members":
                ids = self._beliefs.members(tuple(filter(None, about.split(","))))
                return sorted((id for id in ids if id != self.subject), key=id_order)
            case "visible":  # There is no telling what another sees.
                return not self._of_another and self._beliefs.visible(self.subject, about)
            case "age":
                return self._beliefs.age(self.subject, about)
            case "knows":
                return about in self._beliefs.records
        return self.real.me.params if question == "params" else self.subject

    def wrap(self, value: Any) -> Any:
        """A copy, with a stand-in for each thing in it."""
        cls = type(value)
        if cls in _ATOMS or value is UNKNOWN or isinstance(value, Enum):
            return value
        if cls is tuple and flat_bytes(value):
            return value
        if cls is deque:
            return deque(map(self.wrap, value), value.maxlen)
        if cls is tuple or cls is list:
            return cls([each if type(each) in _ATOMS else self.wrap(each) for each in value])
        if isinstance(value, dict):
            return {self.wrap(key): self.wrap(each) for key, each in value.items()}
        if isinstance(value, Belief):
            return self._memory.belief(value.id)
        if isinstance(value, set | frozenset):
            return FrozenSet(map(self.wrap, value))
        if cls is Figure or is_number(value):
            return value
        if self.in_mind or callable(value) or hasattr(cls, "__len__"):  # What it reads cannot be followed.
            self.repeatable = False
            return value
        if id(value) not in self._figures:
            self._figures[id(value)] = Figure(self, len(self.objects))
            self.objects.append(value)
        return self._figures[id(value)]

    # As a host.

    def bind(self, run: Run, readers: Mapping[str, Reader], loops: bool) -> dict[str, Any]:
        names = _OnDemand(run, readers, by_id if self.in_mind else lambda value: value)
        for name in readers if loops else ():
            with contextlib.suppress(KeyError):
                names[name]
        return names

    def evaluate(self, run: Run, expression: Expression, bound: dict[str, Any], memo: Memo | None) -> Any:
        bound["me"] = self.subject if self.in_mind else run.me
        return expression.value(self.scope(run), bound, memo)

    def scope(self, run: Run) -> Any:
        return self._memory if self.in_mind else ObjectScope(self.real.time + self.elapsed)

    def body(self, run: Run) -> Any:
        return run.me.body if self.in_mind else run.me

    def entity(self, value: Any) -> Any:
        return self._memory.belief(value) if self.in_mind and is_id(value) else value

    def believed(self, thing: Any) -> Any:
        """It is not noted. A belief equals its id, and whatever is then read of it is."""
        return self._memory.belief(thing) if is_id(thing) and thing in self._beliefs.records else thing

    def members(self, run: Run, kinds: tuple[str, ...]) -> list[Any]:
        """By id. Nearest first would make every chunk hang on exact positions."""
        return [self._memory.belief(id) for id in self.ask(("members", ",".join(kinds)))]

    def random(self, run: Run) -> float:
        """Imagining draws nothing from the character's own stream."""
        self._chances = self._chances or random.Random(self.clock())
        return self._chances.random()
