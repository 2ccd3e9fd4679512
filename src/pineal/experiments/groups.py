"""The runs that share their settings, and what they come to."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pineal.contract.values import is_number
from pineal.experiments import figures
from pineal.experiments.figures import Estimate
from pineal.experiments.runs import FINISHED, OUTCOMES, Run, key, typed

_MOST_WORDS = 8  # A measure with more values than this is a name or a remark, and is not counted up.
_VAST = 1e150  # A number beyond it stands for infinity, and could not be squared.


@dataclass(frozen=True)
class Group:
    """Measures are of the runs that finished and had them. One that is a word has a share for each, as `name=word`."""

    settings: dict[str, Any]
    runs: list[Run]
    outcomes: dict[str, Estimate]
    seconds: Estimate | None
    measures: dict[str, Estimate]


def finished(runs: Iterable[Run]) -> list[Run]:
    return [run for run in runs if run.outcome in FINISHED]


def columns(runs: Iterable[Run]) -> dict[str, list[tuple[Run, Any]]]:
    """Each measure's values, with the runs that gave them."""
    found: dict[str, list[tuple[Run, Any]]] = {}
    for run in runs:
        for name, value in figures.flat(run.measures):
            found.setdefault(name, []).extend([(run, value)] * (value is not None))
    return found


def amounts(column: list[tuple[Run, Any]]) -> list[tuple[Run, float]]:
    """Among numbers, true and false are 1 and 0."""
    found = [(run, value) for run, value in column if isinstance(value, int | float) and abs(value) < _VAST]
    return [(run, float(value)) for run, value in found] if any(is_number(value) for _, value in found) else []


def grouped(runs: list[Run]) -> list[Group]:
    """All groups have the same words, so that they can be compared."""
    words: dict[str, list[str]] = {}
    for name, column in columns(runs).items():
        if not any(isinstance(value, int | float) for _, value in column):
            common = Counter(value for _, value in column if isinstance(value, str)).most_common()
            words[name] = [word for word, _ in common] if len(common) <= _MOST_WORDS else []
    alike: dict[str, list[Run]] = {}
    for run in runs:
        alike.setdefault(key(run.settings), []).append(run)
    return [_group(each, words) for each in alike.values()]


def _group(runs: list[Run], words: dict[str, list[str]]) -> Group:
    counts, ended = Counter(run.outcome for run in runs), finished(runs)
    measures = {}
    for name, column in columns(ended).items():
        values = [value for _, value in column]
        if numbers := [value for _, value in amounts(column)]:
            measures[name] = figures.mean(numbers)
        elif flags := [value for value in values if isinstance(value, bool)]:
            measures[name] = figures.share(sum(flags), len(flags))
        elif values:
            measures |= {
                f"{name}={word}": figures.share(values.count(word), len(values)) for word in words.get(name, ())
            }
    outcomes: dict[str, Estimate] = {name: figures.share(counts[name], len(runs)) for name in OUTCOMES}
    seconds = figures.mean([run.seconds for run in ended]) if ended else None
    return Group(runs[0].settings, runs, outcomes, seconds, measures)


def varied(groups: list[Group]) -> list[str]:
    """The settings that differ. 1 and true do."""
    return [name for name in groups[0].settings if len({key({name: each.settings[name]}) for each in groups}) > 1]


def labels(groups: list[Group]) -> list[str]:
    names = varied(groups)
    return [" ".join(f"{name}={typed(each.settings[name])}" for name in names) or "all runs" for each in groups]


def rows(groups: list[Group]) -> list[tuple[str, list[tuple[str, str]]]]:
    """For a table with a column for each group: each cell's figure, and what qualifies it.

    An outcome that never came about is left out, unless it is success.
    """

    def cell(group: Group, estimate: Estimate | None) -> tuple[str, str]:
        if estimate is None:
            return "-", ""
        figure, interval = estimate._words()
        return figure, "; ".join(filter(None, [interval, f"n={estimate.count}" * (estimate.count < len(group.runs))]))

    outcomes = [name for name in OUTCOMES if name == "success" or any(each.outcomes[name].mean for each in groups)]
    table = [(str(name), [cell(each, each.outcomes[name]) for each in groups]) for name in outcomes]
    table.append(("seconds", [cell(each, each.seconds) for each in groups]))
    for name in dict.fromkeys(name for each in groups for name in each.measures):
        label = f"measures.{name}" if name in (*OUTCOMES, "seconds", "runs") else name
        table.append((label, [cell(each, each.measures.get(name)) for each in groups]))
    return table
