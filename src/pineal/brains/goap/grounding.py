"""Gives each action every choice of arguments that is worth planning with."""

import ast
import itertools
from collections.abc import Iterator, Mapping
from typing import Any

from pineal.brains.core.formulas import loosely
from pineal.brains.core.session import by_id
from pineal.brains.goap.schemas import Aim, Schema
from pineal.brains.goap.supposing import BOARD, Key, Supposing, label
from pineal.brains.goap.terms import POS, Term, terms_of
from pineal.contract.actions import GOTO
from pineal.contract.conditions import UNKNOWN
from pineal.contract.conditions.expression import tree_of
from pineal.contract.effects import Effect, Effects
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
        return self.term.about(self.args, label)


class Change:
    """One fact that an operator sets. With no `effects`, it is the place that a walk leads to."""

    __slots__ = ("constant", "effect", "effects", "key", "owner", "test")

    def __init__(self, key: Key, owner: Any, constant: Any, source: tuple[Effects, Effect, Test] | None = None) -> None:
        self.key, self.owner, self.constant = key, owner, constant
        self.effects: Effects | None = source[0] if source else None
        self.effect: Effect | None = source[1] if source else None
        self.test: Test | None = source[2] if source else None

    def value(self, scope: Any) -> Any:
        if self.constant is not UNKNOWN or not (self.effects and self.effect and self.test):
            return self.constant
        return self.effect.value(self.effects.context(scope, scope.bound(self.effects.gives, self.test.args)))


class Operator:
    """An action with its arguments. `given` has them as the blackboard holds them, and `args` as conditions do."""

    def __init__(self, schema: Schema, given: dict[str, Any], scope: Supposing) -> None:
        self.schema, self.given = schema, given
        args = self.args = {name: scope.plain(value) for name, value in given.items()}
        self.needs = [Test(term, args, hopeful=True) for term in schema.needs]
        self.price = Test(schema.price, args) if schema.price else None
        self.place: Any = None  # That it walks to.
        self.changes: list[Change] = []
        self.sound = True  # All that it would set has an owner.
        for effects, effect, term in schema.effects:
            name = effect.owner
            owner = scope.me if name == "me" else args[name] if name in args else scope.named(name) if name else None
            key = scope.owner(owner) if name else BOARD
            self.sound &= key is not None
            self.changes.append(Change((key, effect.name), owner, effect.constant, (effects, effect, Test(term, args))))

    @property
    def label(self) -> str:
        return f"{self.schema.name} {', '.join(map(label, self.given.values()))}".rstrip()


class Grounding:
    """`lacking` says why an action has no operators. `blocked` has, for a place, what was found to block the way."""

    def __init__(self, aim: Aim, scope: Supposing, nearest: int, blocked: Mapping[Any, Any]) -> None:
        self.goal = [Test(term, {}) for term in aim.terms]
        self.lacking: dict[Schema, str] = {}
        self._scope, self._nearest, self._blocked = scope, nearest, blocked
        self._named = [scope.named(name) for term in aim.terms for name in sorted(term.names)] + [*blocked.values()]
        gotos = [schema for schema in aim.schemas if schema.action and schema.action.name == GOTO]
        self.operators = [op for schema in aim.schemas if schema not in gotos for op in self._operators(schema)]
        for schema in gotos:
            tests = [*self.goal, *(test for op in self.operators for test in op.needs)]
            places = (scope.value(place, test.args) for test in tests for place in test.term.places)
            targets = dict.fromkeys(place if is_id(place) else to_point(place) for place in places)
            found = (self._operator(schema, {"target": scope.run._host.entity(to)}) for to in targets if to is not None)
            self.operators += [op for op in found if op.place]

    def _operators(self, schema: Schema) -> Iterator[Operator]:
        scope, action = self._scope, schema.action
        if action and not scope.real.records[scope.me].kind.is_a(action.by):
            self.lacking[schema] = f"it is only for {' or '.join(action.by)}"
            return
        choices = [self._choices(schema, name) for name in schema.parameters]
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
        if len(found) <= self._nearest:
            return found
        own = [term for term in schema.needs if term.names & set(schema.parameters) == {name}]
        groups: dict[tuple[bool, ...], list[Any]] = {}
        for each in found:
            verdicts = tuple(Test(term, {name: scope.plain(each)}, hopeful=True).passes(scope) for term in own)
            group = groups.setdefault(verdicts, [])
            if len(group) < self._nearest or any(
                scope.plain(each) is v or (is_id(v) and each == v) for v in self._named
            ):
                group.append(each)
        return [each for group in groups.values() for each in group]

    def _operator(self, schema: Schema, given: dict[str, Any]) -> Operator:
        scope = self._scope
        operator = Operator(schema, given, scope)
        if schema.walks_to and scope.real.model.walks(scope.real.records[scope.me].kind):
            target = operator.args[schema.walks_to]
            operator.place = to_point(scope.present(target, POS) if is_id(target) else target)
            if operator.place and all(change.key != (scope.owner(scope.me), POS) for change in operator.changes):
                operator.changes.append(Change((scope.owner(scope.me), POS), scope.me, operator.place))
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
