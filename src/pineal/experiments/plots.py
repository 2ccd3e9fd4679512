"""A report's plots, as HTML and SVG that need no script and no other file."""

from collections.abc import Sequence
from html import escape

import numpy as np

from pineal.experiments.figures import Estimate
from pineal.experiments.groups import Group

_WIDTH, _ROW, _INSET, _AXIS = 360, 62, 14, 22  # Pixels.
_BINS = 36


def stack(group: Group) -> str:
    """The outcomes of one group, as one bar."""
    parts = (
        f'<span class="{name}" style="flex:{each.mean:.5f}" title="{name}: {each}">'
        f"{f'{each.mean:.0%}' if each.mean >= 0.06 else ''}</span>"
        for name, each in group.outcomes.items()
        if each.mean
    )
    return f'<div class="stack">{"".join(parts)}</div>'


def meter(count: int, runs: int) -> str:
    if not count:
        return '<span class="dim">none</span>'
    return f'<div class="meter"><i style="width:{100 * count / runs:.1f}%"></i><span>{count} of {runs}</span></div>'


def spreads(name: str, series: Sequence[tuple[str, Sequence[float], Estimate]]) -> str:
    """For each group, a histogram over its mean and interval. All share one axis."""
    everything = [value for _, values, _ in series for value in values]
    least, most = min(everything), max(everything)
    whole = most - least < _BINS and all(value == int(value) for value in everything) and abs(most) < 2**40
    if whole:  # A bar for each whole number.
        edges = np.arange(least - 0.5, most + 1)
    else:
        pad = 0 if most - least > abs(most) * 1e-9 else max(abs(most) * 0.1, 1e-9)
        edges = np.linspace(least - pad, most + pad, _BINS + 1)

    def x(value: float) -> float:
        share = (value - edges[0]) / (edges[-1] - edges[0])
        return round(_INSET + min(max(float(share), 0), 1) * (_WIDTH - 2 * _INSET), 1)

    height = len(series) * _ROW + _AXIS
    marks = []
    for tick in _ticks(float(edges[0]), float(edges[-1]), whole):
        marks.append(f'<path class="grid" d="M{x(tick)} 2V{height - _AXIS + 4}"/>')
        marks.append(f'<text class="tick" x="{x(tick)}" y="{height - 5}">{tick:z.6g}</text>')
    for row, (label, values, estimate) in enumerate(series):
        counts, floor = np.histogram(values, edges)[0], row * _ROW + _ROW - 12
        for index in np.flatnonzero(counts):
            left, right = x(edges[index]), x(edges[index + 1])
            tall, wide = max(26 * counts[index] / counts.max(), 2), min(right - left - 1, 24)
            box = f'x="{(left + right - wide) / 2:.1f}" y="{floor - tall:.1f}" width="{wide:.1f}" height="{tall:.1f}"'
            marks.append(f"<rect {box}><title>{counts[index]} of {len(values)}</title></rect>")
        if estimate.low is not None and estimate.high is not None:
            marks.append(f'<path class="interval" d="M{x(estimate.low)} {floor + 5}H{x(estimate.high)}"/>')
        marks.append(f'<circle cx="{x(estimate.mean)}" cy="{floor + 5}" r="3"/>')
        marks.append(f'<path class="rule" d="M0 {row * _ROW + 2}H{_WIDTH}"/>')
        marks.append(f'<text x="0" y="{row * _ROW + 16}">{escape(label)}</text>')
    title = escape(name)
    return (
        f'<figure><figcaption>{title}</figcaption><svg viewBox="0 0 {_WIDTH} {height}" role="img" '
        f'aria-label="The spread of {title}">{"".join(marks)}</svg></figure>'
    )


def _ticks(low: float, high: float, whole: bool) -> list[float]:
    """Up to six round numbers."""
    power = 10.0 ** np.floor(np.log10((high - low) / 5))
    step = max(next(power * each for each in (1, 2, 5, 10) if (high - low) / (power * each) <= 5.5), whole)
    return [float(each * step) for each in range(int(np.ceil(low / step)), int(np.floor(high / step)) + 1)]
