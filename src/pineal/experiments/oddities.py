"""Picks out the runs that a designer should watch."""

import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from pineal.experiments.groups import Group, amounts, columns, finished
from pineal.experiments.runs import FINISHED, Run, typed

_RARE = 0.1  # Of the runs with the same settings, at most.
_RARE_VALUE = 0.02
_FENCE = 3  # Interquartile ranges beyond the quartiles: Tukey's "far out".
_FEWEST = 10  # Runs, for a number to be far out among them.

Finding = tuple[Run, str]


def odd(groups: list[Group]) -> list[tuple[Run, list[str]]]:
    """Each with its reasons. Those with an error come first, and then those with most that is odd."""
    found: dict[int, tuple[Run, list[str]]] = {}
    for group in groups:
        for run, reason in _findings(group.runs):
            found.setdefault(id(run), (run, []))[1].append(reason)
    return sorted(found.values(), key=lambda each: (each[0].outcome in FINISHED, not each[0].error, -len(each[1])))


def _findings(runs: list[Run]) -> Iterator[Finding]:
    for run in runs:
        if run.error:
            yield run, run.error if run.outcome in FINISHED else f"{run.outcome}: {run.error}"
    ended = finished(runs)
    yield from _rare(ended, lambda run: [f"ended in {run.outcome}"])
    yield from _rare(ended, lambda run: [f"went {storyline(run)}"])
    yield from _rare(ended, lambda run: [f"missed {name}" for name in run.missed])
    yield from _rare(ended, lambda run: [f"was overdue with {name}" for name in run.overdue])
    yield from _rare(ended, lambda run: [f"broke {name}" for name in run.broken])
    for name, column in columns(ended).items():
        yield from _rare_words(ended, name, column)
    for name, column in [("seconds", [(run, run.seconds) for run in ended]), *columns(ended).items()]:
        yield from _far_out(name.replace("_", " "), amounts(column))


def storyline(run: Run) -> str:
    return " → ".join(run.storyline) or "to no scene"


def _rare(runs: list[Run], traits: Callable[[Run], Iterable[str]], most: float = _RARE) -> Iterator[Finding]:
    """Nothing is rare where such traits are the rule, as when each run has a storyline of its own."""
    counts = Counter(trait for run in runs for trait in traits(run))
    found = [(run, trait) for run in runs for trait in traits(run) if counts[trait] <= most * len(runs)]
    if len({id(run) for run, _ in found}) <= 3 * most * len(runs):
        yield from ((run, f"{trait} ({counts[trait]} of {len(runs)})") for run, trait in found)


def _rare_words(runs: list[Run], name: str, column: list[tuple[Run, Any]]) -> Iterator[Finding]:
    words = {id(run): [f"had {name}={typed(value)}"] for run, value in column if isinstance(value, str | bool)}
    return _rare(runs, lambda run: words.get(id(run), ()), _RARE_VALUE)


def _far_out(name: str, column: list[tuple[Run, Any]]) -> Iterator[Finding]:
    if len(column) < _FEWEST:
        return
    low, middle, high = statistics.quantiles([value for _, value in column], method="inclusive")
    reach = _FENCE * (high - low)
    found = [(run, value) for run, value in column if not low - reach <= value <= high + reach]
    # With no spread, any other value is beyond the fences, however common.
    if len(found) <= max(1, (_RARE if reach else _RARE_VALUE) * len(column)):
        yield from ((run, f"{name} {value:.6g}, where the median is {middle:.6g}") for run, value in found)
