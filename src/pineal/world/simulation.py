"""The five-part step, and the turn."""

import math
from time import perf_counter

from pineal.contract.errors import ActionFailed
from pineal.contract.model import Model
from pineal.contract.values import EntityId, id_order
from pineal.protocol import acl
from pineal.protocol.deliveries import INTERRUPTED, Ending, Interrupt
from pineal.protocol.faults import Faults
from pineal.protocol.limits import STALE
from pineal.protocol.requests import (
    Achieved,
    Act,
    Believe,
    Cancel,
    Claim,
    Conclude,
    FindRoute,
    Forget,
    Look,
    Release,
    Request,
    Say,
    Subscribe,
    Who,
)
from pineal.protocol.stats import HostStats, Stats
from pineal.space.level import Level
from pineal.world.actions import ActionQueue
from pineal.world.claims import Claims
from pineal.world.clock import Clock
from pineal.world.control import Control
from pineal.world.deeds import Deed
from pineal.world.dispatch import Dispatch
from pineal.world.enquiries import Enquiries
from pineal.world.entity import Entity
from pineal.world.fading import Fading
from pineal.world.mirror import Mirror
from pineal.world.perception import Perception
from pineal.world.population import Population
from pineal.world.ports import Host, Journal, Story
from pineal.world.speech import SpeechQueue
from pineal.world.stopwatch import Stopwatch
from pineal.world.tickets import Ticket
from pineal.world.traffic import Traffic
from pineal.world.tuning import Tuning
from pineal.world.view import View

_GOLDEN = (math.sqrt(5) - 1) / 2
_PROMPT = 3  # Steps. A request that comes this soon is not stale, however long the steps are.
_MOST_ROUNDS = 32  # Times in one turn that a mind may hear back, from a look or a refusal, and think again.


class Simulation:
    def __init__(
        self, model: Model, level: Level | None, seed: int, faults: Faults, host: Host, tuning: Tuning
    ) -> None:
        self.clock = Clock()
        self.journal = Journal(self.clock, faults)
        self.mirror = Mirror(model, level, self.clock, faults, self.journal, tuning)
        self.perception = Perception(self.mirror, self.clock, self.journal)
        self.population = Population(self.mirror, self.perception)
        self.traffic = Traffic(self.mirror, self.clock, seed)
        self._enquiries = Enquiries(self.traffic)
        self.actions = ActionQueue(self.traffic, self.perception, self.clock, faults, self.journal)
        self.speech = SpeechQueue(self.mirror, self.perception.following.pairs, self.clock, seed, faults, self.journal)
        self.claims = Claims(self.mirror)
        self.control = Control(self.mirror, self.clock, self.actions, self.claims)
        self.dispatch = Dispatch(self.mirror, self.perception, self.clock, host)
        self.fading = Fading(self.mirror)
        self.seats = self.perception.seats
        self.story: Story | None = None
        self._host, self._faults = host, faults
        self.stopwatch = Stopwatch()

    def direct(self, story: Story | None) -> None:
        self.story = self.actions.story = self.speech.story = story

    def _refresh(self) -> None:
        self.mirror.refresh()
        if self.story and self.story.review():
            self.mirror.refresh()

    def step(self, dt: float) -> None:
        laps = [perf_counter()]
        self._begin(dt, None)
        if self.clock.seems_in_milliseconds:
            self._faults.warn("milliseconds", f"step({dt}) is {dt} seconds; if dt is in milliseconds, pass dt / 1000")
        if behind := self.control.must_look():
            self.mirror.refresh()
            self.perception.update([view for view in behind if not view.body.gone], self.clock.time - self.clock.dt)
        self._enquiries.step()
        self._take_requests(None)
        for part in (self.actions.step, self.speech.step, self._refresh):
            laps.append(perf_counter())
            part()
        laps.append(perf_counter())
        if self.perception.events:
            self.fading.note_loss()
        self.fading.step(self.clock.dt)
        woken = self.dispatch.ring()
        self.perception.step(self.clock.time - self.clock.dt, woken)
        self.traffic.survey()
        self.control.interrupted.clear()
        laps.append(perf_counter())
        self.dispatch.step(woken)
        self.stopwatch.note((*laps, perf_counter()))

    def stats(self, host: HostStats) -> Stats:
        queues = {"actions": len(self.actions.register.live), "messages": self.speech.queued, "news": host.queued}
        times, agents = self.stopwatch, len(self.mirror.views) - len(self.seats)
        minds = host.reactions, host.costliest, host.workers
        return Stats(
            self.clock.step, times.whole(), times.parts(), queues, *minds, agents, self.perception.detail.distant
        )

    def turn(self, view: View, dt: float) -> Deed | None:
        """The ending of the action is held back, so that the next choice is made on the next turn's percepts."""
        before = self.clock.time if view.last_turn is None else view.last_turn
        gap = 0.0 if view.last_turn is None else max(view.last_turn + dt - self.clock.time, 0.0)
        self.control.count_turn(view, dt, self.clock.time + gap)
        view.last_turn = self.clock.time + gap
        self._begin(gap, view)
        if self.perception.events:
            self.fading.note_loss()
        # The game's requests are left until the mind has made its own, which they must pre-empt.
        early = self._take_requests(view, from_game=False)
        if view not in self.seats and any(isinstance(request, Act) for request in early):
            # It chose these in a step, on what may no longer be true. What a player has agreed to stands.
            self.actions.interrupt(lambda t: t.view is view and t.request.number > 0 and not t.run, "its turn came")
            view.news.commands.append(Interrupt())
        spent: list[Ticket] = []
        for again in range(_MOST_ROUNDS):
            if (
                view.body.gone
                or spent
                or (again and not (view.is_posted or not view.version or self._host.owes(view.id)))
            ):
                break
            self.speech.step()
            self._refresh()
            self.perception.update([view], before)
            self.traffic.survey(view)
            for body in (view.body, *view.bodies.values()):
                self.control.interrupted.pop(body, None)
            self.dispatch.turn([view], "again" if again else "begins")
            self._take_requests(view)
            spent = self.actions.begin_turn(view)
            self.speech.step()
        self.actions.finish_turn(view, dt)
        self._refresh()
        self.fading.step(gap)
        self._keep_up(list(self.seats), before)
        self.traffic.survey(view)
        return self._deed(spent[0]) if spent else None

    def _deed(self, ticket: Ticket) -> Deed:
        request = ticket.request
        deed = ticket.deed or self.control.deed(ticket.view, request.number, request.action, request.own_args)
        ticket.deed = deed
        if ticket.ending:
            deed._ending = ticket.ending
            ticket.view.deeds.pop(request.number, None)
        return deed

    def first_look(self, view: View) -> None:
        """Let a body perceive before its first step, so that the game can act and speak in its name."""
        self.mirror.refresh()
        if view in self.seats:
            self._keep_up([view], self.clock.time)
        else:
            self.perception.update([view], self.clock.time)

    def _keep_up(self, seats: list[View], before: float) -> None:
        """Bring the beliefs of bodies with no mind up to date, between steps."""
        for view in seats:
            self._take_requests(view, from_game=False)
        self.perception.update(seats, before)
        self.dispatch.turn(seats, "begins")

    def _begin(self, dt: float, view: View | None) -> None:
        self.clock.advance(dt)
        self.mirror.containment.outdate()
        self.mirror.blockers.place()
        self.control.end_stuns()
        if self.story:
            self.story.prepare()
        self.actions.prepare(view)

    def _take_requests(self, only: View | None, *, from_game: bool = True) -> list[Request]:
        """Returns the minds' own. The game's come last, and so pre-empt them."""
        arrived = list(self._host.take(only.id if only else None))
        self.dispatch.attend()
        by_agent: dict[EntityId, list[Request]] = {}
        for request in arrived:
            by_agent.setdefault(request.agent, []).append(request)
        ids = sorted(by_agent, key=id_order)
        # The golden ratio spreads the first place evenly, whatever the rhythm at which a race recurs.
        first = int(len(ids) * (self.clock.step * _GOLDEN % 1))
        # Looked up beforehand, since a listener may hand an id on to a new agent.
        views = [self.mirror.views.get(id) for id in ids[first:] + ids[:first]]
        for view in filter(None, views):
            for request in by_agent[view.id]:
                if not view.body.gone and request.number > view.last_request:
                    view.last_request = request.number
                    self._take(view, request)
        for view, request in self.control.take(only) if from_game else ():
            self._take(view, request)
        return arrived

    def _take(self, view: View, request: Request) -> None:
        match request:
            case Say() if (
                request.message.reply_by is None and acl.opens(request.message) and (late := self._late(request))
            ):
                view.end(late)
            case Act():
                self.actions.submit(view, request, self._barred)
            case Cancel():
                self.actions.cancel(view, request.target)
            case Say() | Claim() if (
                request.number > 0 and view.body in self.control.suspended and view not in self.seats
            ):
                view.end(Ending(request.number, "cancelled", INTERRUPTED, f"{view.id} was suspended"))
            case Say():
                self.speech.submit(view, request)
            case Subscribe() | Look() | Believe() | Forget():
                self.perception.take(view, request)
            case FindRoute():
                self._enquiries.take(view, request)
            case Claim():
                self.claims.take(view, request)
            case Release():
                self.control.release(view, request)
            case Conclude():
                view.end(request.ending)
            case Achieved() if self.story:
                self.story.achieved(request)
            case Who():
                view.end(self._who(request))

    def _who(self, request: Who) -> Ending:
        try:
            if request.role is not None and self.story is None:
                raise ActionFailed("nobody plays a role, since the world has no organisation", code="bad_arguments")
            ids = self.story.players(request.role) if self.story and request.role is not None else self.mirror.views
        except ActionFailed as failure:
            return Ending(request.number, "refused", failure.code, failure.reason)
        kinds, entities = (request.kind,) if request.kind else (), self.mirror.entities
        found = [id for id in ids if id != request.agent and id in entities and entities[id].kind.is_a(kinds)]
        return Ending(request.number, "succeeded", value=sorted(found, key=id_order))

    def _barred(self, ticket: Ticket) -> Ending | None:
        action = self.mirror.model.find_action(ticket.request.action)
        walks = action is not None and (action.built_in or action.reach is not None)
        if walks and self.perception.level_changed and ticket.request.number > 0:
            return Ending(0, "cancelled", INTERRUPTED, "the level changed")
        return self.control.barred(ticket) or self._late(ticket.request)

    def _late(self, request: Request) -> Ending | None:
        """How a request ends that was decided on news too old to act on."""
        limit, clock = self.mirror.tuning.stale_after, self.clock
        if request.answers is None or limit is None:
            return None
        step, time = request.answers
        if clock.step - step <= _PROMPT or not clock.passed(time + limit):
            return None
        self._faults.warn(
            STALE,
            f"a request of {request.agent}'s has expired, since it came {clock.time - time:.1f} s of game time late; "
            "give slow work to me.think, or raise Process(stale_after=); if the game runs faster than real time, "
            "use lockstep=True",
        )
        return Ending(
            request.number, "expired", STALE, f"{request.agent} decided on that {clock.time - time:.1f} s ago"
        )

    def take_last_reports(self, id: EntityId | None) -> None:
        """A mind, or with None every mind, is about to go. An order that it has just carried out still counts."""
        for request in self._host.take(id):
            if isinstance(request, Conclude) and (view := self.mirror.views.get(request.agent)):
                view.end(request.ending)

    def remove(self, entity: Entity) -> None:
        if entity.gone:  # Its own plan's `finally` has removed it meanwhile.
            return
        view = self.mirror.views.get(entity.id)
        if view:  # First, so that a listener who hears of the removal finds them free.
            self.claims.release_all(view)
        self.mirror.remove(entity)
        self.fading.note_loss()
        if view:
            self.perception.remove(view)
            self.speech.body_removed(view)
        self.actions.body_removed(entity)
        self.control.drop(entity, view, "removed", f"{entity.id} has left the world")

    def set_level(self, level: Level | None) -> None:
        self.mirror.ground.lay(level)
        self.traffic.ways.lay()
        self._enquiries.start_again()
        for blocker in self.mirror.ground.homes:
            self.mirror.mark(blocker)
        self.mirror.touch()
        self.perception.level_changed = True
        for ticket in self.actions.register.live.values():
            if ticket.run:
                ticket.run.owed = 0.0  # A distant walker must not take its next stride on the new ground.
        self.actions.interrupt(lambda ticket: ticket.walking, "the level changed")

    def close(self, reason: str) -> None:
        self.take_last_reports(None)
        self.actions.close(reason)
        for view in list(self.mirror.views.values()):
            self.control.drop(view.body, view, "closed", reason)
