"""Apollo's grammar, and what to say when a text does not fit it."""

import functools
import re
import unicodedata
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from pineal.contract.errors import FileError, near_miss

_GRAMMAR = r"""
start: (include | model | rule | plan)*
include: "include" STRING ";"?
model: "model" NAME parent _begin _bindings? _end
rule: "rule" NAME parent _begin _parts? _end
plan: "plan" NAME parent _begin (context | body)* _end
parent: ("extends" NAME)?
_begin: "begin" ";"?
_end: "end" ";"?

_bindings: binding (";" _bindings?)?
binding: NAME ":=" _expr
_parts: uses (";" _parts?)? | (init | reset | evaluate | learn) _parts?
uses: "model" NAME
init: "init" _begin block _end
reset: "reset" _begin block _end
evaluate: "evaluate" _begin block _end
learn: "learn" _begin _terms? _end
_terms: (binding | watch) (";" _terms?)?
watch: "watch" _expr
context: "context" _begin _tests? _end
_tests: _expr (";" _tests?)?
body: "body" _begin block _end

block: _steps?
_steps: _simple (";" _steps?)? | branch ";"? _steps?
_simple: priority | drop | binding | execute | fetch | wait | mark | restart
priority: "plan" NAME "priority" _expr
drop: "drop" NAME
execute: "execute" _postfix
fetch: NAME ":=" "execute" _postfix
wait: "wait" _expr
!mark: ("achieved" | "continued" | "failed") NAME?
!restart: "reset"
branch: "if" "(" _expr ")" block ("elseif" "(" _expr ")" block)* ("else" block)? "endif"

_expr: either
?either: both (("or" | "||") both)*
?both: negation (("and" | "&&") negation)*
?negation: "not" negation -> no | comparison
?comparison: sum (comparator sum)?
!comparator: "=" | "==" | "!=" | "<>" | "<" | "<=" | ">" | ">=" | "in" | "not" "in"
!?sum: product (("+" | "-") product)*
!?product: signed (("*" | "/" | "%") signed)*
!?signed: ("+" | "-" | "!") signed | _postfix
_postfix: attribute | call | item | name | literal | group
attribute: _postfix "." NAME
call: _postfix "(" (_expr ("," _expr)*)? ")"
item: _postfix "[" _expr "]"
group: "(" _expr ("," _expr)* ")"
name: NAME
literal: NUMBER | STRING

NAME: /[^\W\d]\w*/
NUMBER: /[0-9]+(\.[0-9]+)?|\.[0-9]+/
STRING: /"[^"\n]*"|'[^'\n]*'/
%ignore /\s+/
%ignore /\/\/[^\n]*/
%ignore /\/\*(.|\n)*?\*\//
"""
_KINDS = {"NAME": "a name", "NUMBER": "a number", "STRING": "text in quotes", "$END": "the end of the file"}
_OPERATORS = {*"+-*/%<>=!.[(", "==", "!=", "<>", "<=", ">=", "&&", "||", "and", "or", "not", "in"}
_ENDS = {"BEGIN": ("END", "begin", "end"), "IF": ("ENDIF", "if", "endif")}


@functools.cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", propagate_positions=True, maybe_placeholders=False)


def parse(text: str, file: str) -> Tree[Token]:
    parser: Any = _parser().parse_interactive(text)
    seen: list[Token] = []
    try:
        seen.extend(parser.iter_parse())
        return parser.feed_eof(seen[-1] if seen else None)  # type: ignore[no-any-return]
    except UnexpectedCharacters as error:
        raise FileError(file, error.line, _stray(error.char)) from None
    except UnexpectedToken as error:
        before = [token for token in seen if token is not error.token]
        raise FileError(file, *_misplaced(error.token, parser.accepts(), before)) from None


def on_one_line(typed: str) -> str:
    """An expression without its comments."""
    return re.sub(r"""("[^"\n]*"|'[^'\n]*')|(?:\s|//[^\n]*|/\*[\s\S]*?\*/)+""", lambda m: m[1] or " ", typed)


def _stray(character: str) -> str:
    if character in "\"'":
        return "this quote is not closed on its line"
    if not character.isascii():
        return f"retype the {unicodedata.name(character, 'character').lower()} in plain ASCII"
    hints = {"#": "a comment begins with //", ":": "a variable is set with :=", "{": "a block is `begin; ... end;`"}
    return f"{character!r} has no meaning here" + (f"; {hints[character]}" if character in hints else "")


def _spelling(terminal: str) -> str:
    return _KINDS.get(terminal) or str(_parser().get_terminal(terminal).pattern.value)


def _misplaced(token: Any, accepted: set[str], before: list[Token]) -> tuple[int, str]:
    """The line and the cause."""
    words, last = {_spelling(each) for each in accepted}, before[-1] if before else None
    keywords = [word for word in words if word.isalpha() and word not in _OPERATORS]
    if token.type == "NAME" and (hint := near_miss(token, keywords)):
        return token.line, f"{token.value!r} is out of place; {hint}"
    # The lexer takes one that is out of place for a name.
    if last and last.type == "NAME" and last in ("end", "endif"):
        if last == "endif":
            return last.line or 0, "this `endif` has no `if`"
        if (opener := _unclosed(before)) and opener.type == "IF":
            return opener.line or 0, "this `if` has no `endif`"
    if last and before[1:] and before[-2] in ("achieved", "continued", "failed") and before[-2].line != last.line:
        return before[-2].line or 0, f"a semicolon is missing after {before[-2].value!r}"
    if last and last.type == "NAME" and words == {":="}:  # A statement began with a word that is no keyword.
        cure = near_miss(last, ["achieved", "continued", "failed", "execute", "endif", "else", "end", "plan", "if"])
        cure = "use := to set it" if token == "=" else cure or "a statement begins with a keyword, or sets a variable"
        if token == ".":
            cure = f"a plan acts by a message, as in `execute {last}.eat();`, and can set only its own variables"
        return last.line or 0, f"{last.value!r} cannot be followed by {str(token)!r} here; {cure}"
    if token.type in ("$END", "END", "ENDIF") and (opener := _unclosed(before)):
        closer, opens, closes = _ENDS[opener.type]
        if token.type != closer and closer in accepted:
            return opener.line or 0, f"this `{opens}` has no `{closes}`"
    if last and ";" in words and last.type not in ("END", "ENDIF", "BEGIN") and last.end_line != token.line:
        return last.end_line or 0, f"a semicolon is missing after {last.value!r}"
    found = "the end of the file" if token.type == "$END" else repr(token.value)
    if "NUMBER" in accepted and "NAME" in accepted:
        return token.line, f"expected a value, but found {found}"
    named = sorted(word if word in _KINDS.values() else f"`{word}`" for word in words - _OPERATORS or words)
    return token.line or 1, f"expected {' or '.join(named)}, but found {found}"


def _unclosed(tokens: list[Token]) -> Token | None:
    opened: list[Token] = []
    for token in tokens:
        if token.type in _ENDS:
            opened.append(token)
        elif opened and token.type == _ENDS[opened[-1].type][0]:
            opened.pop()
    return opened[-1] if opened else None
