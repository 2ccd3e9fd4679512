"""Where a walk leads, and how long it takes, as a mind believes: to a point, or among rooms to a room."""

from collections.abc import Mapping
from typing import Any

from pineal.brains.goap.terms import POS
from pineal.contract.kinds import EXITS, INSIDE
from pineal.contract.values import EntityId, is_id, to_point
from pineal.mind.memory import Memory
from pineal.space.terrain import distance


def place_of(memory: Memory, body: EntityId, target: Any) -> tuple[str, Any] | None:
    """The property of the body's that a walk to the target sets, with its value."""
    own = memory.records[body]
    if not memory.model.walks(own.kind):
        return None
    if not is_id(target):
        return (POS, point) if (point := to_point(target)) else None
    for _ in memory.records:  # Out through whatever holds it.
        if (record := memory.records.get(target)) is None:
            break
        if point := to_point(record.value(POS)):
            return POS, point
        if record.kind.is_room:
            return INSIDE, target
        target = record.inside
    return None


def seconds(memory: Memory, body: EntityId, here: Any, there: Any) -> float:
    """In a straight line, or by the fewest exits. A room to which it knows no way counts as beyond all that it does."""
    speed = memory.records[body].kind.speed
    pace = (speed and not speed.opaque and speed.number(memory, {"me": body})) or 1.0
    if not is_id(there):
        return distance(start, there) / pace if (start := to_point(here)) else 0.0
    seen, edge, exits = {here}, {here}, 0
    while edge and there not in edge:
        ways = [memory.records[room].value(EXITS) or () for room in edge if room in memory.records]
        edge = {room for each in ways for room in (each.values() if isinstance(each, Mapping) else each)} - seen
        seen, exits = seen | edge, exits + 1
    return exits / pace
