"""The process host, as the world sees it. In a free-running step it never waits."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from pineal.contract.errors import ContractError
from pineal.contract.values import EntityId
from pineal.hosts.base import Cast, MindHost, Source
from pineal.hosts.inline import InlineHost
from pineal.hosts.process import saving, wire
from pineal.hosts.process.berth import Lost
from pineal.hosts.process.crew import Crew
from pineal.hosts.process.shadows import Shadows
from pineal.hosts.process.wards import Quarters, Ward, merge
from pineal.mind.goals import Goal
from pineal.mind.mind import Mind
from pineal.mind.runtime import Runtime
from pineal.mind.trace import Sealed, Trace
from pineal.protocol.codec import Unpacker
from pineal.protocol.deliveries import Batch, Delivery, Percept
from pineal.protocol.explanation import Explanation
from pineal.protocol.faults import log
from pineal.protocol.requests import Believe, Forget, Request
from pineal.protocol.stats import HostStats, Worker

PROMPT = 2.0  # Seconds for which a question, a save or a close waits for a worker.
_STRIKES = 2  # Times that an agent may hang or end its worker.


class ProcessHost(MindHost[Ward]):
    """A body with no mind, or with an outside one, keeps its beliefs in the game's own process, in `seats`."""

    def __init__(self, crew: Crew, seed: int, no_mind: Mind) -> None:
        super().__init__()
        self.crew, self.seed, self._no_mind = crew, seed, no_mind
        self.seats = self.local_host()
        self.quarters: list[Quarters] = []
        self.arrived: dict[EntityId, list[Request]] = {}  # And not yet taken.
        self.held: dict[Ward, Delivery] = {}  # The news of those that are in no worker: not yet, or no longer.
        self._own: dict[Mind, Quarters] = {}
        self._batch = Batch(0, 0.0, {})  # The latest step's, without its news.
        self._stepped = self._begun = False
        self._read = crew.parcels.loads  # Bound once, or each decision would hold an object for the game's collector.
        self._shadows = Shadows(self)
        self._accounts: list[bytes] | None = None

    def local_host(self) -> InlineHost:
        return InlineHost(self.crew.model, self.seed, self.crew.faults, None, lockstep=True)

    def connect(self, source: Source) -> None:
        super().connect(source)
        self.seats.connect(source)

    def pull(self, id: EntityId) -> list[Percept]:
        return self._source.pull(id) if self._source else []

    def recap(self, ids: list[EntityId]) -> list[list[Percept]]:
        """The world's copy, with what each mind has heard or forgotten, but the world has yet to be told of."""
        assert self._source
        recaps = self._source.recap(ids)
        for id, percepts in zip(ids, recaps, strict=True):
            for told in self.arrived.get(id, ()):
                if isinstance(told, Forget):
                    percepts[:] = [percept for percept in percepts if percept.id != told.entity]
                elif isinstance(told, Believe):
                    percepts.append(
                        Percept(told.entity, told.kind, "once", told.values, "told", told.teller, time=told.time)
                    )
        return recaps

    def resync(self, wards: list[Ward]) -> list[list[Percept]]:
        """Recaps for a worker. They stand for what the world has kept back, so only a shadow still needs that."""
        for ward in wards:
            self._shadows.tell(ward.id, Delivery(self.pull(ward.id)))
        return self.recap([ward.id for ward in wards])

    def begin(self) -> None:
        self._begun, self.quarters = True, [Quarters(berth, self._batch.step) for berth in self.crew.shared]
        for berth in self.crew.shared:
            berth.begin(self.seed)
        for ward in list(self.held):
            self._lodge(ward)

    # Coming and going.

    def _quarters_for(self, mind: Mind) -> Quarters:
        if not mind._own_worker:
            return min(self.quarters[: len(self.crew.shared)], key=lambda quarters: len(quarters.wards))
        if mind not in self._own:
            self.quarters.append(self._own.setdefault(mind, Quarters(self.crew.hire(own=True), self._batch.step)))
            self._own[mind].berth.begin(self.seed)
        return self._own[mind]

    def prepare(self, mind: Mind) -> None:
        """Before the first step it waits for the worker to load the mind, so that the agents begin with the game."""
        if self.is_seat(mind):
            return
        shipment, berth = self.crew.shipping.of(mind), self._quarters_for(mind).berth
        if not self._stepped and berth.load(shipment):
            link, berth.answers[-shipment.key] = berth.link, None
            try:
                self.crew.wait([berth], self._poll, lambda: berth.answers[-shipment.key] or berth.link is not link)
            finally:
                answer = berth.answers.pop(-shipment.key)
            if answer is None or answer.error:
                self.crew.shipping.forget(mind)
                raise (answer and answer.error) or ContractError("a worker died as it loaded this mind")

    def add(self, id: EntityId, mind: Mind, params: Any) -> None:
        self.births += 1
        if self.is_seat(mind):
            self.seats.install(self.seats.blank(id, mind, params, self.births), [])
        self.enrol(Ward(id, mind, params, self.births, Trace(id, self.now)))

    def is_seat(self, mind: Mind) -> bool:
        return mind is self._no_mind or mind._outside is not None

    def enrol(self, ward: Ward) -> None:
        self._admit(ward.id, ward)
        if self.is_seat(ward.mind):
            ward.trace = self.seats.agents[ward.id].trace
        else:
            self.held[ward] = Delivery()
            if self._begun:
                self._lodge(ward)

    def _lodge(self, ward: Ward) -> None:
        ward.ticket, ward.shipment = next(self.crew.tickets), self.crew.shipping.of(ward.mind)
        (quarters := self._quarters_for(ward.mind)).admit(ward)
        if news := self.held.pop(ward):
            quarters.post(ward, news)

    def remove(self, id: EntityId) -> None:
        self.seats.remove(id)
        self._shadows.remove(id)
        self.arrived.pop(id, None)
        if ward := self._dismiss(id):
            self.held.pop(ward, None)
            if ward.quarters:
                ward.quarters.dismiss(ward)

    def close(self) -> None:
        self.seats.close()
        for quarters in self.quarters:
            if quarters.berth.link and self.ask(quarters, "close") is None:
                quarters.berth.lose(f"has not closed within {PROMPT:g} s, and is ended")
        for quarters in self.quarters[len(self.crew.shared) :]:
            self.crew.dismiss(quarters.berth)
        self.quarters, self._own = [], {}

    # Steps.

    def take(self, only: EntityId | None = None) -> list[Request]:
        if only is not None:
            return [*self.seats.take(only), *self.arrived.pop(only, ())]
        self._poll()
        arrived, self.arrived = self.arrived, {}
        return [*self.seats.take(), *(request for requests in arrived.values() for request in requests)]

    def attention(self) -> dict[EntityId, Any]:
        return super().attention() | self.seats.attention()

    def owes(self, id: EntityId) -> bool:
        return self.crew.lockstep and id in self.agents and self.agents[id].thinking

    def audit(self, on: bool) -> None:
        self._accounts = (self._accounts or []) if on else None
        self.seats.audit(on)

    def accounts(self) -> list[bytes]:
        if not self._accounts:
            return self.seats.accounts()
        accounts, self._accounts = self._accounts, []
        return accounts + self.seats.accounts()

    def deliver(self, batch: Batch) -> None:
        seated = {id: news for id, news in batch.deliveries.items() if id in self.seats.agents}
        self.seats.deliver(replace(batch, deliveries=seated))
        wards = [self.agents[id] for id in batch.deliveries if id not in seated]
        self.now.time = batch.time
        self._shadows.begin_step(batch)
        for ward in wards:
            self.post(ward, batch.deliveries[ward.id])
        if batch.turn:
            self._stepped |= bool(wards)
            for ward in wards:
                self._turn(ward, batch)
            return
        for quarters in () if self._batch.step else self.quarters:  # A loaded world does not begin at the first step.
            quarters.sent = quarters.answered = batch.step - 1
        self._stepped, self._batch = True, replace(batch, deliveries={})
        if self.crew.lockstep:
            berths, step = [quarters.berth for quarters in self.quarters], batch.step
            self.crew.wait(berths, self._push, lambda: all(quarters.is_settled(step) for quarters in self.quarters))
        else:
            self._push()
        self.crew.reap()
        for mind, quarters in list(self._own.items()):
            if not (quarters.wards or quarters.departures or quarters.flights):
                self.quarters.remove(self._own.pop(mind))
                self.crew.dismiss(quarters.berth)

    def post(self, ward: Ward, delivery: Delivery) -> None:
        self._shadows.tell(ward.id, delivery)
        if ward.quarters:
            ward.quarters.post(ward, delivery)
        else:
            ward.told = True
            merge(self.held[ward], replace(delivery, percepts=[]))

    def _push(self) -> None:
        self._poll()
        for quarters in self.quarters:
            if quarters.berth.has_room and not quarters.is_settled(self._batch.step):
                if quarters.sent == self._batch.step and quarters.flights:
                    continue
                if not (quarters.wards or quarters.departures):
                    quarters.sent = quarters.answered = self._batch.step
                    continue
                quarters.send_changes(self.resync, self.now.time, waiting=self.crew.lockstep)
                if not (quarters.behind and quarters.flights):  # It is left to land, so that the recaps can go.
                    quarters.send_step(self._batch, audit=self._accounts is not None)

    def _turn(self, ward: Ward, batch: Batch) -> None:
        """A turn waits for the mind, lock-step or not."""

        def poll() -> None:
            self._poll()
            if (quarters := ward.quarters) and quarters.berth.ready and not quarters.flights and ward in quarters.news:
                quarters.send_changes(self.resync, self.now.time, waiting=True)
                quarters.send_step(batch, [ward], audit=self._accounts is not None)

        if quarters := ward.quarters:
            self.crew.wait([quarters.berth], poll, lambda: not (ward in quarters.news or quarters.flights))

    # What the workers say.

    def _poll(self) -> None:
        for quarters in self.quarters:
            for message in quarters.berth.poll():
                if isinstance(message, wire.Report):
                    self._note(quarters, message)
                elif isinstance(message, Lost):
                    quarters.recover()
                elif isinstance(message, wire.Unfit):
                    if (ward := quarters.wards.get(message.id)) and ward.ticket == message.ticket:
                        self._stop(ward, f"a worker cannot start it ({message.cause})")
                elif ward := quarters.wards.get(message.id):
                    self._strike(ward)

    def _note(self, quarters: Quarters, report: wire.Report) -> None:
        if report.answers:
            quarters.land(report.answers[1])
        if self._accounts is not None:
            self._accounts += report.accounts
        for entry in report.entries:
            if (ward := self.agents.get(entry.id)) is None or ward.ticket != entry.ticket:
                continue
            if entry.goals:
                ward.goals, ward.beliefs, ward.uncovered = entry.goals, entry.beliefs or ward.beliefs, ()
            ward.spent, ward.thinking = ward.spent + entry.spent, entry.thinking
            if entry.decision:
                ward.trace.record(Sealed(*entry.decision, self._read))
            if entry.attention:
                self._stated[ward.id] = entry.attention
            if entry.requests and report.answers:
                self.arrived.setdefault(ward.id, []).extend(entry.requests)
                self._reactions.append(max(self._batch.step + 1 - report.answers[0], 1))
                self._shadows.follow(ward.id, entry.requests)

    def _strike(self, ward: Ward) -> None:
        """An agent that keeps stopping its worker would starve all the others there."""
        ward.strikes += 1
        if ward.strikes >= _STRIKES:
            self._stop(ward, "it keeps hanging or ending its worker")

    def _stop(self, ward: Ward, cause: str) -> None:
        """It keeps its checkpoint and its news, until a reload."""
        if ward.quarters:
            self.held[ward] = replace(ward.quarters.dismiss(ward) or Delivery(), percepts=[], recap=False)
            ward.stopped = f"{ward.id}'s mind is stopped, since {cause}"
            log.error("%s; mend it, and reload", ward.stopped)

    # Questions.

    def ask(self, quarters: Quarters, question: str, *args: Any) -> wire.Answer | None:
        """None if the worker does not answer promptly. It answers after the batches that it has been sent."""
        berth, link, number = quarters.berth, quarters.berth.link, next(self.crew.tickets)
        if link is None:
            return None
        if question != "close":
            quarters.send_changes(self.resync, self.now.time, waiting=True)
        berth.answers[number] = None
        berth.send(wire.Ask(number, question, args))
        try:
            seconds = PROMPT + len(quarters.wards) / 200 * (question == "state")
            self.crew.wait([berth], self._poll, lambda: berth.answers[number] or berth.link is not link, seconds)
        finally:
            answer = berth.answers.pop(number)
        if answer and answer.error:
            raise answer.error
        return answer

    def why(self, id: EntityId, at: float | None) -> Explanation:
        if at is None and self.agents.get(id) in self.held:
            return Explanation(id, self.now.time, verdict=f"{self.agents[id].stopped}.")
        return super().why(id, at)

    def why_not(self, id: EntityId, goal: Goal | str) -> Explanation:
        ward = self.resident(id)
        if (found := ward.mind._find_goal(goal)) is None and not isinstance(goal, str):
            raise ward.mind._no_goal(id, goal)
        if (quarters := ward.quarters) is None or (ward in quarters.arriving and quarters.flights):
            return self.why(id, None)
        # The percepts that it has slept through go with the question, unless others are waiting to go before them.
        kept = [] if ward in quarters.news or not ward.told else self.pull(id)
        self._shadows.tell(id, Delivery(kept))
        if answer := self.ask(quarters, "why_not", id, found._name if found else goal, kept):
            why: Explanation = answer.value
            return why
        return Explanation(id, self.now.time, verdict=f"{id} cannot say just now, since its worker does not answer.")

    def runtime(self, id: EntityId) -> Runtime:
        ward = self.resident(id)
        return self.seats.agents.get(id) or self._shadows.of(ward)

    def stats(self) -> HostStats:
        workers = tuple(
            Worker(
                each.berth.link.line.pid if each.berth.link else None,
                len(each.wards),
                max(self._batch.step - each.answered, 0),
                sum(news.size for news in each.news.values()),
                each.berth.restarts,
                each.berth.link.line.node if each.berth.link else None,
            )
            for each in self.quarters
        )
        return self._stats(
            sum(worker.queued for worker in workers) + sum(news.size for news in self.held.values()), workers
        )

    # Saves and reloads.

    def state(self) -> dict[str, Any]:
        return saving.state(self)

    def restore(self, state: dict[str, Any], minds: Cast, unpack: Unpacker) -> None:
        saving.restore(self, state, minds, unpack)

    def replace(self, successors: Mapping[Mind, Mind]) -> None:
        wards = [ward for ward in self.agents.values() if ward.mind in successors]
        shipments = {ward.mind: self.crew.shipping.of(successors[ward.mind]) for ward in wards}
        self._own = {successors.get(mind, mind): quarters for mind, quarters in self._own.items()}
        moving: dict[tuple[Quarters, Mind], list[EntityId]] = {}
        for ward in wards:
            if ward.quarters and ward not in ward.quarters.arriving:
                moving.setdefault((ward.quarters, ward.mind), []).append(ward.id)
            ward.shipment, ward.mind, ward.strikes = shipments[ward.mind], successors[ward.mind], 0
            if ward in self.held:
                self._lodge(ward)
        for (quarters, mind), ids in moving.items():
            quarters.berth.load(shipments[mind])
            quarters.berth.send(wire.Replace(dict.fromkeys(ids, shipments[mind].key)))
