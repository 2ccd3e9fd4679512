"""The brackets, words and strings that ACL and SL share."""

import functools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedToken
from lark.lexer import Lexer

from pineal.contract.errors import FileError
from pineal.contract.files.nodes import DEEPEST

_GRAMMAR = """
start: _item*
_item: group | WORD | STRING
group: OPEN _item* CLOSE
%declare OPEN CLOSE WORD STRING
"""
_TOKEN = re.compile(
    r"""(?P<SPACE>[\s\x00-\x20\ufeff]+) | (?P<OPEN>\() | (?P<CLOSE>\)) | (?P<STRING>"(?:\\"|[^"])*+")
    | (?P<COUNTED>\#[0-9]{1,9}") | (?P<WORD>[^\s\x00-\x20()"]+)""",
    re.VERBOSE,
)
# FIPA has no comments, but people write them. A `;` that follows a bracket is SL's operator.
_COMMENT = re.compile(r'(?:(?<!\();|//|\#(?![0-9]+"))[^\r\n]*|/\*.*?\*/', re.DOTALL)
_WORD = re.compile(r"[A-Za-z_][\w\-.]*|\?\w+|[=|<>]+", re.ASCII)
_CURLY = "\u201c\u201d"


@dataclass(frozen=True)
class Source:
    """Text to read. A message's content is one too, and then `outer` says where each of its characters stands."""

    text: str
    file: str
    outer: "Callable[[int, str], FileError] | None" = None

    def place(self, offset: int) -> tuple[int, int]:
        return self.text.count("\n", 0, offset) + 1, offset - self.text.rfind("\n", 0, offset)

    def error(self, offset: int, cause: str) -> FileError:
        if self.outer:
            return self.outer(offset, f"in the content, {cause}")
        line, column = self.place(offset)
        return FileError(self.file, line, f"column {column}: {cause}")


@dataclass(frozen=True)
class Item:
    """A word, a string, or a group of items in brackets."""

    source: Source
    start: int
    end: int
    value: "str | list[Item]"
    quoted: bool = False

    @property
    def word(self) -> str:
        """In lower case. Empty for anything else."""
        return self.value.lower() if isinstance(self.value, str) and not self.quoted else ""

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else self.source.text[self.start : self.end]

    @property
    def items(self) -> "list[Item]":
        return self.value if isinstance(self.value, list) else []

    @property
    def head(self) -> str:
        return self.items[0].word if self.items else ""

    @property
    def shown(self) -> str:
        return repr(self.text if len(self.text) <= 40 else self.text[:37] + "...")

    def error(self, cause: str) -> FileError:
        return self.source.error(self.start, cause)

    def inside(self) -> Source:
        """A string, as text to read in its turn."""

        def locate(offset: int, cause: str) -> FileError:
            first = self.source.text.index('"', self.start) + 1
            escapes = self.text.count('"', 0, offset) if first == self.start + 1 else 0
            return self.source.error(first + offset + escapes, cause)

        return Source(self.text, self.source.file, locate)


def _tokens(source: Source) -> Iterator[Token]:
    text, at, depth = source.text, 0, 0
    while at < len(text):
        if source.outer is None and (comment := _COMMENT.match(text, at)):
            at = comment.end()
            continue
        if (found := _TOKEN.match(text, at)) is None:
            raise source.error(at, 'this string is never closed; one that ends in a backslash needs the form #N"')
        kind, value, end = found.lastgroup or "", found[0], found.end()
        depth += (kind == "OPEN") - (kind == "CLOSE")
        if depth > DEEPEST:
            raise source.error(at, f"this is nested more than {DEEPEST} deep")
        if kind == "STRING":
            value = value[1:-1].replace('\\"', '"')
        elif kind == "COUNTED":
            kind, value = "STRING", _counted(source, at, end, int(value[1:-1]))
            end += len(value)
        elif value[0] in _CURLY:
            raise source.error(at, 'this is a curly quote; write a straight one, "')
        elif value.startswith("/*") and source.outer is None:
            raise source.error(at, "this comment is never closed")
        if kind != "SPACE":
            yield Token(kind, Item(source, at, end, value, kind == "STRING"))
        at = end


def _counted(source: Source, start: int, at: int, size: int) -> str:
    data = source.text[at : at + size].encode("utf-8", "surrogatepass")[:size]
    if len(data) < size:
        raise source.error(start, f"{size} bytes should follow, but only {len(data)} do")
    try:
        return data.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        raise source.error(start, f"{size} bytes end in the middle of a character") from None


class _Lexer(Lexer):
    """No regular expression can match a string that gives its own length."""

    def __init__(self, _: Any) -> None:
        pass

    def lex(self, source: Any) -> Iterator[Token]:  # type: ignore[override]
        return _tokens(source)


class _Builder(Transformer[Token, list[Item]]):
    def start(self, parts: list[Any]) -> list[Item]:
        return [part.value if isinstance(part, Token) else part for part in parts]

    def group(self, parts: list[Any]) -> Item:
        first, *items, last = self.start(parts)
        return Item(first.source, first.start, last.end, items)


@functools.cache
def _parser() -> Any:
    return Lark(_GRAMMAR, parser="lalr", lexer=_Lexer, transformer=_Builder())


def parse(source: Source) -> list[Item]:
    try:
        items: list[Item] = _parser().parse(source)
    except UnexpectedToken as error:
        if error.token.type == "CLOSE":
            raise error.token.value.error("this ) closes nothing") from None
        opened = [each for each in error.state.value_stack if isinstance(each, Token) and each.type == "OPEN"]
        raise opened[-1].value.error("this ( is never closed") from None
    return items


def parameters(items: list[Item], *, fold: bool) -> dict[str, tuple[Item, Item]]:
    """Each `:name value`, by its name. With `fold`, names are in lower case."""
    found: dict[str, tuple[Item, Item]] = {}
    for index in range(0, len(items), 2):
        key = items[index]
        if not key.word.startswith(":"):
            hint = "; put a value of several words in quotes" if index and key.word else ""
            raise key.error(f"expected a parameter's name, which starts with a colon, not {key.shown}{hint}")
        if index + 1 == len(items) or items[index + 1].word.startswith(":"):
            raise key.error(f"{key.text} has no value")
        if (name := (key.word if fold else key.text)[1:]) in found:
            also = "" if key.source.outer else f"; it is also on line {key.source.place(found[name][0].start)[0]}"
            raise key.error(f"{key.text} is given twice{also}")
        found[name] = key, items[index + 1]
    return found


def is_word(text: str) -> bool:
    return _WORD.fullmatch(text) is not None


def quote(text: str) -> str:
    if text.endswith("\\"):
        return f'#{len(text.encode("utf-8", "surrogatepass"))}"{text}'
    return '"' + text.replace('"', '\\"') + '"'
