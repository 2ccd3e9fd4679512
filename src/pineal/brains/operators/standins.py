"""What formulas are handed in place of real things while something is imagined, so that each read can be caught."""

import math
from typing import TYPE_CHECKING, Any, cast

from pineal.brains.core.run import Run
from pineal.contract.conditions import UNKNOWN, Unknown
from pineal.contract.errors import ContractError
from pineal.contract.time_words import TimeWords
from pineal.contract.types import same
from pineal.contract.values import EntityId
from pineal.mind.memory import Belief, Memory
from pineal.space.terrain import distance

if TYPE_CHECKING:
    from pineal.brains.operators.imagination import Imagination


class ImaginedRun(Run):
    __slots__ = ()

    @property
    def time(self) -> float:
        return cast("Imagination", self._host).clock()

    @time.setter
    def time(self, _: float) -> None:
        pass

    @property
    def _dt(self) -> float:
        imagination = cast("Imagination", self._host)
        imagination.repeatable = False
        return imagination.real._dt

    @_dt.setter
    def _dt(self, _: float) -> None:
        pass


class ImaginedBoard(dict[str, Any]):
    """It holds only the names that have been set in imagination. UNKNOWN hides a real one."""

    def __init__(self, imagination: "Imagination") -> None:
        self._imagination = imagination

    def get(self, key: str, default: Any = None) -> Any:
        self._imagination.work += 1
        value = super().__getitem__(key) if self.is_set(key) else self._imagination.ask(("name", key))
        return default if value is UNKNOWN else value

    def is_set(self, key: str) -> bool:
        return super().__contains__(key)

    def __getitem__(self, key: str) -> Any:
        if (value := self.get(key, UNKNOWN)) is UNKNOWN:
            raise KeyError(key)
        return value

    def __contains__(self, key: object) -> bool:
        return self.get(str(key), UNKNOWN) is not UNKNOWN


class Figure:
    """One of the game's own objects. Each has one figure, numbered in the order in which they were met."""

    __slots__ = ("_imagination", "_number")

    def __init__(self, imagination: "Imagination", number: int) -> None:
        object.__setattr__(self, "_imagination", imagination)
        object.__setattr__(self, "_number", number)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if (value := self._imagination.read(self._number, name)) is UNKNOWN:
            return getattr(self._imagination.objects[self._number], name)  # For its error.
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        self._imagination.facts[self._number, name] = value

    def __repr__(self) -> str:
        return f"#{self._number}"


class ImaginedMemory:
    """In a mind: the scope of conditions, and what stands behind beliefs."""

    def __init__(self, imagination: "Imagination", real: Memory) -> None:
        self._imagination, self._real = imagination, real
        self.lacking, self.note_read, self.crashed = real.lacking, real.note_read, real.crashed

    def belief(self, id: EntityId) -> Belief:
        return Belief(cast(Memory, self), id)

    def current(self) -> "ImaginedMemory":
        return self

    @property
    def now(self) -> float:
        return self._imagination.clock()

    @property
    def words(self) -> TimeWords:
        return self._real.words

    def read(self, id: EntityId, name: str) -> Any:
        if (value := self._imagination.read(id, name)) is UNKNOWN:
            raise Unknown(name)
        return value

    def since(self, id: EntityId, name: str) -> float:
        now = self.now
        return now if (id, name) in self._imagination.facts else self._real.since(id, name)

    def visible(self, viewer: EntityId, id: EntityId) -> bool:
        return bool(self._imagination.ask(("visible", id)))

    def age(self, viewer: EntityId, id: EntityId) -> float:
        if (age := self._imagination.ask(("age", id))) is UNKNOWN:
            raise Unknown("age")
        return float(age)

    def argument(self, name: str, id: EntityId) -> Any:
        return self._imagination.run.me if name == "me" else self.belief(id)


class _Beliefs:
    def __init__(self, imagination: "Imagination", memory: ImaginedMemory) -> None:
        self._imagination, self._memory = imagination, memory

    def get(self, entity: Any) -> Belief | None:
        id = getattr(entity, "id", entity)
        return self._memory.belief(id) if self._imagination.ask(("knows", id)) else None

    def all(self, kind: Any = None, /, **props: Any) -> list[Belief]:
        imagination = self._imagination
        kinds = () if kind is None else self._memory._real.model.ontology.kind_names(kind)
        here = imagination.read(imagination.subject, "pos")

        def nearness(belief: Belief) -> float:
            there = imagination.read(belief.id, "pos")
            return distance(here, there) if type(here) is tuple is type(there) else math.inf

        members = imagination.members(imagination.run, kinds)
        fit = [each for each in members if all(same(imagination.read(each.id, n), v) for n, v in props.items())]
        return sorted(fit, key=nearness)

    def visible(self, entity: Any) -> bool:
        return self._memory.visible(self._imagination.subject, getattr(entity, "id", entity))

    def age(self, entity: Any) -> float:
        return self._memory.age(self._imagination.subject, getattr(entity, "id", entity))

    def __getattr__(self, name: str) -> Any:
        raise ContractError(f"me.beliefs.{name} cannot be used in what is imagined; get, all, visible and age can")


class ImaginedAgent:
    """In a mind: the `me` of a function."""

    def __init__(self, imagination: "Imagination", memory: ImaginedMemory) -> None:
        self._imagination = imagination
        self.id, self.body = imagination.subject, memory.belief(imagination.subject)
        self.beliefs = _Beliefs(imagination, memory)

    @property
    def params(self) -> Any:
        return self._imagination.ask(("params",))

    @property
    def time(self) -> float:
        return self._imagination.clock()

    def __getattr__(self, name: str) -> Any:
        raise ContractError(f"me.{name} cannot be used in what is imagined; id, body, beliefs, params and time can")
