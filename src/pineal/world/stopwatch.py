"""Times the parts of the latest steps on the wall clock."""

from collections import deque
from collections.abc import Sequence

from pineal.protocol.stats import WINDOW, Spread

PARTS = ("requests", "actions", "speech", "mirror", "perception", "minds")


class Stopwatch:
    def __init__(self) -> None:
        self._laps: deque[Sequence[float]] = deque(maxlen=WINDOW)
        self.note = self._laps.append  # Takes the moment at which a step began, and at which each part ended.
        self._taken: Sequence[float] = ()

    def take(self) -> tuple[float, ...]:
        """The latest step's moments, the first time that they are asked for."""
        latest, taken = self._laps[-1] if self._laps else (), self._taken
        self._taken = latest
        return () if latest is taken else tuple(latest)

    def whole(self) -> Spread:
        return Spread.of([lap[-1] - lap[0] for lap in self._laps])

    def parts(self) -> dict[str, Spread]:
        return {name: Spread.of([lap[i + 1] - lap[i] for lap in self._laps]) for i, name in enumerate(PARTS)}
