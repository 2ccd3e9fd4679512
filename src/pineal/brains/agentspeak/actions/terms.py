"""Internal actions that test, copy and annotate terms."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from pineal.brains.agentspeak.actions.table import ACTIONS, Action, action, function, typed
from pineal.brains.agentspeak.language.ordering import annotated, is_source, told_by
from pineal.brains.agentspeak.language.reading import term_in
from pineal.brains.agentspeak.language.terms import (
    FALSE,
    TRUE,
    Body,
    Lit,
    MapTerm,
    QueueTerm,
    SetTerm,
    Term,
    Var,
    is_atom,
    is_internal,
    is_list,
    is_op,
    with_each_literal,
)
from pineal.brains.agentspeak.language.unifying import each, renamed, undo, variables
from pineal.brains.agentspeak.language.writing import written
from pineal.brains.agentspeak.queries import holds
from pineal.contract.errors import FileError

if TYPE_CHECKING:
    from pineal.brains.agentspeak.reasoner import Reasoner

# In the order in which `.type` gives them.
_TYPES: dict[str, Callable[[Term], bool]] = {
    "number": lambda term: type(term) is float,
    "string": lambda term: type(term) is str,
    "atom": is_atom,
    "literal": lambda term: type(term) is Lit,
    "list": is_list,
    "set": lambda term: type(term) is SetTerm,
    "map": lambda term: type(term) is MapTerm,
    "queue": lambda term: type(term) is QueueTerm,
    "rule": lambda term: is_op(term, ":-"),
    "plan": lambda term: is_op(term, "<-"),
    "structure": lambda term: is_list(term) or (isinstance(term, Lit) and not is_atom(term)),
    "ground": lambda term: not variables(term),
    "free": lambda term: type(term) is Var,
}


def _test(holds: Callable[[Term], bool]) -> Action:
    return Action(lambda agent, term: holds(term), 1, 1)


ACTIONS.update(
    {f".{name}": _test(_TYPES[name]) for name in ("number", "string", "atom", "literal", "list", "structure", "ground")}
)
ACTIONS[".internal_action"] = _test(
    lambda term: is_internal(term.args[0] if type(term) is Body and term.args else term)
)


function(".copy_term", ".rename_apart")(lambda term: renamed(term))
function(".add_annot")(lambda term, annot: with_each_literal(term, lambda each: annotated(each, [annot])))
function(".add_nested_source")(lambda term, source: with_each_literal(term, lambda each: told_by(each, source)))


@function(".remove_source_annot")
def _unsourced(term: Term) -> Term:
    return with_each_literal(term, lambda each: each.having(tuple(x for x in each.annots if not is_source(x))))


@action(".type")
def _type(agent: "Reasoner", term: Term, kind: Term) -> Iterator[bool]:
    return each(kind, (Lit(name) for name, test in _TYPES.items() if test(term)), agent.trail)


@action(".term2string")
def _term2string(agent: "Reasoner", term: Term, text: Term) -> bool:
    if type(term) is not Var:
        return agent.unify(text, written(term))
    try:
        return agent.unify(term, term_in(typed(text, str, "a string")))
    except FileError:
        return agent.unify(term, text)


@action(".eval")
def _eval(agent: "Reasoner", result: Term, formula: Term) -> bool:
    mark = len(agent.trail)
    found = holds(agent, formula)
    undo(agent.trail, mark)
    return agent.unify(result, TRUE if found else FALSE)
