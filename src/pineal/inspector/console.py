"""A player's hold on one body. All that it does leaves as that body's own requests, so a replay has them."""

import contextlib
import itertools
import json
import time
from collections import deque
from typing import Any

from msgspec.structs import asdict

from pineal.contract.actions import GOTO, bind, show_call
from pineal.contract.errors import ActionFailed, ContractError
from pineal.contract.values import EntityId, to_point
from pineal.facade import World
from pineal.inspector.duties import Duties
from pineal.inspector.offers import Blank, Met, Offer, offers
from pineal.inspector.words import ref
from pineal.mind import arguments, by_hand
from pineal.mind.choices import check_tame
from pineal.mind.memory import Belief
from pineal.mind.runtime import Runtime
from pineal.protocol import acl
from pineal.protocol.acl import Message
from pineal.protocol.deliveries import Ending
from pineal.protocol.happenings import speech
from pineal.protocol.requests import Act

_EVERY = 0.25  # Seconds, on either clock, between looks at what it can do.
_MOST_NOTICES = 4


class Console:
    def __init__(self, world: World, player: EntityId) -> None:
        self._world, self._player = world, player
        self._offers: dict[str, Offer] = {}
        self._met: Met = {}
        self._shown: dict[str, Any] = {}
        self._looked, self._looked_in = 0.0, -1.0  # On the wall clock, and in game time.
        self._duties = Duties()
        self._numbers = itertools.count()
        self._notices: deque[list[Any]] = deque(maxlen=_MOST_NOTICES)
        self._put: dict[int, Message] = {}  # Questions and requests that await its answer.

    def _seat(self) -> Runtime | None:
        """Only once it has perceived in a step. A look out of step would be missing from a replay."""
        world = self._world
        if self._player not in world._host.agents:
            return None
        seat = world._host.runtime(self._player)
        return seat if self._player in seat.memory.current().records else None

    def offer(self) -> dict[str, Any]:
        """All that the page needs for its controls."""
        if time.monotonic() > self._looked + _EVERY or self._world.time > self._looked_in + _EVERY:
            self._looked, self._looked_in, seat = time.monotonic(), self._world.time, self._seat()
            self._offers = {each.key: each for each in offers(self._world, seat, self._met)} if seat else {}
            self._shown = {
                "briefing": self._world._watching.about.get("briefing", ""),
                "offers": [each.as_json() for each in self._offers.values()],
                "put": self._read_inbox(seat) if seat else [],
                "duties": self._part(seat) if seat else [],
                "scenes": list(seat.part.scenes) if seat else [],
                "status": self._world._status() if seat else "",
                "notices": list(self._notices),
            }
        return self._shown

    def _part(self, seat: Runtime) -> list[list[Any]]:
        director = self._world._assembly.director
        objectives = director.handouts.of(self._player).part.objectives if director else ()
        return self._duties.review(seat, self._world._displaced, objectives)

    def _read_inbox(self, seat: Runtime) -> list[list[Any]]:
        mind, responder = self._world._displaced, seat.talk.responder
        responder.considered = [*seat.model.actions, *(goal.__name__ for goal in (mind._goals if mind else ()))]
        for message in seat.talk.inbox.drain(False):
            if acl.opens(message) and not acl.is_free(message):
                self._put[next(self._numbers)] = message
        for number, message in list(self._put.items()):
            exchange = responder.find(message.sender, message.conversation)
            if exchange is None or exchange.over.done or (message.reply_by or 0) + acl.WITHIN < seat.memory.now:
                del self._put[number]
        return [
            [number, ref(each.sender), speech(asdict(each), spoken=True), each.protocol]
            for number, each in self._put.items()
        ]

    def _notice(self, text: str, *, good: bool) -> None:
        self._notices.append([next(self._numbers), text, good])
        self._looked = 0.0

    def obey(self, command: dict[str, Any]) -> None:
        if (seat := self._seat()) is None:
            self._notice(f"{self._player} is not in the world.", good=False)
            return
        try:
            match command:
                case {"do": "walk", "to": place} if point := to_point(place):
                    self._act(seat, GOTO, (point,))
                case {"do": "take", "key": str(key), "args": list(given), "channel": channel}:
                    self._take(seat, key, given, channel)
                case {"do": "claim", "words": str(words)}:
                    self._duties.claim(seat, words)
                case {"do": "answer", "number": int(number), "words": str(words), "agree": bool(agree)}:
                    if message := self._put.pop(number, None):
                        refusal = None if agree else words or "I will not"
                        seat.talk.reply(message, _typed(words) if words else None, refusal)
        except (ActionFailed, ContractError, ValueError) as error:
            self._notice(str(error), good=False)
        self._looked = 0.0

    def _act(self, seat: Runtime, action: str, args: tuple[Any, ...]) -> None:
        ending = seat.link.ending(seat.link.post(Act, action, args).number)

        def report() -> None:
            ended: Ending = ending.value
            if ended.state != "cancelled" and (ended.state != "succeeded" or action != GOTO):
                words = show_call(action, args).replace("_", " ")
                good = ended.state == "succeeded"
                self._notice(f"Done: {words}." if good else f"You cannot {words}: {ended.reason}", good=good)

        ending.then(report)

    def _take(self, seat: Runtime, key: str, given: list[Any], channel: Any) -> None:
        offer = self._offers.get(key)
        if offer is None or len(given) != len(offer.blanks) or (offer.channels and channel not in offer.channels):
            raise ValueError("That is no longer possible.")
        parameters = tuple(blank.parameter for blank in offer.blanks)
        args = tuple(map(_filled, offer.blanks, map(str, given)))
        if offer.kind == "do":
            self._act(seat, offer.name, args)
            return
        to = (args[0],) if offer.kind == "propose" else None if offer.who is None else (offer.who,)
        if offer.kind == "tell":
            content: Any = str(given[0]) if offer.name == "words" else ["Take note of", Belief(seat.memory, args[0])]
        else:
            bind(offer.name, parameters, args)
            content = {"name": offer.name, "args": arguments.to_send(seat.memory, parameters, args)}
        sent = by_hand.send(seat, Message(acl.OPENERS[offer.kind], "", to, content, channel, offer.kind))

        def report() -> None:
            if (ended := sent.ended.value).state != "succeeded":
                self._notice(f"That was not sent: {ended.reason}", good=False)

        sent.ended.then(report)


def _filled(blank: Blank, text: str) -> Any:
    if blank.choices is None:
        return text if blank.parameter.type.form == "str" else _typed(text)
    if text not in blank.choices:
        raise ValueError(f"{text} is no longer a choice for {blank.parameter.name}.")
    return blank.choices[text]


def _typed(text: str) -> Any:
    """A number or a list, if it reads as one."""
    with contextlib.suppress(ValueError, RecursionError):
        check_tame(value := json.loads(text), finite=True)
        return value
    return text
