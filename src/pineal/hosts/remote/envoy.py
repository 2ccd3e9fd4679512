"""An agent whose mind is outside. Its beliefs and conversations stay here, and its host is told what changes."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from pineal.contract.values import EntityId
from pineal.hosts.remote.errands import Errands
from pineal.mind.memory import EXISTS, Changes
from pineal.mind.mind import Mind
from pineal.mind.records import Record
from pineal.mind.runtime import Commons, Runtime
from pineal.protocol import acl
from pineal.protocol.deliveries import Delivery
from pineal.protocol.explanation import Explanation
from pineal.protocol.wire import minds as wire
from pineal.protocol.wire.values import to_wire


class Envoy(Runtime):
    def __init__(self, id: EntityId, mind: Mind, params: Any, birth: int, commons: Commons) -> None:
        super().__init__(id, mind, params, birth, commons)
        self.errands: Errands | None = None  # While it has a host.
        self._untold: Changes = {}

    def heed(self, changes: Changes, poll: bool) -> None:
        super().heed(changes, poll)
        if self.errands:
            for id, names in changes.items():
                self._untold[id] = self._untold[id] | names if id in self._untold else names

    def wake(self, deliveries: Sequence[Delivery], turn: str | None = None) -> None:
        super().wake(deliveries, turn)
        if self.errands and self.errands.sort_mail():
            self.state_attention()
            self.trace.record(self.explain())

    def explain(self) -> Explanation:
        own = super().explain()
        if own.chain or own.verdict:
            return own
        if self.errands is None:
            return replace(own, verdict=f"{self.id} is idle, since no host runs its mind {self.mind._outside!r}.")
        return self.errands.explain(own)

    def introduce(self, errands: Errands, news: wire.News) -> None:
        self.errands, self._untold = errands, {id: {EXISTS} for id in self.memory.records}
        kind, params = self.memory.records[self.id].kind.name, to_wire(self.params)
        news.joined.append(wire.Joined(agent=to_wire(self.id), mind=self.mind._outside or "", kind=kind, params=params))

    def report(self, news: wire.News) -> None:
        """Add all that its host has not been told."""
        if self._untold:
            records, me, untold, self._untold = self.memory.records, to_wire(self.id), self._untold, {}
            news.beliefs += [_belief(me, to_wire(id), records.get(id), names) for id, names in untold.items()]
        if self.errands and self.has_talked and self.talk.inbox.has_unread:
            news.messages += [self._heard(self.errands.file(each), each) for each in self.talk.inbox.drain(True)]

    def _heard(self, number: int, message: acl.Message) -> wire.Heard:
        names = ("sender", "performative", "content", "protocol", "conversation", "channel", "language", "ontology")
        fields = {name: to_wire(getattr(message, name)) for name in (*names, "reply_with", "in_reply_to")}
        asks = not (acl.is_free(message) or message.overheard) and acl.opens(message)
        return wire.Heard(agent=to_wire(self.id), id=number, overheard=message.overheard, wants_answer=asks, **fields)


def _belief(me: EntityId, id: EntityId, record: Record | None, names: set[str]) -> wire.Belief:
    if record is None:
        return wire.Belief(agent=me, id=id, kind=None, status="forgotten", values={})
    status: wire.Status = "visible" if record.live else "remembered"
    if not record.present:
        status = "elsewhere" if record.elsewhere else "missing"
    whole, values = EXISTS in names, {}
    for name, fact in record.facts.items():
        if whole or name in names:
            values[name] = to_wire(fact.value)
    return wire.Belief(agent=me, id=id, kind=record.kind.name, status=status, values=values)
