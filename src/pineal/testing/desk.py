"""Stands where the world's queues would. It does the bookkeeping, and leaves each decision to the test."""

import functools
import itertools
from collections import deque
from collections.abc import Callable
from typing import Any

from pineal.contract.actions import bind
from pineal.contract.errors import ActionFailed, ContractError
from pineal.contract.model import Model
from pineal.contract.values import EntityId, plain, to_point
from pineal.protocol import acl, requests
from pineal.protocol.acl import Message, Report
from pineal.protocol.deliveries import Delivery, Ending, Route
from pineal.space.terrain import distance
from pineal.testing.requests import Request

_YES = {"tell": "confirm", "ask": "inform", "request": "inform", "propose": "accept-proposal"}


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
        self._open: dict[int | str, Request] = {}  # By number, or by conversation.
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

    def _show(self, key: int | str, request: Request) -> None:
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

    def _cancel(self, key: int | str, code: str | None) -> None:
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
        answer = functools.partial(self._answer, message)
        if message.performative == "cancel":
            self._cancel(message.conversation, None)
            answer(None, ActionFailed("it was called off", code="cancelled"))
        elif message.repeat:
            return
        elif not acl.opens(message):
            self.unread.append(Request("reply", None, message.performative, to=to, content=content))
        elif message.protocol == "tell":
            self._show(message.conversation, Request("tell", answer, to=to, content=content))
        else:
            self._show(message.conversation, Request(message.protocol, answer, content["name"], content["args"], to=to))

    def _answer(self, opener: Message, value: Any, failure: ActionFailed | None) -> None:
        assert opener.receivers
        protocol, conversation = opener.protocol, opener.conversation
        performative, content = _YES[protocol], value
        if failure and protocol == "tell":
            raise AssertionError("a tell with confirm=True cannot be refused; leave it unanswered, and let time pass")
        if failure:
            performative = "reject-proposal" if protocol == "propose" else "refuse"
            content = {"code": failure.code, "reason": failure.reason}
        elif protocol == "propose":
            self._accepted[conversation], content = plain(value), {"next": None}
        self._open.pop(conversation, None)
        self._speak(
            Message(
                performative, opener.receivers[0], (opener.sender,), content, opener.channel, protocol, conversation
            )
        )
