"""What a step is to bring about, noted as it starts, so that its ending can be acted on and checked."""

from collections.abc import Hashable
from typing import Any

from pineal.brains.goap.grounding import Change, Operator
from pineal.brains.goap.parts import token, with_parts
from pineal.brains.goap.supposing import BOARD, ME, Supposing
from pineal.brains.naming import label_of
from pineal.contract.conditions import UNKNOWN
from pineal.contract.types import same


def owed(operator: Operator, scope: Supposing) -> tuple[tuple[str, Any], ...]:
    """The names on the blackboard that it sets, with their new values."""
    values: dict[str, Any] = {}
    for change in (change for change in operator.changes if change.key[0] is BOARD):
        (_, name, part), value = change.key, change.value(scope)
        whole = values.get(name, scope.named(name))
        values[name] = with_parts(whole, [(part.how, change.item, value)], scope.read) if part else value
    return tuple((name, value) for name, value in values.items() if value is not UNKNOWN)


def _now(change: Change, scope: Supposing) -> Any:
    return scope.now_of(change.key, change.owner, change.item)


def to_change(operator: Operator, scope: Supposing) -> tuple[tuple[int, Hashable], ...]:
    """The properties that it is to change, by their places among its changes, each with its present value."""
    found = []
    for place, change in enumerate(operator.changes):
        before, after = _now(change, scope), change.value(scope)
        known = change.key[0] is not BOARD and before is not UNKNOWN and after is not UNKNOWN
        if known and not same(bool(before) if type(after) is bool else before, after):
            found.append((place, token(before)))
    return tuple(found)


def unchanged(operator: Operator, scope: Supposing, before: tuple[tuple[int, Hashable], ...]) -> str:
    """One of those that it can perceive to be just as it was."""
    for place, was in before:
        change = operator.changes[place]
        perceived = not scope.run._host.in_mind or scope.real.visible(scope.me, change.owner)
        if perceived and token(_now(change, scope)) == was:
            return f"{'me' if change.key[0] is ME else label_of(change.owner)}.{change.key[1]}"
    return ""
