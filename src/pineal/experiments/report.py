"""A batch as one web page."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from html import escape
from itertools import starmap
from pathlib import Path

from pineal.contract.values import counted
from pineal.experiments import plots
from pineal.experiments.figures import Estimate
from pineal.experiments.groups import Group, amounts, columns, finished, labels, rows, varied
from pineal.experiments.oddities import storyline
from pineal.experiments.runs import OUTCOMES, Run, typed

_MOST_TRAITS = 30
_START = '<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="generator" content="pineal batch">'


def is_report(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_START)) == _START.encode()


def page(game: str, groups: list[Group], odd: list[tuple[Run, list[str]]]) -> str:
    runs = [run for group in groups for run in group.runs]
    seeds, first, differing = len({run.seed for run in runs}), groups[0].settings, varied(groups)
    fixed = [f"{x}={typed(value)}" for x, value in first.items() if x not in differing]
    summary = f"{counted(len(runs), 'run')}: {counted(seeds, 'seed')}"
    summary += f", each with {len(groups)} combinations of settings" * (len(groups) > 1)
    summary += f". All have {' '.join(fixed)}." if fixed else "."
    sections = [_outcomes(groups), _measures(groups)]
    if any(run.storyline for run in runs):
        sections += [
            _traits("Storylines", groups, lambda run: [storyline(run)]),
            _traits("Landmarks missed", groups, lambda run: run.missed),
            _traits("Overdue", groups, lambda run: run.overdue) if any(run.overdue for run in runs) else "",
        ]
    if any(run.storyline or run.broken for run in runs):
        sections.append(_traits("Norms broken", groups, lambda run: run.broken))
    style = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
    return (
        f'{_START}<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<title>{escape(game)}: {counted(len(runs), 'run')}</title><style>{style}</style>\n"
        f'<h1>{escape(game)}</h1><p class="dim">{escape(summary)} '
        f'<a href="#odd">{counted(len(odd), "odd run")}</a>.</p>\n' + "\n".join([*sections, _odd(odd)]) + "</html>\n"
    )


def _table(groups: list[Group], body: Iterable[tuple[str, Iterable[str]]]) -> str:
    head = "".join(f'<th scope="col">{escape(label)}</th>' for label in labels(groups))
    lines = (f'<tr><th scope="row">{name}</th>{"".join(f"<td>{x}</td>" for x in cells)}</tr>' for name, cells in body)
    return f'<div class="wide"><table><tr><td></td>{head}</tr>{"".join(lines)}</table></div>'


def _outcomes(groups: list[Group]) -> str:
    seen = (name for name in OUTCOMES if any(group.outcomes[name].mean for group in groups))
    key = "".join(f'<span><i class="{name}"></i>{name}</span>' for name in seen)
    bars = (f"<div>{escape(x)}</div>{plots.stack(group)}" for x, group in zip(labels(groups), groups, strict=True))
    return f'<h2>Outcomes</h2><div class="outcomes">{"".join(bars)}<div></div><div class="key">{key}</div></div>'


def _measures(groups: list[Group]) -> str:
    table = _table(
        groups,
        (
            (escape(name.replace("_", " ")), starmap('{} <span class="dim">{}</span>'.format, row))
            for name, row in rows(groups)
        ),
    )
    return (
        f'<h2>Measures</h2><p class="dim">Means, with 95% confidence intervals.</p>{table}'
        f'<p class="dim">Bars count runs. Under them are the mean and its interval.</p>'
        f'<div class="plots">{"".join(_spreads(groups))}</div>'
    )


def _spreads(groups: list[Group]) -> Iterator[str]:
    """A measure that never varies has no plot."""
    series: dict[tuple[bool, str], list[tuple[str, list[float], Estimate]]] = {}
    for label, group in zip(labels(groups), groups, strict=True):
        ended = finished(group.runs)
        if group.seconds:
            series.setdefault((False, "seconds"), []).append((label, [run.seconds for run in ended], group.seconds))
        for name, column in columns(ended).items():
            if numbers := [value for _, value in amounts(column)]:
                series.setdefault((True, name), []).append((label, numbers, group.measures[name]))
    for (_, name), each in series.items():
        if len({value for _, values, _ in each for value in values}) > 1:
            yield plots.spreads(name.replace("_", " "), each)


def _traits(title: str, groups: list[Group], traits: Callable[[Run], Iterable[str]]) -> str:
    """How many of the runs that finished have each, and one to watch."""
    ended = [finished(group.runs) for group in groups]
    counts = [Counter(trait for run in runs for trait in traits(run)) for runs in ended]
    examples = {trait: run for runs in reversed(ended) for run in reversed(runs) for trait in traits(run)}
    ranked = [trait for trait, _ in sum(counts, Counter[str]()).most_common()]
    if not ranked:
        return f'<h2>{title}</h2><p class="dim">None.</p>'
    body = (
        (
            f"{escape(trait)}<code>{escape(examples[trait].command)}</code>",
            [plots.meter(count[trait], len(runs)) for count, runs in zip(counts, ended, strict=True)],
        )
        for trait in ranked[:_MOST_TRAITS]
    )
    rest = len(ranked) - _MOST_TRAITS
    return f"<h2>{title}</h2>{_table(groups, body)}" + f'<p class="dim">And {rest:,} rarer ones.</p>' * (rest > 0)


def _odd(odd: list[tuple[Run, list[str]]]) -> str:
    items = []
    for run, reasons in odd:
        trace = f"<details><summary>Traceback</summary><pre>{escape(run.traceback or '')}</pre></details>"
        items.append(
            f'<li><i class="{run.outcome}" title="{run.outcome}"></i><code>{escape(run.command)}</code>'
            f"<p>{escape('; '.join(reasons))}</p>{trace if run.traceback else ''}</li>"
        )
    listed = f'<ul class="odd">{"".join(items)}</ul>' if odd else '<p class="dim">None.</p>'
    return f'<h2 id="odd">Odd runs</h2>{listed}'
