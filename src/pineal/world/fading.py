"""Lets beliefs about what has left the world fade, so that memory stays flat in a game that goes on for ever."""

from pineal.protocol.deliveries import Percept
from pineal.world.mirror import Mirror
from pineal.world.view import View

MOST_KEPT = 100  # Such beliefs that an agent always keeps: the latest.
GRACE = 60.0  # Seconds for which it keeps any number more.
_ROUND = 10.0  # Seconds in which every agent is gone through, a few in each step.


class Fading:
    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror
        self._waiting: list[View] = []
        self._per_second = self._owed = 0.0
        self._until = -1.0

    def note_loss(self) -> None:
        """An entity has left the world, or an event has passed."""
        self._until = self._mirror.now + GRACE + 2 * _ROUND

    def step(self, dt: float) -> None:
        if self._mirror.now > self._until:
            self._waiting = []
            return
        if not self._waiting:
            self._waiting, self._owed = list(self._mirror.views.values()), 0.0
            self._per_second = len(self._waiting) / _ROUND
        self._owed += dt * self._per_second
        while self._owed >= 1 and self._waiting:
            self._owed -= 1
            if not (view := self._waiting.pop()).body.gone:
                self._fade(view)

    def _fade(self, view: View) -> None:
        if len(view.known) + len(view.shared) <= MOST_KEPT:
            return
        entities, now = self._mirror.entities, self._mirror.now
        gone = [
            (max(known.time, known.told_at) + (known.kind.lasts or 0.0), id, known)
            for id, known in (*view.known.items(), *view.shared.items())
            if id not in entities and not known.elsewhere and known.live is None
        ]
        for time, id, known in sorted(gone, key=lambda entry: entry[0])[:-MOST_KEPT]:
            if time + GRACE <= now:
                view.forget(id)
                view.send(Percept(id, known.kind.name, "faded", time=now), known.kind)
