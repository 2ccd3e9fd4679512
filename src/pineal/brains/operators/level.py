"""One level of operators as it is built. Its steps of the cycle are the same for a real run and an imagined one."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from pineal.brains.core.builder import Builder
from pineal.brains.core.finding import Candidates, Remembering
from pineal.brains.core.formulas import after_me, free_names, loosely, text_of
from pineal.brains.core.nodes import Formula
from pineal.brains.core.run import Run
from pineal.brains.operators.terms import Operator, Terms
from pineal.contract.conditions import UNKNOWN
from pineal.contract.errors import ContractError
from pineal.contract.values import id_order, is_id, native, show

Pick = tuple[int, tuple[Any, ...]]  # An operator's place, and the values of its names. It is part of the save format.

_ABSENT: Any = object()


class Elaboration:
    """`keys` and `props` are all that it can read. None stands for any."""

    def __init__(self, builder: Builder, name: str, source: Any, later: Sequence[str]) -> None:
        self.name, self.read = name, builder.value(source, f"elaborating {name}")
        builder.writer(name)
        if (key := builder.key(name)) is None:
            raise ContractError(f"{builder.where(name)} must be a name on the character's own blackboard")
        self.key = key
        names: list[str] = []
        self.props: frozenset[str] | None = frozenset()
        if isinstance(source, str):
            names, self.props = free_names(source), loosely(source.removeprefix("@"), name).props
            self.props |= {"pos"} if "distance" in source else set()
        elif isinstance(source, Formula):
            names, self.props = ["blackboard"], None
        elif callable(source) and not isinstance(source, type):
            names, self.props = [parameter.name for parameter in after_me(source)], None
        for other in (other for other in names if other in later):
            which = "itself" if other == name else f"{other}, which is elaborated after it"
            raise ContractError(f"{builder.where(name)} reads {which}; to keep a value, use remember()")
        keys = [None if each == "blackboard" else builder.key(each) for each in names if each != "body"]
        self.keys = None if None in keys else [key for key in keys if key]


class Built:
    def __init__(self, builder: Builder, operator: Operator) -> None:
        what = f'"{operator.name}"'
        self.name, self.condition = operator.name, "" if operator.when is True else text_of(operator.when)
        self.names = list(operator.among)
        self.among = [Candidates(builder, name, source, what) for name, source in operator.among.items()]
        self.test = builder.test(operator.when, f"the condition of {what}")
        self.cited = free_names(operator.when) if isinstance(operator.when, str) else []
        self.priority = builder.number(operator.priority, f"the priority of {what}")
        self.takes = builder.number(operator.takes, f"what {what} takes")
        self._fields = {name: builder.reader(name, f"the operator {what}") for name in operator.fields}
        self.gives = None if operator.gives is None else [_gift(builder, *each, what) for each in operator.gives]
        self.node = builder.node(operator.then)
        self.is_internal = isinstance(self.node, Remembering)
        self.chooser = getattr(self.node, "_chooser", self.node)  # Within any `until`.
        self.inner: Level | None = getattr(self.chooser, "level", None)

    def ways(self, run: Run, values: tuple[Any, ...] = ()) -> Iterator[tuple[Any, ...]]:
        """Each way to fill its names. They are on the blackboard while it is yielded."""
        if len(values) == len(self.among):
            yield values
            return
        candidates = self.among[len(values)]
        things = list(candidates.all(run))
        if candidates.of_a_class:
            things.sort(key=lambda thing: id_order(thing.id))
        with restoring(run, [candidates.key]):
            for thing in things:
                dict.__setitem__(run.blackboard, candidates.key, thing)
                yield from self.ways(run, (*values, thing))

    def bind(self, run: Run, values: tuple[Any, ...]) -> None:
        for candidates, value in zip(self.among, values, strict=True):
            dict.__setitem__(run.blackboard, candidates.key, value)

    @contextmanager
    def bound(self, run: Run, values: tuple[Any, ...]) -> Iterator[None]:
        with restoring(run, [each.key for each in self.among]):
            self.bind(run, values)
            yield

    def label(self, run: Run) -> str:
        return self.name.format_map({name: spoken(read(run)) for name, read in self._fields.items()})


def _gift(builder: Builder, owner: str, name: str, source: Any, what: str) -> tuple[Any, str, str, Any]:
    """What gives its owner, its key, its name, and what gives its value."""
    what = f"what {what} gives"
    if owner:
        builder.value(f"{owner}.{name}", what)  # To have it checked.
        return builder.value("body" if owner == "me" else owner, what), name, name, builder.value(source, what)
    builder.reader(name, what)
    return None, builder.key(name) or name, name, builder.value(source, what)


@contextmanager
def restoring(run: Run, keys: list[str]) -> Iterator[None]:
    """It neither rouses a mind nor counts as a read."""
    board = run.blackboard
    before = [(key, dict.get(board, key, _ABSENT)) for key in keys]
    try:
        yield
    finally:
        for key, value in before:
            if value is _ABSENT:
                dict.pop(board, key, None)
            else:
                dict.__setitem__(board, key, value)


def spoken(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or value is UNKNOWN or isinstance(value, int | float | tuple | list | dict):
        return show(value)
    names = (native(getattr(value, name, None)) for name in ("id", "name"))
    return str(next(filter(is_id, names), "one of them"))


class Field(NamedTuple):
    """The operators that were proposed, with their priorities; those that preferences ruled out; and the best."""

    proposed: list[tuple[Pick, float]]
    losers: list[tuple[Pick, str]]
    tied: list[Pick]


class Level:
    def __init__(self, builder: Builder, terms: Terms) -> None:
        self.terms = terms
        self.outer: Level | None = None  # That of the abstract operator whose sub-goal it is.
        names = list(terms.elaborations)
        self.elaborations = [
            Elaboration(builder, name, terms.elaborations[name], names[place:]) for place, name in enumerate(names)
        ]
        self.operators = [Built(builder, operator) for operator in terms.operators.values()]
        for operator in self.operators:
            if operator.inner:
                operator.inner.outer = self
        place = {operator.name: place for place, operator in enumerate(self.operators)}
        self._preferences = [
            (place.get(better or ""), place[worse], builder.test(when, f'a preference about "{worse}"'), text_of(when))
            for better, worse, when in sorted(terms.preferences, key=lambda each: each.better is not None)
        ]
        self.is_over: Callable[[Run], Any] = builder.test(terms.until or False, "until")
        self.value = None if terms.value is None else builder.number(terms.value, "the value")
        self.put_elapsed = builder.writer("elapsed") if self.value else None

    def chain(self) -> list["Level"]:
        """From the outermost down to itself."""
        return [*(self.outer.chain() if self.outer else ()), self]

    def family(self) -> Iterator["Level"]:
        yield self
        for operator in self.operators:
            yield from operator.inner.family() if operator.inner else ()

    def field(self, run: Run, barred: Sequence[Pick]) -> Field:
        """Propose, and weigh the preferences."""
        proposed: list[tuple[Pick, float]] = []
        for place, operator in enumerate(self.operators):
            for values in operator.ways(run) if operator.among else [()]:
                if operator.test(run) and (place, values) not in barred:
                    priority = operator.priority(run)
                    proposed.append(((place, values), -math.inf if priority is None else priority))
        losers = self._losers(run, [pick for pick, _ in proposed]) if self._preferences else []
        out = [pick for pick, _ in losers]
        left = [each for each in proposed if each[0] not in out] if out else proposed
        top = max((priority for _, priority in left), default=0.0)
        return Field(proposed, losers, [pick for pick, priority in left if priority == top])

    def _losers(self, run: Run, picks: list[Pick]) -> list[tuple[Pick, str]]:
        rejected: list[tuple[Pick, str]] = []
        beaten: list[tuple[Pick, str]] = []
        for better, worse, test, text in self._preferences:  # Rejections come first.
            for pick in [pick for pick in picks if pick[0] == worse]:
                with self.operators[worse].bound(run, pick[1]):
                    if better is None and test(run):
                        picks.remove(pick)
                        rejected.append((pick, f'rejected, as "{text}" held'))
                    for place, values in (rival for rival in picks if rival[0] == better):
                        with self.operators[place].bound(run, values):
                            if test(run):
                                beaten.append((pick, f'"{self.operators[place].label(run)}" is preferred'))
                                break
        out = [pick for pick, _ in beaten]
        return rejected + beaten * any(pick not in out for pick in picks)  # Preferences in a ring settle nothing.
