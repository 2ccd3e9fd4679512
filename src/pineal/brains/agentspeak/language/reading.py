"""Turns a text, and those that it includes, into beliefs, goals and plans. It follows the directives on the way."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pineal.brains.agentspeak.language import patterns, syntax
from pineal.brains.agentspeak.language.arithmetic import FUNCTIONS, RULE, evaluated
from pineal.brains.agentspeak.language.terms import (
    FALSE,
    NONE,
    RELATIONS,
    TRUE,
    Body,
    Expr,
    Failure,
    Lit,
    Marked,
    Op,
    Term,
    Var,
    is_atom,
    is_internal,
    is_op,
    listed,
    split,
)
from pineal.brains.agentspeak.language.unifying import rebuilt
from pineal.brains.agentspeak.language.writing import text_of
from pineal.contract.errors import FileError, Origin, suggest
from pineal.contract.files.reading import is_file, normalised, read_text

_DIRECTIVES = ("include", "namespace", "begin", "end", "register_function")


@dataclass
class Source:
    """Each term comes with its place."""

    beliefs: list[tuple[Term, Origin]] = field(default_factory=list)
    goals: list[tuple[Term, Origin]] = field(default_factory=list)
    plans: list[tuple[Term, Origin]] = field(default_factory=list)
    words: set[str] = field(default_factory=set)  # Every name in it.
    functions: dict[tuple[str, int], str] = field(default_factory=dict)  # Those that rules define.


class Shelf:
    """Finds files, and keeps each text that it has read, so that a worker needs none of them."""

    def __init__(self, folders: Sequence[Path] = ()) -> None:
        self.folders = list(folders)
        self._texts: dict[Path, str] = {}

    def find(self, name: str, beside: str) -> Path | None:
        paths = [folder / name for folder in (Path(beside).parent, *self.folders, Path())]
        return next((path for path in paths if path in self._texts or is_file(path)), None)

    def text(self, path: Path) -> str:
        if path not in self._texts:
            self._texts[path] = read_text(path, any_size=True)
        return self._texts[path]


def read(text: str, file: str, shelf: Shelf, ns: str = "") -> Source:
    _Reader(source := Source(), file, shelf, ns, ()).read(text)
    return source


def term_in(text: str) -> Term:
    """Raises FileError."""
    return _Reader(Source(), "<text>", Shelf(), "", ()).term(syntax.parse(text, "<text>", "formula"))


class _Reader:
    def __init__(self, source: Source, file: str, shelf: Shelf, ns: str, within: tuple[Path, ...]) -> None:
        self._source, self._file, self._shelf, self._within = source, file, shelf, (*within, Path(file).resolve())
        self._ns, self._line = ns, 0
        self._locals: dict[str, str] = {}
        self._begun: list[tuple[int, str, str, tuple[Term, ...], list[Any]]] = []  # Line, namespace, name, ..., items.
        self._variables: dict[str, Var] = {}

    def _error(self, cause: str) -> FileError:
        return FileError(self._file, self._line, cause)

    def read(self, text: str) -> None:
        try:
            self._take(self._nested(syntax.parse(normalised(text), self._file)))
        except RecursionError:
            raise self._error("this is nested too deeply") from None
        except Failure as failure:
            raise self._error(failure.message) from None
        for line, _, name, _, _ in self._begun:
            raise FileError(self._file, line, f"this `begin {name}` has no {{ end }}")

    def _nested(self, items: list[Any]) -> list[Any]:
        """With each block of sub-plans put in the plan before it."""
        joined: list[Any] = []
        for kind, self._line, item in items:
            if kind != "inner":
                joined.append((kind, self._line, item))
                continue
            if not joined or joined[-1][0] != "plan" or any(each[0] not in ("plan", "inner") for each in item):
                raise self._error("a block in braces follows a plan, and holds only plans")
            _, line, plan = joined.pop()
            joined.append(("plan", line, Op("<-", (*plan.args[:-1], listed(each[2] for each in self._nested(item))))))
        return joined

    def _take(self, items: Iterable[Any]) -> None:
        for kind, self._line, item in items:
            self._variables = {}
            if kind == "directive":
                self._obey(*item)
            elif self._begun and self._begun[-1][2] != "namespace":
                self._begun[-1][-1].append((kind, self._line, item))
            else:
                term = self.term(item) if type(item) is Op else self._placed(item)
                head = term.args[0] if is_op(term, ":-") else term
                if kind != "plan" and (type(head) is not Lit or is_internal(head)):
                    raise self._error(f"a {kind} begins with a small letter, and is no internal action or function")
                getattr(self._source, f"{kind}s").append((term, (self._file, self._line)))

    # Directives.

    def _obey(self, name: str, second: str | None, args: tuple[Term, ...]) -> None:
        match name, second, args:
            case "include", None, (str(file), *space) if len(space) < 2:
                self._include(file, self._space(text_of(space[0])) if space else self._ns)
            case ("namespace", None, _) | ("begin", "namespace", _) if 1 <= len(args) <= 2 and is_atom(args[0]):
                if args[1:] == (Lit("local"),):
                    self._locals[args[0].name] = f"#{Path(self._file).stem}.{self._ns}.{args[0].name}"
                if second:
                    self._begun.append((self._line, self._ns, second, args, []))
                    self._ns = self._space(args[0].name)
            case "begin", str(pattern), _ if pattern != "namespace":
                if cause := patterns.fault(pattern, args):
                    raise self._error(cause)
                self._begun.append((self._line, self._ns, pattern, args, []))
            case "end", None, () if self._begun:
                line, self._ns, begun, args, items = self._begun.pop()
                self._take(patterns.applied(begun, args, items, line) if begun != "namespace" else ())
            case "register_function", None, (str(function), float(arity), str(rule)) if (
                arity.is_integer() and arity >= 0
            ):
                self._source.functions[function, int(arity)] = rule
            case _ if name in _DIRECTIVES:
                usage = (
                    '{ include("file.asl") }, { begin namespace(n) } ... { end }, { register_function("f.g", 1, "g") }'
                )
                raise self._error(f"this {name} is out of place or has the wrong arguments; the forms are {usage}")
            case _:
                raise self._error(f"there is no directive {name!r}; {suggest(name, _DIRECTIVES)}")

    def _include(self, name: str, ns: str) -> None:
        if (path := self._shelf.find(name, self._file)) is None:
            java = name.startswith(("$", "jar:", "http"))
            raise self._error(f"there is no file {name!r} to include" + "; only files on disk can be" * java)
        if path.resolve() in self._within:
            raise self._error(f"{name} includes itself")
        _Reader(self._source, str(path), self._shelf, ns, self._within).read(self._shelf.text(path))

    # Terms.

    def _space(self, ns: Any) -> Any:
        return self._ns if ns == syntax.HERE else "" if ns == "default" else self._locals.get(ns, ns)

    def _placed(self, term: Term) -> Term:
        """A belief or a goal, which is in the current namespace unless it names one."""
        if type(term) is Lit and not (term.ns or is_internal(term) or term in (TRUE, FALSE)):
            term = Lit(term.name, term.args, term.annots, syntax.HERE, term.tail)
        elif self._ns and type(term) is Var:
            term = Marked(term, ns=syntax.HERE)
        elif self._ns and type(term) is Marked and term.ns is None:
            term = Marked(term.var, term.annots, syntax.HERE, term.tail, term.negated)
        return self.term(term)

    def _formula(self, term: Term) -> Term:
        if is_op(term, "&", "|", "not"):
            return Op(term.name, (*map(self._formula, term.args),))
        return self.term(term) if type(term) is Var else self._placed(term)

    def _operation(self, term: Op) -> Term:
        name, args = term.name, term.args
        if name == "<-":
            label, trigger, context, body, until, inner = args
            parts = self.term(label), self.term(trigger), self._formula(context), self.term(body), self._formula(until)
            return Op(name, (*parts, listed(map(self.term, split(inner)[0]))))
        if name == ":-":
            return Op(name, (self._placed(args[0]), self._formula(args[1])))
        if name in ("if", "while", "for"):
            return Op(name, (self._formula(args[0]), *map(self.term, args[1:])))
        if name in (*RELATIONS, "&", "|", "not", "|&|", "|||"):
            return Op(name, (*map(self.term, args),))
        return Op(name, (*map(self._formula if name == "?" else self._placed, args),)) if name else NONE

    def term(self, term: Term) -> Term:
        if type(term) is Var:
            return (
                Var(term.name)
                if term.name[0] == "_" and not term.name[1:].isdigit()
                else self._variables.setdefault(term.name, term)
            )
        if type(term) is Op:
            return self._operation(term)
        if type(term) is Body:
            return Body((*map(self._formula, term.args),), term.lines, term.file)
        if type(term) is Marked:
            term = Marked(term.var, term.annots, term.ns and self._space(term.ns), term.tail, term.negated)
        elif type(term) is Lit:
            self._source.words.add(term.name)
            if (form := (term.name, len(term.args))) in FUNCTIONS and "." in term.name:
                return evaluated(term.name, (*map(self.term, term.args),))
            if form in self._source.functions:
                return Expr(RULE, (Lit(self._source.functions[form], ns=self._ns), *map(self.term, term.args)))
            if term.name.startswith("math."):
                known = [f"{name}/{arity}" for name, arity in FUNCTIONS if name.startswith("math.")]
                raise self._error(f"there is no function {form[0]}/{form[1]}; {suggest('{}/{}'.format(*form), known)}")
            if form == ("this_ns", 0):
                return Lit(self._ns or "default")
            term = Lit(term.name, term.args, term.annots, self._space(term.ns), term.tail)
        return rebuilt(term, self.term, whole=True)
