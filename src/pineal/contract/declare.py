"""Checks the declaration of an action or a channel, and turns it into a part of the model."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal

from pineal.contract.actions import GOTO, Action, is_async
from pineal.contract.channels import SPEECH_ACTS, Channel
from pineal.contract.conditions import Expression, Source
from pineal.contract.effects import settable
from pineal.contract.errors import ContractError, suggest
from pineal.contract.ontology import KindRef, Ontology
from pineal.contract.types import ValueType, parameters_of
from pineal.contract.values import check_seconds, is_number

Names = str | Iterable[str]
Walls = bool | Literal["around"]

TERMS = ("needs", "gives", "reach", "takes")


def listed(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def check_amount(source: Source, where: str, most: float = math.inf) -> None:
    if isinstance(source, bool) or (isinstance(source, int | float) and not 0 <= source <= most):
        limit = "0 or more" if most == math.inf else f"from 0 to {most:g}"
        raise ContractError(f"{where} must be a number, {limit}, or an expression, not {source!r}")


def wall_rule(walls: Walls, where: str) -> tuple[bool, bool]:
    """Whether walls stop it, and whether it goes around them."""
    if isinstance(walls, str) and walls != "around":
        raise ContractError(f'{where} takes walls=True, False or "around", not {walls!r}')
    return (False, True) if walls == "around" else (bool(walls), False)


def numeric(formula: Expression, where: str) -> Expression:
    if formula.type.form not in ("any", "bool", "int", "float"):
        raise ContractError(f"{where} must come to a number, but `{formula.text}` is {formula.type}")
    return formula


def action_of(
    ontology: Ontology, function: Callable[..., Any], name: str, by: KindRef | Iterable[KindRef] | None
) -> Action:
    """As much as the function's signature says."""
    check_handler(function, name)
    me, *parameters = parameters_of(function, ontology.names, check_me=by is None)
    actors = ontology.kind_names(by) if by is not None else me.type.kinds
    return Action(name, function, actors, tuple(parameters), about=inspect.getdoc(function) or "")


def check_handler(function: Callable[..., Any], name: str) -> None:
    if is_async(function):
        raise ContractError(
            f"the handler {name} runs inside the game's step, so write it with `def`, not `async def`; "
            "one that lasts can `yield`"
        )


def with_term(ontology: Ontology, action: Action, key: str, source: Source) -> Action:
    """Give it one of its TERMS."""
    where = f"{action.name}'s {key}"
    parsed: Any = ontology.parse(source, action.names, where, hidden=True, allow_old=key == "gives")
    if key in ("reach", "takes"):
        check_amount(source, where)
        numeric(parsed, where)
    return replace(action, **{key: parsed})


def opened(ontology: Ontology, name: str, subscribes: KindRef | Mapping[KindRef, float] | None) -> dict[str, float]:
    spans = {subscribes: math.inf} if isinstance(subscribes, type | str) else subscribes or {}
    for seconds in spans.values():
        check_seconds(0 if seconds == math.inf else seconds, f"each value in {name}'s subscribes")
    return {ontology.kind(ref).name: seconds for ref, seconds in spans.items()}


def check_action(ontology: Ontology, action: Action) -> None:
    name, parameters = action.name, action.parameters
    for parameter in parameters:
        if any(ontology.kinds[kind].is_event for kind in parameter.type.kinds):
            raise ContractError(
                f"{name}'s {parameter.name} is an event, which is over before a handler could have it; "
                f"take its place instead, as {'a point' if action.origin else 'tuple[float, float]'}"
            )
    if name == GOTO:
        _check_goto(action)
    if action.joint and not (parameters and parameters[0].type.form == "entity" and parameters[0].required):
        mend = "give its class as its type" if action.origin else "annotate its class"
        raise ContractError(f"{name} is joint, so its parameter after `me` must be the mate: {mend}")
    if action.reach and action.target is None:
        mend = "annotate a parameter with an exposed class, or with tuple[float, float] for a point"
        mend = "give it a parameter whose type is a class, or `point`" if action.origin else mend
        raise ContractError(f"{name} has a reach but nothing to reach; {mend}")
    if action.reach and action.free:
        raise ContractError(f"{name} has a reach, so it may walk, and cannot leave the body free; drop one")
    if action.wants is False and action.gives:
        try:
            settable(action.gives, action.names, ontology)
        except ContractError as error:
            raise ContractError(f"{name} has no handler, so its gives must say everything, but {error}") from None


def _check_goto(action: Action) -> None:
    bare = Action(GOTO, action.handler, action.by, action.parameters, action.needs, about=action.about)
    if action != bare or action.wants is False:
        raise ContractError("the game's own goto takes only by= and needs=")
    if not 1 <= len(action.parameters) <= 2:
        raise ContractError(
            "the game's own goto is `def goto(me, place)`, "
            "or `def goto(me, place, within)` to learn how near it must come"
        )


def declare_channel(ontology: Ontology, channel: Channel, changes: dict[str, Any]) -> Channel:
    where = f"the channel {channel.name}'s"
    if "delay" in changes:
        check_seconds(changes["delay"], f"{where} delay")
    if "loss" in changes and not (is_number(changes["loss"]) and 0 <= changes["loss"] <= 1):
        raise ContractError(f"{where} loss is a chance from 0 to 1, not {changes['loss']!r}")
    if "walls" in changes:
        changes["walls"], changes["around"] = wall_rule(changes["walls"], f"the channel {channel.name}")
    if "by" in changes:
        changes["by"] = ontology.kind_names(changes["by"])
    if "says" in changes:
        changes["says"] = listed(changes["says"])
        for act in changes["says"]:
            if act not in SPEECH_ACTS:
                raise ContractError(f"{act!r} is not a way to speak; {suggest(act, SPEECH_ACTS)}")
    if "range" in changes:
        check_amount(changes["range"], f"{where} range")
    me = ValueType("entity", changes.get("by", channel.by))
    for key, others in (("range", {}), ("needs", {}), ("content", {"content": ValueType("collection")})):
        if key in changes:
            changes[key] = ontology.parse(changes[key], {"me": me, **others}, f"{where} {key}", hidden=True)
    if "range" in changes:
        numeric(changes["range"], f"{where} range")
    return replace(channel, **changes)
