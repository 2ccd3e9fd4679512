"""Checks each declaration, and turns it into a part of the model."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from pineal.contract.actions import Action, is_async
from pineal.contract.channels import SPEECH_ACTS, Channel
from pineal.contract.conditions import Expression, Source, parse
from pineal.contract.errors import ContractError, suggest
from pineal.contract.kinds import Kind, Property, Sense
from pineal.contract.ontology import KindRef, Ontology, check_attribute
from pineal.contract.types import ANY, ENTITY, ValueType, attributes_of, parameters_of
from pineal.contract.values import check_seconds, is_number

Names = str | Iterable[str]


def listed(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _check_amount(source: Source, where: str, most: float = math.inf) -> None:
    if isinstance(source, bool) or (isinstance(source, int | float) and not 0 <= source <= most):
        limit = "0 or more" if most == math.inf else f"from 0 to {most:g}"
        raise ContractError(f"{where} must be a number, {limit}, or an expression, not {source!r}")


def _numeric(formula: Expression, where: str) -> Expression:
    if formula.type.form not in ("any", "bool", "int", "float"):
        raise ContractError(f"{where} must come to a number, but `{formula.text}` is {formula.type}")
    return formula


class KindDraft:
    """One class while it is being declared or added to. Nothing is kept unless `done` is reached."""

    def __init__(self, ontology: Ontology, kind: Kind) -> None:
        self._ontology = ontology
        self.kind = kind

    @classmethod
    def new(cls, ontology: Ontology, ref: KindRef) -> "KindDraft":
        if not isinstance(ref, type | str):
            raise ContractError(f"give the class itself, {type(ref).__name__}, or a name, not one of its objects")
        kind = Kind(ref, None) if isinstance(ref, str) else Kind(ref.__name__, ref)
        if kind.name in ontology.kinds:
            raise ContractError(
                f"the contract already has a class {kind.name}; each class and event needs a name of its own"
            )
        return cls(ontology, kind)

    @classmethod
    def entity(cls, ontology: Ontology, ref: KindRef) -> "KindDraft":
        """A class of entity, which may have been exposed before."""
        again = isinstance(ref, type | str) and ref in ontology.names and not ontology.kind(ref).is_event
        return cls.existing(ontology, ref) if again else cls.new(ontology, ref)

    @classmethod
    def existing(cls, ontology: Ontology, ref: KindRef) -> "KindDraft":
        return cls(ontology, ontology.declared[ontology.kind(ref).name])

    def done(self, **changes: Any) -> Ontology:
        return self._ontology.with_kind(replace(self.kind, **changes))

    def put(self, prop: Property) -> None:
        if prop.formula is None:
            check_attribute(self.kind.cls, prop.name)
        self.kind = replace(self.kind, properties={**self.kind.properties, prop.name: prop})

    def properties(
        self, names: Iterable[str], static: Names | bool, private: Names, hidden: Names, on_request: Names | bool
    ) -> None:
        if isinstance(private, bool) or isinstance(hidden, bool):
            raise ContractError("private= and hidden= take the names of attributes, such as private=['gold']")
        fixed, own, unseen, asked = (
            () if isinstance(group, bool) else listed(group) for group in (static, private, hidden, on_request)
        )
        if "pos" in (*own, *unseen, *asked):
            raise ContractError("pos comes with seeing an entity at all; hide the entity with a sense's `when`")
        earlier = [name for name, prop in self.kind.properties.items() if prop.access != "hidden"]
        for name in (*names, *fixed, *own, *unseen, *asked, *(["pos"] if static is True else [])):
            if name in earlier and name != "pos":
                raise ContractError(f"{self.kind.name} already exposes {name!r}; say all about it in one call")
            if name != "id":
                access: Any = "hidden" if name in unseen else "private" if name in own else "public"
                self.put(Property(name, ANY, access, static is True or name in fixed, name in asked))
        if on_request is True:
            self.kind = replace(self.kind, on_request=True)

    def formula(self, source: Source, what: str, **others: ValueType) -> Expression:
        """An expression of `me` that the world evaluates. Attributes that it reads become hidden properties."""
        attributes = attributes_of(self.kind.cls) if self.kind.cls else {}

        def vocabulary(kinds: tuple[str, ...], name: str) -> ValueType:
            ontology = self.done()
            if kinds == (self.kind.name,) and name not in ("id", *ontology.kinds[kinds[0]].properties):
                if self.kind.cls and name not in attributes:
                    options = [*attributes, *self.kind.properties]
                    raise ContractError(f"{kinds[0]} has no property {name!r}; {suggest(name, options)}")
                self.put(Property(name, access="hidden"))
                ontology = self.done()
            return ontology.property_type(kinds, name, hidden=True)

        names = {"me": ValueType("entity", (self.kind.name,)), **others}
        return parse(source, names, vocabulary, f"{self.kind.name}'s {what}")

    def amount(self, source: Source | None, what: str, most: float = math.inf) -> Expression | None:
        if source is None:
            return None
        where = f"{self.kind.name}'s {what}"
        _check_amount(source, where, most)
        return _numeric(self.formula(source, what), where)

    def sense(self, name: str, range: Source, cone: Source | None, walls: bool, when: Source | None) -> None:
        reach = self.amount(range, name)
        if reach is None:
            raise ContractError(f"{self.kind.name}'s {name} needs a range")
        condition = None if when is None else self.formula(when, f"condition on {name}", it=ENTITY)
        sense = Sense(name, reach, self.amount(cone, "cone", 360), walls, condition)
        if cone is not None and "facing" not in self.done().kinds[self.kind.name].properties:
            try:
                self.put(Property("facing"))
            except ContractError:
                raise ContractError(
                    f"a cone needs a direction: give {self.kind.name} an attribute `facing`, in degrees or as a vector"
                ) from None
        self.kind = replace(self.kind, senses={**self.kind.senses, name: sense})


def declare_action(
    ontology: Ontology,
    handler: Callable[..., Any],
    name: str,
    by: KindRef | Iterable[KindRef] | None,
    sources: Mapping[str, Source | None],
    joint: bool,
    free: bool,
    subscribes: KindRef | Mapping[KindRef, float] | None,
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
                _check_amount(source, where)
                _numeric(parsed[key], where)
    spans = {subscribes: math.inf} if isinstance(subscribes, type | str) else subscribes or {}
    for seconds in spans.values():
        check_seconds(0 if seconds == math.inf else seconds, f"each value in {name}'s subscribes")
    opens = {ontology.kind(ref).name: seconds for ref, seconds in spans.items()}
    action = Action(name, handler, actors, tuple(parameters), joint=joint, free=free, subscribes=opens, **parsed)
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


def declare_channel(ontology: Ontology, channel: Channel, changes: dict[str, Any]) -> Channel:
    where = f"the channel {channel.name}'s"
    if "delay" in changes:
        check_seconds(changes["delay"], f"{where} delay")
    if "loss" in changes and not (is_number(changes["loss"]) and 0 <= changes["loss"] <= 1):
        raise ContractError(f"{where} loss is a chance from 0 to 1, not {changes['loss']!r}")
    if "by" in changes:
        changes["by"] = ontology.kind_names(changes["by"])
    if "says" in changes:
        changes["says"] = listed(changes["says"])
        for act in changes["says"]:
            if act not in SPEECH_ACTS:
                raise ContractError(f"{act!r} is not a way to speak; {suggest(act, SPEECH_ACTS)}")
    if "range" in changes:
        _check_amount(changes["range"], f"{where} range")
    me = ValueType("entity", changes.get("by", channel.by))
    for key, others in (("range", {}), ("needs", {}), ("content", {"content": ValueType("collection")})):
        if key in changes:
            changes[key] = ontology.parse(changes[key], {"me": me, **others}, f"{where} {key}", hidden=True)
    if "range" in changes:
        _numeric(changes["range"], f"{where} range")
    return replace(channel, **changes)
