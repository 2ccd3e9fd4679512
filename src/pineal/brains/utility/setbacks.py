"""What a character passes over for a while: options that have failed, and targets that it was refused."""

from pineal.brains.core.builder import Builder
from pineal.brains.core.run import Run
from pineal.brains.utility.account import FAILED, TAKEN
from pineal.contract.values import EPSILON

_LONGEST = 16  # Times the first rest. A failure is forgotten once it has been over for as long again.
_BETWEEN_CLAIMS = 0.5  # Seconds, at least.
_ANY = -1  # The place of an option: a refusal holds for them all.

Rests = dict[tuple[int, str | None], tuple[float, float]]  # By place and target: until when, and how long that was.


class Setbacks:
    def __init__(self, builder: Builder, rest: float) -> None:
        self._rest, self._slot = rest, builder.slot("rests")

    def _all(self, run: Run) -> Rests:
        return run._slots[self._slot] or {}

    def _set(self, run: Run, rests: Rests) -> None:
        run._slots[self._slot] = rests or None

    def review(self, run: Run, *, searching: bool) -> bool:
        """False if there are none. Refusals stand while it is `searching`, or it might never reach a free target."""
        if run._slots[self._slot] is None:
            return False
        now = run.time + EPSILON
        kept = {
            what: (until, span)
            for what, (until, span) in self._all(run).items()
            if ((searching or now < until) if what[0] == _ANY else now < until + _LONGEST * self._rest)
        }
        self._set(run, kept)
        return bool(kept)

    def bar(self, run: Run, place: int, key: str | None, reserves: bool) -> str:
        """Why it is passed over, if it is."""
        rests = self._all(run)
        if reserves and (refusal := rests.get((_ANY, key))):
            run._host.wake_at(refusal[0])
            return TAKEN
        if (failure := rests.get((place, key))) and run.time + EPSILON < failure[0]:
            run._host.wake_at(failure[0])
            return FAILED
        return ""

    def failed(self, run: Run, place: int, key: str | None) -> None:
        if not self._rest:
            run._host.poll()
            return
        rests = self._all(run)
        span = min(2 * rests[place, key][1], _LONGEST * self._rest) if (place, key) in rests else self._rest
        self._set(run, rests | {(place, key): (run.time + span, span)})

    def succeeded(self, run: Run, place: int, key: str | None) -> None:
        if (place, key) in (rests := self._all(run)):
            self._set(run, {what: rest for what, rest in rests.items() if what != (place, key)})

    def refused(self, run: Run, key: str) -> None:
        span = max(self._rest, _BETWEEN_CLAIMS)
        self._set(run, self._all(run) | {(_ANY, key): (run.time + span, span)})
        run._host.wake_at(run.time + span)
