"""An agent's beliefs as one vector: itself first, and then a row for each of the nearest few of each class."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pineal.brains.policy.features import Feature, Viewer, features
from pineal.contract.conditions import Expression
from pineal.contract.kinds import Kind
from pineal.contract.model import Model
from pineal.contract.types import ANY
from pineal.contract.values import EntityId, is_id
from pineal.mind.memory import Memory


class Row(NamedTuple):
    name: str  # Such as "Door[0]".
    kind: Kind


class Scene(NamedTuple):
    """Who is in each row at one moment."""

    me: Viewer
    ids: list[EntityId | None]


class Call(NamedTuple):
    """An action with its arguments. It is part of the save format."""

    action: str
    args: tuple[Any, ...]


class _Block(NamedTuple):
    """The columns that are the same in each row of a class."""

    features: list[Feature]
    referrers: list[str]  # The viewer's properties that may name one of the class.


class Observer:
    def __init__(
        self,
        model: Model,
        own: Kind,
        rows: Sequence[Row],
        nearest: Mapping[str, int],
        where: Mapping[str, Expression],
        choices: Mapping[str, Sequence[Any]],
        actions: Sequence[str],
    ) -> None:
        kinds = self._kinds = model.ontology.kinds
        self._own, self._choices, self._actions = own, choices, list(actions)
        self.left_out: dict[str, str] = {}
        places = {name: [n for n, row in enumerate(rows) if row.kind.name == name] for name in nearest}
        # An entity goes in the rows of the nearest class in its lineage that has been given a number.
        self._groups = {
            name: places[group]
            for name, kind in kinds.items()
            if (group := next((each for each in kind.lineage if each in nearest), None))
        }
        self._tests = {name: [where[n] for n in kind.lineage if n in where] for name, kind in kinds.items()}
        self._features = self._features_of(own, own=True)
        blocks = {name: self._block(kinds[name]) for name, count in nearest.items() if count}

        self.columns: list[str] = []
        self.bounded: list[bool] = []  # Whether each column keeps between -1 and 1.
        self._name("", ("time",), ("failed", *(f"doing={name}" for name in actions)))
        self._name_features("me", self._features)
        self._layout: list[tuple[int, _Block]] = []  # With the column at which each row starts.
        for row in rows:
            block = blocks[row.kind.name]
            self._layout.append((len(self.columns), block))
            flags = (" present", " visible", " targeted", *(f"=me.{name}" for name in block.referrers))
            self._name(row.name, (" age",), flags)
            self._name_features(row.name, block.features)

    def _features_of(self, kind: Kind, *, own: bool) -> list[Feature]:
        found = []
        for name, prop in kind.properties.items():
            if prop.access == "hidden" or (prop.access == "private" and not own) or (name == "pos" and _nowhere(kind)):
                continue
            keys = (f"{each}.{name}" for each in kind.lineage)
            listed = next((self._choices[key] for key in keys if key in self._choices), None)
            # A class that is only a name has no annotations of its own.
            inherited = (self._kinds[each].properties.get(name) for each in kind.lineage)
            prop = next((each for each in inherited if each and each.type != ANY), prop)
            mine = self._own.properties.get(name)
            made, lost = features(prop, listed, own=own, shared=mine is not None and mine.access != "hidden")
            found += made
            if lost:
                self.left_out[f"{kind.name}.{name}"] = lost
        return found

    def _block(self, kind: Kind) -> _Block:
        referrers = [
            name
            for name, prop in self._own.properties.items()
            if prop.access != "hidden" and prop.type.form == "entity" and kind.is_a(prop.type.kinds)
        ]
        return _Block(self._features_of(kind, own=False), referrers)

    def _name(self, stem: str, amounts: Sequence[str], flags: Sequence[str]) -> None:
        self.columns += [stem + ending for ending in (*amounts, *flags)]
        self.bounded += [False] * len(amounts) + [True] * len(flags)

    def _name_features(self, row: str, listed: Sequence[Feature]) -> None:
        for feature in listed:
            self._name(f"{row}.{feature.name}", feature.amounts, feature.flags)

    def scene(self, memory: Memory) -> Scene:
        ids: list[EntityId | None] = [None] * len(self._layout)
        with memory.unnoted():
            for id in memory.others(()):
                kind, names = memory.records[id].kind.name, {"me": memory.me, "it": id}
                free = next((place for place in self._groups.get(kind, ()) if ids[place] is None), None)
                if free is not None and all(test.holds(memory, names) for test in self._tests[kind]):
                    ids[free] = id
        own = memory.records[memory.me]
        return Scene(Viewer(memory.me, own, own.value("pos") or (0.0, 0.0)), ids)

    def vector(self, memory: Memory, scene: Scene, doing: Call | None, failed: bool) -> NDArray[np.float32]:
        me, vector = scene.me, np.zeros(len(self.columns), np.float32)
        head = [memory.now, failed, *(doing is not None and doing.action == name for name in self._actions)]
        head += _numbers(self._features, me.record.facts, me)
        vector[: len(head)] = head
        targets = list(filter(is_id, doing.args)) if doing else []
        for id, (start, block) in zip(scene.ids, self._layout, strict=True):
            if id is not None:
                record = memory.records[id]
                row = [memory.age(me.id, id), True, bool(record.live), id in targets]
                row += [me.record.value(name) == id for name in block.referrers]
                row += _numbers(block.features, record.facts, me)
                vector[start : start + len(row)] = row
        return vector


def _nowhere(kind: Kind) -> bool:
    return bool(kind.placeless and not kind.contained)


def _numbers(listed: Sequence[Feature], facts: Mapping[str, Any], me: Viewer) -> list[float]:
    found: list[float] = []
    for name, amounts, flags, numbers in listed:
        given = numbers(facts[name].value, me) if name in facts else None
        found += given or [0.0] * (len(amounts) + len(flags))
    return found
