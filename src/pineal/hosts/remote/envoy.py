"""An agent whose mind is outside. Its beliefs and conversations stay here, and its host is told what changes.

It sleeps through motion, which is most of all news, and passes on what the world is keeping back from it.
"""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from pineal.contract.kinds import MOTION
from pineal.contract.values import EntityId, id_order
from pineal.hosts.remote.errands import Errands
from pineal.mind.memory import EXISTS, Changes
from pineal.mind.mind import Mind
from pineal.mind.records import Record
from pineal.mind.runtime import Commons, Runtime
from pineal.protocol import acl
from pineal.protocol.deliveries import Delivery, Motions
from pineal.protocol.explanation import Explanation
from pineal.protocol.wire import minds as wire
from pineal.protocol.wire.values import to_wire


class Envoy(Runtime):
    def __init__(self, id: EntityId, mind: Mind, params: Any, birth: int, commons: Commons) -> None:
        super().__init__(id, mind, params, birth, commons)
        self.errands: Errands | None = None  # While it has a host.
        self._untold: Changes = {}
        self._motion: Motions = {}  # As its host has it.
        self._ahead: set[EntityId] = set()  # Those for which that may be newer than its own memory.

    def heed(self, changes: Changes, poll: bool) -> None:
        super().heed(changes, poll)
        self._note(changes)

    def catch_up(self) -> None:
        super().catch_up()
        self._note(self.memory.changes)

    def _note(self, changes: Changes) -> None:
        if self.errands:
            for id, names in changes.items():
                self._untold[id] = self._untold[id] | names if id in self._untold else set(names)

    def wake(self, deliveries: Sequence[Delivery], turn: str | None = None) -> None:
        if not deliveries:  # Its host has asked for something, and may go by positions that it has been told.
            self.catch_up()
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

    def tell_messages(self, news: wire.News) -> None:
        if self.errands and self.has_talked and self.talk.inbox.has_unread:
            news.messages += [self._heard(self.errands.file(each), each) for each in self.talk.inbox.drain(True)]

    def tell_beliefs(self, beliefs: list[wire.Belief], held: Motions) -> None:
        """Add all that its host has not been told, of its memory and of the motion that is `held` back."""
        if not (held or self._untold or self._ahead):
            return
        records, me, untold, self._untold = self.memory.records, to_wire(self.id), self._untold, {}
        for id in sorted(self._ahead - held.keys(), key=id_order):  # It may have gone back to where it is remembered.
            untold.setdefault(id, set())
        for id, names in untold.items():
            if (record := records.get(id)) is None:
                self._motion.pop(id, None)
                beliefs.append(wire.Belief(agent=me, id=to_wire(id), kind=None, status="forgotten", values={}))
                continue
            if whole := EXISTS in names:
                self._motion.pop(id, None)
            facts = record.facts
            values = {n: to_wire(fact.value) for n, fact in facts.items() if (whole or n in names) and n not in MOTION}
            values |= self._moved(id, {n: fact.value for n, fact in facts.items() if n in MOTION} | held.get(id, {}))
            if values or not names <= MOTION:
                kind, status = record.kind.name, _status(record)
                beliefs.append(wire.Belief(agent=me, id=to_wire(id), kind=kind, status=status, values=values))
        for id, motion in held.items():
            if id not in untold and (record := records.get(id)) and (values := self._moved(id, motion)):
                beliefs.append(
                    wire.Belief(agent=me, id=to_wire(id), kind=record.kind.name, status="visible", values=values)
                )
        self._ahead = held.keys() & records.keys()

    def _moved(self, id: EntityId, motion: dict[str, Any]) -> dict[str, Any]:
        """The part that is news to its host, which is then taken to know it."""
        told, values = self._motion.setdefault(id, {}), {}
        for name, value in motion.items():
            if name not in told or told[name] != value:
                told[name], values[name] = value, to_wire(value)
        return values

    def _heard(self, number: int, message: acl.Message) -> wire.Heard:
        names = ("sender", "performative", "content", "protocol", "conversation", "channel", "language", "ontology")
        fields = {name: to_wire(getattr(message, name)) for name in (*names, "reply_with", "in_reply_to")}
        asks = not (acl.is_free(message) or message.overheard) and acl.opens(message)
        return wire.Heard(agent=to_wire(self.id), id=number, overheard=message.overheard, wants_answer=asks, **fields)


def _status(record: Record) -> wire.Status:
    if not record.present:
        return "elsewhere" if record.elsewhere else "missing"
    return "visible" if record.live else "remembered"
