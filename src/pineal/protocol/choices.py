"""How a brain accounts for itself: the options that it weighed, and the one that it chose."""

from typing import Literal

from msgspec import Struct

from pineal.contract.values import show

Mark = Literal["", "chosen", "passed", "failed"]  # With none, it was not looked at, or only lost to another.
Form = Literal["list", "tree", "states", "scores", "steps", "sets"]

_SIGNS = {"": " ", "chosen": ">", "passed": "+", "failed": "x"}
_BAR = 20  # Characters.


class Weighed(Struct, frozen=True):
    """A rule, a node, a state, an option or a step. It belongs to the nearest before it whose `depth` is less."""

    label: str
    mark: Mark = ""
    depth: int = 0
    value: float | None = None  # A score, a cost or a degree.
    note: str = ""
    curve: tuple[float, ...] = ()  # Of a fuzzy variable, its least and its greatest. Of a term: x, y, x, y...


class Arrow(Struct, frozen=True):
    """A transition, by its places among the options. A `source` of -1 is any state; a `target` of -1, the last one."""

    source: int
    target: int
    label: str = ""
    taken: bool = False  # It is the one by which the machine came to where it is.


class Choice(Struct, frozen=True):
    """What one brain has decided. Its `str` is a sentence, and its `picture` shows the whole brain in text."""

    brain: str  # Such as "behaviour tree".
    name: str
    chosen: str | None
    words: str  # The sentence, from its verb on.
    form: Form = "list"
    options: tuple[Weighed, ...] = ()
    arrows: tuple[Arrow, ...] = ()
    serves: int = 0  # The place, in the explanation's `chain`, of the goal whose plan awaits it.

    def __str__(self) -> str:
        return f'Its {self.brain} "{self.name}" {self.words.rstrip(".")}.'

    @property
    def picture(self) -> str:
        """A line for each option: `>` is chosen, `+` succeeded or held, and `x` failed."""
        labels = [f"{_SIGNS[each.mark]} {'  ' * each.depth}{each.label}" for each in self.options]
        rows = list(zip(labels, self.options, strict=True))
        widths = {False: 0, True: 0}  # Fuzzy variables are lined up apart from their rules, which are far longer.
        for label, each in rows:
            widths[bool(each.curve)] = max(widths[bool(each.curve)], len(label) if _more(each) else 0)
        top = max((each.value or 0.0 for each in self.options), default=0.0) if self.form == "scores" else 0.0
        lines = [f"{label:{widths[bool(each.curve)]}}  {_more(each, top)}".rstrip() for label, each in rows]
        return "\n".join([*lines, *map(self._arrow, self.arrows)])

    def _arrow(self, arrow: Arrow) -> str:
        source = self.options[arrow.source].label if arrow.source >= 0 else "any"
        target = self.options[arrow.target].label if arrow.target >= 0 else "back"
        return f"{'+' if arrow.taken else ' '} {source} -> {target}{': ' * bool(arrow.label)}{arrow.label}"


def _more(option: Weighed, top: float = 0.0) -> str:
    value = option.value
    bar = "#" * round(_BAR * value / top) if value and 0 < value <= top < float("inf") else ""
    return "  ".join(filter(None, ["" if value is None else show(float(value)), bar, option.note]))
