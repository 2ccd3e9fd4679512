"""Needs as they run: their levels, their decay, and how urgent they are."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import text_of
from pineal.brains.core.run import Run
from pineal.brains.utility.curves import clip
from pineal.brains.utility.declaring import Need
from pineal.contract.errors import ContractError
from pineal.contract.values import is_number, show
from pineal.protocol.choices import Choice, Weighed
from pineal.protocol.explanation import Explanation

_KIND = "needs"
_GRAIN = 0.01  # Of a need's range. A mind looks again each time that one has drifted this far,
_SOONEST = 0.1  # but at most once in this many seconds.
_DRIFT = 0.001  # Of its range. An explanation's account of a need is put right when it is out by this much,
_SWERVE = 0.1  # or when the rate has changed by this fraction.

Course = tuple[float, float, float]  # A time, the level then, and by how much it rises each second.


class _Latest:
    """A slot that is kept up while its brain is set aside. Putting the brain back must not bring an older value."""

    def __init__(self, builder: Builder, name: str) -> None:
        self.slot = builder.slot(name, None, self)

    def encode(self, run: Run, value: Any) -> Any:
        return value

    def decode(self, run: Run, data: Any, halted: bool) -> Any:
        return data if run._slots[self.slot] is None else run._slots[self.slot]


class Meter:
    """Keeps one need's level on the blackboard. It is called before each tick of the whole run.

    Explanations show its course, a straight line, and not its level, so that they stay true while it merely drifts.
    """

    def __init__(self, builder: Builder, need: Need, key: str) -> None:
        self._need, self._key, self._where = need, key, builder.where(f"the need {need.name}")
        self._low, self._high = sorted((need.empty, need.full))
        self._toward_empty = math.copysign(1.0, need.empty - need.full)
        self._decay = builder.number(need.decay, f"the decay of the need {need.name}")
        self._rise = _Latest(builder, f"need {need.name} rises").slot
        self._course = _Latest(builder, f"need {need.name} course").slot

    def _level(self, run: Run) -> float:
        level = run.blackboard.get(self._key)
        if not (type(level) is float or is_number(level)) or level != level:
            raise ContractError(f"{self._where} must be a number, but the blackboard has {show(level)}")
        return clip(float(level), self._low, self._high)  # type: ignore[arg-type]

    def __call__(self, run: Run) -> None:
        slots, host = run._slots, run._host
        # A mind is woken when a rate changes, so the time that has passed went at the old one.
        level = self._move(run, ((slots[self._rise] or 0.0) if host.in_mind else self._rate(run)) * run._dt)
        rise = self._rate(run) if host.in_mind else slots[self._rise]
        span, course = self._high - self._low, slots[self._course]
        if (
            course is None
            or abs(self._along(course, run.time) - level) > _DRIFT * span
            or abs(course[2] - rise) > _SWERVE * abs(rise)
        ):
            slots[self._course] = run.time, level, rise
        if rise and level != (self._high if rise > 0 else self._low):
            host.wake_at(run.time + max(_GRAIN * span / abs(rise), _SOONEST))

    def _rate(self, run: Run) -> float:
        with run._host.weighing():
            decay = self._decay(run) or 0.0
        if not math.isfinite(decay):
            raise ContractError(f"the decay of {self._where} must be finite, but {text_of(self._need.decay)} is not")
        rise = run._slots[self._rise] = decay * self._toward_empty
        return rise

    def _move(self, run: Run, change: float) -> float:
        level = clip(self._level(run) + change, self._low, self._high)
        dict.__setitem__(run.blackboard, self._key, level)  # A mind's blackboard would take this as cause to poll.
        return level

    def _along(self, course: Course, time: float) -> float:
        return clip(course[1] + course[2] * (time - course[0]), self._low, self._high)

    def fill(self, run: Run, amount: float) -> None:
        self._move(run, -amount * self._toward_empty)
        self.mark(run)
        run._host.poll()

    def mark(self, run: Run) -> None:
        """Have explanations give its level as of now."""
        run._slots[self._course] = run.time, self._level(run), run._slots[self._rise] or 0.0

    def weighed(self, run: Run) -> Iterator[Weighed]:
        """Its curve is its course: a time and a level, and another for when it will reach a bound."""
        if course := run._slots[self._course]:
            time, level, rise = course
            bound = self._high if rise > 0 else self._low
            moving = rise and level != bound
            note = f"at {time:.1f} s" + (
                f", {'rising' if rise > 0 else 'falling'} by {abs(rise):.3g} a second" * bool(moving)
            )
            end = (time + (bound - level) / rise, bound) if moving else ()
            yield Weighed(self._need.name, value=level, note=note, curve=(time, level, *end))


def meter_for(builder: Builder, need: Need) -> Meter:
    """Brains that are nested together, and declare the same need, share the first one's."""
    if (key := builder.key(need.name)) is None:
        raise ContractError(f"{builder.where(f'the need {need.name}')} must be on the character's own blackboard")
    builder.declare(need.name, need.start)
    meter = builder.program.upkeep.get(key)
    if not isinstance(meter, Meter):
        meter = builder.program.upkeep[key] = Meter(builder, need, key)
    return meter


def account_of(run: Run, name: str, meters: Iterable[Meter]) -> Iterator[Choice]:
    if shown := tuple(each for meter in meters for each in meter.weighed(run)):
        time = max(each.curve[0] for each in shown)
        stood = ", ".join(f"{each.label} {show(_level_at(each.curve, time))}" for each in shown)
        yield Choice(_KIND, name, None, f"were, at {time:.1f} s: {stood}", "list", shown)


def _level_at(curve: Sequence[float], time: float) -> float:
    if len(curve) == 2 or time >= curve[2]:
        return curve[-1]
    start, level, end, bound = curve
    return level + (bound - level) * (time - start) / (end - start)


def levels(why: Explanation) -> dict[str, float]:
    """The needs that a character's brains keep, at the time of an explanation: `levels(world.why("ann"))`.

    It works on any host, and on a recording. It is empty while the character is following no brain with such needs.
    """
    if not isinstance(why, Explanation):
        raise TypeError(f"levels() takes what world.why(id) or run.why() returns, not {why!r}")
    shown = (each for choice in why.choices if choice.brain == _KIND for each in choice.options)
    return {each.label: _level_at(each.curve, why.time) for each in shown}
