"""Reads XML as loosely as BehaviorTree.CPP does, into elements that know their lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from pineal.contract.errors import FileError, Origin
from pineal.contract.files import elements
from pineal.contract.files.reading import MOST_VALUES

DEEPEST = 80  # Nodes in nodes, through all subtrees. Building and pickling take several of Python's frames for each.
WRAP = 'put it all inside <root BTCPP_format="4"> and </root>'

_ATTRIBUTE = re.compile(r"""\s++([^\s=<>"']++)\s*+=\s*+("[^"]*+"|'[^']*+')""")
_PART = re.compile(rf"(?P<aside><!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z))|<[^\s<>!/]++(?:{_ATTRIBUTE.pattern})*+", re.DOTALL)
_BARE = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)")


@dataclass(eq=False)
class Element:
    tag: str
    file: str = ""
    line: int = 0
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element"] = field(default_factory=list)
    text: str = ""
    lines: dict[str, int] = field(default_factory=dict)  # Of its attributes.
    meant: Any = None  # The leaf or the tree that it was read as.

    def origin(self, attribute: str = "") -> Origin:
        return self.file, self.lines.get(attribute, self.line)

    def error(self, cause: str, attribute: str = "") -> FileError:
        return FileError(*self.origin(attribute), cause)

    def need(self, attribute: str) -> str:
        if not (text := self.attributes.get(attribute, "").strip()):
            other = next((name for name in self.attributes if name != attribute == name.upper()), None)
            raise self.error(f'<{self.tag}> needs {attribute}="..."' + (f", not {other}" if other else ""))
        return text

    def walk(self) -> Iterator["Element"]:
        yield self
        for child in self.children:
            yield from child.walk()


class _Builder:
    def __init__(self, file: str, tags: list[dict[str, int]]) -> None:
        self._file, self._tags, self._count = file, iter(tags), 0
        self.open = [Element("")]
        self.expat: Any = None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        line, self._count = self.expat.CurrentLineNumber, self._count + 1
        if len(self.open) > DEEPEST + 2:
            raise FileError(self._file, line, f"this is nested more than {DEEPEST} deep")
        if self._count > MOST_VALUES:
            raise FileError(self._file, line, f"it has over {MOST_VALUES:,} nodes")
        own = {name: text for name, text in attributes.items() if name[0] != "{"}  # Not xsi:schemaLocation.
        lines = {name: line + below for name, below in next(self._tags, {}).items()}
        self.open[-1].children.append(element := Element(tag.rpartition("}")[2], self._file, line, own, lines=lines))
        self.open.append(element)

    def data(self, text: str) -> None:
        if self.open[-1].text or text.strip():
            self.open[-1].text += text

    def end(self, _: str) -> None:
        element = self.open.pop()
        element.text = element.text.strip()

    def close(self) -> Element:
        return self.open[0].children[0]


def _made_strict(text: str) -> tuple[str, list[dict[str, int]]]:
    """Real files have `a && b < c` in attributes, `--` in comments, and blank lines before `<?xml`.

    With the text comes, for each tag, how many lines below it each of its attributes is.
    """
    tags: list[dict[str, int]] = []

    def mend(part: re.Match[str]) -> str:
        if part["aside"]:
            return "\n" * part[0].count("\n") if part[0].endswith(("-->", "?>")) else part[0]
        tags.append(lines := {})
        below = at = 0
        for found in _ATTRIBUTE.finditer(part[0]):
            below, at = below + part[0].count("\n", at, found.start(1)), found.start(1)
            lines[found[1]] = below
        return "<" + _BARE.sub("&amp;", part[0][1:]).replace("<", "&lt;")

    return _PART.sub(mend, text), tags


def parse(text: str, file: str) -> Element:
    text, tags = _made_strict(text.removeprefix("\ufeff"))
    if not text.strip():
        raise FileError(file, 0, 'it is empty; a file of trees is <root BTCPP_format="4">')
    builder, data = _Builder(file, tags), text.encode(errors="replace")
    parser: Any = DefusedXMLParser(target=builder, forbid_dtd=True)
    builder.expat = parser.parser
    try:
        parser.feed(data)
        root: Element = parser.close()
    except ParseError as error:
        cause = elements._cause(error, data, elements.Element(builder.open[-1].tag, builder.open[-1].line))
        raise FileError(file, error.position[0], cause.replace(elements.WRAP, WRAP)) from None
    except DefusedXmlException:
        raise FileError(file, builder.expat.CurrentLineNumber, "a DOCTYPE is not read; leave it out") from None
    return root
