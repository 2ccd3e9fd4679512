"""What a rule has learnt of its plans: their trials, what those come to, and the same written as Apollo."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

from pineal.brains.apollo import induction
from pineal.brains.apollo.terms import Source
from pineal.brains.core.tables import freshen
from pineal.brains.learning.memories import as_data, begun, opened
from pineal.contract.errors import ContractError, suggest
from pineal.contract.values import is_number, show
from pineal.protocol.codec import label

_KIND = "apollo"
_MOST_TRIALS = 100  # Of each plan.
_MOST_OPEN = 1000
_CURIOSITY = 0.5  # Scales what is added to a plan's expected outcome for doubt, as in UCB1.
_PLAIN = ("name", "attribute", "item", "call", "group")  # Expressions that need no brackets.


class Lore:
    """`regular` plans are those that `init` names. A printed rule that spoke of another would also propose it."""

    def __init__(self, memory: Any, weight: float, plans: Collection[str], regular: Collection[str]) -> None:
        self._memory, self._weight, self._plans, self._regular = opened(memory, _KIND), weight, plans, regular

    def shift(self, plan: str, seen: Mapping[str, Any]) -> tuple[float, float, str]:
        """What is added to its priority by experience and by doubt, and the condition that the first rests on."""
        verdicts = self._memory.get("verdicts", {})
        verdict = verdicts.get(plan) or {"trials": 0, "usually": 0.0, "rules": ()}
        fitting = (rule for rule in verdict["rules"] if all(induction.holds(test, seen) for test in rule[0]))
        tests, expected, _ = next(fitting, ((), verdict["usually"], 0))
        # It grows while others are tried. Else a good plan whose first trials were unlucky would never get another.
        doubt = _CURIOSITY * math.sqrt(
            math.log(2 + sum(each["trials"] for each in verdicts.values())) / (verdict["trials"] + 1)
        )
        return self._weight * expected, self._weight * doubt, _condition(tests)

    def take(self, lesson: Any) -> None:
        keys = ("who", "plan", "seen", "outcome")
        if not (isinstance(lesson, Mapping) and all(key in lesson for key in keys)):
            raise ValueError(f"a lesson is what an Apollo rule puts on its blackboard as `lesson`, not {show(lesson)}")
        who, plan, seen, outcome = (as_data(lesson[key], key) for key in keys)
        if (plan is not None or outcome is not None) and not (type(plan) is str and plan in self._plans):
            raise ContractError(f"there is no plan {show(plan)}; {suggest(plan, self._plans)}")
        if not (isinstance(seen, Mapping) and all(map(is_watchable, seen.values()))):
            raise ValueError(f"what a lesson has `seen` is a dict of numbers, truths and texts; not {show(seen)}")
        if outcome is not None:
            self._record(str(plan), dict(seen), outcome)
        under_way = self._writable()["open"]
        under_way.pop(label(who), None)
        if outcome is None and plan is not None:
            freshen(under_way, label(who), [plan, dict(seen)], _MOST_OPEN)

    def conclude(self, who: Any, outcome: float) -> bool:
        if (trial := self._memory.get("open", {}).get(key := label(as_data(who, "who")))) is None:
            return False
        self._record(trial[0], trial[1], outcome)
        del self._memory["open"][key]
        return True

    def _writable(self) -> Any:
        return begun(self._memory, _KIND, trials={}, verdicts={}, open={})

    def _record(self, plan: str, seen: dict[str, Any], outcome: Any) -> None:
        if not (is_number(outcome) and -1 <= outcome <= 1):
            raise ValueError(f"an outcome is a number from -1 to 1, not {show(outcome)}")
        memory = self._writable()
        trials = memory["trials"][plan] = [*memory["trials"].get(plan, ()), [seen, float(outcome)]][-_MOST_TRIALS:]
        memory["verdicts"][plan] = induction.verdict(trials, induces=plan in self._regular)

    def written(self, name: str, parent: str) -> str:
        verdicts = {plan: each for plan, each in self._memory.get("verdicts", {}).items() if plan in self._plans}
        init = [
            f"plan {plan} priority {self._weight * each['usually']:+.2f};  // after {_trials(each['trials'])}"
            for plan, each in verdicts.items()
        ]
        evaluate = [line for plan, each in verdicts.items() for line in self._rules(plan, each)]
        learn = ["weight := 0;  // It would learn the same again, and count it twice."]
        blocks = {"init": init, "evaluate": evaluate, "learn": learn}
        lines = [line for key, inside in blocks.items() if inside for line in _block(key, inside)]
        return "\n".join(_block(f"rule {name} extends {parent}", lines)) + "\n"

    def _rules(self, plan: str, verdict: Mapping[str, Any]) -> Iterator[str]:
        for tests, expected, count in verdict["rules"]:
            change = self._weight * (expected - verdict["usually"])
            yield f"if ({_condition(tests)})"
            yield f"  plan {plan} priority {change:+.2f};  // it came to {expected:+.2f} in {_trials(count)}"
            yield "endif"


def name_of(watched: Source) -> str:
    """It can stand on the left of a comparison."""
    return watched.text if watched.tree[0] in _PLAIN else f"({watched.text})"


def is_watchable(value: Any) -> bool:
    """Whether Apollo can spell it."""
    if type(value) is str:
        return value.isprintable() and not ('"' in value and "'" in value)
    return type(value) in (bool, int, float) and math.isfinite(value)


def _trials(count: int) -> str:
    return f"{count} trial{'s' * (count != 1)}"


def _block(head: str, lines: list[str]) -> list[str]:
    return [head, "begin;", *(f"  {line}" for line in lines), "end;"]


def _condition(tests: Sequence[Sequence[Any]]) -> str:
    def spelt(name: str, comparison: str, value: Any) -> str:
        if isinstance(value, bool):
            return name if value else f"not {name}"
        if isinstance(value, str):
            return f"{name} {comparison} " + (f"'{value}'" if '"' in value else f'"{value}"')
        return f"{name} {comparison} {Decimal(repr(value)).normalize():f}"

    return " and ".join(spelt(*test) for test in tests)
