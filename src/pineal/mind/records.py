"""What an agent believes of one entity."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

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


# Facts and records are the most numerous objects in a large world, and in no cycle, so the collector is spared them.
class Fact(Struct, eq=False, gc=False):
    value: Any = None
    source: Source = "perceived"
    via: EntityId | None = None  # The sense, or the teller.
    time: float = 0.0  # When it was last known to be true. Not kept up while it is live.
    since: float = 0.0  # When the agent came to believe this value.
    # None while all that there is to tell is its first sighting, as the rest describes it. Most facts stay so.
    history: tuple[Change, ...] | None = ()

    def changes(self, id: EntityId, name: str) -> tuple[Change, ...]:
        if self.history is None:
            return (Change(id, name, None, self.value, self.since, self.source, False),)
        return self.history

    def confirm(self, id: EntityId, name: str, source: Source, via: EntityId | None) -> None:
        if source != self.source:
            self.history = self.changes(id, name)
        self.source, self.via = source, via


class Record(Struct, eq=False, gc=False):
    kind: Kind
    facts: dict[str, Fact] = {}
    live: frozenset[str] = UNSEEN  # Not empty while it is in view.
    missing_since: float | None = None
    time: float = 0.0  # Of the latest news.
    elsewhere: bool = False  # It was left behind on another level.
    commanded: bool = False
    shared: bool = False  # Other agents may hold this very object, so it must be copied to be changed.

    @property
    def present(self) -> bool:
        return self.missing_since is None and not self.elsewhere

    @property
    def inside(self) -> Any:
        return self.value(INSIDE) if self.kind.contained else None

    def value(self, name: str) -> Any:
        return self.facts[name].value if name in self.facts else None

    def copy(self) -> "Record":
        return replace(self, facts={name: replace(fact) for name, fact in self.facts.items()}, shared=False)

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
