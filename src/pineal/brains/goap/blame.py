"""Says why there is no plan: it traces a goal back to the fact that nothing can bring about."""

from collections.abc import Callable, Iterable

from pineal.brains.goap.domain import helps
from pineal.brains.goap.grounding import Operator, Test
from pineal.brains.goap.schemas import Schema
from pineal.brains.goap.situation import Situation
from pineal.brains.naming import label_of
from pineal.contract.conditions import UNKNOWN
from pineal.contract.values import show

Possible = Callable[[Test], bool]
Chain = list[tuple[str, str]]  # Each fact, with why it cannot be had.


def loosely_possible(situation: Situation) -> Possible:
    """As if nothing were ever undone, and any change to a number might be the right one. False is then certain."""
    bits, changed = situation.start, 0
    waiting = list(situation.moves)

    def possible(test: Test) -> bool:
        if test.allowed is not None:
            return bool(bits & test.mask & ~situation.barred_by(test))
        return bool(test.mask & changed or situation.checker(test)(situation.start))

    while ready := [move for move in waiting if all(map(possible, move.operator.needs))]:
        for move in ready:
            bits, changed = bits | move.sets, changed | ~move.keep
        done = set(ready)
        waiting = [move for move in waiting if move not in done]
    return possible


def ever_true(situation: Situation, states: Iterable[int]) -> Possible:
    return lambda test: any(map(situation.checker(test), {state & test.mask for state in states}))


def trace(situation: Situation, test: Test, possible: Possible, schemas: list[Schema], *, sure: bool) -> Chain:
    """From a part of the goal down to the root. Of several ways, it follows the one that lacks least.

    Unless it is `sure`, the search was cut short, and what it did not reach may yet be possible.
    """
    chain: Chain = []
    while True:
        givers = [row.operator for row in situation.domain.rows if helps(row.operator, test)]
        if not givers:
            why = _unfit(situation, test, schemas) or f"is given by no action{_values(situation, test)}"
            return [*chain, (str(test), why)]
        named = {str(test), *(fact for fact, _ in chain)}
        lacks = {operator: [need for need in operator.needs if not possible(need)] for operator in givers}
        onward = {operator: [need for need in needs if str(need) not in named] for operator, needs in lacks.items()}
        giver = min(givers, key=lambda op: (op not in situation.shut, not onward[op], len(lacks[op])))
        if giver in situation.shut:
            return [*chain, (str(test), f'takes "{giver.label}", but {situation.shut[giver]}')]
        if not onward[giver]:
            why = _unfit(situation, test, schemas) or (
                _dead_end(situation, test, giver, lacks[giver])
                if sure
                else f'was not reached, though "{giver.label}" bears on it'
            )
            return [*chain, (str(test), why)]
        chain.append((str(test), f'takes "{giver.label}"'))
        test = onward[giver][0]


def _dead_end(situation: Situation, test: Test, giver: Operator, lacks: list[Test]) -> str:
    if lacks:
        return f'is changed only by "{giver.label}", which itself needs {lacks[0]}'
    if any(fact.constants is None for fact in test.facts):
        return f'is more than "{giver.label}" can bring about{_values(situation, test)}'
    return f'takes "{giver.label}", whose needs never hold together'


def _unfit(situation: Situation, test: Test, schemas: list[Schema]) -> str:
    """Why an action that might have given it cannot be planned with, if there is one."""
    for schema, lack in situation.domain.lacking.items():
        if schema.gives_any([test.term]):
            return f'takes "{schema.name}", but {lack}'
    for schema in schemas:
        for part in (part for part in schema.vague if part.props & test.term.props):
            return f'might take "{schema.name}", but `{part.text}` does not say what that sets'
    return ""


def _values(situation: Situation, test: Test) -> str:
    scope, term = situation.scope, test.term
    bound = scope.bound(term.expression, test.args)
    values = [(name, bound.get(name, UNKNOWN)) for name in sorted(term.names - term.expression.subjects - {*test.args})]
    values += [
        (f"{label_of(test.args.get(name, name))}.{prop}", scope.present(bound[name], prop))
        for name, prop in sorted(term.direct)
        if name in bound
    ]
    told = [
        f"{name} is {show(value) if isinstance(value, str) else label_of(value)}"
        for name, value in values
        if type(value) is not bool
    ]
    return f" ({', '.join(told)})" if told else ""
