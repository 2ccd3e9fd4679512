"""The part of `me` that waits and perceives."""

import math
from typing import Any, TypeVar, overload

from pineal.contract.conditions import Source
from pineal.contract.ontology import KindRef
from pineal.contract.values import EntityId, check_seconds, is_number
from pineal.mind import waiting
from pineal.mind.faculty import Faculty
from pineal.mind.link import value_of
from pineal.mind.memory import Belief
from pineal.protocol.requests import Look, Subscribe

T = TypeVar("T")


class Observer(Faculty):
    async def sleep(self, seconds: float) -> None:
        """`sleep(0)` waits for the next step, and `sleep(math.inf)` for as long as the goal lasts."""
        await self._awake()
        check_seconds(0 if seconds == math.inf else seconds, "the time to sleep")
        await waiting.sleep(self._runtime, seconds)

    async def until(self, condition: Source, timeout: float | None = None, **names: Any) -> None:
        """Wait until a condition on `me`, the goal's parameters and any further `names` holds."""
        await self._awake(timeout)
        await waiting.until(self._runtime, condition, timeout, names)

    @overload
    async def find(
        self, cls: type[T], /, where: Source | None = None, timeout: float | None = None, **props: Any
    ) -> T: ...

    @overload
    async def find(
        self, cls: str, /, where: Source | None = None, timeout: float | None = None, **props: Any
    ) -> Any: ...

    async def find(
        self, cls: KindRef, /, where: Source | None = None, timeout: float | None = None, **props: Any
    ) -> Any:
        """The nearest other entity that fits, waiting for one if need be. In `where`, the candidate is `it`."""
        await self._awake(timeout)
        return await waiting.find(self._runtime, cls, where, timeout, props)

    def _target(self, target: Any, props: tuple[str, ...]) -> tuple[str | None, EntityId | None]:
        ontology, records = self._runtime.model.ontology, self._runtime.memory.records
        if isinstance(target, type) or (isinstance(target, str) and target in ontology.kinds):
            kind, id, kinds = ontology.kind(target).name, None, ontology.kind_names(target)
        else:
            kind, id = None, self._runtime.id_of(target)
            kinds = (records[id].kind.name,) if id in records else ()
        for name in props:
            ontology.property_type(kinds, name)
        return kind, id

    async def look(self, target: Any, /, *props: str) -> list[Any]:
        """Perceive a class or an entity once, with what is sent only on request. Returns those in view."""
        await self._awake()
        ids = await self._ending(self._runtime.link.post(Look, *self._target(target, props), props), "looking")
        return [Belief(self._runtime.memory, id) for id in sorted(ids, key=self._runtime.memory.distance_to)]

    def subscribe(self, target: Any = None, /, *props: str, threshold: float = 0.0, channel: str | None = None) -> None:
        """From the next step, perceive a class or an entity (or just `props` of it), or listen to a channel.

        A number or a position is sent only once it has changed by `threshold`.
        """
        if not (is_number(threshold) and threshold >= 0):
            raise ValueError(f"threshold must be a number, 0 or more, not {threshold!r}")
        self._subscribe(True, target, props, threshold, channel)

    def unsubscribe(self, target: Any = None, /, *props: str, channel: str | None = None) -> None:
        """The reverse of `subscribe`. What the contract holds open stays open."""
        self._subscribe(False, target, props, 0.0, channel)

    def _subscribe(self, on: bool, target: Any, props: tuple[str, ...], threshold: float, channel: str | None) -> None:
        if (target is None) == (channel is None):
            raise TypeError("name either a class or an entity, or channel=")
        if channel is not None:
            request = self._runtime.link.post(Subscribe, on, channel=self._runtime.model.channel(channel).name)
        else:
            request = self._runtime.link.post(Subscribe, on, *self._target(target, props), None, props, threshold)
        if refusal := self._runtime.link.refusal(request.number):
            value_of(refusal)
