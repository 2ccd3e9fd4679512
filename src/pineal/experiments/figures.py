"""Means and shares, with their 95% confidence intervals."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

_Z = statistics.NormalDist().inv_cdf(0.975)
_FEW = (12.706205, 4.302653, 3.182446, 2.776445)  # Student's t for 1 to 4 degrees of freedom.


@dataclass(frozen=True)
class Estimate:
    """The interval is None where one number cannot give it."""

    mean: float
    low: float | None
    high: float | None
    count: int  # The runs that it is of.
    share: bool = False  # Of runs, from 0 to 1.

    def __str__(self) -> str:
        mean, interval = self._words()
        return f"{mean} ({interval})" if interval else mean

    def _words(self) -> tuple[str, str]:
        """As many digits as the interval's width warrants."""
        if self.low is None or self.high is None or self.low == self.high:
            return f"{self.mean:.6g}", ""
        scale, unit = (100, "%") if self.share else (1, "")
        places = 1 - math.floor(math.log10(scale * (self.high - self.low)))
        places = max(places - self.share, 0)
        size = max(abs(self.low), abs(self.high))
        digits = min(2 + math.floor(math.log10(size)) - math.floor(math.log10(self.high - self.low)), 17)
        style = f"z.{places}f" if places < 7 and size < 1e12 else f".{max(digits, 2)}g"
        mean, low, high = (f"{scale * each:{style}}{unit}" for each in (self.mean, self.low, self.high))
        return mean, f"{low} to {high}"


def share(hits: int, count: int) -> Estimate:
    """Wilson's interval, which holds near 0 and 1 too."""
    mean, pull = hits / count, _Z * _Z / count
    middle = (mean + pull / 2) / (1 + pull)
    half = math.sqrt(pull * mean * (1 - mean) + pull * pull / 4) / (1 + pull)
    return Estimate(mean, middle - half if hits else 0.0, middle + half if hits < count else 1.0, count, share=True)


def mean(values: Sequence[float]) -> Estimate:
    """Student's interval."""
    count, middle = len(values), float(statistics.mean(values))
    if count < 2:
        return Estimate(middle, None, None, count)
    half = _student(count - 1) * statistics.stdev(values) / math.sqrt(count)
    return Estimate(middle, middle - half, middle + half, count)


def _student(freedom: int) -> float:
    """By the Cornish-Fisher expansion, which is within 0.0003 from 5 degrees of freedom."""
    if freedom <= len(_FEW):
        return _FEW[freedom - 1]
    z = _Z
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))


def flat(measures: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A dict of measures within one gives names such as `kills.red`."""
    for name, value in measures.items():
        if isinstance(value, Mapping):
            yield from flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
