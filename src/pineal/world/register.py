"""The requests for actions that are live. Every one that enters leaves with exactly one ending."""

import itertools
from typing import Any

from pineal.contract.values import EntityId, plain
from pineal.protocol.deliveries import Ending, State
from pineal.protocol.requests import Act
from pineal.world.entity import Entity
from pineal.world.mirror import Mirror
from pineal.world.ports import Journal
from pineal.world.tickets import Outcomes, Ticket
from pineal.world.view import View


class Register:
    def __init__(self, mirror: Mirror, journal: Journal) -> None:
        self._mirror, self._journal = mirror, journal
        self.live: dict[tuple[View, int], Ticket] = {}  # In order of arrival.
        self.bodies: dict[Entity, Ticket] = {}  # What each body is taken up with.
        self.next: dict[Entity, Ticket] = {}  # What waits for a body whose action cannot be interrupted.
        self.halves: dict[Ticket, None] = {}  # Of joint actions: those that wait for their mates, or once did.
        self._by_body: dict[Entity, list[Ticket]] = {}
        self.outcomes = Outcomes()
        self._arrivals = itertools.count()
        self._followers: dict[Ticket, None] = {}

    def enter(self, view: View, request: Act, *, follows: bool) -> Ticket:
        body = None if request.body is None else self._mirror.entities.get(request.body)
        ticket = Ticket(view, request, next(self._arrivals), body or view.body, follows)
        self.live[view, request.number] = ticket
        for each in {view.body, ticket.body}:
            self._by_body.setdefault(each, []).append(ticket)
        ticket.deed = view.deeds.get(request.number)
        if follows:
            self._followers[ticket] = None
        return ticket

    def concerning(self, body: Entity) -> list[Ticket]:
        """Those that it does, or that its mind has asked for."""
        return list(self._by_body.get(body, ()))

    def waiting_for_others(self) -> list[Ticket]:
        return sorted((*self._followers, *self.halves), key=lambda ticket: ticket.order)

    def end(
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
            del self.live[ticket.view, ticket.request.number]
            self._followers.pop(ticket, None)
            self.halves.pop(ticket, None)
            for body in {ticket.view.body, ticket.body}:
                self._by_body[body].remove(ticket)
                if not self._by_body[body]:
                    del self._by_body[body]
            for places in (self.bodies, self.next):
                if places.get(ticket.body) is ticket:
                    del places[ticket.body]
        for ticket in tickets:
            request = ticket.request
            own = plain(value)  # Mates share no list.
            ending = ticket.ending = Ending(request.number, state, code, reason, own, about)
            ticket.view.end(ending)
            self.outcomes.record(request, ending)
            self.note("ended", ticket, state=state, code=code, reason=reason)
            for follower in list(self._followers):
                after = follower.request.after
                same_action = after and (after.agent, after.action) == (request.agent, request.action)
                if after and same_action and after.conversation in (None, request.conversation):
                    self.release(follower, ending)

    def release(self, follower: Ticket, ending: Ending) -> None:
        after = follower.request.after
        if after and after.patient and ending.called_off and ending.code != "removed":
            return
        self._followers.pop(follower, None)
        follower.follows = False
        if ending.state != "succeeded" and after:
            # Left for the queue to end: a long chain of followers would overflow the stack here.
            follower.let_down = f"{after.agent}'s {after.action} did not succeed"

    def note(self, kind: Any, ticket: Ticket, **data: Any) -> None:
        request = ticket.request
        if request.body is not None:
            data["body"] = request.body
        self._journal.note(
            kind, request.agent, number=request.number, action=request.action, args=request.own_args, **data
        )
