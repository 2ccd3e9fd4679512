"""Turns the game's shots into frames, and into the lines of speech and story that are kept beside them."""

import hashlib
import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import astuple

from pineal.protocol.bundles import unbundle
from pineal.protocol.codec import pack
from pineal.protocol.deliveries import Percept
from pineal.protocol.happenings import Happening, speech
from pineal.protocol.requests import Believe, Forget
from pineal.record.format import MARKS, Frame, Key, Section, Tree, fields, key_of, raw
from pineal.record.writing.tap import Shot

_BY_HASH = ("level", "plot")
_MOST_RECEIVERS = 16  # Lines for one message. With more, it is listed as said to all.


class Packer:
    def __init__(self) -> None:
        self.parts: dict[str, Tree] = {}  # Not yet stored.
        self._stored: set[str] = set()
        self._number = itertools.count()
        self._aims: dict[Key, str | None] = {}

    def _part(self, value: Any) -> str:
        tree = pack(value)
        name = hashlib.blake2b(msgspec.msgpack.encode(tree), digest_size=10).hexdigest()
        if name not in self._stored:
            self._stored.add(name)
            self.parts[name] = tree
        return name

    def frame(self, shot: Shot) -> Frame:
        frame = Frame(next(self._number), shot.step, shot.time, shot.stepped, motion=shot.motion, check=shot.check)
        if shot.cast is not None:
            frame.cast = [(key_of(id), kind, fields(values)) for id, kind, values in shot.cast]
        frame.happenings = [(time, kind, key_of(who), _data(data)) for time, kind, who, data in shot.happenings]
        frame.moved = list(map(key_of, shot.moved))
        frame.stowed = {key_of(id): fields(values) for id, values in shot.stowed.items()}
        frame.routes = {
            key_of(id): [round(float(part), 3) for point in points if isinstance(point, tuple) for part in point[:2]]
            for id, points in shot.routes.items()
        }
        frame.born = {key_of(id): minded for id, minded in shot.born.items()}
        frame.notes = {n: self._part(v) if v and n in _BY_HASH else pack(v) for n, v in shot.notes.items()}
        frame.laps = [round(b - a, 7) for a, b in itertools.pairwise(shot.laps)]
        if shot.feed:
            frame.feed = raw(pack(list(map(unbundle, shot.feed))))
        sections: dict[Any, Section] = defaultdict(Section)
        self._news(shot, frame, sections)
        self._accounts(shot, frame, sections)
        frame.agents = {key_of(id): raw(section) for id, section in sections.items()}
        return frame

    def _news(self, shot: Shot, frame: Frame, sections: dict[Any, Section]) -> None:
        shared: dict[int, int] = {}
        for agent, item in zip(shot.news[::2], shot.news[1::2], strict=True):
            if isinstance(item, Percept):
                if id(item) not in shared:
                    shared[id(item)] = len(frame.shared)
                    frame.shared.append(_row(astuple(item)))
                sections[agent].news.append(shared[id(item)])
            else:
                sections[agent].news.append(_row(item))
        for name, pairs in zip(("left", "missed", "entered"), shot.glances or (), strict=False):
            for agent, entity in zip(*pairs, strict=True):
                getattr(sections[agent], name).append(key_of(entity))

    def _accounts(self, shot: Shot, frame: Frame, sections: dict[Any, Section]) -> None:
        for key in (*frame.born, *(who for _, kind, who, _ in frame.happenings if kind == "removed")):
            self._aims.pop(key, None)
        hashes: dict[int, str] = {}  # Agents with one mind share one tuple of goals.
        for agent, decision, standing, goals in [each for parcel in shot.accounts for each in unbundle(parcel)]:
            section, key = sections[agent], key_of(agent)
            if decision is not None:
                section.decision = pack(decision)
                if self._aims.get(key) != (aim := decision.goal or next(iter(decision.background), None)):
                    self._aims[key], frame.aims[key] = aim, pack(aim)
            if standing is not None:
                section.standing = pack(standing)
            if goals is not None:
                section.goals = hashes[id(goals)] = hashes.get(id(goals)) or self._part(goals)


def _data(data: dict[str, Any]) -> dict[str, Tree]:
    """What `State` reads must keep its shape, whatever letters it has."""
    packed: dict[str, Tree] = {}
    for name, value in data.items():
        if name in ("values", "old", "new"):
            packed[name] = fields(value)
        else:
            packed[name] = key_of(value) if name in ("class", "body") else pack(value)
    return packed


def _row(item: Any) -> list[Any]:
    if type(item) is tuple:
        id, kind, status, values, source, via, live, time, _, since = item
        via = None if via is None else key_of(via)
        return ["percept", key_of(id), kind, status, fields(values), source, via, sorted(live), time, since]
    if isinstance(item, Believe):
        teller = None if item.teller is None else key_of(item.teller)
        return ["told", key_of(item.entity), item.kind, fields(item.values), teller, item.time]
    if isinstance(item, Forget):
        return ["forgot", key_of(item.entity)]
    return ["wants", item] if isinstance(item, dict) else [item]


def lines(shot: Shot, number: int) -> Iterator[tuple[Any, ...]]:
    """Rows for the table of that name."""
    for time, kind, who, data in shot.happenings:
        if kind in MARKS:
            words = _text(str(Happening(time, kind, who, data)))
            yield number, time, kind, key_of(who), data.get("scene"), words, None, None, None, None
        elif kind in ("said", "heard"):
            to = (data["sender"],) if kind == "heard" else data["to"]
            others = [None] if to is None or len(to) > _MOST_RECEIVERS else map(key_of, to)
            terms = _text(speech(data, spoken=True)), data["channel"], _text(data["conversation"]), data["performative"]
            heading = number, time, "overheard" if data.get("overheard") else kind, key_of(who)
            yield from ((*heading, other, *terms, bool(data["repeat"])) for other in others)


def _text(words: Any) -> str:
    return str(words)[:2000].encode("utf-8", "replace").decode()
