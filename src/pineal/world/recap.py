"""Tells minds again all that they should believe, from the world's copy. It replaces percepts that were lost."""

from collections.abc import Iterable

from pineal.contract.kinds import KNOWN
from pineal.contract.values import EntityId
from pineal.protocol.deliveries import Percept, Source
from pineal.world.known import Known
from pineal.world.view import View


def recap(views: Iterable[View], now: float) -> list[list[Percept]]:
    posted: dict[Known, list[Percept]] = {}  # Those who share a belief from the board get the very same percepts.
    recaps = []
    for view in views:
        percepts = [percept for id, known in view.known.items() for percept in _retell(id, known, now, shared=False)]
        for id, known in view.shared.items():
            if known not in posted:
                posted[known] = _retell(id, known, now, shared=True)
            percepts += posted[known]
        recaps.append(percepts)
    return recaps


def _retell(id: EntityId, known: Known, now: float, *, shared: bool) -> list[Percept]:
    kind, values = known.kind.name, dict(known.values)
    source: Source = "perceived" if shared else known.source
    via = KNOWN if shared else known.via
    if known.live is not None:
        return [Percept(id, kind, "in view", values, source, via, known.live, now, shared)]
    time = max(known.time, known.told_at)
    fate = Percept(
        id, kind, "missing" if known.missing else "elsewhere" if known.elsewhere else "left", time=time, shared=shared
    )
    return [Percept(id, kind, "once", values, source, via, time=time, shared=shared), fate]
