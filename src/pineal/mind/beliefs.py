"""What a plan may ask of its agent's beliefs."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, overload

from pineal.contract.errors import ContractError, suggest
from pineal.contract.ontology import KindRef
from pineal.contract.types import same
from pineal.contract.values import EntityId, to_json
from pineal.mind.memory import EXISTS, Belief, Memory
from pineal.mind.records import Change, Record
from pineal.protocol.acl import Report

if TYPE_CHECKING:
    from pineal.mind.runtime import Runtime

T = TypeVar("T")


class Recollection:
    """The questions that can be put to one agent's beliefs. Wherever a method takes an entity, its id will do."""

    def __init__(self, runtime: "Callable[[], Runtime]", id_of: Callable[[Any], EntityId]) -> None:
        self._current = runtime
        self._id_of = id_of

    @property
    def _memory(self) -> Memory:
        return self._current().memory.current()

    def get(self, id: Any) -> Any:
        """The belief about one entity, even if it is missing. None if the agent knows nothing of it."""
        id = self._id_of(id)
        self._memory.note_read(id, EXISTS)
        return Belief(self._memory, id) if id in self._memory.records else None

    @overload
    def all(self, cls: type[T], /, **props: Any) -> list[T]: ...

    @overload
    def all(self, cls: str | None = None, /, **props: Any) -> list[Any]: ...

    def all(self, cls: KindRef | None = None, /, **props: Any) -> list[Any]:
        """Other entities of a class, with these property values, nearest first. Missing ones are skipped.

        Those that were left behind on another level come last.
        """
        memory = self._memory
        kinds = () if cls is None else memory.model.ontology.kind_names(cls)
        for name, value in props.items():
            expected = memory.model.ontology.property_type(kinds, name)
            if expected.choices and value is not None and not any(same(value, c) for c in expected.choices):
                raise ContractError(f"{name} is never {value!r}; {suggest(value, expected.choices)}")
        found = []
        for id in memory.others(kinds, elsewhere=True):
            belief = Belief(memory, id)
            if all(same(getattr(belief, name, ...), value) for name, value in props.items()):
                found.append(belief)
        return found

    def _record(self, entity: Any, name: str | None = None) -> tuple[EntityId, Record]:
        id = self._id_of(entity)
        record = self._memory.records.get(id)
        if record is None or (name is not None and name not in record.facts):
            raise self._memory.lacking(id, name or "id")
        return id, record

    def visible(self, entity: Any) -> bool:
        """Whether the agent perceives it now."""
        return self._memory.visible(self._memory.me, self._id_of(entity))

    def missing(self, entity: Any) -> bool:
        """Whether the agent has looked where it was, and not found it."""
        id, record = self._record(entity)
        self._memory.note_read(id, EXISTS)
        return record.missing_since is not None

    def elsewhere(self, entity: Any) -> bool:
        """Whether it was left behind on another level."""
        id, record = self._record(entity)
        self._memory.note_read(id, EXISTS)
        return record.elsewhere

    def age(self, entity: Any, name: str | None = None) -> float:
        """Seconds since the last news of it, or of one property. 0 while it is in view."""
        id, _ = self._record(entity, name)
        memory = self._memory
        return memory.age(memory.me, id) if name is None else memory.now - memory.time_of(id, name)

    def ago(self, entity: Any, name: str | None = None) -> str:
        """Its age in words: "just now", "a while" or "long ago"."""
        return self._memory.words.ago(self.age(entity, name))

    def stale(self, entity: Any, name: str | None = None) -> bool:
        """Whether its `age` is past what the contract calls stale."""
        return self._memory.words.is_stale(self.age(entity, name))

    def source(self, entity: Any, name: str = "pos") -> tuple[str, EntityId | None]:
        """`("perceived", sense)`, `("told", teller)`, `("briefed", None)` or `("self", None)`."""
        fact = self._record(entity, name)[1].facts[name]
        return fact.source, fact.via

    def history(self, entity: Any, name: str | None = None) -> list[Change]:
        """The latest changes to one property, or to all of them, oldest first."""
        id, record = self._record(entity, name)
        facts = record.facts
        changes = [change for each, fact in facts.items() if name in (None, each) for change in fact.changes(id, each)]
        return sorted(changes, key=lambda change: change.time)

    def export(self) -> dict[str, Any]:
        """All its beliefs, as data that `json.dumps` takes: `time`, `me`, and `others`, nearest first."""
        return exported(self._memory)


def exported(memory: Memory) -> dict[str, Any]:
    def entry(id: EntityId) -> dict[str, Any]:
        record = memory.records[id]
        lost = "elsewhere" if record.elsewhere else "remembered" if record.present else "missing"
        return {
            "id": id,
            "class": record.kind.name,
            "status": "perceived" if record.live else lost,
            "age": memory.age(memory.me, id),
            "properties": {name: to_json(fact.value) for name, fact in record.facts.items()},
        }

    others = sorted((id for id in memory.records if id != memory.me), key=memory.nearness)
    own = entry(memory.me) if memory.me in memory.records else None
    return {"time": memory.now, "me": own, "others": list(map(entry, others))}


class Beliefs(Recollection):
    """`me.beliefs`."""

    def report(self, entity: Any, *names: str) -> Report:
        """Just these properties, private ones too, as something to tell. A bare belief tells all public ones."""
        for name in names:
            self._record(entity, name)
        return self._memory.report(self._id_of(entity), names)

    def forget(self, entity: Any) -> None:
        """Drop a belief. What is still in view is perceived afresh in the next step."""
        id = self._id_of(entity)
        if id == self._memory.me:
            raise ValueError("an agent cannot forget its own body")
        if id in self._memory.records:
            self._current().forgetting.forget(id)
