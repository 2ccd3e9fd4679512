"""Adds frames up. A recording's writer and its readers both use this, so a keyframe cannot disagree with the frames."""

from collections.abc import Collection, Mapping
from typing import Any

import msgspec
import numpy as np
from msgspec import Raw

from pineal.contract.values import NOTHING
from pineal.mind.memory import Memory
from pineal.mind.records import Pool, Record
from pineal.mind.tasks import Now
from pineal.protocol.acl import Report
from pineal.protocol.deliveries import Percept
from pineal.record import outlines
from pineal.record.format import MOTION_WIDTH, Frame, Key, Keyframe, Section, Tree, raw, read_section

Sight = tuple[str, dict[str, Tree], list[float] | None]  # An entity's class, its values, and any motion since those.
IN_VIEW, LEFT, MISSING = "in view", "left", "missing"
_EVENTS_LAST = 3.0  # Seconds for which an event stays in the state, to be drawn.
_WORLD = ("number", "step", "time", "entities", "places", "routes", "doing", "minded", "aims", "events", "notes")
_MIND = ("glances", "wants", "decision", "standing", "goals")


def _percept(row: list[Any], *, shared: bool = False) -> Percept:
    _, key, kind, status, values, source, via, live, time, since = row
    return Percept(key, kind, status, values, source, via, frozenset(live), time, shared, since)


class MindState:
    """One agent. Its memory has what it has been told, with keys for ids and trees for values.

    The world keeps percepts back from a sleeping mind, and `glances` stands for those: for each entity a status, a
    time, and for one that has gone from view, its last Sight.
    """

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.glances: dict[Key, list[Any]] = {}
        self.wants: dict[str, list[str]] = {}  # What it is sent of each class, if it has changed its subscriptions.
        self.decision: Tree = None
        self.standing: Tree = None
        self.goals: str | None = None

    def account(self, section: Section) -> None:
        self.decision, self.standing = section.decision or self.decision, section.standing or self.standing
        self.goals = section.goals or self.goals

    def learn(self, section: Section, shared: list[Percept], state: "State", now: float) -> None:
        """`state` is still as it was before this frame."""
        for item in section.news:
            if type(item) is int:
                self._perceive(shared[item])
            elif item[0] == "percept":
                self._perceive(_percept(item))
            else:
                self._take(*item)
        self.memory.changes, glances = NOTHING, self.glances
        for key in section.left:
            if key in glances and glances[key][0] == IN_VIEW:
                glances[key] = [LEFT, state.time, state.sight(key)]
        for key in section.missed:
            glances[key] = [MISSING, now, *glances.get(key, ())[1:3]]
        for key in section.entered:
            glances[key] = [IN_VIEW, now]

    def _perceive(self, percept: Percept) -> None:
        if percept.status == "faded":
            self._take("forgot", percept.id)
            return
        self.memory.perceive(percept)
        glance = self.glances.get(percept.id)
        if glance and (glance[0] != IN_VIEW or percept.status not in (IN_VIEW, "once")):
            del self.glances[percept.id]

    def _take(self, what: str, *parts: Any) -> None:
        if what == "told":
            key, kind, values, teller, time = parts
            self.memory.hear(Report(key, kind, values, dict.fromkeys(values, time)), teller)
        elif what == "forgot":
            self.memory.records.pop(parts[0], None)
            self.glances.pop(parts[0], None)
        elif what == "wants":
            self.wants = parts[0]
        elif what == "released":  # It has been told everything.
            self.glances = {}


class State:
    """It follows the minds of the `wanted` agents, or with None, of all. Without `beliefs`, only their accounts."""

    def __init__(
        self, outline: Mapping[str, Any], wanted: Collection[Key] | None = None, *, beliefs: bool = True
    ) -> None:
        self.outline, self.wanted, self.beliefs = outline, wanted, beliefs
        self.model = outlines.as_model(outline)
        self._now, self._pool = Now(), Pool()
        self.number, self.step, self.time = -1, 0, 0.0
        self._clear()

    def _clear(self) -> None:
        self.entities: dict[Key, tuple[str, dict[str, Tree]]] = {}
        self.places: dict[Key, list[float]] = {}
        self.routes: dict[Key, list[float]] = {}
        self.doing: dict[Key, dict[str, Tree]] = {}  # For each body, the data of its action's "started".
        self.minded: dict[Key, bool] = {}
        self.aims: dict[Key, Tree] = {}
        self.events: list[Any] = []  # The latest, as the frames have them.
        self.notes: dict[str, Tree] = {}
        self.minds: dict[Key, MindState] = {}

    def sight(self, key: Key) -> Sight | None:
        return (*self.entities[key], self.places.get(key)) if key in self.entities else None

    def _new_mind(self, key: Any) -> MindState:
        return MindState(Memory(self.model, key, self._now, self._pool, 0, None))

    def apply(self, frame: Frame) -> None:
        if frame.cast is not None:
            self._clear()
            self.entities = {key: (kind, values) for key, kind, values in frame.cast}
        self._now.time = frame.time
        self._apply_minds(frame)
        for happening in frame.happenings:
            self._happen(frame, *happening)
        if frame.moved:
            motion = np.frombuffer(frame.motion, "<f4").reshape(MOTION_WIDTH, -1).T.tolist()
            self.places.update(zip(frame.moved, motion, strict=True))
        for key, values in frame.stowed.items():
            self.places.pop(key, None)
            self._change(key, values)
        self.routes.update({key: route for key, route in frame.routes.items() if key in self.doing})
        self.aims.update({key: aim for key, aim in frame.aims.items() if key in self.minded})
        self.notes.update(frame.notes)
        if self.events and self.events[0][0] < frame.time - _EVENTS_LAST:
            self.events = [event for event in self.events if event[0] >= frame.time - _EVENTS_LAST]
        self.number, self.step, self.time = frame.number, frame.step, frame.time

    def _apply_minds(self, frame: Frame) -> None:
        self.minded.update(frame.born)
        for key in frame.born:
            self.aims.pop(key, None)
            if self.wanted is None or key in self.wanted:
                self.minds[key] = self._new_mind(key)
        concerned = self.minds.keys() & frame.agents.keys()
        shared = [_percept(row, shared=True) for row in frame.shared] if concerned and self.beliefs else []
        for key in concerned:
            mind, section = self.minds[key], read_section(frame.agents[key])
            mind.account(section)
            if self.beliefs:
                mind.learn(section, shared, self, frame.time)
        self._pool.clear()

    def _happen(self, frame: Frame, time: float, kind: str, who: Key, data: dict[str, Tree]) -> None:
        if kind == "changed":
            self._change(who, data["new"])
        elif kind == "added":
            self.entities[who] = data["class"], data["values"]
        elif kind == "removed":
            tables: list[dict[Key, Any]] = [self.entities, self.places, self.routes, self.doing]
            for table in tables if who in frame.born else (*tables, self.minded, self.aims, self.minds):
                table.pop(who, None)
        elif kind == "event":
            self.events.append([time, who, data])
        elif kind in ("started", "ended"):
            body = data.get("body", who)
            if kind == "started" and data["action"] not in self.outline["free"]:
                self.doing[body] = data
                self.routes.pop(body, None)
            elif kind == "ended" and body in self.doing and self.doing[body]["number"] == data["number"]:
                del self.doing[body]
                self.routes.pop(body, None)

    def _change(self, key: Key, new: dict[str, Tree]) -> None:
        """The old values are left as they are, for whoever last saw the entity so."""
        if key in self.entities:
            kind, values = self.entities[key]
            self.entities[key] = kind, values | new

    # Keyframes.

    def keyframe(self) -> Keyframe:
        shared: dict[Record, int] = {}

        def kept(record: Record) -> Any:
            return shared.setdefault(record, len(shared)) if record.shared else record.state()

        agents = {
            key: raw(
                {name: getattr(mind, name) for name in _MIND}
                | {"beliefs": {id: kept(record) for id, record in mind.memory.records.items()}}
            )
            for key, mind in self.minds.items()
        }
        return Keyframe({name: getattr(self, name) for name in _WORLD}, [raw(each.state()) for each in shared], agents)

    def resume(self, keyframe: Keyframe) -> None:
        for name in _WORLD:
            setattr(self, name, keyframe.world[name])
        self.minds, self._now.time = {}, self.time
        for key in keyframe.agents.keys() if self.wanted is None else keyframe.agents.keys() & self.wanted:
            mind = self.minds[key] = self._new_mind(key)
            saved = msgspec.msgpack.decode(keyframe.agents[key], type=dict[str, Raw])
            for name in _MIND:
                setattr(mind, name, msgspec.msgpack.decode(saved[name]))
            if self.beliefs:
                self._restore(mind.memory, msgspec.msgpack.decode(saved["beliefs"]), keyframe.shared)

    def _restore(self, memory: Memory, beliefs: Mapping[Any, Any], shared: list[Raw]) -> None:
        for id, kept in beliefs.items():
            state = msgspec.msgpack.decode(shared[kept]) if isinstance(kept, int) else kept
            kind = self.model.ontology.kinds[state["class"]]
            memory.records[id] = Record.restore(id, kind, state | {"live": frozenset(state["live"])})
