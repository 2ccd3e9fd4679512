"""A domain as things now stand for one character: the first state, and the moves that are open."""

import functools
import math
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from pineal.brains.core.run import Run
from pineal.brains.goap.domain import Domain, Fact, Row, barred_by
from pineal.brains.goap.grounding import Change, Operator, Test
from pineal.brains.goap.parts import token
from pineal.brains.goap.places import seconds
from pineal.brains.goap.supposing import Supposing
from pineal.contract.conditions import UNKNOWN
from pineal.contract.errors import ContractError
from pineal.contract.values import is_number, show
from pineal.mind import conscience

# What the masks cannot say: given the states before and after, the true one after and its cost, or None.
Rest = Callable[[int, int], tuple[int, float] | None]


@dataclass(slots=True, eq=False)
class Move:
    """An operator that is open. From a state with no bit of `barred`, it leads to `state & keep | sets`."""

    barred: int
    keep: int
    sets: int
    cost: float  # The least that it can be.
    rest: Rest | None
    operator: Operator


@contextmanager
def assuming(run: Run, operator: Operator) -> Iterator[None]:
    """Its arguments are on the blackboard only meanwhile, since a step may be running with others."""
    board, keys = run.blackboard, operator.schema.keys
    before = {key: board[key] for key in keys.values() if key in board}
    board.update({keys[name]: value for name, value in operator.given.items()})
    try:
        yield
    finally:
        for key in keys.values():
            del board[key]
        board.update(before)


class Estimate(dict[int, float]):
    """By the goal's bits of a state: a cost that no plan from there can beat. It is -1 where the goal holds.

    Each part of the goal that is false costs at least the cheapest share of an action that might give it.
    """

    def __init__(self, parts: list[tuple[Callable[[int], Any], float]]) -> None:
        self.parts = parts
        self.pruner: Callable[[int], list[Move]] | None = None  # It is good for as long as the estimate is.

    def __missing__(self, state: int) -> float:
        unmet = [least for passes, least in self.parts if not passes(state)]
        self[state] = found = sum(unmet) if unmet else -1.0
        return found


class Situation:
    """`shut` says why an operator is not open. `failed` has the labels of those that have lately failed."""

    def __init__(self, domain: Domain, scope: Supposing, failed: Mapping[str, str]) -> None:
        self.domain, self.scope = domain, scope
        self.shut: dict[Operator, str] = {}
        self._tables: dict[Fact, tuple[list[Any], dict[Hashable, int]]] = {}
        self._memos: dict[Any, dict[int, Any]] = {}
        self._others: dict[int, Any] = {}  # The first value of each fact that starts as none of its constants.
        self._barred: dict[Test, int] = {}
        scope.items = domain.items
        start, me, present = 0, scope.me, scope.present
        for fact in domain.facts:
            if fact.own_property:
                value = present(me, fact.own_property)
            else:
                value = scope.now_of(fact.key, me if fact.owner is None else fact.owner, fact.item)
            start |= (type(value) is bool and fact.bits.get(value)) or self._first(fact, value)
        self.start = start
        if domain.simple and not (failed or self._others):
            self.moves, self.estimate, self.goal_mask = domain.simple
            return
        self.moves = [move for row in domain.rows if (move := self._move(row, failed))]
        self.goal_mask = functools.reduce(int.__or__, (test.mask for test in domain.goal), 0)
        shares, least = {row.operator: row.share for row in domain.rows}, dict[int, float]()
        for move in self.moves:
            for place in shares[move.operator]:
                least[place] = min(least.get(place, math.inf), move.cost / len(shares[move.operator]))
        self.estimate = Estimate([(self.checker(test), least.get(n, 0.0)) for n, test in enumerate(domain.goal)])
        if not (failed or self._others) and all(map(_is_plain, domain.rows)) and all(map(_is_mask, domain.goal)):
            domain.simple = self.moves, self.estimate, self.goal_mask

    def _first(self, fact: Fact, value: Any) -> int:
        if fact.constants is None:
            return self._field(fact, value)
        if bit := fact.bits.get(token(value)):
            return bit
        self._others[fact.other] = value
        self.scope.facts = {}
        self._barred |= {test: fact.other for test in fact.tests if not test.passes(self.scope)}
        return fact.other

    def _field(self, fact: Fact, value: Any) -> int:
        values, places = self._tables.setdefault(fact, ([], {}))
        if (place := places.setdefault(token(value), len(values))) == len(values):
            values.append(value)
        return place << fact.shift

    def value_of(self, fact: Fact, state: int) -> Any:
        bits = state & fact.mask
        if fact.constants is None:
            return self._tables[fact][0][bits >> fact.shift]
        return self._others[bits] if bits == fact.other else fact.values[bits]

    def _once(self, test: Test, work: Callable[[], Any]) -> Callable[[int], Any]:
        """A formula is worked out only once for the same values of the facts that it reads."""
        memo, mask = self._memos.setdefault(test, {}), test.mask

        def at(state: int) -> Any:
            if state & mask not in memo:
                self.scope.facts = {fact.key: self.value_of(fact, state) for fact in test.facts}
                memo[state & mask] = work()
                self.scope.facts = {}
            return memo[state & mask]

        return at

    def barred_by(self, test: Test) -> int:
        """Of a test that has `allowed`."""
        return self._barred.get(test, 0) | barred_by([test])

    def checker(self, test: Test) -> Callable[[int], Any]:
        if test.allowed is None:
            return self._once(test, lambda: test.passes(self.scope))
        barred = self.barred_by(test)
        return lambda state: not state & barred

    def _refusal(self, operator: Operator, failed: Mapping[str, str]) -> str | None:
        schema, run = operator.schema, self.scope.run
        if failed and operator.label in failed:
            return f"it failed, since {failed[operator.label]}"
        if action := schema.action:
            runtime = run.me._runtime
            if action.name in runtime.part.lacks or (action.joint and run._body is not None):
                return "it is not open to this character"
            unlisted = {parameter.name: parameter.default for parameter in action.parameters}
            broken = conscience.broken_by(runtime, action, unlisted | operator.args) if runtime.part.norms else ()
            for norm in (norm for norm in broken if norm.enforced):
                return f'the norm "{norm.name}" forbids it'
        if schema.when:
            with assuming(run, operator):
                return None if schema.when(run) else f'"{schema.when_text}" does not hold'
        return None

    def _move(self, row: Row, failed: Mapping[str, str]) -> Move | None:
        operator, scope, schema = row.operator, self.scope, row.operator.schema
        if refusal := self._refusal(operator, failed):
            self.shut[operator] = refusal
            return None
        if not all(test.facts or test.passes(scope) for test in row.tests):  # No action can change these.
            return None
        cost: float | None = schema.cost
        price = None
        if schema.quote:
            with assuming(scope.run, operator):
                cost = _checked(operator, schema.quote(scope.run))
        elif (formula := operator.price) is not None:
            price = self._once(formula, lambda: _checked(operator, scope.value(formula.term.expression, formula.args)))
            cost, price = (0.0, price) if formula.facts else (price(self.start), None)
        if cost is None:
            self.shut[operator] = "its cost is not known"
            return None
        barred = row.barred | functools.reduce(int.__or__, (self._barred.get(test, 0) for test in operator.needs), 0)
        return Move(barred, row.keep, row.sets, cost, self._rest(row, cost, price), operator)

    def _rest(self, row: Row, least: float, price: Callable[[int], float | None] | None) -> Rest | None:
        checks = [self.checker(test) for test in row.tests if test.facts]
        fields = [self._setter(fact, change) for fact, change in row.changes]
        walk = self._walk(row.operator)
        if not (checks or fields or price or walk):
            return None

        def rest(before: int, after: int) -> tuple[int, float] | None:
            for check in checks:
                if not check(before):
                    return None
            if (cost := price(before) if price else least) is None:
                return None
            for field, keep in fields:
                after = after & keep | field(before)
            return after, cost + walk(before) if walk else cost

        return rest

    def _setter(self, fact: Fact, change: Change) -> tuple[Callable[[int], int], int]:
        if change.constant is UNKNOWN and change.formula:
            return self._once(change.formula, lambda: self._field(fact, change.value(self.scope))), ~fact.mask
        bits = self._field(fact, change.constant)
        return (lambda _: bits), ~fact.mask

    def _walk(self, operator: Operator) -> Callable[[int], float] | None:
        """The cost of getting to its target from wherever the step before has left the body."""
        fact, scope, walk = self.domain.place, self.scope, operator.walk
        if not (fact and walk and walk.key == fact.key):
            return None

        @functools.cache
        def cost(bits: int) -> float:
            return self.domain.walking * seconds(scope.real, scope.me, self.value_of(fact, bits), walk.constant)

        return lambda state: cost(state & fact.mask)

    def follow(self, state: int, move: Move) -> tuple[int, float] | None:
        """The state after a move, with its cost. None if its needs fail."""
        if state & move.barred:
            return None
        after = state & move.keep | move.sets
        return move.rest(state, after) if move.rest else (after, move.cost)


def _checked(operator: Operator, cost: Any) -> float | None:
    if cost is UNKNOWN or cost is None:
        return 1.0 if operator.schema.price and operator.schema.action else None
    if not (is_number(cost) and cost >= 0):
        raise ContractError(
            f"{operator.schema.where} must be a number, 0 or more, but for {operator.label} it is {show(cost)}"
        )
    return None if cost == math.inf else float(cost)


def _is_mask(test: Test) -> bool:
    return test.allowed is not None


def _is_plain(row: Row) -> bool:
    """Whether its masks and a fixed cost say all that there is to it."""
    schema = row.operator.schema
    return not (row.tests or row.changes or schema.action or schema.when or schema.quote or schema.price)
