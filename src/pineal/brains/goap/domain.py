"""Lays out a state as one whole number, so that most needs and effects are a mask each.

A fact that is only ever set to constants has a bit for each, and one more for any other value that it starts with.
Any other fact has a field, which holds its value's place in a table.
"""

from collections.abc import Hashable, Iterable
from typing import Any

from pineal.brains.goap.grounding import Change, Grounding, Operator, Test
from pineal.brains.goap.supposing import BOARD, ME, Key, Supposing
from pineal.brains.goap.terms import POS
from pineal.contract.conditions import UNKNOWN

_FIELD = 24  # Bits. A search would run out of memory before a fact had taken more values.


def token(value: Any) -> Hashable:
    """What a value is looked up by."""
    try:
        hash(value)
    except TypeError:
        return tuple(map(token, value)) if isinstance(value, list | tuple) else (id, id(value))
    hashable: Hashable = value
    return hashable


class Fact:
    """One that some operator sets. `constants` is None if one of them works its value out."""

    def __init__(self, key: Key, owner: Any) -> None:
        self.key, self.owner = key, None if key[0] in (ME, BOARD) else owner
        self.constants: dict[Hashable, Any] | None = {}
        self.bits: dict[Hashable, int] = {}
        self.values: dict[int, Any] = {}  # By bit.
        self.mask = self.shift = self.other = 0
        self.tests: list[Test] = []  # Those that read it alone.

    def lay_out(self, shift: int) -> int:
        """Returns where the next begins."""
        width = _FIELD if self.constants is None else len(self.constants) + 1
        self.shift, self.mask = shift, (1 << width) - 1 << shift
        if self.constants is not None:
            self.other = 1 << shift
            self.bits = {each: 2 << shift + place for place, each in enumerate(self.constants)}
            self.values = {bit: self.constants[each] for each, bit in self.bits.items()}
        return shift + width


class Row:
    """An operator as masks. A state that has any bit of `barred` fails its needs."""

    __slots__ = ("barred", "changes", "keep", "operator", "sets", "share", "tests")

    def __init__(self, operator: Operator, facts: dict[Key, Fact], goal: list[Test]) -> None:
        self.operator = operator
        self.barred = barred_by(operator.needs)
        self.tests = [test for test in operator.needs if test.allowed is None]
        self.changes: list[tuple[Fact, Change]] = []  # Those with a field.
        self.keep, self.sets = -1, 0
        for change in operator.changes:
            if fact := facts.get(change.key):
                self.keep &= ~fact.mask
                if fact.constants is None:
                    self.changes.append((fact, change))
                else:
                    self.sets = self.sets & ~fact.mask | fact.bits[token(change.constant)]
        self.share = [place for place, test in enumerate(goal) if helps(operator, test, walking=True)]


def barred_by(tests: Iterable[Test]) -> int:
    barred = 0
    for test in tests:
        if test.allowed is not None:
            barred |= sum(bit for each, bit in test.facts[0].bits.items() if each not in test.allowed)
    return barred


def helps(operator: Operator, test: Test, *, walking: bool = False) -> bool:
    """Whether it might make a test pass. Without `walking`, the walk that begins an action does not count."""
    keys = [fact.key for fact in test.facts]
    return any(
        change.key in keys and (test.allowed is None or token(change.constant) in test.allowed)
        for change in operator.changes
        if walking or change.effects or not operator.schema.effects
    )


class Domain:
    """Only what bears on the goal. One that is `shared` rests on nothing that is any one character's."""

    def __init__(self, grounding: Grounding, scope: Supposing, *, shared: bool, walking: float) -> None:
        self.goal, self.lacking, self.walking = grounding.goal, grounding.lacking, walking
        self._scope, self._shared = scope, shared
        self._facts: dict[Key, Fact] = {}
        self._named: dict[str, list[Fact]] = {}  # The properties among them.
        self._gather(grounding.operators)
        operators, read = self._bearing(grounding.operators)
        if walking and any(operator.place for operator in operators):
            read[ME, POS] = self._facts[ME, POS]
        self.facts, self.place, shift = list(read.values()), read.get((ME, POS)), 0
        for fact in self.facts:
            shift = fact.lay_out(shift)
        for test in (*self.goal, *(test for operator in operators for test in self._tests_of(operator, read))):
            test.mask = sum(fact.mask for fact in test.facts)
        self.rows = [Row(operator, read, self.goal) for operator in operators]
        self.barred = barred_by(self.goal)
        self.simple: Any = None  # What a situation has made of it, where that is the same for all.
        del self._scope

    def _gather(self, operators: list[Operator]) -> None:
        changes = [change for operator in operators for change in operator.changes]
        for change in changes:
            if change.key not in self._facts:
                fact = self._facts[change.key] = Fact(change.key, change.owner)
                self._named.setdefault("" if change.key[0] == BOARD else change.key[1], []).append(fact)
        for change in changes:
            fact = self._facts[change.key]
            if change.constant is UNKNOWN and change.test:
                change.test.facts = self._read_by(change.test)
                if not (self._shared or change.test.facts):
                    change.constant = change.value(self._scope)
            if change.constant is UNKNOWN or fact.constants is None:
                fact.constants = None
            else:
                opposite = [not change.constant] if type(change.constant) is bool else []
                fact.constants.update((token(value), value) for value in (change.constant, *opposite))

    def _read_by(self, test: Test) -> list[Fact]:
        term, args, scope = test.term, test.args, self._scope
        keys: list[Key] = [(BOARD, name) for name in sorted(term.names) if name not in args]
        loose = set(term.loose)
        for name, prop in sorted(term.direct):
            if name not in args and (BOARD, name) in self._facts:
                loose.add(prop)
            else:
                owner = args[name] if name in args else scope.me if name == "me" else scope.named(name)
                keys.append((scope.owner(owner), prop))
        found = [self._facts[key] for key in keys if key in self._facts]
        return list(dict.fromkeys([*found, *(fact for name in sorted(loose) for fact in self._named.get(name, ()))]))

    def _study(self, test: Test) -> None:
        term, scope = test.term, self._scope
        alone = not self._shared or (len(term.direct) + len(term.names) == 1 and not (term.loose or term.calls))
        if self._shared and alone:  # Though no action may set it, it is quicker to read it into a bit.
            key = (BOARD, min(term.names)) if term.names else (ME, min(term.direct)[1])
            if key not in self._facts:
                self._facts[key] = Fact(key, None)
                self._facts[key].constants = {False: False, True: True}
        test.facts = self._read_by(test)
        if len(test.facts) == 1 and alone and (constants := test.facts[0].constants) is not None:
            test.allowed = []
            test.facts[0].tests.append(test)
            for each, value in constants.items():
                scope.facts = {test.facts[0].key: value}
                test.allowed += [each] * test.passes(scope)
            scope.facts = {}

    def _tests_of(self, operator: Operator, read: dict[Key, Fact]) -> list[Test]:
        """Its needs, and the formulas of its cost and of what it sets."""
        worked_out = [c.test for c in operator.changes if c.test and c.constant is UNKNOWN and c.key in read]
        return [*operator.needs, *filter(None, [operator.price]), *worked_out]

    def _bearing(self, operators: list[Operator]) -> tuple[list[Operator], dict[Key, Fact]]:
        """The operators that could help, at any remove, and the facts that are read on the way."""
        setters: dict[Key, list[Operator]] = {}
        for operator in operators:
            for change in operator.changes:
                setters.setdefault(change.key, []).append(operator)
        chosen: set[Operator] = set()
        read: dict[Key, Fact] = {}
        seen: set[Test] = set()
        for test in self.goal:
            self._study(test)
        fresh = list(self.goal)
        while fresh:
            seen.update(fresh)
            for test, fact in [(each, fact) for each in fresh for fact in each.facts]:
                read[fact.key] = fact
                for operator in [
                    each for each in setters.get(fact.key, ()) if each not in chosen and helps(each, test)
                ]:
                    chosen.add(operator)
                    for need in operator.needs:
                        self._study(need)
                    if operator.price:
                        operator.price.facts = self._read_by(operator.price)
            fresh = [test for op in operators if op in chosen for test in self._tests_of(op, read) if test not in seen]
        return [operator for operator in operators if operator in chosen], read
