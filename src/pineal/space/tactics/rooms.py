"""Rooms and chokepoints. The ground is cut wherever a passage opens out, and the cuts that divide little are undone."""

from dataclasses import dataclass

import numpy as np

from pineal.space.checks import Places, Point
from pineal.space.level import Level
from pineal.space.sight import SLACK, Counts, Floats, Ints, Mask
from pineal.space.tactics import cuts
from pineal.space.tactics.ground import Ground

# A chokepoint's width as a share of its rooms', at most. Where corridors cross it is 0.707, and that is none.
_NARROW = 0.7
_MOUTH = 0.62  # The same, of a corridor and the room that it opens into.
_LONG = 2.0  # A corridor's length between its mouths, at least, in widths.
_DOOR = 3  # Cells. Across a gap up to this wide, a small obstacle is taken to continue a wall.


@dataclass(frozen=True)
class Room:
    """`centre` is that of a cell well inside it, even if it is bent. `chokepoints` index the layout's."""

    label: int
    area: float
    centre: Point
    chokepoints: tuple[int, ...]


@dataclass(frozen=True)
class Chokepoint:
    """`rooms` are the labels of the two that it joins. Blocking the cells whose centres are in `across` shuts it."""

    pos: Point
    width: float
    rooms: tuple[int, int]
    across: tuple[Point, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Layout:
    """`labels[y, x]` indexes `rooms`, and is -1 where one cannot walk."""

    labels: Counts
    rooms: tuple[Room, ...]
    chokepoints: tuple[Chokepoint, ...]
    _level: Level

    def __repr__(self) -> str:
        return f"<Layout of {len(self.rooms)} rooms and {len(self.chokepoints)} chokepoints>"

    def room_at(self, place: Places) -> Room | None:
        """The room of one place in the level; None in a wall."""
        xs, ys = Ground(self._level).cells("place", place)
        if len(xs) != 1:
            raise ValueError(f"room_at takes one place, not {len(xs)}")
        label = self.labels[ys[0], xs[0]]
        return self.rooms[label] if label >= 0 else None


def _walls(walkable: Mask, clutter: float) -> Mask:
    """With a rim, and without the small obstacles that stand free."""
    wall = np.pad(~walkable, 1, constant_values=True)
    labels, _ = cuts.pieces(wall, True)
    solid = np.bincount(labels[wall]) > clutter + SLACK
    solid[0] = True  # The rim.
    large = wall & solid[labels]
    # The piece of wall between two doorways stands free too, but it is in line with the end of a thin wall.
    for walls, names in ((large, labels), (large.T, labels.T)):
        rows = np.pad(walls, ((2, 2), (0, 0)), constant_values=True)
        thin = walls & ((~rows[1:-3] & ~(rows[3:-1] & rows[4:])) | (~rows[3:-1] & ~rows[:-4]))
        for step in range(2, _DOOR + 2):
            for ahead in (names[:, step:][thin[:, :-step]], names[:, :-step][thin[:, step:]]):
                solid[ahead[ahead >= 0]] = True
    return np.ascontiguousarray(wall & solid[labels])


def _cut_up(wall: Mask, drawn: Counts) -> tuple[Counts, int, Ints]:
    """The fragments between cuts, their number, and rows of (cut, fragment, fragment). Other cuts are rubbed out."""
    while True:
        fragments, count = cuts.pieces(~wall & (drawn < 0), False)
        ys, xs = np.nonzero(drawn >= 0)
        beside = np.array([fragments[ys - 1, xs], fragments[ys + 1, xs], fragments[ys, xs - 1], fragments[ys, xs + 1]])
        cut, fragment = np.divmod(np.unique((drawn[ys, xs].astype(np.int64) * count + beside)[beside >= 0]), count or 1)
        idle = np.bincount(cut, minlength=drawn.max() + 1)[drawn[ys, xs]] != 2
        if not idle.any():
            return fragments, count, np.column_stack((cut[::2], fragment[::2], fragment[1::2]))
        drawn[ys[idle], xs[idle]] = -1


def _merge(
    joins: Ints, widths: Floats, sizes: Ints, areas: list[int], spans: list[float], smallest: float
) -> tuple[Ints, Ints]:
    """Undo cuts, widest first, until all that are left are chokepoints. Returns those, and each fragment's owner."""
    owners = list(range(len(areas)))

    def owner(fragment: int) -> int:
        while owners[fragment] != fragment:
            owners[fragment] = owners[owners[fragment]]
            fragment = owners[fragment]
        return fragment

    left = [(cut, a, b, float(widths[cut]), int(sizes[cut])) for cut, a, b in joins[::-1].tolist()]
    # The first round only joins up stretches of much the same width. Until then a corridor is in pieces.
    first, changed = True, True
    while changed:
        kept = []
        for join in left:
            _, a, b, width, size = join
            a, b = owner(a), owner(b)
            narrow, wide = (a, b) if spans[a] < spans[b] else (b, a)
            stays = a != b and width <= _NARROW * spans[wide]
            if stays and not first:
                corridor = width <= _MOUTH * spans[wide] and areas[narrow] >= _LONG * width * width
                stays = min(areas[a], areas[b]) >= smallest - SLACK and (width <= _NARROW * spans[narrow] or corridor)
            if stays:
                kept.append(join)
            else:
                owners[narrow] = wide
                areas[wide] += size + (areas[narrow] if a != b else 0)
        first, changed, left = False, first or len(kept) < len(left), kept
    return np.array([join[0] for join in left[::-1]], np.int64), np.array(list(map(owner, range(len(areas)))), np.int64)


def _centres(labels: Counts, spans: Floats, scale: float) -> list[Point]:
    """Of each room's roomy cells, the one nearest its centre of mass."""
    ys, xs = np.nonzero(labels >= 0)
    rooms, room_spans = labels[ys, xs], spans[ys, xs]
    areas = np.bincount(rooms)
    widest = np.zeros(len(areas))
    np.maximum.at(widest, rooms, room_spans)
    off = (xs - (np.bincount(rooms, xs) / areas)[rooms]) ** 2 + (ys - (np.bincount(rooms, ys) / areas)[rooms]) ** 2
    off[room_spans < _NARROW * widest[rooms]] = np.inf
    least, chosen = np.full(len(areas), np.inf), np.zeros(len(areas), np.int64)
    np.minimum.at(least, rooms, off)
    nearest = np.flatnonzero(off == least[rooms])
    np.maximum.at(chosen, rooms[nearest], nearest)
    return [
        ((x + 0.5) * scale, (y + 0.5) * scale) for x, y in zip(xs[chosen].tolist(), ys[chosen].tolist(), strict=True)
    ]


def find(level: Level, widest: float, smallest: float, clutter: float) -> Layout:
    """The limits are in cells."""
    wall, scale, inner = _walls(level.walkable, clutter), level.scale, (slice(1, -1), slice(1, -1))
    spans = cuts.spans_of(wall)
    ends = cuts.mouths(wall, spans, widest + SLACK)
    drawn, widths = cuts.lay(wall, ends), cuts.widths_of(ends)
    fragments, count, joins = _cut_up(wall, drawn)
    inside, on_cut = fragments >= 0, drawn >= 0
    peaks, sizes = np.zeros(count), np.bincount(drawn[on_cut], minlength=len(ends))
    np.maximum.at(peaks, fragments[inside], spans[inside])
    kept, owners = _merge(joins, widths, sizes, np.bincount(fragments[inside]).tolist(), peaks.tolist(), smallest)

    # The cells of a cut go to its narrower side, so that a corridor runs right up to the room.
    np.maximum.at(peaks, owners, peaks.copy())
    sides = np.zeros((len(ends), 2), np.int64)
    sides[joins[:, 0]] = owners[joins[:, 1:]]
    a, b = sides[drawn[on_cut]].T
    fragments[inside] = owners[fragments[inside]]
    fragments[on_cut] = np.where(peaks[a] <= peaks[b], a, b)
    found = fragments[inner][level.walkable]
    names, firsts, areas = np.unique(found, return_index=True, return_counts=True)
    order, numbers = np.argsort(firsts), np.full(count, -1, np.int32)
    numbers[names[order]] = np.arange(len(names))
    labels = np.full(level.walkable.shape, -1, np.int32)
    labels[level.walkable] = numbers[found]
    labels.setflags(write=False)

    across: dict[int, list[Point]] = {}
    ys, xs = np.nonzero(np.isin(drawn[inner], kept) & level.walkable)
    for cut, x, y in zip(drawn[inner][ys, xs].tolist(), xs.tolist(), ys.tolist(), strict=True):
        across.setdefault(cut, []).append(((x + 0.5) * scale, (y + 0.5) * scale))
    chokepoints, exits = list[Chokepoint](), [list[int]() for _ in names]
    for cut, cells in across.items():
        low, high = sorted(numbers[sides[cut]].tolist())
        if low < 0:  # That side is all clutter.
            continue
        x0, y0, x1, y1 = ends[cut].tolist()
        whole = len(cells) == sizes[cut]
        straight = whole and (x0 == x1 or y0 == y1)
        pos = ((x0 + x1 - 1) / 2 * scale, (y0 + y1 - 1) / 2 * scale) if straight else cells[len(cells) // 2]
        exits[low].append(len(chokepoints))
        exits[high].append(len(chokepoints))
        width = float(widths[cut] * len(cells) / sizes[cut]) * scale
        chokepoints.append(Chokepoint(pos, width, (low, high), tuple(cells)))
    centres = _centres(labels, spans[inner], scale)
    rooms = [Room(i, area * scale**2, centres[i], tuple(exits[i])) for i, area in enumerate(areas[order].tolist())]
    return Layout(labels, tuple(rooms), tuple(chokepoints), level)
