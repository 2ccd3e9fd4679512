"""Gives each action every choice of arguments that is worth planning with."""

import ast
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pineal.brains.core.formulas import loosely
from pineal.brains.core.session import by_id
from pineal.brains.goap.gifts import Gift
from pineal.brains.goap.parts import Part, part_of, token
from pineal.brains.goap.places import place_of
from pineal.brains.goap.schemas import Aim, Schema
from pineal.brains.goap.supposing import BOARD, ME, Key, Supposing
from pineal.brains.goap.terms import Term, terms_of
from pineal.brains.naming import label_of
from pineal.contract.conditions import UNKNOWN
from pineal.contract.conditions.expression import tree_of
from pineal.contract.values import is_id, to_point

_MOST_OPERATORS = 2000  # Of one action.


class Test:
    """A term with its arguments. One that is `hopeful` passes where the character lacks a belief to tell by."""

    __slots__ = ("allowed", "args", "facts", "hopeful", "mask", "term")

    def __init__(self, term: Term, args: Mapping[str, Any], *, hopeful: bool = False) -> None:
        self.term, self.args, self.hopeful = term, args, hopeful
        # The domain fills these in: the facts that it reads and some action sets, and their bits in a state.
        self.facts: list[Any] = []
        self.mask = 0
        self.allowed: list[Any] | None = None  # If it reads just one, which only takes constants: those that pass.

    def passes(self, scope: Supposing) -> bool:
        value = scope.value(self.term.expression, self.args)
        return self.hopeful and scope.doubt if value is UNKNOWN else bool(value)

    def __str__(self) -> str:
        return self.term.about(self.args, label_of)


class Change:
    """One fact that an operator sets: to a `constant`, or by a `formula`. A walk's has no `gift`."""

    __slots__ = ("constant", "formula", "gift", "item", "key", "owner", "whole")

    def __init__(self, key: Key, owner: Any, constant: Any, gift: Gift | None = None, formula: Test | None = None):
        self.key, self.owner, self.constant, self.gift, self.formula = key, owner, constant, gift, formula
        self.item: Any = None  # Of a part.
        self.whole: Change | None = None  # It only follows from this, which sets the whole collection.

    def value(self, scope: Supposing) -> Any:
        if self.constant is not UNKNOWN or not self.formula:
            return self.constant
        if self.whole and self.key[2]:
            return part_of(self.whole.value(scope), self.key[2].how, self.item, scope.read)
        return scope.value(self.formula.term.expression, self.formula.args)


class Operator:
    """An action with its arguments. `given` has them as the blackboard holds them, and `args` as conditions do."""

    def __init__(self, schema: Schema, given: dict[str, Any], scope: Supposing) -> None:
        self.schema, self.given = schema, given
        args = self.args = {name: scope.plain(value) for name, value in given.items()}
        self.needs = [Test(term, args, hopeful=True) for term in schema.needs]
        self.price = Test(schema.price, args) if schema.price else None
        self.walk: Change | None = None
        self.changes: list[Change] = []
        self.sound = True  # All that it would set has an owner.
        for gift in schema.gifts:
            name = gift.owner
            owner = scope.me if name == "me" else args[name] if name in args else scope.named(name) if name else None
            holder, item = scope.owner(owner) if name else BOARD, gift.item and scope.value(gift.item, args)
            key = holder, gift.name, Part(gift.how, token(item)) if gift.how else None
            self.changes.append(Change(key, owner, gift.constant, gift, Test(gift.value, args)))
            self.changes[-1].item = item
            self.sound &= holder is not None and item is not UNKNOWN

    @property
    def label(self) -> str:
        return f"{self.schema.name} {', '.join(map(label_of, self.given.values()))}".rstrip()


class Grounding:
    """`lacking` says why an action has no operators. `blocked` has, for a place, what was found to block the way.

    It is `cut` if it has left out entities for being far, which it never does to those in `keep`.
    """

    def __init__(self, aim: Aim, scope: Supposing, nearest: int, blocked: Mapping[Any, Any], keep: Iterable[Any]):
        self.lacking: dict[Schema, str] = {}
        self.cut = False
        self._scope, self._nearest, self._blocked = scope, nearest, blocked
        self.goal = [test for term in aim.terms for test in self._tests(aim, term)]
        named = [scope.named(name) for term in aim.terms for name in term.names]
        members = [value for test in self.goal for value in test.args.values()]
        self._keep = set(filter(is_id, map(by_id, (*named, *members, *blocked.values(), *keep))))
        self.operators = [op for schema in aim.schemas if not schema.is_goto for op in self._operators(schema)]
        for schema in (schema for schema in aim.schemas if schema.is_goto):
            tests = [*self.goal, *(test for op in self.operators for test in op.needs)]
            places = (scope.value(place, test.args) for test in tests for place in test.term.places)
            targets = dict.fromkeys(place if is_id(place) else to_point(place) for place in places)
            found = (self._operator(schema, {"target": scope.run._host.entity(to)}) for to in targets if to is not None)
            self.operators += [op for op in found if op.walk]

    def _tests(self, aim: Aim, term: Term) -> list[Test]:
        """A goal about all of a collection is one for each member, so that a search can tell how far it has got."""
        if each := aim.members[term]:
            name, among, terms = each
            members = self._scope.value(among.expression, {})
            if isinstance(members, list | tuple) and not any(schema.gives_any([among]) for schema in aim.schemas):
                return [Test(part, {name: member}) for member in members for part in terms]
        return [Test(term, {})]

    def _operators(self, schema: Schema) -> Iterator[Operator]:
        scope, action = self._scope, schema.action
        if action and not scope.real.records[scope.me].kind.is_a(action.by):
            self.lacking[schema] = f"it is only for {' or '.join(action.by)}"
            return
        choices = [self._choices(schema, name) for name in schema.parameters]
        self.cut |= math.prod(map(len, choices)) > _MOST_OPERATORS
        for values in itertools.islice(itertools.product(*choices), _MOST_OPERATORS):
            operator = self._operator(schema, dict(zip(schema.parameters, values, strict=True)))
            if operator.sound:
                yield operator

    def _choices(self, schema: Schema, name: str) -> list[Any]:
        """The nearest few that are ready for the action, as many that are not, and any that the goal names."""
        scope, lister, action = self._scope, schema.listers[name], schema.action
        if lister is None:
            self.lacking[schema] = f"its {name} cannot be listed; give among={{{name!r}: [...]}}"
            return []
        found = list(lister(scope.run))
        parameter = next((p for p in action.parameters if p.name == name), None) if action else None
        if action and parameter and parameter.type.form == "entity":
            kinds = {each: scope.real.records[by_id(each)].kind for each in found if by_id(each) in scope.real.records}
            apart = name == schema.walks_to or (action.joint and parameter is action.parameters[0])
            found = [
                e for e, kind in kinds.items() if kind.is_a(parameter.type.kinds) and not (apart and e == scope.me)
            ]
        if not found:
            self.lacking[schema] = f"it knows of no {name}"
        if len(found) <= self._nearest or name not in schema.by_nearness:
            return found
        own = [term for term in schema.needs if term.names & set(schema.parameters) == {name}]
        groups: dict[tuple[bool, ...], list[Any]] = {}
        for each in found:
            verdicts = tuple(Test(term, {name: scope.plain(each)}, hopeful=True).passes(scope) for term in own)
            group = groups.setdefault(verdicts, [])
            if len(group) < self._nearest or by_id(each) in self._keep:
                group.append(each)
            else:
                self.cut = True
        return [each for group in groups.values() for each in group]

    def _operator(self, schema: Schema, given: dict[str, Any]) -> Operator:
        scope = self._scope
        operator = Operator(schema, given, scope)
        if schema.walks_to:
            target = operator.args[schema.walks_to]
            if place := place_of(scope.real, scope.me, target):
                operator.walk = Change((ME, place[0], None), scope.me, place[1])
                operator.changes += [operator.walk] * all(each.key != operator.walk.key for each in operator.changes)
            operator.needs += self._way_to(target)
        return operator

    def _way_to(self, target: Any) -> list[Test]:
        memory, blocker = self._scope.real, self._blocked.get(target)
        blocks = memory.records[blocker].kind.blocks if memory.present(blocker) else None
        if blocks is None or not isinstance(blocks.source, str):
            return []
        text = blocks.text.removeprefix("not ") if _is_negation(blocks.text) else f"not ({blocks.text})"
        clear = loosely(text, "blocks")
        return [Test(term, {"me": blocker}) for term in terms_of(clear, memory.model)]


def _is_negation(text: str) -> bool:
    return isinstance(tree := tree_of(text), ast.UnaryOp) and isinstance(tree.op, ast.Not)
