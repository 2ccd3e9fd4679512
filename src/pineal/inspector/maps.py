"""What the page draws on a map: the world as it is, or as one agent believes it."""

import base64
import functools
import math
from collections.abc import Container, Iterable, Mapping
from typing import Any

import numpy as np

from pineal.contract.conditions import Expression, Scope, Unknown
from pineal.contract.kinds import INSIDE
from pineal.contract.time_words import TimeWords
from pineal.contract.values import EntityId
from pineal.inspector.words import ref
from pineal.mind.charter import unchecked
from pineal.mind.memory import Memory
from pineal.mind.records import Record
from pineal.record.format import id_of
from pineal.record.reading.moments import Moment
from pineal.world.entity import direction

AGENT, CAN_BLOCK, BLOCKS = 1, 2, 4  # A thing's flags.
_MOST_WITH_CONES = 60  # Agents. Among more, only the chosen one has its cone and its route sent.


@functools.lru_cache(1024, typed=True)
def _formula(source: Any) -> Expression:
    return unchecked(source, ["me"])


def level(data: Mapping[str, Any]) -> dict[str, Any]:
    """A byte for each cell: 1 if it stops walking, 2 if it stops sight, and 4 if it is costly."""
    cells = (np.frombuffer(data["walkable"], "u1") == 0) + 2 * np.frombuffer(data["opaque"], "u1")
    if data["cost"]:
        cells = cells + 4 * (np.frombuffer(data["cost"], "<f8") > 1)
    height, width = data["shape"]
    text = base64.b64encode(cells.astype("u1").tobytes()).decode()
    return {"width": width, "height": height, "scale": data["scale"], "cells": text}


class _Truth:
    """The scope in which a look's condition sees the world as it is."""

    def __init__(self, moment: Moment) -> None:
        self.now, self.words, self._entities = moment.time, TimeWords(), moment.entities

    def read(self, id: EntityId, name: str) -> Any:
        try:
            return self._entities[id][1][name]
        except KeyError:
            raise Unknown(name) from None

    def since(self, id: EntityId, name: str) -> float:
        return self.now

    def visible(self, viewer: EntityId, id: EntityId) -> bool:
        return True

    def age(self, viewer: EntityId, id: EntityId) -> float:
        return 0.0

    def argument(self, name: str, id: EntityId) -> Any:
        raise Unknown(name)

    def crashed(self, text: str, error: Exception) -> None:
        return


def status_of(record: Record) -> str:
    if record.live:
        return "perceived"
    if not record.present:
        return "elsewhere" if record.elsewhere else "missing"
    source = record.facts["pos"].source if "pos" in record.facts else "perceived"
    return source if source in ("told", "briefed") else "remembered"


class Maps:
    def __init__(self, outline: Mapping[str, Any], looks: Mapping[str, list[dict[str, Any]]]) -> None:
        self._classes = outline["classes"]
        self._numbers = {name: number for number, name in enumerate(self._classes)}
        self.looks = [look for own in looks.values() for look in own]
        self._rules = {
            name: [
                (next(i for i, each in enumerate(self.looks) if each is look), _formula(look.get("when", True)))
                for ancestor in kind["lineage"]
                for look in looks.get(ancestor, ())
            ]
            for name, kind in self._classes.items()
        }

    def _thing(self, scope: Scope, id: EntityId, kind: str, values: Mapping[str, Any], flags: int) -> list[Any] | None:
        """Its ref, class, look, x, y, facing in radians, and flags."""
        outline, pos, me = self._classes[kind], values.get("pos"), {"me": id}
        if not pos or (outline["contained"] and values.get(INSIDE) is not None):
            return None
        look = next((number for number, when in self._rules[kind] if when.holds(scope, me)), None)
        if outline["blocks"]:
            flags |= CAN_BLOCK | BLOCKS * _formula(outline["blocks"]).holds(scope, me)
        ahead = direction(values["facing"]) if values.get("facing") is not None else None
        facing = ahead and round(math.atan2(ahead[1], ahead[0]), 2)
        return [ref(id), self._numbers[kind], look, round(pos[0], 3), round(pos[1], 3), facing, flags]

    def _cones(self, moment: Moment, scope: Scope, ids: Iterable[EntityId]) -> dict[str, Any]:
        """For each sense: its range, its width in degrees, and whether walls stop it."""

        def number(source: Any, id: EntityId) -> float | None:
            return None if source is None else _formula(source).number(scope, {"me": id})

        return {
            ref(id): [
                [min(reach, 1e9), min(number(cone, id) or 360, 360), walls]
                for range, cone, walls in self._classes[moment.entities[id][0]]["senses"].values()
                if (reach := number(range, id)) and reach > 0
            ]
            for id in ids
            if id in moment.entities
        }

    def as_it_is(self, moment: Moment) -> dict[str, Any]:
        state, scope = moment.state, _Truth(moment)
        agents = list(map(id_of, state.minded))
        flags = dict.fromkeys(agents, AGENT)
        things = (self._thing(scope, id, *each, flags.get(id, 0)) for id, each in moment.entities.items())
        events = [(time, moment.unpack(data["values"]).get("pos"), data["class"]) for time, _, data in state.events]
        few = len(agents) <= _MOST_WITH_CONES
        return {
            "things": [thing for thing in things if thing],
            "events": [[time, pos[0], pos[1], str(name)] for time, pos, name in events[-100:] if pos],
            "cones": self._cones(moment, scope, agents if few else ()),
            "routes": {ref(id_of(key)): route for key, route in state.routes.items()} if few else {},
        }

    def as_believed(
        self, moment: Moment, memory: Memory, route: list[float] | None, agents: Container[EntityId]
    ) -> dict[str, Any]:
        """Each thing also has its status."""
        things, events = [], []
        for id, record in memory.records.items():
            values = {name: fact.value for name, fact in record.facts.items()}
            if record.kind.is_event and values.get("pos"):
                events.append([record.time, *values["pos"][:2], record.kind.name])
            elif not record.elsewhere and (
                thing := self._thing(memory, id, record.kind.name, values, AGENT * (id in agents))
            ):
                things.append([*thing, status_of(record)])
        return {
            "things": things,
            "events": events[-100:],
            "cones": self._cones(moment, _Truth(moment), [memory.me]),
            "routes": {ref(memory.me): route} if route else {},
        }
