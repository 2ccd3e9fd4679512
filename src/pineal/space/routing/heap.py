"""A binary heap in two arrays, least key first. The caller keeps its size, and sees that there is room."""

import math

import numpy as np

from pineal.space.kernel import kernel
from pineal.space.sight import Counts, Floats


@kernel("void(f8[::1], i4[::1], i8, f8, i8)", inline=True)
def push(keys: Floats, items: Counts, size: int, key: float, item: int) -> None:
    """`size` is the size before."""
    at = size
    while at > 0 and keys[np.uint64((at - 1) >> 1)] > key:
        above = (at - 1) >> 1
        keys[np.uint64(at)], items[np.uint64(at)] = keys[np.uint64(above)], items[np.uint64(above)]
        at = above
    keys[np.uint64(at)], items[np.uint64(at)] = key, item


@kernel("i8(f8[::1], i4[::1], i8)", inline=True)
def pop(keys: Floats, items: Counts, size: int) -> int:
    """`size` is the size after. The gap sinks right to the bottom, since that needs no branch to be guessed."""
    first, key, item = int(items[0]), keys[np.uint64(size)], int(items[np.uint64(size)])
    keys[np.uint64(size)] = math.inf
    at, below = 0, 1
    while below < size:
        below += int(keys[np.uint64(below + 1)] < keys[np.uint64(below)])
        keys[np.uint64(at)], items[np.uint64(at)] = keys[np.uint64(below)], items[np.uint64(below)]
        at, below = below, 2 * below + 1
    push(keys, items, at, key, item)
    return first


KERNELS = (push, pop)
