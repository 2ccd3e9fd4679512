"""Carries out what a host asks for one agent, and gives each request exactly one ending."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from pineal.contract.actions import Action, show_call
from pineal.contract.errors import ActionFailed, ContractError
from pineal.contract.values import EntityId, id_order, is_id, show
from pineal.hosts.remote.arguments import action_named, arguments_of
from pineal.mind import acting, arguments, by_hand
from pineal.mind.exchange import Exchange
from pineal.mind.link import Handle, Hold
from pineal.mind.memory import Belief
from pineal.mind.proposals import Offer
from pineal.mind.runtime import Runtime
from pineal.mind.tasks import Future
from pineal.protocol import acl, requests
from pineal.protocol.acl import Message
from pineal.protocol.deliveries import Ending, Route, State
from pineal.protocol.dialogues import OPEN
from pineal.protocol.explanation import Explanation, Reason
from pineal.protocol.limits import TOO_LARGE, TOO_MUCH, is_too_large
from pineal.protocol.wire import minds as wire
from pineal.protocol.wire.terms import Ended, ident
from pineal.protocol.wire.values import to_wire

_MOST_KEPT = 1000  # Messages that can still be answered.
_LOOK_AGAIN = 1.0  # Seconds.


@dataclass(eq=False)
class _Errand:
    id: EntityId
    cancel: Callable[[], object] = lambda: None
    asked: wire.Do | None = None
    args: tuple[Any, ...] = ()
    since: float = 0.0
    offer: Offer | None = None  # While it is a proposal of the agent's own.


class Errands:
    """`endings` belongs to the session. All but `file` is to be called while the agent is awake."""

    def __init__(self, runtime: Runtime, endings: list[Ended]) -> None:
        self._runtime, self._endings = runtime, endings
        self._open: dict[EntityId, _Errand] = {}
        self._claims: dict[EntityId, Hold] = {}
        self._mail: dict[int, Message] = {}
        self._numbers: Iterator[int] = itertools.count(1)
        self._prefix = f"{runtime.id}-{runtime.birth}-joint-"  # Of the conversations that a `do` opens.

    def __contains__(self, id: EntityId) -> bool:
        return id in self._open

    def take(self, request: wire.Request) -> None:
        errand = self._open[ident(request.id)] = _Errand(ident(request.id))
        try:
            getattr(self, f"_{type(request).__name__.lower()}")(errand, request)
        except ActionFailed as failure:
            self._end(errand, "refused", failure.code, failure.reason)
        except (ContractError, TypeError, ValueError) as error:
            self._end(errand, "refused", "bad_arguments", str(error))

    def call_off(self) -> None:
        """Its host has gone."""
        for errand in list(self._open.values()):
            errand.cancel()
        for hold in self._claims.values():
            hold.drop()

    def abandon(self, code: str, reason: str) -> None:
        """The agent has gone."""
        for errand in list(self._open.values()):
            self._end(errand, "cancelled", code, reason)

    def _end(self, errand: _Errand, state: State, code: str = "ok", reason: str = "", value: Any = None) -> None:
        if self._open.get(errand.id) is not errand:
            return
        del self._open[errand.id]
        self._endings.append(
            Ended(id=errand.id, state=state, code=to_wire(code), reason=to_wire(reason), value=to_wire(value))
        )
        if errand.asked:
            runtime, what = self._runtime, show_call(errand.asked.action, errand.args)
            runtime.intentions.changed = True
            if state != "cancelled":
                failure = f'"{what}" failed at {runtime.memory.now:.1f} s, since {reason}'
                runtime.trace.failure = None if state == "succeeded" else failure

    def _follow(self, errand: _Errand, ended: Future, result: Callable[[Any], Any] = lambda value: value) -> None:
        def end() -> None:
            ending: Ending = ended.value
            value = result(ending.value) if ending.state == "succeeded" else None
            self._end(errand, ending.state, ending.code, ending.reason, value)

        ended.then(end)

    def _post(self, errand: _Errand, request: requests.Request, result: Callable[[Any], Any] = lambda v: v) -> None:
        self._follow(errand, self._runtime.link.ending(request.number), result)

    # Acting.

    def _do(self, errand: _Errand, asked: wire.Do) -> None:
        runtime = self._runtime
        errand.asked, errand.since, runtime.intentions.changed = asked, runtime.memory.now, True
        action = action_named(runtime.model, asked.action)
        args = errand.args = arguments_of(action, asked.args)
        body = None if ident(asked.body) == runtime.id else ident(asked.body)
        if not action.free and body is None:
            for other in [other for other in self._open.values() if other.offer and not other.offer._half]:
                self._withdraw(other, "preempted", f"{runtime.id} turned to {show_call(action.name, args)}")
        if action.joint and body is None:
            self._propose(errand, action, args)
            return
        options = {"priority": asked.priority, "earliest": asked.earliest, "deadline": asked.deadline, "body": body}
        handle: Handle = runtime.weighed(action.name, args, options)
        errand.cancel = handle.cancel
        handle._release()
        self._follow(errand, handle._ended)

    def _cancel(self, errand: _Errand, asked: wire.Cancel) -> None:
        if target := self._open.get(ident(asked.target)):
            target.cancel()
        self._end(errand, "succeeded")

    # Joint actions.

    def _propose(self, errand: _Errand, action: Action, args: tuple[Any, ...]) -> None:
        runtime = self._runtime
        acting.check_mate(runtime, action.name, args)
        for exchange in runtime.talk.responder.exchanges.values():
            if exchange.opener and exchange.stage == OPEN and self._mirrors(exchange.opener, errand):
                self._agree(errand, exchange.opener)
                return
        told = (args[0], *arguments.to_send(runtime.memory, action.parameters[1:], args[1:]))
        name = self._prefix + runtime.talk.new_conversation()
        by_hand.send(runtime, Message("propose", "", args[:1], {"name": action.name, "args": told}, conversation=name))
        offer = runtime.talk.calls[name, args[0]]
        assert isinstance(offer, Offer)
        errand.offer, errand.cancel = offer, lambda: self._withdraw(errand, "cancelled", f"{runtime.id} gave it up")

    def _mirrors(self, message: Message, errand: _Errand) -> bool:
        """Whether it proposes the very joint action that the errand asks for."""
        if not (errand.asked and (message.protocol, message.performative) == ("propose", "propose")):
            return False
        if message.overheard or not acl.is_call(content := message.content) or content["name"] != errand.asked.action:
            return False
        return bool((message.sender, *self._runtime.to_world(tuple(content["args"][1:]))) == errand.args)

    def _withdraw(self, errand: _Errand, code: str, reason: str) -> None:
        if errand.offer and errand.offer._half:  # The world has the last word on how that ends.
            errand.offer._half.cancel()
        elif errand.offer:
            errand.offer.abandon(though_accepted=True)
            self._end(errand, "cancelled", code, reason)

    def sort_mail(self) -> bool:
        """Deal with the messages about its own proposals, which its host need not see. False if there are none."""
        runtime = self._runtime
        if not (runtime.has_talked and runtime.talk.inbox.has_unread):
            return False
        offers = [errand for errand in self._open.values() if errand.offer]

        def concerns(message: Message) -> bool:
            return message.conversation.startswith(self._prefix) or any(self._mirrors(message, e) for e in offers)

        for message in (mail := runtime.talk.inbox.take(concerns)):
            said_in = message.conversation, message.sender
            if errand := next((e for e in offers if e.offer and (e.offer.id, e.offer.who) == said_in), None):
                self._hear_answer(errand, message)
            elif errand := next((e for e in offers if e.offer and self._mirrors(message, e)), None):
                self._cross(errand, message)
        return bool(mail)

    def _hear_answer(self, errand: _Errand, message: Message) -> None:
        assert errand.offer
        if half := errand.offer._half:
            self._follow(errand, half._ended)
        elif failure := acl.failure_in(message):
            self._end(errand, "expired" if failure.code == "timeout" else "refused", failure.code, failure.reason)

    def _cross(self, errand: _Errand, message: Message) -> None:
        """Each has asked the other. The lower id's proposal stands, as between any two minds."""
        runtime, offer = self._runtime, errand.offer
        assert offer
        if offer._half or errand.id not in self._open or id_order(runtime.id) < id_order(message.sender):
            runtime.talk.reply(message, None, f"{runtime.id} has proposed the same")
            return
        errand.offer = None
        offer.abandon(though_accepted=True)
        self._agree(errand, message)
        runtime._settle()

    def _agree(self, errand: _Errand, message: Message) -> None:
        """The errand ends when what has been agreed to does."""
        runtime = self._runtime
        exchange = runtime.talk.responder.find(message.sender, message.conversation)
        if exchange is None or exchange.over.done or exchange.stage != OPEN:
            self._end(errand, "refused", "too_late", f"{message.sender} no longer waits for an answer")
            return
        runtime.talk.inbox.withdraw(message)
        errand.cancel = lambda: exchange.end(ActionFailed(f"{runtime.id} gave it up", code="cancelled"))
        runtime.talk.reply(message, None, None)
        exchange.over.then(lambda: self._conclude(errand, exchange))
        self._watch(errand, exchange)

    def _conclude(self, errand: _Errand, exchange: Exchange) -> None:
        performative, content = exchange.last or ("failure", None)
        if failure := acl.failure_in(Message(performative, self._runtime.id, content=content)):
            state: State = "cancelled" if failure.code in ("cancelled", "preempted") else "failed"
            self._end(errand, state, failure.code, failure.reason)
        else:
            self._end(errand, "succeeded", value=content if performative == "inform" else None)

    def _watch(self, errand: _Errand, exchange: Exchange) -> None:
        """A proposal that had to wait its turn is never concluded if its sender falls silent."""
        now = self._runtime.memory.now
        if exchange.intention is None and now > exchange.until:
            self._end(errand, "expired", "expired", "the other agent has stopped asking")
        elif self._open.get(errand.id) is errand:
            self._runtime.scheduler.at(max(exchange.until, now) + _LOOK_AGAIN, lambda: self._watch(errand, exchange))

    # Talking.

    def file(self, message: Message) -> int:
        """The number by which its host can answer it."""
        self._mail[number := next(self._numbers)] = message
        if len(self._mail) > _MOST_KEPT:
            del self._mail[next(iter(self._mail))]
        return number

    def _content(self, content: Any) -> Any:
        if is_too_large(content):
            raise ActionFailed(TOO_MUCH, code=TOO_LARGE)
        return self._with_beliefs(content)

    def _with_beliefs(self, content: Any) -> Any:
        if type(content) is list:
            return [self._with_beliefs(item) for item in content]
        if type(content) is not dict:
            return content
        if content.keys() != {"$entity"}:
            return {key: self._with_beliefs(item) for key, item in content.items()}
        if not is_id(id := ident(content["$entity"])) or id not in self._runtime.memory.records:
            raise ActionFailed(f"{self._runtime.id} knows of nothing called {show(id)}", code="unknown_target")
        return Belief(self._runtime.memory, id)

    def _say(self, errand: _Errand, asked: wire.Say) -> None:
        runtime = self._runtime
        name = asked.conversation or runtime.talk.new_conversation()
        to = None if asked.to is None else tuple(map(ident, asked.to))
        message = Message(asked.performative, "", to, self._content(asked.content), asked.channel, asked.protocol, name)
        terms = {key: getattr(asked, key) for key in ("language", "ontology", "reply_with", "in_reply_to")}
        self._follow(
            errand, by_hand.send(runtime, replace(message, reply_within=asked.timeout, **terms)).ended, lambda _: name
        )

    def _answer(self, errand: _Errand, asked: wire.Answer) -> None:
        runtime = self._runtime
        if (message := self._mail.get(int(asked.message))) is None:
            raise ValueError(f"{runtime.id} has no message {asked.message:.0f} among its latest {_MOST_KEPT:,}")
        acts = (message.protocol, message.performative) in (("propose", "propose"), ("request", "request"))
        if acts and asked.refuse is None and not message.overheard and acl.is_call(message.content):
            action = runtime.model.find_action(message.content["name"])
            if action and (action.joint or message.protocol == "request"):
                self._agree(errand, message)
                return
        runtime.talk.reply(message, self._content(asked.content), asked.refuse)
        self._end(errand, "succeeded", "sent")

    # Perceiving.

    def _look(self, errand: _Errand, asked: wire.Look) -> None:
        runtime, props = self._runtime, tuple(asked.properties)
        request = runtime.link.post(requests.Look, *runtime.agent._target(ident(asked.target), props), props)
        self._post(errand, request, lambda ids: sorted(ids, key=runtime.memory.nearness))

    def _subscribe(self, errand: _Errand, asked: wire.Subscribe) -> None:
        terms = ident(asked.target), tuple(asked.properties), asked.threshold, asked.channel
        self._runtime.agent._subscribe(asked.on, *terms)
        self._end(errand, "succeeded")

    def _route(self, errand: _Errand, asked: wire.Route) -> None:
        def written(route: Route | None) -> Any:
            return (
                None if route is None else {"points": route.points, "length": route.length, "blockers": route.blockers}
            )

        self._post(errand, self._runtime.link.post(requests.FindRoute, ident(asked.place), asked.reach, ()), written)

    def _claim(self, errand: _Errand, asked: wire.Claim) -> None:
        link, id = self._runtime.link, ident(asked.entity)
        hold, earlier = Hold(link, link.post(requests.Claim, id).number), self._claims.get(id)
        self._claims[id] = hold
        if earlier:
            earlier.drop()
        hold.ended.then(lambda: hold.failed and self._claims.get(id) is hold and self._claims.pop(id))
        self._follow(errand, hold.ended)

    def _release(self, errand: _Errand, asked: wire.Release) -> None:
        if hold := self._claims.pop(ident(asked.entity), None):
            hold.drop()
        self._end(errand, "succeeded")

    # Why.

    def explain(self, idle: Explanation) -> Explanation:
        errand = next((each for each in reversed(self._open.values()) if each.asked), None)
        if errand is None or errand.asked is None:
            return idle
        asked, offer = errand.asked, errand.offer
        goal = asked.goal or show_call(asked.action, errand.args)
        reason = Reason(goal, since=errand.since, condition=asked.because or "its outside mind chose that")
        if offer and not offer._half:
            return replace(idle, goal=goal, chain=(reason,), waiting=f"waiting for {offer.who} to {offer.awaited}")
        body = None if ident(asked.body) == self._runtime.id else ident(asked.body)
        return replace(idle, goal=goal, action=asked.action, args=errand.args, chain=(reason,), body=body)
