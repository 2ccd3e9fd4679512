"""A number is a float and a string a str. Formulas, bodies and plans are terms too.

Nothing changes once it is made, but for a variable's `ref` and the three collections. A term knows if it is `ground`,
so that what holds no variable is never walked again.
"""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any

Term = Any
Key = tuple[str, int, Any]  # A literal's name, its number of arguments, and its namespace.

_LONGEST = 5_000_000  # Items in a list. One that is its own tail would be walked for ever.


class Failure(Exception):
    """A step has gone wrong. `code` becomes the annotation `error(...)`."""

    def __init__(self, code: str, message: str, annots: Sequence[Term] = ()) -> None:
        super().__init__(message)
        self.code, self.message, self.annots = code, message, annots
        self.line = 0  # Of the step, if it was found in compiling.


# What a step's bad arguments may raise. None of them may stop the agent.
MISHAPS = (Failure, RecursionError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


class Var:
    __slots__ = ("name", "ref")
    ground = False

    def __init__(self, name: str = "_") -> None:
        self.name = name
        self.ref: Term = None


class Lit:
    """Strong negation is part of its name. `annots` are sorted, and `ns` is "" by default, or a variable."""

    __slots__ = ("annots", "args", "ground", "name", "ns", "tail")

    def __init__(
        self, name: str, args: tuple[Term, ...] = (), annots: tuple[Term, ...] = (), ns: Any = "", tail: Term = None
    ) -> None:
        self.name, self.args, self.annots, self.ns, self.tail = name, args, annots, ns, tail
        ground = tail is None and type(ns) is str
        for part in args + annots:
            if type(part) is not float and not getattr(part, "ground", True):
                ground = False
        self.ground = ground

    @property
    def key(self) -> Key:
        return self.name, len(self.args), self.ns

    def having(self, annots: tuple[Term, ...]) -> "Lit":
        return Lit(self.name, self.args, annots, self.ns)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Lit)
            and (self.name, self.args, self.annots, self.ns) == (other.name, other.args, other.annots, other.ns)
        )

    def __hash__(self) -> int:
        return hash((self.name, self.args))


class Op(Lit):
    """An operator of logic or of a body, a rule (`:-`), or a plan (`<-`).

    A plan's arguments are its label, trigger, context, body, goal condition and sub-plans; NONE is for a part left out.
    """

    __slots__ = ()


class Expr(Lit):
    """Arithmetic that cannot be worked out yet."""

    __slots__ = ()

    def __init__(self, name: str, args: tuple[Term, ...] = ()) -> None:
        super().__init__(name, args)
        self.ground = False


class Body(Lit):
    """Steps in braces. A trigger is a body of one step."""

    __slots__ = ("file", "lines")

    def __init__(self, steps: tuple[Term, ...], lines: Sequence[int] = (), file: str = "") -> None:
        super().__init__("{}", steps)
        self.lines, self.file = lines or (0,) * len(steps), file


class Marked:
    """A variable that stands for a literal, with annotations, a namespace or a negation of its own."""

    __slots__ = ("annots", "negated", "ns", "tail", "var")
    ground = False

    def __init__(
        self, var: Var, annots: tuple[Term, ...] = (), ns: Any = None, tail: Term = None, negated: bool = False
    ) -> None:
        self.var, self.annots, self.ns, self.tail, self.negated = var, annots, ns, tail, negated


class Nil:
    __slots__ = ()


class Cons:
    __slots__ = ("ground", "head", "tail")

    def __init__(self, head: Term, tail: Term) -> None:
        self.head, self.tail = head, tail
        self.ground: bool = getattr(head, "ground", True) and getattr(tail, "ground", True)

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is Cons and split(self) == split(other))

    def __hash__(self) -> int:
        return hash(tuple(split(self)[0]))


class SetTerm:
    def __init__(self, items: Iterable[Term] = ()) -> None:
        self.items = dict.fromkeys(items)


class MapTerm:
    def __init__(self) -> None:
        self.items: dict[Term, Term] = {}


class QueueTerm:
    """One that is `ranked` keeps its items in order."""

    def __init__(self, ranked: bool = False, items: Iterable[Term] = ()) -> None:
        self.ranked, self.items = ranked, deque(items)


COLLECTIONS = (SetTerm, MapTerm, QueueTerm)
NIL = Nil()
TRUE, FALSE, NULL, NONE = Lit("true"), Lit("false"), Lit("null"), Op("")
SELF = (Lit("source", (Lit("self"),)),)
PERCEPT = (Lit("source", (Lit("percept"),)),)

UNNAMED = "p__"  # The label of a plan that has none.
RELATIONS = ("=", "==", "\\==", "<", "<=", ">", ">=", "=..")
TRIGGERS = ("+", "-", "+!", "-!", "+?", "-?", "^!", "^?")


def deref(term: Term) -> Term:
    while type(term) is Var and term.ref is not None:
        term = term.ref
    return term


def listed(items: Iterable[Term], tail: Term = NIL) -> Term:
    for item in reversed(list(items)):
        tail = Cons(item, tail)
    return tail


def split(term: Term, *, open_part: bool = False) -> tuple[list[Term], Term]:
    """A list's items, and what follows them. With `open_part`, it stops where the rest is ground."""
    items = []
    while type(term) is Cons and not (open_part and term.ground):
        items.append(term.head)
        term = deref(term.tail)
        if len(items) > _LONGEST:
            raise RecursionError
    return items, term


def is_list(term: Term) -> bool:
    return term is NIL or type(term) is Cons


def spread(term: Term) -> list[Term]:
    """A list's items, or else the term alone."""
    return split(term)[0] if is_list(term) else [term]


def with_each_literal(term: Term, change: Callable[[Lit], Lit]) -> Term:
    """A literal changed, or a list with each that it holds changed. Anything else is left as it is."""
    if is_list(term):
        return listed(with_each_literal(item, change) for item in split(term)[0])
    return change(term) if type(term) is Lit else term


def is_atom(term: Term) -> bool:
    return type(term) is Lit and not (term.args or term.annots or term.name[0] == "~")


def is_internal(term: Term) -> bool:
    return type(term) is Lit and "." in term.name and "'" not in term.name


def is_op(term: Term, *names: str) -> bool:
    return type(term) is Op and term.name in names


def annotation(term: Lit, name: str) -> Term:
    """The argument of the first that has this name, or None."""
    return next((each.args[0] for each in term.annots if type(each) is Lit and each.name == name and each.args), None)
