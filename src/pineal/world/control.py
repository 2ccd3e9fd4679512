"""The game in charge: its own requests in a body's name, its orders, stuns and cutscenes."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from msgspec.structs import replace

from pineal.contract.actions import bind, show_call
from pineal.contract.errors import ActionFailed, ContractError
from pineal.contract.kinds import INSIDE
from pineal.contract.model import ActionRef
from pineal.contract.types import Parameter
from pineal.contract.values import EPSILON, EntityId, Reference, id_order, is_id, plain
from pineal.protocol.acl import Message, Report
from pineal.protocol.deliveries import INTERRUPTED, Adopt, Ending, Interrupt, Route, Suspend, Withdraw
from pineal.protocol.explanation import Explanation
from pineal.protocol.limits import TOO_LARGE, TOO_MUCH, is_too_large
from pineal.protocol.requests import Act, Cancel, Release, Request, Say
from pineal.world.actions import ActionQueue
from pineal.world.claims import Claims
from pineal.world.clock import Clock
from pineal.world.deeds import Deed
from pineal.world.entity import Entity
from pineal.world.mirror import Mirror
from pineal.world.tickets import Ticket
from pineal.world.view import View


class Control:
    def __init__(self, mirror: Mirror, clock: Clock, actions: ActionQueue, claims: Claims) -> None:
        self._mirror, self._clock, self._actions, self._claims = mirror, clock, actions, claims
        self.asked: dict[View, list[Request]] = {}  # By the game, and not yet taken.
        self.suspended: dict[Entity, float] = {}  # Until when.
        self.interrupted: dict[Entity, None] = {}  # Their minds have not been told, and may still ask for more.

    # Requests.

    def _post(self, view: View, make: Callable[[int], Request]) -> int:
        view.last_given -= 1
        self.asked.setdefault(view, []).append(make(view.last_given))
        return view.last_given

    def deed(self, view: View, number: int, action: str, args: tuple[Any, ...]) -> Deed:
        return view.expect(number, Deed(action, args, lambda: self._cancel(view, number)))

    def _cancel(self, view: View, number: int) -> None:
        if not self._take_back(view, lambda request: request.number == number, "cancelled", "the game gave it up"):
            self._post(view, lambda n: Cancel(view.id, n, number))

    def _take_back(self, view: View, which: Callable[[Request], bool], code: str, reason: str) -> bool:
        """End requests that the world has not yet taken. False if there are none."""
        found = list(filter(which, self.asked.get(view, ())))
        for request in found:
            self.asked[view].remove(request)
            view.end(Ending(request.number, "cancelled", code, reason))
        return bool(found)

    def _bind(self, name: str, parameters: tuple[Parameter, ...], args: tuple[Any, ...]) -> tuple[Any, ...]:
        """The game's arguments as they travel. One that cannot fit is the game's mistake, and is raised."""
        sent = [plain(arg.points if isinstance(arg, Route) else arg, self._reference) for arg in args]
        for index, (parameter, arg) in enumerate(zip(parameters, args, strict=False)):
            if parameter.type.form == "entity" and is_id(arg) and (entity := self._mirror.find(arg)):
                sent[index] = entity.id
        try:
            bind(name, parameters, tuple(sent))
        except ActionFailed as failure:
            raise ContractError(failure.reason) from None
        return tuple(sent)

    def _reference(self, value: Any) -> Any:
        """The game may name an entity by its object, or by a belief from `World.view`."""
        return value.id if isinstance(value, Reference) else self._mirror.stand_in(value)

    def request(self, view: View, ref: ActionRef, args: tuple[Any, ...]) -> Deed:
        action = self._mirror.model.action(ref)
        sent = self._bind(action.name, action.parameters, args)
        return self.deed(view, self._post(view, lambda n: Act(view.id, n, action.name, sent)), action.name, sent)

    def say(self, view: View, content: Any, to: list[EntityId] | None, channel: str) -> Deed:
        self._mirror.model.channel(channel)
        told = plain(content, lambda part: self._report(view, part))
        if is_too_large(told):
            deed = Deed("say", (content,), lambda: None)
            deed._ending = Ending(0, "refused", TOO_LARGE, TOO_MUCH)
            return deed
        receivers = None if to is None else tuple(sorted(to, key=id_order))

        def make(number: int) -> Say:
            return Say(
                view.id, number, Message("inform", view.id, receivers, told, channel, "tell", f"{view.id}{number}")
            )

        return self.deed(view, self._post(view, make), "say", (content,))

    def _report(self, view: View, part: Any) -> Any:
        """A speaker can pass on only what it believes."""
        id = self._reference(part)
        if id is None or not is_id(id) or (known := view.belief(id)) is None:
            return part if isinstance(part, Report) else id
        public = (name for name in known.values if known.kind.properties[name].access == "public")
        values = {
            name: known.values[name]
            for name in public
            if not (name in ("pos", INSIDE) and (known.missing or known.elsewhere))
        }
        times = {name: self._clock.time if name in (known.live or ()) else known.time for name in values}
        return Report(id, known.kind.name, values, times)

    def take(self, only: View | None) -> Iterator[tuple[View, Request]]:
        """What the game has asked of one body for its turn, or with None, of all who live by steps."""
        for view in [view for view in self.asked if (view is only if only else view.last_turn is None)]:
            yield from ((view, request) for request in self.asked.pop(view, ()) if not view.body.gone)

    def must_look(self) -> list[View]:
        """Those whose request would be refused only because they have had no chance to perceive what it names."""

        def behind(view: View, request: Request) -> bool:
            named = filter(is_id, request.args) if isinstance(request, Act) else ()
            strange = any(id in self._mirror.entities and not view.belief(id) for id in named)
            return strange or not view.has_looked

        stepping = ((view, requests) for view, requests in self.asked.items() if view.last_turn is None)
        return [view for view, requests in stepping if any(behind(view, request) for request in requests)]

    # Orders.

    def adopt(
        self,
        view: View,
        goal: str,
        parameters: tuple[Parameter, ...],
        args: tuple[Any, ...],
        priority: float | None,
        brief: Callable[[Entity], object],
    ) -> Deed:
        """`brief` tells the agent of an entity that the order names, and that it does not know or has lost."""
        sent = self._bind(goal, parameters, args)
        strangers = []
        for parameter, value in zip(parameters, sent, strict=False):
            for wanted, id in parameter.type.entities(value):
                entity, known = self._mirror.entities.get(id), view.belief(id)
                believed = entity or known
                if believed is None or not believed.kind.is_a(wanted.kinds):
                    found = "is not in the world" if believed is None else f"is of the class {believed.kind.name}"
                    raise ContractError(f"{goal}'s {parameter.name} must be {wanted}, but {id!r} {found}")
                if entity and entity is not view.body and (known is None or known.missing or known.elsewhere):
                    strangers.append(entity)
        for stranger in strangers:
            brief(stranger)
        view.last_given = number = view.last_given - 1
        view.news.commands.append(Adopt(number, goal, sent, priority))
        return view.expect(number, Deed(goal, sent, lambda: view.news.commands.append(Withdraw(number))))

    # Stuns and cutscenes.

    def interrupt(self, body: Entity, seconds: float) -> None:
        reason = f"{body.id} was interrupted"
        view, holder = self._mirror.views.get(body.id), self._actions.register.bodies.get(body)
        # A plan that was started again would ask a second time for what cannot be interrupted.
        if not (holder and holder.committed and holder.view is view and holder.request.number > 0):
            self.interrupted[body] = None
            if view:
                view.news.commands.append(Interrupt())
        if view:
            self._take_back(view, lambda request: isinstance(request, Act), INTERRUPTED, reason)
        if seconds:
            self._hold(body, (self._clock.time if view is None or view.last_turn is None else view.last_turn) + seconds)
        self._actions.interrupt(lambda t: t.body is body or (seconds > 0 and _is_minds(t, body)), reason, body)

    def suspend(self, body: Entity) -> None:
        self._hold(body, math.inf)
        self._actions.interrupt(lambda ticket: _is_minds(ticket, body), f"{body.id} was suspended", body)

    def _hold(self, body: Entity, until: float) -> None:
        """Call this before ending any action: that runs the game's code, which may resume or remove the body."""
        self.suspended[body] = max(until, self.suspended.get(body, until))
        self.interrupted[body] = None
        if view := self._mirror.views.get(body.id):
            view.news.commands.append(Suspend(True))
            self._claims.release_all(view, self._claims_in_use(view))

    def _claims_in_use(self, view: View) -> list[int]:
        """Those on an entity that an action which cannot be interrupted is still working on."""
        held, tickets = self._claims.held.get(view, {}), self._actions.register.concerning(view.body)
        named = [arg for t in tickets if t.view is view and t.committed for arg in t.request.args if is_id(arg)]
        return [number for number, entity in held.items() if entity.id in named]

    def release(self, view: View, request: Release) -> None:
        """One that is in use is put back among the game's own requests, to be tried again."""
        if request.target in self._claims_in_use(view):
            self.asked.setdefault(view, []).append(request)
        else:
            self._claims.release(view, request.target)

    def resume(self, body: Entity) -> None:
        if self.suspended.pop(body, None) is not None and (view := self._mirror.views.get(body.id)):
            view.news.commands.append(Suspend(False))

    def end_stuns(self) -> None:
        for body in [body for body, until in self.suspended.items() if self._clock.reached(until)]:
            if (view := self._mirror.views.get(body.id)) is None or view.last_turn is None:
                self.resume(body)

    def count_turn(self, view: View, dt: float, now: float) -> None:
        """For one who takes turns, a stun is spent in its own turns, however the clock has run between them."""
        if (until := self.suspended.get(view.body)) is not None:
            left = until - (now if view.last_turn is None else view.last_turn)
            self.suspended[view.body] = now + left - dt
            if left <= EPSILON:
                self.resume(view.body)

    def barred(self, ticket: Ticket) -> Ending | None:
        """How a mind's request ends, if the game has its body just now."""
        for body in (ticket.body, ticket.view.body) if ticket.request.number > 0 else ():
            if body in self.interrupted:
                return Ending(0, "cancelled", INTERRUPTED, f"{body.id} was interrupted")
            if body in self.suspended:
                return Ending(0, "refused", "suspended", f"{body.id} is suspended")
        return None

    def amend(self, why: Explanation) -> Explanation:
        """A mind's account of the present, with what it has not heard yet, and what its body does in spite of it."""
        if (body := self._mirror.entities.get(why.agent)) is None:
            return why
        suspended = f"{body.id} is suspended by the game."
        blank = replace(why, goal=None, action=None, args=(), chain=(), waiting=None, body=None)
        if (ticket := self._actions.register.bodies.get(body)) and ticket.run and ticket.view.body is body:
            action, args, given = ticket.request.action, ticket.request.own_args, ticket.request.number < 0
            if given or (ticket.committed and (body in self.suspended or (why.action, why.args) != (action, args))):
                cause = "the game asked for it" if given else "that cannot be interrupted"
                verdict = f'{body.id} is doing "{show_call(action, args)}", since {cause}.'
                return replace(blank, action=action, args=args, verdict=verdict)
        if body in self.suspended:
            return replace(blank, background=(), verdict=suspended)
        return replace(why, verdict=f"{body.id} has just been resumed.") if why.verdict == suspended else why

    def drop(self, body: Entity, view: View | None, code: str, reason: str) -> None:
        """The body has left the world, or the world has closed."""
        self.suspended.pop(body, None)
        self.interrupted.pop(body, None)
        if view:
            self.asked.pop(view, None)
            self._claims.release_all(view)
            for number in [number for number in view.deeds if (view, number) not in self._actions.register.live]:
                view.end(Ending(number, "cancelled", code, reason))


def _is_minds(ticket: Ticket, body: Entity) -> bool:
    """Whether a mind asked for it, either this body's own or one that commands it."""
    return ticket.request.number > 0 and (body is ticket.body or body is ticket.view.body)
