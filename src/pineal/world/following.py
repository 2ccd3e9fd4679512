"""Leaves to the kernels all that geometry alone can settle, and makes percepts of it only when a view is read.

A *followed* view costs no Python while entities move, come and go about it. Whatever is *intricate* (a blocker, a
container, hearsay) hands it back to `Perception`, which looks for it and then has it followed again.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from pineal.contract.kinds import HELD, INSIDE, KNOWN, MOTION, Kind
from pineal.contract.values import EntityId
from pineal.protocol.deliveries import Motions
from pineal.protocol.streams import phase
from pineal.space import sight
from pineal.space import sightings as s
from pineal.space.sight import Counts, Floats, Ints
from pineal.space.terrain import Point
from pineal.world import tape, thresholds
from pineal.world.columns import facing_row, loose_pos, motion_in, with_motion
from pineal.world.entity import Entity
from pineal.world.mirror import Mirror
from pineal.world.outlooks import Outlook
from pineal.world.pairs import Pair, Pairs
from pineal.world.senses import Eye
from pineal.world.subscriptions import Subscriptions
from pineal.world.view import View

_FEWEST_GHOSTS = 256  # Worth closing the columns up for.
_MOVED_IN_VIEW = s.LIVE | s.SIGHTED


def _slots(entities: Iterable[Entity]) -> Ints:
    return np.array([entity.slot for entity in entities], np.int64)


class Following:
    def __init__(self, mirror: Mirror, outlooks: dict[str, Outlook]) -> None:
        self._mirror, self._columns, self._outlooks = mirror, mirror.columns, outlooks
        self._kinds = mirror.model.ontology.kinds
        self._eyes = {name: list(kind.senses) for name, kind in self._kinds.items()}
        self.pairs = Pairs(max(map(len, self._eyes.values()), default=0) or 1, len(self._kinds))
        self.looks = 0
        self._terrain = mirror.ground.terrain
        self._owed = False  # Some observer must look.
        self._masks: dict[object, int] = {}
        mirror.roster.follower = self

    def enrol(self, view: View) -> None:
        """Give it a row, whether or not it can be followed."""
        if view.row < 0:
            self.pairs.add(view)
            self.pairs.rhythms[view.row, s.PHASE] = phase(view.id)
            self.attend(view)

    def leave(self, view: View) -> None:
        view.stir()
        if view.row >= 0:
            self.pairs.remove(view)

    def release(self, view: View) -> None:
        view.followed, observer = False, self.pairs.observers[view.row]
        observer[s.COUNT], observer[s.STATE] = 0, observer[s.STATE] & s.MAY_IDLE

    def attend(self, view: View) -> None:
        """Call when its attention has changed."""
        classes = view.attention.classes
        if classes not in self._masks:
            heeded = (kind for kind in self._kinds.values() if classes is None or not classes.isdisjoint(kind.lineage))
            self._masks[classes] = self._mask(heeded)
        self.pairs.observers[view.row, s.HEEDS : s.HEEDS_MOTION + 1] = self._masks[classes], view.attention.motion

    def has_untold(self, view: View) -> bool:
        return view.followed and bool(self.pairs.observers[view.row, s.STATE] & (s.UNTOLD | s.OWN_MOVED))

    def _mask(self, kinds: Iterable[Kind]) -> int:
        return sum({self._columns.bits[kind.name] for kind in kinds})

    def _fussy(self, observer: Kind, subscriptions: Subscriptions) -> int:
        """The classes of which it must be told by Python."""

        def is_fussy(kind: Kind) -> bool:
            wanted = subscriptions.wanted("", kind, [])
            special = kind.blocks or kind.shows or kind.known_to or kind.name in self._outlooks[observer.name].held
            # With a threshold on anything, all news is told at once. Of every move, Python's own look does that best.
            return bool(special or "pos" not in wanted or (any(wanted.values()) and not wanted["pos"]))

        if subscriptions is not self._mirror.roster.no_subscriptions:
            return self._mask(filter(is_fussy, self._kinds.values()))
        if observer.name not in self._masks:
            self._masks[observer.name] = self._mask(filter(is_fussy, self._kinds.values()))
        return self._masks[observer.name]

    # From Python to the kernels.

    def follow(self, view: View, eyes: list[Eye]) -> None:
        """Take over a view that has just looked, if that can be done."""
        mirror, body, columns = self._mirror, view.body, self._columns
        in_the_open = loose_pos(body) is not None or not (eyes or body.values.get(INSIDE) is not None)
        if not (self._outlooks[body.kind.name].followable and in_the_open) or view.subscriptions.singles_out:
            return
        homes, entities = mirror.ground.homes, mirror.entities
        vacated = any(id not in entities or homes.get(entities[id]) != cell for id, cell in view.obstacles.items())
        if vacated or mirror.ground.sight or (view.shared and mirror.model.posts_contents):
            return
        pairs, row, names = self.pairs, view.row, self._eyes[body.kind.name]
        pairs.fill(row, list(self._pairs_of(view, names)))
        pairs.senses[row] = 0.0
        for _, sense, _, eye in eyes:
            assert eye
            pairs.senses[row, names.index(sense.name)] = eye[3], eye[6], sense.walls, columns.sense_bits[sense.name]
        observer = pairs.observers[row]
        observer[s.FUSSY], observer[s.LOOKED_IN] = self._fussy(body.kind, view.subscriptions), columns.tick - 1
        observer[s.STATE] = observer[s.STATE] & s.MAY_IDLE | s.FOLLOWED
        if pairs.has_thresholds or view.subscriptions is not mirror.roster.no_subscriptions:
            self._gauge(view, int(observer[s.FUSSY]))
        pairs.rhythms[row, s.LOOKED_AT], view.followed = mirror.now, True
        del mirror.roster.unfollowed[view]
        view.note(tape.FOLLOWED)

    def _gauge(self, view: View, fussy: int) -> None:
        """Note its thresholds, and set the pairs that they cover to what it was last told."""
        columns, pairs = self._columns, self.pairs
        gauged = {
            columns.numbers[name]: thresholds.on_motion(wanted)
            for name, kind in self._kinds.items()
            if not columns.bits[name] & fussy and (wanted := view.subscriptions.wanted("", kind, []))["pos"]
        }
        pairs.set_thresholds(view.row, gauged)
        start, links = self._links(view)
        for at, (slot, flags, number, _) in enumerate(links.tolist() if gauged else (), start):
            if flags & s.LIVE and number in gauged:
                told = view._known[columns.entities[slot].id].values
                pairs.spots[at], pairs.notes[at, :3] = (*told["pos"], 0.0)[:3], facing_row(told.get("facing"))

    def _pairs_of(self, view: View, eyes: list[str]) -> Iterator[Pair]:
        entities, numbers, sensed = self._mirror.entities, self._columns.numbers, view.sensed
        inert = {id: entities[id] for id in view.obstacles if id not in sensed}
        for id, (entity, sense) in sensed.items():
            if sense not in (HELD, KNOWN) and (pos := loose_pos(entity)):
                yield entity.slot, s.LIVE, numbers[entity.kind.name], eyes.index(sense), *(*pos, 0.0)[:3]
            else:
                inert[id] = entity
        for id, known in view.known.items():
            if known.live or known.missing or known.elsewhere or known.kind.is_event or id in sensed:
                continue
            if known.inside is None and known.pos:
                inert.pop(id, None)
                slot = (entities.get(id) or self._columns.ghost_of(id, known.kind)).slot
                yield slot, s.LEAVING * known.seen_leaving, numbers[known.kind.name], 0, *(*known.pos, 0.0)[:3]
            elif id in entities:
                inert[id] = entities[id]
        for entity in inert.values():
            yield entity.slot, s.INERT, numbers[entity.kind.name], 0, 0.0, 0.0, 0.0

    # From the kernels to Python.

    def flush(self, view: View) -> None:
        pairs, body = self.pairs, view.body
        if (state := pairs.observers[view.row, s.STATE]) & (s.UNTOLD | s.OWN_MOVED):
            rows = s.take(pairs.observers, view.row, *pairs.pool, False)
            if state & s.OWN_MOVED:
                seen = self._columns.altered.get(body)
                seen = seen and seen | {name: body.values[name] for name in MOTION if name in seen}
                time = min(self._looked_at(view), self._moved_at(body))
                view.watch(body, self._outlooks[body.kind.name].own, "self", None, time, seen)
            self._tell(rows)

    def _links(self, view: View) -> tuple[int, Counts]:
        start, count = self.pairs.observers[view.row, s.START : s.COUNT + 1].tolist()
        return start, self.pairs.links[start : start + count]

    def untold_motion(self, views: dict[View, Motions]) -> None:
        """Add the motion that a flush would tell each of, among what it already knows to be in view."""
        pairs, columns = self.pairs, self._columns
        followed = {view.row: (view._known, motions) for view, motions in views.items() if view.followed}
        rows = np.array([*followed], np.int64)
        for row in rows[pairs.observers[rows, s.STATE] & s.OWN_MOVED != 0].tolist():
            body = pairs.views[row].body
            followed[row][1][body.id] = motion_in(body.values, body.values)
        rows, at = pairs.of_rows(rows)
        moved = pairs.links[at, s.FLAGS] & _MOVED_IN_VIEW == _MOVED_IN_VIEW
        rows, at = rows[moved], at[moved]
        # Those who looked at the same time saw the same.
        sights = zip(pairs.links[at, s.SLOT].tolist(), pairs.observers[rows, s.LOOKED_IN].tolist(), strict=True)
        made: dict[object, dict[str, Any]] = {}
        for row, place, (slot, tick) in zip(rows.tolist(), at.tolist(), sights, strict=True):
            entity, (known, motions) = columns.entities[slot], followed[row]
            if (was := known.get(entity.id)) and (live := was.live):
                if (motion := made.get(key := (slot, tick, live))) is None:
                    seen = with_motion(entity.values, pairs.spots[place].tolist(), pairs.notes[place, :3].tolist())
                    motion = made[key] = motion_in(seen, live)
                motions[entity.id] = motion

    def in_sight(self, view: View) -> list[Entity]:
        """What the kernels say that it sees, with nothing flushed."""
        links, entities = self._links(view)[1], self._columns.entities
        return [entities[slot] for slot in links[links[:, s.FLAGS] & s.LIVE != 0, s.SLOT].tolist()]

    def sighting(self, view: View, id: EntityId) -> tuple[Entity, Point] | None:
        """One of those, and where the last look left it believed to be."""
        if entity := self._mirror.entities.get(id):
            start, links = self._links(view)
            slots = links[:, s.SLOT].tolist()
            if entity.slot in slots and links[at := slots.index(entity.slot), s.FLAGS] & s.LIVE:
                return entity, tuple(self.pairs.spots[start + at].tolist())
        return None

    def glances(self) -> tuple[Ints, Ints]:
        """The pairs that are in view, each observer's own body among them, and those that are missing but untold.

        Each is the observer's slot shifted left by 32, with the entity's, and they are sorted.
        What Python must tell of is left out.
        """
        observers, (rows, links) = self.pairs.observers, self.pairs.flagged(s.LIVE | s.MISSING)
        plain = self._columns.kinds[links[:, s.SEEN_KIND], s.BIT] & observers[rows, s.FUSSY] == 0
        plain &= ~self.pairs.are_gauged(rows, links[:, s.SEEN_KIND])
        numbers, live = observers[rows, s.BODY] << 32 | links[:, s.SLOT], links[:, s.FLAGS] & s.LIVE != 0
        bodies = observers[observers[:, s.STATE] & s.FOLLOWED != 0, s.BODY]
        return np.sort(np.concatenate((numbers[plain & live], bodies << 32 | bodies))), np.sort(numbers[plain & ~live])

    def _looked_at(self, view: View) -> float:
        return float(self.pairs.rhythms[view.row, s.LOOKED_AT])

    def _moved_at(self, entity: Entity) -> float:
        return float(self._columns.manners[entity.slot, s.MOVED_AT])

    def _tell(self, rows: Floats, *, outdated: bool = False) -> None:
        columns, views = self._columns, self.pairs.views
        for slot, observer, flags, eye, *spot, entered_at, left_at, missed_at in sorted(rows.tolist()):
            entity, view, flags = columns.entities[int(slot)], views[int(observer)], int(flags)
            id, known = entity.id, view._known
            if flags & s.SIGHTED or outdated:
                sense, time = (
                    self._eyes[view.body.kind.name][int(eye)],
                    self._looked_at(view) if flags & s.LIVE else left_at,
                )
                seen = with_motion(columns.altered.get(entity) or entity.values, spot[:3], spot[3:])
                wanted, since = (
                    view.subscriptions.wanted(id, entity.kind, []),
                    entered_at if flags & s.ENTERED else None,
                )
                if not outdated:  # One that has stood still since has been at that spot from when it came there.
                    time = min(time, max(self._moved_at(entity), since or 0.0))
                view.watch(entity, wanted, "perceived", sense, time, seen, since)
                view._sensed = view._sensed or {}
                view._sensed[id] = entity, sense
            if not flags & s.LIVE and id in known:
                if id in view._sensed:
                    del view._sensed[id]
                if known[id].live is not None:
                    view.lose(id, left_at)
                known[id].seen_leaving = bool(flags & s.LEAVING)
                if flags & s.MISSING and not known[id].missing:
                    view.note_missing(id, missed_at)

    # Looking.

    def catch_up(self) -> None:
        """Note who is concerned by what has changed in the mirror. Call it before anyone looks."""
        columns, pairs = self._columns, self.pairs
        if columns.altered or columns.gone or columns.heirs:
            altered = (*columns.altered, *(columns.entities[slot] for slot in columns.heirs))
            touched = _slots(altered), _slots(columns.gone), len(columns.entities)
            rows, intricate = s.touch(pairs.observers, *pairs.pool, columns.kinds, *touched)
            self._tell(rows)
            for row in intricate.tolist():
                pairs.views[row].stir()
            self._tell_own(columns.altered)
            if columns.heirs:  # To an observer, whatever bears an id is the same entity.
                slots = np.arange(len(columns.entities))
                for slot, heir in reversed(columns.heirs.items()):
                    slots[slot] = slots[heir]
                pairs.renumber(slots)
            columns.altered, columns.gone, columns.heirs, self._owed = {}, [], {}, True
        if self._terrain is not self._mirror.ground.terrain:
            self._terrain, self._owed = self._mirror.ground.terrain, True
            pairs.observers[:, s.STATE] |= s.MUST_LOOK
        if columns.moved or columns.moved_in_bulk:
            moved = np.concatenate((np.array(columns.moved, np.int64), *columns.moved_in_bulk))
            s.alert(pairs.observers, pairs.senses, pairs.links, columns.places, moved)
            columns.moved, columns.moved_in_bulk, self._owed = [], [], True
        columns.tick += 1
        if columns.dead > max(_FEWEST_GHOSTS, len(columns.entities) // 2):
            pairs.renumber(columns.compact(pairs.slots()))

    def _tell_own(self, altered: dict[Entity, dict[str, Any]]) -> None:
        for body, before in altered.items():
            if (view := self._mirror.views.get(body.id)) and view.followed:
                outlook, values = self._outlooks[body.kind.name], body.values
                unplaced = (values["pos"] is None) != (before["pos"] is None)
                if unplaced or any(values.get(name) != before.get(name) for name in outlook.hinges_on):
                    view.stir()
                else:
                    view.watch(body, outlook.own, "self", None, self._mirror.now)

    def look(self, woken: Iterable[View], before: float) -> None:
        """All who are followed, and may see something new, look about them. So do the distant who are `woken`."""
        if not self._owed:
            return
        columns, pairs, now = self._columns, self.pairs, self._mirror.now
        observers = pairs.observers, pairs.rhythms, pairs.senses
        hurried = np.array([view.row for view in woken if view.period and view.followed], np.int64)
        due, eyes, self._owed = s.aim(*observers, columns.places, columns.manners, hurried, before, now)
        if not len(due):
            return
        opaque, sums, frame = self._terrain.optics
        found, results = sight.visible(opaque, sums, frame, eyes, columns.places), np.zeros(len(due), np.int64)
        world, done = (columns.places, columns.manners, columns.tags, columns.kinds, opaque, sums, frame), 0
        follow: Callable[..., tuple[int, int]] = s.follow
        gauge = thresholds.Gauge(pairs, due) if pairs.has_thresholds else None
        while True:
            look = due, eyes, *found, results, done, columns.tick - 1, before, now
            done, pairs.used = follow(*observers, *pairs.pool, pairs.used, *world, *look)
            if done == len(due):
                break
            pairs.repack(2 * (len(found[1]) + int(pairs.observers[due[done], s.COUNT])))
        self.looks += 1
        if gauge:
            gauge.apply(results)
        eventful = np.flatnonzero(results)
        for row, result in zip(due[eventful].tolist(), results[eventful].tolist(), strict=True):
            view = pairs.views[row]
            if result & s.INTRICATE:
                view.stir()
                continue
            if result & s.BEHIND:
                self._tell(s.take(pairs.observers, row, *pairs.pool, True), outdated=True)
            if result & thresholds.PROMPT:
                view.flush()
            if result & s.HEEDED:
                view.post()

    def near(self, points: Floats) -> list[View]:
        """The followed views whose senses reach as far as any of these points."""
        pairs, near = self.pairs, np.zeros(len(self.pairs.views), bool)
        x, y, _ = self._columns.places[pairs.observers[:, s.BODY]].T
        reach = (pairs.senses[:, :, s.RANGE].max(axis=1) * 1.001) ** 2
        for point in points:
            near |= (x - point[0]) ** 2 + (y - point[1]) ** 2 <= reach
        return [view for view in (pairs.views[row] for row in np.flatnonzero(near).tolist()) if view.followed]
