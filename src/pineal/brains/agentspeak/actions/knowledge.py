"""Internal actions on the belief base and the plan library."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pineal.brains.agentspeak import revision
from pineal.brains.agentspeak.actions.table import action, typed
from pineal.brains.agentspeak.language.ordering import as_set
from pineal.brains.agentspeak.language.reading import read
from pineal.brains.agentspeak.language.terms import SELF, Expr, Failure, Lit, Marked, Term, Var, is_op, listed, spread
from pineal.brains.agentspeak.language.unifying import each, fits, renamed, space_of, space_term
from pineal.brains.agentspeak.language.writing import text_of, written
from pineal.brains.agentspeak.plans import compiled, plans_in
from pineal.brains.agentspeak.queries import holds
from pineal.contract.errors import FileError

if TYPE_CHECKING:
    from pineal.brains.agentspeak.reasoner import Reasoner


def _found(agent: "Reasoner", template: Term, formula: Term) -> list[Term]:
    found: list[Term] = []
    holds(agent, formula, lambda: found.append(renamed(template)))
    return found


@action(".findall")
def _findall(agent: "Reasoner", template: Term, formula: Term, result: Term) -> bool:
    return agent.unify(result, listed(_found(agent, template, formula)))


@action(".setof")
def _setof(agent: "Reasoner", template: Term, formula: Term, result: Term) -> bool:
    return agent.unify(result, listed(as_set(_found(agent, template, formula))))


@action(".count")
def _count(agent: "Reasoner", formula: Term, result: Term) -> bool:
    return agent.unify(result, agent.evaluate(Expr(".count", (formula,))))


@action(".belief")
def _belief(agent: "Reasoner", pattern: Term) -> Iterator[bool]:
    return (True for _ in revision.facts_like(agent, _pattern(pattern)))


def _pattern(term: Term) -> Term:
    return term if type(term) in (Var, Marked) else typed(term, Lit, "a literal")


@action(".abolish", writes=True)
def _abolish(agent: "Reasoner", pattern: Term) -> None:
    revision.abolish(agent, _pattern(pattern))


def _assert(agent: "Reasoner", term: Term, *, first: bool) -> None:
    if is_op(term, ":-"):
        revision.change_clause(agent, term, adds=True, first=first)
    else:
        agent.beliefs.add(renamed(typed(term, Lit, "a literal or a rule")), first=first)
        agent.stirred = True


@action(".asserta", writes=True)
def _asserta(agent: "Reasoner", term: Term) -> None:
    _assert(agent, term, first=True)


@action(".assertz", writes=True)
def _assertz(agent: "Reasoner", term: Term) -> None:
    _assert(agent, term, first=False)


@action(".relevant_rules")
def _relevant_rules(agent: "Reasoner", head: Term, result: Term) -> bool:
    rules = (renamed(rule.term) for rule in revision.rules_in(agent.beliefs.candidates(typed(head, Lit, "a literal"))))
    return agent.unify(result, listed(rule for rule in rules if fits(head, rule.args[0])))


@action(".list_rules")
def _list_rules(agent: "Reasoner") -> None:
    for table in agent.beliefs.tables.values():
        for rule in revision.rules_in(table.entries.values()):
            agent.setup.platform.say(agent, written(rule.term))


def _spaces(agent: "Reasoner") -> list[str]:
    keys = [*agent.beliefs.tables, *(plan.key for plan in agent.library.plans if plan.key)]
    return list(dict.fromkeys(["", *(key[2] for key in keys)]))


@action(".namespace")
def _namespace(agent: "Reasoner", name: Term) -> Iterator[bool]:
    return each(name, map(space_term, _spaces(agent)), agent.trail)


@action(".include", waits=True)
def _include(agent: "Reasoner", name: Term, space: Term = "") -> None:
    program = agent.setup.program
    if (path := program._shelf.find(text_of(name), program._file)) is None:
        raise Failure("internal_action", f"there is no file {text_of(name)!r} to include")
    if type(space) is Var:
        taken = _spaces(agent)
        agent.unify(space, space := Lit(next(f"ns{n}" for n in range(1, len(taken) + 2) if f"ns{n}" not in taken)))
    try:
        source = read(program._shelf.text(path), str(path), program._shelf, space_of(space))
        agent.shelve([*agent.library.plans, *compiled(source)])
    except FileError as error:
        raise Failure("internal_action", str(error)) from None
    program._start(agent, source)


@action(".add_plan")
def _add_plan(agent: "Reasoner", plans: Term, source: Term = None, place: Term = None) -> None:
    agent.add_plans(plans_in(plans), Lit("source", (source,)) if source else SELF[0], first=place == Lit("begin"))


@action(".remove_plan")
def _remove_plan(agent: "Reasoner", labels: Term, source: Term = None) -> None:
    named = [agent.library.named(typed(x, Lit, "a label")) for x in spread(labels)]
    own = Lit("source", (source,)) if source else SELF[0]
    agent.shelve([plan for plan in agent.library.plans if plan not in named or plan.source != own])


@action(".plan_label")
def _plan_label(agent: "Reasoner", result: Term, label: Term) -> bool:
    plan = agent.library.named(typed(label, Lit, "a label"))
    return plan is not None and agent.unify(result, agent.library.quoted(plan))


@action(".relevant_plans")
def _relevant_plans(agent: "Reasoner", trigger: Term, result: Term, labels: Term = None) -> bool:
    plans = agent.library.quoted_for(trigger)
    return agent.unify(result, listed(plans)) and agent.unify(labels or Var(), listed(plan.args[0] for plan in plans))


@action(".relevant_plan")
def _relevant_plan(agent: "Reasoner", trigger: Term, result: Term) -> Iterator[bool]:
    return each(result, agent.library.quoted_for(trigger), agent.trail)


@action(".list_plans")
def _list_plans(agent: "Reasoner", trigger: Term = None) -> None:
    for plan in [own.term for own in agent.library.plans] if trigger is None else agent.library.quoted_for(trigger):
        agent.setup.platform.say(agent, written(plan))
