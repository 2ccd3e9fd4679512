"""A user's Python function as an internal action."""

import inspect
import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from pineal.brains.agentspeak.actions.table import Action, arity, as_job
from pineal.brains.agentspeak.jobs import reasoner_of
from pineal.brains.agentspeak.language.terms import Failure, Lit, Term
from pineal.brains.agentspeak.language.unifying import each
from pineal.brains.agentspeak.values import to_term, to_value
from pineal.contract.errors import ActionFailed, ContractError
from pineal.mind.agent import Agent
from pineal.protocol.faults import describe_crash

if TYPE_CHECKING:
    from pineal.brains.agentspeak.reasoner import Reasoner


def _is_false(value: Any) -> bool:
    return value is False or value is np.False_


def from_python(name: str, function: Callable[..., Any]) -> Action:
    """One argument beyond those that it can take gets its result. With none, only False is a failure."""
    least, most = arity(function)
    if not least:
        raise ContractError(f"the internal action {name} needs a first parameter, `me`")
    given = None if most == math.inf else int(most) - 1

    def called(agent: "Reasoner", args: tuple[Term, ...]) -> Any:
        return function(agent.runtime.agent, *(to_value(arg, agent.setup.entities(agent)) for arg in args[:given]))

    async def job(me: Agent, *args: Term) -> Any:
        if _is_false(result := await called(reasoner_of(me), args)) and len(args) < most:
            raise ActionFailed(f"{name} did not hold")
        return result

    def results(agent: "Reasoner", args: tuple[Term, ...]) -> Iterator[Term]:
        try:
            result = called(agent, args)
            for value in result if inspect.isgenerator(result) else [result]:
                if len(args) == most or not _is_false(value):
                    yield to_term(value) if len(args) == most else True
        except ActionFailed as failure:
            raise Failure("ia_failed", failure.reason, [Lit("ending", (to_term(failure.code),))]) from None
        except Exception as error:
            agent.runtime.crashed(f"the internal action {name}", error)
            raise Failure("internal_action", f"{name} crashed with {describe_crash(error)}") from None

    def run(agent: "Reasoner", *args: Term) -> Iterator[bool]:
        return each(args[-1], results(agent, args), agent.trail) if len(args) == most else results(agent, args)

    if inspect.iscoroutinefunction(function):
        return as_job(name, job, least - 1, most, most - 1)
    return Action(run, least - 1, most)
