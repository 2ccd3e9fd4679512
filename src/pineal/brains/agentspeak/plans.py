"""A plan as it is compiled, once for all who follow it; and the library in which an event finds its plans."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from pineal.brains.agentspeak.building import Slots, builder
from pineal.brains.agentspeak.language.ordering import annotated
from pineal.brains.agentspeak.language.reading import Source, term_in
from pineal.brains.agentspeak.language.terms import (
    NIL,
    NONE,
    SELF,
    TRIGGERS,
    TRUE,
    UNNAMED,
    Body,
    Failure,
    Key,
    Lit,
    Marked,
    Op,
    Term,
    Var,
    is_op,
    split,
    spread,
)
from pineal.brains.agentspeak.language.unifying import fits, renamed, variables
from pineal.brains.agentspeak.language.writing import brief
from pineal.brains.agentspeak.queries import formula
from pineal.brains.agentspeak.steps import Compiler
from pineal.contract.errors import FileError, Origin

INLINE = Op("inline", (TRUE,))  # The trigger of a body that came from a variable.


def plan_of(trigger: Term, body: Term) -> Op:
    return Op("<-", (NONE, trigger, TRUE, body, NONE, NIL))


def _is_trigger(term: Term) -> bool:
    return type(term) is Body and len(term.args) == 1 and is_op(term.args[0], *TRIGGERS)


def trigger_in(term: Term) -> tuple[str, Term]:
    """From a trigger in braces or in a string."""
    try:
        found = term_in(f"{{ {term} }}") if type(term) is str else term
    except FileError:
        found = None
    if not _is_trigger(found):
        raise Failure("wrong_arguments", f"{brief(term)} is not a trigger, such as {{ +!go }}")
    return found.args[0].name, found.args[0].args[0]


def plans_in(term: Term) -> list[Term]:
    """From a plan, a string, or a list of either."""
    try:
        items = spread(term)
        return [term_in(f"{{ {each.strip().removesuffix('.')}\n}}") if type(each) is str else each for each in items]
    except FileError as error:
        raise Failure("wrong_arguments", f"{brief(term)} is not a plan: {error.cause}") from None


def as_plan(term: Term) -> Term:
    """A trigger in braces is a plan with no body."""
    if _is_trigger(term):
        return plan_of(term.args[0], Body(()))
    if not is_op(term, "<-"):
        raise Failure("wrong_arguments", f"{brief(term)} is not a plan")
    return term


class Plan:
    """`key` is None if it is for any name. `shared` are the slots that its sub-plans can read."""

    def __init__(self, term: Op, origin: Origin, source: Term = SELF[0]) -> None:
        self.term, self.origin, self.source = term, origin, source
        label, trigger, self.condition, body, until, inner = term.args
        if not is_op(trigger, *TRIGGERS, INLINE.name) or type(wanted := trigger.args[0]) not in (Lit, Var, Marked):
            raise Failure("wrong_arguments", f"a plan begins with a trigger, such as +!g; not {brief(trigger)}")
        self.label: Lit = label if type(label) is Lit else Lit(UNNAMED)
        if self.label.name.startswith(UNNAMED):  # A copy does not keep the number that it had in its library.
            self.label = Lit(UNNAMED, (), self.label.annots)
        self.atomic, self.op = Lit("atomic") in self.label.annots, trigger.name
        self.key: Key | None = wanted.key if type(wanted) is Lit and type(wanted.ns) is str else None
        self.slots = slots = Slots(Op("", term.args[1:5]))
        self.names, self.trigger, self.context = slots.names, builder(wanted, slots), formula(self.condition, slots)
        self.has_until = until != NONE
        self.until = formula(until, slots) if self.has_until else None
        compiler = Compiler(slots)
        try:
            self.first = compiler.block(body if type(body) is Body else Body((body,)), None) or compiler.nothing()
        except Failure as failure:
            failure.line = failure.line or slots.line
            raise
        self.steps, self.file = compiler.steps, getattr(body, "file", "") or origin[0]
        own = [Plan(each, (origin[0], [*each.args[3].lines, origin[1]][0])) for each in split(inner)[0]]
        self.inner = Library(own) if own else None
        self.shared = [slots.numbers[var] for var in variables(trigger, self.condition)] if own else []

    def family(self) -> Iterator["Plan"]:
        yield self
        for plan in self.inner.plans if self.inner else ():
            yield from plan.family()


class Library:
    """It never changes, so agents share one until they add or remove a plan."""

    def __init__(self, plans: Iterable[Plan]) -> None:
        self.plans = list(plans)
        self._for_any: dict[str, list[Plan]] = {}
        self._by_key: dict[tuple[str, Key], list[Plan]] = {}
        for plan in self.plans:
            if plan.key is None:
                for own in (own for (op, _), own in self._by_key.items() if op == plan.op):
                    own.append(plan)
                self._for_any.setdefault(plan.op, []).append(plan)
            else:
                self._by_key.setdefault((plan.op, plan.key), list(self._for_any.get(plan.op, ()))).append(plan)
        family = [each for plan in self.plans for each in plan.family()]
        self.noted = {plan.key for plan in family if plan.op in ("+", "-")}  # The beliefs that have plans.
        self._notes_all, self.nests = None in self.noted, len(family) > len(self.plans)
        self.has_meta = any(plan.op[0] == "^" for plan in family)

    def relevant(self, op: str, key: Key) -> Sequence[Plan]:
        return self._by_key.get((op, key)) or self._for_any.get(op, ())

    def notes(self, key: Key) -> bool:
        """Whether a plan may be for a change to such a belief."""
        return key in self.noted or self._notes_all

    def label(self, plan: Plan) -> Lit:
        name = f"{UNNAMED}{self.plans.index(plan) + 1}" if plan.label.name == UNNAMED else plan.label.name
        return annotated(Lit(name, plan.label.args, plan.label.annots), [plan.source])

    def quoted(self, plan: Plan) -> Term:
        """A copy of its term, with its label."""
        return renamed(Op("<-", (self.label(plan), *plan.term.args[1:])))

    def quoted_for(self, trigger: Term) -> list[Op]:
        """Copies of those that are relevant to a trigger."""
        op, literal = trigger_in(trigger)
        plans = self.relevant(op, literal.key) if type(literal) is Lit else [x for x in self.plans if x.op == op]
        return [each for each in map(self.quoted, plans) if fits(each.args[1].args[0], literal)]

    def named(self, label: Lit) -> Plan | None:
        if label.name.startswith(UNNAMED):
            number = label.name.removeprefix(UNNAMED)
            return self.plans[int(number) - 1] if number.isdigit() and 0 < int(number) <= len(self.plans) else None
        return next((plan for plan in self.plans if plan.label.having(()) == label.having(())), None)


def checked(origin: Origin, make: Callable[..., Any], *args: Any) -> Any:
    try:
        return make(*args)
    except Failure as failure:
        raise FileError(origin[0], failure.line or origin[1], failure.message) from None
    except RecursionError:
        raise FileError(*origin, "this is nested too deeply") from None


def compiled(source: Source) -> list[Plan]:
    plans: list[Plan] = [checked(origin, Plan, term, origin) for term, origin in source.plans]
    labels: dict[Lit, Plan] = {}
    for plan in plans:
        if plan.label.name != UNNAMED and (first := labels.setdefault(plan.label.having(()), plan)) is not plan:
            raise FileError(*plan.origin, f"the label {plan.label.name} is in use already, at line {first.origin[1]}")
    return plans
