"""A player's hold on one body. All that it does leaves as that body's own requests, so a replay has them."""

import contextlib
import itertools
import json
import time
from collections import deque
from typing import Any, Protocol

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
from pineal.protocol.dialogues import OPEN
from pineal.protocol.happenings import Happening, speech
from pineal.protocol.requests import Act

_EVERY = 0.25  # Seconds, on either clock, between looks at what it can do.
_MOST_NOTICES = 4


class Audience(Protocol):
    """A front end that is told of each thing once, as it happens. The page reads a recording instead."""

    def noticed(self, text: str) -> None: ...

    def spoken(self, message: Message) -> None:
        """By the player, to it, or in its hearing."""

    def arrived(self) -> None: ...


class Console:
    def __init__(self, world: World, player: EntityId, audience: Audience | None = None) -> None:
        self._world, self._player, self._audience = world, player, audience
        self._offers: dict[str, Offer] = {}
        self.met: Met = {}
        self._shown: dict[str, Any] = {}
        self._looked, self._looked_in = 0.0, -1.0  # On the wall clock, and in game time.
        self._duties = Duties()
        self._numbers = itertools.count()
        self._notices: deque[list[Any]] = deque(maxlen=_MOST_NOTICES)
        self.put: dict[int, Message] = {}  # Questions and requests that await its answer, oldest first.
        self.doing: set[int] = set()  # The numbers of its requests for actions, until they end.
        self._attended: Runtime | None = None
        world.listen(self._follow)

    def seat(self) -> Runtime | None:
        """Only once it has perceived in a step. A look out of step would be missing from a replay."""
        world = self._world
        if self._player not in world._host.agents:
            return None
        seat = world._host.runtime(self._player)
        return seat if self._player in seat.memory.current().records else None

    def offer(self) -> dict[str, Any]:
        """All that the page needs for its controls."""
        if time.monotonic() > self._looked + _EVERY or self._world.time > self._looked_in + _EVERY:
            self._looked, self._looked_in, seat = time.monotonic(), self._world.time, self.seat()
            possible, duties = self.possible(), self.attend()
            self._shown = {
                "briefing": self._world._watching.about.get("briefing", ""),
                "offers": [each.as_json() for each in possible],
                "put": [
                    [number, ref(each.sender), speech(asdict(each), spoken=True), is_question(each)]
                    for number, each in self.put.items()
                ],
                "duties": duties,
                "scenes": list(seat.part.scenes) if seat else [],
                "status": self._world._status() if seat else "",
                "notices": list(self._notices),
            }
        return self._shown

    def possible(self) -> list[Offer]:
        """What it can do and say now. `obey` takes any of these."""
        seat = self.seat()
        self._offers = {each.key: each for each in offers(self._world, seat, self.met)} if seat else {}
        return list(self._offers.values())

    def attend(self) -> list[list[Any]]:
        """Read its messages and review its duties, which it returns. Unread questions are soon refused."""
        if (seat := self.seat()) is None:
            self.put.clear()
            return []
        self._read_inbox(seat)
        director = self._world._assembly.director
        objectives = director.handouts.of(self._player).part.objectives if director else ()
        return self._duties.review(seat, self._world._displaced, objectives)

    def _read_inbox(self, seat: Runtime) -> None:
        mind, responder = self._world._displaced, seat.talk.responder
        responder.considered = [*seat.model.actions, *(goal.__name__ for goal in (mind._goals if mind else ()))]
        messages = seat.talk.inbox.drain(self._audience is not None)
        if seat is not self._attended:  # A save holds what had been read and not yet answered only as conversations.
            self._attended, self.put = seat, {}
            messages = [message for message in messages if not _awaits_answer(message)]
            messages += [each.opener for each in responder.exchanges.values() if each.opener and each.stage == OPEN]
        for message in messages:
            if _awaits_answer(message):
                self.put[next(self._numbers)] = message
            elif self._audience:
                self._audience.spoken(message)
        for number, message in list(self.put.items()):
            exchange = responder.find(message.sender, message.conversation)
            if exchange is None or exchange.over.done or (message.reply_by or 0) + acl.WITHIN < seat.memory.now:
                del self.put[number]

    def _notice(self, text: str, *, good: bool) -> None:
        self._notices.append([next(self._numbers), text, good])
        self._looked = 0.0
        if self._audience:
            self._audience.noticed(text)

    def obey(self, command: dict[str, Any]) -> bool:
        """False, with a notice, if it could not even be tried."""
        self._looked = 0.0
        if (seat := self.seat()) is None:
            self._notice(f"{self._player} is not in the world.", good=False)
            return False
        try:
            match command:
                case {"do": "walk", "to": place} if point := to_point(place):
                    self._act(seat, GOTO, (point,))
                case {"do": "take", "key": str(key), "args": list(given), "channel": channel}:
                    self._take(seat, key, given, channel)
                case {"do": "claim", "words": str(words)}:
                    self._duties.claim(seat, words)
                case {"do": "answer", "number": int(number), "words": str(words), "agree": bool(agree)}:
                    if message := self.put.get(number):
                        refusal = None if agree else words or "I will not"
                        seat.talk.reply(message, _typed(words) if words else None, refusal)
                        del self.put[number]
        except (ActionFailed, ContractError, ValueError) as error:
            self._notice(str(error), good=False)
            return False
        return True

    def _act(self, seat: Runtime, action: str, args: tuple[Any, ...]) -> None:
        if refusal := seat.link.refusal(seat.link.post(Act, action, args).number):
            raise ValueError(f"That was not sent: {refusal.reason}")

    def _follow(self, happening: Happening) -> None:
        """The world's account has the actions that it has agreed to, or proposed, as well as those that it chose."""
        if happening.who != self._player or happening.kind not in ("requested", "started", "ended"):
            return
        data = happening.data
        if data["number"] <= 0:  # The game has moved the body, which is not the player's doing.
            return
        if happening.kind != "ended":
            self.doing.add(data["number"])
            return
        self.doing.discard(data["number"])
        words = show_call(data["action"], data["args"]).replace("_", " ")
        words = f"walk to{words.removeprefix(GOTO)}" if data["action"] == GOTO else words
        if data["state"] != "succeeded":
            if data["state"] != "cancelled":
                self._notice(f"You cannot {words}: {data['reason']}", good=False)
            elif self._audience:
                self._audience.noticed(f"You break off: {data['reason']}.")
        elif text := self._returned(data["number"]):
            self._notice(text, good=True)
        elif data["action"] != GOTO:
            self._notice(f"Done: {words}.", good=True)
        elif self._audience:
            self._audience.arrived()

    def _returned(self, number: int) -> str | None:
        """A happening leaves out the value. That is in the ending, which is still on its way to the body."""
        view = self._world._simulation.mirror.views.get(self._player)
        value = next((each.value for each in view.news.endings if each.number == number), None) if view else None
        return value.strip() if isinstance(value, str) else None

    def _take(self, seat: Runtime, key: str, given: list[Any], channel: Any) -> None:
        offer = self._offers.get(key)
        fits = offer and len(offer.required) <= len(given) <= len(offer.blanks)
        if offer is None or not fits or (offer.channels and channel not in offer.channels):
            raise ValueError("That is no longer possible.")
        parameters = tuple(blank.parameter for blank in offer.blanks[: len(given)])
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
            if offer.goal:
                content |= acl.worded(f"please {offer.goal._describe(bind(offer.name, offer.goal._parameters, args))}")
        message = Message(acl.OPENERS[offer.kind], seat.id, to, content, channel, offer.kind)
        sent = by_hand.send(seat, message)
        if self._audience:
            self._audience.spoken(message)

        def report() -> None:
            if (ended := sent.ended.value).state != "succeeded":
                self._notice(f"That was not sent: {ended.reason}", good=False)

        sent.ended.then(report)


def is_question(message: Message) -> bool:
    """Whether it is answered with a value, and not with a yes or a no."""
    return message.protocol in ("ask", "subscribe", "vote", "bids")


def _awaits_answer(message: Message) -> bool:
    return acl.opens(message) and not (acl.is_free(message) or message.overheard)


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
