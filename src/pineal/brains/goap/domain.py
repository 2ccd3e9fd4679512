"""Lays out a state as one whole number, so that most needs and effects are a mask each.

A fact that is only ever set to constants has a bit for each, and one more for any other value that it starts with.
Any other fact has a field, which holds its value's place in a table.
"""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from pineal.brains.goap.grounding import Change, Grounding, Operator, Test
from pineal.brains.goap.parts import Part, token
from pineal.brains.goap.supposing import BOARD, ME, Key, Supposing
from pineal.contract.conditions import UNKNOWN

_FIELD = 24  # Bits. A search would run out of memory before a fact had taken more values.


class Fact:
    """One that some operator sets. `constants` is None if one of them works its value out."""

    def __init__(self, key: Key, owner: Any, item: Any = None) -> None:
        self.key, self.owner, self.item = key, None if key[0] in (ME, BOARD) else owner, item
        self.own_property = key[1] if key[0] == ME and not key[2] else ""  # Its name, if it is a whole one.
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
        if walking or change.gift or operator.schema.is_goto
    )


class Domain:
    """Only what bears on the goal. One that is `shared` rests on nothing that is any one character's."""

    def __init__(self, grounding: Grounding, scope: Supposing, *, shared: bool, walking: float) -> None:
        self.goal, self.lacking, self.cut, self.walking = grounding.goal, grounding.lacking, grounding.cut, walking
        self._scope, self._shared = scope, shared
        self._facts: dict[Key, Fact] = {}
        self._named: dict[str, list[Fact]] = {}  # The properties among them.
        self._parts: dict[tuple[Hashable, str], list[Fact]] = {}
        self.items: dict[Part, Any] = {}
        scope.items = self.items
        self._gather(grounding.operators)
        operators, read = self._bearing(grounding.operators)
        walks = [operator.walk.key for operator in operators if operator.walk and walking]
        read.update((key, self._facts[key]) for key in walks)
        self.facts, self.place, shift = list(read.values()), read[walks[0]] if walks else None, 0
        for fact in self.facts:
            shift = fact.lay_out(shift)
        for test in (*self.goal, *(test for operator in operators for test in self._tests_of(operator, read))):
            test.mask = sum(fact.mask for fact in test.facts)
        self.rows = [Row(operator, read, self.goal) for operator in operators]
        self.simple: Any = None  # What a situation has made of it, where that is the same for all.
        del self._scope

    def _gather(self, operators: list[Operator]) -> None:
        for change in (change for operator in operators for change in operator.changes):
            owner, name, part = change.key
            if change.key not in self._facts:
                fact = self._facts[change.key] = Fact(change.key, change.owner, change.item)
                self._named.setdefault("" if owner == BOARD else name, []).append(fact)
                if part:
                    self.items[part] = change.item
                    self._parts.setdefault((owner, name), []).append(fact)
        for operator in operators if self._parts else ():
            operator.changes[:0] = [part for whole in operator.changes for part in self._follow_from(whole)]
        for change in (change for operator in operators for change in operator.changes):
            fact = self._facts[change.key]
            if change.constant is UNKNOWN and change.formula:
                change.formula.facts = self._read_by(change.formula)
                if not change.formula.facts and (not self._shared or (change.whole or change).constant is not UNKNOWN):
                    change.constant = change.value(self._scope)
            if change.constant is UNKNOWN or fact.constants is None:
                fact.constants = None
            else:
                opposite = [not change.constant] if type(change.constant) is bool else []
                fact.constants.update((token(value), value) for value in (change.constant, *opposite))

    def _follow_from(self, whole: Change) -> Iterator[Change]:
        """To set a whole collection is to set each of its parts."""
        for fact in self._parts.get(whole.key[:2], ()) if whole.formula and not whole.key[2] else ():
            formula = whole.formula and Test(whole.formula.term, whole.formula.args)
            change = Change(fact.key, whole.owner, UNKNOWN, whole.gift, formula)
            change.item, change.whole = fact.item, whole
            yield change

    def _read_by(self, test: Test) -> list[Fact]:
        term, args, scope = test.term, test.args, self._scope
        found, loose = [], set(term.loose)
        for name, prop in sorted({*term.direct, *(("", name) for name in term.names if name not in args)}):
            if name not in args and (BOARD, name, None) in self._facts:
                loose.add(prop)
                continue
            given = args[name] if name in args else scope.me if name == "me" else name and scope.named(name)
            owner = scope.owner(given) if name else BOARD
            parts = self._parts.get((owner, prop), [])
            if parts and (keys := self._selected(test, name, prop)) is not None:
                parts = [fact for fact in parts if fact.key[2] in keys]
                if len(parts) == len(keys):
                    found += parts
                    continue
            found += [*filter(None, [self._facts.get((owner, prop, None))]), *parts]
        return list(dict.fromkeys([*found, *(fact for name in sorted(loose) for fact in self._named.get(name, ()))]))

    def _selected(self, test: Test, name: str, prop: str) -> set[Part] | None:
        """The parts of a property that it reads. None if they could be any."""
        parts = test.term.parts.get((name, prop))
        loose = [each for _, item in parts or () for each in item.names if each not in test.args]
        if not parts or any(self._shared or (BOARD, each, None) in self._facts for each in loose):
            return None
        return {Part(how, token(self._scope.value(item, test.args))) for how, item in parts}

    def _study(self, test: Test) -> None:
        term, scope = test.term, self._scope
        test.facts, alone = self._read_by(test), not self._shared
        reads = [*term.direct, *(("", name) for name in term.names)]
        if self._shared and len(reads) == 1 and not (term.loose or term.calls):
            key = ME if reads[0][0] else BOARD, reads[0][1], None
            if key[:2] in self._parts:
                alone = {fact.key[2] for fact in test.facts} == self._selected(test, *reads[0])
            elif alone := reads[0] not in term.parts:
                if key not in self._facts:  # Though no action sets it, it is quicker to read it into a bit.
                    self._facts[key] = Fact(key, None)
                    self._facts[key].constants = {False: False, True: True}
                test.facts = [self._facts[key]]
        if len(test.facts) == 1 and alone and (constants := test.facts[0].constants) is not None:
            test.allowed = []
            test.facts[0].tests.append(test)
            for each, value in constants.items():
                scope.facts = {test.facts[0].key: value}
                test.allowed += [each] * test.passes(scope)
            scope.facts = {}

    def _tests_of(self, operator: Operator, read: dict[Key, Fact]) -> list[Test]:
        """Its needs, and the formulas of its cost and of what it sets."""
        worked_out = [c.formula for c in operator.changes if c.formula and c.constant is UNKNOWN and c.key in read]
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
