"""Finds the learners in a game that has been set up, and works out the layout for each class of them."""

import math
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any, TypeAlias

from pineal.brains.policy.encoding import Layout, Terms, read_choices, read_nearest, read_where
from pineal.contract.errors import ContractError
from pineal.contract.values import EPSILON, EntityId
from pineal.facade import World
from pineal.world.entity import Entity
from pineal.world.walking import speed_of

Learners: TypeAlias = EntityId | type | Iterable[EntityId | type]


def layouts(
    world: World,
    learners: Learners,
    every: float,
    nearest: int | Mapping[Any, int],
    where: Mapping[Any, str],
    choices: Mapping[str, Sequence[Any]],
) -> dict[EntityId, Layout]:
    """Those of one class share theirs."""
    model, bodies = world._model, _bodies(world, learners)
    rows, tests, listed = read_nearest(model, nearest), read_where(model, where), read_choices(model, choices)
    shared = {}
    for kind in {body.kind.name for body in bodies}:
        speed = max(speed_of(world._simulation.mirror, body) for body in bodies if body.kind.name == kind)
        # Whole cells, and enough of them that a body which keeps its way never has to stop.
        cell = world._simulation.mirror.ground.scale
        stride = cell * max(math.ceil(speed * every / cell - EPSILON), 1)
        shared[kind] = Layout(model, Terms(kind, every, float(stride), rows, tests, listed))
    return {body.id: shared[body.kind.name] for body in bodies}


def _bodies(world: World, learners: Learners) -> list[Entity]:
    named = list(learners) if isinstance(learners, Iterable) and not isinstance(learners, str | type) else [learners]
    if isinstance(learners, Set):  # Or their order would differ from process to process.
        named.sort(key=str)
    if not named:
        raise ValueError("learners names nobody; give an id, a class, or a list of them")
    found: dict[EntityId, Entity] = {}
    for who in named:
        if isinstance(who, bool) or not isinstance(who, str | int | type):
            raise TypeError(f"learners is an id, a class, or a list of them; not {who!r}")
        if not (bodies := world._bodies(who)):
            raise ContractError(f"the game's setup adds no {getattr(who, '__name__', who)}, so there is none to learn")
        found |= {body.id: body for body in bodies}
    return list(found.values())
