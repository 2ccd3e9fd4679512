"""Reads XML as loosely as BehaviorTree.CPP does, into elements that know their lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pineal.contract.errors import FileError, Origin
from pineal.contract.files import xml_parsing

DEEPEST = 80  # Nodes in nodes, through all subtrees. Building and pickling take several of Python's frames for each.
_DIALECT = xml_parsing.Dialect("root", 'BTCPP_format="4"', DEEPEST, wrappers=2)
WRAP = _DIALECT.wrap

_ATTRIBUTE = r"""\s++[^\s=<>"']++\s*+=\s*+(?:"[^"]*+"|'[^']*+')"""
_PART = re.compile(rf"(?P<aside><!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z))|<[^\s<>!/]++(?:{_ATTRIBUTE})*+", re.DOTALL)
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


def _made_strict(part: re.Match[str]) -> str:
    """Real files have `a && b < c` in attributes, `--` in comments, and blank lines before `<?xml`. No line moves."""
    if part["aside"]:
        return "\n" * part[0].count("\n") if part[0].endswith(("-->", "?>")) else part[0]
    return "<" + _BARE.sub("&amp;", part[0][1:]).replace("<", "&lt;")


def parse(text: str, file: str) -> Element:
    def element(tag: xml_parsing.Tag) -> Element:
        return Element(tag.name, file, tag.line, tag.attributes, [*map(element, tag.children)], tag.text, tag.lines)

    text = _PART.sub(_made_strict, text.removeprefix("\ufeff"))
    return element(xml_parsing.parse(text.encode(errors="replace"), file, _DIALECT))
