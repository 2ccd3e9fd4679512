"""Fits a contract to an engine: its objects are puppets, and the actions that it lists are sent to it."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from pineal.contract.accessors import Accessor
from pineal.contract.actions import GOTO, Action
from pineal.contract.contract import Contract, model_of
from pineal.contract.errors import ContractError, suggest
from pineal.contract.kinds import Kind
from pineal.contract.later import Later
from pineal.contract.model import Model
from pineal.contract.ontology import Ontology
from pineal.contract.types import ANY, NUMBER, Parameter
from pineal.engines.remote.puppets import HOLDS

Start = Callable[..., Later]  # Of an action's name, the names of its parameters, the body, and the arguments.

_GOTO = Parameter("place", ANY), Parameter("within", NUMBER)


def rigged(contract: Contract, listed: Sequence[str], start: Start) -> Contract:
    """Raises ContractError if an action is unknown, or would have nothing to carry it out."""
    model = model_of(contract)
    for name in listed:
        if name not in model.actions:
            raise ContractError(
                f"the engine lists the action {name!r}, which the contract lacks; {suggest(name, model.actions)}"
            )

    def sent(action: Action) -> Action:
        if action.name not in listed or action.built_in:
            return action
        parameters = (
            (*action.parameters, *_GOTO[len(action.parameters) :]) if action.name == GOTO else action.parameters
        )
        names = [p.name for p in (_GOTO if action.name == GOTO else parameters)]
        return replace(action, parameters=parameters, handler=functools.partial(start, action.name, names))

    gotos = list(model.gotos)
    if GOTO in listed:
        own = {name for goto in gotos for name in goto.by or model.ontology.kinds}
        walkers = [name for name, kind in model.ontology.kinds.items() if kind.speed and own.isdisjoint(kind.lineage)]
        gotos += [Action(GOTO, None, tuple(walkers), _GOTO)] if walkers else []
    actions = {name: sent(action) for name, action in model.actions.items()}
    fitted = replace(model, ontology=_plain(model.ontology), actions=actions, gotos=tuple(map(sent, gotos)))
    _check_handlers(fitted)
    (other := contract.copy())._become(fitted)
    return other


def _check_handlers(model: Model) -> None:
    lacking = [
        action.name
        for action in model.own_actions
        if action.handler is None and (action.wants or (action.wants is None and not action.effects))
    ]
    if lacking:
        raise ContractError(
            f"the engine must carry out {', '.join(dict.fromkeys(lacking))}; give it a handler for each"
        )


def _plain(ontology: Ontology) -> Ontology:
    """On the wire a property goes by its own name, wherever a Python game would keep it."""

    def plain(kind: Kind) -> Kind:
        # A type that came from a getter's annotation must outlast the getter.
        types = ontology.kinds[kind.name].properties
        properties = {name: replace(prop, written=types[name].type) for name, prop in kind.properties.items()}
        sources: dict[str, Any] = {name: Accessor.of(name, name) for name in kind.sources}
        holds = Accessor.of(HOLDS, HOLDS) if kind.holds else None
        return replace(kind, properties=properties, sources=sources, holds=holds, move=None)

    return Ontology({name: plain(kind) for name, kind in ontology.declared.items()}, ontology.regions)
