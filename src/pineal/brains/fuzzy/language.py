"""Reads rules, and checks every name in them.

rule       = "if" either [","] "then" claim {("and" | ",") claim} ["with" weight]
either     = both {"or" both}
both       = part {"and" part}
part       = "not" part | "(" either ")" | claim
claim      = variable "is" {hedge} term | act
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple, NoReturn

from pineal.brains.fuzzy.sets import HEDGES
from pineal.brains.fuzzy.variables import KEYWORDS, Input, Output
from pineal.contract.errors import ContractError, near_miss, suggest

_TOKEN = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|\w+|\S")
_COMMENT = re.compile(r"(?:#|//).*|\(\*[\s\S]*?(?:\*\)|(?P<unclosed>\Z))")
# What may stand before a rule's `if`: FCL's "RULE 1 :", or at the start of a line a bullet, "1." or "R1:".
_LABEL = re.compile(r"(?im)(?:\brule\s+\w+\s*:\s*|^[ \t]*(?:[-*•]|\d+[.)]|\w+[ \t]*:)[ \t]*)(?=if\b)")
_DEEPEST = 50


class Claim(NamedTuple):
    """Of an act, it has no term."""

    name: str
    hedges: tuple[str, ...] = ()
    term: str = ""

    @property
    def words(self) -> str:
        return " ".join([*self.hedges, self.term])


class Joined(NamedTuple):
    word: str  # "and", "or" or "not".
    parts: tuple["Claim | Joined", ...]


class Rule(NamedTuple):
    text: str
    condition_text: str
    condition: Claim | Joined
    conclusions: tuple[Claim, ...]
    weight: float


def claims(condition: Claim | Joined) -> Iterator[Claim]:
    if isinstance(condition, Claim):
        yield condition
    else:
        for part in condition.parts:
            yield from claims(part)


def split(text: str) -> list[str]:
    """A rule begins at each `if`, so it may run over several lines. Comments and labels are dropped."""
    text = "\n".join(text.removeprefix("\ufeff").splitlines())
    text = _COMMENT.sub(lambda found: " " if found["unclosed"] is None else found[0], text)
    pieces = re.split(r"(?i)(?=\bif\b)", _LABEL.sub(" ", text))
    return [" ".join(piece.split()).rstrip(";., ") for piece in pieces if piece.strip()]


class Parser:
    def __init__(self, text: str, where: str, variables: Mapping[str, Input | Output], acts: Collection[str]) -> None:
        self._text, self._where, self._variables, self._acts = text, where, variables, acts
        self._tokens = list(_TOKEN.finditer(text))
        self._at = self._depth = 0

    def _fail(self, cause: str) -> NoReturn:
        raise ContractError(f'{self._where}, "{self._text}": {cause}')

    @property
    def _next(self) -> str:
        return self._tokens[self._at][0] if self._at < len(self._tokens) else ""

    def _lacks(self, wanted: str) -> NoReturn:
        self._fail(f"{wanted} should come " + (f"where {self._next!r} is" if self._next else "at the end"))

    def _took(self, *words: str) -> bool:
        found = self._next.lower() in words
        self._at += found
        return found

    def _word(self) -> str | None:
        word = self._next
        if not word.isidentifier() or word.lower() in KEYWORDS:
            return None
        self._at += 1
        return word

    def rule(self) -> Rule:
        if not self._took("if"):
            self._lacks("'if'")
        condition = self._either()
        quoted = self._text[self._tokens[1].start() : self._tokens[self._at - 1].end()]
        self._took(",")
        if not self._took("then"):
            self._lacks("'and', 'or' or 'then'")
        conclusions = [self._conclusion()]
        while self._took("and", ","):
            self._took("and")
            conclusions.append(self._conclusion())
        weight = self._weight() if self._took("with") else 1.0
        if self._next:
            self._lacks("'and', 'with' or the end of the rule")
        return Rule(self._text, quoted, condition, tuple(conclusions), weight)

    def condition(self) -> Claim | Joined:
        condition = self._either()
        if self._next:
            self._lacks("'and', 'or' or the end")
        return condition

    def _weight(self) -> float:
        try:
            weight = float(self._next)
        except ValueError:
            weight = -1.0
        if not 0 <= weight <= 1:
            self._lacks("a weight from 0 to 1")
        self._at += 1
        return weight

    def _series(self, word: str, read: Callable[[], Claim | Joined]) -> Claim | Joined:
        parts = [read()]
        while self._took(word):
            parts.append(read())
        return Joined(word, tuple(parts)) if parts[1:] else parts[0]

    def _either(self) -> Claim | Joined:
        return self._series("or", lambda: self._series("and", self._part))

    def _part(self) -> Claim | Joined:
        self._depth += 1
        if self._depth > _DEEPEST:
            self._fail(f"it is nested over {_DEEPEST} deep")
        part: Claim | Joined
        if self._took("not"):
            part = Joined("not", (self._part(),))
        elif self._took("("):
            part = self._either()
            if not self._took(")"):
                self._lacks("')'")
        else:
            part = self._claim()
        self._depth -= 1
        return part

    def _claim(self) -> Claim:
        name = self._word() or self._lacks("a variable")
        if name in self._acts:
            if self._took("is"):
                self._fail(f"{name} is an act, which has no terms; name it alone")
            return Claim(name)
        if name not in self._variables:
            if self._next.lower() == "is":
                self._fail(f"there is no variable {name!r}; {suggest(name, self._variables)}")
            owner = next((each.name for each in self._variables.values() if name in each.terms), None)
            hint = f"write '{owner} is {name}'" if owner else suggest(name, [*self._variables, *self._acts])
            self._fail(f"there is no variable or act {name!r}; {hint}")
        if not self._took("is"):
            self._lacks("'is'")
        terms, words = self._variables[name].terms, list[str]()
        while word := "not" if self._took("not") else self._word():
            words.append(word)
            if word in terms and word not in HEDGES:
                break
        *hedges, term = words or self._lacks(f"a term of {name}")
        if len(hedges) > _DEEPEST:
            self._fail(f"a term may have at most {_DEEPEST} hedges")
        if term not in terms:  # What follows a misspelt term may be a misspelt `then`.
            term = next((word for word in words if word.lower() not in HEDGES and near_miss(word, terms)), term)
            self._fail(f"{name} has no term {term!r}; {suggest(term, terms)}")
        for hedge in (hedge for hedge in hedges if hedge.lower() not in HEDGES):
            self._fail(f"there is no hedge {hedge!r}; {suggest(hedge, HEDGES)}")
        return Claim(name, tuple(hedge.lower() for hedge in hedges), term)

    def _conclusion(self) -> Claim:
        claim = self._claim()
        variable = self._variables.get(claim.name)
        if isinstance(variable, Input):
            self._fail(f"{claim.name} is an input, so no rule can set it")
        if variable and variable.sugeno and claim.hedges:
            self._fail(f"the terms of {claim.name} are numbers, so {claim.hedges[0]!r} cannot apply to them")
        return claim
