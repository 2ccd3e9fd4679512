"""The one clock that the game and all minds go by."""

from pineal.contract.values import EPSILON, check_seconds


class Clock:
    def __init__(self) -> None:
        self.step = 0
        self.time = 0.0
        self.dt = 0.0
        self._lost = 0.0

    def advance(self, dt: float) -> None:
        check_seconds(dt, "dt, the game time since the last step,")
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
