"""Reads YAML 1.2 and JSON into nodes. No tag is obeyed, and a file that would blow up is refused as it is read."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scanner import Scanner

from pineal.contract.errors import FileError
from pineal.contract.files.nodes import DEEPEST, Node
from pineal.space.formats.mishaps import CURLY, UNSEEN, mishap, retyping

Location = str | os.PathLike[str]

LARGEST = 1_000_000  # Bytes.
MOST_VALUES = 100_000  # With every alias counted in full.
_JSON_PARTS = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|//[^\n]*|/\*.*?(?:\*/|\Z)|\t', re.DOTALL)
# In an indent, or after a key. YAML would take it for part of a name.
_NO_BREAK = re.compile(r"""^[ -]*+(?:(?:"[^"\n]*+"|[^:#'"\n]*+): *+)?\xa0""", re.MULTILINE)
_PASTED = re.compile(f"^[{CURLY}{UNSEEN}]|[{UNSEEN}]$")  # It would become part of a name or a choice.
_BLANK = re.compile(r"^ *+\t[ \t]*+$", re.MULTILINE)


def read_text(path: Location, *, any_size: bool = False) -> str:
    return decode(read_bytes(path, any_size=any_size), os.fspath(path))


def read_bytes(path: Location, *, any_size: bool = False) -> bytes:
    name = os.fspath(path)
    try:
        with Path(path).open("rb") as file:
            data = file.read(None if any_size else LARGEST + 1)
    except OSError as error:
        raise FileError(name, 0, f"it cannot be read: {error.strerror or error}") from None
    if len(data) > LARGEST and not any_size:
        raise FileError(name, 0, f"it is larger than {LARGEST:,} bytes")
    if found := mishap(data):
        raise FileError(name, *found)
    return data


def is_file(path: Path) -> bool:
    """Of a path that a file names. `Path.is_file` raises for one that is too long."""
    return os.path.isfile(path)  # noqa: PTH113


def normalised(text: str) -> str:
    """It has no byte order mark, and its lines end in a line feed alone."""
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))


def decode(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 or UTF-32."""
    try:
        return normalised(data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1  # `start` does not count a byte order mark.
        raise FileError(name, line, "this is not UTF-8; save the file as that") from None


def read(path: Location) -> Node:
    return parse(read_text(path), os.fspath(path))


def parse_inline(text: str, file: str, line: int) -> Node:
    """One value, from a line of some other kind of file. It may have no alias, since each could be a small bomb."""

    def placed(node: Node) -> Node:
        value: Any = [*map(placed, node.value)] if node.is_list else node.value
        value = {key: placed(item) for key, item in value.items()} if node.is_mapping else value
        return Node(file, line, value, node.quoted)

    try:
        return placed(parse(text, "", aliases=False))
    except FileError as error:
        raise FileError(file, line, f"{text!r:.60} cannot be read: {error.cause}") from None


def _as_yaml(part: re.Match[str]) -> str:
    if part[0][0] == '"':  # YAML forbids some characters that JSON allows, and takes others for line ends.
        return re.sub("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", lambda odd: f"\\u{ord(odd[0]):04x}", part[0])
    return re.sub(r"[^\n]", " ", part[0])


def parse(text: str, file: str, *, aliases: bool = True) -> Node:
    """JSON is read as the YAML that it is, once its tabs and any comments are blanked."""
    if file.lower().endswith((".json", ".jsonc")):
        text = _JSON_PARTS.sub(_as_yaml, text)
    if found := _NO_BREAK.search(text):
        line = text.count("\n", 0, found.end()) + 1
        raise FileError(file, line, "this line has a no-break space, as from a web page; retype it as a plain one")
    yaml = YAML(typ="safe", pure=True)
    yaml.Scanner = _Scanner
    try:
        return _Builder(file, iter(yaml.parse(_BLANK.sub("", text))), aliases).document()
    except YAMLError as error:
        raise _syntax_error(error, text, file) from None
    except (AssertionError, ValueError, OverflowError) as error:  # Of a %YAML line, or an escape out of range.
        if isinstance(error, FileError):
            raise
        raise FileError(file, 0, f"this is not valid YAML: {error}") from None


def _syntax_error(error: Any, text: str, file: str) -> FileError:
    mark, lines = getattr(error, "problem_mark", None), text.split("\n")
    line = min(mark.line + 1, len(lines)) if mark else text.count("\n", 0, getattr(error, "position", 0)) + 1
    cause = getattr(error, "problem", None) or getattr(error, "reason", "it cannot be parsed")
    if (start := getattr(error, "context_mark", None)) and start.line + 1 != line and error.context:
        cause += f", {error.context} from line {start.line + 1}"
    if "\t" in lines[line - 1]:
        cause += "; indent with spaces, not tabs" if re.match(r"[ -]*\t", lines[line - 1]) else "; use spaces, not tabs"
    elif lines[line - 1].startswith("```"):
        cause += "; leave out Markdown's ``` lines"
    elif "mapping values" in cause:
        cause += "; check the indentation, and put a value that has `: ` in quotes"
    elif re.search(r":\s+['\"].*['\"]\s*[^\s#,\]}]", lines[line - 1]):
        cause += "; a condition that starts with a quote must be in quotes as a whole"
    return FileError(file, line, cause)


def _is_digits(node: Node) -> bool:
    return isinstance(node.value, str) and not node.quoted and node.value.removeprefix("-").isdecimal()


class _Scanner(Scanner):
    """YAML allows a tab wherever it is no indent, as before a comment. ruamel's own scanner does not."""

    def scan_to_next_token(self) -> None:
        super().scan_to_next_token()
        while self.reader.peek() == "\t" and (self.flow_level or not self.allow_simple_key):
            self.reader.forward()
            super().scan_to_next_token()


class _Builder:
    def __init__(self, file: str, stream: Iterator[Any], aliases: bool) -> None:
        self._file, self._stream, self._aliases = file, stream, aliases
        self._anchors: dict[str, tuple[Node, int, int]] = {}  # With its number of values, and its height.
        self._count = self._deepest = 0

    def document(self) -> Node:
        found = []
        for event in self._stream:
            if isinstance(event, events.DocumentStartEvent):
                found.append(self._node(next(self._stream), 0))
                if len(filled := [node for node in found if not node.is_null]) > 1:
                    raise filled[1].error("a second document starts here; keep one to a file")
        return next((node for node in found if not node.is_null), Node(self._file, 1, None))

    def _node(self, event: Any, depth: int) -> Node:
        line, before, outer = event.start_mark.line + 1, self._count, self._deepest
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self._anchors:
                raise FileError(self._file, line, f"no anchor &{event.anchor} has been completed before this alias")
            node, size, height = self._anchors[event.anchor]
            self._grow(size, depth + height, line)
            return node
        self._deepest = 0
        self._grow(1, depth, line)
        if (tag := str(event.tag or "")) and not re.fullmatch(r".*:(str|int|float|bool|null|map|seq)", tag):
            raise FileError(self._file, line, f"tags such as {tag} are not read; in a condition, write `not` for `!`")
        if isinstance(event, events.ScalarEvent):
            text = event.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # JSON's pairs.
            node = Node(self._file, line, text, quoted=bool(event.style) or tag.endswith(":str"))
            if not event.style and (odd := _PASTED.search(text)):
                raise node.error(f"in {text!r:.60}, {retyping(odd[0])}; to keep it, put straight quotes round it all")
        elif isinstance(event, events.SequenceStartEvent):
            node = Node(self._file, line, list(self._children(depth)))
        else:
            node = self._mapping(self._children(depth), line)
        if event.anchor and self._aliases:
            self._anchors[event.anchor] = node, self._count - before, self._deepest - depth
        self._deepest = max(self._deepest, outer)
        return node

    def _grow(self, values: int, depth: int, line: int) -> None:
        self._count, self._deepest = self._count + values, max(self._deepest, depth)
        if depth > DEEPEST:
            raise FileError(self._file, line, f"this is nested more than {DEEPEST} deep")
        if self._count > MOST_VALUES:
            raise FileError(self._file, line, f"with its aliases written out, it has over {MOST_VALUES:,} values")

    def _children(self, depth: int) -> Iterator[Node]:
        while not isinstance(event := next(self._stream), events.CollectionEndEvent):
            yield self._node(event, depth + 1)

    def _mapping(self, children: Iterator[Node], line: int) -> Node:
        own: dict[str, Node] = {}
        lines: dict[str, int] = {}
        merged: list[Node] = []
        for key in children:
            value = next(children)
            if key.value == "<<" and not key.quoted:
                merged += value.items()
                continue
            if value.value == "" and _is_digits(key) and own and _is_digits(whole := next(reversed(own.values()))):
                raise key.error(f"write {whole.value},{key.value} with a point, as {whole.value}.{key.value}")
            if (name := key.text("a key")) in own:
                raise key.error(f"{name!r} is given twice; it is also on line {lines[name]}")
            own[name], lines[name] = value, key.line
        for other in merged:
            for name, value in other.entries("what is merged by <<").items():
                own.setdefault(name, value)
                lines.setdefault(name, other.key_lines[name])
        return Node(self._file, line, own, key_lines=lines)
