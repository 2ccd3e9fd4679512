"""The grammar, the terms that it makes, and what to say when a text does not fit it.

Each variable comes out as one of its own, and namespaces as they were typed. `reading` settles both.
"""

import functools
import re
import unicodedata
from typing import Any

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken, v_args
from lark.visitors import Transformer_NonRecursive

from pineal.brains.agentspeak.language.terms import (
    NIL,
    NONE,
    TRUE,
    UNNAMED,
    Body,
    Expr,
    Lit,
    Marked,
    Op,
    Term,
    Var,
    listed,
)
from pineal.brains.core import standing
from pineal.contract.errors import FileError

HERE = "::"  # The namespace of `::a`.

_GRAMMAR = r"""
start: item*
?item: clause "." | directive | inner
inner: "{" (clause "." | inner)+ "}"
directive: "{" ATOM [ATOM] [arguments] "}"
clause: literal [":-" formula] -> belief
      | "!" literal -> goal
      | [label] trigger [":" formula] ["<:" formula] ["<-" body] -> plan
trigger: (TRIGGER | PLUS | MINUS) literal
label: "@" (literal | annotations)

body: _ended+ | _ended* step
_ended: step ";" | control ";"?
step: either
?either: both ("|||" both)*
?both: doing ("|&|" doing)*
?doing: (PREFIX | TRIGGER) primary -> prefixed | formula
control: "if" condition block ("elif" condition block)* ["else" block] -> branch
       | (WHILE | FOR) condition block -> loop
?condition: "(" formula ")"
block: "{" [body] "}"

?formula: conjunction | conjunction OR formula -> logic
?conjunction: negation | negation AND conjunction -> logic
?negation: relation | "not" negation -> negation
?relation: sum | sum RELATION sum -> logic
?sum: product | sum (PLUS | MINUS) product -> arithmetic
?product: power | product (TIMES | DIV | MOD) power -> arithmetic
?power: signed | signed POWER power -> arithmetic
?signed: primary | (PLUS | MINUS) signed -> signed
?primary: NUMBER -> number | STRING -> string | literal | sequence | quoted | "(" body ")" -> bracketed
quoted: "{" "}" -> nothing
      | "{" [label] body [":" formula] ["<:" formula] ["<-" body] "}"
      | "{" body ":-" formula "}" -> rule
literal: [space] [TILDE] (ATOM | QUOTED | INTERNAL) [arguments] [annotations]
       | [space] [TILDE] VARIABLE [annotations] -> variable
space: [ATOM | VARIABLE] "::"
arguments: "(" formula ("," formula)* ")"
annotations: "[" items [_tail] "]" | "[" _tail "]" | "[" "]"
sequence: annotations
items: conjunction ("," conjunction)*
_tail: OR tail
tail: VARIABLE | sequence

TRIGGER.2: /[-+^][ \t]*[!?]/
PREFIX.1: /!!?|\?|-\+|\+[+<>]|--/
RELATION: /\\==|=\.\.|==|<=|>=|[=>]|<(?![-:])/
PLUS: "+"
MINUS: "-"
TIMES: /\*(?!\*)|\/(?![*\/])/
POWER: "**"
DIV: "div"
MOD: "mod"
AND: "&"
OR: "|"
TILDE: "~"
WHILE: "while"
FOR: "for"
ATOM: /[a-z][A-Za-z0-9_]*(\.[A-Za-z][A-Za-z0-9_]*)*/
INTERNAL: /(\.[A-Za-z][A-Za-z0-9_]*)+/
QUOTED: /'[^'\n]*'/
VARIABLE: /[A-Z_][A-Za-z0-9_]*/
NUMBER: /([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?/
STRING: /"([^"\\\n]|\\.)*"/
%ignore /\s+|\/\/[^\n]*|\/\*[\s\S]*?\*\//
"""

_OPERATORS = {"PLUS", "MINUS", "TIMES", "POWER", "DIV", "MOD", "AND", "OR", "RELATION"}
_KINDS = {"ATOM": "a name", "VARIABLE": "a variable", "$END": "the end of the file", "TRIGGER": "a plan"}
_HINTS = {"#": "a comment begins with //", "%": "a comment begins with //", "\\": "to differ is \\=="}


@functools.cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", start=["start", "formula"], propagate_positions=True)


def located(file: str, line: int | None, column: int | None, cause: str) -> FileError:
    return FileError(file, line or 1, f"column {column or 1}: {cause}")


def parse(text: str, file: str, start: str = "start") -> Any:
    """A term; or for a whole text, each clause and directive with its line."""
    parser: Any = _parser().parse_interactive(text, start)
    seen: list[Token] = []
    try:
        seen.extend(parser.iter_parse())
        tree = parser.feed_eof(seen[-1] if seen else None)
    except UnexpectedCharacters as error:
        raise located(file, error.line, error.column, _stray(error.char)) from None
    except UnexpectedToken as error:
        token, last = error.token, next((each for each in reversed(seen) if each is not error.token), None)
        found = "the end of the file" if token.type == "$END" else f"`{token}`"
        # What is missing from the end of a line is reported there, and not where that is noticed.
        ends = last is not None and (token.type == "$END" or last.end_line != token.line)
        line, column = (last.end_line, last.end_column) if last is not None and ends else (token.line, token.column)
        hint = "; to differ is \\==" if text[token.start_pos or 0 :].startswith("!=") else ""
        raise located(file, line, column, f"expected {_expected(parser.accepts())}, but found {found}{hint}") from None
    return _Terms(file).transform(tree)


def _stray(character: str) -> str:
    if character in "\"'":
        return "this quote is not closed on its line"
    if character == "/":
        return "this comment is not closed"
    if character < " ":
        return f"the control character {character!r} has no meaning here"
    if not character.isascii():
        return f"retype the {unicodedata.name(character, 'character').lower()} in plain ASCII, or put it in a string"
    return f"`{character}` has no meaning here" + (f"; {_HINTS[character]}" if character in _HINTS else "")


def _expected(accepted: set[str]) -> str:
    def spelt(name: str) -> str:
        return _KINDS.get(name) or f"`{_parser().get_terminal(name).pattern.value}`"

    if "NUMBER" in accepted:
        words = ["a step" if "PREFIX" in accepted else "a term", *map(spelt, sorted(accepted & {"RBRACE", "RSQB"}))]
    elif {"BANG", "TRIGGER"} <= accepted:
        words = ["a belief", "a goal", "a plan"]
    else:
        plain = accepted - _OPERATORS - {"QUOTED", "INTERNAL", "TILDE", "LSQB"} - {"LPAR"} or accepted
        words = [each for each in sorted(map(spelt, plain)) if each not in ("`::`", "`|||`", "`|&|`")]
        words += ["an operator"] * ("TIMES" in accepted)
    return standing.listed(words, "or")


def _as_step(term: Term) -> Term:
    return Op("-", term.args) if type(term) is Expr and term.name == "-" and len(term.args) == 1 else term


@v_args(inline=True)
class _Terms(Transformer_NonRecursive[Token, Any]):
    def __init__(self, file: str) -> None:
        super().__init__(visit_tokens=False)
        self._file = file

    def _body(self, term: Term, line: int = 0) -> Body:
        return (
            term
            if type(term) is Body
            else Body(() if term is None else (_as_step(term),), [line] * bool(line), self._file)
        )

    def start(self, *items: Any) -> list[Any]:
        return list(items)

    @v_args(meta=True)
    def inner(self, meta: Any, items: list[Any]) -> Any:
        return "inner", meta.line, items

    def directive(self, name: Token, second: Token | None, args: tuple[Term, ...] | None) -> Any:
        return "directive", name.line, (str(name), second and str(second), args or ())

    @v_args(meta=True)
    def belief(self, meta: Any, parts: list[Term]) -> Any:
        return "belief", meta.line, parts[0] if parts[1] is None else Op(":-", tuple(parts))

    @v_args(meta=True)
    def goal(self, meta: Any, parts: list[Term]) -> Any:
        return "goal", meta.line, parts[0]

    @v_args(meta=True)
    def plan(self, meta: Any, parts: list[Term]) -> Any:
        return "plan", meta.line, self._plan(*parts)

    def _plan(self, label: Term, trigger: Term, context: Term, until: Term, body: Body | None) -> Op:
        steps = body or Body((), (), self._file)
        return Op("<-", (label or NONE, trigger, TRUE if context is None else context, steps, until or NONE, NIL))

    def trigger(self, sign: Token, literal: Term) -> Op:
        return Op("".join(sign.split()), (literal,))

    prefixed = trigger

    def label(self, label: Any) -> Term:
        return Lit(UNNAMED, (), label[0]) if type(label) is tuple else label

    def body(self, *steps: tuple[int, Term]) -> Body:
        return Body(tuple(step for _, step in steps), [line for line, _ in steps], self._file)

    @v_args(meta=True)
    def step(self, meta: Any, parts: list[Term]) -> Any:
        return meta.line, _as_step(parts[0])

    @v_args(meta=True)
    def either(self, meta: Any, parts: list[Term]) -> Op:
        return Op("|||", tuple(self._body(each, meta.line) for each in parts))

    @v_args(meta=True)
    def both(self, meta: Any, parts: list[Term]) -> Op:
        return Op("|&|", tuple(self._body(each, meta.line) for each in parts))

    @v_args(meta=True)
    def branch(self, meta: Any, parts: list[Term]) -> Any:
        rest = self._body(parts[-1])
        for place in range(len(parts) - 3, -1, -2):
            rest = self._body(Op("if", (parts[place], parts[place + 1], rest)), meta.line)
        return meta.line, rest.args[0]

    def loop(self, word: Token, condition: Term, body: Body) -> Any:
        return word.line, Op(str(word), (condition, body))

    def block(self, body: Body | None = None) -> Body:
        return self._body(body)

    nothing = block

    def logic(self, left: Term, sign: Token, right: Term) -> Op:
        return Op(str(sign), (left, right))

    def negation(self, formula: Term) -> Op:
        return Op("not", (formula,))

    def arithmetic(self, left: Term, sign: Token, right: Term) -> Expr:
        return Expr(str(sign), (left, right))

    def signed(self, sign: Token, term: Term) -> Term:
        if type(term) is float:
            return -term if sign == "-" else term
        return Expr("-", (term,)) if sign == "-" else Op("+", (term,))

    def number(self, digits: Token) -> float:
        return float(digits)

    def string(self, typed: Token) -> str:
        return re.sub(r"\\(.)", lambda found: {'"': '"', "n": "\n"}.get(found[1], found[0]), typed[1:-1])

    def bracketed(self, body: Body) -> Term:
        only = body.args[0]
        return body if body.args[1:] else Expr("-", only.args) if type(only) is Op and only.name == "-" else only

    def quoted(self, label: Term, head: Body, *rest: Term) -> Term:
        if label is None and all(each is None for each in rest):
            return head
        return self._plan(label, head if head.args[1:] else head.args[0], *rest)

    def rule(self, head: Body, formula: Term) -> Op:
        return Op(":-", (head if head.args[1:] else head.args[0], formula))

    def literal(self, ns: Any, tilde: Token | None, name: Token, args: Any, annots: Any) -> Lit:
        own, tail = annots or ((), None)
        return Lit(f"{tilde or ''}{name}", args or (), own, ns or "", tail)

    def variable(self, ns: Any, tilde: Token | None, name: Token, annots: Any) -> Term:
        own, tail = annots or ((), None)
        return Marked(Var(str(name)), own, ns, tail, bool(tilde)) if ns or tilde or own or tail else Var(str(name))

    def space(self, name: Token | None) -> Any:
        return HERE if name is None else Var(str(name)) if name.type == "VARIABLE" else str(name)

    def arguments(self, *args: Term) -> tuple[Term, ...]:
        return args

    items = arguments

    def annotations(self, *parts: Any) -> tuple[tuple[Term, ...], Term]:
        has_tail = any(isinstance(each, Token) for each in parts)
        return parts[0] if parts and type(parts[0]) is tuple else (), parts[-1] if has_tail else None

    def sequence(self, parts: tuple[tuple[Term, ...], Term]) -> Term:
        return listed(parts[0], parts[1] or NIL)

    def tail(self, part: Any) -> Term:
        return Var(str(part)) if isinstance(part, Token) else part
