"""The action queue. Every request that enters it leaves with exactly one ending."""

from typing import Any

from pineal.contract.actions import Action
from pineal.contract.errors import ActionFailed, ContractError
from pineal.contract.values import EntityId, is_id, plain, show_call
from pineal.protocol.deliveries import Ending, State
from pineal.protocol.faults import Faults, describe_crash
from pineal.protocol.requests import Act
from pineal.world.clock import Clock
from pineal.world.mirror import Mirror
from pineal.world.perception import Perception
from pineal.world.performance import Performance
from pineal.world.ports import Journal
from pineal.world.selection import Selection
from pineal.world.tickets import Outcomes, Run, Ticket
from pineal.world.view import View

_PATIENCE = 10.0  # Seconds that half of a joint action waits when no conversation says how long.


class ActionQueue:
    def __init__(self, mirror: Mirror, perception: Perception, clock: Clock, faults: Faults, journal: Journal) -> None:
        self.selection: Selection[Act] = Selection("actions", faults)
        self._mirror, self._perception, self._clock = mirror, perception, clock
        self._faults, self._journal = faults, journal
        self._live: dict[tuple[View, int], Ticket] = {}  # In order of arrival.
        self._bodies: dict[View, Ticket] = {}  # What each body is taken up with.
        self._followers: dict[Ticket, None] = {}
        self._outcomes = Outcomes()
        self._executing: Run | None = None

    def submit(self, view: View, request: Act) -> None:
        ticket = self._live[view, request.number] = Ticket(view, request, request.after is not None)
        self._note("requested", ticket)
        if request.after:
            self._followers[ticket] = None
            if earlier := self._outcomes.get(request.after.agent, request.after.conversation):
                self._release(ticket, earlier)
            elif request.after.agent not in self._mirror.views:
                self._end(ticket, "failed", "after_failed", f"there is no agent {request.after.agent!r} to follow")

    def cancel(self, view: View, number: int) -> None:
        if ticket := self._live.get((view, number)):
            self._end(ticket, "cancelled", "cancelled", f"{view.id} gave it up")

    def body_removed(self, view: View) -> None:
        """End all that the body had asked for. If its own handler removed it, that is left to return first."""
        if self._executing and any(ticket.view is view for ticket in self._executing.tickets):
            return
        for ticket in list(self._live.values()):
            if ticket.view is view:
                self._end(ticket, "cancelled", "removed", f"{view.id} has left the world")
        for ticket in list(self._live.values()):
            after = ticket.request.after
            if ticket.follows and after and after.agent == view.id:
                self._end(ticket, "failed", "after_failed", f"{view.id} has left the world")
            elif ticket.pair_by is not None and ticket.mate == view.id:
                self._end(ticket, "failed", "mate_withdrew", f"{view.id} has left the world")

    def close(self) -> None:
        for ticket in list(self._live.values()):
            self._end(ticket, "cancelled", "closed", "the world was closed")

    def step(self) -> None:
        clock = self._clock
        ready = {}
        for ticket in list(self._live.values()):
            request = ticket.request
            if ticket.let_down:
                self._end(ticket, "failed", "after_failed", ticket.let_down)
            elif request.deadline is not None and clock.passed(request.deadline):
                self._end(ticket, "expired", "expired", f"it had not ended by {request.deadline:.1f} s")
            elif ticket.pair_by is not None and clock.passed(ticket.pair_by):
                hint = "" if request.joint else "; a joint action needs both, so use me.propose"
                self._end(ticket, "expired", "no_mate", f"{ticket.mate} never took part{hint}")
            elif ticket.run or ticket.follows or ticket.pair_by is not None:
                continue
            elif request.earliest is None or clock.reached(request.earliest):
                ready[id(request)] = ticket
        waiting = sorted((t.request for t in ready.values() if not t.ended), key=lambda request: -request.priority)
        for request in self.selection.choose(waiting):
            if not ready[id(request)].ended:
                self._start(ready[id(request)])
        for run in dict.fromkeys(ticket.run for ticket in self._live.values() if ticket.run):
            self._advance(run, clock.dt)

    def _start(self, ticket: Ticket) -> None:
        tickets = [ticket]
        try:
            try:
                action = self._mirror.model.action(ticket.request.action)
            except ContractError as error:
                raise ActionFailed(str(error), code="unknown_action") from None
            if action.joint and not (tickets := self._pair(ticket, action)):
                return
            lead = tickets[0]
            performance = Performance(self._mirror, self._clock, self._faults, lead.view, action, lead.request.args)
        except ActionFailed as failure:
            self._end_all(tickets, "refused", failure.code, failure.reason, about=failure.about)
            return
        for each in tickets:
            if not action.free:
                self._occupy(each)
        if any(each.ended for each in tickets):  # It was overtaken, or the game's code removed a body meanwhile.
            self._end_all(tickets, "failed", "mate_withdrew", "its mate is no longer taking part")
            return
        run = Run(performance, tickets)
        for each in tickets:
            each.run = run
        for each in tickets:
            if not each.ended:  # On hearing of the lead, a listener may have removed the mate.
                self._note("started", each)
        self._advance(run, 0.0)

    def _pair(self, ticket: Ticket, action: Action) -> list[Ticket]:
        """Both halves, the lead's first; or nothing, if this one must wait for the other."""
        request, mate = ticket.request, ticket.mate
        if not is_id(mate) or mate == request.agent:
            raise ActionFailed(f"{action.name} is joint, so it needs another agent as its mate", code="bad_arguments")
        if gone := self._outcomes.get(mate, request.conversation) if request.joint else None:
            raise ActionFailed(f"{mate} is no longer taking part: {gone.reason}", code="mate_withdrew", about=mate)
        for other in self._live.values():
            if other.pair_by is not None and ticket.matches(other):
                other.pair_by = None
                return [ticket, other] if request.joint and request.joint.lead == request.agent else [other, ticket]
        if not action.free:
            self._occupy(ticket)
        ticket.pair_by = request.joint.until if request.joint else self._clock.time + _PATIENCE
        return []

    def _occupy(self, ticket: Ticket) -> None:
        holder = self._bodies.get(ticket.view)
        if holder and holder is not ticket and not ticket.ended:
            # Priority or a policy may start a body's requests out of order, and the newer must still win.
            overtaken = holder.request.number > ticket.request.number and not ticket.scheduled
            loser, winner = (ticket, holder) if overtaken else (holder, ticket)
            newer = show_call(winner.request.action, winner.request.args)
            self._end(loser, "cancelled", "preempted", f"{ticket.view.id} turned to {newer}")
        if not ticket.ended:
            self._bodies[ticket.view] = ticket

    def _advance(self, run: Run, dt: float) -> None:
        lead, action = run.tickets[0], run.performance.action
        if lead.ended:
            return
        self._executing = run
        try:
            try:
                run.performance.advance(dt)
            finally:
                self._executing = None
        except StopIteration as stop:
            for ticket in run.tickets:
                for kind, seconds in action.subscribes.items():
                    self._perception.open(ticket.view, kind, seconds)
            self._end_all(run.tickets, "succeeded", "ok", "", value=stop.value)
        except ActionFailed as failure:
            about = failure.about if is_id(failure.about) else self._mirror.id_of(failure.about)
            self._end_all(run.tickets, "failed", failure.code, failure.reason, about=about)
        except BaseException as error:
            self._end_all(run.tickets, "failed", "crashed", f"{action.name} crashed with {describe_crash(error)}")
            if not isinstance(error, Exception):  # KeyboardInterrupt and its like are the game's to handle.
                raise
            self._faults.crashed(f"the action {action.name}", error, who=lead.view.id)
        for ticket in run.tickets:
            if ticket.view.body.gone:
                self.body_removed(ticket.view)

    def _end(self, ticket: Ticket, state: State, code: str, reason: str) -> None:
        """End one request. A mate's half, paired or still waiting, cannot go on without it."""
        if ticket.ended:
            return
        mates = ticket.run.tickets if ticket.run else []
        if ticket.request.joint and not ticket.run:
            mates = [other for other in self._live.values() if other.pair_by is not None and ticket.matches(other)]
        self._end_all([ticket], state, code, reason)
        if code == "expired":
            self._end_all(mates, state, code, reason)
        else:
            self._end_all(mates, "failed", "mate_withdrew", reason, about=ticket.view.id)
        if ticket.run:
            try:
                ticket.run.performance.stop()
            except Exception as error:
                self._faults.crashed(f"stopping the action {ticket.request.action}", error, who=ticket.view.id)

    def _end_all(
        self,
        tickets: list[Ticket],
        state: State,
        code: str,
        reason: str,
        *,
        value: Any = None,
        about: EntityId | None = None,
    ) -> None:
        tickets = [ticket for ticket in tickets if not ticket.ended]
        for ticket in tickets:  # All are marked first, since a listener may remove a body.
            ticket.ended = True
            del self._live[ticket.view, ticket.request.number]
            self._followers.pop(ticket, None)
            if self._bodies.get(ticket.view) is ticket:
                del self._bodies[ticket.view]
        for ticket in tickets:
            request = ticket.request
            ending = Ending(request.number, state, code, reason, plain(value), about)  # Mates share no list.
            ticket.view.news.endings.append(ending)
            self._outcomes.record(request, ending)
            self._note("ended", ticket, state=state, code=code, reason=reason)
            for follower in list(self._followers):
                after = follower.request.after
                same_action = after and (after.agent, after.action) == (request.agent, request.action)
                if after and same_action and after.conversation in (None, request.conversation):
                    self._release(follower, ending)

    def _release(self, follower: Ticket, ending: Ending) -> None:
        self._followers.pop(follower, None)
        follower.follows = False
        if ending.state != "succeeded" and (after := follower.request.after):
            # Left for `step` to end: a long chain of followers would overflow the stack here.
            follower.let_down = f"{after.agent}'s {after.action} did not succeed"

    def _note(self, kind: Any, ticket: Ticket, **data: Any) -> None:
        request = ticket.request
        self._journal.note(
            kind, request.agent, number=request.number, action=request.action, args=request.own_args, **data
        )
