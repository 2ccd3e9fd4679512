"""Checks the declaration of an action or a channel, and turns it into a part of the model."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal

from pineal.contract.actions import GOTO, Action, is_async
from pineal.contract.channels import SPEECH_ACTS, Channel
from pineal.contract.conditions import Expression, Source
from pineal.contract.errors import ContractError, suggest
from pineal.contract.ontology import KindRef, Ontology
from pineal.contract.types import ValueType, parameters_of
from pineal.contract.values import check_seconds, is_number

Names = str | Iterable[str]
Walls = bool | Literal["around"]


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


def declare_action(
    ontology: Ontology,
    handler: Callable[..., Any],
    name: str,
    by: KindRef | Iterable[KindRef] | None,
    sources: Mapping[str, Source | None],
    subscribes: KindRef | Mapping[KindRef, float] | None,
    *,
    joint: bool,
    free: bool,
    interruptible: bool,
) -> Action:
    if is_async(handler):
        raise ContractError(
            f"the handler {name} runs inside the game's step, so write it with `def`, not `async def`; "
            "one that lasts can `yield`"
        )
    me, *parameters = parameters_of(handler, ontology.names, check_me=by is None)
    for parameter in parameters:
        if any(ontology.kinds[kind].is_event for kind in parameter.type.kinds):
            raise ContractError(
                f"{name}'s {parameter.name} is an event, which is over before a handler could have it; "
                "take its place instead, as tuple[float, float]"
            )
    actors = ontology.kind_names(by) if by is not None else me.type.kinds
    names = {"me": ValueType("entity", actors), **{p.name: p.type for p in parameters}}
    parsed: dict[str, Any] = {}
    for key, source in sources.items():
        if source is not None:
            where = f"{name}'s {key}"
            parsed[key] = ontology.parse(source, names, where, hidden=True, allow_old=key == "gives")
            if key in ("reach", "takes"):
                check_amount(source, where)
                numeric(parsed[key], where)
    spans = {subscribes: math.inf} if isinstance(subscribes, type | str) else subscribes or {}
    for seconds in spans.values():
        check_seconds(0 if seconds == math.inf else seconds, f"each value in {name}'s subscribes")
    opens = {ontology.kind(ref).name: seconds for ref, seconds in spans.items()}
    manner: dict[str, Any] = {"joint": joint, "free": free, "interruptible": interruptible, "subscribes": opens}
    action = Action(name, handler, actors, tuple(parameters), **manner, **parsed)
    if name == GOTO:
        _check_goto(action)
    if joint and not (parameters and parameters[0].type.form == "entity" and parameters[0].required):
        raise ContractError(f"{name} is joint, so its parameter after `me` must be the mate: annotate its class")
    if action.reach and action.target is None:
        raise ContractError(
            f"{name} has a reach but nothing to reach; annotate a parameter with an exposed class, "
            "or with tuple[float, float] for a point"
        )
    if action.reach and free:
        raise ContractError(f"{name} has a reach, so it may walk, and cannot leave the body free; drop one")
    return action


def _check_goto(action: Action) -> None:
    if replace(action, needs=None) != Action(GOTO, action.handler, action.by, action.parameters):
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
