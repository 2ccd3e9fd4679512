"""The actions that an agent believes possible, each with a JSON Schema."""

import itertools
import json
import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from pineal.contract.actions import GOTO, Action
from pineal.contract.conditions import UNKNOWN, Expression
from pineal.contract.kinds import EXITS, INSIDE, PLACE
from pineal.contract.types import Parameter, ValueType
from pineal.contract.values import EntityId, to_json
from pineal.mind import conscience
from pineal.mind.memory import Memory

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

_MOST_COMBINATIONS = 10_000  # Of arguments that one part of `needs` ties together. Beyond this it is not tried.
_POINT = {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 3}
_SCHEMAS: dict[str, dict[str, Any]] = {
    "any": {},
    "bool": {"type": "boolean"},
    "int": {"type": "integer"},
    "float": {"type": "number"},
    "str": {"type": "string"},
    "point": _POINT,
    "collection": {"anyOf": [{"type": "array"}, {"type": "object"}]},
}


class Option(dict[str, Any]):
    """A dict that `json.dumps` takes. Its keys can also be read as attributes."""

    @property
    def name(self) -> str:
        return str(self["name"])

    @property
    def description(self) -> str:
        return str(self["description"])

    @property
    def schema(self) -> dict[str, Any]:
        """A JSON Schema for the object of its arguments."""
        schema: dict[str, Any] = self["schema"]
        return schema


def options(runtime: "Runtime", body: EntityId | None, among: Mapping[str, Action] | None = None) -> list[Option]:
    """`among` stands for the contract's actions, as when their parameters have been given lists of values."""
    memory = runtime.memory.current()
    body = memory.me if body is None else body
    if body not in memory.records or not (body == memory.me or memory.records[body].commanded):
        return []
    kind = memory.records[body].kind
    with memory.unnoted():
        found = [
            _goto(memory, body) if name == GOTO else _option(runtime, body, action)
            for name, action in (runtime.model.actions if among is None else among).items()
            if kind.is_a(action.by) and name not in runtime.part.lacks and not (action.joint and body != memory.me)
        ]
    return [option for option in found if option]


def _make(name: str, description: str, properties: dict[str, Any], required: list[str]) -> Option:
    schema = {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
    return Option(name=name, description=description, schema=json.loads(json.dumps(schema)))


def _goto(memory: Memory, body: EntityId) -> Option | None:
    own = memory.records[body]
    if not memory.model.walks(own.kind):
        return None
    places = [
        id for id in memory.others(()) if id != body and _has_place(memory, id) and memory.records[id].inside != body
    ]
    for room in [memory.records[id] for id in places if memory.records[id].kind.is_room]:
        exits = room.value(EXITS) or ()
        places += exits.values() if isinstance(exits, Mapping) else exits
    targets = [_enum(list(dict.fromkeys(places)))] * bool(places) + [_POINT] * (own.value("pos") is not None)
    if not targets:
        return None
    description = "Walk to an entity, or to a point." if own.value("pos") else "Walk to a room, or to an entity."
    return _make(GOTO, description, {"target": targets[0] if len(targets) == 1 else {"anyOf": targets}}, ["target"])


def _has_place(memory: Memory, id: EntityId) -> bool:
    record = memory.records[id]
    return record.value("pos") is not None or record.inside is not None or bool(record.kind.is_room)


def _option(runtime: "Runtime", body: EntityId, action: Action) -> Option | None:
    memory = runtime.memory
    choices = {p.name: values for p in action.parameters if (values := _choices(memory, body, action, p)) is not None}
    walks = action.reach is not None and memory.model.walks(memory.records[body].kind)
    for part in action.needs.parts if action.needs and not action.needs.opaque else ():
        # A walk comes first, and will change what depends on where the body stands.
        changed_by_walking = walks and (part.polled or not part.props.isdisjoint(PLACE - {INSIDE}))
        if not changed_by_walking and not _narrow(memory, body, part, choices):
            return None
    if not (all(choices.values()) and _strike_forbidden(runtime, action, choices)):
        return None
    properties = {p.name: _schema(memory, p.type, choices.get(p.name)) for p in action.parameters}
    description = action.about or action.name.replace("_", " ").capitalize() + "."
    if action.gives and not action.gives.opaque:
        description += f" It gives: {action.gives.text}."
    return _make(action.name, description, properties, [p.name for p in action.parameters if p.required])


def _choices(memory: Memory, body: EntityId, action: Action, parameter: Parameter) -> list[Any] | None:
    """Every value that it could have, if they can be listed."""
    wanted, index = parameter.type, action.parameters.index(parameter)
    if wanted.form != "entity":
        listed = wanted.choices or ((True, False) if wanted.form == "bool" else ())
        return [*listed, *[None] * wanted.optional] if listed else None
    ids = [id for id in _candidates(memory, wanted) if id != body]
    if action.reach and index == action.target:
        ids = [id for id in ids if _can_reach(memory, body, action, parameter.name, id)]
    elif not (action.joint and index == 0):
        ids += [id for id in dict.fromkeys((body, memory.me)) if memory.records[id].kind.is_a(wanted.kinds)]
    return [*ids, *[None] * wanted.optional]


def _candidates(memory: Memory, wanted: ValueType) -> list[EntityId]:
    return [id for id in memory.others(wanted.kinds) if not memory.records[id].kind.is_event]


def _can_reach(memory: Memory, body: EntityId, action: Action, name: str, id: EntityId) -> bool:
    own, other = memory.records[body], memory.records[id]
    if memory.model.walks(own.kind) or other.inside == body:
        return _has_place(memory, id)
    if not (own.value("pos") and other.value("pos")):
        return own.inside is not None and own.inside in (id, other.inside)
    reach = action.reach.number(memory, {"me": body, name: id}) if action.reach and not action.reach.opaque else None
    return reach is None or math.dist(own.value("pos")[:2], other.value("pos")[:2]) <= reach + 1e-6


def _narrow(memory: Memory, body: EntityId, part: Expression, choices: dict[str, list[Any]]) -> bool:
    """Strike out the values for which it is believed false. What is unknown may yet be true. False if none is left."""
    names = sorted(part.names - {"me"})
    if not all(name in choices for name in names) or math.prod(len(choices[n]) for n in names) > _MOST_COMBINATIONS:
        return True

    def possible(bound: dict[str, Any]) -> bool:
        return (verdict := part.value(memory, {"me": body, **bound})) is UNKNOWN or bool(verdict)

    return _keep(possible, names, choices)


def _strike_forbidden(runtime: "Runtime", action: Action, choices: dict[str, list[Any]]) -> bool:
    """Strike out what it believes that an enforced norm forbids. False if nothing is left."""
    enforced = any(norm.enforced and action.name in norm.actions for norm in runtime.part.norms)
    if not enforced or math.prod(map(len, choices.values())) > _MOST_COMBINATIONS:
        return True
    unlisted = {parameter.name: UNKNOWN for parameter in action.parameters}

    def allowed(bound: dict[str, Any]) -> bool:
        return not any(norm.enforced for norm in conscience.broken_by(runtime, action, unlisted | bound))

    return _keep(allowed, list(choices), choices)


def _keep(test: Callable[[dict[str, Any]], bool], names: list[str], choices: dict[str, list[Any]]) -> bool:
    combinations = itertools.product(*(choices[name] for name in names))
    kept = [values for values in combinations if test(dict(zip(names, values, strict=True)))]
    for index, name in enumerate(names):
        choices[name] = list(dict.fromkeys(values[index] for values in kept))
    return bool(kept)


def _enum(values: list[Any]) -> dict[str, Any]:
    listed = to_json(values)
    types = {{str: "string", int: "integer", bool: "boolean"}.get(type(value)) for value in listed}
    return {"type": types.pop(), "enum": listed} if len(types) == 1 and None not in types else {"enum": listed}


def _schema(memory: Memory, wanted: ValueType, choices: list[Any] | None = None) -> dict[str, Any]:
    if choices is None and wanted.form == "entity":
        choices = _candidates(memory, wanted)
    if choices is not None or wanted.choices:
        described = {"description": f"The id of {wanted}."} if wanted.form == "entity" else {}
        listed = list(wanted.choices) if choices is None else choices
        return _enum(listed) | described if listed else {"not": {}}
    schema = _SCHEMAS[wanted.form]
    if wanted.container:
        items = _schema(memory, wanted.items) if wanted.items else {}
        keyed = wanted.container is dict
        schema = {"type": "object", "additionalProperties": items} if keyed else {"type": "array", "items": items}
    return {"anyOf": [schema, {"type": "null"}]} if wanted.optional and schema else schema
