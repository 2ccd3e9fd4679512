"""Tells each body with a nose of the trails near it: one belief for each maker, at the freshest part smelt."""

import math
from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

from pineal.contract.trails import SMELL, TRAIL, Trail
from pineal.contract.values import EntityId, id_order
from pineal.space.terrain import Point
from pineal.space.trails import Mark
from pineal.world.entity import Entity
from pineal.world.known import Known
from pineal.world.mirror import Mirror
from pineal.world.outlooks import Outlook
from pineal.world.senses import Eye, Senses
from pineal.world.subscriptions import Wanted
from pineal.world.tracks import Tracks
from pineal.world.view import View

_RENEWAL = 1.0  # Seconds between reports of a mark on which its maker stands.


@dataclass(slots=True)
class _Nose:
    """What one view's last sniff depended on. None of it is saved: to sniff again tells a mind nothing twice."""

    believed: dict[EntityId, None] = field(default_factory=dict)  # The trails that it may believe in.
    due: float = -math.inf  # The time at which it must sniff, though nothing has changed.
    basis: tuple[object, ...] = ()
    version: int = 0  # Of the trails.
    spheres: list[tuple[Point, float]] = field(default_factory=list)
    rooms: list[EntityId] = field(default_factory=list)


class Smell:
    def __init__(self, mirror: Mirror, outlooks: dict[str, Outlook], wanted: Callable[[View, Entity], Wanted]) -> None:
        self._mirror, self._outlooks, self._wanted = mirror, outlooks, wanted
        self.tracks, self._kind = Tracks(mirror), mirror.model.ontology.kinds[TRAIL]
        self._noses: dict[View, _Nose] = {}
        self._due, self._version = -math.inf, 0  # For all of them together. The version is the mirror's.

    def enrol(self, view: View) -> None:
        if view not in self._noses:
            self.stir(view)

    def stir(self, view: View, trail: EntityId | None = None) -> None:
        """Call when its mind has changed what it believes or wants; of this trail, if of any."""
        if trail is not None or view in self._noses or _can_smell(view):
            nose = self._noses.setdefault(view, _Nose())
            nose.due = self._due = -math.inf
            if trail is not None:
                nose.believed[trail] = None

    def remove(self, view: View) -> None:
        self._noses.pop(view, None)

    def clear(self) -> None:
        self.tracks.clear()
        for view in self._noses:
            self.stir(view)

    def restore(self, state: dict[str, Any] | None) -> None:
        self.tracks.restore(state)
        for view in self._mirror.views.values():
            self.stir(view)
            for id, known in view.known.items():
                if known.kind is self._kind:
                    self.stir(view, id)

    def step(self, is_ready: Callable[[View], bool]) -> None:
        mirror = self._mirror
        if self._version == mirror.version and mirror.now < self._due and mirror.ground.sight is None:
            return
        due = [view for view, nose in self._noses.items() if self._is_due(view, nose)]
        ready = [view for view in due if is_ready(view)]
        self.sniff(ready)
        self._version = mirror.version if len(ready) == len(due) else 0
        self._due = min((nose.due for nose in self._noses.values()), default=math.inf)

    def _basis(self, view: View) -> tuple[object, ...]:
        return view.body.version, self._mirror.ground.terrain

    def _tiles(self, nose: _Nose) -> set[Hashable]:
        trails = self.tracks.trails
        return {*nose.rooms, *(tile for sphere in nose.spheres for tile in trails.tiles_near(*sphere))}

    def _is_due(self, view: View, nose: _Nose) -> bool:
        if self._mirror.now >= nose.due or nose.basis != self._basis(view) or self._mirror.ground.sight:
            return True
        trails = self.tracks.trails
        unsure = view.body.kind.commands is not None or len(nose.rooms) > 0  # Other bodies move, and exits change.
        return unsure or (trails.version != nose.version and trails.changed(self._tiles(nose), nose.version))

    def sniff(self, views: Collection[View], *, asked: bool = False) -> list[EntityId]:
        found = []
        views = [view for view in views if view in self._noses and not view.body.gone]
        senses, trails = Senses(self._mirror, views, SMELL), self.tracks.trails
        for view in views:
            nose, eyes = self._noses[view], senses.eyes[view]
            nose.spheres = [(eye.row[:2], eye.reach) for eye in eyes if eye.row]
            nose.rooms = [room.id for eye in eyes if not eye.row for room in senses.surroundings(eye)]
            nose.basis, nose.version, nose.due = self._basis(view), trails.version, math.inf
            lost = self._lose(view, nose, senses)
            smelt: dict[Any, list[tuple[Mark, Eye]]] = {}
            for eye in eyes:
                for mark in self._marks(view, senses, eye):
                    smelt.setdefault(mark.who, []).append((mark, eye))
            for who in sorted(smelt, key=lambda who: (id_order(who[0]), who[1])):
                self._tell(view, senses, sorted(smelt[who], key=lambda pair: pair[0].laid, reverse=True), asked=asked)
                if _name(who[0]) in nose.believed:
                    found.append(_name(who[0]))
            for id in lost:
                if id not in nose.believed:
                    view.note_missing(id, self._mirror.now)
            for id in nose.believed:
                nose.due = min(nose.due, _time(view._known[id], "fades", math.inf))
            if self._outlooks[view.body.kind.name].polled:
                nose.due = -math.inf
            self._due = min(self._due, nose.due)
            if not (nose.believed or _can_smell(view)):
                del self._noses[view]
        return found

    def look(self, view: View) -> list[EntityId]:
        """The trails that it smells now, whether or not it has subscribed to them."""
        return self.sniff([view], asked=True)

    def _is_left(self, mark: Mark) -> bool:
        return self._mirror.now < mark.laid + mark.lasts or self.tracks.is_underfoot(mark)

    def _marks(self, view: View, senses: Senses, eye: Eye) -> Iterator[Mark]:
        trails = self.tracks.trails
        tiles = trails.tiles_near(eye.row, eye.reach) if eye.row else [room.id for room in senses.surroundings(eye)]
        own = {(body.id, body.kind.name) for body in (view.body, *view.bodies.values())}
        marks = [mark for mark in trails.marks(tiles) if mark.who not in own and self._is_left(mark)]
        if not (eye.row and marks):
            yield from marks
            return
        height, here = eye.row[2:3] if len(eye.body.values["pos"]) == 3 else (), self._mirror.ground.cell(eye.row)
        reached = set(senses.reached(eye, [(*trails.centre(mark.place), *height) for mark in marks]))
        yield from (mark for index, mark in enumerate(marks) if index in reached or mark.place == here)

    def _lose(self, view: View, nose: _Nose, senses: Senses) -> list[EntityId]:
        """Drop the trails that are due to fade, or that the nose finds are not there. They may yet be smelt afresh."""
        lost = []
        for id in list(nose.believed):
            known = view._known.get(id)  # The kernels never hold back news of an event.
            if known is None or known.missing or known.elsewhere or known.kind is not self._kind:
                del nose.believed[id]
            elif self._mirror.now >= _time(known, "fades", math.inf) or self._is_false(view, nose, senses, known):
                lost.append(id)
                del nose.believed[id]
        return lost

    def _is_false(self, view: View, nose: _Nose, senses: Senses, known: Known) -> bool:
        """Only hearsay can be."""
        who, pos = (known.values.get("of"), known.values.get("kind")), known.pos
        if None in who or (pos is None and known.inside is None):
            return False
        mark = self.tracks.trails.at(who, self._mirror.ground.cell(pos) if pos else known.inside)
        if mark and self._is_left(mark):
            return False
        return bool(senses.in_view(view, [(pos, (SMELL,))])) if pos else known.inside in nose.rooms

    def _tell(self, view: View, senses: Senses, marks: list[tuple[Mark, Eye]], *, asked: bool) -> None:
        """Of one maker's marks, freshest first. An older part of a trail is no news to one who knows a fresher."""
        mirror, now, nose = self._mirror, self._mirror.now, self._noses[view]
        for mark, eye in marks:
            trail = self._describe(mark)
            id, underfoot = _name(trail.of), self.tracks.is_underfoot(mark)
            if id in nose.believed:
                known = view._known[id]
                laid = _time(known, "laid", -math.inf)
                same = (known.pos, known.inside, known.values.get("leads")) == (trail.pos, trail.inside, trail.leads)
                renewal = laid + min(_RENEWAL, mark.lasts / 2)
                if same and underfoot and now < renewal:
                    nose.due = min(nose.due, renewal)
                    return
                if trail.laid < laid or (same and trail.laid == laid):
                    return
            entity = mirror.describe(trail, id, self._kind, needs_pos=False)
            if senses.picks_up(eye, entity) and (asked or self._wanted(view, entity)):
                view.glimpse(entity, entity.public(on_request=False), "perceived", SMELL, now)
                nose.believed[id] = None
                if underfoot:
                    nose.due = min(nose.due, trail.laid + min(_RENEWAL, mark.lasts / 2))
                return

    def _describe(self, mark: Mark) -> Trail:
        trails, now, who = self.tracks.trails, self._mirror.now, mark.who
        assert isinstance(who, tuple)
        laid = max(mark.laid, now) if self.tracks.is_underfoot(mark) else mark.laid
        strength = Mark(who, mark.place, laid, mark.lasts).strength(now)
        place: tuple[Any, Any, Any]
        if isinstance(mark.place, tuple):
            place = trails.centre(mark.place), None, mark.leads and trails.centre(mark.leads)
        else:
            place = None, mark.place, mark.leads
        return Trail(place[0], place[1], who[0], who[1], laid, laid + mark.lasts, strength, place[2])


def _can_smell(view: View) -> bool:
    """By itself, or perhaps through a body that it commands."""
    return SMELL in view.body.kind.senses or view.body.kind.commands is not None


def _name(maker: EntityId) -> EntityId:
    """It is the same for all who smell it, so that they can tell each other of it."""
    return f"{maker}'s trail"


def _time(known: Known, name: str, default: float) -> float:
    """A teller may have left it out."""
    value: float = known.values.get(name, default)
    return value
