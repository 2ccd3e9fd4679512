"""Parses XML into tags that know their lines. What would blow up is refused, and a slip is named with its cure."""

import re
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.parsers import expat

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from pineal.contract.errors import FileError
from pineal.contract.files.reading import MOST_VALUES
from pineal.space.formats.mishaps import retyping

_ATTRIBUTE = re.compile(rb"""\s+([^\s=<>]+)\s*=\s*(?:"[^"]*"|'[^']*')""")
_TAG = re.compile(rb"<[^\s<>]+")


@dataclass(frozen=True)
class Dialect:
    """One kind of file."""

    root: str
    version: str  # The attribute that its root must have, as it is written.
    deepest: int
    wrappers: int = 0  # The outermost levels, which do not count toward `deepest`.

    @property
    def wrap(self) -> str:
        """The cure for a file that lacks its root."""
        return f"put it all inside <{self.root} {self.version}> and </{self.root}>"


@dataclass
class Tag:
    name: str  # Without its namespace.
    line: int
    attributes: dict[str, str] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)  # Of its attributes.
    children: list["Tag"] = field(default_factory=list)
    text: str = ""


class _Builder:
    def __init__(self, data: bytes, file: str, dialect: Dialect) -> None:
        self._data, self._file, self._dialect, self._count = data, file, dialect, 0
        self.open = [Tag("", 0)]
        self._texts: list[list[str]] = [[]]
        self.expat: Any = None

    def start(self, name: str, attributes: dict[str, str]) -> None:
        line, self._count = self.expat.CurrentLineNumber, self._count + 1 + len(attributes)
        if len(self.open) > self._dialect.deepest + self._dialect.wrappers:
            raise FileError(self._file, line, f"this is nested more than {self._dialect.deepest} deep")
        if self._count > MOST_VALUES:
            raise FileError(self._file, line, f"it has over {MOST_VALUES:,} values")
        own = {key: text for key, text in attributes.items() if key[0] != "{"}  # Not xsi:schemaLocation.
        self.open[-1].children.append(tag := Tag(name.rpartition("}")[2], line, own, self._lines(line)))
        self.open.append(tag)
        self._texts.append([])

    def _lines(self, line: int) -> dict[str, int]:
        """Expat gives only the line on which a tag starts."""
        lines, at = {}, self.expat.CurrentByteIndex
        found = _TAG.match(self._data, at)
        while found and (found := _ATTRIBUTE.match(self._data, found.end())):
            line, at = line + self._data.count(b"\n", at, found.start(1)), found.start(1)
            lines[found[1].decode(errors="replace")] = line
        return lines

    def data(self, text: str) -> None:
        self._texts[-1].append(text)

    def end(self, _: str) -> None:
        self.open.pop().text = "".join(self._texts.pop()).strip()

    def close(self) -> Tag:
        return self.open[0].children[0]


def parse(data: bytes, file: str, dialect: Dialect) -> Tag:
    builder = _Builder(data, file, dialect)
    parser: Any = DefusedXMLParser(target=builder, forbid_dtd=True)
    builder.expat = parser.parser
    try:
        parser.feed(data)
        root: Tag = parser.close()
    except ParseError as error:
        raise FileError(file, error.position[0], _cause(error, data, builder.open[-1], dialect)) from None
    except DefusedXmlException:
        cause = "a DOCTYPE is not read, since its entities could be a bomb or name other files; leave it out"
        raise FileError(file, builder.expat.CurrentLineNumber, cause) from None
    except FileError:
        raise
    except (LookupError, ValueError) as error:
        raise FileError(file, 1, f"its encoding cannot be read ({error}); save the file as UTF-8") from None
    return root


def _cause(error: ParseError, data: bytes, inner: Tag, dialect: Dialect) -> str:
    cause, (line, column) = str(expat.ErrorString(error.code)), error.position
    raw = b"".join(data.splitlines()[line - 1 : line])
    text = raw.decode(errors="replace")
    if cause in ("mismatched tag", "no element found", "unclosed token") and inner.name:
        hint = f"<{inner.name}> from line {inner.line} is not closed" + ", in the same case" * cause.startswith("mis")
    elif cause == "no element found":
        hint = f"it is empty; begin it with <{dialect.root} {dialect.version}>"
    elif cause == "duplicate attribute":
        hint = f"{text[column:].partition('=')[0].strip()!r} is given twice"
    elif cause.startswith("junk"):
        hint = dialect.wrap
    elif cause.startswith("XML or text declaration"):
        hint = "nothing may come before <?xml ...?>, not even a blank line"
    elif re.search("=\\s*[\u201c\u201d\u2018\u2019]", text):
        hint = "use straight quotes, not curly ones"
    elif cure := retyping(text[column : column + 1]):
        hint = cure
    elif "\ufffd" in text or "encoding" in cause:
        hint = "save the file as UTF-8, and name no other encoding in it"
    else:
        hint = "put each attribute's value in quotes, and in a value write &lt; for < and &amp; for &"
    return f"this is not valid XML ({cause}); {hint}"
