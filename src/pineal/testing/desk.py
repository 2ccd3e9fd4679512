"""Stands where the world's queues would. It does the bookkeeping, and leaves each decision to the test."""

import functools
import itertools
from collections import deque
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from pineal.contract.actions import bind
from pineal.contract.errors import ActionFailed, ContractError
from pineal.contract.model import Model
from pineal.contract.values import EntityId, plain, to_point
from pineal.protocol import acl, requests
from pineal.protocol.acl import Message, Report
from pineal.protocol.deliveries import Delivery, Ending, Route
from pineal.space.terrain import distance
from pineal.testing.requests import Request

_YES = {"inform": "confirm", "propose": "accept-proposal", "cfp": "propose"}  # To any other move, it is `inform`.
_Key = int | tuple[str, Any]  # A request's number, or a conversation and the other party to it.


def _to_route(points: Any) -> Route | None:
    """From the points of the way, the agent's own place first."""
    if points is None:
        return None
    length = sum(distance(a, b) if to_point(a) else 1 for a, b in itertools.pairwise(points))
    return Route(tuple(to_point(point) or point for point in points[1:]), length)


class Desk:
    """`speak` has another agent say a message, as it stands, to the one on the bench."""

    def __init__(self, model: Model, speak: Callable[[Message], object]) -> None:
        self._model, self._speak = model, speak
        self.news = Delivery()
        self.unread: deque[Request] = deque()
        self._open: dict[_Key, Request] = {}
        self._latest: dict[_Key, Message] = {}  # Of each subscription.
        self._bodies: dict[EntityId | None, int] = {}
        self._accepted: dict[str, Any] = {}  # The result of each joint action that the test has agreed to.

    def take(self, asked: requests.Request) -> None:
        number = asked.number
        match asked:
            case requests.Act():
                self._act(asked)
            case requests.Say():
                self._say(number, asked.message)
            case requests.Cancel():
                self._cancel(asked.target, "cancelled")
            case requests.Release():
                self._cancel(asked.target, None)
            case requests.Claim():
                self._show(number, Request("claim", self._answerer(number, lasts=True), args=(asked.entity,)))
            case requests.Look():
                answer = self._answerer(number, lambda ids: list(ids or ()))
                self._show(number, Request("look", answer, args=(asked.kind or asked.entity, *asked.props)))
            case requests.FindRoute():
                answer = self._answerer(number, _to_route)
                self._show(number, Request("route", answer, args=(asked.target,)))
            case requests.Who():
                answer = self._answerer(number, lambda ids: list(ids or ()))
                self._show(number, Request("who", answer, args=tuple(filter(None, (asked.role, asked.kind)))))

    def _show(self, key: _Key, request: Request) -> None:
        self._open[key] = request
        self.unread.append(request)

    def _answerer(
        self, number: int, convert: Callable[[Any], Any] = plain, *, lasts: bool = False
    ) -> Callable[[Any, ActionFailed | None], None]:
        def answer(value: Any, failure: ActionFailed | None) -> None:
            if failure:
                self.news.endings.append(Ending(number, "failed", failure.code, failure.reason, about=failure.about))
            else:
                self.news.endings.append(Ending(number, "succeeded", value=convert(value)))
            if not lasts:
                del self._open[number]

        return answer

    def _cancel(self, key: _Key, code: str | None) -> None:
        if request := self._open.pop(key, None):
            request.cancelled = True
            if code and isinstance(key, int):
                self.news.endings.append(Ending(key, "cancelled", code, f"it was {code}"))

    def _act(self, act: requests.Act) -> None:
        """A request that no world would take is refused, as a world would refuse it."""
        try:
            action = self._model.action(act.action)
            bind(action.name, action.parameters, act.args)
        except (ContractError, ActionFailed) as error:
            self.news.endings.append(
                Ending(act.number, "refused", getattr(error, "code", "unknown_action"), str(error))
            )
            return
        if not action.free:
            self._cancel(self._bodies.get(act.body, 0), "preempted")
            self._bodies[act.body] = act.number
        if act.conversation in self._accepted:
            self.news.endings.append(Ending(act.number, "succeeded", value=self._accepted.pop(act.conversation)))
        else:
            self._show(act.number, Request("do", self._answerer(act.number), act.action, act.own_args, body=act.body))

    def _say(self, number: int, message: Message) -> None:
        content = plain(message.content, lambda part: part.id if isinstance(part, Report) else None)
        to = message.receivers[0] if message.receivers and len(message.receivers) == 1 else message.receivers
        if acl.opens(message) and message.reply_by is None:
            self._show(number, Request("tell", self._answerer(number), to=to, content=content))
            return
        self.news.endings.append(Ending(number, "succeeded", "sent"))
        key, answer = (message.conversation, to), functools.partial(self._answer, message)
        if message.performative == "cancel":
            self._cancel(key, None)
            answer(None, ActionFailed("it was called off", code="cancelled"))
        elif message.repeat:
            if message.performative == "subscribe" and key in self._latest:
                self._speak(replace(self._latest[key], repeat=True))
        elif message.performative == "accept-proposal" and message.protocol == "bids" and acl.is_call(content):
            self._show(key, Request("request", answer, content["name"], content["args"], to=to))
        elif not acl.opens(message):
            self.unread.append(Request("reply", None, message.performative, to=to, content=content))
            if message.performative == "inform" and message.reply_by is not None:  # The outcome of a vote.
                self._cancel(key, None)
                answer(None, None)
        elif acl.is_free(message):
            self._show(key, Request("tell", answer, to=to, content=content))
        elif acl.is_call(content):
            self._show(key, Request(message.protocol, answer, content["name"], content["args"], to=to))
        else:
            self._show(key, Request(message.protocol, answer, to=to, content=content))

    def _answer(self, move: Message, value: Any, failure: ActionFailed | None) -> None:
        assert move.receivers
        protocol, conversation, who = move.protocol, move.conversation, move.receivers[0]
        performative, content, key = _YES.get(move.performative, "inform"), value, (conversation, who)
        if failure and protocol == "tell":
            raise AssertionError("a tell with confirm=True cannot be refused; leave it unanswered, and let time pass")
        if failure:
            is_too_late = key in self._latest or move.performative in ("cancel", "accept-proposal")
            performative = "failure" if is_too_late else "reject-proposal" if protocol == "propose" else "refuse"
            content = {"code": failure.code, "reason": failure.reason}
        elif protocol == "propose":
            self._accepted[conversation], content = plain(value), {"next": None}
        reply = Message(performative, who, (move.sender,), content, move.channel, protocol, conversation)
        earlier = self._latest.pop(key, None)
        if protocol == "subscribe" and not failure:
            reply = self._latest[key] = replace(reply, serial=earlier.serial + 1 if earlier else 1)
        else:
            self._open.pop(key, None)
        self._speak(reply)
