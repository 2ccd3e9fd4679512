"""The arguments of goals, questions and agreements, in the forms that conditions, plans and messages need.

They are kept by name. A parameter annotated with an entity's class holds an id; any other holds what was
passed, which may be a belief.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pineal.contract.actions import bind, check_kind
from pineal.contract.conditions import Expression
from pineal.contract.errors import ActionFailed
from pineal.contract.types import Parameter
from pineal.contract.values import EntityId, is_id, show
from pineal.mind.memory import Belief, Memory

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime


def heard(runtime: "Runtime", name: str, parameters: tuple[Parameter, ...], args: Sequence[Any]) -> dict[str, Any]:
    """Arguments that came in a message. Raises ActionFailed if they do not fit."""
    bound = bind(name, parameters, runtime.to_world(tuple(args)))
    for parameter, arg in zip(parameters, args, strict=False):
        if parameter.type.form in ("any", "collection") and not parameter.type.choices:
            bound[parameter.name] = arg
    return bound


def by_name(name: str, parameters: tuple[Parameter, ...], named: Any) -> tuple[Any, ...]:
    """Arguments that a message names, in order. Raises ActionFailed unless they are the first so many."""
    names = [parameter.name for parameter in parameters]
    if not isinstance(named, Mapping) or set(named) != set(names[: len(named)]):
        raise ActionFailed(f"{name} takes {', '.join(names) or 'nothing'}, not {show(named)}", code="bad_arguments")
    return tuple(named[each] for each in names[: len(named)])


def to_send(memory: Memory, parameters: tuple[Parameter, ...], args: Sequence[Any]) -> tuple[Any, ...]:
    """With beliefs in place of ids, so that the listener learns of an entity however it was named."""
    entities = {index for index, parameter in enumerate(parameters) if parameter.type.form == "entity"}
    return tuple(Belief(memory, arg) if i in entities and is_id(arg) else arg for i, arg in enumerate(args))


def entities(parameters: tuple[Parameter, ...], bound: Mapping[str, Any]) -> dict[str, EntityId]:
    return {p.name: bound[p.name] for p in parameters if p.type.form == "entity" and bound[p.name] is not None}


def with_beliefs(memory: Memory, parameters: tuple[Parameter, ...], bound: Mapping[str, Any]) -> dict[str, Any]:
    """As a plan gets them."""
    return {**bound} | {name: Belief(memory, id) for name, id in entities(parameters, bound).items()}


def for_condition(condition: Expression, bound: Mapping[str, Any]) -> Mapping[str, Any]:
    """A condition in text reads entities by id. A callable gets a belief as it was passed."""
    if condition.opaque or Belief not in map(type, bound.values()):
        return bound
    return {name: value.id if isinstance(value, Belief) else value for name, value in bound.items()}


def mentioned(bound: Mapping[str, Any], subjects: frozenset[str]) -> list[EntityId]:
    """Whatever among them a condition with these subjects could read as an entity."""
    values = (value.id if isinstance(value, Belief) else value for name, value in bound.items() if name in subjects)
    return [value for value in values if is_id(value)]


def check_entities(memory: Memory, name: str, parameters: tuple[Parameter, ...], bound: Mapping[str, Any]) -> None:
    """Raises ActionFailed unless each entity is believed in, and of the right class."""
    types = {parameter.name: parameter.type for parameter in parameters}
    for parameter, id in entities(parameters, bound).items():
        record = memory.records.get(id)
        check_kind(name, parameter, types[parameter], id, record.kind if record else None, memory.me)
