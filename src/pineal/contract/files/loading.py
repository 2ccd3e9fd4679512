"""Reads a contract's file into the one model. The first mistake is raised, with its line."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

from pineal.contract.actions import GOTO, Action
from pineal.contract.binding import Code, bound
from pineal.contract.contract import Contract
from pineal.contract.declare import TERMS, check_action, with_term
from pineal.contract.errors import FileError
from pineal.contract.files import keys
from pineal.contract.files.classes import Classes, read_about, read_names, read_walls
from pineal.contract.files.nodes import Node, named, optional
from pineal.contract.files.typenames import Types
from pineal.contract.names import is_name
from pineal.contract.ontology import Ontology
from pineal.contract.types import ANY, Parameter, ValueType
from pineal.space.regions import Region


def fill(contract: Contract, root: Node, code: Code) -> None:
    """Make an empty contract the one that a file describes."""
    if "organisation" in root.entries("a contract"):
        raise root.error("this is an organisation, not a contract; read it with Organisation.load", "organisation")
    top = root.versioned("a contract", keys.TOP, keys.KEY, keys.VERSION)
    regions = (_region(name, node) for name, node in named(top.get("regions"), "regions", lambda _: True))
    classes = Classes(top, Ontology({}, sorted(regions, key=lambda region: region.area)), code)
    contract._change(ontology=classes.ontology, file=root.file, about=read_about(top), types=classes.types.named)
    if node := top.get("time_words"):
        words = {key: value.seconds(key) for key, value in node.fields("time_words", keys.TIME_WORDS).items()}
        with root.blamed("time_words"):
            contract.time_words(**words)
    for node in top["subscriptions"].items() if "subscriptions" in top else ():
        _subscribe(contract, node)
    for name, node in named(top.get("actions"), "actions", lambda name: name == GOTO):
        with node.blamed():
            contract._become(contract._model.with_action(_action(classes.ontology, classes.types, name, node)))
    for name, node in named(top.get("channels"), "channels"):
        _channel(contract, name, node)
    contract._become(bound(contract._model, code, strict=True))


def _region(name: str, node: Node) -> Region:
    def numbers(part: Node) -> Any:
        return [numbers(item) for item in part.items()] if part.is_list else part.number("a coordinate")

    def is_shape(part: Any) -> bool:
        return isinstance(part, list) and len(part) > 2

    given = numbers(node) if node.is_list else []
    try:
        shapes = given if given and all(map(is_shape, given)) else [given]
        return Region(name, tuple(Region.of(name, shape).polygons[0] for shape in shapes))
    except ValueError as error:
        raise node.error(str(error)) from None


def _kinds(ontology: Ontology, node: Node) -> tuple[str, ...]:
    return tuple(item.choice("class", ontology.kinds) for item in node.items())


def _subscribe(contract: Contract, node: Node) -> None:
    ontology = contract._model.ontology
    found = node.fields("a subscription", keys.SUBSCRIPTION, ("who", "to"))
    who, to = (_kinds(ontology, found[key]) for key in ("who", "to"))
    props = optional(found, "properties", read_names, ())
    with node.blamed("properties"):
        for name in props:
            ontology.property_type(to, name)
    with node.blamed("when"):
        contract.subscribe(who, to, *props, when=optional(found, "when", Node.source, True))


def _action(ontology: Ontology, types: Types, name: str, node: Node) -> Action:
    found = node.fields(f"the action {name}", keys.ACTION)
    parameters: list[Parameter] = []
    for key, value in named(found.get("parameters"), f"{name}'s parameters"):
        parameters.append(_parameter(types, key, value))
        if parameters[-1].required and not all(each.required for each in parameters):
            raise value.error(f"{key} has no default, so it must come before the parameters that have one")
    opens = {}
    for kind, span in named(found.get("subscribes"), "subscribes"):
        kind = replace(span, value=kind).choice("class", ontology.kinds)
        opens[kind] = math.inf if span.is_null else span.number(f"the seconds for {kind}", 0)
    action = Action(
        name,
        None,
        _kinds(ontology, found["by"]) if "by" in found else (),
        tuple(parameters),
        joint=optional(found, "joint", Node.flag, False),
        free=optional(found, "free", Node.flag, False),
        interruptible=optional(found, "interruptible", Node.flag, True),
        subscribes=opens,
        about=read_about(found),
        wants=_wanted(name, found["handler"]) if "handler" in found else None,
        origin=(node.file, node.line),
    )
    for key in (key for key in TERMS if key in found):
        term = found[key]
        is_parameter = isinstance(term.value, str) and term.value in action.names  # It may be called `on`.
        with term.blamed():
            action = with_term(ontology, action, key, term.value if is_parameter else term.source(key))
    check_action(ontology, action)
    return action


def _wanted(action: str, node: Node) -> str | Literal[False]:
    if node.quoted and node.value.lower() not in ("true", "false"):  # A function may be called `on`.
        return node.text("handler")
    try:
        return node.flag("handler") and action
    except FileError:
        return node.text("handler")


def _parameter(types: Types, name: str, node: Node) -> Parameter:
    if name == "me" or not is_name(name):
        cause = "`me` is the actor, so leave it out" if name == "me" else f"conditions cannot use {name!r} as a name"
        raise node.error(f"{cause}; a parameter is written as in `door: Door`")
    if not node.is_mapping:
        return Parameter(name, ANY if node.is_null else types.read(node))
    found = node.fields(f"the parameter {name}", keys.PARAMETER)
    wanted = types.read(found["type"]) if "type" in found else ANY
    if "default" not in node.value:
        return Parameter(name, wanted)
    try:
        return Parameter(name, wanted, read_default(wanted, node.value["default"]))
    except ValueError as error:
        raise node.error(f"the default of {name} {error}", "default") from None


def read_default(wanted: ValueType, node: Node) -> Any:
    if node.is_null:
        return None
    if wanted.form in ("int", "float") and node.quoted:  # As JSON must write `.inf`.
        node = replace(node, quoted=False)
    return wanted.accept(node.value if wanted.form == "str" and isinstance(node.value, str) else node.data())


def _channel(contract: Contract, name: str, node: Node) -> None:
    readers: dict[str, Callable[[Node, str], Any]] = {
        "by": lambda value, _: _kinds(contract._model.ontology, value),  # First, since it says what `me` is.
        "walls": read_walls,
        "delay": Node.seconds,
        "loss": lambda value, what: value.number(what, 0, 1),
        "says": read_names,
        **dict.fromkeys(("overhear", "receipt"), Node.flag),
        **dict.fromkeys(("range", "needs", "content"), Node.source),
    }
    found = node.fields(f"the channel {name}", keys.CHANNEL)
    contract.channel(name)
    for key in (key for key in readers if key in found):
        with found[key].blamed():
            contract.channel(name, **{key: readers[key](found[key], key)})
    channels = contract._model.channels
    contract._change(channels={**channels, name: replace(channels[name], origin=(node.file, node.line))})
