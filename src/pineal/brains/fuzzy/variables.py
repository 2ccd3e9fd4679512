"""Variables: what each ranges over, and its terms."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pineal.brains.fuzzy import defuzzifying
from pineal.brains.fuzzy.outlines import outline
from pineal.brains.fuzzy.sets import Set, left_shoulder, right_shoulder, triangle
from pineal.brains.fuzzy.values import each_member, finite, key_of, numbers_of
from pineal.contract.errors import ContractError, suggest
from pineal.contract.values import is_number, show

KEYWORDS = ("if", "then", "is", "and", "or", "not", "with")
MAMDANI = {
    "centroid": defuzzifying.CENTROID,
    "bisector": defuzzifying.BISECTOR,
    "mean of maxima": defuzzifying.MEAN_OF_MAXIMA,
    "smallest of maxima": defuzzifying.SMALLEST_OF_MAXIMA,
    "largest of maxima": defuzzifying.LARGEST_OF_MAXIMA,
}
SUGENO = ("weighted average", "weighted sum")


@dataclass(frozen=True)
class Linear:
    constant: float
    factors: tuple[tuple[str, float], ...] = ()


def linear(constant: float = 0.0, /, **factors: float) -> Linear:
    """A term of a Sugeno output: `linear(5, service=2)` is 5 + 2 * service."""
    pairs = tuple((name, finite(factor, f"the factor of {name}")) for name, factor in factors.items())
    return Linear(finite(constant, "the constant of linear()"), pairs)


def check_word(name: Any, what: str) -> str:
    if not isinstance(name, str) or not name.isidentifier():
        raise ContractError(f"{what} must be one word, such as 'low' or 'quite_low', not {name!r}")
    if name.lower() in KEYWORDS:
        raise ContractError(f"{what} cannot be {name!r}, which has a meaning of its own in rules")
    return name


def one_of(given: Any, options: Sequence[str] | Mapping[str, Any], what: str) -> str:
    if not isinstance(given, str) or given not in options:
        raise ContractError(f"{what} cannot be {given!r}; {suggest(given, options)}")
    return given


class Variable:
    """`what` names it in errors. One over named members ranges over their places."""

    def __init__(self, name: str, what: str, span: Any, terms: Any) -> None:
        self.name, self.what = name, what
        self.places: dict[Hashable, int] = {}
        if not isinstance(span, tuple | list) or not span or not all(isinstance(x, Hashable) for x in span):
            raise ContractError(f"{what} takes its range next, as (low, high), not {show(span)}")
        if any(map(is_number, span)):
            ends = [finite(end, f"an end of the range of {what}") for end in span]
            if len(ends) != 2 or ends[0] >= ends[1]:
                raise ContractError(f"the range of {what} must be (low, high), not {show(span)}")
            self.low, self.high = ends
        else:
            self.places = {member: place for place, member in enumerate(dict.fromkeys(span))}
            self.low, self.high = 0.0, len(self.places) - 1.0
        if isinstance(terms, str | list | tuple) and not self.places:
            terms = self._spread(terms.replace(",", " ").split() if isinstance(terms, str) else terms)
        if not isinstance(terms, Mapping) or not terms:
            raise ContractError(f"{what} takes its terms as {{name: set}}, not {show(terms)}")
        self.terms: dict[str, Any] = {check_word(term, f"a term of {what}"): given for term, given in terms.items()}

    def _spread(self, names: Sequence[str]) -> dict[str, Set]:
        """Evenly, so that the degrees of any value add up to 1."""
        words = [check_word(name, f"a term of {self.what}") for name in names]
        if len(words) < 2 or len(set(words)) < len(words):
            raise ContractError(f"{self.what} needs two or more different names to spread over it, not {show(words)}")
        peaks = [self.low + (self.high - self.low) * k / (len(words) - 1) for k in range(len(words))]
        between = (triangle(*peaks[k : k + 3]) for k in range(len(words) - 2))
        return dict(zip(words, (left_shoulder(*peaks[:2]), *between, right_shoulder(*peaks[-2:])), strict=True))

    def _check_set(self, term: str, given: Any) -> None:
        where = f"the term {term!r} of {self.what}"
        if not isinstance(given, Set):
            raise ContractError(f"{where} must be a fuzzy set, such as triangle(0, 5, 10), not {show(given)}")
        if bool(given._members) != bool(self.places):
            kind = "discrete(), as its variable has members" if self.places else "over numbers, as its range is"
            raise ContractError(f"{where} must be {kind}")
        for member in (member for member in given._members if member not in self.places):
            raise ContractError(f"{where} names {member!r}, which is not a member; {suggest(member, self.places)}")


class Input(Variable):
    def __init__(self, name: str, what: str, span: Any, terms: Any, source: Any) -> None:
        super().__init__(name, what, span, terms)
        self.source = source
        for term, given in self.terms.items():
            self._check_set(term, given)

    def place(self, member: Any) -> int:
        if (key := key_of(member, self.places)) is None:
            raise ContractError(f"{self.what} cannot be {show(member)}; {suggest(member, self.places)}")
        return self.places[key]

    def read(self, value: Any) -> Any:
        """A float, or an array that may yet hold NaN."""
        return each_member(value, self.place) if self.places else numbers_of(value, self.what)


class Output(Variable):
    """Its terms are all sets (Mamdani), or all Linear (Sugeno)."""

    def __init__(
        self, name: str, what: str, span: Any, terms: Any, default: Any, method: Any, inputs: Mapping[str, Input]
    ) -> None:
        super().__init__(name, what, span, terms)
        if self.places:
            raise ContractError(f"{what} is a number, so its range must be (low, high); to choose, use .act(...)")
        self.sugeno = any(is_number(given) or isinstance(given, Linear) for given in self.terms.values())
        for term, given in self.terms.items():
            if self.sugeno:
                self.terms[term] = self._level(f"the term {term!r} of {what}", given, inputs)
            else:
                self._check_area(term, given)
        methods = SUGENO if self.sugeno else tuple(MAMDANI)
        kind = "numbers" if self.sugeno else "sets"
        self.method = one_of(
            methods[0] if method is None else method, methods, f"the defuzzifier of {what}, whose terms are {kind},"
        )
        self.default = (self.low + self.high) / 2 if default is None else finite(default, f"the default of {what}")

    def _check_area(self, term: str, given: Any) -> None:
        self._check_set(term, given)
        _, first, last = outline([given._shape], self.low, self.high, 1.0)
        if not (first + last).any():
            raise ContractError(
                f"the term {term!r} of {self.what}, {given}, has no area from {self.low:g} to {self.high:g}; "
                "for single values, give every term as a number"
            )

    def _level(self, where: str, given: Any, inputs: Mapping[str, Input]) -> Linear:
        if isinstance(given, Set):
            raise ContractError(f"{where} is a set, but others are numbers or linear(); use one kind for an output")
        level = given if isinstance(given, Linear) else Linear(finite(given, where))
        numeric = [name for name, each in inputs.items() if not each.places]
        for name in (name for name, _ in level.factors if name not in numeric):
            raise ContractError(f"{where} reads {name!r}, which is no input over numbers; {suggest(name, numeric)}")
        if not level.factors and not self.low <= level.constant <= self.high:
            raise ContractError(f"{where} is {level.constant:g}, outside its range of {self.low:g} to {self.high:g}")
        return level
