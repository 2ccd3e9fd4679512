"""Finds a forgotten `await` as a plan is declared, so that it costs a step nothing.

It reads bytecode, since a plan may have no source file, or one that has since been edited. What it cannot be sure of
is left to Python's own warning.
"""

import dis
import inspect
import itertools
from collections.abc import Callable, Iterator
from typing import Any

from pineal.contract.errors import ContractError
from pineal.mind.charter import Charter

_CALLS = ("CALL", "CALL_KW", "CALL_FUNCTION_EX")
_ATTRIBUTES = ("LOAD_ATTR", "LOAD_METHOD")
_USES = (*_CALLS, *_ATTRIBUTES)


def check_awaits(plan: Callable[..., Any]) -> None:
    """Raises ContractError if it calls a goal, or a method of `me`'s that must be awaited, and discards the result."""
    if not (inspect.isfunction(plan) and plan.__code__.co_argcount):
        return
    steps = [step for step in dis.get_instructions(plan) if step.opname != "EXTENDED_ARG"]
    for index, name in _awaitables(plan, steps):
        start = _start(steps[index])
        # Its arguments all begin further on, so the first use that begins where it does is its own.
        uses = (n for n in range(index + 1, len(steps) - 1) if steps[n].opname in _USES and _start(steps[n]) == start)
        if start and (n := next(uses, None)) and steps[n].opname in _CALLS and steps[n + 1].opname == "POP_TOP":
            other = ", or use me.start to go on without waiting" if name.endswith(".do") else ""
            raise ContractError(
                f"the plan {plan.__name__} calls {name}(...) without `await`, at line {start[0]} of "
                f"{plan.__code__.co_filename}, so that would do nothing; write `await {name}(...)`{other}"
            )


def _awaitables(plan: Any, steps: list[dis.Instruction]) -> Iterator[tuple[int, str]]:
    """Where it loads something whose call must be awaited, and what it calls that."""
    from pineal.mind.agent import Agent  # Here, since that imports the goals.

    me = plan.__code__.co_varnames[0]
    rebound = any(step.opname.startswith(("STORE_FAST", "STORE_DEREF")) and me in _stored(step) for step in steps)
    for index, (step, following) in enumerate(itertools.pairwise(steps)):
        if following.opname not in _ATTRIBUTES:
            if step.opname == "LOAD_GLOBAL" and isinstance(plan.__globals__.get(step.argval), Charter):
                yield index, step.argval
        elif "LOAD_FAST" in step.opname or step.opname == "LOAD_DEREF":
            owner = step.argval[-1] if isinstance(step.argval, tuple) else step.argval  # Two steps may be fused.
            if owner == me and not rebound and inspect.iscoroutinefunction(getattr(Agent, following.argval, None)):
                yield index + 1, f"{me}.{following.argval}"


def _stored(step: dis.Instruction) -> tuple[str, ...]:
    """Of two steps that are fused, the second may be a load."""
    return step.argval[: step.opname.count("STORE")] if isinstance(step.argval, tuple) else (step.argval,)


def _start(step: dis.Instruction) -> tuple[int, int] | None:
    """Its line and column, unless Python has been told not to keep those."""
    place = step.positions
    return (place.lineno, place.col_offset) if place and place.lineno and place.col_offset is not None else None
