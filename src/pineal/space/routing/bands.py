"""The kernel that takes over from `astar.advance` when a search without jumps turns out to be long.

Sorting cells one by one costs mostly wrong guesses at branches. Here they wait unsorted in a ring of buckets, one for
each narrow band of estimates, and are expanded a batch at a time in loops with few branches. A cell that is
then found a better way is simply expanded again, and the search ends only when its band is empty, so the path is
still the cheapest. Buckets are first in, first out, which keeps the repeats few. What does not fit waits in the heap.
"""

import math

import numpy as np

from pineal.space.kernel import kernel
from pineal.space.routing.astar import DONE, EXHAUSTED, ROOM, UNFINISHED, WORSE, estimate, take_aim
from pineal.space.routing.ends import span, stand
from pineal.space.routing.heap import pop, push
from pineal.space.routing.tables import DX, DY, FIRST, LENGTH, Bytes
from pineal.space.sight import Counts, Floats, Ints, Mask

BUCKETS = 64
_BANDS = 4  # To the cost of the cheapest move.
_BATCH = 32
# `queue` begins as zeros. It holds how many cells have left each bucket, how many have entered each, and then: the band
# that is up, the best last cell so far, the cells in the ring, those of the batch that are done, its size, and itself.
_BAND, _FOUND, _RINGED, _SERVED, _COUNT, _CELLS = range(2 * BUCKETS, 2 * BUCKETS + 6)
QUEUE = _CELLS + _BATCH


@kernel(
    "UniTuple(i8, 3)(u1[::1], f8[::1], b1[:, ::1], f8[::1], i4[::1], f8[::1], i4[::1], f8[::1], i4[::1], i8[::1],"
    " i8, i8, i8, f8, f8, f8, f8, f8, f8, b1)"
)
def advance(
    moves: Bytes,
    cost: Floats,
    dark: Mask,
    best: Floats,
    marks: Counts,
    keys: Floats,
    items: Counts,
    ring_totals: Floats,
    ring_cells: Counts,
    queue: Ints,
    heaped: int,
    stamp: int,
    budget: int,
    goal_x: float,
    goal_y: float,
    reach: float,
    half: float,
    mid: float,
    lowest: float,
    diagonal: bool,
) -> tuple[int, int, int]:
    """As `astar.advance`, with no seeds, tolls or jumps. A bucket's depth is a power of 2."""
    height, width = dark.shape
    stride, depth, per_band = width + 2, len(ring_cells) // BUCKETS, _BANDS / lowest
    (left, right), (top, bottom) = span(goal_x, reach, half, mid, width), span(goal_y, reach, half, mid, height)
    aim = take_aim(goal_x, goal_y, reach, half, mid, lowest, diagonal)
    band, found, ringed = int(queue[_BAND]), int(queue[_FOUND]), int(queue[_RINGED])
    served, count, spent = int(queue[_SERVED]), int(queue[_COUNT]), 0
    while spent < budget and heaped + ROOM < len(keys):
        if served == count:
            bucket, served, count = band & (BUCKETS - 1), 0, 0
            taken = min(int(queue[BUCKETS + bucket] - queue[bucket]), _BATCH)
            for i in range(queue[bucket], queue[bucket] + taken):
                slot = np.uint64(bucket * depth + (i & (depth - 1)))
                queue[np.uint64(_CELLS + count)] = ring_cells[slot]
                count += int(best[np.uint64(ring_cells[slot])] == ring_totals[slot])
            queue[bucket] += taken
            ringed -= taken
            while count < _BATCH and heaped and keys[0] * per_band < band + 1:
                heaped, taken, key = heaped - 1, taken + 1, keys[0]
                cell = pop(keys, items, heaped)
                so_far, queue[_CELLS + count] = best[cell], cell
                count += int(so_far != DONE and key <= so_far + estimate(aim, cell % stride - 1, cell // stride - 1))
            if taken == 0:
                if found or ringed + heaped == 0:
                    return found if found else EXHAUSTED, heaped, spent
                band = band + 1 if ringed else int(keys[0] * per_band)

        first, served = served, min(count, served + budget - spent)
        spent += served - first
        for i in range(first, served):
            cell = int(queue[np.uint64(_CELLS + i)])
            y = int(np.int64(np.uint32(cell) // np.uint32(stride))) - 1
            x, so_far = cell - (y + 1) * stride - 1, best[np.uint64(cell)]
            inside = (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
            if inside and stand(dark, x, y, goal_x, goal_y, reach, half, mid)[0]:
                least = best[found] + estimate(aim, found % stride - 1, found // stride - 1) if found else math.inf
                found = cell if so_far + estimate(aim, x, y) < least else found
            ways = 0
            for way in range(8):
                to = np.uint64(cell + DY[way] * stride + DX[way])
                total = so_far + LENGTH[way] * cost[to]
                ways |= int((marks[to + to] < stamp) | (total * WORSE < best[to])) << way
            ways &= int(moves[np.uint64(cell)]) & (255 if diagonal else 15)
            while ways:
                way = int(FIRST[np.uint64(ways)])
                ways &= ways - 1
                to = np.uint64(cell + DY[way] * stride + DX[way])
                total = so_far + LENGTH[way] * cost[to]
                best[to], marks[to + to], marks[to + to + np.uint64(1)] = total, stamp, cell
                key = total + estimate(aim, x + DX[way], y + DY[way])
                due = max(int(key * per_band), band)
                bucket = due & (BUCKETS - 1)
                entered = queue[np.uint64(BUCKETS + bucket)]
                if due < band + BUCKETS and entered - queue[np.uint64(bucket)] < depth:
                    slot = np.uint64(bucket * depth + (entered & (depth - 1)))
                    ring_totals[slot], ring_cells[slot] = total, to
                    queue[np.uint64(BUCKETS + bucket)] = entered + 1
                    ringed += 1
                else:
                    push(keys, items, heaped, key, int(np.int64(to)))
                    heaped += 1
    queue[_BAND], queue[_FOUND], queue[_RINGED], queue[_SERVED], queue[_COUNT] = band, found, ringed, served, count
    return UNFINISHED, heaped, spent


KERNELS = (advance,)
