"""Operators as they were declared."""

import string
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pineal.brains.core.formulas import checked, free_names, loosely
from pineal.brains.core.nodes import Behaviour
from pineal.brains.goap.gifts import without_old
from pineal.contract.conditions.expression import tree_of
from pineal.contract.effects import effects_of
from pineal.contract.errors import ContractError


class Gift(NamedTuple):
    owner: str  # Empty for a name on the blackboard.
    name: str
    value: Any  # A formula, of the state before.


@dataclass(frozen=True)
class Operator:
    name: str
    fields: list[str]
    then: Behaviour
    when: Any
    among: dict[str, Any]
    priority: Any
    gives: list[Gift] | None
    takes: Any


class Preference(NamedTuple):
    better: str | None  # With none, `worse` is rejected.
    worse: str
    when: Any


@dataclass(frozen=True)
class Anticipation:
    opponent: str
    into: str
    assume: dict[str, Any]
    steps: int
    chunks: int
    when: Any
    far: float
    cone: float | None
    fresh: float
    every: float
    travel: Any
    ambush: Any
    deny: Any
    patience: float


@dataclass
class Terms:
    value: Any
    depth: int
    rest: float
    until: Any
    elaborations: dict[str, Any] = field(default_factory=dict)
    operators: dict[str, Operator] = field(default_factory=dict)
    preferences: list[Preference] = field(default_factory=list)
    anticipations: list[Anticipation] = field(default_factory=list)

    def formulas(self) -> list[Any]:
        """All that decides what it is imagined to do."""
        found = [self.value, self.depth, self.until, *self.elaborations, *self.elaborations.values()]
        for each in self.operators.values():
            found += each.name, each.when, *each.among, *each.among.values(), each.priority, each.takes
            found += [part for gift in each.gives or () for part in gift]
            found += getattr(each.then, "values", {}).values()
        return found + [part for preference in self.preferences for part in preference]


def fields_of(name: str) -> list[str]:
    try:
        parts = [(key, form, how) for _, key, form, how in string.Formatter().parse(name) if key is not None]
        if all(key.isidentifier() and not (form or how) for key, form, how in parts):
            return [key for key, _, _ in parts]
    except ValueError:
        pass
    raise ContractError(f'in the operator "{name}", braces hold a name on the blackboard, as in "get {{item}}"')


def check_target(target: Any, what: str) -> tuple[str, str]:
    if not (isinstance(target, str) and target.count(".") < 2 and all(map(str.isidentifier, target.split(".")))):
        raise ContractError(f'{what} can set a name or a property, such as "room" or "me.health"; not {target!r}')
    owner, _, name = target.rpartition(".")
    return owner, name


def gifts_in(gives: Any, what: str) -> list[Gift]:
    if isinstance(gives, Mapping):
        return [Gift(*check_target(name, what), checked(value, f"what {what} gives")) for name, value in gives.items()]
    if not isinstance(gives, str):
        raise ContractError(f"{what} gives a condition in quotes, or a dict of names and formulas; not {gives!r}")
    effects = effects_of(loosely(gives, f"what {what} gives", allow_old=True), free_names(gives))
    for part in effects.vague:
        raise ContractError(
            f"in what {what} gives, `{part.text}` does not say what to set; write `x`, `not x` or `x == value`, with "
            "old() round anything in the value that is being set"
        )
    return [Gift(each.owner, each.name, without_old(tree_of(each.text))) for each in effects.assignments]
