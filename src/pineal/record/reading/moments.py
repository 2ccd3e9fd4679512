"""One moment of a recording: the world as it was, and each agent's mind."""

import functools
from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from pineal.contract.errors import ContractError, suggest
from pineal.contract.values import EntityId
from pineal.mind import why_not
from pineal.mind.charter import Charter
from pineal.mind.memory import Memory
from pineal.mind.tasks import Now
from pineal.mind.trace import unborn
from pineal.protocol.acl import Report
from pineal.protocol.deliveries import Percept
from pineal.protocol.explanation import Explanation
from pineal.protocol.standing import Standing
from pineal.record.format import Key, id_of, key_of, read_section
from pineal.record.reading.file import File
from pineal.record.state import IN_VIEW, LEFT, MISSING, MindState, Sight, State
from pineal.world.columns import with_motion


class Cursor:
    """It goes on from where it is, if that is quicker than from a keyframe."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._state: State | None = None
        self.charters = functools.lru_cache(64)(lambda name: [Charter._from_data(each) for each in file.part(name)])

    def seek(self, frame: int, agents: Collection[EntityId] = (), *, beliefs: bool = True) -> "Moment":
        """The moment lasts until the next seek. It has the minds of these agents, and is quicker without `beliefs`."""
        file, state, self._state = self._file, self._state, None
        wanted = set(map(key_of, agents))
        if state and wanted and not (wanted.issubset(state.wanted or ()) and state.beliefs >= beliefs):
            state = None
        with file.reading():
            start = file.keyframe_before(frame)
            if not (state and start - 2 <= state.number <= frame):
                state = State(file.outline, wanted, beliefs=beliefs)
                state.resume(file.keyframe(start))
            for each in file.frames(state.number + 1, frame):
                state.apply(each)
        self._state = state
        return Moment(file, state, self)

    def of_agent(self, id: EntityId, frame: int, *, beliefs: bool = True) -> "Moment":
        """As `seek`; but for one that had left the world by then, its last moment."""
        file, key = self._file, key_of(id)
        lives = file.rows("SELECT born, gone FROM agents WHERE id = ? ORDER BY born DESC", key)
        if not lives:
            names = [id_of(row[0]) for row in file.rows("SELECT DISTINCT id FROM agents LIMIT 10000")]
            raise ContractError(f"{file.name} has no agent {id!r}; {suggest(id, names)}")
        gone = next((gone for born, gone in lives if born <= frame), None)
        last = frame if gone is None else max(min(frame, gone - 1), file.span()[0])
        return self.seek(last, [id], beliefs=beliefs)

    def why(self, id: EntityId, frame: int, at: float | None) -> Explanation:
        """`at` is the time asked about, which may lie between that frame and the next."""
        moment = self.of_agent(id, frame, beliefs=False)
        with self._file.reading():
            why = moment.why(id)
        return why if at is None or moment.state.number != frame else replace(why, time=at)


class Moment:
    def __init__(self, file: File, state: State, cursor: Cursor) -> None:
        self.file, self.state, self.time, self.unpack, self._cursor = file, state, state.time, file.unpack, cursor
        self._memories: dict[Key, Memory] = {}

    def note(self, name: str) -> Any:
        return self.unpack(self.state.notes.get(name))

    def _seen(self, sight: Sight) -> dict[str, Any]:
        _, packed, place = sight
        values: dict[str, Any] = self.unpack(packed)
        return with_motion(values, place[:3], place[3:]) if place else values

    @functools.cached_property
    def entities(self) -> dict[EntityId, tuple[str, dict[str, Any]]]:
        """The class and the values of each, hidden ones too."""
        state = self.state
        return {
            id_of(key): (kind, self._seen((kind, values, state.places.get(key))))
            for key, (kind, values) in state.entities.items()
        }

    def memory(self, id: EntityId) -> Memory:
        """What the agent believed, or would have if it had been woken."""
        if (key := key_of(id)) not in self._memories:
            memory = self._memories[key] = Memory(self.state.model, id, Now(self.time), {}, 0, None)
            if mind := self.state.minds.get(key):
                self._recall(mind, memory)
                self._catch_up(key, memory)
        return self._memories[key]

    def _recall(self, mind: MindState, memory: Memory) -> None:
        for key, packed in mind.memory.records.items():
            record = memory.records[id_of(key)] = packed.copy()
            for fact in record.facts.values():
                fact.value, fact.via = self.unpack(fact.value), fact.via and id_of(fact.via)
        for seen, (status, time, *more) in mind.glances.items():
            id = id_of(seen)
            if status == IN_VIEW:
                last_seen, sight = self.time, self.state.sight(seen)
            elif status == LEFT:
                last_seen, sight = time, more[0]
            else:  # It is missing, and keeps the time and any sight of the glance before.
                last_seen, sight = more[0] if more else time, more[-1] if more else None
            if sight:
                self._glance(mind, memory, id, sight, last_seen)
            if status != IN_VIEW and id in memory.records:
                kind = memory.records[id].kind.name
                memory.perceive(Percept(id, kind, "left", time=last_seen))
                if status == MISSING:
                    memory.perceive(Percept(id, kind, "missing", time=time))

    def _catch_up(self, key: Key, memory: Memory) -> None:
        """What a mind has just accepted from others, or forgotten, reaches the world in the next frame."""
        number = self.state.number + 1
        for frame in self.file.frames(number, min(number, self.file.span()[1])):
            unbroken = frame.cast is None and key not in frame.born
            for item in read_section(frame.agents[key]).news if unbroken and key in frame.agents else ():
                match item:
                    case ["told", about, kind, packed, teller, time]:
                        report = Report(id_of(about), kind, self.unpack(packed), dict.fromkeys(packed, time))
                        memory.hear(report, id_of(teller))
                    case ["forgot", about]:
                        memory.records.pop(id_of(about), None)

    def _glance(self, mind: MindState, memory: Memory, id: EntityId, sight: Sight, time: float) -> None:
        kind, values, record = sight[0], self._seen(sight), memory.records.get(id)
        outline = self.state.outline["classes"]
        if record and record.live and record.kind.name == kind:
            live, fact = record.live, record.facts.get("pos")
            source, via = (fact.source, fact.via) if fact else ("perceived", None)
        else:
            live = frozenset(mind.wants.get(kind, outline[kind]["sent"]))
            senses = outline[memory.records[memory.me].kind.name]["senses"] if memory.me in memory.records else ()
            source, via = "perceived", next(iter(senses), None)
        memory.perceive(Percept(id, kind, "in view", {name: values[name] for name in live}, source, via, live, time))

    def _mind(self, id: EntityId) -> MindState | None:
        if self.state.minded.get(key := key_of(id)) is False:
            raise ContractError(f"{id!r} is not an entity with a mind; the game moves it")
        return self.state.minds.get(key)

    def why(self, id: EntityId) -> Explanation:
        mind = self._mind(id)
        return replace(self.unpack(mind.decision), time=self.time) if mind and mind.decision else unborn(id, self.time)

    def standing(self, id: EntityId) -> Standing:
        mind = self._mind(id)
        return self.unpack(mind.standing) if mind and mind.standing else Standing()

    def goals(self, id: EntityId) -> list[Charter]:
        mind = self._mind(id)
        return self._cursor.charters(mind.goals) if mind and mind.goals else []

    def why_not(self, id: EntityId, goal: str) -> Explanation:
        if not (mind := self._mind(id)) or mind.goals is None:
            return unborn(id, self.time)
        return why_not.answer(why_not.Case(self.why(id), self.memory(id), self.standing(id), self.goals(id)), goal)
