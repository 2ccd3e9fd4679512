"""Judges an action by the agent's norms, on what it believes."""

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pineal.contract.actions import Action, bind
from pineal.contract.conditions import Expression
from pineal.contract.errors import ActionFailed
from pineal.contract.ontology import Ontology
from pineal.contract.types import ANY, ENTITY
from pineal.contract.values import show
from pineal.protocol.parts import ELAPSED, FORBIDDEN, REACHED, Norm, judge

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime


@functools.lru_cache(maxsize=256)
def _condition(ontology: Ontology, text: str, names: tuple[str, ...]) -> Expression:
    """It may read what is hidden, which the agent then does not know."""
    return ontology.parse(text, dict.fromkeys(names, ANY) | {"me": ENTITY}, "a norm", hidden=True)


def broken_by(runtime: "Runtime", action: Action, bound: Mapping[str, Any]) -> list[Norm]:
    """The prohibitions that it believes the action would break. `bound` holds its arguments."""
    part, memory, ontology = runtime.part, runtime.memory, runtime.model.ontology

    def applies(norm: Norm) -> bool:
        if norm.when is None or norm.opaque:
            return norm.when is None or norm.kind == "permission"
        names = {**norm.names, REACHED: part.reached, ELAPSED: memory.now - norm.since, "me": runtime.id, **bound}
        when = _condition(ontology, norm.when, (*names, *ontology.kinds))
        classes = {name: _members(runtime, name) for name in when.names if name not in names}
        return when.holds(memory, names | classes)

    return judge(part.norms, action.name, applies)[0]


def _members(runtime: "Runtime", kind: str) -> list[Any]:
    memory = runtime.memory
    return [*memory.members((kind,)), *[memory.me] * memory.records[memory.me].kind.is_a((kind,))]


def weight_of(runtime: "Runtime", norm: Norm) -> float | None:
    formula = runtime.mind._weight(norm.name)
    return formula.number(runtime.memory, {"me": runtime.id}) if formula else norm.weight


def weigh(runtime: "Runtime", name: str, args: tuple[Any, ...]) -> None:
    """Raises ActionFailed if the action would break a norm that weighs as much as the running goal, or more."""
    action = runtime.model.find_action(name)
    if action is None or not any(name in norm.actions for norm in runtime.part.norms):
        return
    try:
        bound = bind(name, action.parameters, args)
    except ActionFailed:  # The world refuses it.
        return
    pursuit = runtime.pursuit()
    held = runtime.intentions.held.values()
    priority = next((each.priority for each in held if each.pursuit is pursuit.root), 0.0)
    with runtime.memory.recording() as reads:
        weighed = [(norm, weight_of(runtime, norm)) for norm in broken_by(runtime, action, bound) if not norm.enforced]
    pursuit.root.reads.update(reads)
    for norm, weight in weighed:
        if weight is not None and weight >= priority:
            rank = f"its weight, {show(weight)}, is no less than the goal's priority, {show(priority)}"
            raise ActionFailed(f"{runtime.id} keeps the norm {norm}, as {rank}", code=FORBIDDEN)
    for norm, weight in weighed:
        cause = "it gives that no weight" if weight is None else f"priority {show(priority)} outweighs {show(weight)}"
        pursuit.note(f"It breaks the norm {norm}, as {cause}.")
