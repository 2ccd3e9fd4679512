"""Learns which tactic works, against whom and in what context."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from pineal.brains.core.brain import check_count
from pineal.brains.core.tables import freshen
from pineal.brains.learning.memories import as_data, begun, keep_of, opened
from pineal.brains.naming import words_for
from pineal.contract.errors import ContractError, suggest
from pineal.contract.values import is_number, show
from pineal.protocol.codec import label

_KIND = "experience"
_TRUST = 2.0  # How many outcomes an expectation counts for, before there are any.
_CURIOSITY = 0.55  # What is added to an untried tactic's expectation. It falls with the root of the tries.
# Outcomes that fall short of the expectation by more than _SLACK add up. At _ALARM the opponent is taken to have
# changed, and what was learnt of it keeps only _KEPT of its weight.
_SLACK, _ALARM, _KEPT = 0.15, 3.0, 0.03
_MOST_OWED, _REPAYMENT = 6.0, 0.12  # With a target: the wins that it makes up for, and how far each moves its aim.
_MOST_DECISIONS = 50


class Estimate(NamedTuple):
    """What a tactic is expected to bring, and how that is known."""

    tactic: Any
    expected: float
    tries: float  # Against this opponent and in this context, as they now weigh.
    source: str


@dataclass(frozen=True)
class Advice:
    """`estimates` has each tactic with its `expected` outcome, its `tries` and their `source`, best first."""

    tactic: Any
    estimates: tuple[Estimate, ...]
    reason: str

    def __str__(self) -> str:
        return f'"{words_for(self.tactic)}", {self.reason}'


def check_share(value: Any, what: str) -> float:
    if not ((is_number(value) or isinstance(value, bool)) and 0 <= value <= 1):
        raise ValueError(f"{what} is a number from 0 to 1, not {show(value)}")
    return float(value)


class Experience:
    """`tactics` are plain data: a list, or a dict that gives the outcome expected of each in general, from 0 to 1.

    An outcome halves in weight with each `half_life` later ones of its opponent and context. It keeps records for at
    most `most` of those, in `memory`, a dict of plain data.
    """

    def __init__(self, tactics: Iterable[Any], *, half_life: float = 100, most: int = 200, memory: Any = None) -> None:
        if isinstance(tactics, str) or not isinstance(tactics, Iterable):
            raise TypeError(f"Experience takes a list of tactics, or a dict of them, not {tactics!r}")
        general = tactics.items() if isinstance(tactics, Mapping) else ((tactic, 0.5) for tactic in tactics)
        self._tactics = {
            label(as_data(tactic, "a tactic")): (tactic, check_share(expected, f"what is expected of {tactic!r}"))
            for tactic, expected in general
        }
        if not self._tactics:
            raise ValueError("Experience needs a tactic to choose")
        check_count(most, "most")
        self._keep, self._most = keep_of(half_life), most
        self.memory = opened({} if memory is None else memory, _KIND)

    def _name(self, tactic: Any) -> str:
        if (name := label(as_data(tactic, "a tactic"))) not in self._tactics:
            known = [words_for(each) for each, _ in self._tactics.values()]
            raise ContractError(f"there is no tactic {show(tactic)}; {suggest(words_for(tactic), known)}")
        return name

    def _estimate(self, name: str, scopes: dict[str, str]) -> Estimate:
        """From the narrowest record that has tried it."""
        tactic, general = self._tactics[name]
        records = self.memory.get("records", {})
        for place, (key, source) in enumerate(reversed(scopes.items())):
            if key in records and name in records[key]["tried"]:
                tries, gains, before = records[key]["tried"][name]
                expected = (gains + _TRUST * before) / (tries + _TRUST)
                return Estimate(tactic, expected, min(tries, _TRUST) if place else tries, source)
        return Estimate(tactic, general, 0.0, "")

    def choose(
        self,
        opponent: Any = None,
        context: Any = None,
        *,
        among: Iterable[Any] | None = None,
        target: float | None = None,
    ) -> Advice:
        """The most promising tactic, of all or of those `among`. It changes nothing.

        With a `target`, it is one that keeps the mean outcome near that.
        """
        names = list(self._tactics if among is None else map(self._name, among))
        if not names:
            raise ValueError("among= has no tactic to choose")
        scopes = _scopes(opponent, context)
        estimates = [self._estimate(name, scopes) for name in names]
        best = max(estimates, key=lambda each: each.expected)
        if target is None:
            chosen = max(estimates, key=lambda each: each.expected + _doubt(each))
            reason = "as the best that it knows" if chosen is best else "to learn more of it"
        else:
            aim = check_share(target, "target") + _REPAYMENT * self._owed(opponent, target)
            chosen = min(estimates, key=lambda each: abs(each.expected - aim) - _doubt(each) / 2)
            reason = f"to keep its results near {target:.0%}"
        if chosen.source:
            reason += f": it has scored {chosen.expected:.0%} {chosen.source}"
        else:
            reason = "by its general tactics" if chosen is best and target is None else f"{reason}: it is untried"
        return Advice(chosen.tactic, tuple(sorted(estimates, key=lambda each: -each.expected)), reason)

    def _owed(self, opponent: Any, target: float) -> float:
        """By how much its latest outcomes against this opponent fall short of the target."""
        record = self.memory.get("records", {}).get(next(reversed(_scopes(opponent, None))))
        owed = 0.0
        for outcome in record["outcomes"] if record else ():
            owed = min(max(owed + target - outcome, -_MOST_OWED), _MOST_OWED)
        return owed

    def record(self, tactic: Any, outcome: float, opponent: Any = None, context: Any = None) -> None:
        """`outcome` runs from 0, a defeat, to 1, a victory."""
        name, outcome, scopes = self._name(tactic), check_share(outcome, "an outcome"), _scopes(opponent, context)
        memory, widest = self._writable(), list(scopes.items())
        # A record's first try of a tactic starts from what the wider ones expect.
        before = [self._estimate(name, dict(widest[: place + 1])).expected for place in range(len(widest))]
        for key, expected in reversed(list(zip(scopes, before, strict=True))):
            record = freshen(memory["records"], key, {"tried": {}, "shortfall": 0.0, "outcomes": []}, self._most)
            self._add(record, name, outcome, expected)
        decision = as_data([opponent, context, tactic, outcome], "a decision")
        memory["decisions"] = [*memory["decisions"], decision][-_MOST_DECISIONS:]

    def _add(self, record: dict[str, Any], name: str, outcome: float, expected: float) -> None:
        record["shortfall"] = max(record["shortfall"] + expected - outcome - _SLACK, 0.0)
        record["outcomes"] = [*record["outcomes"], outcome][-_MOST_DECISIONS:]
        changed = record["shortfall"] > _ALARM
        for other, entry in record["tried"].items():
            keep = _KEPT if changed else self._keep
            entry[0], entry[1] = entry[0] * keep, entry[1] * keep
            if other in self._tactics:  # What it once expected fades too.
                entry[2] += (1 - keep) * (self._tactics[other][1] - entry[2])
        record["shortfall"] *= not changed
        entry = record["tried"].setdefault(name, [0.0, 0.0, expected])
        entry[0], entry[1] = entry[0] + 1, entry[1] + outcome

    def _writable(self) -> Any:
        return begun(self.memory, _KIND, records={}, decisions=[], open={})

    @property
    def decisions(self) -> list[tuple[Any, Any, Any, float]]:
        """The latest 50, oldest first: the opponent, the context, the tactic and the outcome."""
        return [tuple(each) for each in self.memory.get("decisions", ())]

    def take(self, lesson: Mapping[str, Any]) -> None:
        """Take what a Learner has reported. One with no outcome yet is kept open, for `conclude`."""
        keys = ("who", "tactic", "opponent", "context", "outcome")
        if not (isinstance(lesson, Mapping) and all(key in lesson for key in keys)):
            raise ValueError(f"a lesson is what a Learner puts on its blackboard as `lesson`, not {show(lesson)}")
        who, tactic, opponent, context, outcome = (as_data(lesson[key], key) for key in keys)
        self._name(tactic)
        if outcome is None:
            freshen(self._writable()["open"], label(who), [], self._most)[:] = tactic, opponent, context
        else:
            self.record(tactic, outcome, opponent, context)
            self.memory["open"].pop(label(who), None)

    def conclude(self, who: Any, outcome: float) -> bool:
        """Give the outcome for a character that cannot, as when it has died. False if it had no tactic under way."""
        if (lesson := self.memory.get("open", {}).get(key := label(as_data(who, "who")))) is None:
            return False
        self.record(lesson[0], outcome, *lesson[1:])
        del self.memory["open"][key]
        return True


def _doubt(estimate: Estimate) -> float:
    return _CURIOSITY / math.sqrt(estimate.tries + 1)


def _scopes(opponent: Any, context: Any) -> dict[str, str]:
    """The keys of the records that bear on a decision, widest first, each with words for it."""
    opponent, context = as_data(opponent, "an opponent"), as_data(context, "a context")
    against = [(None, "")] + [(opponent, f"against {words_for(opponent)}")] * (opponent is not None)
    within = [(None, "")] + [(context, f"given {words_for(context)}")] * (context is not None)
    return {label((who, where)): f"{a} {b}".strip() or "in all" for who, a in against for where, b in within}
