"""Reads the manual: its pages, and the fenced blocks in them."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

from support import ROOT

# By the names that tests use: "README", "actions", "clients/godot".
PAGES = {
    "README": ROOT / "README.md",
    **{path.stem: path for path in sorted(ROOT.glob("docs/*.md"))},
    **{f"clients/{path.parent.name}": path for path in sorted(ROOT.glob("clients/*/README.md"))},
}
FENCED = re.compile(r"^(?P<fence> *(?:```+|~~~+))(?P<language>\w*).*\n(?P<text>(?:.*\n)*?)(?P=fence) *$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    path: Path
    line: int  # Of its first line of text.
    language: str
    text: str
    shown: str | None = None  # A plain block straight after Python is what that prints.

    def __str__(self):
        return f"{self.path.parent.name}/{self.path.name}:{self.line}"


def read(path):
    page = path.read_text(encoding="utf-8")
    fences, found = list(FENCED.finditer(page)), []
    assert not re.search(r"^ *(```|~~~)", FENCED.sub("", page), re.MULTILINE), f"{path} has a fence that is not closed"
    while fences:
        this, shown = fences.pop(0), None
        follows = fences and not fences[0]["language"] and not page[this.end() : fences[0].start()].strip()
        if this["language"] == "python" and follows:
            shown = fences.pop(0)["text"]
        line = page.count("\n", 0, this.start("text")) + 1
        text = textwrap.dedent(this["text"]) if this["fence"][0] == " " else this["text"]
        found.append(Block(path, line, this["language"], text, shown))
    return found


def blocks(page, language=None):
    return [each for each in read(PAGES[page]) if language in (None, each.language)]


def block(page, words):
    """The one block on a page that has these words."""
    found = [each for each in blocks(page) if words in each.text]
    assert len(found) == 1, f"{words!r} should be in one block of {PAGES[page].name}, and is in {len(found)}"
    return found[0]


def prose(page):
    return FENCED.sub("", PAGES[page].read_text(encoding="utf-8"))


def fits(shown, real):
    """Whether a page shows this output, where `...` stands for anything."""
    return bool(re.fullmatch(".*".join(map(re.escape, re.split(r"(?m)(?:^ +)?\.\.\.\n?", shown))), real, re.DOTALL))
