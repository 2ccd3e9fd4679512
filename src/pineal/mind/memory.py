"""The store behind an agent's beliefs, and the scope in which its conditions run."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

from msgspec.structs import replace

from pineal.contract.conditions import Unknown
from pineal.contract.conditions.check import VISIBLE
from pineal.contract.errors import suggest
from pineal.contract.kinds import INSIDE, MOTION
from pineal.contract.model import Model
from pineal.contract.time_words import TimeWords
from pineal.contract.values import NOTHING, EntityId, Reference, id_order
from pineal.mind.records import UNSEEN, Change, Fact, Pool, Record
from pineal.mind.tasks import Now
from pineal.protocol.acl import Report
from pineal.protocol.deliveries import Percept, Source
from pineal.protocol.explanation import Evidence
from pineal.space.terrain import distance

EXISTS = "@exists"  # Stands among property names for being learnt of, found, missed or forgotten.
MEMBERS = "@members"  # A class's name with this stands for "which of them there are".

Changes = dict[EntityId, set[str]]
Reads = dict[tuple[EntityId, str], None]  # An ordered set.


class Belief(Reference):
    """An entity as an agent believes it to be: `id`, `pos`, and its exposed properties. Always current.

    It equals its id, so it can be compared with a reference, or used as a key.
    """

    __slots__ = ("_memory",)
    _memory: "Memory"

    def __init__(self, memory: "Memory", id: EntityId) -> None:
        object.__setattr__(self, "_memory", memory)
        object.__setattr__(self, "id", id)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self._memory.current().read(self.id, name)
        except Unknown:
            raise self._memory.lacking(self.id, name) from None

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"beliefs are read-only; change {self.id}.{name} with an action, through me.do")

    def __eq__(self, other: object) -> bool:
        return self.id == (other.id if isinstance(other, Belief) else other)

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return str(self.id)

    def __deepcopy__(self, memo: object) -> "Belief":
        return self

    def __copy__(self) -> "Belief":
        return self


class Owner(Protocol):
    """The agent whose memory it is."""

    asleep: bool

    @property
    def agent(self) -> object: ...

    def reads(self) -> Reads | None:
        """Where the running plan's reads are noted."""

    def catch_up(self) -> None:
        """Fetch what the world has kept back while it slept."""

    def crashed(self, where: str, error: Exception) -> None: ...


class Memory:
    """A snapshot has no owner."""

    __slots__ = ("_history", "_now", "_owner", "_pool", "_recording", "_unnoted", "changes", "me", "model", "records")

    def __init__(self, model: Model, me: EntityId, now: Now, pool: Pool, history: int, owner: Owner | None) -> None:
        self.model = model
        self.me = me
        self.records: dict[EntityId, Record] = {}
        self.changes: Changes = NOTHING
        self._recording: Reads | None = None
        self._unnoted = False
        self._now = now
        self._pool = pool
        self._history = history
        self._owner = owner

    def current(self) -> "Memory":
        """Itself, up to date even when it is read from outside its plans."""
        if self._owner and self._owner.asleep:
            self._owner.catch_up()
        return self

    # Learning.

    def recap(self, percepts: Sequence[Percept]) -> None:
        """These are all that it should believe. What it believes already keeps its source and its history."""
        for id in self.records.keys() - {percept.id for percept in percepts}:
            self.forget(id)
        for percept in percepts:
            record = self.records.get(percept.id)
            if record and record.kind.name == percept.kind and percept.status == "once":
                fresh = {n: v for n, v in percept.values.items() if n not in record.facts or record.value(n) != v}
                if not (fresh or record.present):
                    continue  # The next says whether it is still absent.
                percept = replace(percept, values=fresh)
            elif record and percept.status == "left":
                self._found(percept.id, self._own(percept.id) or record)
            self.perceive(percept)

    def perceive(self, percept: Percept) -> None:
        entity = percept.id
        if not percept.shared:
            self._perceive(percept)
            return
        key = self.records.get(entity), id(percept), self._history
        if key not in self._pool:
            outer, self.changes = self.changes, {}
            self._perceive(percept)
            self._pool[key] = self.records.get(entity), self.changes.get(entity, set()), percept
            self.changes = outer
        record, names, _ = self._pool[key]
        if record:
            self.records[entity], record.shared = record, True
        if names:
            self.changes = self.changes or {}
            self.changes.setdefault(entity, set()).update(names)

    def _own(self, id: EntityId) -> Record | None:
        """A record that is safe to change."""
        record = self.records.get(id)
        if record and record.shared:
            record = self.records[id] = record.copy()
        return record

    def _perceive(self, percept: Percept) -> None:
        id = percept.id
        if percept.status not in ("in view", "once"):
            if record := self._own(id):
                self._set_live(id, record, UNSEEN, percept.time)
                self._set_own(id, record, False)
                if percept.status == "missing":
                    record.missing_since = percept.time
                if percept.status != "left":
                    record.elsewhere = percept.status == "elsewhere"
                    self._changed(id, EXISTS)
            return
        record = self._record(id, percept.kind, percept.time)
        for name, value in percept.values.items():
            time = percept.time if percept.since is None or name in MOTION else percept.since
            self._learn(id, record, name, value, percept.source, percept.via, time)
        if percept.status == "in view":
            # A static fact is not sent again, but seeing it confirms it.
            for name in (percept.live - record.live) & record.facts.keys():
                record.facts[name].confirm(id, name, percept.source, percept.via)
            self._set_live(id, record, percept.live, percept.time)
            self._set_own(id, record, percept.source == "self" and id != self.me)
        self._found(id, record)

    def hear(self, report: Report, teller: EntityId) -> dict[str, Any]:
        """Accept what is newer than the agent's own news, and return it. Its own senses always win."""
        newest, record = max(report.times.values(), default=self.now), self.records.get(report.id)
        if record and record.kind.name != report.kind and (record.live or record.time >= newest):
            return {}  # It is news of an earlier bearer of the id.
        if record and record.shared and record.live >= report.values.keys():
            return {}
        record = self._record(report.id, report.kind, newest)
        accepted = {}
        for name, value in report.values.items():
            time, fact = report.times[name], record.facts.get(name)
            if name in ("pos", INSIDE) and record.missing_since is not None and time <= record.missing_since:
                continue
            if fact is None or (name not in record.live and time > fact.time):
                self._learn(report.id, record, name, value, "told", teller, time)
                accepted[name] = value
        if "pos" in accepted or INSIDE in accepted:
            self._found(report.id, record)
        return accepted

    def forget(self, id: EntityId) -> None:
        del self.records[id]
        self._changed(id, EXISTS)

    def _record(self, id: EntityId, kind: str, time: float) -> Record:
        record = self._own(id)
        if record is None or record.kind.name != kind:
            record = self.records[id] = Record(self.model.ontology.kinds[kind])
            self._changed(id, EXISTS)
        record.time = max(record.time, time)
        return record

    def _found(self, id: EntityId, record: Record) -> None:
        if not record.present:
            record.missing_since, record.elsewhere = None, False
            self._changed(id, EXISTS)

    def _set_own(self, id: EntityId, record: Record, commanded: bool) -> None:
        if record.commanded != commanded:
            record.commanded = commanded
            self._changed(id, EXISTS)

    def _set_live(self, id: EntityId, record: Record, live: frozenset[str], time: float) -> None:
        if live == record.live:
            return
        for name in (record.live - live) & record.facts.keys():
            record.facts[name].time = time
        record.time = max(record.time, time)
        if bool(live) != bool(record.live):
            self._changed(id, VISIBLE)
        record.live = live

    def _learn(
        self, id: EntityId, record: Record, name: str, value: Any, source: Source, via: EntityId | None, time: float
    ) -> None:
        fact = record.facts.get(name)
        if fact is None or fact.value != value:
            if fact is None:
                fact = record.facts[name] = Fact()
                fact.history, fact.source = None if self._history else (), source
                if source == "told" and self._history:
                    fact.history = (Change(id, name, None, value, time, source, False),)
            elif self._history:
                change = Change(id, name, fact.value, value, time, source, name in record.live)
                fact.history = (*fact.changes(id, name), change)[-self._history :]
            else:
                fact.history = ()
            fact.value, fact.since = value, self.now if source == "told" else time
            self._changed(id, name)
        fact.confirm(id, name, source, via)
        fact.time = time

    def _changed(self, id: EntityId, name: str) -> None:
        if id in self.changes:
            self.changes[id].add(name)
        else:
            self.changes = self.changes or {}
            self.changes[id] = {name}

    # Recalling.

    def present(self, id: EntityId, missing: bool = False) -> bool:
        """With `missing`, it is enough that it is remembered, and not on another level."""
        record = self.records.get(id)
        return record is not None and (missing or record.missing_since is None) and not record.elsewhere

    def members(self, kinds: tuple[str, ...], *, elsewhere: bool = False, missing: bool = False) -> list[EntityId]:
        """Every other entity of these classes; but unless asked for, none that is missing or on another level."""
        for name in kinds or ("",):
            self.note_read(name, MEMBERS)
        fit = {name for name, kind in self.model.ontology.kinds.items() if kind.is_a(kinds)}
        return [
            id
            for id, record in self.records.items()
            if (record.missing_since is None or missing)
            and record.kind.name in fit
            and (elsewhere or not record.elsewhere)
            and id != self.me
        ]

    def others(self, kinds: tuple[str, ...], *, elsewhere: bool = False, missing: bool = False) -> list[EntityId]:
        """The same, nearest first."""
        return sorted(self.members(kinds, elsewhere=elsewhere, missing=missing), key=self.nearness)

    def nearness(self, id: EntityId) -> tuple[Any, ...]:
        return self.records[id].elsewhere, self.distance_to(id), id_order(id)

    def distance_to(self, id: EntityId) -> float:
        """With no geometry, what shares a room with the agent, or is that room, or is held, is at no distance."""
        own, other = self.records.get(self.me), self.records.get(id)
        if own is None or other is None or other.elsewhere:
            return math.inf
        if (here := own.value("pos")) and (there := other.value("pos")):
            return distance(here, there)
        room = own.inside
        return 0.0 if other.inside == self.me or (room is not None and room in (id, other.inside)) else math.inf

    def snapshot(self, ids: list[EntityId]) -> "Memory":
        """What it now believes of these entities, in a copy that never changes, and that any thread may read."""
        copy = Memory(self.model, self.me, Now(self.now), {}, 0, None)
        copy.records = {id: self.records[id].copy() for id in ids if id in self.records}
        return copy

    def time_of(self, id: EntityId, name: str) -> float:
        record = self.records[id]
        return self.now if name in record.live else record.facts[name].time

    def report(self, id: EntityId, names: tuple[str, ...] = ()) -> Report:
        """What to pass on about an entity: the named properties, or all the public ones."""
        record = self.records.get(id)
        if record is None:
            raise self.lacking(id, "id")
        public = [name for name in record.facts if record.kind.properties[name].access == "public"]
        told = [n for n in names or public if n in record.facts and (n not in ("pos", INSIDE) or record.present)]
        values = {name: record.facts[name].value for name in told}
        return Report(id, record.kind.name, values, {name: self.time_of(id, name) for name in told})

    def evidence(self, reads: Mapping[tuple[EntityId, str], None]) -> tuple[Evidence, ...]:
        facts = [(id, name, self.records[id].facts.get(name)) for id, name in reads if id in self.records]
        return tuple(Evidence(id, n, f.value, f.source, f.via, self.time_of(id, n)) for id, n, f in facts if f)

    def lacking(self, id: EntityId, name: str) -> AttributeError:
        """The error for reading what the agent does not have."""
        record = self.records.get(id)
        if record is None:
            return Unknown(f"{self.me} knows nothing of {id!r}, or has forgotten it")
        exposed = {p.name: p for p in record.kind.properties.values() if p.access != "hidden"}
        if name not in exposed:
            return AttributeError(f"{record.kind.name} exposes no property {name!r}; {suggest(name, exposed)}")
        prop = exposed[name]
        cause = "it is private" if prop.access == "private" else "it has not been perceived"
        if prop.on_request and prop.access == "public":
            cause = "it is sent only on request: use me.look or me.subscribe"
        return Unknown(f"{self.me} does not know {id}.{name}: {cause}")

    def note_read(self, id: EntityId, name: str) -> None:
        if self._recording is not None:
            self._recording[id, name] = None
        if not self._unnoted and self._owner and (reads := self._owner.reads()) is not None:
            reads[id, name] = None

    @contextmanager
    def recording(self) -> Iterator[Reads]:
        """Collect what is read inside the block, by conditions and by Python code alike."""
        reads: Reads = {}
        outer, self._recording = self._recording, reads
        try:
            yield reads
        finally:
            self._recording = outer

    @contextmanager
    def unnoted(self) -> Iterator[None]:
        """Read without counting it against whatever plan or condition is running."""
        outer = self._recording, self._unnoted
        self._recording, self._unnoted = None, True
        try:
            yield
        finally:
            self._recording, self._unnoted = outer

    # The scope for conditions.

    @property
    def now(self) -> float:
        return self._now.time

    @property
    def words(self) -> TimeWords:
        return self.model.words

    def _fact(self, id: EntityId, name: str) -> Fact:
        try:
            return self.records[id].facts[name]
        except KeyError:
            raise Unknown(name) from None

    def read(self, id: EntityId, name: str) -> Any:
        if not self._unnoted or self._recording is not None:
            self.note_read(id, name)
        try:
            return self.records[id].facts[name].value
        except KeyError:
            raise Unknown(name) from None

    def column(self, ids: Sequence[EntityId], name: str) -> list[Any]:
        """It notes no reads, and raises KeyError if any is unknown."""
        records = self.records
        return [records[id].facts[name].value for id in ids]

    def since(self, id: EntityId, name: str) -> float:
        return self.now if name == "id" else self._fact(id, name).since

    def visible(self, viewer: EntityId, id: EntityId) -> bool:
        self.note_read(id, VISIBLE)
        return id in self.records and bool(self.records[id].live)

    def age(self, viewer: EntityId, id: EntityId) -> float:
        if id not in self.records:
            raise self.lacking(id, "id")
        return 0.0 if self.records[id].live else self.now - self.records[id].time

    def argument(self, name: str, id: EntityId) -> Any:
        return self._owner.agent if name == "me" and self._owner else Belief(self, id)

    def crashed(self, text: str, error: Exception) -> None:
        if self._owner:
            self._owner.crashed(text, error)
