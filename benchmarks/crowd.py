"""A town of movers and observers, and sight among them done with cKDTree and numpy."""

import numpy as np
from scipy.spatial import cKDTree

MOVERS, OBSERVERS, RANGE, CONE = 10_000, 1_000, 20.0, 120.0
SIDE = 400  # Cells. An observer has about 26 movers in its cone, and walls hide a quarter of them.
WALLS, WALL_LENGTH = 400, 10
SPEED, TURN = 1.5, 30.0  # Cells, and at most so many degrees, a second.


class Crowd:
    """The first OBSERVERS movers are the observers. All walk the way they face, and turn as they go."""

    def __init__(self, seed=1):
        rng = np.random.default_rng(seed)
        self.opaque = np.zeros((SIDE, SIDE), dtype=bool)
        for x, y, upright in zip(*rng.integers(0, SIDE, (2, WALLS)), rng.random(WALLS) < 0.5, strict=True):
            self.opaque[y : y + (WALL_LENGTH if upright else 1), x : x + (1 if upright else WALL_LENGTH)] = True
        self.sums = np.pad(self.opaque.cumsum(0).cumsum(1), ((1, 0), (1, 0)))
        self.pos = rng.uniform(1, SIDE - 1, (MOVERS, 2))
        self.facing = rng.uniform(0, 360, MOVERS)
        self._turn = rng.uniform(-TURN, TURN, MOVERS)

    def ahead(self, count=MOVERS):
        angle = np.radians(self.facing[:count])
        return np.stack([np.cos(angle), np.sin(angle)], axis=1)

    def move(self, dt):
        self.facing += self._turn * dt
        self.pos += self.ahead() * (SPEED * dt)
        self.facing[((self.pos < 1) | (self.pos > SIDE - 1)).any(axis=1)] += 180
        self.facing %= 360
        np.clip(self.pos, 1, SIDE - 1, out=self.pos)

    def baseline(self):
        """Who sees whom, as two arrays. It has the fastest settings of cKDTree that we found, and skips clear boxes."""
        options = {"balanced_tree": False, "compact_nodes": False}
        eyes, everyone = cKDTree(self.pos[:OBSERVERS], **options), cKDTree(self.pos, **options)
        pairs = eyes.sparse_distance_matrix(everyone, RANGE, output_type="ndarray")
        who, whom, (x, y), (ahead_x, ahead_y) = pairs["i"], pairs["j"], self.pos.T.copy(), self.ahead(OBSERVERS).T
        along = (x[whom] - x[who]) * ahead_x[who] + (y[whom] - y[who]) * ahead_y[who]
        inside = np.flatnonzero(along >= np.cos(np.radians(CONE / 2)) * pairs["v"])
        who, whom = who[inside], whom[inside]
        clear = ~self._hidden(x[who], y[who], x[whom], y[whom])
        return who[clear], whom[clear]

    def _hidden(self, x0, y0, x1, y1):
        left, right = np.minimum(x0, x1).astype(int), np.maximum(x0, x1).astype(int) + 1
        top, bottom = np.minimum(y0, y1).astype(int), np.maximum(y0, y1).astype(int) + 1
        sums, hidden = self.sums, np.zeros(len(x0), dtype=bool)
        lines = np.flatnonzero(sums[bottom, right] - sums[top, right] != sums[bottom, left] - sums[top, left])
        x0, y0, x1, y1 = x0[lines], y0[lines], x1[lines], y1[lines]
        # Each cell on a line is entered across a column's edge or a row's, so all the crossings are tried at once.
        for a0, b0, a1, b1, opaque in ((x0, y0, x1, y1, self.opaque.T), (y0, x0, y1, x1, self.opaque)):
            first, last = a0.astype(int), a1.astype(int)
            crossings = np.abs(last - first)
            line = np.repeat(np.arange(len(lines)), crossings)
            way = np.sign(last - first)[line]
            a = first[line] + way * (np.arange(1, len(line) + 1) - (np.cumsum(crossings) - crossings)[line])
            b = (b0[line] + (a + (way < 0) - a0[line]) * (b1 - b0)[line] / (a1 - a0)[line]).astype(int)
            hits = np.flatnonzero(opaque[a, b])
            a, b, line = a[hits], b[hits], line[hits]
            hidden[lines[line[(a != last[line]) | (b != b1[line].astype(int))]]] = True
        return hidden
