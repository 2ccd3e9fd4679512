"""Weighs what happens, and puts it into words: a crier's news, banter, and a web page."""

import html
import itertools
import math
import string
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pineal.brains.core.brain import check_count
from pineal.brains.learning.memories import begun, opened
from pineal.contract.errors import ContractError, suggest
from pineal.contract.values import NOTHING, check_seconds, is_number, show
from pineal.society import facts
from pineal.society.facts import PARTS, Fact
from pineal.society.hearsay import Rumour
from pineal.society.outlook import weights

_KIND = "chronicle"
_FRESH, _FAMILIAR = 1.0, 7.0  # Days in which news halves in interest; and in which a like event is half forgotten.
_HEDGES = (
    (0.6, ("{teller} tells me that {news}", "I have it from {teller} that {news}")),
    (0.3, ("They say that {news}", "Word is that {news}")),
    (0.0, ("I doubt it myself, but some say that {news}", "It may be idle talk, but I hear that {news}")),
)
_FIRST_HAND = ("I saw it myself: {news}", "Have you heard? {News}")
_OWN_LIPS = ("{News}, or so I was told to my face", "{News}: I heard it from their own lips")
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; }}
body {{ max-width: 40rem; margin: 2rem auto; padding: 0 1rem; font: 1.05rem/1.5 Georgia, serif; }}
h1 {{ text-align: center; border-bottom: 4px double; padding-bottom: .5rem; }}
h2 {{ font-size: .9rem; letter-spacing: .1em; text-transform: uppercase; opacity: .7; margin: 2rem 0 .25rem; }}
p {{ margin: .25rem 0; overflow-wrap: anywhere; }}
.lead {{ font-size: 1.3rem; font-weight: bold; }}
</style>
<h1>{title}</h1>
{days}
</html>
"""


@dataclass(frozen=True)
class Story:
    """An entry in a chronicle."""

    fact: Fact
    time: float
    importance: float
    text: str


class Chronicle:
    """`phrases` has ways to word each act, as in "{who} robbed {target}". `importance` is each act's, 1 by default.

    `day` is in seconds. It keeps the `most` stories that matter most, in `memory`, a dict of plain data.
    """

    def __init__(
        self,
        title: str,
        phrases: Mapping[str, str | Iterable[str]] = NOTHING,
        importance: Mapping[str, float] = NOTHING,
        *,
        names: Mapping[Any, str] = NOTHING,
        day: float = 86400.0,
        most: int = 500,
        memory: Any = None,
    ) -> None:
        if not (is_number(day) and 0 < day < math.inf):
            raise ValueError(f"day is seconds, above 0; not {day!r}")
        check_count(most, "most")
        self._phrases = {act: _checked(act, each) for act, each in phrases.items()}
        self._title, self._importance, self._names = str(title), weights(importance, "importance"), dict(names)
        self._day, self._most = day, most
        self.memory = begun(opened({} if memory is None else memory, _KIND), _KIND, stories=[])

    def words(self, fact: Fact, variant: int = 0) -> str:
        """As a clause, with no capital or full stop."""
        fact = facts.checked(fact)
        parts = {name: _worded(getattr(fact, name)) for name in PARTS}
        parts["who"] = self._names.get(fact.who, parts["who"] or "someone")
        parts["target"] = self._names.get(fact.target, parts["target"])
        parts["when"] = "" if fact.when == "sometime" else parts["when"]
        usual = ["{who} means to {act} {target} {value} {when}" if fact.when else "{who} {act} {target} {value}"]
        fitting = [each for each in self._phrases.get(fact.act, ()) if ("{when}" in each) == (fact.when is not None)]
        phrases = fitting or usual
        return " ".join(phrases[variant % len(phrases)].format_map(parts).split())

    def record(self, fact: Fact, time: float, size: float = 1.0) -> Story:
        """Its importance is the act's, times `size`, and less for each like event of late."""
        fact, stories = facts.checked(fact), self.memory["stories"]
        check_seconds(time, "time")
        if not (is_number(size) and 0 <= size < math.inf):
            raise ValueError(f"size is a number, 0 or more; not {show(size)}")
        alike = (when for parts, when, _ in stories if (parts[1], parts[2]) == (fact.act, fact.target))
        familiar = sum(self._left(time - when, _FAMILIAR) for when in alike)
        stories.append(
            entry := [facts.as_list(fact), float(time), self._importance.get(fact.act, 1) * size / (1 + familiar)]
        )
        if len(stories) > self._most:  # What is old must have mattered more to be kept.
            stories.remove(
                min(stories[:-1], key=lambda each: each[2] / (1 + max(time - each[1], 0) / self._day / _FAMILIAR))
            )
        return self._story(entry)

    def _left(self, seconds: float, days: float) -> float:
        return float(0.5 ** (max(seconds, 0) / self._day / days))

    def _story(self, entry: list[Any]) -> Story:
        fact = Fact(*entry[0])
        return Story(fact, entry[1], entry[2], _sentence(self.words(fact, _variant(entry[:2]))))

    def headlines(self, time: float, count: int = 3) -> list[Story]:
        """What is most worth crying now, by importance and freshness."""
        check_count(count, "count")
        ranked = sorted(self.memory["stories"], key=lambda each: -each[2] * self._left(time - each[1], _FRESH))
        return [self._story(each) for each in ranked if each[1] <= time][:count]

    def banter(self, rumour: Rumour, variant: int = 0) -> str:
        """A rumour as one might mention it, hedged as its confidence calls for."""
        forms = next(forms for least, forms in _HEDGES if rumour.confidence >= least) if rumour.chain else _FIRST_HAND
        news, teller = self.words(rumour.fact, variant), rumour.chain[-1] if rumour.chain else None
        if teller is not None and teller == rumour.fact.who:
            forms = _OWN_LIPS
        parts = {"news": news, "News": news[:1].upper() + news[1:], "teller": self._names.get(teller, teller)}
        return _sentence(forms[variant % len(forms)].format_map(parts))

    def page(self, least: float = 0.0) -> str:
        """A whole web page of the stories that are at `least` so important, with the latest day first."""
        entries = sorted(self.memory["stories"], key=lambda each: (-(each[1] // self._day), -each[2]))
        stories, lines = [self._story(each) for each in entries if each[2] >= least], []
        for day, own in itertools.groupby(stories, key=lambda story: int(story.time // self._day)):
            lead, *rest = (html.escape(story.text) for story in own)
            lines += [f"<h2>Day {day + 1}</h2>", f'<p class="lead">{lead}</p>', *(f"<p>{text}</p>" for text in rest)]
        return _PAGE.format(title=html.escape(self._title), days="\n".join(lines) or "<p>Nothing of note yet.</p>")


def _checked(act: str, given: Any) -> list[str]:
    phrases = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    for phrase in phrases:
        try:
            fields = [each[1:] for each in string.Formatter().parse(phrase) if each[1] is not None]
        except (TypeError, ValueError) as error:
            raise ContractError(f"the phrase {phrase!r}, for {act!r}, cannot be read: {error}") from None
        for name, form, conversion in fields:
            if name not in PARTS or form or conversion:
                raise ContractError(f"in the phrase {phrase!r}, braces hold just a part's name; {suggest(name, PARTS)}")
    return phrases


def _worded(part: Any) -> str:
    if isinstance(part, float):
        return f"{part:.3g}" if abs(part) < 100 else f"{part:.0f}"
    return "" if part is None else str(part)


def _variant(data: Any) -> int:
    return zlib.crc32(ascii(data).encode())


def _sentence(clause: str) -> str:
    return clause[:1].upper() + clause[1:] + "." * (clause[-1:] not in ".!?")
