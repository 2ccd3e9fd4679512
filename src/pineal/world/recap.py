"""Tells a mind again all that it should believe, from the world's copy. It replaces percepts that were lost."""

from collections.abc import Iterator

from pineal.contract.kinds import KNOWN
from pineal.contract.values import EntityId
from pineal.protocol.deliveries import Percept
from pineal.world.view import Known, View


def recap(view: View, now: float) -> list[Percept]:
    percepts = [percept for id, known in view.known.items() for percept in _retell(view, id, known, now)]
    for id, known in view.shared.items():
        percepts += _retell(view, id, known, now)
    return percepts


def _retell(view: View, id: EntityId, known: Known, now: float) -> Iterator[Percept]:
    kind, values, source, via = known.kind.name, dict(known.values), known.source, known.via
    if id in view.shared:
        source, via = "perceived", KNOWN
    if known.live is not None:
        yield Percept(id, kind, "in view", values, source, via, known.live, now)
        return
    time = max(known.time, known.told_at)
    yield Percept(id, kind, "once", values, source, via, time=time)
    yield Percept(id, kind, "missing" if known.missing else "elsewhere" if known.elsewhere else "left", time=time)
