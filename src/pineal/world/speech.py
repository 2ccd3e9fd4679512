"""The speech queue. The channel decides who hears a message, when, and who overhears it."""

import heapq
import itertools
import math
import random
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from pineal.contract.channels import Channel
from pineal.contract.errors import ActionFailed
from pineal.contract.kinds import PLACE
from pineal.contract.values import EntityId, a_or_an, id_order, plain
from pineal.protocol import acl
from pineal.protocol.acl import Message, Report
from pineal.protocol.deliveries import Ending, Heard
from pineal.protocol.faults import Faults
from pineal.protocol.limits import INBOX_FULL, MOST_UNREAD
from pineal.protocol.requests import Say
from pineal.protocol.streams import stream
from pineal.space.terrain import distance
from pineal.world.clock import Clock
from pineal.world.containment import Spot
from pineal.world.earshot import Earshot
from pineal.world.entity import Entity
from pineal.world.hearing import Hearing
from pineal.world.mirror import Mirror
from pineal.world.pairs import Pairs
from pineal.world.ports import Journal, Story
from pineal.world.selection import Selection
from pineal.world.view import View

_FEW = 16  # Agents. Among so few, it is quickest to try each.


class SpeechQueue:
    def __init__(self, mirror: Mirror, pairs: Pairs, clock: Clock, seed: int, faults: Faults, journal: Journal) -> None:
        self.selection: Selection[Say] = Selection("speech", faults)
        self._mirror, self._clock, self.seed, self._journal = mirror, clock, seed, journal
        self._waiting: dict[int, tuple[View, Say]] = {}
        self._in_flight: list[tuple[float, int, View, Heard]] = []
        self._order = itertools.count()
        self._luck: dict[View, random.Random] = {}
        self._pairs, self._faults = pairs, faults
        self.story: Story | None = None
        self._earshot: Earshot | None = None  # Within one step.
        self._hearing: Hearing | None = None  # Likewise.

    @property
    def queued(self) -> int:
        return len(self._waiting) + len(self._in_flight)

    def submit(self, view: View, request: Say) -> None:
        self._waiting[id(request)] = view, request

    def state(self) -> dict[str, Any]:
        return {
            "waiting": [request for _, request in self._waiting.values()],
            "in flight": [
                [time, view.id, heard] for time, _, view, heard in sorted(self._in_flight) if not view.body.gone
            ],
            "luck": {view.id: luck for view, luck in self._luck.items()},
        }

    def restore(self, state: dict[str, Any]) -> None:
        views = self._mirror.views
        for request in state["waiting"]:
            self.submit(views[request.agent], request)
        self._in_flight = [(time, next(self._order), views[id], heard) for time, id, heard in state["in flight"]]
        self._luck = {views[id]: luck for id, luck in state["luck"].items()}

    def body_removed(self, view: View) -> None:
        self._waiting = {key: entry for key, entry in self._waiting.items() if entry[0] is not view}
        self._luck.pop(view, None)

    def step(self) -> None:
        self._earshot = self._hearing = None
        for request in self.selection.choose([request for _, request in self._waiting.values()]):
            if entry := self._waiting.pop(id(request), None):
                try:
                    ending = Ending(request.number, "succeeded", "sent", value=self._send(entry[0], request.message))
                except ActionFailed as failure:
                    ending = Ending(request.number, "refused", failure.code, failure.reason, about=failure.about)
                entry[0].end(ending)
        while self._in_flight and self._clock.reached(self._in_flight[0][0]):
            _, _, listener, heard = heapq.heappop(self._in_flight)
            if not listener.body.gone:
                listener.news.heard.append(heard)
                if self.story and not heard.message.overheard:
                    self.story.heard(listener.id, heard.message)
                self._note(
                    "heard", listener.id, heard.message, sender=heard.sender.id, overheard=heard.message.overheard
                )

    def _send(self, view: View, message: Message) -> tuple[EntityId, ...] | None:
        mirror, speaker = self._mirror, view.body
        channel = mirror.model.channels[message.channel]
        reach = self._check(speaker, channel, message)
        self._check_room(speaker, message)
        self._note("said", speaker.id, message, to=message.receivers)
        introduction = self._introduce(speaker, channel)
        luck = (self._luck.get(view) or stream(self.seed, "loss", speaker.id)) if channel.loss else None
        if luck and not speaker.gone:
            self._luck[view] = luck
        heard_by = []
        audience = self._audience(speaker, channel, message, reach)
        if channel.around and reach is not None:
            audience = self._within_hearing(speaker, reach, audience)
        for listener in sorted(audience, key=lambda each: id_order(each.id)):
            id = listener.id
            addressed = message.receivers is None or id in message.receivers
            if id == speaker.id or not self._carries(channel, reach, speaker, listener.body):
                continue
            if luck and luck.random() < channel.loss:
                continue
            # Opening a conversation subscribes you to its answers, even on a channel that you have muted.
            if channel.name in listener.subscriptions.muted and (acl.opens(message) or not addressed):
                continue
            unread = listener.unread.get(speaker.id, 0)
            if unread >= MOST_UNREAD and (acl.opens(message) or not addressed):
                self._faults.warn(
                    INBOX_FULL, f"{_full(speaker, id)}, so it misses what {speaker.id} says to all or to others"
                )
                continue
            listener.unread = listener.unread or {}
            listener.unread[speaker.id] = unread + 1
            heard = Heard(message if addressed else replace(message, overheard=True), introduction)
            heapq.heappush(self._in_flight, (self._clock.time + channel.delay, next(self._order), listener, heard))
            if addressed:
                heard_by.append(id)
        return tuple(heard_by) if channel.receipt else None

    def _audience(self, speaker: Entity, channel: Channel, message: Message, reach: float | None) -> Iterable[View]:
        views = self._mirror.views
        if not (channel.overhear or message.receivers is None):
            return [views[id] for id in set(message.receivers or ()) if id in views]
        if len(views) <= _FEW or reach is None or not isinstance(here := self._mirror.containment.spot(speaker), tuple):
            return views.values()
        self._earshot = self._earshot or Earshot(self._mirror, self._pairs)
        return self._earshot.around(here, reach)

    def _within_hearing(self, speaker: Entity, reach: float, audience: Iterable[View]) -> Iterable[View]:
        """Leave out those who are too far by the way that sound takes. One search serves them all."""
        spot = self._mirror.containment.spot
        if not isinstance(here := spot(speaker), tuple):
            return audience
        placed = {view: there for view in audience if isinstance(there := spot(view.body), tuple)}
        self._hearing = self._hearing or Hearing(self._mirror)
        lengths = self._hearing.lengths(here, reach, list(placed.values()))
        return [view for view, length in zip(placed, lengths, strict=True) if length < math.inf]

    def _check_room(self, speaker: Entity, message: Message) -> None:
        """An answer is never refused: there are no more of those than the listener has asked for."""
        for id in (message.receivers or ()) if acl.opens(message) else ():
            if (listener := self._mirror.views.get(id)) and listener.unread.get(speaker.id, 0) >= MOST_UNREAD:
                raise ActionFailed(_full(speaker, id), code=INBOX_FULL, about=id)

    def _introduce(self, speaker: Entity, channel: Channel) -> Report:
        """Its public properties as they now are: an action in this very step may have changed them."""
        names = [name for name in speaker.public(on_request=False) if channel.has_range or name not in PLACE]
        values = {name: speaker.values[name] if speaker.gone else self._mirror.read(speaker.id, name) for name in names}
        return Report(speaker.id, speaker.kind.name, values, dict.fromkeys(values, self._clock.time))

    def _check(self, speaker: Entity, channel: Channel, message: Message) -> float | None:
        """How far the message carries, None being no limit. Raises ActionFailed to refuse it."""
        mirror, bound, name = self._mirror, {"me": speaker.id}, channel.name
        if not speaker.kind.is_a(channel.by):
            raise ActionFailed(f"{a_or_an(speaker.kind.name)} cannot use the channel {name}", code="not_allowed")
        if channel.needs and not channel.needs.holds(mirror, bound):
            raise ActionFailed(f"the channel {name} needs {channel.needs.text}", code="needs")
        if ("tell" if acl.is_free(message) else message.protocol) not in channel.says:
            carried = f"only {', '.join(channel.says)}" if channel.says else "nothing"
            raise ActionFailed(f"the channel {name} carries {carried}", code="not_allowed")
        if channel.content and acl.is_free(message) and acl.opens(message):
            content = plain(message.content, lambda part: part.id if isinstance(part, Report) else None)
            if not channel.content.holds(mirror, {**bound, "content": content}):
                raise ActionFailed(f"the channel {name} needs {channel.content.text}", code="needs")
        if not channel.has_range:
            return None
        formula = channel.range or speaker.kind.voice
        if formula is None:
            reason = f"{a_or_an(speaker.kind.name)} has no voice; give it voice= in contract.expose"
            raise ActionFailed(reason, code="no_voice")
        reach = formula.number(mirror, bound)
        if reach is None or reach <= 0:
            raise ActionFailed(f"{speaker.id} cannot be heard on {name} just now", code="needs")
        return reach

    def _carries(self, channel: Channel, reach: float | None, speaker: Entity, listener: Entity) -> bool:
        mirror = self._mirror
        return (
            listener.kind.is_a(channel.by)
            and self._spans(channel, reach, mirror.containment.spot(speaker), mirror.containment.spot(listener))
            and (channel.needs is None or channel.needs.holds(mirror, {"me": listener.id}))
        )

    def _spans(self, channel: Channel, reach: float | None, here: Spot, there: Spot) -> bool:
        if isinstance(here, tuple) and isinstance(there, tuple):
            near = reach is None or distance(here, there) <= reach + 1e-9
            return near and (not channel.walls or self._mirror.ground.clear(here, there))
        if reach is None or channel.walls or not isinstance(here, Entity):
            return here is there or (reach is None and not channel.walls)
        return isinstance(there, Entity) and there in self._mirror.containment.ways(here, reach)

    def _note(self, kind: Any, who: EntityId, message: Message, **data: Any) -> None:
        if self._journal:
            fields = ("channel", "protocol", "performative", "conversation", "repeat")
            content = plain(message.content, lambda part: part if isinstance(part, Report) else None)
            self._journal.note(kind, who, **{f: getattr(message, f) for f in fields}, content=content, **data)


def _full(speaker: Entity, listener: EntityId) -> str:
    return f"{listener} has {MOST_UNREAD:,} unread messages from {speaker.id}"
