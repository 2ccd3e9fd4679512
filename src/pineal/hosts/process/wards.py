"""What the game's process keeps of the agents in one worker: enough to send them their news, or to start them again."""

import functools
from collections import deque
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from pineal.contract.values import EntityId
from pineal.hosts.process import wire
from pineal.hosts.process.berth import MOST_MINDS, Berth
from pineal.hosts.process.shipping import Shipment
from pineal.mind.mind import Mind
from pineal.mind.trace import Trace
from pineal.protocol.deliveries import Batch, Delivery, Interrupt, Percept

# News that waits for more steps than this, and is more than a few percepts, gives way to a recap of how things stand.
_MOST_STEPS, _FEW_PERCEPTS = 8, 32
_MOST_RECAPPED = 2000  # Percepts in one step, unless the game is waiting anyway.
_RECAP_GROUP = 16


class Ward:
    __slots__ = (
        "beliefs",
        "birth",
        "given",
        "goals",
        "id",
        "merged",
        "mind",
        "quarters",
        "shipment",
        "spent",
        "stopped",
        "strikes",
        "thinking",
        "ticket",
        "told",
        "trace",
        "uncovered",
    )

    def __init__(self, id: EntityId, mind: Mind, given: Any, birth: int, trace: Trace) -> None:
        self.id, self.mind, self.given, self.birth, self.trace = id, mind, given, birth, trace
        self.ticket = 0
        self.shipment: Shipment | None = None
        self.quarters: Quarters | None = None
        self.goals: bytes | None = None  # The two parts of its checkpoint.
        self.beliefs: bytes | None = None
        self.uncovered: tuple[Delivery, ...] = ()  # What it has taken since the checkpoint of its goals.
        self.told = False  # It has been sent news, so a new worker must be given a recap.
        self.merged = 0  # The steps whose news waits to be sent.
        self.thinking = False
        self.spent = 0.0
        self.stopped = ""  # Why, while it is in no worker.
        self.strikes = 0  # Times that it has hung or ended its worker.

    def arrival(self) -> wire.Arrival:
        key = self.shipment.key if self.shipment else 0
        return wire.Arrival(self.id, self.ticket, key, self.given, self.birth, self.goals, self.beliefs, None)


Resync = Callable[[list[Ward]], list[list[Percept]]]


def merge(old: Delivery, new: Delivery) -> Delivery:
    old.percepts += new.percepts
    old.endings += new.endings
    old.commands += (each for each in new.commands if not (isinstance(each, Interrupt) and old.commands[-1:] == [each]))
    old.heard += new.heard
    old.period = new.period
    return old


class Quarters:
    """Percepts may be dropped here, since a recap stands for them. Endings, commands and messages never are."""

    def __init__(self, berth: Berth, step: int) -> None:
        self.berth = berth
        self.wards: dict[EntityId, Ward] = {}
        self.news: dict[Ward, Delivery] = {}  # Not yet sent.
        self.arriving: dict[Ward, None] = {}  # The worker does not have them.
        self.behind: dict[Ward, None] = {}  # Their percepts have been dropped.
        self.departures: list[EntityId] = []
        self.flights: deque[dict[Ward, Delivery]] = deque()  # Sent, and not yet answered.
        self.sent = self.answered = step

    def admit(self, ward: Ward) -> None:
        self.wards[ward.id], ward.quarters, self.arriving[ward] = ward, self, None
        if ward.told:
            self.behind[ward] = None
        if ward.uncovered:
            self.news[ward] = functools.reduce(merge, (*ward.uncovered, self.news.get(ward, Delivery())))
            ward.uncovered = ()

    def dismiss(self, ward: Ward) -> Delivery | None:
        """Returns the news that it has not been sent."""
        if ward not in self.arriving:
            self.departures.append(ward.id)
        del self.wards[ward.id]
        ward.quarters = None
        self.arriving.pop(ward, None)
        self.behind.pop(ward, None)
        return self.news.pop(ward, None)

    def post(self, ward: Ward, delivery: Delivery) -> None:
        ward.told, ward.merged = True, ward.merged + 1
        if (news := self.news.setdefault(ward, delivery)) is not delivery:
            merge(news, delivery)
        if ward in self.behind or (ward.merged > _MOST_STEPS and len(news.percepts) > _FEW_PERCEPTS):
            news.percepts, self.behind[ward] = [], None

    def land(self, step: int) -> None:
        """The oldest batch has been answered."""
        self.answered = step
        for ward, delivery in self.flights.popleft().items():
            if delivery.endings or delivery.commands or delivery.heard:
                ward.uncovered += (replace(delivery, percepts=[], recap=False),)

    def recover(self) -> None:
        """The worker is lost, and with it whatever it had not answered."""
        news: dict[Ward, Delivery] = {}
        for flight in (*self.flights, self.news):
            for ward, delivery in flight.items():
                delivery.percepts, delivery.recap = [], False
                if ward.quarters is self and news.setdefault(ward, delivery) is not delivery:
                    merge(news[ward], delivery)
        self.news, self.departures, self.sent = news, [], self.answered
        self.flights.clear()
        for ward in self.wards.values():
            self.admit(ward)

    def is_settled(self, step: int) -> bool:
        return self.answered == step and not (
            self.flights or self.news or self.arriving or self.behind or self.departures
        )

    def send_changes(self, resync: Resync, time: float, *, waiting: bool) -> None:
        """A recap waits until nothing is in flight, by when the world has been told all that the mind has heard."""
        recaps = {} if self.flights else self._recaps(resync, waiting=waiting)
        for ward, percepts in recaps.items():
            if ward not in self.arriving:
                news = self.news.setdefault(ward, Delivery())
                news.percepts, news.recap = percepts, True
        arrivals: list[wire.Arrival] = []
        for ward in [ward for ward in self.arriving if ward not in self.behind]:
            del self.arriving[ward]
            assert ward.shipment
            self.berth.load(ward.shipment)
            arrivals.append(ward.arrival())
            arrivals[-1].recap = recaps.get(ward)
            if len(arrivals) == MOST_MINDS:  # The worker may let go of their minds to make room for the next.
                self.berth.send(wire.Changes(self.departures, arrivals, time))
                self.departures, arrivals = [], []
        if arrivals or self.departures:
            self.berth.send(wire.Changes(self.departures, arrivals, time))
            self.departures, self.arriving = [], dict(self.arriving)

    def _recaps(self, resync: Resync, *, waiting: bool) -> dict[Ward, list[Percept]]:
        recaps: dict[Ward, list[Percept]] = {}
        behind, size = list(self.behind), 0
        while behind and (waiting or size < _MOST_RECAPPED):
            count = len(behind) if waiting else _RECAP_GROUP
            group, behind = behind[:count], behind[count:]
            for ward in group:
                del self.behind[ward]
            recaps |= zip(group, resync(group), strict=True)
            size += sum(len(recaps[ward]) for ward in group)
        return recaps

    def send_step(self, batch: Batch, only: list[Ward] | None = None, *, audit: bool) -> None:
        """`batch` is the latest, for its time. With `only`, it is their turn."""
        wards = [ward for ward in self.news if ward not in self.behind] if only is None else only
        flight = {ward: self.news.pop(ward) for ward in wards}
        for ward in wards:
            ward.merged = 0
        self.news = dict(self.news) if wards else self.news  # A dict never shrinks, and this is gone through each step.
        self.flights.append(flight)
        deliveries = {ward.id: replace(news, percepts=wire.fold(news.percepts)) for ward, news in flight.items()}
        oldest, self.sent = min(self.sent + 1, batch.step), batch.step
        self.berth.send(wire.Step(Batch(batch.step, batch.time, deliveries, batch.turn, batch.waiting), oldest, audit))
