"""The one clock that the game and all minds go by."""

from pineal.contract.values import EPSILON, check_seconds

_FRAMES = range(4, 101)  # Milliseconds: from 250 frames a second down to 10.
_JITTERS = 3


class Clock:
    def __init__(self) -> None:
        self.step = 0
        self.time = 0.0
        self.dt = 0.0
        self._lost = 0.0
        self._jitters = 0

    @property
    def seems_in_milliseconds(self) -> bool:
        """A frame timer gives whole numbers that jitter by one: 16, 17, 16. Long steps made on purpose do not."""
        return self._jitters >= _JITTERS

    def advance(self, dt: float) -> None:
        check_seconds(dt, "dt, the game time since the last step,")
        self._jitters = self._jitters + (abs(dt - self.dt) == 1) if isinstance(dt, int) and dt in _FRAMES else 0
        self.step += 1
        self.dt = float(dt)
        # Compensated summation: after hours of 1/60 s steps, a timer still ends on the right one.
        gain = self.dt - self._lost
        total = max(self.time + gain, self.time) if dt else self.time
        self._lost = (total - self.time) - gain
        self.time = total

    def state(self) -> list[float]:
        return [self.step, self.time, self.dt, self._lost]

    def restore(self, state: list[float]) -> None:
        step, self.time, self.dt, self._lost = map(float, state)
        self.step = int(step)

    def reached(self, moment: float) -> bool:
        return self.time + EPSILON >= moment

    def passed(self, moment: float) -> bool:
        return self.time > moment + EPSILON
