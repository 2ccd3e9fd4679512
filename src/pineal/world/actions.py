"""The action queue: which requests start, which gives way to which, and the running of them."""

from collections.abc import Callable, Iterable

from pineal.contract.actions import Action, show_call
from pineal.contract.errors import ActionFailed, ContractError
from pineal.contract.values import EPSILON, is_id
from pineal.protocol.deliveries import INTERRUPTED, Ending, State
from pineal.protocol.faults import Faults, describe_crash
from pineal.protocol.requests import Act
from pineal.world.clock import Clock
from pineal.world.entity import Entity
from pineal.world.perception import Perception
from pineal.world.performance import Performance
from pineal.world.ports import Journal, Story
from pineal.world.register import Register
from pineal.world.selection import Selection
from pineal.world.tickets import Run, Ticket
from pineal.world.traffic import Traffic
from pineal.world.view import View

_PATIENCE = 10.0  # Seconds that half of a joint action waits when no conversation says how long.


class ActionQueue:
    def __init__(
        self, traffic: Traffic, perception: Perception, clock: Clock, faults: Faults, journal: Journal
    ) -> None:
        self.selection: Selection[Act] = Selection("actions", faults)
        self._mirror, self._perception, self._clock = traffic.mirror, perception, clock
        self._traffic, self._faults = traffic, faults
        self.register = Register(traffic.mirror, journal)
        self.story: Story | None = None
        self._executing: Run | None = None

    def seat(self, ticket: Ticket) -> None:
        """Give a loaded half of a joint action the body that it held while it waited."""
        if ticket.pair_by is not None:
            self.register.halves[ticket] = None
            if self._takes_body(ticket):
                self.register.bodies[ticket.body] = ticket

    def submit(self, view: View, request: Act, barred: Callable[[Ticket], Ending | None]) -> None:
        """`barred` gives the ending of a request that the game does not allow just now."""
        ticket = self.register.enter(view, request, follows=request.after is not None)
        self.register.note("requested", ticket)
        if ending := barred(ticket):
            self._end(ticket, ending.state, ending.code, ending.reason)
        elif request.after:
            if earlier := self.register.outcomes.get(request.after.agent, request.after.conversation):
                self.register.release(ticket, earlier)
            elif request.after.agent not in self._mirror.views:
                self._end(ticket, "failed", "after_failed", f"there is no agent {request.after.agent!r} to follow")

    def cancel(self, view: View, number: int) -> None:
        if (ticket := self.register.live.get((view, number))) and not ticket.committed:
            self._end(ticket, "cancelled", "cancelled", f"{view.id if number > 0 else 'the game'} gave it up")

    def interrupt(self, which: Callable[[Ticket], bool], reason: str, body: Entity | None = None) -> None:
        """With `body`, only the tickets that concern it are tried."""
        tickets = self.register.concerning(body) if body else self.register.live.values()
        for ticket in [ticket for ticket in tickets if which(ticket) and not ticket.committed]:
            if ticket.run and ticket.run is self._executing:
                ticket.run.cut_short = ticket, reason
            else:
                self._end(ticket, "cancelled", INTERRUPTED, reason)

    def body_removed(self, body: Entity) -> None:
        """End all that it did or had asked for. If its own handler removed it, that is left to return first."""
        if self._executing and any(body in (each.body, each.view.body) for each in self._executing.tickets):
            return
        for ticket in self.register.concerning(body):
            self._end(ticket, "cancelled", "removed", f"{body.id} has left the world")
        for ticket in self.register.waiting_for_others():
            after = ticket.request.after
            if ticket.follows and after and after.agent == body.id:
                self._end(ticket, "failed", "after_failed", f"{body.id} has left the world")
            elif ticket.pair_by is not None and ticket.mate == body.id:
                self._end(ticket, "failed", "mate_withdrew", f"{body.id} has left the world")

    def close(self, reason: str) -> None:
        for ticket in list(self.register.live.values()):
            self._end(ticket, "cancelled", "closed", reason)

    def _of(self, view: View | None) -> list[Ticket]:
        """One agent's tickets for its turn, or with None, those of all who live by steps."""
        if view:
            return [ticket for ticket in self.register.concerning(view.body) if ticket.view is view]
        tickets, turn_takers = self.register.live.values(), self._mirror.roster.turn_takers
        return [ticket for ticket in tickets if ticket.view not in turn_takers] if turn_takers else list(tickets)

    def prepare(self, view: View | None) -> None:
        """Before any new request: take the endings that the game has reported, and restart what a save caught.

        A report is taken whoever's turn it is, since the game may wait for that deed before it gives another turn.
        """
        for ticket in list(self.register.live.values()):
            due = ticket.saved and (ticket.view is view if view else ticket.view.last_turn is None)
            if due and not ticket.ended and ticket.pair_by is None:
                self._start(ticket)
            elif ticket.run and ticket.run.performance.reported:
                self._advance(ticket.run, 0.0)

    def step(self) -> None:
        tickets = self._of(None)
        ready = {id(ticket.request): ticket for ticket in self._ready(tickets)}
        for request in self.selection.choose([ticket.request for ticket in ready.values()]):
            if not ready[id(request)].ended:
                self._start(ready[id(request)])
        for run in dict.fromkeys(ticket.run for ticket in self._of(None) if ticket.run):
            view = run.tickets[0].view  # A joint action goes at its lead's pace.
            if view.last_turn is None:
                dt = run.pay() + self._clock.dt
                if view.period and dt + EPSILON < min(view.period, run.performance.can_wait):
                    run.owe(dt)
                else:
                    self._advance(run, dt)
        for ticket in tickets:
            if ticket.ended:
                ticket.run = None  # The two are a cycle, which would wait for the garbage collector.

    def begin_turn(self, view: View) -> list[Ticket]:
        """Start the agent's newest request for each body. Returns those that take up the turn."""
        ready = self._ready(self._of(view))
        newest = {t.body: t for t in sorted(ready, key=lambda ticket: ticket.order) if self._takes_body(t)}
        for ticket in ready:
            if self._takes_body(ticket) and newest[ticket.body] is not ticket:
                self._overtake(ticket, newest[ticket.body])
            elif not ticket.ended:
                self._start(ticket)
        busy = (ticket for ticket in (*ready, *self._of(view)) if ticket.run or ticket.pair_by is not None)
        return [ticket for ticket in dict.fromkeys(busy) if self._takes_body(ticket)]

    def finish_turn(self, view: View, dt: float) -> None:
        for ticket in self._of(view):
            if ticket.run and ticket is ticket.run.tickets[0]:
                self._advance(ticket.run, dt)

    def _takes_body(self, ticket: Ticket) -> bool:
        action = self._mirror.model.find_action(ticket.request.action)
        return action is not None and not action.free

    def _ready(self, tickets: Iterable[Ticket]) -> list[Ticket]:
        """End those that can wait no longer, and return those that may start, highest priority first."""
        clock, ready = self._clock, []
        for ticket in tickets:
            request = ticket.request
            if ticket.ended or ticket.committed:
                continue
            if ticket.let_down:
                self._end(ticket, "failed", "after_failed", ticket.let_down)
            elif request.body is not None and not self._commands(ticket):
                reason = f"{request.agent} does not command {request.body}"
                self._end(ticket, "failed" if ticket.run else "refused", "not_allowed", reason)
            elif request.deadline is not None and clock.passed(request.deadline):
                self._end(ticket, "expired", "expired", f"it had not ended by {request.deadline:.1f} s")
            elif ticket.pair_by is not None and clock.passed(ticket.pair_by):
                hint = "" if request.joint else "; a joint action needs both, so use me.propose"
                self._end(ticket, "expired", "no_mate", f"{ticket.mate} never took part{hint}")
            elif ticket.run or ticket.follows or ticket.pair_by is not None:
                continue
            elif request.earliest is None or clock.reached(request.earliest):
                ready.append(ticket)
        return sorted((ticket for ticket in ready if not ticket.ended), key=lambda ticket: -ticket.request.priority)

    def _commands(self, ticket: Ticket) -> bool:
        rule, body = ticket.view.body.kind.commands, ticket.body
        return body.id == ticket.request.body and rule is not None and self._mirror.holds_of(rule, ticket.view.id, body)

    def _must_wait(self, ticket: Ticket) -> bool:
        """Whether its body is in the middle of what cannot be interrupted. Only the newest request goes on waiting."""
        holder = self.register.bodies.get(ticket.body)
        if holder is None or not holder.committed or not self._takes_body(ticket):
            return False
        rival = self.register.next.get(ticket.body, ticket)
        older, self.register.next[ticket.body] = sorted((rival, ticket), key=lambda each: each.order)
        if rival is not ticket:
            self._overtake(older, self.register.next[ticket.body])
        return True

    def _start(self, ticket: Ticket) -> None:
        if self._must_wait(ticket):
            return
        if self.register.next.get(ticket.body) is ticket:
            del self.register.next[ticket.body]
        tickets = [ticket]
        try:
            try:
                action = self._mirror.model.action(ticket.request.action)
            except ContractError as error:
                raise ActionFailed(str(error), code="unknown_action") from None
            if action.joint and not (tickets := self._pair(ticket, action)):
                return
            lead = tickets[0]
            parts = self._traffic, self._clock, self._faults, self.story
            performance = Performance(*parts, lead.view, lead.body, action, lead.request.args, lead.saved)
        except ActionFailed as failure:
            self.register.end(
                tickets, "failed" if ticket.saved else "refused", failure.code, failure.reason, about=failure.about
            )
            return
        for each in tickets:
            if not action.free:
                self._occupy(each)
        if any(each.ended for each in tickets):  # It was overtaken, or the game's code removed a body meanwhile.
            self.register.end(tickets, "failed", "mate_withdrew", "its mate is no longer taking part")
            return
        run = Run(performance, tickets, owed=(lead.saved or {}).get("owed", 0.0))
        for each in tickets:
            each.run = run
        for each in tickets:
            if not each.ended and not each.saved:  # On hearing of the lead, a listener may have removed the mate.
                self.register.note("started", each)
            each.saved = None
        self._advance(run, 0.0)

    def _pair(self, ticket: Ticket, action: Action) -> list[Ticket]:
        """Both halves, the lead's first; or nothing, if this one must wait for the other."""
        request, mate = ticket.request, ticket.mate
        if request.body is not None:
            raise ActionFailed(f"{action.name} is joint, so only an agent's own body can do it", code="not_allowed")
        if not is_id(mate) or mate == request.agent:
            raise ActionFailed(f"{action.name} is joint, so it needs another agent as its mate", code="bad_arguments")
        if gone := self.register.outcomes.get(mate, request.conversation) if request.joint else None:
            raise ActionFailed(f"{mate} is no longer taking part: {gone.reason}", code="mate_withdrew", about=mate)
        for other in self.register.halves:
            if other.pair_by is not None and ticket.matches(other):
                other.pair_by = None
                return [ticket, other] if request.joint and request.joint.lead == request.agent else [other, ticket]
        if not action.free:
            self._occupy(ticket)
        ticket.pair_by = request.joint.until if request.joint else self._clock.time + _PATIENCE
        if not ticket.ended:
            self.register.halves[ticket] = None
        return []

    def _occupy(self, ticket: Ticket) -> None:
        holder = self.register.bodies.get(ticket.body)
        if holder and holder is not ticket and not ticket.ended:
            # Priority or a policy may start a body's requests out of order, and the newer must still win.
            overtaken = holder.committed or (holder.order > ticket.order and not ticket.scheduled)
            self._overtake(*((ticket, holder) if overtaken else (holder, ticket)))
        if not ticket.ended:
            self.register.bodies[ticket.body] = ticket

    def _overtake(self, loser: Ticket, winner: Ticket) -> None:
        newer = show_call(winner.request.action, winner.request.args)
        self._end(loser, "cancelled", "preempted", f"{loser.body.id} turned to {newer}")

    def _advance(self, run: Run, dt: float) -> None:
        lead, action = run.tickets[0], run.performance.action
        if lead.ended:
            return
        outer, self._executing = self._executing, run
        try:
            try:
                run.performance.advance(dt, in_turn=lead.view.last_turn is not None)
            finally:
                self._executing = outer
        except StopIteration as stop:
            for ticket in run.tickets:
                for kind, seconds in action.subscribes.items():
                    self._perception.open(ticket.view, kind, seconds)
            self.register.end(run.tickets, "succeeded", "ok", "", value=stop.value)
        except ActionFailed as failure:
            about = failure.about if is_id(failure.about) else self._mirror.id_of(failure.about)
            self.register.end(run.tickets, "failed", failure.code, failure.reason, about=about)
        except BaseException as error:
            reason = f"{action.name} crashed with {describe_crash(error)}"
            self.register.end(run.tickets, "failed", "crashed", reason)
            if not isinstance(error, Exception):  # KeyboardInterrupt and its like are the game's to handle.
                raise
            self._faults.crashed(f"the action {action.name}", error, who=lead.view.id)
        for ticket in run.tickets:
            for body in dict.fromkeys((ticket.body, ticket.view.body)):
                if body.gone:
                    self.body_removed(body)
        if run.cut_short:
            self._end(run.cut_short[0], "cancelled", INTERRUPTED, run.cut_short[1])

    def _end(self, ticket: Ticket, state: State, code: str, reason: str) -> None:
        """End one request. A mate's half, paired or still waiting, cannot go on without it."""
        if not ticket.ended and ticket.run and ticket.run.owed and code != "closed" and not ticket.body.gone:
            self._advance(ticket.run, ticket.run.pay())  # A distant body stops where a near one would have.
        if not ticket.ended and ticket.run and ticket.run.performance.reported and ticket.run is not self._executing:
            self._advance(ticket.run, 0.0)  # The game's word came first.
        if ticket.ended:
            return
        mates = ticket.run.tickets if ticket.run else []
        if ticket.request.joint and not ticket.run:
            mates = [other for other in self.register.halves if other.pair_by is not None and ticket.matches(other)]
        self.register.end([ticket], state, code, reason)
        if code == "expired":
            self.register.end(mates, state, code, reason)
        else:
            self.register.end(mates, "failed", "mate_withdrew", reason, about=ticket.view.id)
        if ticket.run:
            try:
                ticket.run.performance.stop()
            except Exception as error:
                self._faults.crashed(f"stopping the action {ticket.request.action}", error, who=ticket.view.id)
