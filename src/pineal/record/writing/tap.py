"""Gathers what has happened since the last frame. This is the game's time, so it converts nothing that can wait."""

import zlib
from collections.abc import Iterator
from time import monotonic
from typing import Any, get_args

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from pineal.contract.kinds import MOTION
from pineal.contract.values import EntityId
from pineal.protocol.deliveries import Percept
from pineal.protocol.happenings import StoryKind
from pineal.record import outlines
from pineal.record.assembly import Assembly
from pineal.record.writing.glances import Glances, Pairs
from pineal.space.sightings import MOVED_IN
from pineal.world import tape
from pineal.world.recap import recap
from pineal.world.view import View

_STORY = frozenset(get_args(StoryKind))
_STATS_EVERY = 1.0  # Seconds on the wall clock.


class Shot(Struct):
    """A frame before it is packed. Its parts are those of `format.Frame`."""

    step: int
    time: float
    stepped: bool
    cast: list[tuple[EntityId, str, dict[str, Any]]] | None
    noted: tape.Tape  # Each happening's fields.
    moved: list[EntityId] = []
    motion: bytes = b""
    check: int = 0
    stowed: dict[EntityId, dict[str, Any]] = {}
    routes: dict[EntityId, Any] = {}
    born: dict[EntityId, bool] = {}
    news: list[Any] = []  # An id, then its item, and so on. A percept that is not shared is a tuple, to pickle faster.
    glances: tuple[Pairs, Pairs, Pairs] | None = None
    accounts: list[bytes] = []
    notes: dict[str, Any] = {}
    laps: tuple[float, ...] = ()
    feed: list[bytes] = []

    @property
    def happenings(self) -> Iterator[tuple[Any, ...]]:
        return zip(*[iter(self.noted)] * 4, strict=True)


class Tap:
    """It only reads, so a run is the same with it and without."""

    def __init__(self, assembly: Assembly) -> None:
        self._assembly, self._simulation = assembly, assembly.simulation
        mirror = self._mirror = assembly.simulation.mirror
        self._glances = Glances(mirror.columns, self._simulation.perception.following)
        self._tick, self._stats_at = 0, 0.0
        self._level: object = ...
        self._director: object = None
        self._cast: Any = [(id, entity.kind.name, entity.values) for id, entity in mirror.entities.items()]
        views = list(mirror.views.values())
        told: tape.Tape = []
        for view, percepts in zip(views, recap(views, mirror.now), strict=True):
            told += (each for item in (tape.BORN, *percepts, tape.FOLLOWED) for each in (view, item))
        mirror.roster.tape, self._simulation.journal.tape, assembly.feed.kept = told, [], []
        assembly.host.audit(False)  # So that each agent gives its whole account again.
        assembly.host.audit(True)

    @property
    def opening(self) -> bool:
        return self._cast is not None

    @property
    def has_cast(self) -> bool:
        return bool(self._cast)

    def detach(self) -> None:
        self._mirror.roster.tape = self._simulation.journal.tape = self._assembly.feed.kept = None
        self._assembly.host.audit(False)

    def shoot(self, notes: dict[str, Any], *, stepped: bool) -> Shot:
        simulation, feed = self._simulation, self._assembly.feed
        noted, simulation.journal.tape = simulation.journal.tape or [], []
        shot = Shot(simulation.clock.step, simulation.clock.time, stepped, self._cast, noted)
        shot.feed, feed.kept, self._cast = feed.kept or [], [], None
        shot.accounts, shot.laps, shot.notes = self._assembly.host.accounts(), simulation.stopwatch.take(), notes
        self._glances.renumber()
        self._motion(shot)
        self._news(shot)
        self._notes(shot)
        return shot

    def _motion(self, shot: Shot) -> None:
        columns = self._mirror.columns
        slots, self._tick = np.flatnonzero(columns.tags[:, MOVED_IN] >= self._tick), columns.tick
        if not len(slots):
            return
        nowhere = np.isnan(columns.places[slots, 0])
        for entity in (columns.entities[slot] for slot in slots[nowhere].tolist()):
            if not entity.gone:
                shot.stowed[entity.id] = {name: entity.values[name] for name in sorted(MOTION & entity.values.keys())}
        slots = slots[~nowhere]
        motion = np.concatenate((columns.places[slots].T, columns.manners[slots, :3].T))
        shot.moved, shot.check = self._glances.ids(slots), zlib.crc32(motion.astype("<f8").tobytes())
        with np.errstate(over="ignore"):
            shot.motion = motion.astype("<f4").tobytes()

    def _news(self, shot: Shot) -> None:
        roster, news = self._mirror.roster, shot.news
        items, roster.tape = roster.tape or [], []
        handed: dict[View, None] = {}
        for view, item in zip(items[::2], items[1::2], strict=True):
            body = view.body
            if body.gone:
                continue
            if type(item) is Percept:
                news += body.id, item if item.shared else astuple(item)
            elif type(item) is tape.Way:
                shot.routes[item.body] = item.points
            elif item is tape.BORN:
                shot.born[body.id] = view not in self._simulation.seats
            elif item is tape.FOLLOWED:
                handed[view] = None
                if (own := view.subscriptions) is not roster.no_subscriptions:
                    kinds = self._mirror.model.ontology.kinds
                    news += body.id, {name: list(own.wanted("", kind, [])) for name, kind in kinds.items()}
            else:
                news += body.id, item
                if item is tape.RELEASED:
                    handed[view] = None
        shot.glances = self._glances.changes(handed)

    def _notes(self, shot: Shot) -> None:
        notes, level, director = shot.notes, self._mirror.ground.level, self._assembly.director
        if level is not self._level:
            self._level, notes["level"] = level, level and level._as_data()
        if director and (director is not self._director or not _STORY.isdisjoint(shot.noted[1::4])):
            notes["story"] = outlines.of_story(director)
        if director and director is not self._director:
            self._director, notes["plot"] = director, outlines.of_plot(director.direction.plot)
        if (now := monotonic()) > self._stats_at + _STATS_EVERY:
            self._stats_at, notes["costliest"] = now, self._assembly.host.stats().costliest
