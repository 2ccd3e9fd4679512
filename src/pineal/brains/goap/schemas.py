"""A planner's actions and goals: as they were declared, and as they are built."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pineal.brains.core.blackboards import Namespace
from pineal.brains.core.builder import Builder
from pineal.brains.core.finding import Candidates
from pineal.brains.core.formulas import loosely, text_of
from pineal.brains.core.leaves import Do
from pineal.brains.core.nodes import Behaviour, Node
from pineal.brains.core.run import Run
from pineal.brains.goap.terms import Term, terms_of
from pineal.contract.actions import GOTO, Action
from pineal.contract.conditions import UNKNOWN
from pineal.contract.effects import Effect, Effects, effects_of
from pineal.contract.errors import ContractError, suggest
from pineal.contract.kinds import INSIDE, PLACE
from pineal.contract.types import Parameter
from pineal.contract.values import is_number

Lister = Callable[[Run], Iterable[Any]]


@dataclass(frozen=True)
class ActionTerms:
    name: str
    then: Behaviour
    needs: str | None = None
    gives: str | None = None
    cost: Any = None
    when: Any = True
    among: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class GoalTerms:
    wanted: str
    name: str | None
    when: Any


class Aim:
    """A goal, as built."""

    def __init__(self, builder: Builder, terms: GoalTerms) -> None:
        self.label = terms.name or text_of(terms.wanted)
        self.applies = builder.test(terms.when, f"the when of the goal {self.label}")
        self.holds = builder.test(terms.wanted, "the goal")
        self.terms = terms_of(loosely(terms.wanted, "the goal"), builder.model)
        subjects = sorted({name for term in self.terms for name in term.expression.subjects} - {"me"})
        self._subjects = [builder.names.reader(name) for name in subjects]
        self.schemas: list[Schema] = []  # Those that could bear on it.
        self.shared: Any = None  # Its Domain, if that is the same for every character at every time.

    def about(self, run: Run) -> tuple[Any, ...]:
        """The entities that it speaks of."""
        return tuple(None if (value := read(run)) is UNKNOWN else value for read in self._subjects)


class Schema:
    """An action, with its parameters still open. `action` is the contract's, if it is one of those."""

    node: Node

    def __init__(self, builder: Builder, terms: ActionTerms, action: Action | None) -> None:
        self.name, self.action, self._terms, model = terms.name, action, terms, builder.model
        self.parameters = [p.name for p in action.parameters if p.required or p.name in terms.among] if action else []
        for name in (name for name in terms.among if action and name not in self.parameters):
            hint = suggest(name, [p.name for p in action.parameters] if action else ())
            raise ContractError(f"{builder.where(self.name)} has no parameter {name!r}; {hint}")
        self.parameters = self.parameters if action else list(terms.among)
        own = frozenset(self.parameters)
        self.names = Namespace(builder.names, builder.private(self.name), own=own, shares=True)
        target = action.parameters[action.target].name if action and action.target is not None else None
        self.walks_to = "target" if action and action.name == GOTO else target if action and action.reach else None
        self.needs = terms_of(action.needs if action else None, model)
        if self.walks_to:  # A walk comes first, and will change what depends on where the body stands.
            self.needs = [
                t for t in self.needs if not (t.calls & {"visible", "distance"} or t.props & PLACE - {INSIDE})
            ]
        # The world checks these just before the handler, so once one is false the action is doomed.
        lasts = action is None or inspect.isgeneratorfunction(action.handler)
        self.vital = [] if lasts else [term for term in self.needs if term.names]
        self.needs += terms_of(loosely(terms.needs, "needs"), model) if terms.needs else []
        self.gives = [action.effects] if action and action.effects else []
        self.gives += [self._effects(builder, terms.gives, own)] if terms.gives else []
        self.effects = [
            (effects, effect, Term(loosely(effect.text, "gives", allow_old=True), model))
            for effects in self.gives
            for effect in effects.assignments
        ]
        self.price = Term(loosely(terms.cost, "cost"), model) if isinstance(terms.cost, str) else None
        if terms.cost is None and action and action.takes and isinstance(action.takes.source, str):
            self.price = Term(action.takes, model)
        takes: Any = action.takes.source if action and action.takes else None
        self.cost = float(terms.cost if is_number(terms.cost) else takes if is_number(takes) and takes else 1)
        self.reads = [*self.needs, *(term for *_, term in self.effects), *filter(None, [self.price])]

    def _effects(self, builder: Builder, text: str, own: frozenset[str]) -> Effects:
        gives = loosely(text, builder.where(f"the gives of {self.name}"), allow_old=True)
        effects = effects_of(gives, gives.names - own - {"me"})
        for part in effects.vague:
            raise ContractError(
                f"`{part.text}`, in {builder.where(f'the gives of {self.name}')}, does not say what to set; write "
                "`x`, `not x` or `x == value`, with old() round anything in the value that is being set"
            )
        for effect in effects.assignments:
            if not effect.owner and isinstance(effect.constant, bool):
                builder.declare(effect.name, False)
        return effects

    def gives_any(self, terms: Iterable[Term]) -> bool:
        """Whether it sets something that has the name of what these read."""
        if self.action and self.action.name == GOTO:
            return any(term.places for term in terms)
        return any(_touches(effect, term) for term in terms for _, effect, _ in self.effects)

    def build(self, builder: Builder) -> None:
        """The part that takes up slots, which is only for an action that bears on a goal."""
        terms, what = self._terms, self.name
        self.listers: dict[str, Lister | None] = {}
        with builder.within(f"action {self.name}", self.names):
            self.keys = {name: str(builder.key(name)) for name in self.parameters}
            declared = {p.name: p for p in self.action.parameters} if self.action else {}
            for name in self.parameters:
                builder.writer(name)
                among = (
                    Candidates(builder, name, terms.among[name], f"the {name} of {what}")
                    if name in terms.among
                    else None
                )
                self.listers[name] = among.all if among else _lister(declared[name])
            formulas = {
                "needs": terms.needs,
                "gives": re.sub(r"\bold\s*\(", "(", terms.gives or ""),
                "cost": terms.cost,
            }
            for part, text in formulas.items():
                if text and isinstance(text, str):
                    builder.value(text, f"the {part} of {what}")  # So that its names are checked.
            self.when = None if terms.when is True else builder.test(terms.when, f"the when of {what}")
            self.when_text = text_of(terms.when)
            worked_out = not (terms.cost is None or isinstance(terms.cost, str) or is_number(terms.cost))
            self.quote = builder.number(terms.cost, f"the cost of {what}") if worked_out else None
            self.where = builder.where(f"the cost of {what}")
            by_name = {name: name for name in self.parameters}
            self.node = builder.node(Do(self.action.name, (), by_name, None) if self.action else terms.then)


def _touches(effect: Effect, term: Term) -> bool:
    return effect.name in (term.props if effect.owner else term.names)


def _lister(parameter: Parameter) -> Lister | None:
    """None if its values cannot be listed."""
    wanted = parameter.type
    if wanted.form == "entity":
        return lambda run: [*run._host.members(run, wanted.kinds), run._host.body(run)]
    listed = wanted.choices or ((True, False) if wanted.form == "bool" else ())
    return (lambda _: listed) if listed else None


def bearing_on(terms: list[Term], schemas: list[Schema]) -> list[Schema]:
    """Those that give what the terms read, or what those need in turn. It goes by names alone."""
    found: list[Schema] = []
    while more := [schema for schema in schemas if schema not in found and schema.gives_any(terms)]:
        found += more
        terms = [term for schema in more for term in schema.reads]
    return [schema for schema in schemas if schema in found]
