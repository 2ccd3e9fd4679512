"""The verdicts of one round of scoring, and how they are told."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pineal.brains.core.standing import listed
from pineal.brains.naming import label_of
from pineal.brains.utility.scoring import Line
from pineal.contract.values import show
from pineal.protocol.choices import Choice, Mark, Weighed

KIND = "utility brain"
TAKEN, FAILED, NO_TARGET = "another had reserved it", "it had just failed", "it had no target"
_MOST_TARGETS = 5  # That are shown for one option.
_MOST_GROUNDS = 3

How = Literal["best", "near", "drawn"]  # It led, with its inertia; it was under way and within the spread; by chance.


@dataclass(slots=True, eq=False)
class Verdict:
    """On one option, or on one target of an option. One that was passed over may have both a score and a `bar`."""

    place: int
    name: str
    key: str | None = None
    thing: Any = None
    score: float | None = None
    bar: str = ""  # Why it was ruled out, to follow "as".
    lines: list[Line] = field(default_factory=list)
    fills: dict[str, float] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return self.name if self.key is None else f"{self.name} {label_of(self.thing)}"


def figure(value: float) -> str:
    """Scores may be small, and close, so they keep three significant digits."""
    return show(float(value)) if abs(value) >= 10 else f"{value + 0.0:.3g}"


def _scored(verdict: Verdict) -> str:
    return f'"{verdict.label}" ({figure(verdict.score or 0.0)})'


@dataclass(slots=True, eq=False)
class Account:
    """With no world it is made in every tick and seldom asked for, so it is put into words only then."""

    verdicts: Sequence[Verdict]
    chosen: Verdict | None
    how: How

    def choice(self, name: str) -> Choice:
        ranked = sorted(self.verdicts, key=lambda each: (each.score is None, -(each.score or 0.0)))
        chosen = self.chosen.label if self.chosen else None
        return Choice(KIND, name, chosen, self._words(ranked), "scores", tuple(self._rows(ranked)))

    def _words(self, ranked: list[Verdict]) -> str:
        chosen = self.chosen
        if chosen is None:
            grounds = [f'"{each.label}" was ruled out, as {each.bar}' for each in ranked[:_MOST_GROUNDS]]
            more = len(ranked) - _MOST_GROUNDS
            return "found nothing to do: " + "; ".join(grounds + [f"so were {more} more"] * (more > 0))
        rival = next((each for each in ranked if each is not chosen and not each.bar), None)
        words = self._contest(chosen, rival) if rival else f"chose {_scored(chosen)}, with nothing else open to it"
        better = [f'"{each.label}", as {each.bar}' for each in ranked[: ranked.index(chosen)] if each.bar]
        return f"{words}; it passed over {listed(better[:_MOST_GROUNDS])}" if better else words

    def _contest(self, chosen: Verdict, rival: Verdict) -> str:
        lead = (chosen.score or 0.0) - (rival.score or 0.0)
        won, lost, margin = _scored(chosen), _scored(rival), figure(abs(lead))
        if self.how == "drawn":
            place = f"{margin} {'ahead of' if lead > 0 else 'behind'}" if lead else "level with"
            return f"drew {won} from among the best, {place} {lost}"
        if lead < 0:
            ground = "by inertia" if self.how == "best" else "as near enough to the best"
            return f"kept to {won} {ground}, though {lost} led by {margin}"
        return f"chose {won} over {lost}, {f'by {margin}' if lead else 'in a tie'}"

    def _rows(self, ranked: list[Verdict]) -> Iterator[Weighed]:
        shown: Counter[int] = Counter()
        for verdict in ranked:
            shown[verdict.place] += 1
            if shown[verdict.place] > _MOST_TARGETS and verdict is not self.chosen:
                continue
            mark: Mark = "chosen" if verdict is self.chosen else "failed" if verdict.bar else ""
            yield Weighed(verdict.label, mark, 0, verdict.score, verdict.bar and f"ruled out, as {verdict.bar}")
            for label, value, note, terms in verdict.lines:
                yield Weighed(label, "", 1, value, note.format(*map(figure, terms)) if terms else note)
