"""Kernels that follow what each observer sees, has lost from view, and finds missing, with no Python objects.

A *slot* is one entity's row in the columns, and a *pair* is what one observer knows of one entity's whereabouts.
Each observer's pairs lie side by side in a pool. The constants name the columns of the arrays.
"""

import math
from typing import Any

import numpy as np

from pineal.space.kernel import kernel
from pineal.space.sight import Counts, Floats, Frame, Ints, Mask, Sums, is_within, sees

# For each slot. `places` is (x, y, z), and NaN for what is in no place, is inside something, or has left the world.
FACE_X, FACE_Y, FACE_Z, PACE, MOVED_AT = range(5)  # `manners`. FACE_X is degrees, if FACE_Y is NaN.
KIND, MOVED_IN, ROW, EAGER, REGION = range(5)  # `tags`. MOVED_IN is a tick of the mirror; ROW is of the game's arrays.
BIT, SENSED_BY = range(2)  # `kinds`, for each class. Both are masks.

# For each observer. HEEDS and FUSSY are masks.
BODY, START, COUNT, ROOM, HEEDS, HEEDS_MOTION, FUSSY, STATE, LOOKED_IN = range(9)  # `observers`.
LOOKED_AT, PERIOD, PHASE = range(3)  # `rhythms`.
RANGE, HALF, WALLS, SENSE = range(4)  # `senses`, for each eye of each observer.
# Bits of STATE. The first two are set from outside; the last two say that there is something to take.
FOLLOWED, MAY_IDLE, MUST_LOOK, OWN_MOVED, UNTOLD = 1, 2, 4, 8, 16

# For each pair.
SLOT, FLAGS, SEEN_KIND, EYE = range(4)  # `links`. `spots` is where the entity was last seen.
ENTERED_AT, LEFT_AT, MISSED_AT = range(3, 6)  # `notes`, after the three parts of the facing.
LIVE, MISSING, LEAVING = 1, 2, 4  # Bits of FLAGS. LEAVING: it was watched walking away.
INERT = 8  # It is not known by geometry, and is here only so that a change to it is noticed.
SIGHTED, ENTERED, CHANGED = 16, 32, 64  # Not yet taken: a sighting, a coming into view, and any news at all.
OUTDATED = 128  # Its other properties have changed, which the observer learns if it still sees it.
_TAKEN = LIVE | MISSING | LEAVING | INERT | OUTDATED

# What a look has found, for each observer.
HEEDED, INTRICATE, BEHIND = 1, 2, 4  # Its mind must be woken; geometry cannot settle it; it sees what is OUTDATED.

STRIDE = 1.5  # Cells. Whatever leaves view by a longer jump in one step has vanished, not walked away.
FARTHEST = 1e12  # Beyond this, floats cannot tell neighbouring cells apart well enough to trace a line.
_FEW = 32  # Movers. With more, it is quicker for all to look than to find out who need not.


@kernel("UniTuple(i8[::1], 2)(f8[:, ::1], f8[:, ::1], i8[:, ::1], i8, f8[:, ::1], f8[:, ::1], b1, i8, f8)")
def read_motion(
    places: Floats,
    manners: Floats,
    tags: Ints,
    kind: int,
    pos: Floats,
    facing: Floats,
    quiet: bool,
    tick: int,
    now: float,
) -> tuple[Ints, Ints]:
    """Copy one class's motion from the game's arrays, either of which may have no columns.

    Returns the slots that it has moved, and those that have changed but are left for Python to read: all that are
    EAGER, or have gone bad, or unless `quiet`, all.
    """
    moved, left = np.empty(len(tags), np.int64), np.empty(len(tags), np.int64)
    moves = lefts = 0
    for slot in range(len(tags)):
        row = tags[slot, ROW]
        if tags[slot, KIND] != kind or row < 0:
            continue
        if row >= len(pos) or row >= len(facing):
            left[lefts], lefts = slot, lefts + 1
            continue
        x, y, z = places[slot, 0], places[slot, 1], places[slot, 2]
        if pos.shape[1]:
            x, y, z = pos[row, 0], pos[row, 1], pos[row, 2] if pos.shape[1] == 3 else 0.0
        a, b, c = manners[slot, FACE_X], manners[slot, FACE_Y], manners[slot, FACE_Z]
        sound, turned = abs(x) < FARTHEST and abs(y) < FARTHEST and abs(z) < FARTHEST, False
        if facing.shape[1] == 1:
            a = facing[row, 0]
            sound, turned = sound and math.isfinite(a), a != manners[slot, FACE_X]
        elif facing.shape[1]:
            a, b, c = facing[row, 0], facing[row, 1], facing[row, 2] if facing.shape[1] == 3 else 0.0
            sound = sound and math.isfinite(a + b + c) and (a != 0 or b != 0)
            turned = a != manners[slot, FACE_X] or b != manners[slot, FACE_Y] or c != manners[slot, FACE_Z]
        if not (turned or x != places[slot, 0] or y != places[slot, 1] or z != places[slot, 2]):
            continue
        if quiet and sound and not tags[slot, EAGER]:
            places[slot, 0], places[slot, 1], places[slot, 2] = x, y, z
            manners[slot, FACE_X], manners[slot, FACE_Y], manners[slot, FACE_Z] = a, b, c
            manners[slot, MOVED_AT], tags[slot, MOVED_IN] = now, tick
            moved[moves], moves = slot, moves + 1
        else:
            left[lefts], lefts = slot, lefts + 1
    return moved[:moves], left[:lefts]


@kernel("void(f8[:, ::1], i8, i8, i4[:, ::1], f8[:, ::1], f8[:, ::1], i8)", inline=True)
def _take(out: Floats, n: int, observer: int, links: Counts, spots: Floats, notes: Floats, p: int) -> None:
    out[n, 0], out[n, 1], out[n, 2], out[n, 3] = links[p, SLOT], observer, links[p, FLAGS], links[p, EYE]
    for i in range(3):
        out[n, 4 + i] = spots[p, i]
    for i in range(6):
        out[n, 7 + i] = notes[p, i]
    links[p, FLAGS] &= _TAKEN


@kernel("void(i4[:, ::1], f8[:, ::1], f8[:, ::1], i8, i8)", inline=True)
def _copy(links: Counts, spots: Floats, notes: Floats, source: int, to: int) -> None:
    for i in range(4):
        links[to, i] = links[source, i]
    for i in range(3):
        spots[to, i] = spots[source, i]
    for i in range(6):
        notes[to, i] = notes[source, i]


@kernel("f8[:, ::1](i8[:, ::1], i8, i4[:, ::1], f8[:, ::1], f8[:, ::1], b1)")
def take(observers: Ints, o: int, links: Counts, spots: Floats, notes: Floats, outdated: bool) -> Floats:
    """One observer's pairs that have news, or with `outdated`, only those in view whose other properties have.

    Each row is (slot, observer, flags, eye, the spot, the notes). A pair that is missing has no more to tell, and goes.
    """
    start, count = observers[o, START], observers[o, COUNT]
    out, n, p = np.empty((count, 13)), 0, start
    while p < start + count:
        flags = links[p, FLAGS]
        if flags & (LIVE | OUTDATED) == LIVE | OUTDATED if outdated else flags & CHANGED:
            links[p, FLAGS] &= ~OUTDATED if outdated else -1
            _take(out, n, o, links, spots, notes, p)
            n += 1
        if links[p, FLAGS] & (MISSING | CHANGED) == MISSING:
            count -= 1
            _copy(links, spots, notes, start + count, p)
        else:
            p += 1
    observers[o, COUNT] = count
    if not outdated:
        observers[o, STATE] &= ~(UNTOLD | OWN_MOVED)
    return out[:n]


@kernel(
    "Tuple((f8[:, ::1], i8[::1]))(i8[:, ::1], i4[:, ::1], f8[:, ::1], f8[:, ::1], i8[:, ::1], i8[::1], i8[::1], i8)"
)
def touch(
    observers: Ints, links: Counts, spots: Floats, notes: Floats, kinds: Ints, altered: Ints, gone: Ints, slots: int
) -> tuple[Floats, Ints]:
    """These slots have changed in more than motion, or left the world.

    Returns the sightings of the `altered` that were made before, as `take` does, and the observers for whom it is
    INTRICATE.
    """
    touched = np.zeros(slots, np.uint8)
    for slot in gone:
        touched[slot] = 2
    for slot in altered:
        touched[slot] = 1
    out, n, intricate = np.empty((64, 13)), 0, np.zeros(len(observers), np.bool_)
    for o in range(len(observers)):
        for p in range(observers[o, START], observers[o, START] + observers[o, COUNT]):
            how = touched[links[p, SLOT]]
            if how:
                observers[o, STATE] |= MUST_LOOK
                if links[p, FLAGS] & INERT or kinds[links[p, SEEN_KIND], BIT] & observers[o, FUSSY]:
                    intricate[o] = True
                elif how == 1:
                    if links[p, FLAGS] & CHANGED:
                        if n == len(out):
                            out = np.concatenate((out, out))
                        _take(out, n, o, links, spots, notes, p)
                        n += 1
                    links[p, FLAGS] |= OUTDATED
    return out[:n], np.flatnonzero(intricate)


@kernel("void(i8[:, ::1], f8[:, :, ::1], i4[:, ::1], f8[:, ::1], i8[::1])")
def alert(observers: Ints, senses: Floats, links: Counts, places: Floats, moved: Ints) -> None:
    """Mark those who may see something new, since these slots have come or moved."""
    if len(moved) > _FEW:
        for o in range(len(observers)):
            observers[o, STATE] |= MUST_LOOK
        return
    touched = np.zeros(len(places), np.bool_)
    for slot in moved:
        touched[slot] = True
    for o in range(len(observers)):
        body, reach = observers[o, BODY], 0.0
        near = touched[body]
        for e in range(senses.shape[1]):
            reach = max(reach, senses[o, e, RANGE] * 1.001)
        for slot in moved:
            near |= (places[slot, 0] - places[body, 0]) ** 2 + (places[slot, 1] - places[body, 1]) ** 2 <= reach**2
        for p in range(observers[o, START], observers[o, START] + observers[o, COUNT]):
            near |= touched[links[p, SLOT]]
        observers[o, STATE] |= MUST_LOOK * near


@kernel("i8[::1](i8[:, ::1], f8[:, ::1], f8[:, ::1], f8[:, ::1], f8, f8)")
def pace(observers: Ints, rhythms: Floats, places: Floats, foci: Floats, beyond: float, every: float) -> Ints:
    """Give a period to each that MAY_IDLE, and is `beyond` all the `foci`. Returns those whose period has changed."""
    changed, n = np.empty(len(observers), np.int64), 0
    for o in range(len(observers)):
        body, far = observers[o, BODY], len(foci) > 0 and observers[o, STATE] & MAY_IDLE != 0
        for f in range(len(foci)):
            far &= (places[body, 0] - foci[f, 0]) ** 2 + (places[body, 1] - foci[f, 1]) ** 2 > beyond**2
        if rhythms[o, PERIOD] != (every if far else 0.0):
            rhythms[o, PERIOD], changed[n], n = every if far else 0.0, o, n + 1
    return changed[:n]


@kernel("b1(f8, f8, f8, f8)", inline=True)
def on_beat(period: float, phase: float, before: float, now: float) -> bool:
    """Whether one of the times `(n - phase) * period` lies after `before`, and not after `now`."""
    return period == 0 or math.floor((now + 1e-9) / period + phase) != math.floor((before + 1e-9) / period + phase)


@kernel(
    "Tuple((i8[::1], f8[:, ::1], b1))(i8[:, ::1], f8[:, ::1], f8[:, :, ::1], f8[:, ::1], f8[:, ::1], i8[::1], f8, f8)"
)
def aim(
    observers: Ints,
    rhythms: Floats,
    senses: Floats,
    places: Floats,
    manners: Floats,
    woken: Ints,
    before: float,
    now: float,
) -> tuple[Ints, Floats, bool]:
    """Who is to look in this step, all their eyes, and whether any must look in a later one.

    One that has a period looks on its beat, or when its mind is to be `woken` anyway.
    """
    hurried = np.zeros(len(observers), np.bool_)
    for o in woken:
        hurried[o] = True
    due, n, later = np.empty(len(observers), np.int64), 0, False
    for o in range(len(observers)):
        if observers[o, STATE] & (FOLLOWED | MUST_LOOK) == FOLLOWED | MUST_LOOK:
            if hurried[o] or on_beat(rhythms[o, PERIOD], rhythms[o, PHASE], before, now):
                due[n], n = o, n + 1
            else:
                later = True
    eyes = np.empty((n * senses.shape[1], 8))
    for i in range(n):
        o = due[i]
        body = observers[o, BODY]
        x, y = manners[body, FACE_X], manners[body, FACE_Y]
        x, y = (math.cos(math.radians(x)), math.sin(math.radians(x))) if y != y else (x, y)
        length = math.sqrt(x * x + y * y)
        for sense in range(senses.shape[1]):
            e = i * senses.shape[1] + sense
            eyes[e, 0], eyes[e, 1], eyes[e, 2] = places[body, 0], places[body, 1], places[body, 2]
            eyes[e, 3] = senses[o, sense, RANGE] if places[body, 0] == places[body, 0] else 0.0
            eyes[e, 4], eyes[e, 5] = x / length, y / length
            eyes[e, 6], eyes[e, 7] = senses[o, sense, HALF], senses[o, sense, WALLS]
    return due[:n], eyes, later


@kernel("i8(i8[:, ::1], i4[:, ::1], f8[:, ::1], f8[:, ::1], i8, i8, i8)", inline=True)
def relocate(observers: Ints, links: Counts, spots: Floats, notes: Floats, o: int, room: int, used: int) -> int:
    """Move an observer's pairs to the pool's free end, with this much room. Returns the new end."""
    for i in range(observers[o, COUNT]):
        _copy(links, spots, notes, observers[o, START] + i, used + i)
    observers[o, START], observers[o, ROOM] = used, room
    return used + room


@kernel("void(i8[:, ::1], i4[:, ::1], i8[::1])")
def renumber(observers: Ints, links: Counts, slots: Ints) -> None:
    for o in range(len(observers)):
        observers[o, BODY] = slots[observers[o, BODY]]
        for p in range(observers[o, START], observers[o, START] + observers[o, COUNT]):
            links[p, SLOT] = slots[links[p, SLOT]]


@kernel("f8(f8[:, ::1], i8, f8[:, ::1], i8)", inline=True)
def _apart(these: Floats, a: Any, those: Floats, b: Any) -> float:
    """The square of a distance."""
    dx, dy, dz = these[a, 0] - those[b, 0], these[a, 1] - those[b, 1], these[a, 2] - those[b, 2]
    return float(dx * dx + dy * dy + dz * dz)


@kernel("i8(i8, f8, f8, b1, b1)", inline=True)
def _judge(flags: int, off: float, stride: float, exposed: bool, underfoot: bool) -> int:
    """The flags of a pair that is not in view. Its entity is `off` its spot, and that may be `exposed` to view."""
    if flags & LIVE:
        flags = (flags & ~LIVE) | (LEAVING if 0 < off <= stride else 0)
    if off == 0:
        return flags
    if not exposed:
        return flags & ~LEAVING
    return flags | MISSING if underfoot or not flags & LEAVING else flags


@kernel("i8(i4[:, ::1], f8[:, ::1], u1[::1], f8[:, ::1], i8, i8, i8, i8, u8[::1])", inline=True)
def _pick(
    links: Counts, spots: Floats, eye_on: Any, eyes: Floats, eye: int, width: int, start: int, end: int, picked: Any
) -> int:
    """List the pairs to which anything can have happened. Most are of things long out of sight, so it has no branch."""
    x, y, z, reach, half, count = eyes[eye, 0], eyes[eye, 1], eyes[eye, 2], 0.0, -1.0, np.uint64(0)
    for e in range(eye, eye + width):
        reach, half = max(reach, eyes[e, 3] * 1.001), eyes[e, 6] - 0.001 if width == 1 else -1.0
    ahead_x, ahead_y = eyes[eye, 4], eyes[eye, 5]
    for p in range(np.uint64(start), np.uint64(end)):
        flags, picked[count] = links[p, FLAGS], p
        near = is_within(spots[p, 0] - x, spots[p, 1] - y, spots[p, 2] - z, reach, ahead_x, ahead_y, half)
        doubtful = (flags & (INERT | MISSING) == 0) & ((flags & (LIVE | LEAVING) != 0) | near)
        count += np.uint64(doubtful | (eye_on[np.uint64(links[p, SLOT])] != 0))
    return int(np.int64(count))


@kernel(
    "UniTuple(i8, 2)(i8[:, ::1], f8[:, ::1], f8[:, :, ::1], i4[:, ::1], f8[:, ::1], f8[:, ::1], i8, f8[:, ::1], "
    "f8[:, ::1], i8[:, ::1], i8[:, ::1], b1[:, ::1], u2[:, ::1], UniTuple(f8, 3), i8[::1], f8[:, ::1], i8[::1], "
    "i8[::1], i8[::1], i8, i8, f8, f8)"
)
def follow(
    observers: Ints,
    rhythms: Floats,
    senses: Floats,
    links: Counts,
    spots: Floats,
    notes: Floats,
    used: int,
    places: Floats,
    manners: Floats,
    tags: Ints,
    kinds: Ints,
    opaque: Mask,
    sums: Sums,
    frame: Frame,
    due: Ints,
    eyes: Floats,
    starts: Ints,
    found: Ints,
    results: Ints,
    first: int,
    tick: int,
    before: float,
    now: float,
) -> tuple[int, int]:
    """Bring the pairs of `due[first:]` up to date with what their eyes have `found`, and fill in their `results`.

    Returns how far it has come, which is short of the end if the pool is full, and the pool's new end.
    """
    width, scale, eye_on = senses.shape[1], frame[0], np.zeros(len(places), np.uint8)
    picked = np.empty(len(places) + observers[:, COUNT].max() + 1, np.uint64)
    for i in range(first, len(due)):
        o = due[i]
        body, since, in_view = observers[o, BODY], observers[o, LOOKED_IN], 0
        for e in range(width):
            bit = np.int64(senses[o, e, SENSE])
            for at in range(starts[i * width + e], starts[i * width + e + 1]):
                slot = np.uint64(found[np.uint64(at)])
                if slot != body and kinds[tags[slot, KIND], SENSED_BY] & bit and not eye_on[slot]:
                    eye_on[slot], in_view = e + 1, in_view + 1
        most = observers[o, COUNT] + in_view
        if most > observers[o, ROOM]:
            if used + most + most // 2 > len(links):
                return i, used
            used = relocate(observers, links, spots, notes, o, most + most // 2, used)
        last = before if rhythms[o, PERIOD] == 0 else min(before, max(rhythms[o, LOOKED_AT], now - rhythms[o, PERIOD]))
        fussy, came_or_went, moved, behind, intricate = observers[o, FUSSY], 0, 0, 0, 0  # Masks, mostly of classes.
        end, fresh, n = observers[o, START] + observers[o, COUNT], starts[i * width], 0
        picks = _pick(links, spots, eye_on, eyes, i * width, width, observers[o, START], end, picked)
        while n < picks or in_view:
            p, n = picked[n] if n < picks else np.uint64(end), n + 1
            if n > picks:  # Whatever is still marked has no pair yet.
                while not eye_on[found[fresh]]:
                    fresh += 1
                links[p, SLOT], links[p, FLAGS], end = found[fresh], 0, end + 1
            slot, was = np.uint64(links[p, SLOT]), int(links[p, FLAGS])
            flags = was
            if eye_on[slot]:
                if not was & LIVE or links[p, SEEN_KIND] != tags[slot, KIND]:
                    links[p, SEEN_KIND] = tags[slot, KIND]
                    notes[p, ENTERED_AT] = notes[p, ENTERED_AT] if was & ENTERED else now
                    flags, intricate = LIVE | SIGHTED | ENTERED | CHANGED, intricate | was & INERT
                    came_or_went |= kinds[tags[slot, KIND], BIT]
                elif tags[slot, MOVED_IN] > since:
                    flags |= SIGHTED | CHANGED
                    moved |= kinds[tags[slot, KIND], BIT]
                for axis in range(3):
                    spots[p, axis], notes[p, axis] = places[slot, axis], manners[slot, axis]
                links[p, EYE], eye_on[slot], in_view, behind = eye_on[slot] - 1, 0, in_view - 1, behind | flags
            else:
                exposed, off = False, math.sqrt(_apart(spots, p, places, slot))
                for e in range(width if off != 0 else 0):
                    if kinds[links[p, SEEN_KIND], SENSED_BY] & np.int64(senses[o, e, SENSE]):
                        exposed |= sees(opaque, sums, frame, eyes, i * width + e, spots[p, 0], spots[p, 1], spots[p, 2])
                stride = STRIDE * max(scale, manners[slot, PACE] * (now - last))
                flags = _judge(was, off, stride, exposed, _apart(spots, p, places, body) < scale * scale / 4)
                if flags != was:
                    notes[p, LEFT_AT], notes[p, MISSED_AT] = last if was & LIVE else notes[p, LEFT_AT], now
                    flags, came_or_went = flags | CHANGED, came_or_went | kinds[links[p, SEEN_KIND], BIT]
            if flags != was:
                links[p, FLAGS] = flags & _TAKEN if kinds[links[p, SEEN_KIND], BIT] & fussy else flags
        own = tags[body, MOVED_IN] > since
        news = (UNTOLD if came_or_went | moved else 0) | (OWN_MOVED if own else 0)
        observers[o, STATE], observers[o, COUNT] = observers[o, STATE] & ~MUST_LOOK | news, end - observers[o, START]
        rhythms[o, LOOKED_AT], observers[o, LOOKED_IN] = now, tick
        if came_or_went & observers[o, HEEDS] or (observers[o, HEEDS_MOTION] and (own or moved & observers[o, HEEDS])):
            results[i] |= HEEDED
        if intricate or (came_or_went | moved) & fussy:
            results[i] |= INTRICATE
        if behind & OUTDATED:
            results[i] |= BEHIND
    return len(due), used


KERNELS = (
    read_motion,
    _take,
    _copy,
    take,
    touch,
    alert,
    pace,
    on_beat,
    aim,
    relocate,
    renumber,
    _apart,
    _judge,
    _pick,
    follow,
)
