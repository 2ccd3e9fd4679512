"""A planner's actions and goals: as they were declared, and as they are built."""

import inspect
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
from pineal.brains.goap.gifts import Gift, gifts_of, without_old
from pineal.brains.goap.terms import Term, terms_of
from pineal.contract.actions import GOTO, Action
from pineal.contract.conditions import UNKNOWN
from pineal.contract.conditions.expression import tree_of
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
        self.members = {term: term.members(builder.model) for term in self.terms}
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
        self.gifts, self.vague = gifts_of(action.gives, (), model) if action and action.gives else ([], [])
        self.gifts += self._own_gifts(builder, terms.gives, own) if terms.gives else []
        # Once one of these is false, the action is doomed. The world checks the contract's just before the handler.
        lasts = action is None or inspect.isgeneratorfunction(action.handler)
        self.vital = [] if lasts else [term for term in self.needs if term.names]
        by_hand = terms_of(loosely(terms.needs, "needs"), model) if terms.needs else []
        self.vital += [term for term in by_hand if not any(_touches(gift, term) for gift in self.gifts)]
        self.needs += by_hand
        self.price = Term(loosely(terms.cost, "cost"), model) if isinstance(terms.cost, str) else None
        if terms.cost is None and action and action.takes and isinstance(action.takes.source, str):
            self.price = Term(action.takes, model)
        takes: Any = action.takes.source if action and action.takes else None
        self.cost = float(terms.cost if is_number(terms.cost) else takes if is_number(takes) and takes else 1)
        self.reads = [*self.needs, *(gift.value for gift in self.gifts), *filter(None, [self.price])]

    def _own_gifts(self, builder: Builder, text: str, own: frozenset[str]) -> list[Gift]:
        where = builder.where(f"the gives of {self.name}")
        gives = loosely(text, where, allow_old=True)
        gifts, vague = gifts_of(gives, gives.names - own - {"me"}, builder.model)
        for part in vague:
            raise ContractError(
                f"`{part.text}`, in {where}, does not say what to set; write `x`, `not x`, `x == value` or "
                "`item in x`, where x is such as `me.p` or `me.p[key]`, with old() round what is itself being set"
            )
        for gift in gifts:
            if not (gift.owner or gift.how) and isinstance(gift.constant, bool):
                builder.declare(gift.name, False)
        return gifts

    @property
    def is_goto(self) -> bool:
        return self.action is not None and self.action.name == GOTO

    def gives_any(self, terms: Iterable[Term]) -> bool:
        """Whether it sets something that has the name of what these read."""
        if self.is_goto:
            return any(term.places for term in terms)
        return any(_touches(gift, term) for term in terms for gift in self.gifts)

    def build(self, builder: Builder) -> None:
        """The part that takes up slots, which is only for an action that bears on a goal."""
        terms, what = self._terms, self.name
        self.listers: dict[str, Lister | None] = {}
        self.by_nearness: set[str] = set()  # The parameters that range over a class.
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
                if among.of_a_class if among else declared[name].type.form == "entity":
                    self.by_nearness.add(name)
            formulas = {
                "needs": terms.needs,
                "gives": terms.gives and without_old(tree_of(terms.gives)),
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
            then, by_name = terms.then, {name: name for name in self.parameters}
            if self.action:
                then = Do(self.action.name, (), by_name, None)
            elif isinstance(then, Do) and isinstance(then.what, str) and not (then.args or then.named):
                then = Do(then.what, (), by_name, then.into)  # A method's parameters cannot be seen beforehand.
            self.node = builder.node(then)


def _touches(gift: Gift, term: Term) -> bool:
    return gift.name in (term.props if gift.owner else term.names)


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
