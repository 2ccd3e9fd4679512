"""Reads a choice of action that comes from outside, as from a language model."""

import json
import sys
from collections.abc import Mapping
from typing import Any

from pineal.contract.actions import Action
from pineal.contract.errors import ActionFailed, suggest
from pineal.contract.values import show

_DEEPEST = 32


def check_tame(value: Any, *, finite: bool, depth: int = 0) -> None:
    """Raises ActionFailed for data that could not even be quoted, or reckoned with."""
    fault = None
    if depth > _DEEPEST:
        fault = f"is nested over {_DEEPEST} deep"
    elif finite and isinstance(value, int | float) and not abs(value) <= sys.float_info.max:
        fault = "holds a number that is not finite, or is too large"
    elif isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            check_tame(part, finite=finite, depth=depth + 1)
    if fault:
        raise ActionFailed(f"the choice {fault}", code="bad_arguments")


def read_choice(choice: Mapping[Any, Any]) -> tuple[str, Mapping[Any, Any]]:
    """`{"name": ..., "arguments": {...}}`, where the arguments may still be JSON text. Raises ActionFailed."""
    name, arguments = choice.get("name"), choice.get("arguments")
    if not isinstance(name, str):
        raise ActionFailed(
            f'a choice needs an action\'s "name", and this is {show(dict(choice))}', code="unknown_action"
        )
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments or "{}")
        except (ValueError, RecursionError):
            raise ActionFailed(f"{name}'s arguments are not JSON: {show(arguments)}", code="bad_arguments") from None
    check_tame(arguments, finite=True)
    if not isinstance(arguments, Mapping | None):
        raise ActionFailed(f"{name}'s arguments must be given by name, not as {show(arguments)}", code="bad_arguments")
    return name, arguments or {}


def in_order(action: Action, args: tuple[Any, ...], named: Mapping[Any, Any]) -> tuple[Any, ...]:
    """All arguments by position. Raises ActionFailed."""
    rest = action.parameters[len(args) :]
    names = [parameter.name for parameter in rest]
    for name in named:
        if name not in names:
            reason = f"{action.name} has no further parameter {show(name)}; {suggest(name, names)}"
            raise ActionFailed(reason, code="bad_arguments")
    while rest and rest[-1].name not in named and not rest[-1].required:
        rest = rest[:-1]
    for parameter in rest:
        if parameter.required and parameter.name not in named:
            raise ActionFailed(f"{action.name} needs a value for {parameter.name}", code="bad_arguments")
    return (*args, *(named.get(parameter.name, parameter.default) for parameter in rest))
