"""Kernels that say which cells are connected.

Each block of cells is labelled by itself, and its pieces are then joined to its neighbours'. So a change costs one
block and a pass over the joins, however much of the level it cuts off. As corners are never cut, diagonals connect
nothing more. A cell's component is `roots[labels[cell]]`. Piece p of block b has the label `p * blocks + b`, and
pieces count from 1.
"""

import numpy as np

from pineal.space.kernel import kernel
from pineal.space.routing.tables import BLOCK, Bytes
from pineal.space.sight import Counts

MOST_PIECES = BLOCK * BLOCK // 2
# A block's row of `joins` holds its count of pieces, the end of its pairs, and pairs of labels that touch across its
# east and south edges.
JOINS = 2 + 2 * BLOCK


@kernel("i8(i4[::1], i8)", inline=True)
def _root(roots: Counts, label: int) -> int:
    while roots[np.uint64(label)] != label:
        above = roots[np.uint64(roots[np.uint64(label)])]
        roots[np.uint64(label)] = above
        label = int(above)
    return label


@kernel("void(i4[::1], i8, i8)", inline=True)
def _unite(roots: Counts, a: int, b: int) -> None:
    a, b = _root(roots, a), _root(roots, b)
    roots[np.uint64(max(a, b))] = min(a, b)


@kernel("i8(u1[::1], i4[::1], i8, i8, i8, i8, i8, i8, i8)")
def _label(
    flags: Bytes, labels: Counts, flag: int, stride: int, first: int, wide: int, high: int, block: int, blocks: int
) -> int:
    """Label one block, whose top left cell is `first`, and count its pieces. A cell without the flag gets 0."""
    drafts, count = np.empty(MOST_PIECES + 1, np.int32), 0
    for row in range(high):
        draft, met = 0, 0
        for cell in range(first + row * stride, first + row * stride + wide):
            if flags[np.uint64(cell)] & flag:
                above = int(labels[np.uint64(cell - stride)]) if row else 0
                if draft == 0:
                    draft = met = above
                    if above == 0:
                        draft = count = count + 1
                        drafts[count] = count
                elif above and above != met:
                    _unite(drafts, draft, above)
                    met = above
            else:
                draft = 0
            labels[np.uint64(cell)] = draft
    drafts[0], pieces = 0, 0
    for draft in range(1, count + 1):  # Each points to an earlier one, which by now holds its final label.
        pieces += int(drafts[draft] == draft)
        drafts[draft] = pieces * blocks + block if drafts[draft] == draft else drafts[drafts[draft]]
    for row in range(high):
        for cell in range(first + row * stride, first + row * stride + wide):
            labels[np.uint64(cell)] = drafts[np.uint64(labels[np.uint64(cell)])]
    return pieces


@kernel("void(u1[::1], u1[::1], i4[::1], i4[::1], i4[:, ::1], i8, i8)")
def settle(flags: Bytes, stale: Bytes, labels: Counts, roots: Counts, joins: Counts, flag: int, stride: int) -> None:
    """Bring the components of the cells that have a flag up to date, in the blocks that `stale` marks with it."""
    width, height, blocks = stride - 2, len(flags) // stride - 2, len(stale)
    across = (width - 1) // BLOCK + 1
    for block in range(blocks - 1, -1, -1):  # Backwards, so that the blocks to the east and south are done.
        if (stale[block] | stale[min(block + 1, blocks - 1)] | stale[min(block + across, blocks - 1)]) & flag:
            x, y = block % across * BLOCK, block // across * BLOCK
            first, wide, high = (y + 1) * stride + x + 1, min(BLOCK, width - x), min(BLOCK, height - y)
            if stale[block] & flag:
                joins[block, 0] = _label(flags, labels, flag, stride, first, wide, high, block, blocks)
            end, last_a, last_b = 2, 0, 0
            for i in range(high + wide):
                cell = first + i * stride + wide - 1 if i < high else first + (high - 1) * stride + i - high
                a, b = int(labels[cell]), int(labels[cell + (1 if i < high else stride)])
                if a and b and (a != last_a or b != last_b):
                    joins[block, end], joins[block, end + 1] = a, b
                    end, last_a, last_b = end + 2, a, b
            joins[block, 1] = end
    for block in range(blocks):
        stale[block] &= 255 - flag
        for piece in range(1, joins[block, 0] + 1):
            roots[piece * blocks + block] = piece * blocks + block
    for block in range(blocks):
        for i in range(2, joins[block, 1], 2):
            _unite(roots, int(joins[block, i]), int(joins[block, i + 1]))
    for block in range(blocks):
        for piece in range(1, joins[block, 0] + 1):
            roots[piece * blocks + block] = _root(roots, piece * blocks + block)


KERNELS = (_root, _unite, _label, settle)
