"""Reads the arguments that a peer gives to an action."""

from typing import Any

from pineal.contract.actions import Action
from pineal.contract.errors import ActionFailed, ContractError
from pineal.contract.model import Model
from pineal.contract.types import ENTITY, Parameter
from pineal.mind.choices import in_order
from pineal.protocol.wire.terms import Arguments
from pineal.protocol.wire.values import with_ids


def action_named(model: Model, name: str) -> Action:
    try:
        return model.action(name)
    except ContractError as error:
        raise ActionFailed(str(error), code="unknown_action") from None


def arguments_of(action: Action, given: Arguments) -> tuple[Any, ...]:
    """Raises ActionFailed for a name that the action lacks. Their number and types are left for the world to judge."""
    args = in_order(action, (), given) if isinstance(given, dict) else tuple(given)
    if action.built_in:  # A place is a point, an entity or a list of either, so a lone number is an id.
        args = (
            tuple(
                with_ids(ENTITY, arg) if p.type.form == "any" and type(arg) is float else arg
                for p, arg in zip(action.parameters, args, strict=False)
            )
            + args[len(action.parameters) :]
        )
    return typed(action.parameters, args)


def typed(parameters: tuple[Parameter, ...], args: tuple[Any, ...]) -> tuple[Any, ...]:
    return (*(with_ids(p.type, arg) for p, arg in zip(parameters, args, strict=False)), *args[len(parameters) :])
