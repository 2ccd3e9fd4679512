"""What an agent believes of one entity."""

from collections import deque
from typing import Any

from msgspec import Struct

from pineal.contract.kinds import INSIDE, Kind
from pineal.contract.values import EntityId
from pineal.protocol.deliveries import Percept, Source
from pineal.protocol.happenings import describe_change, describe_value

UNSEEN: frozenset[str] = frozenset()
_SAVED = ("live", "missing_since", "time", "elsewhere", "commanded")


class Change(Struct, frozen=True, gc=False):
    """One entry in a belief's history. Its `str` is a sentence, such as "ann entered the kitchen"."""

    entity: EntityId
    name: str
    old: Any
    new: Any
    time: float
    source: Source
    witnessed: bool  # The agent watched it happen, rather than finding it so.

    def __str__(self) -> str:
        if self.witnessed:
            return describe_change(self.entity, self.name, self.old, self.new)
        return describe_value(self.entity, self.name, self.new)


class Fact:
    __slots__ = ("history", "since", "source", "time", "value", "via")

    def __init__(self) -> None:
        self.value: Any = None
        self.source: Source = "perceived"
        self.via: EntityId | None = None  # The sense, or the teller.
        self.time = 0.0  # When it was last known to be true. Not kept up while it is live.
        self.since = 0.0  # When the agent came to believe this value.
        # None while all that there is to tell is its first sighting, as the rest describes it. Most facts stay so.
        self.history: deque[Change] | tuple[Change, ...] | None = ()

    def changes(self, id: EntityId, name: str) -> deque[Change] | tuple[Change, ...]:
        if self.history is None:
            return (Change(id, name, None, self.value, self.since, self.source, False),)
        return self.history

    def confirm(self, id: EntityId, name: str, source: Source, via: EntityId | None) -> None:
        if source != self.source:
            self.history = self.changes(id, name)
        self.source, self.via = source, via


class Record:
    __slots__ = ("commanded", "elsewhere", "facts", "kind", "live", "missing_since", "shared", "time")

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.facts: dict[str, Fact] = {}
        self.live: frozenset[str] = UNSEEN  # Not empty while it is in view.
        self.missing_since: float | None = None
        self.time = 0.0  # Of the latest news.
        self.elsewhere = False  # It was left behind on another level.
        self.commanded = False
        self.shared = False  # Other agents may hold this very object, so it must be copied to be changed.

    @property
    def present(self) -> bool:
        return self.missing_since is None and not self.elsewhere

    @property
    def inside(self) -> Any:
        return self.value(INSIDE) if self.kind.contained else None

    def value(self, name: str) -> Any:
        return self.facts[name].value if name in self.facts else None

    def copy(self) -> "Record":
        other = Record(self.kind)
        other.live, other.missing_since, other.time = self.live, self.missing_since, self.time
        other.elsewhere, other.commanded = self.elsewhere, self.commanded
        for name, fact in self.facts.items():
            twin = other.facts[name] = Fact()
            twin.value, twin.source, twin.via, twin.time, twin.since = (
                fact.value,
                fact.source,
                fact.via,
                fact.time,
                fact.since,
            )
            twin.history = fact.history and tuple(fact.history)
        return other

    def state(self) -> dict[str, Any]:
        facts = {
            name: [
                f.value,
                f.source,
                f.via,
                f.time,
                f.since,
                [[c.old, c.new, c.time, c.source, c.witnessed] for c in f.changes("", name)],
            ]
            for name, f in self.facts.items()
        }
        return {"class": self.kind.name, "facts": facts, **{name: getattr(self, name) for name in _SAVED}}

    @classmethod
    def restore(cls, id: EntityId, kind: Kind, state: dict[str, Any]) -> "Record":
        record = cls(kind)
        for name in _SAVED:
            setattr(record, name, state[name])
        for name, (*parts, history) in state["facts"].items():
            fact = record.facts[name] = Fact()
            fact.value, fact.source, fact.via, fact.time, fact.since = parts
            fact.history = tuple(Change(id, name, *change) for change in history)
        return record


# For one step of one host: what each shared percept made of each record, and the names that it changed. The key
# is the old record, the percept's identity and the length of history kept. The percept is held to keep that unique.
Pool = dict[tuple[Record | None, int, int], tuple[Record | None, set[str], Percept]]
